//! Cuts a range at the points where an expression may have a pole, a corner, a branch point or a jump.

use std::cmp::Ordering;

use axiom_algebra::{Tidy, checked_call, is_rational, is_zero, refine, tidy};
use axiom_core::{
    Error, Expr, Facts, Func, Result, abs, add, call, cos, distribute, floor, formula,
    linear_coefficients, notes, pow, real_and_imaginary, sin, sqrt,
};
use axiom_numeric::{Evaluator, Interval};

use super::order::{compare, is_nonnegative, sign};
use super::{Problem, between};
use crate::fractions::{Polynomial, ring_in};
use crate::piecewise::{on_branch, switch_of};

const MAX_PIECES: usize = 400;

/// The real zeros from `from` to `to`, in no order. It fails unless they are all found, and may add harmless extras.
pub(crate) fn zeros(expr: &Expr, x: &Expr, from: &Expr, to: &Expr) -> Result<Vec<Expr>> {
    if expr.is_nonzero() || expr.is_free_of(x) {
        return Ok(Vec::new());
    }
    if expr.is_product()
        || expr.as_power().is_some()
        || matches!(expr.as_call(), Some((Func::Abs, _)))
    {
        let parts = if expr.is_product() {
            expr.children()
        } else {
            &expr.children()[..1]
        };
        return Ok(parts
            .iter()
            .map(|part| zeros(part, x, from, to))
            .collect::<Result<Vec<_>>>()?
            .concat());
    }
    if let Some((constant, slope)) =
        linear_coefficients(expr, x).filter(|_| expr.is_free_of(&Expr::i()))
    {
        return Ok(vec![-constant / slope]);
    }
    if is_constant_in_sign(expr, x, from, to) {
        return Ok(Vec::new());
    }
    if expr.contains(&Expr::i()) {
        let (re, im) = real_and_imaginary(expr).ok_or_else(|| not_located(expr))?;
        return if [&re, &im]
            .iter()
            .any(|part| part.is_free_of(x) && is_zero(part) == Some(false))
        {
            Ok(Vec::new())
        } else {
            zeros(if im.contains(x) { &im } else { &re }, x, from, to)
        };
    }
    if expr.symbols().len() == 1 {
        let [from, to] = if from.is_constant() && to.is_constant() {
            [from.clone(), to.clone()]
        } else {
            [-Expr::infinity(), Expr::infinity()]
        };
        return notes::quietly(|| axiom_solve::real_zeros(expr, x, &from, &to))
            .map_err(|_| not_located(expr));
    }
    let mut ring = ring_in(x);
    let numerator = ring
        .rational(expr)
        .ok_or_else(|| not_located(expr))?
        .to_fraction(0)
        .0;
    let roots = |(factor, _): &(Polynomial, u32)| {
        let [c, b] = [0, 1].map(|degree| ring.short_factors(&factor.coefficient(degree)));
        let discriminant = tidy(&(pow(&b, 2) / 4 - &c), Tidy::Constant);
        match (factor.degree(), sign(&discriminant)) {
            (1, _) => Ok(vec![-c]),
            (2, Some(Ordering::Less)) => Ok(Vec::new()),
            (2, Some(_)) => Ok([1, -1]
                .map(|direction| direction * sqrt(&discriminant) - &b / 2)
                .to_vec()),
            _ if is_constant_in_sign(&ring.primitive(factor).1, x, from, to) => Ok(Vec::new()),
            _ => Err(not_located(expr)),
        }
    };
    Ok(numerator
        .factor()
        .iter()
        .map(roots)
        .collect::<Result<Vec<_>>>()?
        .concat())
}

fn not_located(expr: &Expr) -> Error {
    Error::unsolved(format!(
        "could not locate the zeros of {expr}, where the integral may break down"
    ))
}

fn is_constant_in_sign(expr: &Expr, x: &Expr, from: &Expr, to: &Expr) -> bool {
    notes::quietly(|| {
        let inside = if compare(from, to) == Some(Ordering::Less) {
            expr.subs(x, &between(x, from, to))
        } else {
            expr.clone()
        };
        // A sine or cosine has a known sign on the first quarter turn.
        let is_in_quadrant = |angle: &Expr| {
            sign(angle) == Some(Ordering::Greater)
                && compare(angle, &(Expr::pi() / 2)) == Some(Ordering::Less)
        };
        let inside = inside.replace(&mut |node| match node.as_call()? {
            (function, [angle]) if function.is_trigonometric() && is_in_quadrant(angle) => {
                Some(Expr::dummy("wave", Facts::POSITIVE))
            }
            _ => None,
        });
        let strict_sign = |expr: &Expr| sign(expr).filter(|sign| sign.is_ne());
        // Linear in one sine or cosine, it lies between its values at -1 and 1.
        let waves = inside.find_all(|node| {
            matches!(node.as_call(), Some((Func::Sin | Func::Cos, _))) && node.is_real()
        });
        let at_extremes = |wave: &Expr| {
            linear_coefficients(&inside, wave)
                .map(|(mean, swing)| [&mean + &swing, mean - swing].map(|end| strict_sign(&end)))
        };
        strict_sign(&inside).is_some()
            || waves
                .iter()
                .filter_map(at_extremes)
                .any(|[high, low]| high.is_some() && high == low)
    })
}

