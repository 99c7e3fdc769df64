//! The verbs of applied mathematics.

use super::Topic;

pub const TOPICS: &[Topic] = &[];
