//! Numbers that span several tokens: `1,000`, `2,5`, `1 1/2`, `0.1(6)`, `0.2727...`, `345_6` and
//! `30°15'`.

use axiom_syntax::lexer::{self, in_base, literal};
use axiom_syntax::tree::{self, Context, Outcome, Tokens};
use axiom_syntax::{Bracket, Literal, Reading, Span, Spanned, SyntaxError, Token};
use num_bigint::BigInt;
use num_rational::BigRational;

/// How many tokens a number takes, and the number.
type Found = Outcome<Option<(usize, Spanned)>>;

/// Makes one token of each such number.
pub fn join(items: Tokens, reading: &mut Reading) -> Outcome {
    tree::outside_in(items, &mut |items, context| {
        tree::each_part(with_mod_called(items), Token::Semicolon, |items| {
            join_run(items, context, reading)
        })
    })
}

/// `mod` is an operator, and so would not mark the comma of `mod(2^10,7)` as one between arguments.
fn with_mod_called(items: Tokens) -> Tokens {
    let call_at = |place: usize| {
        let (word, brackets) = (&items[place], items.get(place + 1)?);
        let is_head = word.token == Token::Infix("mod")
            && (place == 0 || !items[place - 1].token.ends_value());
        let inside = brackets
            .inside(Bracket::Round)
            .filter(|inside| is_head && tree::commas(inside) == 1)?;
        let arguments = tree::split(inside.to_vec(), &Token::Comma);
        Some((
            place,
            2,
            tree::call("mod", arguments, word.span.to(brackets.span)),
        ))
    };
    let calls = (0..items.len()).filter_map(call_at).collect();
    tree::splice(items, calls)
}

fn join_run(items: Tokens, context: Context, reading: &mut Reading) -> Outcome {
    if !items.iter().any(Spanned::is_number) {
        return Ok(items);
    }
    let commas = Commas::of(&items, context, reading);

    let mut changes = Vec::new();
    let mut index = 0;
    while index + 1 < items.len() {
        let (before, rest) = items.split_at(index);
        let mut found = None;
        if rest[0].is_number() {
            found = match &rest[1].token {
                Token::Comma => with_commas(before, rest, &commas, reading)?,
                Token::Number(_) => {
                    with_spaces(rest, context, reading)?.or_else(|| mixed(before, rest, reading))
                }
                Token::Other('_') => based(rest, reading)?,
                Token::Other('°') => sexagesimal(rest),
                Token::Command(name) if name.ends_with("frac") => mixed(before, rest, reading),
                _ => repeating(before, rest, reading)?,
            };
        }

        let length = found.as_ref().map_or(1, |(length, _)| *length);
        changes.extend(found.map(|(_, number)| (index, length, number)));
        index += length;
    }
    Ok(tree::splice(items, changes))
}

fn exact(value: BigRational, span: Span) -> Spanned {
    Spanned::new(
        Token::Number(Literal {
            value,
            places: None,
        }),
        span,
    )
}

fn value_of(item: &Spanned) -> Option<&BigRational> {
    if let Token::Number(literal) = &item.token {
        Some(&literal.value)
    } else {
        None
    }
}

/// The value of a text that is one decimal number, perhaps with a minus sign.
pub fn decimal(text: &str) -> Option<BigRational> {
    let is_plain = |byte: u8| byte.is_ascii_digit() || b".eE+-".contains(&byte);
    match &lexer::tokens(text)
        .ok()
        .filter(|_| text.bytes().all(is_plain))?[..]
    {
        [number] => value_of(number).cloned(),
        [sign, number] if sign.token == Token::Minus => value_of(number).map(|value| -value),
        _ => None,
    }
}

/// Whether the text is one or more digits.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Three digits, and perhaps a fraction.
fn is_thousands(text: &str) -> bool {
    let whole = text.split('.').next().unwrap_or_default();
    whole.len() == 3 && is_digits(whole)
}

fn is_leading_group(text: &str) -> bool {
    is_digits(text) && text.len() <= 3 && !text.starts_with('0')
}

/// The Indian grouping, as in `12,34,567`.
fn is_in_lakhs(parts: &[&str]) -> bool {
    let [first, middle @ .., last] = parts else {
        return false;
    };
    let is_pair = |part: &&str| part.len() == 2 && is_digits(part);
    is_leading_group(first) && first.len() < 3 && middle.iter().all(is_pair) && is_thousands(last)
}

