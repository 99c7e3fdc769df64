//! The inverse Laplace transform, for `t > 0`: partial fractions, a table, and the rules that lead
//! to them.
//!
//! `exp(-s)/(s*(s + 1))` is a delay by 1 of `1/s - 1/(s + 1)`, and so it gives
//! `(1 - exp(1 - t))*Heaviside(t - 1)`.

use std::cmp::Ordering;

use axiom_algebra::{Over, Ring, Tidy, factor, is_nonnegative, polynomial_roots, sign, tidy};
use axiom_core::{
    Error, Expr, Facts, Func, Number, Result, add, call, coefficients, cos, cosh, derivative,
    distribute, exp, expand, factorial, linear_coefficients, mul, notes, pow, real_and_imaginary,
    sin, sinh, sqrt,
};
use axiom_poly::{Poly, RatFun};
use axiom_series::{Side, limit};

use super::table::{INVERSE, look_up};
use super::{check, note_divisors};
use crate::formal::try_sum;

/// The function of `t` whose Laplace transform in `s` is given. `t` may be `s` itself.
pub fn inverse_laplace(transformed: &Expr, s: &Expr, t: &Expr) -> Result<Expr> {
    let (rate, time) = (
        Expr::dummy(&s.to_string(), Facts::POSITIVE),
        Expr::dummy(&t.to_string(), Facts::NONNEGATIVE),
    );
    let original = transformed.subs(s, &rate).defined()?;

    // Simplifying would mix the parts that start at different times.
    let presented = |found: Expr| {
        if found.calls(|function| function == Func::Heaviside) {
            found
        } else {
            tidy(&found, Tidy::IfShorter)
        }
    };

    let inverse = Inverse {
        s: &rate,
        t: &time,
        depth: 0,
    };
    let (constant, varying) = original.split_factors(&rate);
    let checked = |rule: &Rule| {
        let found = || Some(presented(&constant * rule(&inverse, &varying)?));
        check::confirmed(found, |found| [found, original.clone()], &time, &rate)
    };
    let found = RULES
        .iter()
        .find_map(checked)
        .ok_or_else(|| Error::unsolved("no inverse Laplace transform was found"))?;

    note_divisors(&found, &time, &original);
    Ok(found.subs(&time, t))
}

/// One way to invert a transform with no constant factor.
type Rule = fn(&Inverse, &Expr) -> Option<Expr>;

const RULES: [Rule; 7] = [
    |inverse, f| rational(f, inverse.s, inverse.t),
    |inverse, f| look_up(INVERSE, f, inverse.s, inverse.t),
    |inverse, f| inverse.by_delay(f),
    |inverse, f| inverse.by_terms(f),
    |inverse, f| inverse.by_derivative(f),
    |inverse, f| inverse.by_shift(f),
    |inverse, f| inverse.by_integral(f),
];

const MAX_DEPTH: usize = 6;

/// The variables of the transform, and how many rules led here.
struct Inverse<'a> {
    s: &'a Expr,
    t: &'a Expr,
    depth: usize,
}

