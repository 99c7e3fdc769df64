//! The loopback server: the page, its state and its actions, and the calls of other processes.

use std::sync::Arc;
use std::time::Duration;

use axiom_api::dispatch;
use axiom_common::crypto::{self, digest};
use axiom_common::gate::{self, Gate};
use axiom_common::listener::{self, Bounds, Stop};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Json as JsonBody, Router};
use serde_json::{Value as Json, json};
use tokio::net::TcpListener;

use crate::cell::tick;
use crate::failure::Code;
use crate::files::LARGEST_FILE;
use crate::history::Author;
use crate::workspace::Workspace;
use crate::{assets, paths, render};

const BOUNDS: Bounds = Bounds {
    connections: 200,
    body_bytes: 1 << 20,
    patience: Duration::from_secs(30),
};

/// The page asks again after this long without a change.
const LONGEST_WAIT: Duration = Duration::from_secs(15);

/// The status and the message that refuse a request.
type Refusal = (StatusCode, String);

struct Page {
    workspace: Arc<Workspace>,
    token: String,
    gate: Gate,
    /// Tells the page that it is talking to another server, whose counters have started afresh.
    instance: String,
}

/// Serves the page and its API for as long as the process runs.
pub async fn serve(listener: TcpListener, workspace: Arc<Workspace>, token: String) {
    let port = listener.local_addr().map_or(0, |address| address.port());
    let origins = ["127.0.0.1", "localhost"].map(|host| format!("http://{host}:{port}"));
    let page = Arc::new(Page {
        workspace,
        token,
        gate: Gate::new(&[], &origins, true),
        instance: crypto::random_hex(8),
    });
    let (_alive, stop) = Stop::manual();
    listener::serve(
        listener,
        Router::new().fallback(handle).with_state(page),
        BOUNDS,
        stop,
    )
    .await;
}

async fn handle(State(page): State<Arc<Page>>, request: Request) -> Response {
    let mut response = answer(&page, request)
        .await
        .unwrap_or_else(|(status, message)| {
            (
                status,
                JsonBody(Code::BadRequest.because(message).reply("", None)),
            )
                .into_response()
        });
    for (name, value) in [
        ("cache-control", "no-store"),
        ("x-content-type-options", "nosniff"),
        ("referrer-policy", "no-referrer"),
    ] {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn answer(page: &Page, request: Request) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    if let Some(reason) = page.gate.refusal(&head.headers) {
        return Err((StatusCode::FORBIDDEN, reason.into()));
    }
    let path = head.uri.path();
    if let Some(file) = assets::find(path).filter(|_| head.method == Method::GET) {
        return Ok(file);
    }
    let is_ours = |token| crypto::same_secret(&digest(token), &digest(&page.token));
    if !gate::presented_token(&head.headers).is_some_and(is_ours) {
        return Err((
            StatusCode::UNAUTHORIZED,
            "the token is missing or wrong".into(),
        ));
    }

    if head.method == Method::POST && path == "/api/upload" {
        let bounds = Bounds {
            body_bytes: LARGEST_FILE as usize,
            ..BOUNDS
        };
        let body = bounds.read(&head.headers, body).await?;
        return Ok(JsonBody(upload(&page.workspace, &body)).into_response());
    }
    let body = BOUNDS.read(&head.headers, body).await?;
    let call = match serde_json::from_slice(&body) {
        Ok(call) => call,
        Err(_) if body.is_empty() => Json::Null,
        Err(error) => {
            return Err((
                StatusCode::BAD_REQUEST,
                format!("the body is not JSON: {error}"),
            ));
        }
    };
    route(page, &head.method, path, &call).await
}

async fn route(page: &Page, method: &Method, path: &str, call: &Json) -> Result<Response, Refusal> {
    let text = |key: &str| call[key].as_str().unwrap_or_default();
    let (workspace, arguments) = (&page.workspace, &call["arguments"]);
    let reply = match (method, path) {
        (&Method::GET, "/status") => workspace.call(&Author::Person, "status", &Json::Null).await,
        (&Method::POST, "/mcp/call") => {
            let agent = Author::Agent(text("client_session_id").into());
            workspace.call(&agent, text("tool"), arguments).await
        }
        (&Method::POST, "/api/call") => {
            workspace
                .call(&Author::Person, text("tool"), arguments)
                .await
        }
        (&Method::POST, "/api/state") => state(page, call).await,
        (&Method::POST, "/api/complete") => {
            let (start, names) = dispatch::complete(text("text"));
            json!({ "ok": true, "prefix": text("text")[start..], "names": names })
        }
        (&Method::POST, "/api/help") => {
            json!({ "ok": true, "entries": dispatch::search_help(text("query")) })
        }
        (&Method::POST, "/api/image") => {
            let missing = || (StatusCode::NOT_FOUND, "there is no such picture".into());
            return image(workspace, text("notebook_id"), &call["name"]).ok_or_else(missing);
        }
        _ => return Err((StatusCode::NOT_FOUND, "there is no such route".into())),
    };
    Ok(JsonBody(reply).into_response())
}

/// Opens a file that the browser has sent: its name on the first line, and then its bytes.
fn upload(workspace: &Workspace, body: &[u8]) -> Json {
    let mut parts = body.splitn(2, |byte| *byte == b'\n');
    let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
    match workspace.import(&name, parts.next().unwrap_or_default()) {
        Ok(mut reply) => {
            reply["ok"] = true.into();
            reply
        }
        Err(failure) => failure.reply("upload", None),
    }
}

fn image(workspace: &Workspace, notebook_id: &str, name: &Json) -> Option<Response> {
    let header = workspace.state().notebook(notebook_id).ok()?.header.clone();
    let (kind, bytes) = paths::image_beside(&header.path.or(header.imported_from)?, name)?;
    Some(([(header::CONTENT_TYPE, kind)], bytes).into_response())
}

/// Everything that the page shows, as soon as it differs from what the page got with `cursor`.
async fn state(page: &Page, call: &Json) -> Json {
    let workspace = &page.workspace;
    let cursor = Some(&call["cursor"]).filter(|cursor| cursor["instance"] == page.instance);
    let known = |key: &str| cursor.and_then(|cursor| cursor[key].as_u64()).unwrap_or(0);

    let mut changes = workspace.version.subscribe();
    let change = changes.wait_for(|version| *version != known("version"));
    let _ = tokio::time::timeout(LONGEST_WAIT, change).await.map(drop);

    let version = *changes.borrow();
    let mut reply = workspace.status(&Author::Person);
    let mut state = workspace.state();
    reply["ok"] = true.into();
    reply["cursor"] = json!({ "instance": page.instance, "version": version, "tick": tick() });
    reply["in_front"] = state.in_front.clone().into();
    if let Ok(notebook) = state.notebook(call["notebook_id"].as_str().unwrap_or_default()) {
        reply["sheet"] = render::sheet(notebook, known("tick"));
    }
    reply
}
