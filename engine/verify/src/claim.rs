//! Sorts a claim by its shape.

use axiom_algebra::Domain;
use axiom_core::{Code, Condition, Error, Expr, Func, Result, formula, notes};
use axiom_grammar::{Comparison, Node, Syntax};

use crate::{Judge, Verdict, rounded};
use axiom_eval::Value;
use axiom_eval::operators::comparable;
use axiom_verbs::Congruence;

/// The verb that a node calls, and its arguments.
pub fn verb_of(node: &Node) -> Option<(&'static str, &[Node])> {
    let (name, arguments) = node.as_call()?;
    Some((axiom_verbs::find(name)?.name(), arguments))
}

impl Judge<'_, '_> {
    /// As [`Judge::claim`], trying small integers where the claim cannot be judged with its variables in it.
    pub(crate) fn whole_claim(&mut self, node: &Node) -> Result<Verdict> {
        if let Some([condition, inner]) = node.arguments_of("assuming") {
            axiom_verbs::assume(self.evaluator, &[condition])?;
            return self.whole_claim(inner);
        }
        self.evaluator.allows_unknown_functions =
            node.arguments_of("satisfies").is_none() && self.evaluator.is_differential(node);
        self.declare_bounds(node)?;

        if self.needs_integers(node) {
            return self.search_integers(node).ok_or_else(|| {
                Error::unsolved(
                    "no counterexample was found among small integers, but no proof either",
                )
            });
        }
        match self.claim(node) {
            Err(error) if matches!(error.code, Code::BadArgument | Code::Unsolved) => {
                self.search_integers(node).ok_or(error)
            }
            other => other,
        }
    }

    /// Judges a claim by the method that suits its shape.
    pub(crate) fn claim(&mut self, node: &Node) -> Result<Verdict> {
        match &node.syntax {
            _ if let Some([values, equations]) = node.arguments_of("satisfies") => {
                self.satisfies(values, equations)
            }
            _ if let Some([left, right]) = node.arguments_of("Eq") => {
                self.judge_comparison(left, Comparison::Equal, right)
            }
            _ if let Some(congruence) = Congruence::of(node).filter(|_| {
                node.as_equation()
                    .is_some_and(|(left, _)| has_no_remainder(left))
            }) =>
            {
                notes::warn("a = b mod m is read as a congruence");
                let (condition, domain) = self
                    .evaluator
                    .with_domain(|evaluator| congruence.condition(evaluator))?;
                self.always(&condition, &domain)
            }
            // `solve(…) = x > 2` is no chain.
            Syntax::Compare(first, rest)
                if let [(Comparison::Equal, second), later @ ..] = &rest[..]
                    && !later.is_empty()
                    && verb_of(first).is_some_and(|(verb, _)| verb == "solve") =>
            {
                self.judge_comparison(
                    first,
                    Comparison::Equal,
                    &Node::new(
                        Syntax::Compare(second.clone().into(), later.to_vec()),
                        node.span,
                    ),
                )
            }
            Syntax::Call(name, parts)
                if matches!(name.as_str(), "or" | "and")
                    && let Some((solved, first)) = solved_part(&parts[0]) =>
            {
                let whole = Syntax::Call(name.clone(), [&[first], &parts[1..]].concat());
                self.judge_comparison(solved, Comparison::Equal, &Node::new(whole, node.span))
            }
            Syntax::Compare(first, rest) => self.chain(first, rest),
            Syntax::List(parts) if parts.len() == 1 => self.claim(&parts[0]),
            _ if let parts @ [_, _, ..] = crate::solution::parts(node) => {
                Verdict::all(parts.iter().map(|part| self.claim(part)))
            }
            _ => {
                let (value, domain) = self
                    .evaluator
                    .with_domain(|evaluator| evaluator.value(node))?;
                let condition = value.condition().map_err(|_| {
                    Error::bad_argument(format!("this is {}, not a claim", value.describe()))
                        .with_hint(
                            "write an equation or an inequality, such as sin(x)^2 + cos(x)^2 = 1",
                        )
                        .at(node.span)
                })?;
                self.always(condition, &domain)
            }
        }
    }

    /// Judges `a = b <= c` one comparison at a time.
    fn chain(&mut self, first: &Node, rest: &[(Comparison, Node)]) -> Result<Verdict> {
        let lefts = std::iter::once(first).chain(rest.iter().map(|(_, side)| side));
        Verdict::all(
            lefts
                .zip(rest)
                .enumerate()
                .map(|(index, (left, (comparison, right)))| {
                    let verdict = self.judge_comparison(left, *comparison, right)?;
                    Ok(if rest.len() > 1 {
                        verdict.in_step(index + 1, format_args!("{left} {comparison} {right}"))
                    } else {
                        verdict
                    })
                }),
        )
    }

