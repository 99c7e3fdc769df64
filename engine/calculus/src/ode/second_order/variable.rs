//! Changes of the independent variable that make the coefficients rational, or leave fewer
//! singular points.
//!
//! The candidates come from the equation: an exponential, a circular or hyperbolic function of the
//! common measure of its angles, a logarithm, or a power of a line. In `t(x)`, the normal form
//! `z'' = r*z` becomes `w'' = (r + S/2)*w/t'^2`, where `S` is the Schwarzian derivative of `t` and
//! `z = w/sqrt(t')`.

use axiom_algebra::{Tidy, expand_angles, is_rational, normal, note_nonzero, tidy};
use axiom_core::{
    Expr, Facts, Func, budget, coefficients, expand, formula, linear_coefficients, mul, pow,
};
use axiom_solve::untested_zeros;

use super::{Method, Operator};
use crate::formal::{exp_of_integral, slope, without_abs};
use crate::ode::powers::{PowerQuotient, common_measure};

/// New variables as functions of an angle `u`, each with its inverse.
const CIRCULAR: &[[&str; 2]] = &[
    ["sin(u)", "asin(u)"],
    ["tan(u)", "atan(u)"],
    ["cos(u)", "acos(u)"],
    ["tan(u/2)", "2*atan(u)"],
];
const HYPERBOLIC: &[[&str; 2]] = &[
    ["exp(u)", "ln(u)"],
    ["tanh(u)", "atanh(u)"],
    ["sinh(u)", "asinh(u)"],
    ["cosh(u)", "acosh(u)"],
];
const LOGARITHMIC: &[[&str; 2]] = &[["ln(u)", "exp(u)"]];

/// A new variable `t`, which is `path` as a function of a positive `u`, which is `inner` as a
/// function of `x`.
pub(super) struct Change {
    t: Expr,
    u: Expr,
    path: Expr,
    inner: Expr,
    inverse: Inverse,
}

enum Inverse {
    /// `x` as a function of `t`.
    Explicit(Expr),
    /// `t` is `u^step`, and `x` is this function of `u`.
    Power { step: Expr, x: Expr },
}

/// An equation in a new variable.
pub(super) struct Changed {
    pub operator: Operator,
    change: Change,
    /// The logarithmic derivative of the factor by which the solutions differ.
    gauge: Expr,
}

impl Operator {
    /// The equation in each variable that makes its coefficients rational.
    pub(super) fn rationalized(&self) -> impl Iterator<Item = Changed> {
        let x = &self.x;
        let nodes = [&self.p, &self.q].map(|part| part.find_all(|node| node.contains(x)));
        let nodes = nodes.concat();
        let arguments = |test: fn(Func) -> bool| {
            let calls = nodes.iter().filter_map(Expr::as_call);
            let chosen = calls.filter(|(function, _)| test(*function));
            chosen
                .map(|(_, parts)| parts[0].clone())
                .collect::<Vec<_>>()
        };
        let mut exponents = arguments(Func::is_hyperbolic);
        let powers = nodes.iter().filter_map(Expr::as_power);
        exponents.extend(
            powers
                .clone()
                .filter(|(base, _)| base.is_free_of(x))
                .map(|(base, exponent)| {
                    expand(&(exponent * axiom_core::ln(base))).split_terms(x).1
                }),
        );

        let mut changes = Vec::new();
        for (angles, table) in [
            (exponents, HYPERBOLIC),
            (arguments(Func::is_trigonometric), CIRCULAR),
            (arguments(|function| function == Func::Ln), LOGARITHMIC),
        ] {
            changes.extend(Change::of_angles(&angles, table, x).unwrap_or_default());
        }
        let mut lines: Vec<&Expr> = powers
            .filter(|(base, exponent)| base.contains(x) && exponent.as_i64().is_none())
            .map(|(base, _)| base)
            .collect();
        lines.dedup();
        changes.extend(lines.into_iter().filter_map(|line| self.power_of(line)));

        changes
            .into_iter()
            .filter_map(|change| self.changed(change))
    }

    /// The equation in a power of `x - centre`, for a centre about which it is symmetric.
    pub(super) fn folded(&self) -> Option<Changed> {
        let x = &self.x;
        let factors = self.pole_factors()?;
        let all = mul(factors.iter().map(|(factor, _)| factor.clone()));
        let centre = |poly: &Expr| match &coefficients(poly, x)?[..] {
            dense @ [.., next, leading] => Some(-next / leading / (dense.len() as i64 - 1)),
            _ => None,
        };
        let change = self.power_of(&(x - normal(&centre(&all)?)))?;
        match &change.inverse {
            Inverse::Power { step, .. } if !step.is_one() => self.changed(change),
            _ => None,
        }
    }

