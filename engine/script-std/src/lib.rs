//! Python's standard library for scripts. Internal: use `axiom-api` instead.
//!
//! Invariant: a function gives what it gives in CPython 3.11, or is refused. A seeded `random`
//! draws the same numbers.

mod bisect;
mod collections;
mod dataclasses;
mod datetime;
mod decimal;
mod deque;
mod fractions;
mod functools;
mod heapq;
mod itertools;
mod math;
mod operator;
mod random;
mod re;
mod selections;
mod statistics;
mod system;
mod typing;

use axiom_script::Module;
pub use collections::tuple_class;
pub use math::{complex, gaussian};
pub use random::Twister;
pub use system::{Namespace, idle_context};

/// The modules that a script can import.
pub static MODULES: &[&Module] = &[
    &bisect::MODULE,
    &collections::MODULE,
    &dataclasses::MODULE,
    &datetime::CALENDAR,
    &datetime::MODULE,
    &decimal::MODULE,
    &fractions::MODULE,
    &functools::MODULE,
    &heapq::MODULE,
    &itertools::MODULE,
    &math::COMPLEX,
    &math::MODULE,
    &operator::MODULE,
    &random::MODULE,
    &re::MODULE,
    &statistics::MODULE,
    &system::COPY,
    &system::FUTURE,
    &system::STRING,
    &system::SYS,
    &system::WARNINGS,
    &typing::MODULE,
    &typing::NUMBERS,
];
