//! Spreadsheet formulas. A text that starts with `=` becomes one call of the verb `spreadsheet`,
//! in which the calls are spelled in capitals and the operators are grouped as Excel groups them.

use axiom_syntax::lexer::literal;
use axiom_syntax::passes::uses::is_constant;
use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Problem, Reading, Span, Spanned, SyntaxError, Token};

use crate::numbers::is_digits;
use crate::template;

/// Names that are ours too, and mean something else in a spreadsheet.
const FALSE_FRIENDS: &str = "LOG ATAN2 ACOT INT NPV BESSELI BESSELJ BESSELK BESSELY";

/// Finds the calls, arguments and arrays of a formula. In other text it finds only the calls that
/// no other notation has, such as `NORM.S.INV(p)`.
pub fn rewrite(mut items: Tokens, reading: &mut Reading) -> Outcome {
    if items.len() > 1 && items[0].token == EQUALS {
        items.remove(0);
        // In LaTeX it is a line of a derivation.
        reading.is_spreadsheet = !reading.is_latex;
    }
    if !reading.is_spreadsheet && !tree::any(&items, &mut is_in_capitals) {
        return Ok(items);
    }

    let is_split = |inside: &[Spanned]| inside.iter().any(|item| item.token == Token::Semicolon);
    let has_decimal_commas = reading.is_spreadsheet
        && tree::any(&items, &mut |item| {
            item.inside(Bracket::Round).is_some_and(is_split)
        });
    if reading.is_spreadsheet && is_split(&items) {
        let message = "a spreadsheet formula is one expression";
        return Err(SyntaxError::malformed(message, tree::span_of(&items)));
    }
    if has_decimal_commas {
        items = with_decimal_commas(items, reading)?;
    }

    tree::inside_out(items, &mut |items, _| {
        let mut output = Tokens::with_capacity(items.len());
        for found in items {
            let made = match found.group().map(|group| (&group.head, group.bracket)) {
                Some((None, Bracket::Round)) => call(&mut output, found, reading)?,
                Some((None, Bracket::Curly)) if reading.is_spreadsheet => {
                    require_no_thousands(&found, reading)?;
                    array(found)
                }
                _ => found,
            };
            output.push(made);
        }
        if reading.is_spreadsheet {
            require_no_reference(&output, reading)?;
        }
        Ok(output)
    })
}

fn is_in_capitals(item: &Spanned) -> bool {
    item.name()
        .is_some_and(|name| name.len() > 1 && name.bytes().all(|byte| !byte.is_ascii_lowercase()))
}

/// Where `;` separates arguments, a comma can only be a decimal point.
fn with_decimal_commas(items: Tokens, reading: &mut Reading) -> Outcome {
    let mut output = Tokens::with_capacity(items.len());
    let mut items = items.into_iter();
    while let Some(mut found) = items.next() {
        match &mut found.token {
            Token::Comma => found = decimal(output.pop(), &found, items.next(), reading)?,
            Token::Group(group) if group.bracket != Bracket::Curly => {
                group.items = with_decimal_commas(std::mem::take(&mut group.items), reading)?;
                tree::replace(&mut group.items, &Token::Semicolon, &Token::Comma);
            }
            Token::Group(array) if tree::commas(&array.items) > 0 => {
                return Err(two_kinds_of_comma(found.span));
            }
            _ => {}
        }
        output.push(found);
    }
    Ok(output)
}

fn decimal(
    whole: Option<Spanned>,
    comma: &Spanned,
    fraction: Option<Spanned>,
    reading: &mut Reading,
) -> Outcome<Spanned> {
    let parts = whole.zip(fraction).filter(|(whole, fraction)| {
        whole.touches(comma)
            && comma.touches(fraction)
            && is_digits(reading.written(whole))
            && is_digits(reading.written(fraction))
    });
    let (whole, fraction) = parts.ok_or_else(|| two_kinds_of_comma(comma.span))?;

    reading.warn("since `;` separates the arguments, a comma is read as a decimal point");
    let text = format!("{}.{}", reading.written(&whole), reading.written(&fraction));
    let span = whole.span.to(fraction.span);
    Ok(Spanned::new(Token::Number(literal(&text, span)?), span))
}

