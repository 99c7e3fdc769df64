//! The session file, by which other processes find the notebook server, and the requests that they
//! send it.

use std::net::Ipv4Addr;
use std::path::Path;
use std::time::Duration;

use axum::body::Body;
use axum::http::{Request, header};
use hyper_util::rt::TokioIo;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tokio::net::TcpStream;

const FORMAT_VERSION: u32 = 1;

/// The contents of the session file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Session {
    format_version: u32,
    host: String,
    pub port: u16,
    pub base_url: String,
    pub auth_token: String,
    pub pid: u32,
    pub version: String,
    pub status: String,
    updated_at: jiff::Timestamp,
}

impl Session {
    pub(crate) fn new(port: u16, auth_token: String, status: &str) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            host: Ipv4Addr::LOCALHOST.to_string(),
            port,
            base_url: format!("http://{}:{port}", Ipv4Addr::LOCALHOST),
            auth_token,
            pid: std::process::id(),
            version: env!("CARGO_PKG_VERSION").into(),
            status: status.into(),
            updated_at: jiff::Timestamp::now(),
        }
    }

    /// Reads the session file. The server that wrote it may have gone.
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|error| error.to_string());
        let session = bytes
            .and_then(|bytes| serde_json::from_slice(&bytes).map_err(|error| error.to_string()));
        session.map_err(|cause| format!("{}: {cause}", path.display()))
    }

    /// The old file goes first, so that the new one is private whatever its mode was.
    pub(crate) fn write(&self, path: &Path) -> Result<(), String> {
        let _ = std::fs::remove_file(path);
        let text = serde_json::to_vec_pretty(self).expect("a session is plain data");
        axiom_common::files::replace(path, &text)
            .map_err(|error| format!("{}: {error}", path.display()))
    }

    /// The token follows `#`, so a browser never sends it in a URL.
    pub fn page_link(&self) -> String {
        format!("{}/#token={}", self.base_url, self.auth_token)
    }

    /// Asks the server for its status, and waits two seconds at most.
    pub async fn server_status(&self) -> Result<Json, String> {
        let answer = tokio::time::timeout(Duration::from_secs(2), self.request("/status", None));
        answer
            .await
            .unwrap_or_else(|_| Err("it does not answer".into()))
    }

    /// Goes to the loopback address whatever the file says. A JSON reply is returned even with an
    /// error status.
    pub(crate) async fn request(&self, path: &str, body: Option<&Json>) -> Result<Json, String> {
        self.exchange(path, body)
            .await
            .map_err(|error| error.to_string())
    }

    async fn exchange(
        &self,
        path: &str,
        body: Option<&Json>,
    ) -> Result<Json, Box<dyn std::error::Error + Send + Sync>> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).await?;
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        let request = if body.is_some() {
            Request::post(path)
        } else {
            Request::get(path)
        }
        .header(
            header::HOST,
            format!("{}:{}", Ipv4Addr::LOCALHOST, self.port),
        )
        .header(header::AUTHORIZATION, format!("Bearer {}", self.auth_token))
        .body(body.map_or_else(Body::empty, |body| body.to_string().into()))?;
        let (head, reply) = sender.send_request(request).await?.into_parts();
        let reply: Option<Json> =
            serde_json::from_slice(&axum::body::to_bytes(Body::new(reply), 64 << 20).await?).ok();
        let is_ours = |reply: &Json| reply["ok"] == true || reply["ok"] == false && body.is_some();
        Ok(reply
            .filter(is_ours)
            .ok_or_else(|| format!("it answered with HTTP status {}", head.status))?)
    }
}
