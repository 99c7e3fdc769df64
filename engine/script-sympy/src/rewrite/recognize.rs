//! `nsimplify`: a simple exact number that agrees with a float.

use axiom_algebra::simplest_between;
use axiom_core::{Error, Number, Result, budget};

use super::simplify::simplify;
use crate::term::{DOUBLE_BITS, Term, exp, log, pow, sqrt};

/// The largest coefficient of a relation that is looked for, as in SymPy.
const MAX_COEFFICIENT: i64 = 1000;

/// What `nsimplify` is asked for.
pub struct Recognition {
    /// The numbers that the answer may be built from.
    pub constants: Vec<Term>,
    pub tolerance: Option<Number>,
    /// Whether floats only become fractions.
    pub is_rational: bool,
}

impl Recognition {
    /// The term with simple exact numbers for its floats.
    pub fn apply(&self, term: &Term) -> Result<Term> {
        if self.is_rational || !term.is_constant() {
            return Ok(term.replace(&mut |node| node.as_float().and_then(|_| self.fraction(node))));
        }
        if term.as_rational().is_some() && self.tolerance.is_none() || term.is_unbounded() {
            return Ok(term.clone());
        }
        let parts = term
            .digits(2 * DOUBLE_BITS)
            .map(|parts| parts.map(Term::from));
        let [re, im] =
            parts.ok_or_else(|| Error::unsolved(format!("the digits of {term} were not found")))?;
        let found = self
            .closed_form(&re)
            .zip(self.closed_form(&im))
            .map(|(re, im)| re + im * Term::i());

        let is_exact = !term.has_float() && self.tolerance.is_none();
        match found {
            Some(found) if !is_exact || (&found - term).vanishes() == Some(true) => Ok(found),
            _ if is_exact => simplify(term),
            _ => Ok(term.replace(&mut |node| node.as_float().and_then(|_| self.fraction(node)))),
        }
    }

    /// A short fraction, or else the decimal that the float shows.
    fn fraction(&self, float: &Term) -> Option<Term> {
        if self.tolerance.is_some() || float.is_zero() {
            return self.short_fraction(&float.scalar_value()?).map(Term::from);
        }
        let shown = || crate::expression::atoms::decimal_value(&float.to_string());
        self.short_fraction(&float.scalar_value()?)
            .or_else(shown)
            .map(Term::from)
    }

    fn short_fraction(&self, value: &Number) -> Option<Number> {
        let slack = self
            .tolerance
            .clone()
            .unwrap_or_else(|| value.abs() / Number::from(10).pow(15) * 4);
        let fraction = simplest_between(&(value - &slack), &(value + &slack));
        let is_short = fraction.denominator() <= MAX_COEFFICIENT * 10
            && fraction.numerator().significant_bits() < 30;
        (is_short || self.tolerance.is_some()).then_some(fraction)
    }

    fn closed_form(&self, value: &Term) -> Option<Term> {
        let fraction = |value: Term| {
            let [re, im] = value.digits(2 * DOUBLE_BITS)?;
            self.short_fraction(&Term::from(re).scalar_value()?)
                .filter(|_| im.is_zero())
                .map(Term::from)
        };
        let small = |value: Term| {
            let is_small = |part: rug::Integer| part.abs() <= MAX_COEFFICIENT;
            fraction(value).filter(|found| {
                found.as_rational().is_some_and(|n| {
                    !n.is_zero() && is_small(n.numerator()) && is_small(n.denominator())
                })
            })
        };
        let multiple = |constant: &Term| Some(small(value / constant)? * constant);
        let sign = if value.is_negative_number() { -1 } else { 1 };
        let root = |degree: i64| {
            Some(pow(small(pow(value * sign, degree))?, Term::ratio(1, degree)) * sign)
        };

        // A function can hide an error: the exponential of a tiny number is 1, whose logarithm is 0.
        let agrees = |found: &Term| self.agrees(found, value);
        let is_moderate = value.to_complex().is_some_and(|z| z.re.abs() < 1e3);
        let logarithm = || is_moderate.then(|| small(exp(value))).flatten().map(log);
        let square_root =
            || Some(sqrt(fraction(pow(value, 2)).filter(|_| is_moderate)?) * sign).filter(agrees);
        // Within a tolerance there is always a fraction, but a root may take far fewer digits.
        let is_shorter = |root: &Term| {
            let length = |number: Term| number.to_string().len();
            fraction(value.clone()).is_some_and(|plain| length(pow(root, 2)) + 2 < length(plain))
        };

        let by_constants = self.constants.iter().find_map(multiple);
        let loose = (self.tolerance.as_ref()).and_then(|_| {
            by_constants
                .clone()
                .or_else(|| square_root().filter(is_shorter))
        });
        (loose.or_else(|| fraction(value.clone())).or(by_constants))
            .or_else(square_root)
            .or_else(|| {
                let mut each = self.constants.iter();
                each.find_map(|constant| affine(value, constant).filter(agrees))
            })
            .or_else(|| quadratic(value).filter(agrees))
            .or_else(|| root(3))
            .or_else(|| logarithm().filter(agrees))
            .or_else(|| Some(exp(small(log(value))?)))
    }

    /// Whether a form has the value, to the tolerance or else to ten digits, as SymPy accepts.
    fn agrees(&self, found: &Term, value: &Term) -> bool {
        let size = |term: &Term| term.to_complex().map(|z| z.norm());
        let slack = match &self.tolerance {
            Some(tolerance) => size(&tolerance.into()),
            None => size(value).map(|size| size * 1e-10),
        };
        size(&(found - value))
            .zip(slack)
            .is_some_and(|(error, slack)| error <= slack)
    }
}

/// Small integers with `a*u + b*v + c = 0` to the precision of a double, and `a` positive.
fn relation(u: f64, v: f64) -> Option<[i64; 3]> {
    const REACH: i64 = 300;
    budget::charge((REACH * REACH / 16) as u64);
    let pairs = (1..=REACH).flat_map(|a| (-REACH..=REACH).map(move |b| (a, b)));
    pairs.into_iter().find_map(|(a, b)| {
        let (first, second) = (a as f64 * u, b as f64 * v);
        let c = -(first + second).round();
        let fits = (first + second + c).abs() <= 4e-15 * (first.abs() + second.abs());
        (fits && c.abs() <= MAX_COEFFICIENT as f64).then_some([a, b, c as i64])
    })
}

/// `p + q*constant`, with small fractions.
fn affine(value: &Term, constant: &Term) -> Option<Term> {
    let [a, b, c] = relation(value.to_complex()?.re, constant.to_complex()?.re)?;
    Some((constant * -b - c) / a)
}

/// A root of a quadratic with small coefficients.
fn quadratic(value: &Term) -> Option<Term> {
    let x = value.to_complex()?.re;
    let [a, b, c] = relation(x * x, x)?;
    let sign = if 2.0 * a as f64 * x + b as f64 > 0.0 {
        1
    } else {
        -1
    };
    Some((sqrt(b * b - 4 * a * c) * sign - b) / (2 * a))
}
