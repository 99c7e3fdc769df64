//! Finds a real point at which a formula holds, or proves that there is none.
//!
//! The formula is split into cases, and each is made smaller by the cheapest step that applies,
//! until only strict inequalities and a triangular set of equations are left. Such a system has a
//! solution just if it has one over an open cell, and open cells have rational samples.
//!
//! For `a >= 0, b >= 0, a^3 + b^3 < a^2*b + a*b^2`: every polynomial is homogeneous, so `b` is 1 or
//! 0. With `b = 1` the last reads `(a - 1)^2*(a + 1) < 0`, and the signs of its factors refute it.
//!
//! Source: Strzeboński, J. Symbolic Computation 29, 2000.
//!
//! Invariant: `None` is a proof that there is no point. A search that cannot finish stops the budget.

mod linear;
mod open_cells;
mod orthant;
mod squares;
mod system;
mod triangular;

use std::cmp::Ordering;
use std::collections::BTreeSet;

use axiom_core::{Error, Number, budget};
use axiom_poly::{MPoly, solve_linear};

use crate::formula::{Atom, Formula, Signs};
use crate::point::Point;
use crate::polynomials::{as_variable, offset_from};
use crate::record::{Record, Step};
use system::System;

pub(crate) use open_cells::{elimination_cost, projections};

const DEEPEST_CASE: usize = 120;
/// With this many `or`s left, the atoms are first tested alone.
const CHOICES_WORTH_A_TEST: usize = 3;

/// The state of one search.
#[derive(Default)]
pub(crate) struct Search {
    pub record: Record,
    /// A variable whose possible values are sought, in place of a point.
    parameter: Option<usize>,
    /// Polynomials in the parameter, between whose roots the formula has a solution or has none.
    boundaries: BTreeSet<MPoly>,
    depth: usize,
    has_sought_certificate: bool,
}

/// Polynomials in `parameter`, such that whether the formula has a solution in its other variables
/// changes only at their roots.
pub(crate) fn boundaries(formula: Formula, parameter: usize) -> BTreeSet<MPoly> {
    let mut search = Search {
        parameter: Some(parameter),
        ..Search::default()
    };
    search.solve(formula);
    search.boundaries
}

pub(crate) fn give_up(reason: &str) -> ! {
    budget::stop(Error::limit(reason))
}

impl Search {
    /// A solution. A variable that it leaves without a value may have any.
    pub fn solve(&mut self, formula: Formula) -> Option<Point> {
        let system = System::new(formula)?;
        if self.depth > DEEPEST_CASE {
            give_up("the cases are nested too deeply");
        }

        let outer = (self.depth, self.has_sought_certificate);
        self.depth += 1;
        let found = self.reduce(&system);
        (self.depth, self.has_sought_certificate) = outer;
        found
    }

    fn solve_any(&mut self, cases: impl IntoIterator<Item = Formula>) -> Option<Point> {
        cases.into_iter().find_map(|case| self.solve(case))
    }

    fn is_parameter(&self, variable: usize) -> bool {
        self.parameter == Some(variable)
    }

    fn reduce(&mut self, system: &System) -> Option<Point> {
        let mut equations = system.equations().into_iter();
        if let Some(parameter) = self.parameter
            && let Some(equation) = equations.find(|poly| poly.variables() == [parameter])
        {
            self.boundaries.insert(equation.clone());
            return None;
        }

        let substitution = self.substitution(system);
        if let Some(found) = substitution.filter(|found| found.fixes_a_number()) {
            return self.substitute(system, found);
        }
        if !system.choices.is_empty() {
            return self.split_choice(system);
        }
        if self.has_certificate(system) {
            return None;
        }

        if let Some(found) = substitution {
            return self.substitute(system, found);
        }
        if let Some(variable) = self.bounded_linearly(system) {
            return self.compare_bounds(system, variable);
        }
        if let Some(variable) = self.scalable_variable(system) {
            return self.normalize(system, variable);
        }
        let weak = system.atoms.iter().filter(|atom| atom.signs.is_weak());
        match weak.min_by_key(|atom| splitting_rank(atom)) {
            Some(atom) => self.split_weak(system, atom),
            None => self.solve_equations(system),
        }
    }

