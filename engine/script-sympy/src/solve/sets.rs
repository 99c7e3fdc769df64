//! `solveset`, and inequalities.

use axiom_core::{Expr, Facts, Func};
use axiom_script::{CompareOp, Exception, Result};
use axiom_solve::{RealSet, Span, solve_complex, solve_real_within};

use super::equation::zeros;
use crate::bridge::{Bridge, guarded};
use crate::polys::Poly;
use crate::rewrite::is_equation;
use crate::sets;
use crate::term::{Constant, Head, Relation, Term, and, call, or, pow, relation};

/// The members of `domain` at which a condition holds, or an expression is zero. The assumptions on
/// `x` do not count.
pub fn solveset(problem: &Term, x: &Term, domain: &Term) -> Result<Term> {
    if !domain.is_set() {
        return Err(Exception::value_error(format!(
            "{domain} is not a valid domain"
        )));
    }
    let zero = Term::zero();
    let condition = match problem.is_expression() {
        true if problem.is_constant() => relation(problem, CompareOp::Equal, &zero),
        true => Term::raw(
            Head::Relation(Relation(CompareOp::Equal)),
            vec![problem.clone(), zero],
        ),
        false => problem.clone(),
    };
    if let Some(truth) = condition.as_bool() {
        return Ok(if truth {
            domain.clone()
        } else {
            Constant::EmptySet.into()
        });
    }

    let numerator = condition
        .difference()
        .rationalized()
        .together()
        .numerator_denominator()
        .0;
    let is_complex = domain.is(Constant::Complexes);
    let found = match Poly::new(&numerator, vec![x.clone()]) {
        Ok(poly) if is_equation(&condition) && poly.terms().count() > 0 => {
            let roots = zeros(&condition.difference().rationalized(), x)?;
            let rounded = |root: Term| {
                condition
                    .float_bits()
                    .map_or(root.clone(), |bits| root.with_floats(bits))
            };
            let is_unclear =
                |root: &Term| root.is_constant() && root.satisfies(Facts::REAL).is_none();
            match !is_complex && roots.iter().any(is_unclear) {
                true => over_reals(&condition, x, domain)?,
                false => sets::finite(roots.into_iter().map(rounded)),
            }
        }
        _ if is_complex && is_equation(&condition) => over_complexes(&condition, x)?,
        _ if is_complex && !x.is_real() => {
            return Err(
                Exception::unsupported("an inequality over the complex numbers")
                    .with_hint("give domain=S.Reals"),
            );
        }
        _ => over_reals(&condition, x, domain)?,
    };
    sets::intersection(&found, domain)
}

fn over_complexes(equation: &Term, x: &Term) -> Result<Term> {
    let mut bridge = Bridge::new();
    let (unknown, condition) = (bridge.assume(x, Facts::COMPLEX), bridge.lower(equation));
    bridge.require_visible(std::slice::from_ref(x))?;
    let index = axiom_solve::family_index(std::slice::from_ref(&condition));

    let mut parts = Vec::new();
    for root in guarded(|| solve_complex(&condition, &unknown))?.0 {
        parts.push(if root == unknown {
            Constant::Complexes.into()
        } else {
            families(&bridge, &root, &index, &condition, &unknown)?
        });
    }
    sets::union(&parts)
}

/// SymPy gives one family for each solution in a period of the equation.
fn families(
    bridge: &Bridge,
    formula: &Expr,
    index: &Expr,
    equation: &Expr,
    x: &Expr,
) -> Result<Term> {
    let step =
        axiom_core::linear_coefficients(&axiom_core::expand(formula), index).map(|(_, step)| step);
    let count = step
        .zip(axiom_solve::period(equation, x))
        .and_then(|(step, period)| (period / step).as_i64());
    let count = count.map_or(1, i64::abs);
    let member = |offset: i64| {
        family(
            bridge,
            &formula.subs(index, &(index * count + offset)),
            index,
        )
    };
    sets::union(&(0..count).map(member).collect::<Result<Vec<_>>>()?)
}

