//! The dispatch table, and how a reply is presented. Internal: use `axiom-api` instead.
//!
//! Invariant: every request ends in an [`Answer`], a [`Verdict`] or an error, and so in an
//! envelope.

mod answer;
mod axiom_math;
pub mod dispatch;
mod effects;
mod envelope;
mod scripts;
mod session;
mod verdict;
mod wolfram;

pub use answer::{Answer, Step};
pub use session::{Failure, Session, compute, try_compute, try_verify, verify};
pub use verdict::Verdict;