    /// Judges a single comparison.
    fn judge_comparison(
        &mut self,
        left: &Node,
        comparison: Comparison,
        right: &Node,
    ) -> Result<Verdict> {
        if comparison == Comparison::Equal
            && let Some(verdict) = self.computed(left, right)?
        {
            return Ok(verdict);
        }

        let right = &without_remainder(right);
        let sides = self
            .evaluator
            .with_domain(|evaluator| Ok((evaluator.value(left)?, evaluator.value(right)?)));
        let ((a, b), mut domain) = match sides {
            Err(error)
                if error.code == Code::Undefined
                    && comparison != Comparison::NotEqual
                    && [left, right]
                        .iter()
                        .any(|side| may_not_exist(side) && error.span == Some(side.span)) =>
            {
                return Ok(Verdict::refuted(format!("there is no such value: {error}")));
            }
            other => other?,
        };

        let is_conditional = self.add_conditions(&mut domain);
        let verdict = match comparison {
            Comparison::Equal => self.equal_values(&a, &b, &domain),
            Comparison::About => match (
                rounded::written_number(right),
                rounded::written_number(left),
            ) {
                (Some(literal), _) => rounded::judge_values(&a, &b, literal),
                (_, Some(literal)) => rounded::judge_values(&b, &a, literal),
                _ => Err(Error::bad_argument(
                    "one side of `≈` must be a decimal, whose digits set the tolerance",
                )),
            },
            Comparison::NotEqual if a.items().is_ok() => self.always(
                &axiom_eval::operators::relation(&a, comparison, &b)?,
                &domain,
            ),
            _ => comparable(&a, &b)
                .and_then(|(a, b)| self.always(&Expr::compare(&a, comparison, &b), &domain)),
        }?;

        if !verdict.holds && is_conditional && !verdict.counterexample.is_empty() {
            return Err(Error::unsolved(
                "the sides differ, but the computed one holds only under conditions that \
                 could not be checked",
            ));
        }
        let is_result = verb_of(left).is_some() || a.symbols().is_empty();
        Ok(if comparison == Comparison::Equal && is_result {
            self.with_correct(verdict, &a)
        } else {
            verdict
        })
    }

    /// A computed side may hold only under conditions, and a counterexample must meet them. True if
    /// one of them is no predicate.
    fn add_conditions(&mut self, domain: &mut Domain) -> bool {
        let mut is_unreadable = false;
        for condition in self.evaluator.conditions() {
            match self.evaluator.condition_at(condition, &[]) {
                Condition::Holds(predicate) | Condition::Exists(predicate) => {
                    domain.defined.push(predicate)
                }
                Condition::ForSolution { .. } | Condition::InWords { .. } | Condition::Free(_) => {
                    is_unreadable = true
                }
                _ => {}
            }
        }
        is_unreadable
    }

    /// Judges the equality of any two values: sets by members, lists entry by entry.
    pub(crate) fn equal_values(
        &mut self,
        left: &Value,
        right: &Value,
        domain: &Domain,
    ) -> Result<Verdict> {
        match (left, right) {
            (Value::Solutions(_), _) | (_, Value::Solutions(_)) => {
                self.equal_values(&left.clone().listed(), &right.clone().listed(), domain)
            }
            (Value::Set(_), _) | (_, Value::Set(_)) => {
                self.equal_sets(left.items()?, right.items()?)
            }
            // A column stands for a vector.
            (Value::List(a), Value::List(b))
                if a.first().map(|item| item.items().is_ok())
                    != b.first().map(|item| item.items().is_ok())
                    && !a.is_empty()
                    && !b.is_empty() =>
            {
                let [a, b] = [left, right]
                    .map(|side| self.evaluator.call_verb("flatten", vec![side.clone()]));
                self.equal_values(&a?, &b?, domain)
            }
            (Value::List(a), Value::List(b)) if a.len() != b.len() => Ok(Verdict::refuted(
                format!("the sides have {} and {} entries", a.len(), b.len()),
            )),
            (Value::List(a), Value::List(b)) => {
                Verdict::all(a.iter().zip(b.iter()).enumerate().map(|(index, (a, b))| {
                    let verdict = self.equal_values(a, b, domain)?;
                    Ok(if verdict.holds {
                        verdict
                    } else {
                        verdict.within(format_args!("entry {index}"))
                    })
                }))
            }
            (Value::Expr(a), Value::Expr(b)) if a.is_condition() && b.is_condition() => {
                let implies = |a: &Expr, b: &Expr| {
                    axiom_core::call(Func::Or, [axiom_core::not(a), b.clone()])
                };
                self.always(
                    &formula("p and q", &[("p", &implies(a, b)), ("q", &implies(b, a))]),
                    &Domain::default(),
                )
            }
            _ => match comparable(left, right) {
                Err(error) if matches!((left, right), (Value::Quantity(_), Value::Quantity(_))) => {
                    Ok(Verdict::refuted(format!("the dimensions differ: {error}")))
                }
                sides => sides.and_then(|(left, right)| self.equal(&left, &right, domain)),
            },
        }
    }
}

/// Whether `mod` appears nowhere in the node.
fn has_no_remainder(node: &Node) -> bool {
    let mut is_plain = true;
    node.walk(&mut |part| is_plain &= part.arguments_of("mod").is_none());
    is_plain
}

/// A limit, a sum or an integral may fail to exist, and then any value claimed for it is wrong.
fn may_not_exist(node: &Node) -> bool {
    verb_of(node).is_some_and(|(verb, _)| {
        matches!(
            verb,
            "limit" | "sum" | "product" | "integrate" | "iint" | "inv"
        )
    })
}

/// The call of `solve` and the condition after it, in the first part of `solve(…) = x < -2 or x > 2`.
fn solved_part(node: &Node) -> Option<(&Node, Node)> {
    let Syntax::Compare(first, rest) = &node.syntax else {
        return None;
    };
    let [(Comparison::Equal, second), later @ ..] = &rest[..] else {
        return None;
    };
    let is_solved = !later.is_empty() && verb_of(first).is_some_and(|(verb, _)| verb == "solve");
    is_solved.then(|| {
        (
            &**first,
            Node::new(
                Syntax::Compare(second.clone().into(), later.to_vec()),
                node.span,
            ),
        )
    })
}

/// A series without its `+ O(x^n)`.
fn without_remainder(node: &Node) -> Node {
    match &node.syntax {
        Syntax::Sum(terms)
            if let [kept @ .., last] = &terms[..]
                && matches!(&last.syntax, Syntax::Product(factors) if factors[0].name() == Some("O"))
                    | last.arguments_of("O").is_some() =>
        {
            Node::new(Syntax::Sum(kept.to_vec()), node.span)
        }
        _ => node.clone(),
    }
}
