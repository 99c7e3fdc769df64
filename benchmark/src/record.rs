//! A line of `details.jsonl`: one problem, and how each arm did.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::datasets::Problem;
use crate::toolbox::ToolResult;

/// The version of `details.jsonl` and `report.json`.
pub const FORMAT_VERSION: u32 = 1;

/// One problem, with the outcome of each arm.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub format_version: u32,
    #[serde(flatten)]
    pub problem: Problem,
    pub bare: Arm,
    pub tools: Arm,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub python: Option<Arm>,
}

/// The outcome of one problem under one condition: bare, with tools, or with Python.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Arm {
    pub reply: String,
    pub answer: Option<String>,
    pub correct: bool,
    /// The stage of the grader at which the answer matched.
    pub stage: Option<String>,
    pub calls: Vec<Call>,
    /// A failure of the provider. The arm is then neither right nor wrong.
    pub error: Option<String>,
    /// Why the reply has no end. The arm is then neither right nor wrong, too.
    #[serde(default)]
    pub unfinished: Option<Unfinished>,
    /// Input and output.
    pub tokens: [u64; 2],
    pub seconds: f64,
}

/// Why a reply that was paid for cannot be graded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unfinished {
    /// It reached the limit of tokens, or the end of the context.
    CutOff,
    /// The model declined, or the provider's filter stopped it.
    Refused,
}

/// A tool call that the model made, and what it got back.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub tool: String,
    pub arguments: Json,
    #[serde(flatten)]
    pub result: ToolResult,
}

impl Record {
    /// The arms that were run.
    pub fn arms(&self) -> impl Iterator<Item = &Arm> {
        [&self.bare, &self.tools].into_iter().chain(&self.python)
    }

    /// The first failure of the provider, in any arm.
    pub fn failure(&self) -> Option<&str> {
        self.arms().find_map(|arm| arm.error.as_deref())
    }

    /// Whether every arm got a whole reply, so that they can be compared.
    pub fn is_paired(&self) -> bool {
        self.failure().is_none() && self.arms().all(|arm| arm.unfinished.is_none())
    }
}
