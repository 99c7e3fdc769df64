//! The zero and sign test, normal forms, the simplifier and linear algebra. Internal: use
//! `axiom-api` instead.
//!
//! Invariant: a test answers `Some` only with a proof. `None` means unknown, and no caller may take
//! it for "no".

mod approximate;
mod customary;
mod domain;
pub mod forms;
mod hypergeometric;
mod identify;
mod kernels;
mod matching;
mod matrix;
pub mod polynomial;
mod rational;
mod recognize;
mod refine;
mod residues;
mod ring;
mod roots;
mod rounding;
mod sign;
mod simplify;
mod tidy;
mod trigonometric;
mod zero;

pub use approximate::{approximate, decimal, exact};
pub use customary::{in_rectangular_form, without_nested_fractions};
pub use domain::Domain;
pub use hypergeometric::reduced_hypergeom;
pub use identify::{identify_decimal, matched_form};
pub use kernels::{as_exponentials, as_gammas, as_logarithms, in_shifted_gammas, split_logarithm};
pub use matching::{has_moderate_parts, with_matched_forms};
pub use matrix::{Eigenspace, Matrix, dot, length, orthogonalize, unit_vector, vector_norm};
pub use rational::{
    Decomposition, decompose, factor, factor_list, nonzero_conditions, normal, note_nonzero,
    numerator_denominator, partial_fractions,
};
pub use recognize::{guess_rational, simplest_between, simplest_in};
pub use refine::{checked_call, checked_power, refine};
pub use ring::{Ring, is_rational, ranked_symbols};
pub use roots::{
    Over, complex_factor, has_exact_form, polynomial_roots, real_root, roots_of_irreducible,
    sort_roots,
};
pub use rounding::Rounding;
pub use sign::{compare, decide, is_nonnegative, sign};
pub use simplify::{
    agree_at_samples, combine_logarithms, rational_value, rewrites_between, simplify,
    simplify_fully,
};
pub use tidy::{Tidy, multiplied_out, shorter, shortest, tidy};
pub use trigonometric::{
    as_sines_and_cosines, expand_angles, from_exponentials, half_tangents, linearize,
    lower_squares, to_exponentials,
};
pub use zero::{is_algebraic, is_zero, vanishes_in_normal_form};
