//! The Laplace transform, for all large enough `s`: linearity, the two shifts, and powers of `t`,
//! over a table.
//!
//! For `t*exp(-t)*sin(t)`, the table gives `1/(s^2 + 1)`. The factor `t` makes that
//! `2*s/(s^2 + 1)^2`, and the exponential puts `s + 1` for `s`.

use std::cmp::Ordering;

use axiom_algebra::{Tidy, is_nonnegative, linearize, normal, refine, sign, tidy};
use axiom_core::{
    Error, Expr, Facts, Func, Kind, Result, UnknownFunction, abs, add, budget, distribute, exp,
    expand, formula, linear_coefficients, ln, notes, nth_derivative, pow,
};
use axiom_numeric::{Sampler, enclose, estimated_integral};

use super::table::{FORWARD, look_up};
use crate::formal::{largest_number, try_sum};

/// The transform of `f` from `t` to `s`, which may be `t` itself. An impulse at zero counts in full.
pub fn laplace(f: &Expr, t: &Expr, s: &Expr) -> Result<Expr> {
    let (time, rate) = (
        Expr::dummy(&t.to_string(), Facts::NONNEGATIVE),
        Expr::dummy(&s.to_string(), Facts::POSITIVE),
    );
    let original = f.subs(t, &time).defined()?;
    let found = notes::tentatively(|| {
        Transform {
            t: &time,
            s: &rate,
            depth: 0,
        }
        .of(&original)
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
    let has_corners = |function: Func| {
        (Func::Abs..=Func::Dirac).contains(&function) || function == Func::Piecewise
    };
    if f.calls(has_corners) {
        return true;
    }
    match budget::attempt(budget::CHECK_TRANSFORM, || {
        agrees_with_quadrature(f, t, transformed, s)
    }) {
        Ok(Some(true)) => {
            notes::checked(
                "the pair agrees with quadrature of the defining integral at one value of s",
            );
            true
        }
        Ok(Some(false)) => false,
        _ => true,
    }
}

fn agrees_with_quadrature(f: &Expr, t: &Expr, transformed: &Expr, s: &Expr) -> Option<bool> {
    let mut parameters = (f + transformed).symbols();
    parameters.retain(|symbol| symbol != t && symbol != s);
    let sample = Sampler::new(parameters).next()?;
    let pairs: Vec<(Expr, Expr)> = sample
        .into_iter()
        .map(|(symbol, value)| (symbol, value.into()))
        .collect();
    let (f, transformed) = (f.subs_all(&pairs), transformed.subs_all(&pairs));

    let rate = Expr::from(largest_number(&(&f + &transformed)) * 3);
    let damped = f * exp(-t * &rate);
    let found = estimated_integral(&damped, t, &Expr::zero(), &Expr::infinity(), 20)?;
    let wanted = enclose(&transformed.subs(s, &rate), 200).ok()?;
    Some(found.widen(&(found.width() * 64u32)).overlaps(&wanted))
}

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
        if f.is_one() {
            return Some(constant / self.s);
        }
        let rules: [fn(&Self, &Expr) -> Option<Expr>; 9] = [
            |transform, f| transform.by_terms(f, f),
            |transform, f| look_up(FORWARD, f, transform.t, transform.s),
            |transform, f| of_unknown(f, transform.t, transform.s),
            Self::by_delay,
            Self::by_shift,
            Self::by_derivative,
            Self::by_expanding,
            Self::by_integral,
            Self::by_definition,
        ];
        let found = rules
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
        let (delay, rest) = (-offset / &slope, f / switch);
        let is_rising = sign(&slope)?.is_gt();
        let is_before_start = sign(&delay) == Some(Ordering::Less);
        if !is_before_start && !is_nonnegative(&delay) {
            notes::condition(formula("a >= 0", &[("a", &delay)]));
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
