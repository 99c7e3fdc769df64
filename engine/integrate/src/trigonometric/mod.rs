//! Integrands that depend on `x` only through the sine and cosine of one linear angle, or their
//! hyperbolic kin.
//!
//! The two are a point on the curve `c^2 + e*s^2 = 1`, with `e = 1` or `-1`. Bioche's rules choose
//! `s`, `c` or `s/c` as the new variable by parity; the half-angle tangent is the last resort.
//! `sin(x)^3` is odd in `s`, so `t = cos(x)` turns it into `(t^2 - 1) dt`.

mod angle;
mod product_to_sum;
mod rewriting;

use axiom_algebra::{Tidy, is_rational, shortest, tidy};
use axiom_core::{
    Expr, Facts, Func, add, atan, call, derivative, linear_coefficients, mul, notes, pow, sqrt,
};
use axiom_poly::RatFun;

use crate::check::differentiates_to;
use crate::collect::{collected, terms};
use crate::conjugate::SquareRoot;
use crate::constants::{inverse_square, root, seems_positive};
use crate::fractions::{cancels, is_polynomial};
use crate::integrator::Integrator;
use crate::inverse::cancelled;
use crate::parts::primitive_in;
use crate::reduction::Hyperexponential;
use crate::samples::positive_form;
pub(crate) use angle::{Angle, from_sine_and_cosine, in_common_angle, in_single_angle};
pub(crate) use product_to_sum::{as_sum_of_sinusoids, by_product_to_sum};

/// Which function of the angle is the new variable.
#[derive(Clone, Copy, PartialEq)]
enum Chart {
    Sine,
    Cosine,
    Tangent,
}

/// A change of variable to `t`, with the other coordinate `y` as the square root of `square(t)`.
struct Change<'a> {
    angle: &'a Angle,
    chart: Chart,
    t: Expr,
    y: Expr,
    square: Expr,
}

pub(crate) fn integrate(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let angle = Angle::of(f, x)?;
    let on_curve = angle.expanded(f);
    // Near the top of the search, a logarithm or its like is left to integration by parts.
    let has_primitive = f
        .factors()
        .iter()
        .any(|factor| primitive_in(factor, x).is_some());
    if on_curve.contains(x) || has_primitive && integrator.depth < 2 {
        return None;
    }
    let is_rational_function = is_rational(&on_curve, &angle.s) && is_rational(&on_curve, &angle.c);
    let finish = |found: Expr| collected(&angle.restored(&found), x);

    // First the charts that Bioche's rules allow, in which no square root is left.
    let changes = [Chart::Sine, Chart::Cosine, Chart::Tangent]
        .map(|chart| Change::new(integrator, &angle, chart));
    let (exact, mixed): (Vec<_>, Vec<_>) = changes
        .iter()
        .filter_map(|change| Some((change, change.transformed(f, x)?)))
        .partition(|(_, parts)| parts.odd.is_zero());
    let has_cheap_chart = exact
        .iter()
        .any(|(change, _)| change.chart != Chart::Tangent);
    let first = integrator.best_of(&exact, |integrator, (change, parts)| {
        change.integrate(integrator, parts, x).map(finish)
    });

    let is_product = is_polynomial(&on_curve, &angle.s) && is_polynomial(&on_curve, &angle.c);
    let by_sums = if is_product && !(has_cheap_chart && angle.is_single) {
        by_product_to_sum(integrator, f, x)
    } else {
        None
    };
    let is_good = |found: &Expr| !is_rational_function || found.leaves() <= f.leaves() + 3;
    if has_cheap_chart || first.as_ref().is_some_and(is_good) {
        return shortest(first.into_iter().chain(by_sums));
    }

    // Then the other charts, and if nothing has worked so far the half angle, which `None` stands
    // for.
    let mut ways: Vec<_> = mixed
        .iter()
        .filter(|(change, _)| change.chart != Chart::Tangent || !is_rational_function)
        .map(Some)
        .collect();
    if first.is_none() && by_sums.is_none() {
        ways.push(None);
    }
    let second = integrator.best_of(ways, |integrator, way| match way {
        Some((change, parts)) => change.integrate(integrator, parts, x).map(finish),
        None => half_angle(integrator, &angle, &on_curve).map(finish),
    });
    shortest(first.into_iter().chain(second).chain(by_sums))
}

/// The integrand is `constant*(even + odd*y) dt`, where `constant` is constant on each interval.
struct Parts {
    constant: Expr,
    even: Expr,
    odd: Expr,
}

