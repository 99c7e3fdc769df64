//! Induction on an integer that is bounded below.
//!
//! If the condition fails at the first values of `n`, and cannot hold at `n + 1` where it fails at
//! `n`, it never holds. For `n >= 4, n! < n^2` the step has `n! >= n^2` and
//! `(n + 1)*n! < (n + 1)^2`, which no real numbers in place of `n` and `n!` can meet.

use axiom_algebra::{exact, refine};
use axiom_core::{Expr, Facts, Func, budget, call, not, notes};

use crate::conditions::{guarded, substituted};
use crate::ranges::{integers_of, whole_range};
use crate::relaxation::{with_all_lemmas, with_basic_lemmas};
use crate::{Outcome, lifted, search};

/// A step may fail near the start, so up to this many values are tried one by one.
const MOST_BASE_CASES: i64 = 6;
/// The index is counted from at most this value, which keeps shifted factorials short.
const LARGEST_SHIFT: i64 = 8;

/// A value that is defined by a recurrence in an index.
pub struct Sequence {
    /// What stands for the value at the index.
    pub symbol: Expr,
    /// What stands for the index. Nothing is assumed of it, since the start may be below the range
    /// of the claim.
    pub index: Expr,
    /// The first index.
    pub start: i64,
    /// The value there.
    pub first: Expr,
    /// The value at the next index, in terms of the symbol and the index.
    pub next: Expr,
}

impl Sequence {
    fn at(&self, index: i64) -> Option<Expr> {
        let step = |value: Expr, k: i64| {
            let next = self
                .next
                .subs_all(&[(self.index.clone(), k.into()), (self.symbol.clone(), value)]);
            refine(&next).ok()
        };
        (index >= self.start).then(|| (self.start..index).try_fold(self.first.clone(), step))?
    }
}

/// Induction on `n`, for a condition that holds the value of a sequence at `n`.
pub fn by_induction_along(condition: &Expr, n: &Expr, sequence: &Sequence) -> Option<Outcome> {
    let is_real =
        |expr: &Expr| expr.symbols().iter().all(Expr::is_real) && expr.is_free_of(&Expr::i());
    if !is_real(condition) || !is_real(&sequence.next) {
        return None;
    }
    let run = || on_index(&guarded(&exact(condition)), n, Some(sequence));
    budget::attempt(budget::SOLVE_FOR_WITNESS, || {
        notes::without_assumptions(run)
    })
    .ok()?
}

pub(crate) fn by_induction(condition: &Expr) -> Option<Outcome> {
    let is_recursive = |n: &Expr| {
        condition.any(&|node| match (node.as_power(), node.as_call()) {
            (Some((_, exponent)), _) => exponent.contains(n),
            (_, Some((function, _))) => has_recurrence(function) && node.contains(n),
            _ => false,
        })
    };
    let mut indices = integers_of(condition).into_iter().filter(is_recursive);
    indices.find_map(|n| on_index(condition, &n, None))
}

fn has_recurrence(function: Func) -> bool {
    use Func::{Binomial, Digamma, Factorial, Gamma, Polygamma};
    matches!(function, Factorial | Gamma | Binomial | Digamma | Polygamma)
}

fn on_index(condition: &Expr, n: &Expr, sequence: Option<&Sequence>) -> Option<Outcome> {
    // `not` must be the exact opposite, and a piecewise value does not state where it is defined.
    if condition.calls(|function| function == Func::Piecewise) {
        return None;
    }
    let first = whole_range(condition, n).0?;
    for start in first..first + MOST_BASE_CASES {
        let closed = match sequence {
            Some(sequence) => substituted(condition, &sequence.symbol, &sequence.at(start)?),
            None => condition.clone(),
        };
        let base = search(&substituted(&closed, n, &start.into()));
        if let witness @ Outcome::Witness(_) = lifted(base, &[(n.clone(), start.into())], &closed)?
        {
            return Some(witness);
        }

        let shift = start.min(LARGEST_SHIFT);
        let m = Expr::dummy("m", Facts::INTEGER.and(Facts::NONNEGATIVE));
        let [here, mut next] = [0, 1].map(|step| substituted(condition, n, &(&m + (shift + step))));
        if let Some(Sequence {
            symbol,
            index,
            next: value,
            ..
        }) = sequence
        {
            next = substituted(&next, symbol, &value.subs(index, &(&m + shift)));
        }
        let is_past_start = call(Func::LessOrEqual, [&(start - shift).into(), &m]);
        let step = call(Func::And, [is_past_start, next, not(&here)]);
        let refutes = |method: &fn(&Expr) -> Option<Outcome>| {
            let outcome = budget::attempt(budget::CERTIFICATE, || method(&step));
            matches!(outcome, Ok(Some(Outcome::Impossible(_))))
        };
        if [with_basic_lemmas, with_all_lemmas].iter().any(refutes) {
            let bases = match start - first {
                0 => format!("{n} = {first}"),
                _ => format!("{n} = {first} to {start}"),
            };
            return Some(Outcome::impossible(format!(
                "by induction: it holds for {bases}, and the step from {n} to {n} + 1 is \
                 decided exactly, with the values at {n} as variables"
            )));
        }
    }
    None
}
