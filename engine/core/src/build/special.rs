//! Exact values of the special functions.

use rug::Integer;

use super::elementary::without_i;
use super::{by_parity, pole};
use crate::{Constant, Expr, Func, Number, add, budget, call, exp, formula, ln, mul, pow, sqrt};

/// Past this size an exact value is longer than the call that it replaces.
pub(super) const MAX_UNFOLDED: i64 = 1000;

pub(super) fn is_pole_of_gamma(argument: &Expr) -> bool {
    argument.is_integer() && argument.is_nonpositive()
}

pub(crate) fn factorial(argument: &Expr) -> Option<Expr> {
    if is_pole_of_gamma(&(argument + 1)) {
        return Some(Expr::undefined("a negative integer has no factorial"));
    }
    gamma_of_rational(&(argument.as_number()? + 1)).or_else(|| Some(crate::gamma(argument + 1)))
}

pub(crate) fn gamma(argument: &Expr) -> Option<Expr> {
    if is_pole_of_gamma(argument) {
        return Some(pole());
    }
    gamma_of_rational(argument.as_number()?)
}

pub(crate) fn digamma(argument: &Expr) -> Option<Expr> {
    if is_pole_of_gamma(argument) {
        return Some(pole());
    }
    polygamma_of_rational(0, argument.as_number()?)
}

pub(crate) fn polygamma(order: &Expr, argument: &Expr) -> Option<Expr> {
    if is_pole_of_gamma(argument) {
        return Some(pole());
    }
    match order.as_i64()? {
        0 => Some(call(Func::Digamma, [argument])),
        order @ 1..MAX_UNFOLDED => polygamma_of_rational(order, argument.as_number()?),
        _ => None,
    }
}

/// `erf(i*u) = i*erfi(u)` and `Si(i*u) = i*Shi(u)`, and both the other way round.
pub(crate) fn of_imaginary_argument(function: Func, arguments: &[Expr]) -> Option<Expr> {
    if let Some(reflected) = by_parity(function, &arguments[0]) {
        return Some(reflected);
    }
    let partner = match function {
        Func::Erf => Func::Erfi,
        Func::Erfi => Func::Erf,
        Func::Si => Func::Shi,
        Func::Shi => Func::Si,
        _ => return None,
    };
    Some(Expr::i() * call(partner, [without_i(&arguments[0])?]))
}

fn gamma_of_rational(argument: &Number) -> Option<Expr> {
    if argument.is_integer() {
        let count = (argument - 1)
            .to_i64()
            .map_or(u64::MAX, |count| count as u64);
        // A factorial too large to hold stays a call, so that quotients of them and their
        // logarithms can be found.
        return (count <= 2_000_000).then(|| Number::factorial(count).into());
    }

    // The recurrence leads back to an argument between 0 and 1.
    let shift = argument
        .floor()
        .to_i64()
        .filter(|shift| shift.abs() <= MAX_UNFOLDED)?;
    let fraction = argument - shift;
    let seed = if fraction == Number::HALF {
        sqrt(Expr::pi())
    } else if shift == 0 {
        return None;
    } else {
        crate::gamma(&fraction)
    };
    let steps = (shift.min(0)..shift.max(0))
        .fold(Number::ONE, |product, step| product * (&fraction + step));
    Some(seed * Expr::from(steps.pow(shift.signum())))
}

pub(crate) fn binomial(top: &Expr, bottom: &Expr) -> Option<Expr> {
    if let (Some(n), Some(k)) = (top.as_number(), bottom.as_number())
        && k.is_integer()
    {
        return binomial_of_rational(n, k).map(Expr::from);
    }
    match (bottom.as_i64(), (top - bottom).as_i64()) {
        (Some(0), _) => Some(Expr::one()),
        (Some(1), _) => Some(top.clone()),
        (_, Some(0)) if !top.is_negative() => Some(Expr::one()),
        (Some(..0), _) => Some(Expr::zero()),
        _ => None,
    }
}

