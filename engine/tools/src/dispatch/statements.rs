//! Finds the statements of a cell that call a tool: `verify(…)`, `plot(…)` and `steps(…)`.
//!
//! A claim has a grammar of its own, and a cell may be in any notation, so the cell is cut before
//! it is parsed. Only brackets, quotes, comments and indentation are looked at.

use std::ops::Range;

/// The names that can head such a statement, in any case.
pub(super) const COMMANDS: [&str; 3] = ["verify", "plot", "steps"];

/// The command and the text inside its brackets, if `source` is one call of a command.
pub(super) fn as_command(source: &str) -> Option<(&'static str, &str)> {
    let source = source.trim().trim_end_matches(';').trim_end();
    let (head, rest) = source.split_at(source.find(['(', '['])?);
    let is_wolfram_plot = || rest.starts_with('[') && axiom_wolfram::ends_with_plot(source);
    let name = COMMANDS
        .into_iter()
        .find(|name| name.eq_ignore_ascii_case(head.trim()))
        .or_else(|| {
            (head.chars().all(char::is_alphabetic) && is_wolfram_plot()).then_some("plot")
        })?;
    let mut depth = 0;
    let (end, _) = code(rest).find(|&(_, character)| {
        depth += nesting(character);
        depth == 0
    })?;
    (end + 1 == rest.len()).then(|| (name, &rest[1..end]))
}

/// A statement, without the space and the comments around it.
struct Statement {
    place: Range<usize>,
    /// The offset of its line, if nothing but space stands before it there.
    line_start: Option<usize>,
    indentation: usize,
    /// Whether it follows the head of a block on its line, as `b` does in `for k in L: a; b`.
    is_in_block: bool,
}

/// The commands of a cell and the texts between them, in order, each with its offset. A cell with
/// no command is one part.
pub(super) fn parts(source: &str) -> Vec<(usize, &str)> {
    let statements = statements(source);
    let margin = statements.first().map_or(0, |first| first.indentation);
    let mut parts = Vec::new();
    // Where the text since the last command starts, once it has a statement.
    let mut open = None;

    for statement in statements {
        let (start, text) = (statement.place.start, &source[statement.place]);
        if statement.is_in_block || statement.indentation > margin || as_command(text).is_none() {
            open.get_or_insert(statement.line_start.unwrap_or(start));
            continue;
        }
        if let Some(earlier) = open.take() {
            parts.push((earlier, source[earlier..start].trim_end()));
        }
        parts.push((start, text));
    }

    if parts.is_empty() {
        return vec![(0, source)];
    }
    parts.extend(open.map(|start| (start, &source[start..])));
    parts
}

/// Whether a text has something, and all of it is comments. `# + 1 &` may be a Wolfram function.
pub(super) fn is_only_comments(source: &str) -> bool {
    !source.trim().is_empty()
        && !source.contains('&')
        && code(source).all(|(_, character)| character.is_whitespace())
}

fn statements(source: &str) -> Vec<Statement> {
    let (mut found, mut current) = (Vec::new(), None);
    let (mut depth, mut is_in_block) = (0, false);
    let (mut line_start, mut indentation) = (0, indentation_of(source));

    for (offset, character) in code(source) {
        depth += nesting(character);
        if depth <= 0 && matches!(character, ';' | '\n') {
            found.extend(current.take());
        } else if !character.is_whitespace() {
            let statement = current.get_or_insert_with(|| Statement {
                place: offset..offset,
                line_start: (offset == line_start + indentation).then_some(line_start),
                indentation,
                is_in_block,
            });
            statement.place.end = offset + character.len_utf8();
        }

        if depth <= 0 && character == '\n' {
            (line_start, is_in_block) = (offset + 1, false);
            indentation = indentation_of(&source[line_start..]);
        }
        is_in_block |= depth <= 0 && character == ':' && !source[offset..].starts_with(":=");
    }
    found.extend(current);
    found
}

fn nesting(character: char) -> i32 {
    i32::from("([{".contains(character)) - i32::from(")]}".contains(character))
}

fn indentation_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// The characters of a text with their offsets, less comments and what stands between quotes.
pub(super) fn code(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut resume = 0;
    text.char_indices().filter(move |&(offset, character)| {
        if offset + 1 == resume && matches!(character, '"' | '\'') {
            return true;
        }
        if offset < resume {
            return false;
        }
        let (before, rest) = text.split_at(offset);
        if let Some(length) = comment_length(before, rest) {
            resume = offset + length;
            return false;
        }
        resume = offset + string_length(before, rest).unwrap_or(0);
        true
    })
}

/// As the lexer reads them: in Wolfram's `#^2 &`, the `#` is an argument.
fn comment_length(before: &str, rest: &str) -> Option<usize> {
    if rest.starts_with("(* ") {
        return Some(rest.find("*)")? + 2);
    }
    if !rest.starts_with('#') {
        return None;
    }
    let line = rest.split('\n').next()?;
    let before = before.trim_end_matches(' ');
    let starts_line = before.is_empty() || before.ends_with('\n');
    (!line.contains('&') || starts_line && line.starts_with("# ")).then_some(line.len())
}

/// The length of the string at the start of `rest`. After a name or a bracket, `'` is a prime.
fn string_length(before: &str, rest: &str) -> Option<usize> {
    let quote = ["\"\"\"", "'''", "\"", "'"]
        .into_iter()
        .find(|quote| rest.starts_with(quote))?;
    let ends_operand = |last: char| last.is_alphanumeric() || ")]}'".contains(last);
    if quote.starts_with('\'') && before.ends_with(ends_operand) {
        return None;
    }

    let mut is_escaped = false;
    for (offset, character) in rest.char_indices().skip(quote.len()) {
        if character == '\n' && quote.len() == 1 {
            return None;
        }
        if !is_escaped && rest[offset..].starts_with(quote) {
            return Some(offset + quote.len());
        }
        is_escaped = !is_escaped && character == '\\';
    }
    None
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_whole_statements_are_cut_out() {
        let rows: &[(&str, &[&str])] = &[
            ("a := 1; a", &["a := 1; a"]),
            ("a := 1\nplot(a*x) # it's flat", &["a := 1", "plot(a*x)"]),
            ("# why\nverify(y' = y') ;2", &["verify(y' = y')", "2"]),
            ("verify(a = b\n= c)\n\n# done", &["verify(a = b\n= c)"]),
            (
                "plot(x, title=\":)\"); plot(x)",
                &["plot(x, title=\":)\")", "plot(x)"],
            ),
            ("s = '(;'\nplot(x)", &["s = '(;'", "plot(x)"]),
            (
                "s = \"\"\"\nplot(x)\n\"\"\"",
                &["s = \"\"\"\nplot(x)\n\"\"\""],
            ),
            ("if a:\n  plot(x)", &["if a:\n  plot(x)"]),
            ("if a: b; plot(x)", &["if a: b; plot(x)"]),
            ("plot(x) + plot(x)", &["plot(x) + plot(x)"]),
        ];
        for (source, expected) in rows {
            let parts: Vec<_> = super::parts(source).iter().map(|part| part.1).collect();
            assert_eq!(parts, *expected, "{source}");
        }
    }
}
