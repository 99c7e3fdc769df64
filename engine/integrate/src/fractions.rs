//! What the methods ask of rational functions of the variable of integration.
//!
//! No relation between the generators of a [`Ring`] is used here. An identity found this way stays
//! true when they take their values, unless a denominator then vanishes.

use axiom_algebra::{Ring, is_rational, multiplied_out};
use axiom_core::{Expr, add};
use axiom_poly::{Poly, RatFun};

/// A polynomial in the variable, over the constants.
pub(crate) type Polynomial = Poly<RatFun>;

/// The ring in which the methods compute. It gives exponentials back as they were written.
pub(crate) fn ring_in(x: &Expr) -> Ring {
    Ring::in_variable(x).with_opaque_exponents()
}

/// Whether `expr` is written as a polynomial in `x`, multiplied out or not.
pub(crate) fn is_polynomial(expr: &Expr, x: &Expr) -> bool {
    is_rational(expr, x)
        && !expr.any(&|node| {
            node.as_power()
                .is_some_and(|(base, exponent)| exponent.is_negative() && base.contains(x))
        })
}

/// The product of the factors that are rational in `x`, and that of the others.
pub(crate) fn split_rational(expr: &Expr, x: &Expr) -> (Expr, Expr) {
    expr.partition_factors(|factor| is_rational(factor, x))
}

/// Whether the expression cancels by rational arithmetic and the powers of its radicals.
pub(crate) fn cancels(expr: &Expr) -> bool {
    expr.is_zero() || !expr.is_nonzero() && multiplied_out(&multiplied_out(expr)).is_zero()
}

/// The sum of what `integrate` gives for each part, unless it fails on one.
pub(crate) fn try_sum<T>(
    parts: impl IntoIterator<Item = T>,
    integrate: impl FnMut(T) -> Option<Expr>,
) -> Option<Expr> {
    parts
        .into_iter()
        .map(integrate)
        .collect::<Option<Vec<_>>>()
        .map(add)
}
