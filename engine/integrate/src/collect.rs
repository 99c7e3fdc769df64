//! Collects the terms of an antiderivative. Unlike `tidy`, this may change the value by a constant:
//! only the derivative is kept.
//!
//! A term is a rational coefficient times a *kernel*, the factors that are not rational in `x`.
//! Terms that share a kernel are joined, as `x*exp(x) - exp(x)` becomes `(x - 1)*exp(x)`.

use axiom_algebra::{Tidy, is_rational, multiplied_out, shorter, tidy};
use axiom_core::{Expr, Func, Kind, Number, add, budget, call, ln, memo, mul, pow};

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

/// The rational coefficient of a term, and the rest with the whole parts of its radicals' exponents
/// moved out.
fn coefficient_and_kernel(term: &Expr, x: &Expr) -> (Expr, Expr) {
    let (rational, kernel) = split_rational(term, x);
    let whole_part = |factor: &Expr| {
        let (base, exponent) = factor
            .as_power()
            .filter(|(base, _)| base.contains(x) && is_rational(base, x))?;
        Some(pow(base, exponent.terms()[0].as_number()?.floor()))
    };
    let whole: Vec<Expr> = kernel.factors().iter().filter_map(whole_part).collect();
    if whole.is_empty() {
        return (rational, kernel);
    }
    (
        rational * mul(whole.clone()),
        mul(whole.iter().map(|part| pow(part, -1)).chain([kernel])),
    )
}

/// Gathers the terms that share a kernel, where that is shorter.
pub(crate) fn collected(found: &Expr, x: &Expr) -> Expr {
    memo::remembered(&[found.clone(), x.clone()], collected_anew)
}

fn collected_anew([found, x]: &[Expr; 2]) -> Expr {
    let given = terms(found, x);
    let plain = add(given.clone());
    let gather = || {
        let short: Vec<Expr> = given
            .iter()
            .map(|term| with_short_arguments(term, x))
            .collect();
        let opened = multiplied_over_kernels(&add(short.clone()), x);
        let direct = by_kernel(&short, x);
        if opened.terms().len() > short.len() {
            shorter(direct, by_kernel(&terms(&opened, x), x))
        } else {
            direct
        }
    };

    match budget::attempt(budget::GATHER_TERMS, gather) {
        // A tie goes to the gathered form, whose logarithms are joined.
        Ok(gathered) if !gathered.is_undefined() => shorter(gathered, plain),
        _ => plain,
    }
}

fn by_kernel(given: &[Expr], x: &Expr) -> Expr {
    let split = |term| {
        let (coefficient, kernel) = coefficient_and_kernel(term, x);
        (kernel, coefficient, term)
    };
    let mut parts: Vec<_> = given.iter().map(split).collect();
    parts.sort_by(|a, b| a.0.cmp(&b.0));

    let join = |like: &[(Expr, Expr, &Expr)]| {
        let kernel = &like[0].0;
        let apart = add(like.iter().map(|(.., term)| (*term).clone()));
        if apart.leaves() <= kernel.leaves() + 2 {
            return apart;
        }
        let mut ring = ring_in(x);
        match ring.convert(&add(like
            .iter()
            .map(|(_, coefficient, _)| coefficient.clone())))
        {
            Some(sum) => shorter(apart, ring.merged_product(&sum, kernel)),
            None => apart,
        }
    };
    let joined = add(parts.chunk_by(|a, b| a.0 == b.0).map(join));
    joined_logarithms(terms(&joined, x), x)
}

/// Shortens the argument of a logarithm or an arctangent that stands alone in its term.
fn with_short_arguments(term: &Expr, x: &Expr) -> Expr {
    let (constant, varying) = term.split_factors(x);
    match varying.as_call() {
        Some((_, [u])) if u == x => term.clone(),
        Some((Func::Ln, [u])) => {
            let forms = [u.clone(), tidy(u, Tidy::In(x)), multiplied_out(u)];
            let logarithms = forms.map(|form| logarithm_up_to_constant(&form, x));
            constant * logarithms.into_iter().fold(varying.clone(), shorter)
        }
        Some((function @ (Func::Atan | Func::Atanh | Func::Asin | Func::Asinh), [u])) => {
            let u = tidy(u, Tidy::In(x));
            // asin(sin(t)) is left alone, since its slope is not always 1.
            if let Some((inner, [angle])) = u.as_call()
                && function.inverse() == Some(inner)
                && function != Func::Asin
            {
                return constant * angle;
            }
            constant * call(function, [u])
        }
        _ => term.clone(),
    }
}

/// `n*ln(u)` for the argument `c*u^n`.
fn logarithm_up_to_constant(argument: &Expr, x: &Expr) -> Expr {
    let (_, varying) = argument.split_factors(x);
    match varying.as_power() {
        Some((base, exponent)) if base.contains(x) && exponent.is_free_of(x) => exponent * ln(base),
        _ => ln(&varying),
    }
}

/// Joins pairs of logarithms, where that is shorter.
fn joined_logarithms(mut terms: Vec<Expr>, x: &Expr) -> Expr {
    for first in 0..terms.len() {
        for second in first + 1..terms.len() {
            if let Some(joined) = joined_pair(&terms[first], &terms[second], x)
                && !joined.is_undefined()
                && joined.leaves() < terms[first].leaves() + terms[second].leaves()
            {
                (terms[first], terms[second]) = (joined, Expr::zero());
            }
        }
    }
    add(terms)
}

/// `c*ln(u) + c*ln(v)` as one logarithm, and `c*ln(u) - c*ln(v)` as that or an `atanh`.
fn joined_pair(first: &Expr, second: &Expr, x: &Expr) -> Option<Expr> {
    let (c, u) = as_logarithm(first, x)?;
    let (d, v) = as_logarithm(second, x)?;
    if c == d {
        let product = tidy(&multiplied_out(&(&u * &v)), Tidy::In(x));
        return Some(if product.is_free_of(x) {
            Expr::zero()
        } else {
            c * ln(product)
        });
    }
    if c != -&d {
        return None;
    }

    let ratio = shorter(
        tidy(&((&u - &v) / (&u + &v)), Tidy::In(x)),
        tidy(&((&u + &v) / (&u - &v)), Tidy::In(x)),
    );
    Some(shorter(
        &c * ln(&u / &v),
        2 * &c * call(Func::Atanh, [ratio]),
    ))
}

/// `(c, u)` for a term `c*ln(u)`.
pub(crate) fn as_logarithm(term: &Expr, x: &Expr) -> Option<(Expr, Expr)> {
    let (constant, varying) = term.split_factors(x);
    Some((constant, varying.argument_of(Func::Ln)?.clone()))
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
    let mut best = inner(Expr::one());
    if !scale.is_one() {
        best = shorter(best, inner(scale.into()));
    }
    best + with_common_factors(others)
}
