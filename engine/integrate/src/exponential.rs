//! Integrands built from exponentials, and those that Hermite reduction finishes or makes smaller.

use axiom_algebra::{Tidy, is_rational, tidy};
use axiom_core::{
    Expr, Facts, Func, add, distribute, exp, expand, linear_coefficients, ln, mul, notes, pow,
};

use crate::collect::multiplied_over_kernels;
use crate::fractions::{split_rational, try_sum};
use crate::integrator::Integrator;
use crate::reduction::Hyperexponential;
use crate::substitution::{common_unit, ratio};
use crate::trigonometric::from_sine_and_cosine;

/// Hermite reduction, and then whichever method suits what it leaves.
pub(crate) fn by_reduction(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let mut form = Hyperexponential::of(f, x)?;
    if form.is_locally_rational() {
        let found = integrator.integrate(&form.ring.short_factors(&form.rational), x)?;
        return Some(add(found.terms().iter().map(|term| term * &form.factor)));
    }

    let reduced = form.reduce()?;
    if reduced.is_complete() {
        return Some(form.integrated_part(&reduced));
    }
    if form.is_algebraic() {
        let found = integrator.best_of([true, false], |integrator, is_direct| {
            if is_direct {
                let rest = crate::algebraic::remainder(integrator, &mut form.clone(), &reduced, f)?;
                Some(form.integrated_part(&reduced) + rest)
            } else {
                // A smaller power of x makes the remainder simpler too, and is reduced in its turn.
                crate::substitution::power_of_variable(integrator, f, x)
            }
        });
        // A change of variable keeps the curve and the remainder on it, so after one there is no
        // use in trying more.
        integrator.is_hopeless = found.is_none() && integrator.depth > 1;
        return found;
    }
    if form.is_product_of_powers() {
        // With a symbol in an exponent the factor is transcendental, so by Liouville's theorem an
        // elementary integral would leave no remainder.
        integrator.is_hopeless = true;
        return None;
    }

    let parts = form.remainders(&reduced);
    if reduced.integrated.is_empty() && parts.len() == 1 {
        return over_complex_poles(integrator, f, x);
    }
    let remainder = |part| integrator.integrate(&form.ring.merged_product(part, &form.factor), x);
    let rest = try_sum(&parts, remainder)?;
    Some(form.integrated_part(&reduced) + rest)
}

/// Splits a quadratic denominator at its roots, so that each part is an exponential, sine or cosine
/// integral.
pub(crate) fn over_complex_poles(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let (rational, kernel) = split_rational(f, x);
    linear_coefficients(kernel.children().last()?, x)?;
    let (whole, poles) = crate::polylogarithm::simple_poles(&rational, x)?;
    if !whole.is_zero() || poles.len() < 2 {
        return None;
    }
    try_sum(&poles, |(residue, root)| {
        integrator.integrate(&(residue * &kernel / (x - root)), x)
    })
}

/// Writes the hyperbolic functions of `x` as exponentials, and if asked the trigonometric ones too.
pub(crate) fn as_exponentials(f: &Expr, x: &Expr, trigonometric: bool) -> Expr {
    f.rewrite(&mut |node| {
        let (function, [u]) = node.as_call().filter(|_| node.contains(x))? else {
            return None;
        };
        let unit = if function.is_hyperbolic() {
            Expr::one()
        } else if trigonometric && function.is_trigonometric() {
            Expr::i()
        } else {
            return None;
        };
        let up = exp(distribute(&(&unit * u)));
        let down = exp(distribute(&(-&unit * u)));
        from_sine_and_cosine(function, &((&up - &down) / (2 * &unit)), &((up + down) / 2))
    })
}

/// A linear `theta`, and the expression with each exponential of a linear function written as a
/// power of `t = e^theta`.
pub(crate) fn in_exponential(f: &Expr, x: &Expr, t: &Expr) -> Option<(Expr, Expr)> {
    let is_linear = |node: &Expr| {
        node.as_exp()
            .is_some_and(|exponent| linear_coefficients(exponent, x).is_some())
    };
    let exponents: Vec<Expr> = f
        .find_all(is_linear)
        .iter()
        .map(|node| node.children()[1].clone())
        .collect();
    let slope_of = |exponent: &Expr| linear_coefficients(exponent, x).map(|(_, slope)| slope);
    let mut slope = exponents.iter().try_fold(Expr::zero(), |unit, exponent| {
        common_unit(&unit, &slope_of(exponent)?)
    })?;
    if exponents.iter().all(|exponent| exponent.looks_negative()) != slope.looks_negative() {
        slope = -slope;
    }

    let first = exponents.first()?;
    let theta = tidy(
        &distribute(&(first / Expr::from(ratio(&slope_of(first)?, &slope)?))),
        Tidy::In(x),
    );
    let g = f.rewrite(&mut |node| {
        let count = Expr::from(ratio(&slope_of(node.as_exp()?)?, &slope)?);
        Some(pow(t, &count) * exp(expand(&(node.as_exp()? - &count * &theta))))
    });
    Some((theta, g))
}

/// `t = exp(theta)`, for an integrand that depends on `x` only through powers of that.
pub(crate) fn by_substitution(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let t = integrator.variable(Facts::POSITIVE);
    let (theta, g) = in_exponential(&as_exponentials(f, x, false), x, &t)?;
    if g.contains(x) || theta.contains(&Expr::i()) {
        return None;
    }

    let (_, slope) = linear_coefficients(&theta, x)?;
    let mut g = g / (&t * &slope);
    if is_rational(&g, &t) {
        g = tidy(&g, Tidy::In(&t));
    }
    let found = integrator.integrate(&g, &t)?;
    notes::step("substitute", &t, &exp(&theta));
    Some(found.subs(&ln(&t), &theta).subs(&t, &exp(theta)))
}

/// Sines and cosines as complex exponentials, or hyperbolic functions as real ones.
pub(crate) fn by_euler_formula(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let is_sinusoid = |factor: &Expr| {
        let (base, exponent) = factor.base_and_exponent();
        base.as_call().is_some_and(|(function, _)| {
            function.is_hyperbolic() || matches!(function, Func::Sin | Func::Cos)
        }) && exponent.as_i64().is_some_and(|count| count > 0)
    };
    let (sinusoids, rest): (Vec<_>, Vec<_>) = f.factors().iter().cloned().partition(is_sinusoid);
    if sinusoids.is_empty()
        || rest
            .iter()
            .any(|factor| factor.calls(Func::is_trigonometric))
    {
        return None;
    }
    let rest = mul(rest);
    let sum = multiplied_over_kernels(&as_exponentials(&mul(sinusoids), x, true), x);
    integrator.integrate(&add(sum.terms().iter().map(|term| term * &rest)), x)
}
