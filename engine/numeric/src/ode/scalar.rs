//! The arithmetic that a tape runs in: precise intervals for the solution, and intervals of doubles
//! for the bounds of its errors. What has no value becomes the whole line.

use axiom_core::Expr;
use rug::float::Round;

use crate::{DoubleInterval, Evaluator, Failure, Interval};

pub(super) trait Scalar: Clone {
    fn plus(&self, other: &Self) -> Self;

    fn times(&self, other: &Self) -> Self;

    fn inverse(&self) -> Self;

    /// An integer, at the precision of `self`.
    fn whole(&self, value: i64) -> Self;

    /// The value of a formula, where the `symbols` have these `values`.
    fn of_formula(formula: &Expr, symbols: &[Expr], values: &[&Self]) -> Self;

    /// Whether it is certainly above zero.
    fn is_above_zero(&self) -> bool;
}

impl Scalar for Interval {
    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn inverse(&self) -> Self {
        self.recip()
    }

    fn whole(&self, value: i64) -> Self {
        Self::int(self.bits(), value)
    }

    fn of_formula(formula: &Expr, symbols: &[Expr], values: &[&Self]) -> Self {
        let bits = values[0].bits();
        let bind = |evaluator: Evaluator, (symbol, value): (&Expr, &&Self)| {
            evaluator.with(symbol, (*value).clone())
        };
        let mut evaluator = symbols.iter().zip(values).fold(Evaluator::real(bits), bind);
        let value = evaluator.enclose_real(formula);
        value.unwrap_or_else(|_| Self::whole_line(bits))
    }

    fn is_above_zero(&self) -> bool {
        self.is_positive()
    }
}

const WHOLE_LINE: DoubleInterval = within(f64::INFINITY);

/// The numbers up to this size.
pub(super) const fn within(radius: f64) -> DoubleInterval {
    DoubleInterval {
        lo: -radius,
        hi: radius,
    }
}

/// The greatest size of a number in the interval.
pub(super) fn size(value: DoubleInterval) -> f64 {
    value.hi.max(-value.lo)
}

pub(super) fn in_doubles(value: &Interval) -> DoubleInterval {
    DoubleInterval {
        lo: value.lo.to_f64_round(Round::Down),
        hi: value.hi.to_f64_round(Round::Up),
    }
}

/// Exact zeros are kept exact, since rounding them outward gives subnormal numbers, which are slow.
impl Scalar for DoubleInterval {
    fn plus(&self, other: &Self) -> Self {
        match (size(*self) == 0.0, size(*other) == 0.0) {
            (true, _) => *other,
            (_, true) => *self,
            _ => *self + *other,
        }
    }

    fn times(&self, other: &Self) -> Self {
        let (own, others) = (size(*self), size(*other));
        if own == 0.0 && others.is_finite() || others == 0.0 && own.is_finite() {
            Self::point(0.0)
        } else {
            *self * *other
        }
    }

    fn inverse(&self) -> Self {
        if self.contains_zero() {
            return WHOLE_LINE;
        }
        Self {
            lo: self.hi.recip().next_down(),
            hi: self.lo.recip().next_up(),
        }
    }

    fn whole(&self, value: i64) -> Self {
        Self::point(value as f64)
    }

    fn of_formula(formula: &Expr, symbols: &[Expr], values: &[&Self]) -> Self {
        if !values.iter().all(|value| size(**value).is_finite()) {
            return WHOLE_LINE;
        }
        let value_of = |symbol: &Expr| Some(*values[symbols.iter().position(|s| s == symbol)?]);
        match Self::of(formula, &value_of) {
            Ok(value) => value,
            Err(Failure::Unsupported) => {
                let precise: Vec<Interval> = values.iter().map(|value| (**value).into()).collect();
                let precise: Vec<&Interval> = precise.iter().collect();
                in_doubles(&Interval::of_formula(formula, symbols, &precise))
            }
            Err(_) => WHOLE_LINE,
        }
    }

    fn is_above_zero(&self) -> bool {
        self.lo > 0.0
    }
}

/// The sum of a series at `point`, by Horner's rule.
pub(super) fn horner<S: Scalar>(series: &[S], point: &S) -> S {
    let next = |sum: S, coefficient: &S| sum.times(point).plus(coefficient);
    series.iter().rev().fold(point.whole(0), next)
}
