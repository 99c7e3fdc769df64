//! Sums and products over ranges of integers.

use axiom_algebra::Domain;
use axiom_calculus::sums;
use axiom_core::{Code, Condition, Facts, Func, budget};
use axiom_script::{CompareOp, Exception, Result};

use super::integrals::{excluded_point, unevaluated, warn_of, where_holds};
use crate::bridge::{Bridge, guarded};

use crate::term::{Constant, Head, Sequence, Term, add, mul, piecewise, pow, relation};

/// Past this many terms, a closed form is looked for first.
const MAX_LISTED: i64 = 2000;

/// The sum or the product, as `head` says, over `ranges`, the innermost first.
pub fn total(head: &Head, body: &Term, ranges: &[Term]) -> Result<Term> {
    let Some((range, inner)) = ranges.split_last() else {
        return super::doit(body);
    };
    let [k, low, high] = range.args() else {
        return Err(Exception::value_error(
            "a sum or a product needs both its bounds",
        ));
    };
    let count = (high - low + 1).as_i64();
    let listed = |count: i64| {
        // A range that runs backwards takes away the terms between its ends.
        let mut terms = Vec::new();
        for step in count.min(0)..count.max(0) {
            budget::charge(1);
            let at = |part: &Term| part.subs(k, &(low + step));
            terms.push(total(
                head,
                &at(body),
                &inner.iter().map(at).collect::<Vec<_>>(),
            )?);
        }
        Ok(match head {
            Head::Sum => add(terms) * count.signum(),
            _ => pow(mul(terms), count.signum()),
        })
    };

    let closed = || closed_form(head, &total(head, body, inner)?, range);
    match count {
        Some(count) if count.abs() <= MAX_LISTED => listed(count),
        Some(count) => closed().or_else(|_| listed(count)),
        None => closed(),
    }
}

fn closed_form(head: &Head, body: &Term, range: &Term) -> Result<Term> {
    let (k, ends) = (&range.args()[0], &range.args()[1..]);
    let mut bridge = Bridge::analytic();
    let index = bridge.assume(k, Facts::INTEGER);
    let (term, [low, high]) = (
        bridge.lower(body).defined()?,
        [0, 1].map(|end| bridge.lower(&ends[end])),
    );
    let as_written = || unevaluated(head.clone(), body, std::slice::from_ref(range));
    if body.any(&|node| matches!(node.head(), Head::Applied(_)) && node.has(k)) {
        return Ok(as_written());
    }
    bridge.require_visible(std::slice::from_ref(k))?;

    let operation = if *head == Head::Sum {
        sums::sum
    } else {
        sums::product
    };
    let (value, when) = guarded(|| operation(&term, &Domain::of(&term), &index, &low, &high))?;
    let mut value = bridge.answer(&value)?;
    if *head == Head::Sum && crate::polys::Poly::new(body, vec![k.clone()]).is_ok() {
        value = value.expand();
    }
    value = value.rewrite(&mut |node| match node.view() {
        (Head::Call(Func::Polygamma), [order, x]) if *order == 0 && !x.is_constant() => {
            Some(Sequence::Harmonic.at(vec![x - 1]) - Constant::EulerGamma)
        }
        _ => None,
    });
    if value.fraction().1.is_add() && value.fraction().1.terms()[0] == -1 {
        // SymPy writes a geometric sum over `1 - x`.
        let (above, below) = value.fraction();
        value = -above / -below;
    }
    if range.any(&Term::is_infinity) {
        // The engine also names the poles of the value, which lie outside where the series
        // converges.
        let is_implied = |condition: &Condition| {
            condition.is_exception()
                && excluded_point(&bridge, condition).is_some_and(|(symbol, point)| {
                    let refutes = |other: &Condition| {
                        !other.is_exception()
                            && other
                                .predicate()
                                .and_then(|predicate| bridge.lift(predicate).ok())
                                .is_some_and(|predicate| {
                                    predicate.subs(&symbol, &point).as_bool() == Some(false)
                                })
                    };
                    when.iter().any(refutes)
                })
        };
        let needed: Vec<_> = when
            .iter()
            .filter(|condition| !is_implied(condition))
            .cloned()
            .collect();
        return Ok(where_holds(value, &bridge, &needed, as_written())?);
    }

    let (exceptions, others): (Vec<_>, Vec<_>) =
        when.into_iter().partition(Condition::is_exception);
    let is_about_ends = |condition: &Condition| {
        low.symbols()
            .iter()
            .chain(&high.symbols())
            .any(|end| condition.restricts(end))
    };
    warn_of(
        &others
            .into_iter()
            .filter(|condition| !is_about_ends(condition))
            .collect::<Vec<_>>(),
    );
    let mut branches = Vec::new();
    for exception in exceptions
        .iter()
        .filter(|condition| !is_about_ends(condition))
    {
        let Some((symbol, point)) = excluded_point(&bridge, exception) else {
            warn_of(std::slice::from_ref(exception));
            continue;
        };
        let special = body.subs(&symbol, &point);
        if !special.is_undefined() {
            let is_special = relation(&symbol, CompareOp::Equal, &point);
            branches.push(Term::tuple([
                closed_form(head, &special, range)?,
                is_special,
            ]));
        }
    }
    Ok(piecewise(
        branches
            .into_iter()
            .chain([Term::tuple([value, true.into()])]),
    ))
}

/// Whether an infinite sum or product of numbers has a finite value.
pub fn is_convergent(series: &Term) -> Result<bool> {
    match super::doit(series) {
        Ok(value) if value.is_constant() => Ok(!value.any(&Term::is_unbounded)),
        Ok(_) => Err(Exception::unsupported(
            "`is_convergent` of a series with symbols",
        )),
        Err(error)
            if error
                .refusal()
                .is_some_and(|refusal| refusal.code == Code::Undefined) =>
        {
            Ok(false)
        }
        Err(error) => Err(error),
    }
}
