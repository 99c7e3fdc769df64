//! Matrices modulo a prime that fits a word.

use axiom_core::budget;
use axiom_poly::Zp;

/// The factors `L` and `U` of a square matrix, held in its place.
///
/// Each entry is one dot product (Doolittle's order), so it is reduced once and not at every step.
pub(super) struct Triangles {
    field: Zp,
    /// In the order of the pivots.
    rows: Vec<Vec<u64>>,
    /// The place that each row had at first.
    order: Vec<usize>,
    /// The inverses of the pivots.
    inverses: Vec<u64>,
    pub determinant: u64,
}

impl Triangles {
    /// `None` if the square is singular.
    pub fn new(field: Zp, mut rows: Vec<Vec<u64>>) -> Option<Self> {
        let side = rows.len();
        let (mut inverses, mut determinant) = (Vec::new(), 1);
        let mut order: Vec<usize> = (0..side).collect();
        // The part of the current column that belongs to `U`.
        let mut upper = Vec::with_capacity(side);
        for column in 0..side {
            budget::charge(1 + (side * (16 + column)) as u64 / 128);
            upper.clear();
            for row in &mut rows {
                row[column] = field.sub(row[column], field.dot(row, &upper));
                if upper.len() < column {
                    upper.push(row[column]);
                }
            }

            let place = (column..side).find(|&row| rows[row][column] != 0)?;
            rows.swap(column, place);
            order.swap(column, place);
            let pivot = rows[column][column];
            let signed = if place == column {
                pivot
            } else {
                field.p - pivot
            };
            determinant = field.mul(determinant, signed);
            let inverse = field.inverse(pivot);
            for row in &mut rows[column + 1..] {
                row[column] = field.mul(row[column], inverse);
            }
            inverses.push(inverse);
        }
        Some(Self {
            field,
            rows,
            order,
            inverses,
            determinant,
        })
    }

    /// The solution of the system that has `right(row)` on its right side.
    pub fn solve(&self, right: impl Fn(usize) -> u64) -> Vec<u64> {
        let (field, side) = (self.field, self.rows.len());
        budget::charge(1 + (side * (32 + side)) as u64 / 128);
        let mut values = Vec::with_capacity(side);
        for (row, &place) in self.rows.iter().zip(&self.order) {
            values.push(field.sub(right(place), field.dot(row, &values)));
        }
        for (at, row) in self.rows.iter().enumerate().rev() {
            let known = field.dot(&row[at + 1..], &values[at + 1..]);
            values[at] = field.mul(field.sub(values[at], known), self.inverses[at]);
        }
        values
    }
}

/// The characteristic polynomial, through the Hessenberg form. Source: Cohen, A Course in
/// Computational Algebraic Number Theory, 2.2.9.
pub(super) fn characteristic(field: Zp, mut rows: Vec<Vec<u64>>) -> Vec<u64> {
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
            field.subtract_multiple(&mut row[next - 1..], factor, &pivot[next - 1..]);
        }
        for row in &mut rows {
            row[next] = field.add(row[next], field.dot(&row[next + 1..], &factors));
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
