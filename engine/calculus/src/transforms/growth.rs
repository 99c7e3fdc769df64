//! How fast a function may grow, which says where its Laplace integral converges.
//!
//! A rate is a `c` with `f = O(exp((c + ε)*t))` for every positive `ε`. Rates add in a product, and
//! the largest counts in a sum. For `t*exp(-t)*cosh(3*t)` they are 0, -1 and 3, which gives
//! `s > 2`.

use axiom_algebra::is_nonnegative;
use axiom_core::{
    Expr, Facts, Func, Kind, abs, call, distribute, linear_coefficients, ln, notes,
    real_and_imaginary,
};
use axiom_series::{Side, limit};

/// Rates, of which the largest bounds the growth of `f`. There are none if it decays faster than
/// every exponential. `None` if no bound is found.
pub(super) fn rates(f: &Expr, t: &Expr) -> Option<Vec<Expr>> {
    let found = by_structure(f, t).or_else(|| by_limit(&ln(abs(f)), t))?;
    let mut largest: Vec<Expr> = Vec::new();
    for rate in found {
        if !largest.iter().any(|other| is_nonnegative(&(other - &rate))) {
            largest.retain(|other| !is_nonnegative(&(&rate - other)));
            largest.push(rate);
        }
    }
    Some(largest)
}

fn by_structure(f: &Expr, t: &Expr) -> Option<Vec<Expr>> {
    let slow = vec![Expr::zero()];
    match f.kind() {
        _ if f.is_free_of(t) || f == t => Some(slow),
        Kind::Sum(terms) => of_each(terms, t),
        Kind::Product(factors) => factors.iter().try_fold(slow, |totals, factor| {
            let own = rates(factor, t)?;
            let pairs = totals
                .iter()
                .flat_map(|total| own.iter().map(move |rate| total + rate));
            Some(pairs.collect())
        }),
        Kind::Power([base, exponent]) if base.is_free_of(t) => {
            let logarithm = if base.is_positive() {
                real_part(exponent) * ln(base)
            } else if exponent.is_real() {
                exponent * ln(abs(base))
            } else {
                real_part(&(exponent * ln(base)))
            };
            by_limit(&logarithm, t)
        }
        Kind::Power([base, exponent]) if exponent.is_free_of(t) => {
            if is_algebraic(base, t) {
                return Some(slow);
            }
            if !exponent.is_positive() {
                return None;
            }
            Some(rates(base, t)?.iter().map(|rate| rate * exponent).collect())
        }
        Kind::Call(function, arguments) => of_call(*function, arguments, t),
        // The transform of an unknown function is a name, which has its own domain.
        Kind::Unknown(..) => Some(Vec::new()),
        _ => None,
    }
}

fn of_each<'a>(parts: impl IntoIterator<Item = &'a Expr>, t: &Expr) -> Option<Vec<Expr>> {
    let each: Option<Vec<_>> = parts.into_iter().map(|part| rates(part, t)).collect();
    Some(each?.concat())
}

fn of_call(function: Func, arguments: &[Expr], t: &Expr) -> Option<Vec<Expr>> {
    use Func::*;
    let last = arguments.last()?;
    let size_of_slope = |part: Expr| Some(vec![abs(slope(&part, t)?)]);
    match function {
        Dirac => Some(Vec::new()),
        Heaviside | Sign | Ln => Some(vec![Expr::zero()]),
        Erf | Erfc | Atan | Tanh | FresnelS | FresnelC
            if last.is_real() || is_algebraic(last, t) && last.is_free_of(&Expr::i()) =>
        {
            Some(vec![Expr::zero()])
        }
        Sin | Cos | BesselJ | Si | Ci => size_of_slope(imaginary_part(last)),
        Sinh | Cosh | BesselI | Shi | Chi => size_of_slope(real_part(last)),
        Ei => by_limit(&real_part(last), t),
        Abs | Min | Max => of_each(arguments, t),
        Floor | Ceil | Mod => of_each([last, &Expr::one()], t),
        Piecewise => of_each(arguments.chunks(2).filter_map(<[Expr]>::last), t),
        // The real part of a root is at most 1 plus the largest ratio of coefficients (Cauchy).
        RootSum => {
            let dense = axiom_core::coefficients(&arguments[0], &arguments[1])?;
            let leading = dense.last()?;
            Some(dense.iter().map(|part| abs(part / leading) + 1).collect())
        }
        _ => None,
    }
}

fn is_algebraic(expr: &Expr, t: &Expr) -> bool {
    !expr.any(&|node| match node.as_power() {
        Some((_, exponent)) => exponent.contains(t),
        None => node.as_call().is_some() && node.contains(t),
    })
}

fn real_part(expr: &Expr) -> Expr {
    real_and_imaginary(expr).map_or_else(|| by_terms(Func::Re, expr), |(re, _)| re)
}

fn imaginary_part(expr: &Expr) -> Expr {
    real_and_imaginary(expr).map_or_else(|| by_terms(Func::Im, expr), |(_, im)| im)
}

/// The real or imaginary part, with the real factors of each term outside.
fn by_terms(part: Func, expr: &Expr) -> Expr {
    axiom_core::add(distribute(expr).terms().iter().map(|term| {
        let (real, rest) = term.partition_factors(Expr::is_real);
        real * call(part, [rest])
    }))
}

/// The limit of `expr/t`, if it is finite.
fn slope(expr: &Expr, t: &Expr) -> Option<Expr> {
    by_limit(expr, t)?.pop()
}

/// The rate of `exp(logarithm)`.
fn by_limit(logarithm: &Expr, t: &Expr) -> Option<Vec<Expr>> {
    if logarithm.is_free_of(t) {
        return Some(vec![Expr::zero()]);
    }
    if let Some((_, slope)) = linear_coefficients(logarithm, t) {
        return Some(vec![slope]);
    }
    let x = Expr::dummy("t", Facts::POSITIVE);
    let ratio = logarithm.subs(t, &x) / &x;
    let rate = notes::quietly(|| limit(&ratio, &x, &Expr::infinity(), Side::Both)).ok()?;
    if !rate.has_infinity() {
        return Some(vec![rate]);
    }
    rate.is_negative().then(Vec::new)
}
