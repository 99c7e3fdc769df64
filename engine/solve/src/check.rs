//! Tests candidates in the original problem, and states what each needs of the parameters.

use axiom_algebra::{Domain, decide, is_zero, note_nonzero};
use axiom_core::{
    Condition, Error, Expr, Facts, Func, Guarded, Result, budget, call, notes, real_and_imaginary,
};

use crate::truth::{conjuncts, difference, has_complex_part, is_real_number, is_root, residual};

/// Runs a search for candidates, and gives with them what it took for granted, which stays noted.
pub(crate) fn searched<T>(search: impl FnOnce() -> Result<T>) -> Result<Guarded<T>> {
    let Guarded { value, when } = notes::guarded(search);
    when.iter().cloned().for_each(notes::condition);
    Ok(Guarded {
        value: value?,
        when,
    })
}

/// Tests candidate solutions, and notes what the parameters must satisfy. Repeats are dropped, and
/// so is a candidate that needs parameters which the search has ruled out in `granted`.
pub(crate) fn check_candidates(
    candidates: Vec<Vec<Expr>>,
    granted: &[Condition],
    unknowns: &[Expr],
    condition: &Expr,
    real: bool,
) -> Result<Vec<Vec<Expr>>> {
    let mut kept: Vec<(Vec<Expr>, Expr)> = Vec::new();
    for candidate in candidates {
        if candidate.iter().any(Expr::is_undefined) {
            continue;
        }
        let exists = existence(&candidate, real)?;
        if exists.as_bool() == Some(false) {
            note_cofactors(&candidate, unknowns);
            continue;
        }
        if real && !are_real(&candidate)? {
            continue;
        }

        let values: Vec<_> = unknowns
            .iter()
            .cloned()
            .zip(candidate.iter().cloned())
            .collect();
        let needs = call(Func::And, [exists, residual(condition, &values)?]);
        let needs = solved(plain_conditions(&needs));
        if needs.as_bool() == Some(false) {
            let rule = "reject a candidate that fails the original problem";
            notes::step(rule, condition, &equalities(unknowns, &candidate));
            note_cofactors(&candidate, unknowns);
        } else if !is_ruled_out(&needs, granted) && !is_listed(&candidate, &kept)? {
            kept.push((candidate, needs));
        }
    }

    note_conditions(&kept, unknowns);
    Ok(kept.into_iter().map(|(solution, _)| solution).collect())
}

/// Whether a condition holds only at parameters that are excluded, as `a = 0` does beside `a != 0`.
fn is_ruled_out(need: &Expr, granted: &[Condition]) -> bool {
    match need.as_call() {
        _ if granted.is_empty() => false,
        Some((Func::And, parts)) => parts.iter().any(|part| is_ruled_out(part, granted)),
        Some((Func::Or, parts)) => parts.iter().all(|part| is_ruled_out(part, granted)),
        Some((Func::Equal, _)) => {
            let factors = axiom_algebra::nonzero_conditions(&difference(need));
            let is_granted = |factor: &Expr| granted.contains(&Condition::from(factor).at(&[]));
            !factors.is_empty() && factors.iter().all(is_granted)
        }
        _ => false,
    }
}

/// The condition under which a candidate is defined, and if asked real.
fn existence(candidate: &[Expr], real: bool) -> Result<Expr> {
    let mut domain = Domain::default();
    for value in candidate {
        domain.add_all_of(value);
    }
    let conditions = domain
        .defined
        .iter()
        .chain(domain.real.iter().filter(|_| real));
    residual(&call(Func::And, conditions), &[])
}

