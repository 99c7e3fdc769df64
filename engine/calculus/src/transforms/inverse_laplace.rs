//! The inverse Laplace transform, for `t > 0`.

use axiom_algebra::{Over, Ring, Tidy, factor, is_nonnegative, polynomial_roots, sign, tidy};
use axiom_core::{
    Error, Expr, Facts, Func, Result, add, call, coefficients, cos, cosh, derivative, distribute,
    exp, expand, factorial, linear_coefficients, mul, notes, pow, real_and_imaginary, sin, sinh,
    sqrt,
};
use axiom_poly::{Poly, RatFun};
use axiom_series::{Side, limit};

use super::laplace::is_pair;
use super::table::{INVERSE, look_up};

/// `t` may be `s` itself.
pub fn inverse_laplace(transformed: &Expr, s: &Expr, t: &Expr) -> Result<Expr> {
    let (rate, time) = (
        Expr::dummy(&s.to_string(), Facts::POSITIVE),
        Expr::dummy(&t.to_string(), Facts::NONNEGATIVE),
    );
    let original = transformed.subs(s, &rate).defined()?;
    // Simplifying would mix the parts that start at different times.
    let presented = |found: Expr| {
        if found.calls(|function| function == Func::Heaviside) {
            found
        } else {
            tidy(&found, Tidy::IfShorter)
        }
    };
    let found = notes::tentatively(|| {
        invert(&original, &rate, &time, 0)
            .map(presented)
            .filter(|found| is_pair(found, &time, &original, &rate))
    });
    found
        .map(|found| found.subs(&time, t))
        .ok_or_else(|| Error::unsolved("no inverse Laplace transform was found"))
}

fn invert(transformed: &Expr, s: &Expr, t: &Expr, depth: usize) -> Option<Expr> {
    let inner = |g: &Expr| (depth < 6).then(|| invert(g, s, t, depth + 1))?;
    let (constant, f) = transformed.split_factors(s);
    let rules: [&dyn Fn() -> Option<Expr>; 7] = [
        &|| rational(&f, s, t),
        &|| look_up(INVERSE, &f, s, t),
        &|| {
            let (offset, slope) =
                linear_coefficients(f.factors().iter().find_map(Expr::as_exp)?, s)?;
            let delay =
                Some(-slope).filter(|delay| !sign(delay).is_some_and(|sign| sign.is_lt()))?;
            if !is_nonnegative(&delay) {
                notes::condition(format!("{delay} >= 0"));
            }
            let undelayed = exp(&offset)
                * inner(
                    &(&f / f
                        .factors()
                        .iter()
                        .find(|factor| factor.as_exp().is_some())?),
                )?;
            let (impulses, smooth): (Vec<_>, Vec<_>) = distribute(&undelayed)
                .terms()
                .iter()
                .cloned()
                .partition(|term| term.calls(|function| function == Func::Dirac));
            Some(
                (add(impulses)
                    + add(smooth) * call(Func::Heaviside, [Expr::dummy("t", Facts::REAL)]))
                .replace(&mut |node| match node.as_call() {
                    Some((Func::Heaviside, _)) => Some(call(Func::Heaviside, [t - &delay])),
                    _ => (node == t).then(|| t - &delay),
                }),
            )
        },
        &|| {
            Some(add(Some(distribute(&f))
                .filter(Expr::is_sum)?
                .terms()
                .iter()
                .map(inner)
                .collect::<Option<Vec<_>>>()?))
        },
        &|| {
            // A logarithm or an arctangent that vanishes at infinity has a simpler derivative.
            let vanishes = f.calls(|function| {
                matches!(
                    function,
                    Func::Ln | Func::Atan | Func::Acot | Func::Atanh | Func::Acoth
                )
            }) && limit(&f, s, &Expr::infinity(), Side::Both)
                .is_ok_and(|end| end.is_zero());
            Some(-rational(&derivative(&f, s).ok().filter(|_| vanishes)?, s, t)? / t)
        },
        &|| {
            let radicand = f
                .find_all(|node| {
                    node.as_power()
                        .is_some_and(|(base, exponent)| base.contains(s) && !exponent.is_integer())
                })
                .first()?
                .children()[0]
                .clone();
            let dense = coefficients(&radicand, s).filter(|dense| dense.len() > 1)?;
            let shift =
                Some(&dense[dense.len() - 2] / &dense[dense.len() - 1] / (dense.len() as i64 - 1))
                    .filter(|shift| !shift.is_zero())?;
            Some(
                exp(-&shift * t)
                    * inner(
                        &f.subs(s, &(s - shift))
                            .rewrite(&mut |node| node.is_sum().then(|| expand(node))),
                    )?,
            )
        },
        &|| {
            let u = Expr::dummy("u", Facts::POSITIVE);
            let once_less = inner(&(&f * s)).filter(|_| {
                f.factors().iter().any(|factor| {
                    factor
                        .as_power()
                        .is_some_and(|(base, exponent)| base == s && exponent.is_negative())
                })
            })?;
            notes::quietly(|| {
                axiom_integrate::definite(&once_less.subs(t, &u), &u, &Expr::zero(), t)
            })
            .ok()
            .filter(|value| !value.has_infinity())
        },
    ];
    Some(constant * rules.iter().find_map(notes::tentatively)?)
}

