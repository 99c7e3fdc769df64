//! The implicit method Radau IIA of order 5, for stiff problems.
//!
//! The three stages are found by Newton's method with a Jacobian that is kept while it converges
//! well. In the eigenvectors of the method's matrix, that takes one real and one complex system.
//!
//! Source: Hairer and Wanner, Solving Ordinary Differential Equations II, section IV.8.

use axiom_core::budget;
use axiom_script::{Result, Vm};
use nalgebra::{DMatrix, Dyn, LU};

use super::runge_kutta::{Interpolant, Step, Stepper, combination};
use crate::scipy::Vector;

const ROOT_OF_SIX: f64 = 2.449_489_742_783_178;

pub const NODES: [f64; 3] = [(4.0 - ROOT_OF_SIX) / 10.0, (4.0 + ROOT_OF_SIX) / 10.0, 1.0];

/// The weights of the stages in the difference from a method of order 3.
const ERROR: [f64; 3] = [
    (-13.0 - 7.0 * ROOT_OF_SIX) / 3.0,
    (-13.0 + 7.0 * ROOT_OF_SIX) / 3.0,
    -1.0 / 3.0,
];

/// The inverse of the method's matrix, in its real Jordan form.
const JORDAN: [[f64; 3]; 3] = [
    [3.637_834_252_744_496, 0.0, 0.0],
    [0.0, 2.681_082_873_627_752_3, 3.050_430_199_247_411],
    [0.0, -3.050_430_199_247_411, 2.681_082_873_627_752_3],
];

/// The basis of that form, and its inverse.
const BASIS: [[f64; 3]; 3] = [
    [
        0.094_438_762_488_975_24,
        -0.141_255_295_020_954_2,
        0.030_029_194_105_147_42,
    ],
    [
        0.250_213_122_965_333_3,
        0.204_129_352_293_799_94,
        -0.382_942_112_757_261_9,
    ],
    [1.0, 1.0, 0.0],
];
const INVERSE: [[f64; 3]; 3] = [
    [
        4.178_718_591_551_904,
        0.327_682_820_761_062_37,
        0.523_376_445_499_449_5,
    ],
    [
        -4.178_718_591_551_904,
        -0.327_682_820_761_062_37,
        0.476_623_554_500_550_44,
    ],
    [
        0.502_872_634_945_786_8,
        -2.571_926_949_855_605,
        0.596_039_204_828_224_9,
    ],
];

const MAX_NEWTON_STEPS: i32 = 6;

/// What is kept from one step to the next.
pub struct Radau {
    jacobian: DMatrix<f64>,
    /// Whether the Jacobian was taken at the current state.
    is_fresh: bool,
    /// The relative change of each component from which its differences are taken.
    nudges: Vec<f64>,
    systems: Option<Systems>,
    /// The last step, which is extrapolated to start Newton's method.
    last: Option<Step>,
    /// The size that was planned for that step, and its error.
    history: Option<(f64, f64)>,
}

/// The factored matrices of Newton's method. The complex one is in real form.
struct Systems {
    real: LU<f64, Dyn, Dyn>,
    complex: LU<f64, Dyn, Dyn>,
}

/// The stages, each less the state at the start of the step.
struct Stages {
    rises: Vec<Vector>,
    iterations: i32,
    /// The ratio of the last two corrections.
    contraction: f64,
}

fn transformed(matrix: &[[f64; 3]; 3], vectors: &[Vector]) -> Vec<Vector> {
    matrix.iter().map(|row| combination(row, vectors)).collect()
}

impl Systems {
    fn new(jacobian: &DMatrix<f64>, width: f64) -> Self {
        let side = jacobian.nrows();
        budget::charge((side as u64).pow(3) / 10);
        let block = |first: usize, count: usize| {
            DMatrix::from_fn(count * side, count * side, |row, column| {
                let (i, j) = (row % side, column % side);
                let shift = JORDAN[first + row / side][first + column / side] / width;
                let is_diagonal = row / side == column / side;
                shift * f64::from(i == j) - if is_diagonal { jacobian[(i, j)] } else { 0.0 }
            })
        };
        Self {
            real: block(0, 1).lu(),
            complex: block(1, 2).lu(),
        }
    }

