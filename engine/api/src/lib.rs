//! Axiom as a library: a computer algebra engine whose answers are right, or are not given.
//!
//! An [`Engine`] gives typed results:
//!
//! ```
//! use axiom_api::{Engine, ErrorKind};
//!
//! let mut engine = Engine::new();
//! assert_eq!(engine.compute("diff(x^3, x)")?.display, "3*x^2");
//! assert!(!engine.verify("sqrt(x^2) = x")?.holds);
//! assert_eq!(engine.compute("1/0").unwrap_err().kind, ErrorKind::Undefined);
//! # Ok::<(), axiom_api::Error>(())
//! ```
//!
//! [`compute`], [`verify`] and [`Session`] give the JSON envelopes that the frontends send, and
//! [`dispatch`] has the table of tools for a frontend of your own:
//!
//! ```
//! let reply = axiom_api::compute("diff(x^3, x)", &axiom_api::Options::default());
//! assert_eq!(reply["display"], "3*x^2");
//! ```
//!
//! This is the only stable Rust interface of Axiom. It does no I/O. Limits are enforced by
//! unwinding, so the program must not be built with `panic = "abort"`.

mod engine;
mod error;

pub use axiom_eval::{Domain, Language, Limits, Options};
pub use axiom_tools::{Answer, Session, Step, Verdict, compute, dispatch, verify};
pub use axiom_verbs::names;
pub use axiom_verify::{Method, Proof};
pub use engine::{CancelToken, Engine};
pub use error::{Error, ErrorKind, Result};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct EmbeddingPage;
