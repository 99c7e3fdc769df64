//! Values with an uncertainty, `12.5 +/- 0.2`, and phasors, `120∠30°`.
//!
//! `+/-` always makes a measurement. A lone `±` gives the set of two values, so it makes one only
//! between numbers, and only where the text shows that measurements are meant: an expression has
//! two such signs, or an earlier statement gives one a name.

use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Literal, Reading, Spanned, SyntaxError, Token};

use crate::template;

const PLUS_MINUS: Token = Token::Other('±');
const ANGLE: Token = Token::Other('∠');

/// Makes one token of `+/-`, before another pass can take its parts for operators.
pub fn join_signs(items: Tokens, reading: &mut Reading) -> Outcome {
    if !reading.text.contains("+/-") {
        return Ok(items);
    }
    tree::inside_out(items, &mut |items, _| {
        let joined = items.windows(3).enumerate().filter_map(|(at, run)| {
            let sign = Spanned::new(PLUS_MINUS, tree::span_of(run));
            (reading.written(&sign) == "+/-").then_some((at, 3, sign))
        });
        let changes = joined.collect();
        Ok(tree::splice(items, changes))
    })
}

/// Makes a call of `ufloat` of each measurement. Units have been read by now.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    if !tree::any(&items, &mut |item| item.token == PLUS_MINUS) {
        return Ok(items);
    }
    let is_evident = shows_measurements(&items, reading);
    tree::inside_out(items, &mut |items, _| {
        let mut output = Tokens::with_capacity(items.len());
        let mut run = &items[..];
        while let Some((found, rest)) = run.split_first() {
            run = rest;
            let is_spelled = found.token == PLUS_MINUS && reading.written(found) == "+/-";
            let is_numeric = output
                .last()
                .is_some_and(|last| joins_amounts(last, found, rest));
            if !(is_spelled || is_numeric && is_evident) {
                if is_numeric && has_decimals(&rest[0]) {
                    reading.warn("a lone ± gives both values; write +/- for an uncertainty");
                }
                output.push(found.clone());
                continue;
            }

            if !is_spelled {
                reading.warn("a ± b is read as a measurement with the standard uncertainty b");
            }
            run = &rest[push_measurement(&mut output, found, rest)?..];
        }
        Ok(output)
    })
}

/// A number, perhaps with a unit.
fn is_amount(item: &Spanned) -> bool {
    item.is_number()
        || item.group().is_some_and(|group| {
            group.head.as_deref() == Some("quantity")
                && group.items.first().is_some_and(Spanned::is_number)
        })
}

fn has_decimals(item: &Spanned) -> bool {
    tree::any(std::slice::from_ref(item), &mut |part| {
        matches!(
            part.token,
            Token::Number(Literal {
                places: Some(_),
                ..
            })
        )
    })
}

fn is_suffix(item: &Spanned) -> bool {
    matches!(item.token, Token::Other('%' | '°') | Token::Postfix(_))
}

fn joins_amounts(before: &Spanned, sign: &Spanned, after: &[Spanned]) -> bool {
    sign.token == PLUS_MINUS
        && (is_amount(before) || is_suffix(before))
        && after.first().is_some_and(is_amount)
}

/// How many signs stand between amounts, at any depth.
fn count_numeric(items: &[Spanned]) -> usize {
    let own =
        (1..items.len()).filter(|&at| joins_amounts(&items[at - 1], &items[at], &items[at + 1..]));
    let inner = items.iter().filter_map(Spanned::group);
    own.count()
        + inner
            .map(|group| count_numeric(&group.items))
            .sum::<usize>()
}

