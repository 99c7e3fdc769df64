//! The one-sided z-transform, and the discrete Fourier transform.

use axiom_algebra::{Domain, Over, Ring, Tidy, approximate, factor, polynomial_roots, tidy};
use axiom_core::{
    Condition, Error, Expr, Facts, Func, Result, abs, add, budget, call, cos, expand, factorial,
    formula, mul, notes, pow, real_and_imaginary, sin,
};
use axiom_numeric::enclose;
use axiom_series::admissible_samples;

use super::{is_meromorphic, note_divisors};
use crate::formal::try_sum;

/// The sum of `f*z^-n` from `n = 0`, for large `z`. `z` may be `n` itself.
pub fn z_transform(f: &Expr, n: &Expr, z: &Expr) -> Result<Expr> {
    let large = Expr::dummy(&z.to_string(), Facts::POSITIVE);
    let found = notes::guarded(|| {
        try_sum(expand(f).terms(), |term| {
            z_transform_of_term(term, n, &large)
        })
    });
    let total = found
        .value
        .ok_or_else(|| Error::unsolved("no z-transform was found"))?;
    let total = tidy(&factor(&total), Tidy::IfShorter);

    // A power series in 1/z converges in every direction alike, and has no pole where it does.
    let size = if is_meromorphic(&total, &large) {
        abs(z)
    } else {
        notes::condition(z.positive());
        z.clone()
    };
    for condition in found.when {
        if !condition.restricts(z) {
            notes::condition(condition);
        } else if !condition.is_exception() {
            notes::condition(outside_circle(&condition, &large, &size));
        }
    }
    Ok(total.subs(&large, z))
}

/// A condition on the positive `z`, such as `3/z < 1`, as one on `size`: `3 < size`.
fn outside_circle(condition: &Condition, z: &Expr, size: &Expr) -> Condition {
    let named = condition.at(&[(z.clone(), z.clone())]);
    let Some(predicate) = named.predicate() else {
        return named;
    };
    if let Some((relation @ (Func::Less | Func::LessOrEqual), [left, right])) = predicate.as_call()
        && right.is_one()
        && (left * z).is_free_of(z)
    {
        return call(relation, [&(left * z), size]).into();
    }
    predicate.subs(z, size).into()
}

fn z_transform_of_term(term: &Expr, n: &Expr, z: &Expr) -> Option<Expr> {
    let (constant, varying) = term.split_factors(n);
    let is_switch =
        |factor: &&Expr| matches!(factor.as_call(), Some((Func::Heaviside | Func::Dirac, _)));

    // Here a step is 1 from its own index on, and an impulse is 1 at that index alone.
    let (mut start, mut rest) = (Expr::zero(), varying.clone());
    if let Some(switch) = varying.factors().iter().find(is_switch) {
        (start, rest) = (n - &switch.children()[0], &varying / switch);
        if start.as_i64()? < 0 {
            return None;
        }
        if switch.argument_of(Func::Dirac).is_some() {
            return Some(constant * rest.subs(n, &start) / pow(z, start));
        }
    }

    let term = rest / pow(z, n);
    let sum = crate::sums::sum(&term, &Domain::default(), n, &start, &Expr::infinity());
    Some(constant * sum.ok().filter(|sum| !sum.has_infinity())?)
}

/// The sequence that has a rational z-transform, as the residues of `transformed*z^(n - 1)`. `n`
/// may be `z` itself.
pub fn inverse_z_transform(transformed: &Expr, z: &Expr, n: &Expr) -> Result<Expr> {
    let w = Expr::dummy("z", Facts::COMPLEX);
    let index = Expr::dummy(&n.to_string(), Facts::INTEGER.and(Facts::NONNEGATIVE));
    let reduced = transformed.subs(z, &w) / &w;
    let mut ring = Ring::in_variable(&w);
    let (numerator, denominator) = ring
        .rational(&reduced)
        .ok_or_else(|| Error::unsolved("only a rational function's inverse z-transform is found"))?
        .to_fraction(0);
    if !numerator.is_zero() && numerator.degree() >= denominator.degree() {
        return Err(Error::bad_argument(
            "a z-transform stays bounded as z grows, and this does not",
        ));
    }

    let poles =
        notes::quietly(|| polynomial_roots(&ring.coefficients(&denominator), Over::Complexes))?;
    let mut terms = Vec::new();
    for (pole, _) in poles {
        let principal_part = notes::quietly(|| axiom_series::taylor(&reduced, &w, &pole, -1))?;
        for (exponent, weight) in principal_part.terms {
            let exponent = exponent
                .as_i64()
                .ok_or_else(|| Error::unsolved("a pole's order was not found"))?;
            terms.push(sequence_of_pole(weight, &pole, -exponent - 1, &index));
        }
    }

    let mut sum = add(terms);
    if sum.contains(&Expr::i())
        && transformed.is_free_of(&Expr::i())
        && let Some((real, _)) = real_and_imaginary(&sum)
    {
        sum = real;
    }
    let sequence = tidy(&sum, Tidy::IfShorter);

    let [above, below] = [&numerator, &denominator].map(|part| ring.coefficients(part));
    match starts_as_quotient(&sequence, &index, &above, &below) {
        Some(false) => return Err(Error::unsolved("no inverse z-transform was found")),
        Some(true) => notes::checked("the first terms agree with long division"),
        None => {}
    }
    note_divisors(&sequence, &index, transformed);
    Ok(sequence.subs(&index, n))
}

