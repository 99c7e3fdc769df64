//! Systems of equations.

use axiom_algebra::{Matrix, Over};
use axiom_core::{Error, Expr, Facts, Func, Result, budget, call, notes};
use axiom_discrete::combinatorics::{Selection, select};

use super::equation::{satisfies, tidied, warn_of_existence, zeros};
use crate::bridge::{Bridge, generic, guarded};
use crate::polys::Poly;
use crate::rewrite::factor_list;
use crate::term::{Term, add, mul, pow};

/// Values for some of the unknowns, in terms of the others.
pub type Solution = Vec<(Term, Term)>;

/// The rows of the augmented matrix, if the equations are linear.
pub fn linear_rows(equations: &[Term], unknowns: &[Term]) -> Option<Vec<Vec<Term>>> {
    let row = |equation: &Term| {
        let mut row = vec![Term::zero(); unknowns.len() + 1];
        for (powers, coefficient) in Poly::new(equation, unknowns.to_vec()).ok()?.terms() {
            match (
                powers.iter().sum::<u32>(),
                powers.iter().position(|power| *power == 1),
            ) {
                (0, _) => row[unknowns.len()] = -coefficient,
                (1, Some(column)) => row[column] = coefficient.clone(),
                _ => return None,
            }
        }
        Some(row)
    };
    equations.iter().map(row).collect()
}

/// The values of the pivot unknowns, or `None` if the system has no solution.
pub fn solve_linear(rows: &[Vec<Term>], unknowns: &[Term]) -> Result<Option<Solution>> {
    if rows.is_empty() {
        return Ok(Some(Vec::new()));
    }
    let mut bridge = Bridge::new();
    let matrix = Matrix::new(rows.iter().map(|row| bridge.lower_all(row)).collect())?;
    let (reduced, pivots) = generic(|| matrix.echelon())?;
    if pivots.contains(&unknowns.len()) {
        return Ok(None);
    }

    let mut solution = Vec::new();
    for (row, &pivot) in reduced.rows().iter().zip(&pivots) {
        let mut terms = vec![bridge.lift(&row[unknowns.len()])?];
        for column in (pivot + 1..unknowns.len()).filter(|column| !row[*column].is_zero()) {
            terms.push(-bridge.lift(&row[column])? * &unknowns[column]);
        }
        solution.push((
            unknowns[pivot].clone(),
            bridge.floated(crate::rewrite::cancel(&add(terms))?),
        ));
    }
    Ok(Some(solution))
}

/// The solutions of equations that have no floats, and whether they were linear.
pub fn solve_system(equations: &[Term], unknowns: &[Term]) -> Result<(Vec<Solution>, bool)> {
    let numerators: Vec<Term> = equations
        .iter()
        .map(|equation| equation.together().numerator_denominator().0)
        .collect();
    let rows = linear_rows(&numerators, unknowns);
    let is_polynomial = numerators
        .iter()
        .all(|numerator| Poly::new(numerator, unknowns.to_vec()).is_ok());
    let candidates = match &rows {
        Some(rows) => solve_linear(rows, unknowns)?.into_iter().collect(),
        None if is_polynomial => of_polynomials(&numerators, unknowns)?,
        None => by_substitution(equations, unknowns).or_else(|_| by_engine(equations, unknowns))?,
    };

    let mut solutions = Vec::new();
    'candidates: for mut solution in candidates {
        if rows.is_none() {
            for (_, value) in &mut solution {
                *value = if value.is_constant() {
                    tidied(&value.expand())?
                } else {
                    tidied(value)?
                };
            }
        }
        for equation in equations {
            if !satisfies(equation, &solution)? {
                continue 'candidates;
            }
        }
        if !solution.is_empty() && !solutions.contains(&solution) {
            solutions.push(solution);
        }
    }
    // The order of solutions follows from their form, and SymPy leaves long radicals unsimplified.
    let is_long =
        |value: &Term| value.is_constant() && (value.size() > 12 || value.any(&Term::is_opaque));
    if solutions.len() > 1 && solutions.iter().flatten().any(|(_, value)| is_long(value)) {
        notes::warn("the solutions of a system may be listed in another order than SymPy's");
    }
    Ok((solutions, rows.is_some()))
}

