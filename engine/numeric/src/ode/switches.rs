//! Corners and jumps of the right-hand side.
//!
//! `abs`, `sign`, `min`, `floor` and `piecewise` are written with switches, each a step or the floor
//! of a smooth argument. Within a step of the solution every switch keeps its level, so that the
//! equation is analytic. The step ends where an argument first leaves the range of its level.

use axiom_core::{Error, Expr, Facts, Func, Result, budget, call, mul};
use rug::Float;

use super::tape::{Setting, System};
use crate::Interval;

/// A whole number that depends on an `argument`.
pub(super) struct Switch {
    /// The symbol that stands for it.
    pub level: Expr,
    pub argument: Expr,
    /// Otherwise it is 1 where the argument is positive, and 0 elsewhere.
    is_floor: bool,
}

/// The rates with symbols for their switches. An argument holds only the switches before its own.
pub(super) fn separated(rates: &[Expr]) -> Result<(Vec<Expr>, Vec<Switch>)> {
    let mut switches = Switches(Vec::new());
    let rates = rates.iter().map(|rate| switches.smooth(rate));
    Ok((rates.collect::<Result<_>>()?, switches.0))
}

struct Switches(Vec<Switch>);

impl Switches {
    fn level(&mut self, argument: Expr, is_floor: bool) -> Expr {
        let is_same = |known: &&Switch| known.argument == argument && known.is_floor == is_floor;
        if let Some(known) = self.0.iter().find(is_same) {
            return known.level.clone();
        }
        let level = Expr::dummy("level", Facts::REAL);
        self.0.push(Switch {
            level: level.clone(),
            argument,
            is_floor,
        });
        level
    }

    fn step(&mut self, argument: Expr) -> Expr {
        self.level(argument, false)
    }

    /// A condition becomes 1 where it holds, and 0 elsewhere.
    fn smooth(&mut self, expr: &Expr) -> Result<Expr> {
        if expr.is_constant() && !expr.is_condition() {
            return Ok(expr.clone());
        }
        let parts = expr.children().iter().map(|part| self.smooth(part));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        let Some((function, _)) = expr.as_call() else {
            return Ok(match expr.as_bool() {
                Some(truth) => Expr::int(truth.into()),
                None if parts.is_empty() => expr.clone(),
                None => expr.with_children(parts),
            });
        };

        Ok(match (function, &parts[..]) {
            (Func::Heaviside, [u]) => self.step(u.clone()),
            (Func::Sign, [u]) => self.step(u.clone()) - self.step(-u),
            (Func::Abs, [u]) => (2 * self.step(u.clone()) - 1) * u,
            (Func::Floor, [u]) => self.level(u.clone(), true),
            (Func::Ceil, [u]) => -self.level(-u, true),
            (Func::Mod, [u, modulus]) => u - modulus * self.level(u / modulus, true),
            (Func::Min | Func::Max, [first, rest @ ..]) => {
                let side = if function == Func::Max { 1 } else { -1 };
                rest.iter().fold(first.clone(), |best, next| {
                    choice(&self.step((next - &best) * side), next, &best)
                })
            }

            (Func::Less, [a, b]) => self.step(b - a),
            (Func::LessOrEqual, [a, b]) => 1 - self.step(a - b),
            (Func::NotEqual, [a, b]) => self.step(a - b) + self.step(b - a),
            (Func::Equal, [a, b]) => 1 - self.step(a - b) - self.step(b - a),
            (Func::And, _) => mul(parts),
            (Func::Or, _) => 1 - mul(parts.iter().map(|part| 1 - part)),
            (Func::Piecewise, _) => {
                // Where no branch applies, the rate is a quotient by zero.
                let cases = parts.chunks_exact(2);
                let last = cases
                    .remainder()
                    .first()
                    .filter(|last| !last.is_undefined());
                let last = last.cloned().unwrap_or_else(|| 1 / &parts[0]);
                cases
                    .rev()
                    .fold(last, |rest, case| choice(&case[0], &case[1], &rest))
            }

            (Func::Dirac, _) => {
                return Err(Error::unsolved("an impulse cannot be followed numerically")
                    .with_hint("desolve solves linear equations with Dirac"));
            }
            _ if function.may_jump() => {
                let name = function.name();
                return Err(Error::unsolved(format!(
                    "the jumps of {name} cannot be located"
                )));
            }
            _ => expr.with_children(parts),
        })
    }
}

/// Unlike a weighted sum, this has a value where the other branch has none.
fn choice(test: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
    let holds = call(Func::Less, [&Expr::ratio(1, 2), test]);
    call(Func::Piecewise, [&holds, then, otherwise])
}

/// The level of each switch at the centre of this time and state.
pub(super) fn levels(
    system: &System,
    constants: &[Interval],
    time: &Interval,
    state: &[Interval],
) -> Vec<i64> {
    let mut levels = vec![0; system.switches.len()];
    for (index, switch) in system.switches.iter().enumerate() {
        let setting = Setting {
            constants,
            levels: &levels,
            time: time.clone(),
            step: time.clone(),
        };
        let values = system.plain.values(&setting, state).operations;
        let argument = values[system.plain.switches[index]][0].middle();
        levels[index] = if switch.is_floor {
            argument.floor().to_f64() as i64
        } else {
            (argument > 0).into()
        };
    }
    levels
}

impl Switch {
    /// The ends of the range in which the argument has this level.
    pub fn range(&self, level: i64) -> [f64; 2] {
        match (self.is_floor, level) {
            (true, _) => [level as f64, level as f64 + 1.0],
            (false, 0) => [f64::NEG_INFINITY, 0.0],
            (false, _) => [0.0, f64::INFINITY],
        }
    }

    /// The first point up to 1 at which the `argument`, a polynomial, has left the range of the
    /// `level`. It lies at most `overshoot` past the crossing.
    pub fn exit(&self, level: i64, argument: &[Float], overshoot: &Float) -> Option<Float> {
        let ends = self.range(level).into_iter().zip([1, -1]);
        let exits = ends
            .filter(|(end, _)| end.is_finite())
            .filter_map(|(end, side)| {
                let mut margin: Vec<Float> = argument.iter().map(|c| c.clone() * side).collect();
                margin[0] -= end * f64::from(side);
                first_negative(margin, overshoot)
            });
        exits.reduce(|first, other| first.min(&other))
    }
}

/// Marches from 0 to 1 in steps that cannot pass a root: on each, the negative terms of the
/// polynomial about the current point add up to less than its value.
fn first_negative(mut series: Vec<Float>, overshoot: &Float) -> Option<Float> {
    let bits = series[0].prec();
    let mut point = Float::new(bits);
    loop {
        budget::charge((series.len() * series.len()) as u64);
        let value = Float::with_val(53, &series[0]).max(&Float::new(53));
        let reach = |(k, coefficient): (usize, &Float)| {
            let share = if k == 1 {
                0.99
            } else {
                0.02 * 0.5f64.powi(k as i32)
            };
            (Float::with_val(53, &value / coefficient) * -share).root(k as u32)
        };
        let negative = series.iter().enumerate().skip(1).filter(|(_, c)| **c < 0);
        let step = negative.map(reach).reduce(|a, b| a.min(&b))?.max(overshoot);
        point += &step;
        if point > 1 || point.is_nan() {
            return None;
        }

        for start in 0..series.len() - 1 {
            for k in (start..series.len() - 1).rev() {
                let carried = Float::with_val(bits, &series[k + 1] * &step);
                series[k] += carried;
            }
        }
        if series[0] < 0 {
            return Some(point);
        }
    }
}
