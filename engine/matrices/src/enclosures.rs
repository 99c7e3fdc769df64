//! Small matrices of intervals, and the zeros of systems of equations.
//!
//! A zero is proved by Krawczyk's test: if `x - Y f(x) + (I - Y f'(X))(X - x)` lies inside the box
//! `X`, then `f` has exactly one zero there. Source: Neumaier, Interval Methods for Systems of
//! Equations, 1990, chapter 5.

use axiom_algebra::Matrix;
use axiom_numeric::{Interval, enclose};
use rug::Float;

/// A matrix of intervals, by rows. It is not empty.
pub type Rows = Vec<Vec<Interval>>;

const MAX_NEWTON_STEPS: usize = 60;

/// The entries of a matrix of real constants.
pub fn of(matrix: &Matrix, bits: u32) -> Option<Rows> {
    let entry = |entry| enclose(entry, bits).ok()?.real().cloned();
    let rows = matrix.rows().iter();
    rows.map(|row| row.iter().map(entry).collect()).collect()
}

/// The matrix with `entry(row, column)` at each position.
pub fn from_fn(height: usize, width: usize, entry: impl Fn(usize, usize) -> Interval) -> Rows {
    let row = |row| (0..width).map(|column| entry(row, column)).collect();
    (0..height).map(row).collect()
}

/// The identity matrix.
pub fn identity(side: usize, bits: u32) -> Rows {
    from_fn(side, side, |row, column| {
        Interval::int(bits, (row == column).into())
    })
}

/// The matrix with its rows as columns.
pub fn transpose(a: &Rows) -> Rows {
    from_fn(a[0].len(), a.len(), |row, column| a[column][row].clone())
}

/// `a + sign*b`.
pub fn combine(a: &Rows, sign: i64, b: &Rows) -> Rows {
    from_fn(a.len(), a[0].len(), |row, column| {
        &b[row][column] * sign + &a[row][column]
    })
}

/// The sum of the products of corresponding entries.
pub fn dot(a: &[Interval], b: &[Interval]) -> Interval {
    let zero = Interval::int(a[0].bits(), 0);
    a.iter().zip(b).fold(zero, |sum, (a, b)| sum + a * b)
}

/// The product with a column vector.
pub fn apply(a: &Rows, vector: &[Interval]) -> Vec<Interval> {
    a.iter().map(|row| dot(row, vector)).collect()
}

/// The matrix product.
pub fn product(a: &Rows, b: &Rows) -> Rows {
    let columns = transpose(b);
    a.iter().map(|row| apply(&columns, row)).collect()
}

/// Gauss-Jordan elimination, which passes each new entry through `finish`.
fn eliminate(a: &Rows, finish: fn(Interval) -> Interval) -> Option<Rows> {
    let side = a.len();
    let beside = a.iter().zip(identity(side, a[0][0].bits()));
    let mut rows: Rows = beside
        .map(|(row, unit)| [row.clone(), unit].concat())
        .collect();
    for column in 0..side {
        let size = |row: usize| rows[row][column].abs().lo;
        let pivot = (column..side).max_by(|&a, &b| size(a).total_cmp(&size(b)))?;
        if rows[pivot][column].contains_zero() {
            return None;
        }
        rows.swap(column, pivot);

        let scale = rows[column][column].recip();
        let lead: Vec<_> = rows[column]
            .iter()
            .map(|entry| finish(entry * &scale))
            .collect();
        for row in &mut rows {
            let factor = row[column].clone();
            for (entry, step) in row.iter_mut().zip(&lead).skip(column) {
                *entry = finish(&*entry - &factor * step);
            }
        }
        rows[column] = lead;
    }
    Some(
        rows.into_iter()
            .map(|mut row| row.split_off(side))
            .collect(),
    )
}

fn centre(value: Interval) -> Interval {
    Interval::point(&value.middle())
}

/// Encloses the inverse. Success proves that every matrix within `a` is invertible.
pub fn inverse(a: &Rows) -> Option<Rows> {
    eliminate(a, |entry| entry)
}

/// Whether every symmetric matrix within `a` is proved to be positive definite, by its pivots.
pub fn is_positive_definite(mut a: Rows) -> bool {
    while !a.is_empty() {
        if !a[0][0].is_positive() {
            return false;
        }
        let rest = a.len() - 1;
        a = from_fn(rest, rest, |j, k| {
            &a[j + 1][k + 1] - &a[j + 1][0] * &a[0][k + 1] / &a[0][0]
        });
    }
    true
}

/// A box of about `bits` bits around the simple zero to which Newton's method goes from `start`.
/// `system` encloses the function and its Jacobian matrix over a box.
pub fn simple_zero(
    system: impl Fn(&[Interval]) -> Option<(Vec<Interval>, Rows)>,
    start: &[f64],
    bits: u32,
) -> Option<Vec<Interval>> {
    let working = bits + 64;
    let largest = |values: &[Interval]| {
        let sizes = values.iter().map(Interval::magnitude);
        sizes.fold(Float::new(working), |most, size| most.max(&size))
    };
    if !start.iter().all(|x| x.is_finite()) {
        return None;
    }

    let mut point: Vec<_> = start
        .iter()
        .map(|&x| Interval::between(working, x, x))
        .collect();
    for _ in 0..MAX_NEWTON_STEPS {
        let (values, slopes) = system(&point)?;
        let rough_inverse = eliminate(&slopes, centre)?;
        let step = apply(&rough_inverse, &values);
        if !step.iter().all(Interval::is_finite) {
            return None;
        }
        let moved: Vec<_> = point.iter().zip(&step).map(|(x, step)| x - step).collect();
        let radius = (largest(&point) + 1u32) >> bits;
        if largest(&step) > radius.clone() >> 2 {
            point = moved.into_iter().map(centre).collect();
            continue;
        }

        let around: Vec<_> = point.iter().map(|x| x.widen(&radius)).collect();
        let offsets: Vec<_> = around.iter().zip(&point).map(|(all, x)| all - x).collect();
        let defect = product(&rough_inverse, &system(&around)?.1);
        let defect = combine(&identity(point.len(), working), -1, &defect);
        let spread = apply(&defect, &offsets);
        let image: Vec<_> = moved
            .iter()
            .zip(spread)
            .map(|(x, spread)| x + spread)
            .collect();
        let is_inside = |(new, old): (&Interval, &Interval)| old.lo < new.lo && new.hi < old.hi;
        return image.iter().zip(&around).all(is_inside).then_some(image);
    }
    None
}
