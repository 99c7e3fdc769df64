//! Antiderivatives: prepares the integrand, searches, checks, and states what was assumed of the parameters.

use axiom_algebra::{approximate, exact, shorter, sign};
use axiom_core::{
    Constant, Error, Expr, Facts, Func, Result, abs, budget, call, distribute, exp, formula, ln,
    mul, notes, pow,
};

use crate::check::{differentiates_to, inside_bars};
use crate::integrator::Integrator;
use crate::real_form::real_form;
use crate::{collect, nonelementary};

/// An antiderivative on each interval where the integrand is real and continuous, with no constant added.
pub fn antiderivative(f: &Expr, x: &Expr) -> Result<Expr> {
    if f.has_infinity() {
        return Err(Error::undefined("the integrand is infinite"));
    }
    let variable = if x.is_real() && !x.is_integer() {
        x.clone()
    } else {
        Expr::dummy(&x.to_string(), Facts::REAL)
    };
    let original = exact(f).subs(x, &variable).defined()?;
    let open = original.symbols().into_iter().filter(|symbol| {
        *symbol != variable && !symbol.is_nonnegative() && !symbol.is_nonpositive()
    });
    let is_assumed = |symbol: &Expr| {
        notes::assumptions()
            .iter()
            .any(|assumption| assumption.contains(symbol))
    };
    let as_positive = |symbol: Expr| {
        (
            Expr::dummy(&symbol.to_string(), Facts::POSITIVE.and(symbol.facts())),
            symbol,
        )
    };
    let restore: Vec<(Expr, Expr)> = open
        .filter(|symbol| !is_assumed(symbol))
        .map(as_positive)
        .collect();
    let positive = original.subs_all(
        &restore
            .iter()
            .map(|(dummy, symbol)| (symbol.clone(), dummy.clone()))
            .collect::<Vec<_>>(),
    );
    let Some(found) = notes::tentatively(|| checked_search(&positive, &variable)) else {
        return Err(nonelementary::explain(&positive, &variable));
    };
    let found = found.subs_all(&restore);
    let may_depend_on_signs =
        !restore.is_empty() && (!found.is_real() || positive.subs_all(&restore) != original);
    let may_turn_complex =
        |inner: &Expr| inner.any(&|node| node.is_free_of(&variable) && !node.is_real());
    if may_depend_on_signs
        && (inside_bars(&found, &variable).iter().any(may_turn_complex)
            || differentiates_to(&found, &original, &variable) != Some(true))
    {
        restore
            .iter()
            .for_each(|(_, symbol)| notes::condition(format!("{symbol} > 0")));
    }
    note_divisors(&found, &original, &variable);
    notes::checked(
        "the derivative agrees with the integrand on each piece of its real domain, by interval arithmetic at sample points",
    );
    let found = found.subs(&variable, x);
    Ok(if f.has_inexact() && !found.has_inexact() {
        approximate(&found, 0)
    } else {
        found
    })
}

fn checked_search(f: &Expr, x: &Expr) -> Option<Expr> {
    let found = budget::attempt(budget::ANTIDERIVATIVE, || {
        let found = Integrator::new().integrate(&prepared(f, x), x)?;
        Some(collect::compressed(&real_form(
            &with_powers_restored(&found),
            f,
            x,
        )))
    });
    found.ok()?.filter(|found| {
        budget::attempt(budget::ANTIDERIVATIVE, || differentiates_to(found, f, x)) == Ok(Some(true))
    })
}

/// Writes every varying exponent over `e`, and removes inverse functions that are algebraic in disguise.
fn prepared(f: &Expr, x: &Expr) -> Expr {
    f.rewrite(&mut |node| {
        if node.is_free_of(x) {
            return None;
        }
        if let Some(product) = node.argument_of(Func::Ln)
            && let Some(exponent) = product
                .factors()
                .iter()
                .find_map(Expr::as_exp)
                .filter(|exponent| exponent.is_real())
        {
            return Some(exponent + ln(product * exp(-exponent)));
        }
        if let Some((Func::Surd, [u, degree])) = node.as_call() {
            let direction = call(Func::Sign, [u]);
            return Some(pow(abs(u), 1 / degree) * direction);
        }
        let (base, exponent) = node
            .as_power()
            .filter(|(_, exponent)| exponent.contains(x))?;
        if !base.is(Constant::E) {
            return Some(exp(exponent * ln(base)));
        }
        let algebraic = |term: &Expr| {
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
        };
        Some(mul(exponent
            .terms()
            .iter()
            .map(|term| algebraic(term).unwrap_or_else(|| exp(term)))
            .collect::<Vec<_>>()))
    })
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

/// Notes each constant that the answer divides by, unless it cannot be zero or the integrand divides by it too.
fn note_divisors(found: &Expr, f: &Expr, x: &Expr) {
    let divisors = |expr: &Expr| {
        let powers = expr.find_all(|node| {
            node.as_power().is_some_and(|(base, exponent)| {
                exponent.is_negative() && base.is_free_of(x) && !base.is_constant()
            })
        });
        powers
            .into_iter()
            .map(|power| power.children()[0].clone())
            .collect::<Vec<_>>()
    };
    let given = divisors(f);
    for divisor in divisors(found)
        .iter()
        .filter(|divisor| !given.contains(divisor) && sign(divisor).is_none())
    {
        let (constant, rest) = (divisor.terms()[0].as_number(), divisor.terms().get(1));
        match constant.zip(rest).filter(|_| divisor.terms().len() == 2) {
            Some((constant, rest)) => notes::condition(format!(
                "{} != {}",
                rest.split_coefficient().1,
                -constant / rest.split_coefficient().0
            )),
            None => notes::condition(format!("{divisor} != 0")),
        }
    }
}
