//! `axiom repl`: a prompt over a kernel, so that Ctrl-C stops a computation and keeps the
//! definitions.

use std::path::PathBuf;

use axiom_api::dispatch::{self, View};
use axiom_workers::Kernel;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Context, Editor, Helper};

use crate::settings::Settings;
use crate::{Outcome, block_on, one_shot};

const GREETING: &str = "help() lists the verbs, verify(claim) checks a claim, \
    and ans is the last answer. Tab completes, Ctrl-C stops a computation, and Ctrl-D leaves.";

struct Names;

impl Completer for Names {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(dispatch::complete(&line[..cursor]))
    }
}

impl Hinter for Names {
    type Hint = String;
}
impl Highlighter for Names {}
impl Validator for Names {}
impl Helper for Names {}

/// Reads and answers lines until the input ends.
pub fn run(settings: &Settings) -> Outcome {
    let mut kernel = Kernel::new(settings.worker_config()?);
    let config = rustyline::Config::builder()
        .completion_type(CompletionType::List)
        .auto_add_history(true)
        .build();
    let mut editor: Editor<Names, FileHistory> =
        Editor::with_config(config).map_err(|error| error.to_string())?;
    editor.set_helper(Some(Names));

    let is_interactive = std::io::IsTerminal::is_terminal(&std::io::stdin());
    let history = std::env::home_dir()
        .filter(|_| is_interactive)
        .map(|home| home.join(".axiom/history"));
    if let Some(history) = &history {
        let _ = editor.load_history(history);
        eprintln!("Axiom {}. {GREETING}", env!("CARGO_PKG_VERSION"));
    }

    block_on(async move {
        loop {
            match editor.readline("axiom> ").as_deref().map(str::trim) {
                Ok("quit" | "exit") | Err(ReadlineError::Eof) => return Ok(0),
                Ok("") | Err(ReadlineError::Interrupted) => {}
                Ok(line) => {
                    remember(&mut editor, history.as_ref());
                    tokio::select! {
                        outcome = answer(&mut kernel, line) => drop(outcome?),
                        _ = tokio::signal::ctrl_c() => eprintln!(" Stopped."),
                    }
                }
                Err(error) => return Err(error.to_string()),
            }
        }
    })
}

/// The prompt works without its history, so a failure here is not reported.
fn remember(editor: &mut Editor<Names, FileHistory>, history: Option<&PathBuf>) {
    if let Some(history) = history {
        let _ = history.parent().map(std::fs::create_dir_all);
        let _ = editor.append_history(history);
    }
}

async fn answer(kernel: &mut Kernel, line: &str) -> Outcome {
    let tool = dispatch::tool_of_cell(line);
    if tool.name == "plot" {
        eprintln!("The prompt shows no pictures; use `axiom plot` or `axiom notebook` for that.");
    }
    one_shot::show(
        tool,
        &kernel.run(line, None).await,
        one_shot::style(View::Brief),
    )
}
