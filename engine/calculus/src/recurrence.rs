//! Linear recurrences: of any order with constant coefficients, and of the first order with any.

use axiom_algebra::{Domain, Over, agree_at_samples, exact, normal, polynomial_roots, simplify};
use axiom_core::{
    Error, Expr, Facts, Func, Kind, Result, add, call, coefficients, expand, linear_coefficients,
    notes, pow,
};

use crate::formal::free_constants;
use crate::sums::{product, sum};

const MAX_ORDER: i64 = 100;

fn argument<'a>(node: &'a Expr, name: &str) -> Option<&'a Expr> {
    match node.kind() {
        Kind::Unknown(function, arguments) if *function.name == *name && arguments.len() == 1 => {
            arguments.first()
        }
        _ => None,
    }
}

/// Solves `difference = 0` for the sequence `name` in `n`. Differences free of `n` are the starting values.
pub fn solve_recurrence(differences: &[Expr], name: &str, n: &Expr) -> Result<Expr> {
    let unsolved = || {
        Error::unsolved("no closed form of this recurrence was found")
            .with_hint("define it with := to compute its terms")
    };
    let index = Expr::dummy(&n.to_string(), Facts::INTEGER.and(Facts::NONNEGATIVE));
    let (equations, starts): (Vec<Expr>, Vec<Expr>) = differences
        .iter()
        .map(|d| exact(d).subs(n, &index))
        .partition(|d| d.contains(&index));
    let [equation] = &equations[..] else {
        return Err(Error::bad_argument("there must be exactly one recurrence"));
    };
    let members = |expr: &Expr| expr.find_all(|node| argument(node, name).is_some());
    let shifts: Vec<i64> = members(equation)
        .iter()
        .map(|member| (&member.children()[0] - &index).as_i64())
        .collect::<Option<_>>()
        .ok_or_else(unsolved)?;
    let (lowest, highest) = shifts
        .iter()
        .min()
        .zip(shifts.iter().max())
        .filter(|(low, high)| *high - *low <= MAX_ORDER)
        .ok_or_else(unsolved)?;
    let equation = equation.subs(&index, &(&index - *lowest));
    let (mut forcing, mut weights) = (
        -&equation,
        vec![Expr::zero(); (highest - lowest) as usize + 1],
    );
    for member in members(&equation) {
        let (rest, weight) = linear_coefficients(&forcing, &member)
            .filter(|(_, weight)| members(weight).is_empty())
            .ok_or_else(unsolved)?;
        weights[(&member.children()[0] - &index)
            .as_i64()
            .ok_or_else(unsolved)? as usize] = -weight;
        forcing = rest;
    }
    let first = starts
        .iter()
        .flat_map(&members)
        .filter_map(|member| member.children()[0].as_i64())
        .min();
    let constants = free_constants(weights.len() - 1, differences);
    let general = general(&weights, &forcing, &index, first, &constants).ok_or_else(unsolved)?;
    let with = |expr: &Expr, solution: &Expr| {
        expr.replace(&mut |node| Some(solution.subs(&index, argument(node, name)?)))
    };
    let mut solution = general.clone();
    if !starts.is_empty() {
        let needs = call(
            Func::And,
            starts
                .iter()
                .map(|start| call(Func::Equal, [with(start, &general), Expr::zero()])),
        )
        .defined()
        .map_err(|_| unsolved())?;
        let values =
            notes::quietly(|| axiom_solve::solve_system(&needs, &constants, Over::Complexes))?
                .pop();
        let values = values.ok_or_else(|| {
            Error::unsolved("no solution of the closed form meets these starting values")
        })?;
        let fitted = general.subs_all(&constants.iter().cloned().zip(values).collect::<Vec<_>>());
        solution = if weights.len() > 2 {
            fitted
        } else {
            simplify(&fitted)
        };
    }
    let holds_at = |step: i64| {
        let residual = with(&equation, &solution).subs(&index, &(first.unwrap_or(3) + step).into());
        !residual.is_undefined() && agree_at_samples(&residual, &Expr::zero())
    };
    (0..6).all(holds_at).then_some(()).ok_or_else(unsolved)?;
    notes::checked("the closed form satisfies the recurrence at six indices");
    Ok(solution.subs(&index, n))
}

