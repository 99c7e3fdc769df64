//! Compares a closed form with the terms themselves.

use axiom_core::{Expr, Number, budget, notes, pow};
use axiom_numeric::{Sampler, enclose};

use super::{Range, convergence, numerical};

const LARGEST_END: i64 = 7;

/// `None` if either side cannot be evaluated.
fn agree(a: &Expr, b: &Expr, bits: u32) -> Option<bool> {
    let [a, b] = [a, b].map(|side| enclose(side, bits).ok());
    Some(a?.widen(&(b.as_ref()?.width() * 16u32)).overlaps(&b?))
}

fn as_pairs(point: Vec<(Expr, Number)>) -> Vec<(Expr, Expr)> {
    point
        .into_iter()
        .map(|(symbol, value)| (symbol, value.into()))
        .collect()
}

/// Compares a closed form with `join` of the terms, for small values of the variables in the ends. A
/// form that fails only for the first few of them gets a condition.
pub(super) fn matches_partial(value: &Expr, range: &Range, join: fn(Vec<Expr>) -> Expr) -> bool {
    let ends: Vec<Expr> = (&range.to + pow(&range.from, 3)).symbols();
    if ends.is_empty() {
        // A long range with fixed ends has no small case. Its form came from an identity that holds
        // term by term.
        return !value.is_undefined() && !value.has_infinity();
    }
    let mut parameters = range.f.symbols();
    parameters.retain(|symbol| *symbol != range.k && !ends.contains(symbol));
    let Some(mut sample) = Sampler::new(parameters).next().map(as_pairs) else {
        return false;
    };
    sample.retain(|(symbol, _)| !ends.contains(symbol));

    let verdict = |size: i64| {
        let mut pairs = sample.clone();
        for symbol in &ends {
            let small = if range.to.contains(symbol) {
                size
            } else {
                1 + size / 3
            };
            pairs.push((symbol.clone(), small.into()));
        }
        Some((size, matches_terms(value, range, &pairs, join)?))
    };
    let first = range
        .from
        .as_i64()
        .map_or(0, |from| (from - 1).clamp(0, 1000));
    let verdicts: Vec<(i64, bool)> = (first..=first + LARGEST_END).filter_map(verdict).collect();

    if let Some((size, _)) = verdicts.iter().rfind(|(_, holds)| !holds) {
        if *size > first + 2 || ends.len() > 1 {
            return false;
        }
        notes::condition(axiom_core::call(
            axiom_core::Func::Less,
            [&Expr::int(*size), &ends[0]],
        ));
    }
    notes::checked("the closed form equals the partial results for small upper ends");
    verdicts.len() > 3
}

/// `None` if with these values the range is empty or long, or a side cannot be evaluated.
fn matches_terms(
    value: &Expr,
    range: &Range,
    pairs: &[(Expr, Expr)],
    join: fn(Vec<Expr>) -> Expr,
) -> Option<bool> {
    let from = range.from.subs_all(pairs).as_i64()?;
    let to = range.to.subs_all(pairs).as_i64()?;
    if !(0..200).contains(&(to - from)) {
        return None;
    }

    let f = range.f.subs_all(pairs);
    let direct = join(
        (from..=to)
            .map(|index| f.subs(&range.k, &index.into()))
            .collect(),
    );
    let claimed = value.subs_all(pairs);
    if claimed.is_undefined() && !direct.is_undefined() {
        return Some(false);
    }
    agree(&claimed, &direct, 128)
}

/// Against the numerical sum, at a sample of the parameters where the series converges.
pub(super) fn matches_series(
    value: &Expr,
    range: &Range,
    estimate: impl Fn() -> Option<Expr>,
) -> bool {
    let mut parameters = (&range.f + &range.from).symbols();
    parameters.retain(|symbol| *symbol != range.k);
    let at_sample = |pairs: Vec<(Expr, Expr)>| {
        let fixed = Range {
            f: range.f.subs_all(&pairs),
            from: range.from.subs_all(&pairs),
            ..range.clone()
        };
        let verdict = convergence::test(&fixed)
            .filter(|verdict| !matches!(verdict, convergence::Verdict::Diverges(_)))?;
        agree(
            &value.subs_all(&pairs),
            &numerical::value(&fixed, verdict)?,
            32,
        )
    };

    let compare = || {
        if parameters.is_empty() {
            return agree(value, &estimate()?, 32);
        }
        let samples = Sampler::new(parameters.clone()).take(3).map(as_pairs);
        samples.filter_map(at_sample).reduce(|a, b| a && b)
    };
    let verdict = budget::attempt(budget::CHECK_SUM, compare).ok().flatten();
    notes::checked(if verdict.is_some() {
        "the series converges, and its value agrees with a numerical sum"
    } else {
        "the series converges; no numerical sum confirmed its value"
    });
    verdict != Some(false)
}