    fn solve(&self, sides: &[Vector]) -> Option<Vec<Vector>> {
        let side = sides[0].len();
        let stacked = Vector::from_iterator(2 * side, sides[1..].iter().flatten().copied());
        let pair = self.complex.solve(&stacked)?;
        let part = |start: usize| pair.rows(start, side).into_owned();
        Some(vec![self.real.solve(&sides[0])?, part(0), part(side)])
    }
}

impl Radau {
    pub fn new(vm: &mut Vm, stepper: &Stepper) -> Result<Self> {
        let side = stepper.state.len();
        crate::array::reserve(&[side, side], 6 * size_of::<f64>());
        let mut method = Self {
            jacobian: DMatrix::zeros(side, side),
            is_fresh: false,
            nudges: vec![f64::EPSILON.sqrt(); side],
            systems: None,
            last: None,
            history: None,
        };
        method.renew_jacobian(vm, stepper)?;
        Ok(method)
    }

    /// Takes forward differences. Each nudge adapts, so that its difference is well above the
    /// rounding errors and well below the slope (Shampine and Reichelt, The MATLAB ODE Suite).
    fn renew_jacobian(&mut self, vm: &mut Vm, stepper: &Stepper) -> Result<()> {
        let Stepper { state, slope, .. } = stepper;
        for (k, nudge) in self.nudges.iter_mut().enumerate() {
            let size = state[k].abs().max(stepper.control.absolute[k]);
            let mut difference = |nudge: f64| -> Result<(Vector, f64)> {
                let mut moved = state.clone();
                moved[k] += nudge * if slope[k] >= 0.0 { size } else { -size };
                let after = (stepper.field)(vm, stepper.time, &moved)?;
                let change = &after - slope;
                let row = change.iamax();
                let relative = change[row].abs() / slope[row].abs().max(after[row].abs());
                Ok((change / (moved[k] - state[k]), relative))
            };

            let (mut column, mut relative) = difference(*nudge)?;
            if relative < f64::EPSILON.powf(0.875) {
                let wider = difference(10.0 * *nudge)?;
                if wider.1 > relative {
                    (column, relative, *nudge) = (wider.0, wider.1, 10.0 * *nudge);
                }
            }
            if relative < f64::EPSILON.powf(0.75) {
                *nudge *= 10.0;
            } else if relative > f64::EPSILON.powf(0.25) {
                *nudge = (0.1 * *nudge).max(1e3 * f64::EPSILON);
            }
            self.jacobian.set_column(k, &column);
        }
        (self.is_fresh, self.systems) = (true, None);
        Ok(())
    }

    /// `None` if Newton's method is not seen to converge in time.
    fn stages(&mut self, vm: &mut Vm, stepper: &Stepper, width: f64) -> Result<Option<Stages>> {
        let Stepper { time, state, .. } = stepper;
        let relative = stepper.control.relative;
        let tolerance = relative
            .sqrt()
            .min(0.03)
            .max(10.0 * f64::EPSILON / relative);
        let guess = |node: f64| match &self.last {
            Some(last) => last.at(time + width * node) - state,
            None => Vector::zeros(state.len()),
        };
        let mut rises = NODES.map(guess).to_vec();
        let mut unknowns = transformed(&INVERSE, &rises);
        let systems = self
            .systems
            .get_or_insert_with(|| Systems::new(&self.jacobian, width));

        let mut previous = None;
        for iteration in 0..MAX_NEWTON_STEPS {
            let slope = |(node, rise)| (stepper.field)(vm, time + width * node, &(state + rise));
            let slopes = NODES
                .into_iter()
                .zip(&rises)
                .map(slope)
                .collect::<Result<Vec<_>>>()?;
            let sides = transformed(&INVERSE, &slopes)
                .into_iter()
                .zip(transformed(&JORDAN, &unknowns));
            let sides: Vec<Vector> = sides.map(|(slope, own)| slope - own / width).collect();
            let Some(corrections) = systems.solve(&sides) else {
                break;
            };

            let squares = corrections
                .iter()
                .map(|part| stepper.norm(part, state).powi(2));
            let size = (squares.sum::<f64>() / 3.0).sqrt();
            let contraction = previous.map(|previous: f64| size / previous);
            let left_after = |steps: i32| contraction.map(|c| c.powi(steps) / (1.0 - c) * size);
            let is_too_slow = left_after(MAX_NEWTON_STEPS - iteration) > Some(tolerance);
            if !size.is_finite() || contraction >= Some(1.0) || is_too_slow {
                break;
            }

            unknowns
                .iter_mut()
                .zip(corrections)
                .for_each(|(own, change)| *own += change);
            rises = transformed(&BASIS, &unknowns);
            if size == 0.0 || left_after(1).is_some_and(|left| left < tolerance) {
                return Ok(Some(Stages {
                    rises,
                    iterations: iteration + 1,
                    contraction: contraction.unwrap_or(0.0),
                }));
            }
            previous = Some(size);
        }
        Ok(None)
    }

