//! The verbs of short programs: lists, texts, and sums and products.

mod lists;
mod ranges;
mod searches;
mod sums;
mod texts;

pub(crate) use sums::add_up;
pub(crate) use texts::whole_number;

use crate::Topic;

pub(crate) const TOPICS: &[Topic] = &[
    ("Making and reshaping lists", lists::VERBS),
    ("Searching lists and sets", searches::VERBS),
    ("Texts", texts::VERBS),
    ("Sums and products", sums::VERBS),
];

pub(crate) use searches::shared;
