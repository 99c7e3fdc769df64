//! Claims about a side that was computed under conditions.
//!
//! `integrate(sin(a*x)/x, x, 0, inf)` is found as `pi/2` where `a > 0`. That proves nothing for the
//! other values of `a`, so the claim is judged again there, with the values bound before anything
//! is computed. Points can refute it. To prove it, cases must cover all that a condition leaves
//! out.

use axiom_algebra::{Domain, decide, nonzero_conditions};
use axiom_core::{Code, Condition, Error, Expr, Func, Guarded, Result, call, notes};
use axiom_eval::operators::distinct;
use axiom_eval::verb::is_indeterminate;
use axiom_eval::{Evaluator, Value};
use axiom_grammar::{Node, Syntax};
use axiom_solve::region::{Point, Region, evaluator_at};

use crate::claim::{calls_verb, verb_of};
use crate::differential::sequence_index;
use crate::{Judge, Verdict};

/// The points that are tried for one condition.
pub(crate) const MOST_TRIALS: usize = 6;
/// The points that are tried where no predicate says which to try.
const MOST_WHOLE_POINTS: usize = 40;

/// A claim that can be judged again.
pub(crate) type Claim<'a> = &'a dyn Fn(&mut Judge) -> Result<Verdict>;

/// The value of one side of a claim, and where it is defined.
pub(crate) struct Side {
    pub value: Value,
    pub domain: Domain,
}

impl Judge<'_, '_> {
    /// Evaluates one side of a claim.
    pub(crate) fn side(&mut self, node: &Node) -> Result<Side> {
        let evaluate = |evaluator: &mut Evaluator| match &node.syntax {
            // Sets are compared by their members, so formulas among them need not differ.
            Syntax::Set(members) => {
                let members = evaluator.values(members)?;
                if members.iter().all(|member| member.symbols().is_empty()) {
                    return Ok(Value::set(distinct(members)?));
                }
                Ok(Value::set(members))
            }
            _ => evaluator.value(node),
        };
        let found = self
            .evaluator
            .guarded(|evaluator| evaluator.with_domain(evaluate))?;
        let (value, domain) = found.value;
        if found
            .when
            .iter()
            .all(|condition| matches!(condition, Condition::Tacit(_)))
        {
            self.written.extend(&domain);
        }
        self.evaluator.keep(found.when);

        // A verb may have used the name for a variable of its own.
        let is_fixed = |x: &Expr| {
            let mut values = self.cases.iter().flat_map(|case| &case.values);
            values.any(|(name, _)| name.to_string() == x.to_string())
        };
        if !self.cases.is_empty() && value.symbols().iter().any(is_fixed) {
            return Err(Error::unsolved("a variable could not be given a value"));
        }
        Ok(Side { value, domain })
    }

    /// The predicates under which the sides were computed, which a counterexample must meet.
    pub(crate) fn predicates(&self) -> Vec<Expr> {
        let predicate = |condition| match self.evaluator.condition_at(condition, &[]) {
            Condition::Integer(u) => Some(call(Func::Equal, [call(Func::Floor, [&u]), u])),
            other => other.predicate().cloned(),
        };
        let conditions = self.evaluator.conditions().iter();
        conditions.filter_map(predicate).collect()
    }

