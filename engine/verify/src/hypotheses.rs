//! Claims that follow from hypotheses: no point may meet them and the opposite of the claim.

use axiom_algebra::Domain;
use axiom_core::{Code, Condition, Error, Expr, Func, Result, budget, call, not, notes};
use axiom_grammar::{Comparison, Node, Syntax};
use axiom_prove::{Outcome, find_point};
use axiom_solve::region::{Point, Region};

use crate::claim::verb_of;
use crate::verdict::describe_point;
use crate::{Judge, Proof, Verdict};

const LONGEST_FACTORS_SHOWN: usize = 60;

/// The verbs whose values are unique, so that a point at which two sides differ refutes a claim.
const PLAIN_VERBS: &str = "sqrt cbrt root exp log log2 log10 pow mod not binomial min max abs sum \
    product congruent floor_divide percent radians Eq Rational diff";

/// The verdict on a claim, from the search for a point at which it fails. `failure` words one.
pub(crate) fn verdict_of(outcome: Outcome, failure: impl Fn(&Point) -> String) -> Result<Verdict> {
    match outcome {
        Outcome::Witness(point) if point.is_empty() => {
            Ok(Verdict::refuted("the claim evaluates to false"))
        }
        Outcome::Witness(point) => Ok(Verdict::refuted(failure(&point)).at(&point)),
        Outcome::Impossible(reasons) => {
            let proof = if reasons.uses_intervals {
                Proof::Interval
            } else {
                Proof::Exact
            };
            Ok(Verdict {
                checks: reasons.steps.clone(),
                ..Verdict::new(true, proof, reasons.steps.join("; "))
            })
        }
        Outcome::Unknown(reason) => Err(Error::unsolved(reason)),
    }
}

pub(crate) fn fails_at(point: &Point) -> String {
    format!("it fails at {}", describe_point(point))
}

impl Judge<'_, '_> {
    /// All that is assumed, with each variable as it is now declared.
    fn assumed(&self) -> Vec<Expr> {
        let assumed = notes::assumptions()
            .into_iter()
            .chain(self.hypotheses.iter().cloned());
        assumed
            .map(|relation| self.with_current_symbols(&relation))
            .collect()
    }

    /// An assumption made later gives a variable new facts, and so makes it another symbol.
    fn with_current_symbols(&self, expr: &Expr) -> Expr {
        expr.replace(&mut |node| {
            let symbol = node.as_symbol()?;
            let is_named = *node == Expr::symbol_with(&symbol.name, symbol.facts);
            is_named.then(|| self.evaluator.symbol(&symbol.name))
        })
    }

    /// The condition that a point meets the hypotheses, lies in the domain, and meets `case`.
    pub(crate) fn given(&self, domain: &Domain, case: &Expr) -> Expr {
        let needs = domain.defined.iter().chain(&domain.always_real);
        let stated = call(Func::And, needs.chain([case]));
        let stated = self.with_current_symbols(&stated);
        call(Func::And, self.assumed().into_iter().chain([stated]))
    }

    /// Searches for a point of the domain at which a condition fails.
    pub(crate) fn has_no_exception(&self, condition: &Expr, domain: &Domain) -> Result<Verdict> {
        let verdict = verdict_of(find_point(&self.given(domain, &not(condition))), fails_at)?;
        // What holds nowhere only because it is defined nowhere is no theorem.
        let mut whole = domain.clone();
        if !condition.calls(|function| function == Func::Or) {
            whole.add_all_of(condition);
        }
        if verdict.holds && self.cases.is_empty() && !whole.is_empty() && self.is_empty(&whole) {
            self.require_consistency()?;
            return Err(Error::undefined(
                "there is no point at which the claim is defined and real",
            ));
        }
        if !verdict.holds {
            return Ok(verdict);
        }
        match factored_difference(condition) {
            Some(factors) => Ok(verdict.within(format_args!("the sides differ by {factors}"))),
            None => Ok(verdict),
        }
    }

    /// True only if it is proved that no point of the domain meets the hypotheses.
    fn is_empty(&self, domain: &Domain) -> bool {
        let condition = self.given(domain, &true.into());
        let outcome = budget::attempt(budget::CHECK_HYPOTHESES, || find_point(&condition));
        matches!(outcome, Ok(Outcome::Impossible(_)))
    }

    /// Fails if the hypotheses contradict each other, since anything follows from such.
    pub(crate) fn require_consistency(&self) -> Result<()> {
        if self.assumed().is_empty() || !self.is_empty(&Domain::default()) {
            return Ok(());
        }
        Err(Error::bad_argument(
            "the hypotheses contradict each other: no point meets them all",
        ))
    }

