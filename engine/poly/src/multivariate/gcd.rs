//! Greatest common divisors, contents and square-free parts.
//!
//! One image in each variable bounds the gcd's degrees, which settles most calls. The rest go to
//! Brown's modular algorithm (JACM 18, 1971), with interpolation that stops when it is stable.
//! Every result is checked by division.
//!
//! For `x^2 - y^2` and `x^2 + 2*x*y + y^2`, the gcds at `y = 1, 2, 3` are `x + 1`, `x + 2` and
//! `x + 3`. The first two interpolate to `x + y`, the third changes nothing, and `x + y` divides
//! both.

use std::collections::BTreeMap;

use axiom_core::{Number, budget};

use super::{MPoly, Monomial};
use crate::modular::{SplitMix, trimmed};
use crate::{Remainders, Zp};

/// Terms modulo a prime, in falling order.
type Image = Vec<(Monomial, u64)>;

/// Dense polynomials in the last variable, by their monomial in the others.
type Grouped = BTreeMap<Monomial, Vec<u64>>;

impl MPoly {
    /// The greatest common divisor, with a positive leading coefficient.
    pub fn gcd(&self, other: &Self) -> Self {
        if self.is_zero() || other.is_zero() || self == other {
            let known = if self.is_zero() { other } else { self };
            return if known.leading_number().is_negative() {
                -known
            } else {
                known.clone()
            };
        }
        if self.is_one() || other.is_one() {
            return Self::one();
        }
        if self.is_constant() || other.is_constant() {
            return Self::constant(self.content().gcd(&other.content()));
        }

        // The part of each that is a single term.
        let [a, b] = [self, other].map(|poly| (poly.monomial_content(), poly.content()));
        let common = Self::term(a.0.gcd(&b.0), a.1.gcd(&b.1));
        if self.0.len() == 1 || other.0.len() == 1 {
            return common;
        }
        let a = self.quo(&Self::term(a.0, a.1));
        let b = other.quo(&Self::term(b.0, b.1));
        primitive_gcd(&a, &b) * common
    }

    /// The least common multiple.
    pub fn lcm(&self, other: &Self) -> Self {
        if self.is_zero() {
            Self::zero()
        } else {
            self * other.quo(&self.gcd(other))
        }
    }

    /// The gcd of the coefficients of the powers of `variable`.
    pub fn content_in(&self, variable: usize) -> Self {
        gcd_of_all(self.sparse_coefficients(variable).into_values().collect())
    }

    /// Coprime primitive parts, each square-free and not constant, with their multiplicities.
    /// Several may share one.
    pub fn square_free(&self) -> Vec<(Self, u32)> {
        let monomial = self.monomial_content();
        let mut parts: Vec<_> = monomial
            .powers()
            .map(|(variable, times)| (Self::variable(variable), times))
            .collect();

        let mut content = self.primitive().quo(&Self::term(monomial, Number::ONE));
        while let Some((variable, _)) = content.degrees().powers().min_by_key(|&(_, degree)| degree)
        {
            let whole = content;
            content = whole.content_in(variable);

            // Yun, SYMSAC 1976.
            let mut rest = whole.quo(&content);
            let (mut slope, mut multiplicity) = (rest.derivative(variable), 0);
            while !rest.is_constant() {
                let common = rest.gcd(&slope);
                rest = rest.quo(&common);
                slope = slope.quo(&common) - rest.derivative(variable);
                if multiplicity > 0 && !common.is_constant() {
                    parts.push((common, multiplicity));
                }
                multiplicity += 1;
            }
        }
        parts
    }

    fn image(&self, field: Zp) -> Image {
        budget::charge(self.0.len() as u64 / 2);
        let terms = self
            .0
            .iter()
            .map(|(monomial, coefficient)| (monomial.clone(), field.reduce_number(coefficient)));
        terms.filter(|(_, residue)| *residue != 0).collect()
    }
}

fn gcd_of_all(mut polys: Vec<MPoly>) -> MPoly {
    polys.sort_by_key(|poly| poly.0.len());
    polys
        .iter()
        .fold(MPoly::zero(), |common, poly| common.gcd(poly))
}

