//! Tokens grouped by their brackets, so that a pass sees an operand as one item.

use crate::{Bracket, Comparison, Group, Problem, Span, Spanned, SyntaxError, Token};

/// A run of tokens, in which a bracketed group is one item.
pub type Tokens = Vec<Spanned>;
/// The result of a pass, or of one of its steps.
pub type Outcome<T = Tokens> = Result<T, SyntaxError>;

/// Passes add brackets of their own. Past this depth a tree is refused, so that walking or dropping
/// one may recurse.
pub const MAX_DEPTH: usize = 1100;

/// The error for input that nests past the limit.
pub fn too_deep(span: Span) -> SyntaxError {
    SyntaxError::new(
        Problem::TooLarge,
        "the expression nests deeper than the limit",
        span,
    )
}

/// Groups tokens by their brackets. It gives better messages for unmatched ones than the grammar
/// could.
pub fn build(tokens: Tokens, limit: usize) -> Outcome {
    let limit = limit.min(MAX_DEPTH);
    // For each open bracket: the items before it, its kind and its span.
    let mut outer: Vec<(Tokens, Bracket, Span)> = Vec::new();
    let mut items = Tokens::new();

    for found in tokens {
        if let Some(bracket) = opened_by(&found.token) {
            outer.push((std::mem::take(&mut items), bracket, found.span));
            if outer.len() > limit {
                let message = format!("brackets nest deeper than the limit of {limit}");
                return Err(SyntaxError::new(Problem::TooLarge, message, found.span));
            }
        } else if matches!(
            found.token,
            Token::Close | Token::CloseSquare | Token::CloseCurly | Token::End
        ) {
            let stray = || {
                SyntaxError::malformed("this closing bracket matches no opening one", found.span)
            };
            let (before, opened, start) = outer.pop().ok_or_else(stray)?;
            let inside = std::mem::replace(&mut items, before);
            let bracket = closed_by(opened, &inside, &found.token).ok_or_else(stray)?;

            let span = start.to(found.span);
            let head = items.pop_if(|last| matches!(last.token, Token::Function(_)));
            items.push(match head.map(|head| head.token) {
                Some(Token::Function(name)) => call(&name, [inside], span),
                _ => group(bracket, inside, span),
            });
        } else {
            items.push(found);
        }
    }

    match outer.last() {
        Some((_, _, span)) => Err(SyntaxError::malformed(
            "this bracket is never closed",
            *span,
        )),
        None => Ok(items),
    }
}

fn opened_by(token: &Token) -> Option<Bracket> {
    match token {
        Token::Open => Some(Bracket::Round),
        Token::OpenSquare => Some(Bracket::Square),
        Token::OpenCurly => Some(Bracket::Curly),
        Token::Begin(bracket) => Some(*bracket),
        _ => None,
    }
}

/// The kind of group that `token` closes, if it fits. The ends of an interval need not match.
fn closed_by(opened: Bracket, inside: &[Spanned], token: &Token) -> Option<Bracket> {
    match (opened, token) {
        (Bracket::Round, Token::CloseSquare) if commas(inside) == 1 => Some(Bracket::OpenClosed),
        (Bracket::Square, Token::Close) if commas(inside) == 1 => Some(Bracket::ClosedOpen),
        _ if closer(opened) == *token => Some(opened),
        _ => None,
    }
}

fn closer(bracket: Bracket) -> Token {
    match bracket {
        Bracket::Round | Bracket::Operand => Token::Close,
        Bracket::Square | Bracket::Index => Token::CloseSquare,
        Bracket::Curly => Token::CloseCurly,
        _ => Token::End,
    }
}

