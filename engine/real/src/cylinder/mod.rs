//! Cylindrical algebraic decomposition, which describes a region and eliminates quantifiers.
//!
//! The polynomials are projected one variable at a time, so that over each cell of the lower space
//! their roots are continuous and never cross. A sample of each cell then shows the truth on all of
//! it. For `y^2 < x` the projection is `x`; over `x = 1` the roots are -1 and 1, and the condition
//! holds between them, so the region is `x > 0 and -sqrt(x) < y < sqrt(x)`.
//!
//! Sources: Collins, LNCS 33, 1975. The projection is Lazard's, proved by McCallum, Parusiński and
//! Paunescu, J. Symbolic Computation 92, 2019.

mod bound;
mod pieces;
mod shape;

use std::collections::{BTreeMap, BTreeSet};

use axiom_core::Expr;
use axiom_poly::{MPoly, Monomial};

use crate::formula::Formula;
use crate::lemmas::Lemmas;
use crate::point::{Point, Root, Section, sector_samples};
use crate::polynomials::{irreducible_factors, reductum};
use crate::search::{elimination_cost, projections};
use crate::translate::Translator;
use bound::Bound;
use shape::Shape;

pub use pieces::Limits;

/// The condition on the `free` variables under which the others have values that meet `condition`.
/// It bounds each by those before it. `None` unless the condition is algebraic and real.
pub fn describe(condition: &Expr, free: &[Expr]) -> Option<Expr> {
    decompose(condition, free, |cell, polys, names| {
        Shape::of(&cell).condition(0, polys, names)
    })
}

/// The opposite of [`describe`], in the same form.
pub fn describe_complement(condition: &Expr, free: &[Expr]) -> Option<Expr> {
    decompose(condition, free, |cell, polys, names| {
        Shape::of(&cell.complement()).condition(0, polys, names)
    })
}

/// Disjoint cells that make up a region, but for a set of measure zero.
pub fn open_cells(condition: &Expr, variables: &[Expr]) -> Option<Vec<Limits>> {
    decompose(condition, variables, |cell, polys, names| {
        pieces::pieces(&cell, 0, polys, names)
    })
}

/// Builds the cells, and hands them to `read` with the polynomials of each free variable.
fn decompose<T>(
    condition: &Expr,
    free: &[Expr],
    read: impl FnOnce(Cell, &[&[MPoly]], &Translator) -> Option<T>,
) -> Option<T> {
    let mut symbols = free.to_vec();
    symbols.extend(
        condition
            .symbols()
            .into_iter()
            .filter(|x| !free.contains(x)),
    );
    let (translator, formula) = Translator::translate(condition, &symbols, Lemmas::Basic)?;
    if !translator.is_exact || !translator.integers.is_empty() {
        return None;
    }

    let formula = without_linear_equations(formula, free.len());
    let decomposition = Decomposition {
        levels: project(&formula, free.len()),
        formula,
        free: free.len(),
    };
    let cell = decomposition.cell(0, &mut Point::default());
    let polys: Vec<&[MPoly]> = decomposition.levels.iter().map(|l| &l.polys[..]).collect();
    read(cell, &polys[..free.len()], &translator)
}

/// Eliminates each quantified variable that an equation gives as a polynomial in the others.
fn without_linear_equations(mut formula: Formula, free: usize) -> Formula {
    loop {
        let mut equations = formula.conjuncts().iter().filter_map(|part| match part {
            Formula::Atom(atom) => atom.as_equation(),
            _ => None,
        });
        let Some((equation, variable)) = equations.find_map(|poly| {
            let is_solved = |&x: &usize| {
                x >= free && poly.degree(x) == 1 && poly.leading_coefficient(x).is_constant()
            };
            Some((poly, poly.variables().into_iter().find(is_solved)?))
        }) else {
            return formula;
        };
        let slope = equation.leading_coefficient(variable);
        formula = formula.substitute(variable, &-reductum(equation, variable), &slope);
    }
}

/// A variable, and the irreducible polynomials in which it is the last.
struct Level {
    variable: usize,
    polys: Vec<MPoly>,
}

