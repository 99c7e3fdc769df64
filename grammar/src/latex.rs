//! LaTeX: delimiters, braces, letters, scripts, fractions, roots and environments.
//!
//! [`unwrap`] runs first of all passes, and [`rewrite`] after the numbers are joined. The latter
//! works from the right, so that a command finds its arguments finished: in `\frac1\sqrt2` the root
//! is already `sqrt(2)` when the fraction takes it.

use axiom_syntax::lexer::literal;
use axiom_syntax::passes::uses::{Uses, is_constant};
use axiom_syntax::tree::{self, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Span, Spanned, SyntaxError, Token, symbols};

use crate::template;

/// Decides whether the input is LaTeX, and removes dollars and the environments that only lay out
/// lines.
pub fn unwrap(items: Tokens, reading: &mut Reading) -> Outcome {
    let text = reading.text;
    reading.is_latex = is_latex(text);
    if !reading.is_latex && !text.contains('$') {
        return Ok(items);
    }

    tree::inside_out(items, &mut |items, context| {
        let mut output = Tokens::with_capacity(items.len());
        for found in items {
            // The one dollar that is no delimiter is that of `diff(f, x$2)`.
            let repeats = context.bracket.is_some()
                && output.last().is_some_and(|last| last.name().is_some());
            match found.token {
                Token::Repeat if !repeats => {}
                // A tie is a space, but `\sim` is the same token.
                Token::Other('~') if text[found.span.start..].starts_with('~') => {}
                Token::Group(mut group) if group.bracket == Bracket::Lines => {
                    group.items.retain(|item| item.token != Token::Other('&'));
                    output.extend(group.items);
                }
                // `\boxed{…}` around a whole statement.
                Token::Group(group)
                    if group.bracket == Bracket::Curly
                        && text[..found.span.start].ends_with("\\boxed")
                        && tree::has_comparison(&group.items) =>
                {
                    output.extend(group.items)
                }
                _ => output.push(found),
            }
        }
        Ok(output)
    })
}

/// A command, a script in braces or a closing dollar shows that a text is LaTeX.
fn is_latex(text: &str) -> bool {
    let has_command = text
        .split('\\')
        .skip(1)
        .any(|rest| !rest.starts_with(['\n', '$']));
    let ends_in_dollar =
        text.trim_end_matches([' ', '\n', '.', '?']).ends_with('$') && !text.ends_with(" $");
    has_command || text.contains("^{") || text.contains("_{") || ends_in_dollar
}

/// Replaces commands, braces and environments, except the big operators, which a later pass reads.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    let is_concerned = |item: &Spanned| {
        matches!(
            item.token,
            Token::Command(_) | Token::Word(_) | Token::Other('_')
        )
    };
    if !reading.is_latex && !tree::any(&items, &mut |item| is_concerned(item)) {
        return Ok(items);
    }

    let uses = Uses::of(&items);
    let items = tree::inside_out(items, &mut |items, _| Ok(letters(items, &uses, reading)))?;
    tree::outside_in(items, &mut |items, _| {
        // What is to the right, the nearest on top.
        let mut rest = Tokens::with_capacity(items.len());
        let mut items = subscripts(items, reading)?;
        while let Some(found) = items.pop() {
            let is_argument = items.last().is_some_and(|before| match &before.token {
                Token::Command(name) => reading.vocabulary.is_function(name),
                _ => before.name().is_some_and(|name| {
                    name.len() > 1
                        && !symbols::is_greek(name)
                        && reading.vocabulary.is_function(name)
                }),
            });

            let made = match &found.token {
                Token::Command(name) => command(name, found.span, &mut rest, reading)?,
                Token::Group(_) => environment(found, is_argument, reading),
                _ => found,
            };
            rest.push(made);
        }
        rest.reverse();
        Ok(rest)
    })
}

/// In LaTeX `2xy` and `x_1x_2` are products. Words that must stay whole become plain names here.
fn letters(items: Tokens, uses: &Uses, reading: &Reading) -> Tokens {
    let mut output = Tokens::with_capacity(items.len());
    for found in items {
        match &found.token {
            Token::Name(name)
                if reading.is_latex && is_product(&found, output.last(), uses, reading) =>
            {
                output.extend(factors(name, found.span));
            }
            Token::Word(name) => output.push(Spanned::named(name, found.span)),
            _ => output.push(found),
        }
    }
    output
}