impl<'a> Change<'a> {
    fn new(integrator: &Integrator, angle: &'a Angle, chart: Chart) -> Self {
        let t = integrator.variable(if chart == Chart::Cosine && angle.e < 0 {
            Facts::POSITIVE
        } else {
            Facts::REAL
        });
        let square = match chart {
            Chart::Sine => 1 - angle.e * pow(&t, 2),
            Chart::Cosine => angle.e * (1 - pow(&t, 2)),
            Chart::Tangent => 1 / (1 + angle.e * pow(&t, 2)),
        };
        Self {
            angle,
            chart,
            t,
            y: Expr::dummy("y", Facts::REAL),
            square,
        }
    }

    /// The values of `t` and `y`, in the angle's stand-ins.
    fn values(&self) -> [Expr; 2] {
        let Angle { s, c, .. } = self.angle;
        match self.chart {
            Chart::Sine => [s.clone(), c.clone()],
            Chart::Cosine => [c.clone(), s.clone()],
            Chart::Tangent => [s / c, c.clone()],
        }
    }

    /// The integrand in this chart. `None` if `y` stays inside a function.
    fn transformed(&self, f: &Expr, x: &Expr) -> Option<Parts> {
        let (t, y) = (&self.t, &self.y);
        let (s, c, step) = match self.chart {
            Chart::Sine => (t.clone(), y.clone(), 1 / y),
            Chart::Cosine => (y.clone(), t.clone(), -self.angle.e / y),
            Chart::Tangent => (t * y, y.clone(), self.square.clone()),
        };
        let root = SquareRoot {
            y,
            square: &self.square,
            x: t,
        };

        let in_chart = |expr: &Expr| {
            self.angle.expanded(expr).subs_all(&[
                (self.angle.s.clone(), s.clone()),
                (self.angle.c.clone(), c.clone()),
            ])
        };
        let as_odd_radical = |factor: &Expr| {
            let (base, exponent) = factor.as_power()?;
            if exponent.is_integer() || exponent.contains(x) {
                return None;
            }
            let [even, odd] = root.split(&in_chart(base))?;
            cancels(&even).then(|| (odd, exponent.clone()))
        };

        let (mut constant, mut product) = (Expr::one(), step / &self.angle.slope);
        for factor in f.factors() {
            // A root of something odd in y is a local constant times roots of functions of t.
            let Some((odd, exponent)) = as_odd_radical(factor) else {
                product = product * in_chart(factor);
                continue;
            };
            let odd = tidy(&odd, Tidy::In(t)).split_factors(t).1;
            let stand_in = pow(positive_form(&odd, &sqrt(&self.square), t), &exponent)
                * pow(&self.square, exponent / 2);
            constant = constant * factor / self.angle.restored(&self.back(&stand_in));
            product = product * stand_in;
        }

        let [even, odd] = root.split(&product)?.map(|part| {
            if cancels(&part) {
                Expr::zero()
            } else {
                cancelled(&part, t)
            }
        });
        Some(Parts {
            constant,
            even,
            odd,
        })
    }

    fn integrate(&self, integrator: &mut Integrator, parts: &Parts, x: &Expr) -> Option<Expr> {
        let mut found = self.antiderivative_back(&integrator.integrate(&parts.even, &self.t)?);
        if !parts.odd.is_zero() {
            let odd = if is_rational(&parts.odd, &self.t) && self.chart != Chart::Tangent {
                self.rational_odd_part(integrator, &parts.odd, x)?
            } else {
                self.odd_part(integrator, &parts.odd, x)?
            };
            found = found + odd;
        }
        notes::step(
            "substitute",
            &self.t,
            &self.angle.restored(&self.values()[0]),
        );

        if parts.constant.is_one() {
            return Some(found);
        }
        let found = self.angle.restored(&found);
        Some(add(found.terms().iter().map(|term| term * &parts.constant)))
    }

    /// Integrates with the positive root for `y`. Where `y` itself can be put back for that root
    /// the result is short; elsewhere their ratio, which is 1 or -1, multiplies it.
    fn odd_part(&self, integrator: &mut Integrator, odd: &Expr, x: &Expr) -> Option<Expr> {
        let radical = sqrt(&self.square);
        let found = integrator.integrate(&(odd * &radical), &self.t)?;
        let [value, y] = self.values();
        let signed = add(terms(&found, &self.t)
            .iter()
            .map(|term| self.back(&(term / &radical)) * &y));
        let base = radical.as_power()?.0;

        let formal = self.back(&crate::algebraic::with_root(
            &found,
            base,
            2,
            &if self.chart == Chart::Tangent {
                1 / &self.y
            } else {
                self.y.clone()
            },
        ));
        let wanted = self.angle.restored(&(odd.subs(&self.t, &value) * y))
            * derivative(&self.angle.restored(&value), x).ok()?;
        let is_better = formal.leaves() < signed.leaves()
            && differentiates_to(&self.angle.restored(&formal), &wanted, x) == Some(true);
        Some(if is_better { formal } else { signed })
    }

