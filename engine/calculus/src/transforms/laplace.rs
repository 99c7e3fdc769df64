//! The Laplace transform, with the values of `s` where it holds: linearity, the two shifts, and
//! powers of `t`, over a table.
//!
//! For `t*exp(-t)*sin(t)`, the table gives `1/(s^2 + 1)`. The factor `t` makes that
//! `2*s/(s^2 + 1)^2`, and the exponential puts `s + 1` for `s`.

use std::cmp::Ordering;

use axiom_algebra::{Tidy, is_nonnegative, linearize, normal, refine, sign, tidy};
use axiom_core::{
    Condition, Error, Expr, Facts, Func, Kind, Result, UnknownFunction, abs, add, call, distribute,
    exp, expand, formula, linear_coefficients, ln, notes, nth_derivative, pow,
};

use super::table::{FORWARD, look_up};
use super::{check, growth, is_meromorphic, note_divisors};
use crate::formal::try_sum;

/// The transform of `f` from `t` to `s`, which may be `t` itself. An impulse at zero counts in
/// full.
pub fn laplace(f: &Expr, t: &Expr, s: &Expr) -> Result<Expr> {
    let (time, rate) = (
        Expr::dummy(&t.to_string(), Facts::NONNEGATIVE),
        Expr::dummy(&s.to_string(), Facts::POSITIVE),
    );
    let original = f.subs(t, &time).defined()?;
    let transform = Transform {
        t: &time,
        s: &rate,
        depth: 0,
    };

    let (constant, varying) = original.split_factors(&time);
    let checked = |rule: &Rule| {
        let tidied = || {
            Some(tidy(
                &(&constant * rule(&transform, &varying)?),
                Tidy::IfShorter,
            ))
        };
        check::confirmed(tidied, |found| [original.clone(), found], &time, &rate)
    };
    let found = RULES.iter().find_map(checked).ok_or_else(|| {
        Error::unsolved(
            "no Laplace transform was found; the function may grow too fast to have one",
        )
    })?;

    note_divisors(&found, &rate, &original);
    if !found.is_zero() {
        note_convergence(&original, &time, is_meromorphic(&found, &rate), s);
    }
    Ok(found.subs(&rate, s))
}

/// Notes values of `s` for which the integral converges to the formula.
fn note_convergence(f: &Expr, t: &Expr, is_meromorphic: bool, s: &Expr) {
    let Some(mut rates) = growth::rates(f, t) else {
        notes::condition(Condition::in_words(format!("{s} is large enough"), [s]));
        return;
    };
    if !is_meromorphic && !rates.iter().any(is_nonnegative) {
        rates.retain(|rate| !rate.is_negative());
        rates.push(Expr::zero());
    }
    for rate in rates {
        // What is assumed of `s` may already say so.
        let unknown = Expr::dummy(&s.to_string(), Facts::REAL);
        if sign(&(s - &rate)) != Some(Ordering::Greater) {
            notes::condition(call(Func::Less, [rate, unknown]));
        }
    }
}

/// One way to transform a function with no constant factor.
type Rule = fn(&Transform, &Expr) -> Option<Expr>;

const RULES: [Rule; 10] = [
    |transform, f| f.is_one().then(|| 1 / transform.s),
    |transform, f| transform.by_terms(f, f),
    |transform, f| look_up(FORWARD, f, transform.t, transform.s),
    |transform, f| of_unknown(f, transform.t, transform.s),
    |transform, f| transform.by_delay(f),
    |transform, f| transform.by_shift(f),
    |transform, f| transform.by_derivative(f),
    |transform, f| transform.by_expanding(f),
    |transform, f| transform.by_integral(f),
    |transform, f| transform.by_definition(f),
];

const MAX_DEPTH: usize = 12;

/// The variables of the transform, and how many rules led here.
struct Transform<'a> {
    t: &'a Expr,
    s: &'a Expr,
    depth: usize,
}

