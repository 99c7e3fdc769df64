//! Live notebooks, their page, and the Jupyter kernel. Internal: use `axiom-api` instead.
//!
//! One process owns the notebooks and serves the page; later ones pass their tool calls on to it
//! ([`Link`]).
//!
//! Invariants: a change is in the notebook's history and its recovery copy before it is
//! acknowledged, and an output that may no longer hold says so wherever it is shown.

mod assets;
mod cell;
mod cells;
mod definitions;
mod document;
mod edits;
mod failure;
mod fields;
mod files;
mod history;
pub mod jupyter;
pub mod kernelspec;
mod link;
mod mathematica;
mod notebook;
mod origin;
mod outputs;
mod page;
mod paths;
mod permissions;
mod render;
mod runs;
mod session;
mod workspace;

pub use link::{Link, Options};
pub use session::Session;
