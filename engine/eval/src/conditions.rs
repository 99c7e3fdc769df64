//! A result that holds only under a condition must not be given values that break it.

use axiom_algebra::decide;
use axiom_core::{Error, Expr, Result};

/// Fails if one of the noted conditions is false at the values. A note in words cannot be read, and is passed over.
pub fn require(conditions: &[String], values: &[(Expr, Expr)]) -> Result<()> {
    let by_name = |(variable, value): &(Expr, Expr)| {
        Some((Expr::symbol(&variable.as_symbol()?.name), value.clone()))
    };
    let is_broken = |text: &&String| {
        let values: Vec<_> = values.iter().filter_map(by_name).collect();
        axiom_core::read(text)
            .is_ok_and(|condition| decide(&condition.subs_all(&values)) == Some(false))
    };
    match conditions.iter().find(is_broken) {
        Some(broken) => Err(
            Error::unsolved(format!("the formula was found only where {broken}"))
                .with_hint("put the value in before computing"),
        ),
        None => Ok(()),
    }
}
