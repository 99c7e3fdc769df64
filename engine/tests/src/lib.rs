//! Tests through the text interface. One program, so that the engine is linked once.

#![cfg(test)]

mod algebra;
mod analysis;
mod applied;
mod calculus;
mod cells;
mod discrete;
mod evaluation;
mod growth;
mod professional;
mod proofs;
mod script_libraries;
mod scripts;
mod soundness;
mod spreadsheets;
mod wolfram;

use axiom_api::{Language, Options, Session, compute};
use serde_json::Value as Json;

/// The `display` of an answer, or `!code` for a failure.
fn answer(problem: &str) -> String {
    answer_in(Language::Auto, problem)
}

fn reply_in(language: Language, problem: &str) -> Json {
    let mut options = Options::default();
    options.language = language;
    compute(problem, &options)
}

fn answer_in(language: Language, problem: &str) -> String {
    shown(&reply_in(language, problem))
}

fn shown(reply: &Json) -> String {
    match reply["error"]["code"].as_str() {
        Some(code) => format!("!{code}"),
        None => reply["display"].as_str().unwrap().to_owned(),
    }
}

/// Runs every row, and reports all that fail.
fn check(rows: &[(&str, &str)]) {
    check_in(Language::Auto, rows);
}

fn check_in(language: Language, rows: &[(&str, &str)]) {
    let failure = |(problem, wanted): &(&str, &str)| {
        let got = answer_in(language, problem);
        (got != *wanted).then(|| format!("{problem}\n    wanted {wanted}\n    got    {got}"))
    };
    let failures: Vec<_> = rows.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

/// Runs cells in one session. A row is a cell, and its `display` or `!code`.
fn check_cells(cells: &[(&str, &str)]) {
    let mut session = Session::new();
    for (cell, wanted) in cells {
        let reply = session.compute(cell, &Options::default());
        assert_eq!(shown(&reply), *wanted, "{cell}: {reply}");
    }
}
