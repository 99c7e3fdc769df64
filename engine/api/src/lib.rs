//! Axiom as a library: a computer algebra engine whose answers are right, or are not given.
//!
//! ```
//! let reply = axiom_api::compute("diff(x^3, x)", &axiom_api::Options::default());
//! assert_eq!(reply["display"], "3*x^2");
//! ```
//!
//! This is the only stable Rust interface of Axiom. It does no I/O. Limits are enforced by unwinding, so the program
//! must not be built with `panic = "abort"`.

pub mod dispatch;
mod envelope;
mod evaluate;
mod options;
mod render;
mod session;
mod value;
mod verbs;
mod verify;

pub use options::{Domain, Limits, Options};
pub use session::{Session, compute, verify};
pub use verbs::names;
pub use verify::Method;
