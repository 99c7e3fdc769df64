//! A derivation with one equation or inequality a line.
//!
//! If the first line always holds, so must every other. Otherwise it is a problem being solved: no
//! step may lose a solution, and a last line that names the solutions may not name one that the
//! first line lacks.

use axiom_algebra::Domain;
use axiom_core::{Code, Condition, Error, Expr, Func, Result, call, not, notes};
use axiom_grammar::Node;

use crate::conditions::conjuncts;
use crate::hypotheses::verdict_of;
use crate::verdict::describe_point;
use crate::{Judge, Verdict};
use axiom_solve::region::{Point, Region, holds_at, members};

/// One line of a derivation: what it states, and where that is defined.
pub(crate) struct Line {
    pub condition: Expr,
    pub domain: Domain,
}

impl Line {
    /// The statement together with the conditions under which it is defined.
    pub fn with_domain(&self) -> Expr {
        call(
            Func::And,
            self.domain
                .conditions()
                .cloned()
                .chain([self.condition.clone()]),
        )
    }

    /// Whether it only compares a variable with numbers.
    fn is_solved(&self) -> bool {
        !self
            .condition
            .any(&|part| !part.is_condition() && !part.is_constant() && part.as_symbol().is_none())
    }

    /// Whether it gives each of these variables a number, in each of its alternatives.
    fn names_points(&self, variables: &[Expr]) -> bool {
        let alternatives = match self.condition.as_call() {
            Some((Func::Or, parts)) => parts,
            _ => std::slice::from_ref(&self.condition),
        };
        let is_assignment = |part: &Expr| {
            matches!(part.as_call(), Some((Func::Equal, _))) && part.symbols().len() == 1
        };
        alternatives
            .iter()
            .all(|point| point.symbols() == variables && conjuncts(point).iter().all(is_assignment))
    }

    /// The left side minus the right side, if the line is an equation.
    pub fn difference(&self) -> Option<Expr> {
        let (Func::Equal, [left, right]) = self.condition.as_call()? else {
            return None;
        };
        Some(left - right)
    }
}

impl Judge<'_, '_> {
    /// Judges two or more lines, and names the first step that fails.
    pub(crate) fn derivation(&mut self, nodes: &[Node]) -> Result<Verdict> {
        let opening = self.whole_claim(&nodes[0]);
        let lines = nodes
            .iter()
            .map(|node| self.line(node))
            .collect::<Result<Vec<_>>>();
        let is_opening_true = opening.as_ref().is_ok_and(|verdict| verdict.holds);
        if let Err(error) = &lines
            && error.code == Code::Unsolved
            && !is_opening_true
        {
            return Err(error.clone());
        }
        let is_problem = |lines: &Vec<Line>| !is_opening_true && !lines[0].condition.is_constant();
        let lines = match lines {
            Ok(lines) if is_problem(&lines) => lines,
            // Before an arrow, a statement that fails somewhere is a premise, and no mistake.
            Err(error)
                if self.has_arrows && opening.is_ok_and(|v| !v.counterexample.is_empty()) =>
            {
                return Err(error);
            }
            lines => {
                let each = nodes.iter().enumerate();
                let verdict =
                    Verdict::all(each.map(|(index, node)| {
                        Ok(self.whole_claim(node)?.in_step(index + 1, node))
                    }))?;
                // `sqrt(x) >= 0` holds wherever it is defined, and that is what follows from it.
                match lines {
                    Ok(lines)
                        if self.has_arrows && !verdict.holds && !lines[0].domain.is_empty() =>
                    {
                        lines
                    }
                    _ => return Ok(verdict),
                }
            }
        };

        let describe = |index: usize| format!("from {} to {}", nodes[index], nodes[index + 1]);
        let steps = Verdict::all(lines.windows(2).enumerate().map(|(index, pair)| {
            Ok(self
                .implies(&pair[0], &pair[1], "is lost")?
                .in_step(index + 1, describe(index)))
        }))?;

        let (first, last) = (&lines[0], &lines[lines.len() - 1]);
        let variables = first.condition.symbols().len();
        if self.has_arrows
            && let Some(step @ 2..) = steps.failed_step
            && self
                .implies(first, &lines[step], "is lost")
                .is_ok_and(|verdict| verdict.holds)
        {
            let message = format!(
                "{} follows from the first statement, but not from the one before it",
                nodes[step]
            );
            return Err(
                Error::new(Code::Ambiguous, message).with_hint("join what a step needs with `and`")
            );
        }
        if !steps.holds
            && !self.has_arrows
            && variables > 1
            && first.difference().is_some()
            && lines.len() > 2
            && last.is_solved()
        {
            return Err(Error::new(
                Code::Ambiguous,
                "these lines may be a derivation, in which a step fails, or a system and \
                its solution",
            )
            .with_hint("put a system on the first line, with commas between its equations"));
        }
        let is_final = variables == 1 || last.names_points(&first.condition.symbols());
        if !steps.holds || !is_final || !last.is_solved() {
            return Ok(steps);
        }

        // The last line names the solutions, so each must also solve the first.
        const EXTRA: &str = "is gained, and does not satisfy the first line";
        let back = match self.implies(last, first, EXTRA) {
            Err(_) if self.has_arrows => return Ok(steps),
            back => back?,
        };
        if self.has_arrows && !back.holds {
            notes::warn(format!("the arrows hold, but {}", back.explanation));
            return Ok(steps);
        }
        if back.holds {
            return Ok(Verdict {
                explanation: format!(
                    "no step loses a solution, and the last line has exactly those of the \
                     first ({} steps)",
                    lines.len() - 1
                ),
                ..steps
            });
        }

        let gains = |index: &usize| {
            self.implies(&lines[index + 1], first, EXTRA)
                .is_ok_and(|verdict| !verdict.holds)
        };
        let index = (0..lines.len() - 1).find(gains).unwrap_or(lines.len() - 2);
        Ok(back.in_step(index + 1, describe(index)))
    }