impl Transform<'_> {
    fn of(&self, f: &Expr) -> Option<Expr> {
        let (constant, f) = f.split_factors(self.t);
        let found = RULES
            .iter()
            .find_map(|rule| notes::tentatively(|| rule(self, &f)))?;
        Some(constant * found)
    }

    fn of_simpler(&self, f: &Expr) -> Option<Expr> {
        if self.depth >= MAX_DEPTH {
            return None;
        }
        Self {
            depth: self.depth + 1,
            ..*self
        }
        .of(f)
    }

    /// Transforms each term of `sum`, which is a form of `f`, unless that would be `f` again.
    fn by_terms(&self, sum: &Expr, f: &Expr) -> Option<Expr> {
        if sum == f && !f.is_sum() {
            return None;
        }
        try_sum(sum.terms(), |term| self.of_simpler(term))
    }

    /// A step or an impulse at `t = a`.
    fn by_delay(&self, f: &Expr) -> Option<Expr> {
        let Self { t, s, .. } = *self;
        let is_switch =
            |factor: &&Expr| matches!(factor.as_call(), Some((Func::Heaviside | Func::Dirac, _)));
        let switch = f.factors().iter().find(is_switch)?;
        let (offset, slope) = linear_coefficients(&switch.children()[0], t)?;
        let (delay, rest) = (-&offset / &slope, f / switch);
        let is_rising = sign(&slope).is_none_or(Ordering::is_gt);
        // This has the sign of the delay.
        let mut lateness = delay.clone();
        if sign(&slope).is_none() {
            notes::condition(slope.positive());
            lateness = -offset;
        }
        let is_before_start = sign(&lateness) == Some(Ordering::Less);
        if !is_before_start && !is_nonnegative(&lateness) {
            notes::condition(formula("a >= 0", &[("a", &lateness)]));
        }

        if switch.argument_of(Func::Dirac).is_some() {
            if is_before_start {
                return Some(Expr::zero());
            }
            return refine(&(rest.subs(t, &delay) * exp(-&delay * s) / abs(slope))).ok();
        }
        let after = if is_before_start {
            self.of_simpler(&rest)?
        } else {
            exp(-&delay * s) * self.of_simpler(&rest.subs(t, &(t + &delay)))?
        };
        Some(if is_rising {
            after
        } else {
            self.of_simpler(&rest)? - after
        })
    }

    /// `exp(a*t)*f` gives `F(s - a)`.
    fn by_shift(&self, f: &Expr) -> Option<Expr> {
        let Self { t, s, .. } = *self;
        let rate = growth_rate(f, t)?;
        let over_e = f.rewrite(&mut |node| {
            let (base, exponent) = node.as_power()?;
            (base.is_free_of(t) && exponent.contains(t))
                .then(|| exp(distribute(&(exponent * ln(base)))))
        });
        let rest = (over_e * exp(distribute(&(-&rate * t))))
            .rewrite(&mut |node| Some(exp(distribute(node.as_exp()?))));
        Some(self.of_simpler(&rest)?.subs(s, &(s - rate)))
    }

    /// `t^n*f` gives `(-1)^n` times the `n`-th derivative of `F`.
    fn by_derivative(&self, f: &Expr) -> Option<Expr> {
        let mut powers = f.factors().iter().map(Expr::base_and_exponent);
        let (_, exponent) = powers.find(|(base, _)| *base == self.t)?;
        let n = exponent
            .as_number()?
            .ceil()
            .to_i64()
            .filter(|n| (1..=40).contains(n))?;
        let lower = self.of_simpler(&(f / pow(self.t, n)))?;
        Some(pow(-1, n) * normal(&nth_derivative(&lower, self.s, n as u64).ok()?))
    }

    /// Products of sines and cosines become sums, or else hyperbolic functions become exponentials.
    fn by_expanding(&self, f: &Expr) -> Option<Expr> {
        if let Some(found) = self.by_terms(&expand(&linearize(f)), f) {
            return Some(found);
        }
        if !f.calls(Func::is_hyperbolic) {
            return None;
        }
        let exponentials = f.rewrite(&mut |node| match node.as_call()? {
            (function, _) if function.is_hyperbolic() => axiom_algebra::as_exponentials(node),
            _ => None,
        });
        self.by_terms(&expand(&exponentials), f)
    }

    /// `f/t` gives the integral of `F` from `s` to infinity.
    fn by_integral(&self, f: &Expr) -> Option<Expr> {
        let is_divisor = |factor: &Expr| {
            factor.as_power().is_some_and(|(base, exponent)| {
                base == self.t && exponent.as_i64().is_some_and(|n| n < 0)
            })
        };
        if !f.factors().iter().any(is_divisor) {
            return None;
        }
        let r = Expr::dummy("r", Facts::POSITIVE);
        let integrand = self.of_simpler(&(f * self.t))?.subs(self.s, &r);
        exact_integral(&integrand, &r, self.s, f)
    }

    /// The defining integral, which is tried only for the whole function.
    fn by_definition(&self, f: &Expr) -> Option<Expr> {
        if self.depth > 0 {
            return None;
        }
        exact_integral(&(f * exp(-self.s * self.t)), self.t, &Expr::zero(), f)
    }
}

/// `a`, for a factor `exp(a*t + …)` or another power whose exponent is linear in `t`.
fn growth_rate(f: &Expr, t: &Expr) -> Option<Expr> {
    if let Some(exponent) = f.factors().iter().find_map(Expr::as_exp).map(distribute) {
        let lines = exponent
            .terms()
            .iter()
            .filter(|term| linear_coefficients(term, t).is_some());
        if let Some((_, rate)) = linear_coefficients(&add(lines.cloned()), t) {
            return Some(rate);
        }
    }
    let mut powers = f.factors().iter().filter_map(Expr::as_power);
    powers.find_map(|(base, exponent)| Some(linear_coefficients(exponent, t)?.1 * ln(base)))
}

/// The integral from `from` to infinity, for a large `s`: one that exceeds each number and
/// parameter of `f`.
fn exact_integral(integrand: &Expr, variable: &Expr, from: &Expr, f: &Expr) -> Option<Expr> {
    let (value, conditions, _) = notes::isolated(|| {
        if from.as_symbol().is_some() {
            let mut sizes = vec![Expr::one()];
            f.walk(&mut |node| sizes.extend(node.as_number().map(|number| number.abs().into())));
            notes::assume(formula("a < s", &[("a", &add(sizes)), ("s", from)]));
        }
        axiom_integrate::definite(integrand, variable, from, &Expr::infinity())
            .ok()
            .filter(|value| !value.has_infinity() && !value.has_inexact())
    });
    for condition in conditions {
        notes::condition(condition);
    }
    value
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
