//! Tries every value of an integer that is bounded on both sides.
//!
//! `2^x*3^y = 1296` states no bound. But with `x = 11 + m` it reads `2048*2^m*3^y = 1296`, which
//! fails already because powers are at least 1.

use axiom_core::{Expr, Facts, budget};

use crate::conditions::substituted;
use crate::ranges::{integers_of, whole_range};
use crate::relaxation::with_basic_lemmas;
use crate::{Outcome, Reasons, lifted, search};

/// A stated range of up to this many values is tried before anything clever.
const SHORT_RANGE: i64 = 1000;
const LONGEST_RANGE: i64 = 1_000_000;
const TRIAL_BOUNDS: [i64; 8] = [0, 3, 10, 30, 100, 300, 1000, 10_000];

type Range = (Expr, i64, i64);

pub(crate) fn within_stated_range(condition: &Expr) -> Option<Outcome> {
    let range = |variable: Expr| {
        let (low, high) = whole_range(condition, &variable);
        Some((variable, low?, high?))
    };
    let narrowest = integers_of(condition)
        .into_iter()
        .filter_map(range)
        .min_by_key(width)?;
    (width(&narrowest) <= SHORT_RANGE).then(|| try_each(condition, narrowest))?
}

pub(crate) fn within_proved_range(condition: &Expr) -> Option<Outcome> {
    let range = |variable: Expr| {
        let (low, high) = whole_range(condition, &variable);
        if low
            .zip(high)
            .is_some_and(|(low, high)| high - low < SHORT_RANGE)
        {
            return None;
        }
        let high = proved_bound(condition, &variable, 1).or(high)?;
        let low = low
            .filter(|&low| high - low < SHORT_RANGE)
            .or_else(|| proved_bound(condition, &variable, -1).or(low))?;
        Some((variable, low, high))
    };
    let narrowest = integers_of(condition)
        .into_iter()
        .filter_map(range)
        .min_by_key(width)?;
    let step = format!("{} is bounded", narrowest.0);
    let outcome =
        (width(&narrowest) <= LONGEST_RANGE).then(|| try_each(condition, narrowest))??;
    Some(outcome.after(step))
}

fn width((_, low, high): &Range) -> i64 {
    high - low + 1
}

/// A value beyond which, in the direction 1 or -1, the variable leaves no solution.
fn proved_bound(condition: &Expr, variable: &Expr, direction: i64) -> Option<i64> {
    let excess = Expr::dummy("m", Facts::INTEGER.and(Facts::NONNEGATIVE));
    let is_bound = |size: &i64| {
        let beyond = (&excess + (size + 1)) * direction;
        let test = || with_basic_lemmas(&substituted(condition, variable, &beyond));
        matches!(
            budget::attempt(budget::BOUND_AN_INTEGER, test),
            Ok(Some(Outcome::Impossible(_)))
        )
    };
    TRIAL_BOUNDS
        .into_iter()
        .find(is_bound)
        .map(|size| size * direction)
}

fn try_each(condition: &Expr, (variable, low, high): Range) -> Option<Outcome> {
    let (mut is_complete, mut uses_intervals) = (true, false);
    for value in (low..=high).map(Expr::int) {
        let outcome = search(&substituted(condition, &variable, &value));
        match lifted(outcome, &[(variable.clone(), value)], condition) {
            Some(Outcome::Impossible(reasons)) => uses_intervals |= reasons.uses_intervals,
            None => is_complete = false,
            witness => return witness,
        }
    }
    let steps = vec![format!(
        "each value of {variable} from {low} to {high} was tried"
    )];
    is_complete.then_some(Outcome::Impossible(Reasons {
        steps,
        uses_intervals,
    }))
}
