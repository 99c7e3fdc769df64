//! The Runge-Kutta pair 5(4) of Dormand and Prince (1980), with Shampine's interpolant (1986).
//!
//! The first step and the control of its size are those of Hairer, Nørsett and Wanner, Solving
//! Ordinary Differential Equations I, section II.4.

use axiom_script::{Exception, Result, Vm};

use super::radau::{self, Radau};
use crate::scipy::Vector;

const NODES: [f64; 6] = [0.2, 0.3, 0.8, 8.0 / 9.0, 1.0, 1.0];

/// The last row is the step itself.
const STAGES: [&[f64]; 6] = [
    &[0.2],
    &[3.0 / 40.0, 9.0 / 40.0],
    &[44.0 / 45.0, -56.0 / 15.0, 32.0 / 9.0],
    &[
        19372.0 / 6561.0,
        -25360.0 / 2187.0,
        64448.0 / 6561.0,
        -212.0 / 729.0,
    ],
    &[
        9017.0 / 3168.0,
        -355.0 / 33.0,
        46732.0 / 5247.0,
        49.0 / 176.0,
        -5103.0 / 18656.0,
    ],
    &[
        35.0 / 384.0,
        0.0,
        500.0 / 1113.0,
        125.0 / 192.0,
        -2187.0 / 6784.0,
        11.0 / 84.0,
    ],
];

const ERROR: [f64; 7] = [
    -71.0 / 57600.0,
    0.0,
    71.0 / 16695.0,
    -71.0 / 1920.0,
    17253.0 / 339200.0,
    -22.0 / 525.0,
    1.0 / 40.0,
];

/// The weights of the quartic term that is added to Hermite's cubic.
const BULGE: [f64; 7] = [
    -12715105075.0 / 11282082432.0,
    0.0,
    87487479700.0 / 32700410799.0,
    -10690763975.0 / 1880347072.0,
    701980252875.0 / 199316789632.0,
    -1453857185.0 / 822651844.0,
    69997945.0 / 29380423.0,
];

pub type Field<'a> = &'a dyn Fn(&mut Vm, f64, &Vector) -> Result<Vector>;

/// After so many explicit steps, a problem is taken to be stiff.
const STIFF_STEPS: usize = 2000;

/// How steps are taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Explicit,
    Radau,
    /// Explicitly, until that has taken too many.
    Either,
}

pub struct Control {
    pub method: Method,
    pub relative: f64,
    /// One for each component.
    pub absolute: Vector,
    pub max_step: f64,
}

/// One accepted step.
#[derive(Clone)]
pub struct Step {
    pub start: f64,
    pub end: f64,
    from: Vector,
    pub to: Vector,
    interpolant: Interpolant,
}

/// What gives the solution within a step.
#[derive(Clone)]
pub enum Interpolant {
    /// The slopes at the stages of the explicit method.
    Slopes(Vec<Vector>),
    /// How far the state has moved at each of Radau's nodes.
    Collocation(Vec<Vector>),
}

pub fn combination(weights: &[f64], slopes: &[Vector]) -> Vector {
    let term = |row: usize| {
        weights
            .iter()
            .zip(slopes)
            .fold(0.0, |sum, (weight, slope)| slope[row].mul_add(*weight, sum))
    };
    Vector::from_fn(slopes[0].len(), |row, _| term(row))
}

impl Step {
    /// The solution at a time within it.
    pub fn at(&self, time: f64) -> Vector {
        let width = self.end - self.start;
        let (s, rest) = (
            (time - self.start) / width,
            1.0 - (time - self.start) / width,
        );
        let slopes = match &self.interpolant {
            Interpolant::Slopes(slopes) => slopes,
            Interpolant::Collocation(rises) => {
                let lagrange = |own: f64| {
                    let others = radau::NODES.into_iter().filter(|node| *node != own);
                    others.fold(s / own, |all, node| all * (s - node) / (own - node))
                };
                return combination(&radau::NODES.map(lagrange), rises) + &self.from;
            }
        };

        let mut weights = BULGE.map(|weight| weight * (s * rest).powi(2));
        weights
            .iter_mut()
            .zip(STAGES[5])
            .for_each(|(weight, whole)| *weight += whole * s * s * (3.0 - 2.0 * s));
        weights[0] += s * rest * rest;
        weights[6] -= s * s * rest;
        combination(&weights, slopes) * width + &self.from
    }
}

pub struct Stepper<'a> {
    pub field: Field<'a>,
    pub control: Control,
    pub time: f64,
    pub state: Vector,
    pub slope: Vector,
    end: f64,
    /// The length that is planned for the next step.
    pub size: f64,
    count: usize,
    implicit: Option<Radau>,
}

