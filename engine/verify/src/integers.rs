//! Claims about whole numbers, which can be evaluated only once their variables have values.

use axiom_core::{Code, Condition, Error, Expr, Facts, Result, budget, formula, notes};
use axiom_grammar::{Node, Syntax};

use crate::claim::verb_of;
use crate::differential::sequence_index;
use crate::verdict::describe_point;
use crate::{Judge, Verdict};
use axiom_solve::region::{Point, Region};

const MOST_POINTS: i64 = 400;
const MOST_EMPTY_SUMS: i64 = 1000;

/// Whether a verb's second argument is a value, and not a variable that the verb binds.
fn takes_values(verb: &str) -> bool {
    axiom_verbs::is_number_theory(verb) && verb != "isolve"
        || matches!(
            verb,
            "gcd" | "lcm" | "binomial" | "min" | "max" | "floor_divide" | "pow"
        )
}

impl Judge<'_, '_> {
    /// The index of a sequence is a whole number, which is not negative.
    pub(crate) fn declare_indices(&mut self, claim: &Node) -> Result<()> {
        let mut names = Vec::new();
        claim.walk(&mut |node| match verb_of(node) {
            Some(("rsolve", _)) => names.extend(sequence_index(node)),
            Some(("invztrans", [_, _, index])) => names.extend(index.name()),
            _ => {}
        });
        for name in names {
            if self.is_free(name) {
                let facts = self.evaluator.symbol(name).facts().and(Facts::INTEGER);
                self.evaluator
                    .redeclare(name, facts.and(Facts::NONNEGATIVE))?;
            }
        }
        Ok(())
    }

    /// A variable in the bounds of a sum is a whole number, for which the sum is not empty. The
    /// values that this takes from a stated range are judged at once, and may refute the claim.
    pub(crate) fn declare_bounds(&mut self, claim: &Node) -> Result<Option<Verdict>> {
        let mut ranges = Vec::new();
        claim.walk(&mut |node| match verb_of(node) {
            Some(("sum" | "product", [_, index, from, to])) => ranges.push((index, from, to)),
            Some(("sum" | "product", [_, range])) => match (&range.syntax, range.as_equation()) {
                (Syntax::List(parts), _) if let [index, from, to] = &parts[..] => {
                    ranges.push((index, from, to))
                }
                (
                    _,
                    Some((
                        index,
                        Node {
                            syntax: Syntax::Range(from, to),
                            ..
                        },
                    )),
                ) => ranges.push((index, from, to)),
                _ => {}
            },
            _ => {}
        });

        for (_, from, to) in &ranges {
            let is_inner = ranges
                .iter()
                .filter_map(|(index, ..)| index.name())
                .any(|index| from.mentions(index) || to.mentions(index));
            if is_inner {
                continue;
            }
            let Ok(ends) = self.evaluator.values(&[(*from).clone(), (*to).clone()]) else {
                continue;
            };

            for symbol in axiom_eval::Value::from(ends).symbols() {
                if !symbol.is_integer() {
                    notes::condition(Condition::Integer(symbol.clone()));
                }
                self.evaluator
                    .redeclare(&symbol.to_string(), symbol.facts().and(Facts::INTEGER))?;
            }
            let order = formula(
                "a <= b",
                &[
                    ("a", &self.evaluator.scalar(from)?),
                    ("b", &self.evaluator.scalar(to)?),
                ],
            );
            if !order.is_constant() && !order.has_infinity() {
                if let Some(refutation) = self.where_a_sum_is_empty(claim, &order)? {
                    return Ok(Some(refutation));
                }
                self.evaluator.assume(&order)?;
            }
        }
        Ok(None)
    }

