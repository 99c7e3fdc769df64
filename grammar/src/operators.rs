//! Operators that act on what follows them: `∫`, `∑`, `∏`, `lim` and `d/dx`.
//!
//! Without brackets, a sum, a limit or a derivative takes its first term, and the later terms up to
//! the last that mentions its variable. So `\sum_{k=1}^{n} k^2 + k + 1` adds 1 once, after the sum.

use axiom_syntax::passes::uses::Uses;
use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Comparison, Reading, Span, Spanned, SyntaxError, Token, symbols};

use crate::template;

/// How far past its first term an operator looks for more terms in its variable.
const LOOKAHEAD: usize = 256;

fn is_differential_name(item: &Spanned) -> bool {
    item.name().is_some_and(|name| {
        name.starts_with('d') && (name.len() <= 3 || symbols::is_greek(&name[1..]))
    })
}

/// Makes a call of each operator. It works from the right, so that an inner one is done first.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    let is_concerned = |item: &Spanned| {
        matches!(item.token, Token::Command(_))
            || is_differential_name(item)
            || item.is_word("lim sum prod int")
    };
    if !tree::any(&items, &mut |item| is_concerned(item)) {
        return Ok(items);
    }

    let uses = Uses::of(&items);
    tree::outside_in(items, &mut |mut items, _| {
        // What is to the right, the nearest on top.
        let mut rest = Tokens::with_capacity(items.len());
        while let Some(found) = items.pop() {
            let made = match operator_name(&found, rest.last()) {
                Some("lim") => limit(found.span, &mut rest)?,
                Some(name @ ("sum" | "prod")) => series(name, found.span, &mut rest)?,
                // `int`, `iint` or `iiint`.
                Some(name) => integral(name.len().saturating_sub(2), found.span, &mut rest)?,
                None => derivative(found, &mut rest, &uses, reading)?,
            };
            rest.push(made);
        }
        rest.reverse();
        Ok(rest)
    })
}

/// The operator that a token is. Without a backslash, only what follows tells it from a call.
fn operator_name<'a>(found: &'a Spanned, next: Option<&Spanned>) -> Option<&'a str> {
    let is_approach = |inside: &[Spanned]| {
        tree::commas(inside) == 0
            && inside
                .get(1)
                .is_some_and(|arrow| arrow.token == Token::Arrow)
    };
    let is_operator = match (&found.token, next) {
        (Token::Command(name), _) => return Some(name),
        (Token::Name(_), Some(next)) if next.token == Token::Other('_') => {
            found.is_word("lim sum prod int")
        }
        (Token::Name(name), Some(next)) if name == "lim" => {
            next.name().is_some() || next.inside(Bracket::Round).is_some_and(is_approach)
        }
        _ => false,
    };
    found.name().filter(|_| is_operator)
}

/// The script after `mark`, with its sign.
fn script(mark: Token, at: Span, rest: &mut Tokens) -> Outcome<Option<Tokens>> {
    let Some(mark) = rest.pop_if(|next| next.token == mark) else {
        return Ok(None);
    };
    let sign = rest.pop_if(|next| matches!(next.token, Token::Minus | Token::Plus));
    let value = rest
        .pop_if(|next| next.token.starts_value())
        .ok_or(SyntaxError::malformed(
            "a bound is missing",
            at.to(mark.span),
        ))?;
    Ok(Some(sign.into_iter().chain(value.unwrapped()).collect()))
}

/// The lower and the upper script, in either order.
fn scripts(at: Span, rest: &mut Tokens) -> Outcome<(Option<Tokens>, Option<Tokens>)> {
    let mut lower = script(Token::Other('_'), at, rest)?;
    let upper = script(Token::Caret, at, rest)?;
    if lower.is_none() {
        lower = script(Token::Other('_'), at, rest)?;
    }
    Ok((lower, upper))
}

/// The next `count` tokens, in the order of the text.
fn take(rest: &mut Tokens, count: usize) -> Tokens {
    rest.drain(rest.len() - count..).rev().collect()
}

/// Whether a token has the variable in it, outside any operator of its own.
fn mentions(item: &Spanned, variable: &str) -> bool {
    let binds = |head: &str| matches!(head, "sum" | "product" | "limit" | "integrate" | "diff");
    match item.group() {
        Some(group) => {
            !group.head.as_deref().is_some_and(binds)
                && group.items.iter().any(|inner| mentions(inner, variable))
        }
        None => item.name() == Some(variable),
    }
}

