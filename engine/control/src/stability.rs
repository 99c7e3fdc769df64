//! Whether the roots of a real polynomial lie in the left half-plane, or in the unit disc.
//!
//! Source: Gantmacher, The Theory of Matrices, volume 2, chapter 15.

use axiom_algebra::{Matrix, checked_call, factor, is_zero, normal, note_nonzero, sign};
use axiom_core::{Error, Expr, Facts, Func, Result, add, coefficients, expand, notes, pow};
use axiom_numeric::Interval;

use crate::Time;

/// The condition for stability, by Hurwitz's determinants. The coefficients start with the
/// constant.
pub fn condition(polynomial: &[Expr], time: Time) -> Result<Expr> {
    let Some(leading) = polynomial.last().filter(|leading| !leading.is_zero()) else {
        return Err(Error::bad_argument("the polynomial is 0"));
    };
    if polynomial.iter().any(|c| c.contains(&Expr::i())) {
        return Err(Error::bad_argument("the coefficients must be real"));
    }
    if !leading.is_constant() {
        note_nonzero(leading);
    }
    let degree = polynomial.len() - 1;
    let mapped = match time {
        Time::Continuous => polynomial.to_vec(),
        Time::Discrete => onto_half_plane(polynomial),
    };
    if degree == 0 || mapped.len() <= degree {
        // The degree falls where there is a root at -1.
        return Ok((degree == 0).into());
    }

    let at = |power: Option<usize>| {
        power
            .and_then(|k| mapped.get(k))
            .cloned()
            .unwrap_or_else(Expr::zero)
    };
    let top = &mapped[degree];
    let top_sign = sign(top).map_or_else(|| top.clone(), |known| Expr::int(known as i64));
    let mut parts = vec![&mapped[0] * &top_sign];
    for order in 1..degree {
        let minor = Matrix::from_fn(order, order, |j, k| at((degree + j).checked_sub(2 * k + 1)));
        parts.push(minor.determinant()? * pow(&top_sign, order as i64 % 2));
    }

    let positive = |part: &Expr| checked_call(Func::Less, &[Expr::zero(), factor(part)]);
    let whole = checked_call(
        Func::And,
        &parts.iter().map(positive).collect::<Result<Vec<_>>>()?,
    )?;
    Ok(match &whole.symbols()[..] {
        [parameter] if let Ok(set) = axiom_solve::solve_real(&whole, parameter) => {
            set.condition(parameter)
        }
        _ => whole,
    })
}

/// Puts `z = (1 + w)/(1 - w)`, which maps the left half-plane onto the unit disc.
fn onto_half_plane(polynomial: &[Expr]) -> Vec<Expr> {
    let (w, degree) = (
        Expr::dummy("w", Facts::COMPLEX),
        polynomial.len() as i64 - 1,
    );
    let term = |(c, k): (&Expr, i64)| c * pow(1 + &w, k) * pow(1 - &w, degree - k);
    let mapped = expand(&add(polynomial.iter().zip(0..).map(term)));
    coefficients(&mapped, &w).expect("it is a polynomial")
}

/// Routh's array, from the row of the highest power down. A row of zeros is replaced by the
/// derivative of the row above it.
pub fn routh_array(polynomial: &[Expr]) -> Result<Vec<Vec<Expr>>> {
    let degree = polynomial.len().saturating_sub(1);
    if degree == 0 {
        return Err(Error::bad_argument("the polynomial must not be a constant"));
    }
    let width = degree / 2 + 1;
    let padded = |entries: Vec<Expr>| {
        entries
            .into_iter()
            .chain(std::iter::repeat(Expr::zero()))
            .take(width)
            .collect::<Vec<_>>()
    };
    let alternate = |skip| {
        padded(
            polynomial
                .iter()
                .rev()
                .skip(skip)
                .step_by(2)
                .cloned()
                .collect(),
        )
    };

    let (mut rows, mut row) = (vec![alternate(0)], alternate(1));
    for power in (0..degree as i64).rev() {
        let above = &rows[rows.len() - 1];
        if row.iter().all(|entry| is_zero(entry) == Some(true)) {
            notes::warn(format!(
                "the row of power {power} is 0, so some roots are opposite to others; the \
                 derivative of the row above stands in for it"
            ));
            row = above
                .iter()
                .zip(0i64..)
                .map(|(entry, k)| entry * (power + 1 - 2 * k))
                .collect();
        }
        if power == 0 {
            rows.push(row);
            break;
        }
        if is_zero(&row[0]) == Some(true) {
            return Err(Error::undefined(format!(
                "the row of power {power} starts with 0, so the array ends there, and the \
                 polynomial is not stable"
            )));
        }
        if !row[0].is_constant() {
            note_nonzero(&row[0]);
        }
        let next = (1..width).map(|k| normal(&(&above[k] - &above[0] * &row[k] / &row[0])));
        let next = padded(next.collect());
        rows.push(std::mem::replace(&mut row, next));
    }
    Ok(rows)
}

/// Whether Routh's test proves a monic polynomial stable. Its coefficients start with the highest.
pub(crate) fn is_proved_stable(mut falling: Vec<Interval>) -> bool {
    while falling.len() > 1 {
        if !falling[1].is_positive() {
            return false;
        }
        let ratio = &falling[0] / &falling[1];
        for k in (2..falling.len() - 1).step_by(2) {
            falling[k] = &falling[k] - &ratio * &falling[k + 1];
        }
        falling.remove(0);
    }
    true
}
