//! Templates: the plain form of a construct, written as text with numbered holes.
//!
//! Filling `log(_2, _1)` with the arguments of Wolfram's `Log[2, 8]` gives the tokens of
//! `log(8, 2)`.

use axiom_syntax::tree::{self, MAX_DEPTH, Tokens};
use axiom_syntax::{Bracket, Span, Spanned, Token, lexer};

/// The grouped tokens of a template, with its holes still in them.
pub fn read(text: &str) -> Tokens {
    lexer::tokens(text)
        .and_then(|tokens| tree::build(tokens, MAX_DEPTH))
        .expect("a template is well formed")
}

/// A template with `arguments[0]` put for `_1`, and so on, and with all of them for `_0`. Its own
/// tokens get `span`.
pub fn fill(text: &str, arguments: &[Tokens], span: Span) -> Tokens {
    substitute(read(text), arguments, span)
}

fn substitute(items: Tokens, arguments: &[Tokens], span: Span) -> Tokens {
    let mut output = Tokens::new();
    for item in items {
        if let Some(hole) = item.small_integer()
            && output
                .pop_if(|last| last.token == Token::Other('_'))
                .is_some()
        {
            match hole {
                0 => output.extend(tree::join(arguments.iter().cloned(), Token::Comma)),
                _ => output.extend(arguments[hole as usize - 1].iter().cloned()),
            }
            continue;
        }
        let Token::Group(group) = item.token else {
            output.push(Spanned::new(item.token, span));
            continue;
        };

        // Round brackets call a name of the template. After anything else they only group.
        let is_round = group.bracket == Bracket::Round;
        let head = output.pop_if(|last| is_round && last.span == span && last.name().is_some());
        let head = head.and_then(|head| head.name().map(str::to_owned));
        let bracket = if is_round && head.is_none() {
            Bracket::Operand
        } else {
            group.bracket
        };
        output.push(tree::make(
            head,
            bracket,
            substitute(group.items, arguments, span),
            span,
        ));
    }
    output
}

/// Translations of calls: a name, a number of arguments (`None` for any), and a template for
/// [`fill`].
pub type Calls = &'static [(&'static str, Option<usize>, &'static str)];

/// The translation of a call, if the table has one. Letter case is ignored.
pub fn translate(table: Calls, name: &str, arguments: &[Spanned], span: Span) -> Option<Spanned> {
    let count = if arguments.is_empty() {
        0
    } else {
        tree::commas(arguments) + 1
    };
    let (.., text) = table.iter().find(|(known, wanted, _)| {
        known.eq_ignore_ascii_case(name) && wanted.is_none_or(|wanted| wanted == count)
    })?;
    let mut made = fill(text, &tree::split(arguments.to_vec(), &Token::Comma), span);
    Some(if made.len() == 1 && made[0].group().is_some() {
        made.remove(0)
    } else {
        tree::group(Bracket::Operand, made, span)
    })
}
