//! Stands between the standard streams and the SDK, for the lines that the SDK does not answer.
//!
//! One is a [batch](crate::batch). The other is a line that is not JSON, which the SDK skips in
//! silence, so that its sender waits. A lone surrogate in a string is enough, and JavaScript writes
//! one whenever it cuts a text inside an emoji.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use rmcp::ErrorData;
use rmcp::model::ServerJsonRpcMessage;
use rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
use rmcp::transport::io::{StdioReader, StdioWriter, stdio_pipes};
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream, duplex};
use tokio::sync::Mutex;
use tokio::task::JoinHandle;

use crate::batch::Batch;

const PIPE_BYTES: usize = 64 << 10;

/// Standard output, and the batches that are not yet whole.
struct Output {
    writer: StdioWriter,
    batches: Vec<OpenBatch>,
}

struct OpenBatch {
    /// The ids of the requests that have no reply yet.
    awaited: Vec<Json>,
    replies: Vec<Json>,
}

/// The reader and the writer for the SDK, and a task that ends when that writer has been dropped
/// and all is written. Call it inside the runtime.
pub fn connect() -> ((DuplexStream, DuplexStream), JoinHandle<io::Result<()>>) {
    let (input, writer) = stdio_pipes();
    let output = Arc::new(Mutex::new(Output {
        writer,
        batches: Vec::new(),
    }));
    let ((to_server, reader), (writer, from_server)) = (duplex(PIPE_BYTES), duplex(PIPE_BYTES));

    tokio::spawn(pass_requests(input, to_server, output.clone()));
    let writing = tokio::spawn(pass_replies(from_server, output));
    ((reader, writer), writing)
}

async fn pass_requests(
    input: StdioReader,
    mut server: DuplexStream,
    output: Arc<Mutex<Output>>,
) -> io::Result<()> {
    let mut input = BufReader::new(input);
    let mut is_inside_a_line = false;
    loop {
        let mut line = Vec::new();
        let mut bounded = (&mut input).take(DEFAULT_MAX_LINE_LENGTH as u64);
        if bounded.read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }

        // The SDK answers a line that is too long, which it gets in parts.
        // The last line of the input may lack its line break.
        let has_ended = line.ends_with(b"\n") || line.len() < DEFAULT_MAX_LINE_LENGTH;
        let is_whole = !is_inside_a_line && has_ended;
        is_inside_a_line = !has_ended;
        let text = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&line);
        if !is_whole || text.trim_ascii().is_empty() {
            server.write_all(&line).await?;
            continue;
        }

        match serde_json::from_slice(text) {
            Ok(Json::Array(messages)) => {
                let members = output.lock().await.open(messages).await?;
                for member in members {
                    note_cancellation(&member, &output).await?;
                    server.write_all(format!("{member}\n").as_bytes()).await?;
                }
            }
            Ok(message) => {
                note_cancellation(&message, &output).await?;
                server.write_all(&line).await?;
            }
            Err(cause) => output.lock().await.send(&complaint(text, &cause)).await?,
        }
    }
}

/// A cancelled request gets no reply, so its batch must not wait for one.
async fn note_cancellation(message: &Json, output: &Mutex<Output>) -> io::Result<()> {
    if message["method"] != "notifications/cancelled" {
        return Ok(());
    }
    let mut output = output.lock().await;
    for batch in &mut output.batches {
        batch
            .awaited
            .retain(|id| *id != message["params"]["requestId"]);
    }
    output.send_whole_batches().await
}

async fn pass_replies(server: DuplexStream, output: Arc<Mutex<Output>>) -> io::Result<()> {
    let mut lines = BufReader::new(server).lines();
    while let Some(line) = lines.next_line().await? {
        output.lock().await.pass(line).await?;
    }

    // No further reply will come.
    let mut output = output.lock().await;
    for batch in &mut output.batches {
        batch.awaited.clear();
    }
    output.send_whole_batches().await
}

impl Output {
    async fn write(&mut self, mut line: String) -> io::Result<()> {
        line.push('\n');
        self.writer.write_all(line.as_bytes()).await?;
        self.writer.flush().await
    }

    async fn send(&mut self, message: &Json) -> io::Result<()> {
        self.write(message.to_string()).await
    }

    /// Starts to gather the replies to a batch, and returns the messages for the server.
    async fn open(&mut self, messages: Vec<Json>) -> io::Result<Vec<Json>> {
        let Batch { members, replies } = match Batch::new(messages) {
            Ok(batch) => batch,
            Err(refusal) => return self.send(&refusal).await.map(|()| Vec::new()),
        };
        let (ids, messages): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let awaited = ids.into_iter().flatten().collect();
        self.batches.push(OpenBatch { awaited, replies });
        self.send_whole_batches().await?;
        Ok(messages)
    }

    /// Sends a line of the server's, or keeps it for its batch.
    async fn pass(&mut self, line: String) -> io::Result<()> {
        if !self.batches.is_empty()
            && let Ok(reply) = serde_json::from_str::<Json>(&line)
            && let Some(batch) = self
                .batches
                .iter_mut()
                .find(|batch| batch.awaited.contains(&reply["id"]))
        {
            batch.awaited.retain(|id| *id != reply["id"]);
            batch.replies.push(reply);
            return self.send_whole_batches().await;
        }
        self.write(line).await
    }

    async fn send_whole_batches(&mut self) -> io::Result<()> {
        let is_whole = |batch: &OpenBatch| batch.awaited.is_empty();
        while let Some(index) = self.batches.iter().position(is_whole) {
            let replies = self.batches.remove(index).replies;
            if !replies.is_empty() {
                self.send(&replies.into()).await?;
            }
        }
        Ok(())
    }
}

/// The parse error for a line, with the id of its request if that much can be read.
fn complaint(line: &[u8], cause: &serde_json::Error) -> Json {
    let text = String::from_utf8_lossy(line);
    let fields: HashMap<String, &RawValue> = serde_json::from_str(&text).unwrap_or_default();
    let id = fields
        .get("id")
        .and_then(|id| serde_json::from_str(id.get()).ok());
    let error = ErrorData::parse_error(format!("the line is not valid JSON: {cause}"), None);
    json!(ServerJsonRpcMessage::error(error, id))
}
