//! The interval about its start on which a formula solves an initial-value problem.
//!
//! `(1 - x/2)^2` solves `y' = -sqrt(y), y(0) = 1` only up to 2, and `1/(1 - x)` solves `y' = y^2`
//! only up to 1. Between the points where the formula or the equation is not analytic, one sample
//! tells whether the equation holds. At such a point the solution must be continuous, with its
//! derivatives below the order.

use std::cmp::Ordering;

use axiom_algebra::{compare, is_zero, refine, sort_roots};
use axiom_core::{Condition, Expr, Func, budget, call, notes, nth_derivative};
use axiom_series::{Side, limit};
use axiom_solve::real_zeros;

use super::Problem;
use super::check::with_frozen_steps;

/// Where there are infinitely many such points, those this close to the start are examined.
const REACH: i64 = 10;

/// How far a solution goes on one side of its start.
enum End {
    Unbounded,
    Open(Expr),
    Closed(Expr),
}

/// A step or an impulse, to which the response is built exactly.
fn is_switch(function: Func) -> bool {
    matches!(function, Func::Heaviside | Func::Dirac)
}

/// The expressions at whose zeros one of these may stop being real and analytic.
fn singularities(exprs: &[Expr], x: &Expr) -> Vec<Expr> {
    let mut found = Vec::new();
    for expr in exprs {
        expr.walk(&mut |node| match (node.as_call(), node.as_power()) {
            (Some((function, [a, b])), _) if function.is_relation() => found.push(a - b),
            (Some((function, arguments)), _) if !is_switch(function) => {
                found.extend(function.singularities(arguments))
            }
            (_, Some((base, exponent)))
                if !(exponent.is_integer() && exponent.is_nonnegative()) =>
            {
                found.push(base.clone())
            }
            _ => {}
        });
    }
    found.retain(|edge| edge.contains(x) && !edge.is_nonzero());
    found.sort();
    found.dedup();
    found
}

/// A formula for the solution of a problem.
struct Curve<'a> {
    problem: &'a Problem,
    solution: &'a [Expr],
    /// Each function with its derivatives below the order.
    state: Vec<Expr>,
}

impl Problem {
    /// Notes where the solution holds, if that is not everywhere. Returns `false` if it holds on
    /// no interval that is known.
    pub(super) fn note_validity(&self, solution: &[Expr]) -> bool {
        let Some(curve) = Curve::new(self, solution) else {
            return false;
        };
        let ends = self.point().and_then(|start| {
            let search = || notes::quietly(|| curve.ends(&start));
            budget::attempt(budget::FIND_BREAKPOINTS, search).ok()?
        });

        match ends {
            Some([End::Closed(low), End::Closed(high)]) if low == high => false,
            Some([low, high]) => {
                note_interval(&self.x, low, high);
                true
            }
            None if curve.is_continuous() => {
                if self.point().is_some() {
                    let words = "the solution holds on an interval about its start";
                    let about = solution.iter().chain([&self.x]);
                    notes::condition(Condition::in_words(words, about));
                }
                true
            }
            None => {
                self.note_local();
                self.conditions.is_empty()
            }
        }
    }
}

fn note_interval(x: &Expr, low: End, high: End) {
    let below = match low {
        End::Unbounded => None,
        End::Open(low) => Some(call(Func::Less, [&low, x])),
        End::Closed(low) => Some(low.at_most(x)),
    };
    let above = match high {
        End::Unbounded => None,
        End::Open(high) => Some(call(Func::Less, [x, &high])),
        End::Closed(high) => Some(x.at_most(&high)),
    };
    if below.is_some() || above.is_some() {
        notes::condition(Condition::Holds(call(
            Func::And,
            below.into_iter().chain(above),
        )));
    }
}

impl<'a> Curve<'a> {
    fn new(problem: &'a Problem, solution: &'a [Expr]) -> Option<Self> {
        let mut state = Vec::new();
        let (smooth, steps) = with_frozen_steps(solution);
        for (name, part) in problem.names.iter().zip(&smooth) {
            for order in 0..problem.order_of(name).max(1) {
                let derivative = notes::quietly(|| nth_derivative(part, &problem.x, order as u64));
                state.push(derivative.ok()?.subs_all(&steps));
            }
        }
        Some(Self {
            problem,
            solution,
            state,
        })
    }

    fn may_jump(&self) -> bool {
        let may_jump = |node: &Expr| {
            node.as_call().is_some_and(|(function, _)| {
                (function.may_jump() || function == Func::Piecewise) && !is_switch(function)
            }) && node.contains(&self.problem.x)
        };
        self.state.iter().any(|part| part.any(&may_jump))
    }

    /// Whether it is proved to have no jump, though it may have poles.
    fn is_continuous(&self) -> bool {
        if !self.may_jump() {
            return true;
        }
        let edges = singularities(&self.state, &self.problem.x);
        let has_no_jump = |point: &Expr| match [Side::Left, Side::Right]
            .map(|side| self.state_near(point, side))
        {
            [Some(left), Some(right)] => are_same(&left, &right),
            _ => true,
        };
        notes::quietly(|| {
            self.zeros(&edges, &-Expr::infinity(), &Expr::infinity())
                .is_some_and(|points| points.iter().all(has_no_jump))
        })
    }

