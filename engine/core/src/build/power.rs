//! Canonical powers, with principal values.

use super::{radical, sum};
use crate::{Constant, Expr, Func, Kind, Number, abs, add, budget, call, cos, mul, sin};

/// `base^exponent`, with the principal value.
pub fn pow(base: impl Into<Expr>, exponent: impl Into<Expr>) -> Expr {
    let (base, exponent) = (base.into(), sum::spread(exponent.into()));
    rewritten(&base, &exponent).unwrap_or_else(|| Expr::raw(Kind::Power([base, exponent])))
}

/// The canonical form, if it is not the power as it stands.
fn rewritten(base: &Expr, exponent: &Expr) -> Option<Expr> {
    if base.is_undefined() || exponent.is_one() {
        return Some(base.clone());
    }
    if exponent.is_undefined() {
        return Some(exponent.clone());
    }
    if base.is_infinite() || exponent.is_infinite() {
        return Some(with_infinity(base, exponent));
    }
    if exponent.is_zero() || base.is_one() {
        return Some(Expr::one());
    }

    match base.kind() {
        Kind::Number(number) => of_number(number, exponent),
        Kind::Constant(Constant::E) => exponential(exponent),
        Kind::Constant(Constant::I) => exponent.as_number().map(|power| pow(-1, power / 2)),
        Kind::Power([inner, first]) => of_power(inner, first, exponent),
        Kind::Product(factors) => of_product(factors, exponent),
        Kind::Call(Func::Abs, inner) if inner[0].is_real() && is_even(exponent) => {
            Some(pow(&inner[0], exponent))
        }
        Kind::Call(Func::Surd, parts)
            if exponent
                .as_number()
                .zip(parts[1].as_number())
                .is_some_and(|(k, n)| (k / n).is_integer()) =>
        {
            Some(pow(&parts[0], exponent / &parts[1]))
        }
        Kind::Sum(terms) if exponent.as_i64().is_some() => gaussian(terms, exponent.as_i64()?),
        _ => None,
    }
}

fn is_even(exponent: &Expr) -> bool {
    exponent.is_integer() && sum::spread(exponent / 2).is_integer()
}

fn of_number(base: &Number, exponent: &Expr) -> Option<Expr> {
    if base.is_zero() {
        if exponent.is_negative() {
            return Some(Expr::undefined("division by zero"));
        }
        return exponent.is_positive().then(Expr::zero);
    }
    if let Some(power) = exponent.as_number() {
        return Some(radical::power(base, power));
    }
    if *base == -1 && exponent.is_integer() {
        // Only the parity of each term matters.
        let reduced = add(exponent
            .terms()
            .iter()
            .map(|term| match term.split_coefficient() {
                (multiple, rest) if multiple.is_integer() && rest.is_integer() => {
                    rest * Expr::from(multiple.modulo(&2.into()))
                }
                _ => term.clone(),
            }));
        return match reduced.terms() {
            [one, ..] if one.is_one() => Some(-pow(-1, &reduced - 1)),
            _ => (reduced != *exponent).then(|| pow(-1, reduced)),
        };
    }
    None
}

/// `e^term`, if it is simpler: `e^(c*ln(u))` is `u^c` for rational `c`, and `e^(i*pi*r)` is exact
/// for simple `r`.
fn exponential_of_term(term: &Expr) -> Option<Expr> {
    match term.coefficient_and_factors() {
        (multiple, [only]) => only.argument_of(Func::Ln).map(|inner| pow(inner, multiple)),
        (multiple, [pi, i]) if pi.is(Constant::Pi) && i.is(Constant::I) => {
            match multiple.small()?.1 {
                1..=4 | 6 => {
                    let angle = Expr::pi() * Expr::from(multiple);
                    Some(cos(&angle) + i * sin(&angle))
                }
                _ if multiple.abs() > 1 => Some(crate::exp(
                    pi * i * Expr::from((multiple + 1).modulo(&2.into()) - 1),
                )),
                _ => None,
            }
        }
        (multiple, [pi, i, whole @ ..]) if pi.is(Constant::Pi) && i.is(Constant::I) => {
            let turns = sum::scaled(multiple.clone(), whole);
            turns.is_integer().then(|| pow(-1, turns))
        }
        _ => None,
    }
}

/// Takes out the first term of the exponent whose exponential is simpler.
fn exponential(exponent: &Expr) -> Option<Expr> {
    let (index, factor) = exponent
        .terms()
        .iter()
        .enumerate()
        .find_map(|(index, term)| Some((index, exponential_of_term(term)?)))?;
    let mut rest = exponent.terms().to_vec();
    rest.remove(index);
    Some(factor * crate::exp(add(rest)))
}