fn rational(f: &Expr, s: &Expr, t: &Expr) -> Option<Expr> {
    let mut ring = Ring::in_variable(s);
    let value = ring.rational(f)?;
    let (numerator, mut denominator) = value.to_fraction(0);
    let (whole, mut numerator) = numerator.div_rem(&denominator);
    let mut found = vec![
        ring.factored(&Some(whole).filter(Poly::is_constant)?.coefficient(0))
            * call(Func::Dirac, [t]),
    ];
    for (factor, multiplicity) in denominator.factor() {
        denominator = denominator.quo(&factor.pow(multiplicity));
        let inverse = denominator.inverse_modulo(&factor)?;
        for order in (1..=multiplicity).rev() {
            let digit = (&numerator * &inverse).rem(&factor);
            numerator = (numerator - &digit * &denominator).quo(&factor);
            found.push(simple_fraction(&ring, &digit, &factor, order.into(), t)?);
        }
    }
    Some(add(found))
}

/// The inverse of `digit/divisor^order`, for a monic irreducible divisor.
fn simple_fraction(
    ring: &Ring,
    digit: &Poly<RatFun>,
    divisor: &Poly<RatFun>,
    order: i64,
    t: &Expr,
) -> Option<Expr> {
    let shift = divisor.coefficient(divisor.degree() - 1) / divisor.degree() as i64;
    let decay = exp(-ring.factored(&shift) * t);
    match divisor.degree() {
        _ if digit.is_zero() => Some(Expr::zero()),
        1 => Some(
            ring.factored(&digit.coefficient(0)) * pow(t, order - 1) * decay / factorial(order - 1),
        ),
        2 => {
            // With s moved to the centre, `odd` inverts 1/(s^2 + gap)^m and `even` inverts s/(s^2 + gap)^m.
            let gap = ring.factored(&(divisor.coefficient(0) - &shift * &shift));
            let is_wave = sign(&gap).map_or_else(|| !gap.looks_negative(), |sign| sign.is_gt());
            let speed = mul(factor(&if is_wave { gap.clone() } else { -&gap })
                .factors()
                .iter()
                .map(|part| match part.as_power() {
                    Some((base, exponent))
                        if exponent.as_number().is_some_and(|power| power.is_even()) =>
                    {
                        pow(base, exponent / 2)
                    }
                    _ => sqrt(part),
                }));
            let (mut odd, mut even) = if is_wave {
                (sin(&speed * t) / &speed, cos(&speed * t))
            } else {
                (sinh(&speed * t) / &speed, cosh(&speed * t))
            };
            for m in 1..order {
                (odd, even) = (
                    distribute(&(((2 * m - 1) * &odd - t * even) / (2 * m * &gap))),
                    distribute(&(t * odd / (2 * m))),
                );
            }
            let centred = digit.shift(&-shift);
            Some(distribute(
                &(decay
                    * (ring.factored(&centred.coefficient(1)) * even
                        + ring.factored(&centred.coefficient(0)) * odd)),
            ))
        }
        _ => {
            let residue = (digit
                * divisor
                    .derivative()
                    .inverse_modulo(divisor)
                    .filter(|_| order == 1)?)
            .rem(divisor);
            let dense: Vec<Expr> = divisor
                .coefficients()
                .iter()
                .map(|coefficient| ring.expr(coefficient))
                .collect();
            let term = |root: &Expr| ring.poly_expr(&residue, root) * exp(root * t);
            let roots = notes::quietly(|| polynomial_roots(&dense, Over::Complexes))
                .ok()
                .filter(|roots| roots.iter().all(|(root, _)| !root.has_inexact()));
            let real = roots
                .filter(|_| dense.iter().all(Expr::is_real))
                .and_then(|roots| {
                    real_and_imaginary(&add(roots.iter().map(|(root, _)| term(root))))
                });
            let root = Expr::symbol_with("r", Facts::COMPLEX);
            Some(real.map_or_else(
                || {
                    call(
                        Func::RootSum,
                        [ring.poly_expr(divisor, &root), root.clone(), term(&root)],
                    )
                },
                |(re, _)| expand(&re),
            ))
        }
    }
}
