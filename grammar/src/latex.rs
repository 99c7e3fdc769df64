//! LaTeX: delimiters, braces, letters, scripts, fractions, roots and environments.

use axiom_syntax::lexer::literal;
use axiom_syntax::passes::survey::{Uses, is_constant};
use axiom_syntax::tree::{self, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Span, Spanned, SyntaxError, Token, symbols};

/// Decides whether the input is LaTeX, and removes dollars and the environments that only lay out lines.
pub fn unwrap(items: Tokens, reading: &mut Reading) -> Outcome {
    let text = reading.text;
    let has_command = text.contains('\\')
        && text
            .split('\\')
            .skip(1)
            .any(|rest| !rest.starts_with(['\n', '$']));
    reading.is_latex = has_command
        || text.contains("^{")
        || text.contains("_{")
        || text.trim_end_matches([' ', '\n', '.', '?']).ends_with('$') && !text.ends_with(" $");
    if !reading.is_latex && !text.contains('$') {
        return Ok(items);
    }
    tree::inside_out(items, &mut |items, place| {
        let mut output = Tokens::with_capacity(items.len());
        for found in items {
            let repeats =
                place.bracket.is_some() && output.last().is_some_and(|last| last.name().is_some());
            match found.token {
                Token::Repeat if !repeats => {}
                Token::Other('~') => {}
                Token::Group(group) if group.bracket == Bracket::Lines => output.extend(
                    group
                        .items
                        .into_iter()
                        .filter(|item| item.token != Token::Other('&')),
                ),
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
                Token::Group(_) => environment(found, is_argument, reading)?,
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
        let span = found.span;
        let is_product = |name: &str| {
            let is_unit = reading.vocabulary.is_unit(name)
                && output.last().is_some_and(|last| {
                    !last.touches(&found) && (last.is_number() || last.token == Token::To)
                });
            let is_word = is_constant(name)
                || symbols::is_greek(name)
                || reading.vocabulary.is_function(name)
                || found.is_word("of deg lim");
            let is_short = name
                .split(|part: char| !part.is_alphabetic())
                .all(|run| run.len() <= 4)
                && !name.starts_with("log_");
            name.len() > 1
                && is_short
                && !is_word
                && !is_unit
                && !uses.defines(name, reading)
                && span.end - span.start == name.len()
        };
        match &found.token {
            Token::Name(name) if reading.is_latex && is_product(name) => {
                let bytes = name.as_bytes();
                let starts: Vec<usize> = (0..bytes.len())
                    .filter(|&at| {
                        bytes[at].is_ascii_alphabetic() && (at == 0 || bytes[at - 1] != b'_')
                    })
                    .chain([bytes.len()])
                    .collect();
                output.extend(starts.windows(2).map(|ends| {
                    Spanned::named(
                        &name[ends[0]..ends[1]],
                        Span::new(span.start + ends[0], span.start + ends[1]),
                    )
                }));
            }
            Token::Word(name) => output.push(Spanned::named(name, span)),
            _ => output.push(found),
        }
    }
    output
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
                let script = items
                    .next()
                    .ok_or(SyntaxError::malformed("a subscript is missing", found.span))?;
                let span = script.span;
                let part = |item: &Spanned| {
                    item.name().map(str::to_owned).or(item
                        .small_integer()
                        .map(|_| reading.written(item).to_owned()))
                };
                let parts: Option<String> = script
                    .unwrapped()
                    .iter()
                    .filter(|item| item.token != Token::Comma)
                    .map(part)
                    .collect();
                let parts = parts.filter(|parts| !parts.is_empty()).ok_or_else(|| {
                    SyntaxError::malformed("a subscript must be a name or a number", span)
                        .with_hint("write a(n + 1) for a term of a sequence")
                })?;
                (format!("_{parts}"), span)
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

fn command(name: &str, span: Span, rest: &mut Tokens, reading: &mut Reading) -> Outcome<Spanned> {
    let mut next = |one_digit| argument(rest, one_digit, span, reading);
    Ok(match name {
        "frac" | "dfrac" | "tfrac" | "cfrac" => {
            let parts = [next(true)?, next(true)?].map(|part| vec![tree::operand(part)]);
            let span = span.to(parts[1][0].span);
            tree::group(Bracket::Operand, tree::join(parts, Token::Divide), span)
        }
        "binom" | "dbinom" | "tbinom" => tree::call("binomial", [next(true)?, next(true)?], span),
        "overline" | "bar" => match &next(false)?[..] {
            [only]
                if name == "bar"
                    && let Some(letter) =
                        only.name().filter(|letter| !matches!(*letter, "z" | "w")) =>
            {
                Spanned::named(&format!("{letter}_bar"), span.to(only.span))
            }
            value => tree::call("conj", [value.to_vec()], span),
        },
        "pmod" => tree::group(
            Bracket::Round,
            [vec![Spanned::new(Token::Infix("mod"), span)], next(false)?].concat(),
            span,
        ),
        "sqrt" | "surd" | "cbrt" | "qdrt" => {
            let degree = rest.pop_if(|next| {
                name == "sqrt"
                    && next
                        .group()
                        .is_some_and(|_| reading.written(next).starts_with('['))
            });
            let mut radicand = argument(rest, false, span, reading)?;
            if name != "sqrt"
                && radicand.len() == 1
                && rest.len() > 1
                && rest[rest.len() - 1].token == Token::Caret
                && radicand[0].touches(&rest[rest.len() - 1])
            {
                reading.warn("√a² is read as √(a²)");
                radicand.extend([rest.pop(), rest.pop()].into_iter().flatten());
            }
            match degree {
                Some(degree) => tree::call("root", [radicand, degree.unwrapped()], span),
                None if name == "qdrt" => {
                    tree::operand(tree::fill("root(_1, 4)", &[radicand], span))
                }
                None => tree::call(
                    if name == "cbrt" { "cbrt" } else { "sqrt" },
                    [radicand],
                    span,
                ),
            }
        }
        "circ" => Spanned::new(Token::Other('°'), span),
        "prime" => Spanned::new(Token::Other('\''), span),
        "choose" => Spanned::named(name, span),
        "int" | "iint" | "iiint" | "sum" | "prod" | "lim" => {
            Spanned::new(Token::Command(name.to_owned()), span)
        }
        "log"
            if rest.len() > 1
                && rest[rest.len() - 1].token == Token::Other('_')
                && !rest[..rest.len() - 2].last().is_some_and(|next| {
                    next.token.starts_value() || next.token == Token::Caret
                }) =>
        {
            // `\log_28`.
            let mark = rest.pop();
            let base = argument(rest, true, span, reading)?;
            rest.extend([tree::operand(base)].into_iter().chain(mark));
            Spanned::named(name, span)
        }
        _ if reading.vocabulary.is_function(name) => Spanned::named(name, span),
        _ => {
            return Err(SyntaxError::malformed(
                format!("the LaTeX command \\{} is not known", name.escape_debug()),
                span,
            ));
        }
    })
}

/// Braces group, and environments become lists and calls.
fn environment(mut found: Spanned, is_argument: bool, reading: &Reading) -> Outcome<Spanned> {
    let span = found.span;
    let Token::Group(group) = &mut found.token else {
        return Ok(found);
    };
    let is_one = tree::commas(&group.items) == 0 && !group.items.is_empty();
    let bracket = group.bracket;
    match bracket {
        Bracket::Curly | Bracket::Square
            if reading.is_latex
                && is_one
                && !group.items.iter().any(|item| item.token == Token::For) =>
        {
            group.bracket =
                if is_argument && bracket == Bracket::Curly || bracket == Bracket::Square {
                    Bracket::Round
                } else {
                    Bracket::Operand
                };
            if let Some(at) = group
                .items
                .iter()
                .position(|item| matches!(&item.token, Token::Command(name) if name == "over" || name == "choose"))
            {
                let (top, bottom) = (group.items[..at].to_vec(), group.items[at + 1..].to_vec());
                let is_over = group.items[at].token == Token::Command("over".into());
                group.items = tree::fill(if is_over { "(_1)/(_2)" } else { "binomial(_1, _2)" }, &[top, bottom], span);
            }
            return Ok(found);
        }
        Bracket::Matrix | Bracket::Determinant | Bracket::Cases => {}
        _ => return Ok(found),
    }
    let list = |items: Vec<Tokens>| {
        vec![tree::group(
            Bracket::Square,
            tree::join(items, Token::Comma),
            span,
        )]
    };
    // A line end in the source is only layout; the rows end at `\\`.
    group
        .items
        .retain(|item| item.token != Token::Newline || reading.written(item) != "\n");
    let mut rows = tree::split(std::mem::take(&mut group.items), &Token::Newline);
    rows.retain(|row| !row.is_empty());
    rows.iter_mut()
        .for_each(|row| drop(row.pop_if(|last| matches!(last.token, Token::Comma | Token::Dot))));
    let cells: Vec<Vec<Tokens>> = rows
        .into_iter()
        .map(|row| tree::split(row, &Token::Other('&')))
        .collect();
    let is_piece = |row: &Vec<Tokens>| {
        row.len() == 2
            && !tree::has_comparison(&row[0])
            && !matches!(
                row[1].first(),
                None | Some(Spanned {
                    token: Token::Compare(_),
                    ..
                })
            )
    };
    let made = match bracket {
        Bracket::Cases if cells.iter().all(is_piece) => {
            let branch = |mut row: Vec<Tokens>| {
                row[0].pop_if(|last| last.token == Token::Comma);
                row[1].retain(|item| {
                    !matches!(item.token, Token::If | Token::For | Token::Else)
                        && !item.is_word("otherwise")
                });
                row.into_iter().rev().filter(|cell| !cell.is_empty())
            };
            return Ok(tree::call(
                "piecewise",
                cells.into_iter().flat_map(branch),
                span,
            ));
        }
        Bracket::Cases => list(cells.into_iter().map(|row| row.concat()).collect()),
        _ => list(cells.into_iter().map(list).collect()),
    };
    Ok(tree::call(
        if bracket == Bracket::Determinant {
            "det"
        } else {
            "list"
        },
        [made],
        span,
    ))
}
