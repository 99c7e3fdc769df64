//! Running cells: each notebook's kernel takes them one at a time.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axiom_api::dispatch;
use axiom_workers::{Config, Kernel};
use serde_json::{Value as Json, json};
use tokio::sync::Notify;

use crate::document::{Cell, Kind};
use crate::failure::{Code, Result};
use crate::notebook::Header;
use crate::outputs;
use crate::workspace::Workspace;

const LONGEST_RUN_SECONDS: f64 = 3600.0;

/// The kernel of a notebook, and the queue of cells that wait for it.
pub struct Runner {
    kernel: tokio::sync::Mutex<Kernel>,
    abort: Notify,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    /// The ids of the cell that is running, and then of those that wait.
    queue: Vec<String>,
    execution_count: u64,
    timed_out: u64,
    process_id: Option<u32>,
}

impl Runner {
    /// The kernel starts with the first cell.
    pub fn new(config: Config) -> Self {
        let mut kernel_config = config;
        kernel_config.settings.image_format = Some("svg".into());
        Self {
            kernel: Kernel::new(kernel_config).into(),
            abort: Notify::new(),
            tally: Mutex::default(),
        }
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `running` if the cell is in the queue, and else how its last run ended.
    pub fn status_of(&self, cell: &Cell) -> &'static str {
        if self.tally().queue.contains(&cell.id) {
            "running"
        } else {
            cell.live.status.unwrap_or("unknown")
        }
    }

    /// Stops every cell in the queue, and says whether there was one.
    pub fn abort(&self) -> bool {
        self.abort.notify_waiters();
        !self.tally().queue.is_empty()
    }

    /// The kernel as `notebook_status` describes it.
    pub fn summary(&self, header: &Header) -> Json {
        let tally = self.tally();
        let state = if !tally.queue.is_empty() {
            "busy"
        } else if tally.process_id.is_some() {
            "idle"
        } else {
            "stopped"
        };
        json!({
            "notebook_id": header.id,
            "display_name": header.name,
            "state": state,
            "pid": tally.process_id,
            "running": tally.queue.len().min(1),
            "queued": tally.queue.len().saturating_sub(1),
            "timed_out": tally.timed_out,
        })
    }
}

/// A cell's place in the queue, which it gives up however its run ends.
struct QueueEntry<'a> {
    workspace: &'a Workspace,
    runner: &'a Runner,
    cell_id: &'a str,
}

impl Drop for QueueEntry<'_> {
    fn drop(&mut self) {
        let mut tally = self.runner.tally();
        if let Some(index) = tally.queue.iter().position(|id| id == self.cell_id) {
            tally.queue.remove(index);
        }
        if let Ok(kernel) = self.runner.kernel.try_lock() {
            tally.process_id = kernel.process_id();
        }
        self.workspace.announce();
    }
}

fn time_limit(arguments: &Json) -> Result<Option<Duration>> {
    let read = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|seconds| (0.001..=LONGEST_RUN_SECONDS).contains(seconds))
    };
    let refusal = || {
        Code::BadRequest.because(format!(
            "timeout_sec must be from 0.001 to {LONGEST_RUN_SECONDS}"
        ))
    };
    arguments["timeout_sec"]
        .as_str()
        .map(|text| read(text).map(Duration::from_secs_f64).ok_or_else(refusal))
        .transpose()
}

impl Workspace {
    /// Runs a cell when its turn comes, and stores its outputs.
    pub async fn run_cell(&self, id: &str, arguments: &Json) -> Result {
        let time = time_limit(arguments)?;
        let (runner, cell) = self.state().notebook(id).and_then(|notebook| {
            Ok((notebook.runner.clone(), notebook.cell(arguments)?.clone()))
        })?;
        if cell.kind != Kind::Code {
            return Err(Code::BadRequest.because(format!(
                "only an Input cell can run, and this is a {} cell",
                cell.kind.style()
            )));
        }

        let aborted = runner.abort.notified();
        runner.tally().queue.push(cell.id.clone());
        let entry = QueueEntry {
            workspace: self,
            runner: &runner,
            cell_id: &cell.id,
        };
        self.announce();
        let input = cell.input();
        let run = async { runner.kernel.lock().await.run(&input, time).await };
        let envelope = tokio::select! {
            biased;
            () = aborted => None,
            envelope = run => Some(envelope),
        };
        drop(entry);

        let status = match &envelope {
            None => "aborted",
            Some(envelope) if envelope["error"]["code"] == "timeout" => "timeout",
            Some(_) => "finished",
        };
        let count = {
            let mut tally = runner.tally();
            tally.timed_out += u64::from(status == "timeout");
            tally.execution_count += 1;
            tally.execution_count
        };

        self.edit(id, |notebook| {
            let now = notebook.cell(arguments)?;
            let envelope =
                envelope.filter(|_| !cell.source.trim().is_empty() && now.kind == Kind::Code);
            now.outputs = envelope.map_or_else(Vec::new, |envelope| {
                dispatch::cell_outputs(&input, &envelope, count)
            });
            now.execution_count = Some(count);
            now.live.status = Some(status);
            now.live.is_stale = now.source != cell.source;
            now.live.has_artifacts = false;

            let mut reply = outputs::cell_output(notebook, arguments)?;
            reply["status"] = status.into();
            let is_whole = reply["truncated"] == false;
            notebook.cell(arguments)?.live.has_artifacts = !is_whole;
            Ok(reply)
        })
    }

    /// Stops the running cell of a notebook, and those that wait.
    pub fn abort(&self, id: &str) -> Result {
        let was_busy = self.state().notebook(id)?.runner.abort();
        Ok(json!({ "status": if was_busy { "abort_requested" } else { "idle" } }))
    }

    /// Ends the kernel of a notebook with all its definitions, and starts a new one if `restarts`.
    pub async fn reset_kernel(&self, id: &str, restarts: bool) -> Result {
        let runner = self.state().notebook(id)?.runner.clone();
        runner.abort();
        let mut kernel = runner.kernel.lock().await;
        kernel.clear();
        if restarts {
            kernel.start().await.map_err(|loss| {
                Code::InternalError.because(loss.envelope()["display"].as_str().unwrap_or_default())
            })?;
        }
        let mut tally = runner.tally();
        (tally.process_id, tally.execution_count) = (kernel.process_id(), 0);
        self.announce();
        Ok(json!({ "status": if restarts { "restarted" } else { "killed" } }))
    }
}
