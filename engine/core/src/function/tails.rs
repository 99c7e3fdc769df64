//! The asymptotic series that the function table refers to (DLMF 5.11, 6.12, 7.12).

use super::Tail;
use crate::{Number, bernoulli};

/// Stirling's series for `ln(gamma(u))`: `1/(12*u) - 1/(360*u^3) + …`.
pub(super) const GAMMA: Tail = Tail {
    name: "gamma tail",
    coefficient: |k| if_odd(k, || bernoulli(k as u64 + 1) / (k * (k + 1))),
};

/// `sqrt(pi)*exp(u^2)*erfc(u)`: `1/u - 1/(2*u^3) + 3/(4*u^5) - …`.
pub(super) const ERFC: Tail = Tail {
    name: "erfc tail",
    coefficient: |k| if_odd(k, || odd_product(k / 2) * Number::ratio(-1, 2).pow(k / 2)),
};

/// `sqrt(pi)*exp(-u^2)*erfi(u)`: `1/u + 1/(2*u^3) + 3/(4*u^5) + …`.
pub(super) const ERFI: Tail = Tail {
    name: "erfi tail",
    coefficient: |k| if_odd(k, || odd_product(k / 2) * Number::HALF.pow(k / 2)),
};

/// `exp(-u)*Ei(u)`: `1/u + 1/u^2 + 2/u^3 + …`.
pub(super) const EI: Tail = Tail {
    name: "Ei tail",
    coefficient: |k| match k {
        1.. => Number::factorial(k as u64 - 1),
        _ => Number::ZERO,
    },
};

/// The auxiliary function of the sine and cosine integrals: `1/u - 2/u^3 + 24/u^5 - …`.
pub(super) const SI: Tail = Tail {
    name: "Si tail",
    coefficient: |k| {
        if_odd(k, || {
            Number::factorial(k as u64 - 1) * Number::MINUS_ONE.pow(k / 2)
        })
    },
};

fn if_odd(k: i64, coefficient: impl FnOnce() -> Number) -> Number {
    if k % 2 == 1 {
        coefficient()
    } else {
        Number::ZERO
    }
}

/// `1*3*…*(2*count - 1)`.
fn odd_product(count: i64) -> Number {
    (0..count).fold(Number::ONE, |product, k| product * (2 * k + 1))
}