/// The first term, and the later ones up to the last that mentions `variable`.
fn body(rest: &mut Tokens, variable: Option<&str>, at: Span) -> Outcome {
    let (mut end, mut is_first, mut after_value, mut wanted) = (0, true, false, true);
    for (count, item) in rest.iter().rev().enumerate() {
        if item.token.ends_expression() || count > end + LOOKAHEAD {
            break;
        }
        if after_value && matches!(item.token, Token::Plus | Token::Minus) {
            (is_first, wanted) = (false, false);
        }
        wanted |= is_first || variable.is_some_and(|variable| mentions(item, variable));
        after_value = item.token.ends_value();
        if wanted {
            end = count + 1;
        }
    }
    if end == 0 {
        Err(SyntaxError::malformed(
            "this operator has nothing to act on",
            at,
        ))
    } else {
        Ok(take(rest, end))
    }
}

/// `\sum_{k=1}^{n} f` and `\prod_{k=1}^{n} f`.
fn series(name: &str, at: Span, rest: &mut Tokens) -> Outcome<Spanned> {
    let shape = || {
        SyntaxError::malformed("this needs a variable and two bounds", at)
            .with_hint(r"write \sum_{k=1}^{n} or sum(f, k, 1, n)")
    };
    let (lower, upper) = scripts(at, rest)?;
    let (lower, upper) = match (lower, upper) {
        (Some(lower), None) => between(lower, at),
        scripts => scripts,
    };
    let lower = lower
        .filter(|lower| lower.len() > 2 && lower[0].name().is_some())
        .ok_or_else(shape)?;
    let verb = if name == "sum" { "sum" } else { "product" };
    if lower[1].token == Token::In && upper.is_none() {
        let parts = [body(rest, lower[0].name(), at)?, lower];
        let text = format!("{verb}([(_1) for _2])");
        return Ok(tree::operand(template::fill(&text, &parts, at)));
    }
    let upper = match (&lower[1].token, upper) {
        (&EQUALS, Some(upper)) => upper,
        (Token::Compare(Comparison::GreaterOrEqual), None) => {
            vec![Spanned::named("inf", at)]
        }
        _ => return Err(shape()),
    };
    let term = body(rest, lower[0].name(), at)?;
    Ok(tree::call(
        verb,
        [term, lower[..1].to_vec(), lower[2..].to_vec(), upper],
        at,
    ))
}

/// The two scripts that `a \le k < b` stands for. Any other lower script stays alone.
fn between(script: Tokens, at: Span) -> (Option<Tokens>, Option<Tokens>) {
    let is_rising = |item: &Spanned| {
        matches!(
            item.token,
            Token::Compare(Comparison::Less | Comparison::LessOrEqual)
        )
    };
    let parts: Vec<_> = script.split(is_rising).map(<[_]>::to_vec).collect();
    let [low, variable, _] = &parts[..] else {
        return (Some(script), None);
    };
    let is_list = |part: &Tokens| part.is_empty() || tree::commas(part) > 0;
    if variable.len() != 1 || parts.iter().any(is_list) {
        return (Some(script), None);
    }

    let is_strict = |at: usize| script[at].token == Token::Compare(Comparison::Less);
    let lower = if is_strict(low.len()) {
        "_2 = (_1) + 1"
    } else {
        "_2 = (_1)"
    };
    let upper = if is_strict(low.len() + 2) {
        "(_3) - 1"
    } else {
        "(_3)"
    };
    let fill = |text| Some(template::fill(text, &parts, at));
    (fill(lower), fill(upper))
}

