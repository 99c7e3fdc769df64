//! Products, powers and exact quotients.
//!
//! For large operands the exponents are packed into one word by mixed radix, so that multiplying
//! monomials is adding words. Sums are gathered in an array when the product is dense enough, one
//! slice at a time so that it stays in the cache, and in one or two words when they cannot overflow.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use axiom_core::{Error, Number, budget};
use rug::Integer;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::monomial::checked_exponent;
use super::{MPoly, Monomial};

const MAX_TERMS: usize = 4_000_000;
const MAX_ARRAY: u64 = 1 << 21;
/// A slice of the array has at least this many entries, if the whole has.
const LEAST_SLICE: u64 = 1 << 11;

/// Numbers the monomials within given degrees, keeping their order.
struct Packing {
    radices: Vec<u64>,
    size: u64,
}

impl Packing {
    fn new(degrees: &Monomial) -> Option<Self> {
        let radices: Vec<u64> = degrees
            .exponents()
            .iter()
            .map(|&degree| u64::from(degree) + 1)
            .collect();
        Some(Self {
            size: radices
                .iter()
                .try_fold(1u64, |size, &radix| size.checked_mul(radix))?,
            radices,
        })
    }

    fn pack<C>(&self, poly: &MPoly, convert: impl Fn(&Number) -> C) -> Vec<(u64, C)> {
        let key = |monomial: &Monomial| {
            self.radices
                .iter()
                .enumerate()
                .fold(0, |key, (index, radix)| {
                    key * radix + u64::from(monomial.exponent(index))
                })
        };
        poly.0
            .iter()
            .map(|(monomial, coefficient)| (key(monomial), convert(coefficient)))
            .collect()
    }

    fn unpack(&self, mut key: u64) -> Monomial {
        let mut exponents: SmallVec<[u32; 8]> = smallvec![0; self.radices.len()];
        for (exponent, radix) in exponents.iter_mut().zip(&self.radices).rev() {
            (key, *exponent) = (key / radix, (key % radix) as u32);
        }
        Monomial::new(exponents.iter().copied())
    }

    /// The number of keys that share their first few exponents. No sum of keys carries out of it.
    fn slice_width(&self) -> u64 {
        let last_first = self.radices.iter().rev();
        last_first.fold(1, |width, radix| {
            if width < LEAST_SLICE {
                width * radix
            } else {
                width
            }
        })
    }

    /// The quotient, if it is exact and its coefficients fit words. `None` proves nothing.
    fn divide_in_words(&self, dividend: &MPoly, divisor: &MPoly, room: &Monomial) -> Option<MPoly> {
        if self.size > MAX_ARRAY.min(32 * dividend.0.len() as u64)
            || dividend.bits().max(divisor.bits()) > 63
        {
            return None;
        }
        budget::charge(1 + self.size / 32);
        let mut rest = vec![0i128; self.size as usize];
        for (key, word) in self.pack(dividend, as_word) {
            rest[key as usize] = word.into();
        }

        let (terms, mut quotient) = (self.pack(divisor, as_word), Vec::new());
        let (head, leading) = (terms[0].0 as usize, terms[0].1);
        for key in (0..rest.len()).rev() {
            if rest[key] == 0 {
                continue;
            }
            budget::charge(2 + terms.len() as u64 / 32);
            let monomial = self.unpack(key as u64).divide(&divisor.0[0].0)?;
            let factor = i64::try_from(rest[key]).ok()?.checked_div(leading)?;
            for &(lower, word) in &terms {
                let entry = &mut rest[key - head + lower as usize];
                *entry = entry.checked_sub(i128::from(factor) * i128::from(word))?;
            }
            if rest[key] != 0 || !monomial.divides(room) {
                return None;
            }
            quotient.push((monomial, factor.into()));
        }
        Some(MPoly(quotient))
    }