fn two_kinds_of_comma(span: Span) -> SyntaxError {
    let message = "beside `;`, this comma may be a decimal point or a separator";
    SyntaxError::ambiguous(message, span)
        .with_hint("write decimals with a point and separate with commas, as in =SUM(1.5, 2.5)")
}

/// `{1,2;3,4}` as a list of rows, and `{1,2}` as a flat list.
fn array(braces: Spanned) -> Spanned {
    let span = braces.span;
    let list =
        |items: Vec<Tokens>| tree::group(Bracket::Square, tree::join(items, Token::Comma), span);
    let rows = tree::split(braces.unwrapped(), &Token::Semicolon).into_iter();
    let mut rows: Tokens = rows
        .map(|row| list(tree::split(row, &Token::Comma)))
        .collect();
    if rows.len() == 1 {
        return rows.remove(0);
    }
    list(rows.into_iter().map(|row| vec![row]).collect())
}

/// The call that `brackets` end, with its name taken from `before`. Other brackets stay as they are.
fn call(before: &mut Tokens, brackets: Spanned, reading: &mut Reading) -> Outcome<Spanned> {
    let head = &before[before.len() - name_length(before, reading)..];
    let name: String = head.iter().map(|part| reading.written(part)).collect();
    let is_letter = name.len() == 1 && name != name.to_uppercase();
    let applies = if reading.is_spreadsheet {
        !name.is_empty() && !is_letter
    } else {
        let is_empty = brackets.inside(Bracket::Round).is_some_and(<[_]>::is_empty);
        (head.len() > 1 || is_empty)
            && head.iter().any(is_in_capitals)
            && name == name.to_uppercase()
            && !reading.vocabulary.is_function(&name)
    };
    if !applies {
        if FALSE_FRIENDS.split(' ').any(|known| known == name) {
            let verb = name.to_lowercase();
            reading.warn(format!(
                "{name} is read as our {verb}; after a leading `=` it has a spreadsheet's meaning"
            ));
        }
        return Ok(brackets);
    }
    require_no_thousands(&brackets, reading)?;

    let span = tree::span_of(head).to(brackets.span);
    before.truncate(before.len() - head.len());
    let mut arguments = tree::split(brackets.unwrapped(), &Token::Comma);
    // The function decides what is meant by an argument that is left out: `PMT(r, n, pv, , 1)`.
    for argument in arguments.iter_mut().filter(|argument| argument.is_empty()) {
        *argument = template::fill("OMITTED()", &[], span);
    }
    Ok(tree::call(&name.to_uppercase(), arguments, span))
}

/// A spreadsheet takes the `200,000` of `PMT(r, n, 200,000)` for two arguments, which nobody means.
fn require_no_thousands(brackets: &Spanned, reading: &Reading) -> Outcome<()> {
    let items = brackets.group().map_or(&[][..], |group| &group.items);
    for run in items.windows(3) {
        let [high, comma, low] = run else { continue };
        let digits = reading.written(low).split('.').next().unwrap_or_default();
        let is_group = digits.len() == 3 && digits.starts_with('0') && is_digits(digits);
        if comma.token == Token::Comma && high.is_number() && comma.touches(low) && is_group {
            let message = "a spreadsheet reads this comma as separating two values";
            return Err(SyntaxError::ambiguous(message, tree::span_of(run))
                .with_hint("leave out thousands separators"));
        }
    }
    Ok(())
}

