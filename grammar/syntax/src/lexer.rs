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

/// The tokens of a cleaned text, without its comments.
pub fn tokens(text: &str) -> Result<Vec<Spanned>, SyntaxError> {
    let mut found = Vec::new();
    read(text, 0, &mut found)?;
    Ok(found)
}

/// Adds the tokens of `text` from the offset `start` on.
fn read(text: &str, mut start: usize, found: &mut Vec<Spanned>) -> Result<(), SyntaxError> {
    let has_comments = text.contains("*)");
    while let Some((lexeme, span)) = next_lexeme(text, start, found.last()) {
        let (written, rest) = (&text[span.start..span.end], &text[span.start..]);
        start = span.end;
        let token = match lexeme {
            Some(Lexeme::Number) => Token::Number(literal(written, span)?),
            Some(Lexeme::GroupedNumber) => Token::Number(grouped_literal(written, span)?),
            Some(Lexeme::BasedNumber) => Token::Number(prefixed_literal(written, span)?),
            Some(Lexeme::Word) => word(written),
            Some(Lexeme::Quoted) => Token::Text(written[1..written.len() - 1].to_owned()),
            Some(Lexeme::Command) => {
                start = command(text, span, found)?;
                continue;
            }

            _ if is_line_comment(text, span.start) => {
                start = span.start + rest.find('\n').unwrap_or(rest.len());
                continue;
            }
            _ if has_comments && rest.starts_with("(* ") => {
                let Some(length) = rest.find("*)") else {
                    return Err(SyntaxError::malformed("this comment is never closed", span));
                };
                start = span.start + length + 2;
                continue;
            }

            _ if let Some(token) = punctuation(written) => token,
            _ => {
                symbol(written, span, found);
                continue;
            }
        };
        found.push(Spanned::new(token, span));
    }
    Ok(())
}

/// The next lexeme, with its span. A character that starts none comes alone, as `None`.
fn next_lexeme(text: &str, start: usize, last: Option<&Spanned>) -> Option<(Option<Lexeme>, Span)> {
    let mut lexer = Lexeme::lexer(&text[start..]);
    let lexeme = lexer.next()?;
    let from = start + lexer.span().start;

    // Straight after a value, a quote is a prime or a mark of minutes, and opens no text.
    let touches_value = |last: &Spanned| {
        use Token::*;
        last.span.end == from
            && matches!(
                last.token,
                Number(_) | Word(_) | Close | CloseCurly | Other('\'')
            )
    };
    match lexeme {
        Ok(Lexeme::Quoted) if last.is_some_and(touches_value) => {}
        Ok(lexeme) => return Some((Some(lexeme), Span::new(from, start + lexer.span().end))),
        Err(()) => {}
    }
    Some((None, Span::new(from, text.ceil_char_boundary(from + 1))))
}

/// Adds the tokens of a character that is not plain punctuation, such as `≤` or `π`.
fn symbol(written: &str, span: Span, found: &mut Vec<Spanned>) {
    let character = written.chars().next().expect("a lexeme is not empty");
    if !character.is_ascii()
        && let Some(name) = symbols::command_of(character)
    {
        push_command(name, span, found);
    } else if character == 'Å' {
        found.push(Spanned::new(Token::Word("angstrom".into()), span));
    } else {
        found.push(Spanned::new(Token::Other(character), span));
    }
}

fn push_command(name: &str, span: Span, found: &mut Vec<Spanned>) {
    let tokens = symbols::tokens_of(name).into_iter();
    found.extend(tokens.map(|token| Spanned::new(token, span)));
}

/// `1_000`, `1{,}000` and `1\,000`.
fn grouped_literal(written: &str, span: Span) -> Result<Literal, SyntaxError> {
    let is_separator = |part: char| !part.is_ascii_digit() && part != '.';
    literal(&written.replace(is_separator, ""), span)
}

/// `0xff`, `0b101` and `0o17`.
fn prefixed_literal(written: &str, span: Span) -> Result<Literal, SyntaxError> {
    let base = match &written[1..2] {
        "x" | "X" => 16,
        "b" | "B" => 2,
        _ => 8,
    };
    in_base(&written[2..], base, span)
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
    if is_decoration(name)
        && let Some(argument) = braced(text, span.end)
    {
        return Ok(argument.end + 1);
    }
    if name == "not"
        && let Some(after) = text[span.end..].trim_start_matches(' ').strip_prefix('=')
    {
        let whole = Span::new(span.start, text.len() - after.len());
        found.push(Spanned::new(Token::Compare(Comparison::NotEqual), whole));
        return Ok(whole.end);
    }

    let is_font = name.starts_with("math") || name.starts_with("text") && name != "textstyle";
    let is_upright = is_font || matches!(name, "mbox" | "operatorname" | "boldsymbol");
    if (is_upright || matches!(name, "begin" | "end"))
        && let Some(argument) = braced(text, span.end)
    {
        return command_with_argument(text, span, argument, found);
    }

    // `\left.` is an invisible bracket.
    if matches!(name, "left" | "right") && text[span.end..].starts_with('.') {
        if name == "right" {
            close_system(found);
        }
        return Ok(span.end + 1);
    }
    if !is_upright {
        push_command(name, span, found);
    }
    Ok(span.end)
}

