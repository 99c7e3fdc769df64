//! Makes an antiderivative short. Each change keeps its derivative: terms are gathered, and constants dropped.

use axiom_algebra::{Tidy, is_rational, multiplied_out, shorter, tidy};
use axiom_core::{Expr, Func, Kind, Number, add, budget, call, ln, mul, pow};

use crate::fractions::{ring_in, split_rational};

/// `constant*found`, multiplied into its terms.
pub(crate) fn times(constant: &Expr, found: &Expr, x: &Expr) -> Expr {
    if constant.is_one() {
        return found.clone();
    }
    add(terms(found, x).iter().map(|term| term * constant))
}

/// The terms that depend on `x`, after multiplying out constants times sums.
pub(crate) fn terms(expr: &Expr, x: &Expr) -> Vec<Expr> {
    let spread = |term: &Expr| match term.split_factors(x) {
        (_, varying) if varying.is_one() => Vec::new(),
        (constant, varying) if varying.is_sum() && !is_rational(&varying, x) => terms(&varying, x)
            .iter()
            .map(|inner| inner * &constant)
            .collect(),
        _ => vec![term.clone()],
    };
    expr.terms().iter().flat_map(spread).collect()
}

/// Multiplies out the sums that are not rational in `x`, and their small whole powers.
pub(crate) fn multiplied_over_kernels(expr: &Expr, x: &Expr) -> Expr {
    let product = |left: Expr, right: &Expr| {
        let [left, right] = [&left, right].map(|side| {
            if is_rational(side, x) {
                std::slice::from_ref(side)
            } else {
                side.terms()
            }
        });
        add(left.iter().flat_map(|a| right.iter().map(move |b| a * b)))
    };
    match expr.kind() {
        _ if is_rational(expr, x) => expr.clone(),
        Kind::Sum(terms) => add(terms.iter().map(|term| multiplied_over_kernels(term, x))),
        Kind::Product(factors) => {
            let (sums, others): (Vec<_>, Vec<_>) = factors
                .iter()
                .map(|factor| multiplied_over_kernels(factor, x))
                .partition(|factor| factor.is_sum() && !is_rational(factor, x));
            sums.iter().fold(mul(others), product)
        }
        Kind::Power([base, exponent])
            if base.is_sum()
                && let Some(count @ 2..=12) = exponent.as_i64() =>
        {
            let base = multiplied_over_kernels(base, x);
            (0..count).fold(Expr::one(), |power, _| product(power, &base))
        }
        _ => expr.clone(),
    }
}

/// The rational coefficient of a term, and the rest with the whole parts of its radicals' exponents moved out.
fn coefficient_and_kernel(term: &Expr, x: &Expr) -> (Expr, Expr) {
    let (rational, kernel) = split_rational(term, x);
    let whole_part = |factor: &Expr| {
        let (base, exponent) = factor
            .as_power()
            .filter(|(base, _)| base.contains(x) && is_rational(base, x))?;
        Some(pow(base, exponent.terms()[0].as_number()?.floor()))
    };
    let whole: Vec<Expr> = kernel.factors().iter().filter_map(whole_part).collect();
    (
        rational * mul(whole.clone()),
        mul(whole.iter().map(|part| pow(part, -1)).chain([kernel])),
    )
}

/// Gathers the terms that share a kernel, where that is shorter.
pub(crate) fn collected(found: &Expr, x: &Expr) -> Expr {
    let given = terms(found, x);
    let plain = add(given.clone());
    let gathered = budget::attempt(budget::GATHER_TERMS, || {
        let tidied: Vec<Expr> = given
            .iter()
            .map(|term| with_short_arguments(term, x))
            .collect();
        let opened = multiplied_over_kernels(&add(tidied.clone()), x);
        let direct = by_kernel(&tidied, x);
        if opened.terms().len() > tidied.len() {
            shorter(direct, by_kernel(&terms(&opened, x), x))
        } else {
            direct
        }
    });
    // A tie goes to the gathered form, whose logarithms are joined.
    gathered.map_or_else(
        |_| plain.clone(),
        |gathered| {
            shorter(
                gathered.defined().unwrap_or_else(|_| plain.clone()),
                plain.clone(),
            )
        },
    )
}

fn by_kernel(terms: &[Expr], x: &Expr) -> Expr {
    let mut parts: Vec<_> = terms
        .iter()
        .map(|term| (coefficient_and_kernel(term, x), term))
        .collect();
    parts.sort_by(|a, b| a.0.1.cmp(&b.0.1));
    let group = |like: &[((Expr, Expr), &Expr)]| {
        let apart = add(like.iter().map(|(_, term)| (*term).clone()));
        let (kernel, mut ring) = (&like[0].0.1, ring_in(x));
        if apart.leaves() <= kernel.leaves() + 2 {
            return apart;
        }
        let sum = ring.convert(&add(like
            .iter()
            .map(|((coefficient, _), _)| coefficient.clone())));
        sum.map_or_else(
            || apart.clone(),
            |sum| shorter(apart.clone(), ring.merged_product(&sum, kernel)),
        )
    };
    joined_logarithms(
        self::terms(
            &add(parts
                .chunk_by(|a, b| a.0.1 == b.0.1)
                .map(group)
                .collect::<Vec<_>>()),
            x,
        ),
        x,
    )
}

