//! Exact values of logarithms, real roots and hyperbolic functions, and of all functions at infinity.

use super::radical;
use crate::{Constant, Expr, Func, Number, call, formula, ln, pow};

pub(super) fn logarithm(argument: &Expr) -> Option<Expr> {
    if argument.is(Constant::E) {
        return Some(Expr::one());
    }
    if let Some(number) = argument.as_number() {
        return match number {
            _ if number.is_zero() => Some(Expr::undefined("the logarithm of zero has no value")),
            _ if number.is_one() => Some(Expr::zero()),
            _ if number.is_negative() => Some(ln(-number) + Expr::pi() * Expr::i()),
            _ if number.numerator() == 1 => Some(-ln(number.recip())),
            _ if number.is_integer() && number.numerator().is_perfect_power() => {
                let parts = radical::split(number.numerator());
                let degree = parts.iter().fold(Number::ZERO, |common, (_, times)| {
                    common.gcd(&Number::from(*times))
                });
                (!degree.is_one()).then(|| Expr::from(&degree) * ln(pow(argument, degree.recip())))
            }
            _ => None,
        };
    }
    if let Some((base, exponent)) = argument.as_power() {
        return (base.is_positive() && base.is_constant() && exponent.is_real())
            .then(|| exponent * ln(base));
    }
    match argument.coefficient_and_factors() {
        (scale, [unit]) if unit.is(Constant::I) => {
            Some(ln(scale.abs()) + unit * Expr::pi() * (scale.sign() as i64) / 2)
        }
        _ if argument.is_constant() && argument.is_negative() => {
            Some(ln(-argument) + Expr::pi() * Expr::i())
        }
        _ => None,
    }
}

pub(super) fn real_root(argument: &Expr, degree: &Expr) -> Option<Expr> {
    let number = degree.as_number()?;
    match argument {
        _ if number.is_zero() => Some(Expr::undefined("a root of degree zero has no value")),
        _ if argument.is_nonnegative()
            || number.is_even()
            || !number.is_integer()
            || number.abs() == 1 =>
        {
            Some(pow(argument, number.recip()))
        }
        _ if argument.is_negative() => Some(-pow(-argument, number.recip())),
        _ => {
            let (base, exponent) = argument.as_power()?;
            (base.is_real() && (exponent / degree).is_integer())
                .then(|| pow(base, exponent / degree))
        }
    }
}

/// `u`, if the argument is `i*u` with an `i` in every term.
pub(super) fn without_i(argument: &Expr) -> Option<Expr> {
    let has_unit = |term: &Expr| term.factors().iter().any(|factor| factor.is(Constant::I));
    argument
        .terms()
        .iter()
        .all(has_unit)
        .then(|| crate::add(argument.terms().iter().map(|term| -term * Expr::i())))
}

pub(super) fn hyperbolic(function: Func, argument: &Expr) -> Option<Expr> {
    use Func::*;
    if argument.is_zero() {
        return Some(match function {
            Sinh | Tanh => Expr::zero(),
            Cosh | Sech => Expr::one(),
            _ => Expr::undefined("division by zero"),
        });
    }
    if argument.looks_negative() {
        let mirrored = call(function, [-argument]);
        return Some(if matches!(function, Cosh | Sech) {
            mirrored
        } else {
            -mirrored
        });
    }
    let by_function = |texts: [&'static str; 6], u: &Expr| {
        formula(texts[function as usize - Sinh as usize], &[("u", u)])
    };
    if let Some(u) = without_i(argument) {
        return Some(by_function(
            [
                "i*sin(u)",
                "cos(u)",
                "i*tan(u)",
                "-i*cot(u)",
                "sec(u)",
                "-i*csc(u)",
            ],
            &u,
        ));
    }
    let (inner, [u]) = argument.as_call()? else {
        return None;
    };
    let texts = match inner {
        _ if function.inverse() == Some(inner) => return Some(u.clone()),
        Asinh => [
            "u",
            "sqrt(1+u^2)",
            "u/sqrt(1+u^2)",
            "sqrt(1+u^2)/u",
            "1/sqrt(1+u^2)",
            "1/u",
        ],
        Atanh => [
            "u/sqrt(1-u^2)",
            "1/sqrt(1-u^2)",
            "u",
            "1/u",
            "sqrt(1-u^2)",
            "sqrt(1-u^2)/u",
        ],
        Acosh => [
            "sqrt(u-1)*sqrt(u+1)",
            "u",
            "sqrt(u-1)*sqrt(u+1)/u",
            "u/sqrt(u-1)/sqrt(u+1)",
            "1/u",
            "1/sqrt(u-1)/sqrt(u+1)",
        ],
        Ln if u.as_number().is_some() => [
            "(u-1/u)/2",
            "(u+1/u)/2",
            "(u^2-1)/(u^2+1)",
            "(u^2+1)/(u^2-1)",
            "2/(u+1/u)",
            "2/(u-1/u)",
        ],
        _ => return None,
    };
    Some(by_function(texts, u))
}

pub(super) fn inverse_hyperbolic(function: Func, argument: &Expr) -> Option<Expr> {
    use Func::*;
    match (function, argument.as_i64()) {
        (Asinh | Atanh, Some(0)) | (Acosh | Asech, Some(1)) => Some(Expr::zero()),
        (Atanh | Acoth, Some(1 | -1)) | (Asech | Acsch, Some(0)) => {
            Some(Expr::undefined("the function has a pole here"))
        }
        (Acosh | Acoth, Some(0)) => Some(Expr::i() * Expr::pi() / 2),
        (Acosh | Asech, Some(-1)) => Some(Expr::i() * Expr::pi()),
        (Asinh | Atanh | Acoth | Acsch, _) if argument.looks_negative() => {
            Some(-call(function, [-argument]))
        }
        _ => {
            let inner = argument
                .argument_of(function.inverse()?)
                .filter(|inner| inner.is_real())?;
            Some(if matches!(function, Acosh | Asech) {
                crate::abs(inner)
            } else {
                inner.clone()
            })
        }
    }
}

pub(super) fn at_infinity(function: Func, arguments: &[Expr]) -> Expr {
    use Func::*;
    let [above, below] = match function {
        Abs | Cosh => ["inf", "inf"],
        Sinh | Asinh | Floor | Ceil | Erfi | Shi | Re | Conj => ["inf", "-inf"],
        Ln | Acosh | Gamma | Factorial | Digamma | Li | Chi | LambertW => ["inf", ""],
        Atan | Si => ["pi/2", "-pi/2"],
        Asec => ["pi/2", "pi/2"],
        Tanh | Coth | Erf | Sign => ["1", "-1"],
        Acot | Acsc | Sech | Csch | Acoth | Acsch | Im | Dirac | AiryAi => ["0", "0"],
        Erfc => ["0", "2"],
        Heaviside => ["1", "0"],
        Ei => ["inf", "0"],
        Ci => ["0", ""],
        Zeta => ["1", ""],
        FresnelS | FresnelC => ["1/2", "-1/2"],
        _ => ["", ""],
    };
    match arguments {
        [only] if only.is_positive() && !above.is_empty() => formula(above, &[]),
        [only] if only.is_negative() && !below.is_empty() => formula(below, &[]),
        _ => Expr::undefined("the function has no value at infinity; use limit"),
    }
}