/// Whether the first terms are the coefficients of `1/z`, `1/z^2`, … in the quotient of two
/// polynomials, at a sample of the parameters. `None` if they cannot be evaluated.
fn starts_as_quotient(sequence: &Expr, n: &Expr, above: &[Expr], below: &[Expr]) -> Option<bool> {
    let parameters = above.iter().chain(below).flat_map(Expr::symbols).collect();
    let values = admissible_samples(parameters, &[]).next()?;
    let value_of = |expr: &Expr| enclose(&expr.subs_all(&values), 128).ok();

    let degree = below.len().checked_sub(1)?;
    let mut terms = Vec::new();
    for index in 0..(degree + 2).min(12) {
        terms.push(value_of(&sequence.subs(n, &(index as i64).into()))?);
        let wanted = degree
            .checked_sub(index + 1)
            .and_then(|power| above.get(power));
        let mut residual = value_of(&wanted.cloned().unwrap_or_else(Expr::zero))?;
        for (term, coefficient) in terms.iter().rev().zip(below.iter().rev()) {
            residual = residual - term * value_of(coefficient)?;
        }
        if !residual.contains_zero() {
            return Some(false);
        }
    }
    Some(true)
}

/// The residue of `weight*z^n/(z - pole)^(m + 1)`.
fn sequence_of_pole(weight: Expr, pole: &Expr, m: i64, n: &Expr) -> Expr {
    if pole.is_zero() {
        return weight * formula("piecewise(n = m, 1, 0)", &[("n", n), ("m", &m.into())]);
    }
    weight * mul((0..m).map(|step| n - step)) / factorial(m) / pow(pole, m) * pow(pole, n)
}

/// The discrete Fourier transform, or its inverse. It is exact where the roots of unity have short
/// radicals, and in decimals otherwise.
pub fn discrete_fourier(values: &[Expr], is_inverse: bool) -> Result<Vec<Expr>> {
    const MAX_LENGTH: usize = 512;
    if values.is_empty() || values.len() > MAX_LENGTH {
        let message = format!("an exact discrete Fourier transform takes 1 to {MAX_LENGTH} values");
        return Err(if values.is_empty() {
            Error::bad_argument(message)
        } else {
            Error::limit(message)
        });
    }

    let length = values.len() as i64;
    let angle = |step: i64| Expr::pi() * if is_inverse { 2 } else { -2 } * step / length;
    let roots: Vec<Expr> = (0..length)
        .map(|step| cos(angle(step)) + Expr::i() * sin(angle(step)))
        .collect();

    let entry = |row: usize| {
        budget::charge(values.len() as u64);
        let sum =
            expand(&add(values.iter().enumerate().map(|(column, value)| {
                value * &roots[row * column % values.len()]
            }))) / if is_inverse { length } else { 1 };
        let sum = add([sum]);
        if !sum.is_constant() || !sum.calls(Func::is_trigonometric) {
            sum
        } else if length <= 16 {
            short_or_decimal(&sum)
        } else {
            approximate(&sum, 0)
        }
    };
    Ok((0..values.len()).map(entry).collect())
}

fn short_or_decimal(value: &Expr) -> Expr {
    let simplified = tidy(value, Tidy::Within(budget::TIDY_QUICKLY));
    if simplified.calls(Func::is_trigonometric) {
        call(Func::Approx, [value, &Expr::zero()])
    } else {
        simplified
    }
}