/// `\lim_{x \to a} f`.
fn limit(at: Span, rest: &mut Tokens) -> Outcome<Spanned> {
    let mut approach = match script(Token::Other('_'), at, rest)? {
        Some(approach) => approach,
        None if rest.last().is_some_and(|next| next.group().is_some()) => {
            take(rest, 1).remove(0).unwrapped()
        }
        // `lim x→π/2 f`: the point runs to the next space.
        None => {
            let touching = rest
                .windows(2)
                .rev()
                .skip(2)
                .take_while(|pair| pair[1].touches(&pair[0]))
                .count();
            take(rest, (3 + touching).min(rest.len()))
        }
    };

    // `x \downarrow 0` comes from the right.
    if let Some(arrow) = approach.get_mut(1)
        && let Token::Other(sign @ ('↑' | '↓')) = arrow.token
    {
        arrow.token = Token::Arrow;
        let side = if sign == '↓' {
            Token::Plus
        } else {
            Token::Minus
        };
        approach.push(Spanned::new(side, at));
    }
    if approach.len() < 3 || approach[1].token != Token::Arrow {
        return Err(
            SyntaxError::malformed("a limit needs a variable and a point", at)
                .with_hint("write limit(f, x, 0)"),
        );
    }

    let side = approach.last().and_then(side_of).map(|side| {
        approach.pop();
        approach.pop_if(|last| last.token == Token::Caret);
        vec![Spanned::new(Token::Text(side.into()), at)]
    });
    rest.pop_if(|next| next.is_word("of"));
    let subject = body(rest, approach[0].name(), at)?;
    Ok(tree::call(
        "limit",
        [subject, approach[..1].to_vec(), approach[2..].to_vec()]
            .into_iter()
            .chain(side),
        at,
    ))
}

/// The side in `0^+` or `0^{-}`, given the last token.
fn side_of(item: &Spanned) -> Option<&'static str> {
    match item
        .group()
        .map_or(std::slice::from_ref(item), |group| &group.items)
    {
        [sign] if sign.token == Token::Plus => Some("+"),
        [sign] if sign.token == Token::Minus => Some("-"),
        _ => None,
    }
}

/// The variable of `dx` or `d x` at the start of a run, and the number of tokens that it takes.
fn differential<'a>(mut run: impl Iterator<Item = &'a Spanned>) -> Option<(usize, Spanned)> {
    let first = run.next().filter(|first| is_differential_name(first))?;
    match first.name()? {
        "d" => run
            .next()
            .filter(|next| {
                next.name().is_some_and(|name| {
                    !name.starts_with('d')
                        && (name.len() == 1 || name.contains('_') || symbols::is_greek(name))
                })
            })
            .map(|next| (2, next.clone())),
        name if name.len() == 3 && !symbols::is_greek(&name[1..]) => None,
        name => Some((1, Spanned::named(&name[1..], first.span))),
    }
}

/// Takes the differential out of a numerator, as in `\frac{x\,dx}{1 + x}`.
fn inner_differential(item: &mut Spanned) -> Option<Spanned> {
    let Token::Group(fraction) = &mut item.token else {
        return None;
    };
    let is_fraction = fraction.bracket == Bracket::Operand
        && fraction
            .items
            .get(1)
            .is_some_and(|slash| slash.token == Token::Divide);
    let Token::Group(top) = &mut fraction.items.first_mut().filter(|_| is_fraction)?.token else {
        return None;
    };
    let is_last = |start: usize| {
        differential(top.items[start..].iter())
            .filter(|(length, _)| start + length == top.items.len())
    };
    let (length, variable) =
        (top.items.len().saturating_sub(2)..top.items.len()).find_map(is_last)?;
    top.items.truncate(top.items.len() - length);
    if !top.items.last().is_some_and(|last| last.token.ends_value()) {
        top.items.extend(template::fill("1", &[], variable.span));
    }
    Some(variable)
}

