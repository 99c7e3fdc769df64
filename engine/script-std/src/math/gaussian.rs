//! The standard normal distribution, to the precision of a double in both tails.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2, TAU};

/// The density.
pub fn density(x: f64) -> f64 {
    (-x * x / 2.0).exp() / TAU.sqrt()
}

/// The probability of a value below `x`.
pub fn cumulative(x: f64) -> f64 {
    libm::erfc(-x * FRAC_1_SQRT_2) / 2.0
}

/// The inverse of [`cumulative`]: Hastings's approximation, polished by Halley's method.
pub fn quantile(p: f64) -> f64 {
    if p > 0.5 {
        return -quantile(1.0 - p);
    }
    if p == 0.0 {
        return f64::NEG_INFINITY;
    }
    if p > 0.25 {
        return SQRT_2 * central_inverse_erf(2.0 * p - 1.0);
    }

    let t = (-2.0 * p.ln()).sqrt();
    let mut x = (2.30753 + 0.27061 * t) / (1.0 + t * (0.99229 + 0.04481 * t)) - t;
    for _ in 0..6 {
        let step = (cumulative(x) - p) / density(x);
        x -= step / (1.0 + x * step / 2.0);
    }
    x
}

/// The inverse of the error function.
pub fn inverse_erf(y: f64) -> f64 {
    if y.abs() <= 0.5 {
        return central_inverse_erf(y);
    }
    (quantile((1.0 - y.abs()) / 2.0) * FRAC_1_SQRT_2).copysign(y)
}

/// For `|y| <= 1/2`, where going through the tail would lose the digits of a small `y`.
fn central_inverse_erf(y: f64) -> f64 {
    let mut x = y;
    for _ in 0..5 {
        let step = (libm::erf(x) - y) / (std::f64::consts::FRAC_2_SQRT_PI * (-x * x).exp());
        x -= step / (1.0 + x * step);
    }
    x
}