/// Whether the values are real wherever their radicals and logarithms are. One that is real only
/// for special parameters does not count, and those are noted.
fn are_real(candidate: &[Expr]) -> Result<bool> {
    for value in candidate {
        if value.is_constant() {
            if !is_real_number(value)? {
                return Ok(false);
            }
        } else if has_complex_part(value) {
            let undecided = || Error::unsolved(format!("could not decide whether {value} is real"));
            let imaginary = imaginary_part(value).ok_or_else(undecided)?;
            if !is_zero(&imaginary).ok_or_else(undecided)? {
                note_nonzero(&imaginary);
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// The imaginary part, where every part with no complex constant is real.
fn imaginary_part(value: &Expr) -> Option<Expr> {
    let mut parts = Vec::new();
    let masked = value.replace(&mut |node| {
        if node.is_real() || node.is_sum() || node.is_product() || has_complex_part(node) {
            return None;
        }
        let stand_in = Expr::dummy("part", Facts::REAL);
        parts.push((stand_in.clone(), node.clone()));
        Some(stand_in)
    });
    Some(real_and_imaginary(&masked)?.1.subs_all(&parts))
}

/// The factors that multiply a radical which need not be real. Where one vanishes the value is real
/// after all, as `a*sqrt(a - 1)` is at 0.
pub(crate) fn cofactors_of_radicals(value: &Expr) -> Vec<Expr> {
    let is_radical = |factor: &Expr| {
        !factor.is_constant() && !factor.is_real() && !Domain::of(factor).real.is_empty()
    };
    let mut found = Vec::new();
    for product in value.find_all(|node| node.is_product() && node.factors().iter().any(is_radical))
    {
        let may_vanish = |factor: &&Expr| {
            factor.is_real() && !factor.is_nonzero() && !factor.base_and_exponent().1.is_negative()
        };
        found.extend(product.factors().iter().filter(may_vanish).cloned());
    }
    found
}

/// Excludes the parameters at which a candidate is real although its radicals are not. The solver
/// for systems has followed up those that hold an unknown.
fn note_cofactors(candidate: &[Expr], unknowns: &[Expr]) {
    for cofactor in candidate.iter().flat_map(cofactors_of_radicals) {
        if unknowns.iter().all(|unknown| cofactor.is_free_of(unknown)) {
            note_nonzero(&cofactor);
        }
    }
}

/// Whether the same point has been kept already.
fn is_listed(candidate: &[Expr], kept: &[(Vec<Expr>, Expr)]) -> Result<bool> {
    for (known, _) in kept {
        let mut is_same = Ok(true);
        for difference in known.iter().zip(candidate).map(|(a, b)| a - b) {
            let agrees = if difference.is_constant() {
                is_root(&difference)
            } else {
                Ok(is_zero(&difference) == Some(true))
            };
            match agrees {
                Ok(true) => {}
                Ok(false) => {
                    is_same = Ok(false);
                    break;
                }
                Err(error) => is_same = Err(error),
            }
        }
        if is_same? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Notes what each solution needs. A condition that only some need says which.
fn note_conditions(solutions: &[(Vec<Expr>, Expr)], unknowns: &[Expr]) {
    for (solution, needs) in solutions {
        for need in conjuncts(needs)
            .iter()
            .filter(|need| need.as_bool().is_none())
        {
            if solutions
                .iter()
                .all(|(_, other)| conjuncts(other).contains(need))
            {
                notes::condition(need);
            } else {
                note_cofactors(solution, unknowns);
                notes::condition(Condition::ForSolution {
                    need: need.clone(),
                    solution: equalities(unknowns, solution),
                });
            }
        }
    }
}

/// Conditions on one real parameter are solved in their turn, since they may never hold.
fn solved(needs: Expr) -> Expr {
    let is_generic = |part: &Expr| matches!(part.as_call(), Some((Func::NotEqual, _)));
    let [parameter] = &needs.symbols()[..] else {
        return needs;
    };
    if !parameter.is_real()
        || parameter.is_integer()
        || needs.size() < 4
        || conjuncts(&needs).iter().all(is_generic)
    {
        return needs;
    }

    let solve = || {
        notes::quietly(|| crate::solve_real(&needs, parameter))
            .ok()
            .filter(|set| set.index.is_none())
    };
    let Ok(Some(set)) = budget::attempt(budget::SOLVE_CONDITION, solve) else {
        return needs;
    };
    let plain = set.condition(parameter);
    match decide(&plain) {
        Some(verdict) => verdict.into(),
        None if plain.size() <= needs.size() && !plain.has_inexact() => plain,
        None => needs,
    }
}

/// Splits each `!=` by factors, and drops the alternatives that the other parts settle.
fn plain_conditions(condition: &Expr) -> Expr {
    let split = condition.replace(&mut |node| {
        matches!(node.as_call(), Some((Func::NotEqual, _))).then(|| {
            call(
                Func::And,
                axiom_algebra::nonzero_conditions(&difference(node)),
            )
        })
    });
    let parts = conjuncts(&split);
    let is_known = |option: &Expr| conjuncts(option).iter().all(|part| parts.contains(part));
    let is_settled = |part: &&Expr| match part.as_call() {
        Some((Func::Or, options)) => options.iter().any(is_known),
        _ => false,
    };
    call(Func::And, parts.iter().filter(|part| !is_settled(part)))
}

fn equalities(unknowns: &[Expr], values: &[Expr]) -> Expr {
    let pairs = unknowns.iter().zip(values);
    call(
        Func::And,
        pairs.map(|(unknown, value)| call(Func::Equal, [unknown, value])),
    )
}
