//! Factoring over Z in one variable: factor modulo a good prime, lift, and recombine (Zassenhaus,
//! 1969).
//!
//! For `x^4 + x^2 + 1`, the factors modulo 5 are `x^2 + x + 1` and `x^2 + 4*x + 1`. Lifted, and
//! with their coefficients centred on zero, they are the true factors `x^2 + x + 1` and
//! `x^2 - x + 1`. `x^4 + 1` splits modulo every prime, but no subset gives a divisor, so it is
//! irreducible.

use axiom_core::budget;
use rug::Integer;

use super::finite::Frobenius;
use super::recombine::true_factors;
use crate::{ZPoly, Zp};

impl ZPoly {
    /// The signed content, and the primitive irreducible factors with their multiplicities, by
    /// rising degree.
    pub fn factor(&self) -> (Integer, Vec<(ZPoly, u32)>) {
        let parts = self.square_free().into_iter();
        let mut factors: Vec<_> = parts
            .flat_map(|(part, times)| {
                irreducible_factors(&part)
                    .into_iter()
                    .map(move |f| (f, times))
            })
            .collect();
        factors.sort_by(|a, b| (a.0.degree(), a).cmp(&(b.0.degree(), b)));
        (self.content(), factors)
    }

    /// The minimal polynomial of the primitive roots of unity of a positive `order`.
    pub fn cyclotomic(order: usize) -> ZPoly {
        let (mut poly, mut rest, mut radical) = (ZPoly::from_words(&[-1, 1]), order, 1);
        for prime in 2..=order {
            if rest.is_multiple_of(prime) {
                poly = poly
                    .inflate(prime)
                    .divide(&poly)
                    .expect("Phi(x) divides Phi(x^p)");
                radical *= prime;
                while rest.is_multiple_of(prime) {
                    rest /= prime;
                }
            }
        }
        poly.inflate(order / radical)
    }
}

/// The irreducible factors of a primitive square-free polynomial of positive degree.
pub(super) fn irreducible_factors(poly: &ZPoly) -> Vec<ZPoly> {
    match poly.coefficients() {
        [_, _] => vec![poly.clone()],
        [constant, rest @ ..] if constant.is_zero() => {
            let mut factors = vec![ZPoly::from_words(&[0, 1])];
            factors.extend(irreducible_factors(&ZPoly::new(rest.to_vec())));
            factors
        }
        [c, b, a] => linear_factors(a, b, c).unwrap_or_else(|| vec![poly.clone()]),
        [constant, middle @ .., leading]
            if *leading == 1 && *constant.as_abs() == 1 && middle.iter().all(Integer::is_zero) =>
        {
            cyclotomic_factors(poly.degree(), constant.is_negative())
        }
        _ => match rational_root(poly) {
            RootSearch::Found(line) => {
                let cofactor = poly.divide(&line).expect("a root gives a factor");
                let mut factors = irreducible_factors(&cofactor);
                factors.push(line);
                factors
            }
            RootSearch::NoRoot if poly.degree() == 3 => vec![poly.clone()],
            RootSearch::NoRoot | RootSearch::Skipped => by_lifting(poly),
        },
    }
}

/// The factors of `a*x^2 + b*x + c`, if its roots are rational.
fn linear_factors(a: &Integer, b: &Integer, c: &Integer) -> Option<Vec<ZPoly>> {
    let discriminant = b.clone().square() - Integer::from(a * c) * 4u32;
    if !discriminant.is_perfect_square() {
        return None;
    }
    let root = discriminant.sqrt();
    let line = |root: Integer| ZPoly::new(vec![root + b, (a * 2u32).into()]).primitive();
    Some(vec![line(-root.clone()), line(root)])
}

/// The factors of `x^degree - 1` or of `x^degree + 1`, which is `x^(2*degree) - 1` over the former.
fn cyclotomic_factors(degree: usize, is_minus_one: bool) -> Vec<ZPoly> {
    let period = if is_minus_one { degree } else { 2 * degree };
    let is_order = |&order: &usize| {
        period.is_multiple_of(order) && (is_minus_one || !degree.is_multiple_of(order))
    };
    (1..=period)
        .filter(is_order)
        .map(ZPoly::cyclotomic)
        .collect()
}

enum RootSearch {
    /// The linear factor of a rational root.
    Found(ZPoly),
    NoRoot,
    /// The polynomial is too large for the search to pay.
    Skipped,
}

