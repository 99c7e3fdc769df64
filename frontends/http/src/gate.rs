//! What guards every server of ours: the Host and Origin checks, and secret tokens.
//!
//! A web page can point its own name at 127.0.0.1 (DNS rebinding), but it cannot choose the Host that it sends.

use std::net::IpAddr;

use axum::http::{HeaderMap, header};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

const LOOPBACK_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

pub struct Gate {
    hosts: Vec<String>,
    admits_any_host: bool,
    origins: Vec<String>,
}

/// Without its port, brackets, capitals and final dot.
fn host_name(authority: &str) -> String {
    let name = match authority.strip_prefix('[') {
        Some(rest) => rest.split(']').next().unwrap_or_default(),
        None if authority.matches(':').count() == 1 => {
            authority.split(':').next().unwrap_or_default()
        }
        None => authority,
    };
    name.trim_end_matches('.').to_ascii_lowercase()
}

fn host_of(headers: &HeaderMap) -> String {
    host_name(
        headers
            .get(header::HOST)
            .and_then(|host| host.to_str().ok())
            .unwrap_or_default(),
    )
}

impl Gate {
    /// With no list of hosts, a server on a loopback address admits the loopback names, and another admits any.
    pub fn new(hosts: &[String], origins: &[String], is_loopback: bool) -> Self {
        let listed = hosts.iter().map(|host| host_name(host));
        Self {
            hosts: if hosts.is_empty() {
                LOOPBACK_NAMES.map(String::from).into()
            } else {
                listed.collect()
            },
            admits_any_host: hosts.is_empty() && !is_loopback,
            origins: origins
                .iter()
                .map(|origin| origin.trim_end_matches('/').to_ascii_lowercase())
                .collect(),
        }
    }

    /// The reason for a refusal. With no list of origins, an origin must be on an allowed host.
    pub fn refusal(&self, headers: &HeaderMap) -> Option<&'static str> {
        let admits_origin = |origin: &str| match origin.split_once("://") {
            Some((_, authority)) if self.origins.is_empty() => {
                self.hosts.contains(&host_name(authority))
            }
            _ => self.origins.contains(&origin.to_ascii_lowercase()),
        };
        if !self.admits_any_host && !self.hosts.contains(&host_of(headers)) {
            Some("this Host is not allowed")
        } else if !headers
            .get_all(header::ORIGIN)
            .iter()
            .all(|origin| origin.to_str().is_ok_and(admits_origin))
        {
            Some("this Origin is not allowed")
        } else {
            None
        }
    }
}

/// Rebinding needs a name, so a request for a bare address is not a case of it.
pub(crate) fn is_for_an_address(headers: &HeaderMap) -> bool {
    host_of(headers).parse::<IpAddr>().is_ok()
}

/// `count` bytes from the system's generator, in hexadecimal.
pub fn random_hex(count: usize) -> String {
    let mut bytes = vec![0; count];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    hex::encode(bytes)
}

pub fn digest(contents: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(contents))
}

/// Compares in constant time.
pub fn same_secret(a: &str, b: &str) -> bool {
    a.as_bytes().ct_eq(b.as_bytes()).into()
}

/// The token in `Authorization: Bearer` or `X-API-Key`.
pub fn presented_token(headers: &HeaderMap) -> Option<&str> {
    let text = |name: &str| headers.get(name)?.to_str().ok();
    let bearer = text("authorization").and_then(|value| value.split_once(' '));
    let bearer = bearer
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, token)| token);
    bearer.or_else(|| text("x-api-key")).map(str::trim)
}
