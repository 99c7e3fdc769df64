//! Integrals. Polynomials keep SymPy's form, and the rest comes from the engine.

use axiom_core::{Condition, Expr, Func, Result, notes};
use axiom_script::CompareOp;

use super::derivative;
use crate::bridge::{Bridge, guarded, oriented};
use crate::rewrite::leads_negative;
use crate::term::{Head, Term, add, and, log, piecewise, pow, relation};

/// The integral over `ranges`, the innermost first. Each is a tuple of a variable and any bounds.
/// With `by_cases`, the conditions of the value make it a `Piecewise`.
pub fn integrate(body: &Term, ranges: &[Term], by_cases: bool) -> Result<Term> {
    let Some((range, outer)) = ranges.split_first() else {
        return Ok(body.clone());
    };
    if let Some((left, CompareOp::Equal, right)) = body.as_relation() {
        let (left, right) = (
            integrate(left, ranges, by_cases)?,
            integrate(right, ranges, by_cases)?,
        );
        return Ok(relation(&left, CompareOp::Equal, &right));
    }
    let x = &range.args()[0];
    let value = match (&range.args()[1..], of_polynomial(body, x)) {
        ([], _) => antiderivative(body, x, by_cases),
        ([point], _) => antiderivative(body, x, by_cases).map(|found| found.subs(x, point)),
        ([low, high], Some(found)) if !range.any(&Term::is_unbounded) => {
            Ok(found.subs(x, high) - found.subs(x, low))
        }
        _ => {
            let count = ranges
                .iter()
                .take_while(|range| range.args().len() == 3)
                .count();
            let value = or_unevaluated(
                definite(body, &ranges[..count], by_cases),
                body,
                &ranges[..count],
            )?;
            return integrate(&value, &ranges[count..], by_cases);
        }
    };
    integrate(&or_unevaluated(value, body, &ranges[..1])?, outer, by_cases)
}

/// The integral of an undefined function stays as it is.
fn or_unevaluated(value: Result<Term>, body: &Term, ranges: &[Term]) -> Result<Term> {
    let variables: Vec<Term> = ranges.iter().map(|range| range.args()[0].clone()).collect();
    match value {
        Err(_)
            if body.any(&|node| {
                matches!(node.head(), Head::Applied(_)) && node.has_any(&variables)
            }) =>
        {
            Ok(unevaluated(Head::Integral, body, ranges))
        }
        value => value,
    }
}

/// An integral, a sum or a product as it is written.
pub fn unevaluated(head: Head, body: &Term, ranges: &[Term]) -> Term {
    let inner = if *body.head() == head {
        body.args()
    } else {
        std::slice::from_ref(body)
    };
    Term::raw(head, [inner, ranges].concat())
}

/// The antiderivative of a polynomial, by powers of `x`.
fn of_polynomial(body: &Term, x: &Term) -> Option<Term> {
    let poly = crate::polys::Poly::new(body, vec![x.clone()]).ok()?;
    let terms = poly.terms().map(|(powers, coefficient)| {
        let raised = i64::from(powers[0]) + 1;
        pow(x, raised) * (coefficient / raised)
    });
    Some(add(terms))
}

fn antiderivative(body: &Term, x: &Term, by_cases: bool) -> Result<Term> {
    if let Some(found) = of_polynomial(body, x) {
        return Ok(found);
    }
    if body.is_add() {
        let parts = body
            .args()
            .iter()
            .map(|part| antiderivative(part, x, by_cases));
        if let Ok(parts) = parts.collect::<Result<Vec<_>>>() {
            return Ok(add(parts));
        }
    }
    let (constant, varying) = body.split_factors(std::slice::from_ref(x));
    match varying.view() {
        (Head::Pow, [base, power]) if base == x && power.is_scalar() && !(power + 1).is_zero() => {
            Ok(constant * pow(x, power + 1) / (power + 1))
        }
        (Head::Order, [size, place @ ..]) if place[0] == *x && place[1] == 0 => {
            Ok(Term::raw(Head::Order, [&[size * x], place].concat()))
        }
        _ => Ok(constant * by_engine(&varying, x, by_cases)?),
    }
}

fn by_engine(body: &Term, x: &Term, by_cases: bool) -> Result<Term> {
    let mut bridge = Bridge::analytic();
    let (variable, integrand) = (bridge.lower(x), bridge.lower(body));
    bridge.require_visible(std::slice::from_ref(x))?;
    let (found, when) = guarded(|| axiom_calculus::integral(&integrand, &[(variable, None)]))?;

    let mut found = bridge.lift(&found)?;
    if !body.calls(|function| function == Func::Abs) {
        found = with_complex_logarithms(&found, x);
    }
    let found = bridge.floated(found);
    let (exceptions, others): (Vec<_>, Vec<_>) =
        when.into_iter().partition(Condition::is_exception);
    if !others.is_empty() && (derivative(&found, x) - body).rationalized().vanishes() != Some(true)
    {
        warn_of(&others);
    }

    let special = |pair: &[(Term, Term)]| antiderivative(&body.subs_each(pair), x, true);
    let is_generic = !by_cases || axiom_algebra::is_rational(&integrand, &bridge.lower(x));
    Ok(if is_generic {
        found
    } else {
        with_exception(found, &bridge, &exceptions, special)
    })
}

