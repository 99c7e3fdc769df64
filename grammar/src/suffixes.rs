//! Marks and words after a value: `%`, `°`, `degrees`, `choose`, `of`, a prime and `^T`.

use axiom_syntax::tree::{self, Outcome, Tokens};
use axiom_syntax::{Comparison, Reading, Spanned, SyntaxError, Token};

pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    tree::inside_out(items, &mut |items, place| {
        // In brackets of its own, or in a spreadsheet, a percentage is never a share of what it is added to.
        let percent = if reading.is_spreadsheet || place.bracket.is_some() && items.len() == 2 {
            "hundredths"
        } else {
            "percent"
        };
        let mut output = Tokens::with_capacity(items.len());
        let mut items = items.into_iter().peekable();
        while let Some(mut found) = items.next() {
            let is_degree = |item: &Spanned| {
                item.token == Token::Other('°')
                    || item
                        .group()
                        .is_some_and(|group| matches!(&group.items[..], [only] if only.token == Token::Other('°')))
            };
            if is_degree(&found) {
                output.pop_if(|last| last.token == Token::Caret);
                found.token = Token::Other('°');
            }
            let (last, next) = (output.last(), items.peek());
            let Some(last) = last.filter(|last| {
                last.token.ends_value()
                    || last.token == Token::Times && found.name() == Some("Degree")
            }) else {
                output.push(found);
                continue;
            };
            let is_called = next.is_some_and(|next| found.touches(next) && next.group().is_some());
            match &found.token {
                Token::Other('%') => {
                    let is_spaced = !last.touches(&found);
                    let has_divisor = next.is_some_and(|next| match next.token {
                        Token::Minus => {
                            is_spaced
                                && reading.text[next.span.end..]
                                    .starts_with(|after: char| after != ' ')
                        }
                        _ => {
                            next.token.starts_value()
                                && !next.is_word("of")
                                && (is_spaced || found.touches(next))
                        }
                    });
                    found.token = if has_divisor {
                        Token::Infix("mod")
                    } else {
                        Token::Postfix(percent)
                    };
                }
                Token::Other('°') => found.token = Token::Postfix("radians"),
                Token::Name(_) if found.is_word("deg degree degrees") && !is_called => {
                    output.pop_if(|last| last.token == Token::Times);
                    found.token = Token::Postfix("radians");
                }
                Token::Name(_) if found.is_word("of") && last.name().is_none() => {
                    found.token = Token::Times
                }
                Token::Name(_) if found.is_word("choose nCr") && next.is_some() => {
                    found.token = Token::Infix("binomial")
                }
                Token::Name(name)
                    if last.is_number()
                        && last.touches(&found)
                        && place.bracket.is_none()
                        && let Some(made) = counting(name, last, found.span) =>
                {
                    reading.warn(format!(
                        "{}{name} is read as a count of selections",
                        reading.written(last)
                    ));
                    output.pop();
                    found = made;
                }
                Token::Other('\'')
                    if last.group().is_some() || last.token == Token::Postfix("diff") =>
                {
                    found.token = Token::Postfix("diff")
                }
                Token::Compare(Comparison::NotEqual)
                    if last.is_number()
                        && last.touches(&found)
                        && place.bracket.is_none()
                        && reading.written(&found) == "!=" =>
                {
                    return Err(SyntaxError::ambiguous(
                        "`!=` after a number may be a factorial or `is not`",
                        found.span,
                    )
                    .with_hint("write 5! = 120, or 5 != 120"));
                }
                _ => {}
            }
            output.push(found);
        }
        Ok(output)
    })
}

/// `10C4` and `10P4`.
fn counting(name: &str, total: &Spanned, span: axiom_syntax::Span) -> Option<Spanned> {
    let (verb, chosen) = name
        .strip_prefix('C')
        .map(|rest| ("comb", rest))
        .or(name.strip_prefix('P').map(|rest| ("perm", rest)))?;
    chosen.parse::<u64>().ok().filter(|chosen| {
        total
            .small_integer()
            .is_some_and(|total| *chosen <= total && total > 3 && *chosen > 1)
    })?;
    Some(tree::call(
        verb,
        [vec![total.clone()], tree::fill(chosen, &[], span)],
        span,
    ))
}
