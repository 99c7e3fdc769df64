//! The regularized incomplete gamma and beta functions, each with both of its tails.
//!
//! The smaller tail is computed and the other is its complement, so neither loses digits. The
//! factor in front comes from the saddle-point expansion, which does not cancel for large
//! parameters.
//! Sources: DLMF 8.9.2 and 8.17.22; Loader, Fast and accurate computation of binomial
//! probabilities (2000).

use std::f64::consts::TAU;

use axiom_core::budget;

/// The probabilities below and above a point.
#[derive(Clone, Copy)]
pub struct Tails {
    pub lower: f64,
    pub upper: f64,
}

impl Tails {
    pub fn from_lower(lower: f64) -> Self {
        Self {
            lower,
            upper: 1.0 - lower,
        }
    }

    pub fn from_upper(upper: f64) -> Self {
        Self {
            lower: 1.0 - upper,
            upper,
        }
    }

    pub fn swapped(self) -> Self {
        Self {
            lower: self.upper,
            upper: self.lower,
        }
    }
}

/// `ln n!` less Stirling's approximation to it.
fn stirling_error(n: f64) -> f64 {
    if n < 15.0 {
        return (libm::tgamma(n + 1.0) * n.exp() / (n.powf(n) * (TAU * n).sqrt())).ln();
    }
    let terms = [
        1.0 / 1188.0,
        -1.0 / 1680.0,
        1.0 / 1260.0,
        -1.0 / 360.0,
        1.0 / 12.0,
    ];
    terms.iter().fold(0.0, |sum, term| sum / (n * n) + term) / n
}

/// `x ln(x/mean) + mean - x`, by a series where its terms would cancel.
fn deviance(x: f64, mean: f64) -> f64 {
    let v = (x - mean) / (x + mean);
    if v.abs() >= 0.2 {
        return x * (x / mean).ln() + mean - x;
    }
    let series = (1..14)
        .rev()
        .fold(0.0, |sum, k| (sum + 1.0 / f64::from(2 * k + 1)) * v * v);
    (x - mean) * v + 2.0 * x * v * series
}

/// `mean^k e^-mean / k!`, for a real `k`.
pub fn poisson_term(k: f64, mean: f64) -> f64 {
    if k < 15.0 && mean < 500.0 {
        return mean.powf(k) * (-mean).exp() / libm::tgamma(k + 1.0);
    }
    if k == 0.0 || mean.is_infinite() {
        return (-mean).exp();
    }
    (-stirling_error(k) - deviance(k, mean)).exp() / (TAU * k).sqrt()
}

/// `C(a + b, a) p^a q^b`, for real `a` and `b`, where `q = 1 - p`.
pub fn binomial_term(a: f64, b: f64, p: f64, q: f64) -> f64 {
    let n = a + b;
    let power = |x: f64, rest: f64, k: f64| {
        if rest < 1e-3 {
            (k * (-rest).ln_1p()).exp()
        } else {
            x.powf(k)
        }
    };
    if a == 0.0 || b == 0.0 {
        return power(p, q, a) * power(q, p, b);
    }
    let powers = p.powf(a) * q.powf(b);
    if n <= 50.0 && a.fract() == 0.0 && b.fract() == 0.0 && powers.is_normal() {
        return (0..a as u32)
            .map(f64::from)
            .fold(1.0, |count, k| count * (n - k) / (k + 1.0))
            * powers;
    }
    let errors = stirling_error(n) - stirling_error(a) - stirling_error(b);
    (errors - deviance(a, n * p) - deviance(b, n * q)).exp() * (n / (TAU * a * b)).sqrt()
}

/// `first + a₁/(b₁ + a₂/(b₂ + …))` by Lentz's method. It stops at a NaN too.
fn continued_fraction(first: f64, term: impl Fn(f64) -> (f64, f64)) -> f64 {
    let nonzero = |x: f64| if x == 0.0 { 1e-300 } else { x };
    let (mut value, mut c, mut d, mut k) = (first, first, 0.0, 0.0);
    loop {
        budget::charge(1);
        k += 1.0;
        let (a, b) = term(k);
        (c, d) = (nonzero(b + a / c), nonzero(b + a * d).recip());
        value *= c * d;
        if (c * d - 1.0).abs() <= f64::EPSILON || value.is_nan() {
            return value;
        }
    }
}

/// `P(a, x)` and `Q(a, x)`.
pub fn gamma(a: f64, x: f64) -> Tails {
    if !(a >= 0.0 && a.is_finite() && x >= 0.0 && a + x > 0.0) {
        return Tails::from_lower(f64::NAN);
    }
    let front = poisson_term(a, x);
    if x >= a + 1.0 {
        let rest = || continued_fraction(x + 1.0 - a, |k| (k * (a - k), x + 1.0 - a + 2.0 * k));
        return Tails::from_upper(if front == 0.0 {
            0.0
        } else {
            a * front / rest()
        });
    }

    let (mut sum, mut term, mut divisor) = (1.0, 1.0, a);
    while term > sum * 1e-17 {
        budget::charge(1);
        divisor += 1.0;
        term *= x / divisor;
        sum += term;
    }
    Tails::from_lower(front * sum)
}

/// `I_x(a, b)` and its complement, where `y = 1 - x`.
pub fn beta(a: f64, b: f64, x: f64, y: f64) -> Tails {
    if !(a > 0.0 && b > 0.0 && (a + b).is_finite() && x >= 0.0 && y >= 0.0) {
        return Tails::from_lower(f64::NAN);
    }
    let lower = |a: f64, b: f64, x: f64, y: f64| {
        let numerator = |k: f64| {
            let m = (k / 2.0).floor();
            let top = if k == 2.0 * m {
                m * (b - m)
            } else {
                -(a + m) * (a + b + m)
            };
            top * x / ((a + k - 1.0) * (a + k))
        };
        let front = binomial_term(a, b, x, y) * b / (a + b);
        Tails::from_lower(front / continued_fraction(1.0, |k| (numerator(k), 1.0)))
    };
    if x * (b + 1.0) < y * (a + 1.0) {
        lower(a, b, x, y)
    } else {
        lower(b, a, y, x).swapped()
    }
}

/// The least double in `low..=high` that `is_reached`, which holds from some point on.
pub fn first_double(low: f64, high: f64, is_reached: impl Fn(f64) -> bool) -> f64 {
    // This maps the bits of doubles to integers in the same order, and is its own inverse.
    let ordered = |bits: i64| {
        if bits < 0 {
            i64::MIN.wrapping_sub(bits)
        } else {
            bits
        }
    };
    let [mut low, mut high] = [low, high].map(|x| ordered(x.to_bits() as i64));
    while low < high {
        let middle = ((i128::from(low) + i128::from(high)) >> 1) as i64;
        if is_reached(f64::from_bits(ordered(middle) as u64)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    f64::from_bits(ordered(low) as u64)
}
