//! All integer solutions of a set of conditions.
//!
//! Each step finds a finite set of values that one unknown must lie in, and tries them all: the
//! roots of an equation in one unknown, the candidates of a conic, or a range that interval
//! arithmetic proves. Linear equations are solved in parameters. So a list of solutions is
//! complete.

use axiom_algebra::{decide, normal, refine};
use axiom_core::{
    Error, Expr, Facts, Func, Number, Result, budget, expand, linear_coefficients, mul, pow,
};
use axiom_numeric::{Evaluator, Interval};
use rug::Integer;
use rug::float::Special;

use crate::congruence::rational_coefficients;
use crate::conic;

const BITS: u32 = 128;
const MAX_RANGE: i64 = 1_000_000;

/// One value for each unknown. A value may hold integer parameters, which are dummy symbols.
pub type Solution = Vec<Expr>;

/// A closed range; `None` is unbounded.
type Bounds = (Option<i64>, Option<i64>);

/// The integer solutions of the conditions, which may hold no symbols but the unknowns.
pub fn solve(conditions: &[Expr], unknowns: &[Expr]) -> Result<Vec<Solution>> {
    if let Some(other) = conditions
        .iter()
        .flat_map(Expr::symbols)
        .find(|symbol| !unknowns.contains(symbol))
    {
        return Err(Error::unsolved(format!(
            "integer solutions are not found in terms of the parameter {other}"
        )));
    }

    let mut conditions = conditions.to_vec();
    let plain: Vec<Expr> = unknowns
        .iter()
        .map(|_| Expr::dummy("n", Facts::INTEGER))
        .collect();
    for (unknown, stand_in) in unknowns.iter().zip(&plain) {
        let signs = [
            (unknown.is_nonnegative(), "0 <= n"),
            (unknown.is_nonpositive(), "n <= 0"),
            (unknown.is_nonzero(), "n != 0"),
        ];
        conditions = conditions
            .iter()
            .map(|condition| condition.subs(unknown, stand_in))
            .collect();
        conditions.extend(
            signs
                .iter()
                .filter(|(holds, _)| *holds)
                .map(|(_, text)| axiom_core::formula(text, &[("n", stand_in)])),
        );
    }

    let mut found = search(conditions, plain)?;
    found.sort_by(|a, b| {
        a.iter()
            .map(Expr::as_number)
            .cmp(b.iter().map(Expr::as_number))
            .then_with(|| a.cmp(b))
    });
    found.dedup();
    Ok(found)
}

/// `values` are the original unknowns, in terms of those that are still open.
fn search(conditions: Vec<Expr>, values: Solution) -> Result<Vec<Solution>> {
    let mut open = Vec::new();
    for condition in conditions {
        match condition.as_call() {
            Some((Func::And, parts)) => open.extend_from_slice(parts),
            _ if condition.is_constant() => match decide(&condition) {
                Some(true) => {}
                Some(false) => return Ok(Vec::new()),
                None => {
                    return Err(Error::unsolved(format!(
                        "could not decide whether {condition}"
                    )));
                }
            },
            _ => open.push(condition),
        }
    }
    if open.is_empty() {
        return Ok(vec![values]);
    }

    let try_each = |choices: Vec<Vec<(Expr, Expr)>>| -> Result<Vec<Solution>> {
        let mut found = Vec::new();
        for choice in choices {
            match open
                .iter()
                .map(|condition| refine(&condition.subs_all(&choice)))
                .collect::<Result<Vec<_>>>()
            {
                Ok(conditions) => found.extend(search(
                    conditions,
                    values
                        .iter()
                        .map(|value| expand(&value.subs_all(&choice)))
                        .collect(),
                )?),
                Err(error) if error.code == axiom_core::Code::Undefined => {}
                Err(error) => return Err(error),
            }
        }
        Ok(found)
    };
    let fixing = |unknown: &Expr, choices: Vec<Integer>| {
        try_each(
            choices
                .into_iter()
                .map(|value| vec![(unknown.clone(), value.into())])
                .collect(),
        )
    };

    let equations: Vec<(usize, Expr)> = open
        .iter()
        .enumerate()
        .filter_map(|(index, condition)| Some((index, numerator(condition)?)))
        .collect();
    for (index, equation) in &equations {
        match &equation.symbols()[..] {
            [] if equation.is_zero() => {
                return search([&open[..*index], &open[index + 1..]].concat(), values);
            }
            [] if equation.is_nonzero() => return Ok(Vec::new()),
            [x] if let Some(polynomial) = rational_coefficients(equation, x) => {
                return fixing(x, conic::integer_roots(polynomial)?);
            }
            _ => {}
        }
    }

    let linear = equations
        .iter()
        .find_map(|(_, equation)| linear_family(equation));
    if let Some(family) = linear.clone().filter(|family| {
        family.as_ref().is_none_or(|family| family.len() <= 2) || equations.len() > 1
    }) {
        return try_each(family.into_iter().collect());
    }
    for (_, equation) in &equations {
        if let [a, b] = &equation.symbols()[..] {
            for (x, y) in [(a, b), (b, a)] {
                if let Some(choices) = conic::candidates(equation, x, y)? {
                    return fixing(x, choices);
                }
            }
        }
    }

    if let Some((unknown, low, high)) = narrowest_range(&open) {
        return fixing(&unknown, (low..=high).map(Integer::from).collect());
    }
    if let Some(family) = linear {
        return try_each(family.into_iter().collect());
    }
    if equations
        .iter()
        .any(|(_, equation)| has_local_obstruction(equation))
    {
        return Ok(Vec::new());
    }

    Err(Error::unsolved(
        "no method shows that the integer solutions are finitely many, or describes them all",
    )
    .with_hint("bound the unknowns, as in [eq, 0 < x < 1000]; pell(d) solves x^2 - d*y^2 = 1"))
}

