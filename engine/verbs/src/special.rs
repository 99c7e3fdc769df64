//! Verbs for the special functions whose arguments are not plain numbers, and for closed forms.

use axiom_algebra::{exact, identify_decimal, matched_form, reduced_hypergeom};
use axiom_core::{
    Error, Expr, Func, Number, Result, call, cos, formula, hypergeom, notes, pow, sin,
};
use axiom_eval::verb::Natural;
use axiom_eval::{Call, Verb, form};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["hypergeom", "hyper"],
        summary: "The hypergeometric function, in simpler functions where it has such a form",
        example: ("hypergeom([1, 1], [2], 1/2)", "2*ln(2)"),
        forms: &[form!(|call,
                        upper: Vec<Expr>,
                        lower: Vec<Expr>,
                        z: Expr| {
            hypergeometric(call, &upper, &lower, &z)?
        })],
    },
    Verb {
        names: &["hyp2f1"],
        summary: "Gauss's function, hypergeom([a, b], [c], z)",
        example: ("hyp2f1(1/3, 1/4, 2, x)", "hypergeom([1/4, 1/3], [2], x)"),
        forms: &[form!(|call, a: Expr, b: Expr, c: Expr, z: Expr| {
            hypergeometric(call, &[a, b], &[c], &z)?
        })],
    },
    Verb {
        names: &["hyp1f1", "kummer_m"],
        summary: "Kummer's function of the first kind, hypergeom([a], [b], z)",
        example: ("hyp1f1(-1, 2, x)", "1 - x/2"),
        forms: &[form!(|call, a: Expr, b: Expr, z: Expr| hypergeometric(
            call,
            &[a],
            &[b],
            &z
        )?)],
    },
    Verb {
        names: &["hyp0f1"],
        summary: "The confluent limit function, hypergeom([], [b], z)",
        example: ("hyp0f1(1/2, 1)", "cosh(2)"),
        forms: &[form!(|call, b: Expr, z: Expr| hypergeometric(
            call,
            &[],
            &[b],
            &z
        )?)],
    },
    Verb {
        names: &["spherical_harmonic", "Ynm"],
        summary: "The orthonormal spherical harmonic, with the sign (-1)^m and the polar angle theta",
        example: (
            "spherical_harmonic(1, 0, theta, phi)",
            "sqrt(3)*cos(theta)/(2*sqrt(pi))",
        ),
        forms: &[form!(|call,
                        l: Natural<500>,
                        m: Expr,
                        theta: Expr,
                        phi: Expr| {
            let m = m.as_i64().ok_or_else(|| call.wrong(1, "a whole number"))?;
            spherical_harmonic(l.0 as i64, m, &theta, &phi)
        })],
    },
    Verb {
        names: &["identify", "nsimplify"],
        summary: "A closed form that has the digits of a number, from the given constants if any. \
            It is a match, and no proof",
        example: ("identify(1.6449340668)", "pi^2/6"),
        forms: &[form!(|call, x: Expr, constants: Option<Vec<Expr>>| {
            identify(call, &exact(&x), &constants.unwrap_or_default())?
        })],
    },
];

fn hypergeometric(call: &mut Call, upper: &[Expr], lower: &[Expr], z: &Expr) -> Result<Expr> {
    let value = hypergeom(upper, lower, z).defined()?;
    let value = match value.as_call() {
        Some((function, arguments)) => call.evaluator.apply(function, arguments)?,
        None => value,
    };
    Ok(reduced_hypergeom(&value).unwrap_or(value))
}

/// DLMF 14.30.1. The root in the Legendre function is `sin(theta)`, as it is from 0 to pi.
fn spherical_harmonic(l: i64, m: i64, theta: &Expr, phi: &Expr) -> Expr {
    if m.unsigned_abs() > l.unsigned_abs() {
        return Expr::zero();
    }
    let z = Expr::dummy("z", axiom_core::Facts::COMPLEX);
    let legendre = call(Func::LegendreP, [&l.into(), &m.into(), &z]);
    let polynomial = legendre / pow(1 - pow(&z, 2), Expr::ratio(m.abs(), 2));
    let norm = formula(
        "sqrt((2*l + 1)*factorial(l - m)/(4*factorial(l + m)))*exp(i*m*phi)/sqrt(pi)",
        &[("l", &l.into()), ("m", &m.into()), ("phi", phi)],
    );
    norm * pow(sin(theta), m.abs()) * polynomial.subs(&z, &cos(theta))
}

fn identify(call: &mut Call, x: &Expr, constants: &[Expr]) -> Result<Expr> {
    if !x.is_constant() || x.has_infinity() {
        return Err(call.wrong(0, "a number"));
    }
    if !constants.iter().all(Expr::is_constant) || constants.len() > 20 {
        return Err(call.wrong(1, "up to 20 constants"));
    }
    let is_decimal = std::mem::take(&mut call.evaluator.read_decimals);
    let not_found = || {
        Error::unsolved("no closed form was found that is shorter than these digits")
            .with_hint("give more digits, or the constants, as in identify(x, [pi, ln(2)])")
    };

    let (found, digits) = match x.as_number() {
        None => matched_form(x, constants).ok_or_else(not_found)?,
        Some(number) => {
            let Some((unit, digits)) = last_place(number).filter(|_| is_decimal) else {
                return Ok(x.clone());
            };
            match identify_decimal(number, &unit, constants) {
                Some(found) => (found, digits),
                None if number.denominator() <= 1000 => return Ok(x.clone()),
                None => return Err(not_found()),
            }
        }
    };
    if found != *x {
        notes::warn(format!(
            "this form was matched to about {digits} digits of the number, and not derived"
        ));
    }
    Ok(found)
}

/// The value of the last digit of a decimal fraction, and how many digits it has. The last two
/// digits of a double are noise, so they do not count.
fn last_place(number: &Number) -> Option<(Number, u32)> {
    let ten = Number::from(10);
    let places = (0..=1000).find(|&places| (number * ten.pow(places)).is_integer())?;
    let digits = (number.abs() * ten.pow(places)).to_string().len() as i64;
    let noise = if (16..=17).contains(&digits) {
        digits - 15
    } else {
        0
    };
    (places > 0).then(|| (ten.pow(noise - places), (digits - noise) as u32))
}
