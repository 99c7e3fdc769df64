//! Factoring modulo a prime.
//!
//! `x^(p^d) - x` is the product of the monic irreducibles whose degree divides `d`, so gcds with it
//! for `d = 1, 2, …` sort the factors by degree. Factors of equal degree are then told apart by a
//! random element that is a square modulo some of them only.
//!
//! Modulo 3, `x^4 - 1` has the gcd `x^2 - 1` with `x^3 - x`, which leaves the irreducible
//! `x^2 + 1`. The element `x` is 1 modulo `x - 1` and -1 modulo `x + 1`, so it splits `x^2 - 1`.
//!
//! Source: Cantor and Zassenhaus, Math. Comp. 36, 1981.

use axiom_core::{Error, budget};

use crate::Zp;
use crate::modular::{SplitMix, trimmed};

/// The table of the Frobenius map has the square of this many words.
const MAX_DEGREE: usize = 2900;

/// The map `a -> a^p` modulo a monic polynomial. It is linear, so it is held as the images of the
/// powers of x.
pub(super) struct Frobenius {
    field: Zp,
    modulus: Vec<u64>,
    images: Vec<Vec<u64>>,
}

impl Frobenius {
    pub fn new(field: Zp, modulus: Vec<u64>) -> Self {
        let degree = modulus.len() - 1;
        if degree > MAX_DEGREE {
            budget::stop(Error::limit(format!(
                "a factor of degree {degree} is past the limit of {MAX_DEGREE} on factoring"
            )));
        }
        budget::charge(degree.pow(2) as u64 / 8);
        let step = field.power_modulo(&[0, 1], field.p, &modulus);
        let next = |image: &Vec<u64>| Some(field.div_rem(&field.product(&step, image), &modulus).1);
        let images = std::iter::successors(Some(vec![1]), next)
            .take(degree)
            .collect();
        Self {
            field,
            modulus,
            images,
        }
    }

    fn apply(&self, poly: &[u64]) -> Vec<u64> {
        let mut total = vec![0; self.images.len()];
        for (&coefficient, image) in poly.iter().zip(&self.images) {
            self.field.accumulate(&mut total, coefficient, image);
        }
        self.field.settled(total)
    }

    pub fn field(&self) -> Zp {
        self.field
    }

    /// For a square-free modulus: each degree that its factors have, with the product of those
    /// factors.
    pub fn distinct_degree(&self) -> Vec<(usize, Vec<u64>)> {
        let field = self.field;
        let (mut rest, mut power, mut found) = (self.modulus.clone(), vec![0, 1], Vec::new());
        for degree in 1.. {
            if 2 * degree >= rest.len() {
                break;
            }
            power = self.apply(&power);
            let common = field.gcd(&rest, &field.difference(&power, &[0, 1]));
            if common.len() > 1 {
                rest = field.div_rem(&rest, &common).0;
                found.push((degree, common));
            }
        }

        // What is left has no factor of half its degree or less, so it is irreducible.
        if rest.len() > 1 {
            found.push((rest.len() - 1, rest));
        }
        found
    }

    /// Splits the products of [`Frobenius::distinct_degree`]. The trace of a random element is a
    /// constant modulo each factor, and is a square for about half of them.
    pub fn equal_degree(&self, mut pending: Vec<(usize, Vec<u64>)>) -> Vec<Vec<u64>> {
        let (field, mut random, mut factors) = (self.field, SplitMix(3), Vec::new());
        while let Some((degree, product)) = pending.pop() {
            if product.len() == degree + 1 {
                factors.push(product);
                continue;
            }

            let mut power = trimmed((1..product.len()).map(|_| random.below(field.p)).collect());
            let mut trace = field.difference(&[], &power);
            for _ in 1..degree {
                power = field.div_rem(&self.apply(&power), &product).1;
                trace = field.difference(&trace, &power);
            }

            let character = field.power_modulo(&trace, (field.p / 2).max(1), &product);
            let common = field.gcd(&product, &field.difference(&character, &[1]));
            for part in [field.div_rem(&product, &common).0, common] {
                if part.len() > 1 {
                    pending.push((degree, part));
                }
            }
        }
        factors
    }
}

/// The monic irreducible factors of a polynomial that is not zero, with their multiplicities.
pub fn factor_modulo(field: Zp, poly: &[u64]) -> Vec<(Vec<u64>, u32)> {
    let (mut rest, mut found, mut weight) = (field.monic(poly), Vec::new(), 1);
    while rest.len() > 1 {
        let slope = field.derivative(&rest);
        if slope.is_empty() {
            // A polynomial in x^p is a p-th power.
            rest = rest.iter().copied().step_by(field.p as usize).collect();
            weight *= field.p as u32;
            continue;
        }

        let frobenius = Frobenius::new(field, field.div_rem(&rest, &field.gcd(&rest, &slope)).0);
        for factor in frobenius.equal_degree(frobenius.distinct_degree()) {
            let mut times = 0;
            while let (quotient, remainder) = field.div_rem(&rest, &factor)
                && remainder.is_empty()
            {
                (rest, times) = (quotient, times + weight);
            }
            found.push((factor, times));
        }
    }

    found.sort_by(|a, b| (a.0.len(), &a.0).cmp(&(b.0.len(), &b.0)));
    found
}
