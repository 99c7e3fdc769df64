//! A worker whose definitions outlive a request, and outlive the worker too.
//!
//! An abort or a time-out normally leaves the process, and so its definitions, as they were. If the
//! process is lost, a new one runs again the cells that changed something. The worker reports which
//! those are ([`Effects`]), and each must give the result that it first gave.
//!
//! Invariant: the process holds exactly what a prefix of the history defines.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::pin::{Pin, pin};
use std::time::Duration;

use axiom_api::dispatch::{self, Effects};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{Config, Loss, Worker};

/// A cell that only just finished the first time must finish again on a busier machine.
const PATIENCE_IN_REPLAY: u32 = 4;

/// A line to the process of a kernel.
#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    Run {
        source: String,
        time: Duration,
    },
    /// Ends the cell that was sent last, unless it has ended. It gets no reply of its own.
    Stop,
}

/// The process behind a notebook or a prompt, with what is needed to rebuild it.
pub struct Kernel {
    config: Config,
    /// The process, and how many steps of the history it has run.
    worker: Option<(Worker, usize)>,
    history: Vec<Step>,
    /// The names that could not be restored, until a run reports them.
    lost: BTreeSet<String>,
}

/// A cell that made a part of the present state.
struct Step {
    source: String,
    time: Duration,
    result_hash: u64,
    defined: BTreeSet<String>,
    is_lasting: bool,
}

/// How a cell ended.
pub struct Run {
    /// Its envelope. One that was stopped has none, and has changed nothing.
    pub envelope: Option<Json>,
    /// What it did to the definitions.
    pub effects: Effects,
    /// The names that were lost with an earlier process. The envelope warns of them too.
    pub lost: BTreeSet<String>,
}

/// Why a cell has no envelope of its own.
enum Unfinished {
    Stopped,
    Lost(Loss),
}

type Stop<'a> = Pin<&'a mut (dyn Future<Output = ()> + Send)>;

impl Kernel {
    /// The process starts with the first cell.
    pub fn new(config: Config) -> Self {
        Self {
            config,
            worker: None,
            history: Vec::new(),
            lost: BTreeSet::new(),
        }
    }

    /// The id of the process, if one has been started.
    pub fn process_id(&self) -> Option<u32> {
        self.worker.as_ref()?.0.process_id()
    }

    /// The names that cells have defined.
    pub fn names(&self) -> BTreeSet<String> {
        self.history
            .iter()
            .flat_map(|step| &step.defined)
            .filter(|name| !Effects::is_implicit(name))
            .cloned()
            .collect()
    }

    /// Ends the process, and forgets every definition.
    pub fn clear(&mut self) {
        *self = Self::new(self.config.clone());
    }

    /// Starts the process now, if it is not running.
    pub fn start(&mut self) -> Result<(), Loss> {
        self.worker = Some(self.take_worker()?);
        Ok(())
    }

    fn take_worker(&mut self) -> Result<(Worker, usize), Loss> {
        if let Some((mut worker, steps)) = self.worker.take()
            && worker.is_alive()
        {
            return Ok((worker, steps));
        }
        Ok((Worker::spawn_kernel(&self.config)?, 0))
    }

    /// Runs a cell, unless `stop` comes first. However it ends, earlier definitions are kept or are
    /// reported as lost.
    pub async fn run(
        &mut self,
        source: &str,
        time: Option<Duration>,
        stop: impl Future<Output = ()> + Send,
    ) -> Run {
        let time = time.unwrap_or(self.config.settings.limits.time);
        let (mut envelope, effects) = match self.try_run(source, time, pin!(stop)).await {
            Ok((envelope, effects)) => (Some(envelope), effects),
            Err(Unfinished::Lost(loss)) => (Some(loss.envelope()), Effects::default()),
            Err(Unfinished::Stopped) => (None, Effects::default()),
        };

        // A cell that was stopped has no place for the warning, so the next one gives it.
        let lost = self.lost.clone();
        if let Some(envelope) = envelope.as_mut().filter(|_| !lost.is_empty()) {
            warn_of_loss(envelope, &std::mem::take(&mut self.lost));
        }
        Run {
            envelope,
            effects,
            lost,
        }
    }