/// Turns groups back into the flat tokens that the grammar reads.
pub fn flatten(items: Tokens, output: &mut Tokens) -> Outcome<()> {
    for Spanned { token, span } in items {
        let group = match token {
            Token::Group(group) => *group,
            Token::TooDeep => return Err(too_deep(span)),
            Token::Other('…') => {
                return Err(SyntaxError::malformed("`...` leaves terms out", span)
                    .with_hint("write sum(k, k, 1, 100)"));
            }
            Token::Other(character) => {
                let message = format!("unexpected character `{}`", character.escape_debug());
                return Err(SyntaxError::malformed(message, span));
            }
            _ => {
                output.push(Spanned::new(token, span));
                continue;
            }
        };

        let (open, close) = match group.bracket {
            Bracket::Round | Bracket::Operand => (Token::Open, Token::Close),
            Bracket::Square => (Token::OpenSquare, Token::CloseSquare),
            Bracket::Index => (Token::OpenIndex, Token::CloseSquare),
            Bracket::Curly | Bracket::Set => (Token::OpenCurly, Token::CloseCurly),
            Bracket::Block => (Token::OpenBlock, Token::End),
            _ => {
                return Err(SyntaxError::malformed(
                    "these brackets cannot stand here",
                    span,
                ));
            }
        };

        let first = Span::new(span.start, (span.start + 1).min(span.end));
        if let Some(name) = group.head {
            output.push(Spanned::new(Token::Function(name), first));
        }
        output.push(Spanned::new(open, first));
        flatten(group.items, output)?;
        output.push(Spanned::new(
            close,
            Span::new(span.end.saturating_sub(1).max(span.start), span.end),
        ));
    }
    Ok(())
}

/// A group, which is a call if it has a head. One that is too deep becomes [`Token::TooDeep`].
pub fn make(head: Option<String>, bracket: Bracket, items: Tokens, span: Span) -> Spanned {
    let depth = 1 + items
        .iter()
        .filter_map(Spanned::group)
        .map(|group| group.depth)
        .max()
        .unwrap_or(0);
    let token = if depth > MAX_DEPTH {
        Token::TooDeep
    } else {
        Token::Group(Box::new(Group {
            head,
            bracket,
            items,
            depth,
        }))
    };
    Spanned::new(token, span)
}

/// `items` in brackets.
pub fn group(bracket: Bracket, items: Tokens, span: Span) -> Spanned {
    make(None, bracket, items, span)
}

/// One operand, which is never taken for the arguments of a name before it.
pub fn operand(items: Tokens) -> Spanned {
    let span = span_of(&items);
    group(Bracket::Operand, items, span)
}

/// A call of `name`. Its span covers `span` and the arguments.
pub fn call(name: &str, arguments: impl IntoIterator<Item = Tokens>, span: Span) -> Spanned {
    let items = join(arguments, Token::Comma);
    let span = if items.is_empty() {
        span
    } else {
        span.to(span_of(&items))
    };
    make(Some(name.to_owned()), Bracket::Round, items, span)
}

/// The span that covers all the items.
pub fn span_of(items: &[Spanned]) -> Span {
    items
        .iter()
        .map(|item| item.span)
        .reduce(Span::to)
        .unwrap_or_default()
}

/// The number of commas outside any inner brackets.
pub fn commas(items: &[Spanned]) -> usize {
    items
        .iter()
        .filter(|item| item.token == Token::Comma)
        .count()
}

/// Whether a comparison stands outside any inner brackets.
pub fn has_comparison(items: &[Spanned]) -> bool {
    items
        .iter()
        .any(|item| matches!(item.token, Token::Compare(_)))
}

/// The token of `=` and of `==`.
pub const EQUALS: Token = Token::Compare(Comparison::Equal);

/// The parts between the separators. An empty run has no parts.
pub fn split(items: Tokens, separator: &Token) -> Vec<Tokens> {
    if items.is_empty() {
        return Vec::new();
    }
    let mut parts = vec![Tokens::new()];
    for item in items {
        match parts.last_mut() {
            Some(part) if item.token != *separator => part.push(item),
            _ => parts.push(Tokens::new()),
        }
    }
    parts
}

/// The parts in a row, with a separator of no width between each two.
pub fn join(parts: impl IntoIterator<Item = Tokens>, separator: Token) -> Tokens {
    let mut items = Tokens::new();
    for (index, part) in parts.into_iter().enumerate() {
        if index > 0 {
            let end = items
                .last()
                .map(|last| last.span.end)
                .or(part.first().map(|first| first.span.start));
            items.push(Spanned::new(
                separator.clone(),
                Span::new(end.unwrap_or(0), end.unwrap_or(0)),
            ));
        }
        items.extend(part);
    }
    items
}

