//! Finds the factors over Z as products of lifted factors modulo a prime.
//!
//! The bound on a factor's coefficients is nearly always far too large, so the search is first made
//! modulo one word. Any divisor that it finds is confirmed by division, and has a smaller bound of
//! its own. A part is called irreducible only after a whole search at a modulus above its bound.
//!
//! Subsets are sieved by their degree and, in one word, by the power sums of their roots, so that
//! very few are multiplied out. Source: Abbott, Shoup and Zimmermann, ISSAC 2000.

use axiom_core::budget;
use rug::Integer;
use rug::ops::Pow;

use super::hensel::{lift, reduced, word_exponent};
use super::{next_subset, remove_all};
use crate::{ZPoly, Zp};

/// A search that cannot prove irreducibility gives up after this many subsets.
const MOST_TENTATIVE_SUBSETS: usize = 4096;
/// With more factors than this, the modulus is raised until the sieve is sharp.
const MOST_WITHOUT_SIEVE: usize = 6;
const SIEVE_BITS: u32 = 24;

/// A primitive square-free polynomial that is not zero at 0, with its monic factors modulo a power
/// of the prime.
struct Lifted {
    poly: ZPoly,
    factors: Vec<ZPoly>,
    modulus: Integer,
}

/// The irreducible factors of `poly`, from its `images`. No factor has a degree that is not
/// `possible`.
pub(super) fn true_factors(
    poly: &ZPoly,
    field: Zp,
    images: &[Vec<u64>],
    possible: &[bool],
) -> Vec<ZPoly> {
    let enough = |poly: &ZPoly, count: usize| {
        (f64::from(wanted_bits(poly, count)) / (field.p as f64).log2()) as u32 + 2
    };
    let mut exponent = enough(poly, images.len());
    if poly.bits() < 62 {
        exponent = exponent.min(word_exponent(field));
    }

    let mut pending = vec![Lifted::new(poly.clone(), images, field, exponent)];
    let mut found = Vec::new();
    while let Some(part) = pending.pop() {
        let count = part.factors.len();
        let is_decisive =
            count == 1 || part.modulus.significant_bits() > wanted_bits(&part.poly, count);
        let most = if is_decisive {
            usize::MAX
        } else {
            MOST_TENTATIVE_SUBSETS
        };
        if let Some((subset, factor, cofactor)) = part.divisor(possible, most) {
            pending.extend(part.split(&subset, factor, cofactor));
        } else if is_decisive {
            found.push(part.poly);
        } else {
            let images: Vec<_> = part.factors.iter().map(|own| own.reduce(field)).collect();
            let exponent = enough(&part.poly, count);
            pending.push(Lifted::new(part.poly, &images, field, exponent));
        }
    }
    found
}

/// A modulus of more bits than this shows every factor of at most half the degree, scaled to the
/// whole leading coefficient (Mignotte's bound).
fn wanted_bits(poly: &ZPoly, count: usize) -> u32 {
    let bits = poly.norm_bits() + poly.degree() as u32 / 2 + 1;
    if count > MOST_WITHOUT_SIEVE {
        bits.max(trace_bound(poly).significant_bits() + SIEVE_BITS)
    } else {
        bits
    }
}

/// A bound on the sum of `r + r^2` over some roots, each times the leading coefficient.
fn trace_bound(poly: &ZPoly) -> Integer {
    let root = poly.leading().clone().abs() << poly.root_bound_bits();
    (root.clone().square() + root) * poly.degree()
}

/// The residue of least size.
fn centred(value: Integer, modulus: &Integer) -> Integer {
    value.div_rem_round(modulus.clone()).1
}

impl Lifted {
    fn new(poly: ZPoly, images: &[Vec<u64>], field: Zp, exponent: u32) -> Self {
        let modulus = Integer::from(field.p).pow(exponent);
        let inverse = poly.leading().clone().invert(&modulus);
        let inverse = inverse.expect("the prime keeps the degree");
        let monic = reduced(&poly.map(|c| (c * &inverse).into()), &modulus);
        Self {
            factors: lift(&monic, images, field, exponent),
            poly,
            modulus,
        }
    }