    async fn try_run(
        &mut self,
        source: &str,
        time: Duration,
        mut stop: Stop<'_>,
    ) -> Result<(Json, Effects), Unfinished> {
        let mut worker = self.restored(stop.as_mut()).await?;
        let (reply, is_stopped) = ask(&mut worker, source, time, stop).await;
        let (envelope, effects) = match reply {
            Err(_) if is_stopped => return Err(Unfinished::Stopped),
            reply => reply.map_err(Unfinished::Lost)?,
        };

        self.remember(source, time, &envelope, &effects);
        self.worker = Some((worker, self.history.len()));
        if is_stopped && !dispatch::is_answer(&envelope) {
            return Err(Unfinished::Stopped);
        }
        Ok((envelope, effects))
    }

    fn remember(&mut self, source: &str, time: Duration, envelope: &Json, effects: &Effects) {
        // A cell that set only `ans` is of no further use once another has replaced that unread.
        if effects.sets_last_answer && !effects.reads_last_answer {
            while self.history.pop_if(|last| !last.is_lasting).is_some() {}
        }
        if effects.is_lasting || effects.sets_last_answer {
            self.history.push(Step {
                source: source.into(),
                time,
                result_hash: result_hash(envelope),
                defined: effects.defined.clone(),
                is_lasting: effects.is_lasting,
            });
        }
    }

    /// A process that has run the whole history. A step that cannot be repeated is given up, with
    /// those after it, so that it cannot hold up every later cell.
    async fn restored(&mut self, mut stop: Stop<'_>) -> Result<Worker, Unfinished> {
        loop {
            let (mut worker, done) = self.take_worker().map_err(Unfinished::Lost)?;
            let Some(step) = self.history.get(done) else {
                return Ok(worker);
            };

            let time = (PATIENCE_IN_REPLAY * step.time).max(self.config.settings.limits.time);
            let (reply, is_stopped) = ask(&mut worker, &step.source, time, stop.as_mut()).await;
            match reply {
                Ok((envelope, _)) if result_hash(&envelope) == step.result_hash => {
                    self.worker = Some((worker, done + 1));
                }
                Ok((envelope, _)) if is_stopped && !dispatch::is_answer(&envelope) => {
                    self.worker = Some((worker, done));
                }
                _ if is_stopped => {}
                _ => {
                    let dropped = self.history.drain(done..);
                    self.lost.extend(dropped.flat_map(|step| step.defined));
                }
            }
            if is_stopped {
                return Err(Unfinished::Stopped);
            }
        }
    }
}

/// The reply to a cell, and whether `stop` came before it.
async fn ask(
    worker: &mut Worker,
    source: &str,
    time: Duration,
    stop: Stop<'_>,
) -> (Result<(Json, Effects), Loss>, bool) {
    let mut is_stopped = false;
    let noting = async {
        stop.await;
        is_stopped = true;
    };
    let order = Order::Run {
        source: source.into(),
        time,
    };
    let line = worker.ask_or_stop(&order, time, noting).await;
    let reply = line.and_then(|line| serde_json::from_str(&line).map_err(|_| Loss::Died));
    (reply, is_stopped)
}

fn result_hash(envelope: &Json) -> u64 {
    let mut hasher = DefaultHasher::new();
    dispatch::is_answer(envelope).hash(&mut hasher);
    [&envelope["display"], &envelope["printed"]]
        .map(Json::as_str)
        .hash(&mut hasher);
    hasher.finish()
}

fn warn_of_loss(envelope: &mut Json, lost: &BTreeSet<String>) {
    let names: Vec<_> = lost.iter().map(String::as_str).collect();
    let warning = format!(
        "the kernel's process ended, and the latest definitions of these names \
         could not be restored: {}. Run their cells again",
        names.join(", ")
    );
    let mut warnings = envelope["warnings"].as_array().cloned().unwrap_or_default();
    warnings.insert(0, warning.into());
    envelope["warnings"] = warnings.into();
}
