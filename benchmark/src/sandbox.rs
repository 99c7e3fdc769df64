//! The Python arm's tool: a command of the user's choosing, which runs the script on its input.
//!
//! The runner isolates nothing. Whatever confines the model's code is in that command.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use axiom_common::unix;
use serde_json::{Value as Json, json};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Child;
use tokio::time::timeout;

use crate::toolbox::{Definition, LONGEST_RESULT, PATIENCE, ToolResult, shell};

/// How scripts are run.
#[derive(Clone)]
pub struct Sandbox {
    /// A shell command that reads a script on standard input, and runs it.
    pub command: String,
    /// How long one script may take.
    pub time: Duration,
}

impl Sandbox {
    pub(crate) fn definition() -> Definition {
        Definition {
            name: "python".into(),
            description: "Runs a Python script, and returns what it prints. \
                Calls share nothing, so each script needs its own imports and definitions."
                .into(),
            schema: json!({
                "type": "object",
                "properties": { "code": { "type": "string", "description": "The script" } },
                "required": ["code"],
            }),
        }
    }

    /// Fails unless the command runs Python. The first run may have an image to fetch.
    pub(crate) async fn check(&self) -> Result<(), String> {
        let result = self.run("print(6 * 7)", PATIENCE).await?;
        if result.error.is_none() && result.text.lines().any(|line| line == "42") {
            return Ok(());
        }
        Err(format!(
            "the command of --python did not run `print(6 * 7)` from standard input; it gave {:?}",
            result.text.chars().take(500).collect::<String>()
        ))
    }

    /// `Err` means that the sandbox itself is broken, which is no fault of the model's.
    pub(crate) async fn call(&self, arguments: &Json) -> Result<ToolResult, String> {
        let Some(code) = arguments["code"].as_str() else {
            return Ok(ToolResult::failure(
                "bad_argument",
                "`code` must be a script",
            ));
        };
        let result = self.run(code, self.time).await?;
        if result.error.is_some() {
            self.check().await?;
        }
        Ok(result)
    }

    async fn run(&self, code: &str, time: Duration) -> Result<ToolResult, String> {
        let failed = |error: io::Error| format!("the command of --python failed: {error}");
        let started = shell(&self.command).stderr(Stdio::piped()).spawn();
        let mut process = started.map_err(failed)?;

        let Ok(outcome) = timeout(time, exchange(&mut process, code)).await else {
            unix::kill_group(&process);
            let message = format!("the script was stopped after {time:?}");
            return Ok(ToolResult::failure("timeout", &message));
        };
        let (status, mut text) = outcome.map_err(failed)?;
        if !status.success() {
            text += &format!("({status})");
        } else if text.trim().is_empty() {
            text = "(the script printed nothing)".into();
        }
        let error = (!status.success()).then(|| "exception".into());
        Ok(ToolResult { text, error })
    }
}

/// Sends the script, and gives how the process ended, and its output followed by its errors.
async fn exchange(process: &mut Child, code: &str) -> io::Result<(ExitStatus, String)> {
    let mut input = process.stdin.take().expect("it is piped");
    let sending = async move {
        // A command may end before it has read all, and its status then says why.
        let _ = input.write_all(format!("{code}\n").as_bytes()).await;
    };
    let ((), output, errors) = tokio::join!(
        sending,
        beginning(process.stdout.take().expect("it is piped")),
        beginning(process.stderr.take().expect("it is piped")),
    );
    Ok((process.wait().await?, output? + &errors?))
}

/// Reads a stream to its end, and keeps a little more than the model will be shown.
async fn beginning(mut stream: impl AsyncRead + Unpin) -> io::Result<String> {
    let mut kept = Vec::new();
    let mut bounded = (&mut stream).take(LONGEST_RESULT as u64 + 1);
    bounded.read_to_end(&mut kept).await?;
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await?;
    Ok(String::from_utf8_lossy(&kept).into_owned())
}
