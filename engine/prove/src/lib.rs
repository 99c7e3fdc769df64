//! Finds a point that meets a condition on real numbers and integers, or proves that there is none.
//! Internal: use `axiom-api` instead.
//!
//! A claim follows from its hypotheses just if nothing meets them and its negation. An algebraic
//! condition on real numbers is decided by `axiom-real`. Any other goes through the methods of
//! `METHODS`, none of which is complete.
//!
//! Invariant: a witness has been tested in the whole condition, apart from the search that found it.

mod boxes;
mod conditions;
mod divisors;
mod elimination;
mod enumeration;
mod induction;
mod ranges;
mod regions;
mod relaxation;
mod residues;
mod trials;

use axiom_core::{Expr, Func, budget, call, notes};
use axiom_real::{Finding, Lemmas, Question};
use axiom_solve::region::{Point, holds_at};

use conditions::{confirmed, guarded};

pub use induction::{Sequence, by_induction_along};
pub use ranges::stated_values;
pub use regions::{exists, forall, solve_by_cases};

/// What a search found.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// A value for each variable.
    Witness(Point),
    /// No point meets the condition.
    Impossible(Reasons),
    /// Neither was found, for this reason.
    Unknown(&'static str),
}

/// Why a condition has no solution.
#[derive(Clone, Debug, Default)]
pub struct Reasons {
    /// The steps of the argument, as sentences.
    pub steps: Vec<String>,
    /// Whether it rests on enclosures.
    pub uses_intervals: bool,
}

impl Outcome {
    fn impossible(step: impl Into<String>) -> Self {
        Self::Impossible(Reasons::default()).after(step)
    }

    /// Puts a step before the others of a proof.
    fn after(mut self, step: impl Into<String>) -> Self {
        if let Self::Impossible(reasons) = &mut self {
            reasons.steps.insert(0, step.into());
        }
        self
    }
}

/// Gives `None` if it does not apply, or does not settle the condition.
type Method = fn(&Expr) -> Option<Outcome>;

/// Each with its share of the budget, the cheapest first.
const METHODS: &[(Method, u64)] = &[
    (trials::few_points, budget::SMALL_POINTS),
    (residues::by_residues, budget::RESIDUES),
    (elimination::by_division, budget::DECIDE_CONDITION),
    (elimination::by_definition, budget::DECIDE_CONDITION),
    (enumeration::within_stated_range, budget::DECIDE_CONDITION),
    (divisors::by_divisors, budget::SOLVE_FOR_WITNESS),
    (relaxation::with_basic_lemmas, budget::RELAXATION),
    (elimination::by_solving, budget::DECIDE_CONDITION),
    (induction::by_induction, budget::SOLVE_FOR_WITNESS),
    (enumeration::within_proved_range, budget::DECIDE_CONDITION),
    (relaxation::with_all_lemmas, budget::RELAXATION),
    (boxes::by_bisection, budget::SPLIT_BOXES),
    (trials::many_points, budget::SEARCH_INTEGERS),
];

const TOO_LARGE: &str = "the problem is too large for the budget";

/// Searches for a point at which the condition holds, with every part of it defined and real.
/// What is assumed of a variable's sign, and that it is whole, counts as part of the condition.
pub fn find_point(condition: &Expr) -> Outcome {
    let is_complex =
        |part: &Expr| *part == Expr::i() || part.as_symbol().is_some() && !part.is_real();
    if condition.any(&is_complex) || condition.has_infinity() {
        return Outcome::Unknown("hypotheses are used only for finite real values");
    }
    let condition = axiom_algebra::exact(condition);
    let run = || {
        notes::without_assumptions(|| match search(&guarded(&condition)) {
            Outcome::Impossible(_) if may_have_negative_base(&condition) => Outcome::Unknown(
                "a negative base has real powers at whole exponents, which were not searched",
            ),
            outcome => outcome,
        })
    };
    budget::attempt(budget::DECIDE_CONDITION, run).unwrap_or(Outcome::Unknown(TOO_LARGE))
}

