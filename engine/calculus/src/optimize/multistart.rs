//! The best of the local minima that are reached from many starts. Nothing shows that it is global.
//!
//! From each start, a pattern search in doubles lowers the function plus a penalty on the
//! constraints. The best end only suggests a point and the constraints that bind there. Newton's
//! method on Lagrange's equations then encloses that point, so its value has certified digits.
//!
//! Source: Hooke and Jeeves, JACM 8, 1961.

use axiom_algebra::{Domain, decide, exact};
use axiom_core::{Error, Expr, Facts, Func, Number, Result, add, budget, call};
use axiom_numeric::DoubleInterval;
use axiom_solve::{assumed_of, conjuncts, system_root_near};

use super::{Optimum, difference};
use crate::formal::paired;
use crate::several::gradient;

const STARTS: usize = 24;
const STEPS: usize = 120;
const PENALTIES: [f64; 3] = [1e1, 1e3, 1e5];
/// An inequality this near to its bound is taken to bind, and a coordinate this small to be zero.
const BINDING: f64 = 1e-4;

/// A constraint, as `side <= 0` or `side = 0`.
struct Side {
    side: Expr,
    is_equation: bool,
}

struct Landscape {
    f: Expr,
    sides: Vec<Side>,
    variables: Vec<Expr>,
}

fn not_found() -> Error {
    Error::unsolved("the search reached no smooth local optimum").with_hint("bound each variable")
}

/// The lowest local minimum that is found, at a point that is proved feasible.
pub fn best_found(f: &Expr, constraint: &Expr, variables: &[Expr]) -> Result<Optimum> {
    let stated = variables
        .iter()
        .flat_map(assumed_of)
        .chain([exact(constraint)]);
    let plain: Vec<Expr> = variables
        .iter()
        .map(|_| Expr::dummy("x", Facts::REAL))
        .collect();
    let pairs = paired(variables, &plain);
    let (f, feasible) = (
        exact(f).subs_all(&pairs),
        call(Func::And, stated).subs_all(&pairs),
    );
    let has_parameter = [&f, &feasible]
        .iter()
        .flat_map(|e| e.symbols())
        .any(|x| !plain.contains(&x));
    if has_parameter || variables.iter().any(Expr::is_integer) {
        return Err(Error::unsolved(
            "a numerical search needs real variables and no parameters",
        ));
    }

    let side = |part: &Expr| match part.as_call()? {
        (relation @ (Func::Less | Func::LessOrEqual | Func::Equal), _) => Some(Side {
            side: difference(part),
            is_equation: relation == Func::Equal,
        }),
        _ => None,
    };
    let sides = conjuncts(&feasible).iter().filter_map(side).collect();
    let landscape = Landscape {
        f,
        sides,
        variables: plain,
    };
    let search = || landscape.polished(&landscape.lowest_end()?, &feasible);
    budget::attempt(budget::GLOBAL_OPTIMUM, search)
        .ok()
        .flatten()
        .ok_or_else(not_found)
}

impl Landscape {
    fn value(&self, expr: &Expr, point: &[f64]) -> Option<f64> {
        budget::charge(2 * expr.size() as u64);
        let values = self.variables.iter().cloned().zip(rationals(point)?);
        Some(
            DoubleInterval::at(expr, &Vec::from_iter(values))
                .ok()?
                .middle(),
        )
    }

    /// How far a constraint is broken, with its sign.
    fn excess(&self, side: &Side, point: &[f64]) -> Option<f64> {
        let value = self.value(&side.side, point)?;
        Some(if side.is_equation {
            value
        } else {
            value.max(0.0)
        })
    }

    /// The penalised function, which is infinite where a part has no value.
    fn height(&self, point: &[f64], penalty: f64) -> f64 {
        let squares = self
            .sides
            .iter()
            .map(|side| Some(self.excess(side, point)?.powi(2)));
        let parts = self.value(&self.f, point).zip(squares.sum::<Option<f64>>());
        let height = parts.map(|(f, squares)| f + penalty * squares);
        height
            .filter(|height| !height.is_nan())
            .unwrap_or(f64::INFINITY)
    }

    fn lowest_end(&self) -> Option<Vec<f64>> {
        let ends = (1..=STARTS).map(|serial| {
            // Multiples of square roots fill a box evenly. The boxes have three sizes.
            let coordinate = |axis: usize| {
                let fraction = (serial as f64 * (4.0 * axis as f64 + 2.0).sqrt()).fract();
                (2.0 * fraction - 1.0) * [1.0, 4.0, 16.0][serial % 3]
            };
            let start = (0..self.variables.len()).map(coordinate).collect();
            let penalties = &PENALTIES[..if self.sides.is_empty() {
                1
            } else {
                PENALTIES.len()
            }];
            let end = penalties
                .iter()
                .fold(start, |at, &penalty| self.descend(at, penalty));
            (self.height(&end, PENALTIES[2]), end)
        });
        let (height, end) = ends.min_by(|a, b| a.0.total_cmp(&b.0))?;
        height.is_finite().then_some(end)
    }

