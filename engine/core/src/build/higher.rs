//! Exact values of the elliptic integrals and of the functions of the hypergeometric kind.

use super::pole;
use super::special::{MAX_UNFOLDED, is_pole_of_gamma};
use crate::{
    Expr, Func, Number, add, call, exp, factorial, gamma, hypergeom, pow, rising_factorial, sqrt,
};

/// The value as a degree that is small enough to write a polynomial out.
fn as_degree(value: &Expr) -> Option<i64> {
    value
        .as_i64()
        .filter(|degree| (0..=MAX_UNFOLDED).contains(degree))
}

/// Where a parameter vanishes, or the amplitude is a multiple of a right angle.
pub(crate) fn elliptic(function: Func, arguments: &[Expr]) -> Option<Expr> {
    use Func::*;
    let by_formula = |text| Some(function.instantiate(text, arguments));
    let (complete, phi) = match (function, arguments) {
        (EllipticPi, [n, m]) if n.is_one() || m.is_one() => return Some(pole()),
        (EllipticPi, [n, _]) if n.is_zero() => return by_formula("elliptic_k(m)"),
        (EllipticPi, [_, m]) if m.is_zero() => return by_formula("pi/(2*sqrt(1 - n))"),
        (EllipticPi, [n, m]) if n == m => return by_formula("elliptic_e(m)/(1 - m)"),
        (EllipticF | IncompleteE, [phi, m]) if m.is_zero() => return Some(phi.clone()),
        (IncompletePi, [n, ..]) if n.is_zero() => return by_formula("elliptic_f(phi, m)"),
        (EllipticF, [phi, _]) => (EllipticK, phi),
        (IncompleteE, [phi, _]) => (EllipticE, phi),
        (IncompletePi, [_, phi, _]) => (EllipticPi, phi),
        _ => return None,
    };

    let (before, m) = (
        &arguments[..arguments.len() - 2],
        &arguments[arguments.len() - 1],
    );
    if phi.is_zero() {
        return Some(Expr::zero());
    }
    if phi.is_constant()
        && let Some(quarters) = (2 * phi / Expr::pi()).as_i64()
    {
        return Some(quarters * call(complete, before.iter().chain([m])));
    }
    phi.looks_negative()
        .then(|| -call(function, before.iter().chain([&-phi, m])))
}

/// Kummer's and Whittaker's functions and `expint`, where they are elementary or at zero.
pub(crate) fn confluent(function: Func, arguments: &[Expr]) -> Option<Expr> {
    let half = Expr::from(Number::HALF);
    match (function, arguments) {
        (Func::HyperU, [a, b, z]) => kummer_u(a, b, z),
        (Func::ExpInt, [n, z]) if z.is_zero() => (n - 1).is_positive().then(|| 1 / (n - 1)),
        (Func::ExpInt, [n, z]) => {
            let degree = as_degree(&-n)?;
            let term = |k: i64| rising_factorial(&(degree - k + 1).into(), k) * pow(z, -k - 1);
            Some(exp(-z) * add((0..=degree).map(term)))
        }
        (Func::WhittakerM, [_, m, z]) if z.is_zero() => (m + half).is_positive().then(Expr::zero),
        (Func::WhittakerW, [_, m, z]) if z.is_zero() => {
            ((&half + m).is_positive() && (half - m).is_positive()).then(Expr::zero)
        }
        _ => {
            let is_special = |called: Func| called.is_hypergeometric() || called == Func::HyperU;
            function
                .definition(arguments)
                .filter(|value| !value.calls(is_special))
        }
    }
}

/// DLMF 13.2.7, 13.2.8 and 13.2(iii).
fn kummer_u(a: &Expr, b: &Expr, z: &Expr) -> Option<Expr> {
    if let Some(degree) = as_degree(&-a) {
        let term = |k: i64| {
            let sign = pow(-1, degree - k);
            sign * call(Func::Binomial, [degree, k])
                * rising_factorial(&(b + k), degree - k)
                * pow(z, k)
        };
        return Some(add((0..=degree).map(term)));
    }
    let reflected = a - b + 1;
    if z.is_zero() {
        return (1 - b).is_positive().then(|| {
            if is_pole_of_gamma(&reflected) {
                Expr::zero()
            } else {
                gamma(1 - b) / gamma(reflected)
            }
        });
    }
    as_degree(&-&reflected)?;
    Some(pow(z, 1 - b) * kummer_u(&reflected, &(2 - b), z)?)
}

