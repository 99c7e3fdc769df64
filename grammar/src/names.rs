//! Names with two readings: `xy`, `sinx`, `12 x 5`, `2j`, `E` and `I`.

use axiom_syntax::passes::survey::{Uses, is_constant};
use axiom_syntax::tree::{self, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, Token, symbols};

use crate::functions::is_prefix_function;

pub fn settle(items: Tokens, reading: &mut Reading) -> Outcome {
    let uses = Uses::of(&items);
    let is_times = |name: &str| {
        name.strip_prefix(['x', 'X']).is_some_and(|digits| {
            digits
                .split('x')
                .all(|part| part.bytes().all(|byte| byte.is_ascii_digit()))
        })
    };
    let mut crosses =
        uses.free(reading).all(is_times) && !uses.defines("x", reading) && uses.declared.is_empty();
    crosses = crosses && stands_between(&items, &is_times);
    let has_variables = uses.free(reading).any(|name| !matches!(name, "E" | "I"));
    let j_is_unit = uses.bare.get("j") == Some(&count_imaginary(&items));
    let mut items = items;
    if uses.bare.contains_key("E") || uses.bare.contains_key("I") {
        constants(&mut items, !has_variables, &uses, reading);
    }
    tree::inside_out(items, &mut |items, _| {
        let mut output = Tokens::with_capacity(items.len());
        let mut items = items.into_iter().peekable();
        while let Some(found) = items.next() {
            let span = found.span;
            let is_member = output.last().is_some_and(|last| last.token == Token::Dot);
            let is_keyword = items.peek().is_some_and(|next| next.token == tree::EQUALS)
                && uses.declared.contains(found.name().unwrap_or_default());
            let Some(name) = found
                .name()
                .filter(|name| !uses.defines(name, reading) && !is_member && !is_keyword)
            else {
                output.push(found);
                continue;
            };
            let is_called = items
                .peek()
                .is_some_and(|next| next.inside(Bracket::Round).is_some());
            if crosses && is_times(name) {
                reading.warn("x between numbers is read as a multiplication sign");
                output.extend(tree::fill(&name.replace(['x', 'X'], "*"), &[], span));
            } else if name == "j"
                && j_is_unit
                && let Some(number) = output.pop()
            {
                output.extend(tree::fill("complex(0, _1)", &[vec![number]], span));
            } else if let Some(text) = parts(name, is_called, items.peek(), &uses, reading) {
                if !name.starts_with("log_") {
                    reading.warn(format!("{name} is read as {text}"));
                }
                output.extend(
                    tree::template(&text)
                        .into_iter()
                        .map(|part| relocated(part, span)),
                );
            } else {
                output.push(found);
            }
        }
        Ok(output)
    })
}

fn relocated(item: Spanned, span: axiom_syntax::Span) -> Spanned {
    match item.token {
        Token::Group(group) => tree::group(
            group.bracket,
            group
                .items
                .into_iter()
                .map(|inner| relocated(inner, span))
                .collect(),
            span,
        ),
        token => Spanned::new(token, span),
    }
}

/// Whether every such name has a number or a bracket on both sides.
fn stands_between(items: &[Spanned], is_times: &impl Fn(&str) -> bool) -> bool {
    let is_operand = |item: &Spanned| {
        item.is_number()
            || item.group().is_some()
            || matches!(item.token, Token::Postfix(_) | Token::Other('%'))
    };
    items.iter().enumerate().all(|(index, item)| {
        match (item.name().filter(|name| is_times(name)), item.group()) {
            (Some(name), _) => {
                let after = items.get(index + 1);
                let is_before_operand = after.is_some_and(|next| {
                    next.is_number() || next.group().is_some() && !item.touches(next)
                });
                index > 0
                    && (is_operand(&items[index - 1])
                        || items[index - 1].name().is_some_and(is_times))
                    && (name.len() > 1 && !name.ends_with('x') || is_before_operand)
                    && !items
                        .iter()
                        .any(|item| name.len() > 1 && matches!(item.token, Token::Compare(_)))
            }
            (_, Some(group)) => stands_between(&group.items, is_times),
            _ => true,
        }
    })
}

fn count_imaginary(items: &[Spanned]) -> usize {
    let is_imaginary = |pair: &&[Spanned]| {
        pair[0].is_number() && pair[1].name() == Some("j") && pair[0].touches(&pair[1])
    };
    let inner = items
        .iter()
        .filter_map(Spanned::group)
        .map(|group| count_imaginary(&group.items));
    items.windows(2).filter(is_imaginary).count() + inner.sum::<usize>()
}

