//! Substitutions that apply to any integrand: a part whose derivative divides it, a power of `x`, a
//! linear part.

use axiom_algebra::{Tidy, is_rational, multiplied_out, simplify, tidy};
use axiom_core::{
    Expr, Facts, Kind, Number, UnknownFunction, add, derivative, linear_coefficients, ln, mul,
    notes, pow,
};

use crate::check::may_be_free_of;
use crate::collect::terms;
use crate::fractions::ring_in;
use crate::integrator::Integrator;

/// What is known of a variable that stands for `value` wherever that is real.
pub(crate) fn facts_of(value: &Expr) -> Facts {
    let is_root = value
        .as_power()
        .is_some_and(|(_, exponent)| !exponent.is_integer());
    if value.is_nonnegative() || is_root {
        Facts::POSITIVE
    } else {
        Facts::REAL
    }
}

/// `a/b`, if it is a rational number.
pub(crate) fn ratio(a: &Expr, b: &Expr) -> Option<Number> {
    let quotient = a / b;
    let may_cancel = a.is_sum() || b.is_sum() || quotient.size() > 4;
    match quotient.as_number() {
        None if may_cancel => multiplied_out(&quotient).as_number().cloned(),
        number => number.cloned(),
    }
}

/// The largest expression of which both are whole multiples.
pub(crate) fn common_unit(a: &Expr, b: &Expr) -> Option<Expr> {
    if a.is_zero() {
        Some(b.clone())
    } else if b.is_zero() {
        Some(a.clone())
    } else {
        Some(a / Expr::from(ratio(b, a)?.denominator()))
    }
}

/// Puts `t` for `u`, also in the other powers of the base of `u`.
fn rewritten(expr: &Expr, u: &Expr, t: &Expr) -> Expr {
    let Some((base, exponent)) = u.as_power() else {
        return expr.subs(u, t);
    };
    expr.replace(&mut |node| {
        let (found, power) = node.base_and_exponent();
        if found != base {
            return None;
        }
        Some(pow(t, ratio(&power, exponent).filter(Number::is_integer)?))
    })
}

/// `t = u`, for a part `u` such that `f/u'` is a function of `u`: `x*cos(x^2)` is `cos(t)/2`.
pub(crate) fn derivative_divides(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let parts = inner_functions(f, x);
    let squares: Vec<(Expr, Expr)> = parts
        .iter()
        .filter(|node| node.is_sum())
        .filter_map(|sum| as_square(&sum.split_terms(x).1.split_factors(x).1))
        .collect();
    let is_useful =
        |u: &&Expr| *u != f && u.split_factors(x).0.is_one() && linear_coefficients(u, x).is_none();
    let candidates = squares
        .iter()
        .map(|(root, _)| root)
        .chain(&parts)
        .filter(is_useful);

    let mut changes = Vec::new();
    for u in candidates.take(24) {
        let t = integrator.variable(facts_of(u));
        let Some(slope) = derivative(u, x).ok().filter(|slope| !slope.is_zero()) else {
            continue;
        };
        let f = match squares.iter().find(|(root, _)| root == u) {
            Some((_, square)) => with_square(f, square, &t, x),
            None => f.clone(),
        };
        let forms = [
            rewritten(&(&f / &slope), u, &t),
            rewritten(&f, u, &t) / &slope,
        ];
        let in_t = forms
            .iter()
            .find_map(|g| free_of(g, x).or_else(|| decomposed(g, u, &t, x)));
        if let Some(g) = in_t
            && !g.is_undefined()
        {
            changes.push((g, t, u));
        }
    }

    changes.sort_by_key(|(g, ..)| g.size());
    changes
        .iter()
        .take(3)
        .find_map(|(g, t, u)| integrator.substituted(g, t, u))
}

/// The parts of `f` that vary, the roots of which its radicals are powers, and the derivatives
/// below those of its unknown functions.
fn inner_functions(f: &Expr, x: &Expr) -> Vec<Expr> {
    let as_root = |node: &Expr| {
        let (base, exponent) = node.as_power()?;
        let exponent = exponent.as_number().filter(|number| !number.is_integer())?;
        Some(pow(base, Number::from(exponent.denominator()).recip()))
    };
    let mut parts =
        f.find_all(|node| node.contains(x) && node.as_symbol().is_none() && !node.is_condition());
    parts.extend(parts.clone().iter().filter_map(as_root));
    parts.extend(parts.clone().iter().filter_map(one_order_lower));
    parts
}