/// Where Appell's function is one of a single variable (DLMF 16.16.1 and 16.13.1).
pub(crate) fn appell(_: Func, arguments: &[Expr]) -> Option<Expr> {
    let [a, b1, b2, c, x, y] = arguments else {
        return None;
    };
    let gauss = |b: &Expr, z: &Expr| hypergeom(&[a.clone(), b.clone()], std::slice::from_ref(c), z);
    if a.is_zero() || y.is_zero() || b2.is_zero() {
        return Some(gauss(b1, x));
    }
    if x.is_zero() || b1.is_zero() {
        return Some(gauss(b2, y));
    }
    if x == y {
        return Some(gauss(&(b1 + b2), x));
    }
    if a == c && !is_pole_of_gamma(c) {
        return Some(pow(1 - x, -b1) * pow(1 - y, -b2));
    }

    // At 1, Gauss's theorem sums over one index.
    let (unit, b, z) = if x.is_one() { (b1, b2, y) } else { (b2, b1, x) };
    if (x.is_one() || y.is_one()) && (c - a - unit).is_positive() && (c - unit).is_positive() {
        return Some(
            gauss(unit, &Expr::one()) * hypergeom(&[a.clone(), b.clone()], &[c - unit], z),
        );
    }
    None
}

/// Ferrers' functions of whole degree and order (DLMF 14.7).
pub(crate) fn legendre(function: Func, arguments: &[Expr]) -> Option<Expr> {
    let [n, m, z] = arguments else { return None };
    if function == Func::LegendreQ {
        let degree = as_degree(n).filter(|&degree| m.is_zero() && degree <= 64)?;
        let p = |degree: i64| call(Func::LegendreP, [&degree.into(), m, z]);
        let polynomial = add((1..=degree).map(|k| p(k - 1) * p(degree - k) / k));
        return Some(p(degree) * call(Func::Atanh, [z]) - crate::distribute(&polynomial));
    }
    if z.is_one() && m.is_integer() && (m.is_zero() || m.is_nonzero()) {
        return Some(i64::from(m.is_zero()).into());
    }

    let degree = as_degree(n).or_else(|| as_degree(&(-n - 1)))?;
    let order = m.as_i64().filter(|&order| order >= -degree)?;
    if order > degree {
        return Some(Expr::zero());
    }
    let size = order.abs();
    let term = |k: i64| {
        let power = degree - size - 2 * k;
        pow(-1, k) * factorial(2 * degree - 2 * k) * pow(z, power)
            / (factorial(k) * factorial(degree - k) * factorial(power) * pow(2, degree))
    };
    let scale = if order < 0 {
        factorial(degree - size) / factorial(degree + size)
    } else {
        pow(-1, size)
    };
    let polynomial = add((0..=(degree - size) / 2).map(|k| &scale * term(k)));
    Some(polynomial * pow(sqrt(1 - pow(z, 2)), size))
}

/// The Laguerre polynomials (DLMF 18.5.12).
pub(crate) fn laguerre(_: Func, arguments: &[Expr]) -> Option<Expr> {
    let [n, a, z] = arguments else { return None };
    // Here the definition is zero times a pole (DLMF 13.2.5).
    if let Some(shift @ 1..) = as_degree(&-a)
        && n.as_number().is_some_and(|n| !n.is_integer())
    {
        let raised = call(Func::Laguerre, [&(n - shift), &-a, z]);
        return Some(pow(z, shift) * raised / rising_factorial(&-n, shift));
    }
    let degree = as_degree(n)?;
    let term = |k: i64| {
        rising_factorial(&(a + k + 1), degree - k) * pow(-z, k)
            / (factorial(degree - k) * factorial(k))
    };
    Some(add((0..=degree).map(term)))
}

/// For the order 1/2, the Bessel functions are a sine and a cosine over a root.
pub(crate) fn bessel_zero(function: Func, arguments: &[Expr]) -> Option<Expr> {
    let [order, k] = arguments else { return None };
    if order.as_number() != Some(&Number::HALF) || !k.is_integer() || !k.is_positive() {
        return None;
    }
    Some(
        Expr::pi()
            * if function == Func::BesselJZero {
                k.clone()
            } else {
                k - order
            },
    )
}