/// An expression that vanishes wherever the equation holds.
fn numerator(condition: &Expr) -> Option<Expr> {
    let (Func::Equal, [left, right]) = condition.as_call()? else {
        return None;
    };
    let gap = expand(&(left - right));
    if !gap.any(&|part| {
        part.as_power()
            .is_some_and(|(_, exponent)| exponent.is_negative())
    }) {
        return Some(gap);
    }
    let is_above = |factor: &&Expr| !factor.base_and_exponent().1.is_negative();
    Some(expand(&mul(normal(&gap)
        .factors()
        .iter()
        .filter(is_above)
        .cloned())))
}

/// For a linear equation, its unknowns in terms of one fewer parameters, or `None` inside if it has
/// no solution.
fn linear_family(equation: &Expr) -> Option<Option<Vec<(Expr, Expr)>>> {
    let unknowns = equation.symbols();
    let slope = |unknown: &Expr| {
        linear_coefficients(equation, unknown)?
            .1
            .as_number()
            .cloned()
    };
    let mut slopes: Vec<Number> = unknowns.iter().map(slope).collect::<Option<_>>()?;
    let constant = equation
        .terms()
        .iter()
        .filter(|term| term.is_constant())
        .try_fold(Number::ZERO, |_, term| term.as_number().cloned())?;
    let count = unknowns.len();

    // Euclid's algorithm on the slopes, applied to the columns of the identity.
    let mut columns: Vec<Vec<Number>> = (0..count)
        .map(|column| {
            (0..count)
                .map(|row| i64::from(row == column).into())
                .collect()
        })
        .collect();
    for other in 1..count {
        while !slopes[other].is_zero() {
            let quotient = (&slopes[0] / &slopes[other]).floor();
            slopes[0] = &slopes[0] - &quotient * &slopes[other];
            columns[0] = columns[0]
                .iter()
                .zip(&columns[other])
                .map(|(a, b)| a - &quotient * b)
                .collect();
            slopes.swap(0, other);
            columns.swap(0, other);
        }
    }

    let steps = -constant / slopes.first()?;
    if !steps.is_integer() {
        return Some(None);
    }
    let mut start: Vec<Number> = columns[0].iter().map(|entry| entry * &steps).collect();
    for column in &mut columns[1..] {
        let lead = column.iter().position(|entry| !entry.is_zero())?;
        if column[lead].is_negative() {
            column.iter_mut().for_each(|entry| *entry = -&*entry);
        }
        let excess = (&start[lead] / &column[lead]).floor();
        start = start
            .iter()
            .zip(&*column)
            .map(|(entry, step)| entry - &excess * step)
            .collect();
    }

    let parameters: Vec<Expr> = (1..count)
        .map(|_| Expr::dummy("n", Facts::INTEGER))
        .collect();
    let value = |row: usize| {
        columns[1..]
            .iter()
            .zip(&parameters)
            .fold(Expr::from(&start[row]), |sum, (column, parameter)| {
                sum + parameter * Expr::from(&column[row])
            })
    };
    Some(Some(
        unknowns
            .iter()
            .cloned()
            .zip((0..count).map(value))
            .collect(),
    ))
}