/// Looks for a rational root among the quotients of divisors of the end coefficients.
fn rational_root(poly: &ZPoly) -> RootSearch {
    let words = poly
        .coefficients()
        .iter()
        .map(|c| c.to_i32().map(i64::from));
    let Some(words) = words.collect::<Option<Vec<_>>>() else {
        return RootSearch::Skipped;
    };
    let (constant, leading) = (words[0].abs(), words[words.len() - 1].abs());
    if words.len() > 13 || constant > 5000 || leading > 100 {
        return RootSearch::Skipped;
    }

    let divisors = |n: i64| {
        (1..=n.isqrt())
            .filter(move |d| n % d == 0)
            .flat_map(move |d| [d, n / d])
    };
    // The value modulo 2^64 sieves the candidates, and a division confirms one.
    let may_vanish = |top: i64, bottom: i64| {
        let (mut value, mut scale) = (0i64, 1i64);
        for c in words.iter().rev() {
            value = value.wrapping_mul(top).wrapping_add(c.wrapping_mul(scale));
            scale = scale.wrapping_mul(bottom);
        }
        value == 0
    };

    budget::charge(10);
    let pairs = divisors(leading)
        .flat_map(|bottom| divisors(constant).flat_map(move |top| [(top, bottom), (-top, bottom)]));
    let mut lines = pairs
        .filter(|&(top, bottom)| may_vanish(top, bottom))
        .map(|(top, bottom)| ZPoly::from_words(&[-top, bottom]).primitive());
    lines
        .find(|line| poly.divide(line).is_some())
        .map_or(RootSearch::NoRoot, RootSearch::Found)
}

/// The monic images modulo the odd primes that keep the degree and leave no repeated factor.
fn good_images(poly: &ZPoly) -> impl Iterator<Item = (Zp, Vec<u64>)> {
    let is_prime = |&p: &u64| (2..).take_while(|d| d * d <= p).all(|d| p % d != 0);
    let fields = (3u64..).step_by(2).filter(is_prime).map(Zp::new);
    fields
        .map(|field| (field, field.monic(&poly.reduce(field))))
        .filter(|(field, image)| {
            image.len() > poly.degree() && field.gcd(image, &field.derivative(image)).len() == 1
        })
}

/// For each number up to `most`, whether some of the `parts` add up to it.
fn subset_sums(parts: &[usize], most: usize) -> Vec<bool> {
    let mut sums = vec![false; most + 1];
    sums[0] = true;
    for &part in parts {
        for total in (part..=most).rev() {
            sums[total] |= sums[total - part];
        }
    }
    sums
}

/// The factors modulo one prime.
struct ModularFactors {
    field: Zp,
    factors: Vec<Vec<u64>>,
    /// For each degree, whether every prime that was tried allows a true factor of that degree.
    possible: Vec<bool>,
}

/// Factors modulo the best of a few primes. `None` if the degrees prove the polynomial irreducible.
fn modular_factors(poly: &ZPoly) -> Option<ModularFactors> {
    let degree = poly.degree();
    let mut possible = vec![true; degree + 1];
    let mut best = None;
    for (tried, (field, image)) in good_images(poly).enumerate() {
        let frobenius = Frobenius::new(field, image);
        let products = frobenius.distinct_degree();
        let degrees: Vec<usize> = products
            .iter()
            .flat_map(|(own, product)| vec![*own; (product.len() - 1) / own])
            .collect();
        for (possible, is_sum) in possible.iter_mut().zip(subset_sums(&degrees, degree)) {
            *possible &= is_sum;
        }
        if !possible[1..degree].contains(&true) {
            return None;
        }

        let fewest = best.as_ref().map_or(usize::MAX, |(count, _, _)| *count);
        if degrees.len() < fewest {
            best = Some((degrees.len(), frobenius, products));
        }
        // Another prime is worth its cost only while recombination would cost more.
        if tried >= (fewest.min(degrees.len()) / 5).clamp(1, 12) {
            break;
        }
    }

    let (_, frobenius, products) = best.expect("a square-free polynomial has good primes");
    Some(ModularFactors {
        field: frobenius.field(),
        factors: frobenius.equal_degree(products),
        possible,
    })
}

fn by_lifting(poly: &ZPoly) -> Vec<ZPoly> {
    match modular_factors(poly) {
        Some(found) => true_factors(poly, found.field, &found.factors, &found.possible),
        None => vec![poly.clone()],
    }
}
