//! Polynomial systems over the rationals with finitely many solutions.
//!
//! Modulo a Gröbner basis, linear algebra gives the minimal polynomial of each unknown. Adding their square-free parts
//! makes the ideal radical (Seidenberg). Then a linear form that separates the solutions generates the quotient, and
//! each unknown is a polynomial in it (the shape lemma). Intervals match its values with the unknown's own roots.

use axiom_algebra::{Over, roots_of_irreducible};
use axiom_core::{Error, Expr, Number, Result, add, pow};
use axiom_numeric::enclose;
use axiom_poly::{Groebner, MPoly, Monomial, Poly, TermOrder, ZPoly, row_reduce};

/// The polynomials modulo an ideal, as a vector space with these monomials for a basis.
struct Quotient {
    basis: Groebner,
    monomials: Vec<Monomial>,
}

impl Quotient {
    fn new(polys: &[MPoly], count: usize) -> Option<Self> {
        let basis = Groebner::new(polys, TermOrder::GradedReverse);
        Some(Self {
            monomials: basis.standard_monomials(count)?,
            basis,
        })
    }

    /// The minimal polynomial of `form`. If that has full degree, also each of `others` as a polynomial in the form.
    fn in_powers_of(&self, form: &MPoly, others: &[MPoly]) -> (ZPoly, Vec<Poly<Number>>) {
        let size = self.monomials.len();
        let next = |(power, scale): &(MPoly, Number)| {
            let (reduced, factor) = self.basis.reduce(&(power * form));
            Some((reduced, scale * factor))
        };
        let powers = std::iter::successors(Some((MPoly::one(), Number::ONE)), next).take(size + 1);
        let columns: Vec<_> = powers
            .chain(others.iter().map(|other| self.basis.reduce(other)))
            .collect();
        let entry = |(poly, scale): &(MPoly, Number), monomial: &Monomial| {
            poly.terms()
                .iter()
                .find(|term| term.0 == *monomial)
                .map_or(Number::ZERO, |term| &term.1 * scale)
        };

        let mut rows: Vec<Vec<Number>> = self
            .monomials
            .iter()
            .map(|monomial| {
                columns
                    .iter()
                    .map(|column| entry(column, monomial))
                    .collect()
            })
            .collect();
        let degree = row_reduce(&mut rows, size + 1).len();

        let combination = |column: usize| {
            Poly::new(
                rows[..degree]
                    .iter()
                    .map(|row| row[column].clone())
                    .collect(),
            )
        };
        let minimal =
            ZPoly::from_rational(&(Poly::monomial(Number::ONE, degree) - combination(degree)));
        (
            minimal,
            (size + 1..columns.len()).map(combination).collect(),
        )
    }
}

fn roots(poly: &ZPoly, over: Over) -> Result<Vec<Expr>> {
    let factors = poly.factor().1;
    Ok(factors
        .iter()
        .map(|(factor, _)| roots_of_irreducible(factor, over))
        .collect::<Result<Vec<_>>>()?
        .concat())
}

/// The solutions in the first `count` variables, or `None` if there are infinitely many complex ones.
pub(super) fn solutions(
    polys: &[MPoly],
    count: usize,
    over: Over,
) -> Result<Option<Vec<Vec<Expr>>>> {
    let Some(mut quotient) = Quotient::new(polys, count) else {
        return Ok(None);
    };
    if quotient.monomials.is_empty() {
        return Ok(Some(Vec::new()));
    }

    let variables: Vec<MPoly> = (0..count).map(MPoly::variable).collect();
    let minimal: Vec<ZPoly> = variables
        .iter()
        .map(|variable| quotient.in_powers_of(variable, &[]).0)
        .collect();
    let simple: Vec<ZPoly> = minimal
        .iter()
        .map(|poly| {
            poly.divide(&poly.gcd(&poly.derivative()))
                .expect("a gcd divides")
        })
        .collect();
    if simple != minimal {
        let extra = simple
            .iter()
            .enumerate()
            .map(|(index, poly)| MPoly::from_univariate(poly, index));
        let polys: Vec<MPoly> = quotient.basis.polynomials().cloned().chain(extra).collect();
        quotient = Quotient::new(&polys, count).expect("a larger ideal has no more solutions");
    }

    let form = |weight: i64| {
        variables
            .iter()
            .fold(MPoly::zero(), |form, variable| form * weight + variable)
    };

    let mut shapes = (0..).map(|weight| quotient.in_powers_of(&form(weight), &variables));
    let (separating, coordinates) = shapes
        .find(|shape| shape.0.degree() == quotient.monomials.len())
        .expect("most forms separate");
    let choices = simple
        .iter()
        .map(|poly| roots(poly, over))
        .collect::<Result<Vec<_>>>()?;

    let matching = |coordinate: &Poly<Number>, root: &Expr, choices: &[Expr]| {
        let value = add(coordinate
            .coefficients()
            .iter()
            .zip(0i64..)
            .map(|(c, k)| Expr::from(c) * pow(root, k)));
        let found = [192, 1024, 8192].into_iter().find_map(|bits| {
            let value = enclose(&value, bits).ok()?;
            let mut near = choices
                .iter()
                .filter(|choice| enclose(choice, bits).is_ok_and(|own| own.overlaps(&value)));
            near.next().filter(|_| near.next().is_none()).cloned()
        });
        found.ok_or_else(|| Error::unsolved("the solutions could not be told apart"))
    };

    let solution = |root: &Expr| {
        coordinates
            .iter()
            .zip(&choices)
            .map(|(poly, choices)| matching(poly, root, choices))
            .collect()
    };
    roots(&separating, over)?
        .iter()
        .map(solution)
        .collect::<Result<_>>()
        .map(Some)
}
