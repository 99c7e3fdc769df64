//! A Jupyter kernel: version 5.3 of the messaging protocol, over ZeroMQ.

use std::collections::{BTreeSet, VecDeque};
use std::error::Error;
use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

use axiom_api::dispatch::{self, Lookup};
use axiom_common::crypto::random_hex;
use axiom_common::unix::{is_running, parent_id};
use axiom_workers::{Config, Kernel};
use axum::body::Bytes;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value as Json, json};
use sha2::Sha256;
use tokio::sync::{Mutex, Notify};
use tokio::time::timeout;
use zeromq::prelude::*;
use zeromq::{PubSocket, RepSocket, RouterSocket, ZmqMessage};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const DELIMITER: &[u8] = b"<IDS|MSG>";
const PROTOCOL_VERSION: &str = "5.3";

/// After a cell fails, requests that arrive with gaps shorter than this were already on their way.
const GAP_IN_A_QUEUE: Duration = Duration::from_millis(50);

struct Request {
    /// The way back to its sender.
    route: Vec<Bytes>,
    header: Json,
    content: Json,
}

struct Server {
    key: Vec<u8>,
    session: String,
    broadcasts: Mutex<PubSocket>,
    /// The kernel, and the number of cells that it has run.
    kernel: Mutex<(Kernel, u64)>,
    interrupt: Notify,
}

/// Serves the sockets that a connection file names, until it is told to shut down.
pub async fn serve(connection_file: &Path, mut config: Config) -> Outcome {
    let connection: Json = serde_json::from_slice(&std::fs::read(connection_file)?)?;
    if connection["transport"] != "tcp"
        || connection
            .get("signature_scheme")
            .is_some_and(|scheme| scheme != "hmac-sha256")
    {
        return Err("only the tcp transport with hmac-sha256 is supported".into());
    }

    let endpoint = |port: &str| {
        format!(
            "tcp://{}:{}",
            connection["ip"].as_str().unwrap_or_default(),
            connection[port]
        )
    };
    let [mut shell, mut control, mut input] = std::array::from_fn(|_| RouterSocket::new());
    let (mut broadcasts, mut heartbeat) = (PubSocket::new(), RepSocket::new());
    broadcasts.bind(&endpoint("iopub_port")).await?;
    heartbeat.bind(&endpoint("hb_port")).await?;
    for (socket, port) in [
        (&mut shell, "shell_port"),
        (&mut control, "control_port"),
        (&mut input, "stdin_port"),
    ] {
        socket.bind(&endpoint(port)).await?;
    }

    config.settings.image_format = Some("svg".into());
    let server = Server {
        key: connection["key"].as_str().unwrap_or_default().into(),
        session: random_hex(16),
        broadcasts: broadcasts.into(),
        kernel: (Kernel::new(config), 0).into(),
        interrupt: Notify::new(),
    };

    let echo = async {
        loop {
            if let Ok(ping) = heartbeat.recv().await {
                let _ = heartbeat.send(ping).await;
            }
        }
    };
    let signals = async {
        while tokio::signal::ctrl_c().await.is_ok() {
            server.interrupt.notify_waiters();
        }
    };
    tokio::select! {
        () = server.converse(shell) => {}
        () = server.converse(control) => {}
        () = echo => {}
        () = signals => {}
        () = end_of_client() => {}
    }

    // The last reply is still on its way out.
    tokio::time::sleep(Duration::from_millis(100)).await;
    Ok(())
}

