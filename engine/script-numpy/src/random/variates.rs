//! Draws from distributions. Each loop rejects only a fixed share of its tries.

use axiom_core::budget;

use super::bits::Stream;
use super::ziggurat;

impl Stream {
    /// The legacy way is Marsaglia's polar method.
    pub fn normal(&mut self) -> f64 {
        if !self.is_legacy() {
            return ziggurat::normal(self);
        }
        if let Some(spare) = self.spare_normal.take() {
            return spare;
        }
        loop {
            let (x, y) = (2.0 * self.uniform() - 1.0, 2.0 * self.uniform() - 1.0);
            let square = x * x + y * y;
            if 0.0 < square && square < 1.0 {
                let scale = (-2.0 * square.ln() / square).sqrt();
                self.spare_normal = Some(scale * x);
                return scale * y;
            }
        }
    }

    pub fn exponential(&mut self) -> f64 {
        if self.is_legacy() {
            -(1.0 - self.uniform()).ln()
        } else {
            ziggurat::exponential(self)
        }
    }

    /// For a shape of at least 1. Source: Marsaglia and Tsang, A simple method for generating gamma
    /// variables (2000).
    pub fn gamma(&mut self, shape: f64) -> f64 {
        if shape == 1.0 {
            return self.exponential();
        }
        let base = shape - 1.0 / 3.0;
        loop {
            let x = self.normal();
            let cube = (1.0 + x / (9.0 * base).sqrt()).powi(3);
            if cube > 0.0 && self.uniform().ln() < 0.5 * x * x + base * (1.0 - cube + cube.ln()) {
                return base * cube;
            }
        }
    }

    /// The number of trials up to the first success.
    pub fn geometric(&mut self, p: f64) -> i64 {
        if p < 1.0 / 3.0 {
            return (-self.exponential() / (-p).ln_1p()).ceil() as i64;
        }
        ((-self.uniform()).ln_1p() / (-p).ln_1p()).ceil().max(1.0) as i64
    }

    /// A small mean counts the arrivals in unit time. Source for a large one: Hörmann, The
    /// transformed rejection method for generating Poisson random variables (1993).
    pub fn poisson(&mut self, mean: f64) -> i64 {
        if mean < 10.0 {
            let (mut time, mut count) = (0.0, -1);
            while time < mean {
                (time, count) = (time - self.uniform().ln(), count + 1);
            }
            return count.max(0);
        }

        let b = 0.931 + 2.53 * mean.sqrt();
        let (a, height) = (0.02483 * b - 0.059, 1.1239 + 1.1328 / (b - 3.4));
        loop {
            budget::charge(1);
            let (u, v) = (self.uniform() - 0.5, self.uniform());
            let edge = 0.5 - u.abs();
            let k = ((2.0 * a / edge + b) * u + mean + 0.43).floor();
            let is_under = || {
                (v * height / (a / (edge * edge) + b)).ln()
                    <= k * mean.ln() - mean - libm::lgamma(k + 1.0)
            };
            let is_inside = edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2.0);
            if is_inside || k >= 0.0 && (edge >= 0.013 || v <= edge) && is_under() {
                return k as i64;
            }
        }
    }

    /// By inversion, as in NumPy, up to a mean of 30. More trials are split in two.
    pub fn binomial(&mut self, trials: i64, p: f64) -> i64 {
        budget::charge(1);
        if p > 0.5 {
            return trials - self.binomial(trials, 1.0 - p);
        }
        if trials as f64 * p > 30.0 {
            return self.binomial(trials / 2, p) + self.binomial(trials - trials / 2, p);
        }
        let (mut count, mut mass, mut rest) =
            (0, (trials as f64 * (-p).ln_1p()).exp(), self.uniform());
        while rest > mass && mass > 0.0 {
            (count, rest) = (count + 1, rest - mass);
            mass *= (trials - count + 1) as f64 * p / (count as f64 * (1.0 - p));
        }
        count.min(trials)
    }
}
