//! The worker's side of the pipe.

use std::io::{self, BufRead, Write};
use std::os::unix::process::parent_id;
use std::time::Duration;

use axiom_api::Session;
use axiom_api::dispatch::{self, Fault, Settings};
use serde_json::Value as Json;

use crate::{Config, Job, guard};

/// Answers jobs on standard input until it ends or the parent dies.
pub fn serve() -> io::Result<()> {
    let parent = parent_id();
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let config: Config = serde_json::from_str(&line)?;
    let settings = config.settings.clone();
    guard::spawn_engine_thread(&config, move || {
        let outcome = std::panic::catch_unwind(|| answer_jobs(&settings));
        std::process::exit(i32::from(!matches!(outcome, Ok(Ok(())))));
    })?;
    // An orphan in the middle of a GMP call would never see its input end.
    while parent_id() == parent {
        std::thread::sleep(Duration::from_secs(1));
    }
    Ok(())
}

fn answer_jobs(settings: &Settings) -> io::Result<()> {
    let mut output = io::stdout().lock();
    let mut session = Session::new();
    for line in io::stdin().lock().lines() {
        let envelope = answer(serde_json::from_str(&line?)?, settings, &mut session);
        let mut reply = Vec::with_capacity(768);
        serde_json::to_writer(&mut reply, &envelope)?;
        reply.push(b'\n');
        output.write_all(&reply)?;
        output.flush()?;
    }
    Ok(())
}

pub(crate) fn answer(job: Job, settings: &Settings, session: &mut Session) -> Json {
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
        Job::Cell { source, time } => {
            let mut settings = settings.clone();
            settings.limits.time = time;
            dispatch::run_cell(&source, &settings, session)
        }
    }
}
