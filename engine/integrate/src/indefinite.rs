//! Antiderivatives: prepares the integrand, searches, checks, and states what was assumed of the
//! parameters.

use axiom_algebra::{approximate, decide, exact, shorter, sign};
use axiom_core::{
    Constant, Error, Expr, Facts, Func, Result, abs, budget, call, distribute, exp, formula, ln,
    mul, notes, pow,
};

use crate::check::{differentiates_to, doubtful_abs_arguments};
use crate::integrator::Integrator;
use crate::real_form::real_form;
use crate::special::{self, Flaw, Found};
use crate::{collect, nonelementary};

/// An antiderivative on each interval where the integrand is real and continuous, with no constant
/// added.
pub fn antiderivative(f: &Expr, x: &Expr) -> Result<Expr> {
    found_by(f, x, |f, x| match elementary_search(f, x) {
        Ok(found) => Ok(found),
        Err(Some(special)) => presented(special, f, x),
        Err(None) => checked_special_search(f, x),
    })
}

/// An antiderivative with no elliptic or hypergeometric function that `f` does not have.
pub(crate) fn elementary_antiderivative(f: &Expr, x: &Expr) -> Result<Expr> {
    found_by(f, x, |f, x| {
        elementary_search(f, x).map_err(|_| nonelementary::explain(f, x))
    })
}

/// A search that takes long stops to look for an answer in special functions, which may show it to
/// be hopeless. A failure holds the outcome of that look, if there was one.
fn elementary_search(f: &Expr, x: &Expr) -> std::result::Result<Expr, Option<Option<Found>>> {
    let search = || notes::tentatively(|| checked_search(f, x));
    if let Ok(found) = budget::attempt(budget::QUICK_ANTIDERIVATIVE, search) {
        return found.ok_or(None);
    }

    let special = special_search(f, x);
    if special
        .as_ref()
        .is_some_and(|found| found.is_hardly_elementary(x))
    {
        return Err(Some(special));
    }
    let share = match special {
        Some(_) => budget::ELEMENTARY_BESIDE_SPECIAL,
        None => budget::ANTIDERIVATIVE + budget::CHECK_ANTIDERIVATIVE,
    };
    let found = budget::attempt(share, search).ok().flatten();
    found.ok_or(Some(special))
}

/// An antiderivative in elliptic or hypergeometric functions.
pub(crate) fn special_antiderivative(f: &Expr, x: &Expr) -> Result<Expr> {
    found_by(f, x, checked_special_search)
}

/// Runs a search with the parameters taken as positive, and notes what its result needs of them.
fn found_by(f: &Expr, x: &Expr, search: fn(&Expr, &Expr) -> Result<Expr>) -> Result<Expr> {
    if f.has_infinity() {
        return Err(Error::undefined("the integrand is infinite"));
    }
    let variable = if x.is_real() && !x.is_integer() {
        x.clone()
    } else {
        Expr::dummy(&x.to_string(), Facts::REAL)
    };
    let original = exact(f).subs(x, &variable).defined()?;

    let stand_ins = positive_stand_ins(&original, &variable);
    let restore: Vec<_> = stand_ins
        .iter()
        .cloned()
        .map(|(own, dummy)| (dummy, own))
        .collect();
    let positive = original.subs_all(&stand_ins);
    let found = search(&positive, &variable)?.subs_all(&restore);

    let may_depend_on_signs =
        !restore.is_empty() && (!found.is_real() || positive.subs_all(&restore) != original);
    let positive = if found.calls(Func::is_higher) && !original.calls(Func::is_higher) {
        needed_signs(&original, &variable, stand_ins)
    } else if may_depend_on_signs && !holds_for_all_signs(&found, &original, &variable) {
        stand_ins
    } else {
        Vec::new()
    };
    for (symbol, _) in &positive {
        notes::condition(symbol.positive());
    }
    note_divisors(&found, &original, &variable, &positive);
    note_lower_parameters(&found, &original, &variable);
    notes::checked(
        "the derivative agrees with the integrand on each piece of its real domain, \
         by interval arithmetic at sample points",
    );

    let found = found.subs(&variable, x);
    if f.has_inexact() && !found.has_inexact() {
        return Ok(approximate(&found, 0));
    }
    Ok(found)
}

/// Each parameter of which nothing is assumed, with a positive variable to put in its place.
fn positive_stand_ins(f: &Expr, x: &Expr) -> Vec<(Expr, Expr)> {
    let assumptions = notes::assumptions();
    // The order of two corners decides the constants that make the result continuous, and
    // differentiating back cannot check those.
    let nodes = f.find_all(|node| node.contains(x));
    let corners: Vec<Expr> = nodes
        .iter()
        .filter_map(crate::piecewise::switch_of)
        .collect();
    let is_open = |symbol: &Expr| {
        symbol != x
            && !corners.iter().any(|corner| corner.contains(symbol))
            && !symbol.is_nonnegative()
            && !symbol.is_nonpositive()
            && !assumptions
                .iter()
                .any(|assumption| assumption.contains(symbol))
    };
    let with_stand_in = |symbol: Expr| {
        let dummy = Expr::dummy(&symbol.to_string(), Facts::POSITIVE.and(symbol.facts()));
        (symbol, dummy)
    };
    f.symbols()
        .into_iter()
        .filter(is_open)
        .map(with_stand_in)
        .collect()
}

