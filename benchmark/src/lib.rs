//! Measures what tools add to a language model's accuracy. Internal: use `axiom-api` instead.
//!
//! Each problem is put to the model bare, with tools, and if asked with a Python sandbox. Only the
//! model's own final answer is graded.

mod conversation;
mod datasets;
mod grader;
mod grading;
mod journal;
mod provider;
mod record;
mod report;
mod review;
mod run;
mod sandbox;
mod toolbox;
mod web;

use serde::{Deserialize, Serialize};

pub use datasets::Selection;
pub use grading::grade_request;
pub use provider::{PROVIDERS, Provider};
pub use review::{analyze, grade_pairs, regrade};
pub use run::{Plan, run};
pub use sandbox::Sandbox;

/// The ablations, all off by default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Features {
    /// `grader-v3`: a closing `+ C` or `O(…)` is dropped.
    pub lenient_grader: bool,
    /// `output-hygiene`: a tool's reply is its result, without the labelled lines.
    pub brief_tool_output: bool,
    /// `self-consistency`: the number of samples that vote, and their temperature.
    pub voting: Option<(usize, f64)>,
}

/// The lines of a JSON Lines file, or the items of a JSON list.
fn read_rows(path: &std::path::Path) -> Result<Vec<serde_json::Value>, String> {
    let complain = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
    let bytes = std::fs::read(path).map_err(|error| complain(&error))?;
    let text = axiom_common::files::decoded(&bytes)
        .ok_or_else(|| complain(&"it is not UTF-8 or UTF-16 text"))?;
    if text.trim_start().starts_with('[') {
        return serde_json::from_str(&text).map_err(|error| complain(&error));
    }
    serde_json::Deserializer::from_str(&text)
        .into_iter()
        .collect::<Result<_, _>>()
        .map_err(|error| complain(&error))
}

/// A text, or the digits of a number.
fn text_of(value: &serde_json::Value) -> Option<String> {
    value
        .as_str()
        .map(str::to_owned)
        .or_else(|| value.as_number().map(ToString::to_string))
}
