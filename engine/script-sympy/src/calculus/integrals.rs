//! Integrals. Polynomials keep SymPy's form, and the rest comes from the engine.

use axiom_core::{Code, Condition, Expr, Func, Result, notes};
use axiom_script::CompareOp;

use super::derivative;
use crate::bridge::{Bridge, guarded, oriented};
use crate::polys::Poly;
use crate::rewrite::{Hints, cancel, leads_negative};
use crate::term::{Constant, Head, Term, add, and, call, log, piecewise, pow, relation};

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
            let value =
                definite(body, &ranges[..count], by_cases).or_else(|error| match error.code {
                    Code::Unsolved if count == 1 => across_unknown_poles(body, range).ok_or(error),
                    _ => Err(error),
                });
            let value = or_unevaluated(value, body, &ranges[..count])?;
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
    let poly = Poly::new(body, vec![x.clone()]).ok()?;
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
        _ if let Some(found) = of_logarithmic_derivative(&varying, x) => Ok(constant * found),
        _ if is_in_exponentials(&varying, x)
            && let sum = varying.expand()
            && sum.is_add() =>
        {
            Ok(constant * antiderivative(&sum, x, by_cases)?)
        }
        _ if let Some(found) = of_odd_powers(&varying, x) => Ok(constant * found),
        _ => Ok(constant * by_engine(&varying, x, by_cases)?),
    }
}

fn by_engine(body: &Term, x: &Term, by_cases: bool) -> Result<Term> {
    let mut bridge = Bridge::analytic();
    let (variable, integrand) = (bridge.variable(x), bridge.lower(body));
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

    if !by_cases || axiom_algebra::is_rational(&integrand, &bridge.lower(x)) {
        return Ok(found);
    }
    with_exceptions(
        found,
        &bridge,
        &exceptions,
        &unevaluated(Head::Integral, body, &[Term::tuple([x.clone()])]),
    )
}

/// A multiple of `p'/p` for a polynomial `p`, whose logarithm SymPy does not split.
fn of_logarithmic_derivative(body: &Term, x: &Term) -> Option<Term> {
    let (above, below) = body.fraction();
    let poly = Poly::new(&below, vec![x.clone()])
        .ok()
        .filter(|poly| poly.dense().len() > 2)?;
    let multiple = cancel(&(above / derivative(&below, x)))
        .ok()
        .filter(Term::is_scalar)?;
    let sign = if poly.leading_coefficient().has_minus_sign() {
        -1
    } else {
        1
    };
    below.is_add().then(|| multiple * log(below * sign))
}

/// Whether `x` appears only in exponentials that are added and multiplied.
fn is_in_exponentials(body: &Term, x: &Term) -> bool {
    match body.view() {
        (Head::Add | Head::Mul, parts) => parts.iter().all(|part| is_in_exponentials(part, x)),
        (Head::Pow, [base, power]) if power.as_i64().is_some_and(|power| power > 0) => {
            is_in_exponentials(base, x)
        }
        _ => body.as_exp().is_some() || !body.has(x),
    }
}

/// `sin(u)**m*cos(u)**n` with an odd power. Which function SymPy substitutes fixes the constant.
fn of_odd_powers(body: &Term, x: &Term) -> Option<Term> {
    let wave = body.factors()[0].base_and_exponent().0;
    let angle = wave
        .argument_of(Func::Sin)
        .or(wave.argument_of(Func::Cos))?;
    let slope = Some(derivative(angle, x)).filter(Term::is_constant)?;
    let [sine, cosine] = [Func::Sin, Func::Cos].map(|function| call(function, [angle.clone()]));
    let (rest, m) = body.coefficient_and_exponent(&sine);
    let (rest, n) = rest.coefficient_and_exponent(&cosine);
    let (m, n) = m
        .as_i64()
        .zip(n.as_i64())
        .filter(|(m, n)| rest == 1 && *m >= 0 && *n >= 0)?;

    let (u, kept, spent, sign) = match (m % 2, n % 2) {
        (0, 0) => return None,
        (1, other) if other == 0 || m < n => (cosine, n, m, -1),
        _ => (sine, m, n, 1),
    };
    let t = Term::dummy("t", axiom_core::Facts::COMPLEX);
    let found = of_polynomial(&(pow(&t, kept) * pow(-pow(&t, 2) + 1, spent / 2)), &t)?;
    Some(found.subs(&t, &u) * sign / slope)
}

