//! `axiom repl`: a prompt over a kernel, so that Ctrl-C stops a computation and keeps the
//! definitions.

use std::collections::BTreeSet;
use std::io::Write;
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
use serde_json::Value as Json;

use crate::settings::Settings;
use crate::{Outcome, block_on, one_shot};

const GREETING: &str = "help() lists the verbs, verify(claim) checks a claim, \
    and ans is the last answer. Tab completes, Ctrl-C stops a computation, and Ctrl-D leaves.";

/// Completes the engine's names, and those that the user has defined.
struct Names(BTreeSet<String>);

impl Completer for Names {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(dispatch::complete_with(&line[..cursor], &self.0))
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
    let mut worker_config = settings.worker_config()?;
    worker_config.settings.image_format = Some("svg".into());
    let mut kernel = Kernel::new(worker_config);

    let config = rustyline::Config::builder()
        .completion_type(CompletionType::List)
        .auto_add_history(true)
        .build();
    let mut editor: Editor<Names, FileHistory> =
        Editor::with_config(config).map_err(|error| error.to_string())?;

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
            editor.set_helper(Some(Names(kernel.names())));
            match editor.readline("axiom> ").as_deref().map(str::trim) {
                Ok("quit" | "exit") | Err(ReadlineError::Eof) => return Ok(0),
                Ok("") | Err(ReadlineError::Interrupted) => {}
                Ok(line) => {
                    remember(&mut editor, history.as_ref());
                    answer(&mut kernel, line).await?;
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
    let interrupted = async { drop(tokio::signal::ctrl_c().await) };
    let Some(envelope) = kernel.run(line, None, interrupted).await.envelope else {
        eprintln!(" Stopped.");
        return Ok(0);
    };

    for (tool, part) in dispatch::cell_parts(&envelope) {
        let mut part = part.clone();
        if let Err(error) = write_picture(&mut part) {
            eprintln!("Error: could not write the picture: {error}");
        }
        one_shot::show(tool, &part, one_shot::style(View::Brief))?;
    }
    Ok(0)
}

/// A terminal shows no pictures, so a plot goes to a new file, which the envelope then names.
fn write_picture(envelope: &mut Json) -> std::io::Result<()> {
    let Some(picture) = dispatch::take_picture(envelope) else {
        return Ok(());
    };
    let draft = tempfile::Builder::new()
        .prefix("axiom-plot-")
        .suffix(".svg")
        .tempfile()?;
    let (mut file, path) = draft.keep()?;
    file.write_all(&picture)?;
    envelope["path"] = path.to_string_lossy().into();
    Ok(())
}
