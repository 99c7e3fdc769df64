//! The pieces on which a formula is analytic, with a point on each.
//!
//! An analytic function that vanishes on part of a piece vanishes on all of it, so an identity has
//! to be sampled once on every piece, and on every boundary between two. The boundaries of
//! `abs(x - y) + abs(y - 5)` are the zeros of `x - y` and `y - 5`. Eliminating `y` gives `x - 5`, so
//! `x` is taken below, at and above 5, and for each of these `y` is taken on and between `x` and 5.
//! Source: the projection and lifting of Collins's cylindrical algebraic decomposition, 1975.
//!
//! Boundaries that never end count as found only if they repeat with a period.

use axiom_algebra::polynomial::{Polynomial, PolynomialPair};
use axiom_algebra::{checked_call, factor_list};
use axiom_core::{Expr, Facts, Func, Number, budget, call, mul, notes, real_and_imaginary};
use axiom_numeric::enclose;

use super::{Point, Region, inside};
use crate::{RealSet, Span, period, point_between, solve_real_within};

const MOST_POINTS: usize = 800;
const MOST_EQUATIONS: usize = 64;

/// What was found of the pieces of a formula.
#[derive(Default)]
pub struct Pieces {
    /// Points of the region, on the pieces and on their boundaries.
    pub points: Vec<Point>,
    /// Whether some piece may have no point.
    pub has_gaps: bool,
}

impl Region {
    /// A point on each piece of `subject`. Variables that shape no piece stay near `base`.
    pub fn pieces(&self, subject: &Expr, base: &Point) -> Pieces {
        let mut search = Search::default();
        search.visit(subject, false);
        if search.equations.is_empty() {
            return search.finish(Vec::new());
        }

        // A piece may meet the region only in part.
        for condition in &self.conditions {
            if !matches!(condition.as_call(), Some((Func::NotEqual, _))) {
                search.visit(condition, false);
            }
        }
        let signed = self
            .variables
            .iter()
            .filter(|x| x.is_nonnegative() || x.is_nonpositive());
        search.equations.extend(signed.cloned());

        // The solver is given variables of which nothing is assumed.
        let stand_ins: Point = base
            .iter()
            .map(|(x, _)| (x.clone(), Expr::dummy("x", Facts::REAL)))
            .collect();
        let mut equations = std::mem::take(&mut search.equations);
        for equation in &mut equations {
            *equation = equation.subs_all(&stand_ins);
        }
        let levels = search.project(equations, &stand_ins);

        let mut rows: Vec<Point> = vec![Vec::new()];
        for (((x, start), (_, stand_in)), equations) in base.iter().zip(&stand_ins).zip(&levels) {
            let mut longer = Vec::new();
            for row in &rows {
                let ends = search.zeros(equations, stand_in, row);
                for value in samples(&ends, x, start) {
                    longer.push([&row[..], &[(stand_in.clone(), value)]].concat());
                }
                if longer.len() > MOST_POINTS {
                    search.has_gaps = true;
                    break;
                }
            }
            longer.truncate(2 * MOST_POINTS);
            rows = longer;
        }

        let named = |row: Point| {
            let pairs = base.iter().zip(row);
            pairs
                .map(|((x, _), (_, value))| (x.clone(), value))
                .collect()
        };
        let points = rows.into_iter().map(named);
        search.finish(points.filter(|point| self.admits(point)).collect())
    }
}

/// The expressions at whose zeros a call inside `subject` jumps or bends.
pub fn breakpoint_equations(subject: &Expr) -> Vec<Expr> {
    let mut found = Vec::new();
    subject.walk(&mut |part| match part.as_call() {
        Some((function, [left, right])) if function.is_relation() => found.push(left - right),
        Some((function, arguments)) => found.extend(function.breakpoints(arguments)),
        None => {}
    });
    found.retain(|equation| !equation.is_constant());
    found
}

#[derive(Default)]
struct Search {
    /// Their zeros are the boundaries.
    equations: Vec<Expr>,
    has_gaps: bool,
}

impl Search {
    fn finish(self, points: Vec<Point>) -> Pieces {
        Pieces {
            points,
            has_gaps: self.has_gaps,
        }
    }

