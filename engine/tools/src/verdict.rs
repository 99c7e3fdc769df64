//! A decided claim as it is shown.

use axiom_core::notes;
use axiom_verify::Proof;

/// A claim that was proved, sampled or refuted. It converts into the JSON envelope of `verify`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// `false` means refuted. A claim that was not decided is an error, not a verdict.
    pub holds: bool,
    /// What it rests on.
    pub proof: Proof,
    /// The reason, in a sentence.
    pub explanation: String,
    /// What was done.
    pub checks: Vec<String>,
    /// Names and values at which a refuted claim fails.
    pub counterexample: Vec<(String, String)>,
    /// What the computed side of a refuted claim really is.
    pub correct_value: Option<String>,
    /// The first step of a derivation that fails, counted from 1.
    pub failed_step: Option<usize>,
    /// The claim as it was read.
    pub interpreted: String,
    /// What the verdict takes for granted.
    pub conditions: Vec<String>,
    /// The readings that were taken.
    pub warnings: Vec<String>,
}

impl Verdict {
    /// Takes the notes of the request.
    pub(crate) fn new(
        found: axiom_verify::Verdict,
        conditions: Vec<String>,
        interpreted: String,
    ) -> Self {
        let notes = notes::take();
        Self {
            holds: found.holds,
            proof: found.proof,
            explanation: found.explanation,
            checks: found.checks,
            counterexample: found.counterexample,
            correct_value: found.correct_value,
            failed_step: found.failed_step,
            interpreted,
            conditions,
            warnings: notes.warnings,
        }
    }
}