/// Shortens the argument of a logarithm or an arctangent that stands alone in its term.
fn with_short_arguments(term: &Expr, x: &Expr) -> Expr {
    let (constant, varying) = term.split_factors(x);
    match varying.as_call() {
        Some((Func::Ln, [argument])) => {
            let candidates = [
                argument.clone(),
                tidy(argument, Tidy::In(x)),
                multiplied_out(argument),
            ];
            let without_constants =
                candidates.map(|candidate| match candidate.split_factors(x).1 {
                    rest if rest.is_one() => Expr::zero(),
                    rest => rest
                        .as_power()
                        .filter(|(base, _)| base.contains(x))
                        .filter(|(_, exponent)| exponent.is_free_of(x))
                        .map_or_else(|| ln(&rest), |(base, exponent)| exponent * ln(base)),
                });
            constant * without_constants.into_iter().fold(varying.clone(), shorter)
        }
        Some((function @ (Func::Atan | Func::Atanh | Func::Asin | Func::Asinh), [argument])) => {
            let argument = tidy(argument, Tidy::In(x));
            match argument.as_call() {
                Some((inner, [angle]))
                    if function.inverse() == Some(inner) && function != Func::Asin =>
                {
                    constant * angle
                }
                _ => constant * call(function, [argument]),
            }
        }
        _ => term.clone(),
    }
}

/// `c*ln(u) + c*ln(v)` as one logarithm, and `c*ln(u) - c*ln(v)` as an inverse hyperbolic tangent.
fn joined_logarithms(mut terms: Vec<Expr>, x: &Expr) -> Expr {
    let as_logarithm = |term: &Expr| {
        let (constant, varying) = term.split_factors(x);
        Some((constant, varying.argument_of(Func::Ln)?.clone()))
    };
    for first in 0..terms.len() {
        for second in first + 1..terms.len() {
            let (Some((c, u)), Some((d, v))) =
                (as_logarithm(&terms[first]), as_logarithm(&terms[second]))
            else {
                continue;
            };
            let joined = if c == d {
                let product = tidy(&multiplied_out(&(&u * &v)), Tidy::In(x));
                if product.is_free_of(x) {
                    Expr::zero()
                } else {
                    c * ln(product)
                }
            } else if c == -&d {
                let ratio = shorter(
                    tidy(&((&u - &v) / (&u + &v)), Tidy::In(x)),
                    tidy(&((&u + &v) / (&u - &v)), Tidy::In(x)),
                );
                shorter(&c * ln(&u / &v), 2 * &c * call(Func::Atanh, [ratio]))
            } else {
                continue;
            };
            if !joined.is_undefined()
                && joined.leaves() < terms[first].leaves() + terms[second].leaves()
            {
                (terms[first], terms[second]) = (joined, Expr::zero());
            }
        }
    }
    add(terms)
}

/// Takes common factors out of the terms, where that saves much.
pub(crate) fn compressed(found: &Expr) -> Expr {
    let packed = with_common_factors(found.terms().to_vec());
    if packed.leaves() * 6 <= found.leaves() * 5 {
        packed
    } else {
        found.clone()
    }
}

fn with_common_factors(terms: Vec<Expr>) -> Expr {
    let holds = |term: &Expr, factor: &Expr| term.factors().contains(factor);
    let saving = |factor: &&Expr| {
        (terms.iter().filter(|term| holds(term, factor)).count() - 1) * factor.leaves()
    };
    let candidates = terms
        .iter()
        .flat_map(Expr::factors)
        .filter(|factor| factor.as_number().is_none());
    let Some(common) = candidates
        .take(400)
        .max_by_key(saving)
        .filter(|factor| saving(factor) > 0)
        .cloned()
    else {
        return add(terms);
    };
    let (sharing, others): (Vec<_>, Vec<_>) =
        terms.into_iter().partition(|term| holds(term, &common));
    let scale = sharing.iter().fold(Number::ZERO, |scale, term| {
        scale.gcd(term.coefficient_and_factors().0)
    });
    let inner = |scale: Expr| {
        with_common_factors(sharing.iter().map(|term| term / &common / &scale).collect())
            * &common
            * scale
    };
    shorter(inner(Expr::one()), inner(scale.into())) + with_common_factors(others)
}
