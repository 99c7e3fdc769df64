//! The team server: stateless MCP over HTTP, with clients, overload protection and metrics.
//! Internal: use `axiom-api`.
//!
//! A request passes [`listener`] (connections, slow senders), `routes` (Host, Origin, size), `auth`
//! and `admission` before it reaches a worker. The server keeps no state of its own, so replicas
//! need only share the client file.

pub mod admin;
mod admin_api;
mod admission;
mod audit;
mod auth;
mod clients;
mod cors;
mod metrics;
mod near_misses;
mod routes;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axiom_api::dispatch::{Replies, ToolSet};
use axiom_common::gate::Gate;
use axiom_common::listener::{self, Bounds, Stop};
use axiom_workers::Pool;
use ipnet::IpNet;

pub use admission::Capacity;
pub use clients::{Client, ClientFile, network};

use admission::Admission;
use auth::Directory;
use metrics::Metrics;

/// The settings of the team server, which `docs/settings.md` describes.
pub struct Config {
    pub host: String,
    pub port: u16,
    pub path: String,
    pub tools: Vec<ToolSet>,
    pub replies: Replies,
    /// Empty means the loopback names on a loopback address, and any name elsewhere.
    pub allowed_hosts: Vec<String>,
    pub allowed_origins: Vec<String>,
    pub trusted_proxies: Vec<IpNet>,
    pub bounds: Bounds,
    pub capacity: Capacity,
    pub metrics: bool,
    pub client_file: Option<ClientFile>,
    pub reload_every: Duration,
    pub fixed_clients: Vec<Client>,
    pub admins: Vec<Client>,
    pub admin_host: String,
    pub admin_port: u16,
}

/// Serves until SIGTERM or SIGINT, and then finishes the requests that are running.
pub async fn serve(config: Config, pool: Arc<Pool>) -> Result<(), String> {
    let stop = Stop::on_signal()?;
    if let Some(file) = config
        .client_file
        .as_ref()
        .filter(|_| !config.admins.is_empty())
    {
        // A server that is not ready gets no traffic, so nobody could add its first client.
        file.create_if_missing()?;
    }
    let directory = Arc::new(Directory::new(&config)?);
    let listener = listener::bind(&config.host, config.port).await?;
    let address = listener.local_addr().map_err(|error| error.to_string())?;
    let is_local = address.ip().is_loopback();
    if !is_local && !directory.is_enforced() {
        tracing::warn!(
            "anyone who can reach {address} can use this server: no clients are configured"
        );
    }

    if !config.admins.is_empty() {
        let file = config
            .client_file
            .clone()
            .ok_or("--admin-tokens needs --clients-file, which the API edits")?;
        let listener = listener::bind(&config.admin_host, config.admin_port).await?;
        let address = listener.local_addr().map_err(|error| error.to_string())?;
        let api = admin_api::router(file, &config, directory.clone(), address.ip().is_loopback());
        tokio::spawn(listener::serve(listener, api, config.bounds, stop.clone()));
        tracing::info!("admin API on http://{address}/clients");
    }

    tokio::spawn(directory.clone().keep_fresh(config.reload_every));
    let metrics = Arc::new(Metrics::new(pool.size(), config.capacity.queue));
    let admission = Arc::new(Admission::new(
        pool.clone(),
        config.capacity,
        metrics.clone(),
    ));
    let mcp = axiom_mcp::Server::new(&config.tools, config.replies, admission);
    let gate = Gate::new(&config.allowed_hosts, &config.allowed_origins, is_local);
    let state = Arc::new(routes::Shared::new(
        &config,
        mcp,
        gate,
        directory,
        metrics,
        pool.clone(),
    ));

    tracing::info!("listening on http://{address}{}", config.path);
    let serving = listener::serve(listener, routes::router(state.clone()), config.bounds, stop);
    let warming = async {
        pool.warm()
            .await
            .map_err(|loss| format!("the workers did not start: {}", loss.envelope()["display"]))?;
        state.is_ready.store(true, Ordering::Relaxed);
        Ok::<(), String>(())
    };
    tokio::try_join!(warming, async {
        serving.await;
        Ok(())
    })?;
    pool.stop();
    tracing::info!("worker pool stopped");
    Ok(())
}
