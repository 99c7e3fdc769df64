//! Transfer functions, as quotients of polynomials.

use axiom_algebra::{Over, exact, normal, numerator_denominator, polynomial_roots, sort_roots};
use axiom_core::{Error, Expr, Result, add, coefficients, expand, pow};

/// A rational function in lowest terms. The coefficients start with the constant.
pub struct Transfer {
    pub numerator: Vec<Expr>,
    pub denominator: Vec<Expr>,
}

pub(crate) fn polynomial(coefficients: &[Expr], x: &Expr) -> Expr {
    add(coefficients
        .iter()
        .zip(0i64..)
        .map(|(coefficient, k)| coefficient * pow(x, k)))
}

fn roots(coefficients: &[Expr]) -> Result<Vec<Expr>> {
    if coefficients.len() < 2 {
        return Ok(Vec::new());
    }
    let found = polynomial_roots(coefficients, Over::Complexes)?.into_iter();
    let mut all: Vec<_> = found
        .flat_map(|(root, times)| vec![root; times as usize])
        .collect();
    sort_roots(&mut all);
    Ok(all)
}

impl Transfer {
    /// Fails unless `f` is a rational function of `s`.
    pub fn new(f: &Expr, s: &Expr) -> Result<Self> {
        let (above, below) = numerator_denominator(&normal(&exact(f)));
        let dense = |part: &Expr| {
            coefficients(&expand(part), s).ok_or_else(|| {
                Error::unsolved(format!("the transfer function must be rational in {s}"))
                    .with_hint("put a Padé approximant for a delay")
            })
        };
        Ok(Self {
            numerator: dense(&above)?,
            denominator: dense(&below)?,
        })
    }

    /// The roots of the denominator, repeated by multiplicity.
    pub fn poles(&self) -> Result<Vec<Expr>> {
        roots(&self.denominator)
    }

    /// The roots of the numerator, repeated by multiplicity.
    pub fn zeros(&self) -> Result<Vec<Expr>> {
        roots(&self.numerator)
    }
}