impl<'a> Stepper<'a> {
    pub fn new(
        vm: &mut Vm,
        field: Field<'a>,
        control: Control,
        time: f64,
        state: Vector,
        end: f64,
    ) -> Result<Self> {
        let slope = field(vm, time, &state)?;
        let mut stepper = Self {
            field,
            control,
            time,
            state,
            slope,
            end,
            size: 0.0,
            count: 0,
            implicit: None,
        };
        let (state, slope) = (&stepper.state, &stepper.slope);
        let norm = |vector: &Vector| stepper.norm(vector, state);

        let (height, speed) = (norm(state), norm(slope));
        let trial = if height < 1e-5 || speed < 1e-5 {
            1e-6
        } else {
            0.01 * height / speed
        }
        .min((end - time).abs());
        let signed = trial.copysign(end - time);
        let bend = norm(&(field(vm, time + signed, &(state + slope * signed))? - slope)) / trial;
        let estimate = match speed.max(bend) {
            ..=1e-15 => (trial * 1e-3).max(1e-6),
            rate if stepper.control.method == Method::Radau => (0.01 / rate).powf(0.25),
            rate => (0.01 / rate).powf(0.2),
        };
        let longest = (end - time).abs().min(stepper.control.max_step);
        stepper.size = (100.0 * trial).min(estimate).min(longest);
        Ok(stepper)
    }

    /// The root mean square, in units of the tolerance between the current state and `other`.
    pub fn norm(&self, vector: &Vector, other: &Vector) -> f64 {
        let scale = |k: usize| {
            self.control.absolute[k]
                + self.state[k].abs().max(other[k].abs()) * self.control.relative
        };
        let squares: f64 = (0..vector.len())
            .map(|k| (vector[k] / scale(k)).powi(2))
            .sum();
        squares.sqrt() / (vector.len() as f64).sqrt()
    }

    /// The next step, unless the end has been reached.
    pub fn step(&mut self, vm: &mut Vm) -> Result<Option<Step>> {
        if self.time == self.end {
            return Ok(None);
        }
        let is_implicit = match self.control.method {
            Method::Either => self.count >= STIFF_STEPS,
            method => method == Method::Radau,
        };
        let step = if is_implicit {
            let mut method = self
                .implicit
                .take()
                .map_or_else(|| Radau::new(vm, self), Ok)?;
            let step = method.step(vm, self)?;
            self.implicit = Some(method);
            step
        } else {
            self.explicit_step(vm)?
        };
        step.map(Some).ok_or_else(|| {
            Exception::unsupported(format!(
                "a differential equation that cannot be followed past t = {}",
                self.time
            ))
        })
    }

    /// The shortest step that the time can resolve.
    pub fn least_size(&self) -> f64 {
        10.0 * (libm::nextafter(self.time, self.end) - self.time).abs()
    }

    /// Where a step of this length ends.
    pub fn end_after(&self, size: f64) -> f64 {
        if self.end > self.time {
            (self.time + size).min(self.end)
        } else {
            (self.time - size).max(self.end)
        }
    }

    /// Accepts a step.
    pub fn move_to(&mut self, end: f64, to: Vector, interpolant: Interpolant) -> Step {
        self.count += 1;
        Step {
            start: std::mem::replace(&mut self.time, end),
            from: std::mem::replace(&mut self.state, to.clone()),
            end,
            to,
            interpolant,
        }
    }

    /// `None` if the step would be too short.
    fn explicit_step(&mut self, vm: &mut Vm) -> Result<Option<Step>> {
        let least = self.least_size();
        let (mut size, mut max_growth) =
            (self.size.max(least).min(self.control.max_step), 10.0_f64);

        while size >= least {
            let end = self.end_after(size);
            let (width, mut slopes, mut to) = (
                end - self.time,
                vec![self.slope.clone()],
                self.state.clone(),
            );
            for (node, weights) in NODES.into_iter().zip(STAGES) {
                to = combination(weights, &slopes) * width + &self.state;
                slopes.push((self.field)(vm, self.time + node * width, &to)?);
            }

            let error = self.norm(&(combination(&ERROR, &slopes) * width), &to);
            let factor = 0.9 * error.powf(-0.2);
            if error < 1.0 {
                (self.size, self.slope) = (width.abs() * factor.min(max_growth), slopes[6].clone());
                return Ok(Some(self.move_to(end, to, Interpolant::Slopes(slopes))));
            }
            (size, max_growth) = (width.abs() * factor.max(0.2), 1.0);
        }
        Ok(None)
    }
}
