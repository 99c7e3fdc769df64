//! Linear recurrences: of any order with constant coefficients, and of the first order with any.
//!
//! With constant coefficients, each root `r` of the characteristic polynomial gives a solution
//! `r^n`. `a(n + 2) = 3*a(n + 1) - 2*a(n)` has the roots 1 and 2, so `a(n) = c1 + c2*2^n`. One of
//! the first order is a product times a sum.

mod geometric;

use axiom_algebra::{
    Domain, Matrix, Over, agree_at_samples, exact, normal, polynomial_roots, simplify,
};
use axiom_core::{
    Condition, Error, Expr, Facts, Kind, Result, add, coefficients, expand, linear_coefficients,
    notes, pow,
};
use axiom_solve::solve_system;

use crate::formal::{all_zero, free_constants, paired, polynomial, try_sum};
use crate::sums::{product, sum};
use geometric::Geometric;

const MAX_ORDER: i64 = 100;

fn argument<'a>(node: &'a Expr, name: &str) -> Option<&'a Expr> {
    match node.kind() {
        Kind::Unknown(function, arguments) if *function.name == *name && arguments.len() == 1 => {
            arguments.first()
        }
        _ => None,
    }
}

/// Solves `difference = 0` for the sequence `name` in `n`. Differences free of `n` are the starting
/// values, which several solutions may meet.
pub fn solve_recurrence(differences: &[Expr], name: &str, n: &Expr) -> Result<Vec<Expr>> {
    let (equations, starts): (Vec<Expr>, Vec<Expr>) =
        differences.iter().map(exact).partition(|d| d.contains(n));
    let [equation] = &equations[..] else {
        return Err(Error::bad_argument("there must be exactly one recurrence"));
    };
    if let Some(geometric) = Geometric::of(equation, &starts, name, n) {
        return geometric.solve(differences, name, n);
    }
    let given = starts.iter().flat_map(|start| members(start, name));
    let first = given
        .filter_map(|member| member.children()[0].as_i64())
        .min();

    // The index has a sign only once the equation is shifted, so that it is the lowest one.
    let unsigned = Expr::dummy(&n.to_string(), Facts::INTEGER);
    let index = index_from(&n.to_string(), first.unwrap_or(0));
    let recurrence = Recurrence::of(&equation.subs(n, &unsigned), name, &unsigned)
        .and_then(|shifted| Recurrence::of(&shifted.equation.subs(&unsigned, &index), name, &index))
        .ok_or_else(unsolved)?;
    let constants = free_constants(recurrence.weights.len() - 1, differences);
    let general = recurrence
        .general(&index, first, &constants)
        .ok_or_else(unsolved)?;

    let with = |expr: &Expr, solution: &Expr| {
        expr.replace(&mut |node| Some(solution.subs(&index, argument(node, name)?)))
    };
    let solutions = if starts.is_empty() {
        vec![general]
    } else {
        fitted(
            &general,
            &constants,
            all_zero(starts.iter().map(|start| with(start, &general))),
        )?
    };

    let holds = |solution: &Expr| {
        (0..6).all(|step| {
            let at = Expr::int(first.unwrap_or(3) + step);
            let residual = with(&recurrence.equation, solution).subs(&index, &at);
            !residual.is_undefined() && agree_at_samples(&residual, &Expr::zero())
        })
    };
    if !solutions.iter().all(holds) {
        return Err(unsolved());
    }
    notes::checked("the closed form satisfies the recurrence at six indices");
    if !crate::corners::edges(equation, n).is_empty()
        || recurrence
            .weights
            .iter()
            .any(|weight| weight.contains(&index))
    {
        notes::condition(Condition::Tacit(Expr::int(first.unwrap_or(0)).at_most(n)));
    }
    Ok(solutions
        .iter()
        .map(|solution| solution.subs(&index, n))
        .collect())
}

/// A variable for the integers from `first` on.
fn index_from(name: &str, first: i64) -> Expr {
    let sign = if first < 0 {
        Facts::REAL
    } else {
        Facts::NONNEGATIVE
    };
    Expr::dummy(name, Facts::INTEGER.and(sign))
}

/// The members of the `general` solution whose constants meet the `needs`.
fn fitted(general: &Expr, constants: &[Expr], needs: Expr) -> Result<Vec<Expr>> {
    let needs = needs.defined().map_err(|_| unsolved())?;
    let choices = notes::quietly(|| solve_system(&needs, constants, Over::Complexes))?;
    if choices.is_empty() {
        return Err(Error::unsolved(
            "no solution of the closed form meets these starting values",
        ));
    }
    let member = |values: &Vec<Expr>| {
        let solution = general.subs_all(&paired(constants, values));
        if constants.len() <= 1 {
            simplify(&solution)
        } else {
            solution
        }
    };
    Ok(choices.iter().map(member).collect())
}

fn unsolved() -> Error {
    Error::unsolved("no closed form of this recurrence was found")
        .with_hint("define it with := to compute its terms")
}

fn members(expr: &Expr, name: &str) -> Vec<Expr> {
    expr.find_all(|node| argument(node, name).is_some())
}

