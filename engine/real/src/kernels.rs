//! Writes transcendental parts in terms of few of them, and says what is known of those.
//!
//! `4^(n + 1)` and `2^n` are related only once the first reads `4*(2^n)^2`.

use axiom_algebra::{as_exponentials, as_sines_and_cosines, expand_angles, split_logarithm};
use axiom_core::{Expr, Func, Kind, Number, add, call, expand, formula, mul, pow};

use crate::lemmas::{self, Lemmas};

/// A factorial or a polygamma function is shifted by at most this much.
const LONGEST_SHIFT: i64 = 40;
const LARGEST_TRIAL_DIVISOR: i64 = 100;

/// Whether the top node is a function or a constant that no polynomial condition defines.
pub(crate) fn is_transcendental(expr: &Expr) -> bool {
    match expr.kind() {
        Kind::Power([_, exponent]) => exponent.as_number().is_none(),
        Kind::Call(function, _) => {
            use Func::{Max, Min, Mod, Piecewise, Surd};
            !matches!(function, Min | Max | Mod | Piecewise | Surd)
                && !expr.is_condition()
                && lemmas::definition(*function).is_none()
        }
        Kind::Constant(_) => !expr.is_condition(),
        Kind::Unknown(..) | Kind::Computed(_) => true,
        _ => false,
    }
}

/// A power with a varying exponent, as a product of rational powers of simpler ones. `None` if it
/// is as simple as can be.
pub(crate) fn split_power(expr: &Expr) -> Option<Vec<(Expr, Number)>> {
    let (base, exponent) = expr.as_power()?;
    let exponent = expand(exponent);
    let is_count = |term: &Expr| {
        let (times, rest) = term.split_coefficient();
        times.is_integer() && times.is_positive() && rest.is_integer() && rest.is_nonnegative()
    };
    if !base.is_positive() && !exponent.terms().iter().all(is_count) {
        return None;
    }

    let mut powers = Vec::new();
    for (factor, count) in prime_powers(base) {
        for term in exponent.terms() {
            let (times, rest) = term.split_coefficient();
            powers.push((pow(&factor, rest), times * count));
        }
    }
    // The constructors may join again what was parted here.
    let is_smaller = |(part, _): &(Expr, Number)| part != expr && part.size() <= expr.size();
    powers.iter().all(is_smaller).then_some(powers)
}

/// A positive rational as powers of small primes and a rest. Anything else is its own one factor.
fn prime_powers(base: &Expr) -> Vec<(Expr, i64)> {
    let fraction = base.as_number().and_then(Number::small);
    let Some((above, below)) = fraction.filter(|_| base.is_positive()) else {
        return vec![(base.clone(), 1)];
    };
    let mut powers = Vec::new();
    for (mut rest, sign) in [(above, 1), (below, -1)] {
        for divisor in 2..=LARGEST_TRIAL_DIVISOR {
            while rest % divisor == 0 {
                rest /= divisor;
                powers.push((divisor.into(), sign));
            }
        }
        powers.extend((rest > 1).then(|| (rest.into(), sign)));
    }
    powers
}

/// A call in terms of simpler ones, wherever it is defined.
pub(crate) fn in_simpler_terms(expr: &Expr) -> Option<Expr> {
    use Func::*;
    let (function, arguments) = expr.as_call()?;
    let simpler = match (function, arguments) {
        (Tan | Cot | Sec | Csc, _) => as_sines_and_cosines(expr),
        (Sin | Cos, _) => expand_angles(expr),
        (Sinh | Cosh | Tanh | Coth | Sech | Csch, _) => as_exponentials(expr)?,
        (Ln, [u]) => split_logarithm(u),
        (Approx, [u, ..]) => u.clone(),
        (Gamma, [u]) if expand(&(u - 1)).is_nonnegative() => call(Factorial, [u - 1]),
        (Binomial, [n, k]) if k.is_nonnegative() && expand(&(n - k)).is_nonnegative() => {
            let [all, chosen, rest] = [n, k, &expand(&(n - k))].map(|u| call(Factorial, [u]));
            all / (chosen * rest)
        }
        (Factorial, [u]) => {
            let (start, shift) = shifted(u)?;
            call(Factorial, [&start]) * mul((1..=shift).map(|step| &start + step))
        }
        (Digamma, [u]) => {
            let (start, shift) = shifted(u)?;
            call(Digamma, [&start + 1]) + add((1..shift).map(|step| pow(&start + step, -1)))
        }
        (Polygamma, [order, u]) => {
            let ((start, shift), n) = (shifted(u)?, order.as_i64().filter(|&n| n > 0)?);
            let steps = add((1..shift).map(|step| pow(&start + step, -n - 1)));
            call(Polygamma, [order, &(&start + 1)]) + pow(-1, n) * call(Factorial, [order]) * steps
        }
        _ => return None,
    };
    (!simpler.contains(expr)).then_some(simpler)
}

/// `(t, c)` for an argument `t + c`, where `t` is not negative and `c` is a positive integer.
fn shifted(argument: &Expr) -> Option<(Expr, i64)> {
    let argument = expand(argument);
    let shift = argument.terms()[0].as_i64()?;
    let start = argument - shift;
    ((1..=LONGEST_SHIFT).contains(&shift) && start.is_nonnegative()).then_some((start, shift))
}

/// What holds of a transcendental part, with `k` in its place.
pub(crate) fn lemmas_of(expr: &Expr, k: &Expr, level: Lemmas) -> Vec<Expr> {
    let (Some(u), Some(v)) = (expr.children().first(), expr.children().last()) else {
        return Vec::new();
    };
    let mut texts = Vec::new();
    match expr.as_call() {
        Some((Func::Factorial, _)) if u.is_integer() => texts.push(lemmas::OF_FACTORIALS),
        Some((function, _)) => {
            let rows = lemmas::OF_FUNCTIONS.iter();
            texts.extend(
                rows.filter(|row| row.0 == function && row.1 <= level)
                    .map(|row| row.2),
            );
        }
        None if expr.as_exp().is_some() => {
            texts.push("k > 0");
            texts.extend((level == Lemmas::Full).then_some(lemmas::OF_THE_EXPONENTIAL));
        }
        None if expr.as_power().is_some() => {
            let rows = lemmas::OF_POWERS.iter();
            texts.extend(rows.filter(|row| row.0 <= level).map(|row| row.1));
            if v.is_integer() && u.as_number().is_some_and(|base| *base > Number::ONE) {
                texts.push(lemmas::OF_WHOLE_POWERS);
            }
        }
        None => {}
    }
    let lemma = |text| formula(text, &[("u", u), ("v", v), ("k", k)]);
    texts.into_iter().map(lemma).collect()
}

/// For a value of a function that rises strictly, something that names the function, and the
/// argument.
pub(crate) fn as_rising(expr: &Expr) -> Option<(Expr, &Expr)> {
    match (expr.as_call(), expr.as_power()) {
        (Some((function @ (Func::Ln | Func::Atan), [u])), _) => {
            Some((Expr::symbol(function.name()), u))
        }
        (_, Some((base, exponent))) if base.is_constant() && is_transcendental(expr) => {
            let rises = axiom_algebra::compare(base, &Expr::one())?.is_gt();
            rises.then(|| (base.clone(), exponent))
        }
        _ => None,
    }
}
