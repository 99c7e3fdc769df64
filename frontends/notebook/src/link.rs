//! This process's way to the notebooks: it owns them, or passes calls on to the process that does.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axiom_api::dispatch::{Tool, ToolSet};
use axiom_common::crypto::random_hex;
use axiom_common::{files, listener, unix};
use axiom_mcp::{Backend, Extensions, Pending};
use axiom_workers::Pool;
use serde_json::{Value as Json, json};
use tokio::sync::Mutex;

use crate::failure::Code;
use crate::history::Author;
use crate::workspace::Workspace;
use crate::{Session, page, paths};

/// How long a process that lost the race to be the server waits for the winner's session file.
const RACE: Duration = Duration::from_secs(2);

const TOKEN_BYTES: usize = 32;

/// How to find the notebook server, or to start it.
pub struct Options {
    pub port: u16,
    pub token: Option<String>,
    pub session_file: PathBuf,
    pub strict_targeting: bool,
}

#[derive(Clone)]
struct Server {
    session: Session,
    /// If this process is the server: the notebooks, and the lock on their recovery copies.
    own: Option<(Arc<Workspace>, Arc<File>)>,
}

/// A backend that sends notebook tools to the notebook server, and all others to the pool.
pub struct Link {
    options: Options,
    pool: Arc<Pool>,
    client_id: String,
    server: Mutex<Server>,
}

impl Link {
    /// Joins the running server, or becomes it.
    pub async fn new(options: Options, pool: Arc<Pool>) -> Result<Self, String> {
        let server = connect(&options, &pool).await?;
        eprintln!("The notebook page is {}", server.session.page_link());
        Ok(Self {
            options,
            pool,
            client_id: random_hex(8),
            server: server.into(),
        })
    }

    /// Whether this process owns the notebooks.
    pub async fn is_server(&self) -> bool {
        self.server.lock().await.own.is_some()
    }

    /// Opens a file as the person would on the page, and returns the warnings.
    pub async fn open(&self, path: &Path) -> Result<Vec<String>, String> {
        let call = json!({ "tool": "open", "arguments": { "path": path.to_string_lossy() } });
        let reply = self
            .server
            .lock()
            .await
            .session
            .request("/api/call", Some(&call))
            .await?;
        match reply["error"]["message"].as_str() {
            Some(message) => Err(message.into()),
            None => Ok(serde_json::from_value(reply["warnings"].clone()).unwrap_or_default()),
        }
    }

    /// Marks the session file as stopped, if it is ours.
    pub async fn leave(&self) {
        let server = self.server.lock().await;
        if server.own.is_some() {
            let _ = Session::new(server.session.port, String::new(), "stopped")
                .write(&self.options.session_file);
        }
    }

    /// If the server has gone, another takes its place before the call is sent, so no call is ever
    /// sent twice.
    async fn notebook_call(&self, tool: &str, mut arguments: Json) -> Result<Json, String> {
        // The server may have another working folder.
        if let Some(Ok(path)) = arguments["path"].as_str().map(paths::absolute) {
            arguments["path"] = path.to_string_lossy().into();
        }

        let server = {
            let mut server = self.server.lock().await;
            if server.own.is_none() && server.session.server_status().await.is_err() {
                *server = connect(&self.options, &self.pool).await?;
                tracing::info!("the notebook server is now at {}", server.session.base_url);
            }
            server.clone()
        };
        match server.own {
            Some((workspace, _)) => Ok(workspace
                .call(&Author::Agent(self.client_id.clone()), tool, &arguments)
                .await),
            None => {
                let call = json!({
                    "tool": tool,
                    "arguments": arguments,
                    "client_session_id": self.client_id,
                });
                server.session.request("/mcp/call", Some(&call)).await
            }
        }
    }
}

impl Backend for Link {
    fn call<'a>(
        &'a self,
        tool: &'static Tool,
        arguments: Json,
        request: &'a Extensions,
    ) -> Pending<'a> {
        if tool.set != ToolSet::Notebook {
            return self.pool.call(tool, arguments, request);
        }
        Box::pin(async move {
            self.notebook_call(tool.name, arguments)
                .await
                .unwrap_or_else(|cause| {
                    Code::McpProxyHttpError
                        .because(format!("the notebook server failed: {cause}"))
                        .reply(tool.name, None)
                })
        })
    }
}

async fn connect(options: &Options, pool: &Pool) -> Result<Server, String> {
    let start = Instant::now();
    loop {
        if let Ok(session) = Session::read(&options.session_file)
            && session.status == "running"
            && session.server_status().await.is_ok()
        {
            return Ok(Server { session, own: None });
        }
        match become_server(options, pool).await {
            Ok(server) => return Ok(server),
            Err(cause) if start.elapsed() > RACE => return Err(cause),
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
    }
}

/// The token of the last server, so that a page that is open outlives a restart, or else a new one.
fn lasting_token(recovery: &Path) -> std::io::Result<String> {
    let path = recovery.join("token");
    let kept = std::fs::read_to_string(&path).unwrap_or_default();
    if hex::decode(&kept).is_ok_and(|bytes| bytes.len() == TOKEN_BYTES) {
        return Ok(kept);
    }
    let token = random_hex(TOKEN_BYTES);
    files::replace(&path, token.as_bytes())?;
    Ok(token)
}

async fn become_server(options: &Options, pool: &Pool) -> Result<Server, String> {
    let recovery = options.session_file.with_extension("recovery");
    let complain = |cause: &dyn std::fmt::Display| format!("{}: {cause}", recovery.display());
    unix::create_private_folder(&recovery).map_err(|error| complain(&error))?;
    let lock = File::create(recovery.join("lock")).map_err(|error| complain(&error))?;
    lock.try_lock()
        .map_err(|_| complain(&"another server uses it, but does not answer"))?;

    let listener = listener::bind("127.0.0.1", options.port).await?;
    let port = listener
        .local_addr()
        .map_err(|error| error.to_string())?
        .port();
    let token = match &options.token {
        Some(token) => token.clone(),
        None => lasting_token(&recovery).map_err(|error| complain(&error))?,
    };
    let session = Session::new(port, token, "running");
    let workspace = Arc::new(Workspace::new(
        pool.config().clone(),
        recovery,
        options.strict_targeting,
    ));
    session.write(&options.session_file)?;
    tokio::spawn(page::serve(
        listener,
        workspace.clone(),
        session.auth_token.clone(),
    ));
    Ok(Server {
        session,
        own: Some((workspace, lock.into())),
    })
}
