//! Cuts a range at the points where an expression may have a pole, a corner, a branch point or a
//! jump.

use std::cmp::Ordering;

use axiom_algebra::{Tidy, checked_call, is_rational, is_zero, refine, tidy};
use axiom_core::{
    Error, Expr, Facts, Func, Result, abs, add, call, cos, derivative, distribute, floor, formula,
    linear_coefficients, notes, pow, real_and_imaginary, sin, sqrt,
};
use axiom_numeric::{Evaluator, Interval};
use axiom_solve::real_zeros;

use super::order::{compare, is_nonnegative, sign};
use super::{Problem, between, has_no_dummy};
use crate::fractions::{Polynomial, ring_in, try_sum};
use crate::piecewise::{on_branch, switch_of};

const MAX_PIECES: usize = 400;

/// The real zeros from `from` to `to`, in no order. It fails unless they are all found, and may add
/// harmless extras.
pub(crate) fn zeros(expr: &Expr, x: &Expr, from: &Expr, to: &Expr) -> Result<Vec<Expr>> {
    let zeros_of = |part: &Expr| zeros(part, x, from, to);
    if expr.is_nonzero() || expr.is_free_of(x) {
        return Ok(Vec::new());
    }
    if expr.is_product() {
        return Ok(expr
            .factors()
            .iter()
            .map(zeros_of)
            .collect::<Result<Vec<_>>>()?
            .concat());
    }
    if expr.as_power().is_some() || expr.argument_of(Func::Abs).is_some() {
        return zeros_of(&expr.children()[0]);
    }

    let has_i = expr.contains(&Expr::i());
    if !has_i && let Some((constant, slope)) = linear_coefficients(expr, x) {
        return Ok(vec![-constant / slope]);
    }
    if is_constant_in_sign(expr, x, from, to) {
        return Ok(Vec::new());
    }
    if has_i {
        let (re, im) = real_and_imaginary(expr).ok_or_else(|| not_located(expr))?;
        if [&re, &im]
            .iter()
            .any(|part| part.is_free_of(x) && is_zero(part) == Some(false))
        {
            return Ok(Vec::new());
        }
        return zeros_of(if im.contains(x) { &im } else { &re });
    }

    let found = if expr.symbols().len() > 1 {
        zeros_with_parameters(expr, x, from, to)
    } else if from.is_constant() && to.is_constant() {
        notes::quietly(|| real_zeros(expr, x, from, to)).ok()
    } else {
        notes::quietly(|| real_zeros(expr, x, &-Expr::infinity(), &Expr::infinity())).ok()
    };
    found
        .or_else(|| is_monotone_to_zero(expr, x, from, to).then(Vec::new))
        .or_else(|| is_taken_to_keep_its_sign(expr, x).then(Vec::new))
        .ok_or_else(|| not_located(expr))
}

/// Whether `expr` is zero at one end of the range and monotone on it, as `cos(x) - cos(a)` is from
/// 0 to an `a` below pi.
fn is_monotone_to_zero(expr: &Expr, x: &Expr, from: &Expr, to: &Expr) -> bool {
    let is_smooth = !expr.any(&|node| node.contains(x) && !critical(node, x).is_empty());
    let vanishes = |end: &&Expr| !end.is_infinite() && is_zero(&expr.subs(x, end)) == Some(true);
    is_smooth
        && [from, to].iter().any(vanishes)
        && derivative(expr, x).is_ok_and(|slope| is_constant_in_sign(&slope, x, from, to))
}

/// The least and the greatest value, in some order, of an expression that is linear in one sine or
/// cosine or in the square of one.
fn extremes(expr: &Expr) -> Vec<[Expr; 2]> {
    let sinusoids = expr.find_all(|node| {
        matches!(node.as_call(), Some((Func::Sin | Func::Cos, _))) && node.is_real()
    });
    let of = |sinusoid: &Expr| {
        if let Some((mean, swing)) = linear_coefficients(expr, sinusoid) {
            return Some([&mean + &swing, mean - swing]);
        }
        let (angle, square) = (&sinusoid.children()[0], Expr::dummy("square", Facts::REAL));
        let squares = [
            (pow(sin(angle), 2), square.clone()),
            (pow(cos(angle), 2), 1 - &square),
        ];
        let (least, rise) = linear_coefficients(&expr.subs_all(&squares), &square)?;
        Some([&least + rise, least].map(|end| distribute(&end)))
    };
    sinusoids.iter().filter_map(of).collect()
}

/// Where one extreme has a known sign, the other is assumed to have it too, and that becomes a
/// condition. So `1 - m*sin(x)^2` has no zero if `m < 1`.
fn is_taken_to_keep_its_sign(expr: &Expr, x: &Expr) -> bool {
    let condition = |[a, b]: [Expr; 2]| match (sign(&a), sign(&b)) {
        _ if a.contains(x) || b.contains(x) => None,
        (Some(known), None) => Some(b * known as i64),
        (None, Some(known)) => Some(a * known as i64),
        _ => None,
    };
    let mut open = extremes(expr).into_iter().filter_map(condition);
    let Some(open) = open.find(|open| !open.is_constant() && has_no_dummy(open)) else {
        return false;
    };
    notes::condition(open.positive());
    notes::assume(open.positive());
    true
}