    /// Gathers the equations. A pole parts no pieces by itself, but does inside a function that has
    /// branches, as in `atan(1/x)`.
    fn visit(&mut self, part: &Expr, counts_poles: bool) {
        if part.is_constant() {
            return;
        }
        let (mut found, mut pole, mut has_branches) = (Vec::new(), None, false);
        let mut arguments = part.children();
        match (part.as_power(), part.as_call()) {
            (Some((base, _)), _) if base.is_positive() => {}
            (Some((base, exponent)), _) if !exponent.is_integer() => {
                (found, has_branches, arguments) = (vec![base.clone()], true, &arguments[..1])
            }
            (Some((base, exponent)), _) if !exponent.is_positive() => pole = Some(base.clone()),
            (_, Some((function, [left, right]))) if function.is_relation() => {
                (found, has_branches) = (vec![left - right], true)
            }
            (_, Some((function, _))) => {
                pole = function.pole_divisor(arguments);
                found = function.singularities(arguments);
                let is_inverse =
                    function.is_inverse_trigonometric() || function.is_inverse_hyperbolic();
                let is_plain_pole = found.len() == 1 && pole.is_some() && !is_inverse;
                if is_plain_pole {
                    found.clear();
                }
                has_branches = is_inverse || !found.is_empty();
            }
            _ => {}
        }

        if counts_poles {
            found.extend(pole);
        }
        if !arguments.iter().any(is_complex) {
            self.equations.extend(found);
        } else if has_branches && part.argument_of(Func::Abs).is_none() {
            // Branch cuts lie along the axes.
            for argument in arguments {
                match real_and_imaginary(argument) {
                    Some((re, im)) if !is_complex(&re) && !is_complex(&im) => {
                        self.equations.extend([re, im])
                    }
                    _ => self.has_gaps = true,
                }
            }
        }
        for child in part.children() {
            self.visit(child, counts_poles || has_branches);
        }
    }

    /// For each variable, the equations in it and the earlier ones.
    fn project(&mut self, mut equations: Vec<Expr>, variables: &Point) -> Vec<Vec<Expr>> {
        let mut levels = Vec::new();
        for (_, x) in variables.iter().rev() {
            let (own, others): (Vec<Expr>, _) = self
                .simplest_factors(equations)
                .into_iter()
                .partition(|equation| equation.contains(x));
            equations = others;
            if own.iter().any(|equation| equation.symbols().len() > 1) {
                match budget::attempt(budget::FIND_BREAKPOINTS, || projection(&own, x)) {
                    Ok(Some(projected)) => equations.extend(projected),
                    _ => self.has_gaps = true,
                }
            }
            levels.push(own);
        }
        levels.reverse();
        levels
    }

    /// The irreducible factors of every formula that the equations take on some piece.
    fn simplest_factors(&mut self, mut open: Vec<Expr>) -> Vec<Expr> {
        let mut found = Vec::new();
        for _ in 0..16 * MOST_EQUATIONS {
            let Some(equation) = open.pop() else { break };
            let choices = equation.find_all(|node| !alternatives(node).is_empty());
            if let Some(choice) = choices.first() {
                let options = alternatives(choice);
                open.extend(options.iter().map(|option| equation.subs(choice, option)));
            } else if !equation.is_constant() && !equation.is_undefined() {
                let factors = factor_list(&equation).1.into_iter();
                found.extend(factors.filter(|(_, times)| *times > 0).map(|pair| pair.0));
            }
        }

        found.retain(|factor| !factor.is_constant() && !factor.is_nonzero());
        found.sort();
        found.dedup();
        self.has_gaps |= !open.is_empty() || found.len() > MOST_EQUATIONS;
        found.truncate(MOST_EQUATIONS);
        found
    }

    /// The zeros in `x`, rising. Of periodic ones, two periods on each side of 0 and of the others.
    fn zeros(&mut self, equations: &[Expr], x: &Expr, others: &Point) -> Vec<Expr> {
        let (mut found, mut periodic) = (Vec::new(), Vec::new());
        for equation in equations.iter().map(|equation| equation.subs_all(others)) {
            if equation.is_free_of(x) {
                continue;
            }
            let smooth = without_steps(&equation);
            if smooth.is_free_of(x) || period(&smooth, x).is_some() {
                periodic.push(equation);
                continue;
            }
            let everywhere = zeros_within(&equation, x, &Span::whole_line());
            self.has_gaps |= everywhere.is_none() || smooth != equation;
            let near = |radius: i64| zeros_within(&equation, x, &around(&0.into(), &radius.into()));
            let zeros = everywhere.or_else(|| near(10)).or_else(|| near(1));
            found.extend(zeros.unwrap_or_default());
        }

        if !periodic.is_empty() {
            let smooth = periodic.iter().map(without_steps);
            let common = period(&mul(smooth.filter(|part| part.contains(x))), x);
            self.has_gaps |= common.is_none();
            let radius = common.map_or(10.into(), |common| common * 2);
            let centres: Vec<Expr> = found.iter().cloned().chain([Expr::zero()]).collect();
            for equation in periodic.iter().filter(|part| !is_step_function(part, x)) {
                for centre in &centres {
                    let Some(zeros) = zeros_within(equation, x, &around(centre, &radius)) else {
                        self.has_gaps = true;
                        break;
                    };
                    found.extend(zeros);
                }
            }
        }

        let mut ordered: Vec<(Number, Expr)> = Vec::new();
        for zero in found {
            let value = enclose(&zero, 256).ok();
            match value.and_then(|value| value.re.middle().to_rational()) {
                Some(middle) => ordered.push((middle.into(), zero)),
                None => self.has_gaps = true,
            }
        }
        ordered.sort();
        ordered.dedup();
        ordered.into_iter().map(|(_, zero)| zero).collect()
    }
}

