//! The hypotheses of a claim as people write them: `for all integers n >= 5, …` and `if … then …`.

use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, SyntaxError, Token};

use crate::logic::is_arrow;
use crate::template;

/// The words for a kind of number, and what is assumed of a variable `_1` of that kind.
const KINDS: &[(&str, &[&str])] = &[
    ("integer integers", &["_1, integer"]),
    ("natural naturals", &["_1, integer", "_1, positive"]),
    ("odd", &["_1, integer", "_1 mod 2 = 1"]),
    ("even", &["_1, integer", "_1 mod 2 = 0"]),
    ("positive", &["_1, positive"]),
    ("negative", &["_1, negative"]),
    ("nonnegative", &["_1, nonnegative"]),
    ("nonzero", &["_1, nonzero"]),
    ("real reals", &["_1, real"]),
    ("number numbers", &[]),
];

/// What has been taken from a claim so far.
pub struct Hypotheses {
    /// The arguments of each call of `assume`.
    pub arguments: Vec<Tokens>,
    /// The names that earlier statements may define.
    defined: Vec<String>,
}

impl Hypotheses {
    pub fn after(earlier: &[Spanned]) -> Self {
        let definitions = earlier
            .windows(2)
            .filter(|pair| matches!(pair[1].token, Token::Define | EQUALS));
        Self {
            arguments: Vec::new(),
            defined: definitions
                .filter_map(|pair| Some(pair[0].name()?.to_owned()))
                .collect(),
        }
    }

    /// Takes the quantifiers and the `if` from a statement, and returns the rest.
    pub fn take_from(&mut self, items: &[Spanned], reading: &mut Reading) -> Outcome {
        let mut rest = match items {
            [verb, that, rest @ ..]
                if verb.is_word("prove show check verify") && that.is_word("that") =>
            {
                rest
            }
            _ => items,
        };
        while let Some((declared, body)) = quantifier(rest) {
            self.declare(declared, reading)?;
            rest = body;
        }
        if rest
            .iter()
            .any(|item| item.is_word("divides divisible even odd"))
        {
            for letter in letters(rest, reading) {
                self.assume("_1, integer", &letter);
            }
        }
        if let Some((condition, conclusion)) = conditional(rest) {
            self.assume_all(distributed(condition, reading));
            rest = conclusion;
        }
        Ok(rest.to_vec())
    }

    fn assume(&mut self, text: &str, variable: &Spanned) {
        let arguments = template::fill(text, &[vec![variable.clone()]], variable.span);
        self.arguments.push(arguments);
    }

    fn assume_all(&mut self, conditions: impl IntoIterator<Item = Tokens>) {
        let argument = |condition| vec![tree::operand(with_open_interval(condition))];
        self.arguments.extend(conditions.into_iter().map(argument));
    }

    /// Reads `positive integers m, n > 2 and real x with m < n`.
    fn declare(&mut self, items: &[Spanned], reading: &mut Reading) -> Outcome<()> {
        let (listed, conditions) = match items
            .iter()
            .position(|item| item.is_word("with where such"))
        {
            Some(at) => {
                let length = if items[at].is_word("such") { 2 } else { 1 };
                (&items[..at], items.get(at + length..).unwrap_or_default())
            }
            None => (items, &[][..]),
        };

        let (mut kinds, mut plain, mut seen) = (Vec::new(), Tokens::new(), Vec::new());
        for part in listed.split_inclusive(is_separator) {
            let kind_of = |item: &Spanned| KINDS.iter().find(|(words, _)| item.is_word(words));
            let own: Vec<_> = part.iter().map_while(kind_of).collect();
            if part[..own.len()]
                .iter()
                .any(|word| word.is_word("natural naturals"))
            {
                reading.warn("the natural numbers are taken to start at 1");
            }
            let part = &part[own.len()..];
            if !own.is_empty() {
                kinds = own;
            }

            let variables = compared_names(part);
            if variables.is_empty() && !kinds.is_empty() {
                let message = "name the variables right after their kind";
                return Err(SyntaxError::malformed(message, tree::span_of(listed))
                    .with_hint("write for all integers n with n + 1 > 0"));
            }
            if variables.iter().all(|name| seen.contains(&name.name())) {
                reading.warn("a condition beside `for all` is read as a hypothesis");
            } else if variables.len() > 1 && !kinds.is_empty() {
                reading.warn("each name in a comparison after `for all` is of the kind stated");
            }
            for (place, variable) in variables.into_iter().enumerate() {
                let name = variable.name().unwrap_or_default();
                let has_value =
                    reading.vocabulary.is_value(name) || self.defined.iter().any(|x| x == name);
                match (has_value, place) {
                    (true, 0) => return Err(cannot_range(variable)),
                    (true, _) => continue,
                    // These name constants until something is assumed of them.
                    _ if matches!(name, "e" | "i") => self.assume("_1, real", variable),
                    _ => {}
                }
                seen.push(variable.name());
                for text in kinds.iter().flat_map(|kind| kind.1) {
                    self.assume(text, variable);
                }
            }
            plain.extend_from_slice(part);
        }

        let stated = distributed(&plain, reading).into_iter();
        self.assume_all(stated.filter(|part| part.len() > 1));
        self.assume_all(distributed(conditions, reading));
        Ok(())
    }
}

