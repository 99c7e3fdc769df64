//! The Laplace, Fourier and z transforms.

mod check;
mod discrete;
mod fourier;
mod growth;
mod inverse_laplace;
mod laplace;
mod table;

pub use discrete::{discrete_fourier, inverse_z_transform, z_transform};
pub use fourier::{fourier_coefficient, fourier_transform};
pub use inverse_laplace::inverse_laplace;
pub use laplace::laplace;

use axiom_core::Expr;
use axiom_core::function::Cut;

/// Notes each divisor of an inverse transform, such as `a - b` where two poles were taken to
/// differ. Where none vanishes, both sides are continuous in the parameters.
fn note_divisors(found: &Expr, variable: &Expr, given: &Expr) {
    let is_divisor = |node: &Expr| {
        node.as_power().is_some_and(|(base, exponent)| {
            exponent.is_negative() && !base.is_constant() && base.is_free_of(variable)
        })
    };
    for divisor in found.find_all(is_divisor) {
        if given.is_free_of(&divisor) {
            axiom_algebra::note_nonzero(&divisor.children()[0]);
        }
    }
}

/// Whether a formula has no cuts or corners. If so, it holds wherever the transform converges,
/// though it was found for a large positive variable.
fn is_meromorphic(expr: &Expr, variable: &Expr) -> bool {
    !expr.any(&|node| match (node.as_call(), node.as_power()) {
        (Some((function, _)), _) => function.row().cut != Cut::None && node.contains(variable),
        (_, Some((base, exponent))) => !exponent.is_integer() && base.contains(variable),
        _ => false,
    })
}
