//! The verbs of series, limits and integrals.

use super::Topic;

pub const TOPICS: &[Topic] = &[];
