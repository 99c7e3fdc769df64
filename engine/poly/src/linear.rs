//! Linear systems of any shape over a field, by Gauss-Jordan elimination.

use axiom_core::budget;

use crate::Field;

/// All solutions are `particular` plus a combination of the `kernel` vectors.
#[derive(Clone, Debug)]
pub struct LinearSolution<F> {
    /// The solution whose free unknowns are zero.
    pub particular: Vec<F>,
    /// One for each free unknown, which is 1 in its own vector and 0 in the others.
    pub kernel: Vec<Vec<F>>,
}

/// Brings `rows` to reduced echelon form with pivots among the first `columns` columns, and returns
/// those.
pub fn row_reduce<F: Field>(rows: &mut [Vec<F>], columns: usize) -> Vec<usize> {
    let mut pivots = Vec::new();
    for column in 0..columns {
        let rank = pivots.len();
        let candidates = (rank..rows.len()).filter(|&row| !rows[row][column].is_zero());
        let Some(best) = candidates.min_by_key(|&row| rows[row][column].weight()) else {
            continue;
        };
        rows.swap(rank, best);
        let inverse = rows[rank][column].inverse();
        let pivot: Vec<F> = std::mem::take(&mut rows[rank])
            .iter()
            .map(|entry| entry.times(&inverse))
            .collect();

        for row in rows.iter_mut() {
            // The pivot's own row was taken out above, and is empty.
            if row.get(column).is_none_or(F::is_zero) {
                continue;
            }
            budget::charge(row.len() as u64 / 2);
            let factor = row[column].negated();
            for (entry, above) in row.iter_mut().zip(&pivot) {
                if !above.is_zero() {
                    *entry = entry.plus(&factor.times(above));
                }
            }
        }
        rows[rank] = pivot;
        pivots.push(column);
    }
    pivots
}

/// Solves a linear system, or gives `None` if it has no solution. Each row holds the coefficients
/// of the `unknowns` and then the right side.
pub fn solve_linear<F: Field>(mut rows: Vec<Vec<F>>, unknowns: usize) -> Option<LinearSolution<F>> {
    let pivots = row_reduce(&mut rows, unknowns);
    if rows[pivots.len()..]
        .iter()
        .any(|row| !row[unknowns].is_zero())
    {
        return None;
    }

    let read = |column: usize| {
        let mut vector = vec![F::zero(); unknowns];
        for (&pivot, row) in pivots.iter().zip(&rows) {
            vector[pivot] = row[column].clone();
        }
        vector
    };
    let kernel = (0..unknowns)
        .filter(|column| !pivots.contains(column))
        .map(|free| {
            let mut vector: Vec<F> = read(free).iter().map(F::negated).collect();
            vector[free] = F::one();
            vector
        });
    Some(LinearSolution {
        kernel: kernel.collect(),
        particular: read(unknowns),
    })
}
