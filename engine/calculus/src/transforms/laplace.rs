//! The Laplace transform, for all large enough `s`: linearity, the two shifts, and powers of `t`, over a table.

use axiom_algebra::{Tidy, is_nonnegative, linearize, normal, refine, tidy};
use axiom_core::{
    Error, Expr, Facts, Func, Kind, Number, Result, UnknownFunction, abs, add, budget, distribute,
    exp, expand, formula, linear_coefficients, ln, notes, nth_derivative, pow,
};
use axiom_numeric::{Sampler, enclose, estimated_integral};

use super::table::{FORWARD, look_up};

/// `s` may be `t` itself. An impulse at zero counts in full.
pub fn laplace(f: &Expr, t: &Expr, s: &Expr) -> Result<Expr> {
    let (time, rate) = (
        Expr::dummy(&t.to_string(), Facts::NONNEGATIVE),
        Expr::dummy(&s.to_string(), Facts::POSITIVE),
    );
    let original = f.subs(t, &time).defined()?;
    let found = notes::tentatively(|| {
        transform(&original, &time, &rate, 0)
            .map(|found| tidy(&found, Tidy::IfShorter))
            .filter(|found| is_pair(&original, &time, found, &rate))
    });
    found.map(|found| found.subs(&rate, s)).ok_or_else(|| {
        Error::unsolved(
            "no Laplace transform was found; the function may grow too fast to have one",
        )
    })
}

/// False only if quadrature of the defining integral, at a large `s`, disagrees.
pub(super) fn is_pair(f: &Expr, t: &Expr, transformed: &Expr, s: &Expr) -> bool {
    let is_rough = |function: Func| {
        (Func::Abs..=Func::Dirac).contains(&function) || function == Func::Piecewise
    };
    let compare = || {
        let mut parameters = (f + transformed).symbols();
        parameters.retain(|symbol| symbol != t && symbol != s);
        let pairs: Vec<(Expr, Expr)> = Sampler::new(parameters)
            .next()?
            .into_iter()
            .map(|(symbol, value)| (symbol, value.into()))
            .collect();
        let (f, transformed) = (f.subs_all(&pairs), transformed.subs_all(&pairs));
        let mut rate = Number::from(3);
        (&f + &transformed).walk(&mut |node| {
            rate = node.as_number().map_or(rate.clone(), |number| {
                rate.clone().max(number.abs().ceil() * 3)
            })
        });
        let found = estimated_integral(
            &(f * exp(-t * Expr::from(&rate))),
            t,
            &Expr::zero(),
            &Expr::infinity(),
            20,
        )?;
        Some(
            found
                .widen(&(found.width() * 64u32))
                .overlaps(&enclose(&transformed.subs(s, &rate.into()), 200).ok()?),
        )
    };
    let verdict = (!f.calls(is_rough))
        .then(|| budget::attempt(budget::CHECK_TRANSFORM, compare).ok()?)
        .flatten();
    if verdict == Some(true) {
        notes::checked(
            "the pair agrees with quadrature of the defining integral at one value of s",
        );
    }
    verdict != Some(false)
}

