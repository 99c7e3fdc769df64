//! Characters to tokens. A token depends on its neighbours at most.

use logos::Logos;
use num_bigint::BigInt;
use num_rational::BigRational;

use crate::{Bracket, Comparison, Literal, Problem, Span, Spanned, SyntaxError, Token, symbols};

/// Longer literals take quadratic time to read, and could not be printed.
pub const MAX_LITERAL_DIGITS: usize = 100_000;

#[derive(Logos, Clone, Copy)]
#[logos(skip r"[ \t\r]+")]
enum Lexeme {
    #[regex(r"([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][+-]?[0-9]+)?")]
    Number,
    #[regex(r"[0-9]+(_[0-9][0-9][0-9]|\{,\}[0-9][0-9][0-9]|,?\\[!,] ?[0-9][0-9][0-9])+(\.[0-9]+)?")]
    GroupedNumber,
    #[regex(r"0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO][0-7]+")]
    BasedNumber,
    #[regex(r"[A-Za-z](_?[A-Za-z0-9])*'*")]
    Word,
    #[regex(r#""[^"\n]*"|'[^'\n]*'"#)]
    Quoted,
    #[regex(r"\*\*|//|!!|\.\.\.?|->|:=|==|!=|<>|<=|>=|~=|&&")]
    Pair,
    #[regex(r"\\([A-Za-z]+|[^A-Za-z])")]
    Command,
}

pub fn tokens(text: &str) -> Result<Vec<Spanned>, SyntaxError> {
    let mut found = Vec::new();
    read(text, 0, &mut found)?;
    Ok(found)
}

fn read(text: &str, mut start: usize, found: &mut Vec<Spanned>) -> Result<(), SyntaxError> {
    let has_comments = text.contains("*)");
    // A character that starts no lexeme is a token alone, and lexing starts again after it.
    while start < text.len() {
        let mut lexer = Lexeme::lexer(&text[start..]);
        let Some(mut lexeme) = lexer.next() else {
            break;
        };
        let from = start + lexer.span().start;
        let rest = &text[from..];
        let first = rest.chars().next().expect("a lexeme is not empty");
        let touches_value = |last: &Spanned| {
            last.span.end == from
                && matches!(
                    last.token,
                    Token::Number(_)
                        | Token::Word(_)
                        | Token::Close
                        | Token::CloseCurly
                        | Token::Other('\'')
                )
        };
        if matches!(lexeme, Ok(Lexeme::Quoted)) && found.last().is_some_and(touches_value) {
            lexeme = Err(());
        }
        start = if lexeme.is_ok() {
            start + lexer.span().end
        } else {
            from + first.len_utf8()
        };
        let (span, written) = (Span::new(from, start), &text[from..start]);
        let token = match lexeme {
            Ok(Lexeme::Number) => Token::Number(literal(written, span)?),
            Ok(Lexeme::GroupedNumber) => Token::Number(literal(
                &written.replace(|part: char| !part.is_ascii_digit() && part != '.', ""),
                span,
            )?),
            Ok(Lexeme::BasedNumber) => {
                let base = [("x", 16), ("b", 2)]
                    .iter()
                    .find(|(mark, _)| written[1..2].eq_ignore_ascii_case(mark));
                Token::Number(in_base(
                    &written[2..],
                    base.map_or(8, |(_, base)| *base),
                    span,
                )?)
            }
            Ok(Lexeme::Word) => word(written),
            Ok(Lexeme::Quoted) => Token::Text(written[1..written.len() - 1].to_owned()),
            Ok(Lexeme::Command) => {
                start = command(text, span, found)?;
                continue;
            }
            _ if is_line_comment(text, from) => {
                start = from + rest.find('\n').unwrap_or(rest.len());
                continue;
            }
            _ if has_comments && rest.starts_with("(* ") => {
                start = from
                    + 2
                    + rest
                        .find("*)")
                        .ok_or(SyntaxError::malformed("this comment is never closed", span))?;
                continue;
            }
            _ if let Some(token) = punctuation(written) => token,
            _ if let Some(name) = (!first.is_ascii())
                .then(|| symbols::command_of(first))
                .flatten() =>
            {
                found.extend(
                    symbols::tokens_of(name)
                        .into_iter()
                        .map(|token| Spanned::new(token, span)),
                );
                continue;
            }
            _ if first == 'Å' => Token::Word("angstrom".into()),
            _ => Token::Other(first),
        };
        found.push(Spanned::new(token, span));
    }
    Ok(())
}

