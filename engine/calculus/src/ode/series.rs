//! Taylor polynomials of solutions. The equation gives the highest derivative in terms of the lower
//! ones, and differentiating it gives each further one.

use axiom_algebra::normal;
use axiom_core::{Error, Expr, Number, Result, add, derivative, linear_coefficients, notes, pow};

use super::linear::Linear;
use super::{Problem, frobenius, note_divisors};
use crate::formal::{combination, free_constants, paired};

/// The Taylor polynomial of the solution of one equation, about the point of its conditions or else
/// 0. At a regular singular point of a linear equation, it is Frobenius's series.
pub fn solve_ode_series(differences: &[Expr], x: &Expr, name: &str, degree: u32) -> Result<Expr> {
    let problem = Problem::new(differences, x, &[name.to_owned()])?;
    let equation = problem.lone_equation(&free_constants(problem.order_of(name), differences));
    let centre = problem.point().unwrap_or_else(Expr::zero);
    let is_singular = |linear: &Linear| {
        let mut coefficients = linear.coefficients.iter();
        coefficients.any(|coefficient| coefficient.subs(x, &centre).is_undefined())
    };
    if let Some(linear) = Linear::of(&equation).filter(is_singular)
        && (problem.point().is_some() || problem.conditions.is_empty())
    {
        let basis = frobenius::basis(&linear, &centre, degree as usize)?;
        let family = [combination(&equation.constants, &basis)];
        let members = problem.members(&family, &equation.constants, true)?;
        let [member] = &members[..] else {
            return Err(Error::unsolved(
                "no series meets the conditions at this singular point",
            ));
        };
        note_divisors(&member[0], &equation.expr, &equation.constants, x);
        notes::warn(format!(
            "{x} = {centre} is a singular point: each solution is a power times a series, of \
             which the terms up to the power {degree} are shown"
        ));
        return Ok(member[0].clone());
    }

    notes::warn(format!(
        "this is the Taylor polynomial of the solution, up to the power {degree}"
    ));
    let (point, mut values) = match &equation.start {
        Some(start) => start.clone(),
        None if problem.conditions.is_empty() => (Expr::zero(), equation.constants.clone()),
        None => {
            return Err(Error::bad_argument(
                "a series needs all the conditions at one point, or none",
            ));
        }
    };

    let (highest, lower) = equation
        .jets
        .split_last()
        .expect("the function itself is a jet");
    let (rest, leading) = linear_coefficients(&equation.expr, highest)
        .ok_or_else(|| Error::unsolved("the equation must be linear in its highest derivative"))?;
    let rate = -rest / leading;
    let mut at_start = paired(lower, &values);
    at_start.push((x.clone(), point.clone()));

    let is_smooth = |variable: &Expr| {
        let edges = crate::corners::edges(&rate, variable);
        edges
            .iter()
            .all(|edge| axiom_algebra::is_zero(&edge.subs_all(&at_start)) == Some(false))
    };
    if !lower.iter().chain([x]).all(is_smooth) {
        return Err(Error::unsolved("the equation has a corner at this point"));
    }

    let mut current = rate.clone();
    while values.len() <= degree as usize {
        let value = current.subs_all(&at_start).defined();
        values.push(value.map_err(|_| Error::unsolved("the equation is singular at this point"))?);

        // The total derivative, by the chain rule.
        let chain = lower
            .iter()
            .zip(&equation.jets[1..])
            .map(|(jet, next)| Ok(derivative(&current, jet)? * next));
        let total = add(chain.collect::<Result<Vec<_>>>()?) + derivative(&current, x)?;
        current = normal(&total.subs(highest, &rate));
    }

    let term = |(value, k): (&Expr, u64)| {
        value / Expr::from(Number::factorial(k)) * pow(x - &point, k as i64)
    };
    Ok(add(values.iter().zip(0..=u64::from(degree)).map(term)))
}
