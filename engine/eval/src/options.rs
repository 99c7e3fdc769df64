//! What a request may choose, and the limits that it runs under.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What variables range over, and how numbers are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Domain {
    /// Variables are real.
    #[default]
    Real,
    /// Variables are complex.
    Complex,
    /// Variables are real, and numbers are shown as decimals.
    Numeric,
    /// Variables are real, and an exact number is never replaced by its decimal.
    Exact,
}

/// The notation in which a problem is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// A script if it is valid Python with an `import`, a `def`, a block or a `print(`, and
    /// otherwise a formula.
    #[default]
    Auto,
    /// A formula, even if it is valid Python too.
    Formula,
    /// A Python script, without our verbs and without symbols that it has not declared.
    Python,
    /// The Wolfram Language.
    Wolfram,
}

/// Start from `Options::default()` and set fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// What variables range over.
    pub domain: Domain,
    /// The notation of a problem.
    pub language: Language,
    /// The significant digits of a decimal.
    pub precision: u32,
    /// Whether to list the rules that were applied.
    pub steps: bool,
    /// Past one of these, a request is refused.
    pub limits: Limits,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            domain: Domain::Real,
            language: Language::Auto,
            precision: 10,
            steps: false,
            limits: Limits::default(),
        }
    }
}

/// Start from `Limits::default()` and set fields. Memory is not here: only a process can be capped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Limits {
    /// The longest problem or claim.
    pub input_bytes: usize,
    /// The deepest nesting of brackets.
    pub nesting: usize,
    /// The longest that a request may take.
    pub time: Duration,
    /// The most significant digits that may be asked for.
    pub precision: u32,
    /// The most rows or columns of a matrix.
    pub matrix_side: usize,
    /// The longest result.
    pub result_characters: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            input_bytes: 1 << 20,
            nesting: 256,
            time: Duration::from_secs(10),
            precision: 10_000,
            matrix_side: 500,
            result_characters: 100_000,
        }
    }
}
