//! The changes that an operator can make, for both `axiom admin` and the admin API.

use axiom_common::crypto;
use axum::http::StatusCode;
use jiff::Timestamp;
use serde_json::{Map, Value as Json, json};

use crate::{Client, ClientFile};

/// What an operator asks for. Settings are a JSON object with any of `networks`, `enabled`,
/// `expires_at` and `max_concurrent`; `null` clears one.
pub enum Action {
    List,
    Show(String),
    /// With `"token": false`, the client is known by its networks alone.
    Create(String, Map<String, Json>),
    Update(String, Map<String, Json>),
    Rotate(String),
    Delete(String),
}

/// Why an action was not carried out.
#[derive(Debug)]
pub struct Refusal {
    pub(crate) status: StatusCode,
    pub message: String,
}

fn refusal(status: StatusCode) -> impl Fn(String) -> Refusal {
    move |message| Refusal { status, message }
}

/// A client as an operator sees it, without the hash of its token.
fn view(client: &Client) -> Json {
    json!({
        "name": client.name, "status": client.status(), "has_token": client.token_hash.is_some(),
        "networks": client.networks, "enabled": client.enabled,
        "expires_at": client.expires_at, "max_concurrent": client.max_concurrent,
    })
}

fn issue_token(client: &mut Client) -> String {
    let token = format!("mcpc_{}", crypto::random_hex(32));
    client.token_hash = Some(crypto::digest(&token));
    token
}

/// A date means the start of that day in UTC.
fn moment(text: &str) -> Option<Timestamp> {
    text.parse()
        .or_else(|_| format!("{text}T00:00:00Z").parse())
        .ok()
}

fn set(client: &mut Client, settings: &Map<String, Json>) -> Result<(), String> {
    for (key, value) in settings {
        let wrong = |wanted: &str| format!("{key} must be {wanted}");
        match key.as_str() {
            "networks" => {
                let networks: Option<_> =
                    serde_json::from_value(value.clone()).map_err(|_| wrong("a list of texts"))?;
                client.networks = networks.unwrap_or_default();
            }
            "enabled" => client.enabled = value.as_bool().ok_or_else(|| wrong("true or false"))?,
            "expires_at" if value.is_null() => client.expires_at = None,
            "expires_at" => {
                let end = value.as_str().and_then(moment);
                client.expires_at = Some(
                    end.ok_or_else(|| wrong("a date, or a time such as 2030-01-31T12:00:00Z"))?,
                );
            }
            "max_concurrent" => {
                client.max_concurrent =
                    serde_json::from_value(value.clone()).map_err(|_| wrong("a whole number"))?;
            }
            _ => return Err(format!("unknown setting {key:?}")),
        }
    }
    client.check()
}

fn position(clients: &[Client], name: &str) -> Result<usize, Refusal> {
    let found = clients.iter().position(|client| client.name == name);
    found
        .ok_or_else(|| refusal(StatusCode::NOT_FOUND)(format!("there is no client named {name:?}")))
}

/// What the audit log calls a change of settings.
fn verb_of(settings: &Map<String, Json>) -> &'static str {
    match settings.get("enabled") {
        Some(Json::Bool(true)) if settings.len() == 1 => "enable",
        Some(_) if settings.len() == 1 => "disable",
        _ => "update",
    }
}

/// Carries out an action and logs it. Returns the client or clients as they are afterwards. A new
/// token is in the reply, and nowhere else.
pub fn apply(file: &ClientFile, actor: &str, action: Action) -> Result<Json, Refusal> {
    let broken = refusal(StatusCode::INTERNAL_SERVER_ERROR);
    let invalid = refusal(StatusCode::BAD_REQUEST);
    let is_change = !matches!(action, Action::List | Action::Show(_));
    let _lock = is_change
        .then(|| file.lock())
        .transpose()
        .map_err(&broken)?;
    let mut contents = file.read().map_err(&broken)?;
    let clients = &mut contents.clients;

    let (verb, client, changes, token) = match action {
        Action::List => {
            return Ok(json!({ "clients": clients.iter().map(view).collect::<Json>() }));
        }
        Action::Show(name) => return Ok(view(&clients[position(clients, &name)?])),

        Action::Create(name, _) if position(clients, &name).is_ok() => {
            return Err(refusal(StatusCode::CONFLICT)(format!(
                "there is already a client named {name:?}"
            )));
        }
        Action::Create(name, mut settings) => {
            let mut client = Client::named(&name);
            let token =
                (settings.remove("token") != Some(false.into())).then(|| issue_token(&mut client));
            set(&mut client, &settings).map_err(invalid)?;
            clients.push(client.clone());
            ("create", client, settings, token)
        }

        Action::Update(name, settings) => {
            let index = position(clients, &name)?;
            set(&mut clients[index], &settings).map_err(invalid)?;
            (verb_of(&settings), clients[index].clone(), settings, None)
        }
        Action::Rotate(name) => {
            let index = position(clients, &name)?;
            let token = issue_token(&mut clients[index]);
            ("rotate", clients[index].clone(), Map::new(), Some(token))
        }
        Action::Delete(name) => (
            "delete",
            clients.remove(position(clients, &name)?),
            Map::new(),
            None,
        ),
    };

    let record = json!({
        "time": Timestamp::now(),
        "actor": actor,
        "action": verb,
        "client": client.name,
        "changes": changes,
    });
    file.write(&contents, record).map_err(broken)?;

    let mut reply = view(&client);
    if verb == "delete" {
        reply["status"] = "deleted".into();
    }
    if let Some(token) = token {
        reply["token"] = token.into();
    }
    Ok(reply)
}