/// For a rational function whose factors are linear, quadratic or of one sign in the range.
fn zeros_with_parameters(expr: &Expr, x: &Expr, from: &Expr, to: &Expr) -> Option<Vec<Expr>> {
    let mut ring = ring_in(x);
    let (numerator, _) = ring.rational(expr)?.to_fraction(0);
    let roots = |(factor, _): &(Polynomial, u32)| {
        let [c, b] = [0, 1].map(|degree| ring.short_factors(&factor.coefficient(degree)));
        let discriminant = tidy(&(pow(&b, 2) / 4 - &c), Tidy::Constant);
        match (factor.degree(), sign(&discriminant)) {
            (1, _) => Some(vec![-c]),
            (2, Some(Ordering::Less)) => Some(Vec::new()),
            (2, Some(_)) => Some(
                [1, -1]
                    .map(|side| side * sqrt(&discriminant) - &b / 2)
                    .to_vec(),
            ),
            _ => is_constant_in_sign(&ring.primitive(factor).1, x, from, to).then(Vec::new),
        }
    };

    Some(
        numerator
            .factor()
            .iter()
            .map(roots)
            .collect::<Option<Vec<_>>>()?
            .concat(),
    )
}

fn not_located(expr: &Expr) -> Error {
    Error::unsolved(format!(
        "could not locate the zeros of {expr}, where the integral may break down"
    ))
}

