//! What the frontends share. Internal: use `axiom-api` instead.
//!
//! The team server and the notebook page both serve HTTP through [`listener`] and [`gate`].
//! Nothing here knows the engine.

pub mod crypto;
pub mod files;
pub mod gate;
pub mod listener;
pub mod unix;
