//! Special functions of a large argument, as elementary functions times a tail.
//!
//! A tail has an asymptotic series in `1/u` that may be differentiated term by term (DLMF 5.11, 6.12, 7.12). It is held
//! as an unknown function, so that two tails at nearby arguments cancel exactly (Gruntz, 1996, chapter 5).

use axiom_core::{
    Expr, Facts, Func, Number, UnknownFunction, bernoulli, formula, ln, nth_derivative,
};

type Coefficient = fn(i64) -> Number;

/// Each tail, with the coefficient of `u^-k`. No user's name holds a space.
const TAILS: &[(&str, Coefficient)] = &[
    ("gamma tail", |k| {
        if k % 2 == 1 {
            bernoulli(k as u64 + 1) / (k * (k + 1))
        } else {
            Number::ZERO
        }
    }),
    ("erfc tail", |k| {
        if k % 2 == 1 {
            odd_product(k / 2) * Number::ratio(-1, 2).pow(k / 2)
        } else {
            Number::ZERO
        }
    }),
    ("erfi tail", |k| {
        if k % 2 == 1 {
            odd_product(k / 2) * Number::HALF.pow(k / 2)
        } else {
            Number::ZERO
        }
    }),
    ("Ei tail", |k| {
        if k > 0 {
            Number::factorial(k as u64 - 1)
        } else {
            Number::ZERO
        }
    }),
    ("Si tail", |k| {
        if k % 2 == 1 {
            Number::factorial(k as u64 - 1) * Number::MINUS_ONE.pow(k / 2)
        } else {
            Number::ZERO
        }
    }),
];

/// `1*3*…*(2*count - 1)`.
fn odd_product(count: i64) -> Number {
    (0..count).fold(Number::ONE, |product, k| product * (2 * k + 1))
}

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
    let (_, coefficient) = TAILS.iter().find(|(name, _)| **name == *function.name)?;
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

pub(crate) fn digamma(u: &Expr) -> Expr {
    ln(u) - 1 / (2 * u) + tail("gamma tail", 1, u)
}

/// `function(parameters, u)` for `u` that tends to infinity, upward or downward. `bounded` makes a quantity that is
/// known only to end up between -1 and 1.
pub(crate) fn at_infinity(
    function: Func,
    parameters: &[Expr],
    u: &Expr,
    upward: bool,
    bounded: &mut dyn FnMut() -> Expr,
) -> Option<Expr> {
    use Func::*;
    let order = parameters.first().cloned().unwrap_or_else(Expr::zero);
    let mirrored = |bounded| at_infinity(function, parameters, &-u, true, bounded);
    let (text, name) = match (function, upward) {
        (Erf | Erfi | Si | Shi | FresnelS | FresnelC, false) => return Some(-mirrored(bounded)?),
        (Erfc, false) => return Some(2 - mirrored(bounded)?),
        (Digamma, true) => return Some(digamma(u)),
        (Polygamma, true) => {
            let t = Expr::dummy("t", Facts::POSITIVE);
            return Some(
                nth_derivative(&digamma(&t), &t, order.as_i64()?.try_into().ok()?)
                    .ok()?
                    .subs(&t, u),
            );
        }
        (Gamma, true) => ("sqrt(2*pi)*exp((u - 1/2)*ln(u) - u + T)", "gamma tail"),
        (Erf, _) => ("1 - exp(-u^2)*T/sqrt(pi)", "erfc tail"),
        (Erfc, _) => ("exp(-u^2)*T/sqrt(pi)", "erfc tail"),
        (Erfi, _) => ("exp(u^2)*T/sqrt(pi)", "erfi tail"),
        (Ei, _) => ("exp(u)*T", "Ei tail"),
        (Shi, _) => ("(Ei(u) - Ei(-u))/2", ""),
        (Chi, true) => ("(Ei(u) + Ei(-u))/2", ""),
        (Si, _) => ("pi/2 - T*cos(u) + D*sin(u)", "Si tail"),
        (Ci, true) => ("T*sin(u) + D*cos(u)", "Si tail"),
        (Ci, false) => ("Ci(-u) + i*pi", ""),
        (FresnelS, _) => ("1/2 - cos(pi*u^2/2)/(pi*u) + B/u^3", ""),
        (FresnelC, _) => ("1/2 + sin(pi*u^2/2)/(pi*u) + B/u^3", ""),
        (Zeta, true) => ("1 + 2^-u + 3^-u + 4^-u + 2*B*5^-u", ""),
        (UpperGamma, true) => ("u^(s - 1)*exp(-u)*(1 + (s - 1)/u + B/u^(3/2))", ""),
        (LambertW, true) if parameters.is_empty() => (
            "ln(u) - ln(ln(u)) + ln(ln(u))/ln(u) + B*ln(ln(u))^2/ln(u)^2",
            "",
        ),
        (BesselJ, true) => ("sqrt(2/pi)*cos(u - s*pi/2 - pi/4)/sqrt(u) + B/u", ""),
        (BesselY, true) => ("sqrt(2/pi)*sin(u - s*pi/2 - pi/4)/sqrt(u) + B/u", ""),
        (BesselI, true) => ("exp(u)/sqrt(2*pi*u)*(1 + B/sqrt(u))", ""),
        (BesselK, true) => ("exp(-u)*sqrt(pi/2)/sqrt(u)*(1 + B/sqrt(u))", ""),
        (AiryAi, true) => ("exp(-2*u^(3/2)/3)/(2*sqrt(pi)*u^(1/4))*(1 + B/u)", ""),
        (AiryBi, true) => ("exp(2*u^(3/2)/3)/(sqrt(pi)*u^(1/4))*(1 + B/u)", ""),
        (AiryAi | AiryBi, false) => ("B/(-u)^(1/4)", ""),
        _ => return None,
    };
    let remainder = if text.contains('B') {
        bounded()
    } else {
        Expr::zero()
    };
    Some(formula(
        text,
        &[
            ("u", u),
            ("s", &order),
            ("T", &tail(name, 0, u)),
            ("D", &tail(name, 1, u)),
            ("B", &remainder),
        ],
    ))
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
