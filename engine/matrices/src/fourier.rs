//! The discrete Fourier transform of a long list of numbers, in interval arithmetic.
//!
//! The list is split by the least prime factor of its length, and the transforms of the parts are
//! joined (Cooley and Tukey, Math. Comp. 19, 1965). An entry is a polynomial in a root of unity. It
//! stays exact if that root has short radicals, or if the polynomial is rational and leaves a
//! constant modulo the root's cyclotomic polynomial, as it does wherever the entry is zero.

use axiom_algebra::approximate;
use axiom_core::{Expr, Func, Number, add, budget, cos, expand, sin};
use axiom_numeric::{Complex, Interval, enclose};
use axiom_poly::{Poly, ZPoly};

use crate::figures::{figures, nonzero_figures};

/// No root of unity of a higher order is written in radicals.
const MOST_RADICAL_ORDER: usize = 24;
/// The units that a product and a sum of complex intervals take.
const STEP_COST: u64 = 15;

/// The transform of constants, or its inverse. `None` if one of them cannot be enclosed, or if
/// only exact sums can tell whether an entry is zero.
pub fn long_fourier(values: &[Expr], is_inverse: bool) -> Option<Vec<Expr>> {
    let length = values.len();
    let (turn, divisor) = if is_inverse {
        (2, length as i64)
    } else {
        (-2, 1)
    };
    let values: Vec<Expr> = values.iter().map(|value| value / divisor).collect();
    let steps = prime_factors(length).sum::<usize>() as u64;
    budget::foresee(length as u64 * steps * STEP_COST);

    let exact = exact_entries(&values, turn);
    let open: Vec<usize> = (0..length).filter(|&row| exact[row].is_none()).collect();
    let are_rational = values.iter().all(|value| value.as_number().is_some());
    let are_exact = !values.iter().any(Expr::has_inexact);
    let method = move |bits| {
        let enclosed = values.iter().map(|value| enclose(value, bits).ok());
        let all = transform(
            &enclosed.collect::<Option<Vec<_>>>()?,
            &roots(length, turn, bits),
        );
        Some(open.iter().map(|&row| all[row].clone()).collect())
    };
    // Of rational values, every entry that is zero is among the exact ones.
    let decimals = if are_rational {
        nonzero_figures(method)?
    } else {
        figures(method)?
    };
    if are_exact && decimals.iter().any(Expr::is_zero) {
        return None;
    }

    let mut decimals = decimals.into_iter();
    let entry = |exact: Option<Expr>| exact.or_else(|| Some(approximate(&decimals.next()?, 0)));
    exact.into_iter().map(entry).collect()
}

/// Rising, and as often as each divides.
fn prime_factors(mut rest: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let prime = (2..=rest).find(|&trial| rest.is_multiple_of(trial))?;
        rest /= prime;
        Some(prime)
    })
}

/// The entries that have a short exact form. The angle of the kernel is `turn*pi/length`.
fn exact_entries(values: &[Expr], turn: i64) -> Vec<Option<Expr>> {
    let length = values.len();
    let (mut entries, mut is_seen) = (vec![None; length], vec![false; length]);
    if values.iter().any(Expr::has_inexact) {
        return entries;
    }

    for order in (1..=length).filter(|order| length.is_multiple_of(*order)) {
        let column = |start: usize| add(values[start..].iter().step_by(order).cloned());
        let folded: Vec<Expr> = (0..order).map(column).collect();
        let constant = constant_remainder(&folded);
        for step in 0..order {
            // A row that an earlier divisor has met has a root of lower order.
            let row = step * length / order;
            if !std::mem::replace(&mut is_seen[row], true) {
                entries[row] = constant
                    .clone()
                    .or_else(|| in_radicals(&folded, turn * step as i64));
            }
        }
    }
    entries
}

/// The value of a rational polynomial at every primitive root of unity whose order is its number of
/// coefficients, if that is rational.
fn constant_remainder(folded: &[Expr]) -> Option<Expr> {
    let numbers = folded.iter().map(|value| value.as_number().cloned());
    let poly = Poly::<Number>::new(numbers.collect::<Option<_>>()?);
    let rest = poly.rem(&ZPoly::cyclotomic(folded.len()).to_rational());
    (rest.degree() == 0).then(|| rest.coefficient(0).into())
}

fn in_radicals(folded: &[Expr], turn: i64) -> Option<Expr> {
    if folded.len() > MOST_RADICAL_ORDER {
        return None;
    }
    let terms = folded.iter().zip(0i64..).map(|(value, power)| {
        let angle = Expr::pi() * (turn * power) / folded.len() as i64;
        value * (cos(&angle) + Expr::i() * sin(&angle))
    });
    Some(expand(&add(terms))).filter(|sum| !sum.calls(Func::is_trigonometric))
}

/// The powers of the kernel's root of unity.
fn roots(length: usize, turn: i64, bits: u32) -> Vec<Complex> {
    let unit = Interval::pi(bits) / Interval::int(bits, length as i64);
    let root = |power: i64| {
        budget::charge(100);
        let angle = &unit * Interval::int(bits, turn * power);
        Complex {
            re: angle.cos(),
            im: angle.sin(),
        }
    };
    (0..length as i64).map(root).collect()
}

/// The number of `roots` is a multiple of the number of `values`.
fn transform(values: &[Complex], roots: &[Complex]) -> Vec<Complex> {
    let length = values.len();
    let Some(radix) = prime_factors(length).next() else {
        return values.to_vec();
    };
    let part = |start: usize| {
        let strided: Vec<_> = values[start..].iter().step_by(radix).cloned().collect();
        transform(&strided, roots)
    };
    let parts: Vec<_> = (0..radix).map(part).collect();

    let entry = |row: usize| {
        budget::charge(radix as u64 * STEP_COST);
        let inner = row % (length / radix);
        (1..radix).fold(parts[0][inner].clone(), |sum, start| {
            &sum + &(&parts[start][inner] * &roots[row * start % length * (roots.len() / length)])
        })
    };
    (0..length).map(entry).collect()
}
