//! Analytic continuation of a solution of `Y' = (B + sum(A_j/(t - s_j)))*Y`, by Taylor steps.
//!
//! This reaches what no transformation of a series does, and has no exceptional parameters. Within
//! a distance `r` of a point, where no pole lies, the Taylor series of `Y` is majorised by that of
//! `|Y|*(1 - h/r)^-v`, with `v = r*|B| + sum(|A_j|)`. That bounds the tail of each step.
//! Source: van der Hoeven, "Fast evaluation of holonomic functions", 1999.
//!
//! A step is a fixed fraction of the distance to the nearest pole, so the number of steps grows as
//! the logarithm of how near the path comes to one.

use rug::Float;

use super::{are_real, modulus, real_if};
use crate::{Complex, Failure, Interval};

/// A step goes at most this fraction of the way to the nearest pole.
const STRIDE: f64 = 0.375;

const MAX_STEPS: usize = 4000;

/// The entries that are not zero, each with its row and column.
pub(super) type Matrix = Vec<(usize, usize, Complex)>;

/// A linear system of differential equations.
pub(super) struct System {
    /// Each pole `s_j`, with its residue `A_j`.
    pub poles: Vec<(Complex, Matrix)>,
    /// The constant term `B`.
    pub constant: Matrix,
}

/// On which side a path passes a pole that lies on it.
#[derive(Clone, Copy)]
pub(super) enum Detour {
    Above = 1,
    Below = -1,
}

impl System {
    /// The solution at 1, from its `values` at the exact real point `start`, which is below 1.
    pub fn at_one(
        &self,
        start: &Complex,
        mut values: Vec<Complex>,
        detour: Detour,
    ) -> Result<Vec<Complex>, Failure> {
        let one = Complex::int(start.bits(), 1);
        let mut here = start.clone();
        let mut steps = 0;
        for target in self.bend(start, detour)?.into_iter().chain([one]) {
            loop {
                let radius = self.radius(&here);
                let (way, reach) = (&target - &here, radius.clone() * STRIDE);
                let is_last = way.magnitude() <= reach;
                let next = if is_last {
                    target.clone()
                } else {
                    let fraction = Interval::point(&(reach / way.magnitude()));
                    (&here + way.scale(&fraction)).middle()
                };

                steps += 1;
                if steps > MAX_STEPS || radius <= self.uncertainty() << 4u32 {
                    return Err(Failure::Unclear);
                }
                values = self.step(&here, &(&next - &here), &radius, values)?;
                here = next;
                if is_last {
                    break;
                }
            }
        }
        Ok(values)
    }

    /// The width of the widest pole. A path cannot come that near to one.
    fn uncertainty(&self) -> Float {
        let near = self.poles.iter().filter(|(pole, _)| pole.abs().lo < 2);
        near.fold(Float::new(32), |widest, (pole, _)| {
            widest.max(&pole.width())
        })
    }

    /// A point for the path to go through, if a pole lies on or beside the straight one. The
    /// triangle that it makes holds no pole.
    fn bend(&self, start: &Complex, detour: Detour) -> Result<Option<Complex>, Failure> {
        let beside = |pole: &&Complex| pole.re.hi >= start.re.lo && pole.re.lo <= 1;
        let poles: Vec<_> = self
            .poles
            .iter()
            .map(|(pole, _)| pole)
            .filter(beside)
            .collect();
        if poles
            .iter()
            .any(|pole| pole.real().is_none() && pole.im.contains_zero())
        {
            return Err(Failure::Unclear);
        }

        let room = |side: Detour| {
            let heights = poles.iter().map(|pole| (&pole.im * side as i64).lo);
            let heights = heights.filter(|height| *height > 0);
            heights.fold(Float::with_val(32, 1), |least, height| least.min(&height))
        };
        let side = if poles.iter().any(|pole| pole.real().is_some()) {
            detour
        } else if room(Detour::Above) > room(Detour::Below) {
            Detour::Above
        } else {
            Detour::Below
        };
        Ok((!poles.is_empty()).then(|| {
            let im = Interval::point(&room(side)).with_bits(start.bits()) * side as i64 / 2;
            let re = (&start.re + 1) / 2;
            Complex { re, im }.middle()
        }))
    }

