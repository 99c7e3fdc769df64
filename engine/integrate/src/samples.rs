//! Points at which an integrand is real, with at least one on each piece of its domain.
//!
//! The pieces end at the real roots of the polynomials under radicals, logarithms and the like.
//! Where those are not polynomials, a spread of points of many sizes stands in.

use axiom_algebra::is_rational;
use axiom_core::{Expr, Facts, Func, Number, asin, memo, notes};
use axiom_numeric::{Evaluator, Failure, Interval, Sampler, enclose_quickly, require_real};
use axiom_poly::{RootInterval, ZPoly};

use crate::fractions::ring_in;

pub(crate) type Point = Vec<(Expr, Number)>;

/// In units of 1/256.
const SPREAD: [i64; 16] = [
    107, -173, 331, -571, 929, -1103, 1319, -37, 29, -353, 613, -911, 1501, -1483, 2111, -2909,
];

/// Allowed values of `x`, with the parameters fixed, whether or not `f` is real there.
pub(crate) fn points_on_pieces(f: &Expr, x: &Expr, parameters: &Point) -> Vec<Point> {
    let mut values = between_breaks(f, x, parameters);
    let is_plain = !f.any(&|node| {
        is_branching(node) && node.children().iter().any(|child| !is_rational(child, x))
    });
    values.extend(
        SPREAD[..if is_plain { 2 } else { 16 }]
            .iter()
            .map(|&value| Number::ratio(value, 256)),
    );
    let assumptions: Vec<Expr> = notes::assumptions()
        .into_iter()
        .filter(|assumption| assumption.contains(x))
        .collect();
    let allowed = |value: &Number| {
        Expr::from(value)
            .facts()
            .implies(x.facts().or(Facts::POSITIVE.and(Facts::NEGATIVE)))
    };

    let points = values.into_iter().filter(allowed).map(|value| {
        parameters
            .iter()
            .cloned()
            .chain([(x.clone(), value)])
            .collect::<Point>()
    });
    points
        .filter(|point| {
            assumptions
                .iter()
                .all(|assumption| Evaluator::real(64).at(point).holds(assumption) != Some(false))
        })
        .collect()
}

/// The points at which every part of `f` is real, or all the points if there is none.
pub(crate) fn real_points(f: &Expr, x: &Expr, parameters: &Point) -> Vec<Point> {
    let points = points_on_pieces(f, x, parameters);
    if f.is_real() {
        return points;
    }
    let is_real = |point: &&Point| require_real(f, point) != Err(Failure::NotReal);
    let real: Vec<Point> = points.iter().filter(is_real).cloned().collect();
    if real.is_empty() { points } else { real }
}

/// Values for every symbol but `x`.
pub(crate) fn parameter_points(
    expressions: &[&Expr],
    x: &Expr,
) -> impl Iterator<Item = Point> + use<> {
    let symbols = expressions
        .iter()
        .flat_map(|expr| expr.symbols())
        .filter(|symbol| symbol != x)
        .collect();
    let x = x.clone();
    Sampler::new(symbols).map(move |point| {
        point
            .into_iter()
            .filter(|(symbol, _)| *symbol != x)
            .collect()
    })
}

/// The values of `expr` at the real points of `f`, for typical parameters. `None` if one of them is
/// not real.
pub(crate) fn values_on_domain(expr: &Expr, f: &Expr, x: &Expr) -> Option<Vec<Interval>> {
    let rounds = if expr.symbols().len().max(f.symbols().len()) > 1 {
        4
    } else {
        1
    };
    let points = parameter_points(&[f, expr], x)
        .take(rounds)
        .flat_map(|parameters| {
            let mut points = points_on_pieces(f, x, &parameters);
            // An arcsine has breaks where its argument is -1, 0 or 1.
            points.extend(points_on_pieces(&asin(expr), x, &parameters));
            points.retain(|point| f.is_real() || require_real(f, point).is_ok());
            points
        });
    let values = points.filter_map(|point| enclose_quickly(expr, &point, 64).ok());
    values
        .filter(|value| value.im.is_zero() || !value.im.contains_zero())
        .map(|value| value.real().cloned())
        .collect()
}

