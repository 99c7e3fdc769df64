//! Finds the statements of a cell that call a tool: `verify(…)`, `plot(…)` and `steps(…)`.
//!
//! A claim has a grammar of its own, and a cell may be in any notation, so the cell is cut before
//! it is parsed. Only brackets, quotes, comments and indentation are looked at.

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

/// The commands of a cell and the texts between them, in order, each with its offset. A cell with
/// no command is one part.
pub(super) fn parts(source: &str) -> Vec<(usize, &str)> {
    let statements = statements(source);
    let margin = statements
        .first()
        .map_or(0, |first| indentation(source, first.start));
    let mut parts = Vec::new();
    // Where the text since the last command starts, once it has a statement.
    let mut open = None;

    for statement in statements {
        let text = &source[statement.clone()];
        let line_start = start_of_line(source, statement.start);
        let is_nested = indentation(source, statement.start) > margin
            || opens_block(&source[line_start..statement.start]);
        if as_command(text).is_none() || is_nested {
            let is_first_on_line = source[line_start..statement.start].trim().is_empty();
            open.get_or_insert(if is_first_on_line {
                line_start
            } else {
                statement.start
            });
            continue;
        }
        if let Some(start) = open.take() {
            parts.push((start, source[start..statement.start].trim_end()));
        }
        parts.push((statement.start, text));
    }

    if parts.is_empty() {
        return vec![(0, source)];
    }
    parts.extend(open.map(|start| (start, &source[start..])));
    parts
}

/// The place of each statement, without the space and the comments around it.
fn statements(source: &str) -> Vec<std::ops::Range<usize>> {
    let (mut found, mut depth) = (Vec::new(), 0);
    let mut current: Option<std::ops::Range<usize>> = None;
    for (offset, character) in code(source) {
        depth += nesting(character);
        if depth <= 0 && matches!(character, ';' | '\n') {
            found.extend(current.take());
        } else if !character.is_whitespace() {
            current.get_or_insert(offset..offset).end = offset + character.len_utf8();
        }
    }
    found.extend(current);
    found
}

fn nesting(character: char) -> i32 {
    i32::from("([{".contains(character)) - i32::from(")]}".contains(character))
}

fn start_of_line(source: &str, offset: usize) -> usize {
    source[..offset].rfind('\n').map_or(0, |end| end + 1)
}

fn indentation(source: &str, offset: usize) -> usize {
    let line = &source[start_of_line(source, offset)..];
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// Whether the rest of a line that starts so is the body of a block, as after `for k in L: a;`.
fn opens_block(line: &str) -> bool {
    let mut depth = 0;
    code(line).any(|(offset, character)| {
        depth += nesting(character);
        depth == 0 && character == ':' && !line[offset..].starts_with(":=")
    })
}

/// The characters of a text with their offsets, less comments and what stands between quotes.
fn code(text: &str) -> impl Iterator<Item = (usize, char)> {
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