impl Inverse<'_> {
    fn of(&self, transformed: &Expr) -> Option<Expr> {
        let (constant, f) = transformed.split_factors(self.s);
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

    /// A factor `exp(-a*s)` delays the function by `a`.
    fn by_delay(&self, f: &Expr) -> Option<Expr> {
        let exponential = f
            .factors()
            .iter()
            .find(|factor| factor.as_exp().is_some())?;
        let (offset, slope) = linear_coefficients(exponential.as_exp()?, self.s)?;
        let delay = -slope;
        if sign(&delay) == Some(Ordering::Less) {
            return None;
        }
        if !is_nonnegative(&delay) {
            notes::condition(Expr::zero().at_most(&delay));
        }

        let undelayed = distribute(&(exp(&offset) * self.of_simpler(&(f / exponential))?));
        // An impulse, and a term with a later step of its own, are already zero before the delay.
        let is_switch =
            |factor: &Expr| matches!(factor.as_call(), Some((Func::Heaviside | Func::Dirac, _)));
        let is_switched = |term: &Expr| term.factors().iter().any(is_switch);
        let (switched, smooth): (Vec<_>, Vec<_>) =
            undelayed.terms().iter().cloned().partition(is_switched);

        let later = self.t - &delay;
        let step = call(Func::Heaviside, [&later]);
        Some(add(switched).subs(self.t, &later) + add(smooth).subs(self.t, &later) * step)
    }

    fn by_terms(&self, f: &Expr) -> Option<Expr> {
        let mut sum = distribute(f);
        let is_power_of_delays = |factor: &Expr| {
            factor.as_power().is_some_and(|(base, exponent)| {
                base.is_sum() && exponent.is_positive() && base.any(&|part| part.as_exp().is_some())
            })
        };
        if f.factors().iter().any(is_power_of_delays) {
            let (delays, rest) = f.partition_factors(is_power_of_delays);
            sum = add(expand(&delays).terms().iter().map(|term| term * &rest));
        }
        if !sum.is_sum() {
            return None;
        }
        try_sum(sum.terms(), |term| self.of_simpler(term))
    }

    /// `F'` belongs to `-t*f`, and is simpler for a logarithm or an arctangent that vanishes at
    /// infinity.
    fn by_derivative(&self, f: &Expr) -> Option<Expr> {
        use Func::{Acot, Acoth, Atan, Atanh, Ln};
        if !f.calls(|function| matches!(function, Ln | Atan | Acot | Atanh | Acoth))
            || !limit(f, self.s, &Expr::infinity(), Side::Both).is_ok_and(|end| end.is_zero())
        {
            return None;
        }
        Some(-rational(&derivative(f, self.s).ok()?, self.s, self.t)? / self.t)
    }

    /// `F(s + a)` belongs to `exp(-a*t)*f`. The shift centres the polynomial under a radical.
    fn by_shift(&self, f: &Expr) -> Option<Expr> {
        let s = self.s;
        let radicals = f.find_all(|node| {
            node.as_power()
                .is_some_and(|(base, exponent)| base.contains(s) && !exponent.is_integer())
        });
        let dense = coefficients(&radicals.first()?.children()[0], s)?;
        let [.., next, leading] = &dense[..] else {
            return None;
        };
        let shift = next / leading / (dense.len() as i64 - 1);
        if shift.is_zero() {
            return None;
        }

        let centred = f
            .subs(s, &(s - &shift))
            .rewrite(&mut |node| node.is_sum().then(|| expand(node)));
        Some(exp(-shift * self.t) * self.of_simpler(&centred)?)
    }

    /// `F/s` belongs to the integral of `f` from 0.
    fn by_integral(&self, f: &Expr) -> Option<Expr> {
        let is_divisor = |factor: &Expr| {
            factor
                .as_power()
                .is_some_and(|(base, exponent)| base == self.s && exponent.is_negative())
        };
        if !f.factors().iter().any(is_divisor) {
            return None;
        }
        let u = Expr::dummy("u", Facts::POSITIVE);
        let inner = self.of_simpler(&(f * self.s))?;
        if inner.calls(|function| function == Func::Dirac) {
            return None;
        }
        let integrand = inner.subs(self.t, &u);
        let (value, conditions, _) =
            notes::isolated(|| axiom_integrate::definite(&integrand, &u, &Expr::zero(), self.t));
        for condition in conditions {
            notes::condition(condition);
        }
        value.ok().filter(|value| !value.has_infinity())
    }
}