/// `\int_a^b f dx`. `folds` is the number of signs in the operator, and only one is accepted.
fn integral(folds: usize, at: Span, rest: &mut Tokens) -> Outcome<Spanned> {
    let bounds = match scripts(at, rest)? {
        (Some(lower), Some(upper)) if folds == 1 => vec![lower, upper],
        (None, None) if folds == 1 => Vec::new(),
        _ => {
            return Err(SyntaxError::malformed(
                "an integral needs two bounds or none, and one sign for each variable",
                at,
            ));
        }
    };

    let (mut integrand, mut variable) = (Tokens::new(), None);
    while variable.is_none()
        && rest
            .last()
            .is_some_and(|next| !next.token.ends_expression())
    {
        if let Some((length, found)) = differential(rest.iter().rev()) {
            take(rest, length);
            integrand.pop_if(|last| last.token == Token::Times);
            if integrand.is_empty() {
                integrand = after_differential(rest, found.name(), at)?;
            }
            variable = Some(found);
        } else if let Some(mut next) = rest.pop() {
            variable = inner_differential(&mut next);
            integrand.push(next);
        }
    }

    if integrand.is_empty() {
        // `\int_0^ x\,dx` has lost a bound, where `\int_0^1 dx` has not.
        if variable
            .as_ref()
            .and_then(Spanned::name)
            .is_none_or(|name| bounds.iter().flatten().any(|item| mentions(item, name)))
        {
            return Err(SyntaxError::malformed(
                "this integral lacks a bound or its integrand",
                at,
            ));
        }
        integrand = template::fill("1", &[], at);
    }

    if variable.is_none() && !bounds.is_empty() {
        variable = Some(likely_variable(&integrand, at));
    }
    let mut arguments = vec![integrand];
    if let Some(variable) = variable {
        arguments.push(vec![variable]);
    }
    arguments.extend(bounds);
    Ok(tree::call("integrate", arguments, at))
}

/// The integrand of `∫ dx/(1 + x)`, or of `∫ dx f` as physicists write it. It may be empty.
fn after_differential(rest: &mut Tokens, variable: Option<&str>, at: Span) -> Outcome {
    let mut others = 0;
    while others < LOOKAHEAD
        && let Some((length, _)) = differential(rest.iter().rev().skip(others))
    {
        others += length;
    }

    let goes_on = |next: &Spanned| {
        next.token.starts_value() || matches!(next.token, Token::Times | Token::Divide)
    };
    match rest.iter().rev().nth(others).filter(|next| goes_on(next)) {
        None => Ok(Tokens::new()),
        Some(_) if others > 0 => Err(SyntaxError::ambiguous(
            "it is not clear which bounds belong to which differential",
            at,
        )
        .with_hint("write the integrand before the differentials")),
        Some(next) if next.token.starts_value() => body(rest, variable, at),
        Some(_) => Ok([template::fill("1", &[], at), body(rest, None, at)?].concat()),
    }
}

/// `x` if it appears, else the first letter that is no constant.
fn likely_variable(integrand: &[Spanned], at: Span) -> Spanned {
    let mut first = None;
    let has_x = tree::any(integrand, &mut |item| {
        let is_letter = |name: &&str| {
            (name.len() == 1 || symbols::is_greek(name))
                && !axiom_syntax::passes::uses::is_constant(name)
        };
        first = first.take().or(item
            .name()
            .filter(is_letter)
            .map(|name| Spanned::named(name, at)));
        item.name() == Some("x")
    });
    first
        .filter(|_| !has_x)
        .unwrap_or_else(|| Spanned::named("x", at))
}

/// The parts of Leibniz's notation.
struct Leibniz {
    subject: Option<Spanned>,
    /// Each variable, and how often to differentiate by it.
    variables: Vec<(Spanned, u64)>,
}

/// The exponent at the start of a run, or 1 if there is none, and what follows it.
fn power(run: &[Spanned]) -> Option<(u64, &[Spanned])> {
    match run {
        [caret, order, rest @ ..] if caret.token == Token::Caret => {
            let order = order.group().map_or(order, |group| {
                group
                    .items
                    .first()
                    .filter(|_| group.items.len() == 1)
                    .unwrap_or(order)
            });
            Some((order.small_integer().filter(|order| *order < 1000)?, rest))
        }
        _ => Some((1, run)),
    }
}

/// Reads `d^2 y` over `dx^2`, and returns what is left of `bottom`.
fn leibniz<'a>(top: &[Spanned], mut bottom: &'a [Spanned]) -> Option<(Leibniz, &'a [Spanned])> {
    let first = top.first().filter(|first| is_differential_name(first))?;
    let (order, subject) = match (first.name()?, power(&top[1..])?) {
        ("d", (order, [])) => (order, None),
        ("d", (order, [subject])) if subject.name().is_some() => (order, Some(subject.clone())),
        // `d2y/dx2` has lost its superscripts.
        ("d2y", (1, [])) => {
            let dx = bottom.first().filter(|dx| dx.is_word("dx2"))?;
            let top = template::fill("d^2 y", &[], first.span);
            let (found, _) = leibniz(&top, &template::fill("dx^2", &[], dx.span))?;
            return Some((found, &bottom[1..]));
        }
        (_, (1, [])) => (1, Some(differential(top.iter())?.1)),
        _ => return None,
    };

    let (mut variables, mut total) = (Vec::new(), 0);
    while total < order {
        let (length, variable) = differential(bottom.iter())?;
        let (count, left) = power(&bottom[length..])?;
        variables.push((variable, count.max(1)));
        total += count.max(1);
        bottom = left;
    }
    (total == order).then_some((Leibniz { subject, variables }, bottom))
}

