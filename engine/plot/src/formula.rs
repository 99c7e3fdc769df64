//! A real function of one or two variables, evaluated quickly or rigorously.

use axiom_core::{Expr, Func, budget, ln, pow, real_and_imaginary, sqrt};
use axiom_numeric::{Evaluator, Interval};

use crate::compiled::{Compiled, compile, precise};
use crate::{Point, Range};

const BITS: u32 = 192;

/// An expression with its domain, ready to be evaluated at many points.
pub struct Formula {
    pub(crate) expr: Expr,
    pub(crate) variables: Vec<Expr>,
    /// Where the formula as written has a real value: `sqrt(x)^2` is `x` only for `0 <= x`.
    pub(crate) conditions: Vec<Expr>,
    value: Compiled,
    guards: Vec<Compiled>,
    /// Whether doubles were found to lose the value by cancellation.
    is_fragile: bool,
}

impl Formula {
    /// Compiles an expression in one or two variables. It has no value where a condition fails.
    pub fn new(expr: &Expr, variables: &[Expr], conditions: &[Expr]) -> Self {
        let expr = &in_real_terms(expr);
        let conditions: Vec<_> = conditions.iter().map(in_real_terms).collect();

        // A hole takes no ink, and doubles would widen it: to them, `1 - cos(x)` is 0 for every
        // tiny `x`.
        let is_about_a_range =
            |condition: &&Expr| !condition.calls(|function| function == Func::NotEqual);
        Self {
            expr: expr.clone(),
            variables: variables.to_vec(),
            value: compile(expr, variables),
            guards: conditions
                .iter()
                .filter(is_about_a_range)
                .map(|condition| compile(condition, variables))
                .collect(),
            conditions,
            is_fragile: false,
        }
    }

    /// The value of a constant, or NaN.
    pub fn constant(expr: &Expr) -> f64 {
        expr.as_number()
            .map_or_else(|| precise(expr, &[], [0.0; 2]), nearest)
    }

    /// Another formula in the same variables and on the same domain.
    pub(crate) fn sibling(&self, expr: &Expr) -> Self {
        Self {
            is_fragile: self.is_fragile,
            ..Self::new(expr, &self.variables, &self.conditions)
        }
    }

    /// The formula with `10^x` for each variable `x` whose axis is logarithmic.
    pub(crate) fn in_exponents(&self, is_logarithmic: [bool; 2]) -> Self {
        // An exponent may have any sign, whatever is known of its variable.
        let exponents: Vec<_> = self
            .variables
            .iter()
            .map(|_| Expr::dummy("u", axiom_core::Facts::REAL))
            .collect();
        let value = |(exponent, is_log): (&Expr, bool)| {
            if is_log {
                pow(10, exponent)
            } else {
                exponent.clone()
            }
        };
        let pairs: Vec<_> = self
            .variables
            .iter()
            .cloned()
            .zip(exponents.iter().zip(is_logarithmic).map(value))
            .collect();
        let conditions: Vec<_> = self
            .conditions
            .iter()
            .map(|condition| condition.subs_all(&pairs))
            .collect();
        Self::new(&self.expr.subs_all(&pairs), &exponents, &conditions)
    }

    /// Its logarithm to the base 10.
    pub(crate) fn logarithm(&self) -> Self {
        self.sibling(&(ln(&self.expr) / ln(10)))
    }

    /// Whether some part may be infinite.
    pub(crate) fn may_have_poles(&self) -> bool {
        self.expr.any(&|part| {
            crate::features::vanishes_at_poles(part).is_some_and(|divisor| !divisor.is_nonzero())
        })
    }

    /// Compares doubles with intervals at a few points, and gives up doubles if they differ
    /// visibly.
    pub(crate) fn calibrate(&mut self, range: Range) {
        let pairs: Vec<_> = range
            .grid(23)
            .map(|x| (self.at(x), self.precisely_at(x)))
            .collect();
        let spread = Range::of(pairs.iter().map(|pair| pair.1)).map_or(0.0, Range::span);
        let is_off = |(quick, right): &(f64, f64)| {
            (quick - right).abs() > (1e-5 * spread).max(1e-13 * right.abs())
        };
        self.is_fragile = pairs.iter().filter(|pair| is_off(pair)).count() > 2;
    }

