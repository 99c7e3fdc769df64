//! What a verb does with the conditions of its arguments on a variable that it lets range.
//!
//! `sum(1, j, 3, k)` is `k - 2` only for `k >= 3`. An outer sum over `k` from 1 must not use that
//! formula, and one from 5 may, and then has no condition left.

use axiom_algebra::{Domain, Over, is_nonnegative};
use axiom_core::{Condition, Expr, Facts, Func, Result, budget, call, not, notes};
use axiom_series::{Side, limit};
use axiom_solve::{Problem, Solutions};

use super::{Call, Reach};
use crate::{Evaluator, Value, found_only_where};

impl Evaluator<'_> {
    /// Fails unless each condition is proved for every `variable` from `low` to `high`. The ends
    /// count only for a variable that is an integer.
    pub fn prove_between(
        &self,
        conditions: &[Condition],
        variable: &Expr,
        low: &Expr,
        high: &Expr,
    ) -> Result<()> {
        if conditions.is_empty() {
            return Ok(());
        }
        let is_closed = variable.is_integer();
        let sign = if low.is_positive() || !is_closed && is_nonnegative(low) {
            Facts::POSITIVE
        } else if is_nonnegative(low) {
            Facts::NONNEGATIVE
        } else {
            Facts::REAL
        };
        let inside = Expr::dummy(&variable.to_string(), variable.facts().and(sign));

        let relation = if is_closed {
            Func::LessOrEqual
        } else {
            Func::Less
        };
        let bounds: Vec<Expr> = [[low, &inside], [&inside, high]]
            .into_iter()
            .filter(|sides| !sides.iter().any(|side| side.is_infinite()))
            .map(|sides| call(relation, sides))
            .collect();
        self.prove_within(conditions, &bounds, &[(variable.clone(), inside)])
    }

    /// Fails unless each condition, with each variable as its stand-in, follows from the `bounds`.
    pub fn prove_within(
        &self,
        conditions: &[Condition],
        bounds: &[Expr],
        stand_ins: &[(Expr, Expr)],
    ) -> Result<()> {
        let follows_by_signs = |condition: &Condition| {
            notes::quietly(|| {
                bounds.iter().cloned().for_each(notes::assume);
                self.decide_condition(condition, stand_ins) == Some(true)
            })
        };
        let has_no_counterexample = |condition: &Condition| {
            self.condition_at(condition, stand_ins)
                .predicate()
                .is_some_and(|predicate| {
                    is_unsatisfiable(call(Func::And, bounds.iter().chain([&not(predicate)])))
                })
        };
        conditions
            .iter()
            .find(|condition| !follows_by_signs(condition) && !has_no_counterexample(condition))
            .map_or(Ok(()), |open| Err(found_only_where(open)))
    }
}

impl Call<'_, '_> {
    /// Takes out the conditions of the arguments that restrict these variables, and are not proved.
    /// A formal result, such as the quotient of polynomials, stands for real variables.
    pub fn take_conditions_on(&mut self, variables: &[Expr]) -> Vec<Condition> {
        let all = std::mem::take(&mut self.evaluator.conditions);
        let (mut taken, others): (Vec<_>, _) = all.into_iter().partition(|condition| {
            variables
                .iter()
                .any(|variable| condition.restricts(variable))
        });
        self.evaluator.conditions = others;

        let are_real = variables.iter().all(|variable| !variable.is_integer());
        taken.retain(|condition| match condition {
            Condition::Generic { is_formal, .. } => !(*is_formal && are_real),
            _ => self.evaluator.decide_condition(condition, &[]) != Some(true),
        });
        taken
    }

