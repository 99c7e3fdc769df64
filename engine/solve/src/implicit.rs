//! Proofs that a constant is zero, when it holds a root that has no closed form.
//!
//! Such a root has no normal form, but it remembers its equation. If `r` is the zero of
//! `cos(t) - t`, then `cos(r)^2 - r^2` is zero because the equation divides it. Where division does
//! not show it, a change of sign may: the value, as a function of the root, has a zero close by,
//! and the root is the only candidate there. Enclosures only ever show that a number is not zero.

use std::any::Any;

use axiom_algebra::{
    Over, Ring, as_exponentials, as_logarithms, as_sines_and_cosines, numerator_denominator,
    polynomial_roots, simplest_in, vanishes_in_normal_form,
};
use axiom_core::{
    Expr, Facts, Func, Kind, Number, add, budget, call, coefficients, derivative, exp,
    linear_coefficients, notes, pow,
};
use axiom_numeric::{Evaluator, Interval, enclose};
use rug::Float;

use crate::candidates::Search;
use crate::{Span, family_index, numeric, system};

const BITS: u32 = 192;
const MAX_DEPTH: usize = 4;

/// The number inside a node, if it is a computed one of this type.
pub(crate) fn computed_as<T: Any>(node: &Expr) -> Option<&T> {
    let Kind::Computed(number) = node.kind() else {
        return None;
    };
    (&**number as &dyn Any).downcast_ref()
}

/// Whether a node is a root with no closed form.
pub(crate) fn is_implicit(node: &Expr) -> bool {
    match node.kind() {
        Kind::Computed(_) | Kind::Call(Func::LambertW, _) => true,
        Kind::Call(Func::Re, parts) => matches!(parts[0].kind(), Kind::Computed(_)),
        _ => false,
    }
}

/// Whether a node is a logarithm, or an inverse trigonometric or hyperbolic function. It is a root
/// of an equation too, though it has a name.
pub(crate) fn is_inverse(node: &Expr) -> bool {
    node.as_call().is_some_and(|(function, _)| {
        function == Func::Ln
            || function.is_inverse_trigonometric()
            || function.is_inverse_hyperbolic()
    })
}

/// Gathers the roots that are not inside another.
fn gather_roots(value: &Expr, found: &mut Vec<Expr>) {
    if !is_implicit(value) {
        for child in value.children() {
            gather_roots(child, found);
        }
    } else if !found.contains(value) {
        found.push(value.clone());
    }
}

/// An expression in `t` that is zero at the root.
fn equation_of(root: &Expr, t: &Expr) -> Option<Expr> {
    match root.kind() {
        Kind::Call(Func::LambertW, arguments) => Some(t * exp(t) - &arguments[0]),
        Kind::Call(Func::Ln, arguments) => Some(exp(t) - &arguments[0]),
        Kind::Call(function, arguments) if is_inverse(root) => {
            Some(call(function.inverse()?, [t]) - &arguments[0])
        }
        Kind::Power([base, exponent]) => {
            let (count, degree) = exponent.as_number()?.small()?;
            Some(pow(t, degree) - pow(base, count))
        }
        Kind::Computed(number) => match number.defining_polynomial() {
            Some(dense) => {
                let terms = dense.iter().zip(0i64..);
                Some(add(terms.map(|(c, k)| Expr::from(c.clone()) * pow(t, k))))
            }
            None => numeric::equation_of(root, t),
        },
        _ => None,
    }
}

fn real_enclosure(value: &Expr) -> Option<Interval> {
    enclose(value, BITS).ok()?.real().cloned()
}

fn is_apart_from_zero(value: &Expr) -> bool {
    enclose(value, BITS).is_ok_and(|value| !value.contains_zero())
}

/// A variable that stands for the root.
fn variable_for(root: &Expr) -> Expr {
    let is_real = real_enclosure(root).is_some();
    Expr::dummy("t", if is_real { Facts::REAL } else { Facts::COMPLEX })
}

/// True only with a proof that the constant is zero.
pub(crate) fn vanishes(value: &Expr) -> bool {
    notes::quietly(|| is_proved_zero(value, 0))
}

