//! The worker's side of the pipe.

use std::io::{self, BufRead, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use axiom_api::Session;
use axiom_api::dispatch::{self, Fault, Settings};
use axiom_common::unix::parent_id;
use serde::Serialize;
use serde_json::Value as Json;

use crate::kernel::Order;
use crate::{Config, Job, KERNEL_ARGUMENT, guard};

/// Answers jobs, or a kernel's cells, on standard input until it ends or the parent dies.
pub fn serve() -> io::Result<()> {
    let parent = parent_id();
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let config: Config = serde_json::from_str(&line)?;
    if std::env::args_os()
        .nth(2)
        .is_some_and(|mode| mode == KERNEL_ARGUMENT)
    {
        return serve_cells(&config);
    }

    let settings = config.settings.clone();
    compute_then_exit(&config, move || {
        for line in io::stdin().lock().lines() {
            reply(&answer(serde_json::from_str(&line?)?, &settings))?;
        }
        Ok(())
    })?;
    // An orphan in the middle of a GMP call would never see its input end.
    while parent_id() == parent {
        std::thread::sleep(Duration::from_secs(1));
    }
    Ok(())
}

/// This thread reads the orders, so that it can stop the one that computes.
fn serve_cells(config: &Config) -> io::Result<()> {
    let (sender, cells) = mpsc::channel::<(String, Duration, Arc<AtomicBool>)>();
    let mut settings = config.settings.clone();
    // A cell means the same under any name of the program.
    settings.is_axiom_math = false;
    compute_then_exit(config, move || {
        let mut session = Session::new();
        for (source, time, stop) in cells {
            settings.limits.time = time;
            reply(&dispatch::run_watched_cell(
                &source,
                &settings,
                &mut session,
                &stop,
            ))?;
        }
        Ok(())
    })?;

    let mut stop = Arc::<AtomicBool>::default();
    for line in io::stdin().lock().lines() {
        match serde_json::from_str(&line?)? {
            Order::Run { source, time } => {
                stop = Arc::default();
                sender
                    .send((source, time, stop.clone()))
                    .map_err(io::Error::other)?;
            }
            Order::Stop => stop.store(true, Ordering::Relaxed),
        }
    }
    Ok(())
}

fn compute_then_exit(
    config: &Config,
    work: impl FnOnce() -> io::Result<()> + Send + 'static,
) -> io::Result<()> {
    guard::spawn_engine_thread(config, move || {
        let outcome = catch_unwind(AssertUnwindSafe(work));
        std::process::exit(i32::from(!matches!(outcome, Ok(Ok(())))));
    })
}

fn reply(message: &impl Serialize) -> io::Result<()> {
    let mut line = Vec::with_capacity(768);
    serde_json::to_writer(&mut line, message)?;
    line.push(b'\n');

    let mut output = io::stdout().lock();
    output.write_all(&line)?;
    output.flush()
}

pub(crate) fn answer(job: Job, settings: &Settings) -> Json {
    match job {
        Job::Call { tool, arguments } => match dispatch::find(&tool) {
            Some(tool) => tool.call(&arguments, settings, &mut Session::for_one_request()),
            None => dispatch::failure(
                Fault::BadArgument,
                &format!("unknown tool `{}`", tool.escape_debug()),
                None,
            ),
        },
        Job::Line(line) => dispatch::answer_line(&line, settings),
    }
}
