//! The classical types of `y' = f`: Bernoulli's, separable, exact, homogeneous and Riccati's.

use axiom_algebra::{Over, factor_list, is_rational, normal, numerator_denominator, simplify};
use axiom_core::{Expr, Facts, Number, coefficients, mul, notes, pow};

use super::{Field, potential};
use crate::formal::{all_zero, exp_of_integral, independent_of, integral, slope};
use crate::ode::check::may_be_complex;
use crate::ode::linear::Linear;
use crate::ode::powers::power_terms;

impl Field {
    /// For a sum of powers of `y`: the coefficient of `y`, and the other exponents with theirs.
    pub(super) fn linear_and_other_terms(&self) -> Option<(Expr, Vec<(Expr, Expr)>)> {
        let mut terms = power_terms(&self.f, &self.y)?;
        if terms.iter().any(|(exponent, _)| exponent.contains(&self.x)) {
            return None;
        }
        let linear = terms.iter().position(|(exponent, _)| exponent.is_one());
        let linear = linear.map_or_else(Expr::zero, |index| terms.remove(index).1);
        Some((linear, terms))
    }

    /// `f = a*y + b*y^n`, which includes the linear equation.
    pub(super) fn bernoulli(&self) -> Option<Expr> {
        let (linear, others) = self.linear_and_other_terms()?;
        let (power, other) = match &others[..] {
            [] => (Expr::zero(), Expr::zero()),
            [only] => only.clone(),
            _ => return None,
        };

        // The equation is linear in y^(1 - n).
        let degree = 1 - power;
        let factor = exp_of_integral(&(-&degree * linear), &self.x)?;
        Some(pow(&self.y, &degree) * &factor - integral(&(degree * other * &factor), &self.x)?)
    }

    pub(super) fn separable(&self) -> Option<Expr> {
        let (unit, factors) = factor_list(&with_split_radicals(&self.f));
        let (in_y, in_x): (Vec<_>, Vec<_>) = factors
            .iter()
            .map(|(factor, times)| pow(factor, *times))
            .partition(|part| part.contains(&self.y));
        let (in_x, in_y) = (mul(in_x) * Expr::from(unit), mul(in_y));
        // Exponentials merge when they are multiplied, so the two sides are tested and never
        // multiplied.
        if in_y.contains(&self.x) {
            return None;
        }
        Some(integral(&pow(in_y, -1), &self.y)? - integral(&in_x, &self.x)?)
    }

    /// `m + n*y' = 0`, with an integrating factor in one variable if it needs one.
    pub(super) fn exact(&self) -> Option<Expr> {
        let (x, y, (above, n)) = (&self.x, &self.y, numerator_denominator(&self.f));
        let m = -above;
        let defect = slope(&m, y)? - slope(&n, x)?;
        let factor = match independent_of(&(&defect / &n), &[y]) {
            Some(rate) => exp_of_integral(&rate, x)?,
            None => exp_of_integral(&independent_of(&(-&defect / &m), &[x])?, y)?,
        };
        potential([(&(&factor * m), x), (&(factor * n), y)])
    }

    /// Separates the variables after `y = substitute(u)`, and puts `u = back` in the result.
    pub(super) fn through(&self, u: &Expr, substitute: &Expr, back: &Expr) -> Option<Expr> {
        let positive = Expr::dummy("x", Facts::POSITIVE);
        let rate = (self.f.subs(&self.y, substitute) - slope(substitute, &self.x)?)
            / slope(substitute, u)?;
        let field = Field {
            f: simplify(&rate.subs(&self.x, &positive)),
            x: positive.clone(),
            y: u.clone(),
        };
        Some(
            field
                .separable()?
                .subs_all(&[(u.clone(), back.clone()), (positive, self.x.clone())]),
        )
    }

    /// If `f` is a function of `y + k*x`, then that separates.
    pub(super) fn along_line(&self) -> Option<Expr> {
        let (ratio, u) = (
            independent_of(
                &(slope(&self.f, &self.x)? / slope(&self.f, &self.y)?),
                &[&self.x, &self.y],
            )?,
            Expr::dummy("u", Facts::REAL),
        );
        self.through(&u, &(&u - &ratio * &self.x), &(&self.y + ratio * &self.x))
    }

    /// If scaling `x` by `s` and `y` by `s^k` keeps the equation, then `y/x^k` separates.
    pub(super) fn scaled(&self) -> Option<Expr> {
        let (f, x, y, u) = (&self.f, &self.x, &self.y, Expr::dummy("u", Facts::REAL));
        let weight = independent_of(&((x * slope(f, x)? + f) / (f - y * slope(f, y)?)), &[x, y])
            .unwrap_or_else(Expr::one);
        self.through(&u, &(&u * pow(x, &weight)), &(y * pow(x, -weight)))
    }

    /// `y = -u'/(a*u)` turns `y' = a*y^2 + b*y + c` into a linear equation of the second order.
    pub(super) fn riccati(&self) -> Option<Expr> {
        let [c, b, a] = &coefficients(&self.f, &self.y)?[..] else {
            return None;
        };
        let coefficients = vec![
            normal(&(a * c)),
            normal(&(-b - slope(a, &self.x)? / a)),
            Expr::one(),
        ];
        let basis = Linear {
            coefficients,
            forcing: Expr::zero(),
            x: self.x.clone(),
        }
        .basis()?;
        // A root or an exponential beside a special function is kept out of the derivative.
        let side = |u: &Expr| {
            let (special, factor) =
                u.partition_factors(|part| may_be_complex(part) || is_rational(part, &self.x));
            if !may_be_complex(u) {
                return Some(a * &self.y * u + slope(u, &self.x)?);
            }
            let rate = normal(&(slope(&factor, &self.x)? / &factor));
            Some(factor * ((a * &self.y + rate) * &special + slope(&special, &self.x)?))
        };
        Some(side(&basis[0])? / side(&basis[1])?)
    }

    /// For a quotient of two lines: about the point where they meet, `y/x` separates.
    pub(super) fn centred(&self) -> Option<Expr> {
        let (above, below) = numerator_denominator(&self.f);
        let variables = [self.x.clone(), self.y.clone()];
        let is_line = |part: &Expr| {
            variables
                .iter()
                .all(|v| slope(part, v).is_some_and(|slope| slope.is_constant()))
        };
        if !is_line(&above) || !is_line(&below) {
            return None;
        }

        let lines = all_zero([above, below]);
        let centre = notes::quietly(|| axiom_solve::solve_system(&lines, &variables, Over::Reals))
            .ok()?
            .pop()?;
        let moved = |expr: &Expr, direction: i64| {
            let pairs = variables
                .iter()
                .zip(&centre)
                .map(|(v, c)| (v.clone(), v + c * direction));
            expr.subs_all(&pairs.collect::<Vec<_>>())
        };
        let field = Field {
            f: normal(&moved(&self.f, 1)),
            x: self.x.clone(),
            y: self.y.clone(),
        };
        Some(moved(&field.scaled()?, -1))
    }
}

/// Formally, the root of a product is the product of the roots.
fn with_split_radicals(expr: &Expr) -> Expr {
    expr.rewrite(&mut |node| {
        let (base, exponent) = node
            .as_power()
            .filter(|(base, exponent)| !exponent.is_integer() && base.symbols().len() > 1)?;
        let (unit, factors) = factor_list(base);
        (unit > Number::ZERO).then(|| {
            mul(factors
                .iter()
                .map(|(factor, times)| pow(factor, exponent * *times)))
                * pow(unit, exponent)
        })
    })
}
