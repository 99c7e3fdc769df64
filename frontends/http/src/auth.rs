//! Decides who a request is from.

use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Duration;

use axiom_common::{crypto, gate};
use axum::http::HeaderMap;
use ipnet::IpNet;

use crate::{Client, ClientFile, Config};

/// The sender of a request that was admitted.
#[derive(Clone)]
pub(crate) struct Caller {
    pub name: String,
    /// Tells apart the callers that are all named `anonymous`.
    pub address: Option<IpAddr>,
    pub max_concurrent: Option<usize>,
}

pub(crate) struct Rejection {
    pub reason: &'static str,
    pub client: Option<String>,
}

/// The clients that are in force.
pub(crate) struct Directory {
    fixed: Vec<Client>,
    file: Option<ClientFile>,
    from_file: RwLock<Vec<Client>>,
    /// What the log has said of the last reading. It is held while reloading, so that an older
    /// reading never replaces a newer one.
    last_complaints: Mutex<Vec<String>>,
    is_file_missing: AtomicBool,
    trusted_proxies: Vec<IpNet>,
}

impl Directory {
    /// Reads the clients. A client file that cannot be read is an error.
    pub fn new(config: &Config) -> Result<Self, String> {
        config
            .client_file
            .as_ref()
            .map(ClientFile::read)
            .transpose()?;
        let directory = Self {
            fixed: config.fixed_clients.clone(),
            file: config.client_file.clone(),
            from_file: RwLock::default(),
            last_complaints: Mutex::default(),
            is_file_missing: AtomicBool::new(false),
            trusted_proxies: config.trusted_proxies.clone(),
        };
        directory.reload();
        Ok(directory)
    }

    /// Whether there should be a client file, and there is none.
    pub fn is_file_missing(&self) -> bool {
        self.is_file_missing.load(Ordering::Relaxed)
    }

    /// A client file that is empty admits nobody, so deleting the last client never opens the
    /// server.
    pub fn is_enforced(&self) -> bool {
        self.file.is_some() || !self.fixed.is_empty()
    }

    /// A broken file leaves the last good one in force. Each complaint is logged once.
    pub fn reload(&self) {
        let Some(file) = &self.file else {
            return;
        };
        let mut last = self
            .last_complaints
            .lock()
            .unwrap_or_else(PoisonError::into_inner);

        let (errors, warnings) = match file.read() {
            Ok(contents) => {
                let missing = "the client file does not exist, so it admits nobody";
                let error = contents.is_missing.then(|| file.complaint(missing));
                let warnings = contents.warnings();
                self.is_file_missing
                    .store(contents.is_missing, Ordering::Relaxed);
                *self
                    .from_file
                    .write()
                    .unwrap_or_else(PoisonError::into_inner) = contents.clients;
                (Vec::from_iter(error), warnings)
            }
            Err(cause) => {
                let broken = "the client file is broken, and the last good one stays in force";
                (vec![format!("{broken}: {cause}")], Vec::new())
            }
        };

        for error in errors.iter().filter(|error| !last.contains(error)) {
            tracing::error!("{error}");
        }
        for warning in warnings.iter().filter(|warning| !last.contains(warning)) {
            tracing::warn!("{}", file.complaint(warning));
        }
        *last = [errors, warnings].concat();
    }

    /// Reloads the client file at this interval, for ever.
    pub async fn keep_fresh(self: Arc<Self>, period: Duration) {
        while self.file.is_some() {
            tokio::time::sleep(period).await;
            let directory = self.clone();
            let _ = tokio::task::spawn_blocking(move || directory.reload()).await;
        }
    }

    /// The number of clients with this status.
    pub fn count(&self, status: &str) -> usize {
        let from_file = self
            .from_file
            .read()
            .unwrap_or_else(PoisonError::into_inner);
        self.fixed
            .iter()
            .chain(from_file.iter())
            .filter(|client| client.status() == status)
            .count()
    }

    /// The nearest hop that is not a trusted proxy. Anything further left was written by the
    /// sender.
    pub fn sender(&self, peer: IpAddr, headers: &HeaderMap) -> Option<IpAddr> {
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let mut hops = lines.flat_map(|line| line.to_str().unwrap_or("unreadable").rsplit(','));
        let mut sender = peer.to_canonical();
        while self
            .trusted_proxies
            .iter()
            .any(|proxy| proxy.contains(&sender))
            && let Some(hop) = hops.next().map(str::trim)
        {
            let with_port = || {
                hop.parse::<std::net::SocketAddr>()
                    .map(|socket| socket.ip())
            };
            sender = hop
                .parse::<IpAddr>()
                .or_else(|_| with_port())
                .ok()?
                .to_canonical();
        }
        Some(sender)
    }

    /// Identifies a caller by its token, or else by the narrowest network that holds its address.
    pub fn authenticate(
        &self,
        headers: &HeaderMap,
        sender: Option<IpAddr>,
    ) -> Result<Caller, Rejection> {
        if !self.is_enforced() {
            return Ok(Caller {
                name: "anonymous".into(),
                address: sender,
                max_concurrent: None,
            });
        }
        let from_file = self
            .from_file
            .read()
            .unwrap_or_else(PoisonError::into_inner);
        let mut clients = self.fixed.iter().chain(from_file.iter());
        let closeness = |client: &Client| client.closeness_to(sender?);

        let client = match gate::presented_token(headers).map(crypto::digest) {
            Some(hash) => clients
                .find(|client| client.has_token(&hash))
                .ok_or("invalid_token"),
            None => {
                let by_network = clients
                    .filter(|client| client.token_hash.is_none() && closeness(client).is_some());
                by_network
                    .max_by_key(|client| closeness(client))
                    .ok_or("missing_credentials")
            }
        };
        let client = client.map_err(|reason| Rejection {
            reason,
            client: None,
        })?;

        let reason = match client.status() {
            "active" if client.networks.is_empty() || closeness(client).is_some() => {
                return Ok(Caller {
                    name: client.name.clone(),
                    address: None,
                    max_concurrent: client.max_concurrent,
                });
            }
            "active" => "network_denied",
            status => status,
        };
        Err(Rejection {
            reason,
            client: Some(client.name.clone()),
        })
    }
}
