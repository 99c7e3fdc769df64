//! Loops, conditions and definitions with a body: Python's indented blocks, `do … end` and braces.
//!
//! Each is written as a call whose body is a block, and the tree builder makes a statement of that:
//! `while k < 9: k += 1` becomes `while(k < 9, { k := k + (1) })`.

use std::collections::VecDeque;

use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, SyntaxError, Token};

const MAX_DEPTH: usize = 64;

/// Makes brackets of `do … end` and `then … end`.
pub fn mark_ends(tokens: Tokens) -> Tokens {
    const ENDS: &str = "end od done end_for end_while end_if fi";
    if !tokens.iter().any(|item| item.is_word("do then"))
        || !tokens.iter().any(|item| item.is_word(ENDS))
    {
        return tokens;
    }

    let mut output = Tokens::new();
    let mut open_is_if = Vec::new();
    for item in tokens {
        let made = |token| Spanned::new(token, item.span);
        if item.is_word("do then") {
            open_is_if.push(item.is_word("then"));
            output.push(made(Token::Begin(Bracket::Block)));
        } else if item.is_word(ENDS) && open_is_if.pop().is_some() {
            output.push(made(Token::End));
        } else if item.token == Token::Else && open_is_if.last() == Some(&true) {
            output.extend([Token::End, Token::Else, Token::Begin(Bracket::Block)].map(made));
        } else {
            output.push(item);
        }
    }
    output
}

/// A statement, and the column of the line that it starts, if it starts one.
struct Line {
    items: Tokens,
    column: Option<usize>,
}

fn is_header(item: &Spanned) -> bool {
    matches!(item.token, Token::For | Token::If | Token::Else)
        || matches!(item.name(), Some("while" | "def" | "elif"))
}

/// Gives each compound statement its body as a block, and spells out updates such as `s += k`.
pub fn nest(items: Tokens, reading: &mut Reading) -> Outcome {
    let is_concerned = |pair: &[Spanned]| {
        matches!(pair[0].token, Token::Newline | Token::Semicolon) && is_header(&pair[1])
            || is_update(&pair[0], &pair[1])
            || is_changing_method(&pair[0], &pair[1])
    };
    if !items.first().is_some_and(is_header) && !items.windows(2).any(is_concerned) {
        return Ok(items);
    }

    let extends_list = |run: &[Spanned]| {
        run[0].token == Token::Plus
            && is_update(&run[0], &run[1])
            && run[2].inside(Bracket::Square).is_some()
    };
    reading.is_python |= items.windows(3).any(extends_list);
    let mut lines = lines(items, reading.text);
    statements(&mut lines, &mut |_, _| true, 0, reading)
}

/// Whether these are the two signs of `+=` or the like.
fn is_update(operator: &Spanned, equals: &Spanned) -> bool {
    use Token::*;
    matches!(
        operator.token,
        Plus | Minus | Times | Divide | Caret | Infix(_) | Other('%')
    ) && equals.token == EQUALS
        && operator.touches(equals)
}

/// Whether this is a method, such as `.append`, that changes its list.
pub fn is_changing_method(dot: &Spanned, method: &Spanned) -> bool {
    dot.token == Token::Dot && method.is_word("append add extend sort reverse")
}

/// Splits a run into statements, and notes how far each is indented.
fn lines(items: Tokens, text: &str) -> VecDeque<Line> {
    let mut lines = VecDeque::new();
    let (mut is_open, mut starts_line) = (false, true);
    for item in items {
        if matches!(item.token, Token::Newline | Token::Semicolon) {
            (is_open, starts_line) = (false, item.token == Token::Newline);
            continue;
        }
        if !is_open {
            let indent = || {
                text[..item.span.start]
                    .bytes()
                    .rev()
                    .take_while(|byte| matches!(byte, b' ' | b'\t'))
                    .count()
            };
            lines.push_back(Line {
                items: Tokens::new(),
                column: starts_line.then(indent),
            });
        }
        is_open = item.inside(Bracket::Block).is_none();
        starts_line = false;
        lines.back_mut().expect("a line was begun").items.push(item);
    }
    lines
}

/// Takes lines while `belongs` holds for the next one and the number left.
fn statements(
    lines: &mut VecDeque<Line>,
    belongs: &mut dyn FnMut(&Line, usize) -> bool,
    depth: usize,
    reading: &mut Reading,
) -> Outcome {
    let mut parts = Vec::new();
    while lines.front().is_some_and(|line| belongs(line, lines.len())) {
        let line = lines.pop_front().expect("there is a front");
        parts.push(statement(line, lines, depth, reading)?);
    }
    Ok(tree::join(parts, Token::Semicolon))
}

/// One statement. A compound one takes its body, and any `else`, from `lines`.
fn statement(
    line: Line,
    lines: &mut VecDeque<Line>,
    depth: usize,
    reading: &mut Reading,
) -> Outcome {
    let Line { mut items, column } = line;
    let span = items[0].span;
    if depth > MAX_DEPTH {
        return Err(tree::too_deep(span));
    }
    let Some(split) = body_start(&items) else {
        return Ok(simple(items));
    };

    let rest = Line {
        items: items.split_off(split),
        column,
    };
    let body = body(rest, items[0].is_word("def"), lines, depth + 1, reading)?;
    if body.is_empty() {
        return Err(SyntaxError::malformed("this needs a body", span)
            .with_hint("indent the lines under it"));
    }
    let body = vec![tree::group(Bracket::Block, body, span)];

    let keyword = items.remove(0);
    let (name, arguments) = match keyword.token {
        Token::Else => return Ok(body),
        Token::For => {
            let [names, source] = loop_header(items, &keyword)?;
            ("for", vec![names, source, body])
        }
        _ if keyword.is_word("def") => return Ok(tree::join([items, body], Token::Define)),
        _ if keyword.is_word("while") => ("while", vec![items, body]),
        _ => match take_alternative(lines, column) {
            Some(next) => (
                "if",
                vec![items, body, statement(next, lines, depth + 1, reading)?],
            ),
            None => ("if", vec![items, body]),
        },
    };
    Ok(vec![tree::call(name, arguments, span)])
}