/// In Wolfram's `#^2 &`, the `#` is an argument.
fn is_line_comment(text: &str, at: usize) -> bool {
    let Some(rest) = text[at..].strip_prefix('#') else {
        return false;
    };
    let ahead = || {
        rest.chars()
            .take(200)
            .take_while(|&character| character != '\n')
    };
    let before = text[..at].trim_end_matches(' ');
    let starts_line = before.is_empty() || before.ends_with('\n');
    !ahead().any(|character| character == '&') || starts_line && rest.starts_with(' ')
}

/// Adds the tokens of a LaTeX command, and returns where it ends.
fn command(text: &str, span: Span, found: &mut Vec<Spanned>) -> Result<usize, SyntaxError> {
    let name = &text[span.start + 1..span.end];
    let braced = |from: usize| {
        let inner = text[from..].trim_start_matches(' ').strip_prefix('{')?;
        let length = inner
            .find(['{', '}'])
            .filter(|&end| inner[end..].starts_with('}'))?;
        Some(Span::new(
            text.len() - inner.len(),
            text.len() - inner.len() + length,
        ))
    };
    let is_font = name.starts_with("math") || name.starts_with("text") && name != "textstyle";
    let is_upright = is_font || matches!(name, "mbox" | "operatorname" | "boldsymbol");
    match (
        name,
        (is_upright || matches!(name, "begin" | "end"))
            .then(|| braced(span.end))
            .flatten(),
    ) {
        ("end", Some(inner)) => {
            found.push(Spanned::new(Token::End, span.to(inner)));
            Ok(inner.end + 1)
        }
        ("begin", Some(inner)) => {
            let bracket = match text[inner.start..inner.end].trim_end_matches('*') {
                "matrix" | "pmatrix" | "bmatrix" | "Bmatrix" | "smallmatrix" | "array" => {
                    Bracket::Matrix
                }
                "vmatrix" => Bracket::Determinant,
                "cases" | "dcases" => Bracket::Cases,
                "align" | "aligned" | "equation" | "gather" | "gathered" | "split" | "eqnarray" => {
                    Bracket::Lines
                }
                _ => {
                    return Err(SyntaxError::malformed(
                        "this LaTeX environment is not known",
                        inner,
                    ));
                }
            };
            found.push(Spanned::new(Token::Begin(bracket), span.to(inner)));
            let columns =
                braced(inner.end + 1).filter(|_| text[inner.start..].starts_with("array"));
            Ok(columns.unwrap_or(inner).end + 1)
        }
        ("mathbb", Some(inner)) => {
            let sets = [("R", "Reals"), ("Z", "Integers"), ("C", "Complexes")];
            let set = sets
                .iter()
                .find(|(letter, _)| *letter == &text[inner.start..inner.end]);
            let (_, set) = set.ok_or(SyntaxError::malformed("this set is not known", inner))?;
            found.push(Spanned::new(Token::Word((*set).into()), span.to(inner)));
            Ok(inner.end + 1)
        }
        (_, Some(inner)) => {
            let first = found.len();
            read(&text[..inner.end], inner.start, found)?;
            for item in &mut found[first..] {
                if let Token::Name(name) = &mut item.token {
                    item.token = Token::Word(std::mem::take(name));
                }
            }
            Ok(inner.end + 1)
        }
        _ if is_upright => Ok(span.end),
        ("left" | "right", _) if text[span.end..].starts_with('.') => Ok(span.end + 1),
        _ => {
            found.extend(
                symbols::tokens_of(name)
                    .into_iter()
                    .map(|token| Spanned::new(token, span)),
            );
            Ok(span.end)
        }
    }
}

pub fn in_base(digits: &str, base: u32, span: Span) -> Result<Literal, SyntaxError> {
    let is_readable = (2..=36).contains(&base) && digits.len() <= MAX_LITERAL_DIGITS;
    let value = is_readable
        .then(|| BigInt::parse_bytes(digits.as_bytes(), base))
        .flatten();
    let value = value.ok_or_else(|| {
        SyntaxError::malformed(format!("this is not a number in base {base}"), span)
    })?;
    Ok(Literal {
        value: value.into(),
        places: None,
    })
}