/// Waits until the process that Jupyter names as our owner has ended, if it names one.
async fn end_of_client() {
    let named = std::env::var("JPY_PARENT_PID").unwrap_or_default();
    let Ok(client) = named.parse::<NonZeroU32>() else {
        return std::future::pending().await;
    };

    // A process that has ended keeps its id until it is reaped, but loses its children at once.
    let is_parent = parent_id() == client.get();
    while is_running(client) && (!is_parent || parent_id() == client.get()) {
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
}

impl Server {
    fn signer(&self, parts: &[Bytes]) -> Hmac<Sha256> {
        let mut signer =
            Hmac::<Sha256>::new_from_slice(&self.key).expect("HMAC takes a key of any length");
        for part in parts {
            signer.update(part);
        }
        signer
    }

    /// `None` for a message that is malformed or wrongly signed.
    fn read(&self, message: ZmqMessage) -> Option<Request> {
        let frames = message.into_vec();
        let split = frames.iter().position(|frame| frame == DELIMITER)?;
        let (signature, parts) = (frames.get(split + 1)?, frames.get(split + 2..split + 6)?);
        if !self.key.is_empty() {
            self.signer(parts)
                .verify_slice(&hex::decode(signature).ok()?)
                .ok()?;
        }
        let [header, content] = [0, 3].map(|index| serde_json::from_slice(&parts[index]).ok());
        Some(Request {
            route: frames[..split].to_vec(),
            header: header?,
            content: content?,
        })
    }

    fn message(&self, route: &[Bytes], kind: &str, parent: &Request, content: Json) -> ZmqMessage {
        let header = json!({
            "msg_id": random_hex(16),
            "session": self.session,
            "username": "axiom",
            "msg_type": kind,
            "date": format!("{:.6}", jiff::Timestamp::now()),
            "version": PROTOCOL_VERSION,
        });
        let parts = [&header, &parent.header, &json!({}), &content]
            .map(|part| Bytes::from(part.to_string()));
        let signature = if self.key.is_empty() {
            String::new()
        } else {
            hex::encode(self.signer(&parts).finalize().into_bytes())
        };
        [route, &[DELIMITER.into(), signature.into()], &parts]
            .concat()
            .try_into()
            .expect("it has frames")
    }

    /// A client that has gone is no reason to stop.
    async fn broadcast(&self, kind: &str, parent: &Request, content: Json) {
        let message = self.message(&[kind.to_owned().into()], kind, parent, content);
        let _ = self.broadcasts.lock().await.send(message).await;
    }

    /// The next request that is well formed and signed.
    async fn receive(&self, socket: &mut RouterSocket) -> Request {
        loop {
            let message = socket.recv().await.ok();
            if let Some(request) = message.and_then(|message| self.read(message)) {
                return request;
            }
        }
    }

    /// Answers the requests on one socket, up to the one that asks for a shutdown.
    async fn converse(&self, mut socket: RouterSocket) {
        // The requests that were waiting behind a cell that failed.
        let mut held = VecDeque::new();
        loop {
            let (request, was_held) = match held.pop_front() {
                Some(request) => (request, true),
                None => (self.receive(&mut socket).await, false),
            };
            let kind = request.header["msg_type"].as_str().unwrap_or_default();
            self.broadcast("status", &request, json!({ "execution_state": "busy" }))
                .await;

            let reply = if was_held && kind == "execute_request" {
                Some(json!({ "status": "aborted" }))
            } else {
                self.answer(kind, &request).await
            };
            if let Some(reply) = reply {
                // They are gathered before the reply, so that none sent in answer to it is aborted.
                let stops =
                    request.content["stop_on_error"] != false && request.content["silent"] != true;
                while reply["status"] == "error"
                    && stops
                    && let Ok(next) = timeout(GAP_IN_A_QUEUE, self.receive(&mut socket)).await
                {
                    held.push_back(next);
                }
                let kind = kind.replace("_request", "_reply");
                let _ = socket
                    .send(self.message(&request.route, &kind, &request, reply))
                    .await;
            }

            self.broadcast("status", &request, json!({ "execution_state": "idle" }))
                .await;
            if kind == "shutdown_request" {
                return;
            }
        }
    }

    /// The content of the reply. A kind of request that we do not know gets none.
    async fn answer(&self, kind: &str, request: &Request) -> Option<Json> {
        let code = request.content["code"].as_str().unwrap_or_default();
        // The protocol counts characters.
        let cursor = request.content["cursor_pos"]
            .as_u64()
            .and_then(|count| code.char_indices().nth(count as usize));
        let (before, after) = code.split_at(cursor.map_or(code.len(), |(offset, _)| offset));

        Some(match kind {
            "execute_request" => self.execute(code, request).await,
            "kernel_info_request" => kernel_info(),
            "complete_request" => completions(before, &self.kernel.lock().await.0.names()),
            "inspect_request" => inspection(before, after),
            "interrupt_request" => {
                self.interrupt.notify_waiters();
                json!({ "status": "ok" })
            }
            "is_complete_request" => json!({ "status": "complete" }),
            "history_request" => json!({ "status": "ok", "history": [] }),
            "comm_info_request" => json!({ "status": "ok", "comms": {} }),
            "shutdown_request" => {
                json!({ "status": "ok", "restart": request.content["restart"] == true })
            }
            _ => return None,
        })
    }

    /// Runs a cell, broadcasts its outputs, and returns the content of the reply.
    async fn execute(&self, code: &str, request: &Request) -> Json {
        let interrupted = self.interrupt.notified();
        let (kernel, count) = &mut *self.kernel.lock().await;
        let is_silent = request.content["silent"] == true;
        *count += u64::from(!is_silent);
        let mut reply = json!({
            "status": "ok",
            "execution_count": count,
            "payload": [],
            "user_expressions": {},
        });
        if code.trim().is_empty() {
            return reply;
        }
        if !is_silent {
            self.broadcast(
                "execute_input",
                request,
                json!({ "code": code, "execution_count": count }),
            )
            .await;
        }

        let outputs = match kernel.run(code, None, interrupted).await.envelope {
            Some(envelope) => dispatch::cell_outputs(code, &envelope, *count),
            None => vec![json!({
                "output_type": "error",
                "ename": "interrupted",
                "evalue": "stopped",
                "traceback": ["Stopped."],
            })],
        };
        for mut output in outputs {
            let kind = output
                .as_object_mut()
                .and_then(|fields| fields.shift_remove("output_type"))
                .unwrap_or_default();
            if kind == "error" {
                reply = output.clone();
                (reply["status"], reply["execution_count"]) = ("error".into(), (*count).into());
            }
            if !is_silent {
                self.broadcast(kind.as_str().unwrap_or_default(), request, output)
                    .await;
            }
        }
        reply
    }
}

fn kernel_info() -> Json {
    json!({
        "status": "ok",
        "protocol_version": PROTOCOL_VERSION,
        "banner": "Axiom. help() lists the verbs.",
        "implementation": "axiom",
        "implementation_version": env!("CARGO_PKG_VERSION"),
        "language_info": {
            "name": "axiom",
            "version": env!("CARGO_PKG_VERSION"),
            "mimetype": "text/plain",
            "file_extension": ".txt",
        },
    })
}

/// The names that could end the text before the cursor.
fn completions(before: &str, defined: &BTreeSet<String>) -> Json {
    let (start, matches) = dispatch::complete_with(before, defined);
    json!({
        "status": "ok",
        "matches": matches,
        "cursor_start": before[..start].chars().count(),
        "cursor_end": before.chars().count(),
        "metadata": {},
    })
}

/// The help for the name at the cursor.
fn inspection(before: &str, after: &str) -> Json {
    let before = before.trim_end_matches(['(', '[']);
    let start = &before[dispatch::complete(before).0..];
    let ends_name = |next: char| !next.is_alphanumeric() && next != '_';
    let rest = after.split(ends_name).next().unwrap_or_default();

    let (found, data) = match dispatch::look_up(&format!("{start}{rest}")) {
        Lookup::Found { usage, .. } => (true, json!({ "text/plain": usage })),
        Lookup::Similar(_) => (false, json!({})),
    };
    json!({ "status": "ok", "found": found, "data": data, "metadata": {} })
}