fn general(
    weights: &[Expr],
    forcing: &Expr,
    n: &Expr,
    first: Option<i64>,
    constants: &[Expr],
) -> Option<Expr> {
    let leading = weights.last()?;
    let (weights, forcing): (Vec<Expr>, _) = (
        weights
            .iter()
            .map(|weight| normal(&(weight / leading)))
            .collect(),
        forcing / leading,
    );
    let with_constant_weights = || {
        weights
            .iter()
            .all(|weight| weight.is_free_of(n))
            .then_some(())?;
        let roots = notes::quietly(|| polynomial_roots(&weights, Over::Complexes)).ok()?;
        let basis = roots.iter().flat_map(|(root, times)| {
            (0..i64::from(*times)).map(move |power| pow(n, power) * pow(root, n))
        });
        let terms = expand(&forcing);
        let particular = terms
            .terms()
            .iter()
            .filter(|term| !term.is_zero())
            .map(|group| by_ansatz(&weights, group, n))
            .collect::<Option<Vec<_>>>()?;
        Some(add(basis
            .zip(constants)
            .map(|(solution, constant)| solution * constant)
            .chain(particular)))
    };
    with_constant_weights().or_else(|| {
        let [weight, _] = &weights[..] else {
            return None;
        };
        let k = Expr::dummy("k", Facts::INTEGER.and(Facts::NONNEGATIVE));
        let is_regular = |start: &i64| {
            (*start..start + 4).all(|index| {
                weight
                    .subs(n, &index.into())
                    .defined()
                    .is_ok_and(|value| !value.is_zero())
            })
        };
        let start = Expr::int(first.or_else(|| (0..8).find(is_regular))?);
        let growth = notes::quietly(|| {
            product(
                &-weight.subs(n, &k),
                &Domain::default(),
                &k,
                &start,
                &(n - 1),
            )
        })
        .ok()?;
        let pushes = simplify(&(forcing.subs(n, &k) / growth.subs(n, &(&k + 1))));
        Some(
            growth
                * (&constants[0]
                    + notes::quietly(|| sum(&pushes, &Domain::default(), &k, &start, &(n - 1)))
                        .ok()?),
        )
    })
}

/// A particular solution for a polynomial times a power.
fn by_ansatz(weights: &[Expr], forcing: &Expr, n: &Expr) -> Option<Expr> {
    let is_power = |factor: &Expr| {
        factor
            .as_power()
            .is_some_and(|(_, exponent)| exponent.contains(n))
    };
    let power = axiom_core::mul(
        forcing
            .factors()
            .iter()
            .filter(|factor| is_power(factor))
            .cloned(),
    );
    let (poly, base) = (
        forcing / &power,
        Some(expand(&(power.subs(n, &(n + 1)) / &power))).filter(|base| base.is_free_of(n))?,
    );
    let count = coefficients(&poly, n)?.len() + weights.len() - 1;
    let image = |degree: usize| {
        coefficients(
            &add(weights
                .iter()
                .zip(0i64..)
                .map(|(weight, shift)| weight * pow(&base, shift) * pow(n + shift, degree as i64))),
            n,
        )
    };
    let mut columns: Vec<Vec<Expr>> = (0..count)
        .map(image)
        .chain([coefficients(&poly, n)])
        .collect::<Option<_>>()?;
    columns
        .iter_mut()
        .for_each(|column| column.resize(count, Expr::zero()));
    let sides = columns.pop()?;
    let values = axiom_algebra::Matrix::new(columns)
        .ok()?
        .transpose()
        .solve(&sides, &vec![Expr::zero(); count])
        .ok()??;
    Some(
        expand(&add(values
            .iter()
            .zip(0i64..)
            .map(|(value, degree)| value * pow(n, degree))))
            * power,
    )
}