/// `E` and `I` are the constants in `E^x`, in `exp(I*x)`, and where the problem has no other variable.
fn constants(items: &mut [Spanned], is_alone: bool, uses: &Uses, reading: &mut Reading) {
    let mut found = (false, false);
    find_constants(items, false, &mut found);
    let is_free = |name: &str, reading: &Reading| {
        !uses.defines(name, reading)
            && !uses.declared.contains(name)
            && !items.windows(2).any(|pair| {
                pair[0].is_word("assume")
                    && pair[1].group().is_some_and(|group| {
                        tree::any(&group.items, &mut |item| item.name() == Some(name))
                    })
            })
    };
    let is_imported = reading.is_python;
    let changes = [
        ("E", found.0, "exp(1)", "Euler's number"),
        ("I", found.1, "complex(0, 1)", "the imaginary unit"),
    ];
    let changes: Vec<_> = changes
        .into_iter()
        .filter(|(name, shown, ..)| {
            uses.bare.contains_key(*name)
                && (is_alone || is_imported || *shown)
                && is_free(name, reading)
        })
        .collect();
    for (name, _, text, meaning) in changes {
        reading.warn(format!("{name} is read as {meaning}"));
        replace(items, name, text);
    }
}

fn find_constants(items: &[Spanned], in_exponent: bool, found: &mut (bool, bool)) {
    for (index, item) in items.iter().enumerate() {
        let is_raised =
            index > 1 && items[index - 1].token == Token::Caret && items[index - 2].is_word("e");
        found.0 |= is_raised && items[index - 2].name() == Some("E") && !item.is_number();
        found.1 |= item.name() == Some("I") && (in_exponent || is_raised);
        if let Some(group) = item.group() {
            find_constants(
                &group.items,
                in_exponent || is_raised || index > 0 && items[index - 1].is_word("exp"),
                found,
            );
        }
    }
}

fn replace(items: &mut [Spanned], name: &str, text: &str) {
    for item in items {
        if item.name() == Some(name) {
            *item = tree::operand(tree::fill(text, &[], item.span));
        } else if let Token::Group(group) = &mut item.token {
            replace(&mut group.items, name, text);
        }
    }
}

/// The text of a name that is really several: `xy`, `sinx`, `xsin`, `log_2`.
fn parts(
    name: &str,
    is_called: bool,
    next: Option<&Spanned>,
    uses: &Uses,
    reading: &Reading,
) -> Option<String> {
    if name.len() < 2 || name.len() > 12 || is_constant(name) || symbols::is_greek(name) {
        return None;
    }
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(base) = name
        .strip_prefix("log_")
        .filter(|base| is_digits(base) || base.len() == 1)
    {
        return Some(format!("log _ {base}"));
    }
    if reading.vocabulary.is_function(name) || uses.declared.contains(name) {
        return None;
    }
    let is_function = |text: &str| {
        (2..8).contains(&text.len())
            && is_prefix_function(&Spanned::named(text, axiom_syntax::Span::default()))
            && !matches!(text, "re" | "im" | "arg")
    };
    let is_bare = |letter: char| {
        uses.bare
            .contains_key(letter.encode_utf8(&mut [0; 4]) as &str)
    };
    let is_argument = |text: &str| {
        matches!(
            text.trim_start_matches(|part: char| part.is_ascii_digit()),
            "x" | "y" | "theta"
        ) || is_digits(text)
    };
    let has_operand = is_called || next.is_some_and(|next| next.token.starts_value());
    for start in [0, 1]
        .into_iter()
        .filter(|start| *start == 0 || name.starts_with(['x', 'y', 't']))
    {
        for end in (start + 2..=name.len())
            .rev()
            .filter(|end| is_function(&name[start..*end]))
        {
            let (factor, function, argument) = (&name[..start], &name[start..end], &name[end..]);
            if is_argument(argument) && !is_digits(argument) && !is_called {
                return Some(format!("{factor} {function} {argument}").trim().to_owned());
            } else if is_argument(argument) && !is_called {
                return Some(format!("{factor} {function}({argument})").trim().to_owned());
            } else if argument.is_empty() && has_operand {
                return Some(format!("{factor}*{function}"));
            }
        }
    }
    let is_raised = next.is_some_and(|next| next.token == Token::Caret);
    let letters = name.trim_end_matches('\'');
    let is_product = match letters.len() {
        _ if !letters.bytes().all(|byte| byte.is_ascii_lowercase()) || letters.starts_with('d') => {
            false
        }
        2 => {
            letters.chars().any(is_bare)
                || letters == "xy" && (name != letters || uses.functions.contains("y"))
                || letters == "xe" && is_raised
        }
        3 => {
            letters.chars().all(is_bare)
                || matches!(letters, "xyz" | "abc") && letters.chars().any(is_bare)
        }
        _ => false,
    };
    let split = || {
        letters
            .chars()
            .map(String::from)
            .collect::<Vec<_>>()
            .join("*")
            + &name[letters.len()..]
    };
    (is_product && (!is_called || name.ends_with(['x', 'y']))).then(split)
}
