//! Encloses the value of an expression, at a point or over a box.

use std::ops::{Add, Mul};

use axiom_core::{Constant, Expr, Func, Kind, Number};
use rug::float::{self, Special};
use rustc_hash::FxHashMap;

use crate::{Complex, Interval, analytic, functions};

/// Why there is no enclosure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// Only real values were allowed, and some part is certainly not real.
    NotReal,
    /// The box may hold a pole or the edge of the domain. A smaller box or more bits may succeed.
    Unclear,
    /// A variable has no value, or a function has no enclosure here.
    Unsupported,
}

/// A rectangle that holds the value, or the reason why there is none.
pub type Enclosure = Result<Complex, Failure>;

/// Encloses a constant expression, working with `bits` bits. The result may be much less accurate
/// than that.
pub fn enclose(expr: &Expr, bits: u32) -> Enclosure {
    Evaluator::new(bits).enclose(expr)
}

/// Evaluates expressions at one point, sharing the work on their common parts.
///
/// A success also proves that the expression is defined on the whole box.
pub struct Evaluator {
    bits: u32,
    real_only: bool,
    analytic: bool,
    known: FxHashMap<Expr, Complex>,
}

impl Evaluator {
    /// An evaluator that works with `bits` bits, and allows complex values.
    pub fn new(bits: u32) -> Self {
        Self {
            bits,
            real_only: false,
            analytic: false,
            known: FxHashMap::default(),
        }
    }

    /// An evaluator that fails wherever a part that depends on a variable is not real.
    pub fn real(bits: u32) -> Self {
        Self {
            real_only: true,
            ..Self::new(bits)
        }
    }

    /// Encloses the analytic continuation of a function that is real on the real line, and fails
    /// wherever the box may touch a branch cut or a corner.
    pub(crate) fn analytic(bits: u32) -> Self {
        Self {
            analytic: true,
            ..Self::new(bits)
        }
    }

    /// Gives a value to a symbol or to any other node. Call it before `enclose`.
    pub fn with(mut self, part: &Expr, value: impl Into<Complex>) -> Self {
        self.known.insert(part.clone(), value.into());
        self
    }

    /// Gives each symbol of a point its value.
    pub fn at(self, point: &[(Expr, Number)]) -> Self {
        let bits = self.bits;
        point.iter().fold(self, |evaluator, (symbol, value)| {
            evaluator.with(symbol, Interval::number(bits, value))
        })
    }

    /// Encloses a value that must be real.
    pub fn enclose_real(&mut self, expr: &Expr) -> Result<Interval, Failure> {
        real_part(&self.enclose(expr)?).cloned()
    }

    /// Encloses the value of an expression.
    pub fn enclose(&mut self, expr: &Expr) -> Enclosure {
        if let Some(number) = expr.as_number() {
            return Ok(Complex::number(self.bits, number));
        }
        if let Some(value) = self.known.get(expr) {
            return Ok(value.clone());
        }

        let mut value = self.compute(expr)?;
        if !value.im.is_zero() {
            if expr.is_real() && !self.analytic {
                value = value.re.into();
            } else if self.real_only && !expr.is_constant() {
                real_part(&value)?;
            }
        }
        self.known.insert(expr.clone(), value.clone());
        Ok(value)
    }

    fn compute(&mut self, expr: &Expr) -> Enclosure {
        let bits = self.bits;
        Ok(match expr.kind() {
            Kind::Constant(Constant::Pi) => Complex::pi(bits),
            Kind::Constant(Constant::E) => Complex::int(bits, 1).exp(),
            Kind::Constant(Constant::I) => Complex::int(bits, 1).times_i(),
            Kind::Constant(Constant::EulerGamma) => {
                Interval::constant(bits, float::Constant::Euler).into()
            }
            Kind::Constant(Constant::Catalan) => {
                Interval::constant(bits, float::Constant::Catalan).into()
            }
            Kind::Constant(Constant::Infinity) => {
                Interval::between(bits, Special::Infinity, Special::Infinity).into()
            }
            Kind::Sum(terms) => self.fold(terms, Add::add, Add::add)?,
            Kind::Product(factors) => self.fold(factors, Mul::mul, Mul::mul)?,
            Kind::Power([base, exponent]) => self.power(base, exponent)?,
            Kind::Call(function, arguments) => self.call(*function, arguments)?,
            Kind::Computed(number) => {
                Complex::from(number.enclose(bits).ok_or(Failure::Unsupported)?).with_bits(bits)
            }
            _ => return Err(Failure::Unsupported),
        })
    }

    /// Joins the parts by one operation, given for real values and for any.
    fn fold(
        &mut self,
        parts: &[Expr],
        for_reals: fn(Interval, Interval) -> Interval,
        combine: fn(Complex, Complex) -> Complex,
    ) -> Enclosure {
        let mut total = self.enclose(&parts[0])?;
        for part in &parts[1..] {
            let next = self.enclose(part)?;
            if total.im.is_zero() && next.im.is_zero() {
                total.re = for_reals(total.re, next.re);
            } else {
                total = combine(total, next);
            }
        }
        Ok(total)
    }

