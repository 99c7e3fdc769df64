//! Puts a solution back in its equations, and encloses what is left at sample points.

use axiom_core::{Condition, Expr, Facts, Func, Number, add, budget, notes, pow};
use axiom_numeric::{DoubleInterval, Evaluator, Sampler};

use super::Problem;
use crate::formal::{paired, vanishes};

const MAX_POINTS: usize = 24;

impl Problem {
    /// Whether a solution may be returned. One that holds only at some points gets a condition,
    /// unless it is a single curve that fails just beside its own start.
    pub(super) fn accepts(&self, solution: &[Expr]) -> bool {
        let is_one_curve = || {
            solution
                .iter()
                .all(|part| part.symbols() == [self.x.clone()])
        };
        let is_accepted = || match self.holds(solution) {
            Some(true) => self.note_validity(solution),
            Some(false) if self.point().is_none() || !is_one_curve() => {
                self.note_local();
                self.conditions.is_empty() || self.note_validity(solution)
            }
            _ => false,
        };
        notes::tentatively(|| is_accepted().then_some(())).is_some()
    }

    pub(super) fn note_local(&self) {
        notes::condition(Condition::in_words(
            "the solution is local: it holds for some ranges of the variable and the \
             constants only",
            [&self.x],
        ));
    }

    /// Whether the solution is real at this value of the variable, and satisfies the equations
    /// there.
    pub(super) fn holds_at(&self, solution: &[Expr], at: &Expr) -> bool {
        let moved = |exprs: &[Expr]| -> Vec<Expr> {
            exprs.iter().map(|expr| expr.subs(&self.x, at)).collect()
        };
        let (values, errors) = (moved(solution), moved(&self.residuals(solution)));
        let parameters = values
            .iter()
            .chain(&errors)
            .flat_map(Expr::symbols)
            .collect();
        let mut outcomes = Sampler::new(parameters)
            .take(4)
            .filter_map(|point| passes(&values, &errors, &point));
        outcomes.next().unwrap_or(false)
    }

    /// Whether the equations hold at every sample point where they are real, or only at some.
    /// `None` if at none. With a start, the points lie just beside it.
    pub(super) fn holds(&self, solution: &[Expr]) -> Option<bool> {
        let residuals = self.residuals(solution);
        let near = self.point().map(|point| point + &self.x / 4096);
        let symbols = residuals
            .iter()
            .chain(solution)
            .chain(&near)
            .flat_map(Expr::symbols)
            .collect();
        let moved = |exprs: &[Expr]| match &near {
            Some(near) => exprs.iter().map(|expr| expr.subs(&self.x, near)).collect(),
            None => exprs.to_vec(),
        };
        let (values, errors) = (moved(solution), moved(&residuals));

        let enough = if near.is_some() { 3 } else { 6 };
        let (mut passed, mut failed) = (0, 0);
        for point in Sampler::new(symbols).take(MAX_POINTS) {
            if passed >= enough && failed == 0 {
                break;
            }
            // Once a point has passed at high precision, doubles can pass the others. Beside a
            // start, faults are too small for them.
            if passed > 0 && near.is_none() && passes_in_doubles(&values, &errors, &point) {
                passed += 1;
                continue;
            }
            // Far out, special functions are slow, and the point is passed over.
            match budget::attempt(budget::CHECK_ODE_AT_A_POINT, || {
                passes(&values, &errors, &point)
            }) {
                Ok(Some(true)) => passed += 1,
                Ok(Some(false)) => failed += 1,
                _ => {}
            }
        }

        (passed > 0 || failed == 0 && residuals.iter().all(vanishes)).then_some(failed == 0)
    }

    /// What is left of each equation, away from the jumps of the solution.
    pub(super) fn residuals(&self, solution: &[Expr]) -> Vec<Expr> {
        if !solution
            .iter()
            .any(|part| part.calls(|function| function == Func::Heaviside))
        {
            return self
                .equations
                .iter()
                .map(|equation| self.with_solution(equation, solution))
                .collect();
        }

        // There a step is a constant, and an impulse is zero.
        let steps = add(solution.iter().map(|part| pow(part, 2)))
            .find_all(|node| node.argument_of(Func::Heaviside).is_some());
        let stand_ins: Vec<Expr> = steps
            .iter()
            .map(|_| Expr::dummy("step", Facts::REAL))
            .collect();
        let (freeze, thaw) = (paired(&steps, &stand_ins), paired(&stand_ins, &steps));
        let smooth: Vec<Expr> = solution.iter().map(|part| part.subs_all(&freeze)).collect();
        let residual = |equation: &Expr| {
            let left = self.with_solution(equation, &smooth).subs_all(&thaw);
            left.rewrite(&mut |node| node.argument_of(Func::Dirac).map(|_| Expr::zero()))
        };
        self.equations.iter().map(residual).collect()
    }
}

fn passes_in_doubles(values: &[Expr], errors: &[Expr], point: &[(Expr, Number)]) -> bool {
    let narrow = |expr: &Expr| {
        DoubleInterval::at(expr, point)
            .ok()
            .filter(|value| value.width() < 1e-9)
    };
    values.iter().all(|value| narrow(value).is_some())
        && errors
            .iter()
            .all(|error| narrow(error).is_some_and(DoubleInterval::contains_zero))
}

/// `None` if something is not real at the point, or its enclosure is wide.
fn passes(values: &[Expr], errors: &[Expr], point: &[(Expr, Number)]) -> Option<bool> {
    let mut evaluator = Evaluator::new(128).at(point);
    let narrow = |expr: &Expr| {
        evaluator
            .enclose(expr)
            .ok()
            .filter(|value| value.im.contains_zero() && value.width() < 1e-20)
    };
    let enclosures = values
        .iter()
        .chain(errors)
        .map(narrow)
        .collect::<Option<Vec<_>>>()?;
    Some(
        enclosures[values.len()..]
            .iter()
            .all(|error| error.contains_zero()),
    )
}
