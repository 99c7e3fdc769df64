//! Tokens grouped by their brackets, so that a pass sees an operand as one item.

use crate::{Bracket, Comparison, Group, Problem, Span, Spanned, SyntaxError, Token};

pub type Tokens = Vec<Spanned>;
pub type Outcome<T = Tokens> = Result<T, SyntaxError>;

/// Passes add brackets of their own. Past this depth a tree is refused, so that walking or dropping one may recurse.
const MAX_DEPTH: usize = 1100;

pub fn too_deep(span: Span) -> SyntaxError {
    SyntaxError::new(
        Problem::TooLarge,
        "the expression nests deeper than the limit",
        span,
    )
}

/// Checks the brackets, which gives better messages here than in the grammar.
pub fn build(tokens: Tokens, limit: usize) -> Outcome {
    let mut outer: Vec<(Tokens, Bracket, Span)> = Vec::new();
    let mut items = Tokens::new();
    for found in tokens {
        let bracket = match found.token {
            Token::Open => Bracket::Round,
            Token::OpenSquare => Bracket::Square,
            Token::OpenCurly => Bracket::Curly,
            Token::Begin(bracket) => bracket,
            Token::Close | Token::CloseSquare | Token::CloseCurly | Token::End => {
                let stray = || {
                    SyntaxError::malformed(
                        "this closing bracket matches no opening one",
                        found.span,
                    )
                };
                let (mut before, bracket, start) = outer.pop().ok_or_else(stray)?;
                let bracket = match (bracket, &found.token) {
                    (Bracket::Round, Token::CloseSquare) if commas(&items) == 1 => {
                        Bracket::OpenClosed
                    }
                    (Bracket::Square, Token::Close) if commas(&items) == 1 => Bracket::ClosedOpen,
                    _ if closer(bracket) == found.token => bracket,
                    _ => return Err(stray()),
                };
                let head = before.pop_if(|last| matches!(last.token, Token::Function(_)));
                let inside = std::mem::replace(&mut items, before);
                items.push(match head.map(|head| head.token) {
                    Some(Token::Function(name)) => call(&name, [inside], start.to(found.span)),
                    _ => group(bracket, inside, start.to(found.span)),
                });
                continue;
            }
            _ => {
                items.push(found);
                continue;
            }
        };
        outer.push((std::mem::take(&mut items), bracket, found.span));
        if outer.len() > limit.min(MAX_DEPTH) {
            let message = format!(
                "brackets nest deeper than the limit of {}",
                limit.min(MAX_DEPTH)
            );
            return Err(SyntaxError::new(Problem::TooLarge, message, found.span));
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

fn closer(bracket: Bracket) -> Token {
    match bracket {
        Bracket::Round | Bracket::Operand => Token::Close,
        Bracket::Square | Bracket::Index => Token::CloseSquare,
        Bracket::Curly => Token::CloseCurly,
        _ => Token::End,
    }
}

/// Back to the tokens that the grammar reads.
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
        output.extend(
            group
                .head
                .map(|name| Spanned::new(Token::Function(name), first)),
        );
        output.push(Spanned::new(open, first));
        flatten(group.items, output)?;
        output.push(Spanned::new(
            close,
            Span::new(span.end.saturating_sub(1).max(span.start), span.end),
        ));
    }
    Ok(())
}

fn make(head: Option<String>, bracket: Bracket, items: Tokens, span: Span) -> Spanned {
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

pub fn group(bracket: Bracket, items: Tokens, span: Span) -> Spanned {
    make(None, bracket, items, span)
}

/// One operand, which is never taken for the arguments of a name before it.
pub fn operand(items: Tokens) -> Spanned {
    let span = span_of(&items);
    group(Bracket::Operand, items, span)
}

pub fn call(name: &str, arguments: impl IntoIterator<Item = Tokens>, span: Span) -> Spanned {
    let items = join(arguments, Token::Comma);
    let span = if items.is_empty() {
        span
    } else {
        span.to(span_of(&items))
    };
    make(Some(name.to_owned()), Bracket::Round, items, span)
}

pub fn span_of(items: &[Spanned]) -> Span {
    items
        .iter()
        .map(|item| item.span)
        .reduce(Span::to)
        .unwrap_or_default()
}

pub fn commas(items: &[Spanned]) -> usize {
    items
        .iter()
        .filter(|item| item.token == Token::Comma)
        .count()
}

pub fn has_comparison(items: &[Spanned]) -> bool {
    items
        .iter()
        .any(|item| matches!(item.token, Token::Compare(_)))
}

pub const EQUALS: Token = Token::Compare(Comparison::Equal);

/// Nothing splits into no parts.
pub fn split(items: Tokens, separator: &Token) -> Vec<Tokens> {
    let mut parts = Vec::from_iter((!items.is_empty()).then(Tokens::new));
    for item in items {
        match parts.last_mut() {
            Some(part) if item.token != *separator => part.push(item),
            _ => parts.push(Tokens::new()),
        }
    }
    parts
}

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

/// Whether `test` holds for an item at any depth.
pub fn any(items: &[Spanned], test: &mut impl FnMut(&Spanned) -> bool) -> bool {
    items
        .iter()
        .any(|item| test(item) || item.group().is_some_and(|group| any(&group.items, test)))
}

/// What encloses a run of tokens.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// `None` for the program itself.
    pub bracket: Option<Bracket>,
    /// Whether it is inside a list, or inside brackets that follow a name.
    pub is_listed: bool,
    depth: usize,
}

/// Rewrites every run of tokens, each before those inside it.
pub fn outside_in(items: Tokens, change: &mut impl FnMut(Tokens, Place) -> Outcome) -> Outcome {
    descend(items, Place::default(), true, change)
}

/// Rewrites every run of tokens, each after those inside it.
pub fn inside_out(items: Tokens, change: &mut impl FnMut(Tokens, Place) -> Outcome) -> Outcome {
    descend(items, Place::default(), false, change)
}

fn descend(
    mut items: Tokens,
    place: Place,
    first: bool,
    change: &mut impl FnMut(Tokens, Place) -> Outcome,
) -> Outcome {
    if first {
        items = change(items, place)?;
    }
    let mut follows_name = false;
    for item in &mut items {
        if let Token::Group(group) = &mut item.token
            && !is_data(&group.items)
        {
            if place.depth > MAX_DEPTH {
                return Err(too_deep(item.span));
            }
            let lists = follows_name
                || group.head.is_some()
                || matches!(group.bracket, Bracket::Square | Bracket::Set);
            let is_listed = group.bracket != Bracket::Block && (place.is_listed || lists);
            let inner = Place {
                bracket: Some(group.bracket),
                is_listed,
                depth: place.depth + 1,
            };
            group.items = descend(std::mem::take(&mut group.items), inner, first, change)?;
        }
        follows_name = item.name().is_some();
    }
    if first {
        Ok(items)
    } else {
        change(items, place)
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

/// Applies `change` to each statement of a run, or to each of its arguments if `separator` is a comma.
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

/// Reads a template of the source code.
pub fn template(text: &str) -> Tokens {
    crate::lexer::tokens(text)
        .and_then(|tokens| build(tokens, MAX_DEPTH))
        .expect("a template is well formed")
}

/// A template with `arguments[0]` put for `_1`, and so on, and with all of them for `_0`. Its own tokens get `span`.
pub fn fill(text: &str, arguments: &[Tokens], span: Span) -> Tokens {
    fn put(items: Tokens, arguments: &[Tokens], span: Span) -> Tokens {
        let mut output = Tokens::new();
        for item in items {
            let number = item.small_integer();
            match (item.token, number) {
                (_, Some(number))
                    if output
                        .pop_if(|last| last.token == Token::Other('_'))
                        .is_some() =>
                {
                    match number {
                        0 => output.extend(join(arguments.iter().cloned(), Token::Comma)),
                        _ => output.extend(arguments[number as usize - 1].iter().cloned()),
                    }
                }
                (Token::Group(inner), _) => {
                    let head = output.pop_if(|last| {
                        last.span == span
                            && last.name().is_some()
                            && inner.bracket == Bracket::Round
                    });
                    let head = head.and_then(|head| head.name().map(str::to_owned));
                    let bracket = if head.is_none() && inner.bracket == Bracket::Round {
                        Bracket::Operand
                    } else {
                        inner.bracket
                    };
                    output.push(make(head, bracket, put(inner.items, arguments, span), span));
                }
                (token, _) => output.push(Spanned::new(token, span)),
            }
        }
        output
    }
    put(template(text), arguments, span)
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

/// Translations of calls: a name, a number of arguments (`None` for any), and a template for [`fill`].
pub type Calls = &'static [(&'static str, Option<usize>, &'static str)];

/// The translation of a call, if the table has one. Letter case is ignored.
pub fn translate(table: Calls, name: &str, arguments: &[Spanned], span: Span) -> Option<Spanned> {
    let count = if arguments.is_empty() {
        0
    } else {
        commas(arguments) + 1
    };
    let (.., text) = table.iter().find(|(known, wanted, _)| {
        known.eq_ignore_ascii_case(name) && wanted.is_none_or(|wanted| wanted == count)
    })?;
    let mut made = fill(text, &split(arguments.to_vec(), &Token::Comma), span);
    Some(if made.len() == 1 && made[0].group().is_some() {
        made.remove(0)
    } else {
        group(Bracket::Operand, made, span)
    })
}
