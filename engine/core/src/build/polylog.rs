//! Polylogarithms at the points where they are known in other constants.
//!
//! Source: Lewin, "Polylogarithms and Associated Functions", 1981, appendix A.2.

use crate::{Expr, Number, distribute, formula, pow};

/// The order, the point and the value. The value at the conjugate point is the conjugate.
#[rustfmt::skip]
const VALUES: &[(i64, &str, &str)] = &[
    (2, "1/2", "pi^2/12 - ln(2)^2/2"),
    (2, "2", "pi^2/4 - i*pi*ln(2)"),
    (3, "1/2", "7*zeta(3)/8 - pi^2*ln(2)/12 + ln(2)^3/6"),
    (3, "2", "7*zeta(3)/8 + pi^2*ln(2)/4 - i*pi*ln(2)^2/2"),
    (2, "i", "i*catalan - pi^2/48"),
    (2, "1 + i", "pi^2/16 + i*catalan + i*pi*ln(2)/4"),
    (2, "1/2 + i/2", "5*pi^2/96 - ln(2)^2/8 + i*catalan - i*pi*ln(2)/8"),
    (2, "sqrt(5)/2 - 1/2", "pi^2/10 - ln(sqrt(5)/2 + 1/2)^2"),
    (2, "3/2 - sqrt(5)/2", "pi^2/15 - ln(sqrt(5)/2 + 1/2)^2"),
    (2, "1/2 - sqrt(5)/2", "ln(sqrt(5)/2 + 1/2)^2/2 - pi^2/15"),
    (2, "-1/2 - sqrt(5)/2", "-pi^2/10 - ln(sqrt(5)/2 + 1/2)^2"),
];

/// The value at a constant point, if it is one of those.
pub(super) fn at_special_point(order: i64, point: &Expr) -> Option<Expr> {
    if (3..100).contains(&order) && order % 2 == 1 && pow(point, 2) == -1 {
        return Some(at_imaginary_unit(order, point));
    }
    if point.size() > 16 {
        return None;
    }

    let point = distribute(point);
    let minus_i = -Expr::i();
    let mut rows = VALUES.iter().filter(|row| row.0 == order);
    rows.find_map(|&(_, known, value)| {
        let mut units = [Expr::i(), minus_i.clone()].into_iter();
        let unit = units.find(|unit| formula(known, &[("i", unit)]) == point)?;
        Some(formula(value, &[("i", &unit)]))
    })
}

/// For an odd order, the even terms give the zeta function and the odd ones Dirichlet's beta
/// function, which is a power of pi times an Euler number (DLMF 24.8.4).
fn at_imaginary_unit(order: i64, unit: &Expr) -> Expr {
    // The coefficients of sec(x), from sec(x)*cos(x) = 1.
    let mut secant = vec![Number::ONE];
    for k in 1..=order / 2 {
        let term = |j: i64| {
            let cosine = Number::MINUS_ONE.pow(j) / Number::factorial(2 * j as u64);
            cosine * &secant[(k - j) as usize]
        };
        secant.push(-(1..=k).map(term).fold(Number::ZERO, |sum, term| sum + term));
    }
    let coefficient = Expr::from(&secant[secant.len() - 1]);
    formula(
        "(2^(1 - s) - 1)*zeta(s)/2^s + z*c*(pi/2)^s/2",
        &[("s", &order.into()), ("z", unit), ("c", &coefficient)],
    )
}
