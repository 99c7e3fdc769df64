//! The parent's side of one worker process.

use std::fs::File;
use std::io::{self, Read};
use std::process::Stdio;
use std::time::{Duration, Instant};

use axiom_api::dispatch::{self, Fault};
use axiom_common::unix;
use serde::Serialize;
use serde_json::Value as Json;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout};
use tokio::time::timeout;

use crate::guard::GRACE;
use crate::kernel::Order;
use crate::{Config, Job, KERNEL_ARGUMENT, SUBCOMMAND};

/// How long an eager parent polls before it sleeps. Waking it would take as long as a small problem
/// does.
const POLLING: Duration = Duration::from_millis(1);

/// How long a kernel has to end a cell by itself, which saves restoring its definitions.
const TIME_TO_STOP: Duration = Duration::from_secs(1);

/// Why a job got no answer. Its worker is of no further use.
#[derive(Debug)]
pub enum Loss {
    NotStarted(io::Error),
    Overran(Duration),
    OutOfMemory(u64),
    Died,
}

impl Loss {
    /// The error reply that tells a caller of this loss.
    pub fn envelope(&self) -> Json {
        let (fault, message) = match self {
            Loss::NotStarted(error) => (
                Fault::Internal,
                format!("could not start a worker: {error}"),
            ),
            Loss::Overran(time) => (
                Fault::Timeout,
                format!("no answer within the time limit of {} ms", time.as_millis()),
            ),
            Loss::OutOfMemory(megabytes) => (
                Fault::Limit,
                format!("the problem needs more than the memory limit of {megabytes} MB"),
            ),
            Loss::Died => (
                Fault::Internal,
                "the worker died while it was computing".into(),
            ),
        };
        dispatch::failure(fault, &message, None)
    }
}

/// A worker process and its pipes. Dropping it kills the process.
pub struct Worker {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// A second handle on `output`, which bypasses the runtime. Its reads never block.
    polled_output: Option<File>,
    /// What is still to be written: at first, the configuration.
    unsent: Vec<u8>,
    memory_megabytes: u64,
    pub(crate) jobs_done: u64,
}

impl Worker {
    /// Starts a process. It is sent its configuration with its first job.
    pub fn spawn(config: &Config) -> Result<Self, Loss> {
        Self::spawn_with(config, &[SUBCOMMAND])
    }

    /// Starts a process that takes an [`Order`] a line.
    pub(crate) fn spawn_kernel(config: &Config) -> Result<Self, Loss> {
        Self::spawn_with(config, &[SUBCOMMAND, KERNEL_ARGUMENT])
    }

    fn spawn_with(config: &Config, arguments: &[&str]) -> Result<Self, Loss> {
        let mut process = unix::detached_command(unix::own_binary())
            .args(arguments)
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name == "LD_LIBRARY_PATH"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .map_err(Loss::NotStarted)?;
        let mut unsent = serde_json::to_vec(config).expect("a configuration is plain data");
        unsent.push(b'\n');
        Ok(Self {
            input: process.stdin.take().expect("it is piped"),
            output: BufReader::with_capacity(1 << 16, process.stdout.take().expect("it is piped")),
            polled_output: None,
            process,
            unsent,
            memory_megabytes: config.memory_megabytes,
            jobs_done: 0,
        })
    }

    /// Polls for each reply for a moment, during which the runtime's thread does nothing else.
    pub(crate) fn eager(mut self) -> Self {
        self.polled_output = unix::duplicate(self.output.get_ref()).ok();
        self
    }

    /// The id of the process, unless it is known to have ended.
    pub fn process_id(&self) -> Option<u32> {
        self.process.id()
    }

    /// Whether the process is still running.
    pub fn is_alive(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    /// The envelope as a line of JSON. After an error, or if the future is dropped, the worker must
    /// be dropped too.
    pub async fn ask(&mut self, job: &Job, time: Duration) -> Result<String, Loss> {
        let outcome = timeout(time + GRACE, self.exchange(job)).await;
        self.whole_line(outcome.ok(), time).await
    }

    /// As [`Worker::ask`], for a kernel, which is told to end the cell when `stop` comes.
    pub(crate) async fn ask_or_stop(
        &mut self,
        order: &Order,
        time: Duration,
        stop: impl Future<Output = ()>,
    ) -> Result<String, Loss> {
        let exchange = async {
            self.send(order).await?;
            let mut line = Vec::new();
            tokio::select! {
                read = self.output.read_until(b'\n', &mut line) => read?,
                () = stop => {
                    self.send(&Order::Stop).await?;
                    timeout(TIME_TO_STOP, self.output.read_until(b'\n', &mut line)).await??
                }
            };
            String::from_utf8(line).map_err(io::Error::other)
        };
        let outcome = timeout(time + TIME_TO_STOP, exchange).await;
        self.whole_line(outcome.ok(), time).await
    }

    /// The reply, or why there is none. `None` means that the time ran out.
    async fn whole_line(
        &mut self,
        outcome: Option<io::Result<String>>,
        time: Duration,
    ) -> Result<String, Loss> {
        match outcome {
            Some(Ok(line)) if line.ends_with('\n') => Ok(line),
            Some(Err(error)) if error.kind() == io::ErrorKind::TimedOut => Err(Loss::Overran(time)),
            Some(_) => Err(self.cause_of_death().await),
            None => Err(Loss::Overran(time)),
        }
    }

    async fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        let mut request = std::mem::take(&mut self.unsent);
        serde_json::to_writer(&mut request, message)?;
        request.push(b'\n');
        self.input.write_all(&request).await
    }

    async fn exchange(&mut self, job: &Job) -> io::Result<String> {
        self.send(job).await?;
        let mut line = self
            .polled_output
            .as_mut()
            .map(first_bytes)
            .transpose()?
            .unwrap_or_default();
        if !line.ends_with(b"\n") {
            self.output.read_until(b'\n', &mut line).await?;
        }
        self.jobs_done += 1;
        String::from_utf8(line).map_err(io::Error::other)
    }

    async fn cause_of_death(&mut self) -> Loss {
        let mut stderr = String::new();
        if let Some(errors) = self.process.stderr.take() {
            let _ = timeout(GRACE, errors.take(4096).read_to_string(&mut stderr)).await;
        }
        tracing::warn!(stderr = stderr.trim(), "a worker died");
        // Rust says "memory allocation … failed"; GMP and MPFR "cannot allocate memory" or
        // "overflow in mpz type".
        if stderr.contains("alloc") || stderr.contains("mpz") {
            Loss::OutOfMemory(self.memory_megabytes)
        } else {
            Loss::Died
        }
    }
}

/// What arrives first within [`POLLING`], which may be nothing, or part of a line.
fn first_bytes(pipe: &mut File) -> io::Result<Vec<u8>> {
    let (start, mut bytes) = (Instant::now(), [0; 4096]);
    while start.elapsed() < POLLING {
        // The worker may be waiting for this very core.
        std::thread::yield_now();
        match pipe.read(&mut bytes) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
                ) => {}
            outcome => return Ok(bytes[..outcome?].to_vec()),
        }
    }
    Ok(Vec::new())
}

/// A worker writes only JSON, so a line that is not means that it is broken.
pub(crate) fn parsed(line: &str) -> Result<Json, Loss> {
    serde_json::from_str(line).map_err(|_| Loss::Died)
}
