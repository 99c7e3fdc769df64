//! Guesses at short forms of numbers. A guess proves nothing: callers check it.

use axiom_core::{Expr, Number, budget};
use axiom_numeric::{Complex, DoubleInterval, Interval, enclose};
use axiom_poly::reduce_lattice;
use rug::Integer;
use rug::float::Round;

/// The rational with the least denominator from `low` to `high`, by their continued fractions.
pub fn simplest_between(low: &Number, high: &Number) -> Number {
    budget::charge(5);
    if !low.is_positive() && !high.is_negative() {
        return Number::ZERO;
    }
    if high.is_negative() {
        return -simplest_between(&-high, &-low);
    }
    if low.ceil() <= *high {
        return low.ceil();
    }
    let whole = low.floor();
    simplest_between(&(high - &whole).recip(), &(low - &whole).recip()).recip() + whole
}

/// The simplest rational in a finite interval.
pub fn simplest_in(range: &Interval) -> Option<Number> {
    let is_moderate =
        |end: &rug::Float| end.get_exp().is_none_or(|exponent| exponent.abs() < 10_000);
    if !is_moderate(&range.lo) || !is_moderate(&range.hi) {
        return None;
    }
    Some(simplest_between(
        &range.lo.to_rational()?.into(),
        &range.hi.to_rational()?.into(),
    ))
}

/// The value of a constant that may be real, to well over `bits` bits after the point.
fn real_value(value: &Expr, bits: u32) -> Option<Interval> {
    let enclosure = enclose(value, bits + 96)
        .ok()
        .filter(|value| value.im.contains_zero())?;
    (enclosure.width() << bits < 1).then_some(enclosure.re)
}

/// Whether no rational with a denominator up to a million lies in the range, by the continued
/// fraction of both ends.
fn is_far_from_short_rationals(DoubleInterval { mut lo, mut hi }: DoubleInterval) -> bool {
    let (mut earlier, mut denominator) = (0.0, 1.0);
    while denominator <= 1e6 {
        let whole = hi.floor();
        if lo <= whole || !hi.is_finite() {
            return false;
        }
        (lo, hi) = (
            (1.0 / (hi - whole)).next_down(),
            (1.0 / (lo - whole)).next_up(),
        );
        (earlier, denominator) = (denominator, lo.floor() * denominator + earlier);
    }
    true
}

/// The rational that a constant may be. A long one is found only where doubles cannot rule out the
/// short ones.
pub(crate) fn guess_short_rational(value: &Expr) -> Option<Number> {
    let is_ruled_out = match DoubleInterval::at(value, &[]) {
        Ok(range) => is_far_from_short_rationals(range),
        Err(_) => enclose(value, 64).is_ok_and(|Complex { re, im }| {
            !im.contains_zero()
                || is_far_from_short_rationals(DoubleInterval {
                    lo: re.lo.to_f64_round(Round::Down),
                    hi: re.hi.to_f64_round(Round::Up),
                })
        }),
    };
    if is_ruled_out {
        return None;
    }
    guess_rational(value)
}

/// A short rational that the constant agrees with to 40 digits.
pub fn guess_rational(value: &Expr) -> Option<Number> {
    let range = real_value(value, 140)?.widen(&(rug::Float::with_val(8, 1) >> 140u32));
    simplest_in(&range).filter(|guess| guess.denominator().significant_bits() <= 48)
}

/// Small whole multipliers that make the sum of real `values` vanish, as far as digits show.
pub(crate) fn guess_relation(values: &[Expr], multiplier_bits: u32) -> Option<Vec<Integer>> {
    let bits = values.len() as u32 * multiplier_bits + 32;
    let mut rows = Vec::new();
    for (index, value) in values.iter().enumerate() {
        let mut row: Vec<Integer> = (0..values.len())
            .map(|column| u32::from(column == index).into())
            .collect();
        row.push((real_value(value, bits)?.middle() << bits).to_integer()?);
        rows.push(row);
    }
    reduce_lattice(&mut rows);
    let mut shortest = rows.swap_remove(0);
    if !shortest
        .iter()
        .all(|entry| entry.significant_bits() <= multiplier_bits)
    {
        return None;
    }
    shortest.pop();
    Some(shortest)
}