    fn power(&mut self, base: &Expr, exponent: &Expr) -> Enclosure {
        if base.is(Constant::E) {
            return Ok(self.enclose(exponent)?.exp());
        }
        let mut value = self.enclose(base)?;
        if self.analytic
            && !base.is_constant()
            && !exponent.is_integer()
            && analytic::touches_negative_axis(&value)
        {
            return Err(Failure::Unclear);
        }
        if base.is_nonnegative() && !self.analytic {
            value.re = value.re.clamp_below(0);
        }

        let power = self.enclose(exponent)?;
        if value.contains_zero() && !power.real().is_some_and(Interval::is_positive) {
            return Err(Failure::Unclear);
        }
        let small = |whole: i64| i32::try_from(whole).ok();
        Ok(match exponent.as_number().and_then(Number::small) {
            Some((top, 2)) if let Some(top) = small(top) => value.sqrt().powi(top),
            _ if let Some(whole) = power.real().and_then(Interval::as_integer).and_then(small) => {
                value.powi(whole)
            }
            _ => value.pow(&power),
        })
    }

    fn call(&mut self, function: Func, arguments: &[Expr]) -> Enclosure {
        match function {
            Func::Piecewise | Func::RootSum | Func::RootOf if self.analytic => {
                return Err(Failure::Unsupported);
            }
            Func::Piecewise => return self.piecewise(arguments),
            Func::Trajectory if self.analytic => return Err(Failure::Unsupported),
            Func::Trajectory => {
                return crate::ode::enclose(arguments, &self.enclose(&arguments[2])?);
            }
            Func::Approx => return self.enclose(&arguments[0]),
            Func::RootSum => return self.root_sum(&arguments[0], &arguments[1], &arguments[2]),
            _ => {}
        }

        let values = arguments
            .iter()
            .map(|argument| self.enclose(argument))
            .collect::<Result<Vec<_>, _>>()?;
        if self.analytic
            && !arguments.iter().all(Expr::is_constant)
            && let Some(continued) = analytic::continuation(function, &values)
        {
            return continued;
        }
        if function == Func::Surd && arguments[1].as_i64().is_none() {
            return Err(Failure::Unclear);
        }
        if function == Func::RootOf {
            let place = arguments[0].as_i64().ok_or(Failure::Unsupported)?;
            return crate::roots::real_root(&values[1..], place).ok_or(Failure::Unclear);
        }
        functions::enclose(function, &values)
    }

    /// Adds up `term` over enclosures of the roots.
    fn root_sum(&mut self, polynomial: &Expr, root: &Expr, term: &Expr) -> Enclosure {
        let coefficients =
            axiom_core::coefficients(polynomial, root).ok_or(Failure::Unsupported)?;
        let coefficients = coefficients
            .iter()
            .map(|coefficient| self.enclose(coefficient))
            .collect::<Result<Vec<_>, _>>()?;
        let roots = crate::complex_roots(&coefficients).ok_or(Failure::Unclear)?;

        let mut sum = Complex::int(self.bits, 0);
        for value in roots {
            let inner = Self {
                known: self.known.clone(),
                ..Self::new(self.bits)
            };
            sum = sum + inner.with(root, value).enclose(term)?;
        }
        Ok(sum)
    }

    /// The hull of every branch that may apply.
    fn piecewise(&mut self, arguments: &[Expr]) -> Enclosure {
        match arguments {
            [] => Err(Failure::Unclear),
            [otherwise] => self.enclose(otherwise),
            [condition, value, rest @ ..] => match self.holds(condition) {
                Some(true) => self.enclose(value),
                Some(false) => self.piecewise(rest),
                None => Ok(self.enclose(value)?.hull(&self.piecewise(rest)?)),
            },
        }
    }

    /// Whether a condition holds on the whole box, or fails on the whole box.
    pub fn holds(&mut self, condition: &Expr) -> Option<bool> {
        let Some((function, parts)) = condition.as_call() else {
            return condition.as_bool();
        };
        if matches!(function, Func::And | Func::Or) {
            let decisive = function == Func::Or;
            let verdicts: Vec<_> = parts.iter().map(|part| self.holds(part)).collect();
            return if verdicts.contains(&Some(decisive)) {
                Some(decisive)
            } else {
                verdicts.iter().all(Option::is_some).then_some(!decisive)
            };
        }

        let difference = self.enclose(parts.get(1)?).ok()? - self.enclose(&parts[0]).ok()?;
        let (holds, fails) = match function {
            Func::Equal => (difference.is_zero(), !difference.contains_zero()),
            Func::NotEqual => (!difference.contains_zero(), difference.is_zero()),
            Func::Less => (difference.real()?.is_positive(), difference.re.hi <= 0),
            Func::LessOrEqual => (difference.real()?.lo >= 0, difference.re.is_negative()),
            _ => return None,
        };
        (holds || fails).then_some(holds)
    }
}

fn real_part(value: &Complex) -> Result<&Interval, Failure> {
    value.real().ok_or(if value.im.contains_zero() {
        Failure::Unclear
    } else {
        Failure::NotReal
    })
}
