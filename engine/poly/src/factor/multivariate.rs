//! Factoring over Z in several variables.
//!
//! All variables but one get values, and the image is factored. With the point moved to the origin,
//! a splitting of the image is lifted one total degree at a time (Musser, JACM 22, 1975). Both
//! parts are given the whole leading coefficient, so a true splitting stays whole, and a false one
//! soon shows a fraction.
//!
//! For `x^2 - y^2` with `y = 1`, the image is `(x - 1)*(x + 1)`. With `y = 1 + t`, the terms of
//! degree 1 in `t` correct these to `(x - 1 - t)*(x + 1 + t)`, which is `(x - y)*(x + y)`.

use std::collections::BTreeMap;

use axiom_core::{Number, memo};

use super::univariate::irreducible_factors;
use super::{next_subset, remove_all};
use crate::modular::SplitMix;
use crate::{MPoly, Monomial, Poly, ZPoly};

/// Longer polynomials rarely come twice, and would be costly to keep.
const MAX_REMEMBERED_TERMS: usize = 40;

impl MPoly {
    /// The signed content, and the primitive irreducible factors with their multiplicities.
    pub fn factor(&self) -> (Number, Vec<(MPoly, u32)>) {
        if (2..=MAX_REMEMBERED_TERMS).contains(&self.terms().len()) {
            memo::remembered(self, Self::factor_anew)
        } else {
            self.factor_anew()
        }
    }

    fn factor_anew(&self) -> (Number, Vec<(MPoly, u32)>) {
        let (content, monomial) = (self.content(), self.monomial_content());
        if self.is_constant() {
            return (content, Vec::new());
        }

        let mut factors: Vec<_> = monomial
            .powers()
            .map(|(variable, times)| (Self::variable(variable), times))
            .collect();
        let rest = self.quo(&Self::term(monomial, content.clone()));
        match rest.variables()[..] {
            [] => {}
            _ if is_plainly_irreducible(&rest) => factors.push((rest, 1)),
            [only] if rest.total_degree() < 64 => {
                let dense = rest.to_univariate(only).expect("there is one variable");
                for (factor, times) in dense.factor().1 {
                    factors.push((MPoly::from_univariate(&factor, only), times));
                }
            }
            _ => {
                for (part, times) in rest.square_free() {
                    factors.extend(split(&part).into_iter().map(|factor| (factor, times)));
                }
            }
        }

        factors.sort_by(|a, b| (a.0.total_degree(), &b.0).cmp(&(b.0.total_degree(), &a.0)));
        (content, factors)
    }
}

/// For a primitive polynomial that no variable divides. If it is `a*v + b`, a proper factor divides
/// both `a` and `b`, so there is none when either is a single term.
fn is_plainly_irreducible(poly: &MPoly) -> bool {
    poly.degrees()
        .powers()
        .filter(|&(_, degree)| degree == 1)
        .any(|(variable, _)| {
            let with_variable = poly
                .terms()
                .iter()
                .filter(|(monomial, _)| monomial.exponent(variable) == 1)
                .count();
            with_variable == 1 || with_variable + 1 == poly.terms().len()
        })
}

/// Values for some of the variables.
type Point = Vec<(usize, i64)>;

/// The irreducible factors of a primitive square-free polynomial that is not constant.
fn split(poly: &MPoly) -> Vec<MPoly> {
    let variables = poly.variables();
    if let [only] = variables[..] {
        let factors =
            irreducible_factors(&poly.to_univariate(only).expect("there is one variable"));
        return factors
            .iter()
            .map(|factor| MPoly::from_univariate(factor, only))
            .collect();
    }

    if is_plainly_irreducible(poly) && poly.monomial_content().is_one() {
        return vec![poly.clone()];
    }
    if let Some(content) = variables
        .iter()
        .map(|&variable| poly.content_in(variable))
        .find(|c| !c.is_constant())
    {
        return [split(&content), split(&poly.quo(&content))].concat();
    }
    if variables.iter().any(|&variable| poly.degree(variable) == 1) {
        return vec![poly.clone()];
    }
    split_by_lifting(poly, &variables)
}

/// For a square-free polynomial of degree 2 or more, and with no content, in every variable.
fn split_by_lifting(poly: &MPoly, variables: &[usize]) -> Vec<MPoly> {
    // The leading coefficient goes into both parts, so the simplest one is best.
    let cost = |&variable: &usize| {
        let leading = poly.leading_coefficient(variable);
        (
            leading.terms().len(),
            leading.total_degree(),
            poly.degree(variable),
        )
    };
    let main = variables
        .iter()
        .copied()
        .min_by_key(cost)
        .expect("the polynomial is not constant");
    let (point, mut images) = best_image(poly, main);
    if images.len() == 1 {
        return vec![poly.clone()];
    }

    let moved = |poly: &MPoly, direction: i64| {
        let shifts = point.iter().filter(|(_, value)| *value != 0);
        shifts.fold(poly.clone(), |poly, &(variable, value)| {
            poly.substitute(variable, &(MPoly::variable(variable) + direction * value))
        })
    };
    let (mut rest, mut found, mut subset) = (moved(poly, 1), Vec::new(), vec![0]);
    while 2 * subset.len() <= images.len() {
        let product = subset
            .iter()
            .fold(ZPoly::from_words(&[1]), |product, &index| {
                &product * &images[index]
            });
        if let Some(factor) = lift(&rest, main, &product)
            && let Some(cofactor) = rest.divide(&factor)
        {
            found.push(factor);
            rest = cofactor;
            remove_all(&mut images, &subset);
            subset = (0..subset.len()).collect();
        } else if !next_subset(&mut subset, images.len()) {
            subset = (0..=subset.len()).collect();
        }
    }

    found
        .iter()
        .chain([&rest])
        .map(|factor| moved(factor, -1).primitive())
        .collect()
}