/// The expressions at whose zeros this node may stop being smooth.
fn critical(node: &Expr, x: &Expr) -> Vec<Expr> {
    use Func::*;
    if let Some((base, exponent)) = node.as_power() {
        return if exponent.is_integer() && exponent.is_positive() {
            Vec::new()
        } else {
            vec![base.clone()]
        };
    }
    let Some((function, arguments)) = node.as_call().filter(|_| node.contains(x)) else {
        return Vec::new();
    };
    let u = &arguments[arguments.len() - 1];
    match function {
        Tan | Sec => vec![cos(u)],
        Cot | Csc => vec![sin(u)],
        Asin | Acos | Acosh | Atanh => vec![u - 1, u + 1],
        Asec | Acsc | Acoth | Asech | Li => vec![u - 1, u + 1, u.clone()],
        Polylog | Zeta => vec![u - 1],
        Ln | Acot | Acsch | Coth | Csch | Ei | Ci | Chi | UpperGamma | BesselY | BesselK
        | BesselJ | BesselI | Dirac => vec![u.clone()],
        Surd | Atan2 | Arg => vec![arguments[0].clone()],
        Gamma | Digamma | Polygamma if !u.is_positive() => vec![u.clone(), sin(Expr::pi() * u)],
        Factorial if !u.is_nonnegative() => vec![sin(Expr::pi() * u)],
        Min | Max => arguments
            .iter()
            .flat_map(|a| arguments.iter().filter(move |b| a < *b).map(move |b| a - b))
            .collect(),
        Floor | Ceil => vec![sin(Expr::pi() * u)],
        Mod => vec![sin(Expr::pi() * &arguments[0] / u)],
        _ => switch_of(node).into_iter().collect(),
    }
}

/// The points strictly inside the range, in order, with its two ends.
pub(super) fn cuts(expr: &Expr, problem: &Problem) -> Result<Vec<Expr>> {
    let Problem { x, from, to, .. } = problem;
    let mut points = vec![from.clone(), to.clone()];
    let mut expressions: Vec<Expr> = expr
        .find_all(|node| node.contains(x))
        .iter()
        .flat_map(|node| critical(node, x))
        .collect();
    expressions.sort();
    expressions.dedup();
    for root_sum in expr.find_all(|node| matches!(node.as_call(), Some((Func::RootSum, _)))) {
        let [polynomial, root, _] = root_sum.children() else {
            continue;
        };
        expressions.retain(|critical| critical.is_free_of(root));
        expressions.push(polynomial.subs(root, x));
    }
    for expression in &expressions {
        for root in zeros(expression, x, from, to)
            .or_else(|error| integer_crossings(expression, problem).ok_or(error))?
        {
            if is_inside(&root, from, to)? {
                let order = |point: &Expr| {
                    compare(point, &root).ok_or_else(|| {
                        Error::unsolved(format!("could not compare {point} with {root}"))
                    })
                };
                let orders = points.iter().map(order).collect::<Result<Vec<_>>>()?;
                if !orders.contains(&Ordering::Equal) {
                    points.insert(orders.iter().filter(|order| order.is_lt()).count(), root);
                }
            }
        }
        if points.len() > MAX_PIECES {
            return Err(Error::limit(format!(
                "the integrand has more than {MAX_PIECES} poles, corners or jumps in this range"
            )));
        }
    }
    Ok(points)
}

/// The zeros of `sin(pi*u)`, as the points where `u` is each integer in its range.
fn integer_crossings(wave: &Expr, Problem { x, from, to, .. }: &Problem) -> Option<Vec<Expr>> {
    let u = distribute(&(wave.split_factors(x).1.argument_of(Func::Sin)? / Expr::pi()));
    let [low, high] = [from, to].map(|end| Evaluator::new(64).enclose_real(end).ok());
    let range: Interval = Evaluator::real(64)
        .with(x, low?.hull(&high?))
        .enclose_real(&u)
        .ok()
        .filter(|range| range.width() < MAX_PIECES as f64)?;
    let levels = range.lo.to_integer()?.to_i64()? - 1..=range.hi.to_integer()?.to_i64()? + 1;
    Some(
        levels
            .map(|level| zeros(&(&u - level), x, from, to).ok())
            .collect::<Option<Vec<_>>>()?
            .concat(),
    )
}

