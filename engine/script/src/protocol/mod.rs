//! Python's protocols: what the operators and the built-in functions do with each type of value.

mod compare;
mod complex;
mod convert;
mod floats;
mod format;
mod fractions;
mod hash;
mod integers;
mod items;
mod iteration;
mod operators;
mod repr;
mod rounding;
mod sort;
mod templates;

pub use complex::complex_power;
pub use hash::hash_of_rational;
pub use integers::{floor_divide, modulo};
pub use iteration::{Iter, SharedIter};
pub use operators::negated;
pub use repr::{complex_repr, float_repr};