fn transform(f: &Expr, t: &Expr, s: &Expr, depth: usize) -> Option<Expr> {
    let inner = |g: &Expr| (depth < 12).then(|| transform(g, t, s, depth + 1))?;
    let (constant, f) = f.split_factors(t);
    if f.is_one() {
        return Some(constant / s);
    }
    let by_terms = |sum: Expr| {
        (sum != f || f.is_sum()).then(|| {
            Some(add(sum
                .terms()
                .iter()
                .map(inner)
                .collect::<Option<Vec<_>>>()?))
        })?
    };
    let rules: [&dyn Fn() -> Option<Expr>; 9] = [
        &|| f.is_sum().then(|| by_terms(f.clone()))?,
        &|| look_up(FORWARD, &f, t, s),
        &|| of_unknown(&f, t, s),
        &|| delayed(&f, t, s, &inner),
        &|| {
            let growth = f
                .factors()
                .iter()
                .find_map(Expr::as_exp)
                .map(distribute)
                .and_then(|exponent| {
                    linear_coefficients(
                        &add(exponent
                            .terms()
                            .iter()
                            .filter(|term| linear_coefficients(term, t).is_some())
                            .cloned()),
                        t,
                    )
                });
            let rate = growth.map(|(_, rate)| rate).or_else(|| {
                f.factors().iter().find_map(|factor| {
                    Some(linear_coefficients(factor.as_power()?.1, t)?.1 * ln(factor.as_power()?.0))
                })
            })?;
            let rest = f.rewrite(&mut |node| {
                node.as_power()
                    .filter(|(base, exponent)| base.is_free_of(t) && exponent.contains(t))
                    .map(|(base, exponent)| exp(distribute(&(exponent * ln(base)))))
            });
            Some(
                inner(
                    &(rest * exp(distribute(&(-&rate * t))))
                        .rewrite(&mut |node| Some(exp(distribute(node.as_exp()?)))),
                )?
                .subs(s, &(s - rate)),
            )
        },
        &|| {
            let power = f
                .factors()
                .iter()
                .find_map(|factor| {
                    Some(factor.base_and_exponent())
                        .filter(|(base, _)| *base == t)?
                        .1
                        .as_number()?
                        .ceil()
                        .to_i64()
                })
                .filter(|power| (1..=40).contains(power))?;
            Some(
                pow(-1, power)
                    * normal(
                        &nth_derivative(&inner(&(&f / pow(t, power)))?, s, power as u64).ok()?,
                    ),
            )
        },
        &|| {
            by_terms(expand(&linearize(&f))).or_else(|| {
                f.calls(Func::is_hyperbolic).then(|| {
                    by_terms(expand(&f.rewrite(&mut |node| {
                        node.as_call()
                            .filter(|(function, _)| function.is_hyperbolic())
                            .and_then(|_| axiom_algebra::as_exponentials(node))
                    })))
                })?
            })
        },
        &|| {
            f.factors().iter().find(|factor| {
                factor.as_power().is_some_and(|(base, exponent)| {
                    base == t && exponent.as_i64().is_some_and(|power| power < 0)
                })
            })?;
            let further = Expr::dummy("r", Facts::POSITIVE);
            exact_integral(&inner(&(&f * t))?.subs(s, &further), &further, s, &f)
        },
        &|| exact_integral(&(&f * exp(-s * t)), t, &Expr::zero(), &f).filter(|_| depth == 0),
    ];
    Some(constant * rules.iter().find_map(notes::tentatively)?)
}

/// The integral from `from` to infinity, for a large `s`: one that exceeds each number and parameter of `f`.
fn exact_integral(integrand: &Expr, variable: &Expr, from: &Expr, f: &Expr) -> Option<Expr> {
    notes::quietly(|| {
        if from.as_symbol().is_some() {
            let mut sizes = vec![Expr::one()];
            f.walk(&mut |node| sizes.extend(node.as_number().map(|number| number.abs().into())));
            notes::assume(formula("a < s", &[("a", &add(sizes)), ("s", from)]));
        }
        axiom_integrate::definite(integrand, variable, from, &Expr::infinity())
            .ok()
            .filter(|value| !value.has_infinity() && !value.has_inexact())
    })
}

/// The derivative of an unknown `y` in terms of its transform `Y`, named in the other letter case.
fn of_unknown(f: &Expr, t: &Expr, s: &Expr) -> Option<Expr> {
    let Kind::Unknown(function, arguments) = f.kind() else {
        return None;
    };
    let order = *function.orders.first().filter(|_| {
        arguments == std::slice::from_ref(t) && *function.name != function.name.to_uppercase()
    })?;
    let applied = |name: &str, order: u32, point: &Expr| {
        Expr::unknown(
            UnknownFunction {
                name: name.into(),
                orders: vec![order],
            },
            vec![point.clone()],
        )
    };
    let start = add((0..order).map(|lower| {
        pow(s, i64::from(order - 1 - lower)) * applied(&function.name, lower, &Expr::zero())
    }));
    Some(pow(s, i64::from(order)) * applied(&function.name.to_uppercase(), 0, s) - start)
}

/// A step or an impulse at `t = a`.
fn delayed(f: &Expr, t: &Expr, s: &Expr, inner: &dyn Fn(&Expr) -> Option<Expr>) -> Option<Expr> {
    let switch = f
        .factors()
        .iter()
        .find(|factor| matches!(factor.as_call(), Some((Func::Heaviside | Func::Dirac, _))))?;
    let (offset, slope) = linear_coefficients(&switch.children()[0], t)?;
    let (delay, rest) = (-offset / &slope, f / switch);
    let is_rising = axiom_algebra::sign(&slope)?.is_gt();
    let is_before_start = axiom_algebra::sign(&delay).is_some_and(|sign| sign.is_lt());
    if !is_before_start && !is_nonnegative(&delay) {
        notes::condition(formula("a >= 0", &[("a", &delay)]));
    }
    if switch.argument_of(Func::Dirac).is_some() {
        return if is_before_start {
            Some(Expr::zero())
        } else {
            refine(&(rest.subs(t, &delay) * exp(-&delay * s) / abs(slope))).ok()
        };
    }
    let after = if is_before_start {
        inner(&rest)?
    } else {
        exp(-&delay * s) * inner(&rest.subs(t, &(t + &delay)))?
    };
    Some(if is_rising {
        after
    } else {
        inner(&rest)? - after
    })
}
