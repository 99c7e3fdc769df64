//! A solution on one side of its start, as a chain of polynomials that grows on demand.
//!
//! The steps do not depend on what is asked for, so a value is the same whatever was asked before.

use std::f64::consts::LN_2;

use rug::Float;

use super::lohner::Parallelepiped;
use super::radau::Collocation;
use super::scalar::{horner, in_doubles, size};
use super::tape::{Setting, System};
use super::{bits_at, switches};
use crate::{DoubleInterval, Interval};

const MAX_STEPS: usize = 20_000;

/// Enough to hold any sum of doubles exactly.
const BITS_OF_TIME: u32 = 2200;

/// A step this much shorter than the time so far has met a singular point.
const SHORTEST_STEP: f64 = 1e-13;

const LARGEST_STATE: f64 = 1e250;

/// So many explicit steps in a row that hardly move the state show that the problem is stiff.
const STIFF_STEPS: usize = 120;

/// So many switches in a row with no time between them show that the solution slides along a jump.
const CHATTERING_STEPS: usize = 40;

/// Why a solution cannot be followed. A number is the time at which that happens.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// The state grows without bound.
    BlowUp(f64),
    /// The equation is not analytic, or has no value.
    Singular(f64),
    /// The state is too large for the bounds.
    Overflow(f64),
    /// The flow points into a jump from both sides.
    Sliding(f64),
    /// The errors have grown as large as the solution.
    Lost(f64),
    /// The limit on the number of steps, which this holds too, is too low.
    TooManySteps(f64, usize),
    /// No start was found that meets the boundary conditions, or they leave it open.
    NoStart,
}

/// The solution on one step, in a variable that goes from 0 to 1 over the `step`.
pub(super) struct Piece {
    start: Float,
    /// It comes before the end of the step if a switch does.
    end: Float,
    step: f64,
    pub polynomials: Vec<Vec<Interval>>,
    /// Bounds for the error of each component, if they are proved.
    pub error: Option<Vec<f64>>,
}

/// What a method makes of the current step.
pub(super) enum Trial {
    /// It must be shortened by this factor.
    Rejected(f64),
    Accepted {
        piece: Piece,
        /// The argument of each switch, unless that is known to keep its level.
        switches: Vec<Option<Vec<Interval>>>,
        /// The factor for the next step.
        growth: f64,
    },
}

pub(super) struct Orbit {
    pub level: u32,
    time: Float,
    pub state: Vec<Float>,
    /// `None` once the errors are no longer enclosed.
    pub error: Option<Parallelepiped>,
    /// The signed length of the next step.
    pub step: f64,
    /// The levels of the switches.
    pub levels: Vec<i64>,
    constants: Vec<Interval>,
    /// The constants of the plain tape and of the variational one.
    constants_in_doubles: [Vec<DoubleInterval>; 2],
    pieces: Vec<Piece>,
    /// The greatest size that the state has had.
    peak: f64,
    /// The logarithm of the most that an error can have grown by in the implicit steps.
    amplification: f64,
    slow_steps: usize,
    instant_switches: usize,
    implicit: Option<Collocation>,
    stop: Option<Stop>,
}

impl Piece {
    pub fn new(orbit: &Orbit, polynomials: Vec<Vec<Interval>>) -> Self {
        Self {
            start: orbit.time.clone(),
            end: orbit.time.clone() + orbit.step,
            step: orbit.step,
            polynomials,
            error: None,
        }
    }

    /// The state at those of the `times` that lie on the piece.
    fn state(&self, times: &Interval, bits: u32) -> Vec<Interval> {
        let elapsed = times.with_bits(bits) - Interval::between(bits, &self.start, &self.start);
        let point = elapsed / Interval::between(bits, self.step, self.step);
        let point = point.intersect(&Interval::between(bits, 0, 1));
        let value = |(index, series): (usize, &Vec<Interval>)| {
            let error = self.error.as_ref().map_or(0.0, |error| error[index]);
            horner(series, &point).widen(&Float::with_val(53, error))
        };
        self.polynomials.iter().enumerate().map(value).collect()
    }
}