/// The parameters that must be positive for an antiderivative in special functions. That search
/// uses only the signs that it is given, so those without which it finds the same are not needed.
fn needed_signs(f: &Expr, x: &Expr, stand_ins: Vec<(Expr, Expr)>) -> Vec<(Expr, Expr)> {
    let found_with = |positive: &[(Expr, Expr)]| {
        let search = || special::integrate(&prepared(&f.subs_all(positive), x), x);
        let found = notes::quietly(|| budget::attempt(budget::SPECIAL_ANTIDERIVATIVE, search));
        let restore = positive
            .iter()
            .map(|(own, dummy)| (dummy.clone(), own.clone()));
        Some(found.ok()??.value.subs_all(&restore.collect::<Vec<_>>()))
    };
    let Some(found) = (!stand_ins.is_empty())
        .then(|| found_with(&stand_ins))
        .flatten()
    else {
        return stand_ins;
    };

    // Those outside the roots are the likeliest not to matter.
    let radicands = f.find_all(|node| {
        node.as_power()
            .is_some_and(|(_, power)| !power.is_integer())
    });
    let without_angles =
        |power: &Expr| power.children()[0].replace(&mut |node| node.as_call().map(|_| x.clone()));
    let mut in_roots = stand_ins.clone();
    in_roots.retain(|(symbol, _)| {
        radicands
            .iter()
            .any(|power| without_angles(power).contains(symbol))
    });
    let mut fewer = vec![Vec::new(), in_roots];
    fewer.dedup();
    let suffices = |signs: &Vec<_>| {
        signs.len() < stand_ins.len() && found_with(signs).as_ref() == Some(&found)
    };
    fewer.into_iter().find(suffices).unwrap_or(stand_ins)
}

/// Whether what was found for positive parameters passes the check without that assumption.
fn holds_for_all_signs(found: &Expr, f: &Expr, x: &Expr) -> bool {
    let may_turn_complex = |inner: &Expr| inner.any(&|node| node.is_free_of(x) && !node.is_real());
    !doubtful_abs_arguments(found, x)
        .iter()
        .any(may_turn_complex)
        && differentiates_to(found, f, x) == Some(true)
}

fn checked_search(f: &Expr, x: &Expr) -> Option<Expr> {
    let search = || {
        let found = Integrator::new().integrate(&prepared(f, x), x)?;
        let real = real_form(&with_powers_restored(&found), f, x);
        Some(collect::compressed(&real))
    };
    let found = budget::attempt(budget::ANTIDERIVATIVE, search).ok()??;

    let verdict = budget::attempt(budget::CHECK_ANTIDERIVATIVE, || {
        differentiates_to(&found, f, x)
    });
    tracing::trace!(?verdict, "differentiating {found} back");
    (verdict == Ok(Some(true))).then_some(found)
}

fn checked_special_search(f: &Expr, x: &Expr) -> Result<Expr> {
    presented(special_search(f, x), f, x)
}

fn special_search(f: &Expr, x: &Expr) -> Option<Found> {
    let search = || {
        let found = special::integrate(&prepared(f, x), x)?;
        let value = special::with_elementary_parts(&with_powers_restored(&found.value));
        let verdict = differentiates_to(&value, f, x);
        tracing::trace!(?verdict, "differentiating {value} back");
        (verdict == Some(true)).then(|| Found {
            value: collect::compressed(&value),
            ..found
        })
    };
    notes::quietly(|| budget::attempt(budget::SPECIAL_ANTIDERIVATIVE, search)).ok()?
}

/// Says what is wrong with an antiderivative in special functions, or why there is none.
fn presented(found: Option<Found>, f: &Expr, x: &Expr) -> Result<Expr> {
    let Some(Found { value: found, flaw }) = found else {
        return Err(nonelementary::explain(f, x));
    };

    match flaw {
        Flaw::None => {}
        Flaw::Jumps | Flaw::Complex => notes::warn(
            "this antiderivative may jump where one of its roots or special functions meets a \
             branch cut; give bounds for a definite integral",
        ),
        Flaw::FarContinuation => {
            let message = "the antiderivative needs appellf1 where its series diverges, or \
                elliptic_pi where it is not real";
            let hint = format!("for positive parameters and on principal branches, it is {found}");
            return Err(Error::unsolved(message).with_hint(hint));
        }
    }
    notes::step("elliptic or hypergeometric integral", f, &found);
    Ok(found)
}