/// The unknown with the fewest possible values, and their range.
fn narrowest_range(conditions: &[Expr]) -> Option<(Expr, i64, i64)> {
    let mut unknowns: Vec<Expr> = conditions.iter().flat_map(Expr::symbols).collect();
    unknowns.sort();
    unknowns.dedup();

    let mut bounds: Vec<Bounds> = vec![(None, None); unknowns.len()];
    for _ in 0..3 {
        for index in 0..unknowns.len() {
            let excludes = |range: Bounds| {
                let mut trial = bounds.clone();
                trial[index] = range;
                is_impossible(conditions, &unknowns, trial)
            };
            let (low, high) = bounds[index];
            let above = first_where(|edge| excludes((Some(edge), high)));
            let below = first_where(|edge| excludes((low, Some(-edge))));
            bounds[index] = (
                below.map(|edge| 1 - edge).or(low),
                above.map(|edge| edge - 1).or(high),
            );
            if let (Some(low), Some(high)) = bounds[index]
                && high < low
            {
                return Some((unknowns[index].clone(), 1, 0));
            }
        }
    }

    let finite = unknowns
        .into_iter()
        .zip(bounds)
        .filter_map(|(unknown, (low, high))| Some((unknown, low?, high?)));
    finite
        .filter(|(_, low, high)| high - low <= MAX_RANGE)
        .min_by_key(|(_, low, high)| high - low)
}

/// A small edge at which `holds` was seen to be true, by bisection.
fn first_where(holds: impl Fn(i64) -> bool) -> Option<i64> {
    let mut high = [1 << 4, 1 << 10, 1 << 20, 1 << 40]
        .into_iter()
        .find(|edge| holds(*edge))?;
    let mut low = [-(1 << 4), -(1 << 20)]
        .into_iter()
        .find(|edge| !holds(*edge))
        .unwrap_or(-(1 << 40));
    while high - low > 1 {
        let middle = low + (high - low) / 2;
        if holds(middle) {
            high = middle
        } else {
            low = middle
        }
    }
    Some(high)
}

fn is_impossible(conditions: &[Expr], unknowns: &[Expr], mut bounds: Vec<Bounds>) -> bool {
    budget::charge(20);
    let position = |side: &Expr| unknowns.iter().position(|unknown| unknown == side);
    for (function, sides) in conditions
        .iter()
        .chain(conditions)
        .filter_map(Expr::as_call)
    {
        if let (Func::Less | Func::LessOrEqual, [smaller, larger]) = (function, sides)
            && let (Some(smaller), Some(larger)) = (position(smaller), position(larger))
        {
            bounds[larger].0 = bounds[larger].0.max(bounds[smaller].0);
            bounds[smaller].1 = bounds[smaller].1.into_iter().chain(bounds[larger].1).min();
        }
    }
    let mut evaluator = Evaluator::real(BITS);
    for (unknown, bounds) in unknowns.iter().zip(bounds) {
        let range = match bounds {
            (Some(low), Some(high)) if high < low => return true,
            (Some(low), Some(high)) => Interval::between(BITS, low, high),
            (Some(low), None) => Interval::between(BITS, low, Special::Infinity),
            (None, Some(high)) => Interval::between(BITS, Special::NegInfinity, high),
            (None, None) => Interval::whole_line(BITS),
        };
        evaluator = evaluator.with(unknown, range);
    }
    conditions
        .iter()
        .any(|condition| evaluator.holds(condition) == Some(false))
}

/// Whether a polynomial with integer coefficients has no zero modulo some small number.
fn has_local_obstruction(equation: &Expr) -> bool {
    let unknowns = equation.symbols();
    let is_integral = !equation.any(&|part| match part.as_power() {
        Some((_, exponent)) => exponent.as_i64().is_none_or(|degree| degree < 0),
        None => {
            !(part.is_sum()
                || part.is_product()
                || part.as_symbol().is_some()
                || part.as_number().is_some_and(Number::is_integer))
        }
    });

    let has_no_zero = |modulus: i64| {
        let points = pow(modulus, unknowns.len() as i64)
            .as_i64()
            .filter(|count| *count <= 5000);
        let is_zero = |code: i64| {
            let point: Vec<_> = unknowns
                .iter()
                .zip(0..)
                .map(|(unknown, place)| {
                    (
                        unknown.clone(),
                        Expr::int(code / modulus.pow(place) % modulus),
                    )
                })
                .collect();
            equation
                .subs_all(&point)
                .as_number()
                .is_none_or(|value| value.modulo(&modulus.into()).is_zero())
        };
        points.is_some_and(|count| !(0..count).any(is_zero))
    };

    is_integral
        && [3, 4, 5, 7, 8, 9, 11, 13, 16, 17, 19]
            .into_iter()
            .any(has_no_zero)
}
