//! Finite Markov chains, solved exactly. States are counted from 0.
//!
//! Source: Kemeny and Snell, Finite Markov Chains, chapters 3 to 5.

use axiom_algebra::{Matrix, is_zero, normal, note_nonzero, sign};
use axiom_core::{Error, Expr, Result, add};

/// A chain, by its generator: `P - I` for steps, or the matrix of rates in continuous time.
pub struct Chain(Matrix);

impl Chain {
    /// From a matrix whose rows add up to 1, or from one of rates, whose rows add up to 0.
    pub fn new(matrix: &Matrix) -> Result<Self> {
        let side = matrix.side()?;
        let rows_add_to = |matrix: &Matrix, total: i64| {
            matrix
                .rows()
                .iter()
                .all(|row| is_zero(&(add(row.iter().cloned()) - total)) == Some(true))
        };
        let Some(total) = [1, 0].into_iter().find(|&total| rows_add_to(matrix, total)) else {
            let error =
                Error::bad_argument("each row must add up to 1, or in a matrix of rates to 0");
            let is_transposed = rows_add_to(&matrix.transpose(), 1);
            return Err(if is_transposed {
                error.with_hint("its columns do, so transpose it")
            } else {
                error
            });
        };
        let is_negative = |at: usize| {
            let (row, column) = (at / side, at % side);
            (total == 1 || row != column)
                && sign(&matrix[row][column]).is_some_and(|sign| sign.is_lt())
        };
        if (0..side * side).any(is_negative) {
            return Err(Error::bad_argument(
                "a probability or a rate of a move cannot be negative",
            ));
        }
        Ok(Self(Matrix::from_fn(side, side, |j, k| {
            &matrix[j][k] - total * i64::from(j == k)
        })))
    }

    /// The distribution that a step leaves as it is.
    pub fn stationary(&self) -> Result<Vec<Expr>> {
        let basis = self.0.transpose().kernel()?;
        let [weights] = &basis[..] else {
            return Err(Error::undefined(format!(
                "the chain has {} closed classes of states, so its stationary distribution \
                 is not unique",
                basis.len()
            ))
            .with_hint("see absorption_probabilities, or take limit(P^n, n, inf)"));
        };
        let total = normal(&add(weights.iter().cloned()));
        note_nonzero(&total);
        Ok(weights
            .iter()
            .map(|weight| normal(&(weight / &total)))
            .collect())
    }

    /// The states that are never left.
    pub fn absorbing_states(&self) -> Result<Vec<usize>> {
        let states: Vec<_> = (0..self.0.height())
            .filter(|&k| self.0[k].iter().all(Expr::is_zero))
            .collect();
        if states.is_empty() {
            return Err(Error::undefined("the chain has no absorbing state")
                .with_hint("give hitting_times a target"));
        }
        Ok(states)
    }

    /// The given states, and those that lead to one of them without passing a state in `stops`.
    fn leading_to(&self, mut found: Vec<usize>, stops: &[usize]) -> Vec<usize> {
        let mut next = 0;
        while let Some(&goal) = found.get(next) {
            for state in 0..self.0.height() {
                if !self.0[state][goal].is_zero()
                    && !stops.contains(&state)
                    && !found.contains(&state)
                {
                    found.push(state);
                }
            }
            next += 1;
        }
        found
    }

    /// The expected time in each of these states before they are left, from each of them.
    fn stays(&self, states: &[usize]) -> Result<Matrix> {
        Matrix::from_fn(states.len(), states.len(), |j, k| {
            -&self.0[states[j]][states[k]]
        })
        .inverse()
    }

    fn others(&self, states: &[usize]) -> Vec<usize> {
        (0..self.0.height())
            .filter(|state| !states.contains(state))
            .collect()
    }

    /// The expected visits to each state that is not absorbing, from each such state.
    pub fn fundamental_matrix(&self) -> Result<Matrix> {
        let absorbing = self.absorbing_states()?;
        let transient = self.others(&absorbing);
        if transient.is_empty() || self.leading_to(absorbing, &[]).len() < self.0.height() {
            return Err(Error::undefined(
                "there must be a state that is not absorbing, and each must lead to one that is",
            ));
        }
        self.stays(&transient)
    }

    /// The chance to end in each absorbing state, from each state that is not absorbing.
    pub fn absorption_probabilities(&self) -> Result<Matrix> {
        let (visits, absorbing) = (self.fundamental_matrix()?, self.absorbing_states()?);
        let transient = self.others(&absorbing);
        visits.times(&Matrix::from_fn(
            transient.len(),
            absorbing.len(),
            |j, k| self.0[transient[j]][absorbing[k]].clone(),
        ))
    }

    /// The expected time from each state to the first target. It is infinite where none may be met.
    pub fn hitting_times(&self, targets: &[usize]) -> Result<Vec<Expr>> {
        let side = self.0.height();
        if targets.is_empty() || targets.iter().any(|&state| state >= side) {
            return Err(Error::bad_argument(format!(
                "a target is a state from 0 to {}",
                side - 1
            )));
        }
        let lost = self.others(&self.leading_to(targets.to_vec(), &[]));
        let endless = self.leading_to(lost, targets);
        let finite = self.others(&[targets, &endless].concat());

        let mut times = vec![Expr::zero(); side];
        endless
            .iter()
            .for_each(|&state| times[state] = Expr::infinity());
        if !finite.is_empty() {
            for (&state, row) in finite.iter().zip(self.stays(&finite)?.rows()) {
                times[state] = normal(&add(row.iter().cloned()));
            }
        }
        Ok(times)
    }
}