/// One equation, solved for the first unknown in which it is linear. Its factors that lack this
/// unknown are solved for another.
pub fn families(equation: &Term, unknowns: &[Term]) -> Result<Vec<Solution>> {
    let numerator = equation.together().numerator_denominator().0;
    let present = || unknowns.iter().filter(|x| equation.has(x));
    let is_linear = |x: &&Term| {
        linear_rows(std::slice::from_ref(&numerator), std::slice::from_ref(x)).is_some()
    };
    let Some(x) = present().find(is_linear).or(present().next()) else {
        return Ok(Vec::new());
    };
    let roots = zeros(equation, x)?.into_iter();
    let mut found: Vec<Solution> = roots.map(|root| vec![(x.clone(), root)]).collect();

    if present().count() > 1 {
        let factors = factor_list(&numerator, &[])?.1.into_iter();
        let others = factors.filter(|(factor, power)| *power > 0 && !factor.has(x));
        for solution in families(&mul(others.map(|(factor, _)| factor)), unknowns)? {
            if satisfies(equation, &solution)? {
                found.push(solution);
            }
        }
    }
    Ok(found)
}

/// With fewer equations than unknowns, the first unknowns that can be solved for are.
fn of_polynomials(equations: &[Term], unknowns: &[Term]) -> Result<Vec<Solution>> {
    let present: Vec<Term> = unknowns
        .iter()
        .filter(|x| equations.iter().any(|equation| equation.has(x)))
        .cloned()
        .collect();
    if let ([equation], [x]) = (equations, &present[..]) {
        return Ok(zeros(equation, x)?
            .into_iter()
            .map(|root| vec![(x.clone(), root)])
            .collect());
    }
    if equations.len() >= present.len() {
        return by_engine(equations, &present);
    }

    let (mut sorted, mut found) = (present.clone(), Vec::new());
    crate::term::sort(&mut sorted);
    select(
        Selection::Combination,
        sorted.len(),
        equations.len(),
        &mut |chosen| {
            found = of_polynomials(
                equations,
                &chosen
                    .iter()
                    .map(|&index| sorted[index].clone())
                    .collect::<Vec<_>>(),
            )?;
            Ok(found.is_empty())
        },
    )?;
    if found.is_empty() {
        return by_engine(equations, &present);
    }

    // A family on which a free unknown is fixed, as `y = 0` is for `x*y = 0`, has been missed.
    let mut families = by_engine(equations, &present).unwrap_or_default();
    families.retain(|family| family.len() <= equations.len());
    if families.len() <= found.len() {
        return Ok(found);
    }
    if equations.len() > 1 {
        notes::warn("SymPy may list fewer families of solutions for this system");
    }
    Ok(families)
}

fn by_engine(equations: &[Term], unknowns: &[Term]) -> Result<Vec<Solution>> {
    let attempt = |facts: Facts, over: Over| {
        let mut bridge = Bridge::new();
        let variables: Vec<Expr> = unknowns.iter().map(|x| bridge.assume(x, facts)).collect();
        let sides = bridge
            .lower_all(equations)
            .into_iter()
            .map(|side| call(Func::Equal, [side, Expr::zero()]));
        let condition = call(Func::And, sides);
        bridge.require_visible(unknowns)?;

        let mut solutions = Vec::new();
        let (points, when) = guarded(|| axiom_solve::solve_system(&condition, &variables, over))?;
        for point in points {
            if point
                .iter()
                .flat_map(Expr::symbols)
                .any(|symbol| !condition.contains(&symbol) && !variables.contains(&symbol))
            {
                return Err(Error::unsolved(
                    "the system has a periodic family of solutions",
                ));
            }
            let pairs = unknowns.iter().cloned().zip(bridge.answers(&point)?);
            solutions.push(pairs.filter(|(x, value)| x != value).collect());
        }
        if matches!(over, Over::Reals) {
            warn_of_existence(when);
        }
        Ok(solutions)
    };
    let are_real = unknowns.iter().all(Term::is_real);
    let has_modulus = equations
        .iter()
        .any(|equation| equation.calls(|function| function == Func::Abs));
    match are_real && has_modulus {
        true => attempt(Facts::REAL, Over::Reals),
        false => attempt(Facts::COMPLEX, Over::Complexes).or_else(|error| {
            if are_real {
                attempt(Facts::REAL, Over::Reals)
            } else {
                Err(error)
            }
        }),
    }
}

