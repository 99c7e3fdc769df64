//! Characters to tokens. Nothing here depends on context.

use logos::Logos;
use num_bigint::BigInt;
use num_rational::BigRational;

use crate::{Comparison, Literal, Problem, Span, Spanned, SyntaxError, Token};

/// Longer literals take quadratic time to read, and could not be printed.
const MAX_LITERAL_DIGITS: usize = 100_000;

#[derive(Logos, Clone, Copy)]
#[logos(skip r"[ \t\r]+")]
enum Lexeme {
    #[regex(r"([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][+-]?[0-9]+)?")]
    Number,
    #[regex(r"[A-Za-z_][A-Za-z_0-9]*'*")]
    Word,
    #[regex(r#""[^"\n]*"|'[^'\n]*'"#)]
    Quoted,
    #[regex(r"\*\*|//|!!|\.\.|->|:=|==|!=|<>|<=|>=|~=|&&")]
    Pair,
}

pub fn tokens(text: &str) -> Result<Vec<Spanned>, SyntaxError> {
    let mut found = Vec::new();
    let mut start = 0;
    // A character that starts no lexeme is a token alone, and lexing starts again after it.
    while start < text.len() {
        let mut lexer = Lexeme::lexer(&text[start..]);
        let Some(lexeme) = lexer.next() else { break };
        let from = start + lexer.span().start;
        let first = text[from..].chars().next().expect("a lexeme is not empty");
        start = if lexeme.is_ok() { start + lexer.span().end } else { from + first.len_utf8() };
        let (span, written) = (Span::new(from, start), &text[from..start]);
        let token = match lexeme {
            Ok(Lexeme::Number) => Token::Number(literal(written, span)?),
            Ok(Lexeme::Word) => word(written),
            Ok(Lexeme::Quoted) => Token::Text(written[1..written.len() - 1].to_owned()),
            Ok(Lexeme::Pair) | Err(()) => punctuation(written).unwrap_or(Token::Other(first)),
        };
        found.push(Spanned::new(token, span));
    }
    Ok(found)
}

fn word(written: &str) -> Token {
    match written {
        "and" => Token::And,
        "or" => Token::Or,
        "not" => Token::Not,
        "if" => Token::If,
        "else" => Token::Else,
        "for" => Token::For,
        "in" => Token::In,
        "to" => Token::To,
        "mod" => Token::Infix("mod"),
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
        ".." | ":" => Token::Range,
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
        "≈" | "~=" => Token::Compare(Comparison::About),
        _ => return None,
    })
}

/// The exact value of a decimal such as `12`, `.5` or `6.02e23`.
pub fn literal(written: &str, span: Span) -> Result<Literal, SyntaxError> {
    if let Ok(small) = written.parse::<u64>() {
        return Ok(Literal { value: BigRational::from_integer(small.into()), places: None });
    }
    let too_large =
        || SyntaxError::new(Problem::TooLarge, format!("a number may have at most {MAX_LITERAL_DIGITS} digits"), span);
    let (mantissa, exponent) = written.split_once(['e', 'E']).unwrap_or((written, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent: i32 = exponent.parse().map_err(|_| too_large())?;
    if mantissa.len() > MAX_LITERAL_DIGITS || exponent.unsigned_abs() as usize > MAX_LITERAL_DIGITS {
        return Err(too_large());
    }
    let digits: BigInt =
        format!("{whole}{fraction}").parse().map_err(|_| SyntaxError::malformed("malformed number", span))?;
    let places = fraction.len() as i32 - exponent;
    let scale = BigInt::from(10).pow(places.unsigned_abs());
    let value = if places > 0 { BigRational::new(digits, scale) } else { BigRational::from_integer(digits * scale) };
    Ok(Literal { value, places: (whole.len() < written.len()).then_some(places) })
}