impl Orbit {
    /// `direction` is 1 or -1.
    pub fn new(system: &System, level: u32, start: &[Interval], direction: f64) -> Self {
        let bits = bits_at(level);
        let constants = system.plain.constants(bits);
        let state: Vec<Float> = start.iter().map(Interval::middle).collect();
        let radius = |(value, centre): (&Interval, &Float)| {
            size(in_doubles(&(value - Interval::point(centre))))
        };
        let radii = start.iter().zip(&state).map(radius).collect();
        let rounded = |tape| {
            system
                .tape(tape)
                .constants(64)
                .iter()
                .map(in_doubles)
                .collect()
        };

        Self {
            level,
            time: Float::new(BITS_OF_TIME),
            error: system.is_small().then(|| Parallelepiped::new(radii)),
            step: direction / 8.0,
            levels: switches::levels(system, &constants, &Interval::int(bits, 0), start),
            constants_in_doubles: [false, true].map(rounded),
            state,
            constants,
            pieces: Vec::new(),
            peak: 0.0,
            amplification: 0.0,
            slow_steps: 0,
            instant_switches: 0,
            implicit: None,
            stop: None,
        }
    }

    /// Gives up the enclosure of the errors, which is most of the work in doubles.
    pub fn without_proof(self) -> Self {
        Self {
            error: None,
            ..self
        }
    }

    pub fn bits(&self) -> u32 {
        bits_at(self.level)
    }

    pub fn tolerance(&self) -> f64 {
        0.5f64.powi(self.level as i32)
    }

