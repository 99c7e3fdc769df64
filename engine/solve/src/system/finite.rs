//! Polynomial systems over the rationals with finitely many solutions.
//!
//! Modulo a Gröbner basis, linear algebra gives the minimal polynomial of each unknown. Adding
//! their square-free parts makes the ideal radical (Seidenberg). Then a linear form that separates
//! the solutions generates the quotient, and each unknown is a polynomial in it (the shape lemma).
//! Intervals match its values with the unknown's own roots.

use std::sync::Arc;

use axiom_algebra::{Over, Ring, roots_of_irreducible};
use axiom_core::{Bounds, Computable, Error, Expr, Kind, Number, Result, add, budget, pow};
use axiom_numeric::enclose;
use axiom_poly::{Groebner, MPoly, Monomial, Poly, TermOrder, ZPoly, row_reduce};

use crate::implicit::computed_as;

/// The value of the separating form at one solution, known by its minimal polynomial.
struct PrimitiveElement {
    minimal: Poly<Number>,
}

/// A coordinate with no closed form, which remembers how it is related to the others.
struct Coordinate {
    number: Arc<dyn Computable>,
    /// Shared by the coordinates of one solution, and by no others.
    primitive: Arc<PrimitiveElement>,
    /// The number as a polynomial in the primitive element.
    shape: Poly<Number>,
}

impl Computable for Coordinate {
    fn enclose(&self, bits: u32) -> Option<Bounds> {
        self.number.enclose(bits)
    }

    fn identity(&self) -> &str {
        self.number.identity()
    }

    fn is_real(&self) -> bool {
        self.number.is_real()
    }

    fn defining_polynomial(&self) -> Option<&[rug::Integer]> {
        self.number.defining_polynomial()
    }
}

/// True only for a rational function of the coordinates of one solution whose numerator is zero
/// modulo the minimal polynomial of their primitive element.
pub(crate) fn vanishes_at_solution(value: &Expr) -> bool {
    let nodes = value.find_all(|node| computed_as::<Coordinate>(node).is_some());
    let coordinates: Vec<&Coordinate> = nodes.iter().filter_map(computed_as).collect();
    let Some(primitive) = coordinates.first().map(|first| &first.primitive) else {
        return false;
    };
    if !coordinates
        .iter()
        .all(|other| Arc::ptr_eq(&other.primitive, primitive))
    {
        return false;
    }
    let mut ring = Ring::with_generators(nodes.clone());
    let Some(fraction) = ring
        .convert(value)
        .filter(|_| ring.generators().len() == nodes.len())
    else {
        return false;
    };

    let mut total = Poly::new(Vec::new());
    for (monomial, coefficient) in fraction.numerator().terms() {
        let mut term = Poly::new(vec![coefficient.clone()]);
        for (position, coordinate) in coordinates.iter().enumerate() {
            for _ in 0..monomial.exponent(position) {
                budget::charge(10);
                term = (&term * &coordinate.shape).rem(&primitive.minimal);
            }
        }
        total = total + term;
    }
    total.is_zero()
}

/// The solutions of a system that has finitely many.
#[derive(Default)]
pub(super) struct Finite {
    pub points: Vec<Vec<Expr>>,
    /// Whether some were left out because they are not real.
    pub omits_complex: bool,
}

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

    /// The minimal polynomial of `form`. If that has full degree, also each of `others` as a
    /// polynomial in the form.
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

/// The solutions in the first `count` variables, or `None` if there are infinitely many complex
/// ones.
pub(super) fn solutions(polys: &[MPoly], count: usize, over: Over) -> Result<Option<Finite>> {
    let Some(mut quotient) = Quotient::new(polys, count) else {
        return Ok(None);
    };
    if quotient.monomials.is_empty() {
        return Ok(Some(Finite::default()));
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

    let mut points = Vec::new();
    for (factor, _) in separating.factor().1 {
        let minimal = Poly::new(
            factor
                .coefficients()
                .iter()
                .cloned()
                .map(Number::from)
                .collect(),
        );
        for root in roots_of_irreducible(&factor, over)? {
            let primitive = Arc::new(PrimitiveElement {
                minimal: minimal.clone(),
            });
            let coordinate = |(shape, choices): (&Poly<Number>, &Vec<Expr>)| {
                let value = matching(shape, &root, choices)?;
                let Kind::Computed(number) = value.kind() else {
                    return Ok(value);
                };
                Ok(Expr::computed(Coordinate {
                    number: number.clone(),
                    primitive: primitive.clone(),
                    shape: shape.rem(&minimal),
                }))
            };
            points.push(
                coordinates
                    .iter()
                    .zip(&choices)
                    .map(coordinate)
                    .collect::<Result<_>>()?,
            );
        }
    }
    Ok(Some(Finite {
        omits_complex: points.len() < separating.degree(),
        points,
    }))
}
