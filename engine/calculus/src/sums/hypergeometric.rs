//! Terms whose quotient `f(k + 1)/f(k)` is a rational function of `k`.

use axiom_algebra::Ring;
use axiom_core::{Expr, Func, Kind, formula, linear_coefficients, mul, pow};
use axiom_poly::{Poly, RatFun};

pub(super) type Polynomial = Poly<RatFun>;

const MAX_SHIFT: i64 = 200;

/// `f(variable + 1)/f(variable)`, as a rational function of the ring's variable that is not zero.
pub(super) fn term_ratio(ring: &mut Ring, f: &Expr, variable: &Expr) -> Option<RatFun> {
    ring.cancelled_to_rational(&quotient(f, variable)?)
        .filter(|ratio| !ratio.is_zero())
}

/// The quotient, with no gamma function or varying exponent left.
pub(super) fn quotient(f: &Expr, k: &Expr) -> Option<Expr> {
    let is_rational = |expr: &Expr| {
        !expr.any(&|node| {
            node.contains(k)
                && (node.as_call().is_some()
                    || node
                        .as_power()
                        .is_some_and(|(_, exponent)| exponent.as_i64().is_none()))
        })
    };

    match f.kind() {
        _ if f.is_free_of(k) => Some(Expr::one()),
        _ if is_rational(f) => Some(f.subs(k, &(k + 1)) / f),
        Kind::Product(factors) => Some(mul(factors
            .iter()
            .map(|factor| quotient(factor, k))
            .collect::<Option<Vec<_>>>()?)),
        Kind::Power([base, exponent]) if base.is_free_of(k) => {
            Some(pow(base, linear_coefficients(exponent, k)?.1))
        }
        Kind::Power([base, exponent]) => Some(pow(quotient(base, k)?, exponent.as_i64()?)),
        Kind::Call(Func::Gamma, parts) => rising(&parts[0], k),
        Kind::Call(Func::Factorial, parts) => rising(&(&parts[0] + 1), k),
        Kind::Call(Func::Binomial, parts) => Some(
            rising(&(&parts[0] + 1), k)?
                / rising(&(&parts[1] + 1), k)?
                / rising(&(&parts[0] - &parts[1] + 1), k)?,
        ),
        _ => None,
    }
}

/// The quotient of `gamma(argument)`.
fn rising(argument: &Expr, k: &Expr) -> Option<Expr> {
    if argument.is_free_of(k) {
        return Some(Expr::one());
    }
    let step = linear_coefficients(argument, k)?
        .1
        .as_i64()
        .filter(|step| step.abs() <= 24)?;
    Some(pow(
        mul((step.min(0)..step.max(0)).map(|offset| argument + offset)),
        step.signum(),
    ))
}

/// Fixes the powers of negative constants at `k = index`, so that `k` can tend to it through real
/// values.
pub(super) fn with_fixed_signs(expr: &Expr, k: &Expr, index: &Expr) -> Expr {
    expr.replace(&mut |node| match node.as_call() {
        Some((Func::Binomial, [u, v])) => Some(formula(
            "gamma(u + 1)/(gamma(v + 1)*gamma(u - v + 1))",
            &[("u", u), ("v", v)],
        )),
        _ => node
            .as_power()
            .filter(|(base, _)| base.is_free_of(k))
            .map(|_| node.subs(k, index)),
    })
}

/// A quotient as `a(k)/b(k)*c(k + 1)/c(k)`.
pub(super) struct NormalForm {
    pub a: Polynomial,
    pub b: Polynomial,
    pub c: RatFun,
}

/// Moves into `c` the factors of the numerator that are shifts of factors of the denominator:
/// forward shifts, which keep `c` a polynomial (Gosper's form), and if asked the backward ones too.
pub(super) fn normal_form(quotient: &RatFun, both_ways: bool) -> NormalForm {
    let (mut a, mut b) = quotient.to_fraction(0);
    let repeated = |polynomial: &Polynomial| {
        polynomial
            .factor()
            .into_iter()
            .flat_map(|(factor, count)| vec![factor; count as usize])
            .collect::<Vec<_>>()
    };

    let (mut below, mut c) = (repeated(&b), RatFun::one());
    for above in repeated(&a) {
        let distance = |other: &Polynomial| {
            let degree = above.degree();
            let offset =
                (above.coefficient(degree - 1) - other.coefficient(degree - 1)) / degree as i64;
            let steps = offset
                .as_number()?
                .to_i64()
                .filter(|steps| steps.abs() <= MAX_SHIFT && (both_ways || *steps >= 0))?;
            (other.shift(&offset) == above).then_some(steps)
        };

        let candidates = below
            .iter()
            .enumerate()
            .filter_map(|(index, other)| Some((index, distance(other)?)));
        let Some((index, steps)) = candidates.min_by_key(|(_, steps)| (*steps < 0, steps.abs()))
        else {
            continue;
        };
        let partner = below.swap_remove(index);
        c = (steps.min(0)..steps.max(0)).fold(c, |c, offset| {
            c * partner
                .shift(&offset.into())
                .to_ratfun(0)
                .pow(steps.signum())
        });
        (a, b) = (a.quo(&above), b.quo(&partner));
    }
    NormalForm { a, b, c }
}
