//! The tools that the model gets: ours, those of any MCP server, or a Python sandbox.

use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use axiom_api::dispatch::{self, Replies, Style, ToolSet, View};
use axiom_common::unix;
use axiom_workers::{Job, Pool};
use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tokio::process::{Child, Command};
use tokio::time::timeout;

use crate::Sandbox;

/// How long another server may take to start, or to answer a call.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// A longer result would crowd the problem out of the model's context.
pub const LONGEST_RESULT: usize = 20_000;

/// A tool, as it is described to the model.
pub struct Definition {
    pub name: String,
    pub description: String,
    pub schema: Json,
}

/// What the model is told after a tool call.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ToolResult {
    pub text: String,
    /// The code of the failure, if it was one.
    pub error: Option<String>,
}

impl ToolResult {
    /// A call that failed before any tool answered it.
    pub fn failure(code: &str, message: &str) -> Self {
        Self {
            text: format!("Error: {message}"),
            error: Some(code.into()),
        }
    }
}

enum Source {
    Own {
        pool: Arc<Pool>,
        replies: Replies,
        is_brief: bool,
    },
    Python(Sandbox),
    Server {
        client: RunningService<RoleClient, ()>,
        _process: Box<Child>,
    },
}

/// The tools of a run, and what executes them.
pub struct Toolbox {
    pub definitions: Vec<Definition>,
    source: Source,
}

impl Toolbox {
    /// Our own tools of the given sets. `is_brief` leaves the labelled lines out of their replies.
    pub fn own(pool: Arc<Pool>, sets: &[ToolSet], replies: Replies, is_brief: bool) -> Self {
        let tools = dispatch::tools()
            .filter(|tool| sets.contains(&tool.set) && tool.set != ToolSet::Notebook);
        let definitions = tools.map(|tool| Definition {
            name: tool.name.into(),
            description: tool.description.into(),
            schema: tool.input_schema(),
        });
        Self {
            definitions: definitions.collect(),
            source: Source::Own {
                pool,
                replies,
                is_brief,
            },
        }
    }

    /// The one tool `python`, once the sandbox has been seen to work.
    pub async fn python(sandbox: Sandbox) -> Result<Self, String> {
        sandbox.check().await?;
        Ok(Self {
            definitions: vec![Sandbox::definition()],
            source: Source::Python(sandbox),
        })
    }

    /// Starts a server with the shell.
    pub async fn server(command: &str) -> Result<Self, String> {
        let failed =
            |error: &dyn std::fmt::Display| format!("the MCP server did not start: {error}");
        let mut process = shell(command).spawn().map_err(|error| failed(&error))?;

        let pipes = process
            .stdout
            .take()
            .zip(process.stdin.take())
            .expect("they are piped");
        let client = timeout(PATIENCE, ().serve(pipes))
            .await
            .map_err(|error| failed(&error))?
            .map_err(|error| failed(&error))?;
        let tools = client
            .list_all_tools()
            .await
            .map_err(|error| failed(&error))?;

        let define = |tool: rmcp::model::Tool| Definition {
            schema: tool.schema_as_json_value(),
            name: tool.name.into(),
            description: tool.description.unwrap_or_default().into(),
        };
        Ok(Self {
            definitions: tools.into_iter().map(define).collect(),
            source: Source::Server {
                client,
                _process: process.into(),
            },
        })
    }

    /// Calls a tool. `Err` means that the server has gone, which is no fault of the model's.
    pub async fn call(&self, name: &str, arguments: &Json) -> Result<ToolResult, String> {
        if !self.definitions.iter().any(|tool| tool.name == name) {
            return Ok(ToolResult::failure(
                "unknown_tool",
                &format!("there is no tool named {name:?}"),
            ));
        }

        let mut result = match &self.source {
            Source::Own {
                pool,
                replies,
                is_brief,
            } => call_own(pool, name, arguments, *replies, *is_brief).await,
            Source::Python(sandbox) => sandbox.call(arguments).await?,
            Source::Server { client, .. } => call_server(client, name, arguments).await?,
        };
        if result.text.len() > LONGEST_RESULT {
            result
                .text
                .replace_range(result.text.floor_char_boundary(LONGEST_RESULT).., "… (cut)");
        }
        Ok(result)
    }
}

/// A shell command with pipes, in a process group of its own. It does not get the providers' keys.
pub fn shell(command: &str) -> Command {
    let mut shell = unix::detached_command("sh");
    for [provider, ..] in crate::PROVIDERS {
        shell.env_remove(format!("{}_API_KEY", provider.to_uppercase()));
    }
    shell
        .args(["-c", command])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true);
    shell
}

fn error_code(envelope: &Json) -> String {
    envelope["error"]["code"]
        .as_str()
        .unwrap_or("error")
        .to_owned()
}

async fn call_own(
    pool: &Arc<Pool>,
    name: &str,
    arguments: &Json,
    replies: Replies,
    is_brief: bool,
) -> ToolResult {
    let tool = dispatch::find(name).expect("it is defined");
    let job = Job::Call {
        tool: name.into(),
        arguments: arguments.clone(),
    };
    let reply = tool.reply_as(replies, arguments, pool.run(&job).await);

    let text = if is_brief && tool.set == ToolSet::Engine && !reply.is_error {
        let mut style = Style::default();
        style.view = View::Brief;
        tool.printed(&reply.structured, style).output
    } else {
        reply.text()
    };
    let error = reply.is_error.then(|| error_code(&reply.structured));
    ToolResult { text, error }
}

async fn call_server(
    client: &RunningService<RoleClient, ()>,
    name: &str,
    arguments: &Json,
) -> Result<ToolResult, String> {
    let request = CallToolRequestParams::new(name.to_owned())
        .with_arguments(arguments.as_object().cloned().unwrap_or_default());
    let reply = match timeout(PATIENCE, client.call_tool(request)).await {
        Ok(Ok(reply)) => reply,
        Ok(Err(rmcp::ServiceError::McpError(error))) => {
            return Ok(ToolResult::failure("protocol", &error.message));
        }
        Ok(Err(error)) => return Err(format!("the MCP server failed: {error}")),
        Err(_) => return Ok(ToolResult::failure("timeout", "the tool did not answer")),
    };

    let lines: Vec<_> = reply
        .content
        .iter()
        .filter_map(|block| Some(block.as_text()?.text.as_str()))
        .collect();
    let structured = reply.structured_content.clone().unwrap_or_default();
    let text = if lines.is_empty() && !structured.is_null() {
        structured.to_string()
    } else {
        lines.join("\n")
    };
    let error = (reply.is_error == Some(true)).then(|| error_code(&structured));
    Ok(ToolResult { text, error })
}
