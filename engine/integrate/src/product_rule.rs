//! Sums that are the derivative of a product, although their terms may have no integrals of their
//! own.
//!
//! Each term of `P'` is `P*F'/F` for a factor `F` of `P`, and `F` stands unchanged in the other
//! terms. So every term, with every factor of another, gives a candidate for `P`.

use axiom_algebra::{Tidy, is_rational, shortest, tidy};
use axiom_core::{Expr, Func, add, derivative};

use crate::check::{differentiates_to, may_be_free_of};
use crate::integrator::Integrator;
use crate::piecewise::switch_of;

const MAX_TERMS: usize = 8;

pub(crate) fn integrate(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let (rational, terms): (Vec<_>, Vec<_>) = f
        .terms()
        .iter()
        .cloned()
        .partition(|term| is_rational(term, x));
    // The sums that other methods make are many, and are meant to be taken term by term.
    if integrator.depth > 1 || !(2..=MAX_TERMS).contains(&terms.len()) {
        return None;
    }

    // The product would jump where such a factor does.
    if f.any(&|node| switch_of(node).is_some())
        || f.calls(|function| matches!(function, Func::Floor | Func::Ceil | Func::Mod))
    {
        return None;
    }

    let sum = add(terms.iter().cloned());
    let mut factors: Vec<&Expr> = terms
        .iter()
        .flat_map(Expr::factors)
        .filter(|factor| factor.contains(x))
        .collect();
    factors.sort();
    factors.dedup();
    let mut candidates = Vec::new();
    for factor in factors {
        let inverse_rate = factor / derivative(factor, x).ok()?;
        let lacking = terms.iter().filter(|term| !term.factors().contains(factor));
        candidates.extend(
            lacking
                .map(|term| term * &inverse_rate)
                .filter(|candidate| !candidate.is_undefined()),
        );
    }

    candidates.sort();
    candidates.dedup();
    candidates.retain(|candidate| {
        derivative(candidate, x).is_ok_and(|slope| may_be_free_of(&(slope / &sum), x))
    });

    // A factor that is left uncancelled would put false poles in the answer, and make it long.
    let forms = candidates
        .iter()
        .map(|candidate| tidy(candidate, Tidy::In(x)))
        .filter(|form| form.leaves() < sum.leaves());
    let product = shortest(forms.filter(|form| differentiates_to(form, &sum, x) == Some(true)))?;
    Some(product + integrator.integrate(&add(rational), x)?)
}
