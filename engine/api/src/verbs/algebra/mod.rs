//! The verbs of algebra and solving.

use super::Topic;

pub const TOPICS: &[Topic] = &[];
