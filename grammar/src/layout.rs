//! What LaTeX says by layout: accents, primes, indices, wide spaces and braces as brackets.
//!
//! Each rule looks at the last few tokens that were read, and respells them.

use axiom_syntax::passes::uses::{Uses, is_constant};
use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, SyntaxError, Token, symbols};

use crate::template;

/// How many tokens at the end a rule replaces, and by what.
type Found = Option<(usize, Tokens)>;

/// Respells such marks in the terms that the later passes know.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    if !reading.is_latex {
        return Ok(items);
    }
    let uses = Uses::of(&items);
    require_dots_in_equations(&items, &uses, reading)?;
    let items = tree::inside_out(items, &mut |items, _| {
        let mut output = Tokens::with_capacity(items.len());
        let mut items = without_labels(items, reading)?.into_iter().peekable();
        while let Some(found) = items.next() {
            output.push(found);
            let change = partial(&output, reading)?
                .or(transform(&output, &uses, reading)?)
                .or_else(|| primes(&output))
                .or_else(|| accent(&output, items.peek()))
                .or_else(|| applied(&output))
                .or_else(|| selections(&output, reading));
            if let Some((length, made)) = change {
                output.truncate(output.len() - length);
                output.extend(made);
            }
        }
        Ok(output)
    })?;
    separated(items, reading)
}

fn is_command(item: &Spanned, wanted: &str) -> bool {
    matches!(&item.token, Token::Command(name) if name == wanted)
}

/// What is in braces, or a lone token.
fn argument(item: &Spanned) -> &[Spanned] {
    item.inside(Bracket::Curly)
        .unwrap_or(std::slice::from_ref(item))
}

/// `y^{\prime\prime}`.
fn primes(items: &[Spanned]) -> Found {
    let [.., base, caret, script] = items else {
        return None;
    };
    let marks = argument(script);
    let is_primed = !marks.is_empty() && marks.iter().all(|mark| is_command(mark, "prime"));
    let name = base
        .name()
        .filter(|_| caret.token == Token::Caret && is_primed)?;
    let primed = Token::Word(name.to_owned() + &"'".repeat(marks.len()));
    Some((3, vec![Spanned::new(primed, base.span.to(script.span))]))
}

/// `\hat{p}` is a name, `\dot{x}` is a derivative in `t`, and `\underbrace{a}_{b}` is `a`.
fn accent(items: &[Spanned], next: Option<&Spanned>) -> Found {
    if let [.., brace, value, mark, _] = items
        && (is_command(brace, "underbrace") && mark.token == Token::Other('_')
            || is_command(brace, "overbrace") && mark.token == Token::Caret)
    {
        // The brace is no bracket: `2\cdot\underbrace{a + b}` is drawn as 2·a + b.
        return Some((4, argument(value).to_vec()));
    }

    let [.., command, letter] = items else {
        return None;
    };
    let (Token::Command(accent), [only]) = (&command.token, argument(letter)) else {
        return None;
    };
    let (name, span) = (only.name()?, command.span.to(letter.span));
    let is_at_a_time = matches!(next.and_then(|next| next.inside(Bracket::Round)),
        Some([time]) if time.is_number() || time.name() == Some("t"));
    let made = match accent.as_str() {
        "dot" if is_at_a_time => Spanned::new(Token::Word(format!("{name}'")), span),
        "ddot" if is_at_a_time => Spanned::new(Token::Word(format!("{name}''")), span),
        "hat" | "widehat" => Spanned::new(Token::Word(format!("{name}_hat")), span),
        "tilde" | "widetilde" => Spanned::new(Token::Word(format!("{name}_tilde")), span),
        "dot" | "ddot" if name != "t" => {
            let text = if accent == "dot" {
                "diff(_1, t)"
            } else {
                "diff(_1, t, 2)"
            };
            tree::operand(template::fill(text, &[vec![only.clone()]], span))
        }
        _ => return None,
    };
    Some((2, vec![made]))
}

fn has_value(name: &str, uses: &Uses, reading: &Reading) -> bool {
    uses.bound.contains(name) || reading.vocabulary.is_value(name)
}

/// Only an equation makes a function of the `x` of `\dot{x}`. Elsewhere its derivative would be 0.
fn require_dots_in_equations(items: &[Spanned], uses: &Uses, reading: &Reading) -> Outcome<()> {
    let mut statements = items
        .split(|item| item.token == Token::Semicolon)
        .filter(|statement| !statement.is_empty())
        .peekable();
    while let Some(statement) = statements.next() {
        let is_assignment = statements.peek().is_some()
            && matches!(statement, [name, sign, ..] if name.name().is_some() && sign.token == EQUALS);
        if !is_assignment && tree::any(statement, &mut |item| item.token == EQUALS) {
            continue;
        }

        let (mut is_dotted, mut span) = (false, tree::span_of(statement));
        let has_free_dot = tree::any(statement, &mut |item| {
            let is_free = is_dotted
                && matches!(argument(item), [only] if only.name().is_some_and(|name| {
                    !uses.defines(name, reading)
                }));
            (is_dotted, span) = (
                is_command(item, "dot") || is_command(item, "ddot"),
                item.span,
            );
            is_free
        });
        if has_free_dot {
            let message = "a dot over a letter is read only in a differential equation";
            return Err(SyntaxError::ambiguous(message, span)
                .with_hint("give the rate a letter of its own, or write x'(t)"));
        }
    }
    Ok(())
}