    /// The `factor` that a subset stands for, and its `cofactor`.
    fn split(mut self, subset: &[usize], factor: ZPoly, cofactor: ZPoly) -> [Self; 2] {
        let first = Self {
            poly: factor,
            factors: subset.iter().map(|&at| self.factors[at].clone()).collect(),
            modulus: self.modulus.clone(),
        };
        remove_all(&mut self.factors, subset);
        self.poly = cofactor;
        [first, self]
    }

    /// A share of the modulus, in 64 bits and rounded down.
    fn fraction(&self, value: Integer) -> Integer {
        (value << 64u32) / &self.modulus
    }

    /// The sum that [`trace_bound`] bounds, for one lifted factor. It adds up over a product, and
    /// for a true factor it is a small integer.
    fn trace(&self, factor: &ZPoly) -> u64 {
        let scale = self.poly.leading();
        let mut lower = factor.coefficients().iter().rev().skip(1);
        let [second, third] = [(); 2].map(|()| lower.next().cloned().unwrap_or_default() * scale);
        let sum = second.clone().square() - third * scale * 2u32 - second;
        self.fraction(sum.modulo(&self.modulus)).to_u64_wrapping()
    }

    /// The first subset that gives a proper divisor, small ones first, with that and its cofactor.
    /// At `most` so many are tried.
    fn divisor(&self, possible: &[bool], most: usize) -> Option<(Vec<usize>, ZPoly, ZPoly)> {
        let count = self.factors.len();
        if count == 1 {
            return None;
        }
        budget::charge(8 * count as u64);
        let slack = self.fraction(trace_bound(&self.poly)) + count + 1u32;
        let slack = slack.to_u64().unwrap_or(u64::MAX);
        let traces: Vec<u64> = self.factors.iter().map(|own| self.trace(own)).collect();

        let mut subset = vec![0];
        for _ in 0..most {
            // Of two complementary halves, one has the first factor.
            if 2 * subset.len() + usize::from(subset[0] > 0) > count {
                break;
            }
            budget::charge(1);
            let trace = subset
                .iter()
                .fold(0u64, |sum, &at| sum.wrapping_add(traces[at]));
            if (trace as i64).unsigned_abs() <= slack {
                let degree: usize = subset.iter().map(|&at| self.factors[at].degree()).sum();
                // The bound holds for the part of lower degree.
                let is_lower = 2 * degree <= self.poly.degree();
                let lower = (0..count).filter(|at| subset.contains(at) == is_lower);
                if possible[degree] {
                    let lower: Vec<usize> = lower.collect();
                    if let Some((factor, cofactor)) = self.try_subset(&lower) {
                        return Some((lower, factor, cofactor));
                    }
                }
            }
            if !next_subset(&mut subset, count) {
                subset = (0..=subset.len()).collect();
            }
        }
        None
    }

    /// The factor that the product of a subset stands for, and its cofactor, if it is one. The
    /// constant term is tried first, which is much cheaper.
    fn try_subset(&self, subset: &[usize]) -> Option<(ZPoly, ZPoly)> {
        budget::charge(10);
        let (leading, modulus) = (self.poly.leading(), &self.modulus);
        let members = subset.iter().map(|&at| &self.factors[at]);
        let constant = members.clone().fold(leading.clone(), |product, factor| {
            product * &factor.coefficients()[0] % modulus
        });
        let whole = Integer::from(&self.poly.coefficients()[0] * leading);
        if !whole.is_divisible(&centred(constant, modulus)) {
            return None;
        }

        let product = members.fold(ZPoly::new(vec![leading.clone()]), |product, factor| {
            reduced(&(&product * factor), modulus)
        });
        let factor = product.map(|c| centred(c.clone(), modulus)).primitive();
        self.poly.divide(&factor).map(|cofactor| (factor, cofactor))
    }
}
