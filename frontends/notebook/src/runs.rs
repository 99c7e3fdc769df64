//! Running cells. Each notebook's kernel takes them one at a time, in the order of asking.
//!
//! A task of its own works through the queue, so a run is recorded even if its caller has gone.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axiom_api::dispatch;
use axiom_workers::{Config, Kernel, Run};
use serde_json::{Value as Json, json};
use tokio::sync::{Notify, oneshot};

use crate::cell::{Cell, Kind, Output, tick};
use crate::failure::{Code, Result};
use crate::history::Author;
use crate::notebook::{Header, Notebook};
use crate::origin::hash_of_outputs;
use crate::outputs;
use crate::permissions::Permission;
use crate::workspace::Workspace;

const LONGEST_RUN_SECONDS: f64 = 3600.0;

/// Outputs for which no caller waits are stored this often, since each time writes the whole
/// notebook.
const LONGEST_UNSTORED: Duration = Duration::from_secs(1);

/// The kernel of a notebook, and the queue of cells that wait for it.
pub struct Runner {
    kernel: tokio::sync::Mutex<Kernel>,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    running: Option<Ticket>,
    waiting: VecDeque<Job>,
    has_driver: bool,
    /// Where cells that were asked for together last stopped at an error, for the page.
    halt: Json,
    execution_count: u64,
    timed_out: u64,
    process_id: Option<u32>,
}

#[derive(Clone)]
struct Ticket {
    cell_id: String,
    stop: Arc<Notify>,
}

struct Job {
    ticket: Ticket,
    time: Option<Duration>,
    /// The same for cells that were asked for together. An error in one drops the rest.
    batch: u64,
    /// Tells a caller that waits the status. It is dropped if the cell never starts.
    done: Option<oneshot::Sender<Result<&'static str>>>,
}

/// Stops a cell when its caller is no longer waiting.
struct StopOnDrop(Arc<Notify>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.notify_one();
    }
}

impl Runner {
    /// The kernel starts with the first cell.
    pub fn new(mut config: Config) -> Self {
        config.settings.image_format = Some("svg".into());
        Self {
            kernel: Kernel::new(config).into(),
            tally: Mutex::default(),
        }
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `running` if the cell runs or waits, and else how its last run ended.
    pub fn status_of(&self, cell: &Cell) -> &'static str {
        let tally = self.tally();
        let mut tickets = tally
            .running
            .iter()
            .chain(tally.waiting.iter().map(|job| &job.ticket));
        if tickets.any(|ticket| ticket.cell_id == cell.id) {
            return "running";
        }
        cell.live.status.unwrap_or("unknown")
    }

    /// The cell at which a run of several last stopped, and how many were left, or null.
    pub fn halt(&self) -> Json {
        self.tally().halt.clone()
    }

    /// Stops the running cell and drops those that wait. Says whether there were any.
    pub fn abort(&self) -> bool {
        let mut tally = self.tally();
        let was_busy = tally.running.is_some() || !tally.waiting.is_empty();
        tally.waiting.clear();
        if let Some(ticket) = &tally.running {
            ticket.stop.notify_one();
        }
        was_busy
    }

    /// The kernel as `notebook_status` describes it.
    pub fn summary(&self, header: &Header) -> Json {
        let tally = self.tally();
        let cells = tally.waiting.len() + usize::from(tally.running.is_some());
        let state = match (cells, tally.process_id) {
            (1.., _) => "busy",
            (0, Some(_)) => "idle",
            (0, None) => "stopped",
        };
        json!({
            "notebook_id": header.id,
            "display_name": header.name,
            "state": state,
            "pid": tally.process_id,
            "running": cells.min(1),
            "queued": cells.saturating_sub(1),
            "timed_out": tally.timed_out,
        })
    }

    /// The next job, which is then the running one. Without one, the driver must end.
    fn next_job(&self) -> Option<Job> {
        let mut tally = self.tally();
        tally
            .waiting
            .retain(|job| !job.done.as_ref().is_some_and(oneshot::Sender::is_closed));
        let job = tally.waiting.pop_front();
        tally.running = job.as_ref().map(|job| job.ticket.clone());
        tally.has_driver = job.is_some();
        job
    }