/// `(u^a)^b` is `u^(a*b)` when `b` is whole, or when `a*ln(u)` stays on the principal branch.
fn of_power(inner: &Expr, first: &Expr, second: &Expr) -> Option<Expr> {
    let contracts = first.as_number().is_some_and(|a| a.abs() < 1);
    if second.is_integer() || contracts || inner.is_nonnegative() && first.is_real() {
        return Some(pow(inner, first * second));
    }
    (inner.is_real() && is_even(first)).then(|| pow(abs(inner), first * second))
}

/// Whole exponents spread over all factors, and others over the factors that are not negative.
fn of_product(factors: &[Expr], exponent: &Expr) -> Option<Expr> {
    if exponent.as_number().is_some_and(Number::is_integer) {
        return Some(mul(factors
            .iter()
            .map(|factor| pow(factor, exponent))
            .collect::<Vec<_>>()));
    }

    let (mut outside, mut inside) = (Vec::new(), Vec::new());
    for factor in factors {
        // `(2*x)^n` and `sqrt(x^2*y)` read better whole, and splitting them gains nothing.
        let simplifies = exponent.as_number().is_some()
            && (factor.is_constant() || factor.is_positive() || reduces(factor, exponent));
        if factor.is_nonnegative() && (simplifies || factors.iter().all(Expr::is_positive)) {
            outside.push(pow(factor, exponent));
        } else if factor.is_negative() && simplifies && *factor != -1 {
            // The negative of a power is a product again, so the sign must leave its base.
            outside.push(match factor.as_power() {
                Some((base, odd)) if base.is_negative() && odd.is_integer() => {
                    pow(-base, odd * exponent)
                }
                _ => pow(-factor, exponent),
            });
            inside.push(Expr::int(-1));
        } else {
            inside.push(factor.clone());
        }
    }
    (!outside.is_empty()).then(|| mul(outside) * pow(mul(inside), exponent))
}

fn reduces(factor: &Expr, exponent: &Expr) -> bool {
    factor
        .as_power()
        .is_some_and(|(_, inner)| (inner * exponent).is_integer())
}

/// A whole power of `a + b*i` with rational `a` and `b`.
fn gaussian(terms: &[Expr], exponent: i64) -> Option<Expr> {
    let [real, imaginary] = terms else {
        return None;
    };
    let (b, [unit]) = imaginary.coefficient_and_factors() else {
        return None;
    };
    let a = real.as_number().filter(|_| unit.is(Constant::I))?;
    budget::reserve_bits((a.bits() + b.bits()) as f64 * exponent.unsigned_abs() as f64);

    let times = |p: &[Number; 2], q: &[Number; 2]| {
        [&p[0] * &q[0] - &p[1] * &q[1], &p[0] * &q[1] + &p[1] * &q[0]]
    };
    let norm = a * a + b * b;
    let base = if exponent < 0 {
        [a / &norm, -b / &norm]
    } else {
        [a.clone(), b.clone()]
    };

    let mut result = [Number::ONE, Number::ZERO];
    for bit in (0..=exponent.unsigned_abs().ilog2()).rev() {
        result = times(&result, &result);
        if exponent.unsigned_abs() >> bit & 1 == 1 {
            result = times(&result, &base);
        }
    }
    let [re, im] = result.map(Expr::from);
    Some(re + im * unit)
}

fn with_infinity(base: &Expr, exponent: &Expr) -> Expr {
    let indeterminate = || Expr::undefined("this power of infinity has no value; use limit");
    if !exponent.is_infinite() {
        return if exponent.is_negative() {
            Expr::zero()
        } else if exponent.is_positive() && base.is_positive() {
            base.clone()
        } else if exponent.is_positive() && exponent.is_integer() {
            pow(call(Func::Sign, [base]), exponent) * Expr::infinity()
        } else {
            indeterminate()
        };
    }

    let grows = match base.as_number() {
        Some(number) if number.abs() != 1 => number.abs() > 1,
        None if base.is(Constant::E) || base.is(Constant::Pi) || base.is(Constant::Infinity) => {
            true
        }
        _ => return indeterminate(),
    };
    match (exponent.is_positive(), exponent.is_negative()) {
        (false, false) => indeterminate(),
        (upward, _) if upward != grows => Expr::zero(),
        _ if base.is_positive() => Expr::infinity(),
        _ => indeterminate(),
    }
}