    /// Judges a claim where its sides were computed, and then where their conditions fail.
    pub(crate) fn unconditionally(&mut self, nodes: &[&Node], claim: Claim) -> Result<Verdict> {
        let (method, cases) = (self.method, self.cases.clone());
        let Guarded {
            value: (verdict, written),
            when,
        } = self.evaluator.guarded(|evaluator| {
            let mut judge = Judge::new(evaluator, method);
            judge.cases = cases;
            Ok((claim(&mut judge), judge.written))
        })?;
        let is_open = match &verdict {
            Ok(verdict) => verdict.holds,
            Err(error) => error.code == Code::Unsolved,
        };

        let mut allowed: Vec<Expr> = written.conditions().cloned().collect();
        let (mut exceptions, mut tacit) = (Vec::new(), Vec::new());
        for condition in &when {
            match self.evaluator.condition_at(condition, &[]) {
                own if is_part_of_the_verb(condition, nodes) => {
                    allowed.extend(own.predicate().cloned())
                }
                Condition::Generic { about, is_formal } => {
                    let is_about_polynomials = about.iter().all(is_indeterminate);
                    if !(is_formal && is_about_polynomials) {
                        let has_two_readings = is_formal || is_about_polynomials;
                        return self.at_whole_values(&about, has_two_readings, claim);
                    }
                }
                Condition::InWords { words, about } if !about.is_empty() => {
                    let limit = format!("the computed side is known only where {words}");
                    return self
                        .refuted_at_a_point(&about, MOST_WHOLE_POINTS, claim)
                        .ok_or(Error::unsolved(limit));
                }
                Condition::Exists(predicate) => allowed.push(predicate),
                Condition::Tacit(predicate) => tacit.push(predicate),
                other => exceptions.extend(other.predicate().cloned()),
            }
        }
        self.evaluator.keep(when.clone());
        if is_open && verdict.is_err() && when.is_empty() {
            let parameters = self.parameters(nodes);
            return self
                .refuted_at_a_point(&parameters, MOST_TRIALS, claim)
                .map_or(verdict, Ok);
        }
        if !is_open {
            return verdict;
        }

        let mut parts: Vec<Expr> = exceptions
            .iter()
            .chain(&tacit)
            .flat_map(conjuncts)
            .cloned()
            .collect();
        parts.sort();
        parts.dedup();
        parts.retain(|part| !is_on_an_index(part, &when) && !is_implied(part, &allowed));

        let mut outcome = verdict;
        for part in &parts {
            outcome = match (outcome, self.where_it_fails(part, &allowed, claim)) {
                // `compute` does not show this condition, so the claim may be meant under it.
                (_, Ok(found))
                    if !found.holds && tacit.contains(part) && !exceptions.contains(part) =>
                {
                    let text = format!("this is so where {part}, but {}", found.explanation);
                    Err(Error::new(Code::Ambiguous, text)
                        .with_hint(format!("start with assume({part})")))
                }
                (_, Ok(refutation)) if !refutation.holds => return Ok(refutation),
                (Ok(verdict), Ok(other)) => Ok(verdict.resting_on(other)),
                (Err(error), _) | (_, Err(error)) => Err(error),
            };
        }
        outcome
    }

    /// Judges a claim about a value that came from the form of an argument, such as
    /// `gcd(n, n + 2)`.
    fn at_whole_values(
        &mut self,
        about: &[Expr],
        has_two_readings: bool,
        claim: Claim,
    ) -> Result<Verdict> {
        match self.refuted_at_a_point(about, MOST_WHOLE_POINTS, claim) {
            Some(found) if has_two_readings && !about.iter().all(Expr::is_integer) => {
                Err(Error::new(
                    Code::Ambiguous,
                    format!(
                        "this may be about polynomials or about numbers; {}",
                        found.explanation
                    ),
                )
                .with_hint("write a polynomial in x, or start with assume(n, integer)"))
            }
            Some(found) => Ok(found),
            None => Err(Error::unsolved(
                "no counterexample was found among small integers, but no proof either",
            )),
        }
    }

    /// The parameters of the limits and definite integrals in a claim, which may be found only once
    /// these have values.
    fn parameters(&self, nodes: &[&Node]) -> Vec<Expr> {
        let (mut names, mut bound) = (Vec::new(), Vec::new());
        let mut visit = |node: &Node| {
            let Some((verb, [subject, rest @ ..])) = verb_of(node) else {
                return;
            };
            for argument in rest {
                argument.walk(&mut |part| bound.extend(part.name().map(str::to_owned)));
            }
            if matches!(verb, "limit" | "integrate") && rest.len() > 1 {
                subject.walk(&mut |part| names.extend(part.name().map(str::to_owned)));
            }
        };
        for node in nodes {
            node.walk(&mut visit);
        }
        names.retain(|name| !bound.contains(name) && self.is_free(name));
        names
            .iter()
            .map(|name| self.evaluator.symbol(name))
            .collect()
    }

