//! Writes an antiderivative in a chart's variable back in sines and cosines, in the shortest of
//! several ways.

use axiom_algebra::{Tidy, is_rational, multiplied_out, shorter, shortest, tidy};
use axiom_core::{Expr, Func, add, atan, cos, linear_coefficients, ln, pow, sin};
use axiom_poly::RatFun;

use super::{Angle, Change, Chart};
use crate::collect::{as_logarithm, collected, terms};
use crate::conjugate::SquareRoot;
use crate::fractions::{ring_in, split_rational};

impl Change<'_> {
    /// A function of `t` and `y`, in the angle's stand-ins. Its value is kept exactly.
    pub(super) fn back(&self, expr: &Expr) -> Expr {
        let [value, y] = self.values();
        let rewritten = expr.replace(&mut |node| {
            let (rational, rest) = split_rational(node, &self.t);
            (rational.contains(&self.t)).then(|| {
                self.rational_back(&rational) * rest.map_children(|child| self.back(child))
            })
        });
        rewritten.subs_all(&[(self.t.clone(), value), (self.y.clone(), y)])
    }

    fn rational_back(&self, rational: &Expr) -> Expr {
        let [value, y] = self.values();
        let mut ring = ring_in(&self.t);
        let (Some(fraction), Some(square)) = (ring.convert(rational), ring.convert(&self.square))
        else {
            return rational.clone();
        };
        let size =
            |fraction: &RatFun| fraction.numerator().degree(0) + fraction.denominator().degree(0);
        let (mut rest, mut count) = (fraction.clone(), 0);
        for direction in [1, -1] {
            while let Some(smaller) = Some(&rest / square.pow(direction))
                .filter(|smaller| size(smaller) + 2 == size(&rest))
            {
                (rest, count) = (smaller, count + direction);
            }
        }

        let finish = |form: Expr| {
            form.subs_all(&[(self.t.clone(), value.clone()), (self.y.clone(), y.clone())])
        };
        let mut forms = vec![
            finish(rational.clone()),
            finish(ring.short_form(&rest) * pow(&y, 2 * count)),
        ];
        if self.chart == Chart::Tangent {
            forms.push(reduced_on_curve(self.angle, &forms[1]));
        }
        forms
            .into_iter()
            .min_by_key(|form| self.angle.restored(form).leaves())
            .expect("there are forms")
    }

    /// As [`Change::back`], but free to change constants of integration.
    pub(super) fn antiderivative_back(&self, found: &Expr) -> Expr {
        let plain = |term: &Expr| match self.chart {
            Chart::Tangent => continuous(self.angle, term, &self.t, &self.angle.theta)
                .unwrap_or_else(|| self.back(term)),
            _ => self.back(term),
        };
        let homogeneous = |term: &Expr| {
            let (constant, argument) =
                as_logarithm(term, &self.t).filter(|_| self.chart == Chart::Tangent)?;
            let degree = ring_in(&self.t).poly(&argument)?.degree() as i64;
            let form = reduced_on_curve(
                self.angle,
                &(argument.subs(&self.t, &self.values()[0]) * pow(&self.angle.c, degree)),
            );
            Some(&constant * ln(form) - constant * degree * ln(&self.angle.c))
        };

        let parts = terms(found, &self.t);
        let forms = [
            add(parts.iter().map(plain)),
            add(parts
                .iter()
                .map(|term| homogeneous(term).unwrap_or_else(|| plain(term)))),
        ];
        best_form(self.angle, forms)
    }
}

/// The shorter of two antiderivatives, once their terms are collected.
fn best_form(angle: &Angle, forms: [Expr; 2]) -> Expr {
    if forms[0] == forms[1] {
        return forms[0].clone();
    }
    let x = angle.variable();
    shortest(forms.map(|form| collected(&angle.restored(&form), x)))
        .unwrap_or_else(|| Expr::undefined("division by zero"))
}