    pub fn setting(&self) -> Setting<'_, Interval> {
        Setting {
            constants: &self.constants,
            levels: &self.levels,
            time: Interval::between(self.bits(), &self.time, &self.time),
            step: Interval::between(self.bits(), self.step, self.step),
        }
    }

    pub fn setting_in_doubles(&self, is_variational: bool) -> Setting<'_, DoubleInterval> {
        Setting {
            constants: &self.constants_in_doubles[usize::from(is_variational)],
            levels: &self.levels,
            time: in_doubles(&Interval::between(53, &self.time, &self.time)),
            step: DoubleInterval::point(self.step),
        }
    }

    pub fn state_in_doubles(&self) -> Vec<DoubleInterval> {
        let rounded = |value: &Float| in_doubles(&Interval::between(53, value, value));
        self.state.iter().map(rounded).collect()
    }

    /// The state on each piece that the `times` meet, and whether its bounds are proved.
    pub fn states(
        &mut self,
        system: &System,
        times: &Interval,
    ) -> Result<Vec<(Vec<Interval>, bool)>, Stop> {
        let is_forward = self.step > 0.0;
        let is_before = |a: &Float, b: &Float| if is_forward { a < b } else { a > b };
        let (near, far) = if is_forward {
            (&times.lo, &times.hi)
        } else {
            (&times.hi, &times.lo)
        };
        while is_before(&self.time, far) {
            if let Some(stop) = self.stop {
                return Err(stop);
            }
            if self.is_out_of_reach(far) {
                return Err(Stop::TooManySteps(self.time.to_f64(), MAX_STEPS));
            }
            self.stop = self.advance(system).err();
        }

        let first = self
            .pieces
            .partition_point(|piece| is_before(&piece.end, near));
        let met = self.pieces[first..]
            .iter()
            .take_while(|piece| is_before(&piece.start, far));
        let state = |piece: &Piece| (piece.state(times, self.bits()), piece.error.is_some());
        Ok(met.map(state).collect())
    }

    /// Whether many explicit steps, which have stopped growing, covered next to nothing of the way.
    fn is_out_of_reach(&self, goal: &Float) -> bool {
        let (count, now) = (self.pieces.len(), self.time.to_f64());
        let is_steady = self.implicit.is_none() && self.step / now * (count as f64) < 4.0;
        count >= MAX_STEPS / 20 && is_steady && goal.to_f64() / now > 1e4
    }

    /// Adds one piece.
    fn advance(&mut self, system: &System) -> Result<(), Stop> {
        let now = self.time.to_f64();
        let scale = self
            .state
            .iter()
            .map(|value| value.to_f64().abs())
            .fold(0.0, f64::max);
        self.peak = self.peak.max(scale);
        let is_lost = |error: &Parallelepiped| {
            !error
                .bounds()
                .iter()
                .all(|bound| *bound <= 1e-6 * self.peak + 1e-250)
        };
        if scale > LARGEST_STATE || self.step.abs() > LARGEST_STATE {
            return Err(Stop::Overflow(now));
        }
        if self.pieces.len() >= MAX_STEPS {
            return Err(Stop::TooManySteps(now, MAX_STEPS));
        }
        if self.error.as_ref().is_some_and(is_lost) {
            return Err(self.singularity(1e-9).unwrap_or(Stop::Lost(now)));
        }

        loop {
            if let Some(stop) = self.singularity(SHORTEST_STEP) {
                return Err(stop);
            }
            let trial = match &self.implicit {
                Some(method) => self.radau_step(system, method),
                None => self.taylor_step(system),
            };
            match trial {
                Trial::Rejected(factor) => self.step *= factor,
                Trial::Accepted {
                    piece,
                    switches,
                    growth,
                } => {
                    if self.implicit.is_some() {
                        // An implicit step damps a mode that grows, if it is too small to be seen.
                        self.amplification = (self.amplification + self.growth(system)).max(0.0);
                        if self.amplification > f64::from(self.level) * LN_2 / 2.0 {
                            return Err(Stop::Lost(now));
                        }
                    }
                    self.watch_for_stiffness(&piece);
                    // A switch is located to a part of the step, so that must stay short.
                    let has_switched = self.take(system, piece, &switches)?;
                    self.step *= if has_switched {
                        growth.min(1.0)
                    } else {
                        growth
                    };
                    return Ok(());
                }
            }
        }
    }

    /// The kind of singular point, if the step has shrunk to this part of the time.
    fn singularity(&self, shortest: f64) -> Option<Stop> {
        let now = self.time.to_f64();
        if self.step.abs() > (shortest * now.abs()).max(1e-100) {
            return None;
        }
        // Towards a pole or a logarithm, ever shorter steps still add as much to the state.
        let grows = |series: &Vec<Interval>| {
            let [value, slope] = [0, 1].map(|k| series[k].middle().to_f64());
            slope / value > 1e-4 && value.abs() >= 0.5 * self.peak
        };
        let last = self.pieces.last();
        Some(
            if last.is_some_and(|piece| piece.polynomials.iter().any(grows)) {
                Stop::BlowUp(now)
            } else if self.implicit.is_some() {
                // Newton's method may have failed where the equation is regular.
                Stop::Lost(now)
            } else {
                Stop::Singular(now)
            },
        )
    }

    fn watch_for_stiffness(&mut self, piece: &Piece) {
        let largest = |k: usize| {
            let sizes = piece
                .polynomials
                .iter()
                .map(|series| size(in_doubles(&series[k])));
            sizes.fold(0.0, f64::max)
        };
        // Steps that are short for the time so far, and yet no longer shrink, meet no singularity.
        let earlier = self.pieces.len().checked_sub(STIFF_STEPS / 4);
        let is_steady = earlier.is_none_or(|at| piece.step / self.pieces[at].step > 0.25);
        let is_slow = largest(1) < 0.01 * largest(0) && is_steady;
        self.slow_steps = if is_slow { self.slow_steps + 1 } else { 0 };
        if self.slow_steps >= STIFF_STEPS && self.implicit.is_none() {
            self.implicit = Some(Collocation::new(self.level, self.bits()));
            self.error = None;
        }
    }

    /// Moves to the end of the piece, or to the first switch on it. Tells whether there was one.
    fn take(
        &mut self,
        system: &System,
        mut piece: Piece,
        arguments: &[Option<Vec<Interval>>],
    ) -> Result<bool, Stop> {
        let overshoot = Float::with_val(53, 1) >> (self.level + 8);
        let exit = |(index, argument): (usize, &Option<Vec<Interval>>)| {
            let series: Vec<Float> = argument.as_ref()?.iter().map(Interval::middle).collect();
            system.switches[index].exit(self.levels[index], &series, &overshoot)
        };
        let exit = arguments
            .iter()
            .enumerate()
            .filter_map(exit)
            .reduce(|a, b| a.min(&b));

        let point = exit
            .clone()
            .unwrap_or_else(|| Float::with_val(self.bits(), 1));
        piece.end = Float::with_val(BITS_OF_TIME, &point) * piece.step + &piece.start;
        let at_end = |series: &Vec<Interval>| horner(series, &Interval::point(&point)).middle();
        self.state = piece.polynomials.iter().map(at_end).collect();
        self.time.clone_from(&piece.end);
        self.pieces.push(piece);

        if exit.is_some() {
            let state: Vec<Interval> = self.state.iter().map(Interval::point).collect();
            self.levels = switches::levels(system, &self.constants, &self.setting().time, &state);
        }
        self.instant_switches = if point < 1e-9 {
            self.instant_switches + 1
        } else {
            0
        };
        if self.instant_switches > CHATTERING_STEPS {
            return Err(Stop::Sliding(self.time.to_f64()));
        }
        Ok(exit.is_some())
    }
}
