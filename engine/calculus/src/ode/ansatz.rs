//! Undetermined coefficients: the linear relations among functions.
//!
//! Over a common denominator, each function is a polynomial in the variables and in the calls and
//! radicals that it holds. Equal monomials give one linear equation each. `x*y`, `x*(y + 1)` and
//! `x` have the one relation `[1, -1, 1]`.
//!
//! Invariant: each relation holds. One that rests on an identity among the calls may be missed.

use std::collections::BTreeMap;

use axiom_algebra::{Ring, as_sines_and_cosines};
use axiom_core::{Expr, Func, Number, cos, pow};
use axiom_poly::{Field, MPoly, Monomial, RatFun, solve_linear};

/// Weights, free of the `variables`, with which the `functions` add up to zero. Those with the
/// fewest terms come first.
pub(super) fn relations(functions: &[Expr], variables: &[&Expr]) -> Vec<Vec<Expr>> {
    let functions: Vec<Expr> = functions.iter().map(as_sines_and_cosines).collect();
    let mut ring = Ring::fitted(&functions);
    let Some(polynomials) = polynomials(&mut ring, &functions) else {
        return Vec::new();
    };
    let varies = |generator: &Expr| variables.iter().any(|v| generator.contains(v));
    let is_varying: Vec<bool> = ring.generators().iter().map(varies).collect();
    let rows = equations(&polynomials, &is_varying);

    // At one value of the parameters elimination is quick, and shows which functions take part.
    let parameter = |index: usize| Number::from(1009 + 7919 * (index as i64 + 1).pow(3) % 8191);
    let all: Vec<usize> = (0..functions.len()).collect();
    let support = |vector: &Vec<Number>| -> Vec<usize> {
        let used = all.iter().filter(|&&index| !vector[index].is_zero());
        used.copied().collect()
    };
    let sampled = kernel(&rows, &all, |entry| entry.evaluate(parameter));
    let mut supports: Vec<Vec<usize>> = sampled.iter().map(support).collect();
    supports.sort_by_key(Vec::len);

    let relation = |support: &Vec<usize>| {
        let vector = kernel(&rows, support, |entry| RatFun::from(entry.clone())).pop()?;
        let mut weights = vec![Expr::zero(); functions.len()];
        for (&index, weight) in support.iter().zip(&vector) {
            weights[index] = ring.expr(weight);
        }
        Some(weights)
    };
    supports.iter().filter_map(relation).collect()
}

/// The products `x^i*y^j` up to this total degree, the lowest first.
pub(super) fn monomials(x: &Expr, y: &Expr, degree: i64) -> Vec<Expr> {
    let of_degree = |total: i64| (0..=total).map(move |j| pow(x, total - j) * pow(y, j));
    (0..=degree).flat_map(of_degree).collect()
}

/// The null space of the chosen columns.
fn kernel<F: Field>(
    rows: &[Vec<MPoly>],
    columns: &[usize],
    convert: impl Fn(&MPoly) -> F,
) -> Vec<Vec<F>> {
    let zero = MPoly::zero();
    let row = |row: &Vec<MPoly>| {
        let entries = columns.iter().map(|&column| &row[column]);
        entries.chain([&zero]).map(&convert).collect()
    };
    solve_linear(rows.iter().map(row).collect(), columns.len())
        .map_or_else(Vec::new, |solution| solution.kernel)
}

/// The functions times one common factor, with powers of radicals and of cosines lowered.
fn polynomials(ring: &mut Ring, functions: &[Expr]) -> Option<Vec<MPoly>> {
    let values = functions.iter().map(|function| ring.convert(function));
    let numerators = cleared(&values.collect::<Option<Vec<_>>>()?);
    let reduced = numerators.into_iter().map(|top| ring.reduce(&top.into()));
    let mut polynomials = cleared(&reduced.collect::<Option<Vec<_>>>()?);

    for (sine, generator) in ring.generators().iter().enumerate() {
        let angle = generator.argument_of(Func::Sin);
        let Some(cosine) = angle.and_then(|angle| ring.index_of(&cos(angle))) else {
            continue;
        };
        let square = MPoly::one() - MPoly::variable(sine).pow(2);
        for polynomial in &mut polynomials {
            let terms = polynomial.sparse_coefficients(cosine).into_iter();
            *polynomial = terms.fold(MPoly::zero(), |sum, (power, coefficient)| {
                sum + coefficient * square.pow(power / 2) * MPoly::variable(cosine).pow(power % 2)
            });
        }
    }
    Some(polynomials)
}

/// The numerators over the least common denominator.
fn cleared(values: &[RatFun]) -> Vec<MPoly> {
    let common = values.iter().fold(MPoly::one(), |common, value| {
        let missing = RatFun::new(common.clone(), value.denominator().clone());
        common * missing.denominator()
    });
    let numerator = |value: &RatFun| value.numerator() * common.quo(value.denominator());
    values.iter().map(numerator).collect()
}

/// A row for each monomial in the varying generators, with its coefficient in each polynomial.
fn equations(polynomials: &[MPoly], is_varying: &[bool]) -> Vec<Vec<MPoly>> {
    let mut rows = BTreeMap::<Vec<u32>, Vec<MPoly>>::new();
    for (column, polynomial) in polynomials.iter().enumerate() {
        for (monomial, coefficient) in polynomial.terms() {
            let part = |wanted: bool| {
                let exponent = move |(index, varies): (usize, &bool)| {
                    monomial.exponent(index) * u32::from(*varies == wanted)
                };
                is_varying.iter().enumerate().map(exponent)
            };
            let row = rows
                .entry(part(true).collect())
                .or_insert_with(|| vec![MPoly::zero(); polynomials.len()]);
            row[column] =
                &row[column] + MPoly::term(Monomial::new(part(false)), coefficient.clone());
        }
    }
    rows.into_values().collect()
}
