//! A fixed number of workers, shared in order of arrival.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value as Json;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::worker::parsed;
use crate::{Config, Job, Loss, Worker};

/// Worker processes for requests that leave nothing behind.
pub struct Pool {
    config: Config,
    size: usize,
    /// A worker is replaced after this many jobs. Zero means never.
    jobs_per_worker: u64,
    free: Semaphore,
    /// The last is the most recently used, and so the warmest.
    idle: Mutex<Vec<Worker>>,
    losses: AtomicU64,
    last_start_failed: AtomicBool,
    is_inline: bool,
    is_eager: bool,
}

/// The right to run one job now.
pub struct Lease<'a> {
    pool: &'a Pool,
    _permit: SemaphorePermit<'a>,
}

impl Pool {
    /// Workers start when they are first needed, or at [`Pool::warm`].
    pub fn new(config: Config, size: usize, jobs_per_worker: u64) -> Self {
        Self {
            config,
            size,
            jobs_per_worker,
            free: Semaphore::new(size),
            idle: Mutex::default(),
            losses: 0.into(),
            last_start_failed: false.into(),
            is_inline: false,
            is_eager: false,
        }
    }

    /// Computes on threads of this process instead, where nothing can be killed or capped.
    pub fn inline(self) -> Self {
        Self {
            is_inline: true,
            ..self
        }
    }

    /// Gets quick replies sooner, by polling for them. It suits a caller that has nothing else to
    /// do meanwhile.
    pub fn eager(self) -> Self {
        Self {
            is_eager: true,
            ..self
        }
    }

    /// Whether the last worker started, or else a new one starts now.
    pub fn can_start_workers(&self) -> bool {
        // A server that is reported as not ready gets no requests, so the check itself must try
        // again.
        !self.last_start_failed.load(Ordering::Relaxed)
            || self.spawn().map(|worker| self.keep(worker)).is_ok()
    }

    fn spawn(&self) -> Result<Worker, Loss> {
        let outcome = Worker::spawn(&self.config);
        self.last_start_failed
            .store(outcome.is_err(), Ordering::Relaxed);
        if self.is_eager {
            outcome.map(Worker::eager)
        } else {
            outcome
        }
    }

    /// The limits of each worker.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// How many jobs can run at once.
    pub fn size(&self) -> usize {
        self.size
    }

    /// How many workers have died, or have been killed for overrunning.
    pub fn losses(&self) -> u64 {
        self.losses.load(Ordering::Relaxed)
    }

    /// Starts every worker, and waits until each has answered a first problem.
    pub async fn warm(&self) -> Result<(), Loss> {
        if self.is_inline {
            return Ok(());
        }
        for _ in 0..self.size {
            let mut worker = self.spawn()?;
            worker
                .ask(
                    &Job::Line(r#"{"problem":"diff(x^2,x)"}"#.into()),
                    std::time::Duration::from_secs(30),
                )
                .await?;
            self.keep(worker);
        }
        Ok(())
    }

    /// Waits for a free worker.
    pub async fn lease(&self) -> Lease<'_> {
        Lease {
            pool: self,
            _permit: self
                .free
                .acquire()
                .await
                .expect("the semaphore is never closed"),
        }
    }

    /// Waits for a worker and runs a job. The loss of the worker gives an error envelope.
    pub async fn run(&self, job: &Job) -> Json {
        self.lease()
            .await
            .run(job)
            .await
            .unwrap_or_else(|loss| loss.envelope())
    }

    /// Kills the idle workers.
    pub fn stop(&self) {
        self.idle().clear();
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep(&self, worker: Worker) {
        let mut idle = self.idle();
        if idle.len() < self.size {
            idle.push(worker);
        }
    }

    /// A worker that died while it was idle costs no request.
    fn take(&self) -> Result<Worker, Loss> {
        while let Some(mut worker) = self.idle().pop() {
            if worker.is_alive() {
                return Ok(worker);
            }
            self.losses.fetch_add(1, Ordering::Relaxed);
        }
        self.spawn()
    }
}

impl Lease<'_> {
    /// Runs a job, and returns its envelope.
    pub async fn run(self, job: &Job) -> Result<Json, Loss> {
        parsed(&self.run_to_line(job).await?)
    }

    /// The envelope as the worker wrote it, with its newline.
    pub async fn run_to_line(self, job: &Job) -> Result<String, Loss> {
        let pool = self.pool;
        if pool.is_inline {
            let (job, settings) = (job.clone(), pool.config.settings.clone());
            let work = move || format!("{}\n", crate::child::answer(job, &settings));
            return tokio::task::spawn_blocking(work)
                .await
                .map_err(|_| Loss::Died);
        }

        let mut worker = pool.take()?;
        let outcome = worker.ask(job, pool.config.settings.limits.time).await;
        if outcome.is_err() {
            pool.losses.fetch_add(1, Ordering::Relaxed);
        }
        if outcome.is_ok() && (pool.jobs_per_worker == 0 || worker.jobs_done < pool.jobs_per_worker)
        {
            pool.keep(worker);
        } else if let Ok(fresh) = pool.spawn() {
            pool.keep(fresh);
        }
        outcome
    }
}