fn word(written: &str) -> Token {
    match written {
        "and" | "AND" => Token::And,
        "or" | "OR" => Token::Or,
        "not" | "NOT" => Token::Not,
        "if" => Token::If,
        "else" => Token::Else,
        "for" => Token::For,
        "in" => Token::In,
        "to" | "TO" => Token::To,
        "mod" | "modulo" | "MOD" => Token::Infix("mod"),
        _ => Token::Name(written.to_owned()),
    }
}

fn punctuation(written: &str) -> Option<Token> {
    Some(match written {
        "+" => Token::Plus,
        "-" => Token::Minus,
        "*" => Token::Times,
        "/" => Token::Divide,
        "^" | "**" => Token::Caret,
        "//" => Token::Infix("floor_divide"),
        "!" => Token::Postfix("factorial"),
        "!!" => Token::Postfix("double_factorial"),
        "(" => Token::Open,
        ")" => Token::Close,
        "[" => Token::OpenSquare,
        "]" => Token::CloseSquare,
        "{" => Token::OpenCurly,
        "}" => Token::CloseCurly,
        "," => Token::Comma,
        ";" => Token::Semicolon,
        "\n" => Token::Newline,
        "." => Token::Dot,
        ".." => Token::Range,
        "..." => Token::Other('…'),
        ":" => Token::Colon,
        "@" => Token::Infix("matmul"),
        "$" => Token::Repeat,
        "->" => Token::Arrow,
        ":=" => Token::Define,
        "|" => Token::Bar,
        "&&" => Token::And,
        "=" | "==" => Token::Compare(Comparison::Equal),
        "!=" | "<>" => Token::Compare(Comparison::NotEqual),
        "<" => Token::Compare(Comparison::Less),
        "<=" => Token::Compare(Comparison::LessOrEqual),
        ">" => Token::Compare(Comparison::Greater),
        ">=" => Token::Compare(Comparison::GreaterOrEqual),
        "~=" => Token::Compare(Comparison::About),
        _ => return None,
    })
}

/// The exact value of a decimal such as `12`, `.5` or `6.02e23`.
pub fn literal(written: &str, span: Span) -> Result<Literal, SyntaxError> {
    if let Ok(small) = written.parse::<u64>() {
        return Ok(Literal {
            value: BigRational::from_integer(small.into()),
            places: None,
        });
    }
    let too_large = || {
        SyntaxError::new(
            Problem::TooLarge,
            format!("a number may have at most {MAX_LITERAL_DIGITS} digits"),
            span,
        )
    };
    let (mantissa, exponent) = written.split_once(['e', 'E']).unwrap_or((written, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent: i32 = exponent.parse().map_err(|_| too_large())?;
    if mantissa.len() > MAX_LITERAL_DIGITS || exponent.unsigned_abs() as usize > MAX_LITERAL_DIGITS
    {
        return Err(too_large());
    }
    let places = fraction.len() as i32 - exponent;
    if let (Some(digits), Some(scale)) = (
        small_digits(whole, fraction),
        10u64.checked_pow(places as u32),
    ) {
        let (top, bottom) = num_rational::Ratio::new(digits, scale).into();
        return Ok(Literal {
            value: BigRational::new_raw(top.into(), bottom.into()),
            places: Some(places),
        });
    }
    let digits: BigInt = format!("{whole}{fraction}")
        .parse()
        .map_err(|_| SyntaxError::malformed("malformed number", span))?;
    let scale = BigInt::from(10).pow(places.unsigned_abs());
    let value = if places > 0 {
        BigRational::new(digits, scale)
    } else {
        BigRational::from_integer(digits * scale)
    };
    Ok(Literal {
        value,
        places: (whole.len() < written.len()).then_some(places),
    })
}

fn small_digits(whole: &str, fraction: &str) -> Option<u64> {
    let push = |total: u64, digit: u8| {
        total
            .checked_mul(10)?
            .checked_add(u64::from(digit.checked_sub(b'0')?))
    };
    whole.bytes().chain(fraction.bytes()).try_fold(0, push)
}
