//! Runs a request under its limits, and turns every way that it can end into an envelope.

use std::panic::{AssertUnwindSafe, catch_unwind};

use axiom_core::{Code, Error, Result, budget, notes};
use axiom_grammar::Program;
use serde_json::Value as Json;

use crate::evaluate::{Evaluator, Scope};
use crate::{Method, Options, envelope};

/// The deepest expression that the engine builds fits in this much stack. A thread that has less gets a new segment.
const STACK_BYTES: usize = 24 << 20;

/// Solves one problem, and returns its envelope. A failure is an envelope too, with `"success": false`.
pub fn compute(problem: &str, options: &Options) -> Json {
    Session::new().compute(problem, options)
}

/// Decides one claim, and returns its envelope. `"evaluated": false` means not decided or not run, and never "false".
pub fn verify(claim: &str, method: Method, options: &Options) -> Json {
    Session::new().verify(claim, method, options)
}

/// Definitions and assumptions that outlive a request, as in a notebook.
#[derive(Clone, Default)]
pub struct Session {
    scope: Scope,
}

impl Session {
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`compute`], with the earlier definitions in force and the last answer as `ans`. A request that fails defines nothing.
    pub fn compute(&mut self, problem: &str, options: &Options) -> Json {
        let outcome = guarded(options, || {
            let mut evaluator = self.evaluator(options);
            let program = read(problem, &evaluator)?;
            let answer = evaluator.run(&program)?;
            let envelope = envelope::success(&answer, &evaluator)?;
            evaluator.bind("ans", answer.value, Default::default());
            Ok((envelope, evaluator.scope))
        });
        match outcome {
            Ok((envelope, scope)) => {
                self.scope = scope;
                envelope
            }
            Err(error) => envelope::failure_in(&error, problem),
        }
    }

    /// As [`verify`], with the earlier definitions in force. A claim defines nothing.
    pub fn verify(&self, claim: &str, method: Method, options: &Options) -> Json {
        let outcome = guarded(options, || {
            let mut evaluator = self.evaluator(options);
            let program = read(claim, &evaluator)?;
            let interpreted: Vec<_> = program.statements.iter().map(ToString::to_string).collect();
            Ok(crate::verify::run(&program, method, &mut evaluator)?
                .envelope(interpreted.join("; ")))
        });
        outcome.unwrap_or_else(|error| crate::verify::failure(&error, claim))
    }

    /// The names that have been given a value or a definition.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.scope.names()
    }

    /// Call it inside [`guarded`].
    pub(crate) fn evaluator<'a>(&self, options: &'a Options) -> Evaluator<'a> {
        Evaluator::new(self.scope.clone(), options)
    }
}

/// Parses a text, and notes the readings that were taken.
pub(crate) fn read(text: &str, evaluator: &Evaluator) -> Result<Program> {
    let limit = evaluator.options.limits.input_bytes;
    if text.len() > limit {
        return Err(Error::limit(format!(
            "the input has {} bytes; the limit is {limit}",
            text.len()
        )));
    }
    let program = axiom_grammar::parse(text, evaluator)?;
    program.warnings.iter().for_each(notes::warn);
    Ok(program)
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
