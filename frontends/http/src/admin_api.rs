//! The admin API, on a port of its own.

use std::sync::Arc;

use axiom_common::crypto;
use axiom_common::gate::{self, Gate};
use axiom_common::listener::Bounds;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Json as JsonBody, Router};
use serde_json::{Map, Value as Json, json};

use crate::admin::{Action, apply};
use crate::auth::Directory;
use crate::{Client, ClientFile, Config};

/// The status and the message that refuse a request.
type Failure = (StatusCode, String);

struct Api {
    file: ClientFile,
    admins: Vec<Client>,
    directory: Arc<Directory>,
    gate: Gate,
    bounds: Bounds,
}

pub(crate) fn router(
    file: ClientFile,
    config: &Config,
    directory: Arc<Directory>,
    is_loopback: bool,
) -> Router {
    let gate = Gate::new(&[], &[], is_loopback);
    Router::new().fallback(handle).with_state(Arc::new(Api {
        file,
        admins: config.admins.clone(),
        directory,
        gate,
        bounds: config.bounds,
    }))
}

async fn handle(State(api): State<Arc<Api>>, request: Request) -> Response {
    let (status, body) = answer(api, request)
        .await
        .unwrap_or_else(|(status, message)| (status, json!({ "error": message })));
    (
        status,
        [(header::CACHE_CONTROL, "no-store")],
        JsonBody(body),
    )
        .into_response()
}

async fn answer(api: Arc<Api>, request: Request) -> Result<(StatusCode, Json), Failure> {
    let (head, body) = request.into_parts();
    if let Some(reason) = api.gate.refusal(&head.headers) {
        return Err((StatusCode::FORBIDDEN, reason.into()));
    }

    let hash = gate::presented_token(&head.headers)
        .map(crypto::digest)
        .unwrap_or_default();
    let Some(actor) = api
        .admins
        .iter()
        .find(|admin| admin.has_token(&hash))
        .map(|admin| admin.name.clone())
    else {
        tracing::warn!("admin request rejected: no valid token");
        return Err((
            StatusCode::UNAUTHORIZED,
            "an admin token is required".into(),
        ));
    };

    let body = api.bounds.read(&head.headers, body).await?;
    let action = route(&head.method, head.uri.path(), &body)?;
    let status = if matches!(action, Action::Create(..)) {
        StatusCode::CREATED
    } else {
        StatusCode::OK
    };
    let change = move || apply(&api.file, &actor, action).inspect(|_| api.directory.reload());
    match tokio::task::spawn_blocking(change).await {
        Ok(outcome) => outcome
            .map(|reply| (status, reply))
            .map_err(|refusal| (refusal.status, refusal.message)),
        Err(error) => Err((StatusCode::INTERNAL_SERVER_ERROR, error.to_string())),
    }
}

/// The action that a request asks for.
fn route(method: &Method, path: &str, body: &[u8]) -> Result<Action, Failure> {
    let settings = || {
        serde_json::from_slice::<Map<String, Json>>(body).map_err(|error| {
            (
                StatusCode::BAD_REQUEST,
                format!("the body must be a JSON object: {error}"),
            )
        })
    };

    let segments: Vec<_> = path.trim_matches('/').split('/').collect();
    let action = match (method, segments.as_slice()) {
        (&Method::GET, ["clients"]) => Action::List,
        (&Method::POST, ["clients"]) => {
            let mut settings = settings()?;
            let name = settings.remove("name").unwrap_or_default();
            Action::Create(name.as_str().unwrap_or_default().into(), settings)
        }
        (&Method::GET, ["clients", name]) => Action::Show((*name).into()),
        (&Method::PATCH, ["clients", name]) => Action::Update((*name).into(), settings()?),
        (&Method::DELETE, ["clients", name]) => Action::Delete((*name).into()),
        (&Method::POST, ["clients", name, "rotate"]) => Action::Rotate((*name).into()),

        (_, ["clients"] | ["clients", _] | ["clients", _, "rotate"]) => {
            return Err((
                StatusCode::METHOD_NOT_ALLOWED,
                "this method is not allowed here".into(),
            ));
        }
        _ => {
            return Err((
                StatusCode::NOT_FOUND,
                "the routes are under /clients".into(),
            ));
        }
    };
    Ok(action)
}