    /// Counts a run that has ended, and returns its status and its number.
    fn finish(&self, job: &Job, run: &Run, process_id: Option<u32>) -> (&'static str, u64) {
        let status = match &run.envelope {
            None => "aborted",
            Some(envelope) if envelope["error"]["code"] == "timeout" => "timeout",
            Some(_) => "finished",
        };
        let mut tally = self.tally();
        tally.timed_out += u64::from(status == "timeout");
        tally.execution_count += 1;
        tally.process_id = process_id;

        if run
            .envelope
            .as_ref()
            .is_some_and(|envelope| !dispatch::is_answer(envelope))
        {
            let waiting = tally.waiting.len();
            tally.waiting.retain(|other| other.batch != job.batch);
            let skipped = waiting - tally.waiting.len();
            let cell_id = &job.ticket.cell_id;
            tally.halt = json!({ "batch": job.batch, "cell_id": cell_id, "skipped": skipped });
        }
        (status, tally.execution_count)
    }
}

fn time_limit(arguments: &Json) -> Result<Option<Duration>> {
    let Some(text) = arguments["timeout_sec"].as_str() else {
        return Ok(None);
    };
    match text.trim().parse() {
        Ok(seconds @ 0.001..=LONGEST_RUN_SECONDS) => Ok(Some(Duration::from_secs_f64(seconds))),
        _ => Err(Code::BadRequest.because(format!(
            "timeout_sec must be from 0.001 to {LONGEST_RUN_SECONDS}"
        ))),
    }
}

impl Notebook {
    /// Stores what came of running the cell `id` as `input`.
    fn record(&mut self, id: &str, input: &str, run: &Run, (status, count): (&'static str, u64)) {
        self.note_loss(&run.lost);
        let origin = run
            .envelope
            .is_some()
            .then(|| self.note_run(id, input, &run.effects));
        self.header.is_unsaved = true;
        let cells = &mut self.document.cells;
        let Some(cell) = cells
            .iter_mut()
            .find(|cell| cell.id == id && cell.kind == Kind::Code)
        else {
            return;
        };

        let envelope = run.envelope.iter();
        let outputs = envelope.flat_map(|envelope| dispatch::cell_outputs(input, envelope, count));
        cell.outputs = outputs.map(Output::from).collect();
        cell.execution_count = Some(count);
        // After an abort the kernel still holds what the cell's last whole run defined.
        cell.origin = origin.or(cell.origin.take());
        let hash = hash_of_outputs(cell);
        if let Some(origin) = &mut cell.origin {
            origin.outputs = hash;
        }

        cell.live.status = Some(status);
        cell.live.has_run = true;
        cell.live.has_artifacts = false;
        cell.live.touched = tick();
    }

    /// What the kernel is to run for a cell. A blank cell loses its outputs instead.
    fn input_to_run(&mut self, id: &str) -> Option<String> {
        let index = self.position(id).ok()?;
        let cell = &mut self.document.cells[index];
        if cell.kind == Kind::Code && !cell.source.trim().is_empty() {
            return Some(cell.input());
        }
        self.header.is_unsaved |= !cell.outputs.is_empty();
        (cell.outputs, cell.execution_count, cell.origin) = Default::default();
        cell.live.touched = tick();
        None
    }
}

impl Workspace {
    fn enqueue(self: &Arc<Self>, id: &str, jobs: impl IntoIterator<Item = Job>) -> Result<()> {
        let runner = self.state().notebook(id)?.runner.clone();
        let mut tally = runner.tally();
        tally.waiting.extend(jobs);
        if !std::mem::replace(&mut tally.has_driver, true) {
            tokio::spawn(self.clone().drive(id.to_owned(), runner.clone()));
        }
        self.announce();
        Ok(())
    }

    /// Runs the jobs of a notebook until none is left.
    async fn drive(self: Arc<Self>, id: String, runner: Arc<Runner>) {
        let (mut stored_at, mut is_stored) = (Instant::now(), true);
        while let Some(job) = runner.next_job() {
            let status = self.run_job(&id, &runner, &job).await;
            runner.tally().running = None;
            self.announce();

            is_stored = job.done.is_some() || stored_at.elapsed() > LONGEST_UNSTORED;
            if is_stored {
                let outcome = self.store(&id).and(status);
                stored_at = Instant::now();
                if let Some(done) = job.done {
                    let _ = done.send(outcome);
                }
            }
            // The caller reads its outputs before the next job can replace them.
            tokio::task::yield_now().await;
        }
        if !is_stored {
            let _ = self.store(&id);
        }
    }

