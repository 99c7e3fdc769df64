//! The stack, the memory cap and the watchdog of a process that computes.

use std::sync::mpsc;
use std::time::Duration;

use axiom_common::unix;

use crate::{Config, Loss};

/// More than the engine needs, so that it never has to map a stack of its own for a request.
const STACK_MEGABYTES: u64 = 64;

/// The heap and the static data of a process that has computed nothing.
const IDLE_MEGABYTES: u64 = 16;

/// The engine stops itself at the time limit. Only a call into GMP runs longer, and it is cut off
/// after this.
pub(crate) const GRACE: Duration = Duration::from_millis(400);

/// Caps the memory of this process, and starts the thread that computes. Call it once, before any
/// mathematics.
pub(crate) fn spawn_engine_thread(
    config: &Config,
    work: impl FnOnce() + Send + 'static,
) -> std::io::Result<()> {
    if config.memory_megabytes > 0 {
        unix::cap_memory((config.memory_megabytes + STACK_MEGABYTES + IDLE_MEGABYTES) << 20)?;
    }
    unix::forbid_core_dumps();
    unix::grow_heap_in_large_steps();
    // The envelope reports a panic. The default hook would print it too, and it may quote the
    // problem.
    std::panic::set_hook(Box::new(axiom_api::dispatch::note_panic));
    let work = || {
        crate::allocator::adopt_thread();
        work()
    };
    std::thread::Builder::new()
        .stack_size((STACK_MEGABYTES as usize) << 20)
        .spawn(work)
        .map(drop)
}

/// Runs `work` in this process, for a command that exits afterwards: past the time limit the work
/// is abandoned, not stopped. If memory runs out, the process writes `abort_message` to standard
/// error and exits with 1.
pub fn run_guarded<T: Send + 'static>(
    config: &Config,
    abort_message: String,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Loss> {
    // Both GMP and Rust answer a failed allocation with `abort`.
    unix::exit_on_abort(abort_message);
    let (sender, receiver) = mpsc::channel();
    spawn_engine_thread(config, move || drop(sender.send(work()))).map_err(Loss::NotStarted)?;
    let time = config.settings.limits.time;
    receiver
        .recv_timeout(time + GRACE)
        .map_err(|error| match error {
            mpsc::RecvTimeoutError::Timeout => Loss::Overran(time),
            mpsc::RecvTimeoutError::Disconnected => Loss::Died,
        })
}