    /// The zeros of all the edges in a range, rising.
    fn zeros(&self, edges: &[Expr], low: &Expr, high: &Expr) -> Option<Vec<Expr>> {
        let mut points = Vec::new();
        for edge in edges {
            points.extend(real_zeros(edge, &self.problem.x, low, high).ok()?);
        }
        sort_roots(&mut points);
        points.dedup();
        Some(points)
    }

    /// The lower and the upper end. `None` if they are not found, as where they depend on
    /// parameters.
    fn ends(&self, start: &Expr) -> Option<[End; 2]> {
        let x = &self.problem.x;
        let parts = [self.solution, &self.problem.residuals(self.solution)].concat();
        let edges = singularities(&parts, x);
        if edges.is_empty() {
            return Some([End::Unbounded, End::Unbounded]);
        }
        let has_parameters =
            !start.is_constant() || edges.iter().any(|edge| edge.symbols() != [x.clone()]);
        if has_parameters || parts.iter().any(|part| part.contains(&Expr::i())) {
            return None;
        }

        let (points, is_all) = match self.zeros(&edges, &-Expr::infinity(), &Expr::infinity()) {
            Some(points) => (points, true),
            None => (
                self.zeros(&edges, &(start - REACH), &(start + REACH))?,
                false,
            ),
        };
        let on_side = |order: Ordering| {
            points
                .iter()
                .filter(move |point| compare(point, start) == Some(order))
        };
        Some([
            self.end(
                start,
                on_side(Ordering::Less).rev().collect(),
                is_all,
                Side::Left,
            ),
            self.end(
                start,
                on_side(Ordering::Greater).collect(),
                is_all,
                Side::Right,
            ),
        ])
    }

    /// Walks from the start through the `points` on one side, while the solution holds.
    fn end(&self, start: &Expr, points: Vec<&Expr>, is_all: bool, side: Side) -> End {
        let (direction, back) = if side == Side::Right {
            (1, Side::Left)
        } else {
            (-1, Side::Right)
        };
        if self.may_jump() && !self.leaves_start(start, side) {
            return End::Closed(start.clone());
        }

        let mut reached = start.clone();
        for point in points {
            if !self.holds_between(&reached, point) {
                return End::Closed(reached);
            }
            let Some(arriving) = self.state_near(point, back) else {
                return End::Open(point.clone());
            };
            if !self
                .values_at(point)
                .is_some_and(|values| self.begins_with(&arriving, &values))
                || self.is_vertical(point, back)
            {
                return End::Open(point.clone());
            }
            if !self
                .state_near(point, side)
                .is_some_and(|leaving| are_same(&arriving, &leaving))
            {
                return End::Closed(point.clone());
            }
            reached = point.clone();
        }

        let last = if is_all {
            &reached + direction
        } else {
            start + REACH * direction
        };
        match (self.holds_between(&reached, &last), is_all) {
            (true, true) => End::Unbounded,
            (true, false) => End::Closed(last),
            (false, _) => End::Closed(reached),
        }
    }

    fn holds_between(&self, from: &Expr, to: &Expr) -> bool {
        // The middle is too often a special point.
        self.problem
            .holds_at(self.solution, &(from + (to - from) * 7 / 17))
    }

    /// Whether the conditions are met by the limits on this side, as they need not be at a jump.
    fn leaves_start(&self, start: &Expr, side: Side) -> bool {
        let given = self.problem.names.iter().flat_map(|name| {
            (0..self.problem.order_of(name) as u32)
                .map(move |order| self.problem.given(name, order, start))
        });
        match (
            given.collect::<Option<Vec<_>>>(),
            self.state_near(start, side),
        ) {
            (Some(given), Some(leaving)) => are_same(&given, &leaving),
            _ => false,
        }
    }

    /// The limits of the state, if they are finite.
    fn state_near(&self, point: &Expr, side: Side) -> Option<Vec<Expr>> {
        let finite_limit = |part: &Expr| {
            limit(part, &self.problem.x, point, side)
                .ok()
                .filter(|value| !value.has_infinity())
        };
        self.state.iter().map(finite_limit).collect()
    }

    /// Whether a derivative of the state grows without bound, so that the equation has no meaning.
    fn is_vertical(&self, point: &Expr, side: Side) -> bool {
        let x = &self.problem.x;
        self.state.iter().any(|part| {
            let rate = nth_derivative(part, x, 1).and_then(|rate| limit(&rate, x, point, side));
            rate.is_ok_and(|rate| rate.has_infinity())
        })
    }

    fn values_at(&self, point: &Expr) -> Option<Vec<Expr>> {
        self.solution
            .iter()
            .map(|part| refine(&part.subs(&self.problem.x, point)).ok())
            .collect()
    }

    /// Whether the functions themselves have these values in the `state`.
    fn begins_with(&self, state: &[Expr], values: &[Expr]) -> bool {
        let mut position = 0;
        self.problem.names.iter().zip(values).all(|(name, value)| {
            let own = &state[position];
            position += self.problem.order_of(name).max(1);
            is_zero(&(own - value)) == Some(true)
        })
    }
}

fn are_same(left: &[Expr], right: &[Expr]) -> bool {
    left.iter()
        .zip(right)
        .all(|(a, b)| is_zero(&(a - b)) == Some(true))
}