/// The statements of a body. `rest` is the header's line, from its colon or its braces on.
fn body(
    rest: Line,
    is_definition: bool,
    lines: &mut VecDeque<Line>,
    depth: usize,
    reading: &mut Reading,
) -> Outcome {
    let Line { mut items, column } = rest;
    let opener = items.remove(0);
    let ends_line = items.is_empty();
    if !ends_line {
        lines.push_front(Line {
            items,
            column: None,
        });
    }

    if opener.token != Token::Colon {
        let mut inner = self::lines(opener.unwrapped(), reading.text);
        return statements(&mut inner, &mut |_, _| true, depth, reading);
    }
    if ends_line {
        reading.is_python = true;
        let mut is_deeper =
            |line: &Line, _| line.column.is_none_or(|own| own > column.unwrap_or(0));
        return statements(lines, &mut is_deeper, depth, reading);
    }

    // The body is the rest of the line, short of the statement that gives the program's answer.
    let mut is_first = true;
    let mut is_on_line = |line: &Line, left| {
        let goes_on = line.column.is_none() && left > 1 && line.items[0].token != Token::Else;
        std::mem::take(&mut is_first) || goes_on && !is_definition
    };
    let body = statements(lines, &mut is_on_line, depth, reading)?;
    if body.iter().any(|item| item.token == Token::Semicolon) {
        reading.warn(
            "every statement after the `:` but the program's last is read as the body; \
             use { } to end it",
        );
    }
    Ok(body)
}

/// The `else` or `elif` that belongs to an `if` in this column. Of `else if`, only the `if` is
/// kept.
fn take_alternative(lines: &mut VecDeque<Line>, column: Option<usize>) -> Option<Line> {
    let mut next = lines.pop_front_if(|line| {
        (line.items[0].token == Token::Else || line.items[0].is_word("elif"))
            && (line.column.is_none() || column.is_none() || line.column == column)
    })?;
    if next
        .items
        .get(1)
        .is_some_and(|second| second.token == Token::If)
    {
        next.items.remove(0);
    }
    Some(next)
}

/// The colon or the braces that end the header of a compound statement.
fn body_start(items: &[Spanned]) -> Option<usize> {
    if !is_header(items.first()?) {
        return None;
    }
    let is_colon = |index: &usize| items[*index].token == Token::Colon;
    let is_braced = |index: &usize| {
        let follows_header =
            items[index - 1].token.ends_value() || items[index - 1].token == Token::Else;
        follows_header
            && items[*index]
                .inside(Bracket::Curly)
                .or(items[*index].inside(Bracket::Block))
                .is_some()
    };
    let is_spaced = |index: &usize| {
        items
            .get(index + 1)
            .is_none_or(|next| !items[*index].touches(next))
    };

    let spaced =
        (1..items.len()).find(|index| is_braced(index) || is_colon(index) && is_spaced(index));
    spaced.or_else(|| (1..items.len()).find(is_colon))
}

/// The names and the source of `k in L` or `k from a to b step c`.
fn loop_header(mut items: Tokens, keyword: &Spanned) -> Outcome<[Tokens; 2]> {
    if items.len() == 1 {
        items = items.remove(0).unwrapped();
    }
    let at = items
        .iter()
        .position(|item| item.token == Token::In || item.token == EQUALS || item.is_word("from"));
    let at = at.filter(|at| *at > 0).ok_or_else(|| {
        SyntaxError::malformed("this loop has no range", keyword.span)
            .with_hint("write for k in 1..10: …")
    })?;

    let mut source = items.split_off(at).split_off(1);
    tree::replace(&mut source, &Token::To, &Token::Range);
    if let Some(at) = source.iter().position(|item| item.is_word("step by")) {
        let step = source.split_off(at).split_off(1);
        let arguments = tree::split(source, &Token::Range).into_iter().chain([step]);
        source = vec![tree::call("steps", arguments, keyword.span)];
    }
    Ok([vec![tree::operand(items)], source])
}

/// `return`, `break`, `continue`, `s += k` and `L.append(k)`.
fn simple(mut items: Tokens) -> Tokens {
    let span = items[0].span;
    if let Some(word @ ("return" | "break" | "continue")) = items[0].name() {
        let value = match &items[1..] {
            [] => Vec::new(),
            value => vec![tree::operand(value.to_vec())],
        };
        return vec![tree::call(word, [value], span)];
    }
    if let Some(at) = items
        .windows(2)
        .position(|pair| is_update(&pair[0], &pair[1]))
        .filter(|at| *at > 0)
    {
        let value = tree::operand(items.split_off(at + 2));
        items.pop();
        let mut updated = items.clone();
        if updated[at].token == Token::Other('%') {
            updated[at].token = Token::Infix("mod");
        }
        updated.push(value);
        items.pop();
        return tree::join([items, updated], Token::Define);
    }

    match &items[..] {
        [name, indices @ .., dot, method, _]
            if is_changing_method(dot, method)
                && name.name().is_some()
                && indices
                    .iter()
                    .all(|index| index.inside(Bracket::Square).is_some()) =>
        {
            tree::join([items[..=indices.len()].to_vec(), items], Token::Define)
        }
        _ => items,
    }
}
