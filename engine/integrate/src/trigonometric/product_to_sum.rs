//! Products of sines and cosines as sums, and a single one times a factor that Hermite reduction
//! handles.
//!
//! `sin(x)*cos(3*x)` is `(sin(4*x) - sin(2*x))/2`. A *sinusoid* here is a sine or a cosine,
//! circular or hyperbolic.

use axiom_algebra::{Tidy, multiplied_out, tidy};
use axiom_core::{Expr, Facts, Func, add, call, distribute, exp, mul, real_and_imaginary};
use axiom_poly::RatFun;

use crate::collect::multiplied_over_kernels;
use crate::fractions::try_sum;
use crate::integrator::Integrator;
use crate::reduction::Hyperexponential;

/// The function, argument and power of a factor that is a positive whole power of a sine or cosine.
fn as_sinusoid<'a>(factor: &'a Expr, x: &Expr) -> Option<(Func, &'a Expr, i64)> {
    let (base, exponent) = factor.base_and_exponent();
    let (function @ (Func::Sin | Func::Cos | Func::Sinh | Func::Cosh), [argument]) =
        base.as_call().filter(|_| base.contains(x))?
    else {
        return None;
    };
    Some((
        function,
        argument,
        exponent.as_i64().filter(|power| (1..=60).contains(power))?,
    ))
}

/// Multiplies a sum of single sinusoids by one more, `function(v)`.
fn times_sinusoid(sum: &Expr, function: Func, v: &Expr, x: &Expr) -> Expr {
    let (sine, cosine, e) = if function.is_hyperbolic() {
        (Func::Sinh, Func::Cosh, -1)
    } else {
        (Func::Sin, Func::Cos, 1)
    };

    let product = |term: &Expr| {
        let is_kin = |factor: &&Expr| {
            as_sinusoid(factor, x).is_some_and(|(other, ..)| other == sine || other == cosine)
        };
        let Some((factor, (other, u, _))) = term
            .factors()
            .iter()
            .find(is_kin)
            .and_then(|factor| Some((factor, as_sinusoid(factor, x)?)))
        else {
            return term * call(function, [v]);
        };
        let (kind, of_sum, of_difference) = match (other == sine, function == sine) {
            (true, true) => (cosine, -e, e),
            (true, false) => (sine, 1, 1),
            (false, true) => (sine, 1, -1),
            (false, false) => (cosine, 1, 1),
        };
        let rest = term / factor / 2;
        &rest * of_sum * call(kind, [distribute(&(u + v))])
            + rest * of_difference * call(kind, [distribute(&(u - v))])
    };
    add(sum.terms().iter().map(product))
}

/// Applies the product-to-sum formulas until no term holds two sinusoids of one kind.
pub(crate) fn as_sum_of_sinusoids(term: &Expr, x: &Expr) -> Expr {
    let (sinusoids, rest): (Vec<_>, Vec<_>) = term
        .factors()
        .iter()
        .cloned()
        .partition(|factor| as_sinusoid(factor, x).is_some());
    let singles = sinusoids
        .iter()
        .filter_map(|factor| as_sinusoid(factor, x))
        .flat_map(|(function, argument, power)| (0..power).map(move |_| (function, argument)));
    let rest = mul(rest);
    add(singles
        .fold(Expr::one(), |sum, (function, argument)| {
            times_sinusoid(&sum, function, argument, x)
        })
        .terms()
        .iter()
        .map(|sinusoid| sinusoid * &rest))
}

/// Integrates a product of sinusoids, and of factors that hold none, term by term.
pub(crate) fn by_product_to_sum(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let is_trigonometric_or_hyperbolic =
        |function: Func| function.is_trigonometric() || function.is_hyperbolic();
    let opened = multiplied_over_kernels(f, x);
    let is_plain = |factor: &Expr| {
        as_sinusoid(factor, x).is_some()
            || factor.is_free_of(x)
            || !factor.calls(is_trigonometric_or_hyperbolic)
    };
    if !f.calls(is_trigonometric_or_hyperbolic)
        || !opened
            .terms()
            .iter()
            .all(|term| term.factors().iter().all(is_plain))
    {
        return None;
    }

    let sum = add(opened
        .terms()
        .iter()
        .map(|term| as_sum_of_sinusoids(term, x)));
    if sum != *f {
        return integrator.integrate(&sum, x);
    }
    let sinusoid = f
        .factors()
        .iter()
        .find(|factor| as_sinusoid(factor, x).is_some())?;
    single_sinusoid(integrator, as_sinusoid(sinusoid, x)?, &(f / sinusoid), x)
}

/// Reduces `rest*exp(j*u)` for a symbol `j`, and then takes the parts that go with the sine and the
/// cosine.
fn single_sinusoid(
    integrator: &mut Integrator,
    (function, u, _): (Func, &Expr, i64),
    rest: &Expr,
    x: &Expr,
) -> Option<Expr> {
    let j = Expr::dummy("j", Facts::POSITIVE);
    let mut form = Hyperexponential::of(&(rest * exp(distribute(&(&j * u)))), x)?;
    let reduced = form.reduce()?;
    let remainders = form.remainders(&reduced);
    if reduced.integrated.is_empty() && remainders.len() == 1 {
        return crate::exponential::over_complex_poles(
            integrator,
            &(rest * call(function, [u])),
            x,
        );
    }

    let envelope = form.factor.subs(&j, &Expr::zero());
    let (sine, cosine) = if function.is_hyperbolic() {
        (Func::Sinh, Func::Cosh)
    } else {
        (Func::Sin, Func::Cos)
    };

    let mut with_sinusoids = |weight: &RatFun| {
        let weight = form.ring.short_factors(weight);
        let (even, odd, e) = if function.is_hyperbolic() {
            let [up, down] = [1, -1].map(|unit| weight.subs(&j, &unit.into()));
            ((&up + &down) / 2, (up - down) / 2, 1)
        } else {
            let (re, im) = real_and_imaginary(&weight.subs(&j, &Expr::i()).defined().ok()?)?;
            (re, im, -1)
        };
        let parts = if function == sine {
            [(even, sine), (odd, cosine)]
        } else {
            [(even, cosine), (odd * e, sine)]
        };
        let part = |(weight, kind): (Expr, Func)| {
            Some(
                form.ring
                    .convert(&tidy(&multiplied_out(&weight), Tidy::In(x)))
                    .map(|weight| form.ring.merged_product(&weight, &envelope))?
                    * call(kind, [u]),
            )
        };
        try_sum(parts, part)
    };
    let integrated = with_sinusoids(&reduced.sum())?;
    let left = try_sum(&remainders, with_sinusoids)?;
    Some(integrated + integrator.integrate(&left, x)?)
}