/// Any token that does not start a derivative is returned as it is.
fn derivative(
    found: Spanned,
    rest: &mut Tokens,
    uses: &Uses,
    reading: &mut Reading,
) -> Outcome<Spanned> {
    let at = found.span;
    let notation = bracketed_quotient(&found, uses, reading)
        .or_else(|| inline_quotient(&found, rest, uses, reading));
    let Some(Leibniz { subject, variables }) = notation else {
        return Ok(found);
    };

    // In `d/dx (f) + g`, the brackets end the operand.
    let is_sign = |item: &Spanned| matches!(item.token, Token::Plus | Token::Minus);
    let is_bracketed =
        matches!(&rest[..], [.., after, first] if first.group().is_some() && is_sign(after));
    let mut subject = match subject {
        Some(subject) => vec![subject],
        None => body(rest, variables[0].0.name().filter(|_| !is_bracketed), at)?,
    };
    if let [only] = &subject[..]
        && only
            .inside(Bracket::Square)
            .is_some_and(|inside| tree::commas(inside) == 0)
    {
        subject = subject.remove(0).unwrapped();
    }
    if subject.iter().skip(1).any(is_sign)
        && !is_bracketed
        && !reading.text[..subject[0].span.start].ends_with('[')
    {
        reading.warn("d/dx is read as acting on the whole sum after it");
    }

    let mut arguments = vec![subject];
    for (variable, count) in variables {
        arguments.push(vec![variable]);
        if count > 1 {
            arguments.push(template::fill(&count.to_string(), &[], at));
        }
    }
    Ok(tree::call("diff", arguments, at))
}

/// `\frac{dy}{dx}` or `(d/dx)`, as one group.
fn bracketed_quotient(found: &Spanned, uses: &Uses, reading: &Reading) -> Option<Leibniz> {
    let [top, slash, bottom] = found
        .inside(Bracket::Operand)
        .or(found.inside(Bracket::Round))?
    else {
        return None;
    };
    let starts_with_d = |side: &Spanned| {
        let first = side.group().map_or(Some(side), |group| group.items.first());
        first.is_some_and(is_differential_name)
    };
    if slash.token != Token::Divide
        || !starts_with_d(top)
        || !starts_with_d(bottom)
        || bottom
            .name()
            .is_some_and(|name| uses.defines(name, reading))
    {
        return None;
    }

    let bottom = bottom.clone().unwrapped();
    let (notation, left) = leibniz(&top.clone().unwrapped(), &bottom)?;
    left.is_empty().then_some(notation)
}

/// `d^2 y/dx^2`, of which `found` is the first token. The others are taken from `rest`.
fn inline_quotient(
    found: &Spanned,
    rest: &mut Tokens,
    uses: &Uses,
    reading: &Reading,
) -> Option<Leibniz> {
    let name = found.name()?;
    if !is_differential_name(found) || uses.defines(name, reading) || uses.declared.contains(name) {
        return None;
    }

    let slash = rest
        .iter()
        .rev()
        .take(4)
        .position(|next| next.token == Token::Divide)?;
    let ahead: Tokens = std::iter::once(found)
        .chain(rest.iter().rev().take(12))
        .map(shallow)
        .collect();
    let (notation, left) = leibniz(&ahead[..=slash], &ahead[slash + 2..])?;
    take(rest, ahead.len() - 1 - left.len());
    Some(notation)
}

/// A copy for looking ahead, which leaves out what large brackets hold.
fn shallow(item: &Spanned) -> Spanned {
    if item
        .group()
        .is_some_and(|group| group.depth > 1 || group.items.len() > 1)
    {
        Spanned::new(Token::TooDeep, item.span)
    } else {
        item.clone()
    }
}
