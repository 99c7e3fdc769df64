//! Text as it gets pasted, to the characters that the lexer knows. Every byte remembers where it
//! came from.

use std::borrow::Cow;

use unicode_normalization::char::decompose_compatible;

use crate::Span;

/// A cleaned text, with the way back to the original.
pub struct Cleaned<'a> {
    pub text: Cow<'a, str>,
    /// The source of each byte. Empty if the text is unchanged.
    origins: Vec<Span>,
}

impl<'a> Cleaned<'a> {
    /// A text that needed no cleaning.
    pub fn unchanged(text: &'a str) -> Self {
        Self {
            text: text.into(),
            origins: Vec::new(),
        }
    }

    /// The span in the original text.
    pub fn original(&self, span: Span) -> Span {
        let Some(last) = self.origins.last() else {
            return span;
        };
        let start = self
            .origins
            .get(span.start)
            .map_or(last.end, |origin| origin.start);
        let end = self
            .origins
            .get(span.end.saturating_sub(1))
            .unwrap_or(last)
            .end;
        Span::new(
            start,
            if span.end > span.start {
                end.max(start)
            } else {
                start
            },
        )
    }
}

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱˣʸᵃᵇᶜᵏᵐᵗᵀ";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₓₖₘₙₜᵢⱼ";

/// Removes code fences and invisible characters, and spells look-alikes and scripts in ASCII.
pub fn clean(text: &str) -> Cleaned<'_> {
    if text.is_ascii() && !text.contains(['`', '\r']) && !text.contains(r"\\") {
        return Cleaned::unchanged(text);
    }

    // LaTeX that was escaped for JSON once too often has only pairs of backslashes.
    let is_doubled = text.contains(r"\\") && !text.replace(r"\\", "").contains('\\');
    let mut output = String::with_capacity(text.len());
    let mut origins = Vec::with_capacity(text.len());
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let run = |set: &str| {
            &rest[..rest
                .find(|character| !set.contains(character))
                .unwrap_or(rest.len())]
        };

        let mut length = first.len_utf8();
        match first {
            '`' if rest.starts_with("```") => length = fence_length(rest),
            '\\' if is_doubled => {
                output.push('\\');
                length = 2;
            }
            '\r' if rest.starts_with("\r\n") => {}
            _ if first.is_ascii() => push_plain(&mut output, first),
            _ if let Some((set, mark)) = [(SUPERSCRIPTS, '^'), (SUBSCRIPTS, '_')]
                .into_iter()
                .find(|(set, _)| set.contains(first)) =>
            {
                length = run(set).len();
                output.extend([mark, '(']);
                for character in run(set).chars() {
                    push_plain(&mut output, character);
                }
                output.push(')');
            }
            '¼'..='¾' | '⅐'..='⅞' => push_fraction(&mut output, first),
            _ => push_plain(&mut output, first),
        }

        origins.resize(output.len(), Span::new(start, start + length));
        start += length;
    }
    Cleaned {
        text: output.into(),
        origins,
    }
}

/// `½` alone is `(1/2)`. After digits it is the end of a mixed number, as in `1 1/2`.
fn push_fraction(output: &mut String, fraction: char) {
    let is_mixed = output
        .trim_end_matches(' ')
        .ends_with(|last: char| last.is_ascii_digit());
    let (open, close) = if is_mixed { (" ", "") } else { ("(", ")") };
    output.push_str(open);
    push_plain(output, fraction);
    output.push_str(close);
}

/// The backticks of a code fence, and the name of a language if that ends the line.
fn fence_length(rest: &str) -> usize {
    let after = rest.trim_start_matches('`');
    let past_name = after.trim_start_matches(|character: char| character.is_ascii_alphanumeric());
    let is_name = after.starts_with(|first: char| first.is_ascii_alphabetic())
        && past_name.trim_start_matches(' ').starts_with(['\r', '\n']);
    let left = if is_name { past_name } else { after };
    rest.len() - left.len()
}

/// Appends the plainest spelling of a character, which may be none.
fn push_plain(output: &mut String, character: char) {
    match character {
        '`'
        | '\u{feff}'
        | '\u{200b}'..='\u{200f}'
        | '\u{2060}'
        | '\u{2061}'
        | '\u{ad}'
        | '\u{fe0f}' => {}
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => output.push('\n'),
        _ if character.is_ascii() => output.push(character),

        '−' | '‐'..='―' | '➖' => output.push('-'),
        '·' | '⋅' | '∙' | '•' | '∗' | '\u{2062}' => output.push('*'),
        '⁄' | '∕' => output.push('/'),
        '÷' | '➗' => output.push('÷'),
        '‘' | '’' | '′' => output.push('\''),
        '“' | '”' => output.push('"'),
        'º' | '˚' => output.push('°'),
        'ˆ' => output.push('^'),
        '、' => output.push(','),
        '。' => output.push('.'),
        '∣' => output.push('|'),
        '≠' | '∉' | 'Å' | 'ℝ' | 'ℤ' | 'ℂ' | 'ℕ' | '∬' | '∭' => {
            output.push(character)
        }
        _ => {
            let mut parts = Vec::new();
            decompose_compatible(character, |part| parts.push(part));
            if parts == [character] {
                output.push(character);
                return;
            }
            for part in parts {
                push_plain(output, part);
            }
        }
    }
}
