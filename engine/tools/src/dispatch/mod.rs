//! The dispatch table: every tool, with its description, its schema and its handler.
//!
//! A frontend finds a [`Tool`], [calls](Tool::call) it, usually in a worker process, and turns the
//! envelope into an MCP [`Reply`] or into what a terminal shows ([`Printed`]). No frontend holds
//! mathematics or formats a result.

mod arguments;
mod calculator;
mod cell;
mod cell_help;
mod cell_imports;
mod cell_outputs;
mod compact;
mod content;
mod engine_tools;
mod guidance;
mod notebook_tools;
mod plot;
mod statements;
mod terminal;

use axiom_core::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use arguments::Arguments;
pub use arguments::{Kind, Parameter};
pub use cell::{cell_parts, may_define, run_cell, run_watched_cell, tool_of_cell};
pub use cell_help::{HelpEntry, Lookup, complete, complete_with, look_up, search_help};
pub use cell_outputs::cell_outputs;
pub(crate) use content::detail_lines;
pub use content::{Content, Replies, Reply, take_picture};
pub use guidance::{Prompt, instructions, prompts};
pub use terminal::{Printed, Style, View};

pub use crate::effects::{Effects, LAST_ANSWER};
pub use crate::session::note_panic;
use crate::{Session, envelope};
use axiom_eval::Limits;

/// What the operator chose, as opposed to what a request chooses. Start from `Settings::default()`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// How much work and output one request may take.
    pub limits: Limits,
    /// The `image_format` of a plot that names none.
    pub image_format: Option<String>,
    /// The most values in an argument of a calculator tool.
    pub data_points: Option<usize>,
    /// The most items of a list that a calculator tool returns.
    pub list_items: Option<usize>,
    /// Whether `compute` gives the envelopes of axiom-math, and its `solve` and `norm`.
    pub is_axiom_math: bool,
}

/// A group of tools that a server may offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolSet {
    /// `compute`, `verify` and `plot`.
    Engine,
    /// Thirteen narrow tools with structured arguments.
    Calculator,
    /// The `notebook_*` tools, which the notebook frontend runs.
    Notebook,
}

/// A failure that only a frontend can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The request is malformed.
    BadArgument,
    /// The request is larger than the frontend allows.
    Limit,
    /// The deadline passed before there was an answer.
    Timeout,
    /// There is no capacity to take the request now.
    Busy,
    /// Something failed that is no fault of the request.
    Internal,
}

/// A row of the dispatch table: what a client is told about a tool, and how to run it.
pub struct Tool {
    /// The name by which a client calls it.
    pub name: &'static str,
    /// What it does, written for a model that is choosing a tool.
    pub description: &'static str,
    /// The group with which it is offered.
    pub set: ToolSet,
    /// The arguments that it takes.
    pub parameters: &'static [Parameter],
    /// Whether a call changes nothing.
    pub read_only: bool,
    run: fn(&Arguments, &Settings, &mut Session) -> Result<Json>,
}

/// Every tool of every set.
pub fn tools() -> impl Iterator<Item = &'static Tool> {
    [
        engine_tools::TOOLS,
        calculator::TOOLS,
        notebook_tools::TOOLS,
    ]
    .into_iter()
    .flatten()
}

/// The tool with this name, in any set.
pub fn find(name: &str) -> Option<&'static Tool> {
    tools().find(|tool| tool.name == name)
}

/// The envelope of a failure outside the engine.
pub fn failure(fault: Fault, message: &str, hint: Option<&str>) -> Json {
    let code = match fault {
        Fault::BadArgument => Code::BadArgument,
        Fault::Limit => Code::Limit,
        Fault::Timeout => Code::Timeout,
        Fault::Busy => Code::Busy,
        Fault::Internal => Code::Internal,
    };
    envelope::failure(&Error {
        hint: hint.map(str::to_owned),
        ..Error::new(code, message)
    })
}

