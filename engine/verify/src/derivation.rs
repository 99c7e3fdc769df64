//! A derivation with one equation or inequality a line.
//!
//! If the first line always holds, so must every other. Otherwise it is a problem being solved: no step may lose a
//! solution, and a last line that names the solutions may not name one that the first line lacks.

use axiom_algebra::{Domain, numerator_denominator};
use axiom_core::{Code, Error, Expr, Func, Result, call, linear_coefficients, not};
use axiom_grammar::Node;

use crate::verdict::describe_point;
use crate::{Judge, Verdict};
use axiom_eval::Value;
use axiom_solve::region::{Point, Region, holds_at, members};

/// One line of a derivation: what it states, and where that is defined.
struct Line {
    condition: Expr,
    domain: Domain,
}

impl Line {
    /// The statement together with the conditions under which it is defined.
    fn with_domain(&self) -> Expr {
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

    /// The left side minus the right side, if the line is an equation.
    fn difference(&self) -> Option<Expr> {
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
        let is_problem = |lines: &Vec<Line>| {
            !opening.as_ref().is_ok_and(|verdict| verdict.holds)
                && !lines[0].condition.is_constant()
        };
        let Some(lines) = lines.ok().filter(is_problem) else {
            return Verdict::all(
                nodes
                    .iter()
                    .enumerate()
                    .map(|(index, node)| Ok(self.whole_claim(node)?.in_step(index + 1, node))),
            );
        };

        let describe = |index: usize| format!("from {} to {}", nodes[index], nodes[index + 1]);
        let steps = Verdict::all(lines.windows(2).enumerate().map(|(index, pair)| {
            Ok(self
                .implies(&pair[0], &pair[1], "is lost")?
                .in_step(index + 1, describe(index)))
        }))?;

        let (first, last) = (&lines[0], &lines[lines.len() - 1]);
        let variables = first.condition.symbols().len();
        if !steps.holds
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
        if !steps.holds || variables != 1 || !last.is_solved() {
            return Ok(steps);
        }

        // The last line names the solutions, so each must also solve the first.
        const EXTRA: &str = "is gained, and does not satisfy the first line";
        let back = self.implies(last, first, EXTRA)?;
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
    fn line(&mut self, node: &Node) -> Result<Line> {
        let (value, domain) = self
            .evaluator
            .with_domain(|evaluator| evaluator.value(node))?;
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

    /// Whether every solution of one line solves the other. `fault` says what happens to one that does not.
    fn implies(&mut self, from: &Line, to: &Line, fault: &str) -> Result<Verdict> {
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
                let all_hold = points.iter().all(|point| {
                    !own.admits(point) || holds_at(&to.with_domain(), point) == Some(true)
                });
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

        // In several, eliminate a variable in which the earlier equation is linear.
        if let Some(top) = from
            .difference()
            .map(|difference| numerator_denominator(&difference).0)
        {
            let isolate = |x: &Expr| {
                linear_coefficients(&top, x)
                    .map(|(constant, slope)| (slope.size(), x.clone(), -constant / slope))
            };
            if let Some((_, x, value)) = region.variables.iter().filter_map(isolate).min() {
                let mut domain = from.domain.map(|condition| condition.subs(&x, &value));
                domain.add_all_of(&value);
                let verdict = self.always(&to.condition.subs(&x, &value), &domain)?;
                return Ok(verdict.within(format_args!("with {x} = {value} from the earlier line")));
            }
            let keeps = |difference: Expr| {
                numerator_denominator(&(numerator_denominator(&difference).0 / &top))
                    .1
                    .is_constant()
            };
            if to.difference().is_some_and(keeps) {
                return Ok(Verdict::proved(
                    "the later equation is a multiple of the earlier one",
                ));
            }
        }

        if let Some(point) = own.points(&to.condition).find(is_counterexample) {
            return refuted(point);
        }

        // As a last resort, solve the earlier line as a system.
        let found = self.evaluator.call_verb(
            "solve",
            vec![from.with_domain().into(), region.variables.clone().into()],
        )?;
        let points = found
            .items()
            .map_err(|_| undecided())?
            .iter()
            .map(Value::scalars)
            .collect::<Result<Vec<_>>>()?;
        Verdict::all(points.into_iter().map(|values| {
            let point: Point = region.variables.iter().cloned().zip(values).collect();
            let verdict = self.always(&to.condition.subs_all(&point), &Domain::default())?;
            if verdict.holds {
                Ok(verdict)
            } else {
                refuted(point)
            }
        }))
    }
}
