//! The stdio transport, with a reply to each line that is not JSON.
//!
//! The SDK skips such a line in silence, which leaves its sender waiting. A lone surrogate in a
//! string is enough, and JavaScript writes one whenever it cuts a text inside an emoji.

use std::collections::HashMap;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::{AsyncRwTransport, DEFAULT_MAX_LINE_LENGTH};
use rmcp::transport::io::{StdioReader, StdioWriter, stdio_pipes};
use rmcp::{ErrorData, RoleServer};
use serde_json::Value as Json;
use serde_json::value::RawValue;
use tokio::io::{AsyncRead, ReadBuf};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::task::JoinSet;

/// Standard input and output.
pub struct Stdio {
    inner: AsyncRwTransport<RoleServer, Watched, StdioWriter>,
    complaints: UnboundedReceiver<ServerJsonRpcMessage>,
    sending: JoinSet<io::Result<()>>,
}

/// Passes the input on unchanged, and looks at each line as it goes by.
struct Watched {
    input: StdioReader,
    line: Vec<u8>,
    complaints: UnboundedSender<ServerJsonRpcMessage>,
}

impl Stdio {
    /// Call it inside the runtime.
    pub fn new() -> Self {
        let ((input, output), (sender, complaints)) = (stdio_pipes(), mpsc::unbounded_channel());
        let watched = Watched {
            input,
            line: Vec::new(),
            complaints: sender,
        };
        Self {
            inner: AsyncRwTransport::new_server(watched, output),
            complaints,
            sending: JoinSet::new(),
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            // The caller may drop this future at any time, so a task of its own does the writing.
            tokio::select! {
                Some(complaint) = self.complaints.recv() => {
                    self.sending.spawn(self.inner.send(complaint));
                }
                Some(_) = self.sending.join_next() => {}
                message = self.inner.receive() => match message {
                    None if !self.complaints.is_empty() => {}
                    None if self.sending.join_next().await.is_some() => {}
                    message => return message,
                },
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.inner.close().await
    }
}

impl AsyncRead for Watched {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let start = buffer.filled().len();
        ready!(Pin::new(&mut self.input).poll_read(context, buffer))?;

        for part in buffer.filled()[start..].split_inclusive(|byte| *byte == b'\n') {
            if self.line.len() <= DEFAULT_MAX_LINE_LENGTH {
                self.line.extend_from_slice(part);
            }
            // The SDK answers a line that is too long.
            if part.ends_with(b"\n")
                && let line = std::mem::take(&mut self.line)
                && line.len() <= DEFAULT_MAX_LINE_LENGTH
                && let Some(complaint) = complaint(&line)
            {
                let _ = self.complaints.send(complaint);
            }
        }
        Poll::Ready(Ok(()))
    }
}

/// The parse error for a line, with the id of its request if that much can be read.
fn complaint(line: &[u8]) -> Option<ServerJsonRpcMessage> {
    let line = line
        .strip_prefix(b"\xef\xbb\xbf")
        .unwrap_or(line)
        .trim_ascii();
    let cause = serde_json::from_slice::<Json>(line)
        .err()
        .filter(|_| !line.is_empty())?;

    let text = String::from_utf8_lossy(line);
    let fields: HashMap<String, &RawValue> = serde_json::from_str(&text).unwrap_or_default();
    let id = fields
        .get("id")
        .and_then(|id| serde_json::from_str(id.get()).ok());
    let error = ErrorData::parse_error(format!("the line is not valid JSON: {cause}"), None);
    Some(ServerJsonRpcMessage::error(error, id))
}