/// Writes the factors of `g` that still hold `x` as a rational function of a rational `u`.
fn decomposed(g: &Expr, u: &Expr, t: &Expr, x: &Expr) -> Option<Expr> {
    let (done, left) = g.split_factors(x);
    let mut ring = ring_in(x);
    let inner = ring
        .rational(u)
        .filter(|_| !is_rational(&done, t) && left.is_free_of(t))?;
    let outer = ring.rational(&left)?;
    Some(done * crate::algebraic::as_function_of(&ring, &outer, &inner, t)?)
}

/// `y'` for `y''`, where `y` is an unknown function.
fn one_order_lower(node: &Expr) -> Option<Expr> {
    let Kind::Unknown(function, arguments) = node.kind() else {
        return None;
    };
    let [order @ (1..)] = function.orders[..] else {
        return None;
    };
    Some(Expr::unknown(
        UnknownFunction {
            name: function.name.clone(),
            orders: vec![order - 1],
        },
        arguments.clone(),
    ))
}

/// `(u, u^2)` for a product of even powers, whose root is no part of the expression.
fn as_square(product: &Expr) -> Option<(Expr, Expr)> {
    let half = |factor: &Expr| {
        let (base, exponent) = factor.as_power()?;
        (factor.as_exp().is_some() || exponent.as_number()?.is_even())
            .then(|| pow(base, exponent / 2))
    };
    Some((
        mul(product
            .factors()
            .iter()
            .map(half)
            .collect::<Option<Vec<_>>>()
            .filter(|halves| halves.len() > 1)?),
        product.clone(),
    ))
}

/// Puts `t^2` for `square`.
fn with_square(f: &Expr, square: &Expr, t: &Expr, x: &Expr) -> Expr {
    f.replace(&mut |node| {
        let (constant, varying) = node.split_factors(x);
        (varying == *square).then(|| constant * pow(t, 2))
    })
}

/// A form of `expr` without `x`, if that cancels.
fn free_of(expr: &Expr, x: &Expr) -> Option<Expr> {
    if expr.is_free_of(x) {
        return Some(expr.clone());
    }
    if !may_be_free_of(expr, x) {
        return None;
    }
    let (constant, varying) = expr.split_factors(x);
    let mut form = tidy(&multiplied_out(&varying), Tidy::In(x));
    if form.contains(x) {
        form = simplify(&varying);
    }
    form.is_free_of(x).then(|| constant * form)
}

/// An expression as `x^offset` times a function of `x^step`.
struct Graded {
    offset: Expr,
    step: Expr,
}

/// The largest step that fits: `x^3 + x^7` has the offset 3 and the step 4. Zero fits any step.
fn grade(expr: &Expr, x: &Expr) -> Option<Graded> {
    let parts = || {
        expr.children()
            .iter()
            .map(|child| grade(child, x))
            .collect::<Option<Vec<_>>>()
    };

    let (offset, steps): (Expr, Vec<Expr>) = match expr.kind() {
        _ if expr.is_free_of(x) => (Expr::zero(), Vec::new()),
        Kind::Symbol(_) => (Expr::one(), Vec::new()),
        Kind::Power([base, exponent])
            if exponent.is_free_of(x) && (base == x || exponent.as_i64().is_some()) =>
        {
            let inner = grade(base, x)?;
            (inner.offset * exponent, vec![inner.step])
        }
        Kind::Product(_) => {
            let parts = parts()?;
            let offset = add(parts.iter().map(|part| part.offset.clone()));
            (offset, parts.into_iter().map(|part| part.step).collect())
        }
        _ => {
            // A power of x can be taken out of a sum, but not out of a function.
            let parts = parts()?;
            let offset = if expr.is_sum() {
                parts[0].offset.clone()
            } else {
                Expr::zero()
            };

            let steps = parts
                .into_iter()
                .flat_map(|part| [part.step, part.offset - &offset])
                .collect();
            (offset, steps)
        }
    };

    let step = steps
        .iter()
        .try_fold(Expr::zero(), |step, other| common_unit(&step, other))?;
    Some(Graded { offset, step })
}

