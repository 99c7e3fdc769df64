//! Clients, and the file in which replicas share them.
//!
//! A writer holds a lock beside the file and replaces the file in one step, so a reader needs no
//! lock.

use std::fs::{self, File};
use std::io::{self, Write};
use std::net::IpAddr;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use axiom_common::{crypto, files};
use ipnet::IpNet;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

const FORMAT_VERSION: u32 = 1;

/// Someone who may use the server, as the client file stores them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Client {
    pub(crate) name: String,
    /// SHA-256, in hexadecimal. A client without one is known by its networks.
    pub(crate) token_hash: Option<String>,
    pub(crate) networks: Vec<String>,
    pub(crate) enabled: bool,
    pub(crate) expires_at: Option<Timestamp>,
    pub(crate) max_concurrent: Option<usize>,
    /// What an operator or a later release added.
    #[serde(flatten)]
    other: Map<String, Json>,
}

impl Default for Client {
    fn default() -> Self {
        let (name, networks, other) = Default::default();
        Self {
            name,
            token_hash: None,
            networks,
            enabled: true,
            expires_at: None,
            max_concurrent: None,
            other,
        }
    }
}

/// An address or a CIDR block.
pub fn network(text: &str) -> Option<IpNet> {
    text.parse()
        .ok()
        .or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from))
}

impl Client {
    /// Reads `name:token`.
    pub fn from_pair(pair: &str) -> Option<Self> {
        let (name, token) = pair
            .split_once(':')
            .filter(|(_, token)| !token.trim().is_empty())?;
        let client = Self {
            name: name.trim().into(),
            token_hash: Some(crypto::digest(token.trim())),
            ..Self::default()
        };
        client.check().is_ok().then_some(client)
    }

    pub(crate) fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// A name goes into logs and metrics, so it is kept plain.
    pub(crate) fn check(&self) -> Result<(), String> {
        let is_plain =
            |character: char| character.is_ascii_alphanumeric() || "_.@-".contains(character);
        let is_hash = |hash: &String| {
            hash.len() == 64
                && hash
                    .bytes()
                    .all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
        };
        let name = &self.name;
        if !(1..=64).contains(&name.len()) || !name.chars().all(is_plain) {
            Err(format!(
                "a name has 1 to 64 letters, digits or `_.@-`, but this is {name:?}"
            ))
        } else if let Some(bad) = self.networks.iter().find(|text| network(text).is_none()) {
            Err(format!(
                "{name}: {bad:?} is not an IP address or a CIDR block"
            ))
        } else if self.token_hash.is_none() && self.networks.is_empty() {
            Err(format!("{name} needs a token or a network"))
        } else if !self.token_hash.iter().all(is_hash) {
            Err(format!(
                "{name}: token_hash must be 64 lower-case hexadecimal digits"
            ))
        } else {
            Ok(())
        }
    }

    pub(crate) fn status(&self) -> &'static str {
        match self.expires_at {
            _ if !self.enabled => "disabled",
            Some(end) if end <= Timestamp::now() => "expired",
            _ => "active",
        }
    }

    pub(crate) fn has_token(&self, hash: &str) -> bool {
        self.token_hash
            .as_ref()
            .is_some_and(|own| crypto::same_secret(own, hash))
    }

    /// The length of the longest prefix, among its networks that hold the address.
    pub(crate) fn closeness_to(&self, address: IpAddr) -> Option<u8> {
        let networks = self.networks.iter().filter_map(|text| network(text));
        networks
            .filter(|network| network.contains(&address))
            .map(|network| network.prefix_len())
            .max()
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Contents {
    version: u32,
    pub clients: Vec<Client>,
    #[serde(flatten)]
    other: Map<String, Json>,
}

/// The file of clients that replicas share, and its audit log.
#[derive(Clone)]
pub struct ClientFile {
    path: PathBuf,
    audit: PathBuf,
}

impl ClientFile {
    /// Names the files, and opens neither. The audit log is beside the client file unless it is
    /// given.
    pub fn new(path: PathBuf, audit: Option<PathBuf>) -> Self {
        Self {
            audit: audit.unwrap_or_else(|| path.with_file_name("audit.log")),
            path,
        }
    }

    fn complaint(&self, cause: impl std::fmt::Display) -> String {
        format!("{}: {cause}", self.path.display())
    }

    /// A file that does not exist yet has no clients.
    pub(crate) fn read(&self) -> Result<Contents, String> {
        let text = match fs::read_to_string(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Contents {
                    version: FORMAT_VERSION,
                    clients: Vec::new(),
                    other: Map::new(),
                });
            }
            read => read.map_err(|error| self.complaint(error))?,
        };
        let contents: Contents = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| self.complaint(error))?;
        if contents.version != FORMAT_VERSION {
            let found = contents.version;
            return Err(self.complaint(format!(
                "format version {found} is unknown; this release reads {FORMAT_VERSION}"
            )));
        }
        let mut names = std::collections::HashSet::new();
        for client in &contents.clients {
            client.check().map_err(|cause| self.complaint(cause))?;
            if !names.insert(&client.name) {
                return Err(self.complaint(format!("{} is listed twice", client.name)));
            }
        }
        Ok(contents)
    }

    /// Waits for other writers. The lock ends with the returned file, or with the process.
    pub(crate) fn lock(&self) -> Result<File, String> {
        let path = fs::canonicalize(&self.path)
            .unwrap_or_else(|_| self.path.clone())
            .with_added_extension("lock");
        let lock = File::options()
            .create(true)
            .append(true)
            .mode(0o660)
            .open(path);
        lock.and_then(|lock| lock.lock().map(|()| lock))
            .map_err(|error| self.complaint(format!("cannot lock: {error}")))
    }

    /// Call it under the lock. The audit line is written first, so no change can go unrecorded.
    pub(crate) fn write(&self, contents: &Contents, record: &Json) -> Result<(), String> {
        let log = File::options()
            .create(true)
            .append(true)
            .mode(0o640)
            .open(&self.audit);
        log.and_then(|mut log| {
            log.write_all(format!("{record}\n").as_bytes())
                .and_then(|()| log.sync_data())
        })
        .map_err(|error| format!("{}: {error}", self.audit.display()))?;
        let text = serde_json::to_string_pretty(contents).expect("clients are plain data") + "\n";
        files::replace(&self.path, text.as_bytes()).map_err(|error| self.complaint(error))
    }
}
