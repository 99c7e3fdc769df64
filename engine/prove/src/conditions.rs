//! Substituting in a condition without losing where it is defined.

use axiom_algebra::{Domain, decide, refine};
use axiom_core::{Code, Expr, Func, call};
use axiom_solve::region::{Point, Region};

use crate::Outcome;

/// Applies `change` to each relation. Once a part settles an `and` or an `or`, the later ones are
/// left alone, since they may have no value.
pub(crate) fn map_relations(condition: &Expr, change: &mut impl FnMut(&Expr) -> Expr) -> Expr {
    let Some((function @ (Func::And | Func::Or), parts)) = condition.as_call() else {
        return change(condition);
    };
    let mut changed = Vec::new();
    for part in parts {
        let part = map_relations(part, change);
        if part.as_bool() == Some(function == Func::Or) {
            return part;
        }
        changed.push(part);
    }
    call(function, changed)
}

/// Puts before each relation what its parts need to be defined and real.
pub(crate) fn guarded(condition: &Expr) -> Expr {
    map_relations(condition, &mut |relation| {
        let domain = Domain::of(relation);
        call(
            Func::And,
            domain.conditions().chain([relation]).map(settled),
        )
    })
}

fn settled(condition: &Expr) -> Expr {
    map_relations(condition, &mut |relation| match relation.is_constant() {
        _ if relation.is_undefined() => false.into(),
        true => decide(relation).map_or_else(|| relation.clone(), Expr::from),
        false => relation.clone(),
    })
}

/// The condition with a value for a variable, which must also have the variable's sign.
pub(crate) fn substituted(condition: &Expr, variable: &Expr, value: &Expr) -> Expr {
    let signs = axiom_solve::assumed_of(variable);
    let whole = call(Func::And, signs.iter().chain([condition]));
    map_relations(&whole, &mut |relation| {
        if relation.is_free_of(variable) {
            return relation.clone();
        }
        let plain = relation.subs(variable, value);
        match refine(&plain) {
            Ok(refined) => settled(&refined),
            Err(error) if error.code == Code::Undefined => false.into(),
            Err(_) => settled(&plain),
        }
    })
}

/// Gives a simple value to each variable that the point lacks.
pub(crate) fn completed(mut point: Point, variables: impl IntoIterator<Item = Expr>) -> Point {
    for variable in variables {
        if point.iter().all(|pair| pair.0 != variable) {
            let is_allowed = |value: &Expr| value.facts().implies(variable.facts());
            let value = [0, 1, -1].map(Expr::int).into_iter().find(is_allowed);
            point.push((variable, value.unwrap_or_else(Expr::zero)));
        }
    }
    point
}

/// The point as a witness, if the condition is proved to hold there.
pub(crate) fn confirmed(point: Point, condition: &Expr) -> Option<Outcome> {
    let region = Region {
        variables: condition.symbols(),
        conditions: axiom_solve::conjuncts(condition).to_vec(),
    };
    let mut point = completed(point, region.variables.clone());
    point.sort();
    region.admits(&point).then_some(Outcome::Witness(point))
}
