//! Spreadsheet formulas, with Excel's meanings. Internal: use `axiom-api` instead.
//!
//! The grammar reads the text, and this crate walks the tree. Most functions are rows of the tables
//! in `functions/`, which define them by our verbs.
//!
//! Invariants: no name falls through to a verb of the same spelling. An error has the code
//! `undefined` only where a spreadsheet shows one too, since `IFERROR` catches that code.

mod arrays;
mod calls;
mod cells;
mod dates;
mod formula;
mod lookups;
mod table;
mod units;

pub use calls::{is_function, names};
pub use formula::{call, evaluate};
