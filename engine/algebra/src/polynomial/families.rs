//! Polynomials that are built from data: the orthogonal families, and interpolation.

use axiom_core::{Error, Expr, Facts, Number, Result, add, budget, distribute, formula, pow};

use super::multiplied_out;
use crate::normal;

/// A family that starts at 1 and follows a recurrence of three terms. Source: DLMF 18.9.
#[derive(Clone, Copy)]
pub struct OrthogonalFamily {
    /// The member of degree 1.
    first: &'static str,
    /// The member after `p`, which has degree `n` and follows `q`.
    next: &'static str,
}

impl OrthogonalFamily {
    pub const LEGENDRE: Self = Self {
        first: "x",
        next: "((2*n + 1)*x*p - n*q)/(n + 1)",
    };
    /// With the weight `exp(-x^2)`, as in physics.
    pub const HERMITE: Self = Self {
        first: "2*x",
        next: "2*x*p - 2*n*q",
    };
    pub const LAGUERRE: Self = Self {
        first: "1 - x",
        next: "((2*n + 1 - x)*p - n*q)/(n + 1)",
    };
    pub const CHEBYSHEV_T: Self = Self {
        first: "x",
        next: "2*x*p - q",
    };
    pub const CHEBYSHEV_U: Self = Self {
        first: "2*x",
        next: "2*x*p - q",
    };

    /// The member of this degree, at a point.
    pub fn member(self, degree: u64, point: &Expr) -> Result<Expr> {
        let x = Expr::dummy("x", Facts::COMPLEX);
        let (mut current, mut following) = (Expr::one(), formula(self.first, &[("x", &x)]));
        for n in 1..=degree as i64 {
            let names = [
                ("x", &x),
                ("n", &n.into()),
                ("p", &following),
                ("q", &current),
            ];
            let after = distribute(&formula(self.next, &names));
            current = std::mem::replace(&mut following, after);
        }
        current.subs(&x, point).defined()
    }
}

/// The polynomial of least degree through the points, at `x`, by Newton's divided differences.
pub fn interpolate(nodes: &[Expr], mut values: Vec<Expr>, x: &Expr) -> Result<Expr> {
    if nodes.len() != values.len() || nodes.is_empty() {
        return Err(Error::bad_argument(format!(
            "there are {} points and {} values",
            nodes.len(),
            values.len()
        )));
    }
    let numbers = |exprs: &[Expr]| -> Option<Vec<Number>> {
        exprs.iter().map(|expr| expr.as_number().cloned()).collect()
    };
    if let (Some(nodes), Some(values), Some(_)) = (numbers(nodes), numbers(&values), x.as_symbol())
    {
        return interpolate_rationals(&nodes, values, x);
    }

    for order in 1..nodes.len() {
        for index in (order..nodes.len()).rev() {
            let rise = &values[index] - &values[index - 1];
            let run = &nodes[index] - &nodes[index - order];
            if !run.is_constant() {
                crate::note_nonzero(&run);
            }
            values[index] = normal(&(rise / run));
        }
    }

    let mut polynomial = Expr::zero();
    for (node, difference) in nodes.iter().zip(&values).rev() {
        polynomial = multiplied_out(&(polynomial * (x - node) + difference));
    }
    polynomial.defined().map_err(|_| repeated_point())
}

fn repeated_point() -> Error {
    Error::bad_argument("the points must differ")
}

/// The same steps with no expression until the last.
fn interpolate_rationals(nodes: &[Number], mut values: Vec<Number>, x: &Expr) -> Result<Expr> {
    let count = nodes.len();
    for order in 1..count {
        budget::charge(count as u64);
        for at in (order..count).rev() {
            let run = Some(&nodes[at] - &nodes[at - order]).filter(|run| !run.is_zero());
            values[at] = (&values[at] - &values[at - 1]) / run.ok_or_else(repeated_point)?;
        }
    }

    // Horner's rule, in place: what lies to the right of `at` is already in powers of x.
    for at in (0..count - 1).rev() {
        budget::charge(count as u64);
        for power in at..count - 1 {
            values[power] = &values[power] - &nodes[at] * &values[power + 1];
        }
    }
    let terms = values.into_iter().zip(0i64..);
    Ok(add(
        terms.map(|(value, power)| Expr::from(value) * pow(x, power))
    ))
}
