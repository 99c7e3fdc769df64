//! Equations between logarithms, as equations between their arguments.
//!
//! Over the reals `2*ln(x) - ln(y) = 3` implies `x^2 = e^3*y`. That may gain solutions, which the
//! test of the candidates removes.

use axiom_core::{Expr, Func, Number, add, call, exp, expand, mul, pow};

use crate::truth::{difference, is_equation};

/// A consequence of the condition with fewer logarithms. `None` if no equation is of that kind.
pub(super) fn without_logarithms(condition: &Expr, unknowns: &[Expr]) -> Option<Expr> {
    let consequence = condition.replace(&mut |node| {
        is_equation(node).then(|| exponentiated(&difference(node), unknowns))?
    });
    (consequence != *condition).then_some(consequence)
}

fn exponentiated(difference: &Expr, unknowns: &[Expr]) -> Option<Expr> {
    let (mut constants, mut logarithms) = (Vec::new(), Vec::new());
    // Logarithms to one base share a factor, which is divided out.
    let is_constant = |part: &Expr| unknowns.iter().all(|unknown| part.is_free_of(unknown));
    let expanded = expand(difference);
    let first = expanded.terms().iter().find(|term| !is_constant(term))?;
    let shared = first
        .factors()
        .iter()
        .filter(|factor| factor.is_constant() && factor.is_nonzero());
    for term in expand(&(&expanded / mul(shared.cloned()))).terms() {
        if is_constant(term) {
            constants.push(term.clone());
        } else {
            let (times, rest) = term.split_coefficient();
            logarithms.push((rest.argument_of(Func::Ln)?.clone(), times));
        }
    }

    let unit = logarithms
        .iter()
        .map(|(_, times)| times.abs())
        .reduce(|a, b| a.gcd(&b))?;
    let side = |sign: i64| {
        let powers = logarithms.iter().map(|(argument, times)| {
            let exponent: Number = (times / &unit * sign).max(Number::ZERO);
            pow(argument, exponent)
        });
        mul(powers)
    };
    let scale = exp(-add(constants) / Expr::from(&unit));
    Some(call(Func::Equal, [side(1), scale * side(-1)]))
}
