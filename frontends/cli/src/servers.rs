//! Starts the servers from the settings.

use std::io::IsTerminal;
use std::sync::Arc;

use axiom_workers::Pool;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::settings::Settings;
use crate::{Outcome, block_on};

/// Logs go to standard error. Other crates stay silent, because they would quote requests.
pub fn start_logging(settings: &Settings) -> Result<(), String> {
    let level = match settings.choice("log-level", &["DEBUG", "INFO", "WARNING", "WARN", "ERROR"])? {
        "DEBUG" => Level::DEBUG,
        "INFO" => Level::INFO,
        "ERROR" => Level::ERROR,
        _ => Level::WARN,
    };
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    let lines = match settings.choice("log-format", &["text", "json"])? {
        "json" => lines.json().flatten_event(true).boxed(),
        _ => lines.boxed(),
    };
    tracing_subscriber::registry().with(lines).with(Targets::new().with_target("axiom", level)).init();
    Ok(())
}

fn pool(settings: &Settings) -> Result<Arc<Pool>, String> {
    let (size, jobs) = (settings.number("workers", 1..=1024)?, settings.number("max-tasks-per-worker", 0..=u64::MAX)?);
    Ok(Arc::new(Pool::new(settings.worker_config()?, size, jobs)))
}

pub fn by_transport(settings: &Settings) -> Outcome {
    stdio(settings)
}

pub fn stdio(settings: &Settings) -> Outcome {
    start_logging(settings)?;
    let (sets, pool) = (settings.tool_sets()?, pool(settings)?);
    if std::io::stdin().is_terminal() {
        eprintln!(
            "Axiom is waiting for an MCP client on standard input. To work by hand, run `axiom repl` or `axiom --help`."
        );
    }
    block_on(async move {
        let warming = pool.clone();
        tokio::spawn(async move { warming.warm().await });
        axiom_mcp::Server::new(&sets, pool).serve_stdio().await.and(Ok(0))
    })
}
