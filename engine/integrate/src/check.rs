//! Differentiates an antiderivative back.

use axiom_algebra::is_zero;
use axiom_core::{Expr, Facts, Func, Kind, Number, derivative, pow};
use axiom_numeric::{Evaluator, Failure, Sampler, agree_in_doubles, enclose_quickly, require_real};

use crate::fractions::cancels;
use crate::samples::{Point, parameter_points, points_on_pieces, real_points};

/// Agreement to this many bits at a point counts as a match.
const MATCHING_BITS: u32 = 50;

/// Whether the derivative of `antiderivative` is `f`.
///
/// `Some(false)` is a proof: they differ at a point where `f` is real. `Some(true)` means that the
/// difference cancels, or is enclosed near zero on every piece of the domain. `None` means that no
/// point could be evaluated.
pub(crate) fn differentiates_to(antiderivative: &Expr, f: &Expr, x: &Expr) -> Option<bool> {
    if may_divide_by_zero(antiderivative, x) {
        return None;
    }
    let slope = slope_of(antiderivative, f, x).filter(|slope| !slope.is_undefined())?;
    // The derivatives of abs and sign are those for a real argument.
    let must_be_real = doubtful_abs_arguments(antiderivative, x);
    if slope == *f && must_be_real.is_empty() {
        return Some(true);
    }
    if f.any(&|node| matches!(node.kind(), Kind::Unknown(..))) {
        return cancels(&(slope - f)).then_some(true);
    }

    let samples = parameter_points(&[f, antiderivative], x);
    let rounds = match (f * antiderivative).symbols().len() {
        0 | 1 => 1,
        _ if f.is_real() && antiderivative.is_real() => 2,
        _ => 6,
    };
    let mut has_matched = false;
    for parameters in samples.take(rounds) {
        let mut points = real_points(f, x, &parameters);
        if points.iter().any(|point| is_real_at(f, point)) {
            // The pieces of the antiderivative matter too: it may hold sign(x) where f is smooth.
            let extra = points_on_pieces(&slope, x, &parameters);
            points.extend(extra.into_iter().filter(|point| is_real_at(f, point)));
        } else if has_matched {
            continue;
        }
        points.sort();
        points.dedup();

        for point in points {
            if must_be_real
                .iter()
                .any(|inner| is_complex_at(inner, &point))
            {
                return Some(false);
            }
            // One point at high precision would show a tiny term. At the rest, doubles are enough
            // to show a wrong branch.
            if has_matched && agree_in_doubles(&slope, f, &point) {
                continue;
            }
            match agree_at(&slope, f, &point) {
                Some(false) => return Some(false),
                Some(true) => has_matched = true,
                None => {}
            }
        }
    }
    // Terms that are huge beside their sum, as for `x^100*exp(x)`, leave every enclosure wide.
    (has_matched || must_be_real.is_empty() && cancels(&(slope - f))).then_some(true)
}

/// Whether the antiderivative has a divisor that may be zero in disguise, as
/// `ln(2) + ln(3) - ln(6)` is. The methods take such parts as independent, and the divisor cancels
/// again in the derivative.
fn may_divide_by_zero(antiderivative: &Expr, x: &Expr) -> bool {
    let is_doubtful = |node: &Expr| {
        node.as_power().is_some_and(|(base, exponent)| {
            exponent.is_negative() && !base.is_nonzero() && !base.children().is_empty()
        })
    };
    antiderivative.find_all(is_doubtful).iter().any(|power| {
        let divisor = &power.children()[0];
        is_zero(divisor).unwrap_or_else(|| divisor.is_free_of(x))
    })
}