    /// A refutation at small whole values of these variables.
    fn refuted_at_a_point(
        &mut self,
        variables: &[Expr],
        count: usize,
        claim: Claim,
    ) -> Option<Verdict> {
        if !self.cases.is_empty() || variables.is_empty() {
            return None;
        }
        let region = Region::new(&variables.iter().collect::<Vec<_>>(), &Domain::default());
        let is_whole = |point: &Point| point.iter().all(|(_, value)| value.is_integer());
        let mut points = region.points(&Expr::zero()).filter(is_whole).take(count);
        points.find_map(|point| self.refutation_at(&point, claim))
    }

    /// Whether, in a case, a side is outside its domain, or is a sum or an integral that diverges.
    pub(crate) fn has_no_value(&self, node: &Node, side: &Side, other: &Value) -> bool {
        if self.cases.is_empty() {
            return false;
        }
        let is_infinite = |value: &Value| value.scalar().is_ok_and(Expr::has_infinity);
        let is_complex = side.value.scalar().is_ok_and(is_complex);
        let diverges = is_infinite(&side.value)
            && !is_infinite(other)
            && calls_verb(node, &["sum", "product", "integrate", "iint"]);

        diverges
            || is_complex && !node.mentions("i") && self.evaluator.symbol("").is_real()
            || side
                .domain
                .defined
                .iter()
                .any(|need| decide(need) == Some(false))
    }
}

/// Whether a value is a number that is not real, or has `i` in it and is real at no sample point.
fn is_complex(value: &Expr) -> bool {
    if value.is_real() || !value.is_constant() && !value.contains(&Expr::i()) {
        return false;
    }
    let region = Region::new(&[value], &Domain::default());
    let mut imaginary_parts = region
        .points(value)
        .take(MOST_TRIALS)
        .filter_map(|point| Some(evaluator_at(&point, 64)?.enclose(value).ok()?.im))
        .peekable();
    imaginary_parts.peek().is_some() && imaginary_parts.all(|part| !part.contains_zero())
}

/// The verdict where there is nothing to compare.
pub(crate) fn no_value() -> Verdict {
    Verdict::proved("a side has no value there")
}

/// The parts of a conjunction. Any other condition is its own only part.
pub(crate) fn conjuncts(condition: &Expr) -> &[Expr] {
    match condition.as_call() {
        Some((Func::And, parts)) => parts,
        _ => std::slice::from_ref(condition),
    }
}

/// A transform is by definition a function of a large `s` or of a positive `t`, and a sequence has
/// a first term.
fn is_part_of_the_verb(condition: &Condition, nodes: &[&Node]) -> bool {
    let mut found = false;
    let mut visit = |node: &Node| {
        let Some((verb, [_, variables @ ..])) = verb_of(node) else {
            return;
        };
        let usual = match verb {
            "laplace" => "s",
            "ilaplace" => "t",
            "ztrans" => "z",
            "invztrans" => "n",
            "fourier_an" | "fourier_bn" if !condition.is_exception() => "n",
            "rsolve" => sequence_index(node).unwrap_or("n"),
            _ => return,
        };
        let mut names = variables.iter().filter_map(Node::name).chain([usual]);
        found |= names.any(|name| condition.restricts(&Expr::symbol(name)));
    };
    for node in nodes {
        node.walk(&mut visit);
    }
    found
}

/// Whether a predicate restricts an index or a free unknown, and so belongs to a set of solutions.
fn is_on_an_index(predicate: &Expr, when: &[Condition]) -> bool {
    let held = Condition::Holds(predicate.clone());
    when.iter().any(|condition| match condition {
        Condition::Index(symbol) | Condition::Free(symbol) => held.restricts(symbol),
        _ => false,
    })
}

/// Whether a predicate plainly follows from others.
pub(crate) fn is_implied(predicate: &Expr, known: &[Expr]) -> bool {
    let divisors = |condition: &Expr| match condition.as_call()? {
        (Func::NotEqual, [left, right]) => Some(nonzero_conditions(&(left - right))),
        _ => None,
    };
    if known.contains(predicate) {
        return true;
    }
    notes::quietly(|| {
        let needs = divisors(predicate).unwrap_or_else(|| vec![predicate.clone()]);
        let given: Vec<Expr> = known.iter().filter_map(divisors).flatten().collect();
        for condition in known {
            notes::assume(condition.clone());
        }
        needs
            .iter()
            .all(|need| given.contains(need) || decide(need) == Some(true))
    })
}
