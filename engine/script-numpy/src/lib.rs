//! NumPy and SciPy for scripts. Internal: use `axiom-api` instead.
//!
//! Everything here computes in doubles, as NumPy 2 does, and differs from it by rounding errors at
//! most. Where a result depends on the path of an iteration (which root is found, the order of
//! eigenvalues), the same published method is followed, with the same defaults.
//!
//! Invariant: what cannot be matched is refused. That includes an `int64` that would wrap around.

mod argument;
mod array;
mod linalg;
mod numpy;
mod random;
mod scipy;
mod statsmodels;
mod verbs;

use axiom_script::Module;

/// The modules that a script can import.
pub static MODULES: &[&Module] = &[
    &numpy::MODULE,
    &numpy::fourier::MODULE,
    &numpy::power_series::MODULE,
    &numpy::power_series::FUNCTIONS,
    &numpy::power_series::LEGENDRE,
    &linalg::MODULE,
    &random::MODULE,
    &scipy::MODULE,
    &scipy::constants::MODULE,
    &scipy::integrate::MODULE,
    &scipy::interpolate::MODULE,
    &scipy::optimize::MODULE,
    &scipy::special::MODULE,
    &scipy::stats::MODULE,
    &linalg::SCIPY,
    &verbs::CONTROL,
    &statsmodels::MODULES[0],
    &statsmodels::MODULES[1],
    &statsmodels::MODULES[2],
    &statsmodels::MODULES[3],
    &statsmodels::MODULES[4],
    &statsmodels::MODULES[5],
];
