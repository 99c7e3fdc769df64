//! The verbs of applied mathematics.

mod units;

use axiom_core::Result;
use axiom_grammar::Node;

use super::Topic;
use crate::evaluate::Evaluator;
use crate::value::Value;

pub const TOPICS: &[Topic] = &[("Units", units::VERBS)];

pub fn takes_keywords(_: &str) -> bool {
    false
}

pub fn keyword_distribution(_: &mut Evaluator, _: &str, _: &[Node]) -> Result<Option<Value>> {
    Ok(None)
}