    fn descend(&self, mut base: Vec<f64>, penalty: f64) -> Vec<f64> {
        let (mut height, mut step) = (self.height(&base, penalty), 1.0 / penalty.sqrt());
        let mut trial = base.clone();
        for _ in 0..STEPS {
            let (lower, point) = self.explore(trial.clone(), step, penalty);
            if lower < height {
                // A move that paid is made again before the next look around.
                trial = point
                    .iter()
                    .zip(&base)
                    .map(|(new, old)| 2.0 * new - old)
                    .collect();
                (height, base) = (lower, point);
            } else if trial != base {
                trial.clone_from(&base);
            } else if step < 1e-7 {
                break;
            } else {
                step /= 4.0;
            }
        }
        base
    }

    /// Takes a step along each axis in turn, where that leads down.
    fn explore(&self, mut point: Vec<f64>, step: f64, penalty: f64) -> (f64, Vec<f64>) {
        let mut height = self.height(&point, penalty);
        for axis in 0..point.len() {
            for offset in [step, -step] {
                let mut moved = point.clone();
                moved[axis] += offset;
                let there = self.height(&moved, penalty);
                if there < height {
                    (height, point) = (there, moved);
                    break;
                }
            }
        }
        (height, point)
    }

    /// The solution of Lagrange's equations near the end of a search, and the constraints that it
    /// solves.
    fn stationary_near(&self, end: &[f64]) -> Option<(Vec<Expr>, Vec<&Side>)> {
        // No enclosure shows that a coordinate is zero, so one that seems to be is held there.
        let (mut unknowns, mut start, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for (variable, &coordinate) in self.variables.iter().zip(end) {
            if coordinate.abs() < BINDING {
                values.push((variable.clone(), Expr::zero()));
            } else {
                unknowns.push(variable.clone());
                start.push(coordinate);
            }
        }

        let binds = |side: &&Side| side.is_equation || self.value(&side.side, end) > Some(-BINDING);
        let varies = |side: &&Side| !side.side.subs_all(&values).is_constant();
        let binding: Vec<&Side> = self.sides.iter().filter(binds).filter(varies).collect();
        let mut terms = vec![self.f.clone()];
        for side in &binding {
            let multiplier = Expr::dummy("lambda", Facts::REAL);
            terms.push(&multiplier * &side.side);
            unknowns.push(multiplier);
            start.push(2.0 * PENALTIES[2] * self.excess(side, end)?);
        }

        if !unknowns.is_empty() {
            let equations = gradient(&add(terms).subs_all(&values), &unknowns).ok()?;
            let start: Vec<Expr> = rationals(&start)?.into_iter().map(Expr::from).collect();
            values.extend(paired(
                &unknowns,
                &system_root_near(&equations, &unknowns, &start).ok()?,
            ));
        }
        Some((
            self.variables.iter().map(|x| x.subs_all(&values)).collect(),
            binding,
        ))
    }

    /// That solution, if it is feasible and as low as the end of the search.
    fn polished(&self, end: &[f64], feasible: &Expr) -> Option<Optimum> {
        // A first pass sharpens the coordinates, which shows those that are zero.
        let rounded = |value: &Expr| {
            Some(
                axiom_numeric::enclose(value, 64)
                    .ok()?
                    .real()?
                    .middle()
                    .to_f64(),
            )
        };
        let sharper: Option<Vec<f64>> = self.stationary_near(end)?.0.iter().map(rounded).collect();
        let start = end
            .iter()
            .zip(sharper?)
            .map(|(&old, new)| if new.abs() < BINDING { 0.0 } else { old });
        let (point, binding) = self.stationary_near(&Vec::from_iter(start))?;

        // The point solves the equation of each binding constraint, which no enclosure could show.
        let is_solved = |part: &Expr| {
            matches!(part.as_call(), Some((Func::LessOrEqual | Func::Equal, _)))
                && binding.iter().any(|side| side.side == difference(part))
        };
        let pairs = paired(&self.variables, &point);
        let domain = Domain::of(&self.f);
        let mut others = conjuncts(feasible)
            .iter()
            .chain(domain.conditions())
            .filter(|p| !is_solved(p));
        let is_feasible = others.all(|part| decide(&part.subs_all(&pairs)) == Some(true));

        let (value, reached) = (self.f.subs_all(&pairs), self.value(&self.f, end)?);
        let is_as_low = rounded(&value)? <= reached + 1e-2 * (1.0 + reached.abs());
        (is_feasible && is_as_low).then(|| Optimum::at(value, vec![point]))
    }
}

fn rationals(point: &[f64]) -> Option<Vec<Number>> {
    let exact = |x: &f64| rug::Rational::from_f64(*x).map(Number::from);
    point.iter().map(exact).collect()
}
