//! The minimal polynomial of an algebraic number, by resultants.

use axiom_core::{Error, Expr, Facts, Func, Kind, Result, add, pow};

use super::PolynomialPair;
use crate::{factor_list, numerator_denominator};

/// The irreducible polynomial in `x` that vanishes at an algebraic number. That of a sum, a product
/// or a power divides a resultant of those of its parts.
pub fn minimal_polynomial(value: &Expr, x: &Expr) -> Result<Expr> {
    let y = Expr::dummy("y", Facts::COMPLEX);
    let eliminated = |part: &Expr, relation: Expr| {
        let relation = numerator_denominator(&relation).0;
        Ok::<_, Error>(
            PolynomialPair::new(&minimal_polynomial(part, &y)?, &relation, &y)?.resultant(),
        )
    };
    let multiple = match value.kind() {
        Kind::Number(_) => x - value,
        _ if let Some((Func::Surd, [radicand, degree])) = value.as_call() => {
            eliminated(radicand, pow(x, degree) - &y)?
        }
        _ if *value == Expr::i() => x * x + 1,
        Kind::Sum(terms) => eliminated(
            &terms[0],
            minimal_polynomial(&(value - &terms[0]), x)?.subs(x, &(x - &y)),
        )?,
        Kind::Product(factors) => eliminated(
            &factors[0],
            minimal_polynomial(&(value / &factors[0]), x)?.subs(x, &(x / &y)),
        )?,
        Kind::Power([base, exponent])
            if let Some((above, below)) = exponent.as_number().and_then(|n| n.small()) =>
        {
            eliminated(base, pow(x, below) - pow(&y, above))?
        }
        Kind::Computed(root) if let Some(dense) = root.defining_polynomial() => add((0..)
            .zip(dense)
            .map(|(power, coefficient): (i64, _)| Expr::from(coefficient.clone()) * pow(x, power))),
        _ => match of_turn(value) {
            Some((order, relation)) => {
                let unity = cyclotomic(order, &y);
                PolynomialPair::new(&unity, &numerator_denominator(&(relation(&y) - x)).0, &y)?
                    .resultant()
            }
            None => {
                return Err(Error::unsolved(format!(
                    "{value} is not known to be algebraic"
                )));
            }
        },
    };

    // It is a root of just one factor, so all the others can be shown not to vanish.
    let mut factors = factor_list(&multiple).1;
    factors.retain(|(factor, _)| {
        axiom_numeric::enclose(&factor.subs(x, value), 1000)
            .is_ok_and(|range| range.contains_zero())
    });
    match &factors[..] {
        [(only, _)] => Ok(only.clone()),
        _ => Err(Error::unsolved(
            "the minimal polynomial could not be told from the other factors",
        )),
    }
}

/// For a function of a rational multiple of pi: an order `n`, and the value in terms of a primitive
/// `n`th root of unity.
fn of_turn(value: &Expr) -> Option<(usize, impl Fn(&Expr) -> Expr)> {
    let (function, angle) = match (value.as_call(), value.as_exp()) {
        (Some((function @ (Func::Cos | Func::Sin | Func::Tan), [angle])), _) => {
            (Some(function), angle.clone())
        }
        (_, Some(exponent)) => (None, exponent / Expr::i()),
        _ => return None,
    };
    let (above, below) = (angle / Expr::pi())
        .as_number()?
        .small()
        .filter(|(_, below)| *below <= 500)?;
    let in_root = move |root: &Expr| {
        let (unit, i) = (pow(root, 2 * above), pow(root, below));
        let (cosine, sine) = (
            (&unit + pow(&unit, -1)) / 2,
            (&unit - pow(&unit, -1)) / (i * 2),
        );
        match function {
            Some(Func::Cos) => cosine,
            Some(Func::Sin) => sine,
            Some(_) => sine / cosine,
            None => unit,
        }
    };
    Some((4 * below as usize, in_root))
}

/// The polynomial whose roots are the primitive roots of unity of this order.
pub fn cyclotomic(order: usize, x: &Expr) -> Expr {
    let poly = axiom_poly::ZPoly::cyclotomic(order);
    let terms = (0..).zip(poly.coefficients());
    add(terms.map(|(power, coefficient): (i64, _)| Expr::from(coefficient.clone()) * pow(x, power)))
}
