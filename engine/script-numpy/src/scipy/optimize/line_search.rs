//! A step that meets the strong Wolfe conditions, by safeguarded cubic interpolation.
//!
//! Source: Moré and Thuente, Line search algorithms with guaranteed sufficient decrease (1994).

use axiom_script::Result;

/// The function and its slope at a step along the line.
#[derive(Clone, Copy)]
pub struct Sample {
    pub step: f64,
    pub value: f64,
    pub slope: f64,
}

pub struct Search {
    /// The share of the first slope that the decrease must reach.
    pub decrease: f64,
    /// The relative width at which the interval is too narrow to go on.
    pub resolution: f64,
    pub max_step: f64,
    pub max_trials: usize,
}

/// How the last sample was found.
#[derive(PartialEq, Eq)]
pub enum Outcome {
    Accepted,
    /// The search cannot improve on it, though it fails a condition.
    Stuck,
    Failed,
}

impl Search {
    /// `origin` is the sample at step 0, whose slope is negative.
    pub fn run(
        &self,
        f: &mut dyn FnMut(f64) -> Result<Sample>,
        origin: Sample,
        mut step: f64,
    ) -> Result<Outcome> {
        let wanted_slope = self.decrease * origin.slope;
        let mut interval = Interval {
            best: origin,
            other: origin,
            is_bracket: false,
        };
        let (mut range, mut widths, mut is_early) = (
            (0.0, 5.0 * step),
            [2.0 * self.max_step, self.max_step],
            true,
        );

        for _ in 0..self.max_trials {
            let trial = f(step)?;
            let is_low = trial.value <= origin.value + step * wanted_slope;
            is_early &= !(is_low && trial.slope >= 0.0);
            let is_cramped = |step: f64, (low, high): (f64, f64)| {
                step <= low || step >= high || high - low <= self.resolution * high
            };
            if is_low && trial.slope.abs() <= -0.9 * origin.slope {
                return Ok(Outcome::Accepted);
            }
            if interval.is_bracket && is_cramped(step, range)
                || step == self.max_step && is_low && trial.slope <= wanted_slope
            {
                return Ok(Outcome::Stuck);
            }

            // At first the search is on the function less its wanted decrease.
            let tilt = if is_early && trial.value <= interval.best.value && !is_low {
                wanted_slope
            } else {
                0.0
            };
            interval.tilt(tilt);
            step = interval.advance(trial.tilted(tilt), range);
            interval.tilt(-tilt);

            let (best, other) = (interval.best.step, interval.other.step);
            if interval.is_bracket {
                step = if (other - best).abs() >= 0.66 * widths[0] {
                    best + 0.5 * (other - best)
                } else {
                    step
                };
                (widths, range) = (
                    [widths[1], (other - best).abs()],
                    (best.min(other), best.max(other)),
                );
            } else {
                range = (step + 1.1 * (step - best), step + 4.0 * (step - best));
            }
            if !step.is_finite() {
                break;
            }
            step = step.max(0.0).min(self.max_step);
            step = if interval.is_bracket && is_cramped(step, range) {
                best
            } else {
                step
            };
        }
        Ok(Outcome::Failed)
    }
}

impl Sample {
    fn tilted(self, slope: f64) -> Self {
        Self {
            value: self.value - self.step * slope,
            slope: self.slope - slope,
            ..self
        }
    }

    /// The minimum of the cubic through two samples, as a share of the way from this to the other.
    /// It is `None` if the cubic has no turning point.
    fn cubic_share(self, other: Self) -> Option<f64> {
        let theta =
            3.0 * (self.value - other.value) / (other.step - self.step) + self.slope + other.slope;
        let scale = theta.abs().max(self.slope.abs()).max(other.slope.abs());
        let square = (theta / scale).powi(2) - self.slope / scale * (other.slope / scale);
        let gamma = (scale * square.sqrt()).copysign(other.step - self.step);
        (square > 0.0)
            .then(|| (gamma - self.slope + theta) / (gamma - self.slope + gamma + other.slope))
    }

    fn cubic_minimum(self, other: Self) -> f64 {
        self.step + self.cubic_share(other).unwrap_or(f64::NAN) * (other.step - self.step)
    }
}

struct Interval {
    best: Sample,
    other: Sample,
    /// Whether a minimum is known to lie between the two.
    is_bracket: bool,
}

impl Interval {
    fn tilt(&mut self, slope: f64) {
        (self.best, self.other) = (self.best.tilted(slope), self.other.tilted(slope));
    }

    /// Takes in a sample, and gives the next step. These are the paper's four cases.
    fn advance(&mut self, trial: Sample, (low, high): (f64, f64)) -> f64 {
        let (best, at) = (self.best, trial.step);
        if trial.value > best.value {
            (self.other, self.is_bracket) = (trial, true);
            let (cubic, width) = (best.cubic_minimum(trial), at - best.step);
            let quadratic = best.step
                + best.slope / ((best.value - trial.value) / width + best.slope) / 2.0 * width;
            let is_cubic_nearer = (cubic - best.step).abs() <= (quadratic - best.step).abs();
            return if is_cubic_nearer {
                cubic
            } else {
                cubic + (quadratic - cubic) / 2.0
            };
        }

        self.best = trial;
        let secant = at + trial.slope / (trial.slope - best.slope) * (best.step - at);
        let farther = |cubic: f64| {
            if (cubic - at).abs() > (secant - at).abs() {
                cubic
            } else {
                secant
            }
        };
        if trial.slope * best.slope.signum() < 0.0 {
            (self.other, self.is_bracket) = (best, true);
            return farther(trial.cubic_minimum(best));
        }
        let edge = if at > best.step { high } else { low };
        if trial.slope.abs() >= best.slope.abs() {
            return if self.is_bracket {
                trial.cubic_minimum(self.other)
            } else {
                edge
            };
        }

        let cubic = trial
            .cubic_share(best)
            .filter(|share| *share < 0.0)
            .map_or(edge, |share| at + share * (best.step - at));
        if !self.is_bracket {
            return farther(cubic).min(high).max(low);
        }
        let nearer = if (cubic - at).abs() < (secant - at).abs() {
            cubic
        } else {
            secant
        };
        let limit = at + 0.66 * (self.other.step - at);
        if at > best.step {
            nearer.min(limit)
        } else {
            nearer.max(limit)
        }
    }
}