/// The function of `t = x^step` that multiplies `x^offset`.
fn in_power(expr: &Expr, x: &Expr, step: &Expr, t: &Expr) -> Option<Expr> {
    let shifted = |part: &Expr, offset: &Expr| {
        Some(in_power(part, x, step, t)? * pow(t, ratio(&(grade(part, x)?.offset - offset), step)?))
    };
    match expr.kind() {
        _ if expr.is_free_of(x) => Some(expr.clone()),
        Kind::Symbol(_) => Some(Expr::one()),
        Kind::Power([base, exponent])
            if exponent.is_free_of(x) && (base == x || exponent.as_i64().is_some()) =>
        {
            Some(pow(in_power(base, x, step, t)?, exponent))
        }
        Kind::Product(factors) => Some(mul(factors
            .iter()
            .map(|factor| in_power(factor, x, step, t))
            .collect::<Option<Vec<_>>>()?)),
        _ => {
            let offset = grade(expr, x)?.offset;
            expr.try_map_children(|child| shifted(child, &offset))
        }
    }
}

/// `t = x^n`, when `x*f` is a function of that.
pub(crate) fn power_of_variable(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let Graded { offset, step } = grade(f, x).filter(|graded| !graded.step.is_zero())?;
    let offset = offset + 1;
    let mut step = match common_unit(&step, &offset) {
        Some(unit) => unit,
        // A symbolic power needs x > 0, where any other power of x is a power of t.
        None if !step.is_integer() => step,
        None => return None,
    };
    if step.looks_negative() != prefers_reciprocal(f, x) {
        step = -step;
    }
    if step.is_one() {
        return None;
    }

    let value = pow(x, &step);
    let t = integrator.variable(facts_of(&value));
    let g = in_power(f, x, &step, &t)? * pow(&t, tidy(&(offset / &step), Tidy::In(x)) - 1) / &step;
    let found = integrator.integrate(&g, &t)?;
    notes::step("substitute", &t, &value);

    let in_x = |term: &Expr| {
        // ln(x^n) stands for n*ln(x) only as a term of its own, where the difference is a constant.
        let (constant, varying) = term.split_factors(&t);
        if varying == ln(&t) {
            return constant * &step * ln(x);
        }
        term.replace(&mut |node| {
            let (base, exponent) = node.base_and_exponent();
            (*base == t).then(|| pow(x, tidy(&(exponent * &step), Tidy::In(x))))
        })
    };
    Some(add(terms(&found, &t).iter().map(in_x)))
}

/// Whether `f` has functions or radicals, and they hold only negative powers of `x`.
fn prefers_reciprocal(f: &Expr, x: &Expr) -> bool {
    let kernels =
        f.find_all(|node| is_kernel(node, x) && node.as_power().is_none_or(|(base, _)| base != x));
    let is_negative_power = |part: &Expr| {
        part.as_power()
            .is_some_and(|(base, exponent)| base == x && exponent.looks_negative())
    };
    !kernels.is_empty()
        && !kernels
            .iter()
            .any(|node| node.subs(x, &(1 / x)).any(&is_negative_power))
}

/// Whether the node is a function or a power that is not rational in `x`.
fn is_kernel(node: &Expr, x: &Expr) -> bool {
    !node.is_sum() && !node.is_product() && !is_rational(node, x)
}

/// `t = a + b*x`, for a linear argument or base that is not `x` itself.
pub(crate) fn linear(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let is_line =
        |node: &Expr| node != x && node.contains(x) && linear_coefficients(node, x).is_some();
    let kernels = f.find_all(|node| is_kernel(node, x));
    let u = kernels
        .iter()
        .flat_map(|kernel| kernel.find_all(is_line))
        .max_by_key(Expr::size)?;
    let (constant, slope) = linear_coefficients(&u, x)?;

    let t = integrator.variable(Facts::REAL);
    let g = f
        .subs(&u, &t)
        .subs(x, &((&t - constant) / &slope))
        .rewrite(&mut |node| {
            (node.is_sum() && is_rational(node, &t) && node.contains(&t))
                .then(|| tidy(node, Tidy::In(&t)))
        });
    let g = g / slope;

    // It is progress only if the kernels have become shorter.
    let length = |kernels: &[Expr]| kernels.iter().map(Expr::leaves).sum::<usize>();
    if length(&g.find_all(|node| is_kernel(node, &t))) >= length(&kernels) {
        return None;
    }
    integrator.substituted(&g, &t, &u)
}
