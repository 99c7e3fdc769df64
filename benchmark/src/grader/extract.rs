//! Finds the final answer in a reply.

use super::pattern;

/// The contents of the braces that open just before `text`.
pub fn braced(text: &str) -> Option<&str> {
    let (mut depth, mut is_escaped) = (1, false);
    let end = text.find(|character| {
        depth += if is_escaped {
            0
        } else {
            i32::from(character == '{') - i32::from(character == '}')
        };
        is_escaped = character == '\\' && !is_escaped;
        depth == 0
    })?;
    Some(&text[..end])
}

/// The contents of the last box that is complete and not empty.
pub fn last_box(text: &str) -> Option<&str> {
    let starts: Vec<_> = pattern!(r"\\(boxed|fbox)\s*\{")
        .find_iter(text)
        .map(|found| found.end())
        .collect();
    let mut end = text.len();
    for start in starts.into_iter().rev() {
        match braced(&text[start..end]) {
            Some(inside) if !inside.trim().is_empty() => return Some(inside),
            Some(_) => {}
            // A box around one that never closes cannot close either.
            None => end = start,
        }
    }
    None
}

/// The last box, or else `####`, a stated answer, closing mathematics, a bold number, or the last
/// number.
pub fn extract(reply: &str) -> Option<String> {
    let reply = reply.rsplit("</think>").next().unwrap_or(reply);
    let fallbacks = [
        pattern!(r"####\s*([^\n]+)"),
        pattern!(r"(?i)answer(?:\s+is\b:?|\*{0,2}\s*:)\*{0,2}\s*([^\n]+?)(?:\.\s|\.?\s*(?:\n|$))"),
        pattern!(r"(?:\$\$?([^$]+)\$\$?|\\[\[(]((?:[^\\]|\\[^\[(])+)\\[\])])[\s.]*$"),
        pattern!(r"\*\*([^*\n]*\d[^*\n]*)\*\*"),
        // With whatever makes it part of another value, as in `2^5`, `\sqrt{5}` and `5x`.
        pattern!(
            r"((?:[-−√]|\\[a-z]+\{|\w+\^\{?)*\.?\d+(?:,\d{3})*(?:\.\d+)?(?:/\d+|\^\d+)?(?:\}|[xyz]\b)?)"
        ),
    ];
    let last_match = |pattern: &regex_lite::Regex| {
        let groups = pattern.captures_iter(reply).last()?;
        Some(groups.iter().skip(1).flatten().next()?.as_str())
    };
    last_box(reply)
        .or_else(|| fallbacks.into_iter().find_map(last_match))
        .map(|answer| answer.trim().into())
}

#[test]
fn the_final_answer_is_found() {
    for (reply, answer) in [
        (
            r"\boxed{1} then \boxed{\frac{1}{2}} and \boxed{3",
            Some(r"\frac{1}{2}"),
        ),
        (r"\boxed{\{1, 2\}}", Some(r"\{1, 2\}")),
        ("2 + 3\n#### 1,200", Some("1,200")),
        ("The answer is 3.5. That took 2 steps.", Some("3.5")),
        (r"After 2 steps we get $x^2 + 1$.", Some("x^2 + 1")),
        ("She has **18** eggs after 3 days", Some("18")),
        ("<think>\\boxed{1}</think> 4 and then -7", Some("-7")),
        ("it is −5", Some("−5")),
        ("it is .5", Some(".5")),
        ("it is 2^5", Some("2^5")),
        (r"it is \sqrt{5}", Some(r"\sqrt{5}")),
        ("So 5x", Some("5x")),
        ("I do not know.", None),
    ] {
        assert_eq!(extract(reply).as_deref(), answer, "{reply}");
    }
}
