//! Functions that switch between formulas: each formula is solved on its own, and the switching
//! points are added.

use axiom_algebra::{Domain, Over, checked_call, polynomial_roots, refine};
use axiom_core::{Expr, Func, Result, abs, call, coefficients, formula, linear_coefficients};

use super::{Outcome, Search, relation_differences};
use crate::Span;
use crate::truth::{has_complex_part, point_between, sign_at, sorted};

/// A step function is unfolded into at most this many values.
const MAX_STEPS: i64 = 2000;

impl Search {
    /// The switching functions of the unknown, inner ones first.
    fn switches(&self, expr: &Expr) -> Vec<Expr> {
        use Func::*;
        let is_switch = |function| {
            matches!(
                function,
                Abs | Sign | Heaviside | Min | Max | Piecewise | Floor | Ceil | Mod
            )
        };
        expr.find_all(|node| {
            node.as_call()
                .is_some_and(|(function, _)| is_switch(function))
                && node.contains(&self.x)
        })
    }

    /// The expressions whose zeros are the switching points, and the formulas that hold between
    /// them.
    fn cases(&self, switch: &Expr, whole: &Expr) -> Result<(Vec<Expr>, Vec<Expr>)> {
        let (function, arguments) = switch.as_call().expect("a switch is a call");
        let first = &arguments[0];
        Ok(match function {
            Func::Abs => (vec![first.clone()], vec![first.clone(), -first]),
            Func::Sign => (vec![first.clone()], vec![1.into(), (-1).into(), 0.into()]),
            Func::Heaviside => (vec![first.clone()], vec![1.into(), 0.into()]),
            Func::Min | Func::Max => {
                let pairs = arguments
                    .iter()
                    .enumerate()
                    .flat_map(|(at, a)| arguments[..at].iter().map(move |b| a - b));
                (pairs.collect(), arguments.to_vec())
            }
            Func::Piecewise => {
                let (conditions, values): (Vec<_>, Vec<_>) =
                    arguments.iter().cloned().partition(Expr::is_condition);
                let edges = values
                    .iter()
                    .flat_map(|value| Domain::of(value).conditions().cloned().collect::<Vec<_>>());

                (
                    conditions
                        .into_iter()
                        .chain(edges)
                        .flat_map(|condition| relation_differences(&condition))
                        .collect(),
                    values,
                )
            }
            Func::Mod => (
                Vec::new(),
                vec![formula(
                    "u - v*floor(u/v)",
                    &[("u", first), ("v", &arguments[1])],
                )],
            ),
            _ => {
                let steps = self
                    .steps_of(switch, whole)
                    .ok_or_else(|| self.unsolved(whole))?;
                (steps.iter().map(|step| first - step).collect(), steps)
            }
        })
    }

    /// The values of a floor or ceiling near which `whole` can vanish or change its sign.
    fn steps_of(&self, switch: &Expr, whole: &Expr) -> Option<Vec<Expr>> {
        let argument = &switch.children()[0];
        let mut range = self.range_of(argument);
        let t = self.fresh_unknown();
        let outer = whole.subs(switch, &t);
        if !range.is_bounded() {
            range = if outer.symbols() == [t.clone()]
                && let Some(dense) = coefficients(&outer, &t)
                && dense.len() > 2
            {
                steps_between_roots(&dense)?
            } else {
                self.steps_near_line(&outer, &t, argument)?
            };
        }

        let low = range.low.as_number()?.floor().to_i64()?;
        let high = range.high.as_number()?.floor().to_i64()?;
        (high.checked_sub(low)? <= MAX_STEPS).then(|| (low - 1..=high + 2).map(Expr::int).collect())
    }

    /// A step `t` is within 1 of its `argument`. So if `outer` is linear in it, the step matters
    /// only where `outer` would be small without it.
    fn steps_near_line(&self, outer: &Expr, t: &Expr, argument: &Expr) -> Option<Span> {
        let (rest, slope) = linear_coefficients(outer, t)?;
        let (smooth, slack) = (rest + &slope * argument, call(Func::Abs, [&slope]));
        let bounds =
            [[&smooth, &slack], [&-&slack, &smooth]].map(|sides| call(Func::LessOrEqual, sides));
        let near = call(Func::And, bounds);
        if !self.switches(&near).is_empty() {
            return None;
        }

        let set = crate::solve_real(&near, &self.x)
            .ok()
            .filter(|set| set.index.is_none())?;
        let window = Span::closed(
            set.spans.first()?.low.clone(),
            set.spans.last()?.high.clone(),
        );
        Some(Self::new(&self.x, self.over, &window, &self.index).range_of(argument))
    }

