//! `=` is a comparison, so in `x = a if c else b` it would take only the `a`. Where it assigns,
//! this brackets the value.

use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, Token};

/// Brackets the value of each assignment or keyword argument that needs it.
pub fn protect(items: Tokens, reading: &mut Reading) -> Outcome {
    tree::outside_in(items, &mut |items, context| {
        let holds_statements = matches!(context.bracket, None | Some(Bracket::Block));
        let is_code = holds_statements && (context.bracket.is_some() || reading.is_python);
        let binds_loosely = |item: &Spanned| match item.token {
            Token::Arrow => true,
            Token::Else | Token::To => holds_statements,
            Token::Compare(_) | Token::And | Token::Or | Token::Not | Token::In => {
                is_code || holds_statements && reading.written(item) == "=="
            }
            _ => false,
        };

        let separator = if holds_statements {
            Token::Semicolon
        } else {
            Token::Comma
        };
        tree::each_part(items, separator, |mut part| {
            if let Some(at) = assignment_sign(&part, reading)
                && part[at + 1..].iter().any(binds_loosely)
            {
                let value = tree::operand(part.split_off(at + 1));
                part.push(value);
            }
            Ok(part)
        })
    })
}

/// The index of the `=` in `x = …`, `f(x) = …` or `M[i][j] = …`.
fn assignment_sign(part: &[Spanned], reading: &Reading) -> Option<usize> {
    let at = part.iter().take(5).position(|item| item.token == EQUALS)?;
    let (first, indices) = part[..at].split_first()?;
    let is_target = (first.name().is_some() || first.group().is_some())
        && indices.iter().all(|item| item.group().is_some());
    (is_target && reading.written(&part[at]) == "=").then_some(at)
}
