//! Prints the search for an antiderivative in `x`: each method as it ends, whether it failed or
//! not.
//!
//! `cargo run -p axiom-integrate --example trace 'x*ln(x)'`
//!
//! A method's line follows those of the integrals that it asked for, which have a greater `depth`.
//! `work` counts budget units. Printing spends some too, so a search that is close to its limit
//! may end sooner than it would untraced.

use std::time::Duration;

use axiom_core::{Expr, budget, read};

fn main() {
    tracing_subscriber::fmt()
        .with_max_level(tracing::Level::TRACE)
        .with_target(false)
        .with_level(false)
        .without_time()
        .init();

    for integrand in std::env::args().skip(1) {
        let search = || axiom_integrate::antiderivative(&read(&integrand)?, &Expr::symbol("x"));
        match budget::run(Duration::from_secs(60), search).flatten() {
            Ok(found) => println!("answer: {found}"),
            Err(error) => println!("no answer: {}", error.message),
        }
    }
}
