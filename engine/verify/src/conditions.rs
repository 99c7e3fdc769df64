//! Claims about a side that was computed under conditions.
//!
//! `integrate(sin(a*x)/x, x, 0, inf)` is found as `pi/2` where `a > 0`. That proves nothing for the
//! other values of `a`, so the claim is judged again there, with the values bound before anything is
//! computed. Points can refute it. To prove it, cases must cover all that a condition leaves out.

use axiom_algebra::{Domain, decide, factor_list, nonzero_conditions};
use axiom_core::{
    Code, Condition, Error, Expr, Func, Guarded, Result, budget, call, linear_coefficients, not,
    notes,
};
use axiom_eval::Value;
use axiom_grammar::Node;
use axiom_solve::RealSet;
use axiom_solve::region::{Point, Region, evaluator_at, holds_at, members};

use crate::claim::{calls_verb, verb_of};
use crate::verdict::describe_point;
use crate::{Judge, Verdict};

/// How deep cases may lie within cases.
const DEEPEST_CASE: usize = 3;
/// The points that are tried for one condition.
const MOST_TRIALS: usize = 6;
/// The points that are tried where no predicate says which to try.
const MOST_WHOLE_POINTS: usize = 40;
/// The whole numbers that may be judged one by one.
const MOST_WHOLE_CASES: i64 = 64;

/// A claim that can be judged again.
pub(crate) type Claim<'a> = &'a dyn Fn(&mut Judge) -> Result<Verdict>;

/// Some of the values that a condition leaves out.
#[derive(Clone, Default)]
pub(crate) struct Case {
    /// The variables that are given values.
    values: Point,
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

/// The value of one side of a claim, and where it is defined.
pub(crate) struct Side {
    pub value: Value,
    pub domain: Domain,
}

impl Judge<'_, '_> {
    /// Evaluates one side of a claim.
    pub(crate) fn side(&mut self, node: &Node) -> Result<Side> {
        let found = self
            .evaluator
            .guarded(|evaluator| evaluator.with_domain(|evaluator| evaluator.value(node)))?;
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
            Condition::Tacit(_) => None,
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

        let mut exceptions = Vec::new();
        for condition in &when {
            match self.evaluator.condition_at(condition, &[]) {
                _ if is_part_of_the_verb(condition, nodes) => {}
                Condition::Generic { about, is_formal } => {
                    if !(is_formal && about.iter().all(is_indeterminate)) {
                        return self.at_whole_values(&about, is_formal, claim);
                    }
                }
                Condition::InWords { words, about } if !about.is_empty() => {
                    let limit = format!("the computed side is known only where {words}");
                    return self
                        .refuted_at_a_point(&about, MOST_WHOLE_POINTS, claim)
                        .ok_or(Error::unsolved(limit));
                }
                Condition::Exists(_) => {}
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
        if !is_open || exceptions.is_empty() {
            return verdict;
        }

        let mut allowed: Vec<Expr> = written.conditions().cloned().collect();
        for condition in &when {
            if let Condition::Exists(predicate) = self.evaluator.condition_at(condition, &[]) {
                allowed.push(predicate);
            }
        }
        let mut parts: Vec<Expr> = exceptions.iter().flat_map(conjuncts).cloned().collect();
        parts.sort();
        parts.dedup();
        parts.retain(|part| !is_on_an_index(part, &when) && !is_implied(part, &allowed));

        let mut outcome = verdict;
        for part in &parts {
            outcome = match (outcome, self.where_it_fails(part, &allowed, claim)) {
                (_, Ok(refutation)) if !refutation.holds => return Ok(refutation),
                (Ok(verdict), Ok(other)) => Ok(verdict.resting_on(other)),
                (Err(error), _) | (_, Err(error)) => Err(error),
            };
        }
        outcome
    }

    /// Judges a claim at the allowed values at which a predicate fails.
    fn where_it_fails(&mut self, need: &Expr, allowed: &[Expr], claim: Claim) -> Result<Verdict> {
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

    /// Judges a claim about a value that came from the form of an argument, such as `gcd(n, n + 2)`.
    fn at_whole_values(
        &mut self,
        about: &[Expr],
        is_formal: bool,
        claim: Claim,
    ) -> Result<Verdict> {
        match self.refuted_at_a_point(about, MOST_WHOLE_POINTS, claim) {
            Some(found) if is_formal && !about.iter().all(Expr::is_integer) => Err(Error::new(
                Code::Ambiguous,
                format!(
                    "this may be about polynomials or about numbers; {}",
                    found.explanation
                ),
            )
            .with_hint("write a polynomial in x, or start with assume(n, integer)")),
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

    fn refutation_at(&mut self, point: &Point, claim: Claim) -> Option<Verdict> {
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

/// The last letters of the alphabet stand for the variables of polynomials. Others may be numbers.
fn is_indeterminate(x: &Expr) -> bool {
    !x.is_integer()
        && x.to_string()
            .starts_with(|letter| ('r'..='z').contains(&letter))
}

/// A transform is by definition a function of a large `s`, or of a positive `t`.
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