    /// `x = 1, x = 2` lists alternatives, and other lists are systems.
    pub(crate) fn line(&mut self, node: &Node) -> Result<Line> {
        let found = self
            .evaluator
            .guarded(|evaluator| evaluator.with_domain(|evaluator| evaluator.value(node)))?;
        let (value, mut domain) = found.value;
        for condition in &found.when {
            match self.evaluator.condition_at(condition, &[]) {
                Condition::Exists(predicate) => domain.defined.push(predicate),
                Condition::Tacit(_) | Condition::Integer(_) => {}
                _ if self.evaluator.decide_condition(condition, &[]) == Some(true) => {}
                _ => return Err(axiom_eval::found_only_where(condition)),
            }
        }
        let parts = value
            .items()
            .unwrap_or(std::slice::from_ref(&value))
            .iter()
            .map(|part| part.condition().cloned())
            .collect::<Result<Vec<_>>>()?;
        let is_assignment = |part: &Expr| match part.as_call() {
            Some((Func::Equal, [name, _])) => name.as_symbol().is_some(),
            _ => false,
        };
        let are_alternatives = value.symbols().len() == 1 && parts.iter().all(is_assignment);
        Ok(Line {
            condition: call(
                if are_alternatives {
                    Func::Or
                } else {
                    Func::And
                },
                parts,
            ),
            domain,
        })
    }

    /// Whether every solution of one line solves the other. `fault` says what happens to one that
    /// does not.
    pub(crate) fn implies(&mut self, from: &Line, to: &Line, fault: &str) -> Result<Verdict> {
        if self.hypotheses.is_empty() {
            match self.implies_by_solving(from, to, fault) {
                Err(error) if error.code == Code::Unsolved => {}
                found => return found,
            }
        }
        let fails = axiom_prove::fails(&to.with_domain());
        let exception = call(Func::And, [&from.condition, &fails]);
        let outcome = axiom_prove::find_point(&self.given(&from.domain, &exception));
        verdict_of(outcome, |point| {
            format!("the solution {} {fault}", describe_point(point))
        })
    }

    fn implies_by_solving(&mut self, from: &Line, to: &Line, fault: &str) -> Result<Verdict> {
        let region = Region::new(&[&from.condition, &to.condition], &from.domain);
        let own = Region {
            variables: region.variables.clone(),
            ..Region::new(&[&from.condition], &from.domain)
        };
        let is_counterexample = |point: &Point| {
            let fails = to
                .domain
                .conditions()
                .chain([&to.condition])
                .any(|condition| holds_at(condition, point) == Some(false));
            fails && own.admits(point) && holds_at(&from.condition, point) == Some(true)
        };
        let refuted = |point: Point| {
            Ok(
                Verdict::refuted(format!("the solution {} {fault}", describe_point(&point)))
                    .at(&point),
            )
        };
        let undecided = || Error::unsolved("a step was neither proved nor refuted");

        // In one variable, solve the earlier line and test its solutions.
        if let [x] = &region.variables[..] {
            let solutions = own.solve(&from.condition, x).ok_or_else(undecided)?;
            let points = members(&solutions, x)
                .unwrap_or_default()
                .into_iter()
                .map(|value| vec![(x.clone(), value)])
                .collect::<Vec<_>>();
            if let Some(point) = points.iter().find(|point| is_counterexample(point)) {
                return refuted(point.clone());
            }
            if solutions.index.is_none() && solutions.points().is_some() {
                let all_hold = points
                    .iter()
                    .all(|point| holds_at(&to.with_domain(), point) == Some(true));
                if !all_hold {
                    return Err(undecided());
                }
                return Ok(Verdict::proved("every solution is kept"));
            }

            let lost = own
                .solve(
                    &call(Func::And, [from.condition.clone(), not(&to.with_domain())]),
                    x,
                )
                .ok_or_else(undecided)?;
            let Some(lost) = members(&lost, x) else {
                return Ok(Verdict::proved("every solution is kept"));
            };
            return lost
                .into_iter()
                .map(|value| vec![(x.clone(), value)])
                .find(is_counterexample)
                .map_or_else(|| Err(undecided()), refuted);
        }

        if let Some(point) = own.points(&to.condition).find(|point| {
            let is_defined = |need| holds_at(need, point) == Some(true);
            is_counterexample(point) && to.domain.defined.iter().all(is_defined)
        }) {
            return refuted(point);
        }
        self.by_elimination(from, to, &own, fault)
    }
}