    /// The points where a function of the unknown may switch between formulas.
    pub fn jumps(&mut self, expr: &Expr) -> Result<Vec<Expr>> {
        let mut edges = self.angle_cuts(expr);
        for switch in self.switches(expr) {
            match switch.as_call() {
                Some((Func::Abs | Func::Min | Func::Max, _)) => {}
                Some((Func::Mod, _)) => {
                    return self.jumps(&expr.subs(&switch, &self.cases(&switch, expr)?.1[0]));
                }
                _ => edges.extend(self.cases(&switch, expr)?.0),
            }
        }
        self.edges(&edges)
    }

    /// The expressions at whose zeros `acot` and `atan2` may jump.
    pub(super) fn angle_cuts(&self, expr: &Expr) -> Vec<Expr> {
        let angles =
            expr.find_all(|node| matches!(node.as_call(), Some((Func::Acot | Func::Atan2, _))));
        angles
            .iter()
            .flat_map(|angle| angle.children().to_vec())
            .filter(|part| part.contains(&self.x))
            .collect()
    }

    /// The zeros of expressions that only mark boundaries, so that their plateaus do not count.
    pub(super) fn edges(&mut self, exprs: &[Expr]) -> Result<Vec<Expr>> {
        let had_plateau = self.has_plateau;
        let found = self.zeros_of_all(exprs);
        self.has_plateau = had_plateau;
        found
    }

    /// Solves each case of the innermost switching function, if there is one.
    pub(super) fn by_branches(&mut self, expr: &Expr) -> Outcome {
        let switches = self.switches(expr);
        let Some(switch) = switches.first() else {
            return Ok(None);
        };
        if self.over == Over::Complexes || has_complex_part(switch) {
            return Err(self.unsolved(expr));
        }
        if switches.len() > 3
            && let Some(found) = self.between_corners(expr, &switches)?
        {
            return Ok(Some(found));
        }

        let (edges, formulas) = self.cases(switch, expr)?;
        let mut found = Vec::new();
        for formula in formulas {
            found.extend(
                self.rewritten("take one case", expr, &expr.subs(switch, &formula))?
                    .unwrap_or_default(),
            );
        }
        let is_continuous = matches!(
            switch.as_call(),
            Some((Func::Abs | Func::Min | Func::Max, _))
        );
        if self.has_plateau || !is_continuous {
            found.extend(self.edges(&edges)?);
        }
        Ok(Some(found))
    }

    /// Many absolute values of lines take far fewer patterns of signs than there are.
    fn between_corners(&mut self, expr: &Expr, switches: &[Expr]) -> Outcome {
        let is_line =
            |u: &&Expr| linear_coefficients(u, &self.x).is_some() && u.symbols().len() == 1;
        let lines: Vec<Expr> = switches
            .iter()
            .filter_map(|switch| switch.argument_of(Func::Abs))
            .filter(is_line)
            .cloned()
            .collect();
        if lines.len() < 2 {
            return Ok(None);
        }

        let mut found = sorted(self.edges(&lines)?)?;
        let ends: Vec<Expr> = [-Expr::infinity()]
            .into_iter()
            .chain(found.clone())
            .chain([Expr::infinity()])
            .collect();
        for pair in ends.windows(2) {
            let point = point_between(&pair[0], &pair[1]);
            let signed = |line: &Expr| {
                Ok((
                    abs(line),
                    line * sign_at(line, &self.x, &point)?.map_or(0, |sign| sign as i64),
                ))
            };
            let formula = expr.subs_all(&lines.iter().map(signed).collect::<Result<Vec<_>>>()?);
            found.extend(self.zeros(&refine(&formula).unwrap_or(formula))?);
        }
        Ok(Some(found))
    }
}

/// A polynomial in a step keeps its sign beyond its roots.
fn steps_between_roots(dense: &[Expr]) -> Option<Span> {
    let floor = |(root, _): &(Expr, u32)| {
        checked_call(Func::Floor, std::slice::from_ref(root))
            .ok()?
            .as_i64()
    };
    let roots = polynomial_roots(dense, Over::Reals).ok()?;
    let floors = roots.iter().map(floor).collect::<Option<Vec<_>>>()?;
    let [low, high] =
        [floors.iter().min(), floors.iter().max()].map(|end| end.copied().unwrap_or(0));
    Some(Span::closed(low.into(), high.into()))
}
