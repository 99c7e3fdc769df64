//! Long series with whole exponents and rational coefficients.
//!
//! The coefficients are held over one denominator, so a sum of products is a sum of integers, and
//! only its total is put in lowest terms. The results are those of the general methods of
//! [`Series`], which these give way to by returning `None`.

use std::collections::BTreeMap;

use axiom_core::{Expr, Number, budget};
use rug::{Assign, Integer, Rational};

use crate::series::Series;

/// With fewer terms, clearing denominators does not pay.
const LEAST_TERMS: usize = 8;
/// A recurrence visits every exponent, so the first must not be large.
const MOST_FIRST_STEP: i64 = 16;

/// Rising exponents with their numerators.
struct Cleared {
    terms: Vec<(i64, Integer)>,
    denominator: Integer,
}

fn small(expr: &Expr) -> Option<i64> {
    expr.as_i64().filter(|whole| whole.abs() < 1 << 24)
}

/// The exponent of a remainder, which is beyond every other if there is none.
fn end_of(order: Option<&Expr>) -> Option<i64> {
    order.map_or(Some(i64::MAX), small)
}

fn remainder_at(end: i64) -> Option<Expr> {
    (end < i64::MAX).then(|| end.into())
}

fn lowest_terms(numerator: Integer, denominator: Integer) -> Number {
    budget::reserve_bits(f64::from(
        numerator.significant_bits() + denominator.significant_bits(),
    ));
    budget::charge(10);
    Rational::from((numerator, denominator)).into()
}

impl Cleared {
    fn new() -> Self {
        Self {
            terms: Vec::new(),
            denominator: 1.into(),
        }
    }

    fn of(series: &Series) -> Option<Self> {
        let terms = series.terms.iter();
        let terms = terms.map(|(exponent, value)| Some((small(exponent)?, value.as_number()?)));
        let mut cleared = Self::new();
        // The last denominator is usually a multiple of most others.
        for (exponent, value) in terms.collect::<Option<Vec<_>>>()?.into_iter().rev() {
            cleared.push(exponent, value);
        }
        cleared.terms.reverse();
        Some(cleared)
    }

    fn push(&mut self, exponent: i64, value: &Number) {
        let value = value.rational();
        if !self.denominator.is_divisible(value.denom()) {
            let missing = value.denom() / self.denominator.clone().gcd(value.denom());
            self.denominator *= &missing;
            budget::charge(self.terms.len() as u64 * self.cost(1));
            for (_, numerator) in &mut self.terms {
                *numerator *= &missing;
            }
        }
        let scale = Integer::from(self.denominator.div_exact_ref(value.denom()));
        self.terms.push((exponent, scale * value.numer()));
    }

    /// About the units that a numerator takes to multiply by so many words.
    fn cost(&self, words: usize) -> u64 {
        1 + (self.denominator.as_limbs().len() * words.min(64)) as u64 / 64
    }

    fn at(&self, exponent: i64) -> Option<&Integer> {
        let found = self.terms.binary_search_by_key(&exponent, |term| term.0);
        found.ok().map(|index| &self.terms[index].1)
    }
}

/// The product, cut at `order` and to `limit` terms.
pub(crate) fn product(
    a: &Series,
    b: &Series,
    order: Option<&Expr>,
    limit: usize,
) -> Option<Series> {
    if a.terms.len().min(b.terms.len()) < LEAST_TERMS {
        return None;
    }
    let (mut end, a, b) = (end_of(order)?, Cleared::of(a)?, Cleared::of(b)?);
    let mut sums = BTreeMap::<i64, Integer>::new();
    for (i, left) in &a.terms {
        budget::charge(b.terms.len() as u64 * b.cost(left.as_limbs().len()));
        for (j, right) in b.terms.iter().take_while(|(j, _)| i + j < end) {
            *sums.entry(i + j).or_default() += left * right;
        }
    }

    let (denominator, mut terms) = (a.denominator * b.denominator, Vec::new());
    for (exponent, sum) in sums {
        if terms.len() == limit {
            end = exponent;
            break;
        }
        if !sum.is_zero() {
            terms.push((
                exponent.into(),
                lowest_terms(sum, denominator.clone()).into(),
            ));
        }
    }
    Some(Series {
        terms,
        order: remainder_at(end),
    })
}

/// As [`Series::recurrence`].
pub(crate) fn recurrence<const N: usize>(
    series: &Series,
    starts: [i64; N],
    slopes: &[Expr; N],
    lag: i64,
    limit: usize,
) -> Option<[Series; N]> {
    if limit < LEAST_TERMS || small(&series.terms.first()?.0)? > MOST_FIRST_STEP {
        return None;
    }
    let ratio = |slope: &Expr| slope.as_number().filter(|n| n.bits() < 24)?.small();
    let slopes: Vec<(i64, i64)> = slopes.iter().map(ratio).collect::<Option<_>>()?;
    let (mut end, steps) = (end_of(series.order.as_ref())?, Cleared::of(series)?);

    let mut unknowns = starts.map(|_| (Cleared::new(), Vec::new()));
    let record = |(cleared, terms): &mut (Cleared, Vec<(Expr, Expr)>), exponent, value: Number| {
        cleared.push(exponent, &value);
        terms.push((Expr::int(exponent), value.into()));
    };
    for (unknown, start) in unknowns.iter_mut().zip(starts).filter(|pair| pair.1 != 0) {
        record(unknown, 0, start.into());
    }

    let (mut is_reached, mut count, mut weighted) = (vec![true], 1, Integer::new());
    for exponent in 1..end {
        let usable = || steps.terms.iter().take_while(|(step, _)| *step <= exponent);
        is_reached.push(usable().any(|(step, _)| is_reached[(exponent - step) as usize]));
        if !is_reached[exponent as usize] {
            continue;
        }
        if count == limit {
            end = exponent;
            break;
        }
        count += 1;

        for (k, &(top, bottom)) in slopes.iter().enumerate() {
            let (source, mut sum) = (&unknowns[N - 1 - k].0, Integer::new());
            for (step, coefficient) in usable() {
                if let Some(earlier) = source.at(exponent - step) {
                    budget::charge(source.cost(coefficient.as_limbs().len()));
                    weighted.assign(coefficient * (top * step - lag * bottom * exponent));
                    sum += &weighted * earlier;
                }
            }
            if !sum.is_zero() {
                let below = Integer::from(&steps.denominator * &source.denominator);
                record(
                    &mut unknowns[k],
                    exponent,
                    lowest_terms(sum, below * (bottom * exponent)),
                );
            }
        }
    }
    Some(unknowns.map(|(_, terms)| Series {
        terms,
        order: remainder_at(end),
    }))
}
