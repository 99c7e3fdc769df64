//! Judges a claim again on the values that a condition leaves out.
//!
//! Where `a > 0` fails there are two cases: `a` is bound to 0, or `a < 0` is assumed.

use axiom_algebra::{Domain, decide, factor_list};
use axiom_core::{Code, Error, Expr, Func, Result, budget, call, linear_coefficients, not, notes};
use axiom_solve::RealSet;
use axiom_solve::region::{Point, Region, holds_at, members};

use crate::conditions::{Claim, MOST_TRIALS, no_value};
use crate::verdict::describe_point;
use crate::{Judge, Verdict};

/// How deep cases may lie within cases.
const DEEPEST_CASE: usize = 3;
/// The whole numbers that may be judged one by one.
const MOST_WHOLE_CASES: i64 = 64;

/// Some of the values that a condition leaves out.
#[derive(Clone, Default)]
pub(crate) struct Case {
    /// The variables that are given values.
    pub values: Point,
    /// The inequalities that are assumed.
    assumed: Vec<Expr>,
}

impl Case {
    fn at(x: &Expr, value: Expr) -> Self {
        Self {
            values: vec![(x.clone(), value)],
            assumed: Vec::new(),
        }
    }

    fn assuming(assumed: Vec<Expr>) -> Self {
        Self {
            values: Vec::new(),
            assumed,
        }
    }
}

impl Judge<'_, '_> {
    /// Judges a claim at the allowed values at which a predicate fails.
    pub(crate) fn where_it_fails(
        &mut self,
        need: &Expr,
        allowed: &[Expr],
        claim: Claim,
    ) -> Result<Verdict> {
        let undecided = || {
            Error::unsolved(format!(
                "the claim holds where {need}, but was not decided elsewhere"
            ))
            .with_hint(format!("start with assume({need})"))
        };
        if self.cases.len() >= DEEPEST_CASE {
            return Err(undecided());
        }
        let variables = need.symbols();
        let is_related = |other: &&Expr| other.symbols().iter().all(|x| variables.contains(x));
        let domain = Domain {
            defined: allowed.iter().filter(is_related).cloned().collect(),
            ..Domain::default()
        };
        let region = Region::new(&variables.iter().collect::<Vec<_>>(), &domain);

        let failures = match &region.variables[..] {
            [x] => region.solve(&not(need), x).map(|set| (set, x)),
            _ => None,
        };
        let cases = match &failures {
            Some((set, x)) => cases_of_a_set(set, x),
            None => cases_of_a_predicate(need),
        };

        let mut trials: Vec<Point> = Vec::new();
        if let Some((set, x)) = &failures {
            let values = members(set, x).unwrap_or_default().into_iter();
            trials.extend(values.map(|value| vec![((*x).clone(), value)]));
        }
        let fails = |point: &Point| holds_at(need, point) == Some(false);
        trials.retain(|point| region.admits(point) && fails(point));
        if trials.is_empty() && cases.as_ref().is_none_or(|cases| !cases.is_empty()) {
            trials.extend(region.points(need).filter(fails).take(MOST_TRIALS));
        }
        trials.truncate(MOST_TRIALS);
        if let Some(refutation) = trials.iter().find_map(|at| self.refutation_at(at, claim)) {
            return Ok(refutation);
        }

        let mut verdict = Verdict::proved(format!("it also holds where {need} fails"));
        for case in cases.ok_or_else(undecided)? {
            // A formula for a variable does not carry what is assumed of that variable.
            let is_within_assumptions = case.values.iter().all(|(x, value)| {
                let is_plain = x.facts() == axiom_core::Facts::REAL && value.is_real();
                region.variables.len() == 1 || is_plain && notes::assumptions().is_empty()
            });
            match self.in_case(&case, claim) {
                Ok(found) if found.holds => verdict.proof = verdict.proof.max(found.proof),
                Ok(found) if is_within_assumptions => return Ok(found.in_case(&case.values)),
                _ => return Err(undecided()),
            }
        }
        Ok(verdict)
    }

    /// The refutation of a claim with these values bound, if it fails there.
    pub(crate) fn refutation_at(&mut self, point: &Point, claim: Claim) -> Option<Verdict> {
        let case = Case {
            values: point.clone(),
            assumed: Vec::new(),
        };
        let verdict = self.in_case(&case, claim).ok()?;
        (!verdict.holds).then(|| verdict.in_case(point))
    }