/// True only if `expr` is proved to have no zero strictly inside the range.
fn is_constant_in_sign(expr: &Expr, x: &Expr, from: &Expr, to: &Expr) -> bool {
    notes::quietly(|| {
        let bounded = if compare(from, to) == Some(Ordering::Less) {
            between(x, from, to)
        } else {
            x.clone()
        };
        let inside = expr.subs(x, &bounded);
        // All six functions are positive on the first quarter turn, and the sine on the second too.
        let is_positive = |function: Func, angle: &Expr| {
            let end = Expr::pi() / if function == Func::Sin { 1 } else { 2 };
            let is_inside = sign(angle) == Some(Ordering::Greater)
                && compare(angle, &end) == Some(Ordering::Less);
            // The sign test does not chain the variable's bound with one that is assumed of it.
            let is_range_inside = || is_nonnegative(from) && is_nonnegative(&(&end - to));
            is_inside || *angle == bounded && bounded != *x && is_range_inside()
        };
        let whole = inside.clone();
        let inside = inside.replace(&mut |node| match node.as_call()? {
            (function, [angle]) if function.is_trigonometric() && is_positive(function, angle) => {
                Some(Expr::dummy("positive", Facts::POSITIVE))
            }
            _ => None,
        });
        let strict_sign = |expr: &Expr| sign(expr).filter(|sign| sign.is_ne());

        let keeps_sign = |ends: &[Expr; 2]| {
            let [high, low] = ends.each_ref().map(strict_sign);
            high.is_some() && high == low
        };
        strict_sign(&inside).is_some()
            || [&inside, &whole]
                .into_iter()
                .flat_map(extremes)
                .any(|ends| keeps_sign(&ends))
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
        _ if is_continuous_elliptic(function, arguments, x) => Vec::new(),
        _ if function.is_higher() => function.singularities(arguments),
        _ => switch_of(node).into_iter().collect(),
    }
}

/// Legendre's first two integrals are continuous in a real amplitude, also where their root vanishes.
pub(super) fn is_continuous_elliptic(function: Func, arguments: &[Expr], x: &Expr) -> bool {
    matches!((function, arguments), (Func::EllipticF | Func::IncompleteE, [phi, m])
        if phi.is_real() && m.is_free_of(x) && !m.is_one())
}

/// The points strictly inside the range, in order, with its two ends.
pub(super) fn cuts(expr: &Expr, problem: &Problem) -> Result<Vec<Expr>> {
    let Problem { x, from, to, .. } = problem;
    let mut points = vec![from.clone(), to.clone()];
    for critical in &critical_expressions(expr, x) {
        let roots = zeros(critical, x, from, to)
            .or_else(|error| integer_crossings(critical, problem).ok_or(error))?;
        for root in roots {
            if is_inside(&root, from, to)? {
                insert_in_order(&mut points, root)?;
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

/// The expressions at whose zeros any part of `expr` may stop being smooth.
fn critical_expressions(expr: &Expr, x: &Expr) -> Vec<Expr> {
    let nodes = expr.find_all(|node| node.contains(x));
    let mut found: Vec<Expr> = nodes.iter().flat_map(|node| critical(node, x)).collect();
    found.sort();
    found.dedup();

    // The logarithms in a sum over roots break at those roots.
    for root_sum in expr.find_all(|node| matches!(node.as_call(), Some((Func::RootSum, _)))) {
        if let [polynomial, root, _] = root_sum.children() {
            found.retain(|critical| critical.is_free_of(root));
            found.push(polynomial.subs(root, x));
        }
    }
    found
}

fn insert_in_order(points: &mut Vec<Expr>, new: Expr) -> Result<()> {
    let order = |point: &Expr| {
        compare(point, &new)
            .ok_or_else(|| Error::unsolved(format!("could not compare {point} with {new}")))
    };
    let orders = points.iter().map(order).collect::<Result<Vec<_>>>()?;
    if !orders.contains(&Ordering::Equal) {
        points.insert(orders.iter().filter(|order| order.is_lt()).count(), new);
    }
    Ok(())
}

/// The zeros of `sin(pi*u)`, as the points where `u` is each integer in its range.
fn integer_crossings(sinusoid: &Expr, Problem { x, from, to, .. }: &Problem) -> Option<Vec<Expr>> {
    let u = distribute(&(sinusoid.split_factors(x).1.argument_of(Func::Sin)? / Expr::pi()));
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

/// A point that cannot be placed against a symbolic bound is assumed to be outside, and that
/// becomes a condition.
fn is_inside(point: &Expr, from: &Expr, to: &Expr) -> Result<bool> {
    let above = |bound: &Expr| is_nonnegative(&(point - bound));
    let below = |bound: &Expr| is_nonnegative(&(bound - point));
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

    // The point is taken to be on the same side of both bounds.
    let is_above = above(from) && !below(from) || above(to) && !below(to);
    let is_placed = |bound: &Expr| if is_above { above(bound) } else { below(bound) };
    let open: Vec<&Expr> = [from, to]
        .into_iter()
        .filter(|bound| !is_placed(bound))
        .collect();
    let is_between = ((from - point) / (to - point)).is_negative();
    if is_between
        || open
            .iter()
            .any(|bound| bound.is_constant() || !has_no_dummy(bound))
        || !has_no_dummy(point)
    {
        let message = format!("could not tell whether {point} lies between {from} and {to}");
        return Err(Error::unsolved(message).with_hint("state it first with assume"));
    }

    for bound in open {
        let text = if is_above { "b < p" } else { "p < b" };
        let relation = formula(text, &[("b", bound), ("p", point)]);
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

    /// The expression with each corner or step replaced by the branch that it follows on this
    /// range, which has no cut.
    pub(super) fn smoothed(&self, expr: &Expr) -> Result<Expr> {
        let (x, point) = (&self.x, self.inner_point());
        let mut expr = expr.rewrite(
            &mut |node| match node.as_call().filter(|_| node.contains(x))? {
                (Func::Mod, [a, b]) => Some(a - b * floor(a / b)),
                (Func::Surd, [u, degree]) => Some(pow(abs(u), 1 / degree) * call(Func::Sign, [u])),
                _ => None,
            },
        );
        let has_branches = |node: &Expr| {
            let is_step = matches!(node.as_call(), Some((Func::Floor | Func::Ceil, _)));
            node.contains(x) && (is_step || switch_of(node).is_some())
        };

        while let Some(node) = expr.find_all(has_branches).first() {
            let unknown = || Error::unsolved(format!("could not tell which branch {node} takes"));
            let next = if let Some(switch) = switch_of(node) {
                let side = sign(&refine(&switch.subs(x, &point))?).filter(|sign| sign.is_ne());
                on_branch(&expr, &switch, side.ok_or_else(unknown)? as i64)
            } else {
                let (step, arguments) = node.as_call().ok_or_else(unknown)?;
                expr.subs(node, &checked_call(step, &[arguments[0].subs(x, &point)])?)
            };
            if next == expr {
                return Err(unknown());
            }
            expr = next;
        }
        expr.defined()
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
pub(super) fn impulses(problem: &Problem) -> Result<(Expr, Expr)> {
    let has_impulse = |expr: &Expr| expr.calls(|function| function == Func::Dirac);
    if !has_impulse(&problem.f) {
        return Ok((Expr::zero(), problem.f.clone()));
    }
    let (with, without): (Vec<_>, Vec<_>) = distribute(&problem.f)
        .terms()
        .iter()
        .cloned()
        .partition(has_impulse);
    let Some(total) = try_sum(&with, |term| integral_of_impulse(term, problem)) else {
        return Err(Error::unsolved(
            "an impulse must have a linear argument, and lie strictly inside or outside the range",
        ));
    };
    Ok((total, add(without)))
}

/// The sifting property: the other factors are taken at the impulse, if that is inside the range.
fn integral_of_impulse(term: &Expr, Problem { x, from, to, .. }: &Problem) -> Option<Expr> {
    let impulse = term.factors().iter().find(|factor| {
        factor
            .argument_of(Func::Dirac)
            .is_some_and(|inner| is_rational(inner, x))
    })?;
    let (constant, slope) = linear_coefficients(&impulse.children()[0], x)?;
    let root = -constant / &slope;

    let side = |end: &Expr| {
        if end.is_infinite() {
            sign(end)
        } else {
            compare(end, &root).filter(|order| order.is_ne())
        }
    };
    if side(from)? == side(to)? {
        return Some(Expr::zero());
    }
    let direction = side(to)? as i64;
    refine(&((term / impulse).subs(x, &root) * direction / abs(&slope))).ok()
}
