//! `simplify`: the form with the fewest operations, of those that SymPy and the engine would try.

use axiom_algebra::{rational_value, simplify_fully};
use axiom_core::{Expr, Result};
use axiom_script::CompareOp;

use super::rational::{cancel, rationalize_denominators};
use crate::bridge::{Bridge, generic};
use crate::polys::Poly;
use crate::term::{Head, Term, mul, pow, relation, scaled, sqrt};

/// A short form with the same value.
pub fn simplify(term: &Term) -> Result<Term> {
    match term.view() {
        (_, []) => Ok(term.clone()),
        (Head::Relation(op), [left, right]) if left.is_expression() && right.is_expression() => {
            let difference = simplify(&(left - right))?;
            let verdict = relation(&difference, op.0, &Term::zero());
            let is_decided =
                verdict.as_bool().is_some() && (op.0.is_equality() || difference.is_constant());
            if is_decided {
                return Ok(verdict);
            }
            // A linear relation in one symbol is solved.
            if let [x] = &difference.free_symbols()[..]
                && let Ok(poly) = Poly::new(&difference, vec![x.clone()])
                && let [constant, slope] = &poly.dense()[..]
                && let Some(sign) = slope.sign()
            {
                let op = if sign.is_lt() { op.0.reflected() } else { op.0 };
                return Ok(relation(x, op, &(-constant / slope)));
            }
            term.try_map_args(simplify)
        }
        _ if term.is_expression()
            && let value = term.clone().or_rational_value()
            && value != *term =>
        {
            Ok(value)
        }
        _ if !term.is_expression() || term.any(&is_unevaluated) => term.try_map_args(simplify),
        _ => simplify_expression(term),
    }
}

fn is_unevaluated(node: &Term) -> bool {
    node.is_unbounded()
        || matches!(
            node.head(),
            Head::Piecewise | Head::Order | Head::Computed(_)
        )
}

/// The first of those with the fewest operations.
pub fn shortest(first: Term, others: impl IntoIterator<Item = Term>) -> Term {
    let forms = [first.clone()].into_iter().chain(others);
    forms.min_by_key(Term::count_ops).unwrap_or(first)
}

fn simplify_expression(term: &Term) -> Result<Term> {
    // A rational function is not factored: a script may go on to read its coefficients.
    let has_kernel = |node: &Term| {
        node.is_function()
            || matches!(node.head(), Head::Computed(_))
            || *node == Term::i()
            || node
                .as_power()
                .is_some_and(|(_, power)| power.as_i64().is_none())
    };
    let algebraic = by_rational_arithmetic(term)?;
    if !algebraic.any(&has_kernel) {
        return Ok(algebraic);
    }

    let found = by_engine(term, |expr| {
        let simple = simplify_fully(expr);
        simple
            .is_constant()
            .then(|| rational_value(&simple))
            .flatten()
            .unwrap_or(simple)
    })?;
    if found.is_scalar() {
        return Ok(found);
    }
    if algebraic.is_constant()
        && algebraic.numerator_denominator().1.is_add()
        && !algebraic.any(&Term::is_function)
        && !algebraic.has(&Term::i())
        && let Ok(cleared) = rationalize_denominators(&algebraic)
    {
        return Ok(unless_much_longer(
            shortest(cleared.expand(), [found.expand()]),
            term,
        ));
    }
    let is_gaussian = |form: &Term| {
        form.terms()
            .iter()
            .all(|term| term.shape().iter().all(|unit| *unit == Term::i()))
    };
    match found
        .is_constant()
        .then(|| found.expand())
        .filter(is_gaussian)
    {
        Some(number) => Ok(number),
        None => Ok(shortest(algebraic, [by_rational_arithmetic(&found)?])),
    }
}

/// What one of the engine's rewritings makes of a term.
pub fn by_engine(term: &Term, rewriting: impl FnOnce(&Expr) -> Expr) -> Result<Term> {
    let mut bridge = Bridge::new();
    let expr = bridge.lower(term).defined()?;
    bridge.answer(&generic(|| Ok(rewriting(&expr)))?)
}

/// SymPy keeps the original where the result has over 1.7 times its operations.
fn unless_much_longer(result: Term, original: &Term) -> Term {
    if 10 * result.count_ops() > 17 * original.count_ops() {
        original.clone()
    } else {
        result
    }
}

fn by_rational_arithmetic(term: &Term) -> Result<Term> {
    let (above, below) = term
        .with_turned_sums(Term::looks_negative)
        .numerator_denominator();
    let single = if below.is_scalar() {
        scaled(&pow(below, -1), &above)
    } else {
        above / below
    };
    let cancelled = cancel(&single)?;
    let joined = shortest(single.together(), [cancelled.together(), cancelled, single]);

    let short = joined.factor_terms();
    let spread = short.expand_with(super::Hints {
        mul: true,
        ..super::Hints::NONE
    });
    let best = shortest(short, [spread]);
    Ok(unless_much_longer(
        best.rewrite(&mut with_number_inside),
        term,
    ))
}

/// Spreads a bare multiple of a sum, and takes the root of a number under that of a sum.
fn with_number_inside(node: &Term) -> Option<Term> {
    let root_of = |is_wanted: fn(&Term) -> bool| {
        node.factors().iter().find(|factor| {
            factor
                .as_power()
                .is_some_and(|(base, power)| is_wanted(base) && *power == Term::ratio(1, 2))
        })
    };
    match root_of(Term::is_scalar).zip(root_of(|base| base.is_add() && base.is_nonnegative())) {
        Some((number, sum)) => Some(
            mul([node.clone(), pow(number, -1), pow(sum, -1)])
                * sqrt(&number.args()[0] * &sum.args()[0]),
        ),
        None => (node.is_mul() && node.args().len() == 2).then(|| mul(node.args().to_vec())),
    }
}

/// Whether a relation is an equation.
pub fn is_equation(term: &Term) -> bool {
    term.as_relation()
        .is_some_and(|(_, op, _)| op == CompareOp::Equal)
}