/// For primitive polynomials with positive leading coefficients, which no variable divides.
fn primitive_gcd(a: &MPoly, b: &MPoly) -> MPoly {
    let degrees = [a.degrees(), b.degrees()];
    let shared = degrees[0].gcd(&degrees[1]);
    if a == b {
        return a.clone();
    }
    if shared.is_one() {
        return MPoly::one();
    }

    let variables: Vec<usize> = degrees[0]
        .lcm(&degrees[1])
        .powers()
        .map(|(variable, _)| variable)
        .collect();
    let bounds = degree_bounds(a, b, &shared);
    if bounds.is_one() {
        return MPoly::one();
    }
    for (small, large, own) in [(a, b, &degrees[0]), (b, a, &degrees[1])] {
        if bounds == *own && large.divide(small).is_some() {
            return small.clone();
        }
    }

    if let [only] = variables[..] {
        let [a, b] = [a, b].map(|poly| poly.to_univariate(only).expect("there is one variable"));
        return MPoly::from_univariate(&a.gcd(&b), only);
    }
    if let Some(&absent) = variables
        .iter()
        .find(|&&variable| bounds.exponent(variable) == 0)
    {
        // The gcd is free of this variable, so it divides each coefficient of its powers.
        let coefficients = |poly: &MPoly| poly.sparse_coefficients(absent).into_values();
        return gcd_of_all(coefficients(a).chain(coefficients(b)).collect());
    }
    modular_gcd(a, b, &variables)
}

/// Upper bounds on the degrees of the gcd, from the gcds of univariate images that keep their
/// degree.
fn degree_bounds(a: &MPoly, b: &MPoly, shared: &Monomial) -> Monomial {
    let field = Zp::large().next().expect("primes do not end");
    let mut random = SplitMix(1);
    let point: Vec<u64> = (0..a.variable_count().max(b.variable_count()))
        .map(|_| random.below(field.p))
        .collect();
    let values = [a, b].map(|poly| (poly, term_values(poly, field, &point)));

    let bound = |(variable, &most): (usize, &u32)| {
        if most == 0 {
            return 0;
        }
        // Keeping the variable's own value in each term only rescales that variable, which leaves
        // the degree of the gcd as it is.
        let [first, second] = values.each_ref().map(|(poly, values)| {
            let mut dense = vec![0; poly.dense_length(variable)];
            for ((monomial, _), &value) in poly.0.iter().zip(values) {
                let entry = &mut dense[monomial.exponent(variable) as usize];
                *entry = field.add(*entry, value);
            }
            dense
        });
        if first.last() == Some(&0) || second.last() == Some(&0) {
            return most;
        }
        field.gcd(&first, &second).len() as u32 - 1
    };
    Monomial::new(shared.exponents().iter().enumerate().map(bound))
}

/// The value of each term at a point.
fn term_values(poly: &MPoly, field: Zp, point: &[u64]) -> Vec<u64> {
    budget::charge(poly.0.len() as u64);
    let value = |(monomial, coefficient): &(Monomial, Number)| {
        let mut product = field.reduce_number(coefficient);
        for (variable, exponent) in monomial.powers() {
            product = field.mul(product, field.pow(point[variable], exponent.into()));
        }
        product
    };
    poly.0.iter().map(value).collect()
}

/// Combines the gcds modulo one prime after another until the result divides both.
fn modular_gcd(a: &MPoly, b: &MPoly, variables: &[usize]) -> MPoly {
    let leading = a.leading_number().gcd(b.leading_number());
    let mut random = SplitMix(2);
    let (mut support, mut lifted) = (Vec::<Monomial>::new(), Remainders::new(0));
    let keeps_heads = |field: &Zp| {
        [a, b]
            .iter()
            .all(|poly| field.reduce_number(poly.leading_number()) != 0)
    };

    for field in Zp::large().filter(keeps_heads) {
        let images = [a, b].map(|poly| poly.image(field));
        let image = gcd_of_images(field, &images[0], &images[1], variables, &mut random);
        // Unlucky primes are so rare that any change of shape simply starts the lifting again.
        if !image.iter().map(|(monomial, _)| monomial).eq(&support) {
            support = image.iter().map(|(monomial, _)| monomial.clone()).collect();
            lifted = Remainders::new(support.len());
        }

        let scale = field.mul(field.reduce_number(&leading), field.inverse(image[0].1));
        let residues: Vec<_> = image.iter().map(|term| field.mul(term.1, scale)).collect();
        lifted.include(field, &residues);
        if lifted.look_final() {
            let terms = support
                .iter()
                .cloned()
                .zip(lifted.values.iter().cloned().map(Number::from));
            let candidate = MPoly::from_terms(terms).primitive();
            if a.divide(&candidate).is_some() && b.divide(&candidate).is_some() {
                return candidate;
            }
        }
    }
    unreachable!("primes do not end")
}