/// A point that cannot be placed against a symbolic bound is assumed to be outside, and that becomes a condition.
fn is_inside(point: &Expr, from: &Expr, to: &Expr) -> Result<bool> {
    let (above, below) = (
        |bound: &Expr| is_nonnegative(&(point - bound)),
        |bound: &Expr| is_nonnegative(&(bound - point)),
    );
    let is_ordered = compare(from, to) == Some(Ordering::Less);
    if below(from) && (is_ordered || below(to)) || above(to) && (is_ordered || above(from)) {
        return Ok(false);
    }
    if is_ordered
        && compare(point, from) == Some(Ordering::Greater)
        && compare(point, to) == Some(Ordering::Less)
    {
        return Ok(true);
    }
    let is_users = |bound: &Expr| {
        bound
            .symbols()
            .iter()
            .all(|symbol| symbol.as_symbol().is_some_and(|symbol| symbol.serial == 0))
    };
    let (text, open): (_, Vec<&Expr>) = match above(from) && !below(from) || above(to) && !below(to)
    {
        true => (
            "b < p",
            [from, to]
                .into_iter()
                .filter(|bound| !above(bound))
                .collect(),
        ),
        false => (
            "p < b",
            [from, to]
                .into_iter()
                .filter(|bound| !below(bound))
                .collect(),
        ),
    };
    if open
        .iter()
        .any(|bound| bound.is_constant() || !is_users(bound))
        || !is_users(point)
    {
        return Err(Error::unsolved(format!(
            "could not tell whether {point} lies between {from} and {to}"
        ))
        .with_hint("state it first with assume"));
    }
    for relation in open
        .into_iter()
        .map(|bound| formula(text, &[("b", bound), ("p", point)]))
    {
        notes::condition(&relation);
        notes::assume(relation);
    }
    Ok(false)
}

impl Problem {
    /// A point strictly inside the range.
    pub(super) fn inner_point(&self) -> Expr {
        match (self.from.is_infinite(), self.to.is_infinite()) {
            (true, true) => Expr::ratio(3, 7),
            (true, false) => &self.to - 1,
            (false, true) => &self.from + 1,
            (false, false) => (4 * &self.from + 3 * &self.to) / 7,
        }
    }

    /// The expression with each corner or step replaced by the branch that it follows on this range, which has no cut.
    pub(super) fn smoothed(&self, expr: &Expr) -> Result<Expr> {
        let (x, point) = (&self.x, self.inner_point());
        let mut expr = expr.rewrite(
            &mut |node| match node.as_call().filter(|_| node.contains(x))? {
                (Func::Mod, [a, b]) => Some(a - b * floor(a / b)),
                (Func::Surd, [u, degree]) => Some(pow(abs(u), 1 / degree) * call(Func::Sign, [u])),
                _ => None,
            },
        );
        loop {
            let is_step =
                |node: &Expr| matches!(node.as_call(), Some((Func::Floor | Func::Ceil, _)));
            let Some(node) = expr
                .find_all(|node| node.contains(x) && (is_step(node) || switch_of(node).is_some()))
                .into_iter()
                .next()
            else {
                return expr.defined();
            };
            let unknown = || Error::unsolved(format!("could not tell which branch {node} takes"));
            let next = match switch_of(&node) {
                Some(switch) => on_branch(
                    &expr,
                    &switch,
                    sign(&refine(&switch.subs(x, &point))?)
                        .filter(|sign| sign.is_ne())
                        .ok_or_else(unknown)? as i64,
                ),
                None => expr.subs(
                    &node,
                    &checked_call(
                        node.as_call().ok_or_else(unknown)?.0,
                        &[node.children()[0].subs(x, &point)],
                    )?,
                ),
            };
            if next == expr {
                return Err(unknown());
            }
            expr = next;
        }
    }
}

/// The problem on each range between two cuts, where its integrand is smooth.
pub(super) fn pieces(problem: &Problem) -> Result<Vec<Problem>> {
    let piece = |ends: &[Expr]| {
        let piece = Problem {
            from: ends[0].clone(),
            to: ends[1].clone(),
            ..problem.clone()
        };
        Ok(Problem {
            f: piece.smoothed(&problem.f)?,
            ..piece
        })
    };
    cuts(&problem.f, problem)?.windows(2).map(piece).collect()
}

/// The share of the terms that hold a Dirac impulse, and the other terms.
pub(super) fn impulses(Problem { f, x, from, to, .. }: &Problem) -> Result<(Expr, Expr)> {
    if !f.calls(|function| function == Func::Dirac) {
        return Ok((Expr::zero(), f.clone()));
    }
    let (with, without): (Vec<_>, Vec<_>) = distribute(f)
        .terms()
        .iter()
        .cloned()
        .partition(|term| term.calls(|function| function == Func::Dirac));
    let share = |term: &Expr| {
        let impulse = term.factors().iter().find(|factor| {
            factor
                .argument_of(Func::Dirac)
                .is_some_and(|inner| is_rational(inner, x))
        })?;
        let (constant, slope) = linear_coefficients(&impulse.children()[0], x)?;
        let root = -constant / &slope;
        let weight = || refine(&((term / impulse).subs(x, &root) / abs(&slope))).ok();
        let place = |end: &Expr| {
            if end.is_infinite() {
                sign(end)
            } else {
                compare(end, &root).filter(|order| order.is_ne())
            }
        };
        if place(from)? == place(to)? {
            Some(Expr::zero())
        } else {
            weight()
        }
    };
    let shares = with.iter().map(share).collect::<Option<Vec<_>>>();
    Ok((
        add(shares.ok_or_else(|| {
            Error::unsolved("an impulse must have a linear argument, and lie strictly inside or outside the range")
        })?),
        add(without),
    ))
}
