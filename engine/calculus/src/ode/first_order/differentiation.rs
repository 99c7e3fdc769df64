//! Equations that are easier to solve for `x` or `y` than for `p = y'`: those of Clairaut,
//! d'Alembert and Lagrange.
//!
//! Differentiating `y = g(x, p)` gives `p = g_x + g_p*p'`, an equation between `x` and `p` alone.
//! It is linear in `x` for d'Alembert's `y = x*a(p) + b(p)`. Its first integral and the equation
//! itself describe the solutions, with `p` as the parameter unless that can be eliminated.
//!
//! Source: Kamke, sections A 4.14 to 4.19.

use axiom_algebra::{normal, simplify};
use axiom_core::{Expr, Facts, budget, linear_coefficients};
use axiom_solve::untested_zeros;

use super::{Field, MAX_BRANCH_LEAVES, level_curves};
use crate::formal::slope;
use crate::ode::{Equation, Found};

/// An equation between `y - x*p` and `p` holds on straight lines.
pub(super) fn clairaut(equation: &Equation) -> Option<Vec<Found>> {
    let (x, y, p) = (&equation.x, &equation.jets[0], &equation.jets[1]);
    let (constant, offset) = (&equation.constants[0], Expr::dummy("w", Facts::REAL));
    let line = |offset: &Expr| Found::Explicit(x * constant + offset.subs(p, constant));

    let moved = normal(&equation.expr.subs(y, &(x * p + &offset)));
    let (relation, varying) = axiom_algebra::factor(&moved).split_factors(x);
    if varying.contains(&offset) || varying.contains(p) {
        return None;
    }
    let offsets = roots(&relation, &offset)?;
    Some(offsets.iter().map(line).collect())
}

/// `branches` are the values of `y'`, if the equation could be solved for that.
pub(super) fn solve(equation: &Equation, branches: &[Expr]) -> Option<Vec<Found>> {
    let (x, y, p) = (&equation.x, &equation.jets[0], &equation.jets[1]);
    if linear_coefficients(&equation.expr, p).is_some() {
        return None;
    }

    let with_formula = |solved: &Expr, other: &Expr, g: &Expr| {
        let rate = if solved == y { p.clone() } else { 1 / p };
        let f = normal(&(slope(g, p)? / (rate - slope(g, other)?)));
        let conserved = Field::new(f.defined().ok()?, p, other).first_integral()?;
        let relation = &conserved - &equation.constants[0];

        let eliminated = || {
            let value = |rate: &Expr| match g.subs(p, rate) {
                g if solved == y => Some(vec![simplify(&g)]),
                g => roots(&(g - x), y),
            };
            let curves: Vec<_> = roots(&relation, p)?
                .iter()
                .map(value)
                .collect::<Option<_>>()?;
            Some(curves.concat().into_iter().map(Found::Explicit).collect())
        };
        let implicit = || {
            let curves = |f: &Expr| level_curves(equation, &conserved.subs(p, f));
            let found: Vec<_> = branches.iter().map(curves).collect::<Option<_>>()?;
            (!found.is_empty()).then(|| found.concat())
        };
        let parametric = || {
            let curve = |own: &Expr| {
                let rest = simplify(&g.subs(other, own));
                let own = own.clone();
                Found::Parametric(if solved == y {
                    [own, rest]
                } else {
                    [rest, own]
                })
            };
            Some(roots(&relation, other)?.iter().map(curve).collect())
        };
        eliminated().or_else(implicit).or_else(parametric)
    };

    let mut ways: Vec<_> = [(y, x), (x, y)]
        .into_iter()
        .filter_map(|(solved, other)| Some((solved, other, roots(&equation.expr, solved)?)))
        .collect();
    ways.sort_by_key(|(.., formulas)| formulas.len());
    ways.iter().find_map(|(solved, other, formulas)| {
        let found = formulas.iter().map(|g| with_formula(solved, other, g));
        Some(found.collect::<Option<Vec<Vec<Found>>>>()?.concat())
    })
}

/// Candidates for the zeros, if there are some and they are short.
fn roots(expr: &Expr, unknown: &Expr) -> Option<Vec<Expr>> {
    if expr.is_free_of(unknown) {
        return None;
    }
    let search = || untested_zeros(expr, unknown, &[0]);
    let roots = budget::attempt(budget::EXPLICIT_SOLUTION, search)
        .ok()?
        .ok()?;
    let is_short = |root: &Expr| root.leaves() <= MAX_BRANCH_LEAVES;
    (!roots.is_empty() && roots.iter().all(is_short)).then_some(roots)
}
