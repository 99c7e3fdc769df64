//! Polynomials over Z, Z/p and any field, and rational functions. Internal: use `axiom-api`
//! instead.
//!
//! Variables are numbered from zero, and no type needs to know how many there are. Dense
//! coefficient lists start with the constant term. Dividing by a zero polynomial panics, as for
//! integers: callers test first.

mod dense;
mod factor;
mod field;
mod groebner;
mod integer;
mod lattice;
mod linear;
mod modular;
mod multivariate;
mod ratfun;
mod real_roots;
mod remainders;

pub use dense::Poly;
pub use factor::factor_modulo;
pub use field::Field;
pub use groebner::{Groebner, TermOrder};
pub use integer::ZPoly;
pub use lattice::reduce_lattice;
pub use linear::{LinearSolution, row_reduce, solve_linear};
pub use modular::Zp;
pub use multivariate::{MPoly, Monomial};
pub use ratfun::RatFun;
pub use real_roots::RootInterval;
pub use remainders::Remainders;
