//! Equations of the first order that are not linear. Each method finds a function of `x` and `y` that is constant
//! along solutions; that relation is then solved for `y` where it can be.

use axiom_algebra::{factor_list, normal, numerator_denominator, simplify};
use axiom_core::{
    Expr, Facts, Func, Number, add, budget, coefficients, expand, formula, linear_coefficients,
    mul, notes, pow,
};
use axiom_solve::untested_zeros;

use super::linear::Linear;
use super::{Equation, Found};
use crate::formal::{exponential, growth, independent_of, integral, slope, vanishes, without_bars};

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
    ("take x as a function of y", |field| {
        Field {
            f: pow(&field.f, -1),
            x: field.y.clone(),
            y: field.x.clone(),
        }
        .bernoulli()
    }),
    ("move the origin to where two lines meet", Field::centred),
    ("substitute for a function of y", Field::in_function_of_y),
];

pub(super) fn solve(equation: &Equation) -> Option<Vec<Found>> {
    let (x, y, rate, constant) = (
        &equation.x,
        &equation.jets[0],
        &equation.jets[1],
        &equation.constants[0],
    );
    // Clairaut's equation, y = x*y' + g(y').
    if let Some((rest, scale)) = linear_coefficients(&equation.expr, y)
        && let Some(offset) = independent_of(&(-rest / scale - x * rate), &[x])
    {
        return Some(vec![Found::Explicit(
            x * constant + offset.subs(rate, constant),
        )]);
    }
    let mut found = Vec::new();
    if let Some((_, values)) = &equation.start
        && vanishes(
            &equation
                .expr
                .subs_all(&[(y.clone(), values[0].clone()), (rate.clone(), Expr::zero())]),
        )
    {
        found.push(Found::Explicit(values[0].clone()));
    }
    for f in untested_zeros(&equation.expr, rate, &[0]).ok()? {
        if let Some((point, values)) = &equation.start
            && slope(&f, y).is_some_and(|rate| {
                rate.subs_all(&[(x.clone(), point.clone()), (y.clone(), values[0].clone())])
                    .is_undefined()
            })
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
        let attempt = |(name, method): &(&str, Method)| {
            let conserved =
                budget::attempt(budget::FIRST_ORDER_METHOD, || method(&field)).ok()??;
            notes::step(name, &field.f, &conserved);
            Some(conserved).filter(|conserved| conserved.contains(y))
        };
        match METHODS.iter().find_map(attempt) {
            Some(conserved) => found.extend(solved(equation, &conserved).unwrap_or_default()),
            None if found.is_empty() => return None,
            None => {}
        }
    }
    Some(found)
}

/// The curves on which `conserved` is constant, or the one through the start.
fn solved(equation: &Equation, conserved: &Expr) -> Option<Vec<Found>> {
    let (x, y) = (&equation.x, &equation.jets[0]);
    let at_start = |expr: &Expr| {
        equation.start.as_ref().map(|(point, values)| {
            expr.subs_all(&[(x.clone(), point.clone()), (y.clone(), values[0].clone())])
        })
    };
    let (plain, bound) = expand(conserved).split_terms(y);
    let is_logarithm = |term: &Expr| {
        term.split_factors(y).1.argument_of(Func::Ln).is_some()
            && term.split_factors(y).0.is_free_of(x)
    };
    // The constant then takes the place of its own exponential, and covers both signs.
    let conserved = if bound.terms().iter().all(is_logarithm) {
        let scale = bound.terms()[0].split_factors(y).0;
        exponential(&add((bound + plain)
            .terms()
            .iter()
            .map(|term| normal(&(term / &scale)))))
    } else {
        conserved.clone()
    };
    let relation = &conserved
        - at_start(&conserved)
            .map_or_else(|| equation.constants[0].clone(), |level| simplify(&level))
            .defined()
            .ok()?;
    let indices: &[i64] = if equation.start.is_some() {
        &[0, 1, -1, 2, -2]
    } else {
        &[0]
    };
    let explicit = budget::attempt(budget::EXPLICIT_SOLUTION, || {
        untested_zeros(&relation, y, indices).ok()
    })
    .ok()
    .flatten();
    Some(match explicit.filter(|branches| !branches.is_empty()) {
        Some(branches) => branches.into_iter().map(Found::Explicit).collect(),
        None => vec![Found::Implicit(relation)],
    })
}