/// The derivative of an antiderivative of `f`.
///
/// An elliptic or hypergeometric function that is an integral of an elementary one enters only
/// through that derivative, so its own value must cancel. Any number can stand for it, which is far
/// quicker than enclosing it.
fn slope_of(antiderivative: &Expr, f: &Expr, x: &Expr) -> Option<Expr> {
    if !antiderivative.calls(Func::is_higher) || f.calls(Func::is_higher) {
        return derivative(antiderivative, x).ok();
    }
    let calls = antiderivative.find_all(|node| node.is_higher_function() && node.contains(x));

    let (mut named, mut values, mut chain) = (Vec::new(), Vec::new(), Vec::new());
    for (call, index) in calls.iter().zip(0..) {
        let (name, value) = (
            Expr::dummy("F", Facts::COMPLEX),
            Expr::ratio(7 + 3 * index, 5 + index),
        );
        chain.push(defining_derivative(call, &value, x)?);
        named.push((call.clone(), name.clone()));
        values.push((name, value));
    }
    let outer = antiderivative.subs_all(&named);
    let mut slope = derivative(&outer, x).ok()?;
    for ((name, _), inner) in values.iter().zip(chain) {
        slope = slope + derivative(&outer, name).ok()? * inner;
    }
    Some(slope.subs_all(&values))
}

/// The derivative of a call that has this `value`. With a lower parameter `a + 1`, the function
/// `z^a*F/a` is Euler's integral of `z^(a - 1)` times the powers of `1 - z`.
fn defining_derivative(call: &Expr, value: &Expr, x: &Expr) -> Option<Expr> {
    let (a, z, powers) = match call.as_call()? {
        (Func::Hypergeom, [_, p, q, c, z]) => {
            let mut orders = [(p, q), (q, p)].into_iter();
            let (a, b) = orders.find(|(a, _)| cancels(&(c - *a - 1)))?;
            (a, z, pow(1 - z, -b))
        }
        (Func::AppellF1, [a, b1, b2, c, z, w])
            if cancels(&(c - a - 1)) && may_be_free_of(&(z / w), x) =>
        {
            (a, z, pow(1 - z, -b1) * pow(1 - w, -b2))
        }
        _ => {
            return derivative(call, x)
                .ok()
                .filter(|slope| !slope.calls(Func::is_higher));
        }
    };
    Some(a * (powers - value) * derivative(z, x).ok()? / z)
}

fn is_complex_at(expr: &Expr, point: &Point) -> bool {
    enclose_quickly(expr, point, 64).is_ok_and(|value| !value.im.contains_zero())
}

/// The arguments of `abs` and `sign` whose structure does not show them to be real.
pub(crate) fn doubtful_abs_arguments(expr: &Expr, x: &Expr) -> Vec<Expr> {
    let is_doubtful = |node: &Expr| match node.as_call() {
        Some((Func::Abs | Func::Sign, [inner])) => !inner.is_real() && inner.contains(x),
        _ => false,
    };
    expr.find_all(is_doubtful)
        .iter()
        .map(|node| node.children()[0].clone())
        .collect()
}

fn is_real_at(f: &Expr, point: &Point) -> bool {
    f.is_real() || require_real(f, point).is_ok()
}

/// `None` where the point lies on a pole, or the enclosures stay wide.
fn agree_at(slope: &Expr, f: &Expr, point: &Point) -> Option<bool> {
    for bits in [120, 400] {
        let mut evaluator = Evaluator::new(bits).at(point);
        let wanted = evaluator.enclose(f).ok()?;
        match evaluator.enclose(slope) {
            Ok(found) if !found.overlaps(&wanted) => return Some(false),
            Ok(found)
                if found.is_finite()
                    && (&found - &wanted).width()
                        <= (wanted.magnitude() >> MATCHING_BITS).max(&(wanted.width() << 8u32)) =>
            {
                return Some(true);
            }
            Err(Failure::Unsupported) => return None,
            _ => {}
        }
    }
    None
}

/// Whether an expression may be free of `x`: false if it has different values at two points.
pub(crate) fn may_be_free_of(expr: &Expr, x: &Expr) -> bool {
    let Some(mut point) = Sampler::new(expr.symbols()).next() else {
        return true;
    };
    let first = enclose_quickly(expr, &point, 53);
    for (symbol, value) in &mut point {
        if symbol == x {
            *value = &*value * Number::ratio(15, 16);
        }
    }
    let second = enclose_quickly(expr, &point, 53);
    !matches!((first, second), (Ok(a), Ok(b)) if !a.overlaps(&b))
}