    /// Hermite reduction on the curve leaves a multiple of the angle, and simple poles in `t`.
    fn rational_odd_part(&self, integrator: &mut Integrator, odd: &Expr, x: &Expr) -> Option<Expr> {
        let form = Hyperexponential::of(&(odd * sqrt(&self.square)), &self.t)?;
        let (ring, reduced) = (&form.ring, form.reduce()?);
        let back = |term: &RatFun| self.back(&(ring.short_form(term) * &self.y));
        let integrated = shortest([
            add(reduced.integrated.iter().map(back)),
            back(&reduced.sum()),
        ])?;

        // The reduction's y/q, with q monic, is this multiple of the angle's differential over dt.
        let scale = if self.chart == Chart::Sine {
            -self.angle.e
        } else {
            1
        };
        let turns = ring.short_factors(&reduced.polynomial.coefficient(0)) * scale;
        let mut found = vec![integrated, turns * &self.angle.theta];

        let [value, y] = self.values();
        for (a, v) in &reduced.poles {
            if v.degree() == 1 {
                let (primitive, line) = ring.primitive(v);
                let weight = ring.short_factors(&(a.coefficient(0) * primitive.leading())) * scale;
                found.push(tidy(&weight, Tidy::Constant) * self.over_line(&line, &y)?);
            } else {
                let pole = ring.short_factors(&(a.to_ratfun(0) / v.to_ratfun(0))) * scale;
                let g = self.angle.restored(&pole.subs(&self.t, &value));
                found.push(by_tangent(integrator, self.angle, &g, x)?);
            }
        }
        Some(add(found))
    }

    /// The integral of `1/(a + b*t)` over the angle. Where the integrand is continuous, so is this.
    fn over_line(&self, line: &Expr, y: &Expr) -> Option<Expr> {
        let (a, b) = linear_coefficients(line, &self.t)?;
        let (e, t) = (self.angle.e, &self.values()[0]);
        let (turn, k) = if self.chart == Chart::Sine {
            (1, e)
        } else {
            (-1, 1)
        };
        if a.is_zero() {
            let is_cosh = e < 0 && self.chart == Chart::Cosine;
            let integral = if is_cosh {
                atan(y)
            } else {
                call(Func::Atanh, [y]) * -turn
            };
            return Some(integral / b);
        }

        let discriminant = tidy(&(pow(&a, 2) - pow(&b, 2) * k), Tidy::Constant);
        if e > 0 && seems_positive(&discriminant) {
            let size = root(&discriminant, 2) * if seems_positive(&a) { 1 } else { -1 };
            let offset = tidy(&((&a + &size) / &b), Tidy::Constant);
            return Some((&self.angle.theta + 2 * turn * atan(y / (offset + t))) / size);
        }
        // In z the integral is that of a multiple of 1/(z^2 + constant).
        let z = (&b + k * &a * t) / y;
        Some(inverse_square(&(e * discriminant), &z, t) * turn * k)
    }
}

/// Weierstrass's substitution `t = tan(theta/2)`.
fn half_angle(integrator: &mut Integrator, angle: &Angle, on_curve: &Expr) -> Option<Expr> {
    let t = integrator.variable(Facts::REAL);
    let norm = 1 + angle.e * pow(&t, 2);
    let g = on_curve.subs_all(&[
        (angle.s.clone(), 2 * &t / &norm),
        (angle.c.clone(), (2 - &norm) / &norm),
    ]) * 2
        / mul([norm, angle.slope.clone()]);
    let found = integrator.integrate(&cancelled(&g, &t), &t)?;
    notes::step("substitute", &t, &angle.half_tangent());
    Some(rewriting::from_half_angle(angle, &found, &t))
}

/// The integral of `g` over the angle: by its tangent if Bioche's rules allow, else by the half
/// angle.
fn by_tangent(integrator: &mut Integrator, angle: &Angle, g: &Expr, x: &Expr) -> Option<Expr> {
    let tangent = Change::new(integrator, angle, Chart::Tangent);
    match tangent.transformed(&(g * &angle.slope), x) {
        Some(parts) if parts.odd.is_zero() => tangent.integrate(integrator, &parts, x),
        _ => half_angle(integrator, angle, &(angle.expanded(g) * &angle.slope)),
    }
}
