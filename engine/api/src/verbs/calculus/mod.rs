//! The verbs of sums, differential equations, transforms and optimisation.

use super::Topic;

pub const TOPICS: &[Topic] = &[];
