//! The public routes: MCP, health and metrics.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axiom_common::gate::{self, Gate};
use axiom_common::listener::Bounds;
use axiom_mcp::batch::{self, Batch};
use axiom_workers::Pool;
use axum::body::Body;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::{Value, json};

use crate::auth::{Directory, Rejection};
use crate::metrics::Metrics;
use crate::{Config, cors};

const SERVER_ERROR: i32 = -32000;
const INVALID_REQUEST: i32 = -32600;
const PARSE_ERROR: i32 = -32700;

/// What every request needs.
pub(crate) struct Shared {
    mcp: StreamableHttpService<axiom_mcp::Server, NeverSessionManager>,
    path: String,
    bounds: Bounds,
    shows_metrics: bool,
    gate: Gate,
    directory: Arc<Directory>,
    metrics: Arc<Metrics>,
    pool: Arc<Pool>,
    pub is_ready: AtomicBool,
}

impl Shared {
    /// The server starts as not ready.
    pub fn new(
        config: &Config,
        server: axiom_mcp::Server,
        gate: Gate,
        directory: Arc<Directory>,
        metrics: Arc<Metrics>,
        pool: Arc<Pool>,
    ) -> Self {
        // Our own gate checks Host and Origin, because it must guard the other routes too.
        let stateless = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(config.bounds.body_bytes)
            .disable_allowed_hosts();
        let mcp = StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), stateless);
        let (path, bounds, shows_metrics) = (config.path.clone(), config.bounds, config.metrics);
        Self {
            mcp,
            path,
            bounds,
            shows_metrics,
            gate,
            directory,
            metrics,
            pool,
            is_ready: false.into(),
        }
    }
}

pub(crate) fn router(shared: Arc<Shared>) -> Router {
    Router::new().fallback(route).with_state(shared)
}

/// A JSON-RPC error. It has no `id`, which MCP does not allow to be null.
fn error(code: i32, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "error": { "code": code, "message": message } })
}

/// A JSON-RPC error with an HTTP status.
fn refusal(status: StatusCode, code: i32, message: &str) -> Response {
    let mut response = (status, Json(error(code, message))).into_response();
    match status {
        StatusCode::METHOD_NOT_ALLOWED => response
            .headers_mut()
            .insert(header::ALLOW, HeaderValue::from_static("POST")),
        StatusCode::UNAUTHORIZED => response
            .headers_mut()
            .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")),
        _ => None,
    };
    response
}

/// The reply to a health check, if `path` is one. These need no token and pass no gate.
fn health(shared: &Shared, path: &str) -> Option<Response> {
    let is_ready = shared.is_ready.load(Ordering::Relaxed)
        && !shared.directory.is_file_missing()
        && shared.pool.can_start_workers();
    let readiness = if is_ready {
        StatusCode::OK
    } else {
        StatusCode::SERVICE_UNAVAILABLE
    };

    let (code, body) = match path {
        "/healthz" => (
            StatusCode::OK,
            json!({ "status": "ok", "version": env!("CARGO_PKG_VERSION") }),
        ),
        "/readyz" => (
            readiness,
            json!({ "status": if is_ready { "ready" } else { "not ready" } }),
        ),
        // axiom-math's health checks look for the name of its engine.
        "/health" => {
            let status = if is_ready { "ok" } else { "degraded" };
            (
                readiness,
                json!({ "status": status, "giac": is_ready, "transport": "stateless" }),
            )
        }
        _ => return None,
    };
    Some((code, Json(body)).into_response())
}

async fn route(
    State(shared): State<Arc<Shared>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
) -> Response {
    let is_read = matches!(*request.method(), Method::GET | Method::HEAD);
    if let Some(response) = health(&shared, request.uri().path())
        && is_read
    {
        return response;
    }

    let barred = shared.gate.refusal(request.headers());
    match (request.uri().path(), barred) {
        ("/metrics", _)
            if is_read
                && shared.shows_metrics
                && (barred.is_none() || gate::is_for_an_address(request.headers())) =>
        {
            let text = shared
                .metrics
                .render(&shared.directory, shared.pool.losses());
            let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
            ([(header::CONTENT_TYPE, kind)], text).into_response()
        }

        (_, Some(reason)) => refusal(StatusCode::FORBIDDEN, SERVER_ERROR, reason),
        (path, _) if path.trim_end_matches('/') != shared.path.trim_end_matches('/') => refusal(
            StatusCode::NOT_FOUND,
            SERVER_ERROR,
            &format!("not found; MCP is at {}", shared.path),
        ),
        _ => {
            let origin = request.headers().get(header::ORIGIN).cloned();
            let response = match cors::preflight(request.method(), request.headers()) {
                Some(response) => response,
                None if request.method() == Method::POST => mcp(&shared, peer, request).await,
                None => refusal(
                    StatusCode::METHOD_NOT_ALLOWED,
                    SERVER_ERROR,
                    "only POST is allowed",
                ),
            };
            cors::share(response, origin)
        }
    }
}