/// The image as dense polynomials in `variable`.
fn grouped(image: &Image, variable: usize) -> Grouped {
    budget::charge(1 + image.len() as u64);
    let mut groups = Grouped::new();
    for (monomial, residue) in image {
        let degree = monomial.exponent(variable) as usize;
        // The first term of a group has its highest degree.
        groups
            .entry(monomial.with(variable, 0))
            .or_insert_with(|| vec![0; degree + 1])[degree] = *residue;
    }
    groups
}

/// Divides by the content in the last variable, and returns it.
fn remove_content(field: Zp, groups: &mut Grouped) -> Vec<u64> {
    let mut content = Vec::new();
    for dense in groups.values() {
        content = field.gcd(dense, &content);
        if content.len() == 1 {
            break;
        }
    }
    if content.len() > 1 {
        for dense in groups.values_mut() {
            *dense = field.div_rem(dense, &content).0;
        }
    }
    content
}

/// A gcd up to a unit, of images that are not zero.
fn gcd_of_images(
    field: Zp,
    a: &Image,
    b: &Image,
    variables: &[usize],
    random: &mut SplitMix,
) -> Image {
    let (&last, others) = variables
        .split_last()
        .expect("the recursion ends at one variable");
    let (mut a, mut b) = (grouped(a, last), grouped(b, last));
    let content = field.gcd(
        &remove_content(field, &mut a),
        &remove_content(field, &mut b),
    );
    let mut found = match others {
        [] => Grouped::from([(Monomial::default(), vec![1])]),
        _ => interpolated_gcd(field, [&a, &b], others, random),
    };
    remove_content(field, &mut found);

    let mut image = Image::new();
    for (monomial, dense) in found.iter().rev() {
        for (degree, residue) in field.product(dense, &content).into_iter().enumerate().rev() {
            if residue != 0 {
                image.push((monomial.with(last, degree as u32), residue));
            }
        }
    }
    image
}

/// Finds the gcd at random values of the last variable, and interpolates by Newton's formula until
/// a new value changes nothing.
fn interpolated_gcd(
    field: Zp,
    polys: [&Grouped; 2],
    others: &[usize],
    random: &mut SplitMix,
) -> Grouped {
    let heads = polys.map(|groups| groups.values().next_back().expect("the image is not zero"));
    let leading = field.gcd(heads[0], heads[1]);
    // `vanishing` is zero at the points that `found` already fits.
    let (mut found, mut vanishing) = (Grouped::new(), vec![1]);
    loop {
        let point = random.below(field.p);
        if [heads[0], heads[1], &vanishing]
            .iter()
            .any(|dense| field.evaluate(dense, point) == 0)
        {
            continue;
        }

        let [a, b] = polys.map(|groups| -> Image {
            let values = groups
                .iter()
                .rev()
                .map(|(monomial, dense)| (monomial.clone(), field.evaluate(dense, point)));
            values.filter(|&(_, value)| value != 0).collect()
        });
        let image = gcd_of_images(field, &a, &b, others, random);
        if image[0].0.is_one() {
            return Grouped::from([(Monomial::default(), vec![1])]);
        }
        if found.keys().next_back() != Some(&image[0].0) {
            (found, vanishing) = (Grouped::new(), vec![1]);
        }

        let scale = field.mul(field.evaluate(&leading, point), field.inverse(image[0].1));
        let weight = field.inverse(field.evaluate(&vanishing, point));
        for (monomial, _) in &image {
            found.entry(monomial.clone()).or_default();
        }
        let mut changed = false;
        for (monomial, dense) in &mut found {
            let wanted = image
                .binary_search_by(|term| monomial.cmp(&term.0))
                .map_or(0, |index| image[index].1);
            let excess = field.sub(field.evaluate(dense, point), field.mul(wanted, scale));
            if excess != 0 {
                dense.resize(vanishing.len(), 0);
                field.subtract_multiple(dense, field.mul(excess, weight), &vanishing);
                *dense = trimmed(std::mem::take(dense));
                changed = true;
            }
        }

        if !changed {
            return found;
        }
        vanishing = field.product(&vanishing, &[field.sub(0, point), 1]);
    }
}
