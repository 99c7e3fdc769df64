//! The substitution `t = L`, for a logarithm or an inverse function `L` whose argument can be
//! solved for `x`.
//!
//! With `t = asin(x)`, the integrand `asin(x)^2` becomes `t^2*cos(t)`, which needs only parts.

use axiom_algebra::{Tidy, is_rational, tidy};
use axiom_core::{
    Expr, Facts, Func, add, call, derivative, distribute, exp, formula, linear_coefficients, mul,
    pow, sqrt,
};

use crate::collect::terms;
use crate::fractions::ring_in;
use crate::integrator::Integrator;
use crate::reduction::Hyperexponential;

pub(crate) fn integrate(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let is_inverse = |function: Func| {
        function == Func::Ln
            || function == Func::LambertW
            || function.is_inverse_trigonometric()
            || function.is_inverse_hyperbolic()
    };
    let calls = f.find_all(|node| {
        node.as_call().is_some_and(|(function, arguments)| {
            is_inverse(function) && arguments.len() == 1 && node.contains(x)
        })
    });
    calls
        .iter()
        .take(2)
        .find_map(|inverse| match inverse.as_call()? {
            (Func::Ln | Func::Atanh | Func::Acoth, _) => logarithm(integrator, f, x, inverse),
            (function, arguments) => circular(integrator, f, x, function, &arguments[0]),
        })
}

/// `x` in terms of `value`, where `u` is a quotient of two linear functions.
pub(crate) fn invert_moebius(u: &Expr, x: &Expr, value: &Expr) -> Option<Expr> {
    let mut ring = ring_in(x);
    let fraction = ring.rational(u).filter(|fraction| fraction.contains(0))?;
    let [above, below] = [fraction.numerator(), fraction.denominator()].map(|part| part.to_poly(0));
    let [b, a, d, c] = [(&above, 0), (&above, 1), (&below, 0), (&below, 1)]
        .map(|(part, degree)| ring.quotient(&part.coefficient(degree)));
    (above.degree().max(below.degree()) == 1).then(|| (d * value - b) / (a - c * value))
}

/// Cancels the rational parts that a substitution leaves.
pub(crate) fn cancelled(expr: &Expr, t: &Expr) -> Expr {
    let is_worth_it = |node: &Expr| {
        (node.is_sum() || node.is_product()) && node.contains(t) && is_rational(node, t)
    };
    expr.replace(&mut |node| is_worth_it(node).then(|| tidy(node, Tidy::In(t))))
}

/// `(z, m)` with `L' = m*z'/z`, where `z` is linear or a quotient of two linear functions.
fn as_logarithm_of_moebius(inverse: &Expr, x: &Expr) -> Option<(Expr, Expr)> {
    match inverse.as_call()? {
        (Func::Atanh, [u]) => return Some(((1 + u) / (1 - u), Expr::ratio(1, 2))),
        (Func::Acoth, [u]) => return Some(((u + 1) / (u - 1), Expr::ratio(1, 2))),
        (_, [u]) if invert_moebius(u, x, x).is_some() => return Some((u.clone(), Expr::one())),
        _ => {}
    }

    // Otherwise the poles of the derivative show z, as they do for ln(c*(a + b*x)^n).
    let mut ring = ring_in(x);
    let slope = ring.rational(&derivative(inverse, x).ok()?)?;
    let (numerator, denominator) = slope.to_fraction(0);
    let poles: Vec<Expr> = denominator
        .factor()
        .iter()
        .filter(|(pole, _)| pole.degree() == 1)
        .map(|(pole, _)| ring.primitive(pole).1)
        .collect();
    let z = match poles.as_slice() {
        [only] if denominator.degree() == 1 => only.clone(),
        [first, second] if denominator.degree() == 2 => first / second,
        _ => return None,
    };
    let m = tidy(
        &(ring.quotient(&slope) * &z / derivative(&z, x).ok()?),
        Tidy::In(x),
    );
    (numerator.is_constant() && m.is_free_of(x)).then_some((z, m))
}

