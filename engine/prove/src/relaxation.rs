//! Decides a condition with its transcendental parts taken as variables, of which only lemmas are
//! known. If even that has no solution, the condition has none.

use axiom_core::Expr;
use axiom_real::{Lemmas, Question};

use crate::{Outcome, outcome_of};

pub(crate) fn with_basic_lemmas(condition: &Expr) -> Option<Outcome> {
    outcome_of(
        Question::new(condition, Lemmas::Basic)?.decide()?,
        condition,
    )
}

pub(crate) fn with_all_lemmas(condition: &Expr) -> Option<Outcome> {
    let question = Question::new(condition, Lemmas::Full).filter(Question::is_relaxed)?;
    outcome_of(question.decide()?, condition)
}