/// Inverts a rational function by partial fractions. A constant term gives an impulse.
fn rational(f: &Expr, s: &Expr, t: &Expr) -> Option<Expr> {
    let mut ring = Ring::in_variable(s);
    let value = ring.rational(f)?;
    let (numerator, mut denominator) = value.to_fraction(0);
    let (whole, mut numerator) = numerator.div_rem(&denominator);
    if !whole.is_constant() {
        return None;
    }

    let mut found = vec![ring.factored(&whole.coefficient(0)) * call(Func::Dirac, [t])];
    for (factor, multiplicity) in denominator.factor() {
        denominator = denominator.quo(&factor.pow(multiplicity));
        let inverse = denominator.inverse_modulo(&factor)?;
        for order in (1..=multiplicity).rev() {
            let digit = (&numerator * &inverse).rem(&factor);
            numerator = (numerator - &digit * &denominator).quo(&factor);
            found.push(simple_fraction(&ring, &digit, &factor, order.into(), t)?);
        }
    }
    Some(add(found))
}

/// The inverse of `digit/divisor^order`, for a monic irreducible divisor.
fn simple_fraction(
    ring: &Ring,
    digit: &Poly<RatFun>,
    divisor: &Poly<RatFun>,
    order: i64,
    t: &Expr,
) -> Option<Expr> {
    if digit.is_zero() {
        return Some(Expr::zero());
    }
    let shift = divisor.coefficient(divisor.degree() - 1) / divisor.degree() as i64;
    let decay = exp(-ring.factored(&shift) * t);

    match divisor.degree() {
        1 => Some(
            ring.factored(&digit.coefficient(0)) * pow(t, order - 1) * decay / factorial(order - 1),
        ),
        2 => {
            let k = ring.factored(&(divisor.coefficient(0) - &shift * &shift));
            let (odd, even) = over_quadratic(&k, order, t);
            let centred = digit.shift(&-shift);
            let [constant, slope] =
                [0, 1].map(|degree| ring.factored(&centred.coefficient(degree)));
            Some(distribute(&(decay * (slope * even + constant * odd))))
        }
        _ if order == 1 => over_roots(ring, digit, divisor, t),
        _ => None,
    }
}

/// The inverses of `1/(s^2 + k)^order`, which is odd, and of `s` times that, which is even.
fn over_quadratic(k: &Expr, order: i64, t: &Expr) -> (Expr, Expr) {
    let oscillates = sign(k).map_or_else(|| !k.looks_negative(), Ordering::is_gt);
    let square = factor(&if oscillates { k.clone() } else { -k });
    let speed = mul(square.factors().iter().map(|part| match part.as_power() {
        Some((base, exponent)) if exponent.as_number().is_some_and(Number::is_even) => {
            pow(base, exponent / 2)
        }
        _ => sqrt(part),
    }));

    let angle = &speed * t;
    let (mut odd, mut even) = if oscillates {
        (sin(&angle) / speed, cos(angle))
    } else {
        (sinh(&angle) / speed, cosh(angle))
    };
    for m in 1..order {
        let next_odd = distribute(&(((2 * m - 1) * &odd - t * even) / (2 * m * k)));
        even = distribute(&(t * odd / (2 * m)));
        odd = next_odd;
    }
    (odd, even)
}

/// The sum of the residues of `exp(s*t)*digit/divisor`: in real form if the roots have radicals,
/// and otherwise as a sum over them.
fn over_roots(ring: &Ring, digit: &Poly<RatFun>, divisor: &Poly<RatFun>, t: &Expr) -> Option<Expr> {
    let residue = (digit * divisor.derivative().inverse_modulo(divisor)?).rem(divisor);
    let term = |root: &Expr| ring.poly_expr(&residue, root) * exp(root * t);
    let dense = ring.coefficients(divisor);
    if dense.iter().all(Expr::is_real)
        && let Ok(roots) = notes::quietly(|| polynomial_roots(&dense, Over::Complexes))
        && roots.iter().all(|(root, _)| !root.has_inexact())
        && let Some((real, _)) = real_and_imaginary(&add(roots.iter().map(|(root, _)| term(root))))
    {
        return Some(expand(&real));
    }

    let root = Expr::symbol_with("r", Facts::COMPLEX);
    Some(call(
        Func::RootSum,
        [ring.poly_expr(divisor, &root), root.clone(), term(&root)],
    ))
}
