//! A verb that takes a variable beyond what is assumed of it.
//!
//! Under `assume(x > 0)`, `abs(x)` is `x` as soon as it is read, and its integral from -1 would be
//! wrong. So would that of the index of an outer sum. A verb learns its range only after it has read
//! its arguments. So it stops there, and is run again with the assumptions on that variable set aside.

use axiom_algebra::decide;
use axiom_core::{Error, Expr, Facts, Func, Result, call, notes};
use axiom_series::Side;

use super::Call;
use super::discharge::holds_near;
use crate::{Evaluator, Report, Value};

/// The values that a verb gives to its variable.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    /// All real ones between the two, without those.
    Between(&'a Expr, &'a Expr),
    /// Zero, and all real ones above it.
    FromZero,
    /// This integer, and all above it.
    IntegersFrom(&'a Expr),
    /// Those beside a point. If no side is named, the assumptions may choose one.
    Near(&'a Expr, Side),
    /// This one.
    At(&'a Expr),
    /// Any real one.
    Anywhere,
}

impl Reach<'_> {
    /// Whether relations in `x` hold at all these values. `None` if that is not known.
    fn keeps(self, relations: &[Expr], x: &Expr) -> Option<bool> {
        let (zero, infinity) = (&Expr::zero(), &Expr::infinity());
        let (ends, is_closed) = match self {
            Reach::Between(from, to) => ([from, to], false),
            Reach::FromZero => ([zero, infinity], true),
            Reach::IntegersFrom(first) => ([first, infinity], true),
            Reach::At(point) => ([point, point], true),
            Reach::Anywhere => return relations.is_empty().then_some(true),
            Reach::Near(point, side) => {
                let holds_on = |side| relations.iter().all(|one| holds_near(one, x, point, side));
                let holds = match side {
                    Side::Both if !point.is_infinite() => {
                        holds_on(Side::Left) || holds_on(Side::Right)
                    }
                    side => holds_on(side),
                };
                if holds {
                    return Some(true);
                }
                return Reach::Between(point, point)
                    .keeps(relations, x)
                    .filter(|holds| !holds);
            }
        };

        let verdicts = |is_closed| {
            relations
                .iter()
                .map(move |one| holds_over(one, x, ends, is_closed))
        };
        if verdicts(is_closed).all(|verdict| verdict == Some(true)) {
            return Some(true);
        }
        verdicts(false)
            .any(|verdict| verdict == Some(false))
            .then_some(false)
    }
}

/// A variable whose assumptions have stopped a verb.
#[derive(Clone)]
pub(crate) struct Overstep {
    assumed: Expr,
    /// The variable with no assumptions, except that the index of a sequence stays an integer.
    free: Expr,
    /// Whether the verb is sure to go where an assumption of the user's is false.
    is_certain: bool,
}

/// What is assumed of a real variable, as relations in `x`. In the variable itself each would be
/// `true` at once.
fn relations_of(variable: &Expr, x: &Expr) -> Vec<Expr> {
    let zero = &Expr::zero();
    let signs = [
        (Facts::POSITIVE, Func::Less, [zero, x]),
        (Facts::NONNEGATIVE, Func::LessOrEqual, [zero, x]),
        (Facts::NEGATIVE, Func::Less, [x, zero]),
        (Facts::NONPOSITIVE, Func::LessOrEqual, [x, zero]),
        (Facts::NONZERO, Func::NotEqual, [x, zero]),
    ];
    let known = signs.iter().find(|row| variable.facts().implies(row.0));
    let sign = known.map(|(_, relation, sides)| call(*relation, *sides));

    let others = notes::assumptions().into_iter();
    let others = others.filter(|relation| relation.contains(variable));
    sign.into_iter()
        .chain(others.map(|relation| relation.subs(variable, x)))
        .collect()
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
    /// Declares the variable of a differential equation. It takes all real values, and is that of the
    /// same name outside the verb, which may go on to differentiate the solution.
    pub fn declare_real(&mut self, name: &str) -> Result<Expr> {
        let variable = self.declare_name(name);
        self.require_assumed(&variable, Reach::Anywhere)?;
        Ok(variable)
    }

    /// Stops the verb, to be run again, unless what is assumed of `variable` holds wherever it goes.
    pub fn require_assumed(&mut self, variable: &Expr, reach: Reach) -> Result<()> {
        let is_real = variable.facts().implies(Facts::REAL);
        if !is_real && !matches!(reach, Reach::Anywhere) {
            return Ok(());
        }
        let name = variable.to_string();
        let x = Expr::dummy(&name, Facts::REAL);
        let relations = relations_of(variable, &x);
        let verdict = if relations.is_empty() {
            Some(true)
        } else {
            reach.keeps(&relations, &x)
        };
        let is_discrete = matches!(reach, Reach::IntegersFrom(_) | Reach::Near(..));
        if verdict == Some(true) && is_real && (is_discrete || !variable.is_integer()) {
            return Ok(());
        }

        let facts = if is_discrete && variable.is_integer() {
            Facts::INTEGER
        } else {
            Facts::REAL
        };
        let is_global = *variable == self.evaluator.symbol(&name);
        let free = match is_global {
            _ if variable.facts() == facts => variable.clone(),
            true => Expr::symbol_with(&name, facts),
            false => Expr::bound_variable(&name, facts),
        };
        if self
            .evaluator
            .set_aside
            .iter()
            .all(|earlier| earlier.assumed != *variable)
        {
            self.evaluator.overstep = Some(Box::new(Overstep {
                assumed: variable.clone(),
                free,
                is_certain: is_global && verdict == Some(false),
            }));
        }
        Err(beyond_assumptions(variable))
    }
}

fn beyond_assumptions(variable: &Expr) -> Error {
    Error::unsolved(format!("{variable} would go beyond what is assumed of it"))
        .with_hint("use another variable here")
}

/// An evaluator with one variable free, until this is dropped. A budget that runs out unwinds, and
/// `verify` then goes on with the same evaluator.
struct Aside<'a, 'request> {
    evaluator: &'a mut Evaluator<'request>,
    name: String,
    declared: Option<Expr>,
    assumptions: Vec<Expr>,
    locals: Vec<(String, Value)>,
}

impl<'a, 'request> Aside<'a, 'request> {
    fn begin(evaluator: &'a mut Evaluator<'request>, overstep: &Overstep) -> Result<Self> {
        let Overstep { assumed, free, .. } = overstep;
        let name = assumed.to_string();
        let global = evaluator.symbol(&name).subs(assumed, free);
        let mut locals = Vec::new();
        for (local, value) in &evaluator.locals {
            locals.push((local.clone(), renamed(value, assumed, free)?));
        }

        evaluator.set_aside.push(overstep.clone());
        evaluator.memo.clear();
        let aside = Self {
            declared: evaluator.scope.symbols.get(&name).cloned(),
            assumptions: evaluator.scope.assumptions.clone(),
            locals: std::mem::replace(&mut evaluator.locals, locals),
            name,
            evaluator,
        };
        aside.evaluator.scope.forget_assumptions_on(&aside.name);
        aside.evaluator.scope.declare(&aside.name, global);
        Ok(aside)
    }
}

impl Drop for Aside<'_, '_> {
    fn drop(&mut self) {
        let evaluator = &mut *self.evaluator;
        evaluator.set_aside.pop();
        evaluator.memo.clear();
        evaluator.locals = std::mem::take(&mut self.locals);
        evaluator.scope.assumptions = std::mem::take(&mut self.assumptions);
        match self.declared.take() {
            Some(declared) => evaluator.scope.declare(&self.name, declared),
            None => drop(evaluator.scope.symbols.remove(&self.name)),
        }
    }
}

impl Evaluator<'_> {
    /// The names whose assumptions verbs have set aside since the last call, for a caller whose
    /// arguments were already built under them.
    pub fn take_names_set_aside(&mut self) -> Vec<String> {
        std::mem::take(&mut self.names_set_aside)
    }

    /// A value that a function has captured, in the variables that are free for now.
    pub(crate) fn as_set_aside(&self, captured: &Value) -> Result<Value> {
        let mut oversteps = self.set_aside.iter();
        oversteps.try_fold(captured.clone(), |value, one| {
            renamed(&value, &one.assumed, &one.free)
        })
    }

    /// Runs `work` with the variable free, and gives its result in the assumed variable.
    pub(super) fn setting_aside(
        &mut self,
        overstep: Overstep,
        work: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let Overstep { assumed, free, .. } = &overstep;
        let name = assumed.to_string();
        if overstep.is_certain {
            notes::warn(format!(
                "what is assumed of {name} is set aside where {name} goes beyond it; a formula that \
                 was stored under the assumption keeps its form"
            ));
        }
        if !self.names_set_aside.contains(&name) {
            self.names_set_aside.push(name.clone());
        }

        let found = {
            let aside = Aside::begin(self, &overstep)?;
            let is_other = |relation: &Expr| !relation.mentions(&name);
            notes::assuming_only(is_other, || aside.evaluator.guarded(work))
        };

        // A bound in the variable has lost the assumption too, and the answer may need its opposite.
        let found = found?;
        let is_ruled_out = |condition| self.decide_condition(condition, &[]) == Some(false);
        let is_stray = free != assumed && found.value.symbols().contains(assumed);
        if is_stray || found.when.iter().any(is_ruled_out) {
            return Err(beyond_assumptions(assumed));
        }
        self.keep(found.when);
        renamed(&found.value, free, assumed)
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

#[cfg(test)]
mod tests {
    use axiom_core::budget;
    use axiom_grammar::Node;

    use super::*;
    use crate::{Options, Scope, Verb, VerbTable};

    struct NoVerbs;

    impl VerbTable for NoVerbs {
        fn find(&self, _: &str) -> Option<&'static Verb> {
            None
        }
        fn select(&self, _: &Evaluator, _: &str, _: &[Node]) -> Option<&'static Verb> {
            None
        }
        fn has_keyword(&self, _: &str, _: &str) -> bool {
            false
        }
        fn heads_keyword_form(&self, _: &str) -> bool {
            false
        }
        fn recipe(&self, _: &str) -> Option<&'static str> {
            None
        }
        fn nearest(&self, _: &str) -> Vec<&'static str> {
            Vec::new()
        }
    }

    #[test]
    fn an_assumption_is_back_after_a_verb_that_was_stopped() {
        let options = Options::default();
        let mut evaluator = Evaluator::new(&NoVerbs, Scope::default(), &options);
        let free = evaluator.symbol("x");
        evaluator
            .assume(&call(Func::Less, [&Expr::one(), &free]))
            .unwrap();
        let (assumed, relations) = (evaluator.symbol("x"), evaluator.scope.assumptions.clone());
        let overstep = Overstep {
            assumed: assumed.clone(),
            free: free.clone(),
            is_certain: false,
        };

        let stopped = budget::run(options.limits.time, || {
            budget::attempt(budget::MILLISECOND, || {
                evaluator.setting_aside(overstep, |evaluator| {
                    assert_eq!(evaluator.symbol("x"), free);
                    budget::stop(Error::limit("too large"))
                })
            })
        });
        assert!(stopped.unwrap().is_err());
        assert_eq!(evaluator.symbol("x"), assumed);
        assert_eq!(evaluator.scope.assumptions, relations);
        assert!(evaluator.set_aside.is_empty());
    }
}