fn is_proved_zero(value: &Expr, depth: usize) -> bool {
    budget::charge(100);
    if value.is_zero() {
        return true;
    }
    // An enclosure also shows that every part has a value.
    if depth > MAX_DEPTH || !enclose(value, BITS).is_ok_and(|value| value.contains_zero()) {
        return false;
    }
    match value.kind() {
        Kind::Product(factors) => return factors.iter().any(|part| is_proved_zero(part, depth)),
        Kind::Power([base, _]) => return is_proved_zero(base, depth),
        _ => {}
    }

    let mut roots = Vec::new();
    gather_roots(value, &mut roots);
    if system::vanishes_at_solution(value) || roots.iter().any(|root| by_division(value, root)) {
        return true;
    }
    if let Some(merged) = with_fewer_roots(value, &roots, depth) {
        return is_proved_zero(&merged, depth);
    }
    if budget::attempt(budget::QUICK_NORMAL_FORM, || vanishes_in_normal_form(value)) == Ok(true) {
        return true;
    }

    let is_radical = |node: &Expr| {
        node.as_power().is_some_and(|(base, n)| {
            !n.is_integer() && n.as_number().is_some() && base.any(&is_implicit)
        })
    };
    let mut solvable = roots
        .iter()
        .cloned()
        .chain(value.find_all(|node| is_inverse(node) || is_radical(node)));
    if solvable.any(|root| by_isolating(value, &root, depth)) {
        return true;
    }
    roots.iter().any(|root| {
        let t = variable_for(root);
        let curve = value.subs(root, &t);
        is_listed_root(&curve, &t, root)
            || depth == 0 && by_change_of_sign(&curve, &t, root) == Some(true)
    })
}

/// A value that is linear in a root is zero if the root is what that would make it.
fn by_isolating(value: &Expr, root: &Expr, depth: usize) -> bool {
    let t = variable_for(root);
    linear_coefficients(&value.subs(root, &t), &t).is_some_and(|(constant, slope)| {
        is_apart_from_zero(&slope) && is_same_root(root, &(-constant / slope), depth)
    })
}

/// Writes an expression in the functions that the rules for equations lead to.
fn in_shared_kernels(expr: &Expr, is_real: bool) -> Expr {
    as_sines_and_cosines(expr).rewrite(&mut |node| match node.as_call()? {
        (function, _) if function.is_hyperbolic() => as_exponentials(node),
        (Func::Asinh | Func::Acosh | Func::Atanh, _) if is_real => as_logarithms(node),
        (Func::Surd, [base, degree]) if base.is_positive() => Some(pow(base, pow(degree, -1))),
        _ => None,
    })
}

/// Whether the value shares with the root's equation the factor that vanishes there.
fn by_division(value: &Expr, root: &Expr) -> bool {
    let t = variable_for(root);
    let Some(equation) = equation_of(root, &t) else {
        return false;
    };
    let pair = [value.subs(root, &t), equation].map(|expr| in_shared_kernels(&expr, t.is_real()));
    let mut ring = Ring::fitted(&pair);
    let [Some(value), Some(equation)] = pair.map(|expr| ring.convert(&expr)) else {
        return false;
    };
    if value.is_zero() || equation.is_zero() {
        return value.is_zero();
    }

    let common = value.numerator().gcd(equation.numerator());
    let Some(cofactor) = equation.numerator().divide(&common) else {
        return false;
    };
    [&cofactor, value.denominator()]
        .iter()
        .all(|poly| is_apart_from_zero(&ring.polynomial(poly).subs(&t, root)))
}

/// Writes one root as a shift or a mirror image of another. Enclosures suggest the relation, and
/// the root's equation proves it.
fn with_fewer_roots(value: &Expr, roots: &[Expr], depth: usize) -> Option<Expr> {
    let simple_form = |offset: Expr| {
        let offset = real_enclosure(&offset)?;
        [Expr::one(), Expr::pi()].into_iter().find_map(|unit| {
            let multiple = simplest_in(&(&offset / real_enclosure(&unit)?))?;
            (multiple.bits() < 24).then(|| unit * Expr::from(multiple))
        })
    };
    for (position, root) in roots.iter().enumerate() {
        for image in roots[..position]
            .iter()
            .flat_map(|other| [other.clone(), -other])
        {
            if let Some(offset) = simple_form(root - &image)
                && is_same_root(root, &(&offset + &image), depth)
            {
                return Some(value.subs(root, &(offset + image)));
            }
        }
    }
    None
}

