//! Lets a tool call through to a worker, or refuses it as `busy`, and records what became of it.
//!
//! Each caller queues behind its own calls first, and has at most as many in the pool's queue as
//! there are workers. So however much one caller sends, the call of another waits for only one
//! round of them.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axiom_api::dispatch::{self, Fault, Tool};
use axiom_mcp::{Backend, Extensions, Pending};
use axiom_workers::{Job, Loss, Pool};
use axum::http::request::Parts;
use serde_json::Value as Json;
use tokio::sync::Semaphore;

use crate::auth::Caller;
use crate::metrics::Metrics;

/// How much work the server accepts before it answers `busy`.
#[derive(Clone, Copy)]
pub struct Capacity {
    /// Calls that may wait for a worker.
    pub queue: usize,
    /// How long a call may wait for a worker.
    pub longest_wait: Duration,
    /// Calls of one client, running or waiting. Zero means no limit.
    pub per_client: usize,
}

/// A caller: its name, and its address if it is anonymous.
type Key = (String, Option<IpAddr>);

#[derive(Default)]
struct Load {
    total: usize,
    /// For each caller with calls under way: how many, and its own queue.
    callers: HashMap<Key, (usize, Arc<Semaphore>)>,
}

pub(crate) struct Admission {
    pool: Arc<Pool>,
    capacity: Capacity,
    metrics: Arc<Metrics>,
    load: Mutex<Load>,
}

/// A call under way. Dropping it records the call, which counts as cancelled unless it was given
/// another status.
struct Ticket<'a> {
    admission: &'a Admission,
    tool: &'static str,
    key: Key,
    start: Instant,
    is_admitted: bool,
    status: &'static str,
}

impl Admission {
    /// Guards `pool`, which must get no calls by another way.
    pub fn new(pool: Arc<Pool>, capacity: Capacity, metrics: Arc<Metrics>) -> Self {
        Self {
            pool,
            capacity,
            metrics,
            load: Mutex::default(),
        }
    }

    fn load(&self) -> MutexGuard<'_, Load> {
        self.load.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The caller's own queue, or why there is no room.
    fn admit(&self, ticket: &mut Ticket, limit: usize) -> Result<Arc<Semaphore>, String> {
        let mut load = self.load();
        if limit > 0
            && load
                .callers
                .get(&ticket.key)
                .is_some_and(|(count, _)| *count >= limit)
        {
            return Err(format!(
                "this client already has {limit} computations under way"
            ));
        }
        if load.total >= self.pool.size() + self.capacity.queue {
            return Err("the server is at its capacity".into());
        }

        load.total += 1;
        ticket.is_admitted = true;
        self.metrics.change_inflight(&ticket.key.0, 1);
        let entry = load
            .callers
            .entry(ticket.key.clone())
            .or_insert_with(|| (0, Semaphore::new(self.pool.size()).into()));
        entry.0 += 1;
        Ok(entry.1.clone())
    }

    /// Runs a job when its turn comes. The outer error is the reason for a `busy` reply.
    async fn run(
        &self,
        ticket: &mut Ticket<'_>,
        limit: usize,
        job: &Job,
    ) -> Result<Result<Json, Loss>, String> {
        let own_queue = self.admit(ticket, limit)?;
        let turn = async { (own_queue.acquire().await, self.pool.lease().await) };
        let (_turn, lease) = tokio::time::timeout(self.capacity.longest_wait, turn)
            .await
            .map_err(|_| format!("no worker was free within {:?}", self.capacity.longest_wait))?;
        Ok(lease.run(job).await)
    }
}

impl Backend for Admission {
    fn call<'a>(
        &'a self,
        tool: &'static Tool,
        arguments: Json,
        request: &'a Extensions,
    ) -> Pending<'a> {
        Box::pin(async move {
            let caller = request
                .get::<Parts>()
                .and_then(|head| head.extensions.get::<Caller>());
            let Some(caller) = caller else {
                return dispatch::failure(Fault::Internal, "the caller is unknown", None);
            };
            if let Err(message) = tool.check(&arguments) {
                return dispatch::failure(Fault::BadArgument, &message, None);
            }

            let (key, start) = ((caller.name.clone(), caller.address), Instant::now());
            let mut ticket = Ticket {
                admission: self,
                tool: tool.name,
                key,
                start,
                is_admitted: false,
                status: "cancelled",
            };
            let limit = caller.max_concurrent.unwrap_or(self.capacity.per_client);

            let job = Job::Call {
                tool: tool.name.into(),
                arguments,
            };
            let envelope = match self.run(&mut ticket, limit, &job).await {
                Ok(Ok(envelope)) => envelope,
                Ok(Err(loss)) => {
                    ticket.status = if matches!(loss, Loss::Overran(_)) {
                        "timeout"
                    } else {
                        "crashed"
                    };
                    return loss.envelope();
                }
                Err(reason) => dispatch::failure(
                    Fault::Busy,
                    &format!("busy: {reason}"),
                    Some("retry in a second or two"),
                ),
            };

            ticket.status = match envelope["error"]["code"].as_str() {
                None => "ok",
                Some("busy") => "busy",
                Some("timeout") => "timeout",
                Some(_) => "error",
            };
            envelope
        })
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        let (client, elapsed) = (self.key.0.as_str(), self.start.elapsed());
        if self.is_admitted {
            let mut load = self.admission.load();
            load.total -= 1;
            if let Some((count, _)) = load.callers.get_mut(&self.key) {
                *count -= 1;
            }
            load.callers.retain(|_, (count, _)| *count > 0);
            self.admission.metrics.change_inflight(client, -1);
        }
        self.admission
            .metrics
            .count_call(self.tool, client, self.status, elapsed);
        let duration_ms = elapsed.as_micros() as f64 / 1000.0;
        tracing::info!(tool = %self.tool, client = %client, status = %self.status, duration_ms);
    }
}
