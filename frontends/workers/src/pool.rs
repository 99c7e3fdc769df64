//! A fixed number of workers, shared in order of arrival.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value as Json;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::worker::parsed;
use crate::{Config, Job, Loss, Worker};

pub struct Pool {
    config: Config,
    size: usize,
    /// A worker is replaced after this many jobs. Zero means never.
    jobs_per_worker: u64,
    free: Semaphore,
    /// The last is the most recently used, and so the warmest.
    idle: Mutex<Vec<Worker>>,
    losses: AtomicU64,
}

/// The right to run one job now.
pub struct Lease<'a> {
    pool: &'a Pool,
    _permit: SemaphorePermit<'a>,
}

impl Pool {
    /// Workers start when they are first needed, or at [`Pool::warm`].
    pub fn new(config: Config, size: usize, jobs_per_worker: u64) -> Self {
        Self { config, size, jobs_per_worker, free: Semaphore::new(size), idle: Mutex::default(), losses: 0.into() }
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// How many workers have died, or have been killed for overrunning.
    pub fn losses(&self) -> u64 {
        self.losses.load(Ordering::Relaxed)
    }

    /// Starts every worker, and waits until each has answered a first problem.
    pub async fn warm(&self) -> Result<(), Loss> {
        for _ in 0..self.size {
            let mut worker = Worker::spawn(&self.config)?;
            worker.ask(&Job::Line(r#"{"problem":"diff(x^2,x)"}"#.into()), std::time::Duration::from_secs(30)).await?;
            self.keep(worker);
        }
        Ok(())
    }

    /// Waits for a free worker.
    pub async fn lease(&self) -> Lease<'_> {
        Lease { pool: self, _permit: self.free.acquire().await.expect("the semaphore is never closed") }
    }

    pub async fn run(&self, job: &Job) -> Json {
        self.lease().await.run(job).await.unwrap_or_else(|loss| loss.envelope())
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
        Worker::spawn(&self.config)
    }
}

impl Lease<'_> {
    pub async fn run(self, job: &Job) -> Result<Json, Loss> {
        parsed(&self.run_to_line(job).await?)
    }

    /// The envelope as the worker wrote it, with its newline.
    pub async fn run_to_line(self, job: &Job) -> Result<String, Loss> {
        let pool = self.pool;
        let mut worker = pool.take()?;
        let outcome = worker.ask(job, pool.config.settings.limits.time).await;
        if outcome.is_err() {
            pool.losses.fetch_add(1, Ordering::Relaxed);
        }
        if outcome.is_ok() && (pool.jobs_per_worker == 0 || worker.jobs_done < pool.jobs_per_worker) {
            pool.keep(worker);
        } else if let Ok(fresh) = Worker::spawn(&pool.config) {
            pool.keep(fresh);
        }
        outcome
    }
}
