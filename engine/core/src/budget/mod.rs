//! The work budget of the current thread.
//!
//! Every loop calls [`charge`], and so does every expression constructor. When the budget is spent,
//! `charge` unwinds to the [`attempt`] or [`run`] that set it, so algorithms need no error plumbing
//! for it. Units are counted, which keeps answers the same on every machine; the clock is only a
//! backstop. One unit is roughly 100 ns of work.

mod cancel;
mod shares;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

pub use cancel::cancellable;
pub use shares::*;

use crate::{Code, Error, Result};

/// The units that take about a millisecond.
pub const MILLISECOND: u64 = 10_000;

/// No integer may grow past this many bits: GMP cannot be interrupted, and aborts when memory runs
/// out.
pub const MAX_INTEGER_BITS: u64 = 1 << 26;

const UNITS_BETWEEN_CLOCK_READS: u64 = 1 << 13;

thread_local! {
    static SPENT: Cell<u64> = const { Cell::new(0) };
    static CEILING: Cell<u64> = const { Cell::new(u64::MAX) };
    static NEXT_CHECK: Cell<u64> = const { Cell::new(0) };
    static DEADLINE: Cell<Option<(Instant, Duration)>> = const { Cell::new(None) };
}

/// The payload of an unwind that the budget started.
struct Stopped(Error);

/// Spends units of work, and unwinds if the budget or the time has run out.
#[inline]
pub fn charge(units: u64) {
    let spent = SPENT.get().saturating_add(units);
    SPENT.set(spent);
    if spent >= NEXT_CHECK.get() {
        check(spent);
    }
}

#[cold]
fn check(spent: u64) {
    if spent >= CEILING.get() {
        stop(Error::limit(
            "the problem needs more work than the limit allows",
        ));
    }
    if cancel::is_cancelled() {
        stop(Error::new(Code::Timeout, "the request was cancelled"));
    }
    if let Some((deadline, allowed)) = DEADLINE.get()
        && Instant::now() >= deadline
    {
        stop(Error::new(
            Code::Timeout,
            format!(
                "no answer within the time limit of {} ms",
                allowed.as_millis()
            ),
        ));
    }
    NEXT_CHECK.set(
        spent
            .saturating_add(UNITS_BETWEEN_CLOCK_READS)
            .min(CEILING.get()),
    );
}

/// Abandons the innermost [`attempt`], or the request, with `error`.
pub fn stop(error: Error) -> ! {
    // Unlike `panic!`, this skips the panic hook and prints nothing.
    resume_unwind(Box::new(Stopped(error)))
}

/// Call before making an integer of about `bits` bits. Stops if it is too large, and charges for it
/// otherwise.
pub fn reserve_bits(bits: f64) {
    if bits > MAX_INTEGER_BITS as f64 || bits.is_nan() {
        let digits = bits * std::f64::consts::LOG10_2;
        let size = if digits.is_finite() {
            format!("about {digits:.2e}")
        } else {
            "more than 1e308".to_owned()
        };
        stop(Error::limit(format!(
            "a number of {size} digits is past the limit of 20 million digits"
        )));
    }
    charge(bits as u64 / 64);
}

/// Call before work that is sure to take about `units`. Stops if that is twice the request's time.
pub fn foresee(units: u64) {
    let needed = Duration::from_millis(units / MILLISECOND);
    if let Some((_, allowed)) = DEADLINE.get()
        && needed / 2 > allowed
    {
        stop(Error::limit(format!(
            "the problem would take about {} s or more, and the time limit is {} ms",
            needed.as_secs().max(1),
            allowed.as_millis()
        )));
    }
}

/// Runs `work` with at most `units` of what is left. `Err` means that this share ran out or a size
/// limit was met; the caller may try something else. If the enclosing budget or the time ran out,
/// the unwind goes on.
pub fn attempt<T>(units: u64, work: impl FnOnce() -> T) -> Result<T> {
    let outer = CEILING.get();
    let outcome = catch_stop(outer.min(SPENT.get().saturating_add(units)), work);
    match outcome {
        Err(error) if error.code == Code::Timeout || SPENT.get() >= outer => stop(error),
        other => other,
    }
}

/// Runs a whole request. Work is bounded at several times what `time` allows, so the clock usually
/// ends it first.
pub fn run<T>(time: Duration, work: impl FnOnce() -> T) -> Result<T> {
    let outer = (
        SPENT.replace(0),
        DEADLINE.replace(Instant::now().checked_add(time).map(|end| (end, time))),
    );
    let units = u64::try_from(time.as_millis())
        .unwrap_or(u64::MAX)
        .saturating_mul(8 * MILLISECOND);
    let outcome = catch_stop(units, work);
    crate::memo::forget();
    SPENT.set(outer.0);
    DEADLINE.set(outer.1);
    outcome
}

/// The units charged so far in this request.
pub fn spent() -> u64 {
    SPENT.get()
}

fn catch_stop<T>(ceiling: u64, work: impl FnOnce() -> T) -> Result<T> {
    let outer = CEILING.replace(ceiling);
    NEXT_CHECK.set(0);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    // The charge that broke the ceiling was refused, so only the share itself counts as spent.
    SPENT.set(SPENT.get().min(ceiling));
    CEILING.set(outer);
    NEXT_CHECK.set(0);
    outcome.map_err(|payload| match payload.downcast::<Stopped>() {
        Ok(stopped) => stopped.0,
        Err(panic) => resume_unwind(panic),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn forever() {
        loop {
            charge(1);
        }
    }

    #[test]
    fn a_spent_share_leaves_the_rest() {
        let outcome = attempt(1000, || {
            (
                attempt(10, forever).is_err(),
                attempt(10, || charge(u64::MAX)).is_err(),
                7,
            )
        });
        assert_eq!(outcome, Ok((true, true, 7)));
    }

    #[test]
    fn a_spent_outer_budget_passes_through_inner_attempts() {
        let outcome = attempt(10, || attempt(1000, forever).is_err());
        assert_eq!(outcome.map_err(|error| error.code), Err(Code::Limit));
    }
}
