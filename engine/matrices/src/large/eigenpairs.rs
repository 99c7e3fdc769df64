//! Encloses the simple eigenpairs of a rational matrix, from a start in doubles.
//!
//! With approximate vectors `V` and values `Λ`, the residual `R = A V - V Λ` is found exactly, and
//! `V^-1 A V = Λ + F` with `F = V^-1 R`. A step of Newton's method takes `F` from doubles, and
//! gains about 40 bits (Dongarra, Moler and Wilkinson, SIAM J. Numer. Anal. 20, 1983).
//!
//! If `|F| <= ε` in the maximum norm, and `λ` is `g > 2ε` from the other values, then Gershgorin's
//! theorem puts just one eigenvalue within `ε` of it. In the basis `V` its vector is a unit vector,
//! but for entries of at most `ε/(g - ε)`.

use axiom_algebra::Matrix;
use axiom_core::{Number, budget};
use axiom_numeric::{Complex, Interval};
use nalgebra::DMatrix;
use rug::{Float, Integer};

use super::fixed::{Fixed, dyadic};
use super::starts::{Double, Start};

/// The bits after the point in the approximate inverse of `V`.
const INVERSE_BITS: u32 = 60;
/// The precision of error bounds.
const BOUND_BITS: u32 = 64;

/// An eigenvalue and one of its vectors. They are real where that is proved.
pub struct Eigenpair {
    pub value: Complex,
    pub vector: Vec<Complex>,
}

/// A matrix of integers over `denominator`, with approximate eigenpairs of the integer matrix.
pub struct Eigenproblem {
    whole: Fixed,
    denominator: Number,
    values: Vec<Double>,
    vectors: DMatrix<Double>,
    inverse: DMatrix<Double>,
    /// For each value, the rational eigenvalue that it stands for. Those are left to exact methods.
    rational: Vec<Option<Number>>,
}

/// The real and the imaginary part of a matrix.
type Parts = [Fixed; 2];

fn in_fixed_point(matrix: &DMatrix<Double>, shift: i32) -> Parts {
    let whole = |x: f64| {
        (Float::with_val(53, x) << shift)
            .to_integer()
            .unwrap_or_default()
    };
    let part = |of: fn(Double) -> f64| {
        Fixed::from_fn(matrix.nrows(), matrix.ncols(), |j, k| {
            whole(of(matrix[(j, k)]))
        })
    };
    [part(|z| z.re), part(|z| z.im)]
}

fn add_to(total: &mut Parts, change: &Parts) {
    for (total, change) in total.iter_mut().zip(change) {
        *total = total.map(|j, k, entry| (entry + &change.0[j][k]).into());
    }
}

/// An upper bound of the maximum norm of `parts/2^shift`.
fn norm(parts: &Parts, shift: u32) -> Interval {
    dyadic(&(parts[0].norm() + parts[1].norm()), shift, BOUND_BITS)
}

impl Eigenproblem {
    pub fn new(
        matrix: &Matrix,
        (values, vectors): Start,
        roots: &[(Number, usize)],
    ) -> Option<Self> {
        let mut rational = vec![None; values.len()];
        for root in roots
            .iter()
            .flat_map(|(root, times)| std::iter::repeat_n(root, *times))
        {
            let distance = |k: usize| (values[k] - root.to_f64()).l1_norm();
            let free = (0..values.len()).filter(|&k| rational[k].is_none());
            let nearest = free.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
            rational[nearest] = Some(root.clone());
        }

        let (whole, denominator) = Fixed::of_rationals(matrix)?;
        let scale = Some(denominator.to_f64()).filter(|scale| *scale < 1e200)?;
        Some(Self {
            whole,
            values: values.into_iter().map(|value| value * scale).collect(),
            inverse: vectors.clone().try_inverse()?,
            vectors,
            denominator,
            rational,
        })
    }

    /// `A V - V Λ`, with twice the bits after the point.
    fn residual(&self, values: &Parts, [re, im]: &Parts, shift: u32) -> Parts {
        let (a, b) = (&values[0].0[0], &values[1].0[0]);
        let real = self.whole.times(re).map(|j, k, entry| {
            Integer::from(entry << shift) - &re.0[j][k] * &a[k] + &im.0[j][k] * &b[k]
        });
        let imaginary = self.whole.times(im).map(|j, k, entry| {
            Integer::from(entry << shift) - &re.0[j][k] * &b[k] - &im.0[j][k] * &a[k]
        });
        [real, imaginary]
    }