/// Whether the first argument of a command is only a label, a colour or a length.
fn is_decoration(name: &str) -> bool {
    matches!(
        name,
        "label" | "tag" | "color" | "textcolor" | "hspace" | "vspace" | "phantom" | "vphantom"
    )
}

/// At its `\right.`, makes `\left\{ \begin{array} … \end{array}` the `cases` that it draws.
fn close_system(found: &mut Vec<Spanned>) {
    let is_edge = |item: &Spanned| matches!(item.token, Token::Begin(_) | Token::End);
    if let [earlier @ .., last] = &found[..]
        && last.token == Token::End
        && let Some(at @ 1..) = earlier.iter().rposition(is_edge)
        && matches!(
            earlier[at].token,
            Token::Begin(Bracket::Matrix | Bracket::Lines)
        )
        && earlier[at - 1].token == Token::Begin(Bracket::Set)
    {
        found[at].token = Token::Begin(Bracket::Cases);
        found.remove(at - 1);
    }
}

/// The inside of the braces at `from`, unless they hold more braces.
fn braced(text: &str, from: usize) -> Option<Span> {
    let inner = text[from..].trim_start_matches(' ').strip_prefix('{')?;
    let length = inner.find(['{', '}'])?;
    let start = text.len() - inner.len();
    inner[length..]
        .starts_with('}')
        .then(|| Span::new(start, start + length))
}

/// Adds the tokens of `\begin{…}`, `\end{…}` or a font command, and returns where it ends.
fn command_with_argument(
    text: &str,
    span: Span,
    argument: Span,
    found: &mut Vec<Spanned>,
) -> Result<usize, SyntaxError> {
    let written = &text[argument.start..argument.end];
    let whole = span.to(argument);
    let unknown =
        |what: &str| SyntaxError::malformed(format!("this {what} is not known"), argument);

    match &text[span.start + 1..span.end] {
        "end" => found.push(Spanned::new(Token::End, whole)),
        "begin" => {
            let bracket = environment(written).ok_or_else(|| unknown("LaTeX environment"))?;
            found.push(Spanned::new(Token::Begin(bracket), whole));
            if written.starts_with("array")
                && let Some(columns) = braced(text, argument.end + 1)
            {
                return Ok(columns.end + 1);
            }
        }
        "mathbb" => {
            let set = match written {
                "R" => "Reals",
                "Z" => "Integers",
                "C" => "Complexes",
                _ => return Err(unknown("set")),
            };
            found.push(Spanned::new(Token::Word(set.into()), whole));
        }

        // A font only says that its names are whole words.
        _ => {
            let first = found.len();
            read(&text[..argument.end], argument.start, found)?;
            for item in &mut found[first..] {
                if let Token::Name(name) = &mut item.token {
                    item.token = Token::Word(std::mem::take(name));
                }
            }
        }
    }
    Ok(argument.end + 1)
}

fn environment(name: &str) -> Option<Bracket> {
    Some(match name.trim_end_matches('*') {
        "matrix" | "pmatrix" | "bmatrix" | "Bmatrix" | "smallmatrix" | "array" => Bracket::Matrix,
        "vmatrix" => Bracket::Determinant,
        "cases" | "dcases" => Bracket::Cases,
        "align" | "aligned" | "equation" | "gather" | "gathered" | "split" | "eqnarray" => {
            Bracket::Lines
        }
        _ => return None,
    })
}

/// The integer that these digits spell in a base from 2 to 36.
pub fn in_base(digits: &str, base: u32, span: Span) -> Result<Literal, SyntaxError> {
    if (2..=36).contains(&base)
        && digits.len() <= MAX_LITERAL_DIGITS
        && let Some(value) = BigInt::parse_bytes(digits.as_bytes(), base)
    {
        return Ok(Literal {
            value: value.into(),
            places: None,
        });
    }
    Err(SyntaxError::malformed(
        format!("this is not a number in base {base}"),
        span,
    ))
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
        "/" | "÷" => Token::Divide,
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

    // Most decimals fit in a machine word, where reducing the fraction is much quicker.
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
