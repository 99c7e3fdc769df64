//! What LaTeX says by layout: accents, primes, indices, wide spaces and braces as brackets.
//!
//! Each rule looks at the last few tokens that were read, and respells them.

use axiom_syntax::tree::{self, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, SyntaxError, Token};

use crate::template;

/// How many tokens at the end a rule replaces, and by what.
type Found = Option<(usize, Tokens)>;

/// Respells such marks in the terms that the later passes know.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    if !reading.is_latex {
        return Ok(items);
    }
    let items = tree::inside_out(items, &mut |items, _| {
        let mut output = Tokens::with_capacity(items.len());
        for found in items {
            output.push(found);
            let change = primes(&output)
                .or_else(|| accent(&output))
                .or_else(|| applied(&output, reading))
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
fn accent(items: &[Spanned]) -> Found {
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
    let made = match accent.as_str() {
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

/// `\max\{a, b\}`, `\operatorname{tr}` before a matrix, `\partial_x` and `\mathcal{L}\{f\}`.
fn applied(items: &[Spanned], reading: &Reading) -> Found {
    let (last, earlier) = items.split_last()?;
    let span = last.span;
    let is_script_l = |item: &Spanned| {
        let before = reading.text.get(..item.span.start).unwrap_or_default();
        item.name() == Some("L")
            && (before.ends_with(r"\mathcal{") || before.ends_with(r"\mathscr{"))
    };
    let is_minus_one = |item: &Spanned| {
        matches!(argument(item), [sign, one]
            if sign.token == Token::Minus && one.small_integer() == Some(1))
    };
    let is_named = |item: &Spanned, names: &str| match &item.token {
        Token::Command(name) => names.split(' ').any(|known| known == name),
        _ => item.is_word(names),
    };
    let brackets = [Bracket::Set, Bracket::Square, Bracket::Round];
    let inside = brackets
        .into_iter()
        .find_map(|bracket| last.inside(bracket));
    let transform = |text| Some(template::fill(text, &[inside?.to_vec()], span));

    match earlier {
        [.., letter] if is_script_l(letter) => Some((2, transform("laplace(_1, t, s)")?)),
        [.., letter, caret, power]
            if is_script_l(letter) && caret.token == Token::Caret && is_minus_one(power) =>
        {
            Some((4, transform("ilaplace(_1, s, t)")?))
        }
        [.., name] if is_named(name, "max min gcd lcm") => {
            let arguments = last.inside(Bracket::Set)?.to_vec();
            Some((1, vec![tree::group(Bracket::Round, arguments, span)]))
        }
        [.., name] if is_named(name, "tr trace rank adj rref") => {
            last.inside(Bracket::Matrix)?;
            Some((
                1,
                vec![tree::group(Bracket::Round, vec![last.clone()], span)],
            ))
        }
        [.., sign, mark]
            if reading.written(sign) == r"\partial" && mark.token == Token::Other('_') =>
        {
            let variable = argument(last).to_vec();
            let made = template::fill("((d)/(d _1))", &[variable], sign.span.to(span));
            Some((3, made))
        }
        _ => None,
    }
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
