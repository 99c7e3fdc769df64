//! One step of Taylor's method, with a proved remainder.
//!
//! Let `B` be a little wider than the range of the Taylor polynomial on the step. If the next
//! coefficient, taken for all states in `B`, fits in that margin, then the solution exists on the
//! step, stays in `B`, and differs from the polynomial by at most that coefficient. All this needs
//! only doubles. The polynomial itself is then computed at full precision.
//!
//! Source: Corliss and Rihm, in Scientific Computing and Validated Numerics, 1996.

use super::lohner::{identity, image};
use super::orbit::{Orbit, Piece, Trial};
use super::scalar::{Scalar, horner, in_doubles, size, within};
use super::tape::{Expansion, Setting, System};
use crate::{DoubleInterval, Interval};

/// The relative error that the Jacobian of a step may have.
const JACOBIAN_TOLERANCE: f64 = 1e-6;

/// Below this size, doubles no longer bound a relative error.
const SMALLEST_SCALE: f64 = 1e-280;

const UNIT: DoubleInterval = DoubleInterval { lo: 0.0, hi: 1.0 };

/// What doubles prove of a step.
struct Proof {
    /// The series through all the states that the error allows.
    series: Vec<Vec<DoubleInterval>>,
    /// The series through all the states that the solution may have on the step.
    wide: Expansion<DoubleInterval>,
    remainders: Vec<f64>,
    /// The greatest remainder, in units of what is allowed.
    excess: f64,
}

impl Orbit {
    /// The degree of the first term that is left out. It balances the work of a step against their
    /// number.
    fn taylor_order(&self) -> usize {
        self.level as usize / 3 + 4
    }

    pub(super) fn taylor_step(&mut self, system: &System) -> Trial {
        let (side, order) = (system.size(), self.taylor_order());
        let proof = self.prove(system);
        let factor = 0.85 * proof.excess.powf(-1.0 / order as f64);
        if proof.excess > 1.0 {
            return Trial::Rejected(factor.clamp(0.25, 0.75));
        }

        let state: Vec<Interval> = self.state.iter().map(Interval::point).collect();
        let precise = system.plain.solution(&self.setting(), &state, order - 1);
        let tape = system.tape(self.error.is_some());
        let stays = |index: usize| {
            let [low, high] = system.switches[index].range(self.levels[index]);
            let range = proof.wide.operations[tape.switches[index]][0];
            low < range.lo && range.hi < high
        };
        let arguments = system
            .plain
            .switches
            .iter()
            .map(|&at| precise.operations[at].clone());
        let switches = (0..system.switches.len()).map(stays).zip(arguments);
        let switches: Vec<_> = switches
            .map(|(stays, series)| (!stays).then_some(series))
            .collect();

        let mut piece = Piece::new(self, precise.state);
        if switches.iter().any(Option::is_some) {
            self.error = None;
        }
        if let Some(error) = &self.error {
            let ranges: Vec<_> = proof.wide.state[side..]
                .iter()
                .map(|series| series[0])
                .collect();
            piece.error = Some(image(&ranges, &error.bounds(), &proof.remainders[..side]));

            let at_end = |(series, rest): (&Vec<DoubleInterval>, &f64)| {
                horner(series, &DoubleInterval::point(1.0)).plus(&within(*rest))
            };
            let all = proof.series.iter().zip(&proof.remainders).map(at_end);
            let jacobian: Vec<_> = all.skip(side).collect();

            // The next step starts from the centre of the rounded sum.
            let one = Interval::int(self.bits(), 1);
            let local = |(series, rest): (&Vec<Interval>, &f64)| {
                let sum = horner(series, &one);
                size(in_doubles(&(&sum - Interval::point(&sum.middle()))).plus(&within(*rest)))
            };
            let local: Vec<f64> = piece
                .polynomials
                .iter()
                .zip(&proof.remainders)
                .map(local)
                .collect();
            self.error = Some(error.moved(&jacobian, &local));
        }
        Trial::Accepted {
            piece,
            switches,
            growth: factor.clamp(0.5, 2.0),
        }
    }

    fn prove(&self, system: &System) -> Proof {
        let (side, order) = (system.size(), self.taylor_order());
        let is_variational = self.error.is_some();
        let tape = system.tape(is_variational);

        let mut start = self.state_in_doubles();
        if let Some(error) = &self.error {
            for (value, bound) in start.iter_mut().zip(error.bounds()) {
                *value = value.plus(&within(bound));
            }
            start.extend(identity(side));
        }
        let mut setting = self.setting_in_doubles(is_variational);
        let series = tape.solution(&setting, &start, order - 1).state;

        let ranges: Vec<_> = series.iter().map(|series| horner(series, &UNIT)).collect();
        let scale = |part: &[DoubleInterval]| part.iter().map(|r| size(*r)).fold(0.0, f64::max);
        let margins = [
            scale(&ranges[..side]).max(SMALLEST_SCALE) * self.tolerance(),
            scale(&ranges[side..]) * JACOBIAN_TOLERANCE,
        ];
        let margin = |index: usize| margins[usize::from(index >= side)].max(1e-305);
        let widened = |(index, range): (usize, &DoubleInterval)| *range + within(margin(index));
        let states: Vec<_> = ranges.iter().enumerate().map(widened).collect();

        Self::widen_to_step(&mut setting);
        let wide = tape.solution(&setting, &states, order);
        let remainders: Vec<f64> = wide
            .state
            .iter()
            .map(|series| size(series[order]))
            .collect();
        let of_state = remainders
            .iter()
            .enumerate()
            .map(|(index, rest)| rest / margin(index));
        // The crossings of a switch are found from its series, which must be as good.
        let of_switches = tape.switches.iter().map(|&at| {
            let series = &wide.operations[at];
            let allowed = size(series[0]).max(SMALLEST_SCALE) * self.tolerance();
            series.get(order).map_or(0.0, |rest| size(*rest) / allowed)
        });
        let is_bounded = states.iter().all(|range| size(*range).is_finite());
        let worst = |worst: f64, next: f64| {
            if next.is_nan() {
                f64::INFINITY
            } else {
                worst.max(next)
            }
        };
        let least = if is_bounded { 0.0 } else { f64::INFINITY };
        let excess = of_state.chain(of_switches).fold(least, worst);
        Proof {
            series,
            wide,
            remainders,
            excess,
        }
    }

    /// Lets the time range over the whole step.
    pub(super) fn widen_to_step(setting: &mut Setting<DoubleInterval>) {
        setting.time = setting.time.plus(&setting.step.times(&UNIT));
    }
}
