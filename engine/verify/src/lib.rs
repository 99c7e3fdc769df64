//! `verify`: decides a claim, and says how. Internal: use `axiom-api` instead.
//!
//! Invariant: a refutation is rigorous and carries its witness. Whatever is neither proved, sampled
//! nor refuted is reported as not decided.

mod antiderivative;
mod asymptotic;
mod cases;
mod claim;
mod computed;
mod conditions;
mod derivation;
mod differential;
mod elimination;
mod hypotheses;
mod identity;
mod inequality;
mod integers;
mod matrices;
mod matrix_identities;
mod propositions;
mod regions;
mod rounded;
mod sets;
mod solution;
mod steps;
mod sums;
mod verdict;

use axiom_algebra::Domain;
use axiom_core::{Code, Expr, Result};
use axiom_grammar::{Node, Program, Syntax};
use serde::{Deserialize, Serialize};

pub use verdict::{Proof, Verdict};

use axiom_eval::Evaluator;

/// How a claim may be decided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// A proof where there is one, else agreement at sample points.
    #[default]
    Both,
    /// Agreement at sample points is enough, and no proof of an identity is looked for when they
    /// agree.
    Numeric,
    /// Only a proof makes a claim hold.
    Symbolic,
}

/// What judging a claim needs. Each module adds the methods for one kind of claim.
struct Judge<'call, 'request> {
    evaluator: &'call mut Evaluator<'request>,
    method: Method,
    /// The exceptional cases within which the claim is being judged again, the outermost first.
    cases: Vec<cases::Case>,
    /// Where the sides that took nothing for granted are defined.
    written: Domain,
    /// The assumed equations and alternatives. Inequalities are in the notes.
    hypotheses: Vec<Expr>,
    /// Whether the lines of a derivation were joined by arrows, which say all that is claimed.
    has_arrows: bool,
}

impl<'call, 'request> Judge<'call, 'request> {
    fn new(evaluator: &'call mut Evaluator<'request>, method: Method) -> Self {
        Self {
            evaluator,
            method,
            cases: Vec::new(),
            written: Domain::default(),
            hypotheses: Vec::new(),
            has_arrows: false,
        }
    }

    /// Fails if a counterexample gives a value to a measurement or to a random variable, which the
    /// search takes for a variable that may have any.
    fn require_free_witness(&self, verdict: &Verdict) -> Result<()> {
        let is_tied = |(name, _): &(String, String)| {
            self.evaluator.is_random_name(name)
                || self.evaluator.is_measured(&self.evaluator.symbol(name))
        };
        if verdict.counterexample.iter().any(is_tied) {
            return Err(axiom_core::Error::unsolved(
                "a claim about a measurement or a random variable was not proved",
            )
            .with_hint("make it about nominal_value(…), uncertainty(…), P(…) or E(…)"));
        }
        Ok(())
    }

    /// Whether a name is a variable, and has no value.
    fn is_free(&self, name: &str) -> bool {
        self.evaluator.bound(name).is_none() && axiom_core::constant_named(name).is_none()
    }
}

/// Decides the last statement, or the derivation that the statements make.
pub fn run(program: &Program, method: Method, evaluator: &mut Evaluator) -> Result<Verdict> {
    evaluator.lists = program.lists;
    let mut judge = Judge::new(evaluator, method);
    let verdict = judge.program(&program.statements);
    if let Ok(verdict) = &verdict {
        judge.require_free_witness(verdict)?;
    }
    let has_witness_or_is_malformed = match &verdict {
        Ok(verdict) => !verdict.counterexample.is_empty(),
        Err(error) => error.code != Code::Unsolved,
    };
    if !has_witness_or_is_malformed {
        judge.require_consistency()?;
    }
    verdict
}

impl Judge<'_, '_> {
    fn program(&mut self, statements: &[Node]) -> Result<Verdict> {
        let (last, earlier) = statements.split_last().expect("a program is not empty");
        if earlier.is_empty()
            && let Some(verdict) = self.as_tautology(last)
        {
            return verdict;
        }
        let Some((chain, arrows)) = steps::chain(last) else {
            let lines = self.lines(statements)?;
            return self.all_lines(&lines);
        };

        let mut lines = self.evaluator.prepare_before(earlier, Some(last), true)?;
        self.hypotheses = self.evaluator.take_hypotheses();
        lines.extend(self.without_definitions(chain, &arrows)?);
        self.has_arrows = lines.len() <= arrows.len() + 1;
        let forward = self.all_lines(&lines)?;
        let chain = &lines[lines.len().saturating_sub(arrows.len() + 1)..];
        self.converses(forward, chain, &arrows)
    }

    /// Runs the definitions and assumptions, and returns the statements that are claimed.
    fn lines(&mut self, statements: &[Node]) -> Result<Vec<Node>> {
        let (last, earlier) = statements.split_last().expect("a program is not empty");

        // `x = y` opens a derivation, and is no definition of `x`.
        let is_free = |side: &Node| side.name().is_some_and(|name| self.is_free(name));
        let is_derivation = statements
            .iter()
            .all(|line| matches!(line.syntax, Syntax::Compare(..)))
            && statements[0]
                .as_equation()
                .is_some_and(|(a, b)| is_free(a) && is_free(b));
        let mut lines: Vec<Node> = if is_derivation {
            earlier.to_vec()
        } else {
            self.evaluator.prepare_before(earlier, Some(last), true)?
        };
        self.hypotheses = self.evaluator.take_hypotheses();
        lines.push(last.clone());
        Ok(lines)
    }

    fn all_lines(&mut self, lines: &[Node]) -> Result<Verdict> {
        match lines {
            [claim] => self.whole_claim(claim),
            _ => self.derivation(lines),
        }
    }
}
