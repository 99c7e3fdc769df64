//! A verb that takes a variable beyond what is assumed of it.
//!
//! Under `assume(x > 0)`, `abs(x)` is `x` as soon as it is read, and its integral from -1 would be
//! wrong. A verb learns its range only after it has read its arguments. So it stops there, and is
//! run again with the assumptions on that variable set aside.

use axiom_algebra::decide;
use axiom_core::{Error, Expr, Facts, Func, Result, call, notes};

use super::Call;
use crate::{Evaluator, Report, Value};

/// The values that a verb gives to its variable.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    /// All real ones between the two, without those.
    Between(&'a Expr, &'a Expr),
    /// Zero, and all real ones above it.
    FromZero,
    /// Zero, and all integers above it.
    Naturals,
    /// Those beside a point, on whichever side the assumptions allow.
    Near(&'a Expr),
    /// This one.
    At(&'a Expr),
    /// Any real one.
    Anywhere,
}

/// A variable whose assumptions have stopped a verb.
pub(crate) struct Overstep {
    assumed: Expr,
    /// The same variable with no assumptions, except that the index of a sequence stays an integer.
    free: Expr,
    /// Whether the verb is sure to go where an assumption is false.
    is_certain: bool,
}

/// What is assumed of a real variable, as relations.
fn relations_of(variable: &Expr, evaluator: &Evaluator) -> Vec<Expr> {
    let zero = &Expr::zero();
    let signs = [
        (Facts::POSITIVE, Func::Less, [zero, variable]),
        (Facts::NONNEGATIVE, Func::LessOrEqual, [zero, variable]),
        (Facts::NEGATIVE, Func::Less, [variable, zero]),
        (Facts::NONPOSITIVE, Func::LessOrEqual, [variable, zero]),
        (Facts::NONZERO, Func::NotEqual, [variable, zero]),
    ];
    // With the variable's own facts, each of these would be `true` at once.
    let bare = Expr::symbol_with(&variable.to_string(), Facts::REAL);
    let known = signs.iter().find(|row| variable.facts().implies(row.0));
    let sign = known
        .map(|(_, relation, sides)| call(*relation, sides.map(|side| side.subs(variable, &bare))));

    let others = evaluator.scope.assumptions.iter();
    let others = others.filter(|relation| relation.contains(variable));
    let others = others.map(|relation| relation.subs(variable, &bare));
    sign.into_iter().chain(others).collect()
}

/// Whether a relation holds from one end to the other. Only a bound on the variable itself is known
/// to do so when it holds at both.
fn holds_over(relation: &Expr, variable: &Expr, ends: [&Expr; 2], is_closed: bool) -> Option<bool> {
    let Some((function @ (Func::Less | Func::LessOrEqual), sides @ [lower, upper])) =
        relation.as_call()
    else {
        return None;
    };
    let is_bound = |side: &Expr| side == variable || !side.contains(variable);
    if !is_bound(lower) || !is_bound(upper) {
        return None;
    }

    let function = if is_closed {
        function
    } else {
        Func::LessOrEqual
    };
    let holds_at = |end: &Expr| {
        if end.is_infinite() {
            return Some((*end == Expr::infinity()) == (upper == variable));
        }
        decide(&call(
            function,
            sides.iter().map(|side| side.subs(variable, end)),
        ))
    };
    match ends.map(holds_at) {
        [Some(true), Some(true)] => Some(true),
        verdicts => verdicts.contains(&Some(false)).then_some(false),
    }
}

impl Call<'_, '_> {
    /// Stops the verb, to be run again, unless what is assumed of `variable` holds wherever it goes.
    pub fn require_assumed(&mut self, variable: &Expr, reach: Reach) -> Result<()> {
        if !self.evaluator.is_declared(variable) || !variable.facts().implies(Facts::REAL) {
            return Ok(());
        }
        let (zero, infinity, lowest) = (&Expr::zero(), &Expr::infinity(), &-Expr::infinity());
        let (ends, is_closed, is_continuous) = match reach {
            Reach::Between(from, to) => ([from, to], false, true),
            Reach::FromZero => ([zero, infinity], true, true),
            Reach::Naturals => ([zero, infinity], true, false),
            Reach::Near(point) => ([point, point], false, false),
            Reach::At(point) => ([point, point], true, true),
            Reach::Anywhere => ([lowest, infinity], true, true),
        };

        let name = variable.to_string();
        let bare = Expr::symbol_with(&name, Facts::REAL);
        let relations = relations_of(variable, self.evaluator);
        let holds = |relation, is_closed| holds_over(relation, &bare, ends, is_closed);
        let stays_integer = variable.is_integer() && !is_continuous;
        let holds_all = relations
            .iter()
            .all(|one| holds(one, is_closed) == Some(true));
        if holds_all && variable.is_integer() == stays_integer {
            return Ok(());
        }

        let facts = if stays_integer {
            Facts::INTEGER
        } else {
            Facts::REAL
        };
        self.evaluator.overstep = Some(Box::new(Overstep {
            assumed: variable.clone(),
            free: Expr::symbol_with(&name, facts),
            is_certain: !matches!(reach, Reach::Anywhere)
                && relations.iter().any(|one| holds(one, false) == Some(false)),
        }));
        Err(beyond_assumptions(variable))
    }
}

fn beyond_assumptions(variable: &Expr) -> Error {
    Error::unsolved(format!("{variable} would go beyond what is assumed of it"))
        .with_hint("use another variable here")
}

impl Evaluator<'_> {
    /// The names whose assumptions verbs have set aside since the last call, for a caller whose
    /// arguments were already built under them.
    pub fn take_names_set_aside(&mut self) -> Vec<String> {
        std::mem::take(&mut self.names_set_aside)
    }

    /// Runs `work` with the variable free, and gives its result in the assumed variable.
    pub(super) fn setting_aside(
        &mut self,
        Overstep {
            assumed,
            free,
            is_certain,
        }: Overstep,
        work: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let name = assumed.to_string();
        if is_certain {
            notes::warn(format!(
                "what is assumed of {name} is set aside where {name} goes beyond it; a formula that was stored under the assumption keeps its form"
            ));
        }
        if !self.names_set_aside.contains(&name) {
            self.names_set_aside.push(name.clone());
        }

        let (assumptions, locals) = (self.scope.assumptions.clone(), self.locals.clone());
        for (_, value) in &mut self.locals {
            *value = renamed(value, &assumed, &free)?;
        }
        self.scope.declare(&name, free.clone());
        self.scope
            .assumptions
            .retain(|relation| !relation.contains(&assumed));
        self.memo.clear();
        let found = notes::without_assumptions_on(&name, || work(self));
        self.scope.declare(&name, assumed.clone());
        (self.scope.assumptions, self.locals) = (assumptions, locals);
        self.memo.clear();

        // A function may have captured the assumed variable, which has then passed for a constant.
        let found = found?;
        if free != assumed && found.symbols().contains(&assumed) {
            return Err(beyond_assumptions(&assumed));
        }
        renamed(&found, &free, &assumed)
    }
}

fn renamed(value: &Value, old: &Expr, new: &Expr) -> Result<Value> {
    if !value.symbols().contains(old) {
        return Ok(value.clone());
    }
    let inner = value.try_map(&mut |expr| Ok(expr.subs(old, new)))?;
    Ok(match value {
        Value::Report(report) => Report {
            value: inner,
            ..Report::clone(report)
        }
        .into(),
        _ => inner,
    })
}
