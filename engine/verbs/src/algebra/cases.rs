//! Solves a problem whose formulas hold for only some values of the unknowns.
//!
//! `rank([[a, 1], [1, a]])` is 2 where `a^2 != 1`. To solve `rank(…) = 1`, the formula is used
//! there, and the equation is evaluated anew at 1 and -1.

use axiom_algebra::{Domain, Over, decide, sort_roots};
use axiom_core::{Code, Condition, Error, Expr, Func, Result, call, not, notes};
use axiom_eval::{Evaluator, Value, found_only_where};
use axiom_solve::{Problem, Solutions};

use super::Constraint;

/// The most exceptional values that are tried one by one.
const MOST_EXCEPTIONS: usize = 50;

/// A problem, and the conditions of its formulas on the unknowns.
pub struct Cases<'a> {
    pub problem: Problem,
    pub open: Vec<Condition>,
    /// The problem as it was written.
    pub constraints: &'a [Constraint<'a>],
}

/// Whether the constraints hold with these values put in before anything is computed.
pub fn holds_at(
    evaluator: &mut Evaluator,
    constraints: &[Constraint],
    point: &[(Expr, Expr)],
) -> Result<bool> {
    let (found, _) = evaluator.with_domain(|evaluator| {
        Ok(evaluator.values_first(point, |evaluator| {
            let values = constraints
                .iter()
                .map(|constraint| constraint.value(evaluator));
            Ok(Value::from(values.collect::<Result<Vec<_>>>()?)
                .conjunction()?
                .into())
        }))
    })?;
    match found {
        Ok(value) => {
            let condition = value.condition()?;
            decide(condition)
                .ok_or_else(|| Error::unsolved(format!("could not decide whether {condition}")))
        }
        Err(error) if error.code == Code::Undefined => Ok(false),
        Err(error) => Err(error),
    }
}

/// The predicate of a condition, to be added to a problem. Unless there is no value elsewhere,
/// the reply says that solutions were not sought there.
pub fn restricted_to(evaluator: &Evaluator, condition: &Condition) -> Result<Expr> {
    let condition = evaluator.condition_at(condition, &[]);
    let predicate = condition
        .predicate()
        .ok_or_else(|| found_only_where(&condition))?;
    if !matches!(condition, Condition::Exists(_)) {
        notes::warn(format!("solutions were sought only where {condition}"));
        notes::condition(Condition::Partial);
    }
    Ok(predicate.clone())
}

/// The solutions of a real problem as a condition that holds for every value of its parameters.
pub fn by_cases(problem: &Problem, evaluator: &Evaluator) -> Result<Expr> {
    if problem.over != Over::Reals {
        return Err(Error::unsolved(
            "an answer by cases is given only over the reals",
        ));
    }
    let stated = call(
        Func::And,
        problem.domain.conditions().chain([&problem.condition]),
    );
    let symbols = [&stated.symbols(), &problem.unknowns[..]].concat();
    let assumed = evaluator.assumptions_on(&symbols);
    let whole = call(Func::And, assumed.into_iter().chain([stated]));
    axiom_prove::solve_by_cases(&whole, &problem.unknowns)
}

/// Inequalities that cannot be solved with one order of their critical points are solved by cases.
fn solve_or_describe(problem: &Problem, evaluator: &Evaluator) -> Result<Solutions> {
    let is_inequality = |function| matches!(function, Func::Less | Func::LessOrEqual);
    let mut failure = None;
    let attempt = || problem.solve().map_err(|error| failure = Some(error)).ok();
    if let Some(solutions) = notes::tentatively(attempt) {
        return Ok(solutions);
    }
    let error = failure.expect("there are no solutions without it");
    if error.code != Code::Unsolved || !problem.condition.calls(is_inequality) {
        return Err(error);
    }
    by_cases(problem, evaluator)
        .map(Solutions::Region)
        .or(Err(error))
}