/// Whether an envelope holds an answer or a verdict.
pub fn is_answer(envelope: &Json) -> bool {
    envelope
        .get("evaluated")
        .or_else(|| envelope.get("success"))
        .is_some_and(|flag| flag == true)
}

/// Answers one line of a batch: a JSON object with a `problem` or a `claim`. An `id` is echoed.
pub fn answer_line(line: &str, settings: &Settings) -> Json {
    let refuse = |message: &str| {
        failure(
            Fault::BadArgument,
            message,
            Some(r#"write a line as {"problem": "1 + 1"}"#),
        )
    };
    let mut request: Map<String, Json> = match serde_json::from_str(line) {
        Ok(request) => request,
        Err(error) => return refuse(&format!("the line is not a JSON object: {error}")),
    };

    let id = request.remove("id");
    let tool = match (
        request.contains_key("problem"),
        request.contains_key("claim"),
    ) {
        (true, false) => find("compute"),
        (false, true) => find("verify"),
        _ => None,
    };

    let mut envelope = match tool {
        Some(tool) => {
            request.retain(|key, _| {
                tool.parameters
                    .iter()
                    .any(|parameter| parameter.name == key)
            });
            tool.call(&request.into(), settings, &mut Session::for_one_request())
        }
        None => refuse("a line needs either `problem` or `claim`"),
    };
    if let Some(id) = id {
        envelope["id"] = id;
    }
    envelope
}

impl Tool {
    /// Runs the tool and returns its envelope. Bad arguments give a failure envelope.
    pub fn call(&self, arguments: &Json, settings: &Settings, session: &mut Session) -> Json {
        session.is_axiom_math = settings.is_axiom_math;
        Arguments::check(self, arguments)
            .and_then(|arguments| (self.run)(&arguments, settings, session))
            .unwrap_or_else(|error| envelope::failure(&error))
    }

    /// The arguments with each value in its declared type, or what is wrong with them.
    pub fn check(&self, arguments: &Json) -> std::result::Result<Json, String> {
        Arguments::check(self, arguments)
            .map(Arguments::into_json)
            .map_err(|error| match error.hint {
                Some(hint) => format!("{}; {hint}", error.message),
                None => error.message,
            })
    }

    /// The JSON Schema of the tool's arguments.
    pub fn input_schema(&self) -> Json {
        let properties: Map<_, _> = self
            .parameters
            .iter()
            .map(|one| (one.name.to_owned(), one.schema()))
            .collect();
        let required: Vec<_> = self
            .parameters
            .iter()
            .filter(|one| one.required)
            .map(|one| one.name)
            .collect();
        json!({ "type": "object", "properties": properties, "required": required })
    }

    /// The JSON Schema of the tool's structured result.
    ///
    /// It names the main keys only, and requires none: clients check failures against it too.
    pub fn output_schema(&self) -> Json {
        let keys: &[(&str, &str)] = match (self.set, self.name) {
            (ToolSet::Notebook, _) => &[("ok", "boolean")],
            (ToolSet::Calculator, _) => &[("success", "boolean"), ("result", "string")],
            (_, "verify") => &[
                ("verified", "boolean"),
                ("evaluated", "boolean"),
                ("explanation", "string"),
            ],
            _ => &[
                ("success", "boolean"),
                ("display", "string"),
                ("data", "object"),
            ],
        };
        let properties: Map<_, _> = keys
            .iter()
            .map(|(key, kind)| ((*key).into(), json!({ "type": kind })))
            .collect();
        json!({ "type": "object", "properties": properties })
    }
}

/// The text at `key`, or nothing.
fn text<'a>(json: &'a Json, key: &str) -> &'a str {
    json[key].as_str().unwrap_or_default()
}

/// The texts in the list at `key`.
fn texts<'a>(json: &'a Json, key: &str) -> impl Iterator<Item = &'a str> {
    json[key]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Json::as_str)
}

#[cfg(test)]
mod tests;