impl Field {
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
            (*base == self.y && exponent.is_free_of(&self.y) && exponent.is_free_of(&self.x))
                .then_some(())?;
            if exponent.is_one() {
                linear.push(coefficient);
            } else {
                (*power.get_or_insert(exponent.clone()) == exponent)
                    .then(|| other.push(coefficient))?;
            }
        }
        let drop = 1 - power.unwrap_or_else(Expr::zero);
        let factor = growth(&(-&drop * add(linear)), &self.x)?;
        Some(pow(&self.y, &drop) * &factor - integral(&(drop * add(other) * &factor), &self.x)?)
    }

    fn separable(&self) -> Option<Expr> {
        let (unit, factors) = factor_list(&simplify_radicals(&self.f));
        let (in_y, in_x): (Vec<_>, Vec<_>) = factors
            .iter()
            .map(|(factor, times)| pow(factor, *times))
            .partition(|part| part.contains(&self.y));
        let (in_x, in_y) = (mul(in_x) * Expr::from(unit), mul(in_y));
        // Exponentials merge when they are multiplied, so the two sides are tested and never multiplied.
        in_y.is_free_of(&self.x).then_some(())?;
        Some(integral(&pow(in_y, -1), &self.y)? - integral(&in_x, &self.x)?)
    }

    /// `m + n*y' = 0`, with an integrating factor in one variable if it needs one.
    fn exact(&self) -> Option<Expr> {
        let (x, y, (above, n)) = (&self.x, &self.y, numerator_denominator(&self.f));
        let m = -above;
        let defect = slope(&m, y)? - slope(&n, x)?;
        let factor = match independent_of(&(&defect / &n), &[y]) {
            Some(rate) => growth(&rate, x)?,
            None => growth(&independent_of(&(-&defect / &m), &[x])?, y)?,
        };
        let partial = integral(&(&factor * m), x)?;
        let rest = independent_of(&(factor * n - slope(&without_bars(&partial), y)?), &[x])?;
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
            let split = rate.rewrite(&mut |node| {
                node.argument_of(Func::Ln)
                    .map(axiom_algebra::split_logarithm)
            });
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

    fn centred(&self) -> Option<Expr> {
        let (above, below) = numerator_denominator(&self.f);
        let variables = [self.x.clone(), self.y.clone()];
        let is_line = |part: &Expr| {
            variables
                .iter()
                .all(|v| slope(part, v).is_some_and(|slope| slope.is_constant()))
        };
        (is_line(&above) && is_line(&below)).then_some(())?;
        let lines = axiom_core::call(
            Func::And,
            [above, below].map(|line| axiom_core::call(Func::Equal, [line, Expr::zero()])),
        );
        let centre = notes::quietly(|| {
            axiom_solve::solve_system(&lines, &variables, axiom_algebra::Over::Reals)
        })
        .ok()?
        .pop()?;
        let moved = |direction: i64| {
            variables
                .iter()
                .zip(&centre)
                .map(|(v, c)| (v.clone(), v + c * direction))
                .collect::<Vec<_>>()
        };
        Some(
            Field {
                f: normal(&self.f.subs_all(&moved(1))),
                x: self.x.clone(),
                y: self.y.clone(),
            }
            .scaled()?
            .subs_all(&moved(-1)),
        )
    }
}

/// Formally, the root of a product is the product of the roots.
fn simplify_radicals(expr: &Expr) -> Expr {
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