    fn split_choice(&mut self, system: &System) -> Option<Point> {
        if system.choices.len() >= CHOICES_WORTH_A_TEST && self.parameter.is_none() {
            let atoms = system.without(|part| matches!(part, Formula::Any(_)));
            let mut trial = Search {
                depth: self.depth,
                ..Search::default()
            };
            if let Ok(None) = budget::attempt(budget::CERTIFICATE, || trial.solve(atoms)) {
                self.record.include(trial.record);
                return None;
            }
        }

        let choice = system.choices.iter().min_by_key(|choice| choice.len())?;
        let rest = system.without(|part| matches!(part, Formula::Any(parts) if parts == choice));
        self.record.add(Step::Splits(1));
        self.solve_any(choice.iter().map(|case| rest.and(case.clone())))
    }

    /// Whether a cheap argument refutes a system. It is sought once in each branch.
    fn has_certificate(&mut self, system: &System) -> bool {
        if self.parameter.is_some() || std::mem::replace(&mut self.has_sought_certificate, true) {
            return false;
        }
        let methods: [fn(&System) -> Option<Step>; 3] = [
            triangular::by_ideal,
            orthant::by_differences,
            squares::by_squares,
        ];
        let attempt = |method: &fn(&System) -> _| {
            budget::attempt(budget::CERTIFICATE, || method(system)).ok()?
        };
        let step = methods.iter().find_map(attempt);
        step.map(|step| self.record.add(step)).is_some()
    }

    /// Splits `p >= 0` into `p > 0` and `p = 0`.
    fn split_weak(&mut self, system: &System, atom: &Atom) -> Option<Point> {
        let powers = || atom.factors.iter().map(|factor| (factor.clone(), 1));
        let cases = [atom.signs.and(Signs::NONZERO), Signs::ZERO]
            .map(|signs| Formula::sign_of_powers(powers(), signs));
        let rest = system.without(|part| matches!(part, Formula::Atom(other) if other == atom));
        self.record.add(Step::Splits(1));
        self.solve_any(cases.map(|case| rest.and(case)))
    }

    /// A variable that changes under some scaling `x_i -> t^w_i*x_i` which multiplies each
    /// polynomial by a power of `t`.
    fn scalable_variable(&self, system: &System) -> Option<usize> {
        let variables = Vec::from_iter(system.formula.variables());
        let polys = system.formula.polynomials();
        let mut rows = BTreeSet::new();
        for pair in polys.iter().flat_map(|poly| poly.terms().windows(2)) {
            let gap =
                |&x: &usize| i64::from(pair[0].0.exponent(x)) - i64::from(pair[1].0.exponent(x));
            rows.insert(Vec::from_iter(variables.iter().map(gap)));
        }
        rows.insert(Vec::from_iter(
            variables.iter().map(|&x| self.is_parameter(x).into()),
        ));

        let equation = |row: Vec<i64>| row.into_iter().chain([0]).map(Number::from).collect();
        let weights =
            solve_linear(rows.into_iter().map(equation).collect(), variables.len())?.kernel;
        let moves = |&(place, _): &(usize, &usize)| weights.iter().any(|w| !w[place].is_zero());
        let bound = self.triangular_part(system).0;
        let rank = |&x: &usize| {
            let is_free = bound.iter().all(|link| link.variable != x);
            let has_sign = !Signs::NONZERO.is_within(system.known.of_variable(x));
            (is_free, has_sign, polys.iter().map(|p| p.degree(x)).max())
        };
        let candidates = variables.iter().enumerate().filter(moves);
        candidates.map(|(_, &x)| x).max_by_key(rank)
    }

    /// A scalable variable may be taken as 1, -1 or 0.
    fn normalize(&mut self, system: &System, variable: usize) -> Option<Point> {
        self.record.add(Step::Scaling);
        let fixed = |sign: Ordering| {
            let equation = offset_from(variable, &(sign as i64).into());
            system.formula.and(Formula::sign(&equation, Signs::ZERO))
        };
        self.solve_any(system.known.of_variable(variable).members().map(fixed))
    }
}

/// The signs of the problem's own variables come first, since they often show the others.
fn splitting_rank(atom: &Atom) -> usize {
    match &atom.factors[..] {
        [only] => as_variable(only).unwrap_or(usize::MAX - 1),
        _ => usize::MAX,
    }
}