/// The variables in a token: `xy` has two, and `theta` or `x_1` is one.
fn letters(item: &Spanned) -> Vec<&str> {
    match (&item.token, item.name()) {
        (Token::Command(name), _) if symbols::is_greek(name) => vec![name.as_str()],
        (_, Some(name))
            if !symbols::is_greek(name) && name.bytes().all(|byte| byte.is_ascii_alphabetic()) =>
        {
            (0..name.len()).map(|at| &name[at..=at]).collect()
        }
        (_, name) => name.into_iter().collect(),
    }
}

/// `\partial_x`, and `\partial_{xy}` with one derivative for each letter.
fn partial(items: &[Spanned], reading: &Reading) -> Outcome<Found> {
    let [.., sign, mark, script] = items else {
        return Ok(None);
    };
    if mark.token != Token::Other('_') || reading.written(sign) != r"\partial" {
        return Ok(None);
    }

    let span = sign.span.to(script.span);
    let variables: Vec<Tokens> = match argument(script) {
        indexed @ [_, mark, _] if mark.token == Token::Other('_') => vec![indexed.to_vec()],
        names if names.iter().all(|name| !letters(name).is_empty()) => names
            .iter()
            .flat_map(letters)
            .map(|letter| vec![Spanned::named(letter, script.span)])
            .collect(),
        _ => Vec::new(),
    };
    if variables.is_empty() || variables.len() > 1 && script.group().is_none() {
        let message = "it is not clear which variables this derivative is taken in";
        return Err(SyntaxError::ambiguous(message, span)
            .with_hint(r"write \partial_x \partial_y, or diff(f, x, y)"));
    }
    let derivative = |variable| template::fill("((d)/(d _1))", &[variable], span);
    Ok(Some((
        3,
        variables.into_iter().flat_map(derivative).collect(),
    )))
}

/// `\mathcal{L}\{f\}` from `t` to `s`, and its inverse.
fn transform(items: &[Spanned], uses: &Uses, reading: &Reading) -> Outcome<Found> {
    let is_script_l = |item: &Spanned| {
        let before = reading.text.get(..item.span.start).unwrap_or_default();
        item.name() == Some("L")
            && (before.ends_with(r"\mathcal{") || before.ends_with(r"\mathscr{"))
    };
    let is_minus_one = |item: &Spanned| {
        matches!(argument(item), [sign, one]
            if sign.token == Token::Minus && one.small_integer() == Some(1))
    };
    let (length, text, variable, last) = match items {
        [.., letter, last] if is_script_l(letter) => (2, "laplace(_1, t, s)", "t", last),
        [.., letter, caret, power, last]
            if is_script_l(letter) && caret.token == Token::Caret && is_minus_one(power) =>
        {
            (4, "ilaplace(_1, s, t)", "s", last)
        }
        _ => return Ok(None),
    };
    let brackets = [Bracket::Set, Bracket::Square, Bracket::Round];
    let Some(inside) = brackets.into_iter().find_map(|kind| last.inside(kind)) else {
        return Ok(None);
    };

    // A formula in other letters, or a bare `y'`, would be transformed as a constant.
    let (mut has_variable, mut has_other) = (false, false);
    let has_bare_prime = tree::any(inside, &mut |item| {
        let name = item.name().unwrap_or_default();
        let is_function =
            name.len() > 1 && reading.vocabulary.is_function(name) && !symbols::is_greek(name);
        if !is_function && !is_constant(name) && !has_value(name, uses, reading) {
            for letter in letters(item) {
                has_variable |= letter == variable;
                has_other |= !is_constant(letter) && !has_value(letter, uses, reading);
            }
        }
        let after = reading.text.get(item.span.end..).unwrap_or_default();
        let after = after.trim_start().trim_start_matches(r"\left");
        name.ends_with('\'') && !after.starts_with('(')
    });
    if has_bare_prime || has_other && !has_variable {
        let message = format!("this transform is read only of a formula written in {variable}");
        return Err(SyntaxError::ambiguous(message, last.span).with_hint(
            "write y(t) for y, or name the variables: laplace(f, x, s), ilaplace(F, p, t)",
        ));
    }
    Ok(Some((
        length,
        template::fill(text, &[inside.to_vec()], last.span),
    )))
}

/// `\max\{a, b\}`, and `\operatorname{tr}` before a matrix.
fn applied(items: &[Spanned]) -> Found {
    let [.., name, last] = items else {
        return None;
    };
    let is_named = |names: &str| match &name.token {
        Token::Command(name) => names.split(' ').any(|known| known == name),
        _ => name.is_word(names),
    };
    let arguments = if is_named("max min gcd lcm") {
        last.inside(Bracket::Set)?.to_vec()
    } else if is_named("tr trace rank adj rref") {
        last.inside(Bracket::Matrix)?;
        vec![last.clone()]
    } else {
        return None;
    };
    Some((1, vec![tree::group(Bracket::Round, arguments, last.span)]))
}

