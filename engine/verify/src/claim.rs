//! Sorts a claim by its shape.

use axiom_algebra::Domain;
use axiom_core::{Code, Condition, Error, Expr, Func, Result};
use axiom_grammar::{Comparison, Node, Syntax};

use crate::antiderivative::off_breakpoints;
use crate::computed::{another_choice, depends_on_a_choice};
use crate::conditions::no_value;
use crate::{Judge, Verdict, rounded};
use axiom_eval::Value;
use axiom_eval::operators::comparable;
use axiom_verbs::Congruence;

/// The verb that a node calls, and its arguments.
pub fn verb_of(node: &Node) -> Option<(&'static str, &[Node])> {
    let (name, arguments) = node.as_call()?;
    Some((axiom_verbs::find(name)?.name(), arguments))
}

/// Whether one of these verbs is called anywhere in a node.
pub fn calls_verb(node: &Node, verbs: &[&str]) -> bool {
    let mut found = false;
    node.walk(&mut |part| found |= verb_of(part).is_some_and(|(verb, _)| verbs.contains(&verb)));
    found
}

impl Judge<'_, '_> {
    /// As [`Judge::claim`], trying small integers where the claim cannot be judged with its
    /// variables in it.
    pub(crate) fn whole_claim(&mut self, node: &Node) -> Result<Verdict> {
        if let Some([condition, inner]) = node.arguments_of("assuming") {
            axiom_verbs::assume(self.evaluator, &[condition])?;
            self.hypotheses.extend(self.evaluator.take_hypotheses());
            return self.whole_claim(inner);
        }
        self.evaluator.allows_unknown_functions =
            node.arguments_of("satisfies").is_none() && self.evaluator.is_differential(node);
        if let Some(refutation) = self.declare_bounds(node)? {
            return Ok(refutation);
        }
        self.declare_indices(node)?;

        match self.by_its_kind(node) {
            Err(error) if error.code == Code::Unsolved => {
                self.by_induction_on_a_sum(node).ok_or(error)
            }
            other => other,
        }
    }

    pub(crate) fn by_its_kind(&mut self, node: &Node) -> Result<Verdict> {
        if !self.hypotheses.is_empty() {
            return self.under_hypotheses(node);
        }
        if self.evaluator.has_matrix_symbols(node) {
            return self.matrix_identity(node);
        }
        if let Some(verdict) = self.identity_with_columns(node)? {
            return Ok(verdict);
        }
        let letters = self.matrix_letters(node);
        if !letters.is_empty() {
            self.name_the_numbers(node, &letters);
            if let Some(proof) = self.proof_for_square_matrices(node, &letters) {
                return Ok(proof);
            }
            return self.for_all_matrices(node, &letters);
        }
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
            Ok(verdict) if verdict.holds => Ok(self.with_caution_for_matrices(node, verdict)),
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
            _ if let Some(congruence) = Congruence::stated(node) => {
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
            _ => self.condition(node),
        }
    }

    /// Judges a claim that evaluates to a condition, such as `isprime(7)`.
    fn condition(&mut self, node: &Node) -> Result<Verdict> {
        self.unconditionally(&[node], &|judge| {
            judge.require_orders(node)?;
            let mut side = judge.side(node)?;
            let condition = side.value.condition().map_err(|_| {
                Error::bad_argument(format!("this is {}, not a claim", side.value.describe()))
                    .with_hint(
                        "write an equation or an inequality, such as sin(x)^2 + cos(x)^2 = 1",
                    )
                    .at(node.span)
            })?;
            side.domain.defined.extend(judge.predicates());
            judge.always(condition, &side.domain)
        })
    }

    /// Fails if a condition puts complex values in order, which evaluating it would hide.
    fn require_orders(&mut self, node: &Node) -> Result<()> {
        match &node.syntax {
            Syntax::Call(name, parts) if matches!(name.as_str(), "and" | "or" | "not") => {
                parts.iter().try_for_each(|part| self.require_orders(part))
            }
            Syntax::Compare(first, rest) => {
                let lefts = std::iter::once(&**first).chain(rest.iter().map(|(_, side)| side));
                for (left, (comparison, right)) in lefts.zip(rest) {
                    if matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
                        continue;
                    }
                    for side in [left, right] {
                        if let Ok(found) =
                            self.evaluator.guarded(|evaluator| evaluator.scalar(side))
                        {
                            require_real(&found.value)?;
                        }
                    }
                }
                Ok(())
            }
            _ => Ok(()),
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
        self.unconditionally(&[left, right], &|judge| {
            if comparison != Comparison::Equal {
                return judge.compare_sides(left, comparison, right);
            }
            let verdict = match judge.computed(left, right)? {
                Some(verdict) => verdict,
                None => judge.compare_sides(left, comparison, right)?,
            };
            if !verdict.holds && (judge.is_shown_as(left, right) || judge.is_shown_as(right, left))
            {
                return Err(Error::new(
                    Code::Ambiguous,
                    "the decimals are the value rounded, but `=` is exact",
                )
                .with_hint("use ≈ for a rounded value"));
            }
            Ok(verdict)
        })
    }

