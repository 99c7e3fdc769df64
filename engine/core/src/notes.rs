//! What a request learns on the way to its answer: assumptions, conditions, warnings, checks and steps.
//!
//! The notes belong to the current thread and are cleared by [`take`], so any algorithm can add one. A method that may
//! fail runs inside [`tentatively`], which drops the notes of a failure.

use std::cell::{Cell, RefCell};

use crate::Expr;

/// A rule that was applied, and what it gave.
#[derive(Clone, Debug)]
pub struct Step {
    pub rule: String,
    pub before: Expr,
    pub after: Expr,
}

#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// Relations that the user assumed and that a symbol's own facts cannot hold, such as `a > b`.
    pub assumptions: Vec<Expr>,
    /// What the answer takes for granted, such as `n != -1`.
    pub conditions: Vec<String>,
    pub warnings: Vec<String>,
    /// The independent checks that passed.
    pub checks: Vec<String>,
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

pub fn assume(relation: Expr) {
    NOTES.with_borrow_mut(|notes| notes.assumptions.push(relation));
}

pub fn assumptions() -> Vec<Expr> {
    NOTES.with_borrow(|notes| notes.assumptions.clone())
}

pub fn condition(condition: impl ToString) {
    let text = condition.to_string();
    NOTES.with_borrow_mut(|notes| push_once(&mut notes.conditions, text));
}

pub fn conditions() -> Vec<String> {
    NOTES.with_borrow(|notes| notes.conditions.clone())
}

pub fn warn(warning: impl Into<String>) {
    NOTES.with_borrow_mut(|notes| push_once(&mut notes.warnings, warning.into()));
}

/// Records a check that passed. Say what was done, and claim no more.
pub fn checked(check: impl Into<String>) {
    NOTES.with_borrow_mut(|notes| push_once(&mut notes.checks, check.into()));
}

pub fn want_steps(wanted: bool) {
    WANTS_STEPS.set(wanted);
}

pub fn wants_steps() -> bool {
    WANTS_STEPS.get()
}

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
struct Rollback([usize; 5]);

impl Rollback {
    fn here() -> Self {
        NOTES.with_borrow(|notes| {
            let Notes {
                assumptions,
                conditions,
                warnings,
                checks,
                steps,
            } = notes;
            Self([
                assumptions.len(),
                conditions.len(),
                warnings.len(),
                checks.len(),
                steps.len(),
            ])
        })
    }
}

impl Drop for Rollback {
    fn drop(&mut self) {
        NOTES.with_borrow_mut(|notes| {
            notes.assumptions.truncate(self.0[0]);
            notes.conditions.truncate(self.0[1]);
            notes.warnings.truncate(self.0[2]);
            notes.checks.truncate(self.0[3]);
            notes.steps.truncate(self.0[4]);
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

/// Runs an inner computation whose notes the user should not see. Assumptions made inside end with it.
pub fn quietly<T>(work: impl FnOnce() -> T) -> T {
    let _rollback = Rollback::here();
    work()
}

/// As [`quietly`], but keeps the warnings and steps, and hands back the conditions and the checks that `work` noted.
pub fn isolated<T>(work: impl FnOnce() -> T) -> (T, Vec<String>, Vec<String>) {
    let mut rollback = Rollback::here();
    let result = work();
    NOTES.with_borrow(|notes| {
        (rollback.0[2], rollback.0[4]) = (notes.warnings.len(), notes.steps.len());
        (
            result,
            notes.conditions[rollback.0[1]..].to_vec(),
            notes.checks[rollback.0[3]..].to_vec(),
        )
    })
}
