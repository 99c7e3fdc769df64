//! Claims of propositional logic, by their truth tables.

use axiom_core::{Error, Expr, Result, budget};
use axiom_grammar::{Node, Syntax};

use crate::verdict::describe_point;
use crate::{Judge, Verdict};

const MOST_LETTERS: usize = 20;

/// The value of a formula where each letter has the truth that `truth` gives it. `None` if it is
/// no formula of propositions.
fn value<'a>(node: &'a Node, truth: &mut impl FnMut(&'a str) -> Option<bool>) -> Option<bool> {
    let mut all = |parts: &'a [Node]| -> Option<Vec<bool>> {
        parts.iter().map(|part| value(part, truth)).collect()
    };
    let Syntax::Call(name, parts) = &node.syntax else {
        return match node.name()? {
            "true" | "True" => Some(true),
            "false" | "False" => Some(false),
            letter => truth(letter),
        };
    };
    match (name.as_str(), &parts[..]) {
        ("and", _) => Some(!all(parts)?.contains(&false)),
        ("or", _) => Some(all(parts)?.contains(&true)),
        ("not", [_]) => Some(!all(parts)?[0]),
        ("bitxor", [_, _]) => all(parts).map(|sides| sides[0] != sides[1]),
        ("steps", [premise, arrow, conclusion]) => {
            let (premise, conclusion) = (value(premise, truth)?, value(conclusion, truth)?);
            let is_equivalence = crate::steps::is_equivalence(arrow);
            Some(if is_equivalence {
                premise == conclusion
            } else {
                !premise || conclusion
            })
        }
        _ => None,
    }
}

impl Judge<'_, '_> {
    /// The verdict, if the claim is made of connectives and of letters that have no value.
    pub(crate) fn as_tautology(&self, claim: &Node) -> Option<Result<Verdict>> {
        let mut letters = Vec::new();
        claim.as_call()?;
        value(claim, &mut |letter| {
            letters.push(letter);
            self.is_free(letter).then_some(true)
        })?;
        letters.sort_unstable();
        letters.dedup();
        if letters.is_empty() {
            return None;
        }
        if letters.len() > MOST_LETTERS {
            let message = format!("a truth table is limited to {MOST_LETTERS} letters");
            return Some(Err(Error::limit(message)));
        }

        let truth =
            |row: u32, letter: &str| Some(row >> letters.binary_search(&letter).ok()? & 1 == 1);
        let rows = 1 << letters.len();
        let fails = |row: &u32| {
            budget::charge(letters.len() as u64);
            value(claim, &mut |letter| truth(*row, letter)) == Some(false)
        };
        Some(Ok(match (0..rows).find(fails) {
            None => Verdict::proved(format!(
                "it holds in each of the {rows} rows of its truth table"
            )),
            Some(row) => {
                let pair = |letter: &&str| {
                    (
                        Expr::symbol(letter),
                        (truth(row, letter) == Some(true)).into(),
                    )
                };
                let point: Vec<_> = letters.iter().map(pair).collect();
                Verdict::refuted(format!("it fails where {}", describe_point(&point))).at(&point)
            }
        }))
    }
}