/// For a whole `k`.
fn binomial_of_rational(n: &Number, k: &Number) -> Option<Number> {
    let is_natural = n.is_integer() && !n.is_negative();
    if k.is_negative() || is_natural && k > n {
        return Some(Number::ZERO);
    }
    if n.is_integer() && !is_natural {
        let size = binomial_of_rational(&(k - n - 1), k)?;
        return Some(if k.is_even() { size } else { -size });
    }

    let k = if is_natural {
        k.clone().min(n - k)
    } else {
        k.clone()
    };
    // For a whole `n` the value is at most `(e*(1 + |n|/k))^k`, and for a natural one `2^n`.
    let bits_per_factor = match n.is_integer() {
        true => (n.abs() / (&k + 1)).floor().bits() + 2,
        false => (n.abs() / (&k + 1)).bits().min(n.bits()),
    };
    let most = if is_natural {
        n.to_f64()
    } else {
        f64::INFINITY
    };
    budget::reserve_bits(most.min(k.to_f64() * bits_per_factor as f64));
    let count = k.to_i64()?;
    Some(match n.to_integer() {
        // With both in words, GMP builds the value from its prime factors.
        Some(n) if let Some(n) = n.to_u32() => {
            rug::Integer::from(rug::Integer::binomial_u(n, count as u32)).into()
        }
        Some(n) => n.binomial(count as u32).into(),
        None => (0..count).fold(Number::ONE, |product, step| {
            product * (n - step) / (step + 1)
        }),
    })
}

/// At zero, and for the order 1/2 and small whole orders.
pub(crate) fn upper_gamma(order: &Expr, point: &Expr) -> Option<Expr> {
    if point.is_zero() {
        return if order.is_nonpositive() {
            Some(pole())
        } else {
            order.is_positive().then(|| crate::gamma(order))
        };
    }
    if order.as_number() == Some(&Number::HALF) {
        return Some(formula("sqrt(pi)*erfc(sqrt(z))", &[("z", point)]));
    }
    let order = order.as_i64().filter(|order| (1..=32).contains(order))? as u64;
    let term = |k: u64| {
        Expr::from(Number::factorial(order - 1) / Number::factorial(k)) * pow(point, k as i64)
    };
    Some(exp(-point) * add((0..order).map(term)))
}

/// At multiples of 1/2, and for the digamma function also of 1/3, 1/4 and 1/6, by the recurrence
/// from (0, 1].
fn polygamma_of_rational(order: i64, argument: &Number) -> Option<Expr> {
    let shift = (argument.ceil() - 1)
        .to_i64()
        .filter(|shift| shift.abs() <= MAX_UNFOLDED)?;
    let start = argument - shift;
    let scale = Number::MINUS_ONE.pow(order) * Number::factorial(order as u64);

    let seed = match (order, start.small()?) {
        (0, fraction) => {
            let offset = match fraction {
                (1, 1) => "0",
                (1, 2) => "2*ln(2)",
                (1, 3) => "3*ln(3)/2 + pi*sqrt(3)/6",
                (2, 3) => "3*ln(3)/2 - pi*sqrt(3)/6",
                (1, 4) => "3*ln(2) + pi/2",
                (3, 4) => "3*ln(2) - pi/2",
                (1, 6) => "2*ln(2) + 3*ln(3)/2 + pi*sqrt(3)/2",
                (5, 6) => "2*ln(2) + 3*ln(3)/2 - pi*sqrt(3)/2",
                _ => return None,
            };
            -formula(offset, &[]) - Expr::from(Constant::EulerGamma)
        }
        (_, (1, 1)) => Expr::from(-&scale) * call(Func::Zeta, [order + 1]),
        (_, (1, 2)) => {
            Expr::from(-&scale * (Number::from(2).pow(order + 1) - 1))
                * call(Func::Zeta, [order + 1])
        }
        (1, (1, 4)) => formula("pi^2 + 8*catalan", &[]),
        (1, (3, 4)) => formula("pi^2 - 8*catalan", &[]),
        _ => return None,
    };

    let steps = (shift.min(0)..shift.max(0)).fold(Number::ZERO, |sum, step| {
        sum + (&start + step).pow(-order - 1)
    });
    Some(seed + Expr::from(scale * steps * shift.signum()))
}

