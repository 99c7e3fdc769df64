//! Equations of the first order that are not linear.
//!
//! Each method finds a first integral: a function of `x` and `y` that is constant along solutions.
//! That relation is then solved for `y` where it can be. `y' = x/y` has the first integral
//! `y^2 - x^2`, and so the solutions `y = sqrt(x^2 + c)` and its negative.

mod abel;
mod classical;
mod darboux;
mod differentiation;
mod substitution;
mod symmetry;

use axiom_algebra::{normal, simplify};
use axiom_core::{Condition, Expr, Func, add, budget, expand, notes, pow};
use axiom_solve::untested_zeros;

use super::check::may_be_complex;
use super::{Equation, Found};
use crate::formal::{exponential, independent_of, integral, slope, vanishes, without_abs};

/// A formula for `y'` that is longer than this, as a root of a cubic is, leads nowhere.
const MAX_BRANCH_LEAVES: usize = 120;

/// `y' = f`.
struct Field {
    f: Expr,
    x: Expr,
    y: Expr,
}

/// Finds a first integral.
type Method = fn(&Field) -> Option<Expr>;

const METHODS: &[(&str, Method)] = &[
    ("Bernoulli's substitution", Field::bernoulli),
    ("separate the variables", Field::separable),
    ("integrate the exact equation", Field::exact),
    ("substitute for a line in x and y", Field::along_line),
    ("substitute y = u*x^k", Field::scaled),
    ("make Riccati's equation linear", Field::riccati),
    ("take x as a function of y", |field| {
        field.swapped().bernoulli()
    }),
    ("move the origin to where two lines meet", Field::centred),
    ("substitute for a function of y", Field::in_function_of_y),
    ("scale Chini's equation until it separates", Field::chini),
    ("substitute for powers of x and y", Field::in_powers),
    ("substitute for an argument", Field::in_argument),
    (
        "build an integrating factor from invariant curves",
        Field::darboux,
    ),
    ("use a Lie symmetry", Field::by_symmetry),
    ("reduce Abel's equation to Chini's", Field::abel),
    ("take x as a function of y", |field| {
        field
            .swapped()
            .by_any(&[Field::riccati, Field::chini, Field::abel])
    }),
    (
        "turn Abel's equation into Riccati's",
        Field::inverse_riccati,
    ),
    (
        "find an integrating factor by an ansatz",
        Field::polynomial_factor,
    ),
];

pub(super) fn solve(equation: &Equation) -> Option<Vec<Found>> {
    let (y, rate) = (&equation.jets[0], &equation.jets[1]);
    if let Some(lines) = differentiation::clairaut(equation) {
        return Some(lines);
    }

    // The methods divide by functions of y, and so may lose a constant solution through the start.
    let mut found = Vec::new();
    if let Some((_, values)) = &equation.start {
        let at_rest = [(y.clone(), values[0].clone()), (rate.clone(), Expr::zero())];
        if vanishes(&equation.expr.subs_all(&at_rest)) {
            found.push(Found::Explicit(values[0].clone()));
        }
    }

    let mut branches = untested_zeros(&equation.expr, rate, &[0]).unwrap_or_default();
    let is_linear = axiom_core::linear_coefficients(&equation.expr, rate).is_some();
    if !is_linear && branches.iter().any(|f| f.leaves() > MAX_BRANCH_LEAVES) {
        branches.clear();
    }
    let general = notes::tentatively(|| by_branches(equation, &branches)).or_else(|| {
        notes::tentatively(|| differentiation::solve(equation, &branches).filter(|_| !is_linear))
    });
    found.extend(general.into_iter().flatten());
    (!found.is_empty()).then_some(found)
}

/// A function that is constant along the solutions of `y' = f`.
pub(crate) fn first_integral(f: &Expr, x: &Expr, y: &Expr) -> Option<Expr> {
    Field::new(f.clone(), x, y).first_integral()
}

