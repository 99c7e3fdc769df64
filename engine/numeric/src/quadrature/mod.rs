//! Numerical integration: certified where the integrand is analytic, and estimated where it is
//! singular at an end.

mod certified;
mod doubles;
mod estimated;

pub use certified::certified_integral;
pub use estimated::estimated_integral;