    /// The sums of the product, by falling key. `cost` is in 32nds of a unit for each pair of
    /// terms.
    fn convolve<C, S: Clone + Default + PartialEq>(
        &self,
        [left, right]: [Vec<(u64, C)>; 2],
        cost: u64,
        add_product: impl Fn(&mut S, &C, &C),
        finish: impl Fn(S) -> Number,
    ) -> MPoly {
        let zero = S::default();
        let term = |(key, sum): (u64, S)| {
            (sum != zero).then(|| {
                budget::charge(1 + self.radices.len() as u64 / 4);
                (self.unpack(key), finish(sum))
            })
        };

        if self.size <= MAX_ARRAY.min(16 * (left.len() * right.len()) as u64) {
            let width = self.slice_width();
            let count = (self.size / width) as usize;
            let [left, right] = [left, right].map(|terms| slices(terms, width, count));
            let (mut sums, mut terms) = (vec![S::default(); width as usize], Vec::new());
            for slice in (0..count).rev() {
                let mut end = 0;
                for (left, right) in left[..=slice].iter().zip(right[..=slice].iter().rev()) {
                    let (Some(first), Some(second)) = (left.first(), right.first()) else {
                        continue;
                    };
                    end = end.max((first.0 + second.0) as usize + 1);
                    for (offset, a) in left {
                        budget::charge(1 + right.len() as u64 * cost / 32);
                        let window = &mut sums[*offset as usize..];
                        for (key, b) in right {
                            add_product(&mut window[*key as usize], a, b);
                        }
                    }
                }
                while let Some(key) = sums[..end].iter().rposition(|sum| *sum != zero) {
                    let sum = std::mem::take(&mut sums[key]);
                    terms.extend(term((slice as u64 * width + key as u64, sum)));
                    end = key;
                }
            }
            return MPoly(terms);
        }

        let mut sums = FxHashMap::<u64, S>::default();
        for (offset, a) in &left {
            budget::charge(1 + right.len() as u64 * (cost + 4) / 32);
            for (key, b) in &right {
                add_product(sums.entry(offset + key).or_default(), a, b);
            }
            check_length(sums.len());
        }
        let mut sums: Vec<_> = sums.into_iter().collect();
        sums.sort_unstable_by_key(|(key, _)| std::cmp::Reverse(*key));
        MPoly(sums.into_iter().filter_map(term).collect())
    }
}

/// The terms in each of `count` slices, with their keys within it.
fn slices<C>(terms: Vec<(u64, C)>, width: u64, count: usize) -> Vec<Vec<(u64, C)>> {
    if count == 1 {
        return vec![terms];
    }
    let mut slices: Vec<_> = (0..count).map(|_| Vec::new()).collect();
    for (key, coefficient) in terms {
        slices[(key / width) as usize].push((key % width, coefficient));
    }
    slices
}

fn as_word(coefficient: &Number) -> i64 {
    coefficient.to_i64().expect("whole, and below 64 bits")
}

fn check_length(terms: usize) {
    if terms > MAX_TERMS {
        budget::stop(Error::limit(format!(
            "a polynomial grew past the limit of {MAX_TERMS} terms"
        )));
    }
}

pub(super) fn multiply(a: &MPoly, b: &MPoly) -> MPoly {
    let (a, b) = if a.0.len() <= b.0.len() {
        (a, b)
    } else {
        (b, a)
    };
    if a.is_one() || b.is_one() {
        return if a.is_one() { b.clone() } else { a.clone() };
    }

    let packing = (a.0.len() > 1 && a.0.len() * b.0.len() > 24)
        .then(|| Packing::new(&a.degrees().times(&b.degrees())));
    let Some(packing) = packing.flatten() else {
        return by_halves(&a.0, b);
    };

    // Coefficients that fit a word, with sums that fit one or two.
    let bits = [a.bits(), b.bits()];
    let sum_bits = bits[0] + bits[1] + u64::from(a.0.len().ilog2()) + 1;
    if bits[0].max(bits[1]) < 64 && sum_bits < 127 {
        let words = [a, b].map(|poly| packing.pack(poly, as_word));
        if sum_bits < 64 {
            return packing.convolve(words, 1, |sum: &mut i64, a, b| *sum += a * b, Number::from);
        }
        let finish =
            |sum: i128| i64::try_from(sum).map_or_else(|_| Integer::from(sum).into(), Number::from);
        return packing.convolve(
            words,
            1,
            |sum: &mut i128, a, b| *sum += i128::from(*a) * i128::from(*b),
            finish,
        );
    }

    // Large coefficients of a dense polynomial in one variable: Kronecker substitution.
    if let [variable] = a.variables()[..]
        && packing.size <= 4 * (a.0.len() + b.0.len()) as u64
        && let (Some(a), Some(b)) = (a.to_univariate(variable), b.to_univariate(variable))
    {
        return MPoly::from_univariate(&(&a * &b), variable);
    }

    budget::reserve_bits((bits[0] + bits[1]) as f64 * (b.0.len() as f64 / 64.0).max(1.0));
    let cost = 8 + (1 + bits[0] / 64) * (1 + bits[1] / 64) / 4;
    let integers = [a, b].map(|poly| packing.pack(poly, Number::numerator));
    packing.convolve(
        integers,
        cost,
        |sum: &mut Integer, a, b| *sum += a * b,
        Number::from,
    )
}

