//! The verbs of programs and discrete mathematics.

use super::Topic;

pub const TOPICS: &[Topic] = &[];
