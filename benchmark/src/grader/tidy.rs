//! Removes from an answer what does not change its value: markup, spacing, and units that the
//! question implies.

use super::extract::last_box;
use super::pattern;

/// Words that are mathematics, and so are neither a unit nor prose.
fn is_mathematics(word: &str) -> bool {
    pattern!(concat!(
        r"^(pi|inf|infty|infinity|oo|mod|sqrt|cbrt|exp|ln|log|abs",
        r"|(arc|a)?(sin|cos|tan|cot|sec|csc)h?",
        r"|hundred|thousand|[mb]illion|factorial|squared|cubed)$"
    ))
    .is_match(word)
}

/// An answer in one spelling. `is_lenient` also drops a closing `+ C` or `O(…)`.
pub fn tidy(text: &str, is_lenient: bool) -> String {
    let mut text = last_box(text)
        .unwrap_or(text)
        .replace('−', "-")
        .replace('∞', r"\infty")
        .replace('∪', r"\cup")
        .replace('±', r"\pm");
    let lowered = |digits: &str| {
        digits
            .chars()
            .filter_map(|digit| char::from_digit(digit as u32 - '₀' as u32, 10))
            .collect::<String>()
    };
    text = pattern!("[₀-₉]+")
        .replace_all(&text, |found: &regex_lite::Captures| {
            format!("_{{{}}}", lowered(&found[0]))
        })
        .into();
    text = without_markup(text);

    // Commas that group digits.
    if pattern!(r"^-?\d{1,3}(,\s?\d{3})+(\.\d+)?( [a-zA-Z ]+)?$").is_match(&text)
        && !text.contains(", ")
    {
        text = text.replace(',', "");
    }
    if is_lenient {
        text = pattern!(r"\s*\+\s*(C|(\\mathcal\s*\{O\}|O)\s*\(.*\))$")
            .replace(&text, "")
            .into();
    }
    text
}

/// Drops or respells the LaTeX and Markdown that only affect how an answer looks.
fn without_markup(mut text: String) -> String {
    let rules = [
        (pattern!(r"\\\\(\[\w+\])?"), "⏎"),
        (
            pattern!(
                r"\\?\$|[€£]|\\[()\[\]]|\\(left|right|[Bb]igg?[lr]?)\b\.?|\\displaystyle|\\!\s*"
            ),
            "",
        ),
        (pattern!(r"\\[,;: ]|\\q?quad|~"), " "),
        (pattern!(r"\\[dt]frac"), r"\frac"),
        (
            pattern!(r"\\(text\w*|mbox|math(rm|bf|it)|operatorname)\s*\{([^{}]*)\}"),
            " $3",
        ),
        (pattern!(r"\{,\}"), ","),
        (pattern!(r"_\{(\w)\}"), "_$1"),
        (
            pattern!(r"(\d)(\^\{\s*(st|nd|rd|th)\s*\}|(st|nd|rd|th)\b)"),
            "$1",
        ),
        // Marks that become words or plain signs.
        (pattern!(r"\^\s*\{?\s*\\circ\s*\}?|\\degree|°"), " degrees"),
        (pattern!(r"\\?%"), " percent"),
        (pattern!(r"\\leq?(slant)?\b|≤"), "<="),
        (pattern!(r"\\geq?(slant)?\b|≥"), ">="),
        (pattern!(r"\s+"), " "),
        (pattern!(r"^[\s*_`]+|[\s*_`.]+$"), ""),
    ];

    for (pattern, replacement) in rules {
        text = pattern.replace_all(&text, replacement).into();
    }
    text
}

/// For comparing as text. Words ignore case, and a choice such as `(B)` is its letter. A space
/// between digits stays.
pub fn letters(text: &str) -> String {
    let text = pattern!(r"^\(([A-E])\)$").replace(text.trim(), "$1");
    let text = pattern!(r"(\d) (\d)")
        .replace_all(&text, "$1·$2")
        .replace(' ', "");
    if is_words(&text) {
        text.to_lowercase()
    } else {
        text
    }
}

/// Letters that are words, and so must not be read as a product in which their order is lost.
pub fn is_words(text: &str) -> bool {
    pattern!(r"^[A-Za-z .']{4,}$").is_match(text) && !text.split(' ').any(is_mathematics)
}

/// A variable, or a function of one.
pub fn is_name(text: &str) -> bool {
    pattern!(r"^(\\[a-z]+|[A-Za-z])(_\{?\w+\}?)?'*(\([\w, ]+\))?$").is_match(text)
}

/// The value that prose calls the answer, or else its only one. Other text is returned as it is.
pub fn value_in(text: &str) -> String {
    if let Some(stated) = pattern!(r"(?i)^.*\banswer(?: is:?|:) (.+)$").captures(text) {
        return stated[1].into();
    }
    let words = pattern!(r"(?:^| )([A-Za-z]{3,})\b")
        .captures_iter(text)
        .filter(|word| !is_mathematics(&word[1]))
        .count();
    let is_hedged = pattern!(r"(?i)\b(not|no|cannot|or|than|least|most)\b").is_match(text);
    let mut numbers: Vec<_> = pattern!(r"-?\d+(,\d{3})*(\.\d+)?(/\d+)?")
        .find_iter(text)
        .map(|found| found.as_str())
        .collect();
    numbers.dedup();
    match numbers.as_slice() {
        [number]
            if words >= 2
                && !is_hedged
                && !text.contains(['\\', '^', '√', '*', '+'])
                && !text.split(' ').any(is_mathematics) =>
        {
            number.replace(',', "")
        }
        _ => text.into(),
    }
}

/// A value, and the unit or the base that follows it.
pub fn split_unit(text: &str) -> (String, String) {
    let based = pattern!(r"^(-?[\d.]+)_\{?(\w+)\}?$").captures(text);
    let measured = || {
        pattern!(r"^(.*?[\d})π]|.*\\pi) +([A-Za-z]{2}[A-Za-z ./]*(\^\{?[23]\}?)?)$").captures(text)
    };
    match based
        .or_else(measured)
        .filter(|parts| !parts[2].split([' ', '^', '/']).any(is_mathematics))
    {
        Some(parts) => (parts[1].trim().into(), parts[2].to_lowercase()),
        None => (text.trim().into(), String::new()),
    }
}

/// A missing unit is the one that the question implies. Two that are given must start alike, as
/// `in` and `inches` do.
pub fn same_unit(a: &str, b: &str) -> bool {
    let stem = |unit: &str| {
        unit.trim_start_matches("square ")
            .trim_start_matches("cubic ")
            .replace("feet", "ft")
            .replace("centimeter", "cm")
    };
    let (a, b) = (stem(a), stem(b));
    a.chars()
        .zip(b.chars())
        .take(2)
        .all(|(first, second)| first == second)
}