    /// Judges a claim where some hypotheses are equations or alternatives, which no sample meets.
    pub(crate) fn under_hypotheses(&mut self, node: &Node) -> Result<Verdict> {
        if self.evaluator.is_differential(node) {
            return Err(Error::unsolved(
                "an assumed equation does not say what is a function of what",
            )
            .with_hint("write it as a definition, as in y := x^2"));
        }
        let searched = self.as_condition(node).and_then(|(condition, domain)| {
            let verdict = self.has_no_exception(&condition, &domain)?;
            if !verdict.holds && !is_plain(node) {
                return Err(Error::unsolved("the claim was neither proved nor refuted"));
            }
            Ok(verdict)
        });
        let error = match searched {
            Err(error) if error.code != Code::Undefined => error,
            settled => return settled,
        };

        // What holds without them holds with them.
        match Judge::new(self.evaluator, self.method).whole_claim(node) {
            Ok(verdict) if verdict.holds => Ok(verdict),
            _ => Err(error),
        }
    }

    /// The claim as one condition. What its formulas take for granted must follow from the
    /// hypotheses.
    pub(crate) fn as_condition(&mut self, node: &Node) -> Result<(Expr, Domain)> {
        let mut is_rounded = false;
        node.walk(&mut |part| {
            if let Syntax::Compare(_, rest) = &part.syntax {
                is_rounded |= rest.iter().any(|link| link.0 == Comparison::About);
            }
        });
        if is_rounded {
            return Err(Error::unsolved(
                "a rounded value is not compared under hypotheses",
            ));
        }

        let found = self.evaluator.guarded(|evaluator| {
            evaluator.with_domain(|evaluator| axiom_verbs::stated_condition(evaluator, node))
        })?;
        let (condition, mut domain) = found.value;
        for taken in &found.when {
            match self.evaluator.condition_at(taken, &[]) {
                Condition::Exists(predicate) => domain.defined.push(predicate),
                _ if self.evaluator.decide_condition(taken, &[]) == Some(true) => {}
                Condition::Holds(predicate) | Condition::Tacit(predicate)
                    if self
                        .has_no_exception(&predicate, &domain)
                        .is_ok_and(|v| v.holds) => {}
                _ => return Err(axiom_eval::found_only_where(taken)),
            }
        }
        Ok((condition, domain))
    }

    /// Strengthens or supplies the verdict on an identity of algebraic functions.
    pub(crate) fn decided_exactly(
        &self,
        sampled: Result<Verdict>,
        equation: &Expr,
        domain: &Domain,
    ) -> Result<Verdict> {
        let is_open = match &sampled {
            Ok(verdict) => verdict.proof == Proof::Sampled && self.method != crate::Method::Numeric,
            Err(error) => error.code == Code::Unsolved,
        };
        if !is_open {
            return sampled;
        }

        let region = Region::new(&[equation], domain);
        let is_decidable = || {
            region.variables.iter().any(Expr::is_integer) && sampled.is_err()
                || axiom_prove::is_semialgebraic(equation)
        };
        if region.variables.is_empty() || !is_decidable() {
            return sampled;
        }
        let decide = || self.has_no_exception(equation, domain);
        match budget::attempt(budget::SOLVE_FOR_WITNESS, decide) {
            Ok(Ok(verdict)) => Ok(verdict),
            _ => sampled,
        }
    }
}

/// The difference of the sides of a relation, if it has factors and is short. They often show why
/// it has its sign.
fn factored_difference(relation: &Expr) -> Option<Expr> {
    let (_, [left, right]) = relation.as_call().filter(|call| call.0.is_relation())? else {
        return None;
    };
    let factor = || axiom_algebra::factor(&(right - left));
    let factored = budget::attempt(budget::CANCELLING_TERMS, factor).ok()?;
    let has_factors =
        factored.coefficient_and_factors().1.len() > 1 || factored.as_power().is_some();
    (has_factors && factored.size() <= LONGEST_FACTORS_SHOWN).then_some(factored)
}

fn is_plain(claim: &Node) -> bool {
    let mut is_plain = true;
    claim.walk(&mut |node| {
        let verb = verb_of(node).map(|(verb, _)| verb);
        is_plain &= verb.is_none_or(|verb| PLAIN_VERBS.split_whitespace().any(|name| name == verb));
    });
    is_plain
}
