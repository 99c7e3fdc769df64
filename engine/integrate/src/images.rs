//! Images modulo a large prime, with each constant at a fixed arbitrary value.
//!
//! A method that guesses asks its question of the image first, in machine words, and computes
//! exactly only where that says yes. An unlucky image, whose chance is a degree in 2^61, can lose
//! an answer but cannot make a wrong one.

use axiom_core::{Number, budget};
use axiom_poly::{MPoly, Monomial, RatFun, Zp};

/// The field of the images.
pub(crate) fn field() -> Zp {
    Zp::large().next().expect("primes do not end")
}

/// The value of a generator: the outputs of SplitMix64, which satisfy no short relation.
pub(crate) fn value_of(field: Zp, generator: usize) -> u64 {
    let state = (generator as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    (mixed ^ mixed >> 31) % field.p
}

/// The value of a term, leaving out the generators before `first_constant`.
pub(crate) fn constant_of_term(
    field: Zp,
    (monomial, coefficient): &(Monomial, Number),
    first_constant: usize,
) -> u64 {
    let constants = monomial
        .powers()
        .filter(|(index, _)| *index >= first_constant);
    constants.fold(field.reduce_number(coefficient), |product, (index, n)| {
        field.mul(product, field.pow(value_of(field, index), n.into()))
    })
}

/// The numerator and the denominator, as dense polynomials in generator 0.
pub(crate) fn of_fraction(field: Zp, fraction: &RatFun) -> [Vec<u64>; 2] {
    [fraction.numerator(), fraction.denominator()].map(|part| of_polynomial(field, part))
}

fn of_polynomial(field: Zp, polynomial: &MPoly) -> Vec<u64> {
    let length = polynomial.degree(0) as usize + 1;
    budget::charge((length + polynomial.terms().len()) as u64);
    let mut dense = vec![0; length];
    for term in polynomial.terms() {
        let entry = &mut dense[term.0.exponent(0) as usize];
        *entry = field.add(*entry, constant_of_term(field, term, 1));
    }
    while dense.pop_if(|last| *last == 0).is_some() {}
    dense
}

/// The unknowns that are not zero in the solution whose free unknowns are, or `None` if there is no
/// solution. Each row holds the coefficients of the `unknowns` and then the right side.
pub(crate) fn support_of_solution(
    field: Zp,
    mut rows: Vec<Vec<u64>>,
    unknowns: usize,
) -> Option<Vec<usize>> {
    let mut reduced: Vec<(usize, Vec<u64>)> = Vec::new();
    for column in 0..unknowns {
        let Some(at) = rows.iter().position(|row| row[column] != 0) else {
            continue;
        };
        let mut pivot = rows.swap_remove(at);
        let inverse = field.inverse(pivot[column]);
        for entry in &mut pivot[column..] {
            *entry = field.mul(*entry, inverse);
        }

        let others = reduced.iter_mut().map(|(_, row)| row).chain(&mut rows);
        for row in others.filter(|row| row[column] != 0) {
            let factor = row[column];
            field.subtract_multiple(&mut row[column..], factor, &pivot[column..]);
        }
        reduced.push((column, pivot));
    }

    if rows.iter().any(|row| row[unknowns] != 0) {
        return None;
    }
    reduced.retain(|(_, row)| row[unknowns] != 0);
    Some(reduced.into_iter().map(|(column, _)| column).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_support_leaves_out_free_and_vanishing_unknowns() {
        let rows = vec![
            vec![1, 2, 0, 1, 7],
            vec![0, 0, 1, 0, 0],
            vec![0, 0, 0, 1, 3],
        ];
        assert_eq!(support_of_solution(field(), rows, 4), Some(vec![0, 3]));
        let contradiction = vec![vec![1, 1, 2], vec![2, 2, 5]];
        assert_eq!(support_of_solution(field(), contradiction, 2), None);
    }
}
