//! What a request learns on the way to its answer: assumptions, conditions, warnings, checks and
//! steps.
//!
//! The notes belong to the current thread and are cleared by [`take`], so any algorithm can add
//! one. A method that may fail runs inside [`tentatively`], which drops the notes of a failure.

use std::cell::{Cell, RefCell};

use crate::{Condition, Expr, Guarded};

/// A rule that was applied, and what it gave.
#[derive(Clone, Debug)]
pub struct Step {
    /// The name of the rule.
    pub rule: String,
    /// What it was applied to.
    pub before: Expr,
    /// What it gave.
    pub after: Expr,
}

/// All that was noted since the last [`take`].
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// Relations that the user assumed and that a symbol's own facts cannot hold, such as `a > b`.
    pub assumptions: Vec<Expr>,
    /// What the answer takes for granted, such as `n != -1`.
    pub conditions: Vec<Condition>,
    /// What the user should know about the answer.
    pub warnings: Vec<String>,
    /// The independent checks that passed.
    pub checks: Vec<String>,
    /// The rules that were applied, if steps are wanted.
    pub steps: Vec<Step>,
}

thread_local! {
    static NOTES: RefCell<Notes> = RefCell::default();
    static WANTS_STEPS: Cell<bool> = const { Cell::new(false) };
}

fn push_once(list: &mut Vec<String>, text: String) {
    // Bounded, because a search may repeat a verb a million times.
    if list.len() < 32 && !list.contains(&text) {
        list.push(text);
    }
}

/// Takes a relation to hold from now on.
pub fn assume(relation: Expr) {
    NOTES.with_borrow_mut(|notes| notes.assumptions.push(relation));
}

/// The relations that are assumed.
pub fn assumptions() -> Vec<Expr> {
    NOTES.with_borrow(|notes| notes.assumptions.clone())
}

/// Records something that the value being computed takes for granted. A bare predicate is a
/// [`Condition::Holds`]. None is ever dropped, so the same one may be there twice.
pub fn condition(condition: impl Into<Condition>) {
    let condition = condition.into().by_names();
    NOTES.with_borrow_mut(|notes| notes.conditions.push(condition));
}

/// Runs `work`, and takes out the conditions that it noted. Its other notes stay.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Guarded<T> {
    let start = NOTES.with_borrow(|notes| notes.conditions.len());
    let value = work();
    let when = NOTES.with_borrow_mut(|notes| {
        notes
            .conditions
            .split_off(start.min(notes.conditions.len()))
    });
    Guarded { value, when }
}

/// Records a warning for the user.
pub fn warn(warning: impl Into<String>) {
    NOTES.with_borrow_mut(|notes| push_once(&mut notes.warnings, warning.into()));
}

/// Records a check that passed. Say what was done, and claim no more.
pub fn checked(check: impl Into<String>) {
    NOTES.with_borrow_mut(|notes| push_once(&mut notes.checks, check.into()));
}

/// Turns the recording of steps on or off.
pub fn want_steps(wanted: bool) {
    WANTS_STEPS.set(wanted);
}

/// Whether steps are being recorded.
pub fn wants_steps() -> bool {
    WANTS_STEPS.get()
}

/// Records that a rule was applied, if steps are wanted.
pub fn step(rule: &str, before: &Expr, after: &Expr) {
    if wants_steps() {
        let step = Step {
            rule: rule.to_owned(),
            before: before.clone(),
            after: after.clone(),
        };
        NOTES.with_borrow_mut(|notes| notes.steps.push(step));
    }
}

/// Returns the notes and starts afresh.
pub fn take() -> Notes {
    NOTES.take()
}

/// Drops the notes made since it was created, also on an unwind, unless it is forgotten.
/// It holds the length that each list had.
struct Rollback {
    assumptions: usize,
    conditions: usize,
    warnings: usize,
    checks: usize,
    steps: usize,
}

impl Rollback {
    fn here() -> Self {
        NOTES.with_borrow(|notes| Self {
            assumptions: notes.assumptions.len(),
            conditions: notes.conditions.len(),
            warnings: notes.warnings.len(),
            checks: notes.checks.len(),
            steps: notes.steps.len(),
        })
    }
}

impl Drop for Rollback {
    fn drop(&mut self) {
        NOTES.with_borrow_mut(|notes| {
            notes.assumptions.truncate(self.assumptions);
            notes.conditions.truncate(self.conditions);
            notes.warnings.truncate(self.warnings);
            notes.checks.truncate(self.checks);
            notes.steps.truncate(self.steps);
        });
    }
}

/// Keeps the notes that `method` makes only if it succeeds.
pub fn tentatively<T>(method: impl FnOnce() -> Option<T>) -> Option<T> {
    let rollback = Rollback::here();
    let found = method()?;
    std::mem::forget(rollback);
    Some(found)
}

/// Runs an inner computation whose notes the user should not see. Assumptions made inside end with
/// it.
pub fn quietly<T>(work: impl FnOnce() -> T) -> T {
    let _rollback = Rollback::here();
    work()
}

/// Runs `work` with only those of the assumed relations that are `wanted`.
pub fn assuming_only<T>(wanted: impl Fn(&Expr) -> bool, work: impl FnOnce() -> T) -> T {
    struct Restore(Vec<Expr>);
    impl Drop for Restore {
        fn drop(&mut self) {
            NOTES.with_borrow_mut(|notes| notes.assumptions = std::mem::take(&mut self.0));
        }
    }
    let all = Restore(NOTES.with_borrow_mut(|notes| std::mem::take(&mut notes.assumptions)));
    all.0
        .iter()
        .filter(|relation| wanted(relation))
        .cloned()
        .for_each(assume);
    work()
}

/// As [`quietly`], and with nothing assumed, for work that is handed all its hypotheses.
pub fn without_assumptions<T>(work: impl FnOnce() -> T) -> T {
    assuming_only(|_| false, || quietly(work))
}

/// As [`quietly`], but keeps the warnings and steps, and hands back the conditions and the checks
/// that `work` noted.
pub fn isolated<T>(work: impl FnOnce() -> T) -> (T, Vec<Condition>, Vec<String>) {
    let mut rollback = Rollback::here();
    let result = work();
    NOTES.with_borrow(|notes| {
        rollback.warnings = notes.warnings.len();
        rollback.steps = notes.steps.len();
        let conditions = notes.conditions[rollback.conditions..].to_vec();
        let checks = notes.checks[rollback.checks..].to_vec();
        (result, conditions, checks)
    })
}
