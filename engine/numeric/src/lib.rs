//! Real and complex intervals, and decimals whose every digit is right. Internal: use `axiom-api`
//! instead.
//!
//! Invariant: an enclosure always holds the true value. Lost precision widens it, and never moves
//! it.

mod analytic;
mod complex;
mod decimal;
mod double_interval;

mod enclose;
mod functions;
mod interval;
pub mod ode;
mod quadrature;
mod roots;
mod sample;
mod special;

pub use complex::Complex;
pub use decimal::{bits_for, decimal, rational_decimal};
pub use double_interval::{DoubleInterval, agree_in_doubles, enclose_quickly, require_real};
pub use enclose::{Enclosure, Evaluator, Failure, enclose};
pub use interval::Interval;
pub use quadrature::{certified_integral, estimated_integral};
pub use roots::complex_roots;
pub use sample::Sampler;
