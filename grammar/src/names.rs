//! Names with two readings: `xy`, `sinx`, `12 x 5`, `2j`, `E` and `I`.

use axiom_syntax::passes::uses::{Uses, is_constant};
use axiom_syntax::tree::{self, Outcome, Tokens};
use axiom_syntax::{Bracket, Group, Reading, Span, Spanned, Token, symbols};

use crate::functions::is_prefix_function;
use crate::numbers::is_digits;
use crate::template;

/// Chooses a reading for each such name, from how the whole program uses it.
pub fn resolve(mut items: Tokens, reading: &mut Reading) -> Outcome {
    let uses = Uses::of(&items);
    let x_multiplies = uses.free(reading).all(is_times)
        && !uses.defines("x", reading)
        && uses.declared.is_empty()
        && times_stand_between_operands(&items);
    let j_is_imaginary = uses.bare.get("j") == Some(&count_imaginary(&items));
    if uses.bare.contains_key("E") || uses.bare.contains_key("I") {
        constants(&mut items, &uses, reading);
    }

    tree::inside_out(items, &mut |items, _| {
        let mut output = Tokens::with_capacity(items.len());
        let mut items = items.into_iter().peekable();
        while let Some(found) = items.next() {
            let (span, next) = (found.span, items.peek());
            let is_member = output.last().is_some_and(|last| last.token == Token::Dot);
            let is_keyword = |name| {
                next.is_some_and(|next| next.token == tree::EQUALS) && uses.declared.contains(name)
            };
            let is_free = |name| !uses.defines(name, reading) && !is_member && !is_keyword(name);
            let Some(name) = found.name().filter(|name| is_free(*name)) else {
                output.push(found);
                continue;
            };

            if x_multiplies && is_times(name) {
                reading.warn("x between numbers is read as a multiplication sign");
                output.extend(template::fill(&name.replace(['x', 'X'], "*"), &[], span));
            } else if name == "j"
                && j_is_imaginary
                && let Some(number) = output.pop()
            {
                output.extend(template::fill("complex(0, _1)", &[vec![number]], span));
            } else if let Some(text) = parts(name, next, &uses, reading) {
                if !name.starts_with("log_") {
                    reading.warn(format!("{name} is read as {text}"));
                }
                output.extend(
                    template::read(&text)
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

/// `x`, or the `x4x5` of `3x4x5`: a name that may be multiplication signs and numbers.
fn is_times(name: &str) -> bool {
    let Some(rest) = name.strip_prefix(['x', 'X']) else {
        return false;
    };
    rest.bytes()
        .all(|byte| byte == b'x' || byte.is_ascii_digit())
}

/// A token with `span` throughout.
fn relocated(item: Spanned, span: Span) -> Spanned {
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

/// Whether every name that [`is_times`] has a number or a bracket on both sides.
fn times_stand_between_operands(items: &[Spanned]) -> bool {
    let is_operand = |item: &Spanned| {
        item.is_number()
            || item.group().is_some()
            || matches!(item.token, Token::Postfix(_) | Token::Other('%'))
            || item.name().is_some_and(is_times)
    };
    let has_comparison = tree::has_comparison(items);

    items.iter().enumerate().all(|(index, item)| {
        if let Some(group) = item.group() {
            return times_stand_between_operands(&group.items);
        }
        let Some(name) = item.name().filter(|name| is_times(name)) else {
            return true;
        };
        let ends_in_number = name.len() > 1 && !name.ends_with('x');
        let is_before_operand = items
            .get(index + 1)
            .is_some_and(|next| next.is_number() || next.group().is_some() && !item.touches(next));
        // In an equation, `3x1` has the variable `x1`.
        items[..index].last().is_some_and(is_operand)
            && (ends_in_number || is_before_operand)
            && !(name.len() > 1 && has_comparison)
    })
}

/// How often `j` stands straight after a number, as in Python's `2j`.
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

/// `E` and `I` are the constants in `E^x`, in `exp(I*x)`, and where the problem has no other
/// variable.
fn constants(items: &mut [Spanned], uses: &Uses, reading: &mut Reading) {
    let has_variables = uses.free(reading).any(|name| !matches!(name, "E" | "I"));
    let mut evidence = Evidence::default();
    evidence.gather(items, false);

    for (name, is_evident, text, meaning) in [
        ("E", evidence.e_is_raised, "exp(1)", "Euler's number"),
        (
            "I",
            evidence.i_is_in_exponent,
            "complex(0, 1)",
            "the imaginary unit",
        ),
    ] {
        let is_variable =
            uses.defines(name, reading) || uses.declared.contains(name) || is_assumed(items, name);
        let is_likely = !has_variables || reading.is_python || is_evident;
        if uses.bare.contains_key(name) && is_likely && !is_variable {
            reading.warn(format!("{name} is read as {meaning}"));
            replace(items, name, text);
        }
    }
}

/// Whether an `assume` statement mentions the name.
fn is_assumed(items: &[Spanned], name: &str) -> bool {
    let mentions = |group: &Group| tree::any(&group.items, &mut |item| item.name() == Some(name));
    items
        .windows(2)
        .any(|pair| pair[0].is_word("assume") && pair[1].group().is_some_and(mentions))
}

/// Uses of `E` and `I` that are typical of the constants.
#[derive(Default)]
struct Evidence {
    e_is_raised: bool,
    i_is_in_exponent: bool,
}

impl Evidence {
    fn gather(&mut self, items: &[Spanned], in_exponent: bool) {
        for (index, item) in items.iter().enumerate() {
            let is_exponent = index > 1
                && items[index - 1].token == Token::Caret
                && items[index - 2].is_word("e");
            self.e_is_raised |=
                is_exponent && items[index - 2].name() == Some("E") && !item.is_number();
            self.i_is_in_exponent |= item.name() == Some("I") && (in_exponent || is_exponent);
            if let Some(group) = item.group() {
                let follows_exp = index > 0 && items[index - 1].is_word("exp");
                self.gather(&group.items, in_exponent || is_exponent || follows_exp);
            }
        }
    }
}

fn replace(items: &mut [Spanned], name: &str, text: &str) {
    for item in items {
        if item.name() == Some(name) {
            *item = tree::operand(template::fill(text, &[], item.span));
        } else if let Token::Group(group) = &mut item.token {
            replace(&mut group.items, name, text);
        }
    }
}

/// The text of a name that is really several: `xy`, `sinx`, `xsin`, `log_2`.
fn parts(name: &str, next: Option<&Spanned>, uses: &Uses, reading: &Reading) -> Option<String> {
    if name.len() < 2 || name.len() > 12 || is_constant(name) || symbols::is_greek(name) {
        return None;
    }
    if let Some(base) = name.strip_prefix("log_")
        && (is_digits(base) || base.len() == 1)
    {
        return Some(format!("log _ {base}"));
    }
    if reading.vocabulary.is_function(name) || uses.declared.contains(name) {
        return None;
    }
    around_function(name, next).or_else(|| product_of_letters(name, next, uses))
}

fn is_arguments(item: &Spanned) -> bool {
    item.inside(Bracket::Round).is_some()
}

/// A function that is run together with its argument, or with a factor before it: `xsin2x`.
fn around_function(name: &str, next: Option<&Spanned>) -> Option<String> {
    let is_function = |text: &str| {
        (2..8).contains(&text.len())
            && is_prefix_function(&Spanned::named(text, Span::default()))
            && !matches!(text, "re" | "im" | "arg")
    };
    let is_called = next.is_some_and(is_arguments);
    let has_operand = next.is_some_and(|next| next.token.starts_value());
    let longest_factor = usize::from(name.starts_with(['x', 'y', 't']));

    for start in 0..=longest_factor {
        for end in (start + 2..=name.len()).rev() {
            let (factor, function, argument) = (&name[..start], &name[start..end], &name[end..]);
            if !is_function(function) {
                continue;
            }
            let variable = argument.trim_start_matches(|part: char| part.is_ascii_digit());
            if matches!(variable, "x" | "y" | "theta") && !is_called {
                return Some(format!("{factor} {function} {argument}").trim().to_owned());
            } else if is_digits(argument) && !is_called {
                return Some(format!("{factor} {function}({argument})").trim().to_owned());
            } else if argument.is_empty() && has_operand {
                return Some(format!("{factor}*{function}"));
            }
        }
    }
    None
}

/// `xy` as `x*y`, where its letters are variables elsewhere in the program.
fn product_of_letters(name: &str, next: Option<&Spanned>, uses: &Uses) -> Option<String> {
    let letters = name.trim_end_matches('\'');
    let primes = &name[letters.len()..];
    let is_call = next.is_some_and(is_arguments) && !name.ends_with(['x', 'y']);
    if is_call || letters.starts_with('d') || !letters.bytes().all(|byte| byte.is_ascii_lowercase())
    {
        return None;
    }

    let is_bare = |letter: char| {
        uses.bare
            .contains_key(letter.encode_utf8(&mut [0; 4]) as &str)
    };
    let is_product = match letters {
        "xy" if !primes.is_empty() || uses.functions.contains("y") => true,
        "xe" if next.is_some_and(|next| next.token == Token::Caret) => true,
        "xyz" | "abc" => letters.chars().any(is_bare),
        _ if letters.len() == 2 => letters.chars().any(is_bare),
        _ => letters.len() == 3 && letters.chars().all(is_bare),
    };
    if !is_product {
        return None;
    }
    let factors: Vec<_> = letters.chars().map(String::from).collect();
    Some(factors.join("*") + primes)
}
