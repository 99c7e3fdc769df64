//! The verbs of differential equations, several variables and optimisation.
mod equations;
mod optimization;
mod several;

use super::Topic;

pub const TOPICS: &[Topic] = &[
    ("Differential equations and recurrences", equations::VERBS),
    ("Several variables", several::VERBS),
    ("Optimisation and graphs", optimization::VERBS),
];
