//! `math` and `cmath`.

pub mod complex;
pub mod gaussian;
mod integers;
mod real;

use axiom_script::Module;
pub(crate) use real::float_sum;

pub(crate) static MODULE: Module = Module {
    name: "math",
    members: &[real::FUNCTIONS, integers::FUNCTIONS],
};

pub(crate) static COMPLEX: Module = Module {
    name: "cmath",
    members: &[complex::FUNCTIONS],
};