/// How many of the last tokens spell a name such as `T.INV.2T` or `MOD`.
fn name_length(before: &[Spanned], reading: &Reading) -> usize {
    let Some((last, earlier)) = before.split_last() else {
        return 0;
    };
    let is_keyword = matches!(
        last.token,
        Token::And | Token::Or | Token::Not | Token::If | Token::Infix("mod")
    );
    if last.name().is_none() {
        let follows_value = earlier.last().is_some_and(|item| item.token.ends_value());
        return usize::from(is_keyword && !follows_value);
    }

    let is_link = |pair: &&[Spanned]| {
        matches!(pair, [name, dot] if name.name().is_some()
            && name.touches(dot)
            && dot.group().is_none()
            && reading.written(dot).starts_with('.'))
    };
    1 + 2 * earlier.rchunks(2).take_while(is_link).count()
}

/// Refuses `A1` and `$A$1`, unless the name has been given a value.
fn require_no_reference(items: &[Spanned], reading: &Reading) -> Outcome<()> {
    for (at, item) in items.iter().enumerate() {
        let Some(name) = item
            .name()
            .filter(|name| !reading.vocabulary.is_value(name))
        else {
            continue;
        };
        let row = items.get(at + 1).filter(|next| {
            next.is_number() && reading.text.get(item.span.end..next.span.start) == Some("$")
        });
        let cell = format!("{name}{}", row.map_or("", |row| reading.written(row)));
        let column = cell.trim_end_matches(|part: char| part.is_ascii_digit());
        let is_column = column.len() <= 3 && column.bytes().all(|byte| byte.is_ascii_alphabetic());
        if is_column && column.len() < cell.len() {
            let message =
                format!("`{cell}` refers to a cell, and there is no sheet to read it from");
            return Err(SyntaxError::new(Problem::UnknownName, message, item.span)
                .with_hint("put in the values, with an array such as {1,2,3} for a range"));
        }
    }
    Ok(())
}

/// Groups the powers of a formula, and makes the call. It runs once the numbers are joined.
pub fn enclose(items: Tokens, reading: &mut Reading) -> Outcome {
    if !reading.is_spreadsheet {
        return Ok(items);
    }
    let has_variables = tree::any(&items, &mut |item| {
        item.name()
            .is_some_and(|name| !is_constant(name) && !reading.vocabulary.is_value(name))
    });
    let items = tree::inside_out(items, &mut |items, _| {
        grouped_powers(items, has_variables, reading)
    })?;
    let span = tree::span_of(&items);
    Ok(vec![tree::call("spreadsheet", [items], span)])
}

/// A sign binds more tightly than `^`, and powers are taken from the left.
fn grouped_powers(items: Tokens, has_variables: bool, reading: &mut Reading) -> Outcome {
    let mut output = Tokens::with_capacity(items.len());
    for found in items {
        if found.token == Token::Caret {
            let mut start = operand_start(&output);
            let mut grouping = output
                .get(start)
                .filter(|first| matches!(first.token, Token::Minus | Token::Plus))
                .map(|_| "-a^b is read as (-a)^b, as a spreadsheet does");
            if start > 0 && output[start - 1].token == Token::Caret {
                start = operand_start(&output[..start - 1]);
                grouping = Some("a^b^c is read as (a^b)^c, as a spreadsheet does");
            }

            if let Some(grouping) = grouping {
                if has_variables {
                    let message = "a spreadsheet and mathematics group this power differently";
                    return Err(SyntaxError::ambiguous(message, found.span)
                        .with_hint("add brackets, or leave out the leading `=`"));
                }
                reading.warn(grouping);
                let base = tree::operand(output.split_off(start));
                output.push(base);
            }
        }
        output.push(found);
    }
    Ok(output)
}

/// Where the last operand starts, with its signs and its `%`.
fn operand_start(items: &[Spanned]) -> usize {
    let last = items
        .iter()
        .rposition(|item| item.token != Token::Other('%'));
    let mut start = last.unwrap_or(0);
    while let [earlier @ .., sign] = &items[..start]
        && matches!(sign.token, Token::Minus | Token::Plus)
        && !earlier.last().is_some_and(|item| item.token.ends_value())
    {
        start -= 1;
    }
    start
}