/// Replaces each `old` outside any inner brackets by `new`.
pub fn replace(items: &mut [Spanned], old: &Token, new: &Token) {
    for item in items {
        if item.token == *old {
            item.token = new.clone();
        }
    }
}

/// Whether `test` holds for an item at any depth.
pub fn any(items: &[Spanned], test: &mut impl FnMut(&Spanned) -> bool) -> bool {
    items
        .iter()
        .any(|item| test(item) || item.group().is_some_and(|group| any(&group.items, test)))
}

/// What encloses a run of tokens.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// `None` for the program itself.
    pub bracket: Option<Bracket>,
    /// Whether it is inside a list, or inside brackets that follow a name.
    pub is_listed: bool,
    depth: usize,
}

/// Rewrites every run of tokens, each before those inside it.
pub fn outside_in(items: Tokens, change: &mut impl FnMut(Tokens, Context) -> Outcome) -> Outcome {
    descend(items, Context::default(), true, change)
}

/// Rewrites every run of tokens, each after those inside it.
pub fn inside_out(items: Tokens, change: &mut impl FnMut(Tokens, Context) -> Outcome) -> Outcome {
    descend(items, Context::default(), false, change)
}

fn descend(
    mut items: Tokens,
    context: Context,
    is_outside_in: bool,
    change: &mut impl FnMut(Tokens, Context) -> Outcome,
) -> Outcome {
    if is_outside_in {
        items = change(items, context)?;
    }

    let mut follows_name = false;
    for item in &mut items {
        if let Token::Group(group) = &mut item.token
            && !is_data(&group.items)
        {
            if context.depth > MAX_DEPTH {
                return Err(too_deep(item.span));
            }

            let lists = follows_name
                || group.head.is_some()
                || matches!(group.bracket, Bracket::Square | Bracket::Set);
            let is_listed = group.bracket != Bracket::Block && (context.is_listed || lists);
            let inner = Context {
                bracket: Some(group.bracket),
                is_listed,
                depth: context.depth + 1,
            };
            group.items = descend(
                std::mem::take(&mut group.items),
                inner,
                is_outside_in,
                change,
            )?;
        }
        follows_name = item.name().is_some();
    }
    if is_outside_in {
        Ok(items)
    } else {
        change(items, context)
    }
}

/// A long list of plain numbers, which no pass would change.
fn is_data(items: &[Spanned]) -> bool {
    let is_plain = |pair: &[Spanned]| match pair[0].token {
        Token::Number(_) => pair[1].token == Token::Comma,
        Token::Comma | Token::Minus => matches!(pair[1].token, Token::Number(_) | Token::Minus),
        _ => false,
    };
    items.len() > 64 && items.windows(2).all(is_plain)
}

/// Applies `change` to each statement of a run, or to each of its arguments if `separator` is a
/// comma.
pub fn each_part(
    items: Tokens,
    separator: Token,
    mut change: impl FnMut(Tokens) -> Outcome,
) -> Outcome {
    if items.iter().all(|item| item.token != separator) {
        return change(items);
    }
    let (mut output, mut part) = (Tokens::with_capacity(items.len()), Tokens::new());
    for item in items {
        if item.token == separator {
            output.extend(change(std::mem::take(&mut part))?);
            output.push(item);
        } else {
            part.push(item);
        }
    }
    output.extend(change(part)?);
    Ok(output)
}

/// Replaces runs of tokens, each given by its start and length, in ascending order.
pub fn splice(items: Tokens, changes: Vec<(usize, usize, Spanned)>) -> Tokens {
    if changes.is_empty() {
        return items;
    }
    let mut output = Tokens::with_capacity(items.len());
    let (mut changes, mut resume) = (changes.into_iter().peekable(), 0);
    for (index, item) in items.into_iter().enumerate() {
        if let Some((_, length, made)) = changes.next_if(|(start, ..)| *start == index) {
            output.push(made);
            resume = index + length;
        } else if index >= resume {
            output.push(item);
        }
    }
    output
}
