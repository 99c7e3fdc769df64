//! Runs a request under its limits, and turns every way that it can end into an envelope.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use axiom_core::{Code, Error, Guarded, Result, budget, notes};
use axiom_script::{Output, Snapshot};
use axiom_verbs::Verbs;
use axiom_verify::Method;
use axiom_wolfram::Definitions;
use serde_json::Value as Json;

use crate::{Answer, Verdict, envelope, scripts, wolfram};
use axiom_eval::{Evaluator, Options, Scope};

/// The deepest expression that the engine builds fits in this much stack. A thread that has less
/// gets a new segment.
const STACK_BYTES: usize = 24 << 20;

/// Solves one problem, and returns its envelope. A failure is an envelope too, with
/// `"success": false`.
pub fn compute(problem: &str, options: &Options) -> Json {
    Session::for_one_request().compute(problem, options)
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
    scripts: Snapshot,
    pub(crate) wolfram: Arc<Definitions>,
    /// Whether it ends with its first request, so that a script's names need not be kept.
    is_for_one_request: bool,
}

/// Why a problem has no answer.
pub struct Failure {
    /// The cause.
    pub error: Error,
    /// What a script had printed by then.
    pub printed: Option<String>,
}

impl Session {
    /// A session with no definitions.
    pub fn new() -> Self {
        Self::default()
    }

    /// A session that will be dropped after one request. A script runs faster in it, and its names
    /// are not kept.
    pub fn for_one_request() -> Self {
        Self {
            is_for_one_request: true,
            ..Self::default()
        }
    }

    /// As [`compute`], with the earlier definitions in force and the last answer as `ans`. A
    /// request that fails defines nothing.
    pub fn compute(&mut self, problem: &str, options: &Options) -> Json {
        let failed = |Failure { error, printed }| {
            let mut envelope = envelope::failure_in(&error, problem);
            if let Some(printed) = printed {
                envelope["printed"] = printed.into();
            }
            envelope
        };
        try_compute(self, problem, options).map_or_else(failed, Json::from)
    }

    /// As [`verify`], with the earlier definitions in force. A claim defines nothing.
    pub fn verify(&self, claim: &str, method: Method, options: &Options) -> Json {
        try_verify(self, claim, method, options)
            .map_or_else(|error| envelope::undecided(&error, claim), Json::from)
    }

    /// Gives a name to a table of CSV text, so that `name.price` is one of its columns.
    pub(crate) fn add_table(&mut self, name: &str, text: &str, options: &Options) -> Result<()> {
        guarded(options, || self.scope.add_table(name, text))
    }

    /// The names that have been given a value or a definition.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let all = self
            .scope
            .names()
            .chain(self.scripts.names())
            .chain(self.wolfram.names());
        all.collect::<BTreeSet<_>>().into_iter()
    }

    /// Call it inside [`guarded`].
    pub(crate) fn evaluator<'a>(&self, options: &'a Options) -> Evaluator<'a> {
        Evaluator::new(&Verbs, self.scope.clone(), options)
    }
}

/// [`Session::compute`], with a typed result.
pub fn try_compute(
    session: &mut Session,
    problem: &str,
    options: &Options,
) -> std::result::Result<Answer, Failure> {
    // It is outside the guard, so that it survives a script that is stopped.
    let mut output = Output::new(options.limits.result_characters);
    let (answer, next) = guarded(options, || answered(session, problem, options, &mut output))
        .map_err(|error| Failure {
            error,
            printed: Some(output.text()).filter(|text| !text.is_empty()),
        })?;
    *session = next;
    Ok(answer)
}

/// The answer to a problem in any notation, and the session after it.
fn answered(
    session: &Session,
    problem: &str,
    options: &Options,
    output: &mut Output,
) -> Result<(Answer, Session)> {
    let (mut evaluator, is_kept) = (session.evaluator(options), !session.is_for_one_request);
    let (mut snapshot, mut definitions) = (None, None);
    if let Some(full) = scripts::with_full_names(problem, &evaluator, &session.scripts) {
        // A span would refer to the longer text.
        return answered(session, &full, options, output).map_err(|error| Error {
            span: None,
            ..error
        });
    }

    let (answer, value, when) =
        if let Some(script) = scripts::as_script(problem, &evaluator, &session.scripts)? {
            let (answer, finished) = scripts::run(
                &script,
                evaluator,
                is_kept.then_some(&session.scripts),
                output,
            )?;
            (evaluator, snapshot) = (finished.evaluator, finished.snapshot);
            (answer, finished.value, finished.when)
        } else if let Some(program) = wolfram::as_program(problem, &evaluator, &session.wolfram)? {
            let (answer, finished) =
                wolfram::run(&program, &mut evaluator, &session.wolfram, is_kept, output)?;
            definitions = Some(finished.definitions);
            (answer, finished.outcome.value, finished.outcome.when)
        } else {
            let program = evaluator
                .read(problem)
                .map_err(|error| scripts::explained(error, problem, options))?;
            let outcome = evaluator.run(&program)?;
            (
                Answer::new(&outcome, &evaluator)?,
                outcome.value,
                outcome.when,
            )
        };

    evaluator.bind("ans", Guarded { value, when }, Default::default());
    let next = Session {
        scope: evaluator.scope,
        scripts: snapshot.unwrap_or_else(|| session.scripts.clone()),
        wolfram: definitions.map_or_else(|| session.wolfram.clone(), Arc::new),
        is_for_one_request: session.is_for_one_request,
    };
    Ok((answer, next))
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
        let program = evaluator.read_claim(claim)?;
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
