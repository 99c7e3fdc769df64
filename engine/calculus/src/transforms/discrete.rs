//! The one-sided z-transform, and the discrete Fourier transform.

use axiom_algebra::{Domain, Over, Ring, Tidy, approximate, factor, polynomial_roots, tidy};
use axiom_core::{
    Error, Expr, Facts, Func, Result, add, budget, call, cos, expand, factorial, formula, mul,
    notes, pow, real_and_imaginary, sin,
};

use crate::formal::try_sum;

/// The sum of `f*z^-n` from `n = 0`, for large `z`. `z` may be `n` itself.
pub fn z_transform(f: &Expr, n: &Expr, z: &Expr) -> Result<Expr> {
    let large = Expr::dummy(&z.to_string(), Facts::POSITIVE);
    let total = try_sum(expand(f).terms(), |term| {
        z_transform_of_term(term, n, &large)
    })
    .ok_or_else(|| Error::unsolved("no z-transform was found"))?;
    Ok(tidy(&factor(&total), Tidy::IfShorter).subs(&large, z))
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

    // The conditions of the sum say only that z is large.
    let (sum, _, checks) = notes::isolated(|| {
        crate::sums::sum(
            &(rest / pow(z, n)),
            &Domain::default(),
            n,
            &start,
            &Expr::infinity(),
        )
    });
    for check in checks {
        notes::checked(check);
    }
    Some(constant * sum.ok().filter(|sum| !sum.has_infinity())?)
}

/// The sequence that has a rational z-transform, as the residues of `transformed*z^(n - 1)`. `n` may
/// be `z` itself.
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
    Ok(tidy(&sum, Tidy::IfShorter).subs(&index, n))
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
        let message = format!("a discrete Fourier transform takes 1 to {MAX_LENGTH} values");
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
