//! The `axiom` command. Under the name `axiom-math` it keeps that program's output shapes.

mod admin;
mod batch;
mod bench;
mod client_config;
mod commands;
mod data;
mod notebooks;
mod one_shot;
mod repl;
mod servers;
mod settings;

use std::io::Write;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: axiom_workers::Allocator = axiom_workers::Allocator;

/// A command's exit code, or the message with which it exits with 1.
type Outcome = Result<u8, String>;

fn main() -> ExitCode {
    // SAFETY: nothing has run yet, so there is no number and no other thread.
    #[allow(unsafe_code)]
    unsafe {
        axiom_workers::install_in_gmp();
    }

    let first_argument = std::env::args_os().nth(1).unwrap_or_default();
    let outcome = if first_argument == axiom_workers::SUBCOMMAND {
        axiom_workers::serve()
            .map(|()| 0)
            .map_err(|error| error.to_string())
    } else {
        commands::run()
    };
    ExitCode::from(outcome.unwrap_or_else(|message| {
        let _ = writeln!(std::io::stderr(), "Error: {message}");
        1
    }))
}

fn is_axiom_math() -> bool {
    let program = std::env::args_os().next().unwrap_or_default();
    std::path::Path::new(&program)
        .file_stem()
        .is_some_and(|name| name == "axiom-math")
}

/// Writes to standard output. A reader that has gone, as `head` does, is no error.
fn print(bytes: impl AsRef<[u8]>) -> Outcome {
    let mut output = std::io::stdout().lock();
    match output
        .write_all(bytes.as_ref())
        .and_then(|()| output.flush())
    {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(format!("could not write: {error}"))
        }
        _ => Ok(0),
    }
}

/// Runs a command that waits on pipes or sockets. The workers compute, so one thread is enough.
fn block_on(command: impl Future<Output = Outcome>) -> Outcome {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let runtime = runtime.map_err(|error| format!("could not start: {error}"))?;
    let outcome = runtime.block_on(command);
    // A read of standard input cannot be cancelled, and must not hold up the exit.
    runtime.shutdown_background();
    outcome
}