fn shows_measurements(items: &[Spanned], reading: &Reading) -> bool {
    let asks = tree::any(items, &mut |item| {
        item.is_word("ufloat uncertainty std_dev nominal_value")
    });
    let statements = tree::split(items.to_vec(), &Token::Semicolon);
    let Some((last, earlier)) = statements.split_last() else {
        return false;
    };

    // `x = 1 ± 2; x > 0` is a system, and `S := 1 ± 2` a set.
    let is_definition = |statement: &[Spanned]| {
        matches!(statement, [name, sign, value @ ..] if name.name().is_some()
            && sign.token == EQUALS
            && value.iter().any(|item| item.name().is_some()))
    };
    let ends_in_value = !tree::has_comparison(last) || is_definition(last);
    let names_one = |statement: &Tokens| {
        count_numeric(statement) > 0
            && statement.get(1).is_some_and(|sign| {
                sign.token == EQUALS && ends_in_value
                    || sign.token == Token::Define && statement.iter().any(has_decimals)
            })
    };
    let has_two = |statement: &Tokens| {
        // `{1 ± 2, 3 ± 4}` lists four numbers.
        let members = match &statement[..] {
            [only]
                if let Some(members) =
                    only.inside(Bracket::Curly).or(only.inside(Bracket::Set)) =>
            {
                members
            }
            all => all,
        };
        let mut parts = members.split(|item| item.token == Token::Comma);
        parts.any(|part| count_numeric(part) > 1)
    };
    asks || reading.text.contains("+/-")
        || earlier.iter().any(names_one)
        || statements.iter().any(has_two)
}

/// How many tokens the operand at the end of `before` has.
fn last_operand(before: &[Spanned]) -> usize {
    match before {
        [rest @ .., suffix] if is_suffix(suffix) => 1 + last_operand(rest),
        [.., name, brackets] if is_call(name, brackets) => 2,
        [.., last] => usize::from(last.token.ends_value()),
        [] => 0,
    }
}

/// How many tokens the operand at the start of `after` has.
fn first_operand(after: &[Spanned]) -> usize {
    let length = match after {
        [name, brackets, ..] if is_call(name, brackets) => 2,
        [first, ..] if first.token.starts_value() => 1,
        _ => return 0,
    };
    length + usize::from(after.get(length).is_some_and(is_suffix))
}

fn is_call(name: &Spanned, brackets: &Spanned) -> bool {
    name.name().is_some() && name.touches(brackets) && brackets.inside(Bracket::Round).is_some()
}

/// Joins the value that ends `output` with the uncertainty that starts `after`, whose length it
/// returns.
fn push_measurement(output: &mut Tokens, sign: &Spanned, after: &[Spanned]) -> Outcome<usize> {
    let (left, right) = (last_operand(output), first_operand(after));
    if left == 0 || right == 0 {
        return Err(
            SyntaxError::malformed("expected a value and its uncertainty", sign.span)
                .with_hint("write 12.5 +/- 0.2"),
        );
    }
    let value = output.split_off(output.len() - left);

    let is_tight = value[left - 1].touches(sign) && sign.touches(&after[0]);
    let may_border = |item: &Spanned| match item.token {
        Token::Times | Token::Divide => is_tight,
        Token::Plus | Token::Minus => true,
        _ => item.token.ends_expression(),
    };
    if !output.last().is_none_or(may_border) || !after.get(right).is_none_or(may_border) {
        let message = "it is not clear how far this uncertainty reaches";
        return Err(SyntaxError::ambiguous(message, sign.span)
            .with_hint("put the measurement in brackets: 2*(12.5 +/- 0.2)"));
    }

    let is_percent =
        |item: &Spanned| matches!(item.token, Token::Other('%') | Token::Postfix("percent"));
    let (own, other) = (&value[left - 1], &after[right - 1]);
    let is_share = is_percent(other) && !is_percent(own);
    if !is_share && (is_suffix(own) && other.is_number() || own.is_number() && is_suffix(other)) {
        let message = "it is not clear whether both numbers are in degrees, or in per cent";
        return Err(SyntaxError::ambiguous(message, sign.span).with_hint("write 30° +/- 1°"));
    }
    let (form, spread) = if is_share {
        ("ufloat(_1, abs(_1)*_2/100)", &after[..right - 1])
    } else {
        ("ufloat(_1, _2)", &after[..right])
    };
    output.extend(template::fill(form, &[value, spread.to_vec()], sign.span));
    Ok(right)
}