    /// Judges a claim in one case. It holds there if a side has no value.
    fn in_case(&mut self, case: &Case, claim: Claim) -> Result<Verdict> {
        let (method, scope) = (self.method, self.evaluator.scope.clone());
        let cases = [&self.cases[..], std::slice::from_ref(case)].concat();
        let judged = |judge: &mut Judge| {
            for relation in &case.assumed {
                // An earlier assumption may have given a variable new facts.
                let current = |part: &Expr| Some(judge.evaluator.symbol(&part.as_symbol()?.name));
                let relation = relation.replace(&mut |part| current(part));
                match decide(&relation) {
                    Some(true) => {}
                    Some(false) => return Ok(no_value()),
                    None => judge.evaluator.assume(&relation)?,
                }
            }
            for (x, value) in &case.values {
                // The value of an outer case may be a formula in this variable.
                for (outer, formula) in judge.cases.iter().flat_map(|case| &case.values) {
                    let name = outer.to_string();
                    let now = judge
                        .evaluator
                        .bound(&name)
                        .and_then(|now| now.scalar().ok());
                    if let Some(now) = now.filter(|_| !formula.is_constant()) {
                        let updated = now.subs(x, value).defined()?;
                        judge.evaluator.bind_local(&name, updated.into());
                    }
                }
                judge.evaluator.bind_local(&x.to_string(), value.into());
            }
            claim(judge)
        };

        let outcome = self.evaluator.guarded(|evaluator| {
            evaluator.scoped(|evaluator| {
                let mut judge = Judge::new(evaluator, method);
                judge.cases = cases;
                let work = || notes::quietly(|| judged(&mut judge));
                budget::attempt(budget::SEARCH_INTEGERS, work)?
            })
        });
        self.evaluator.scope = scope;
        match outcome {
            Err(error) if error.code == Code::Undefined => Ok(no_value()),
            Err(error) if error.code == Code::Timeout => Err(error),
            Err(error) => Err(Error::unsolved(error.to_string())),
            Ok(found) => Ok(found.value),
        }
    }
}

impl Verdict {
    /// Says at which values a refutation was found.
    fn in_case(mut self, point: &Point) -> Self {
        if point.is_empty() {
            return self;
        }
        let is_variable = |name: &str| !matches!(name, "left" | "right");
        let inner = std::mem::take(&mut self.counterexample);
        let mut verdict = self
            .within(format_args!("at {}", describe_point(point)))
            .at(point);
        let rest = inner.into_iter().filter(|(name, _)| is_variable(name));
        verdict.counterexample.extend(rest);
        verdict.correct_value = None;
        verdict
    }
}

/// Cases that cover a set of values of one variable.
fn cases_of_a_set(set: &RealSet, x: &Expr) -> Option<Vec<Case>> {
    if set.index.is_some() {
        return None;
    }
    let mut cases = Vec::new();
    for span in &set.spans {
        let whole = |function, end: &Expr| call(function, [end]).as_i64();
        if x.is_integer()
            && let (Some(low), Some(high)) =
                (whole(Func::Ceil, &span.low), whole(Func::Floor, &span.high))
            && high.saturating_sub(low) < MOST_WHOLE_CASES
        {
            let values = (low..=high).map(Expr::int);
            let inside = values.filter(|value| decide(&span.condition(value)) != Some(false));
            cases.extend(inside.map(|value| Case::at(x, value)));
            continue;
        }
        if span.is_point() {
            cases.push(Case::at(x, span.low.clone()));
            continue;
        }

        for (is_member, end) in [(span.has_low, &span.low), (span.has_high, &span.high)] {
            if is_member {
                cases.push(Case::at(x, end.clone()));
            }
        }
        let bounds = [[&span.low, x], [x, &span.high]].into_iter();
        let finite = bounds.filter(|sides| !sides.iter().any(|side| side.is_infinite()));
        cases.push(Case::assuming(
            finite.map(|sides| call(Func::Less, sides)).collect(),
        ));
    }
    Some(cases)
}

/// Cases that cover the values at which a relation fails.
fn cases_of_a_predicate(predicate: &Expr) -> Option<Vec<Case>> {
    let (relation @ (Func::NotEqual | Func::Less | Func::LessOrEqual), [low, high]) =
        predicate.as_call()?
    else {
        return None;
    };
    let mut cases = Vec::new();
    if relation != Func::LessOrEqual {
        for (factor, times) in factor_list(&(low - high)).1 {
            if times < 0 || factor.is_nonzero() {
                continue;
            }
            cases.push(factor.symbols().iter().find_map(|x| {
                let (constant, slope) = linear_coefficients(&factor, x)?;
                slope.is_nonzero().then(|| Case::at(x, -constant / slope))
            })?);
        }
    }
    if relation != Func::NotEqual {
        cases.push(Case::assuming(vec![call(Func::Less, [high, low])]));
    }
    Some(cases)
}
