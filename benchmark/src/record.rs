//! A line of `details.jsonl`: one problem, and how each arm did.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::datasets::Problem;
use crate::toolbox::ToolResult;

/// The version of `details.jsonl` and `report.json`.
pub const FORMAT_VERSION: u32 = 1;

/// One problem, with the outcome of both arms.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub format_version: u32,
    #[serde(flatten)]
    pub problem: Problem,
    pub bare: Arm,
    pub tools: Arm,
}

/// The outcome of one problem under one condition: bare, or with tools.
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
    /// Input and output.
    pub tokens: [u64; 2],
    pub seconds: f64,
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
    /// Whether both arms got a reply, so that they can be compared.
    pub fn is_paired(&self) -> bool {
        self.bare.error.is_none() && self.tools.error.is_none()
    }
}