/// What the commas of a run may mean.
struct Commas {
    /// No list is expected here.
    may_group: bool,
    /// A group such as `,000` shows that commas group digits here.
    must_group: bool,
    /// There are several equations, which commas may separate.
    is_system: bool,
}

impl Commas {
    fn of(items: &[Spanned], context: Context, reading: &Reading) -> Self {
        let is_padded = |pair: &[Spanned]| {
            let digits = reading.written(&pair[1]);
            pair[0].token == Token::Comma
                && pair[0].touches(&pair[1])
                && digits.starts_with('0')
                && is_thousands(digits)
        };
        let lists_names = items
            .windows(2)
            .any(|pair| pair[0].token == Token::Comma && pair[1].name().is_some())
            && items.first().is_some_and(|first| first.name().is_some())
            && items
                .get(1)
                .is_some_and(|second| second.token == Token::Comma);

        let is_tuple = context.bracket == Some(Bracket::Round)
            && items
                .iter()
                .all(|item| matches!(item.token, Token::Number(_) | Token::Comma | Token::Minus));
        let is_set = context.bracket == Some(Bracket::Curly) && !reading.is_latex;
        let is_interval = matches!(
            context.bracket,
            Some(Bracket::OpenClosed | Bracket::ClosedOpen)
        );
        Self {
            may_group: !(context.is_listed || lists_names || is_tuple || is_set || is_interval),
            must_group: items.windows(2).any(is_padded),
            is_system: items
                .iter()
                .filter(|item| matches!(item.token, Token::Compare(_)))
                .count()
                > 1,
        }
    }
}

/// A number with commas between its digits, where they cannot be those of a list.
fn with_commas(
    before: &[Spanned],
    rest: &[Spanned],
    commas: &Commas,
    reading: &mut Reading,
) -> Found {
    let follows_comma = before
        .last()
        .is_some_and(|last| last.token == Token::Comma && last.touches(&rest[0]));
    if follows_comma || !(commas.may_group || commas.must_group) {
        return Ok(None);
    }

    let is_link = |link: &&[Spanned]| {
        link[1].token == Token::Comma
            && link[2].is_number()
            && link[0].touches(&link[1])
            && link[1].touches(&link[2])
    };
    let links = rest.windows(3).step_by(2).take_while(is_link).count();
    let length = 2 * links + 1;
    let ends_equation = rest
        .get(length)
        .is_none_or(|next| matches!(next.token, Token::Comma | Token::And));
    if links == 0 || commas.is_system && !ends_equation && !commas.must_group {
        return Ok(None);
    }

    let parts: Vec<&str> = rest[..length]
        .iter()
        .step_by(2)
        .map(|part| reading.written(part))
        .collect();
    let Some(digits) = without_commas(&parts, commas, reading) else {
        return Ok(None);
    };
    reading.warn(format!(
        "{} is read as the one number {digits}",
        parts.join(",")
    ));
    let span = rest[0].span.to(rest[length - 1].span);
    Ok(Some((
        length,
        Spanned::new(Token::Number(literal(&digits, span)?), span),
    )))
}

/// The plain spelling of `1,234.5`, `12,34,567`, `1.234,5` or `2,5`, given the parts between
/// commas.
fn without_commas(parts: &[&str], commas: &Commas, reading: &Reading) -> Option<String> {
    let is_in_thousands = is_leading_group(parts[0])
        && parts[1..].iter().all(|part| is_thousands(part))
        && parts[..parts.len() - 1].iter().all(|part| is_digits(part));
    if is_in_thousands || commas.may_group && is_in_lakhs(parts) {
        return Some(parts.concat());
    }

    // What is left is a decimal comma.
    let [whole, fraction] = parts else {
        return None;
    };
    if !commas.may_group || !is_digits(fraction) {
        return None;
    }
    match whole.split_once('.') {
        Some((high, low)) if is_leading_group(high) && is_thousands(low) => {
            Some(format!("{high}{low}.{fraction}"))
        }
        None if is_digits(whole) && !commas.is_system && !reading.is_latex => Some(parts.join(".")),
        _ => None,
    }
}

