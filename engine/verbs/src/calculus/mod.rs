//! The verbs of differential equations, several variables and optimisation.

mod equations;
mod mechanics;
mod numerical;
mod optimization;
mod partial;
mod several;

use axiom_core::Expr;
use axiom_eval::Value;

pub(crate) use mechanics::TRUNCATED;

use crate::Topic;

pub(crate) const TOPICS: &[Topic] = &[
    ("Differential equations and recurrences", equations::VERBS),
    ("Several variables", several::VERBS),
    ("Mechanics and fields", mechanics::VERBS),
    ("Optimisation and graphs", optimization::VERBS),
];

/// A point in one variable is a number, and in several a list.
pub(crate) fn as_point(point: &[Expr]) -> Value {
    match point {
        [only] => only.into(),
        _ => point.to_vec().into(),
    }
}
