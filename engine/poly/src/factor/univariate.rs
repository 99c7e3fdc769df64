//! Factoring over Z in one variable: factor modulo a good prime, lift, and recombine (Zassenhaus, 1969).
//!
//! Subsets are sieved by their degree and, in one machine word, by their second coefficient (Abbott, Shoup and
//! Zimmermann, ISSAC 2000), so that very few are multiplied out. Every factor is confirmed by exact division.

use axiom_core::budget;
use rug::Integer;
use rug::ops::Pow;

use super::finite::Frobenius;
use super::hensel::{lift, reduced};
use super::{next_subset, remove_all};
use crate::{ZPoly, Zp};

impl ZPoly {
    /// The signed content, and the primitive irreducible factors with their multiplicities, by rising degree.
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

/// For a primitive square-free polynomial of positive degree.
pub(super) fn irreducible_factors(poly: &ZPoly) -> Vec<ZPoly> {
    let degree = poly.degree();
    match poly.coefficients() {
        [_, _] => vec![poly.clone()],
        [constant, rest @ ..] if constant.is_zero() => [
            vec![ZPoly::from_words(&[0, 1])],
            irreducible_factors(&ZPoly::new(rest.to_vec())),
        ]
        .concat(),
        [c, b, a] => {
            let discriminant = b.clone().square() - Integer::from(a * c) * 4u32;
            if !discriminant.is_perfect_square() {
                return vec![poly.clone()];
            }
            let root = discriminant.sqrt();
            [-root.clone(), root]
                .map(|root| ZPoly::new(vec![root + b, (a * 2u32).into()]).primitive())
                .into()
        }
        [constant, middle @ .., leading]
            if *leading == 1 && *constant.as_abs() == 1 && middle.iter().all(Integer::is_zero) =>
        {
            let period = if constant.is_negative() {
                degree
            } else {
                2 * degree
            };
            let is_order = |&order: &usize| {
                period.is_multiple_of(order) && (period == degree || !degree.is_multiple_of(order))
            };
            (1..=period)
                .filter(is_order)
                .map(ZPoly::cyclotomic)
                .collect()
        }
        _ => match rational_root(poly) {
            Some(Some(line)) => [
                irreducible_factors(&poly.divide(&line).expect("a root gives a factor")),
                vec![line],
            ]
            .concat(),
            Some(None) if degree == 3 => vec![poly.clone()],
            _ => by_lifting(poly),
        },
    }
}

/// A linear factor, by trying the divisors of the end coefficients. `None` if those are too large for that to pay.
fn rational_root(poly: &ZPoly) -> Option<Option<ZPoly>> {
    let words: Vec<i64> = poly
        .coefficients()
        .iter()
        .map(|c| c.to_i32().map(i64::from))
        .collect::<Option<_>>()?;
    let (constant, leading) = (words[0].abs(), words[words.len() - 1].abs());
    (words.len() <= 13 && constant <= 5000 && leading <= 100).then_some(())?;
    let divisors = |n: i64| {
        (1..=n.isqrt())
            .filter(move |d| n % d == 0)
            .flat_map(move |d| [d, n / d])
    };
    // The value modulo 2^64 sieves the candidates, and a division confirms one.
    let may_vanish = |top: i64, bottom: i64| {
        let step = |(value, scale): (i64, i64), c: &i64| {
            (
                value.wrapping_mul(top).wrapping_add(c.wrapping_mul(scale)),
                scale.wrapping_mul(bottom),
            )
        };
        words.iter().rev().fold((0, 1), step).0 == 0
    };
    budget::charge(10);
    let pairs = divisors(leading)
        .flat_map(|bottom| divisors(constant).flat_map(move |top| [(top, bottom), (-top, bottom)]));
    let mut lines = pairs
        .filter(|&(top, bottom)| may_vanish(top, bottom))
        .map(|(top, bottom)| ZPoly::from_words(&[-top, bottom]).primitive());
    Some(lines.find(|line| poly.divide(line).is_some()))
}

fn by_lifting(poly: &ZPoly) -> Vec<ZPoly> {
    let degree = poly.degree();
    let mut possible = vec![true; degree + 1];
    let primes = (3u64..)
        .step_by(2)
        .filter(|&p| (2..).take_while(|d| d * d <= p).all(|d| p % d != 0));
    let images = primes
        .map(Zp::new)
        .map(|field| (field, field.monic(&poly.reduce(field))));
    let good = images.filter(|(field, image)| {
        image.len() > degree && field.gcd(image, &field.derivative(image)).len() == 1
    });
    let mut best = None;
    for (tried, (field, image)) in good.enumerate() {
        let frobenius = Frobenius::new(field, image);
        let products = frobenius.by_degree();
        let degrees: Vec<usize> = products
            .iter()
            .flat_map(|(own, product)| vec![*own; (product.len() - 1) / own])
            .collect();
        let mut sums = vec![false; degree + 1];
        sums[0] = true;
        degrees.iter().for_each(|&own| {
            (own..=degree)
                .rev()
                .for_each(|total| sums[total] |= sums[total - own])
        });
        possible
            .iter_mut()
            .zip(sums)
            .for_each(|(possible, sum)| *possible &= sum);
        if !possible[1..degree].contains(&true) {
            return vec![poly.clone()];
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
    let (field, factors) = (frobenius.field(), frobenius.split(products));
    // Mignotte's bound for a factor times the leading coefficient, and room for the sieve if there are many subsets.
    let room = if factors.len() > 6 { 40 } else { 2 };
    let bits = poly.norm_bits() + poly.leading().significant_bits() + degree as u32 + room;
    let exponent = (f64::from(bits) / (field.p as f64).log2()) as u32 + 2;
    let modulus = Integer::from(field.p).pow(exponent);
    let inverse = poly
        .leading()
        .clone()
        .invert(&modulus)
        .expect("the prime keeps the degree");
    let monic = reduced(
        &poly.map(|coefficient| (coefficient * &inverse).into()),
        &modulus,
    );
    recombine(
        poly.clone(),
        lift(&monic, &factors, field, exponent),
        &modulus,
        &possible,
    )
}

fn centred(value: Integer, modulus: &Integer) -> Integer {
    value.div_rem_round(modulus.clone()).1
}

fn recombine(
    mut rest: ZPoly,
    mut lifted: Vec<ZPoly>,
    modulus: &Integer,
    possible: &[bool],
) -> Vec<ZPoly> {
    // A true factor's second coefficient, times this, is whole and below `bound`. Each is held as a fraction of the
    // modulus in 64 bits, rounded down.
    let scale = rest.leading().clone();
    let bound = (scale.clone() * rest.degree()) << rest.root_bound_bits();
    let fraction = |value: Integer| (value << 64u32) / modulus;
    let slack = (fraction(bound) + lifted.len() + 1u32)
        .to_u64()
        .unwrap_or(u64::MAX);
    let second = |factor: &ZPoly| {
        (factor.coefficients()[factor.degree() - 1].clone() * &scale).modulo(modulus)
    };
    let mut traces: Vec<u64> = lifted
        .iter()
        .map(|factor| fraction(second(factor)).to_u64_wrapping())
        .collect();
    let (mut found, mut subset) = (Vec::new(), vec![0]);
    while 2 * subset.len() <= lifted.len() {
        budget::charge(1);
        let trace = subset
            .iter()
            .fold(0u64, |total, &index| total.wrapping_add(traces[index]));
        if (trace as i64).unsigned_abs() <= slack
            && possible[subset
                .iter()
                .map(|&index| lifted[index].degree())
                .sum::<usize>()]
            && let Some((factor, cofactor)) =
                try_subset(&rest, subset.iter().map(|&index| &lifted[index]), modulus)
        {
            found.push(factor);
            rest = cofactor;
            remove_all(&mut lifted, &subset);
            remove_all(&mut traces, &subset);
            subset = (0..subset.len()).collect();
        } else if !next_subset(&mut subset, lifted.len()) {
            subset = (0..=subset.len()).collect();
        }
    }
    found.push(rest);
    found
}

fn try_subset<'a>(
    poly: &ZPoly,
    subset: impl Iterator<Item = &'a ZPoly> + Clone,
    modulus: &Integer,
) -> Option<(ZPoly, ZPoly)> {
    budget::charge(10);
    let leading = poly.leading();
    let constant = subset.clone().fold(leading.clone(), |product, factor| {
        product * &factor.coefficients()[0] % modulus
    });
    if !Integer::from(&poly.coefficients()[0] * leading).is_divisible(&centred(constant, modulus)) {
        return None;
    }
    let product = subset.fold(ZPoly::new(vec![leading.clone()]), |product, factor| {
        reduced(&(&product * factor), modulus)
    });
    let factor = product
        .map(|coefficient| centred(coefficient.clone(), modulus))
        .primitive();
    poly.divide(&factor).map(|cofactor| (factor, cofactor))
}
