//! Clients, and the file in which replicas share them.
//!
//! A writer holds a lock beside the file and replaces the file in one step, so a reader needs no
//! lock.

use std::fs::{self, File};
use std::io;
use std::net::IpAddr;
use std::path::PathBuf;

use axiom_common::{crypto, files, unix};
use ipnet::IpNet;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::{audit, near_misses};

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
        } else if self.token_hash.is_none() && self.networks.is_empty() && !self.is_mistyped() {
            Err(format!("{name} needs a token or a network"))
        } else if !self.token_hash.iter().all(is_hash) {
            Err(format!(
                "{name}: token_hash must be 64 lower-case hexadecimal digits"
            ))
        } else {
            Ok(())
        }
    }

    /// Whether it has a key that was probably meant to restrict it, and does not.
    fn is_mistyped(&self) -> bool {
        self.other
            .keys()
            .any(|key| near_misses::meant_by(key).is_some())
    }

    pub(crate) fn status(&self) -> &'static str {
        match self.expires_at {
            _ if self.is_mistyped() => "misconfigured",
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
    #[serde(skip)]
    pub is_missing: bool,
}

impl Contents {
    /// A sentence on each key that has no meaning here.
    pub fn warnings(&self) -> Vec<String> {
        let outer = self
            .other
            .keys()
            .map(|key| format!("the unknown key {key:?} is ignored"));
        let mut warnings: Vec<_> = outer.collect();
        for Client { name, other, .. } in &self.clients {
            warnings.extend(other.keys().map(|key| match near_misses::meant_by(key) {
                Some(meant) => format!(
                    "{name} is shut out until the unknown key {key:?} is mended: \
                     did you mean {meant:?}?"
                ),
                None => format!("{name}: the unknown key {key:?} is ignored"),
            }));
        }
        warnings
    }

    fn text(&self) -> String {
        serde_json::to_string_pretty(self).expect("clients are plain data") + "\n"
    }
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

    /// A message about this file.
    pub(crate) fn complaint(&self, cause: impl std::fmt::Display) -> String {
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
                    is_missing: true,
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
        let lock = unix::options_with_mode(0o660)
            .create(true)
            .append(true)
            .open(path);
        lock.and_then(|lock| lock.lock().map(|()| lock))
            .map_err(|error| self.complaint(format!("cannot lock: {error}")))
    }

    /// Writes a file with no clients, unless there is one.
    pub(crate) fn create_if_missing(&self) -> Result<(), String> {
        if self.path.exists() {
            return Ok(());
        }
        let _lock = self.lock()?;
        let contents = self.read()?;
        if contents.is_missing {
            tracing::warn!(
                "{}",
                self.complaint("it did not exist, and starts with no clients")
            );
            files::replace(&self.path, contents.text().as_bytes())
                .map_err(|error| self.complaint(error))?;
        }
        Ok(())
    }

    /// What is doubtful in the file. One that cannot be read has no warnings, but an error.
    pub fn warnings(&self) -> Vec<String> {
        self.read()
            .as_ref()
            .map(Contents::warnings)
            .unwrap_or_default()
    }

    /// Makes a change and logs it, or does neither. Call it under the lock.
    pub(crate) fn write(&self, contents: &Contents, record: Json) -> Result<(), String> {
        audit::commit(&self.path, contents.text().as_bytes(), &self.audit, record)
    }
}