/// Solves `y' = f` for each of the `branches`.
fn by_branches(equation: &Equation, branches: &[Expr]) -> Option<Vec<Found>> {
    let (x, y) = (&equation.x, &equation.jets[0]);
    let mut found = Vec::new();
    for f in branches {
        if equation.start.is_some()
            && let Some(sensitivity) = slope(f, y)
            && at_start(equation, &sensitivity).is_some_and(|value| value.is_undefined())
        {
            notes::warn(
                "the equation is not smooth at the start, so other solutions may pass through it",
            );
        }
        match Field::new(f.clone(), x, y).first_integral() {
            Some(conserved) => found.extend(level_curves(equation, &conserved).unwrap_or_default()),
            None if found.is_empty() => return None,
            None => {
                notes::warn(format!("the solutions of {y}' = {f} were not found"));
                notes::condition(Condition::Partial);
            }
        }
    }
    (!branches.is_empty()).then_some(found)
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
    if let Some(curve) = fractional_linear_curve(equation, conserved) {
        return Some(vec![Found::Explicit(curve)]);
    }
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
    let relation = conserved - &level;
    let search = || untested_zeros(&relation, y, branches).unwrap_or_default();
    let mut curves = budget::attempt(budget::EXPLICIT_SOLUTION, search).unwrap_or_default();
    // A zero that the constant does not move belongs to no level.
    curves.retain(|curve| equation.start.is_some() || curve.contains(&level));
    Some(if curves.is_empty() {
        vec![Found::Implicit(relation)]
    } else {
        curves.into_iter().map(Found::Explicit).collect()
    })
}

/// The level curve of a quotient of two lines in `y`, as Riccati's equation has. The solver would
/// multiply its hypergeometric functions out.
fn fractional_linear_curve(equation: &Equation, conserved: &Expr) -> Option<Expr> {
    let y = &equation.jets[0];
    let (scale, quotient) = conserved.split_factors(y);
    let (below, above) = quotient.partition_factors(|factor| factor.base_and_exponent().1 == -1);
    if !may_be_complex(conserved) || below.is_one() {
        return None;
    }
    let (above, below) = (scale * above, pow(below, -1));
    let relation = match (at_start(equation, &above), at_start(equation, &below)) {
        (Some(top), Some(bottom)) => above * bottom - below * top,
        _ => above + below * &equation.constants[0],
    };
    let rate = slope(&relation, y).filter(|rate| rate.is_free_of(y))?;
    (-relation.subs(y, &Expr::zero()) / rate).defined().ok()
}

/// A function with these partial derivatives in these variables.
fn potential([(first, x), (second, y)]: [(&Expr, &Expr); 2]) -> Option<Expr> {
    let partial = integral(first, x)?;
    let rest = independent_of(&(second - slope(&without_abs(&partial), y)?), &[x])?;
    Some(partial + integral(&rest, y)?)
}

impl Field {
    fn new(f: Expr, x: &Expr, y: &Expr) -> Self {
        let (x, y) = (x.clone(), y.clone());
        Self { f, x, y }
    }

    fn first_integral(&self) -> Option<Expr> {
        METHODS.iter().find_map(|(name, method)| {
            let search = || budget::attempt(budget::FIRST_ORDER_METHOD, || self.by_any(&[*method]));
            let conserved = notes::tentatively(|| search().ok()?)?;
            notes::step(name, &self.f, &conserved);
            Some(conserved)
        })
    }

    /// The first integral that the first of these methods finds.
    fn by_any(&self, methods: &[Method]) -> Option<Expr> {
        let is_integral = |conserved: &Expr| conserved.contains(&self.y);
        methods
            .iter()
            .find_map(|method| notes::tentatively(|| method(self).filter(is_integral)))
    }

    /// The equation for `x` as a function of `y`.
    fn swapped(&self) -> Self {
        Self::new(pow(&self.f, -1), &self.y, &self.x)
    }

    /// The equation for `u`, where `y = substitute` is a function of `u` and `x`.
    fn substituted(&self, u: &Expr, substitute: &Expr) -> Option<Self> {
        let rate = self.f.subs(&self.y, substitute) - slope(substitute, &self.x)?;
        let f = normal(&(rate / slope(substitute, u)?)).defined().ok()?;
        Some(Self::new(f, &self.x, u))
    }

    /// The first integral, given that `factor*(dy - f*dx)` is exact.
    fn with_integrating_factor(&self, factor: &Expr) -> Option<Expr> {
        let (along_x, along_y) = (normal(&(-factor * &self.f)), normal(factor));
        let [in_x, in_y] = [(&along_x, &self.x), (&along_y, &self.y)];
        potential([in_y, in_x]).or_else(|| potential([in_x, in_y]))
    }
}
