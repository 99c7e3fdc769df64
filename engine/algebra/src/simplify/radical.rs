//! Radicals and absolute values: factors of known sign come out, and nested radicals are denested.

use axiom_core::{Expr, Func, Number, expand, mul, pow, sqrt};

use super::{constants, fraction, trigonometric};
use crate::kernels::{split_absolute, split_power};
use crate::{factor_list, is_nonnegative, refine, sign};

pub(super) fn forms(kernel: &Expr) -> Vec<Expr> {
    if let Some(argument) = kernel.argument_of(Func::Abs) {
        return vec![split_absolute(argument)];
    }
    let Some((base, exponent)) = kernel.as_power() else {
        return Vec::new();
    };
    let mut forms = vec![split_power(base, exponent)];
    let Some((_, index)) = exponent.as_number().and_then(Number::small) else {
        return forms;
    };
    if base.calls(|function| function.is_trigonometric() || function.is_hyperbolic()) {
        forms.extend(
            trigonometric::forms(base)
                .iter()
                .filter_map(|base| refine(&pow(base, exponent)).ok()),
        );
    }

    let denested = (index % 2 == 0).then(|| square_root(base)).flatten();
    let is_irreducible =
        index == 2 && base.terms().len() <= 2 && !base.terms().iter().any(constants::is_nested);
    match denested {
        Some(root) => forms.push(super::simplify(&pow(root, exponent * 2))),
        None if base.is_constant() && base.is_sum() && !is_irreducible => {
            forms.extend(constants::in_own_radicals(kernel))
        }
        None => {}
    }
    forms
}

/// `sqrt(a + r)` for a square root `r`, where `a^2 - r^2` is a perfect square.
fn square_root(radicand: &Expr) -> Option<Expr> {
    let has_root = |term: &Expr| {
        term.factors()
            .iter()
            .any(|factor| factor.as_power().is_some_and(|(_, n)| !n.is_integer()))
    };
    let (roots, plain): (Vec<_>, Vec<_>) =
        expand(radicand).terms().iter().cloned().partition(has_root);
    let (root, plain) = (
        roots.first().filter(|_| roots.len() == 1)?,
        axiom_core::add(plain),
    );

    let (unit, factors) = factor_list(&expand(&(pow(&plain, 2) - pow(root, 2))));
    let scale = sqrt(unit)
        .as_number()
        .cloned()
        .filter(|_| factors.iter().all(|(_, times)| times % 2 == 0))?;
    let spread =
        mul(factors.iter().map(|(factor, times)| pow(factor, times / 2))) * Expr::from(scale);
    let halves =
        [&plain + &spread, &plain - &spread].map(|sum| fraction::cheapest_form(&(sum / 2)));
    if !halves.iter().all(is_nonnegative) {
        return None;
    }

    let [first, second] = halves.map(sqrt);
    if is_nonnegative(root) {
        Some(first + second)
    } else {
        refine(&axiom_core::abs(first - second))
            .ok()
            .filter(|_| is_nonnegative(&-root) || sign(root).is_some())
    }
}
