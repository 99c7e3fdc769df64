//! `verify`: decides a claim, and says how. Internal: use `axiom-api` instead.
//!
//! Invariant: a refutation is rigorous and carries its witness. Whatever is neither proved, sampled nor refuted is
//! reported as not decided.

mod claim;
mod computed;
mod derivation;
mod identity;
mod inequality;
mod integers;
mod rounded;
mod solution;
mod verdict;

use axiom_core::Result;
use axiom_grammar::{Node, Program};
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
    /// Agreement at sample points is enough, and no proof of an identity is looked for when they agree.
    Numeric,
    /// Only a proof makes a claim hold.
    Symbolic,
}

/// What judging a claim needs. Each module adds the methods for one kind of claim.
struct Judge<'call, 'request> {
    evaluator: &'call mut Evaluator<'request>,
    method: Method,
}

/// Decides the last statement, or the derivation that the statements make.
pub fn run(program: &Program, method: Method, evaluator: &mut Evaluator) -> Result<Verdict> {
    evaluator.lists = program.lists;
    let (last, earlier) = program
        .statements
        .split_last()
        .expect("a program is not empty");
    let mut lines: Vec<Node> = evaluator.prepare_before(earlier, Some(last), true)?;
    lines.push(last.clone());
    let mut judge = Judge { evaluator, method };
    if lines.len() > 1 {
        judge.derivation(&lines)
    } else {
        judge.whole_claim(last)
    }
}