fn cannot_range(variable: &Spanned) -> SyntaxError {
    let name = variable.name().unwrap_or_default();
    let message = format!("{name} has a value, and so cannot range over others");
    SyntaxError::malformed(message, variable.span).with_hint("use another letter")
}

fn is_separator(item: &Spanned) -> bool {
    matches!(item.token, Token::Comma | Token::And)
}

fn is_link(item: &Spanned) -> bool {
    matches!(item.token, Token::Compare(_) | Token::In)
}

/// The letters that stand alone on a side of a comparison, or before `in`.
fn compared_names(part: &[Spanned]) -> Vec<&Spanned> {
    let members = part
        .split(|item| item.token == Token::In)
        .next()
        .unwrap_or_default();
    let sides = members.split(|item| is_link(item) || is_separator(item));
    let lone = sides.enumerate().filter_map(|(place, side)| match side {
        // After the first place `e` is a bound, as in `x > e`.
        [name] if place > 0 && name.is_word("e") => None,
        [name] if name.name().is_some() && !name.is_word("pi inf oo infinity") => Some(name),
        _ => None,
    });
    lone.collect()
}

/// The declarations of `for all …` at either end, and the rest.
fn quantifier(items: &[Spanned]) -> Option<(&[Spanned], &[Spanned])> {
    let opens =
        |pair: &[Spanned]| pair[0].token == Token::For && pair[1].is_word("all every any each");
    let place = items.windows(2).position(opens)?;
    let after = &items[place + 2..];
    if place > 0 {
        return Some((after, without_closing_comma(&items[..place])));
    }

    // The body may have commas of its own, but only after an `if`, a `for` or an arrow.
    let is_body = |item: &Spanned| matches!(item.token, Token::If | Token::For) || is_arrow(item);
    let head = after.split(is_body).next()?;
    let colon = head.iter().position(|item| item.token == Token::Colon);
    let end = colon.or_else(|| head.iter().rposition(|item| item.token == Token::Comma))?;
    Some((&after[..end], &after[end + 1..]))
}

fn without_closing_comma(items: &[Spanned]) -> &[Spanned] {
    match items {
        [rest @ .., last] if last.token == Token::Comma => rest,
        _ => items,
    }
}

/// The condition and the conclusion of `if a then b`, or of `b if a`.
fn conditional(items: &[Spanned]) -> Option<(&[Spanned], &[Spanned])> {
    if items
        .iter()
        .any(|item| matches!(item.token, Token::Else | Token::For | Token::Colon))
    {
        return None;
    }
    let start = items.iter().position(|item| item.token == Token::If)?;
    let (before, rest) = (&items[..start], &items[start + 1..]);
    match rest.iter().position(|item| item.is_word("then")) {
        Some(then @ 1..) if before.is_empty() => {
            Some((without_closing_comma(&rest[..then]), &rest[then + 1..]))
        }
        None if tree::has_comparison(before) && !rest.is_empty() => {
            Some((rest, without_closing_comma(before)))
        }
        _ => None,
    }
}