    /// A lower bound of the distance to the nearest pole, and at most 4.
    fn radius(&self, here: &Complex) -> Float {
        let distance = |(pole, _): &(Complex, Matrix)| (here - pole).with_bits(32).abs().lo;
        let distances = self.poles.iter().map(distance);
        distances.fold(Float::with_val(32, 4), |least, other| least.min(&other))
    }

    /// The solution at `here + h`. The terms of all series include their powers of `h`.
    fn step(
        &self,
        here: &Complex,
        h: &Complex,
        radius: &Float,
        start: Vec<Complex>,
    ) -> Result<Vec<Complex>, Failure> {
        let (bits, size) = (here.bits(), start.len());
        let zeros = vec![Complex::int(bits, 0); size];
        let matrices = || self.poles.iter().map(|(_, residue)| residue);
        let entries = matrices()
            .chain([&self.constant])
            .flatten()
            .map(|entry| &entry.2);
        let poles = self.poles.iter().map(|(pole, _)| pole);
        let is_real = are_real(start.iter().chain(entries).chain(poles).chain([here, h]));

        let radius = Interval::point(radius);
        let growth = matrices().fold(
            norm(&self.constant, size) * &radius + 1,
            |total, residue| total + norm(residue, size),
        );
        let fraction = modulus(h) / radius;
        let mut bound = start
            .iter()
            .map(modulus)
            .fold(Interval::int(32, 0), |a, b| a.hull(&b));
        if !bound.is_finite() || !growth.is_finite() {
            return Err(Failure::Unclear);
        }
        let tolerance = bound.hi.clone() >> bits;

        let ratios: Vec<Complex> = self
            .poles
            .iter()
            .map(|(pole, _)| h / (here - pole))
            .collect();
        // The current term of h*Y/(t - s), for each pole s.
        let mut quotients = vec![zeros.clone(); ratios.len()];
        let (mut sum, mut term) = (start.clone(), start);
        for k in 0.. {
            // The ratio of the majorant's terms only falls, so it stays below a half.
            let ratio = &fraction * (&growth + k) / (k + 1);
            if ratio.hi < 0.5 && bound.hi <= tolerance {
                break;
            }
            bound = bound * ratio;

            let mut next = zeros.clone();
            for (row, column, entry) in &self.constant {
                next[*row] = &next[*row] + &term[*column] * h * entry;
            }
            for ((residue, quotient), ratio) in matrices().zip(&mut quotients).zip(&ratios) {
                for (part, own) in quotient.iter_mut().zip(&term) {
                    *part = (own - &*part) * ratio;
                }
                for (row, column, entry) in residue {
                    next[*row] = &next[*row] + &quotient[*column] * entry;
                }
            }
            term = next.into_iter().map(|part| part / (k + 1)).collect();
            for (total, part) in sum.iter_mut().zip(&term) {
                *total = &*total + part;
            }
        }
        Ok(sum
            .iter()
            .map(|total| real_if(is_real, total.widen(&bound.hi)))
            .collect())
    }
}

/// An upper bound of the largest sum of moduli in a row.
fn norm(matrix: &Matrix, size: usize) -> Interval {
    let mut rows = vec![Interval::int(32, 0); size];
    for (row, _, entry) in matrix {
        rows[*row] = &rows[*row] + modulus(entry);
    }
    let all = rows
        .iter()
        .fold(Interval::int(32, 0), |all, row| all.hull(row));
    Interval::point(&all.hi)
}

/// An exact point `t` up to 1/2 for which each `t*z` lies within 1/4 of zero, where series are quick.
pub(super) fn starting_point(variables: &[&Complex]) -> Result<Complex, Failure> {
    if !variables.iter().all(|z| z.is_finite()) {
        return Err(Failure::Unclear);
    }
    let exponents = variables.iter().filter_map(|z| z.magnitude().get_exp());
    let shift = exponents.max().unwrap_or(0).max(-1) + 2;
    let start = Float::with_val(variables[0].bits(), 1) >> shift;
    Ok(Interval::point(&start).into())
}
