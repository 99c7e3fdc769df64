//! Puts a solution back in its equations, and encloses what is left at sample points.

use axiom_core::{Condition, Expr, Facts, Func, Number, add, budget, notes, pow};
use axiom_numeric::{DoubleInterval, Evaluator, Sampler};

use super::Problem;
use crate::formal::{paired, vanishes};

const MAX_POINTS: usize = 24;

/// How residuals are sampled.
pub(super) struct Sampling {
    /// So many points that pass are enough, if none has failed.
    enough: usize,
    /// Beside a start, faults are too small for doubles.
    is_beside_start: bool,
    /// Whether points count at which the solution is not real.
    allows_complex: bool,
}

/// Whether the formula may solve a real equation and yet be complex, as `hyperu(a, 1, -x)` does.
pub(super) fn may_be_complex(solution: &Expr) -> bool {
    let has_any_order = |node: &Expr| match node.as_call() {
        Some((Func::BesselJ | Func::BesselI, [order, _])) => !order.is_real(),
        _ => false,
    };
    solution.contains(&Expr::i()) || is_hypergeometric(solution) || solution.any(&has_any_order)
}

pub(super) fn is_hypergeometric(solution: &Expr) -> bool {
    solution.calls(|function| function.is_hypergeometric() || function == Func::HyperU)
}

impl Sampling {
    pub fn anywhere(solution: &[Expr]) -> Self {
        let allows_complex = solution.iter().any(may_be_complex);
        Self {
            enough: if allows_complex { 3 } else { 6 },
            is_beside_start: false,
            allows_complex,
        }
    }

    pub fn beside_start(solution: &[Expr]) -> Self {
        Self {
            enough: 3,
            is_beside_start: true,
            ..Self::anywhere(solution)
        }
    }

    /// Whether the `errors` vanish at every sample point where the `values` exist, or only at some.
    /// `None` if at none, unless no point counts and they vanish in normal form.
    pub fn holds(&self, values: &[Expr], errors: &[Expr]) -> Option<bool> {
        let symbols = errors
            .iter()
            .chain(values)
            .flat_map(Expr::symbols)
            .collect();
        let (mut passed, mut failed) = (0, 0);
        for point in Sampler::new(symbols).take(MAX_POINTS) {
            if passed >= self.enough && (failed == 0 || !self.is_beside_start) {
                break;
            }
            // Once a point has passed at high precision, doubles can pass the others.
            if passed > 0 && !self.is_beside_start && passes_in_doubles(values, errors, &point) {
                passed += 1;
                continue;
            }
            // Far out, special functions are slow, and the point is passed over.
            let test = || passes(values, errors, &point, self.allows_complex);
            match budget::attempt(budget::CHECK_ODE_AT_A_POINT, test) {
                Ok(Some(true)) => passed += 1,
                Ok(Some(false)) => failed += 1,
                _ => {}
            }
        }

        (passed > 0 || failed == 0 && errors.iter().all(vanishes)).then_some(failed == 0)
    }
}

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
            .filter_map(|point| passes(&values, &errors, &point, false));
        outcomes.next().unwrap_or(false)
    }

    /// Whether the equations hold at every sample point where they are real, or only at some.
    /// `None` if at none. With a start, the points lie just beside it.
    pub(super) fn holds(&self, solution: &[Expr]) -> Option<bool> {
        let residuals = self.residuals(solution);
        let Some(point) = self.point() else {
            return Sampling::anywhere(solution).holds(solution, &residuals);
        };
        let near = point + &self.x / 4096;
        let moved = |exprs: &[Expr]| -> Vec<Expr> {
            exprs.iter().map(|expr| expr.subs(&self.x, &near)).collect()
        };
        Sampling::beside_start(solution).holds(&moved(solution), &moved(&residuals))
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
        let (smooth, thaw) = with_frozen_steps(solution);
        let residual = |equation: &Expr| {
            let left = self.with_solution(equation, &smooth).subs_all(&thaw);
            left.rewrite(&mut |node| node.argument_of(Func::Dirac).map(|_| Expr::zero()))
        };
        self.equations.iter().map(residual).collect()
    }
}

/// The solution with a symbol for each step, and the pairs that put the steps back.
pub(super) fn with_frozen_steps(solution: &[Expr]) -> (Vec<Expr>, Vec<(Expr, Expr)>) {
    let steps = add(solution.iter().map(|part| pow(part, 2)))
        .find_all(|node| node.argument_of(Func::Heaviside).is_some());
    let stand_ins: Vec<Expr> = steps
        .iter()
        .map(|_| Expr::dummy("step", Facts::REAL))
        .collect();
    let freeze = paired(&steps, &stand_ins);
    let smooth = solution.iter().map(|part| part.subs_all(&freeze));
    (smooth.collect(), paired(&stand_ins, &steps))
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

/// `None` if something that must be real is not at the point, or its enclosure is wide.
fn passes(
    values: &[Expr],
    errors: &[Expr],
    point: &[(Expr, Number)],
    allows_complex: bool,
) -> Option<bool> {
    let mut evaluator = Evaluator::new(128).at(point);
    let narrow = |expr: &Expr| {
        evaluator
            .enclose(expr)
            .ok()
            .filter(|value| (allows_complex || value.im.contains_zero()) && value.width() < 1e-20)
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