/// The sum of `weights[k]*a(n + k)` is `forcing`.
struct Recurrence {
    /// The difference of the sides, shifted so that its lowest member is `a(n)`.
    equation: Expr,
    weights: Vec<Expr>,
    forcing: Expr,
}

impl Recurrence {
    /// `None` unless the equation is linear, and each member is taken at `n` plus a whole number.
    fn of(equation: &Expr, name: &str, n: &Expr) -> Option<Self> {
        let shift = |member: &Expr| (&member.children()[0] - n).as_i64();
        let shifts: Vec<i64> = members(equation, name)
            .iter()
            .map(shift)
            .collect::<Option<_>>()?;
        let (lowest, highest) = (*shifts.iter().min()?, *shifts.iter().max()?);
        if highest - lowest > MAX_ORDER {
            return None;
        }

        let equation = equation.subs(n, &(n - lowest));
        let mut forcing = -&equation;
        let mut weights = vec![Expr::zero(); (highest - lowest) as usize + 1];
        for member in members(&equation, name) {
            let (rest, weight) = linear_coefficients(&forcing, &member)?;
            if !members(&weight, name).is_empty() {
                return None;
            }
            weights[shift(&member)? as usize] = -weight;
            forcing = rest;
        }
        Some(Self {
            equation,
            weights,
            forcing,
        })
    }

    /// The general solution. `first` is the lowest index that has a starting value.
    fn general(&self, n: &Expr, first: Option<i64>, constants: &[Expr]) -> Option<Expr> {
        let leading = self.weights.last()?;
        let weights: Vec<Expr> = self
            .weights
            .iter()
            .map(|weight| normal(&(weight / leading)))
            .collect();
        let forcing = &self.forcing / leading;
        if weights.iter().all(|weight| weight.is_free_of(n))
            && let Some(solution) = with_constant_weights(&weights, &forcing, n, constants)
        {
            return Some(solution);
        }
        match &weights[..] {
            [weight, _] => of_first_order(weight, &forcing, n, first, &constants[0]),
            _ => None,
        }
    }
}

fn with_constant_weights(
    weights: &[Expr],
    forcing: &Expr,
    n: &Expr,
    constants: &[Expr],
) -> Option<Expr> {
    let roots = notes::quietly(|| polynomial_roots(weights, Over::Complexes)).ok()?;
    let basis = roots.iter().flat_map(|(root, times)| {
        (0..i64::from(*times)).map(move |power| pow(n, power) * pow(root, n))
    });

    let forcing = expand(forcing);
    let terms = forcing.terms().iter().filter(|term| !term.is_zero());
    let particular = try_sum(terms, |term| by_ansatz(weights, term, n))?;
    Some(
        add(basis
            .zip(constants)
            .map(|(solution, constant)| solution * constant))
            + particular,
    )
}

/// Solves `a(n + 1) + weight*a(n) = forcing` by a summation factor.
fn of_first_order(
    weight: &Expr,
    forcing: &Expr,
    n: &Expr,
    first: Option<i64>,
    constant: &Expr,
) -> Option<Expr> {
    let is_regular = |start: &i64| {
        (*start..start + 4).all(|index| {
            weight
                .subs(n, &index.into())
                .defined()
                .is_ok_and(|value| !value.is_zero())
        })
    };
    let start = first.or_else(|| (0..8).find(is_regular))?;
    let (k, start) = (index_from("k", start), Expr::int(start));
    let (domain, end) = (Domain::default(), n - 1);

    let homogeneous =
        notes::quietly(|| product(&-weight.subs(n, &k), &domain, &k, &start, &end)).ok()?;
    let term = simplify(&(forcing.subs(n, &k) / homogeneous.subs(n, &(&k + 1))));
    let total = notes::quietly(|| sum(&term, &domain, &k, &start, &end)).ok()?;
    Some(homogeneous * (constant + total))
}

/// A particular solution for a polynomial times a power, by undetermined coefficients.
fn by_ansatz(weights: &[Expr], forcing: &Expr, n: &Expr) -> Option<Expr> {
    let (power, poly) = forcing.partition_factors(|factor| {
        factor
            .as_power()
            .is_some_and(|(_, exponent)| exponent.contains(n))
    });
    let base = expand(&(power.subs(n, &(n + 1)) / &power));
    if base.contains(n) {
        return None;
    }

    // Resonance may raise the degree, by at most the order.
    let mut sides = coefficients(&poly, n)?;
    let count = sides.len() + weights.len() - 1;
    sides.resize(count, Expr::zero());
    let image = |degree: usize| {
        let term = |(weight, shift): (&Expr, i64)| {
            weight * pow(&base, shift) * pow(n + shift, degree as i64)
        };
        let mut column = coefficients(&add(weights.iter().zip(0..).map(term)), n)?;
        column.resize(count, Expr::zero());
        Some(column)
    };

    let matrix = Matrix::new((0..count).map(image).collect::<Option<_>>()?)
        .ok()?
        .transpose();
    let values = matrix.solve(&sides, &vec![Expr::zero(); count]).ok()??;
    Some(expand(&polynomial(&values, n)) * power)
}