impl Cases<'_> {
    /// The problem within its conditions, for a method that cannot split it into cases.
    pub fn restricted(mut self, evaluator: &mut Evaluator) -> Result<Problem> {
        for condition in &self.open {
            if matches!(condition, Condition::Integer(_)) {
                evaluator.keep([condition.clone()]);
            } else {
                self.problem
                    .domain
                    .defined
                    .push(restricted_to(evaluator, condition)?);
            }
        }
        Ok(self.problem)
    }

    pub fn solve(mut self, evaluator: &mut Evaluator) -> Result<Solutions> {
        let (mut exceptional, mut unexplored, mut integers) = (Vec::new(), None, Vec::new());
        for condition in self.open.clone() {
            let predicate = match evaluator.condition_at(&condition, &[]) {
                Condition::Integer(_) => {
                    integers.push(condition);
                    continue;
                }
                Condition::Exists(predicate) => predicate,
                Condition::Holds(predicate) | Condition::Tacit(predicate)
                    if let Some(found) = self.solutions_outside(evaluator, &predicate) =>
                {
                    exceptional.extend(found);
                    predicate
                }
                _ => restricted_to(evaluator, unexplored.insert(condition))?,
            };
            self.problem.condition = call(Func::And, [predicate, self.problem.condition]);
        }

        let found = self.joined(solve_or_describe(&self.problem, evaluator)?, exceptional)?;
        let found = self.among_integers(evaluator, found, integers)?;
        match (&found, unexplored) {
            (Solutions::Points(points), Some(condition)) if points.is_empty() => {
                Err(found_only_where(&condition))
            }
            _ => Ok(found),
        }
    }

    /// The solutions among the values that break a predicate. `None` unless those values are few,
    /// and each is decided.
    fn solutions_outside(&self, evaluator: &mut Evaluator, predicate: &Expr) -> Option<Vec<Expr>> {
        let [unknown] = &self.problem.unknowns[..] else {
            return None;
        };
        let outside = Problem {
            condition: not(predicate),
            domain: Domain::default(),
            unknowns: vec![unknown.clone()],
            over: self.problem.over,
        };
        let found = notes::quietly(|| notes::guarded(|| outside.solve()));
        let points = match found.value.ok()? {
            Solutions::Points(points)
                if found.when.is_empty() && points.len() <= MOST_EXCEPTIONS =>
            {
                points
            }
            Solutions::Region(region) if region.as_bool() == Some(false) => Vec::new(),
            _ => return None,
        };

        let mut solutions = Vec::new();
        for value in points.concat() {
            let point = [(unknown.clone(), value.clone())];
            let has_no_value = self.open.iter().any(|condition| {
                matches!(condition, Condition::Exists(_))
                    && evaluator.decide_condition(condition, &point) == Some(false)
            });
            if !has_no_value && holds_at(evaluator, self.constraints, &point).ok()? {
                solutions.push(value);
            }
        }
        Some(solutions)
    }

    /// The solutions by the formulas, and the exceptional ones.
    fn joined(&self, general: Solutions, mut exceptional: Vec<Expr>) -> Result<Solutions> {
        if exceptional.is_empty() {
            return Ok(general);
        }
        match general {
            Solutions::Points(points) => {
                exceptional.extend(points.concat());
                sort_roots(&mut exceptional);
                exceptional.dedup();
                Ok(Solutions::Points(
                    exceptional.into_iter().map(|root| vec![root]).collect(),
                ))
            }
            Solutions::Region(region) => {
                let unknown = &self.problem.unknowns[0];
                let points = exceptional
                    .iter()
                    .map(|value| call(Func::Equal, [unknown, value]));
                let union = Problem {
                    condition: call(Func::Or, points.chain([region])),
                    domain: Domain::default(),
                    unknowns: vec![unknown.clone()],
                    over: self.problem.over,
                };
                union.solve()
            }
        }
    }

    /// Drops the points at which something that must be an integer is not one.
    fn among_integers(
        &self,
        evaluator: &mut Evaluator,
        found: Solutions,
        integers: Vec<Condition>,
    ) -> Result<Solutions> {
        let Solutions::Points(points) = found else {
            evaluator.keep(integers);
            return Ok(found);
        };

        let mut kept = Vec::new();
        for point in points {
            let values: Vec<_> = self
                .problem
                .unknowns
                .iter()
                .cloned()
                .zip(point.iter().cloned())
                .collect();
            if integers
                .iter()
                .all(|condition| evaluator.decide_condition(condition, &values) != Some(false))
            {
                let left = evaluator.conditions_after(&integers, &values)?;
                evaluator.keep(left);
                kept.push(point);
            }
        }
        Ok(Solutions::Points(kept))
    }
}
