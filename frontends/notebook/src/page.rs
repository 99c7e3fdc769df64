//! The loopback server: the page, its state and its actions, and the calls of other processes.

use std::sync::Arc;
use std::time::Duration;

use axiom_api::dispatch;
use axiom_common::crypto::{self, digest};
use axiom_common::gate::{self, Gate};
use axiom_common::listener::{self, Bounds, Stop};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::{Json as JsonBody, Router};
use serde_json::{Value as Json, json};
use tokio::net::TcpListener;

use crate::failure::Code;
use crate::render;
use crate::workspace::{Actor, Workspace};

const BOUNDS: Bounds = Bounds {
    connections: 200,
    body_bytes: 1 << 20,
    patience: Duration::from_secs(30),
};

/// The page asks again after this long without a change.
const LONGEST_WAIT: Duration = Duration::from_secs(15);

/// The parts of the page's script, which share one scope.
const SCRIPT: [&str; 4] = [
    include_str!("../page/support.js"),
    include_str!("../page/cells.js"),
    include_str!("../page/panels.js"),
    include_str!("../page/main.js"),
];

struct Page {
    workspace: Arc<Workspace>,
    token: String,
    gate: Gate,
}

/// Serves the page and its API for as long as the process runs.
pub async fn serve(listener: TcpListener, workspace: Arc<Workspace>, token: String) {
    let port = listener.local_addr().map_or(0, |address| address.port());
    let origins = ["127.0.0.1", "localhost"].map(|host| format!("http://{host}:{port}"));
    let page = Arc::new(Page {
        workspace,
        token,
        gate: Gate::new(&[], &origins, true),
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

/// One document, in which only our own script and style can take effect.
fn document() -> Response {
    let nonce = crypto::random_hex(16);
    let html = include_str!("../page/index.html")
        .replace(
            "<style></style>",
            &format!(
                "<style nonce=\"{nonce}\">{}</style>",
                include_str!("../page/style.css")
            ),
        )
        .replace(
            "<script></script>",
            &format!("<script nonce=\"{nonce}\">{}</script>", SCRIPT.concat()),
        );
    let policy = format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; \
         img-src data:; connect-src 'self'; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'"
    );
    ([(header::CONTENT_SECURITY_POLICY, policy)], Html(html)).into_response()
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

async fn answer(page: &Page, request: Request) -> Result<Response, (StatusCode, String)> {
    let (head, body) = request.into_parts();
    if let Some(reason) = page.gate.refusal(&head.headers) {
        return Err((StatusCode::FORBIDDEN, reason.into()));
    }
    if head.method == Method::GET && head.uri.path() == "/" {
        return Ok(document());
    }
    if !gate::presented_token(&head.headers)
        .is_some_and(|token| crypto::same_secret(&digest(token), &digest(&page.token)))
    {
        return Err((
            StatusCode::UNAUTHORIZED,
            "the token is missing or wrong".into(),
        ));
    }

    let body = BOUNDS.read(&head.headers, body).await?;
    let call: Json = if body.is_empty() {
        Json::Null
    } else {
        serde_json::from_slice(&body).map_err(|error| {
            (
                StatusCode::BAD_REQUEST,
                format!("the body is not JSON: {error}"),
            )
        })?
    };

    let (workspace, text) = (&page.workspace, |key: &str| {
        call[key].as_str().unwrap_or_default()
    });

    let reply = match (&head.method, head.uri.path()) {
        (&Method::GET, "/status") => workspace.call(Actor::Person, "status", &Json::Null).await,
        (&Method::POST, "/mcp/call") => {
            workspace
                .call(
                    Actor::Agent(text("client_session_id")),
                    text("tool"),
                    &call["arguments"],
                )
                .await
        }
        (&Method::POST, "/api/call") => {
            workspace
                .call(Actor::Person, text("tool"), &call["arguments"])
                .await
        }
        (&Method::POST, "/api/state") => {
            state(workspace, call["since"].as_u64(), text("notebook_id")).await
        }
        (&Method::POST, "/api/complete") => {
            let (start, names) = dispatch::complete(text("text"));
            json!({ "ok": true, "prefix": text("text")[start..], "names": names })
        }
        _ => return Err((StatusCode::NOT_FOUND, "there is no such route".into())),
    };
    Ok(JsonBody(reply).into_response())
}

/// Everything that the page shows, as soon as it differs from version `since`.
async fn state(workspace: &Workspace, since: Option<u64>, notebook_id: &str) -> Json {
    let mut changes = workspace.version.subscribe();
    let _ = tokio::time::timeout(
        LONGEST_WAIT,
        changes.wait_for(|version| Some(*version) != since),
    )
    .await
    .map(drop);
    let version = *changes.borrow();
    let mut reply = workspace.status(Actor::Person);
    let mut state = workspace.state();
    (reply["ok"], reply["version"], reply["in_front"]) =
        (true.into(), version.into(), state.in_front.clone().into());
    if let Ok(notebook) = state.notebook(notebook_id) {
        reply["cells"] = notebook
            .document
            .cells
            .iter()
            .map(|cell| render::cell(cell, notebook.runner.status_of(cell)))
            .collect();
    }
    reply
}