/// The conditions of a list, in which `a, b > 0` and `0 < a, b < 1` bound both names.
fn distributed(items: &[Spanned], reading: &mut Reading) -> Vec<Tokens> {
    // `and` binds more tightly than `or`, so it parts the list only where there is none.
    let has_or = items.iter().any(|item| item.token == Token::Or);
    let ends_part = |item: &Spanned| item.token == Token::Comma || !has_or && is_separator(item);
    let mut conditions = Vec::new();
    // The names that wait for a bound, and the `0 <` before the first of them.
    let (mut waiting, mut opening): (Vec<&Spanned>, &[Spanned]) = (Vec::new(), &[]);

    let mut is_after_and = false;

    for run in items.split_inclusive(ends_part) {
        let is_listed = run.last().is_some_and(|last| last.token == Token::Comma);
        let part = run.split(ends_part).next().unwrap_or_default();
        match part {
            [name] if name.name().is_some() => waiting.push(name),
            [name, link, ..] if name.name().is_some() && is_link(link) && !waiting.is_empty() => {
                if is_after_and {
                    reading.warn("`x and y > a` is read as bounding both x and y");
                }
                if !opening.is_empty() {
                    reading.warn("`a < x, y < b` is read as bounding both x and y");
                }
                for name in waiting.drain(..).chain([name]) {
                    conditions.push([opening, std::slice::from_ref(name), &part[1..]].concat());
                }
                opening = &[];
            }
            _ => {
                conditions.extend(
                    waiting
                        .drain(..)
                        .map(|name| [opening, std::slice::from_ref(name)].concat()),
                );
                opening = &[];
                match part {
                    [bound @ .., link, name] if is_listed && opens_range(bound, link, name) => {
                        (opening, waiting) = (&part[..part.len() - 1], vec![name]);
                    }
                    [] => {}
                    _ => conditions.push(part.to_vec()),
                }
            }
        }
        is_after_and = !is_listed;
    }
    conditions.extend(
        waiting
            .into_iter()
            .map(|name| [opening, std::slice::from_ref(name)].concat()),
    );
    conditions
}

/// Whether these are the `0 < a` of `0 < a, b < 1`.
fn opens_range(bound: &[Spanned], link: &Spanned, name: &Spanned) -> bool {
    let is_constant =
        |item: &Spanned| item.name().is_none_or(|name| name == "pi") && !is_link(item);
    matches!(link.token, Token::Compare(_))
        && link.token != EQUALS
        && name.name().is_some()
        && !tree::any(bound, &mut |item| !is_constant(item))
}

/// Reads the open intervals in each call of `assume` or `solve` that stands as a statement.
pub fn open_intervals(items: &mut [Spanned]) -> Outcome<()> {
    for place in 1..items.len() {
        if items[place - 1].is_word("assume solve")
            && let Token::Group(group) = &mut items[place].token
            && group.items.iter().any(|item| item.token == Token::In)
        {
            group.items =
                tree::each_part(std::mem::take(&mut group.items), Token::Comma, |part| {
                    tree::each_part(part, Token::And, |part| Ok(with_open_interval(part)))
                })?;
        }
    }
    Ok(())
}

/// Of a variable, `x in (a, b)` is an open interval, and not Python's pair.
fn with_open_interval(condition: Tokens) -> Tokens {
    if let [variable, link, interval] = &condition[..]
        && link.token == Token::In
        && let Some(ends) = interval
            .inside(Bracket::Round)
            .filter(|ends| tree::commas(ends) == 1)
        && !ends.iter().any(|end| end.is_word("inf oo infinity"))
    {
        let mut parts = tree::split(ends.to_vec(), &Token::Comma);
        parts.push(vec![variable.clone()]);
        return template::fill("(_1) < _3 < (_2)", &parts, interval.span);
    }
    condition
}

/// Fails for `cos(x) is even`, which may be about a function or about a number.
pub fn require_parity_of_numbers(items: &[Spanned]) -> Outcome<()> {
    let [subject @ .., is, parity] = items else {
        return Ok(());
    };
    let says_more = |item: &Spanned| {
        matches!(
            item.token,
            Token::If | Token::For | Token::Semicolon | Token::Newline
        )
    };
    if is.is_word("is")
        && parity.is_word("even odd")
        && !subject.iter().any(says_more)
        && tree::any(subject, &mut |item| item.is_word("x y z t theta"))
    {
        return Err(SyntaxError::ambiguous(
            "this may be about a function or about an integer",
            parity.span,
        )
        .with_hint("write f(-x) = f(x), or start with: for all integers x"));
    }
    Ok(())
}

/// The one-letter variables. In a claim about divisibility or parity they are integers.
fn letters(items: &[Spanned], reading: &Reading) -> Tokens {
    let mut letters = Tokens::new();
    tree::any(items, &mut |item| {
        let is_variable = |name: &str| {
            name.len() == 1 && !"eiZ".contains(name) && !reading.vocabulary.is_function(name)
        };
        if item.name().is_some_and(is_variable) && letters.iter().all(|l| l.name() != item.name()) {
            letters.push(item.clone());
        }
        false
    });
    letters
}
