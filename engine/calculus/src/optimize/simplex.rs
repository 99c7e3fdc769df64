//! Exact linear programs, by the two-phase simplex method. Bland's rule keeps it from cycling.
//!
//! A free variable is the difference of two that are not negative, and each constraint gets a
//! slack. If the origin is not feasible, the first phase minimises one artificial variable that is
//! subtracted from every constraint: the program is feasible just if that reaches zero.

use axiom_core::{Number, budget};

pub(super) enum Outcome {
    Infeasible,
    Unbounded,
    Optimal(Vec<Number>),
}

/// The last row holds the reduced costs, and the last column the right sides.
struct Tableau {
    rows: Vec<Vec<Number>>,
    basis: Vec<usize>,
}

impl Tableau {
    fn pivot(&mut self, row: usize, column: usize) {
        let pivot: Vec<Number> = self.rows[row]
            .iter()
            .map(|entry| entry / &self.rows[row][column])
            .collect();
        for other in self
            .rows
            .iter_mut()
            .filter(|other| !other[column].is_zero())
        {
            budget::charge(pivot.len() as u64);
            let factor = other[column].clone();
            for (entry, above) in other.iter_mut().zip(&pivot) {
                *entry = &*entry - &factor * above;
            }
        }
        (self.rows[row], self.basis[row]) = (pivot, column);
    }

    /// Minimises `costs` over the first `columns` columns. False if there is no minimum.
    fn minimise(&mut self, costs: impl Fn(usize) -> Number, columns: usize) -> bool {
        let (height, last) = (self.basis.len(), self.rows[0].len() - 1);
        self.rows[height] = (0..=last).map(costs).collect();
        for row in 0..height {
            self.pivot(row, self.basis[row]);
        }
        while let Some(column) =
            (0..columns).find(|&column| self.rows[height][column].is_negative())
        {
            let limits = (0..height).filter(|&row| self.rows[row][column].is_positive());
            let Some(row) = limits.min_by_key(|&row| {
                (
                    &self.rows[row][last] / &self.rows[row][column],
                    self.basis[row],
                )
            }) else {
                return false;
            };
            self.pivot(row, column);
        }
        true
    }
}

/// Minimises `costs*x` over free variables. Each constraint holds coefficients and a constant,
/// whose sum is at most 0.
pub(super) fn minimise(costs: &[Number], constraints: &[Vec<Number>]) -> Outcome {
    // The columns are the positive parts, the negative parts, the slacks, and one artificial
    // variable.
    let (count, height) = (costs.len(), constraints.len());
    let artificial = 2 * count + height;
    let row = |(index, constraint): (usize, &Vec<Number>)| {
        let (own, slacks) = (
            &constraint[..count],
            (0..height).map(|slack| i64::from(slack == index).into()),
        );
        own.iter()
            .cloned()
            .chain(own.iter().map(|c| -c))
            .chain(slacks)
            .chain([Number::MINUS_ONE, -&constraint[count]])
            .collect()
    };

    let rows = constraints
        .iter()
        .enumerate()
        .map(row)
        .chain([vec![Number::ZERO; artificial + 2]])
        .collect();

    let mut tableau = Tableau {
        rows,
        basis: (2 * count..artificial).collect(),
    };

    if let Some(worst) = (0..height)
        .max_by_key(|&row| &constraints[row][count])
        .filter(|&row| constraints[row][count].is_positive())
    {
        tableau.pivot(worst, artificial);
        tableau.minimise(
            |column| i64::from(column == artificial).into(),
            artificial + 1,
        );
        if let Some(row) = tableau
            .basis
            .iter()
            .position(|&column| column == artificial)
        {
            if !tableau.rows[row][artificial + 1].is_zero() {
                return Outcome::Infeasible;
            }
            let column = (0..artificial)
                .find(|&column| !tableau.rows[row][column].is_zero())
                .expect("the slacks have full rank");
            tableau.pivot(row, column);
        }
    }

    let cost = |column: usize| {
        if column < count {
            costs[column].clone()
        } else {
            costs.get(column - count).map_or(Number::ZERO, |cost| -cost)
        }
    };
    if !tableau.minimise(cost, artificial) {
        return Outcome::Unbounded;
    }

    let value = |column: usize| {
        tableau
            .basis
            .iter()
            .position(|&basic| basic == column)
            .map_or(Number::ZERO, |row| {
                tableau.rows[row][artificial + 1].clone()
            })
    };
    Outcome::Optimal(
        (0..count)
            .map(|column| value(column) - value(column + count))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(costs: [i64; 2], constraints: &[[i64; 3]]) -> Outcome {
        let rows: Vec<_> = constraints
            .iter()
            .map(|row| row.map(Number::from).to_vec())
            .collect();
        minimise(&costs.map(Number::from), &rows)
    }

    #[test]
    fn the_optimum_is_a_vertex_even_if_the_origin_is_infeasible() {
        // x + 2*y >= 4 and 3*x + y >= 3 meet at (2/5, 9/5).
        let Outcome::Optimal(point) = run([1, 1], &[[-1, -2, 4], [-3, -1, 3]]) else {
            panic!("the program has an optimum");
        };
        assert_eq!(point, [Number::ratio(2, 5), Number::ratio(9, 5)]);
    }

    #[test]
    fn programs_with_no_optimum_say_why() {
        assert!(matches!(run([1, 0], &[[1, 1, -1]]), Outcome::Unbounded));
        assert!(matches!(
            run([1, 0], &[[1, 1, -1], [-1, -1, 2]]),
            Outcome::Infeasible
        ));
    }
}