/// `1 000 000`.
fn with_spaces(rest: &[Spanned], context: Context, reading: &mut Reading) -> Found {
    let is_link = |pair: &&[Spanned]| {
        pair[0].span.end + 1 == pair[1].span.start
            && is_digits(reading.written(&pair[0]))
            && pair[1].is_number()
            && is_thousands(reading.written(&pair[1]))
    };
    if !is_leading_group(reading.written(&rest[0])) || context.bracket == Some(Bracket::Square) {
        return Ok(None);
    }

    let length = 1 + rest.windows(2).take_while(is_link).count();
    let span = tree::span_of(&rest[..length]);
    if length == 1 {
        return Ok(None);
    }
    let digits: String = rest[..length]
        .iter()
        .map(|part| reading.written(part))
        .collect();
    reading.warn(format!(
        "{} is read as the one number {digits}",
        &reading.text[span.start..span.end]
    ));
    Ok(Some((
        length,
        Spanned::new(Token::Number(literal(&digits, span)?), span),
    )))
}

/// `1 1/2` and `3\frac{1}{2}`, where the fraction is proper.
fn mixed(before: &[Spanned], rest: &[Spanned], reading: &mut Reading) -> Option<(usize, Spanned)> {
    let braced = |item: &Spanned| match item.inside(Bracket::Curly) {
        Some([only]) => only.small_integer(),
        _ => None,
    };
    let whole = rest[0].small_integer()?;
    let is_command = matches!(rest[1].token, Token::Command(_));
    let (length, top, bottom) = match &rest[1..] {
        [top, slash, bottom, ..] if slash.token == Token::Divide => {
            (4, top.small_integer()?, bottom.small_integer()?)
        }
        [_, digits, ..] if is_command && let Some(both @ 10..100) = digits.small_integer() => {
            (3, both / 10, both % 10)
        }
        [_, top, bottom, ..] if is_command => (4, braced(top)?, braced(bottom)?),
        _ => return None,
    };

    let is_script = |item: &Spanned| {
        matches!(
            item.token,
            Token::Caret | Token::Other('_') | Token::Command(_)
        )
    };
    if top >= bottom || before.last().is_some_and(is_script) {
        return None;
    }
    reading.warn(format!(
        "{whole} {top}/{bottom} is read as the mixed number {whole} + {top}/{bottom}"
    ));
    let value = BigRational::new(top.into(), bottom.into()) + BigInt::from(whole);
    Some((length, exact(value, tree::span_of(&rest[..length]))))
}

/// `345_6`, a number in base 6.
fn based(rest: &[Spanned], reading: &Reading) -> Found {
    let base = rest.get(2).and_then(|base| match base.group() {
        Some(group) if group.items.len() == 1 => group.items[0].small_integer(),
        _ => base.small_integer(),
    });
    let Some(base) = base else { return Ok(None) };
    let span = rest[0].span.to(rest[2].span);
    let number = in_base(reading.written(&rest[0]), base.min(1000) as u32, span)?;
    Ok(Some((3, Spanned::new(Token::Number(number), span))))
}

/// Degrees, minutes and seconds.
fn sexagesimal(rest: &[Spanned]) -> Option<(usize, Spanned)> {
    let mark = |index: usize, mark: char| {
        rest.get(index)
            .is_some_and(|item| item.token == Token::Other(mark))
    };
    let mut total =
        value_of(&rest[0])? + value_of(rest.get(2).filter(|_| mark(3, '\''))?)? / BigInt::from(60);
    let length = if mark(5, '"') {
        6
    } else if mark(5, '\'') && mark(6, '\'') {
        7
    } else {
        4
    };
    if length > 4 {
        total += value_of(&rest[4])? / BigInt::from(3600);
    }
    let span = tree::span_of(&rest[..length]);
    Some((
        length,
        tree::call("radians", [vec![exact(total, span)]], span),
    ))
}

