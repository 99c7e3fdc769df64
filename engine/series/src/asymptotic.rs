//! Special functions of a large argument, as elementary functions times a tail.
//!
//! A tail has an asymptotic series in `1/u` that may be differentiated term by term (DLMF 5.11,
//! 6.12, 7.12). It is held as an unknown function, so that two tails at nearby arguments cancel
//! exactly (Gruntz, 1996, chapter 5).

use axiom_core::function::{Asymptotic, instantiate};
use axiom_core::{
    Expr, Facts, Func, Number, UnknownFunction, bernoulli, exp, formula, ln, notes, nth_derivative,
};

use crate::cuts::may_be_complex;
use crate::{Side, limit};

/// The derivative of this order of a tail, at `u`.
fn tail(name: &str, order: u32, u: &Expr) -> Expr {
    Expr::unknown(
        UnknownFunction {
            name: name.into(),
            orders: vec![order],
        },
        vec![u.clone()],
    )
}

/// The first `count` coefficients in `1/u`, if `function` is a tail or a derivative of one.
pub(crate) fn coefficients(function: &UnknownFunction, count: usize) -> Option<Vec<Expr>> {
    let mut tails = Func::ALL.iter().filter_map(|known| known.row().tail);
    let coefficient = tails.find(|tail| *tail.name == *function.name)?.coefficient;

    let order = i64::from(function.orders[0]);
    let differentiated = |k: i64| {
        if k < 0 {
            Number::ZERO
        } else {
            (0..order).fold(coefficient(k), |product, step| product * (-k - step))
        }
    };
    Some(
        (-order..count as i64)
            .map(|k| differentiated(k).into())
            .collect(),
    )
}

/// The digamma function of a large positive `u`.
pub(crate) fn digamma(u: &Expr) -> Expr {
    at_infinity(Func::Digamma, &[], u, true, &mut Expr::zero)
        .expect("the row of digamma has an expansion")
}

/// `function(parameters, u)` for `u` that tends to infinity, upward or downward. `bounded` makes a
/// quantity that is known only to end up between -1 and 1.
pub(crate) fn at_infinity(
    function: Func,
    parameters: &[Expr],
    u: &Expr,
    upward: bool,
    bounded: &mut dyn FnMut() -> Expr,
) -> Option<Expr> {
    match function {
        Func::Polygamma if upward => return polygamma(&parameters[0], u),
        Func::LambertW if !parameters.is_empty() => return None,
        _ => {}
    }

    let row = function.row();
    let text = match row.asymptotics[usize::from(!upward)] {
        Asymptotic::Expansion(text) => text,
        Asymptotic::Reflection(text) => {
            let opposite = at_infinity(function, parameters, &-u, !upward, bounded)?;
            return Some(formula(text, &[("f", &opposite)]));
        }
        // An identity is applied later, when the call is expanded as a series.
        Asymptotic::Identity(_) | Asymptotic::Unknown => return None,
    };

    let remainder = if text.contains('B') {
        bounded()
    } else {
        Expr::zero()
    };
    let name = row.tail.map_or("", |tail| tail.name);
    let bindings = [
        ("u", parameters.first().unwrap_or(u)),
        ("v", u),
        ("T", &tail(name, 0, u)),
        ("D", &tail(name, 1, u)),
        ("B", &remainder),
    ];
    Some(formula(text, &bindings))
}

/// Puts its expansion for each function whose argument grows as `w` falls to zero, and takes the
/// exponentials out of logarithms. So `ln(gamma(1/w))` becomes Stirling's series.
pub(crate) fn with_expansions(expr: &Expr, w: &Expr) -> Expr {
    expr.rewrite(&mut |node| {
        if let Some((base, exponent)) = node.as_power() {
            return exponent.contains(w).then(|| exp(exponent * ln(base)));
        }
        let (function, arguments) = node.as_call().filter(|_| node.contains(w))?;
        let (u, parameters) = arguments.split_last()?;
        if matches!(function, Func::Factorial | Func::Binomial) {
            let gammas = instantiate(function.row().definition, arguments);
            return Some(with_expansions(&gammas, w));
        }
        if may_be_complex(u) || parameters.iter().any(|parameter| parameter.contains(w)) {
            return None;
        }
        if function == Func::Ln {
            let exponential = u.factors().iter().find(|part| part.as_exp().is_some())?;
            return Some(exponential.as_exp()? + ln(u / exponential));
        }

        function.row().tail?;
        let end = notes::quietly(|| limit(u, w, &Expr::zero(), Side::Right)).ok()?;
        if !end.is_infinite() || !end.is_real() {
            return None;
        }
        let mut unknown = || Expr::undefined("the remainder has no series");
        at_infinity(function, parameters, u, end.is_positive(), &mut unknown)?
            .defined()
            .ok()
    })
}

/// Differentiates the expansion of the digamma function.
fn polygamma(order: &Expr, u: &Expr) -> Option<Expr> {
    let t = Expr::dummy("t", Facts::POSITIVE);
    let order = order.as_i64()?.try_into().ok()?;
    Some(nth_derivative(&digamma(&t), &t, order).ok()?.subs(&t, u))
}

/// The polylogarithm of a large argument in terms of its reciprocal (DLMF 25.12.13).
pub(crate) fn inverted_polylog(order: i64, u: &Expr) -> Expr {
    let term = |k: i64| {
        let weight =
            bernoulli(2 * k as u64) * (Number::from(4).pow(k) - 2) * Number::MINUS_ONE.pow(k)
                / Number::factorial(2 * k as u64);
        formula(
            "c*pi^(2*k)*ln(-u)^(n - 2*k)/factorial(n - 2*k)",
            &[
                ("c", &weight.into()),
                ("k", &k.into()),
                ("n", &order.into()),
                ("u", u),
            ],
        )
    };
    axiom_core::add((0..=order / 2).map(term))
        + formula(
            "(-1)^(n + 1)*polylog(n, 1/u)",
            &[("n", &order.into()), ("u", u)],
        )
}
