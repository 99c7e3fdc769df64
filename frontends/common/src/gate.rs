//! What guards every server of ours: the Host and Origin checks, and the token in a request.
//!
//! A web page can point its own name at 127.0.0.1 (DNS rebinding), but it cannot choose the Host
//! that it sends.

use std::net::IpAddr;

use axum::http::{HeaderMap, header};

const LOOPBACK_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

/// The hosts and origins from which a server accepts requests.
pub struct Gate {
    hosts: Vec<String>,
    admits_any_host: bool,
    origins: Vec<String>,
}

/// The host of `authority`, without its port, brackets, capitals and final dot.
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
    let host = headers
        .get(header::HOST)
        .and_then(|host| host.to_str().ok());
    host_name(host.unwrap_or_default())
}

impl Gate {
    /// With no list of hosts, a server on a loopback address admits the loopback names, and another
    /// admits any.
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

    /// Why a request with these headers is refused, or `None` if it may pass.
    pub fn refusal(&self, headers: &HeaderMap) -> Option<&'static str> {
        if !self.admits_any_host && !self.hosts.contains(&host_of(headers)) {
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

    /// With no list of origins, an origin must be on an allowed host.
    fn admits_origin(&self, origin: &str) -> bool {
        match origin.split_once("://") {
            Some((_, authority)) if self.origins.is_empty() => {
                self.hosts.contains(&host_name(authority))
            }
            _ => self.origins.contains(&origin.to_ascii_lowercase()),
        }
    }
}

/// Whether the Host is a bare IP address. Rebinding needs a name, so it cannot send one.
pub fn is_for_an_address(headers: &HeaderMap) -> bool {
    host_of(headers).parse::<IpAddr>().is_ok()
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
