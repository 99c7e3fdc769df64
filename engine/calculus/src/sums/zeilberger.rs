//! Definite sums whose term depends on the upper end `n`, by Zeilberger's creative telescoping.
//!
//! Gosper's algorithm looks for a `ratio`, free of `k`, such that `f(n + 1, k) - ratio*f(n, k)`
//! telescopes in `k`. Summing that gives a recurrence of the first order in `n`, which a product
//! and one more sum solve. For `binomial(n, k)` the ratio is 2 and nothing is left, so the sum is
//! `2^n`.
//!
//! Source: Petkovšek, Wilf and Zeilberger, "A = B", chapter 6.

use axiom_algebra::{Ring, factor_list, refine, simplify};
use axiom_core::{Expr, Facts, linear_coefficients, notes};

use super::hypergeometric::term_ratio;
use super::{Range, gosper, products, value_at};
use crate::formal::{try_sum, vanishes};

/// The recurrence may be singular for the first few `n`.
const LATEST_START: i64 = 3;

/// Past a later singularity, the sum that starts the recurrence has at most about this many terms.
const LATEST_SINGULARITY: i64 = 60;

pub(super) fn closed_form(range: &Range) -> Option<Expr> {
    let Range { f, from, to, .. } = range;
    let n = to
        .symbols()
        .into_iter()
        .find(|symbol| f.contains(symbol) && from.is_free_of(symbol))?;
    let recurrence = Recurrence::of(range, n)?;
    let mut starts = 0..=LATEST_START;
    if let Some(last) = recurrence.singularity.filter(|last| *last > LATEST_START) {
        if last > LATEST_SINGULARITY {
            return None;
        }
        starts = last + 1..=last + 1;
        notes::condition(Expr::int(last + 1).at_most(&recurrence.n));
    }

    if recurrence.ratio.is_zero() {
        let Recurrence { n, forcing, .. } = &recurrence;
        return Some(forcing.subs(n, &(n - 1)));
    }
    starts.find_map(|start| recurrence.solve_from(start, range))
}

/// `S(n + 1) = ratio*S(n) + forcing`, where `S` is the sum.
struct Recurrence {
    n: Expr,
    ratio: Expr,
    forcing: Expr,
    /// The last `n` at which the ratio or the certificate has a zero or a pole.
    singularity: Option<i64>,
}

impl Recurrence {
    fn of(Range { f, k, from, to }: &Range, n: Expr) -> Option<Self> {
        let growth = linear_coefficients(to, &n)?
            .1
            .as_i64()
            .filter(|growth| (1..=4).contains(growth))?;
        let mut ring = Ring::in_variable(k);
        let (up, down) = term_ratio(&mut ring, f, &n)?.to_fraction(0);
        let divisor = down.to_ratfun(0);
        let quotient = term_ratio(&mut ring, f, k)? * &divisor / down.shift(&1.into()).to_ratfun(0);
        let (weights, certificate) = gosper::solve(&quotient, std::slice::from_ref(&down), &up)?;

        // f(n + 1, k) - ratio*f(n, k) = G(k + 1) - G(k), where G is the mate. The last term is left
        // out of the telescoping, since G may be singular there.
        let ratio = -ring.factored(&weights[0]);
        let certificate = ring.factored(&(certificate / divisor));
        let whole_root = |(factor, _): (Expr, i64)| {
            let (offset, slope) = linear_coefficients(&factor, &n)?;
            (-offset / slope).as_i64()
        };
        let factors = [&ratio, &certificate].map(|part| factor_list(part).1);
        let singularity = factors.into_iter().flatten().filter_map(whole_root).max();

        let mate = certificate * f;
        let next = f.subs(&n, &(&n + 1));
        let late_terms = try_sum(0..=growth, |step| value_at(&next, k, &(to + step)))?;
        let telescoped = value_at(&mate, k, to)? - value_at(&mate, k, from)?;
        let forcing = simplify(&(telescoped - &ratio * value_at(f, k, to)? + late_terms));

        let forcing = if vanishes(&forcing) {
            Expr::zero()
        } else {
            forcing
        };
        Some(Self {
            n,
            ratio,
            forcing,
            singularity,
        })
    }

    /// The solution that agrees with the sum at `n = start`.
    fn solve_from(&self, start: i64, range: &Range) -> Option<Expr> {
        let Self {
            n, ratio, forcing, ..
        } = self;
        let at = |expr: &Expr, value: i64| expr.subs(n, &value.into());
        let is_regular = |value: i64| refine(&(1 / at(ratio, value) + at(forcing, value))).is_ok();
        if !(start..=LATEST_START + 2).all(is_regular) {
            return None;
        }
        let indices = range.from.as_i64()?..=at(&range.to, start).as_i64()?;
        let initial = try_sum(indices, |index| {
            value_at(&at(&range.f, start), &range.k, &index.into())
        })?;

        let j = Expr::dummy("j", Facts::INTEGER.and(Facts::NONNEGATIVE));
        let ratios = Range {
            f: ratio.subs(n, &j),
            k: j.clone(),
            from: start.into(),
            to: n - 1,
        };
        let scale = products::closed_form(&ratios)?;
        if forcing.is_zero() {
            return Some(scale * initial);
        }

        let term = simplify(&(forcing / scale.subs(n, &(n + 1)))).subs(n, &j);
        let partial = super::antidifference(&term, &j)?;
        Some(
            scale * (initial + value_at(&partial, &j, n)? - value_at(&partial, &j, &start.into())?),
        )
    }
}
