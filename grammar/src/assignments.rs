//! `=` is a comparison, so in `x = a if c else b` it would take only the `a`. Where it assigns, this brackets the value.

use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Token};

pub fn protect(items: Tokens, reading: &mut Reading) -> Outcome {
    tree::outside_in(items, &mut |items, place| {
        let holds_statements = matches!(place.bracket, None | Some(Bracket::Block));
        tree::each_part(
            items,
            if holds_statements {
                Token::Semicolon
            } else {
                Token::Comma
            },
            |mut part| {
                let is_target = |at: &usize| {
                    part[..*at].iter().enumerate().all(|(index, item)| {
                        item.group().is_some() || index == 0 && item.name().is_some()
                    })
                };
                let sign = part
                    .iter()
                    .take(5)
                    .position(|item| item.token == EQUALS)
                    .filter(|at| *at > 0 && reading.written(&part[*at]) == "=");
                let Some(at) = sign.filter(is_target) else {
                    return Ok(part);
                };
                let is_code = holds_statements && (place.bracket.is_some() || reading.is_python);
                let binds_loosely = |item: &axiom_syntax::Spanned| match item.token {
                    Token::Arrow => true,
                    Token::Else | Token::To => holds_statements,
                    Token::Compare(_) | Token::And | Token::Or | Token::Not | Token::In => {
                        is_code || holds_statements && reading.written(item) == "=="
                    }
                    _ => false,
                };
                if part[at + 1..].iter().any(binds_loosely) {
                    let value = tree::operand(part.split_off(at + 1));
                    part.push(value);
                }
                Ok(part)
            },
        )
    })
}