    /// Evaluates both sides and compares them, where the conditions of their values hold.
    fn compare_sides(
        &mut self,
        left: &Node,
        comparison: Comparison,
        right: &Node,
    ) -> Result<Verdict> {
        let sides = self.side(left).and_then(|a| Ok((a, self.side(right)?)));
        let (a, b) = match sides {
            Err(error)
                if error.code == Code::Undefined
                    && self.cases.is_empty()
                    && comparison != Comparison::NotEqual
                    && [left, right]
                        .iter()
                        .any(|side| may_not_exist(side) && error.span == Some(side.span)) =>
            {
                return Ok(Verdict::refuted(format!("there is no such value: {error}")));
            }
            other => other?,
        };
        if self.has_no_value(left, &a, &b.value) || self.has_no_value(right, &b, &a.value) {
            return Ok(no_value());
        }

        let mut domain = a.domain;
        domain.extend(&b.domain);
        domain.defined.extend(self.predicates());
        let (a, b) = (a.value, b.value);
        for (node, value) in [(left, &a), (right, &b)] {
            // An inverse Laplace transform is fixed for positive times, and but for single points.
            if let (Some(("ilaplace", arguments)), Ok(formula)) = (verb_of(node), value.scalar()) {
                let time = arguments.iter().skip(1).filter_map(Node::name).next_back();
                let usual = formula.symbols().into_iter().find(|x| x.to_string() == "t");
                let time = time.map(|name| self.evaluator.symbol(name));
                let time = usual.or(time).unwrap_or_else(|| self.evaluator.symbol("t"));
                domain = off_breakpoints(&[formula], &time, &domain);
                domain.defined.push(time.positive());
            }
        }

        let verdict = match comparison {
            Comparison::Equal => self.equal_values(&a, &b, &domain),
            Comparison::About => rounded::judge_sides([left, right], [&a, &b]),
            Comparison::NotEqual if a.items().is_ok() => self.always(
                &axiom_eval::operators::relation(&a, comparison, &b)?,
                &domain,
            ),
            _ => {
                let (a, b) = comparable(&a, &b)?;
                if comparison != Comparison::NotEqual {
                    require_real(&a)?;
                    require_real(&b)?;
                }
                self.always(&Expr::compare(&a, comparison, &b), &domain)
            }
        }?;

        let is_remark = |condition: &Condition| matches!(condition, Condition::InWords { .. });
        if !verdict.holds
            && !verdict.counterexample.is_empty()
            && self.evaluator.conditions().iter().any(is_remark)
        {
            return Err(Error::unsolved(
                "the sides differ, but the computed one holds only under conditions that \
                 could not be checked",
            ));
        }
        if !verdict.holds && (depends_on_a_choice(left) || depends_on_a_choice(right)) {
            return Err(another_choice());
        }
        let is_result = verb_of(left).is_some() || a.symbols().is_empty();
        Ok(if comparison == Comparison::Equal && is_result {
            self.with_correct(verdict, &a)
        } else {
            verdict
        })
    }

    /// Judges the equality of any two values: sets by members, lists entry by entry.
    pub(crate) fn equal_values(
        &mut self,
        left: &Value,
        right: &Value,
        domain: &Domain,
    ) -> Result<Verdict> {
        match (left, right) {
            (Value::Expr(region), points @ Value::Set(_))
            | (points @ Value::Set(_), Value::Expr(region))
                if region.is_condition() && region.symbols().len() == 1 =>
            {
                let unknown = region.symbols()[0].to_string();
                self.equal_regions(region, points, &[&unknown], domain)
            }
            (Value::Set(members), Value::Expr(only))
                if members.len() == 1 && !only.is_condition() =>
            {
                self.equal_values(&members[0], right, domain)
            }
            (Value::Set(_) | Value::Solutions(_), _) | (_, Value::Set(_) | Value::Solutions(_)) => {
                self.equal_sets(left, right, domain)
            }
            // A row or a column stands for a vector.
            (Value::List(a), Value::List(b))
                if a.first().map(|item| item.items().is_ok())
                    != b.first().map(|item| item.items().is_ok())
                    && !a.is_empty()
                    && !b.is_empty() =>
            {
                let (Ok(a), Ok(b)) = (left.vector(), right.vector()) else {
                    return Ok(Verdict::refuted("the sides have different shapes"));
                };
                self.equal_values(&a.into(), &b.into(), domain)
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
                let conditions = Domain {
                    defined: self.predicates(),
                    ..Domain::default()
                };
                self.equivalent(a, b, &conditions)
            }
            (Value::Text(a), Value::Text(b)) => {
                let relation = if a == b { "the same" } else { "different" };
                Ok(Verdict::new(
                    a == b,
                    crate::Proof::Exact,
                    format!("the texts are {relation}"),
                ))
            }
            _ => match comparable(left, right) {
                Err(error) if matches!((left, right), (Value::Quantity(_), Value::Quantity(_))) => {
                    Ok(Verdict::refuted(format!("the dimensions differ: {error}")))
                }
                sides => sides.and_then(|(left, right)| {
                    let sampled = self.equal(&left, &right, domain);
                    self.decided_exactly(
                        sampled,
                        &axiom_core::call(Func::Equal, [left, right]),
                        domain,
                    )
                }),
            },
        }
    }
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

/// The call of `solve` and the condition after it, in the first part of
/// `solve(…) = x < -2 or x > 2`.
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

/// Fails for a side of an inequality that is not real, since complex numbers have no order.
fn require_real(side: &Expr) -> Result<()> {
    if side.is_real() {
        return Ok(());
    }
    let is_complex = if side.is_constant() {
        axiom_numeric::enclose(side, 64).is_ok_and(|value| !value.im.contains_zero())
    } else {
        let imaginary = || axiom_algebra::checked_call(Func::Im, std::slice::from_ref(side));
        (side.contains(&Expr::i()) || !side.symbols().iter().all(Expr::is_real))
            && imaginary().is_ok_and(|part| axiom_algebra::is_zero(&part) == Some(false))
    };
    if is_complex {
        return Err(Error::bad_argument(format!(
            "{side} is not real, and so has no order"
        )));
    }
    Ok(())
}