/// The free variables in their order, and then the quantified ones.
fn project(formula: &Formula, free: usize) -> Vec<Level> {
    let (mut polys, mut left) = (formula.polynomials(), formula.variables());
    left.extend(0..free);
    let mut levels = Vec::new();
    while let Some(&last) = left.last() {
        let quantified = left.range(free..).copied();
        let variable = quantified
            .min_by_key(|&x| elimination_cost(&polys, x))
            .unwrap_or(last);
        left.remove(&variable);

        let own: Vec<MPoly> = polys.extract_if(.., |p| p.degree(variable) > 0).collect();
        let mut images: BTreeSet<MPoly> = projections(&own, variable).collect();
        for poly in &own {
            let coefficients = poly.sparse_coefficients(variable);
            images.extend(coefficients.values().next().cloned());
            // The formula for a root depends on the degree, which must not vary on a cell.
            let leading = coefficients
                .into_values()
                .rev()
                .take_while(|c| !c.is_constant());
            images.extend(leading.filter(|_| variable < free));
        }
        polys.extend(images.iter().flat_map(irreducible_factors));
        levels.push(Level {
            variable,
            polys: own,
        });
    }
    levels.reverse();
    levels
}

/// The truth of the condition on a cell and the cylinder above it.
enum Cell {
    Uniform(bool),
    Stack {
        /// Sectors and sections in turn, from left to right.
        cells: Vec<Cell>,
        /// For each section, the ways to name it.
        bounds: Vec<Vec<Bound>>,
    },
}

impl Cell {
    fn complement(self) -> Self {
        match self {
            Self::Uniform(truth) => Self::Uniform(!truth),
            Self::Stack { cells, bounds } => Self::Stack {
                cells: cells.into_iter().map(Self::complement).collect(),
                bounds,
            },
        }
    }
}

struct Decomposition {
    formula: Formula,
    levels: Vec<Level>,
    free: usize,
}

impl Decomposition {
    fn cell(&self, depth: usize, point: &mut Point) -> Cell {
        if let Some(truth) = point.satisfies(&self.formula) {
            return Cell::Uniform(truth);
        }
        let level = &self.levels[depth];
        let residues: Vec<MPoly> = (level.polys.iter())
            .map(|p| self.residue(p, depth, point))
            .collect();
        let sections = point.sections(&residues, level.variable);
        let bounds = (depth < self.free).then(|| bound::names(level, &sections, point));

        let mut cells = samples(sections, level.variable).map(|sample| {
            point.push(sample);
            let cell = self.cell(depth + 1, point);
            point.pop();
            cell
        });
        let Some(bounds) = bounds else {
            return Cell::Uniform(cells.any(|cell| matches!(cell, Cell::Uniform(true))));
        };
        let cells = cells.collect();
        Cell::Stack { cells, bounds }
    }

    /// Lazard's evaluation: where a polynomial vanishes on the whole line, the first derivative that
    /// does not takes its place.
    fn residue(&self, poly: &MPoly, depth: usize, point: &mut Point) -> MPoly {
        let mut poly = poly.clone();
        if !point.trimmed(&poly, self.levels[depth].variable).is_zero() {
            return poly;
        }
        for fixed in 1..=depth {
            let variables: Vec<usize> = self.levels[..fixed].iter().map(|l| l.variable).collect();
            while coefficients_over(&poly, &variables).all(|part| point.sign(&part).is_eq()) {
                poly = poly.derivative(variables[fixed - 1]);
            }
        }
        poly
    }
}

/// The coefficients of `poly` as a polynomial in all but these variables.
fn coefficients_over(poly: &MPoly, variables: &[usize]) -> impl Iterator<Item = MPoly> + use<> {
    let mut parts = BTreeMap::<Monomial, Vec<_>>::new();
    for (monomial, coefficient) in poly.terms() {
        let outer = variables
            .iter()
            .fold(monomial.clone(), |m, &x| m.with(x, 0));
        let inner = monomial.divide(&outer).expect("a part of it");
        parts
            .entry(outer)
            .or_default()
            .push((inner, coefficient.clone()));
    }
    parts.into_values().map(MPoly::from_terms)
}

/// A sample of each sector and section, from left to right.
fn samples(sections: Vec<Section>, variable: usize) -> impl Iterator<Item = Root> {
    let sectors = sector_samples(&sections).into_iter();
    let mut roots = sections.into_iter().map(|section| section.root);
    sectors.flat_map(move |value| {
        [Root::rational(variable, value)]
            .into_iter()
            .chain(roots.next())
    })
}
