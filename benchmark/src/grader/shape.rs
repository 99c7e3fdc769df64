//! The structure of an answer: a value, an equation, or a collection of them.

use super::pattern;

/// How an answer is put together. Its leaves are still text.
#[derive(Debug, PartialEq)]
pub enum Shape {
    Value(String),
    /// The first and the last side.
    Equation(String, String),
    /// A tuple, an interval or a matrix, with its two brackets. A matrix has none.
    Ordered(String, Vec<Shape>),
    /// A set, a bare list, or a union.
    Unordered(Vec<Shape>),
}

/// Splits at the separators that are outside all brackets. An interval's brackets need not match
/// each other.
fn split<'a>(text: &'a str, separator: &regex_lite::Regex) -> Vec<&'a str> {
    let depth = |text: &str| {
        text.matches(['(', '[', '{']).count() as i64 - text.matches([')', ']', '}']).count() as i64
    };
    let (mut parts, mut start) = (Vec::new(), 0);
    for found in separator
        .find_iter(text)
        .filter(|found| depth(&text[..found.start()]) == 0)
    {
        parts.push(text[start..found.start()].trim());
        start = found.end();
    }
    parts.push(text[start..].trim());
    parts
}

/// The brackets around the whole text, and what is inside.
fn enclosed(text: &str) -> Option<(String, &str)> {
    let parts = pattern!(r"^(?:\\?(\{)(.*?)\\?(\})|([(\[])(.*)([)\]]))$").captures(text)?;
    let [open, inside, close] = parts
        .iter()
        .skip(1)
        .flatten()
        .map(|part| part.as_str())
        .collect::<Vec<_>>()
        .try_into()
        .ok()?;
    let mut depth = 0;
    let stays_open = inside.chars().all(|character| {
        depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        depth >= 0
    });
    stays_open.then(|| (format!("{open}{close}"), inside))
}

/// The members of a set. One with `\pm` counts as two.
fn members(parts: &[&str]) -> Shape {
    let mut members = Vec::new();
    for part in parts {
        if part.contains(r"\pm") {
            members.extend(["+", "-"].map(|sign| read(&part.replace(r"\pm", sign))));
        } else {
            members.push(read(part));
        }
    }
    if members.len() == 1 {
        members.remove(0)
    } else {
        Shape::Unordered(members)
    }
}

/// `a < x <= b`, `x >= a` or `a > x` as an interval.
fn interval(text: &str) -> Option<Shape> {
    let relation = pattern!("[<>]=?");
    let (mut sides, mut signs): (Vec<_>, Vec<_>) = (
        split(text, relation),
        relation.find_iter(text).map(|sign| sign.as_str()).collect(),
    );
    if signs.iter().all(|sign| sign.starts_with('>')) {
        sides.reverse();
        signs.reverse();
    } else if signs.iter().any(|sign| sign.starts_with('>')) {
        return None;
    }

    let is_variable =
        |side: &str| super::tidy::is_name(side) && !matches!(side, "e" | r"\pi" | r"\infty");
    let (low, high) = match (sides.as_slice(), signs.as_slice()) {
        ([low, name, high], [first, second]) if is_variable(name) => {
            ((*low, *first), (*high, *second))
        }
        ([name, high], [sign]) if is_variable(name) => ((r"-\infty", "<"), (*high, *sign)),
        ([low, name], [sign]) if is_variable(name) => ((*low, *sign), (r"\infty", "<")),
        _ => return None,
    };
    let ends = format!(
        "{}{}",
        if low.1.ends_with('=') { '[' } else { '(' },
        if high.1.ends_with('=') { ']' } else { ')' }
    );
    Some(Shape::Ordered(ends, vec![read(low.0), read(high.0)]))
}

fn matrix(body: &str) -> Shape {
    let row = |cells: Vec<&str>| {
        if let [lone] = cells[..] {
            read(lone)
        } else {
            Shape::Ordered(String::new(), cells.into_iter().map(read).collect())
        }
    };
    let mut rows: Vec<_> = body
        .split('⏎')
        .filter(|row| !row.trim().is_empty())
        .map(|line| row(line.split('&').collect()))
        .collect();
    if rows.len() == 1 {
        rows.remove(0)
    } else {
        Shape::Ordered(String::new(), rows)
    }
}

/// The shape of an answer that has been tidied.
pub fn read(text: &str) -> Shape {
    let text = text.trim();
    let text = pattern!(r"^\\?[a-zA-Z]+\s*(\\in\b|∈)")
        .find(text)
        .map_or(text, |found| text[found.end()..].trim());
    if let Some(parts) =
        pattern!(r"^(?:[^=]*=\s*)?\\begin\{[pb]?matrix\}(.*)\\end\{[pb]?matrix\}$").captures(text)
    {
        return matrix(&parts[1]);
    }

    let items = split(text, pattern!(r",\s*(and |or )?|;| and | or |\\cup\b"));
    if items.len() > 1 || text.contains(r"\pm") && enclosed(text).is_none() {
        return members(&items);
    }
    if let Some(interval) = interval(text) {
        return interval;
    }
    if let [first, .., last] = split(text, pattern!("="))[..]
        && !text.contains(['<', '>'])
    {
        return match read(last) {
            Shape::Value(value) => Shape::Equation(first.into(), value),
            collection => collection,
        };
    }

    match enclosed(text).map(|(ends, inside)| (ends, split(inside, pattern!(",")))) {
        Some((ends, parts)) if ends == "{}" || parts.len() == 1 && text.contains(r"\pm") => {
            members(&parts)
        }
        Some((ends, parts)) if parts.len() > 1 => {
            Shape::Ordered(ends, parts.into_iter().map(read).collect())
        }
        _ => Shape::Value(text.into()),
    }
}
