//! Runs a request under its limits, and turns every way that it can end into an envelope.

use std::panic::{AssertUnwindSafe, catch_unwind};

use axiom_core::{Code, Error, Guarded, Result, budget, notes};
use axiom_verbs::Verbs;
use axiom_verify::Method;
use serde_json::Value as Json;

use crate::{Answer, Verdict, envelope};
use axiom_eval::{Evaluator, Options, Scope};

/// The deepest expression that the engine builds fits in this much stack. A thread that has less
/// gets a new segment.
const STACK_BYTES: usize = 24 << 20;

/// Solves one problem, and returns its envelope. A failure is an envelope too, with
/// `"success": false`.
pub fn compute(problem: &str, options: &Options) -> Json {
    Session::new().compute(problem, options)
}

/// Decides one claim, and returns its envelope. `"evaluated": false` means not decided or not run,
/// and never "false".
pub fn verify(claim: &str, method: Method, options: &Options) -> Json {
    Session::new().verify(claim, method, options)
}

/// Definitions and assumptions that outlive a request, as in a notebook.
#[derive(Clone, Default)]
pub struct Session {
    scope: Scope,
}

impl Session {
    /// A session with no definitions.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`compute`], with the earlier definitions in force and the last answer as `ans`. A
    /// request that fails defines nothing.
    pub fn compute(&mut self, problem: &str, options: &Options) -> Json {
        try_compute(self, problem, options)
            .map_or_else(|error| envelope::failure_in(&error, problem), Json::from)
    }

    /// As [`verify`], with the earlier definitions in force. A claim defines nothing.
    pub fn verify(&self, claim: &str, method: Method, options: &Options) -> Json {
        try_verify(self, claim, method, options)
            .map_or_else(|error| envelope::undecided(&error, claim), Json::from)
    }

    /// The names that have been given a value or a definition.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.scope.names()
    }

    /// Call it inside [`guarded`].
    pub(crate) fn evaluator<'a>(&self, options: &'a Options) -> Evaluator<'a> {
        Evaluator::new(&Verbs, self.scope.clone(), options)
    }
}

/// [`Session::compute`], with a typed result.
pub fn try_compute(session: &mut Session, problem: &str, options: &Options) -> Result<Answer> {
    let (answer, scope) = guarded(options, || {
        let mut evaluator = session.evaluator(options);
        let program = evaluator.read(problem)?;
        let outcome = evaluator.run(&program)?;
        let answer = Answer::new(&outcome, &evaluator)?;
        let last = Guarded {
            value: outcome.value,
            when: outcome.when,
        };
        evaluator.bind("ans", last, Default::default());
        Ok((answer, evaluator.scope))
    })?;
    session.scope = scope;
    Ok(answer)
}

/// [`Session::verify`], with a typed result.
pub fn try_verify(
    session: &Session,
    claim: &str,
    method: Method,
    options: &Options,
) -> Result<Verdict> {
    guarded(options, || {
        let mut evaluator = session.evaluator(options);
        let program = evaluator.read(claim)?;
        let found =
            evaluator.guarded(|evaluator| axiom_verify::run(&program, method, evaluator))?;
        let conditions = evaluator.shown_conditions(found.when, &true.into());
        let statements: Vec<_> = program.statements.iter().map(ToString::to_string).collect();
        Ok(Verdict::new(found.value, conditions, statements.join("; ")))
    })
}

/// Runs `work` with fresh notes, a budget and enough stack. A panic becomes an `internal` error.
pub(crate) fn guarded<T>(options: &Options, work: impl FnOnce() -> Result<T>) -> Result<T> {
    match options.precision {
        0 => return Err(Error::bad_argument("precision must be at least 1")),
        digits if digits > options.limits.precision => {
            return Err(Error::limit(format!(
                "precision {digits} is past the limit of {} digits",
                options.limits.precision
            )));
        }
        _ => {}
    }
    notes::take();
    notes::want_steps(options.steps);
    let limited = || budget::run(options.limits.time, work)?;
    catch_unwind(AssertUnwindSafe(|| {
        stacker::maybe_grow(STACK_BYTES, 2 * STACK_BYTES, limited)
    }))
    .unwrap_or_else(|panic| {
        let cause = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or_else(|| panic.downcast_ref::<&str>().copied());
        Err(Error::new(
            Code::Internal,
            format!("internal error: {}", cause.unwrap_or("unknown cause")),
        ))
    })
}
