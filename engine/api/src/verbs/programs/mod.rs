//! The verbs of short programs: lists, texts, and sums and products.

mod lists;
mod sums;
mod texts;

pub use texts::whole_number;

use super::Topic;

pub const TOPICS: &[Topic] = &[
    ("Lists", lists::VERBS),
    ("Texts", texts::VERBS),
    ("Sums and products", sums::VERBS),
];