/// The product of `terms` and `other`, by merging the products of each half.
fn by_halves(terms: &[(Monomial, Number)], other: &MPoly) -> MPoly {
    match terms {
        [] => MPoly::zero(),
        [(monomial, coefficient)] => other.times_term(monomial, coefficient),
        _ => {
            let (first, second) = terms.split_at(terms.len() / 2);
            let sum = by_halves(first, other) + by_halves(second, other);
            check_length(sum.0.len());
            sum
        }
    }
}

impl MPoly {
    /// A power. Stops the work if the result would be too large.
    pub fn pow(&self, exponent: u32) -> Self {
        match &self.0[..] {
            _ if exponent == 0 => Self::one(),
            _ if exponent == 1 || self.is_zero() => self.clone(),
            [(monomial, coefficient)] => {
                let exponents = monomial
                    .exponents()
                    .iter()
                    .map(|&own| checked_exponent(u64::from(own) * u64::from(exponent)));
                Self::term(Monomial::new(exponents), coefficient.pow(exponent.into()))
            }
            terms => {
                // There are at least `exponent` terms, and their coefficients have about that many
                // bits.
                budget::reserve_bits(f64::from(exponent).powi(2) * self.bits() as f64 / 8.0);
                // Squaring pays only while the powers stay dense (Fateman, 1974).
                if terms.len() > 2 && self.variables().len() > 1 {
                    return (1..exponent).fold(self.clone(), |power, _| power * self);
                }
                let half = self.pow(exponent / 2);
                &half * &half * self.pow(exponent % 2)
            }
        }
    }

    /// The quotient of a division that is known to be exact.
    pub fn quo(&self, divisor: &Self) -> Self {
        if divisor.is_one() {
            return self.clone();
        }
        self.divide(divisor)
            .expect("the caller knows that the division is exact")
    }

    /// The quotient, if the division leaves no remainder.
    pub fn divide(&self, divisor: &Self) -> Option<Self> {
        let ((head, leading), tail) = divisor
            .0
            .split_first()
            .expect("callers test for a zero divisor");
        let divided = |(monomial, coefficient): &(Monomial, Number)| {
            let quotient = if leading.is_one() {
                coefficient.clone()
            } else {
                coefficient / leading
            };
            Some((
                monomial.divide(head)?,
                Some(quotient).filter(Number::is_integer)?,
            ))
        };
        if tail.is_empty() || self.is_zero() {
            budget::charge(1 + self.0.len() as u64 / 2);
            return self.0.iter().map(divided).collect::<Option<_>>().map(Self);
        }

        // The degrees, and the last terms, must divide too. That ends most failures early.
        let degrees = self.degrees();
        let room = degrees.divide(&divisor.degrees())?;
        if !tail.last()?.0.divides(&self.0.last()?.0) {
            return None;
        }

        let fits = |term: &(Monomial, Number)| term.0.divides(&room);
        match Packing::new(&degrees) {
            Some(packing) if let Some(quotient) = packing.divide_in_words(self, divisor, &room) => {
                Some(quotient)
            }
            Some(packing) => {
                let [dividend, divisor] =
                    [self, divisor].map(|poly| packing.pack(poly, Number::clone));
                let step =
                    |&key: &u64, number| divided(&(packing.unpack(key), number)).filter(fits);
                long_division(dividend, &divisor[1..], step, |key, _, lower| {
                    key - divisor[0].0 + lower
                })
            }
            None => {
                let step =
                    |monomial: &Monomial, number| divided(&(monomial.clone(), number)).filter(fits);
                long_division(self.0.clone(), tail, step, |_, quotient, lower| {
                    quotient.times(lower)
                })
            }
        }
    }
}

/// `step` divides a term by the divisor's head. `shifted` gives the key of that quotient times a
/// term of the `tail`.
fn long_division<K: Ord>(
    dividend: Vec<(K, Number)>,
    tail: &[(K, Number)],
    step: impl Fn(&K, Number) -> Option<(Monomial, Number)>,
    shifted: impl Fn(&K, &Monomial, &K) -> K,
) -> Option<MPoly> {
    let mut rest: BTreeMap<K, Number> = dividend.into_iter().collect();
    let mut quotient = Vec::new();
    while let Some((key, number)) = rest.pop_last() {
        budget::charge(2 + tail.len() as u64 / 2);
        let (monomial, factor) = step(&key, number)?;
        for (lower, coefficient) in tail {
            match rest.entry(shifted(&key, &monomial, lower)) {
                Entry::Vacant(entry) => drop(entry.insert(-(coefficient * &factor))),
                Entry::Occupied(mut entry) => match entry.get() - coefficient * &factor {
                    difference if difference.is_zero() => drop(entry.remove()),
                    difference => drop(entry.insert(difference)),
                },
            }
        }
        quotient.push((monomial, factor));
    }
    Some(MPoly(quotient))
}