/// Solves the equation with the fewest unknowns for one of them, and puts that into the others.
fn by_substitution(equations: &[Term], unknowns: &[Term]) -> Result<Vec<Solution>> {
    budget::charge(10);
    let mut open = Vec::new();
    for equation in equations {
        match equation.vanishes() {
            Some(true) => {}
            _ if equation.is_undefined() => return Ok(Vec::new()),
            _ if equation.has_any(unknowns) => open.push(equation),
            Some(false) => return Ok(Vec::new()),
            None => {
                return Err(Error::unsolved(format!(
                    "it is not known whether {equation} is zero"
                )));
            }
        }
    }
    let pairs = open.iter().flat_map(|&equation| {
        unknowns
            .iter()
            .filter(|x| equation.has(x))
            .map(move |x| (equation, x))
    });
    let difficulty = |(equation, x): &(&Term, &Term)| {
        let is_linear =
            linear_rows(std::slice::from_ref(equation), std::slice::from_ref(x)).is_some();
        (
            unknowns.iter().filter(|other| equation.has(other)).count() > 1,
            !is_linear,
            // Of a periodic family only some members are listed, so a polynomial goes first.
            Poly::new(equation, vec![(*x).clone()]).is_err(),
            equation.size(),
        )
    };
    let Some((chosen, x)) = pairs.min_by_key(difficulty) else {
        return Ok(vec![Vec::new()]);
    };

    let others: Vec<Term> = unknowns
        .iter()
        .filter(|other| *other != x)
        .cloned()
        .collect();
    open.retain(|equation| *equation != chosen);
    let mut solutions = Vec::new();
    for mut case in degenerate_cases(chosen, x, &others)? {
        case.extend(open.iter().copied().cloned());
        solutions.extend(by_substitution(&case, unknowns)?);
    }
    for value in zeros(chosen, x)? {
        let rest: Vec<Term> = open
            .iter()
            .map(|equation| equation.subs(x, &value))
            .collect();
        for mut solution in by_substitution(&rest, &others)? {
            solution.push((x.clone(), value.replace_all(&solution)));
            solutions.push(solution);
        }
    }
    Ok(solutions)
}

/// The cases that solving for `x` would divide away, each as the equations that replace this one:
/// those in which its leading coefficient is zero, or else a factor that lacks `x`.
fn degenerate_cases(equation: &Term, x: &Term, others: &[Term]) -> Result<Vec<Vec<Term>>> {
    if !equation.has_any(others) {
        return Ok(Vec::new());
    }
    let numerator = equation.together().numerator_denominator().0;
    if let Ok(poly) = Poly::new(&numerator, vec![x.clone()]) {
        let leading = poly.leading_coefficient();
        let degree = poly.terms().map(|(powers, _)| powers[0]).max();
        let lower = poly.terms().filter(|(powers, _)| Some(powers[0]) < degree);
        let lower = add(lower.map(|(powers, part)| part * pow(x, i64::from(powers[0]))));
        return Ok(Vec::from_iter(
            leading.has_any(others).then(|| vec![leading, lower]),
        ));
    }
    let factors = factor_list(&numerator, &[])?.1.into_iter();
    let apart =
        factors.filter(|(factor, power)| *power > 0 && !factor.has(x) && factor.has_any(others));
    Ok(apart.map(|(factor, _)| vec![factor]).collect())
}
