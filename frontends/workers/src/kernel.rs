//! A worker whose definitions outlive a request, and outlive the worker too.
//!
//! The engine is deterministic, so a new worker gets the state of a lost one by running the same
//! cells again.

use std::time::Duration;

use axiom_api::dispatch;
use serde_json::Value as Json;

use crate::worker::parsed;
use crate::{Config, Job, Loss, Worker};

/// The process behind a notebook or a prompt, with what is needed to rebuild it.
pub struct Kernel {
    config: Config,
    worker: Option<Worker>,
    /// The cells that made the present state, each with its time limit.
    history: Vec<(String, Duration)>,
    /// Whether a script has run. After one, even `f(1)` may change a list.
    has_scripts: bool,
}

impl Kernel {
    /// The process starts with the first cell.
    pub fn new(config: Config) -> Self {
        Self {
            config,
            worker: None,
            history: Vec::new(),
            has_scripts: false,
        }
    }

    /// The id of the process, if one has been started.
    pub fn process_id(&self) -> Option<u32> {
        self.worker.as_ref()?.process_id()
    }

    /// Ends the process, and forgets every definition.
    pub fn clear(&mut self) {
        self.worker = None;
        self.history.clear();
        self.has_scripts = false;
    }

    /// Starts the process now, if it is not running.
    pub async fn start(&mut self) -> Result<(), Loss> {
        self.worker = Some(self.take_worker().await?);
        Ok(())
    }

    async fn take_worker(&mut self) -> Result<Worker, Loss> {
        match self
            .worker
            .take()
            .and_then(|mut worker| worker.is_alive().then_some(worker))
        {
            Some(worker) => Ok(worker),
            None => self.restored().await,
        }
    }

    /// Runs a cell. Dropping the future stops it, and keeps what earlier cells defined.
    pub async fn run(&mut self, source: &str, time: Option<Duration>) -> Json {
        let time = time.unwrap_or(self.config.settings.limits.time);
        self.try_run(source, time)
            .await
            .unwrap_or_else(|loss| loss.envelope())
    }

    async fn try_run(&mut self, source: &str, time: Duration) -> Result<Json, Loss> {
        let mut worker = self.take_worker().await?;
        let envelope = run_cell(&mut worker, source, time).await?;
        self.worker = Some(worker);
        if dispatch::is_answer(&envelope) && dispatch::tool_of_cell(source).name == "compute" {
            self.has_scripts |= envelope.get("printed").is_some();
            // A cell that set only `ans` is of no further use once another has replaced that
            // without reading it.
            while !self.has_scripts
                && !source.contains("ans")
                && !source.contains('%')
                && self
                    .history
                    .pop_if(|(last, _)| !dispatch::may_define(last))
                    .is_some()
            {}
            self.history.push((source.into(), time));
        }
        Ok(envelope)
    }

    /// A new worker that has run the history again.
    async fn restored(&self) -> Result<Worker, Loss> {
        let mut worker = Worker::spawn(&self.config)?;
        for (source, time) in &self.history {
            // A cell that only just finished the first time must finish now.
            let time = 4 * *time;
            if !dispatch::is_answer(&run_cell(&mut worker, source, time).await?) {
                return Err(Loss::Overran(time));
            }
        }
        Ok(worker)
    }
}

async fn run_cell(worker: &mut Worker, source: &str, time: Duration) -> Result<Json, Loss> {
    let job = Job::Cell {
        source: source.into(),
        time,
    };
    parsed(&worker.ask(&job, time).await?)
}
