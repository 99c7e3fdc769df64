//! Tests through the text interface. One program, so that the engine is linked once.

#![cfg(test)]

mod algebra;
mod analysis;
mod applied;
mod calculus;
mod discrete;
mod evaluation;
mod scripts;
mod soundness;

use axiom_api::{Options, compute};

/// The `display` of an answer, or `!code` for a failure.
fn answer(problem: &str) -> String {
    let reply = compute(problem, &Options::default());
    match reply["error"]["code"].as_str() {
        Some(code) => format!("!{code}"),
        None => reply["display"].as_str().unwrap().to_owned(),
    }
}

/// Runs every row, and reports all that fail.
fn check(rows: &[(&str, &str)]) {
    let failure = |(problem, wanted): &(&str, &str)| {
        let got = answer(problem);
        (got != *wanted).then(|| format!("{problem}\n    wanted {wanted}\n    got    {got}"))
    };
    let failures: Vec<_> = rows.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