/// Whether a name is a short run of letters with no meaning as a whole.
fn is_product(found: &Spanned, before: Option<&Spanned>, uses: &Uses, reading: &Reading) -> bool {
    let name = found.name().unwrap_or_default();
    let is_written_out = found.span.end - found.span.start == name.len();
    let is_short = name
        .split(|part: char| !part.is_alphabetic())
        .all(|run| run.len() <= 4);
    if name.len() < 2 || !is_written_out || !is_short || name.starts_with("log_") {
        return false;
    }

    let expects_unit =
        |last: &Spanned| !last.touches(found) && (last.is_number() || last.token == Token::To);
    let is_unit = reading.vocabulary.is_unit(name) && before.is_some_and(expects_unit);
    let is_word = is_constant(name)
        || symbols::is_greek(name)
        || reading.vocabulary.is_function(name)
        || found.is_word("of deg lim");
    !is_word && !is_unit && !uses.defines(name, reading)
}

/// Splits a name before each letter that is not a subscript.
fn factors(name: &str, span: Span) -> Tokens {
    let bytes = name.as_bytes();
    let starts_factor =
        |&at: &usize| bytes[at].is_ascii_alphabetic() && (at == 0 || bytes[at - 1] != b'_');
    let cuts: Vec<usize> = (0..bytes.len())
        .filter(starts_factor)
        .chain([bytes.len()])
        .collect();
    let factor = |ends: &[usize]| {
        let span = Span::new(span.start + ends[0], span.start + ends[1]);
        Spanned::named(&name[ends[0]..ends[1]], span)
    };
    cuts.windows(2).map(factor).collect()
}

/// Joins a name with its subscript, its primes, or the digits after a Greek letter.
fn subscripts(items: Tokens, reading: &Reading) -> Outcome {
    let mut output = Tokens::with_capacity(items.len());
    let mut items = items.into_iter().peekable();
    while let Some(found) = items.next() {
        let base = output
            .last()
            .filter(|last| !last.is_word("log lim sum prod int"))
            .and_then(|last| Some((last.name()?, last.touches(&found))));

        let (suffix, span) = match (base, &found.token) {
            (Some(_), Token::Other('_')) => {
                let Some(script) = items.next() else {
                    return Err(SyntaxError::malformed("a subscript is missing", found.span));
                };
                let span = script.span;
                (subscript_text(script, reading)?, span)
            }
            (Some((_, true)), Token::Other('\'')) => ("'".to_owned(), found.span),
            (Some((name, true)), Token::Number(_))
                if name != "pi"
                    && symbols::is_greek(name)
                    && !reading.is_latex
                    && let Some(index) = found.small_integer() =>
            {
                (index.to_string(), found.span)
            }
            (Some(("Delta", _)), Token::Name(name)) => (format!("_{name}"), found.span),
            _ => {
                output.push(found);
                continue;
            }
        };

        if let Some(Spanned {
            token: Token::Name(name),
            span: whole,
        }) = output.last_mut()
        {
            name.push_str(&suffix);
            *whole = whole.to(span);
        }
    }
    Ok(output)
}

/// `_ij` for the subscript `{i,j}`.
fn subscript_text(script: Spanned, reading: &Reading) -> Outcome<String> {
    let span = script.span;
    let refusal = || {
        SyntaxError::malformed("a subscript must be a name or a number", span)
            .with_hint("write a(n + 1) for a term of a sequence")
    };

    let mut text = String::from("_");
    for item in script.unwrapped() {
        if let Some(name) = item.name() {
            text += name;
        } else if item.small_integer().is_some() {
            text += reading.written(&item);
        } else if item.token != Token::Comma {
            return Err(refusal());
        }
    }
    if text == "_" {
        Err(refusal())
    } else {
        Ok(text)
    }
}