/// Whether a power whose exponent varies over the reals may have a negative base. The search takes
/// such a base as not negative.
fn may_have_negative_base(condition: &Expr) -> bool {
    let is_open = |node: &Expr| {
        node.as_power()
            .is_some_and(|(base, n)| !n.is_constant() && !n.is_integer() && !base.is_nonnegative())
    };
    // A relation may be used once its own bases are shown not to be negative.
    let mut open = condition.find_all(is_open);
    while !open.is_empty() {
        let usable = conditions::map_relations(condition, &mut |relation| {
            if open.iter().any(|power| relation.contains(power)) {
                true.into()
            } else {
                relation.clone()
            }
        });
        let is_settled = |power: &Expr| {
            let is_negative = call(Func::Less, [&power.children()[0], &Expr::zero()]);
            let outcome = search(&guarded(&call(Func::And, [&usable, &is_negative])));
            matches!(outcome, Outcome::Impossible(_))
        };
        let Some(place) = open.iter().position(is_settled) else {
            return true;
        };
        open.remove(place);
    }
    false
}

/// The condition that another does not hold, which it also does not where it is not defined.
pub fn fails(condition: &Expr) -> Expr {
    axiom_core::not(&guarded(condition))
}

/// Whether a condition is algebraic and in real variables, so that only its size can leave it open.
pub fn is_semialgebraic(condition: &Expr) -> bool {
    let question = budget::attempt(budget::RELAXATION, || {
        Question::new(condition, Lemmas::Basic)
    });
    question.is_ok_and(|question| question.is_some_and(|question| question.is_semialgebraic()))
}

/// As [`find_point`], for a condition that already states where its parts are defined.
fn search(condition: &Expr) -> Outcome {
    match condition.as_bool() {
        Some(true) => return Outcome::Witness(Vec::new()),
        Some(false) => return Outcome::impossible("exact arithmetic settles it"),
        None => {}
    }

    let question = budget::attempt(budget::RELAXATION, || {
        Question::new(condition, Lemmas::Basic)
    });
    if let Ok(Some(question)) = question
        && question.is_semialgebraic()
    {
        let probe = |width| budget::attempt(budget::SMALL_POINTS, || question.probe(width)).ok()?;
        let finding = probe(2).or_else(|| probe(4)).or_else(|| question.decide());
        let outcome = finding.and_then(|finding| match finding {
            // Its signs were tested exactly. An equation in roots of high degree is beyond the
            // zero test on expressions, which therefore only has a veto.
            Finding::Point(point) => {
                (holds_at(condition, &point) != Some(false)).then_some(Outcome::Witness(point))
            }
            proof => outcome_of(proof, condition),
        });
        return outcome.unwrap_or(Outcome::Unknown(
            "a counterexample could not be written down",
        ));
    }

    let attempt =
        |&(method, share): &(Method, u64)| budget::attempt(share, || method(condition)).ok()?;
    let outcome = METHODS.iter().find_map(attempt);
    outcome.unwrap_or(Outcome::Unknown(
        "no counterexample was found, but no proof either",
    ))
}

/// `None` for a candidate that is not confirmed.
fn outcome_of(finding: Finding, condition: &Expr) -> Option<Outcome> {
    match finding {
        Finding::Point(point) => confirmed(point, condition),
        Finding::Impossible(steps) => Some(Outcome::Impossible(Reasons {
            steps,
            uses_intervals: false,
        })),
    }
}

/// The outcome for a condition, from that for a simpler one which is equivalent to it where the
/// variables of `values` have those values.
fn lifted(outcome: Outcome, values: &[(Expr, Expr)], condition: &Expr) -> Option<Outcome> {
    match outcome {
        Outcome::Witness(point) => {
            let others = condition.symbols().into_iter();
            let others = others.filter(|x| values.iter().all(|pair| pair.0 != *x));
            let mut point = conditions::completed(point, others);
            for (variable, value) in values {
                let value = axiom_solve::region::value_at(value, &point)?;
                point.push((variable.clone(), value));
            }
            confirmed(point, condition)
        }
        Outcome::Impossible(_) => Some(outcome),
        Outcome::Unknown(_) => None,
    }
}