/// A rational function of the stand-ins, with the equation of the curve used in whichever way is
/// shorter.
fn reduced_on_curve(angle: &Angle, expr: &Expr) -> Expr {
    let eliminating = |y: &Expr, square: Expr, other: &Expr| {
        let mut ring = ring_in(other);
        let fraction = ring.convert(expr)?;
        let root = SquareRoot {
            y,
            square: &square,
            x: other,
        };
        let reduced = |part| {
            root.split(&ring.polynomial(part))
                .map(|[even, odd]| even + odd * y)
        };
        let quotient = tidy(
            &(reduced(fraction.numerator())? / reduced(fraction.denominator())?),
            Tidy::In(other),
        );
        Some(root.split(expr).map_or(quotient.clone(), |[even, odd]| {
            shorter(
                quotient,
                tidy(
                    &(tidy(&even, Tidy::In(other)) + tidy(&odd, Tidy::In(other)) * y),
                    Tidy::In(other),
                ),
            )
        }))
    };

    let Angle { s, c, e, .. } = angle;
    let forms = [
        eliminating(c, 1 - *e * pow(s, 2), s),
        eliminating(s, *e * (1 - pow(c, 2)), c),
    ];
    forms.into_iter().flatten().fold(expr.clone(), shorter)
}

/// `atan(k*tan(u) + m)` jumps where the tangent does. For `k > 0` this has the same derivative, and
/// no jumps (Jeffrey and Rich, "The evaluation of trigonometric integrals avoiding spurious
/// discontinuities", 1994).
fn continuous(angle: &Angle, term: &Expr, t: &Expr, u: &Expr) -> Option<Expr> {
    let (constant, varying) = term.split_factors(t);
    let (m, k) = linear_coefficients(
        varying.argument_of(if angle.e > 0 { Func::Atan } else { Func::Atanh })?,
        t,
    )?;
    if m.is_zero() && k.is_one() {
        return Some(constant * u);
    }
    if angle.e < 0 || !k.is_constant() || !m.is_constant() || !axiom_algebra::sign(&k)?.is_gt() {
        return None;
    }

    // The angle of (1 + i*m)*cos(u) + i*k*sin(u) is u, a constant, and the angle of 1 + (p +
    // i*q)*exp(-2*i*u).
    let (s, c) = (sin(2 * u), cos(2 * u));
    let scale = pow(1 + &k, 2) + pow(&m, 2);
    let [p, q] = [(1 - pow(&k, 2) + pow(&m, 2)) / &scale, 2 * &k * &m / &scale]
        .map(|part| tidy(&multiplied_out(&part), Tidy::Constant));
    let slope = if q.is_zero() {
        -&s / (tidy(&(1 / p), Tidy::Constant) + c)
    } else {
        tidy(&((&q * &c - &p * &s) / (1 + p * c + q * s)), Tidy::In(t))
    };
    Some(&constant * u + constant * atan(slope))
}

/// An antiderivative in the tangent of half the angle, written in that or in the stand-ins.
pub(super) fn from_half_angle(angle: &Angle, found: &Expr, t: &Expr) -> Expr {
    let Angle { s, c, e, theta, .. } = angle;
    let (half, whole) = (angle.half_tangent(), s / (1 + c));
    let parts = terms(found, t);
    let plain = |term: &Expr| {
        if let Some(form) = continuous(angle, term, t, &(theta / 2)) {
            return form;
        }
        if !is_rational(term, t) {
            return term.subs(t, &half);
        }
        let on_curve = reduced_on_curve(angle, &term.subs(t, &whole));
        shorter(term.subs(t, &half), angle.restored(&on_curve))
    };

    let homogeneous = |term: &Expr| {
        let (constant, argument) = as_logarithm(term, t)?;
        let degree = ring_in(t).poly(&argument)?.degree() as i64;
        let (argument, constant, degree) = if degree % 2 == 0 {
            (argument, constant, degree)
        } else {
            (pow(argument, 2), constant / 2, 2 * degree)
        };
        let form = reduced_on_curve(
            angle,
            &(argument / pow(1 + *e * pow(t, 2), degree / 2)).subs(t, &whole),
        );
        Some(&constant * ln(form) - constant * (degree / 2) * ln(1 + c))
    };

    best_form(
        angle,
        [
            add(parts.iter().map(plain)),
            add(parts
                .iter()
                .map(|term| homogeneous(term).unwrap_or_else(|| plain(term)))),
        ],
    )
}
