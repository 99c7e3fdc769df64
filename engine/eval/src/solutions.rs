//! A set of solutions that is more than the members that it lists.

use axiom_core::{Condition, Error, Expr, Result};
use axiom_solve::families::has_member;

use crate::Value;
use crate::operators::are_equal;

/// Families, or solutions with free unknowns, or some of the solutions. A set that is finite and
/// complete is a plain [`Value::Set`], and a region is a condition.
#[derive(Clone, Debug)]
pub struct Solutions {
    /// A set or a list of formulas, or of lists of them.
    pub listed: Value,
    /// The symbols in them that run over the integers.
    pub indices: Vec<Expr>,
    /// The unknowns in them that take any value.
    pub free: Vec<Expr>,
    /// Whether every solution is among those that they give.
    pub is_complete: bool,
}

impl Solutions {
    /// What a verb's set or list stands for under the conditions that the verb noted.
    pub(crate) fn of(listed: &Value, when: &[Condition]) -> Option<Self> {
        let is_telling = |condition: &Condition| {
            matches!(
                condition,
                Condition::Index(_) | Condition::Free(_) | Condition::Partial
            )
        };
        if !matches!(listed, Value::Set(_) | Value::List(_)) || !when.iter().any(is_telling) {
            return None;
        }

        let symbols = listed.symbols();
        let named = |name: &Expr| {
            symbols
                .iter()
                .find(|symbol| symbol.to_string() == name.to_string())
                .cloned()
        };
        let mut found = Self {
            listed: listed.clone(),
            indices: Vec::new(),
            free: Vec::new(),
            is_complete: true,
        };
        for condition in when {
            match condition {
                Condition::Index(name) => found.indices.extend(named(name)),
                Condition::Free(name) => found.free.extend(named(name)),
                Condition::Partial => found.is_complete = false,
                _ => {}
            }
        }
        (!found.is_complete || !found.indices.is_empty() || !found.free.is_empty()).then_some(found)
    }

    /// The formulas that are listed.
    pub fn members(&self) -> &[Value] {
        self.listed.items().expect("solutions are a set or a list")
    }

    /// Why they cannot be counted or walked.
    pub(crate) fn not_listable(&self) -> Error {
        let reason = if self.is_complete {
            "there are infinitely many solutions"
        } else {
            "not all the solutions are known"
        };
        Error::unsolved(format!("{reason}, so they cannot be listed or counted"))
            .with_hint("bound the unknown, as in solve([sin(x) = 0, 0 <= x <= 10], x)")
    }

    /// Whether a number or a point is one of the solutions. It fails if that is not decided.
    pub fn contains(&self, item: &Value) -> Result<bool> {
        let undecided = || Error::unsolved("could not decide whether this is one of the solutions");
        let point = item.scalar_or_scalars()?;
        let mut is_open = !self.is_complete;
        for member in self.members() {
            let formulas = member.scalar_or_scalars()?;
            let found = if formulas.iter().all(Expr::is_constant) {
                Some(are_equal(member, item)?)
            } else {
                has_member(&formulas, &self.indices, &self.free, &point)
            };
            match found {
                Some(true) => return Ok(true),
                Some(false) => {}
                None => is_open = true,
            }
        }
        if is_open { Err(undecided()) } else { Ok(false) }
    }
}
