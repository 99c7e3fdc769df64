//! Warm worker processes. Internal: use `axiom-api` instead.
//!
//! GMP cannot be interrupted and aborts when memory runs out, so a long-lived frontend never
//! computes in its own process. A worker is the same binary, run with the argument [`SUBCOMMAND`].
//! It reads its [`Config`] and then one [`Job`] a line, and answers each with a line. Dropping the
//! future of a running job kills its worker.

mod allocator;
mod child;
mod guard;
mod kernel;
mod pool;
mod worker;

use axiom_api::dispatch::Settings;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

pub use allocator::{Allocator, install_in_gmp};
pub use child::serve;
pub use guard::run_guarded;
pub use kernel::{Kernel, Run};
pub use pool::{Lease, Pool};
pub use worker::{Loss, Worker};

/// The argument with which the binary must call [`serve`].
pub const SUBCOMMAND: &str = "worker";

/// The argument after that which makes the worker the process of a [`Kernel`].
const KERNEL_ARGUMENT: &str = "cells";

/// The limits of a worker, which it reads once as it starts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Config {
    pub settings: Settings,
    /// What a worker may take beyond its idle size. Zero means no cap.
    pub memory_megabytes: u64,
}

/// One request to a worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Job {
    /// A tool call that leaves nothing behind.
    Call { tool: String, arguments: Json },
    /// A line of a batch, not yet parsed.
    Line(String),
}