/// SymPy writes `log(x - 1)` for the engine's `log(abs(1 - x))`.
pub fn with_complex_logarithms(found: &Term, x: &Term) -> Term {
    found.rewrite(&mut |node| {
        let inner = node.argument_of(Func::Ln)?.argument_of(Func::Abs)?;
        let is_turned = inner.is_add() && leads_negative(inner, std::slice::from_ref(x));
        Some(log(if is_turned { -inner } else { inner.clone() }))
    })
}

/// The symbol and the value that a lone condition `a != c` excludes.
pub fn excluded_point(bridge: &Bridge, exceptions: &[Condition]) -> Option<(Term, Term)> {
    let [exception] = exceptions else { return None };
    let sides = exception.predicate()?.children();
    let difference = &sides[0] - &sides[1];
    let [symbol] = &difference.symbols()[..] else {
        return None;
    };
    let (constant, slope) = axiom_core::linear_coefficients(&difference, symbol)?;
    bridge
        .lift(symbol)
        .ok()
        .zip(bridge.lift(&(-constant / slope)).ok())
}

/// Adds the case that the generic value leaves out, where the problem has a value there.
fn with_exception(
    generic: Term,
    bridge: &Bridge,
    exceptions: &[Condition],
    special: impl Fn(&[(Term, Term)]) -> Result<Term>,
) -> Term {
    let Some((symbol, point)) = excluded_point(bridge, exceptions) else {
        return generic;
    };
    match special(&[(symbol.clone(), point.clone())]) {
        Ok(value) if !value.is_undefined() => {
            let differs = relation(&symbol, CompareOp::NotEqual, &point);
            piecewise([
                Term::tuple([generic, differs]),
                Term::tuple([value, true.into()]),
            ])
        }
        _ => generic,
    }
}

/// Tells the user what a value takes for granted.
pub fn warn_of(conditions: &[Condition]) {
    for condition in conditions.iter().filter(|condition| condition.is_shown()) {
        notes::warn(format!("a result takes for granted that {condition}"));
    }
}

/// `value` where the conditions hold, and else `otherwise`.
pub fn where_holds(
    value: Term,
    bridge: &Bridge,
    when: &[Condition],
    otherwise: Term,
) -> Result<Term> {
    let predicates = when
        .iter()
        .filter_map(Condition::predicate)
        .map(|predicate| bridge.lift(predicate));
    let condition = oriented(&and(predicates.collect::<Result<Vec<_>>>()?));
    Ok(piecewise([
        Term::tuple([value, condition]),
        Term::tuple([otherwise, true.into()]),
    ]))
}

fn definite(body: &Term, ranges: &[Term], by_cases: bool) -> Result<Term> {
    let mut bridge = Bridge::analytic();
    let variables: Vec<Term> = ranges.iter().map(|range| range.args()[0].clone()).collect();
    // The bounds say where a variable lies, whatever was assumed of it.
    let lowered: Vec<Expr> = variables
        .iter()
        .map(|x| bridge.assume(x, axiom_core::Facts::REAL))
        .collect();
    let bounds = ranges
        .iter()
        .map(|range| Some([1, 2].map(|end| bridge.lower(&range.args()[end]))));
    let limits: Vec<_> = lowered.into_iter().zip(bounds).collect();
    let integrand = bridge.lower(body).defined()?;
    bridge.require_visible(&variables)?;

    let (value, when) = guarded(|| axiom_calculus::integral(&integrand, &limits))?;
    let value = bridge.answer(&value)?;
    let is_improper = ranges.iter().any(|range| range.any(&Term::is_infinity));
    if by_cases && is_improper {
        return where_holds(
            value,
            &bridge,
            &when,
            unevaluated(Head::Integral, body, ranges),
        );
    }
    let (exceptions, others): (Vec<_>, Vec<_>) =
        when.into_iter().partition(Condition::is_exception);
    warn_of(&others);

    let special = |pair: &[(Term, Term)]| {
        let ranges: Vec<Term> = ranges.iter().map(|range| range.subs_each(pair)).collect();
        integrate(&body.subs_each(pair), &ranges, true)
    };
    let is_generic = !by_cases || axiom_algebra::is_rational(&integrand, &limits[0].0);
    Ok(if is_generic {
        value
    } else {
        with_exception(value, &bridge, &exceptions, special)
    })
}