/// The Bernoulli number `B(index)`, with `B(1) = -1/2`, through the tangent numbers (Brent and
/// Harvey, 2011).
pub fn bernoulli(index: u64) -> Number {
    match index {
        0 => return Number::ONE,
        1 => return -Number::HALF,
        _ if index % 2 == 1 => return Number::ZERO,
        _ => budget::charge(index.saturating_mul(index).saturating_mul(1 + index / 256) / 8),
    }

    let half = index as usize / 2;
    let mut tangent = vec![Integer::from(1); half + 1];
    for k in 2..=half {
        tangent[k] = Integer::from(&tangent[k - 1] * (k as u64 - 1));
    }
    for k in 2..=half {
        for j in k..=half {
            let earlier = Integer::from(&tangent[j - 1] * (j - k) as u64);
            tangent[j] *= (j - k + 2) as u64;
            tangent[j] += earlier;
        }
    }

    let power = Number::from(2).pow(index as i64);
    Number::MINUS_ONE.pow(half as i64 - 1) * Number::from(tangent.swap_remove(half)) * index as i64
        / (&power * (&power - 1))
}

/// At the negative integers and the even ones, from Bernoulli numbers.
pub(crate) fn zeta(argument: &Expr) -> Option<Expr> {
    let argument = argument.as_i64()?;
    match argument {
        _ if argument.abs() > MAX_UNFOLDED => None,
        ..0 => Some((-bernoulli((1 - argument) as u64) / (1 - argument)).into()),
        _ if argument % 2 == 0 => {
            let size = bernoulli(argument as u64).abs() / Number::factorial(argument as u64) / 2;
            Some(mul([size.into(), pow(2 * Expr::pi(), argument)]))
        }
        _ => None,
    }
}

pub(crate) fn polylog(order: &Expr, point: &Expr) -> Option<Expr> {
    if point.is_zero() {
        return Some(Expr::zero());
    }
    let text = match (order.as_i64()?, point.as_number().and_then(Number::small)) {
        (1, _) => return Some(-ln(1 - point)),
        (0, _) => "z/(1 - z)",
        (-1, _) => "z/(1 - z)^2",
        (..0, Some((1, 1))) => return Some(pole()),
        (_, Some((1, 1))) => "zeta(s)",
        (_, Some((-1, 1))) => "(2^(1 - s) - 1)*zeta(s)",
        (order, _) if point.is_constant() => return super::polylog::at_special_point(order, point),
        _ => return None,
    };
    Some(formula(text, &[("s", order), ("z", point)]))
}

/// `W(w*e^w) = w` for rational `w` on the right branch.
pub(crate) fn lambert(function: Func, arguments: &[Expr]) -> Option<Expr> {
    let argument = &arguments[0];
    let is_lower_branch = match arguments.get(1) {
        Some(branch) if branch.is_zero() => return Some(call(function, [argument])),
        branch => branch.is_some(),
    };
    if argument.is_zero() {
        return Some(if is_lower_branch {
            pole()
        } else {
            Expr::zero()
        });
    }

    let (w, rest) = argument.split_coefficient();
    let on_branch = if is_lower_branch { w <= -1 } else { w >= -1 };
    (on_branch && w.bits() < 32 && rest == exp(&w)).then(|| w.into())
}

/// The values at zero, and the reflection of a negative whole order.
pub(crate) fn bessel(function: Func, arguments: &[Expr]) -> Option<Expr> {
    use Func::*;
    let (order, point) = (&arguments[0], &arguments[1]);
    if point.is_zero() {
        return match function {
            BesselY | BesselK => Some(pole()),
            _ if order.is_zero() => Some(Expr::one()),
            _ => (order.is_positive() || order.is_integer() && order.is_nonzero()).then(Expr::zero),
        };
    }
    let whole = order.as_i64().filter(|&whole| whole < 0)?;
    let mirrored = call(function, [&-order, point]);
    Some(if matches!(function, BesselJ | BesselY) && whole % 2 != 0 {
        -mirrored
    } else {
        mirrored
    })
}
