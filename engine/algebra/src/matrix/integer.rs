//! Matrices of rationals. Determinants and characteristic polynomials are combined from images
//! modulo primes, up to Hadamard's bound; echelon forms are found without fractions (Bareiss, Math.
//! Comp. 22, 1968).

use axiom_core::{Number, budget};
use axiom_poly::{Remainders, Zp};
use rug::{Integer, Rational};

fn common_denominator<'a>(entries: impl IntoIterator<Item = &'a Number>) -> Integer {
    entries
        .into_iter()
        .filter(|entry| !entry.is_integer())
        .fold(Integer::from(1), |common, entry| {
            common.lcm(&entry.denominator())
        })
}

fn scaled(row: &[Number], scale: &Integer) -> Vec<Number> {
    let scale = Number::from(scale.clone());
    row.iter().map(|entry| entry * &scale).collect()
}

/// The values that `image` gives modulo each prime, which are minors or sums of principal minors of
/// the whole `rows`.
fn lifted(
    rows: &[Vec<Number>],
    count: usize,
    image: impl Fn(Zp, Vec<Vec<u64>>) -> Vec<u64>,
) -> Vec<Integer> {
    let length_bits = |row: &Vec<Number>| {
        row.iter()
            .fold(Number::ZERO, |sum, entry| sum + entry * entry)
            .bits()
            .div_ceil(2)
    };
    let bound =
        rows.iter().map(length_bits).sum::<u64>() + if count > 1 { rows.len() as u64 } else { 0 };
    budget::reserve_bits(bound as f64);
    let mut lifted = Remainders::new(count);
    for field in Zp::large() {
        let reduced = rows
            .iter()
            .map(|row| row.iter().map(|entry| field.reduce_number(entry)).collect());
        lifted.include(field, &image(field, reduced.collect()));
        if u64::from(lifted.modulus.significant_bits()) > bound + 2 {
            break;
        }
    }
    lifted.values
}

pub(super) fn determinant(rows: &[Vec<Number>]) -> Number {
    let scales: Vec<Integer> = rows.iter().map(common_denominator).collect();
    let whole: Vec<_> = rows
        .iter()
        .zip(&scales)
        .map(|(row, scale)| scaled(row, scale))
        .collect();

    let value = lifted(&whole, 1, |field, mut rows| {
        let mut product = 1;
        for column in 0..rows.len() {
            let Some(place) = (column..rows.len()).find(|&row| rows[row][column] != 0) else {
                return vec![0];
            };
            rows.swap(column, place);
            let (pivot, lower) = rows[column..]
                .split_first_mut()
                .expect("the column is in range");
            product = field.mul(
                product,
                if place == column {
                    pivot[column]
                } else {
                    field.p - pivot[column]
                },
            );
            let inverse = field.inverse(pivot[column]);
            for row in lower {
                let factor = field.mul(row[column], inverse);
                field.subtract_multiple(&mut row[column..], factor, &pivot[column..]);
            }
        }
        vec![product]
    });
    Rational::from((&value[0], scales.iter().product::<Integer>())).into()
}

/// The coefficients of `det(t*I - A)`, constant term first.
pub(super) fn characteristic(rows: &[Vec<Number>]) -> Vec<Number> {
    let scale = common_denominator(rows.iter().flatten());
    let whole: Vec<_> = rows.iter().map(|row| scaled(row, &scale)).collect();
    let values = lifted(&whole, rows.len() + 1, characteristic_modulo)
        .into_iter()
        .zip(-(rows.len() as i64)..);
    values
        .map(|(value, power)| Number::from(value) * Number::from(scale.clone()).pow(power))
        .collect()
}

/// Through the Hessenberg form. Source: Cohen, A Course in Computational Algebraic Number Theory,
/// 2.2.9.
fn characteristic_modulo(field: Zp, mut rows: Vec<Vec<u64>>) -> Vec<u64> {
    let side = rows.len();
    for next in 1..side {
        let Some(place) = (next..side).find(|&row| rows[row][next - 1] != 0) else {
            continue;
        };
        rows.swap(next, place);
        for row in rows.iter_mut() {
            row.swap(next, place);
        }
        let (pivot, inverse) = (rows[next].clone(), field.inverse(rows[next][next - 1]));
        let factors: Vec<u64> = rows[next + 1..]
            .iter()
            .map(|row| field.mul(row[next - 1], inverse))
            .collect();
        for (row, &factor) in rows[next + 1..].iter_mut().zip(&factors) {
            field.subtract_multiple(row, factor, &pivot);
        }
        for row in &mut rows {
            row[next] = row[next + 1..]
                .iter()
                .zip(&factors)
                .fold(row[next], |sum, (&a, &b)| field.add(sum, field.mul(a, b)));
        }
    }

    let mut polys = vec![vec![1]];
    for last in 0..side {
        let (mut poly, mut product) = ([&[0], &polys[last][..]].concat(), 1);
        for row in (0..=last).rev() {
            field.subtract_multiple(&mut poly, field.mul(product, rows[row][last]), &polys[row]);
            product = field.mul(product, rows[row][row.saturating_sub(1)]);
        }
        polys.push(poly);
    }
    polys.swap_remove(side)
}

/// The reduced echelon form with pivots among the first `columns` columns, and those.
pub(super) fn echelon(rows: &[Vec<Number>], columns: usize) -> (Vec<Vec<Number>>, Vec<usize>) {
    let whole = |row: &Vec<Number>| {
        scaled(row, &common_denominator(row))
            .iter()
            .map(Number::numerator)
            .collect()
    };

    let mut rows: Vec<Vec<Integer>> = rows.iter().map(whole).collect();
    let (mut pivots, mut divisor) = (Vec::new(), Integer::from(1));
    for column in 0..columns {
        let rank = pivots.len();
        let Some(place) = (rank..rows.len()).find(|&row| !rows[row][column].is_zero()) else {
            continue;
        };
        rows.swap(rank, place);
        let pivot = std::mem::take(&mut rows[rank]);
        for row in rows.iter_mut().filter(|row| !row.is_empty()) {
            budget::charge(row.len() as u64 * (2 + divisor.as_limbs().len() as u64) / 4);
            let factor = row[column].clone();
            for (entry, above) in row
                .iter_mut()
                .zip(&pivot)
                .filter(|(entry, above)| !entry.is_zero() || !above.is_zero())
            {
                *entry *= &pivot[column];
                *entry -= &factor * above;
                entry.div_exact_mut(&divisor);
            }
        }
        divisor = pivot[column].clone();
        rows[rank] = pivot;
        pivots.push(column);
    }

    let fraction = |entry: Integer| Number::from(Rational::from((entry, divisor.clone())));
    (
        rows.into_iter()
            .map(|row| row.into_iter().map(fraction).collect())
            .collect(),
        pivots,
    )
}
