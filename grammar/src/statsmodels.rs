//! The classes of statsmodels that a formula reads as verbs: `TTestIndPower().solve_power(…)`.

use axiom_syntax::tree::{self, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, Token};

const POWER_CLASSES: &[(&str, &str)] = &[
    ("TTestIndPower", "tt_ind_solve_power"),
    ("TTestPower", "tt_solve_power"),
    ("NormalIndPower", "zt_ind_solve_power"),
    ("FTestAnovaPower", "anova_solve_power"),
    ("GofChisquarePower", "chisquare_solve_power"),
];

/// Puts the name of its verb for each such class and its method. The `None` that marks the
/// figure to solve for becomes a text.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    if !reading.text.contains("Power()") && !reading.text.contains("solve_power") {
        return Ok(items);
    }
    tree::inside_out(items, &mut |items, _| {
        let change = |(at, run): (usize, &[Spanned])| {
            let [class, nothing, dot, method, arguments] = run else {
                return None;
            };
            let (_, verb) = POWER_CLASSES
                .iter()
                .find(|row| class.name() == Some(row.0))?;

            // `power` takes its fourth argument in another sense than `solve_power`.
            let inside = arguments.inside(Bracket::Round)?;
            let parts = inside.split(|item| item.token == Token::Comma);
            let positional = parts.filter(|part| !tree::has_comparison(part)).count();
            let is_method =
                method.is_word("solve_power") || method.is_word("power") && positional <= 3;
            let is_call =
                nothing.inside(Bracket::Round)?.is_empty() && dot.token == Token::Dot && is_method;
            is_call.then(|| (at, 4, Spanned::named(verb, tree::span_of(&run[..4]))))
        };
        let changes = items.windows(5).enumerate().filter_map(change).collect();
        let mut items = tree::splice(items, changes);
        for at in 1..items.len() {
            if POWER_CLASSES
                .iter()
                .any(|row| items[at - 1].name() == Some(row.1))
                && let Token::Group(arguments) = &mut items[at].token
            {
                let unknowns = arguments
                    .items
                    .iter_mut()
                    .filter(|item| item.is_word("None"));
                unknowns.for_each(|item| item.token = Token::Text("None".into()));
            }
        }
        Ok(items)
    })
}
