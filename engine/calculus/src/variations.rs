//! Derivatives by a function, in which it and each of its derivatives count as independent
//! variables, and the Euler-Lagrange equations.

use axiom_algebra::{shorter, simplify};
use axiom_core::{Expr, Facts, Kind, Result, UnknownFunction, derivative, expand, nth_derivative};

/// The derivative by an unknown function or by one of its derivatives, such as `x'(t)`.
pub fn by_function(f: &Expr, function: &Expr) -> Result<Expr> {
    let stand_in = Expr::dummy("q", Facts::REAL);
    Ok(derivative(&f.subs(function, &stand_in), &stand_in)?.subs(&stand_in, function))
}

/// The function of which a node is a derivative, or which it is.
fn underived(node: &Expr) -> Option<Expr> {
    let Kind::Unknown(function, arguments) = node.kind() else {
        return None;
    };
    let orders = vec![0; arguments.len()];
    Some(Expr::unknown(
        UnknownFunction {
            name: function.name.clone(),
            orders,
        },
        arguments.clone(),
    ))
}

/// The unknown functions of a formula, in canonical order.
pub fn functions_in(f: &Expr) -> Vec<Expr> {
    let mut functions = Vec::new();
    f.walk(&mut |node| functions.extend(underived(node)));
    functions.sort();
    functions.dedup();
    functions
}

/// The variational derivative: the sum of `(-D)^k` of the derivative by each `D^k function`.
pub fn euler_lagrange(lagrangian: &Expr, function: &Expr) -> Result<Expr> {
    let mut derivatives = lagrangian.find_all(|node| underived(node).as_ref() == Some(function));
    derivatives.sort();
    derivatives.dedup();

    let mut total = Expr::zero();
    for node in derivatives {
        let Kind::Unknown(own, variables) = node.kind() else {
            continue;
        };
        let mut term = by_function(lagrangian, &node)?;
        for (variable, &order) in variables.iter().zip(&own.orders) {
            term = nth_derivative(&term, variable, order.into())?
                * if order % 2 == 0 { 1 } else { -1 };
        }
        total = total + term;
    }
    Ok(shorter(expand(&total), simplify(&total)))
}
