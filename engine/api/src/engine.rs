//! The typed interface.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axiom_core::{Code, budget};
use axiom_tools::{try_compute, try_verify};

use crate::{Answer, Error, Method, Options, Result, Session, Verdict};

/// Stops requests from another thread. Clones share one state, and once cancelled it stays so.
///
/// ```
/// use axiom_api::{CancelToken, Engine, ErrorKind};
///
/// let token = CancelToken::new();
/// let mut engine = Engine::new();
/// engine.cancel = token.clone();
///
/// let search = std::thread::spawn(move || engine.compute("next(n for n in 1..inf if n < 0)"));
/// token.cancel();
/// assert_eq!(search.join().unwrap().unwrap_err().kind, ErrorKind::Cancelled);
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the running request and every later one, of each engine that holds this token. A
    /// request notices within about a millisecond of work, but not inside one operation on huge
    /// integers.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`CancelToken::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    fn run<T>(&self, request: impl FnOnce() -> axiom_core::Result<T>) -> Result<T> {
        if self.is_cancelled() {
            return Err(Error::cancelled());
        }
        budget::cancellable(&self.0, request).map_err(|error| {
            if error.code == Code::Timeout && self.is_cancelled() {
                Error::cancelled()
            } else {
                Error::new(error)
            }
        })
    }
}

/// Answers problems and decides claims on the calling thread. Start from [`Engine::new`] and set
/// fields.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Engine {
    /// The domain, the precision and the limits of each request.
    pub options: Options,
    /// How a claim may be decided.
    pub method: Method,
    /// The definitions and assumptions so far. Replace it to forget them.
    pub session: Session,
    /// Replace it to go on after it has been cancelled.
    pub cancel: CancelToken,
}

impl Engine {
    /// An engine with the default options and no definitions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Solves one problem. Its definitions stay in force, and its answer is `ans`, unless it fails.
    pub fn compute(&mut self, problem: &str) -> Result<Answer> {
        let mut printed = None;
        let answer = self.cancel.run(|| {
            try_compute(&mut self.session, problem, &self.options).map_err(|failure| {
                printed = failure.printed;
                failure.error
            })
        });
        answer.map_err(|error| Error { printed, ..error })
    }

    /// Decides one claim, which defines nothing. One that is neither proved nor refuted gives an
    /// [`ErrorKind::Unsolved`](crate::ErrorKind::Unsolved).
    pub fn verify(&self, claim: &str) -> Result<Verdict> {
        self.cancel
            .run(|| try_verify(&self.session, claim, self.method, &self.options))
    }
}