/// Makes a call of `phasor` of each `r∠θ`. It binds more tightly than `/`.
pub fn phasors(items: Tokens, reading: &mut Reading) -> Outcome {
    if !tree::any(&items, &mut |item| item.token == ANGLE) {
        return Ok(items);
    }
    tree::inside_out(items, &mut |items, _| {
        let mut output = Tokens::with_capacity(items.len());
        let mut run = &items[..];
        while let Some((found, rest)) = run.split_first() {
            run = rest;
            if found.token != ANGLE {
                output.push(found.clone());
                continue;
            }

            // The unit of `120 V∠30°` goes after the phasor.
            let has_unit = matches!(&output[..], [.., amount, unit] if amount.is_number()
                && !amount.touches(unit)
                && unit.name().is_some_and(|name| reading.vocabulary.is_unit(name)));
            let unit = output.pop_if(|_| has_unit);
            let size = magnitude(&mut output, found)?;
            let (length, angle) = angle(found, rest, reading)?;
            let phasor = tree::call("phasor", [size, angle], found.span);
            output.push(match unit.as_ref().and_then(Spanned::name) {
                Some(unit) => {
                    let unit = Spanned::new(Token::Text(unit.to_owned()), found.span);
                    tree::call("quantity", [vec![phasor], vec![unit]], found.span)
                }
                None => phasor,
            });
            run = &rest[length..];
        }
        Ok(output)
    })
}

/// Takes the operand before `∠` off the end of `output`.
fn magnitude(output: &mut Tokens, sign: &Spanned) -> Outcome {
    let size = output.split_off(output.len() - last_operand(output));
    let is_unclear = match &output[..] {
        [.., last] if last.token == Token::Caret => true,
        // A spaced slash, or one after a phasor, divides by the whole phasor. `10/2∠30°` is open.
        [.., dividend, slash] if slash.token == Token::Divide => {
            dividend.touches(slash) && dividend.group().is_none()
        }
        _ => size.is_empty(),
    };
    if is_unclear {
        let message = "it is not clear what the magnitude of this phasor is";
        return Err(
            SyntaxError::ambiguous(message, sign.span).with_hint("write (10/2)∠30° or 10/(2∠30°)")
        );
    }
    Ok(size)
}

/// The angle that starts `after`, in radians, and the number of its tokens.
fn angle(sign: &Spanned, after: &[Spanned], reading: &mut Reading) -> Outcome<(usize, Tokens)> {
    let is_at = |at: usize, test: &dyn Fn(&Spanned) -> bool| after.get(at).is_some_and(test);
    let start = usize::from(is_at(0, &|item| {
        matches!(item.token, Token::Minus | Token::Plus)
    }));
    let mut end = start + first_operand(&after[start..]);
    let unclear = || {
        SyntaxError::ambiguous("expected an angle in degrees or in radians", sign.span)
            .with_hint("write 120∠30°, 120∠(pi/6) or 120∠0.52 rad")
    };
    if end == start {
        return Err(unclear());
    }

    // `2pi/3` and `2*pi/3` are one angle.
    if is_at(end, &|item| item.is_word("pi")) {
        end += 1;
    } else if is_at(end, &|item| item.token == Token::Times)
        && is_at(end + 1, &|item| item.is_word("pi"))
    {
        end += 2;
    }
    if after[end - 1].is_word("pi")
        && is_at(end, &|item| item.token == Token::Divide)
        && is_at(end + 1, &Spanned::is_number)
    {
        end += 2;
    }
    if is_at(end, &|item| item.token == Token::Caret) {
        end += 1 + first_operand(&after[end + 1..]).max(1);
    }
    let mut angle = after.get(..end).ok_or_else(unclear)?.to_vec();

    if is_at(end, &|item| item.is_word("rad radian radians")) {
        return Ok((end + 1, angle));
    }
    let has_word = is_at(end, &|item| item.is_word("deg degree degrees"));
    let is_bare =
        matches!(&angle[start..], [only] if only.is_number() && only.small_integer() != Some(0));
    if is_bare && !has_word {
        // Within one turn of radians, a bare number has both readings.
        if !reading
            .written(&angle[start])
            .parse()
            .is_ok_and(|size: f64| size >= 7.0)
        {
            return Err(unclear());
        }
        reading.warn("the angle of a phasor is read in degrees");
    }
    if is_bare || has_word {
        angle.push(Spanned::new(Token::Other('°'), angle[end - 1].span));
    }
    Ok((end + usize::from(has_word), angle))
}
