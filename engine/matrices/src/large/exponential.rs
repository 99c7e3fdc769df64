//! The matrix exponential in fixed point, by scaling and squaring.
//!
//! One bound on the maximum norm of the error goes along. Each truncated product adds `n` units of
//! the last place to it, and squaring turns `e` into `2 |X| e + e^2`.

use axiom_core::Number;
use axiom_numeric::Interval;
use rug::Integer;

use super::fixed::{Fixed, dyadic};

/// The series is summed at a norm of at most `2^-SMALL`.
const SMALL: u32 = 6;
/// Past a norm of `2^this`, the entries may need more bits than is practical.
const MAX_NORM_BITS: u32 = 14;

/// The entries of `exp(whole/denominator)`, row by row.
pub fn enclose(whole: &Fixed, denominator: &Number, bits: u32) -> Option<Vec<Interval>> {
    let side = whole.0.len();
    let norm_bits = (Number::from(whole.norm()) / denominator)
        .ceil()
        .numerator()
        .significant_bits();
    if norm_bits > MAX_NORM_BITS {
        return None;
    }
    let squarings = norm_bits + SMALL;

    // The determinant is `exp(trace)`, so some entry is about `exp(trace/n)` or more.
    let trace: Integer = (0..side).map(|k| &whole.0[k][k]).sum();
    let decay = (-Number::from(trace) / denominator / side as i64)
        .to_f64()
        .max(0.0);
    let shift = bits + 32 + 4 * squarings + (1.5 * decay) as u32;

    // After these terms the rest of the series is below one unit.
    let (mut terms, mut gained) = (0u32, 0.0);
    while gained < f64::from(shift + 1) {
        terms += 1;
        gained += f64::from(SMALL) + f64::from(terms).log2();
    }
    let one = Integer::from(1) << shift;
    let plus_one = |j, k, entry: Integer| if j == k { entry + &one } else { entry };
    let mut power = Fixed::from_fn(side, side, |j, k| plus_one(j, k, Integer::new()));
    for index in (1..=terms).rev() {
        let divisor = (denominator.numerator() * index) << squarings;
        power = whole
            .times(&power)
            .map(|j, k, entry| plus_one(j, k, (entry / &divisor).into()));
    }

    let rounding = dyadic(&Integer::from(side), shift, 64);
    let mut error = &rounding * 3;
    for _ in 0..squarings {
        error = (dyadic(&power.norm(), shift, 64) * 2 + &error) * &error + &rounding;
        power = power
            .times(&power)
            .map(|_, _, entry| (entry >> shift).into());
    }

    let reaches = paths(whole);
    let entry = |at: usize| {
        let (row, column) = (at / side, at % side);
        if reaches[row][column] {
            dyadic(&power.0[row][column], shift, bits + 32).widen(&error.hi)
        } else {
            Interval::int(bits, 0)
        }
    };
    Some((0..side * side).map(entry).collect())
}

/// Where some power of the matrix may have an entry, by Warshall's algorithm. Elsewhere the
/// exponential is exactly 0.
fn paths(matrix: &Fixed) -> Vec<Vec<bool>> {
    let side = matrix.0.len();
    let row = |j: usize| (0..side).map(|k| j == k || matrix.0[j][k] != 0).collect();
    let mut reaches: Vec<Vec<bool>> = (0..side).map(row).collect();
    for middle in 0..side {
        let onward = reaches[middle].clone();
        for row in reaches.iter_mut().filter(|row| row[middle]) {
            row.iter_mut()
                .zip(&onward)
                .for_each(|(own, more)| *own |= more);
        }
    }
    reaches
}
