//! The one-sided z-transform, and the discrete Fourier transform.

use axiom_algebra::{Domain, Over, Ring, Tidy, approximate, factor, polynomial_roots, tidy};
use axiom_core::{
    Error, Expr, Facts, Func, Result, add, budget, call, cos, expand, factorial, formula, mul,
    notes, pow, real_and_imaginary, sin,
};

/// The sum of `f*z^-n` from `n = 0`, for large `z`. `z` may be `n` itself.
pub fn z_transform(f: &Expr, n: &Expr, z: &Expr) -> Result<Expr> {
    let large = Expr::dummy(&z.to_string(), Facts::POSITIVE);
    let term = |term: &Expr| {
        let (constant, varying) = term.split_factors(n);
        let switch = varying
            .factors()
            .iter()
            .find(|factor| matches!(factor.as_call(), Some((Func::Heaviside | Func::Dirac, _))));
        // Here a step is 1 from its own index on, and an impulse is 1 at that index alone.
        let (start, rest) = match switch {
            Some(switch) => (
                Some(n - &switch.children()[0])
                    .filter(|start| start.as_i64().is_some_and(|start| start >= 0))?,
                &varying / switch,
            ),
            None => (Expr::zero(), varying.clone()),
        };
        if switch.is_some_and(|switch| switch.argument_of(Func::Dirac).is_some()) {
            return Some(constant * rest.subs(n, &start) / pow(&large, start));
        }
        let sum = notes::isolated(|| {
            crate::sums::sum(
                &(rest / pow(&large, n)),
                &Domain::default(),
                n,
                &start,
                &Expr::infinity(),
            )
        });
        sum.2.into_iter().for_each(notes::checked);
        Some(constant * sum.0.ok().filter(|sum| !sum.has_infinity())?)
    };
    let terms = expand(f)
        .terms()
        .iter()
        .map(term)
        .collect::<Option<Vec<_>>>()
        .ok_or_else(|| Error::unsolved("no z-transform was found"))?;
    Ok(tidy(&factor(&add(terms)), Tidy::IfShorter).subs(&large, z))
}

/// For a rational transform: the residues of `transformed*z^(n - 1)`. `n` may be `z` itself.
pub fn inverse_z_transform(transformed: &Expr, z: &Expr, n: &Expr) -> Result<Expr> {
    let (w, index) = (
        Expr::dummy("z", Facts::COMPLEX),
        Expr::dummy(&n.to_string(), Facts::INTEGER.and(Facts::NONNEGATIVE)),
    );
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
    let dense: Vec<Expr> = denominator
        .coefficients()
        .iter()
        .map(|coefficient| ring.expr(coefficient))
        .collect();
    let mut terms = Vec::new();
    for (root, _) in notes::quietly(|| polynomial_roots(&dense, Over::Complexes))? {
        for (exponent, weight) in
            notes::quietly(|| axiom_series::taylor(&reduced, &w, &root, -1))?.terms
        {
            let order = -exponent
                .as_i64()
                .ok_or_else(|| Error::unsolved("a pole's order was not found"))?
                - 1;
            terms.push(match root.is_zero() {
                true => {
                    weight
                        * formula(
                            "piecewise(n = m, 1, 0)",
                            &[("n", &index), ("m", &order.into())],
                        )
                }
                false => {
                    weight * mul((0..order).map(|step| &index - step))
                        / factorial(order)
                        / pow(&root, order)
                        * pow(&root, &index)
                }
            });
        }
    }
    let sum = add(terms);
    let real = (sum.contains(&Expr::i()) && transformed.is_free_of(&Expr::i()))
        .then(|| real_and_imaginary(&sum))
        .flatten();
    Ok(tidy(&real.map_or(sum, |(re, _)| re), Tidy::IfShorter).subs(&index, n))
}

/// Exact where the roots of unity have short radicals, and in decimals otherwise.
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
