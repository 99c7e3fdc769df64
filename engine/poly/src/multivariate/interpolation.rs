//! Resultants of polynomials in two variables, from their values modulo primes.
//!
//! The resultant in `y` of `a(x, y)` and `b(x, y)` is a polynomial in `x` whose degree and
//! coefficients have known bounds. Modulo a prime it is interpolated from resultants in one
//! variable at `x = 0, 1, 2, …`, and the primes are joined by Chinese remaindering.
//!
//! Source: Collins, JACM 18, 1971. The bound is Goldstein and Graham's, SIAM Review 16, 1974.

use axiom_core::budget;
use rug::Integer;

use super::MPoly;
use crate::{Remainders, ZPoly, Zp};

/// The resultant in `variable` of two polynomials whose only other variable is `parameter`.
pub(super) fn by_interpolation(a: &MPoly, b: &MPoly, variable: usize, parameter: usize) -> MPoly {
    let [m, n] = [a, b].map(|poly| u64::from(poly.degree(variable)));
    let by_degrees = m * u64::from(b.degree(parameter)) + n * u64::from(a.degree(parameter));
    let degree = by_degrees.min(a.total_degree() * b.total_degree()) as usize;

    let [a, b] = [a, b].map(|poly| -> Vec<ZPoly> {
        let dense = |part: &MPoly| part.to_univariate(parameter).expect("two variables");
        poly.coefficients(variable).iter().map(dense).collect()
    });
    let bits = n * row_norm_bits(&a) + m * row_norm_bits(&b);
    budget::reserve_bits(bits as f64 * degree as f64);

    let mut lifted = Remainders::new(degree + 1);
    for field in Zp::large() {
        if let Some(image) = modular_image(field, &a, &b, degree) {
            lifted.include(field, &image);
        }
        if u64::from(lifted.modulus.significant_bits()) > bits + 2 {
            break;
        }
    }
    MPoly::from_univariate(&ZPoly::new(lifted.values), parameter)
}

/// Bounds the length of a row of Sylvester's matrix on the unit circle.
fn row_norm_bits(coefficients: &[ZPoly]) -> u64 {
    let size = |poly: &ZPoly| -> Integer {
        let sizes = poly.coefficients().iter().map(|c| c.clone().abs());
        sizes.sum()
    };
    let squares: Integer = coefficients.iter().map(|poly| size(poly).square()).sum();
    squares.significant_bits().div_ceil(2).into()
}

/// The `degree + 1` coefficients of the resultant, or `None` if the prime lowers a degree.
fn modular_image(field: Zp, a: &[ZPoly], b: &[ZPoly], degree: usize) -> Option<Vec<u64>> {
    let [a, b] = [a, b].map(|poly| -> Vec<_> { poly.iter().map(|c| c.reduce(field)).collect() });
    if [&a, &b].iter().any(|poly| poly[poly.len() - 1].is_empty()) {
        return None;
    }
    let size = a.iter().chain(&b).map(Vec::len).sum::<usize>() as u64;

    let (mut points, mut values) = (Vec::new(), Vec::new());
    for point in 0.. {
        budget::charge(1 + size / 24);
        let [a, b] = [&a, &b]
            .map(|poly| -> Vec<_> { poly.iter().map(|c| field.evaluate(c, point)).collect() });
        if a.last() != Some(&0) && b.last() != Some(&0) {
            points.push(point);
            values.push(field.resultant(&a, &b));
        }
        if points.len() > degree {
            break;
        }
    }
    Some(interpolate(field, &points, values))
}

/// Newton's interpolation at small rising points.
fn interpolate(field: Zp, points: &[u64], mut differences: Vec<u64>) -> Vec<u64> {
    let count = points.len();
    let gaps = 1..=points[count - 1];
    let inverses: Vec<u64> = gaps.map(|gap| field.inverse(gap)).collect();
    for order in 1..count {
        budget::charge(1 + count as u64 / 32);
        for at in (order..count).rev() {
            let gap = (points[at] - points[at - order]) as usize;
            let rise = field.sub(differences[at], differences[at - 1]);
            differences[at] = field.mul(rise, inverses[gap - 1]);
        }
    }

    // Horner's rule, in place: what lies to the right of `at` is already in powers of x.
    for at in (0..count - 1).rev() {
        for power in at..count - 1 {
            let shift = field.mul(points[at], differences[power + 1]);
            differences[power] = field.sub(differences[power], shift);
        }
    }
    differences
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Monomial;
    use crate::modular::SplitMix;

    #[test]
    fn interpolation_agrees_with_the_remainder_sequence() {
        let mut random = SplitMix(7);
        for _ in 0..40 {
            let [a, b] = [(); 2].map(|()| {
                let terms = (0..9).map(|_| {
                    let monomial = Monomial::new([4, 7].map(|top| random.below(top) as u32));
                    (monomial, (random.below(2001) as i64 - 1000).into())
                });
                MPoly::from_terms(terms)
            });
            assert_eq!(by_interpolation(&a, &b, 1, 0), a.subresultants(&b, 1).0);
        }
    }
}