fn is_complex(expr: &Expr) -> bool {
    !expr.is_real() && (expr.contains(&Expr::i()) || !expr.symbols().iter().all(Expr::is_real))
}

/// The formulas among which a call chooses, if they are finitely many.
fn alternatives(node: &Expr) -> Vec<Expr> {
    match node.as_call() {
        _ if node.is_constant() => Vec::new(),
        Some((Func::Abs, [u])) if !is_complex(u) => vec![u.clone(), -u],
        Some((Func::Sign, [u])) if !is_complex(u) => [-1, 0, 1].map(Expr::int).into(),
        Some((Func::Heaviside, _)) => [0, 1].map(Expr::int).into(),
        Some((Func::Min | Func::Max | Func::Piecewise, parts)) => {
            let values = parts.iter().filter(|part| !part.is_condition());
            values.cloned().collect()
        }
        _ => Vec::new(),
    }
}

/// Equations in the other variables, between whose zeros those in `x` neither meet nor vanish.
fn projection(equations: &[Expr], x: &Expr) -> Option<Vec<Expr>> {
    let mut found = Vec::new();
    for (index, equation) in equations.iter().enumerate() {
        let polynomial = Polynomial::new(equation, x).ok()?;
        let coefficients = polynomial.coefficients();
        if !coefficients.last()?.is_constant() {
            found.extend(coefficients);
        }
        found.extend(polynomial.discriminant());
        for earlier in &equations[..index] {
            found.push(PolynomialPair::new(equation, earlier, x).ok()?.resultant());
        }
    }
    Some(found)
}

/// The expression with `floor(u)` and `ceil(u)` taken as `u`, which has the same periods.
fn without_steps(expr: &Expr) -> Expr {
    expr.replace(&mut |node| match node.as_call()? {
        (Func::Floor | Func::Ceil, [u]) => Some(without_steps(u)),
        _ => None,
    })
}

/// Whether `x` appears only inside `floor` and `ceil`, whose own steps are then the only
/// boundaries.
fn is_step_function(expr: &Expr, x: &Expr) -> bool {
    matches!(expr.as_call(), Some((Func::Floor | Func::Ceil, _)))
        || expr != x && expr.children().iter().all(|part| is_step_function(part, x))
}

fn around(centre: &Expr, radius: &Expr) -> Span {
    Span::closed(centre - radius, centre + radius)
}

/// The ends of the intervals on which an expression is zero, if they are finitely many.
fn zeros_within(equation: &Expr, x: &Expr, window: &Span) -> Option<Vec<Expr>> {
    let condition = call(Func::Equal, [equation, &Expr::zero()]);
    let solve = || notes::quietly(|| solve_real_within(&condition, x, window));
    let RealSet { spans, index: None } = budget::attempt(budget::FIND_BREAKPOINTS, solve)
        .ok()?
        .ok()?
    else {
        return None;
    };
    let ends = spans.into_iter().flat_map(|span| [span.low, span.high]);
    Some(ends.filter(|end| !end.is_infinite()).collect())
}

/// Values for `x` on and between the ends. Those between are not simple, lest they be zeros by
/// chance.
fn samples(ends: &[Expr], x: &Expr, start: &Expr) -> Vec<Expr> {
    if ends.is_empty() {
        let scale = if x.is_integer() { 1 } else { 19 };
        return vec![start + start * 7 / scale];
    }
    if x.is_integer() {
        let floor = |end: &Expr| checked_call(Func::Floor, std::slice::from_ref(end)).ok();
        let neighbours = |floor: Expr| [-1, 0, 1, 2].map(|step| &floor + step);
        return ends.iter().filter_map(floor).flat_map(neighbours).collect();
    }

    let bounds = [&[-Expr::infinity()], ends, &[Expr::infinity()]].concat();
    let between = bounds.windows(2).filter_map(|pair| {
        let simple = inside(&pair[0], &pair[1])?;
        Some((point_between(&simple, &pair[1]) * 7 + simple * 12) / 19)
    });
    between.chain(ends.iter().cloned()).collect()
}
