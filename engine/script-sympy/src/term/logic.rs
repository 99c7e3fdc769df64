//! Relations, their combinations, and piecewise values.

use std::cmp::Ordering;

use axiom_core::Facts;
use axiom_script::CompareOp;

use super::{Constant, Head, Relation, Term};

/// `left op right`, decided where the sign of the difference is known.
pub fn relation(left: &Term, op: CompareOp, right: &Term) -> Term {
    match decided(left, op, right) {
        Some(truth) => truth.into(),
        None => Term::raw(
            Head::Relation(Relation(op)),
            vec![left.clone(), right.clone()],
        ),
    }
}

fn decided(left: &Term, op: CompareOp, right: &Term) -> Option<bool> {
    if let (Some(a), Some(b)) = (left.scalar_value(), right.scalar_value()) {
        return Some(op.holds(a.cmp(&b)));
    }
    if left.is(Constant::NaN) || right.is(Constant::NaN) {
        return op.is_equality().then_some(op == CompareOp::NotEqual);
    }
    if left == right && (op.is_equality() || left.is_real()) {
        return Some(op.holds(Ordering::Equal));
    }
    if !left.is_expression() || !right.is_expression() {
        let are_constants = left.is_constant() && right.is_constant();
        return (op.is_equality() && are_constants).then_some(op == CompareOp::NotEqual);
    }

    let facts = (left - right).facts();
    if op.is_equality() && facts.implies(Facts::NONZERO) {
        return Some(op == CompareOp::NotEqual);
    }
    let are_comparable = op.is_equality() || left.is_real() && right.is_real();
    if !facts.implies(Facts::REAL) || !are_comparable {
        return None;
    }
    let cases = [
        (Facts::NEGATIVE, Ordering::Less),
        (Facts::NONNEGATIVE.and(Facts::NONPOSITIVE), Ordering::Equal),
        (Facts::POSITIVE, Ordering::Greater),
    ];
    let possible = cases
        .into_iter()
        .filter(|(sign, _)| !facts.and(*sign).is_contradictory());
    let mut verdicts = possible.map(|(_, order)| op.holds(order));
    let first = verdicts.next()?;
    verdicts.all(|verdict| verdict == first).then_some(first)
}

/// The condition that all hold.
pub fn and(conditions: impl IntoIterator<Item = Term>) -> Term {
    connect(Head::And, conditions)
}

/// The condition that one holds.
pub fn or(conditions: impl IntoIterator<Item = Term>) -> Term {
    connect(Head::Or, conditions)
}

fn connect(head: Head, conditions: impl IntoIterator<Item = Term>) -> Term {
    let neutral = head == Head::And;
    let mut kept = Vec::new();
    for condition in conditions {
        match condition.as_bool() {
            Some(truth) if truth == neutral => {}
            Some(_) => return condition,
            None if *condition.head() == head => kept.extend_from_slice(condition.args()),
            None => kept.push(condition),
        }
    }
    kept.sort_by_cached_key(|condition| (condition.size(), condition.sort_key()));
    kept.dedup();
    match kept.len() {
        0 => neutral.into(),
        1 => kept.remove(0),
        _ => Term::raw(head, kept),
    }
}

/// The opposite of a condition.
pub fn not(condition: &Term) -> Term {
    use CompareOp::*;
    if let Some((left, op, right)) = condition.as_relation() {
        let opposite = match op {
            Equal => NotEqual,
            NotEqual => Equal,
            Less => GreaterOrEqual,
            LessOrEqual => Greater,
            Greater => LessOrEqual,
            GreaterOrEqual => Less,
        };
        return relation(left, opposite, right);
    }
    match (condition.as_bool(), condition.view()) {
        (Some(truth), _) => (!truth).into(),
        (_, (Head::Not, [inner])) => inner.clone(),
        _ => Term::raw(Head::Not, vec![condition.clone()]),
    }
}

/// The value of the first branch whose condition holds. Each is a tuple of the two.
pub fn piecewise(branches: impl IntoIterator<Item = Term>) -> Term {
    let mut kept: Vec<[Term; 2]> = Vec::new();
    for branch in branches {
        let [value, condition] = branch.args() else {
            continue;
        };
        match kept.last_mut() {
            _ if condition.as_bool() == Some(false) => {}
            Some([last, before]) if last == value => {
                *before = or([before.clone(), condition.clone()])
            }
            _ => kept.push([value.clone(), condition.clone()]),
        }
        if condition.as_bool() == Some(true) {
            break;
        }
    }
    match &kept[..] {
        [] => Constant::NaN.into(),
        [[value, condition]] if condition.as_bool() == Some(true) => value.clone(),
        _ => Term::raw(Head::Piecewise, kept.into_iter().map(Term::tuple).collect()),
    }
}

impl Term {
    /// `left - right` of an equation. An expression is its own difference from zero.
    pub fn difference(&self) -> Term {
        match self.as_relation() {
            Some((left, CompareOp::Equal, right)) => left - right,
            _ => self.clone(),
        }
    }

    /// Whether this is a condition other than an equation or a truth value.
    pub fn is_inequality(&self) -> bool {
        self.is_condition()
            && self.as_bool().is_none()
            && self
                .as_relation()
                .is_none_or(|(_, op, _)| op != CompareOp::Equal)
    }
}