/// The next argument. With `one_digit`, a number gives only its first digit, as in `\frac12`.
fn argument(rest: &mut Tokens, one_digit: bool, at: Span, reading: &Reading) -> Outcome {
    let next = rest
        .pop_if(|next| next.token.starts_value())
        .ok_or(SyntaxError::malformed("this command lacks an argument", at))?;
    let written = reading.written(&next);
    if one_digit && next.small_integer().is_some() && written.len() > 1 {
        let middle = next.span.start + 1;
        let part = |text, span| {
            Ok::<_, SyntaxError>(Spanned::new(Token::Number(literal(text, span)?), span))
        };
        rest.push(part(&written[1..], Span::new(middle, next.span.end))?);
        return Ok(vec![part(
            &written[..1],
            Span::new(next.span.start, middle),
        )?]);
    }

    if next
        .name()
        .is_some_and(|name| name.len() > 1 && reading.vocabulary.is_function(name))
        && let Some(arguments) = rest.pop_if(|after| after.inside(Bracket::Round).is_some())
    {
        return Ok(vec![next, arguments]);
    }

    let is_braced = next
        .inside(Bracket::Operand)
        .or(next.inside(Bracket::Round))
        .is_some();
    let items = if is_braced {
        next.unwrapped()
    } else {
        vec![next]
    };
    if items.is_empty() {
        Err(SyntaxError::malformed(
            "this command has an empty argument",
            at,
        ))
    } else {
        Ok(items)
    }
}

/// What a command stands for. It takes its arguments from `rest`.
fn command(name: &str, span: Span, rest: &mut Tokens, reading: &mut Reading) -> Outcome<Spanned> {
    let mut next = |one_digit| argument(rest, one_digit, span, reading);
    Ok(match name {
        "frac" | "dfrac" | "tfrac" | "cfrac" | "nicefrac" | "sfrac" => {
            let parts = [next(true)?, next(true)?].map(|part| vec![tree::operand(part)]);
            let span = span.to(parts[1][0].span);
            tree::group(Bracket::Operand, tree::join(parts, Token::Divide), span)
        }
        "binom" | "dbinom" | "tbinom" => tree::call("binomial", [next(true)?, next(true)?], span),
        "overline" | "bar" => overline(name, next(false)?, span),
        "pmod" => {
            let sign = vec![Spanned::new(Token::Infix("mod"), span)];
            tree::group(Bracket::Round, [sign, next(false)?].concat(), span)
        }
        "sqrt" | "surd" | "cbrt" | "qdrt" => radical(name, span, rest, reading)?,

        "circ" => Spanned::new(Token::Other('°'), span),
        "prime" => Spanned::new(Token::Other('\''), span),
        "choose" => Spanned::named(name, span),
        "int" | "iint" | "iiint" | "sum" | "prod" | "lim" => {
            Spanned::new(Token::Command(name.to_owned()), span)
        }
        "log" if is_base_and_argument(rest) => {
            let mark = rest.pop();
            let base = argument(rest, true, span, reading)?;
            rest.push(tree::operand(base));
            rest.extend(mark);
            Spanned::named(name, span)
        }

        _ if reading.vocabulary.is_function(name) => Spanned::named(name, span),
        _ => {
            let message = format!("the LaTeX command \\{} is not known", name.escape_debug());
            return Err(SyntaxError::malformed(message, span));
        }
    })
}

/// Whether no operand follows the subscript, so that it must hold the argument too: `\log_28`.
fn is_base_and_argument(rest: &[Spanned]) -> bool {
    let [later @ .., _, mark] = rest else {
        return false;
    };
    let goes_on = |next: &Spanned| next.token.starts_value() || next.token == Token::Caret;
    mark.token == Token::Other('_') && !later.last().is_some_and(goes_on)
}

/// A conjugate, except that `\bar{x}` is a name, as for a mean.
fn overline(command: &str, value: Tokens, span: Span) -> Spanned {
    if command == "bar"
        && let [only] = &value[..]
        && let Some(letter) = only.name()
        && !matches!(letter, "z" | "w")
    {
        return Spanned::named(&format!("{letter}_bar"), span.to(only.span));
    }
    tree::call("conj", [value], span)
}

