//! The rules for the ranges that depend on more than the sign of one argument.
//!
//! Each gives the [`Facts`] of a call from its arguments. The table says which of them may take
//! the arguments to be real.

use crate::{Expr, Facts, Func, Number};

/// `facts` if the condition is known to hold, and else only what `otherwise` says.
fn given(condition: bool, facts: Facts, otherwise: Facts) -> Facts {
    if condition { facts } else { otherwise }
}

pub(super) fn logarithm(arguments: &[Expr]) -> Facts {
    match arguments[0].as_number() {
        Some(number) if *number > 1 => Facts::POSITIVE,
        _ => real_if_nonnegative(arguments),
    }
}

pub(super) fn real_if_nonnegative(arguments: &[Expr]) -> Facts {
    let last = &arguments[arguments.len() - 1];
    given(last.is_nonnegative(), Facts::REAL, Facts::COMPLEX)
}

fn is_within_unit(value: &Expr) -> bool {
    match value.as_call() {
        Some((Func::Sin | Func::Cos | Func::Tanh, [inner])) => inner.is_real(),
        _ => value
            .as_number()
            .is_some_and(|number| number.abs() <= Number::ONE),
    }
}

pub(super) fn same_sign_within_unit(arguments: &[Expr]) -> Facts {
    let u = &arguments[0];
    given(is_within_unit(u), u.facts().signs(), Facts::COMPLEX)
}

pub(super) fn arccosine(arguments: &[Expr]) -> Facts {
    given(
        is_within_unit(&arguments[0]),
        Facts::NONNEGATIVE,
        Facts::COMPLEX,
    )
}

pub(super) fn absolute_value(arguments: &[Expr]) -> Facts {
    given(
        arguments[0].is_nonzero(),
        Facts::POSITIVE,
        Facts::NONNEGATIVE,
    )
}

pub(super) fn rounded(arguments: &[Expr]) -> Facts {
    given(
        arguments[0].is_nonnegative(),
        Facts::NONNEGATIVE,
        Facts::REAL,
    )
    .and(Facts::INTEGER)
}

pub(super) fn whole_on_integers(arguments: &[Expr]) -> Facts {
    given(
        arguments.iter().all(Expr::is_integer),
        Facts::INTEGER,
        Facts::REAL,
    )
}

pub(super) fn one_of_the_arguments(arguments: &[Expr]) -> Facts {
    arguments
        .iter()
        .map(Expr::facts)
        .fold(Facts::EMPTY, Facts::or)
}

pub(super) fn maximum(arguments: &[Expr]) -> Facts {
    let is_positive = arguments.iter().any(Expr::is_positive);
    given(
        is_positive,
        Facts::POSITIVE,
        one_of_the_arguments(arguments),
    )
}

pub(super) fn piecewise(arguments: &[Expr]) -> Facts {
    let branches = arguments
        .chunks(2)
        .map(|branch| branch[branch.len() - 1].facts());
    branches.fold(Facts::EMPTY, Facts::or)
}

pub(super) fn factorial(arguments: &[Expr]) -> Facts {
    if !arguments[0].is_nonnegative() {
        return Facts::REAL;
    }
    whole_on_integers(arguments).and(Facts::POSITIVE)
}

pub(super) fn gamma(arguments: &[Expr]) -> Facts {
    given(arguments[0].is_positive(), Facts::POSITIVE, Facts::REAL)
}

pub(super) fn upper_gamma(arguments: &[Expr]) -> Facts {
    given(arguments[1].is_positive(), Facts::POSITIVE, Facts::COMPLEX)
}

pub(super) fn lambert(arguments: &[Expr]) -> Facts {
    match arguments {
        [u] if u.is_nonnegative() => u.facts().signs(),
        _ => Facts::COMPLEX,
    }
}

pub(super) fn bessel_of_first_kind(arguments: &[Expr]) -> Facts {
    given(
        arguments[0].is_integer(),
        Facts::REAL,
        real_if_nonnegative(arguments),
    )
}

fn is_below_one(value: &Expr) -> bool {
    (1 - value).is_positive()
}

pub(super) fn positive_below_one(arguments: &[Expr]) -> Facts {
    given(
        arguments.iter().all(is_below_one),
        Facts::POSITIVE,
        Facts::COMPLEX,
    )
}

pub(super) fn real_below_one(arguments: &[Expr]) -> Facts {
    given(
        is_below_one(&arguments[arguments.len() - 1]),
        Facts::REAL,
        Facts::COMPLEX,
    )
}

/// The amplitude comes just before the parameter. Where the integrand is positive, the integral has
/// its sign.
pub(super) fn incomplete_elliptic(arguments: &[Expr]) -> Facts {
    match arguments {
        [phi, m] if is_below_one(m) => phi.facts().signs(),
        [n, phi, m] if is_below_one(n) && is_below_one(m) => phi.facts().signs(),
        _ => Facts::COMPLEX,
    }
}
