//! Isolation and refinement of the real roots of a square-free integer polynomial.
//!
//! Isolation bisects, counting roots by Descartes' rule of signs (Collins and Akritas, 1976).
//! Refinement guesses by the secant and checks the guess by signs, which converges quadratically
//! (Abbott, 2006). Everything is exact.
//!
//! The roots of `p` in `(0, 1)` are the positive roots of `(x + 1)^n*p(1/(x + 1))`. For `2*x^2 - 1`
//! that is `-x^2 - 2*x + 1`, whose coefficients change sign once, so `(0, 1)` holds exactly one
//! root.

use axiom_core::{Number, budget};
use rug::Integer;

use crate::ZPoly;

/// An interval that isolates a real root.
///
/// Either `low == high` is the root, or exactly one root lies strictly between them and neither end
/// is a root.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RootInterval {
    /// The lower end.
    pub low: Number,
    /// The upper end.
    pub high: Number,
}

impl RootInterval {
    fn exact(root: Number) -> Self {
        Self {
            low: root.clone(),
            high: root,
        }
    }
}

/// `p(x + 1)`.
fn shifted(mut coefficients: Vec<Integer>) -> Vec<Integer> {
    for start in 0..coefficients.len() {
        budget::charge(
            1 + coefficients.len() as u64 * (4 + coefficients[start].as_limbs().len() as u64) / 64,
        );
        for index in (start + 1..coefficients.len()).rev() {
            let (lower, upper) = coefficients.split_at_mut(index);
            lower[index - 1] += &upper[0];
        }
    }
    coefficients
}

fn sign_changes(coefficients: &[Integer]) -> usize {
    let signs: Vec<bool> = coefficients
        .iter()
        .filter(|c| !c.is_zero())
        .map(Integer::is_negative)
        .collect();
    signs.windows(2).filter(|pair| pair[0] != pair[1]).count()
}

impl ZPoly {
    /// Every complex root is smaller in size than 2 to this power (Fujiwara's bound).
    pub fn root_bound_bits(&self) -> u32 {
        let leading = self.leading().significant_bits();
        let lower = self.coefficients().iter().rev().zip(0u32..).skip(1);
        lower
            .map(|(c, gap)| {
                (c.significant_bits() + 1)
                    .saturating_sub(leading)
                    .div_ceil(gap)
            })
            .max()
            .unwrap_or(0)
            + 1
    }

    /// An interval for each real root, in rising order. The polynomial must be square-free and not
    /// zero.
    pub fn real_roots(&self) -> Vec<RootInterval> {
        let mirrored = self
            .coefficients()
            .iter()
            .zip([1, -1].iter().cycle())
            .map(|(c, &sign)| Integer::from(c * sign));
        let negative = ZPoly::new(mirrored.collect()).positive_roots();
        let mut roots: Vec<_> = negative
            .iter()
            .map(|root| RootInterval {
                low: -&root.high,
                high: -&root.low,
            })
            .collect();

        if self.coefficients()[0].is_zero() {
            roots.push(RootInterval::exact(Number::ZERO));
        }
        roots.extend(self.positive_roots());
        roots.sort();
        roots
    }

    fn positive_roots(&self) -> Vec<RootInterval> {
        if sign_changes(self.coefficients()) == 0 {
            return Vec::new();
        }
        let bound = self.root_bound_bits();
        budget::reserve_bits(f64::from(bound) * self.degree() as f64);
        let scaled: Vec<Integer> = self
            .coefficients()
            .iter()
            .zip(0..)
            .map(|(c, k)| (c << (bound * k)).into())
            .collect();

        // Each entry has the roots of `self` between `low` and `low + width` in (0, 1).
        let mut pending = vec![(scaled, Number::ZERO, Number::from(2).pow(bound.into()))];
        let mut roots = Vec::new();
        while let Some((poly, low, width)) = pending.pop() {
            let image = shifted(poly.iter().rev().cloned().collect());
            match sign_changes(&image) {
                0 => {}
                1 if !poly[0].is_zero() && !image[0].is_zero() => roots.push(RootInterval {
                    high: &low + width,
                    low,
                }),
                _ => {
                    let left: Vec<Integer> = poly
                        .iter()
                        .zip((0..poly.len() as u32).rev())
                        .map(|(c, k)| (c << k).into())
                        .collect();
                    let (right, half) = (shifted(left.clone()), width / 2);
                    let middle = &low + &half;
                    if right[0].is_zero() {
                        roots.push(RootInterval::exact(middle.clone()));
                    }
                    pending.extend([(left, low, half.clone()), (right, middle, half)]);
                }
            }
        }
        roots
    }

    /// Narrows an interval from [`ZPoly::real_roots`] until its ends agree to `bits` bits.
    pub fn refine_root(&self, root: &mut RootInterval, bits: u32) {
        let is_narrow = |root: &RootInterval| {
            (&root.high - &root.low) * Number::from(2).pow(bits.into())
                <= root.low.abs().min(root.high.abs())
        };
        let mut gain = 2u32;
        while !is_narrow(root) {
            // The grid has 2^gain cells, and all its points are whole multiples of 1/scale.
            let width = &root.high - &root.low;
            let scale = root.low.denominator().lcm(&width.denominator()) << gain;
            let whole = |number: &Number| (number * Number::from(scale.clone())).numerator();
            let (start, step, cells) = (
                whole(&root.low),
                whole(&width) >> gain,
                Integer::from(1) << gain,
            );
            let value =
                |cell: &Integer| self.cleared_value(&(start.clone() + cell * &step), &scale);

            // The secant guesses a grid point, and its neighbour towards the root tests the guess.
            let (first, last) = (value(&Integer::ZERO), value(&cells));
            let guess = (cells * &first).div_rem_round(&first - last).0;
            let here = value(&guess);
            let is_below_root = here.cmp0() == first.cmp0();
            let neighbour: Integer = if here.is_zero() {
                guess.clone()
            } else if is_below_root {
                guess.clone() + 1
            } else {
                guess.clone() - 1
            };
            let there = value(&neighbour);
            let point = |cell: &Integer| {
                Number::from(rug::Rational::from((
                    start.clone() + cell * &step,
                    scale.clone(),
                )))
            };

            // A right guess earns a finer grid, and a wrong one a coarser.
            if there.is_zero() {
                *root = RootInterval::exact(point(&neighbour));
            } else if there.cmp0() != here.cmp0() {
                *root = RootInterval {
                    low: point((&guess).min(&neighbour)),
                    high: point((&guess).max(&neighbour)),
                };
                gain = (2 * gain).min(bits / 2 + 2);
            } else {
                let end = if is_below_root {
                    &mut root.low
                } else {
                    &mut root.high
                };
                *end = point(&neighbour);
                gain = (gain / 2).max(1);
            }
        }
    }
}