    /// The value in doubles, or NaN.
    pub(crate) fn at_point(&self, point: Point) -> f64 {
        budget::charge(1 + self.expr.size() as u64 / 4);
        if self.guards.iter().all(|guard| guard(point) == 1.0) {
            (self.value)(point)
        } else {
            f64::NAN
        }
    }

    /// The value in doubles, or from intervals where doubles are in doubt.
    pub(crate) fn at(&self, x: f64) -> f64 {
        let quick = self.at_point([x, 0.0]);
        // A part may overflow where the whole does not, as in `exp(x)/(1 + exp(x))`.
        let is_doubtful = self.is_fragile
            || !quick.is_finite() && self.guards.iter().all(|guard| guard([x, 0.0]) == 1.0);
        if is_doubtful {
            self.precisely_at(x)
        } else {
            quick
        }
    }

    /// The value from intervals, or NaN.
    pub(crate) fn precisely_at(&self, x: f64) -> f64 {
        let is_inside = self.guards.iter().all(|guard| guard([x, 0.0]) != 0.0);
        if is_inside {
            precise(&self.expr, &self.variables, [x, 0.0])
        } else {
            f64::NAN
        }
    }

    /// Encloses the values on a range. Success proves that the formula is defined and real on all
    /// of it.
    pub(crate) fn enclose(&self, low: f64, high: f64) -> Option<Interval> {
        // Beside a multiple root, a value is a tiny difference of large terms.
        let quick = self.enclose_with(BITS, low, high)?;
        if low == high && quick.contains_zero() {
            self.enclose_with(8 * BITS, low, high)
        } else {
            Some(quick)
        }
    }

    fn enclose_with(&self, bits: u32, low: f64, high: f64) -> Option<Interval> {
        let start = if self.expr.contains(&Expr::i()) {
            Evaluator::new(bits)
        } else {
            Evaluator::real(bits)
        };
        let mut evaluator = start.with(&self.variables[0], Interval::between(bits, low, high));
        let is_inside = self
            .conditions
            .iter()
            .all(|condition| evaluator.holds(condition) == Some(true));
        evaluator
            .enclose_real(&self.expr)
            .ok()
            .filter(|value| is_inside && value.is_finite())
    }
}

/// Writes the modulus of a complex formula, and the condition that it is not 0, with real parts.
/// Those have derivatives and real enclosures, which a caption needs.
fn in_real_terms(expr: &Expr) -> Expr {
    fn modulus(z: &Expr) -> Option<Expr> {
        match z.as_power() {
            _ if !z.contains(&Expr::i()) => Some(axiom_core::abs(z)),
            _ if z.is_product() => Some(axiom_core::mul(
                z.factors()
                    .iter()
                    .map(modulus)
                    .collect::<Option<Vec<_>>>()?,
            )),
            Some((base, power)) if power.as_number().is_some() => Some(pow(modulus(base)?, power)),
            _ => real_and_imaginary(z).map(|(re, im)| sqrt(pow(re, 2) + pow(im, 2))),
        }
    }
    if !expr.contains(&Expr::i()) {
        return expr.clone();
    }
    expr.rewrite(
        &mut |node| match node.as_call().filter(|_| node.contains(&Expr::i()))? {
            (Func::Abs, [z]) => modulus(z),
            (Func::NotEqual, [a, b]) => Some(modulus(&(a - b))?.nonzero()),
            _ => None,
        },
    )
}

/// Rounds to nearest, so that a range from 0.1 starts at 0.1.
fn nearest(number: &axiom_core::Number) -> f64 {
    rug::Float::with_val(53, &*number.rational()).to_f64()
}