/// SymPy writes `log(x - 1)` for the engine's `log(abs(1 - x))`, and has no `atanh` in an
/// antiderivative. Each differs by a constant.
pub fn with_complex_logarithms(found: &Term, x: &Term) -> Term {
    let of_factor = |factor: &Term| {
        let (base, power) = factor.base_and_exponent();
        let is_turned = base.is_add() && leads_negative(base, std::slice::from_ref(x));
        log(if is_turned { -base } else { base.clone() }) * power
    };
    found.rewrite(&mut |node| {
        if let Some(u) = node.argument_of(Func::Atanh) {
            return Some((of_factor(&(u + 1)) - of_factor(&(u - 1))) / 2);
        }
        let argument = node.argument_of(Func::Ln)?;
        let is_square = argument
            .as_power()
            .is_some_and(|(base, power)| base.has(x) && power.parity() == Some(true));
        let inner = if is_square {
            argument
        } else {
            argument.argument_of(Func::Abs)?
        };
        Some(add(inner.factors().iter().map(of_factor)))
    })
}

/// The symbol and the value that a condition such as `a != c` excludes.
pub fn excluded_point(bridge: &Bridge, exception: &Condition) -> Option<(Term, Term)> {
    let sides = exception.predicate()?.children();
    let difference = &sides[0] - &sides[1];
    difference.symbols().iter().find_map(|symbol| {
        let (constant, slope) = axiom_core::linear_coefficients(&difference, symbol)?;
        slope.as_number()?;
        bridge
            .lift(symbol)
            .ok()
            .zip(bridge.lift(&(-constant / slope)).ok())
    })
}

/// Adds the cases that the generic value of an integral leaves out.
fn with_exceptions(
    generic: Term,
    bridge: &Bridge,
    exceptions: &[Condition],
    integral: &Term,
) -> Result<Term> {
    let (mut needed, mut points) = (Vec::new(), Vec::new());
    for exception in exceptions {
        let point = excluded_point(bridge, exception);
        let is_moot = point.as_ref().is_some_and(|(symbol, value)| {
            !integral.free_symbols().contains(symbol)
                || integral.args()[1..]
                    .iter()
                    .any(|range| range.args()[0] == *symbol)
                || relation(symbol, CompareOp::Equal, value).as_bool() == Some(false)
                || integral.subs(symbol, value).is_undefined()
        });
        if !is_moot && (point.is_none() || !points.contains(&point)) {
            needed.push(exception.clone());
            points.push(point);
        }
    }
    let [Some((symbol, value))] = &points[..] else {
        return where_holds(generic, bridge, &needed, integral.clone());
    };

    let special = integral.subs(symbol, value);
    let special = integrate(&special.args()[0], &special.args()[1..], true).unwrap_or(special);
    let compared = |op, other: &Term| relation(symbol, op, other);
    let differs = match integral.args()[1].args().len() {
        3 if !symbol.is_real() => and([
            compared(CompareOp::Greater, &Constant::NegativeInfinity.into()),
            compared(CompareOp::Less, &Constant::Infinity.into()),
            compared(CompareOp::NotEqual, value),
        ]),
        _ => compared(CompareOp::NotEqual, value),
    };
    Ok(piecewise([
        Term::tuple([generic, differs]),
        Term::tuple([special, true.into()]),
    ]))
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

/// A value as a sum of terms, as it comes from an antiderivative at two bounds.
fn as_difference(value: &Term) -> Term {
    let split = value.rewrite(&mut |node| {
        let number = node.argument_of(Func::Ln)?.as_rational()?;
        Some(log(number.numerator()) - log(number.denominator()))
    });
    if split.fraction().1.any(&Term::is_add)
        || split.any(&|node| node.is_function() && node.args().iter().any(|arg| arg.size() > 8))
    {
        return split;
    }
    split.expand_with(Hints {
        mul: true,
        ..Hints::NONE
    })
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
    let value = bridge.floated(as_difference(&bridge.lift(&value)?));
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

    if !by_cases || axiom_algebra::is_rational(&integrand, &limits[0].0) {
        return Ok(value);
    }
    with_exceptions(
        value,
        &bridge,
        &exceptions,
        &unevaluated(Head::Integral, body, ranges),
    )
}

/// The difference of an antiderivative at the bounds, which is SymPy's answer where only the values
/// of the symbols decide whether a pole lies between them.
fn across_unknown_poles(body: &Term, range: &Term) -> Option<Term> {
    let [x, low, high] = range.args() else {
        return None;
    };
    let parameters = unevaluated(Head::Integral, body, std::slice::from_ref(range)).free_symbols();
    if parameters.is_empty()
        || range.any(&Term::is_unbounded)
        || Poly::new(&body.numerator_denominator().1, vec![x.clone()]).is_err()
    {
        return None;
    }
    let found = antiderivative(body, x, false).ok()?;
    let value =
        Some(found.subs(x, high) - found.subs(x, low)).filter(|value| !value.is_undefined())?;
    notes::warn(format!(
        "a result takes for granted that {body} is continuous from {low} to {high}"
    ));
    Some(value)
}
