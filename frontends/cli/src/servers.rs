//! Starts the servers from the settings.

use std::io::IsTerminal;
use std::sync::Arc;

use axiom_api::dispatch::ToolSet;
use axiom_common::listener::Bounds;
use axiom_common::unix;
use axiom_http::{Capacity, Client, ClientFile};
use axiom_workers::Pool;
use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::settings::Settings;
use crate::{Outcome, block_on};

/// How many lines of the log may wait for standard error. Further ones are dropped.
const WAITING_LOG_LINES: usize = 10_000;

/// Logs go to standard error from a thread of their own, until the guard is dropped, so that a
/// reader that stalls cannot stop the server. Other crates stay silent, because they would quote
/// requests.
pub fn start_logging(settings: &Settings) -> Result<WorkerGuard, String> {
    let level =
        match settings.choice("log-level", &["DEBUG", "INFO", "WARNING", "WARN", "ERROR"])? {
            "DEBUG" => Level::DEBUG,
            "INFO" => Level::INFO,
            "ERROR" => Level::ERROR,
            _ => Level::WARN,
        };

    // Through a handle of its own, a stalled write does not hold the lock on standard error.
    let errors =
        unix::duplicate(&std::io::stderr()).map_err(|error| format!("could not log: {error}"))?;
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(WAITING_LOG_LINES)
        .finish(errors);

    let lines = tracing_subscriber::fmt::layer()
        .with_writer(writer)
        .with_target(false);
    let lines = match settings.choice("log-format", &["text", "json"])? {
        "json" => lines.json().flatten_event(true).boxed(),
        _ => lines.boxed(),
    };
    tracing_subscriber::registry()
        .with(lines)
        .with(Targets::new().with_target("axiom", level))
        .init();
    Ok(guard)
}

/// The worker pool that the settings describe. No worker is started yet.
pub fn pool(settings: &Settings) -> Result<Arc<Pool>, String> {
    let size = settings.number("workers", 1..=1024)?;
    let jobs = settings.number("max-tasks-per-worker", 0..=u64::MAX)?;
    let pool = Pool::new(settings.worker_config()?, size, jobs);
    Ok(Arc::new(
        if settings.choice("executor", &["process", "inline"])? == "inline" {
            pool.inline()
        } else {
            pool
        },
    ))
}

/// What `axiom` with no command does: it serves MCP on the chosen transport.
pub fn by_transport(settings: &Settings) -> Outcome {
    match settings.choice("transport", &["stdio", "http", "streamable-http"])? {
        "stdio" => stdio(settings),
        _ => http(settings),
    }
}

/// The shared client file, if the settings name one.
pub fn client_file(settings: &Settings) -> Option<ClientFile> {
    Some(ClientFile::new(
        settings.text("clients-file")?.into(),
        settings.text("audit-file").map(Into::into),
    ))
}

/// `axiom serve`: runs the team server.
pub fn http(settings: &Settings) -> Outcome {
    let _log = start_logging(settings)?;
    let config = http_config(settings)?;
    let pool = pool(settings)?;
    block_on(async move { axiom_http::serve(config, pool).await.and(Ok(0)) })
}

fn http_config(settings: &Settings) -> Result<axiom_http::Config, String> {
    let tools = settings.tool_sets()?;
    if tools.contains(&ToolSet::Notebook) {
        return Err(
            "notebooks have state, and the team server has none: use `axiom mcp --tools notebook`"
                .into(),
        );
    }

    let names = |name: &str| settings.list(name, "names", |item| Some(item.to_owned()));
    let pairs = |name: &str| settings.list(name, "name:token pairs", Client::from_pair);
    let mut allowed_hosts = names("allowed-hosts")?;
    if allowed_hosts.is_empty() && crate::is_axiom_math() {
        allowed_hosts = ["localhost", "127.0.0.1", "[::1]"].map(String::from).into();
    }
    let is_calculator = tools.contains(&ToolSet::Calculator);
    let port = settings.port_or(if is_calculator { 8080 } else { 3000 })?;
    let path = settings.text("path").unwrap_or_default();
    if !path.starts_with('/') {
        return Err("--path must start with /".into());
    }

    Ok(axiom_http::Config {
        host: settings.text("host").unwrap_or_default(),
        port,
        path,
        tools,
        replies: settings.replies()?,
        allowed_hosts,
        allowed_origins: names("allowed-origins")?,
        trusted_proxies: settings.list(
            "trusted-proxies",
            "addresses or CIDR blocks",
            axiom_http::network,
        )?,
        bounds: Bounds {
            connections: settings.number("max-connections", 1..=1_000_000)?,
            body_bytes: settings.number("max-request-body-bytes", 1..=1 << 28)?,
            patience: settings.seconds("read-timeout-seconds")?,
        },
        capacity: Capacity {
            queue: settings.number("max-queue", 0..=1_000_000)?,
            longest_wait: settings.seconds("max-queue-wait-seconds")?,
            per_client: settings.number("client-max-concurrent", 0..=1_000_000)?,
        },

        metrics: settings.switch("metrics")?,
        client_file: client_file(settings),
        reload_every: settings.seconds("clients-reload-seconds")?,
        fixed_clients: pairs("auth-tokens")?,
        admins: pairs("admin-tokens")?,
        admin_host: settings.text("admin-host").unwrap_or_default(),
        admin_port: settings.number("admin-port", 0..=u16::MAX)?,
    })
}

/// `axiom mcp`: serves one client on standard input and output.
pub fn stdio(settings: &Settings) -> Outcome {
    let _log = start_logging(settings)?;
    let (sets, pool) = (settings.tool_sets()?, pool(settings)?);
    let replies = settings.replies()?;
    if std::io::stdin().is_terminal() {
        eprintln!(
            "Axiom is waiting for an MCP client on standard input. \
             To work by hand, run `axiom repl` or `axiom --help`."
        );
    }
    block_on(async move {
        let warming = pool.clone();
        tokio::spawn(async move { warming.warm().await });
        if !sets.contains(&ToolSet::Notebook) {
            return axiom_mcp::Server::new(&sets, replies, pool)
                .serve_stdio()
                .await
                .and(Ok(0));
        }
        let link = Arc::new(crate::notebooks::link(settings, pool).await?);
        let outcome = axiom_mcp::Server::new(&sets, replies, link.clone())
            .serve_stdio()
            .await;
        link.leave().await;
        outcome.and(Ok(0))
    })
}
