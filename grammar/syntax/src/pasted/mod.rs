//! Pasted data that would pass for arithmetic: dates, amounts with thousands separators in a list,
//! and columns of cells. It is read as meant where it has one reading, and else refused.
//!
//! Only the spacing shows these, so they are looked for in the flat tokens, before long lists are
//! gathered and before plain text skips the passes.

mod cells;
mod dates;

use crate::tree::{Outcome, Tokens};
use crate::{Spanned, SyntaxError, Token};

/// What stands for a run of tokens.
struct Rewrite {
    length: usize,
    tokens: Tokens,
    warnings: Vec<&'static str>,
}

/// The tokens with each such piece of data in the plain form. The readings go to `warnings`.
pub fn read(tokens: Tokens, text: &str, warnings: &mut Vec<String>) -> Outcome {
    let mut rewrites = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let (before, rest) = tokens.split_at(at);
        let found = match before {
            [.., open] if open.token == Token::OpenSquare => cells::read(rest, None, text)?,
            [.., name, open] if open.token == Token::Open && name.touches(open) => {
                match name.name() {
                    Some(_) => cells::read(rest, Some(name), text)?,
                    None => None,
                }
            }
            _ => None,
        };
        let found = match found {
            None if rest[0].is_number() => dates::read(before, rest, text)?,
            found => found,
        };
        if found.is_none() && rest[0].is_number() {
            note(warnings, dates::warning(rest, text));
        }

        let length = found.as_ref().map_or(1, |rewrite| rewrite.length);
        rewrites.extend(found.map(|rewrite| (at, rewrite)));
        at += length;
    }

    let Some((first, _)) = rewrites.first() else {
        return Ok(tokens);
    };
    if tokens[0].token == crate::tree::EQUALS {
        let message = "a spreadsheet would not read this as it seems to be meant";
        return Err(SyntaxError::ambiguous(message, tokens[*first].span)
            .with_hint("leave out thousands separators, and write a date as DATE(2030, 2, 1)"));
    }

    let (mut output, mut copied) = (Tokens::with_capacity(tokens.len()), 0);
    for (start, rewrite) in rewrites {
        output.extend_from_slice(&tokens[copied..start]);
        output.extend(rewrite.tokens);
        copied = start + rewrite.length;
        note(warnings, rewrite.warnings);
    }
    output.extend_from_slice(&tokens[copied..]);
    Ok(output)
}

fn note(warnings: &mut Vec<String>, more: impl IntoIterator<Item = &'static str>) {
    for warning in more {
        if !warnings.iter().any(|known| known == warning) {
            warnings.push(warning.to_owned());
        }
    }
}

fn written<'a>(item: &Spanned, text: &'a str) -> &'a str {
    text.get(item.span.start..item.span.end).unwrap_or_default()
}
