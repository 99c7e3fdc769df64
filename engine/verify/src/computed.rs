//! Claimed results that are not one value: antiderivatives, solution sets, and solutions of differential equations.

use axiom_algebra::Domain;
use axiom_core::{Condition, Error, Expr, Func, Result, budget, derivative, notes};
use axiom_grammar::{Node, Syntax};

use crate::claim::verb_of;
use crate::solution::parts;
use crate::{Judge, Verdict};
use axiom_eval::Renderer;
use axiom_eval::Value;
use axiom_eval::operators::are_equal;

/// The integrand and the variable of an indefinite integral.
fn indefinite(node: &Node) -> Option<(&Node, Option<&str>)> {
    match verb_of(node)? {
        ("integrate", [integrand]) => Some((integrand, None)),
        ("integrate", [integrand, variable]) => Some((integrand, Some(variable.name()?))),
        _ => None,
    }
}

/// An indefinite integral that a side is linear in.
fn integral_in(node: &Node) -> Option<(&Node, Option<&str>)> {
    match &node.syntax {
        Syntax::Sum(parts) | Syntax::Product(parts) => parts.iter().find_map(integral_in),
        Syntax::Negate(inner) => integral_in(inner),
        _ => indefinite(node),
    }
}

impl Judge<'_, '_> {
    /// Judges a claim about the result of `integrate`, `solve`, `desolve` or the like.
    /// `None` if the claim is an ordinary equality.
    pub(crate) fn computed(&mut self, left: &Node, right: &Node) -> Result<Option<Verdict>> {
        if let Some((integrand, variable)) = integral_in(left).or(integral_in(right)) {
            let symbols = self
                .evaluator
                .with_domain(|evaluator| evaluator.value(integrand))?
                .0
                .symbols();
            let x = self.evaluator.symbol(variable.unwrap_or("x"));
            let variable = if variable.is_some() || symbols.contains(&x) {
                Some(x)
            } else {
                symbols.first().cloned()
            };
            if let Some(x) = variable {
                return self.antiderivative(left, right, &x).map(Some);
            }
        }

        for (call, claimed) in [(left, right), (right, left)] {
            match verb_of(call) {
                Some(("solve" | "csolve" | "isolve" | "zeros", _)) => {
                    return self.solution_set(call, claimed).map(Some);
                }
                Some(("desolve", [equations, rest @ ..])) => {
                    return self.general_solution(equations, rest, claimed).map(Some);
                }
                Some(("eigenvals" | "roots", _)) => {
                    let (found, claimed) =
                        (self.evaluator.value(call)?, self.evaluator.value(claimed)?);
                    let is_short = matches!(claimed, Value::List(_))
                        && claimed.items()?.len() > found.items()?.len();
                    let verdict = if is_short {
                        Verdict::refuted("too many values are claimed")
                    } else {
                        self.equal_sets(found.items()?, claimed.items()?)?
                    };
                    return Ok(Some(self.with_correct(verdict, &found)));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// Adds the right value to a refutation, unless it is too long to show.
    pub(crate) fn with_correct(&self, mut verdict: Verdict, value: &Value) -> Verdict {
        let text = Renderer::new(self.evaluator.options)
            .text(value)
            .ok()
            .filter(|text| !verdict.holds && text.len() < 2000);
        if let Some(text) = text.as_ref().filter(|text| {
            !verdict
                .explanation
                .contains(&format!("left side is {text}"))
        }) {
            verdict.explanation += &format!("; the right value is {text}");
        }
        Verdict {
            correct_value: text,
            ..verdict
        }
    }

    /// The sides are equal up to a constant if their derivatives are equal.
    fn antiderivative(&mut self, left: &Node, right: &Node, x: &Expr) -> Result<Verdict> {
        let (slopes, domain) = self.evaluator.with_domain(|evaluator| {
            let mut slope = |side: &Node| match indefinite(side) {
                Some((integrand, _)) => evaluator.scalar(integrand),
                None => derivative(&evaluator.scalar(side)?, x),
            };
            Ok([slope(left)?, slope(right)?])
        })?;
        let verdict = self
            .equal(&slopes[0], &slopes[1], &domain)?
            .within("with both sides differentiated");

        let integral = [left, right]
            .into_iter()
            .find(|side| indefinite(side).is_some())
            .filter(|_| !verdict.holds);
        let found = integral.and_then(|integral| {
            budget::attempt(budget::CORRECT_VALUE, || {
                self.evaluator.value(integral).ok()
            })
            .ok()?
        });
        Ok(match found {
            Some(found) => self.with_correct(verdict, &found),
            None => verdict,
        })
    }

    /// Compares the claimed solutions with those that the solver finds.
    fn solution_set(&mut self, call: &Node, claimed: &Node) -> Result<Verdict> {
        let claimed = self.evaluator.value(claimed)?;
        let mut has_complex = false;
        claimed.for_each_expr(&mut |expr| has_complex |= expr.contains(&Expr::i()));
        let found = match verb_of(call) {
            Some(("solve", arguments)) if has_complex => self.evaluator.value(&Node::new(
                Syntax::Call("csolve".into(), arguments.to_vec()),
                call.span,
            ))?,
            _ => self.evaluator.value(call)?,
        };

        let found = found.listed();
        let verdict = match found.items() {
            Ok(members) => {
                let is_tuple = members.first().is_some_and(|member| member.items().is_ok())
                    && claimed.scalars().is_ok()
                    && matches!(claimed, Value::List(_));
                let listed = if is_tuple {
                    vec![claimed]
                } else {
                    claimed_members(&claimed)
                };
                self.equal_sets(members, &listed)?
            }
            Err(_) => self.equal_values(&found, &claimed, &Domain::default())?,
        };
        if self.evaluator.conditions().contains(&Condition::Partial) {
            return Err(Error::unsolved(
                "the full set of solutions could not be found",
            ));
        }
        Ok(self.with_correct(verdict, &found))
    }

    /// Compares two sets, and names a member that only one of them has.
    pub(crate) fn equal_sets(&mut self, found: &[Value], claimed: &[Value]) -> Result<Verdict> {
        let is_periodic = self
            .evaluator
            .conditions()
            .iter()
            .any(|condition| matches!(condition, Condition::Index(_)));
        let (found, claimed) = if is_periodic {
            within_one_period(found, claimed).ok_or_else(|| {
                Error::unsolved("these families of solutions could not be compared")
            })?
        } else {
            (found.to_vec(), claimed.to_vec())
        };

        let renderer = Renderer::new(self.evaluator.options);
        for (members, others, fault) in [
            (&claimed, &found, "does not belong"),
            (&found, &claimed, "is missing"),
        ] {
            for member in members {
                if !others.iter().try_fold(false, |is_there, other| {
                    Ok::<_, Error>(is_there || are_equal(member, other)?)
                })? {
                    let text = renderer.text(member)?;
                    return Ok(Verdict {
                        counterexample: vec![("member".into(), text.clone())],
                        ..Verdict::refuted(format!("{text} {fault}"))
                    });
                }
            }
        }
        Ok(Verdict::proved("the sets have the same members"))
    }

    /// A formula must solve the equations, and hold as many independent constants as their conditions leave free.
    fn general_solution(
        &mut self,
        equations: &Node,
        rest: &[Node],
        claimed: &Node,
    ) -> Result<Verdict> {
        let unknowns = unknown_functions(equations);
        let value = self.evaluator.value(claimed)?;
        let formulas = value
            .scalars()
            .or_else(|_| value.scalar().map(|only| vec![only.clone()]))?;
        if formulas.len() != unknowns.len() {
            return Err(Error::bad_argument(format!(
                "the claim must give {} functions",
                unknowns.len()
            )));
        }

        let is_variable = |name: &&str| unknowns.iter().all(|(unknown, _)| unknown != name);
        let variable = rest.iter().filter_map(Node::name).find(is_variable);
        let conditions: Vec<Node> = parts(equations)
            .iter()
            .chain(
                rest.iter()
                    .flat_map(parts)
                    .filter(|part| part.as_equation().is_some()),
            )
            .cloned()
            .collect();
        let solution: Vec<(String, Expr)> = unknowns
            .iter()
            .map(|(name, _)| name.clone())
            .zip(formulas.iter().cloned())
            .collect();
        let (verdict, x) = self.solves(
            &solution,
            variable,
            &Node::new(Syntax::List(conditions.clone()), equations.span),
        )?;

        let freedom = (unknowns.iter().map(|(_, order)| order).sum::<usize>() + unknowns.len())
            .saturating_sub(conditions.len());
        if !verdict.holds || freedom == 0 {
            return Ok(verdict);
        }

        // The constants are independent if the Jacobian of the state in them has enough rank.
        let constants: Vec<Expr> = value
            .symbols()
            .into_iter()
            .filter(|symbol| *symbol != x && !equations.mentions(&symbol.to_string()))
            .collect();
        let mut rows = Vec::new();
        for (formula, (_, order)) in formulas.iter().zip(&unknowns) {
            for step in 0..*order {
                let state = axiom_core::nth_derivative(formula, &x, step as u64)?;
                rows.push(
                    constants
                        .iter()
                        .map(|constant| derivative(&state, constant))
                        .collect::<Result<Vec<_>>>()?,
                );
            }
        }
        let rank = if constants.is_empty() {
            Some(0)
        } else {
            notes::quietly(|| self.evaluator.call_verb("rank", vec![rows.into()]))?
                .scalar()?
                .as_i64()
        };
        if rank.is_some_and(|rank| rank >= freedom as i64) {
            return Ok(verdict);
        }
        Ok(Verdict::refuted(format!(
            "this solves the equation, but the general solution has {freedom} independent \
             constants; to check one solution, write y = … satisfies …"
        )))
    }
}

/// The members of a set or a list, of `x = 1 or x = 2`, or one value.
fn claimed_members(claimed: &Value) -> Vec<Value> {
    match claimed {
        Value::List(items) | Value::Set(items) => items
            .iter()
            .flat_map(|item| {
                if item.items().is_ok() {
                    vec![item.clone()]
                } else {
                    claimed_members(item)
                }
            })
            .collect(),
        Value::Expr(expr) => match expr.as_call() {
            Some((Func::Or, parts)) => parts
                .iter()
                .flat_map(|part| claimed_members(&part.into()))
                .collect(),
            Some((Func::Equal, [name, value])) if name.as_symbol().is_some() => vec![value.into()],
            _ => vec![claimed.clone()],
        },
        _ => vec![claimed.clone()],
    }
}

/// The members of two periodic families that lie in one common period.
fn within_one_period(found: &[Value], claimed: &[Value]) -> Option<(Vec<Value>, Vec<Value>)> {
    let [found, claimed] = [found, claimed].map(|members| Value::from(members.to_vec()).scalars());
    let lists = axiom_solve::families::within_one_period(&found.ok()?, &claimed.ok()?)?;
    Some(
        lists
            .map(|members| members.into_iter().map(Value::from).collect())
            .into(),
    )
}

/// The functions that are differentiated in the equations, each with its highest order.
fn unknown_functions(equations: &Node) -> Vec<(String, usize)> {
    let mut unknowns: Vec<(String, usize)> = Vec::new();
    let mut note =
        |name: &str, order: usize| match unknowns.iter_mut().find(|(known, _)| known == name) {
            Some((_, highest)) => *highest = order.max(*highest),
            None => unknowns.push((name.to_owned(), order)),
        };
    equations.walk(&mut |node| match (&node.syntax, verb_of(node)) {
        _ if let Some(name) = node.head()
            && name.ends_with('\'') =>
        {
            note(name.trim_end_matches('\''), name.matches('\'').count())
        }
        (_, Some(("diff", [function, by @ ..]))) if let Some(name) = function.head() => note(
            name,
            by.last()
                .and_then(|count| count.to_string().parse().ok())
                .unwrap_or(by.len()),
        ),
        _ => {}
    });
    unknowns
}
