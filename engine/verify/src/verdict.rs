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

#[derive(Clone, Debug)]
pub struct Verdict {
    pub holds: bool,
    pub proof: Proof,
    pub explanation: String,
    pub checks: Vec<String>,
    /// Names and values.
    pub counterexample: Vec<(String, String)>,
    pub correct_value: Option<String>,
    /// Counted from 1.
    pub failed_step: Option<usize>,
}

impl Verdict {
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

    pub fn proved(explanation: impl Into<String>) -> Self {
        Self::new(true, Proof::Exact, explanation)
    }

    pub fn refuted(explanation: impl Into<String>) -> Self {
        Self::new(false, Proof::Exact, explanation)
    }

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

    pub fn within(self, context: impl std::fmt::Display) -> Self {
        Self {
            explanation: format!("{context}: {}", self.explanation),
            ..self
        }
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
        let (mut held, mut open) = (Vec::new(), None);
        for part in parts {
            match part {
                Ok(mut verdict) if !verdict.holds => {
                    verdict
                        .explanation
                        .extend(open.map(|_| "; an earlier part was not decided"));
                    return Ok(verdict);
                }
                Ok(verdict) => held.push(verdict),
                Err(error) if error.code == axiom_core::Code::Unsolved => {
                    open = open.or(Some(error))
                }
                Err(error) => return Err(error),
            }
        }
        open.map_or(Ok(()), Err)?;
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
    let exact = (is_small && !expr.has_inexact()).then(|| expr.to_string());
    let decimal = || {
        expr.is_constant()
            .then(|| axiom_algebra::decimal(expr, 12).ok())
            .flatten()
    };
    exact
        .or_else(|| Some(format!("about {}", decimal()?)))
        .unwrap_or_else(|| "a long expression".into())
}

/// `x = 1, y = 2`.
pub fn describe_point(point: &[(Expr, Expr)]) -> String {
    point
        .iter()
        .map(|(name, value)| format!("{name} = {}", brief(value)))
        .collect::<Vec<_>>()
        .join(", ")
}
