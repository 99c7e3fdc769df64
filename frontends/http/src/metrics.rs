//! Prometheus metrics. Labels hold only the names of tools and of configured clients, never
//! anything a caller sent.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;

use crate::auth::Directory;

type Labelled<M> = Family<Vec<(&'static str, String)>, M>;

pub(crate) struct Metrics {
    registry: Registry,
    calls: Labelled<Counter>,
    durations: Labelled<Histogram>,
    inflight: Gauge,
    client_inflight: Labelled<Gauge>,
    clients: Labelled<Gauge>,
    auth_failures: Labelled<Counter>,
    restarts: Counter,
    process: Process,
}

#[derive(Default)]
struct Process {
    cpu: Counter<f64, AtomicU64>,
    resident: Gauge,
    mapped: Gauge,
    open_files: Gauge,
}

impl Metrics {
    /// Registers every metric, for a server with this many workers and this long a queue.
    pub fn new(workers: usize, queue: usize) -> Self {
        let histogram = || Histogram::new(exponential_buckets(0.000_25, 3.0, 12));
        let mut metrics = Self {
            registry: Registry::default(),
            calls: Family::default(),
            durations: Family::new_with_constructor(histogram),
            inflight: Gauge::default(),
            client_inflight: Family::default(),
            clients: Family::default(),
            auth_failures: Family::default(),
            restarts: Counter::default(),
            process: Process::default(),
        };

        let own = metrics.registry.sub_registry_with_prefix("mcp_calc");
        own.register("tool_calls", "Tool calls by outcome", metrics.calls.clone());
        own.register(
            "tool_duration_seconds",
            "Time of a call, with its wait",
            metrics.durations.clone(),
        );
        own.register(
            "inflight_computations",
            "Calls running or waiting",
            metrics.inflight.clone(),
        );
        own.register(
            "client_inflight_computations",
            "The same by client",
            metrics.client_inflight.clone(),
        );

        own.register(
            "capacity",
            "Calls that may run or wait",
            ConstGauge::new((workers + queue) as i64),
        );
        own.register(
            "workers",
            "Worker processes",
            ConstGauge::new(workers as i64),
        );
        own.register("clients", "Configured clients", metrics.clients.clone());
        own.register(
            "auth_failures",
            "Rejected requests",
            metrics.auth_failures.clone(),
        );
        own.register(
            "pool_restarts",
            "Workers replaced after a crash or an overrun",
            metrics.restarts.clone(),
        );
        own.register(
            "build",
            "The release",
            Info::new(vec![("version", env!("CARGO_PKG_VERSION"))]),
        );

        metrics.process.register(&mut metrics.registry);
        metrics
    }

    /// Records a tool call that has ended.
    pub fn count_call(&self, tool: &str, client: &str, status: &str, time: Duration) {
        let labels = vec![
            ("tool", tool.into()),
            ("client", client.into()),
            ("status", status.into()),
        ];
        self.calls.get_or_create(&labels).inc();
        self.durations
            .get_or_create(&vec![("tool", tool.into())])
            .observe(time.as_secs_f64());
    }

    /// Adds `change` to the number of calls under way.
    pub fn change_inflight(&self, client: &str, change: i64) {
        self.inflight.inc_by(change);
        self.client_inflight
            .get_or_create(&vec![("client", client.into())])
            .inc_by(change);
    }

    /// Records a request that failed authentication.
    pub fn count_rejection(&self, reason: &str) {
        self.auth_failures
            .get_or_create(&vec![("reason", reason.into())])
            .inc();
    }

    /// The present figures, in the OpenMetrics text format.
    pub fn render(&self, directory: &Directory, restarts: u64) -> String {
        for status in ["active", "disabled", "expired", "misconfigured"] {
            self.clients
                .get_or_create(&vec![("status", status.into())])
                .set(directory.count(status) as i64);
        }
        self.restarts.inner().store(restarts, Ordering::Relaxed);
        self.process.refresh();
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any text");
        text
    }
}

impl Process {
    fn register(&self, registry: &mut Registry) {
        let process = registry.sub_registry_with_prefix("process");
        process.register(
            "cpu_seconds",
            "User and system time of the server",
            self.cpu.clone(),
        );
        process.register(
            "resident_memory_bytes",
            "Resident memory of the server",
            self.resident.clone(),
        );
        process.register(
            "virtual_memory_bytes",
            "Virtual memory of the server",
            self.mapped.clone(),
        );
        process.register("open_fds", "Open file descriptors", self.open_files.clone());
        process.register(
            "start_time_seconds",
            "When the server started",
            ConstGauge::new(jiff::Timestamp::now().as_second()),
        );
    }

    /// Where the system does not give the figures, they stay 0.
    fn refresh(&self) -> Option<()> {
        let usage = axiom_common::unix::usage()?;
        self.resident.set(usage.resident_bytes);
        self.mapped.set(usage.mapped_bytes);
        self.open_files.set(usage.open_files);
        self.cpu.inc_by(usage.processor_seconds - self.cpu.get());
        Some(())
    }
}
