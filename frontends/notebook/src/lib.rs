//! Live notebooks, their page, and the Jupyter kernel. Internal: use `axiom-api` instead.
//!
//! One process owns the notebooks and serves the page; later ones pass their tool calls on to it
//! ([`Link`]). Invariant: a change is in the notebook's recovery copy before it is acknowledged.

mod cells;
mod document;
mod failure;
mod files;
pub mod jupyter;
pub mod kernelspec;
mod link;
mod mathematica;
mod notebook;
mod outputs;
mod page;
mod render;
mod runs;
mod session;
mod workspace;

pub use link::{Link, Options};
pub use session::Session;
