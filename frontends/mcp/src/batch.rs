//! JSON-RPC batches, which version 2025-03-26 of the protocol requires and the SDK does not read.
//!
//! A transport hands the SDK the members one by one, and sends their replies as one list.

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use serde_json::{Value as Json, json};

/// The replies are all held until the last one is ready.
const MOST_MEMBERS: usize = 100;

/// The last version of the protocol that has batches. Versions are dates, and compare as text.
pub const LAST_VERSION: &str = "2025-03-26";

/// A batch, taken apart.
pub struct Batch {
    /// The messages for the server. A request comes with its id.
    pub members: Vec<(Option<Json>, Json)>,
    /// The replies so far. At first they are the errors of the members that are not valid.
    pub replies: Vec<Json>,
}

fn invalid(message: &str, id: &Json) -> Json {
    let error = ErrorData::invalid_request(message.to_owned(), None);
    let id = serde_json::from_value(id.clone()).ok();
    json!(ServerJsonRpcMessage::error(error, id))
}

impl Batch {
    /// The error is the one reply to the whole batch.
    pub fn new(messages: Vec<Json>) -> Result<Self, Json> {
        if !(1..=MOST_MEMBERS).contains(&messages.len()) {
            let rule = format!("a batch holds from 1 to {MOST_MEMBERS} messages");
            return Err(invalid(&rule, &Json::Null));
        }

        let mut batch = Self {
            members: Vec::new(),
            replies: Vec::new(),
        };
        for message in messages {
            let is_notification = message["method"].is_string() && message.get("id").is_none();
            let is_taken = |(id, _): &(Option<Json>, Json)| id.as_ref() == Some(&message["id"]);
            let complaint = match serde_json::from_str(&message.to_string()) {
                _ if message["method"] == "initialize" => "initialize cannot be in a batch",
                Ok(ClientJsonRpcMessage::Request(_)) if batch.members.iter().any(is_taken) => {
                    "another request of the batch has this id"
                }
                Ok(ClientJsonRpcMessage::Request(_)) => {
                    batch.members.push((Some(message["id"].clone()), message));
                    continue;
                }
                Ok(ClientJsonRpcMessage::Notification(_)) if !is_notification => {
                    "an id must be a string or an integer"
                }
                Ok(_) => {
                    batch.members.push((None, message));
                    continue;
                }
                Err(_) if is_notification => continue,
                Err(_) => "this member of the batch is not a valid message",
            };
            batch.replies.push(invalid(complaint, &message["id"]));
        }
        Ok(batch)
    }
}
