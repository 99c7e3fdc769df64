//! The outcome of a claim.

use axiom_core::{Expr, Result};

/// What a verdict rests on, from the strongest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Proof {
    /// Exact arithmetic, or a symbolic proof.
    Exact,
    /// Rigorous enclosures.
    Interval,
    /// Agreement at sample points, which is no proof. A refutation never rests on this.
    Sampled,
}

impl Proof {
    /// The word for it in a reply.
    pub fn name(self) -> &'static str {
        match self {
            Proof::Exact => "exact",
            Proof::Interval => "interval",
            Proof::Sampled => "sampled",
        }
    }
}

/// Whether a claim holds, and why.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// True if the claim holds, false if it is refuted.
    pub holds: bool,
    /// What the verdict rests on.
    pub proof: Proof,
    /// The reason, as a sentence for the reader.
    pub explanation: String,
    /// What was checked, one entry for each part of the claim.
    pub checks: Vec<String>,
    /// The names and values that refute the claim.
    pub counterexample: Vec<(String, String)>,
    /// The value that a refuted claim should have given, if it is known.
    pub correct_value: Option<String>,
    /// The first step that fails, counted from 1.
    pub failed_step: Option<usize>,
}

impl Verdict {
    /// A verdict whose explanation is its only check.
    pub fn new(holds: bool, proof: Proof, explanation: impl Into<String>) -> Self {
        let explanation = explanation.into();
        let checks = vec![explanation.clone()];
        Self {
            holds,
            proof,
            explanation,
            checks,
            counterexample: Vec::new(),
            correct_value: None,
            failed_step: None,
        }
    }

    /// The claim holds, by an exact argument.
    pub fn proved(explanation: impl Into<String>) -> Self {
        Self::new(true, Proof::Exact, explanation)
    }

    /// The claim fails, by an exact argument.
    pub fn refuted(explanation: impl Into<String>) -> Self {
        Self::new(false, Proof::Exact, explanation)
    }

    /// Records a point as the counterexample.
    pub fn at(self, point: &[(Expr, Expr)]) -> Self {
        let counterexample = point
            .iter()
            .map(|(name, value)| (name.to_string(), brief(value)))
            .collect();
        Self {
            counterexample,
            ..self
        }
    }

    /// Puts `context` before the explanation.
    pub fn within(self, context: impl std::fmt::Display) -> Self {
        Self {
            explanation: format!("{context}: {}", self.explanation),
            ..self
        }
    }

    /// Adds another finding that the verdict needs. The weaker proof counts.
    pub fn resting_on(mut self, other: Verdict) -> Self {
        self.proof = self.proof.max(other.proof);
        self.checks.extend(other.checks);
        self
    }

    /// Names the step that a refutation belongs to.
    pub fn in_step(self, step: usize, text: impl std::fmt::Display) -> Self {
        if self.holds {
            self
        } else {
            Self {
                failed_step: Some(step),
                ..self
            }
            .within(format_args!("step {step} ({text}) fails"))
        }
    }

    /// The first refutation, even after a part that was not decided; else the weakest proof.
    pub fn all(parts: impl IntoIterator<Item = Result<Verdict>>) -> Result<Verdict> {
        let (mut held, mut undecided) = (Vec::new(), None);
        for part in parts {
            match part {
                Ok(mut verdict) if !verdict.holds => {
                    if undecided.is_some() {
                        verdict.explanation += "; an earlier part was not decided";
                    }
                    return Ok(verdict);
                }
                Ok(verdict) => held.push(verdict),
                Err(error) if error.code == axiom_core::Code::Unsolved => {
                    undecided = undecided.or(Some(error))
                }
                Err(error) => return Err(error),
            }
        }

        if let Some(error) = undecided {
            return Err(error);
        }
        if held.len() == 1 {
            return Ok(held.remove(0));
        }

        let proof = held
            .iter()
            .map(|verdict| verdict.proof)
            .max()
            .unwrap_or(Proof::Exact);
        let explanation = format!("all {} parts hold", held.len());
        let mut checks: Vec<String> = held
            .into_iter()
            .flat_map(|verdict| verdict.checks)
            .collect();
        checks.dedup();
        checks.truncate(32);
        Ok(Self {
            checks,
            ..Self::new(true, proof, explanation)
        })
    }
}

/// An expression for a message: exact where that is short, else its decimal or its start.
pub fn brief(expr: &Expr) -> String {
    let is_small = expr.size() < 400
        && !expr.any(&|part| part.as_number().is_some_and(|number| number.bits() > 400));
    if is_small && !expr.has_inexact() {
        return expr.to_string();
    }
    if expr.is_constant()
        && let Ok(decimal) = axiom_algebra::decimal(expr, 12)
    {
        return format!("about {decimal}");
    }
    "a long expression".into()
}

/// A point for a message, as in `x = 1, y = 2`.
pub fn describe_point(point: &[(Expr, Expr)]) -> String {
    point
        .iter()
        .map(|(name, value)| format!("{name} = {}", brief(value)))
        .collect::<Vec<_>>()
        .join(", ")
}
