//! The general coefficient of a power series.
//!
//! A function is taken as a sum of rational functions, and of powers of `x` times a function whose
//! series is known. A rational function gives a power of each of its poles.

use std::collections::VecDeque;

use axiom_algebra::{Ring, Tidy, agree_at_samples, is_rational, tidy};
use axiom_core::{
    Condition, Error, Expr, Facts, Func, Result, add, coefficients, expand, formula, notes, pow,
};
use axiom_integrate::bindings;

use crate::formal::try_sum;

/// A function, the least `n` that its formula holds for, and its coefficient of `x^n`.
#[rustfmt::skip]
const KNOWN: &[(&str, i64, &str)] = &[
    ("exp(a + b*x)", 0, "exp(a)*b^n/factorial(n)"),
    ("sin(a + b*x)", 0, "b^n*sin(a + pi*n/2)/factorial(n)"),
    ("cos(a + b*x)", 0, "b^n*cos(a + pi*n/2)/factorial(n)"),
    ("sinh(a + b*x)", 0, "(exp(a)*b^n - exp(-a)*(-b)^n)/(2*factorial(n))"),
    ("cosh(a + b*x)", 0, "(exp(a)*b^n + exp(-a)*(-b)^n)/(2*factorial(n))"),
    ("ln(a + b*x)", 1, "-(-b/a)^n/n"),
    ("atan(b*x)", 1, "b^n*sin(pi*n/2)/n"),
    ("atanh(b*x)", 1, "(b^n - (-b)^n)/(2*n)"),
    ("(a + b*x)^p", 0, "a^p*binomial(p, n)*(b/a)^n"),
];

/// How many coefficients are compared with those of the Taylor series.
const COMPARED: i64 = 6;

/// The coefficient of `x^n` in the series of `f` at 0. A condition says from which `n` it holds.
pub fn series_coefficient(f: &Expr, x: &Expr, n: &Expr) -> Result<Expr> {
    let series_to = |degree: i64| {
        let series = axiom_series::taylor(f, x, &Expr::zero(), degree)?;
        if series
            .terms
            .iter()
            .any(|(power, c)| !power.is_integer() || c.contains(x))
        {
            return Err(Error::undefined(
                "the function has no series in whole powers here",
            ));
        }
        Ok(move |power: i64| {
            let term = series.terms.iter().find(|(exponent, _)| *exponent == power);
            term.map_or_else(Expr::zero, |(_, coefficient)| coefficient.clone())
        })
    };
    if let Some(power) = n.as_i64().filter(|power| *power <= 64) {
        return Ok(series_to(power)?(power));
    }
    if let Some(found) = n.as_i64().and_then(|power| by_long_division(f, x, power)) {
        return Ok(found);
    }
    if n.contains(x) || n.is_constant() && !n.is_integer() {
        return Err(Error::bad_argument(
            "the power must be a whole number, or another variable",
        ));
    }

    let unsolved = || Error::unsolved("no formula was found for the coefficients of this series");
    let index = Expr::dummy("n", Facts::INTEGER.and(Facts::NONNEGATIVE));
    let mut least = 0;
    let (rational, rest) = f.partition_factors(|factor| is_rational(factor, x));
    let sum = if rest.is_free_of(x) {
        f.clone()
    } else {
        expand(&(rational * rest))
    };
    let general = try_sum(sum.terms(), |term| {
        let (coefficient, from) = of_term(term, x, &index)?;
        least = least.max(from);
        Some(coefficient)
    });
    let general = general.filter(|_| least <= 64).ok_or_else(unsolved)?;

    let actual = series_to(least + COMPARED)?;
    let holds = |power: i64| {
        let claimed = general.subs(&index, &power.into());
        !claimed.is_undefined() && agree_at_samples(&claimed, &actual(power))
    };
    if !(least..=least + COMPARED).all(holds) {
        return Err(unsolved());
    }
    notes::checked("the formula gives the first coefficients of the Taylor series");
    if !n.is_constant() {
        let least = (0..least)
            .rfind(|power| !holds(*power))
            .map_or(0, |failed| failed + 1);
        notes::condition(Condition::Integer(n.clone()));
        notes::condition(Expr::int(least).at_most(n));
    }
    tidy(&general, Tidy::Factored).subs(&index, n).defined()
}

/// One far coefficient of a rational function, from the recurrence that its denominator gives.
fn by_long_division(f: &Expr, x: &Expr, power: i64) -> Option<Expr> {
    let mut ring = Ring::in_variable(x);
    let (above, below) = ring.rational(f)?.to_fraction(0);
    let (first, others) = below
        .coefficients()
        .split_first()
        .filter(|(first, _)| !first.is_zero())?;

    // The latest coefficients, the newest first.
    let mut latest = VecDeque::new();
    for degree in 0..=power as usize {
        let known = others.iter().zip(&latest);
        let rest = known.fold(above.coefficient(degree), |rest, (weight, c)| {
            rest - weight * c
        });
        latest.push_front(rest / first);
        latest.truncate(others.len().max(1));
        axiom_core::budget::charge(1);
    }
    Some(ring.expr(&latest[0]))
}

/// The coefficient, and the least `n` that it holds for.
fn of_term(term: &Expr, x: &Expr, n: &Expr) -> Option<(Expr, i64)> {
    if is_rational(term, x) {
        return of_rational(term, x, n);
    }
    let (constant, varying) = term.split_factors(x);
    let (power, function) = varying.partition_factors(|factor| factor.base_and_exponent().0 == x);
    let shift = if power.is_one() {
        0
    } else {
        power.base_and_exponent().1.as_i64()?
    };

    KNOWN.iter().find_map(|&(pattern, least, text)| {
        let found = bindings(&formula(pattern, &[]), &function, x)?;
        let index = n - shift;
        let names = found.iter().map(|(name, value)| (&**name, value));
        let names: Vec<_> = names.chain([("n", &index)]).collect();
        Some((
            &constant * formula(text, &names).defined().ok()?,
            least + shift,
        ))
    })
}

fn of_rational(term: &Expr, x: &Expr, n: &Expr) -> Option<(Expr, i64)> {
    let mut ring = Ring::in_variable(x);
    let value = ring.rational(term)?;
    let (polynomial, poles) = super::rational::poles(&ring, &value)?;
    let of_pole = |pole: &super::rational::Pole| {
        let count = axiom_core::rising_factorial(&(n + 1), pole.order - 1)
            / axiom_core::call(Func::Factorial, [pole.order - 1]);
        let rate = tidy(&(1 / &pole.root), Tidy::Value);
        &pole.weight * pow(-&rate, pole.order) * count * pow(rate, n)
    };
    // A pole at zero has only negative powers.
    let terms = poles
        .iter()
        .filter(|pole| !pole.root.is_zero())
        .map(of_pole);
    let least = if polynomial.is_zero() {
        0
    } else {
        coefficients(&polynomial, x)?.len()
    };
    Some((add(terms), least as i64))
}