/// A repeating decimal: `0.1(6)`, `0.1\overline{6}` or `0.1666...`. It also takes the point of
/// `5.`.
fn repeating(before: &[Spanned], rest: &[Spanned], reading: &mut Reading) -> Found {
    let written = reading.written(&rest[0]);
    let has_dot = rest[1].token == Token::Dot && rest[0].touches(&rest[1]) && is_digits(written);
    let (whole, fraction) = match written.split_once('.') {
        Some(parts) if is_digits(parts.1) => parts,
        _ if has_dot => (written, ""),
        _ => return Ok(None),
    };

    let start = 1 + usize::from(has_dot);
    let is_factor = |item: &Spanned| item.token.starts_value() || item.token == Token::Caret;
    let (length, fraction, period) = match &rest[start..] {
        [mark, digits, ..] if is_overline(mark) => {
            (start + 2, fraction, overlined(digits, reading)?)
        }
        [digits, after @ ..]
            if let Some(period) = digits_in(digits, Bracket::Round, reading)
                && rest[start - 1].touches(digits)
                && !after.first().is_some_and(is_factor)
                && before.last().is_none_or(|last| last.group().is_none()) =>
        {
            (start + 1, fraction, period)
        }
        [dots, ..] if dots.token == Token::Other('…') && !has_dot => {
            let Some((fraction, period)) = visible_period(fraction) else {
                let span = rest[0].span.to(dots.span);
                return Err(
                    SyntaxError::ambiguous("it is not clear which digits repeat", span)
                        .with_hint("write 0.1(6)"),
                );
            };
            (2, fraction, period)
        }

        [next, ..] if next.name().is_some() && rest[1].touches(next) => return Ok(None),
        _ if has_dot => {
            let span = rest[0].span.to(rest[1].span);
            return Ok(Some((2, Spanned::new(rest[0].token.clone(), span))));
        }
        _ => return Ok(None),
    };
    let number = periodic(&rest[..length], [whole, fraction, period], reading)?;
    Ok(Some((length, number)))
}

fn is_overline(item: &Spanned) -> bool {
    let Token::Command(name) = &item.token else {
        return false;
    };
    matches!(name.as_str(), "overline" | "bar" | "dot")
}

/// The digits that are all there is inside brackets of this kind.
fn digits_in<'a>(item: &Spanned, bracket: Bracket, reading: &Reading<'a>) -> Option<&'a str> {
    let [only] = item.inside(bracket)? else {
        return None;
    };
    let digits = reading.written(only);
    is_digits(digits).then_some(digits)
}

/// The digits under a line, with or without braces.
fn overlined<'a>(argument: &Spanned, reading: &Reading<'a>) -> Outcome<&'a str> {
    let digits = digits_in(argument, Bracket::Curly, reading).unwrap_or(reading.written(argument));
    if !is_digits(digits) {
        return Err(SyntaxError::malformed(
            "expected the digits that repeat",
            argument.span,
        ));
    }
    Ok(digits)
}

/// The value of `whole.fraction(period)`, which `tokens` spell: 0.1(6) is 1/10 + 6/90.
fn periodic(
    tokens: &[Spanned],
    [whole, fraction, period]: [&str; 3],
    reading: &mut Reading,
) -> Outcome<Spanned> {
    let span = tree::span_of(tokens);
    let scale = |digits: &str| BigInt::from(10).pow(digits.len() as u32);
    let unit: BigInt = (scale(period) - 1) * scale(fraction);
    let value = literal(&format!("0{whole}.{fraction}0"), span)?.value
        + literal(period, span)?.value / &unit;

    let (written, last) = (reading.written(&tokens[0]), &tokens[tokens.len() - 1]);
    if last.inside(Bracket::Round).is_some() && !fraction.is_empty() {
        // A decimal that someone expanded from a fraction reduces again; 0.5(4) more likely means
        // a product.
        if period.len() < 3 && !period.starts_with('0') && value.denom() * 3 > unit {
            let message = "this may be a product or a repeating decimal";
            let hint = format!("write {written}*{period}, or {written}\\overline{{{period}}}");
            return Err(SyntaxError::ambiguous(message, span).with_hint(hint));
        }
        reading.warn(format!(
            "{written}({period}) is read as a repeating decimal, not as a product"
        ));
    } else if last.token == Token::Other('…') {
        reading.warn(format!(
            "{written}... is read as the repeating decimal {whole}.{fraction}({period})"
        ));
    }
    Ok(exact(value, span))
}

/// The shortest start and period that explain all the digits. A period must show twice, and one
/// digit thrice or alone.
fn visible_period(digits: &str) -> Option<(&str, &str)> {
    let bytes = digits.as_bytes();
    let shapes = (1..=bytes.len().min(200))
        .flat_map(|total| (0..total).map(move |start| (start, total - start)));
    let fits = |&(start, period): &(usize, usize)| {
        let least = if period == 1 && start > 0 {
            3
        } else {
            2 * period
        };
        bytes.len() >= start + least
            && (start + period..bytes.len()).all(|at| bytes[at] == bytes[at - period])
    };
    shapes
        .into_iter()
        .find(fits)
        .map(|(start, period)| (&digits[..start], &digits[start..start + period]))
}