/// Among a few points that keep the degree and leave the image square-free, the one with the fewest
/// factors. Early points have many zeros, which keep the moved polynomial sparse.
fn best_image(poly: &MPoly, main: usize) -> (Point, Vec<ZPoly>) {
    let others: Vec<usize> = poly
        .variables()
        .into_iter()
        .filter(|&variable| variable != main)
        .collect();
    let mut random = SplitMix(4);
    let images = (0u64..).filter_map(|round| {
        let reach = round.div_ceil(2);
        let mut draw = || {
            if random.below(round + 2) < 2 {
                0
            } else {
                random.below(2 * reach + 1) as i64 - reach as i64
            }
        };
        let point: Point = others.iter().map(|&variable| (variable, draw())).collect();
        let mut image = poly.clone();
        for &(variable, value) in point.iter().rev() {
            image = image.substitute(variable, &value.into());
        }

        let image = image.to_univariate(main)?.primitive();
        let is_good = image.degree() == poly.degree(main) as usize
            && image.gcd(&image.derivative()).degree() == 0;
        is_good.then(|| (point, irreducible_factors(&image)))
    });

    let mut best: Option<(Point, Vec<ZPoly>)> = None;
    for candidate in images.take(4) {
        if best
            .as_ref()
            .is_none_or(|best| candidate.1.len() < best.1.len())
        {
            best = Some(candidate);
        }
        if best.as_ref().is_some_and(|best| best.1.len() <= 2) {
            break;
        }
    }
    best.expect("a square-free polynomial has good points")
}

/// The total degree in the variables other than `main`.
fn grade(monomial: &Monomial, main: usize) -> usize {
    (monomial.degree() - u64::from(monomial.exponent(main))) as usize
}

/// The parts of each total degree in the variables other than `main`.
fn graded(poly: &MPoly, main: usize, length: usize) -> Vec<MPoly> {
    let mut parts = vec![Vec::new(); length];
    for term in poly.terms() {
        parts[grade(&term.0, main)].push(term.clone());
    }
    parts.into_iter().map(MPoly::from_terms).collect()
}

/// The only candidate for a factor of `poly` whose image at the origin is a multiple of `image`.
fn lift(poly: &MPoly, main: usize, image: &ZPoly) -> Option<MPoly> {
    let leading = poly.leading_coefficient(main);
    let target = poly * &leading;
    let length = target
        .terms()
        .iter()
        .map(|term| grade(&term.0, main))
        .max()?
        + 1;
    let (target, leading) = (
        graded(&target, main, length),
        graded(&leading, main, length),
    );

    // The two parts at the origin.
    let first = image
        .to_rational()
        .monic()
        .scale(leading[0].leading_number());
    let second = target[0].to_univariate(main)?.to_rational().quo(&first);
    let inverse = second.inverse_modulo(&first)?;
    let tops = [&first, &second].map(|dense| Monomial::power(main, dense.degree() as u32));
    let mut left = vec![MPoly::from_terms(whole_terms(
        &first,
        main,
        &Monomial::default(),
    )?)];
    let mut right = vec![MPoly::from_terms(whole_terms(
        &second,
        main,
        &Monomial::default(),
    )?)];

    for grade in 1..length {
        left.push(leading[grade].times_term(&tops[0], &Number::ONE));
        right.push(leading[grade].times_term(&tops[1], &Number::ONE));
        let mut error = target[grade].clone();
        for own in 0..=grade {
            error = error - &left[own] * &right[grade - own];
        }

        // Solves `own*second + other*first = column` for each monomial in the other variables.
        let mut corrections = [Vec::new(), Vec::new()];
        for (monomial, column) in columns(&error, main, poly.degree(main)) {
            let column = Poly::new(column);
            let own = (column.rem(&first) * &inverse).rem(&first);
            corrections[0].extend(whole_terms(&own, main, &monomial)?);
            let other = (column - own * &second).quo(&first);
            corrections[1].extend(whole_terms(&other, main, &monomial)?);
        }
        let [own, other] = corrections.map(MPoly::from_terms);
        (left[grade], right[grade]) = (&left[grade] + own, &right[grade] + other);
    }

    let factor = MPoly::from_terms(left.iter().flat_map(|part| part.terms().iter().cloned()));
    Some(factor.quo(&factor.content_in(main)))
}

/// For each monomial in the other variables, its coefficient as a dense polynomial in `main`.
fn columns(poly: &MPoly, main: usize, degree: u32) -> BTreeMap<Monomial, Vec<Number>> {
    let mut columns = BTreeMap::new();
    for (monomial, coefficient) in poly.terms() {
        let column = columns
            .entry(monomial.with(main, 0))
            .or_insert_with(|| vec![Number::ZERO; degree as usize + 1]);
        column[monomial.exponent(main) as usize] = coefficient.clone();
    }
    columns
}

/// The terms of `monomial` times a polynomial in `main`, unless a coefficient is a fraction.
fn whole_terms(
    dense: &Poly<Number>,
    main: usize,
    monomial: &Monomial,
) -> Option<Vec<(Monomial, Number)>> {
    let term = |(c, degree): (&Number, u32)| {
        c.is_integer()
            .then(|| (monomial.with(main, degree), c.clone()))
    };
    dense.coefficients().iter().zip(0..).map(term).collect()
}