/// Notes the parameters at which a hypergeometric function of the answer has a pole.
fn note_lower_parameters(found: &Expr, f: &Expr, x: &Expr) {
    for node in found.find_all(|node| node.is_higher_function() && !f.contains(node)) {
        let needs = node
            .as_call()
            .map(|(called, arguments)| called.defined_where(arguments));
        let needs = needs
            .into_iter()
            .flatten()
            .filter(|need| need.is_free_of(x));
        needs
            .filter(|need| decide(need).is_none())
            .for_each(notes::condition);
    }
}

/// Writes every varying exponent over `e`, and removes inverse functions that are algebraic in
/// disguise.
fn prepared(f: &Expr, x: &Expr) -> Expr {
    f.rewrite(&mut |node| {
        if node.is_free_of(x) {
            return None;
        }
        if let Some(product) = node.argument_of(Func::Ln)
            && let Some(exponent) = product.factors().iter().find_map(Expr::as_exp)
            && exponent.is_real()
        {
            return Some(exponent + ln(product * exp(-exponent)));
        }
        if let Some((Func::Surd, [u, degree])) = node.as_call() {
            return Some(pow(abs(u), 1 / degree) * call(Func::Sign, [u]));
        }

        let (base, exponent) = node
            .as_power()
            .filter(|(_, exponent)| exponent.contains(x))?;
        if !base.is(Constant::E) {
            return Some(exp(exponent * ln(base)));
        }
        let factor = |term: &Expr| algebraic_exponential(term, x).unwrap_or_else(|| exp(term));
        Some(mul(exponent.terms().iter().map(factor)))
    })
}

/// `exp(term)` in radicals, for a multiple of a logarithm or of an inverse hyperbolic function.
fn algebraic_exponential(term: &Expr, x: &Expr) -> Option<Expr> {
    let (scale, varying) = term.split_factors(x);
    let (function, [u]) = varying.as_call()? else {
        return None;
    };
    let text = match function {
        Func::Ln => "u^n",
        Func::Atanh => "(1 + u)^(n/2)/(1 - u)^(n/2)",
        Func::Acoth => "(1 + 1/u)^(n/2)/(1 - 1/u)^(n/2)",
        Func::Asinh => "(u + sqrt(u^2 + 1))^n",
        Func::Acosh => "(u + sqrt(u - 1)*sqrt(u + 1))^n",
        Func::Asech => "(1/u + sqrt(1/u - 1)*sqrt(1/u + 1))^n",
        Func::Acsch => "(1/u + sqrt(1/u^2 + 1))^n",
        _ => return None,
    };
    Some(formula(text, &[("u", u), ("n", &scale)]))
}

/// `exp(v*ln(u))` as `u^v`, and `Ei(ln(u))` as `li(u)`.
fn with_powers_restored(found: &Expr) -> Expr {
    found.rewrite(&mut |node| {
        if let Some(u) = node
            .argument_of(Func::Ei)
            .and_then(|logarithm| logarithm.argument_of(Func::Ln))
        {
            return Some(call(Func::Li, [u]));
        }
        let exponent = node
            .as_exp()
            .filter(|exponent| exponent.calls(|function| function == Func::Ln))?;
        let as_power = |term: &Expr| {
            let logarithm = term
                .factors()
                .iter()
                .filter(|factor| factor.argument_of(Func::Ln).is_some())
                .min_by_key(|factor| factor.size());
            logarithm.map_or_else(
                || exp(term),
                |logarithm| pow(&logarithm.children()[0], term / logarithm),
            )
        };
        let powers =
            |exponent: &Expr| mul(exponent.terms().iter().map(as_power).collect::<Vec<_>>());
        Some(shorter(powers(exponent), powers(&distribute(exponent))))
    })
}

/// Notes each constant that the answer divides by, unless it cannot be zero or the integrand
/// divides by it too.
fn note_divisors(found: &Expr, f: &Expr, x: &Expr, positive: &[(Expr, Expr)]) {
    let is_division = |node: &Expr| {
        node.as_power().is_some_and(|(base, exponent)| {
            exponent.is_negative() && base.is_free_of(x) && !base.is_constant()
        })
    };
    let divisors = |expr: &Expr| -> Vec<Expr> {
        expr.find_all(is_division)
            .iter()
            .map(|power| power.children()[0].clone())
            .collect()
    };

    let given = divisors(f);
    for divisor in divisors(found) {
        if given.contains(&divisor) || sign(&divisor.subs_all(positive)).is_some() {
            continue;
        }
        // `n != -1` reads better than `n + 1 != 0`.
        if let [constant, term] = divisor.terms()
            && let Some(constant) = constant.as_number()
        {
            let (slope, unknown) = term.split_coefficient();
            notes::condition(axiom_core::call(
                Func::NotEqual,
                [unknown, (-constant / slope).into()],
            ));
        } else {
            notes::condition(divisor.nonzero());
        }
    }
}
