//! Runs a request under its limits, and turns every way that it can end into an envelope.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, PanicHookInfo, catch_unwind};
use std::sync::Arc;

use axiom_core::{Code, Error, Guarded, Result, budget, notes};
use axiom_grammar::{Node, Syntax};
use axiom_script::{Output, Snapshot};
use axiom_verbs::Verbs;
use axiom_verify::Method;
use axiom_wolfram::Definitions;
use serde_json::{Value as Json, json};

use crate::axiom_math::AxiomMathVerbs;
use crate::effects::Watch;
use crate::{Answer, Verdict, envelope, scripts, wolfram};
use axiom_eval::{Evaluator, Options, Scope, VerbTable};

/// The deepest expression that the engine builds fits in this much stack. A thread that has less
/// gets a new segment.
const STACK_BYTES: usize = 24 << 20;

thread_local! {
    /// The file and the line of this thread's last panic.
    static PANIC_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// For a panic hook to call, so that the `internal` error says where the fault lies.
pub fn note_panic(panic: &PanicHookInfo) {
    let place = panic
        .location()
        .map(|at| format!("{}:{}", at.file(), at.line()));
    // A thread that is ending has no request to report on.
    let _ = PANIC_PLACE.try_with(|last| last.set(place));
}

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
    pub(crate) scope: Scope,
    pub(crate) scripts: Snapshot,
    pub(crate) wolfram: Arc<Definitions>,
    pub(crate) watch: Watch,
    /// Whether it ends with its first request, so that a script's names need not be kept.
    is_for_one_request: bool,
    /// Whether `norm` has the meaning that it has in axiom-math.
    pub(crate) is_axiom_math: bool,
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

    /// Runs formulas that stand before a later statement, where `a = 2` binds, and returns an
    /// envelope with no value. `None` means that nothing was done, since the text is not just
    /// definitions.
    pub(crate) fn define(&mut self, text: &str, options: &Options) -> Result<Option<Json>> {
        let defined = guarded(options, || {
            let mut evaluator = self.evaluator(options);
            if scripts::as_script(text, &evaluator, &self.scripts)?.is_some()
                || scripts::with_full_names(text, &evaluator, &self.scripts).is_some()
                || wolfram::as_program(text, &evaluator, &self.wolfram)?.is_some()
            {
                return Ok(None);
            }
            let Ok(program) = evaluator.read(text) else {
                return Ok(None);
            };
            if !program.statements.last().is_some_and(may_bind) {
                return Ok(None);
            }

            evaluator.lists = program.lists;
            let equations =
                evaluator.guarded(|evaluator| evaluator.prepare(&program.statements))?;
            if !equations.value.is_empty() || !equations.when.is_empty() {
                return Ok(None);
            }
            let statements: Vec<_> = program.statements.iter().map(ToString::to_string).collect();
            let envelope = json!({
                "success": true,
                "interpreted": statements.join("; "),
                "warnings": notes::take().warnings,
            });
            Ok(Some((evaluator.scope, envelope)))
        })?;

        let Some((scope, envelope)) = defined else {
            return Ok(None);
        };
        self.scope = scope;
        Ok(Some(envelope))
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
        let verbs: &dyn VerbTable = if self.is_axiom_math {
            &AxiomMathVerbs
        } else {
            &Verbs
        };
        Evaluator::new(verbs, self.scope.clone(), options)
    }
}

/// Whether a statement is there for its effect, if another follows it.
fn may_bind(statement: &Node) -> bool {
    match &statement.syntax {
        Syntax::Define(..) => true,
        Syntax::Sequence(parts) => parts.iter().all(may_bind),
        _ => {
            statement.as_equation().is_some()
                || statement.as_control().is_some()
                || statement.arguments_of("assume").is_some()
        }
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
            scripts::warn_of_imports(&program, &evaluator, &session.scripts);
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
        watch: session.watch.clone(),
        is_for_one_request: session.is_for_one_request,
        is_axiom_math: session.is_axiom_math,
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
        let place = PANIC_PLACE.take().map(|place| format!(" at {place}"));
        let (place, cause) = (place.unwrap_or_default(), cause.unwrap_or("unknown cause"));
        Err(Error::new(
            Code::Internal,
            format!("internal error{place}: {cause}"),
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_internal_error_says_where_it_arose() {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            note_panic(panic);
            usual(panic);
        }));

        let error = guarded::<()>(&Options::default(), || panic!("a fault")).unwrap_err();
        let place = format!("{}:{}", file!(), line!() - 1);
        assert_eq!(error.message, format!("internal error at {place}: a fault"));
    }
}