    /// The values in one row, the vectors and the residual, with `shift` bits after the point.
    fn refine(&self, shift: u32) -> Option<(Parts, Parts, Parts)> {
        let side = self.values.len();
        let mut values = in_fixed_point(
            &DMatrix::from_row_slice(1, side, &self.values),
            shift as i32,
        );
        let mut vectors = in_fixed_point(&self.vectors, shift as i32);
        let (floor, mut previous) = (shift + self.whole.bits() + 24, u32::MAX);
        loop {
            let residual = self.residual(&values, &vectors, shift);
            let size = residual[0].bits().max(residual[1].bits());
            if size <= floor {
                return Some((values, vectors, residual));
            }
            if size.saturating_add(2) > previous {
                return None;
            }
            previous = size;

            budget::charge(side.pow(3) as u64 / 4);
            let double = |entry: &Integer| (Float::with_val(53, entry) >> size).to_f64();
            let scaled = DMatrix::from_fn(side, side, |j, k| {
                Double::new(double(&residual[0].0[j][k]), double(&residual[1].0[j][k]))
            });
            let defect = &self.inverse * scaled;
            let mixing = DMatrix::from_fn(side, side, |j, k| {
                if j == k || self.rational[j].is_some() && self.rational[j] == self.rational[k] {
                    return Double::from(0.0);
                }
                defect[(j, k)] / (self.values[k] - self.values[j])
            });
            let back = size as i32 - shift as i32;
            add_to(
                &mut values,
                &in_fixed_point(&DMatrix::from_fn(1, side, |_, k| defect[(k, k)]), back),
            );
            add_to(
                &mut vectors,
                &in_fixed_point(&(&self.vectors * mixing), back),
            );
        }
    }

    /// An upper bound of the norm of `V^-1`: `|W|/(1 - |I - W V|)` for the approximate inverse `W`.
    fn inverse_norm(&self, [c, d]: &Parts, shift: u32) -> Option<Interval> {
        let inverse = in_fixed_point(&self.inverse, INVERSE_BITS as i32);
        let ([a, b], total) = (&inverse, shift + INVERSE_BITS);
        let (bd, bc) = (b.times(d), b.times(c));
        let real = a.times(c).map(|j, k, entry| {
            Integer::from(entry - &bd.0[j][k]) - (Integer::from(u8::from(j == k)) << total)
        });
        let imaginary = a.times(d).map(|j, k, entry| (entry + &bc.0[j][k]).into());
        let room = -norm(&[real, imaginary], total) + 1;
        room.is_positive()
            .then(|| norm(&inverse, INVERSE_BITS) / room)
    }

    /// The eigenpairs whose values are not rational.
    pub fn enclose(&self, bits: u32) -> Option<Vec<Eigenpair>> {
        let shift = bits + 64;
        let (values, vectors, residual) = self.refine(shift)?;
        let error = self.inverse_norm(&vectors, shift)? * norm(&residual, 2 * shift);
        let entry = |parts: &Parts, j: usize, k: usize| Complex {
            re: dyadic(&parts[0].0[j][k], shift, shift),
            im: dyadic(&parts[1].0[j][k], shift, shift),
        };
        let side = self.values.len();
        let centres: Vec<_> = (0..side).map(|k| entry(&values, 0, k)).collect();
        let (scale, size) = (
            Interval::number(shift, &self.denominator),
            norm(&vectors, shift),
        );

        let mut pairs = Vec::new();
        for (own, centre) in centres
            .iter()
            .enumerate()
            .filter(|pair| self.rational[pair.0].is_none())
        {
            let others = (0..side)
                .filter(|&k| k != own)
                .map(|k| (centre - &centres[k]).abs());
            let gap = others.min_by(|a, b| a.lo.total_cmp(&b.lo))?;
            let value = centre.widen(&error.hi).scale(&scale.recip());
            let mut roots = self.rational.iter().flatten();
            if !(&gap - &error * 2).is_positive()
                || roots.any(|root| value.overlaps(&Complex::number(shift, root)))
            {
                return None;
            }

            // The conjugate is an eigenvalue too, and near the axis it can be no other one. The
            // real part of a vector is then a vector.
            let is_real = (&gap - (centre.im.abs() + &error) * 2).is_positive();
            let finish = |z: Complex| if is_real { z.re.into() } else { z };
            let spread = (&size * &error / (&gap - &error)).hi;
            pairs.push(Eigenpair {
                value: finish(value),
                vector: (0..side)
                    .map(|j| finish(entry(&vectors, j, own).widen(&spread)))
                    .collect(),
            });
        }
        Some(pairs)
    }
}