/// Whether `other` solves the root's equation, which is monotonic from the one to the other.
fn is_same_root(root: &Expr, other: &Expr, depth: usize) -> bool {
    let t = Expr::dummy("t", Facts::REAL);
    let (Some(equation), Some(first), Some(second)) = (
        equation_of(root, &t),
        real_enclosure(root),
        real_enclosure(other),
    ) else {
        return false;
    };
    let mut between = Evaluator::real(BITS).with(&t, first.hull(&second));
    let slope = derivative(&equation, &t)
        .ok()
        .and_then(|slope| between.enclose_real(&slope).ok());
    slope.is_some_and(|slope| !slope.contains_zero())
        && between.enclose_real(&equation).is_ok()
        && is_proved_zero(&equation.subs(&t, other), depth + 1)
}

/// A root of a polynomial with irrational coefficients is known by its place among all the roots.
fn is_listed_root(curve: &Expr, t: &Expr, root: &Expr) -> bool {
    if equation_of(root, t).is_some() {
        return false;
    }
    let over = if t.is_real() {
        Over::Reals
    } else {
        Over::Complexes
    };
    coefficients(&numerator_denominator(curve).0, t)
        .and_then(|dense| polynomial_roots(&dense, over).ok())
        .is_some_and(|roots| roots.iter().any(|(listed, _)| listed == root))
}

/// A continuous curve that changes its sign around the root has a zero there. That zero is among
/// the candidates, so it is the root if every candidate there is.
fn by_change_of_sign(curve: &Expr, t: &Expr, root: &Expr) -> Option<bool> {
    if curve.calls(Func::may_jump) {
        return None;
    }
    let place = real_enclosure(root)?;
    let cell = place.widen(&(Float::with_val(BITS, place.magnitude()) >> 40u32));
    let over = |range: Interval| {
        Evaluator::real(BITS)
            .with(t, range)
            .enclose_real(curve)
            .ok()
    };
    over(cell.clone())?;
    if !(over(Interval::point(&cell.lo))? * over(Interval::point(&cell.hi))?).is_negative() {
        return None;
    }

    if implies_equation(curve, t, root, &cell) == Some(true) {
        return Some(true);
    }

    let end = |end: &Float| Some(Expr::from(Number::from(end.to_rational()?)));
    let window = Span::closed(end(&cell.lo)?, end(&cell.hi)?);
    let mut search = Search::new(t, Over::Reals, &window, &family_index(&[]));
    let candidates = search.zeros(curve).ok()?;
    let is_elsewhere = |candidate: &Expr| {
        enclose(candidate, BITS).is_ok_and(|at| !at.im.contains_zero() || !at.re.overlaps(&cell))
    };
    let is_accounted_for =
        |candidate: &Expr| is_elsewhere(candidate) || is_proved_zero(&(candidate - root), 1);
    Some(!search.has_plateau && candidates.iter().all(is_accounted_for))
}

/// Whether a zero of the curve in the cell must be the root: the curve can be solved for a kernel,
/// that value makes the root's equation vanish, and the equation is monotonic in the cell.
fn implies_equation(curve: &Expr, t: &Expr, root: &Expr, cell: &Interval) -> Option<bool> {
    let mut on_cell = Evaluator::real(BITS).with(t, cell.clone());
    let equation = equation_of(root, t)?;
    on_cell.enclose_real(&equation).ok()?;
    let mut keeps_sign = |expr: &Expr| {
        on_cell
            .enclose_real(expr)
            .is_ok_and(|range| !range.contains_zero())
    };
    if !keeps_sign(&derivative(&equation, t).ok()?) {
        return Some(false);
    }

    let pair = [curve, &equation].map(|expr| in_shared_kernels(expr, true));
    let mut ring = Ring::fitted(&pair);
    let (curve, equation) = (ring.convert(&pair[0])?, ring.convert(&pair[1])?);
    let kernel = curve.numerator().variables().into_iter().find(|&kernel| {
        curve.numerator().degree(kernel) == 1 && ring.generators()[kernel].contains(t)
    })?;
    let slope = ring.polynomial(&curve.numerator().derivative(kernel));
    let remainder = equation.numerator().resultant(curve.numerator(), kernel);
    Some(
        equation.numerator().degree(kernel) > 0
            && keeps_sign(&slope)
            && keeps_sign(&ring.polynomial(equation.denominator()))
            && ring.reduce(&remainder.into())?.is_zero(),
    )
}
