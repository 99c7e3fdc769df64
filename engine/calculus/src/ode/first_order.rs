//! Equations of the first order that are not linear.
//!
//! Each method finds a first integral: a function of `x` and `y` that is constant along solutions.
//! That relation is then solved for `y` where it can be. `y' = x/y` has the first integral
//! `y^2 - x^2`, and so the solutions `y = sqrt(x^2 + c)` and its negative.

use axiom_algebra::{Over, factor_list, normal, numerator_denominator, simplify, split_logarithm};
use axiom_core::{
    Expr, Facts, Func, Number, add, budget, coefficients, expand, formula, linear_coefficients,
    mul, notes, pow,
};
use axiom_solve::untested_zeros;

use super::linear::Linear;
use super::{Equation, Found};
use crate::formal::{
    all_zero, exp_of_integral, exponential, independent_of, integral, slope, vanishes, without_abs,
};

/// `y' = f`.
struct Field {
    f: Expr,
    x: Expr,
    y: Expr,
}

type Method = fn(&Field) -> Option<Expr>;

const METHODS: &[(&str, Method)] = &[
    ("Bernoulli's substitution", Field::bernoulli),
    ("separate the variables", Field::separable),
    ("integrate the exact equation", Field::exact),
    ("substitute for a line in x and y", Field::along_line),
    ("substitute y = u*x^k", Field::scaled),
    ("make Riccati's equation linear", Field::riccati),
    ("take x as a function of y", Field::with_roles_swapped),
    ("move the origin to where two lines meet", Field::centred),
    ("substitute for a function of y", Field::in_function_of_y),
];

pub(super) fn solve(equation: &Equation) -> Option<Vec<Found>> {
    let (x, y, rate) = (&equation.x, &equation.jets[0], &equation.jets[1]);
    // Clairaut's equation, y = x*y' + g(y').
    if let Some((rest, scale)) = linear_coefficients(&equation.expr, y)
        && let Some(offset) = independent_of(&(-rest / scale - x * rate), &[x])
    {
        let constant = &equation.constants[0];
        return Some(vec![Found::Explicit(
            x * constant + offset.subs(rate, constant),
        )]);
    }

    // The methods divide by functions of y, and so may lose a constant solution through the start.
    let mut found = Vec::new();
    if let Some((_, values)) = &equation.start {
        let at_rest = [(y.clone(), values[0].clone()), (rate.clone(), Expr::zero())];
        if vanishes(&equation.expr.subs_all(&at_rest)) {
            found.push(Found::Explicit(values[0].clone()));
        }
    }

    for f in untested_zeros(&equation.expr, rate, &[0]).ok()? {
        if equation.start.is_some()
            && let Some(sensitivity) = slope(&f, y)
            && at_start(equation, &sensitivity).is_some_and(|value| value.is_undefined())
        {
            notes::warn(
                "the equation is not smooth at the start, so other solutions may pass through it",
            );
        }
        let field = Field {
            f,
            x: x.clone(),
            y: y.clone(),
        };
        match field.first_integral() {
            Some(conserved) => found.extend(level_curves(equation, &conserved).unwrap_or_default()),
            None if found.is_empty() => return None,
            None => {}
        }
    }
    Some(found)
}

/// The value of a function of `x` and `y` at the start, if there is one.
fn at_start(equation: &Equation, expr: &Expr) -> Option<Expr> {
    let (point, values) = equation.start.as_ref()?;
    let (x, y) = (equation.x.clone(), equation.jets[0].clone());
    Some(expr.subs_all(&[(x, point.clone()), (y, values[0].clone())]))
}

/// The curves on which `conserved` is constant, or the one through the start.
fn level_curves(equation: &Equation, conserved: &Expr) -> Option<Vec<Found>> {
    let (x, y) = (&equation.x, &equation.jets[0]);
    let (plain, in_y) = expand(conserved).split_terms(y);
    let is_logarithm = |term: &Expr| {
        let (scale, varying) = term.split_factors(y);
        varying.argument_of(Func::Ln).is_some() && scale.is_free_of(x)
    };
    // The constant then takes the place of its own exponential, and covers both signs.
    let conserved = if in_y.terms().iter().all(is_logarithm) {
        let scale = in_y.terms()[0].split_factors(y).0;
        exponential(&add((in_y + plain)
            .terms()
            .iter()
            .map(|term| normal(&(term / &scale)))))
    } else {
        conserved.clone()
    };

    // The start may lie on any of the nearby branches of a periodic inverse.
    let (level, branches): (Expr, &[i64]) = match at_start(equation, &conserved) {
        Some(level) => (simplify(&level).defined().ok()?, &[0, 1, -1, 2, -2]),
        None => (equation.constants[0].clone(), &[0]),
    };
    let relation = conserved - level;
    match budget::attempt(budget::EXPLICIT_SOLUTION, || {
        untested_zeros(&relation, y, branches)
    }) {
        Ok(Ok(curves)) if !curves.is_empty() => {
            Some(curves.into_iter().map(Found::Explicit).collect())
        }
        _ => Some(vec![Found::Implicit(relation)]),
    }
}