    /// The error of a step, in units of the tolerance. After a rejection, a large one is filtered
    /// twice, since stiff components inflate it.
    fn error(
        &self,
        vm: &mut Vm,
        stepper: &Stepper,
        (rises, width): (&[Vector], f64),
        was_rejected: bool,
    ) -> Result<f64> {
        let (defect, to) = (
            combination(&ERROR, rises) / width,
            &stepper.state + &rises[2],
        );
        let filtered = |slope: &Vector| self.systems.as_ref()?.real.solve(&(slope + &defect));
        let norm = |error: Option<Vector>| error.map_or(f64::INFINITY, |e| stepper.norm(&e, &to));
        match filtered(&stepper.slope) {
            Some(error) if was_rejected && stepper.norm(&error, &to) > 1.0 => {
                let slope = (stepper.field)(vm, stepper.time, &(&stepper.state + error))?;
                Ok(norm(filtered(&slope)))
            }
            error => Ok(norm(error)),
        }
    }

    /// Moves the `stepper` on by one step. `None` if the step would be too short.
    pub fn step(&mut self, vm: &mut Vm, stepper: &mut Stepper) -> Result<Option<Step>> {
        let (least, planned) = (stepper.least_size(), stepper.size);
        let mut size = planned.max(least).min(stepper.control.max_step);
        let history = self.history.filter(|_| size == planned);

        let mut was_rejected = false;
        while size >= least {
            let end = stepper.end_after(size);
            let width = end - stepper.time;
            let Some(stages) = self.stages(vm, stepper, width)? else {
                if self.is_fresh {
                    (size, self.systems) = (width.abs() / 2.0, None);
                } else {
                    self.renew_jacobian(vm, stepper)?;
                }
                continue;
            };

            // Gustafsson's controller also heeds how the error changed since the last step.
            let error = self.error(vm, stepper, (&stages.rises, width), was_rejected)?;
            let trend = |(size, last): (f64, f64)| width.abs() / size * (last / error).powf(0.25);
            let safety = 0.9 * f64::from(2 * MAX_NEWTON_STEPS + 1)
                / f64::from(2 * MAX_NEWTON_STEPS + stages.iterations);
            let factor = safety * history.map_or(1.0, trend).min(1.0) * error.powf(-0.25);
            if error > 1.0 {
                (size, self.systems, was_rejected) = (width.abs() * factor.max(0.2), None, true);
                continue;
            }

            let to = &stepper.state + &stages.rises[2];
            stepper.slope = (stepper.field)(vm, end, &to)?;
            let step = stepper.move_to(end, to, Interpolant::Collocation(stages.rises));
            (self.last, self.history) = (Some(step.clone()), Some((planned, error)));

            // A step that would grow only a little keeps its size, and so its factored matrices.
            let is_stale = stages.iterations > 2 && stages.contraction > 1e-3;
            (stepper.size, self.is_fresh) = (width.abs(), false);
            if is_stale || factor >= 1.2 {
                (stepper.size, self.systems) = (width.abs() * factor.min(10.0), None);
            }
            if is_stale {
                self.renew_jacobian(vm, stepper)?;
            }
            return Ok(Some(step));
        }
        Ok(None)
    }
}
