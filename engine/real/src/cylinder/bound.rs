//! A section as a function of the variables before it.

use axiom_algebra::real_root;
use axiom_core::{Expr, Func, Number, call, distribute, notes, pow, sqrt};
use axiom_poly::MPoly;

use super::Level;
use crate::point::{Point, Section};
use crate::translate::Translator;

const LARGEST_SQUARE_DIVISOR: i64 = 64;

/// One real root of a polynomial. Wherever a section has an equal `Bound`, the same formula gives it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bound {
    /// The degree on the cell, where leading coefficients may be zero.
    degree: u32,
    /// Which polynomial of its level.
    source: usize,
    /// For a quadratic, whether the leading coefficient is negative.
    opens_down: bool,
    /// From 1 at the left. A multiple root has several places.
    place: usize,
}

/// The bounds of each section, the simplest first.
pub(super) fn names(level: &Level, sections: &[Section], point: &mut Point) -> Vec<Vec<Bound>> {
    let x = level.variable;
    let mut names = vec![Vec::new(); sections.len()];
    for (source, poly) in level.polys.iter().enumerate() {
        let poly = point.trimmed(poly, x);
        let degree = poly.degree(x);
        let opens_down = degree == 2 && point.sign(&poly.leading_coefficient(x)).is_lt();

        let mut place = 0;
        for (section, names) in sections.iter().zip(&mut names) {
            if poly.is_zero() || !section.sources.contains(&source) {
                continue;
            }
            point.push(section.root.clone());
            let mut derivative = poly.clone();
            loop {
                place += 1;
                names.push(Bound {
                    degree,
                    source,
                    opens_down,
                    place,
                });
                derivative = derivative.derivative(x);
                if point.sign(&derivative).is_ne() {
                    break;
                }
            }
            point.pop();
        }
    }
    names.iter_mut().for_each(|names| names.sort());
    names
}

impl Bound {
    /// The formula for the root in `variable`, given the polynomials of its level.
    pub fn expression(&self, polys: &[MPoly], variable: usize, names: &Translator) -> Option<Expr> {
        let mut dense = polys[self.source].coefficients(variable);
        dense.truncate(self.degree as usize + 1);
        let parts: Vec<Expr> = dense.iter().map(|part| names.expression(part)).collect();
        let (degree, side) = (i64::from(self.degree), if self.place == 1 { -1 } else { 1 });
        let ratio = || axiom_algebra::normal(&(-&parts[0] / &parts[parts.len() - 1]));
        let is_binomial = dense[1..dense.len() - 1].iter().all(MPoly::is_zero);

        match &dense[..] {
            [_, _] => Some(ratio()),
            _ if parts.iter().all(Expr::is_constant) => real_root(&parts, self.place).ok(),
            _ if is_binomial && degree % 2 == 1 => Some(call(Func::Surd, [ratio(), degree.into()])),
            _ if is_binomial => Some(pow(ratio(), Expr::ratio(1, degree)) * side),
            [c, b, a] => {
                let (outside, inside) = without_square(b * b - a * c * MPoly::from(4));
                let side = if self.opens_down { -side } else { side };
                let radical = sqrt(names.expression(&inside)) * Expr::from(outside) * side;
                let root = (radical - &parts[1]) / (&parts[2] * 2);
                Some(if a.is_constant() {
                    distribute(&root)
                } else {
                    root
                })
            }
            _ => notes::quietly(|| real_root(&parts, self.place)).ok(),
        }
    }
}

/// `(k, q)` with `poly = k^2*q`, for the small square factors of its content.
fn without_square(mut poly: MPoly) -> (Number, MPoly) {
    let mut outside = Number::ONE;
    for divisor in (2..=LARGEST_SQUARE_DIVISOR).map(Number::from) {
        while !poly.is_zero() && (poly.content() / divisor.pow(2)).is_integer() {
            poly = poly.scale(&divisor.pow(-2));
            outside = outside * &divisor;
        }
    }
    (outside, poly)
}