/// `\sqrt[n]{x}`, and the signs `√`, `∛` and `∜`.
fn radical(name: &str, span: Span, rest: &mut Tokens, reading: &mut Reading) -> Outcome<Spanned> {
    let degree = rest.pop_if(|next| {
        name == "sqrt" && next.group().is_some() && reading.written(next).starts_with('[')
    });
    let mut radicand = argument(rest, false, span, reading)?;
    if name != "sqrt"
        && let ([base], [.., _, caret]) = (&radicand[..], &rest[..])
        && caret.token == Token::Caret
        && base.touches(caret)
    {
        reading.warn("√a² is read as √(a²)");
        radicand.extend(rest.drain(rest.len() - 2..).rev());
    }

    let is_letter = |degree: &Spanned| {
        let inside = degree.group().map(|group| &group.items[..]);
        matches!(inside, Some([only]) if only.name().is_some())
    };
    Ok(match (degree, name) {
        // An index that varies has no parity, so the root is the principal one.
        (Some(degree), _) if reading.text.contains(r"\lim") && is_letter(&degree) => {
            let parts = [radicand, degree.unwrapped()];
            tree::operand(template::fill("(_1)^(1/_2)", &parts, span))
        }
        (Some(degree), _) => tree::call("root", [radicand, degree.unwrapped()], span),
        (None, "qdrt") => tree::operand(template::fill("root(_1, 4)", &[radicand], span)),
        (None, "cbrt") => tree::call("cbrt", [radicand], span),
        (None, _) => tree::call("sqrt", [radicand], span),
    })
}

/// Braces group, and environments become lists and calls.
fn environment(mut found: Spanned, is_argument: bool, reading: &Reading) -> Spanned {
    let span = found.span;
    let Token::Group(group) = &mut found.token else {
        return found;
    };
    let is_one_value = !group.items.is_empty()
        && !group
            .items
            .iter()
            .any(|item| matches!(item.token, Token::Comma | Token::For));

    match group.bracket {
        Bracket::Curly | Bracket::Square if reading.is_latex && is_one_value => {
            let is_round = is_argument || group.bracket == Bracket::Square;
            group.bracket = if is_round {
                Bracket::Round
            } else {
                Bracket::Operand
            };
            infix_fraction(&mut group.items, span);
            found
        }
        Bracket::Cases => cases(cells(std::mem::take(&mut group.items), reading), span),
        Bracket::Matrix | Bracket::Determinant => {
            let name = if group.bracket == Bracket::Matrix {
                "list"
            } else {
                "det"
            };
            let rows = cells(std::mem::take(&mut group.items), reading).into_iter();
            tree::call(name, [list(rows.map(|row| list(row, span)), span)], span)
        }
        _ => found,
    }
}

/// TeX's own `{a \over b}` and `{n \choose k}`.
fn infix_fraction(items: &mut Tokens, span: Span) {
    for (at, item) in items.iter().enumerate() {
        let text = match &item.token {
            Token::Command(name) if name == "over" => "(_1)/(_2)",
            Token::Command(name) if name == "choose" => "binomial(_1, _2)",
            _ => continue,
        };
        *items = template::fill(
            text,
            &[items[..at].to_vec(), items[at + 1..].to_vec()],
            span,
        );
        return;
    }
}

fn list(entries: impl IntoIterator<Item = Tokens>, span: Span) -> Tokens {
    vec![tree::group(
        Bracket::Square,
        tree::join(entries, Token::Comma),
        span,
    )]
}

/// The rows of an environment, each split at its `&`.
fn cells(mut items: Tokens, reading: &Reading) -> Vec<Vec<Tokens>> {
    // A line end in the source is only layout; the rows end at `\\`.
    items.retain(|item| item.token != Token::Newline || reading.written(item) != "\n");
    let mut rows = Vec::new();
    for mut row in tree::split(items, &Token::Newline) {
        if !row.is_empty() {
            row.pop_if(|last| matches!(last.token, Token::Comma | Token::Dot));
            rows.push(tree::split(row, &Token::Other('&')));
        }
    }
    rows
}

/// A piecewise function if each row is a value and a condition, and else a system of equations.
fn cases(rows: Vec<Vec<Tokens>>, span: Span) -> Spanned {
    let is_piece = |row: &Vec<Tokens>| {
        let [value, condition] = &row[..] else {
            return false;
        };
        !tree::has_comparison(value)
            && condition
                .first()
                .is_some_and(|first| !matches!(first.token, Token::Compare(_)))
    };
    if !rows.iter().all(is_piece) {
        return tree::call(
            "list",
            [list(rows.iter().map(|row| row.concat()), span)],
            span,
        );
    }

    let is_filler = |item: &Spanned| {
        matches!(item.token, Token::If | Token::For | Token::Else) || item.is_word("otherwise")
    };
    let mut arguments = Vec::new();
    for mut row in rows {
        row[0].pop_if(|last| last.token == Token::Comma);
        row[1].retain(|item| !is_filler(item));
        arguments.extend(row.into_iter().rev().filter(|cell| !cell.is_empty()));
    }
    tree::call("piecewise", arguments, span)
}