    /// The greatest power of a `line` in which the normal form is rational.
    fn power_of(&self, line: &Expr) -> Option<Change> {
        let [t, u] = ["t", "u"].map(|name| Expr::dummy(name, Facts::POSITIVE));
        let (offset, rate) = linear_coefficients(line, &self.x)?;
        let x = (&u - offset) / rate;
        let invariant = with_plain_arguments(&self.r.subs(&self.x, &x)) * pow(&u, 2);
        let step = PowerQuotient::of(&invariant, &u)?.step()?;
        Some(Change {
            path: pow(&u, &step),
            inner: line.clone(),
            inverse: Inverse::Power { step, x },
            t,
            u,
        })
    }

    fn changed(&self, change: Change) -> Option<Changed> {
        let (x, t) = (&self.x, &change.t);
        let logarithmic = normal(&(slope(&change.path, &change.u)? / &change.path));
        let growth = logarithmic.subs(&change.u, &change.inner) * slope(&change.inner, x)?;
        // This is t''/t'.
        let bend = &growth + slope(&growth, x)? / &growth;
        let in_t = |expr: Expr, order: i64| {
            let value = change.in_new_variable(&(expr / pow(&growth, order)), x)?;
            Some(normal(&(value / pow(t, order))))
        };

        let whole = || Some((in_t(&bend + &self.p, 1)?, in_t(self.q.clone(), 2)?));
        let ((p, q), gauge) = match whole() {
            Some(coefficients) => (coefficients, Expr::zero()),
            None => {
                let schwarzian = slope(&bend, x)? - &bend * &bend / 2;
                let r = in_t(&self.r + schwarzian / 2, 2)?;
                ((Expr::zero(), -r), -(&self.p + bend) / 2)
            }
        };
        Some(Changed {
            operator: Operator::new(&p, &q, t)?,
            change,
            gauge,
        })
    }
}

impl Change {
    /// The functions of the `table`, taken at the common measure of the `angles`.
    fn of_angles(angles: &[Expr], table: &[[&'static str; 2]], x: &Expr) -> Option<Vec<Self>> {
        let inner = common_measure(angles)?;
        let (t, u) = (
            Expr::dummy("t", Facts::POSITIVE),
            Expr::dummy("u", Facts::REAL),
        );
        let back = untested_zeros(&(&inner - &u), x, &[0]).ok()?.pop()?;
        let change = |[forward, inverse]: &[&'static str; 2]| Self {
            t: t.clone(),
            u: u.clone(),
            path: formula(forward, &[("u", &u)]),
            inner: inner.clone(),
            inverse: Inverse::Explicit(back.subs(&u, &formula(inverse, &[("u", &t)]))),
        };
        Some(table.iter().map(change).collect())
    }

    /// A function of `x` as a rational function of `t`.
    fn in_new_variable(&self, expr: &Expr, x: &Expr) -> Option<Expr> {
        match &self.inverse {
            Inverse::Power { step, x: back } => {
                let in_u = with_plain_arguments(&expr.subs(x, back));
                PowerQuotient::of(&in_u, &self.u)?.in_power(step, &self.t)
            }
            Inverse::Explicit(back) => {
                let unfolded = expand_angles(&with_plain_arguments(&expr.subs(x, back)));
                let exponential = unfolded.rewrite(&mut |node| match node.as_call()? {
                    (function, [angle]) if function.is_hyperbolic() => {
                        angle.argument_of(Func::Ln)?;
                        axiom_algebra::as_exponentials(node)
                    }
                    _ => None,
                });
                let value = normal(&exponential).defined().ok()?;
                is_rational(&value, &self.t).then_some(value)
            }
        }
    }
}

impl Changed {
    /// Solves the new equation by `method`, and returns to the variable `x`.
    pub fn basis(&self, method: Method, x: &Expr) -> Option<Vec<Expr>> {
        let Change {
            t, u, path, inner, ..
        } = &self.change;
        let basis = method(&self.operator)?;
        let scale = exp_of_integral(&normal(&self.gauge), x)?;
        note_nonzero(&slope(&path.subs(u, inner), x)?.split_factors(x).0);

        let restored = |solution: &Expr| {
            let in_x = solution.subs(t, path).subs(u, inner) * &scale;
            without_abs(&tidy(&in_x, Tidy::Within(budget::TIDY_QUICKLY)))
        };
        Some(basis.iter().map(restored).collect())
    }
}

/// Multiplies out the arguments of calls and powers, so that a substitution cancels in them.
fn with_plain_arguments(expr: &Expr) -> Expr {
    expr.rewrite(&mut |node| {
        let is_root = node.as_power().is_some_and(|(_, e)| e.as_i64().is_none());
        (is_root || node.as_call().is_some()).then(|| node.map_children(expand))
    })
}