/// A point, or the image of the integers, starting from its least member that is not negative.
fn family(bridge: &Bridge, formula: &Expr, index: &Expr) -> Result<Term> {
    let value = bridge.answer(formula)?;
    if formula.is_free_of(index) {
        return Ok(sets::finite([value]));
    }
    let n = Term::from(crate::term::Symbol {
        serial: u64::MAX,
        ..crate::term::Symbol::new("n", Facts::COMPLEX)
    });
    let mut value = value.subs(&bridge.lift(index)?, &n).expand();
    if let Ok([start, step]) = <[Term; 2]>::try_from(
        Poly::new(&value, vec![n.clone()])
            .map(|poly| poly.dense())
            .unwrap_or_default(),
    ) && start.is_constant()
        && start.is_real()
        && step.is_constant()
        && step.is_real()
    {
        let step = crate::term::abs(step);
        value = call(Func::Mod, [start, step.clone()]) + step * &n;
    }
    let lambda = Term::raw(Head::Lambda, vec![Term::tuple([n]), value]);
    Ok(Term::raw(
        Head::ImageSet,
        vec![lambda, Constant::Integers.into()],
    ))
}

fn over_reals(condition: &Term, x: &Term, domain: &Term) -> Result<Term> {
    let mut bridge = Bridge::analytic();
    let (unknown, lowered) = (bridge.assume(x, Facts::REAL), bridge.lower(condition));
    bridge.require_visible(std::slice::from_ref(x))?;
    let window = match domain.view() {
        (Head::Interval(_), [low, high]) => Span::closed(bridge.lower(low), bridge.lower(high)),
        _ => Span::whole_line(),
    };
    let (RealSet { spans, index }, when) =
        guarded(|| solve_real_within(&lowered, &unknown, &window))?;
    if let Some(condition) = when
        .iter()
        .find(|condition| condition.is_shown() && !condition.is_exception())
    {
        return Err(Exception::unsupported(format!(
            "a set of solutions that needs {condition}"
        )));
    }

    let mut parts = Vec::new();
    for span in &spans {
        parts.push(match &index {
            Some(index) if span.is_point() => {
                families(&bridge, &span.low, index, &lowered, &unknown)?
            }
            Some(_) => {
                return Err(Exception::unsupported("a periodic union of intervals")
                    .with_hint("give an Interval as the domain"));
            }
            None => sets::interval(
                &bridge.answer(&span.low)?,
                &bridge.answer(&span.high)?,
                [!span.has_low, !span.has_high],
            ),
        });
    }
    sets::union(&parts)
}

/// Conditions on one variable, solved and written as relations again.
pub fn reduce_inequalities(conditions: &[Term], x: &Term) -> Result<Term> {
    let as_condition = |part: &Term| match part.is_expression() {
        true => relation(part, CompareOp::Equal, &Term::zero()),
        false => part.clone(),
    };
    if let [only] = conditions
        && only.free_symbols().len() > 1
        && let Some((left, op, right)) = only.as_relation()
        && let Ok(poly) = Poly::new(&(left - right), vec![x.clone()])
        && let [constant, slope] = &poly.dense()[..]
        && let Some(sign) = slope.sign()
    {
        return Ok(relation(
            x,
            if sign.is_lt() { op.reflected() } else { op },
            &(-constant / slope),
        ));
    }
    let set = solveset(&and(conditions.iter().map(as_condition)), x, &sets::reals())?;
    // SymPy writes out infinite ends only for a rational function of `x`, and not for one of `1/x`.
    let whole = and(conditions.iter().map(as_condition));
    let is_kernel = |node: &Term| {
        node.has(x)
            && (node.is_function()
                || node
                    .as_power()
                    .is_some_and(|(_, power)| power.as_i64().is_none()))
    };
    let is_reciprocal = !whole.replace_all(&[(pow(x, -1), Term::symbol("t"))]).has(x);
    if set == sets::reals()
        || whole.any(&is_kernel) && !whole.calls(|function| function == Func::Abs)
        || is_reciprocal
    {
        let real = Term::dummy(&x.to_string(), Facts::REAL);
        return Ok(as_relational(&set, &real)?.replace_all(&[(real, x.clone())]));
    }
    as_relational(&set, x)
}

/// The condition that `x` is in a set. An infinite end is written out unless `x` is real.
pub fn as_relational(set: &Term, x: &Term) -> Result<Term> {
    match set.view() {
        (Head::Union, [first, second])
            if let ([low, hole], [other, high]) = (first.args(), second.args())
                && hole == other
                && [first, second]
                    .iter()
                    .all(|part| *part.head() == Head::Interval([true; 2])) =>
        {
            let sides = [
                (CompareOp::Greater, low),
                (CompareOp::Less, high),
                (CompareOp::NotEqual, hole),
            ];
            Ok(and(sides.map(|(op, end)| relation(x, op, end))))
        }
        (Head::Union, parts) => Ok(or(parts
            .iter()
            .map(|part| as_relational(part, x))
            .collect::<Result<Vec<_>>>()?)),
        _ => sets::contains(set, x),
    }
}