    /// Fails if a formal result about these variables has lost one of its own on the way into
    /// `subject`, or if they are only its parameters. It is then no polynomial in them, and may be
    /// another at single values, as the degree of a gcd is.
    pub fn require_formal_in(&self, variables: &[Expr], subject: &[&Expr]) -> Result<()> {
        let left: Vec<Expr> = subject.iter().flat_map(|part| part.symbols()).collect();
        let is_left = |name: &Expr| left.iter().any(|own| own.to_string() == name.to_string());
        let is_lost = |condition: &&Condition| {
            let Condition::Generic { about, is_formal } = condition else {
                return false;
            };
            let are_parameters =
                about.iter().any(is_indeterminate) && !variables.iter().any(is_indeterminate);
            *is_formal
                && (are_parameters || !about.iter().all(is_left))
                && variables
                    .iter()
                    .any(|variable| condition.restricts(variable))
        };
        let lost = self.evaluator.conditions.iter().find(is_lost);
        lost.map_or(Ok(()), |open| Err(found_only_where(open)))
    }

    /// Fails if the arguments hold only for some values of these variables.
    pub fn require_unconditional(&mut self, variables: &[Expr]) -> Result<()> {
        match self.take_conditions_on(variables).first() {
            Some(open) => Err(found_only_where(open).with_hint("state that first with assume")),
            None => Ok(()),
        }
    }

    /// Fails unless the arguments hold from `low` to `high`, but for single points. That is enough
    /// for an integral.
    pub fn require_almost_everywhere(
        &mut self,
        variable: &Expr,
        low: &Expr,
        high: &Expr,
    ) -> Result<()> {
        self.require_assumed(variable, Reach::Between(low, high))?;
        let mut conditions = self.take_conditions_on(std::slice::from_ref(variable));
        conditions.retain(|condition| !is_isolated(condition));
        let (low, high) = match axiom_algebra::compare(low, high) {
            Some(order) if order.is_gt() => (high, low),
            Some(_) => (low, high),
            None => (&-Expr::infinity(), &Expr::infinity()),
        };
        self.evaluator
            .prove_between(&conditions, variable, low, high)
            .map_err(|error| error.with_hint("state that first with assume"))
    }

    /// Fails unless the arguments hold at every integer from `low` to `high`.
    pub fn require_at_integers(&mut self, variable: &Expr, low: &Expr, high: &Expr) -> Result<()> {
        let index = Expr::symbol_with(&variable.to_string(), Facts::INTEGER);
        let conditions = self.take_conditions_on(std::slice::from_ref(&index));
        self.evaluator.prove_between(&conditions, &index, low, high)
    }

    /// The side of `point` on which the arguments have a value, if they have none on the other.
    pub fn side_with_values(&self, variable: &Expr, point: &Expr) -> Side {
        let has_none = |side: Side| {
            let mut conditions = self
                .evaluator
                .conditions
                .iter()
                .filter(|condition| condition.restricts(variable));
            conditions.any(
                |condition| match self.evaluator.condition_at(condition, &[]) {
                    Condition::Exists(predicate) => {
                        holds_near(&not(&predicate), variable, point, side)
                    }
                    _ => false,
                },
            )
        };
        match [Side::Left, Side::Right].map(|side| !point.is_infinite() && has_none(side)) {
            [true, false] => Side::Right,
            [false, true] => Side::Left,
            _ => Side::Both,
        }
    }

    /// Fails unless the arguments hold on the way to `point`, as a limit or a series needs.
    pub fn require_near(&mut self, variable: &Expr, point: &Expr, side: Side) -> Result<()> {
        self.require_assumed(variable, Reach::Near(point, side))?;
        for condition in self.take_conditions_on(std::slice::from_ref(variable)) {
            let is_met = match self.evaluator.condition_at(&condition, &[]) {
                // A limit over the reals is also that of the sequence.
                Condition::Integer(_) => point.is_infinite(),
                other => {
                    is_isolated(&other)
                        || other
                            .predicate()
                            .is_some_and(|predicate| holds_near(predicate, variable, point, side))
                }
            };
            if !is_met {
                return Err(found_only_where(&condition)
                    .with_hint("state that first with assume, or name the side of the limit"));
            }
        }
        Ok(())
    }

