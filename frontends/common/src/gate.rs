//! What guards every server of ours: the Host and Origin checks, and the token in a request.
//!
//! A web page can point its own name at 127.0.0.1 (DNS rebinding), but it cannot choose the Host
//! that it sends.

use std::net::{IpAddr, Ipv6Addr};

use axum::http::{HeaderMap, header};

const LOOPBACK_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

/// The hosts and origins from which a server accepts requests.
pub struct Gate {
    hosts: Vec<String>,
    admits_any_host: bool,
    origins: Vec<String>,
}

/// The host of `authority`, without its port, brackets, capitals and final dot, unless it is
/// malformed.
fn host_name(authority: &str) -> Option<String> {
    let (name, port) = match authority.strip_prefix('[') {
        Some(rest) => rest
            .split_once(']')
            .filter(|(name, _)| name.parse::<Ipv6Addr>().is_ok())?,
        None => authority.split_at(authority.find(':').unwrap_or(authority.len())),
    };
    let is_port = |digits: &str| digits.bytes().all(|digit| digit.is_ascii_digit());
    if !port.is_empty() && !port.strip_prefix(':').is_some_and(is_port) {
        return None;
    }
    Some(name.strip_suffix('.').unwrap_or(name).to_ascii_lowercase())
}

/// A request must have exactly one Host.
fn host_of(headers: &HeaderMap) -> Option<String> {
    let mut hosts = headers.get_all(header::HOST).iter();
    match (hosts.next(), hosts.next()) {
        (Some(host), None) => host_name(host.to_str().ok()?),
        _ => None,
    }
}

impl Gate {
    /// With no list of hosts, a server on a loopback address admits the loopback names, and another
    /// admits any.
    pub fn new(hosts: &[String], origins: &[String], is_loopback: bool) -> Self {
        // The list may have an IPv6 address without its brackets.
        let listed = hosts
            .iter()
            .map(|host| host_name(host).unwrap_or(host.to_ascii_lowercase()));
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

    /// Why a request with these headers is refused, or `None` if it may pass.
    pub fn refusal(&self, headers: &HeaderMap) -> Option<&'static str> {
        if !self.admits_any_host && !self.lists(host_of(headers)) {
            return Some("this Host is not allowed");
        }
        for origin in headers.get_all(header::ORIGIN) {
            if !origin
                .to_str()
                .is_ok_and(|origin| self.admits_origin(origin))
            {
                return Some("this Origin is not allowed");
            }
        }
        None
    }

    fn lists(&self, host: Option<String>) -> bool {
        host.is_some_and(|host| self.hosts.contains(&host))
    }

    /// With no list of origins, an origin must be on an allowed host.
    fn admits_origin(&self, origin: &str) -> bool {
        match origin.split_once("://") {
            Some((_, authority)) if self.origins.is_empty() => self.lists(host_name(authority)),
            _ => self.origins.contains(&origin.to_ascii_lowercase()),
        }
    }
}

/// Whether the Host is a bare IP address. Rebinding needs a name, so it cannot send one.
pub fn is_for_an_address(headers: &HeaderMap) -> bool {
    host_of(headers).is_some_and(|host| host.parse::<IpAddr>().is_ok())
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