    /// Writes the recovery copy after a change in the kernel, which stands even if this fails.
    fn store(&self, id: &str) -> Result<()> {
        let outcome = self.state().notebook(id)?.keep_copy(&self.recovery);
        outcome.inspect_err(|failure| tracing::warn!("{failure:?}"))
    }

    async fn run_job(&self, id: &str, runner: &Runner, job: &Job) -> Result<&'static str> {
        let Ticket { cell_id, stop } = &job.ticket;
        let mut kernel = runner.kernel.lock().await;
        let Some(input) = self.state().notebook(id)?.input_to_run(cell_id) else {
            return Ok("finished");
        };

        let run = kernel.run(&input, job.time, stop.notified()).await;
        let ending = runner.finish(job, &run, kernel.process_id());
        self.state()
            .notebook(id)?
            .record(cell_id, &input, &run, ending);
        Ok(ending.0)
    }

    /// `notebook_run_cell`: runs a cell when its turn comes, and returns its outputs.
    pub async fn run_cell(self: &Arc<Self>, id: &str, actor: &Author, arguments: &Json) -> Result {
        let time = time_limit(arguments)?;
        let Cell {
            id: cell_id, kind, ..
        } = self.state().notebook(id)?.cell(arguments)?.clone();
        if kind != Kind::Code {
            return Err(Code::BadRequest.because(format!(
                "only an Input cell can run, and this is a {} cell",
                kind.style()
            )));
        }

        let (done, ended) = oneshot::channel();
        let ticket = Ticket {
            cell_id,
            stop: Arc::default(),
        };
        let _stop = StopOnDrop(ticket.stop.clone());
        self.enqueue(
            id,
            [Job {
                ticket,
                time,
                batch: tick(),
                done: Some(done),
            }],
        )?;
        let Ok(status) = ended.await else {
            let cell_id = &arguments["cell_id"];
            return Ok(
                json!({ "status": "aborted", "cell_id": cell_id, "outputs": [], "messages": [] }),
            );
        };
        let status = status?;

        let mut state = self.state();
        if *actor != Author::Person && state.require(Permission::Read, Some(id)).is_err() {
            let withheld = "Read is off for this notebook, so the outputs are not returned";
            return Ok(
                json!({ "status": status, "cell_id": arguments["cell_id"], "note": withheld }),
            );
        }
        let notebook = state.notebook(id)?;
        let mut reply = outputs::cell_output(notebook, arguments)?;
        reply["status"] = status.into();
        notebook.cell(arguments)?.live.has_artifacts = reply["truncated"] == true;
        Ok(reply)
    }

    /// Queues the cell `cell_id`, or else every Input cell, and returns at once.
    pub fn start_cells(self: &Arc<Self>, id: &str, arguments: &Json) -> Result {
        let (batch, only) = (tick(), arguments["cell_id"].as_str());
        let is_wanted =
            |cell: &&Cell| cell.kind == Kind::Code && only.is_none_or(|id| id == cell.id);
        let job = |cell: &Cell| Job {
            ticket: Ticket {
                cell_id: cell.id.clone(),
                stop: Arc::default(),
            },
            time: None,
            batch,
            done: None,
        };

        let jobs: Vec<_> = self
            .state()
            .notebook(id)?
            .document
            .cells
            .iter()
            .filter(is_wanted)
            .map(job)
            .collect();
        self.enqueue(id, jobs)?;
        Ok(json!({ "status": "started", "batch": batch }))
    }

    /// Stops the running cell of a notebook, and those that wait.
    pub fn abort(&self, id: &str) -> Result {
        let was_busy = self.state().notebook(id)?.runner.abort();
        self.announce();
        Ok(json!({ "status": if was_busy { "abort_requested" } else { "idle" } }))
    }

    /// Ends the kernel of a notebook with all its definitions, and starts a new one if `restarts`.
    pub async fn reset_kernel(&self, id: &str, restarts: bool) -> Result {
        let runner = self.state().notebook(id)?.runner.clone();
        runner.abort();
        let mut kernel = runner.kernel.lock().await;
        kernel.clear();
        let started = if restarts { kernel.start() } else { Ok(()) };

        runner.tally().process_id = kernel.process_id();
        runner.tally().execution_count = 0;
        self.state().notebook(id)?.note_restart();
        self.announce();
        self.store(id)?;

        started.map_err(|loss| {
            Code::InternalError.because(loss.envelope()["display"].as_str().unwrap_or_default())
        })?;
        Ok(json!({ "status": if restarts { "restarted" } else { "killed" } }))
    }
}