    /// A variable that a verb was given, and that its result lacks, may have taken any value. So
    /// unless the verb has dealt with the conditions on it, they must hold for all of them.
    pub(super) fn require_consumed(&mut self, result: &Value) -> Result<()> {
        let is_left = |condition: &Condition, variable: &Expr| {
            condition.restricts(variable)
                && !matches!(condition, Condition::Generic { .. } | Condition::Tacit(_))
        };
        for variable in &self.variables {
            let mut left = self
                .evaluator
                .conditions
                .iter()
                .filter(|condition| is_left(condition, variable));
            if let Some(open) =
                left.find(|condition| self.evaluator.decide_condition(condition, &[]) != Some(true))
                && !result.symbols().contains(variable)
            {
                return Err(found_only_where(open).with_hint("state that first with assume"));
            }
        }
        Ok(())
    }

    /// The result is a function of the same variables, as a derivative is, and keeps their
    /// conditions.
    pub fn leave_variables_free(&mut self) {
        self.freed.append(&mut self.variables);
    }

    /// Gives the conditions of the arguments these values, as a verb does that uses one point.
    pub fn require_at(&mut self, values: &[(Expr, Expr)]) -> Result<()> {
        for (variable, value) in values {
            self.require_assumed(variable, Reach::At(value))?;
        }
        let variables: Vec<Expr> = values
            .iter()
            .map(|(variable, _)| variable.clone())
            .collect();
        let conditions = self.take_conditions_on(&variables);
        let left = self.evaluator.conditions_after(&conditions, values)?;
        self.evaluator.keep(left);
        Ok(())
    }
}

/// The last letters of the alphabet stand for the variables of polynomials. Others may be numbers.
pub fn is_indeterminate(x: &Expr) -> bool {
    !x.is_integer()
        && x.to_string()
            .starts_with(|letter| ('r'..='z').contains(&letter))
}

/// Whether a condition fails only at the zeros of an expression that vanishes on no interval.
pub fn is_isolated(condition: &Condition) -> bool {
    let has_pieces = |node: &Expr| {
        node.as_call().is_some_and(|(function, arguments)| {
            !function.is_relation() && !function.breakpoints(arguments).is_empty()
        })
    };
    condition.is_exception()
        && condition
            .predicate()
            .is_some_and(|predicate| !predicate.any(&has_pieces))
}

/// Whether the solver shows that no real values meet a condition.
fn is_unsatisfiable(condition: Expr) -> bool {
    let problem = Problem {
        unknowns: condition.symbols(),
        condition,
        domain: Domain::default(),
        over: Over::Reals,
    };
    if problem.unknowns.is_empty() {
        return false;
    }
    let found = budget::attempt(budget::SOLVE_CONDITION, || {
        notes::quietly(|| notes::guarded(|| problem.solve()))
    });
    found.is_ok_and(|found| {
        found.when.is_empty()
            && match found.value {
                Ok(Solutions::Points(points)) => points.is_empty(),
                Ok(Solutions::Region(region)) => region.as_bool() == Some(false),
                Err(_) => false,
            }
    })
}

/// Whether a predicate is true everywhere close enough to `point`, on that side.
pub(super) fn holds_near(predicate: &Expr, variable: &Expr, point: &Expr, side: Side) -> bool {
    let holds = |part: &Expr| holds_near(part, variable, point, side);
    let ends_positive = |expr: &Expr| {
        let found = notes::quietly(|| notes::guarded(|| limit(expr, variable, point, side)));
        found.when.is_empty()
            && found
                .value
                .is_ok_and(|value| value.is_positive() || value == Expr::infinity())
    };
    match predicate.as_call() {
        Some((Func::And, parts)) => parts.iter().all(holds),
        Some((Func::Or, parts)) => parts.iter().any(holds),
        Some((Func::Less | Func::LessOrEqual, [lower, upper])) => {
            ends_positive(&call(Func::Sign, [upper - lower]))
        }
        Some((Func::NotEqual, [a, b])) => {
            ends_positive(&axiom_core::abs(call(Func::Sign, [a - b])))
        }
        _ => false,
    }
}
