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
mod identity;
mod inequality;
mod integers;
mod matrices;
mod regions;
mod rounded;
mod sets;
mod solution;
mod verdict;

use axiom_algebra::Domain;
use axiom_core::Result;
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
}

impl<'call, 'request> Judge<'call, 'request> {
    fn new(evaluator: &'call mut Evaluator<'request>, method: Method) -> Self {
        Self {
            evaluator,
            method,
            cases: Vec::new(),
            written: Domain::default(),
        }
    }

    /// Whether a name is a variable, and has no value.
    fn is_free(&self, name: &str) -> bool {
        self.evaluator.bound(name).is_none() && axiom_core::constant_named(name).is_none()
    }
}

/// Decides the last statement, or the derivation that the statements make.
pub fn run(program: &Program, method: Method, evaluator: &mut Evaluator) -> Result<Verdict> {
    evaluator.lists = program.lists;
    let (last, earlier) = program
        .statements
        .split_last()
        .expect("a program is not empty");

    // `x = y` opens a derivation, and is no definition of `x`.
    let mut judge = Judge::new(evaluator, method);
    let is_free = |side: &Node| side.name().is_some_and(|name| judge.is_free(name));
    let is_derivation = program
        .statements
        .iter()
        .all(|line| matches!(line.syntax, Syntax::Compare(..)))
        && program.statements[0]
            .as_equation()
            .is_some_and(|(a, b)| is_free(a) && is_free(b));
    let mut lines: Vec<Node> = if is_derivation {
        earlier.to_vec()
    } else {
        judge.evaluator.prepare_before(earlier, Some(last), true)?
    };
    lines.push(last.clone());
    if lines.len() > 1 {
        judge.derivation(&lines)
    } else {
        judge.whole_claim(last)
    }
}