    /// A refutation at one of the allowed values that break `order`, if those are few.
    fn where_a_sum_is_empty(&mut self, claim: &Node, order: &Expr) -> Result<Option<Verdict>> {
        let [n] = &order.symbols()[..] else {
            return Ok(None);
        };
        let outside = self.given(&Default::default(), &axiom_core::not(order));
        let Some(values) = axiom_prove::stated_values(&outside, n, MOST_EMPTY_SUMS) else {
            return Ok(None);
        };
        let is_linked = |part: &Expr| part.contains(n) && part.symbols().len() > 1;
        if axiom_solve::conjuncts(&outside).iter().any(is_linked) {
            return Err(Error::unsolved(format!(
                "the range of {n} has values at which a sum is empty"
            ))
            .with_hint(format!("assume {order}")));
        }

        let (method, mut hypotheses) = (self.method, self.hypotheses.clone());
        hypotheses.retain(|known| {
            known
                .symbols()
                .iter()
                .all(|x| x.to_string() != n.to_string())
        });
        for value in values {
            let point = vec![(n.clone(), value.clone())];
            let verdict = self.evaluator.scoped(|evaluator| {
                evaluator.bind_local(&n.to_string(), value.into());
                let mut judge = Judge::new(evaluator, method);
                judge.hypotheses = hypotheses.clone();
                notes::quietly(|| judge.by_its_kind(claim))
            });
            match verdict {
                Ok(mut verdict) if !verdict.holds => {
                    verdict
                        .counterexample
                        .push((n.to_string(), point[0].1.to_string()));
                    return Ok(Some(
                        verdict.within(format_args!("at {}", describe_point(&point))),
                    ));
                }
                Err(error) if error.code != Code::Undefined => return Err(error),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Whether the claim takes a gcd or lcm of integer variables. It must then be tried at values,
    /// since the gcd of polynomials says nothing about the gcd of their values.
    pub(crate) fn needs_integers(&self, claim: &Node) -> bool {
        let mut found = false;
        claim.walk(&mut |node| {
            if let Some(("gcd" | "lcm", _)) = verb_of(node) {
                node.walk(&mut |part| {
                    found |= part.name().is_some_and(|name| {
                        self.evaluator.bound(name).is_none()
                            && self.evaluator.symbol(name).is_integer()
                    })
                });
            }
        });
        found
    }

    /// A refutation at small positive integers, if there is one.
    pub(crate) fn search_integers(&mut self, claim: &Node) -> Option<Verdict> {
        let (mut names, mut declared) = (Vec::new(), Vec::new());
        let mut is_closed = true;
        claim.walk(&mut |node| match (&node.syntax, verb_of(node)) {
            (Syntax::Name(name), _) => names.push(name.as_str()),
            (_, Some(("sum" | "product", [_, index, ..]))) => {
                let mut listed = Vec::new();
                index.walk(&mut |part| listed.extend(part.name()));
                declared.extend(listed.first().copied());
            }
            (_, Some((verb, [_, _, ..]))) if takes_values(verb) => {}
            (_, Some((verb, arguments))) => {
                is_closed &= arguments.len() == 1
                    && (takes_values(verb)
                        || matches!(verb, "exp" | "not" | "len" | "sum" | "product"))
            }
            (Syntax::Call(name, _) | Syntax::Method(name, _), _) => {
                is_closed &= matches!(
                    name.as_str(),
                    "and" | "or" | "factorial" | "abs" | "floor" | "ceil" | "sin" | "cos"
                )
            }
            _ => {}
        });

        names.retain(|name| {
            !declared.contains(name)
                && self.evaluator.bound(name).is_none()
                && axiom_core::constant_named(name).is_none()
        });
        names.sort_unstable();
        names.dedup();
        let variables: Vec<Expr> = names
            .iter()
            .map(|name| self.evaluator.symbol(name))
            .collect();

        if !is_closed || names.iter().any(|name| self.is_order_symbol(name)) {
            return None;
        }
        // A grid of about `MOST_POINTS` points, in up to three variables.
        let side = *[MOST_POINTS, 20, 7].get(variables.len().checked_sub(1)?)?;
        let region = Region::new(&variables.iter().collect::<Vec<_>>(), &Default::default());

        let method = self.method;
        let refutes = |code: i64| {
            let point: Point = variables
                .iter()
                .zip(0..)
                .map(|(variable, place)| {
                    (
                        variable.clone(),
                        Expr::int(1 + code / side.pow(place) % side),
                    )
                })
                .collect();
            if !region.admits(&point) {
                return None;
            }

            let verdict = self.evaluator.scoped(|evaluator| {
                for (name, (_, value)) in names.iter().zip(&point) {
                    evaluator.bind_local(name, value.into());
                }
                let mut is_real = true;
                claim.for_each_child(|side| {
                    is_real &= !evaluator.value(side).is_ok_and(|value| {
                        value.scalar().is_ok_and(|side| side.contains(&Expr::i()))
                    })
                });
                notes::quietly(|| Judge::new(evaluator, method).claim(claim))
                    .ok()
                    .filter(|_| is_real)
            })?;
            let verdict = verdict
                .within(format_args!("at {}", describe_point(&point)))
                .at(&point);
            (!verdict.holds).then_some(verdict)
        };
        budget::attempt(budget::SEARCH_INTEGERS, || {
            (0..side.pow(variables.len() as u32)).find_map(refutes)
        })
        .ok()?
    }
}
