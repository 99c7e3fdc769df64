//! Conditions on integers: a system of congruences, or else a Diophantine problem.

use axiom_core::{Condition, Error, Expr, Facts, Func, Result, coefficients, formula, notes};
use rug::Integer;

use crate::congruence::{self, Residues};
use crate::{diophantine, modular};

/// All the solutions.
pub struct IntegerSolutions {
    /// Each holds a value for each unknown. The parameters of a family are named in the notes.
    pub points: Vec<Vec<Expr>>,
    /// If there were only congruences, the points stand for their classes modulo this.
    pub modulus: Option<Integer>,
}

/// An expression that must be a multiple of a modulus.
type Congruence = (Expr, Integer);

fn whole(expr: &Expr) -> Option<Integer> {
    expr.as_number()?.to_integer()
}

/// Solves the conditions, together with what has been assumed about the unknowns.
pub fn solve(mut conditions: Vec<Expr>, unknowns: &[Expr]) -> Result<IntegerSolutions> {
    let is_about_unknowns = |assumption: &Expr| {
        assumption
            .symbols()
            .iter()
            .all(|symbol| unknowns.contains(symbol))
    };
    conditions.extend(notes::assumptions().into_iter().filter(is_about_unknowns));
    conditions.retain(|condition| condition.as_bool() != Some(true));

    if !conditions.is_empty()
        && let Some(congruences) = conditions
            .iter()
            .map(as_congruence)
            .collect::<Option<Vec<_>>>()
    {
        let (points, modulus) = residue_classes(&congruences, unknowns)?;
        notes::checked("every residue class was accounted for");
        notes::condition(Condition::remark(format!("modulo {modulus}")));
        return Ok(IntegerSolutions {
            points,
            modulus: Some(modulus),
        });
    }

    let points = diophantine::solve(&conditions, unknowns)?;
    notes::checked(
        "each solution meets every condition exactly, and the search covered every case",
    );
    Ok(IntegerSolutions {
        points: with_named_parameters(points, unknowns),
        modulus: None,
    })
}

/// Calls a lone parameter `n`, and several `n1`, `n2` and so on.
fn with_named_parameters(points: Vec<Vec<Expr>>, unknowns: &[Expr]) -> Vec<Vec<Expr>> {
    let mut parameters: Vec<Expr> = points.iter().flatten().flat_map(Expr::symbols).collect();
    parameters.sort();
    parameters.dedup();
    let is_plain =
        parameters.len() == 1 && unknowns.iter().all(|unknown| unknown.to_string() != "n");

    let mut renamed = Vec::new();
    for (parameter, serial) in parameters.into_iter().zip(1..) {
        let name = if is_plain {
            "n".to_owned()
        } else {
            format!("n{serial}")
        };
        notes::condition(Condition::Index(Expr::symbol(&name)));
        renamed.push((parameter, Expr::symbol_with(&name, Facts::INTEGER)));
    }
    points
        .iter()
        .map(|point| point.iter().map(|value| value.subs_all(&renamed)).collect())
        .collect()
}

fn as_congruence(condition: &Expr) -> Option<Congruence> {
    let (Func::Equal, [left, right]) = condition.as_call()? else {
        return None;
    };
    let (remainder, rest) = if left.is_constant() {
        (right, left)
    } else {
        (left, right)
    };
    let (Func::Mod, [dividend, modulus]) = remainder.as_call()? else {
        return None;
    };
    let (modulus, wanted) = (whole(modulus).filter(|modulus| *modulus > 0)?, whole(rest)?);
    if wanted < 0 || wanted >= modulus {
        // A remainder that is out of range can never occur.
        return Some((Expr::one(), Integer::from(2)));
    }
    Some((dividend - rest, modulus))
}

fn residue_classes(
    congruences: &[Congruence],
    unknowns: &[Expr],
) -> Result<(Vec<Vec<Expr>>, Integer)> {
    if let [unknown] = unknowns {
        let mut all = Residues::everything();
        for (multiple, modulus) in congruences {
            all = all.intersect(&roots(multiple, unknown, modulus)?)?;
        }
        return Ok((
            all.values
                .into_iter()
                .map(|value| vec![value.into()])
                .collect(),
            all.modulus,
        ));
    }

    let is_polynomial = |(multiple, _): &Congruence| {
        unknowns
            .iter()
            .all(|unknown| coefficients(multiple, unknown).is_some())
    };
    if !congruences.iter().all(is_polynomial) {
        return Err(Error::unsolved(
            "only polynomial congruences are solved in several unknowns",
        ));
    }
    let period = congruences
        .iter()
        .fold(Integer::from(1), |common, (_, modulus)| common.lcm(modulus));
    let bound = Expr::from(period.clone());
    let in_range = unknowns
        .iter()
        .map(|unknown| formula("0 <= u < m", &[("u", unknown), ("m", &bound)]));
    let holds = congruences.iter().map(|(multiple, modulus)| {
        formula(
            "mod(u, m) = 0",
            &[("u", multiple), ("m", &modulus.clone().into())],
        )
    });
    Ok((
        diophantine::solve(&in_range.chain(holds).collect::<Vec<_>>(), unknowns)?,
        period,
    ))
}

fn roots(multiple: &Expr, unknown: &Expr, modulus: &Integer) -> Result<Residues> {
    if let Some(row) = congruence::rational_coefficients(multiple, unknown)
        && let Some(polynomial) = row
            .iter()
            .map(|entry| entry.to_integer())
            .collect::<Option<Vec<_>>>()
    {
        return congruence::roots(&polynomial, modulus);
    }

    let (constant, power) = multiple.split_terms(unknown);
    if let Some((base, exponent)) = power.as_power()
        && exponent == unknown
        && let (Some(base), Some(value)) = (whole(base), whole(&-constant))
        && base.clone().gcd(modulus) == 1
    {
        return Ok(Residues {
            values: modular::logarithm(&value, &base, modulus)?
                .into_iter()
                .collect(),
            modulus: modular::order(&base, modulus)?,
        });
    }
    Err(Error::unsolved(
        "only polynomial congruences with integer coefficients, and a^x = b for a unit a, are solved",
    ).with_hint("search instead: [x for x in 0..m-1 if … mod m = 0]"))
}
