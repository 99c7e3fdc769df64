//! Makes one name of a table's column: `sales.price` or `sales["unit price"]`.

use axiom_syntax::tree::{self, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, Token};

/// It comes first, so that no later pass takes the heading for a unit, a method or a constant.
pub fn name(items: Tokens, reading: &mut Reading) -> Outcome {
    let is_table = |item: &Spanned| {
        item.name()
            .is_some_and(|name| reading.vocabulary.is_table(name))
    };
    if !tree::any(&items, &mut |item| is_table(item)) {
        return Ok(items);
    }
    tree::inside_out(items, &mut |items, _| {
        let mut output = Tokens::with_capacity(items.len());
        for found in items {
            let (count, column) = match (&output[..], found.inside(Bracket::Square)) {
                ([.., table], Some([heading]))
                    if is_table(table)
                        && let Token::Text(heading) = &heading.token =>
                {
                    (1, format!("[\"{heading}\"]"))
                }
                ([.., table, dot], _)
                    if is_table(table) && dot.token == Token::Dot && dot.touches(&found) =>
                {
                    (2, format!(".{}", reading.written(&found)))
                }
                _ => {
                    output.push(found);
                    continue;
                }
            };
            let table = output.split_off(output.len() - count).remove(0);
            output.push(Spanned::named(
                &format!("{}{column}", reading.written(&table)),
                table.span.to(found.span),
            ));
        }
        Ok(output)
    })
}
