//! Substitutions that apply to any integrand: a part whose derivative divides it, a power of `x`, a linear part.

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
    quotient.as_number().cloned().or_else(|| {
        (a.is_sum() || b.is_sum() || quotient.size() > 4)
            .then(|| multiplied_out(&quotient).as_number().cloned())?
    })
}

/// The largest expression of which both are whole multiples.
pub(crate) fn common_unit(a: &Expr, b: &Expr) -> Option<Expr> {
    match () {
        _ if a.is_zero() => Some(b.clone()),
        _ if b.is_zero() => Some(a.clone()),
        _ => Some(a / Expr::from(ratio(b, a)?.denominator())),
    }
}

/// Puts `t` for `u`, also in the other powers of the base of `u`.
fn rewritten(expr: &Expr, u: &Expr, t: &Expr) -> Expr {
    let Some((base, exponent)) = u.as_power() else {
        return expr.subs(u, t);
    };
    expr.replace(&mut |node| {
        let (found, power) = node.base_and_exponent();
        (found == base).then(|| {
            ratio(&power, exponent)
                .filter(Number::is_integer)
                .map(|count| pow(t, count))
        })?
    })
}

pub(crate) fn derivative_divides(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let mut candidates =
        f.find_all(|node| node.contains(x) && node.as_symbol().is_none() && !node.is_condition());
    candidates.extend(candidates.clone().iter().filter_map(|node| {
        let (base, exponent) = node.as_power()?;
        exponent
            .as_number()
            .filter(|number| !number.is_integer())
            .map(|number| pow(base, Number::from(number.denominator()).recip()))
    }));
    candidates.extend(candidates.clone().iter().filter_map(one_order_lower));
    let squares: Vec<(Expr, Expr)> = candidates
        .iter()
        .filter(|node| node.is_sum())
        .filter_map(|sum| as_square(&sum.split_terms(x).1.split_factors(x).1))
        .collect();
    candidates.splice(0..0, squares.iter().map(|(root, _)| root.clone()));
    let mut changes = Vec::new();
    for u in candidates
        .iter()
        .filter(|u| *u != f && u.split_factors(x).0.is_one() && linear_coefficients(u, x).is_none())
        .take(24)
    {
        let t = integrator.variable(facts_of(u));
        let Some(slope) = derivative(u, x).ok().filter(|slope| !slope.is_zero()) else {
            continue;
        };
        let f = &squares
            .iter()
            .find(|(root, _)| root == u)
            .map_or_else(|| f.clone(), |(_, square)| with_square(f, square, &t, x));
        let in_t = [
            rewritten(&(f / &slope), u, &t),
            rewritten(f, u, &t) / &slope,
        ]
        .into_iter()
        .find_map(|g| free_of(&g, x).or_else(|| decomposed(&g, u, &t, x)));
        changes.extend(in_t.filter(|g| !g.is_undefined()).map(|g| (g, t, u)));
    }
    changes.sort_by_key(|(g, ..)| g.size());
    changes
        .iter()
        .take(3)
        .find_map(|(g, t, u)| integrator.substituted(g, t, u))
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

fn with_square(f: &Expr, square: &Expr, t: &Expr, x: &Expr) -> Expr {
    f.replace(&mut |node| {
        Some(node.split_factors(x))
            .filter(|(_, varying)| varying == square)
            .map(|(constant, _)| constant * pow(t, 2))
    })
}

fn free_of(expr: &Expr, x: &Expr) -> Option<Expr> {
    if expr.is_free_of(x) {
        return Some(expr.clone());
    }
    if !may_be_free_of(expr, x) {
        return None;
    }
    let (constant, varying) = expr.split_factors(x);
    let cancelled =
        Some(tidy(&multiplied_out(&varying), Tidy::In(x))).filter(|form| form.is_free_of(x));
    Some(
        constant
            * cancelled.or_else(|| Some(simplify(&varying)).filter(|form| form.is_free_of(x)))?,
    )
}

/// An expression as `x^offset` times a function of `x^step`.
struct Graded {
    offset: Expr,
    step: Expr,
}

fn grade(expr: &Expr, x: &Expr) -> Option<Graded> {
    let graded = |offset: Expr, step: Expr| Some(Graded { offset, step });
    let parts = || {
        expr.children()
            .iter()
            .map(|child| grade(child, x))
            .collect::<Option<Vec<_>>>()
    };
    let common = |steps: Vec<Expr>| {
        steps
            .iter()
            .try_fold(Expr::zero(), |step, other| common_unit(&step, other))
    };
    match expr.kind() {
        _ if expr.is_free_of(x) => graded(Expr::zero(), Expr::zero()),
        Kind::Symbol(_) => graded(Expr::one(), Expr::zero()),
        Kind::Power([base, exponent])
            if exponent.is_free_of(x) && (base == x || exponent.as_i64().is_some()) =>
        {
            grade(base, x).and_then(|inner| graded(inner.offset * exponent, inner.step))
        }
        Kind::Product(_) => {
            let parts = parts()?;
            graded(
                add(parts.iter().map(|part| part.offset.clone())),
                common(parts.into_iter().map(|part| part.step).collect())?,
            )
        }
        Kind::Sum(_) => {
            let parts = parts()?;
            let first = parts[0].offset.clone();
            graded(
                first.clone(),
                common(
                    parts
                        .into_iter()
                        .flat_map(|part| [part.step, part.offset - &first])
                        .collect(),
                )?,
            )
        }
        _ => graded(
            Expr::zero(),
            common(
                parts()?
                    .into_iter()
                    .flat_map(|part| [part.step, part.offset])
                    .collect(),
            )?,
        ),
    }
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
    // A symbolic power needs x > 0, where any other power of x is a power of t.
    let mut step = common_unit(&step, &offset).or_else(|| (!step.is_integer()).then_some(step))?;
    let inner_powers = f.find_all(|node| {
        !is_rational(node, x)
            && !node.is_sum()
            && !node.is_product()
            && node.as_power().is_none_or(|(base, _)| base != x)
    });
    let is_reciprocal = !inner_powers.is_empty()
        && inner_powers.iter().all(|node| {
            !node.subs(x, &(1 / x)).any(&|part| {
                part.as_power()
                    .is_some_and(|(base, exponent)| base == x && exponent.looks_negative())
            })
        });
    if step.looks_negative() != is_reciprocal {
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
    // ln(x^n) stands for n*ln(x) only as a term of its own, where the difference is a constant.
    let term = |term: &Expr| match term.split_factors(&t) {
        (constant, varying) if varying == ln(&t) => constant * &step * ln(x),
        _ => term.replace(&mut |node| {
            Some(pow(
                x,
                tidy(
                    &(Some(node.base_and_exponent())
                        .filter(|(base, _)| **base == t)?
                        .1
                        * &step),
                    Tidy::In(x),
                ),
            ))
        }),
    };
    Some(add(terms(&found, &t).iter().map(term)))
}

/// `t = a + b*x`, for a linear argument or base that is not `x` itself.
pub(crate) fn linear(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let kernels = f.find_all(|node| !node.is_sum() && !node.is_product() && !is_rational(node, x));
    let inner = kernels.iter().flat_map(|kernel| {
        kernel.find_all(|node| {
            node != x && node.contains(x) && linear_coefficients(node, x).is_some()
        })
    });
    let u = inner.max_by_key(Expr::size)?;
    let (constant, slope) = linear_coefficients(&u, x)?;
    let t = integrator.variable(Facts::REAL);
    let g = f
        .subs(&u, &t)
        .subs(x, &((&t - constant) / &slope))
        .rewrite(&mut |node| {
            (node.is_sum() && is_rational(node, &t) && node.contains(&t))
                .then(|| tidy(node, Tidy::In(&t)))
        })
        / slope;
    let inside = |expr: &Expr, variable: &Expr| {
        expr.find_all(|node| !node.is_sum() && !node.is_product() && !is_rational(node, variable))
            .iter()
            .map(Expr::leaves)
            .sum::<usize>()
    };
    (inside(&g, &t) < inside(f, x)).then(|| integrator.substituted(&g, &t, &u))?
}