/// Substitutes `z = k*exp(L/m)`, where `k` is constant on each interval.
fn logarithm(integrator: &mut Integrator, f: &Expr, x: &Expr, inverse: &Expr) -> Option<Expr> {
    let (z, m) = as_logarithm_of_moebius(inverse, x)?;
    let is_exact = inverse.argument_of(Func::Ln).is_none_or(|u| *u == z);
    let t = integrator.variable(Facts::REAL);
    let (s, k) = if is_exact {
        (Expr::dummy("z", Facts::POSITIVE), Expr::one())
    } else {
        (
            Expr::dummy("z", Facts::REAL),
            Expr::dummy("k", Facts::POSITIVE),
        )
    };

    let position = invert_moebius(&z, x, &s)?;
    let g = f.subs(inverse, &t).subs(x, &position) * derivative(&position, &s).ok()? * &s / &m;
    let found = integrator.integrate(&cancelled(&g, &s).subs(&s, &(&k * exp(&t / &m))), &t)?;

    // Each exp(a*t + b) takes back as much of k as makes a power of z.
    let restored = found.replace(&mut |node| {
        let (constant, slope) = linear_coefficients(node.as_exp()?, &t)?;
        Some(pow(&s / &k, tidy(&(slope * &m), Tidy::In(&t))) * exp(constant))
    });
    let mut values = vec![(s, z.clone()), (t, inverse.clone())];
    if !is_exact {
        values.push((k, z * exp(-inverse / &m)));
    }
    Some(cancelled(&distribute(&restored).subs_all(&values), x))
}

/// `u = sin(t)` and its kin. The radical in the derivative of the inverse becomes a plain function
/// of `t`.
fn circular(
    integrator: &mut Integrator,
    f: &Expr,
    x: &Expr,
    function: Func,
    u: &Expr,
) -> Option<Expr> {
    let inverse = call(function, [u]);
    let t = integrator.variable(Facts::REAL);
    let direct = if function == Func::LambertW {
        &t * exp(&t)
    } else {
        call(function.inverse()?, [&t])
    };
    let s = Expr::dummy("s", Facts::REAL);
    let position = invert_moebius(u, x, &s)?;
    let slope = derivative(&inverse, x).ok()?;
    let (algebraic, others): (Vec<_>, Vec<_>) = f
        .factors()
        .iter()
        .cloned()
        .partition(|factor| factor.is_free_of(&inverse) && !is_rational(factor, x));

    // The algebraic factors are a rational function, times a local constant, times a power of the
    // radical.
    let radical = match function {
        Func::Atan | Func::Acot => Some(sqrt(1 + pow(u, 2))),
        _ => None,
    };
    let radical_in_t = match function {
        Func::Atan => formula("sec(t)", &[("t", &t)]),
        Func::Acot => formula("csc(t)", &[("t", &t)]),
        _ => (derivative(&direct, &t).ok()? * derivative(&position, &s).ok()?).subs(&s, &direct),
    };
    let radical = radical.unwrap_or_else(|| 1 / &slope);
    let algebraic = mul(algebraic);
    let (form, count) = [0, 1].into_iter().find_map(|count| {
        Some((
            Hyperexponential::of(&(&algebraic / pow(&radical, count)), x)
                .filter(Hyperexponential::is_locally_rational)?,
            count,
        ))
    })?;

    let rational = form.ring.short_factors(&form.rational);
    let in_s = cancelled(
        &((mul(others) * rational)
            .subs(&inverse, &t)
            .subs(x, &position)
            * derivative(&position, &s).ok()?),
        &s,
    );
    let g = in_s.subs(&s, &direct) * derivative(&direct, &t).ok()? * pow(radical_in_t, count);
    let found = integrator.integrate(&g, &t)?;
    let found = crate::trigonometric::in_single_angle(&found, &t).subs(&t, &inverse);
    let local_constant = if function == Func::Acot && count == 1 {
        &form.factor * call(Func::Sign, [u])
    } else {
        form.factor
    };
    Some(add(terms(&found, x)
        .iter()
        .map(|term| term * &local_constant)))
}