/// `{}^nC_k`, `{}_nP_k` and `C_n^k`, with numbers for `n` and `k`.
fn selections(items: &[Spanned], reading: &mut Reading) -> Found {
    let number = |item: &Spanned| match argument(item) {
        [only] => only.small_integer(),
        _ => None,
    };
    let is_lower = |mark: &Spanned| mark.token == Token::Other('_');
    let (earlier, [a, b, c, d, k]) = items.split_last_chunk()?;
    let is_blank = |item: &Spanned| item.inside(Bracket::Curly).is_some_and(<[_]>::is_empty);
    let (length, letter, n) = if is_lower(b) && d.token == Token::Caret {
        (5, a.name().filter(|name| *name == "C")?, number(c)?)
    } else if (is_lower(a) || a.token == Token::Caret) && is_lower(d) {
        match earlier.last() {
            Some(blank) if is_blank(blank) => (6, c.name()?, number(b)?),
            Some(base) if base.token.ends_value() => return None,
            _ => (5, c.name()?, number(b)?),
        }
    } else {
        return None;
    };

    let verb = match letter {
        "C" => "comb",
        "P" => "perm",
        _ => return None,
    };
    // Small indices more likely belong to a constant of integration, as in `C_2^2`.
    let k = number(k).filter(|k| *k <= n && n >= 4)?;
    let text = format!("{verb}({n}, {k})");
    reading.warn(format!("the indices of {letter} are read as {text}"));
    let span = tree::span_of(&items[items.len() - length..]);
    Some((length, template::fill(&text, &[], span)))
}

/// Leaves out the number of an equation: a `(3)` that a `\quad` sets apart at either end of it.
fn without_labels(items: Tokens, reading: &mut Reading) -> Outcome {
    let text = reading.text;
    let gap = |left: &Spanned, right: &Spanned| {
        text.get(left.span.end..right.span.start)
            .unwrap_or_default()
    };
    let is_wide = |left: &Spanned, right: &Spanned| gap(left, right).contains("quad");
    let is_break = |item: &Spanned| item.token.ends_expression() || item.token == Token::Dot;

    let mut output = Tokens::with_capacity(items.len());
    let mut items = items.into_iter().peekable();
    while let Some(found) = items.next() {
        let (last, next) = (output.last(), items.peek());
        let trails = last.is_some_and(|last| last.token.ends_value() && is_wide(last, &found))
            && next.is_none_or(|next| {
                is_break(next) && !matches!(next.token, Token::Compare(_))
                    || next.token.starts_value()
                        && (is_wide(&found, next) || gap(&found, next).contains(['\n', '\\']))
            });
        let leads = last.is_none_or(|last| matches!(last.token, Token::Comma | Token::Semicolon))
            && next.is_some_and(|next| next.token.starts_value() && is_wide(&found, next));
        let label = match found.inside(Bracket::Round) {
            Some(inside @ [_, ..]) if trails || leads => {
                let span = tree::span_of(inside);
                text.get(span.start..span.end).unwrap_or_default()
            }
            _ => "",
        };

        if label.is_empty() || !label.chars().all(|c| c.is_ascii_alphanumeric() || c == '.') {
            output.push(found);
        } else if label.contains(char::is_alphabetic) {
            let message = "this may be the label of an equation, or a factor";
            return Err(SyntaxError::ambiguous(message, found.span)
                .with_hint(r"leave out the label, or write \cdot before a factor"));
        } else {
            reading.warn(format!("({label}) is read as the number of an equation"));
        }
    }
    Ok(output)
}

/// A `\quad` between two equations separates them.
fn separated(items: Tokens, reading: &Reading) -> Outcome {
    let is_comparison = |item: &Spanned| matches!(item.token, Token::Compare(_));
    let last_comparison = items.iter().rposition(is_comparison).unwrap_or(0);
    let mut output = Tokens::with_capacity(items.len());
    let mut has_compared = false;
    for (at, found) in items.into_iter().enumerate() {
        let is_wide = |last: &Spanned| {
            let gap = reading.text.get(last.span.end..found.span.start);
            last.token.ends_value()
                && gap.is_some_and(|gap| gap.contains("quad") && !gap.contains("text"))
        };
        if has_compared && at < last_comparison && output.last().is_some_and(is_wide) {
            if found.token == Token::Minus {
                let message = "this sign may start a new equation, or go on with the last";
                return Err(SyntaxError::ambiguous(message, found.span)
                    .with_hint("put a comma between the equations"));
            }
            let is_modulus = is_command(&found, "pmod") || found.is_word("where with at");
            if found.token.starts_value() && !is_modulus {
                output.push(Spanned::new(Token::Comma, found.span));
            }
        }
        has_compared |= is_comparison(&found);
        output.push(found);
    }
    Ok(output)
}
