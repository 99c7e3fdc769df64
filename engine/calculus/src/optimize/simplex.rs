//! Exact linear programs, by the two-phase simplex method. Bland's rule keeps it from cycling.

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
            other
                .iter_mut()
                .zip(&pivot)
                .for_each(|(entry, above)| *entry = &*entry - &factor * above);
        }
        (self.rows[row], self.basis[row]) = (pivot, column);
    }

    /// Minimises `costs` over the first `columns` columns. False if there is no minimum.
    fn minimise(&mut self, costs: impl Fn(usize) -> Number, columns: usize) -> bool {
        let (height, last) = (self.basis.len(), self.rows[0].len() - 1);
        self.rows[height] = (0..=last).map(costs).collect();
        (0..height).for_each(|row| self.pivot(row, self.basis[row]));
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

/// Minimises `costs*x` over free variables. Each constraint holds coefficients and a constant, whose sum is at most 0.
pub(super) fn minimise(costs: &[Number], constraints: &[Vec<Number>]) -> Outcome {
    // The columns are the positive parts, the negative parts, the slacks, and one artificial variable.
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