/// `expr` or its negative, whichever is positive on more of the real domain of `f`.
pub(crate) fn positive_form(expr: &Expr, f: &Expr, x: &Expr) -> Expr {
    if expr.is_nonnegative() {
        return expr.clone();
    }
    let balance: i32 = values_on_domain(expr, f, x)
        .iter()
        .flatten()
        .map(|value| value.sign().map_or(0, |sign| sign as i32))
        .sum();
    if balance < 0 { -expr } else { expr.clone() }
}

/// Whether the node may stop being real or smooth for some real argument.
fn is_branching(node: &Expr) -> bool {
    match node.as_power() {
        Some((base, exponent)) => !exponent.is_integer() && !base.is_positive(),
        None => node.as_call().is_some_and(|(function, _)| {
            !function.is_trigonometric()
                && !function.is_hyperbolic()
                && !matches!(function, Func::Atan | Func::Asinh | Func::Erf | Func::Erfi)
        }),
    }
}

/// A value of `x` between each two points where a branching function of `f` breaks, and beyond
/// them.
fn between_breaks(f: &Expr, x: &Expr, parameters: &Point) -> Vec<Number> {
    let fixed: Vec<(Expr, Expr)> = parameters
        .iter()
        .map(|(symbol, value)| (symbol.clone(), value.into()))
        .collect();

    let mut breaks = Vec::new();
    for node in f.find_all(|node| is_branching(node) && node.contains(x)) {
        let has_unit_edges = node.as_call().is_some_and(|(function, _)| {
            function.is_inverse_trigonometric() || function.is_inverse_hyperbolic()
        });
        let levels: &[i64] = if has_unit_edges { &[0, 1, -1] } else { &[0] };
        for argument in node.children() {
            if argument.contains(x) && is_rational(argument, x) {
                let argument = argument.subs_all(&fixed).replace(&mut nearby_number);
                breaks.extend(levels.iter().flat_map(|&level| {
                    memo::remembered(&[&argument - level, x.clone()], zeros_and_poles)
                }));
            }
        }
    }
    breaks.sort();
    breaks.dedup_by(|a, b| (&*a - &*b).abs() < Number::ratio(1, 1 << 20));

    let (Some(first), Some(last)) = (breaks.first(), breaks.last()) else {
        return Vec::new();
    };
    // Uneven fractions avoid the special points, such as the middle.
    let inner = breaks
        .windows(2)
        .map(|pair| &pair[0] + (&pair[1] - &pair[0]) * Number::ratio(27, 64));
    inner
        .chain([first - Number::ratio(45, 64), last + Number::ratio(53, 64)])
        .collect()
}

/// Approximately, the real zeros and poles of a rational function with rational coefficients.
fn zeros_and_poles([rational, x]: &[Expr; 2]) -> Vec<Number> {
    let Some(fraction) = ring_in(x)
        .rational(rational)
        .filter(|fraction| !fraction.is_zero())
    else {
        return Vec::new();
    };
    [fraction.numerator(), fraction.denominator()]
        .into_iter()
        .filter(|part| !part.is_constant())
        .filter_map(|part| part.to_univariate(0))
        .flat_map(|polynomial| approximate_roots(&polynomial))
        .collect()
}

/// A rational close to a real constant that is not a number already.
fn nearby_number(part: &Expr) -> Option<Expr> {
    if !part.is_constant() || part.as_number().is_some() {
        return None;
    }
    let range = Evaluator::new(40).enclose_real(part).ok()?;
    Some(range.lo.to_rational()?.into())
}

fn approximate_roots(polynomial: &ZPoly) -> Vec<Number> {
    const BITS: u32 = 24;
    let roots = |(part, _): &(ZPoly, u32)| match part.coefficients() {
        [b, a] => vec![-Number::from(b.clone()) / Number::from(a.clone())],
        [c, b, a] => {
            let discriminant = b.clone().square() - a.clone() * c * 4u32;
            if discriminant.is_negative() {
                return Vec::new();
            }
            let root = Number::from((discriminant << (2 * BITS)).sqrt()) / (1i64 << BITS);
            [-&root, root]
                .map(|root| (root - Number::from(b.clone())) / Number::from(a.clone()) / 2)
                .into()
        }
        _ => {
            let refined = |mut root: RootInterval| {
                part.refine_root(&mut root, BITS);
                root.low
            };
            part.real_roots().into_iter().map(refined).collect()
        }
    };
    polynomial.factor().1.iter().flat_map(roots).collect()
}