/// Authenticates a request, reads its body, and hands it to the MCP server.
async fn mcp(shared: &Shared, peer: SocketAddr, request: Request) -> Response {
    let (mut head, body) = request.into_parts();
    let sender = shared.directory.sender(peer.ip(), &head.headers);
    match shared.directory.authenticate(&head.headers, sender) {
        Ok(caller) => head.extensions.insert(caller),
        Err(Rejection { reason, client }) => {
            let ip = sender.map_or_else(|| "unknown".into(), |address| address.to_string());
            let name = client.as_deref().unwrap_or("-");
            tracing::warn!(reason = %reason, client = %name, ip = %ip, "auth rejected:");
            shared.metrics.count_rejection(reason);
            let status = if client.is_some() {
                StatusCode::FORBIDDEN
            } else {
                StatusCode::UNAUTHORIZED
            };
            return refusal(status, SERVER_ERROR, &format!("rejected: {reason}"));
        }
    };

    let body = match shared.bounds.read(&head.headers, body).await {
        Ok(body) => body,
        Err((status, message)) => return refusal(status, SERVER_ERROR, &message),
    };
    if let Err(error) = serde_json::from_slice::<serde::de::IgnoredAny>(&body) {
        return refusal(
            StatusCode::BAD_REQUEST,
            PARSE_ERROR,
            &format!("the body is not JSON: {error}"),
        );
    }

    if body.trim_ascii_start().starts_with(b"[")
        && let Ok(messages) = serde_json::from_slice(&body)
    {
        return answer_batch(shared, head, messages).await;
    }
    answer(shared, head, Body::from(body)).await
}

/// Answers the members in turn, so that a batch never holds more than one worker.
async fn answer_batch(shared: &Shared, mut head: Parts, messages: Vec<Value>) -> Response {
    let version = head.headers.get("mcp-protocol-version");
    if version.is_some_and(|version| version.as_bytes() > batch::LAST_VERSION.as_bytes()) {
        let rule = format!(
            "versions of MCP after {} have no batches",
            batch::LAST_VERSION
        );
        return refusal(StatusCode::BAD_REQUEST, INVALID_REQUEST, &rule);
    }
    let Batch {
        members,
        mut replies,
    } = match Batch::new(messages) {
        Ok(batch) => batch,
        Err(error) => return (StatusCode::BAD_REQUEST, Json(error)).into_response(),
    };

    head.headers.remove(header::CONTENT_LENGTH);
    for (id, message) in members {
        let response = answer(shared, head.clone(), message.to_string().into()).await;
        let Some(id) = id else { continue };
        let body = axum::body::to_bytes(response.into_body(), usize::MAX).await;
        let fields = serde_json::from_slice(&body.unwrap_or_default()).map(Value::Object);
        let mut reply = fields.unwrap_or_else(|_| error(SERVER_ERROR, "the request got no reply"));
        // A refusal by the transport names no request.
        reply["id"] = id;
        replies.push(reply);
    }

    if replies.is_empty() {
        StatusCode::ACCEPTED.into_response()
    } else {
        Json(replies).into_response()
    }
}

/// Hands one message to the MCP server.
async fn answer(shared: &Shared, mut head: Parts, body: Body) -> Response {
    // Every reply is JSON, so a client such as curl need not offer to read a stream.
    head.headers.insert(
        header::ACCEPT,
        HeaderValue::from_static("application/json, text/event-stream"),
    );
    let (head, body) = shared
        .mcp
        .handle(Request::from_parts(head, body))
        .await
        .into_parts();

    // The transport refuses some requests in plain text, where our clients expect JSON.
    let is_json = head
        .headers
        .get(header::CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"));
    if head.status.is_success() || is_json {
        return Response::from_parts(head, Body::new(body));
    }
    let message = axum::body::to_bytes(Body::new(body), 4096)
        .await
        .unwrap_or_default();
    refusal(
        head.status,
        SERVER_ERROR,
        &String::from_utf8_lossy(&message),
    )
}