impl Field {
    fn first_integral(&self) -> Option<Expr> {
        METHODS.iter().find_map(|(name, method)| {
            let conserved = budget::attempt(budget::FIRST_ORDER_METHOD, || method(self)).ok()??;
            notes::step(name, &self.f, &conserved);
            conserved.contains(&self.y).then_some(conserved)
        })
    }
    fn with_roles_swapped(&self) -> Option<Expr> {
        let swapped = Field {
            f: pow(&self.f, -1),
            x: self.y.clone(),
            y: self.x.clone(),
        };
        swapped.bernoulli()
    }

    /// `f = a*y + b*y^n`, which includes the linear equation.
    fn bernoulli(&self) -> Option<Expr> {
        let (mut linear, mut other, mut power) = (Vec::new(), Vec::new(), None);
        for term in expand(&self.f).terms() {
            let (coefficient, bound) = term.split_factors(&self.y);
            let (base, exponent) = if bound.is_one() {
                (&self.y, Expr::zero())
            } else {
                bound.base_and_exponent()
            };
            if *base != self.y || exponent.contains(&self.y) || exponent.contains(&self.x) {
                return None;
            }
            if exponent.is_one() {
                linear.push(coefficient);
            } else if *power.get_or_insert(exponent.clone()) == exponent {
                other.push(coefficient);
            } else {
                return None;
            }
        }

        // The equation is linear in y^(1 - n).
        let degree = 1 - power.unwrap_or_else(Expr::zero);
        let factor = exp_of_integral(&(-&degree * add(linear)), &self.x)?;
        Some(pow(&self.y, &degree) * &factor - integral(&(degree * add(other) * &factor), &self.x)?)
    }

    fn separable(&self) -> Option<Expr> {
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
    fn exact(&self) -> Option<Expr> {
        let (x, y, (above, n)) = (&self.x, &self.y, numerator_denominator(&self.f));
        let m = -above;
        let defect = slope(&m, y)? - slope(&n, x)?;
        let factor = match independent_of(&(&defect / &n), &[y]) {
            Some(rate) => exp_of_integral(&rate, x)?,
            None => exp_of_integral(&independent_of(&(-&defect / &m), &[x])?, y)?,
        };
        let partial = integral(&(&factor * m), x)?;
        let rest = independent_of(&(factor * n - slope(&without_abs(&partial), y)?), &[x])?;
        Some(partial + integral(&rest, y)?)
    }

    /// Separates the variables after `y = substitute(u)`, and puts `u = back` in the result.
    fn through(&self, u: &Expr, substitute: &Expr, back: &Expr) -> Option<Expr> {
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
    fn along_line(&self) -> Option<Expr> {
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
    fn scaled(&self) -> Option<Expr> {
        let (f, x, y, u) = (&self.f, &self.x, &self.y, Expr::dummy("u", Facts::REAL));
        let weight = independent_of(&((x * slope(f, x)? + f) / (f - y * slope(f, y)?)), &[x, y])
            .unwrap_or_else(Expr::one);
        self.through(&u, &(&u * pow(x, &weight)), &(y * pow(x, -weight)))
    }

    /// `y = -u'/(a*u)` turns `y' = a*y^2 + b*y + c` into a linear equation of the second order.
    fn riccati(&self) -> Option<Expr> {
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
        let side = |u: &Expr| Some(a * &self.y * u + slope(u, &self.x)?);
        Some(side(&basis[0])? / side(&basis[1])?)
    }

    /// The equation may be linear, or Bernoulli's, in a function of `y` that it holds.
    fn in_function_of_y(&self) -> Option<Expr> {
        let u = Expr::dummy("u", Facts::REAL);
        let positive = Expr::dummy("x", Facts::POSITIVE);
        [
            ["ln(u)", "exp(u)"],
            ["exp(u)", "ln(u)"],
            ["sin(u)", "asin(u)"],
            ["cos(u)", "acos(u)"],
            ["tan(u)", "atan(u)"],
        ]
        .into_iter()
        .find_map(|[forward, back]| {
            let (forward, back) = (
                formula(forward, &[("u", &self.y)]),
                formula(back, &[("u", &u)]),
            );

            let rate = (slope(&forward, &self.y)? * &self.f)
                .subs_all(&[(self.y.clone(), back), (self.x.clone(), positive.clone())]);
            let split = rate.rewrite(&mut |node| node.argument_of(Func::Ln).map(split_logarithm));
            let field = Field {
                f: normal(&axiom_algebra::expand_angles(&split)),
                x: positive.clone(),
                y: u.clone(),
            };
            Some(
                field
                    .bernoulli()?
                    .subs_all(&[(u.clone(), forward), (positive.clone(), self.x.clone())]),
            )
        })
    }

    /// For a quotient of two lines: about the point where they meet, `y/x` separates.
    fn centred(&self) -> Option<Expr> {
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
