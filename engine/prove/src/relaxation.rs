//! Decides a condition with its transcendental parts taken as variables, of which only lemmas are
//! known. If even that has no solution, the condition has none.

use axiom_algebra::split_logarithm;
use axiom_core::{Expr, Func, call};
use axiom_real::{Lemmas, Question};
use axiom_solve::conjuncts;

use crate::{Outcome, outcome_of};

pub(crate) fn with_basic_lemmas(condition: &Expr) -> Option<Outcome> {
    outcome_of(
        Question::new(&with_logarithms(condition), Lemmas::Basic)?.decide()?,
        condition,
    )
}

pub(crate) fn with_all_lemmas(condition: &Expr) -> Option<Outcome> {
    let question = Question::new(condition, Lemmas::Full).filter(Question::is_relaxed)?;
    outcome_of(question.decide()?, condition)
}

/// Beside logarithms, `x*y = 8` says that `ln(x) + ln(y) = 3*ln(2)`, which no lemma would show.
fn with_logarithms(condition: &Expr) -> Expr {
    if !condition.calls(|function| function == Func::Ln) {
        return condition.clone();
    }
    let is_product = |side: &Expr| side.is_positive() && !side.is_sum() && !side.calls(|_| true);
    let logarithms = conjuncts(condition)
        .iter()
        .filter_map(|part| match part.as_call()? {
            (Func::Equal, sides) if sides.iter().all(is_product) => {
                Some(call(Func::Equal, sides.iter().map(split_logarithm)))
            }
            _ => None,
        });
    call(Func::And, [condition.clone()].into_iter().chain(logarithms))
}
