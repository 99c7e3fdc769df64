//! Searches the open cells of a cylindrical decomposition, with the roots of a triangular set above
//! them.
//!
//! A solution at which the equations' derivatives are not zero goes on over an open set of the free
//! variables, and so lies over an open cell. Each inequality is replaced by its norm, the product
//! over all roots, which holds only the free variables. Those are projected one at a time by leading
//! coefficients, discriminants and resultants, and a rational sample is taken in each sector.
//!
//! For `x^2 + y^2 < 1, x*y > 1` the projections are `x`, `x^2 - 1` and `x^4 - x^2 + 1`. Over
//! `x = -2, -1/2, 1/2, 2` no sector of `y` meets both, so there is no solution.
//!
//! Sources: McCallum, Computer Journal 36, 1993. Yang and Xia, ASCM 2000, for the radicals.

use std::collections::BTreeSet;

use axiom_poly::MPoly;

use super::system::System;
use super::triangular::Link;
use super::{Search, give_up};
use crate::formula::{Atom, Signs};
use crate::point::{Point, Root, sector_samples};
use crate::polynomials::{as_variable, irreducible_factors};
use crate::record::Step;

/// One variable of the decomposition.
struct Level<'a> {
    variable: usize,
    /// The polynomials that cut its line.
    polys: Vec<MPoly>,
    /// Whether it takes their roots, and not the sectors between them.
    is_determined: bool,
    /// The inequalities whose last variable it is.
    checks: Vec<&'a Atom>,
}

impl Search {
    /// A solution, if the system has one where the chain is regular.
    pub(super) fn over_open_cells(&mut self, system: &System, chain: &[Link]) -> Option<Point> {
        let mut free = system.formula.variables();
        free.retain(|&x| chain.iter().all(|link| link.variable != x));
        let norms = if free.is_empty() {
            BTreeSet::new()
        } else {
            norms_of_system(system, chain)
        };
        let mut levels = self.project(system, norms, free);
        if let Some(parameter) = self.parameter {
            let lowest = levels.into_iter().filter(|l| l.variable == parameter);
            self.boundaries.extend(lowest.flat_map(|level| level.polys));
            return None;
        }

        levels.extend(chain.iter().rev().map(|link| Level {
            variable: link.variable,
            polys: vec![link.equation.clone()],
            is_determined: true,
            checks: Vec::new(),
        }));
        for atom in system.atoms.iter().filter(|atom| atom.signs != Signs::ZERO) {
            let last = levels.iter_mut().rfind(|l| atom.contains(l.variable))?;
            last.checks.push(atom);
        }

        let (mut point, mut cells) = (Point::default(), 0);
        if lift(&levels, &mut point, &mut cells) {
            return Some(point);
        }
        self.record.add(Step::Cells(cells));
        None
    }

    /// The levels of the free variables, the first to be given a value first.
    fn project<'a>(
        &self,
        system: &System,
        mut polys: BTreeSet<MPoly>,
        mut free: BTreeSet<usize>,
    ) -> Vec<Level<'a>> {
        let mut levels = Vec::new();
        loop {
            // What has no zero where the variables have their signs cuts nothing there.
            polys.retain(|p| as_variable(p).is_some() || !system.known.by_terms(p).is_strict());
            let rank = |&x: &usize| (self.is_parameter(x), elimination_cost(&polys, x));
            let Some(variable) = free.iter().copied().min_by_key(rank) else {
                break;
            };
            free.remove(&variable);

            let own: Vec<MPoly> = polys.extract_if(.., |p| p.degree(variable) > 0).collect();
            for image in projections(&own, variable) {
                // In the last variable only the roots matter, and factoring would cost the most.
                match free.len() {
                    1 if image.total_degree() > 1 => polys.extend([image.primitive()]),
                    _ => polys.extend(irreducible_factors(&image)),
                }
            }
            levels.push(Level {
                variable,
                polys: own,
                is_determined: false,
                checks: Vec::new(),
            });
        }
        levels.reverse();
        levels
    }
}

/// Brown's measure: the degree, then the degree of the terms that hold it, then their number.
pub(crate) fn elimination_cost(polys: &BTreeSet<MPoly>, variable: usize) -> (u32, u64, usize) {
    let terms = polys.iter().flat_map(MPoly::terms);
    let monomials = terms
        .map(|term| &term.0)
        .filter(|m| m.exponent(variable) > 0);
    monomials.fold((0, 0, 0), |(degree, total, count), monomial| {
        (
            degree.max(monomial.exponent(variable)),
            total.max(monomial.degree()),
            count + 1,
        )
    })
}

/// The leading coefficients, discriminants and resultants of irreducible polynomials.
pub(crate) fn projections(polys: &[MPoly], variable: usize) -> impl Iterator<Item = MPoly> {
    let polys = if polys.iter().all(|p| p.variables() == [variable]) {
        &[]
    } else {
        polys
    };
    polys.iter().enumerate().flat_map(move |(index, poly)| {
        let discriminant = (poly.degree(variable) > 1).then(|| poly.discriminant(variable));
        let resultants = polys[..index]
            .iter()
            .map(move |p| poly.resultant(p, variable));
        let leading = poly.leading_coefficient(variable);
        [leading].into_iter().chain(discriminant).chain(resultants)
    })
}

/// Polynomials in the free variables. Where none is zero, the roots of the chain are continuous,
/// and no inequality changes sign on one.
fn norms_of_system(system: &System, chain: &[Link]) -> BTreeSet<MPoly> {
    let mut norms = BTreeSet::new();
    for link in chain {
        let Some(found) = norm_factors(&link.initial(), chain) else {
            give_up("an equation is degenerate on a whole branch of the others");
        };
        norms.extend(found);
    }

    let inequalities = system.atoms.iter().filter(|atom| atom.signs != Signs::ZERO);
    let watched = inequalities.flat_map(|atom| atom.factors.clone());
    for poly in BTreeSet::from_iter(watched.chain(chain.iter().map(Link::separant))) {
        norms.extend(norm_factors(&poly, chain).unwrap_or_else(|| nonzero_norm(&poly, chain)));
    }
    norms
}

/// The irreducible factors of the norm, or `None` if it is zero.
fn norm_factors(poly: &MPoly, chain: &[Link]) -> Option<BTreeSet<MPoly>> {
    let mut factors = BTreeSet::from_iter(irreducible_factors(poly));
    for link in chain {
        let is_bound = |poly: &MPoly| poly.degree(link.variable) > 0;
        for factor in Vec::from_iter(factors.extract_if(.., is_bound)) {
            if factor == *link.equation {
                return None;
            }
            let resultant = link.equation.resultant(&factor, link.variable);
            factors.extend(irreducible_factors(&resultant));
        }
    }
    Some(factors)
}

/// The factors of the product of those conjugates that are not zero throughout: the lowest
/// coefficient in the norm of `t - poly`.
fn nonzero_norm(poly: &MPoly, chain: &[Link]) -> BTreeSet<MPoly> {
    let counts = chain.iter().map(|link| link.equation.variable_count());
    let t = counts.fold(poly.variable_count(), usize::max);
    let mut norm = MPoly::variable(t) - poly;
    for link in chain {
        if norm.degree(link.variable) > 0 {
            norm = link.equation.resultant(&norm, link.variable).primitive();
        }
    }
    let Some((_, lowest)) = norm.sparse_coefficients(t).pop_first() else {
        give_up("an equation is degenerate on a whole branch of the others");
    };
    irreducible_factors(&lowest).into_iter().collect()
}

/// Extends the point to a solution. `cells` counts those that are rejected.
fn lift(levels: &[Level], point: &mut Point, cells: &mut usize) -> bool {
    let Some((level, higher)) = levels.split_first() else {
        return true;
    };
    let candidates = if level.is_determined {
        point.roots(&level.polys[0], level.variable)
    } else {
        let mut samples = sector_samples(&point.sections(&level.polys, level.variable));
        samples.sort_by_key(|sample| (sample.bits(), sample.is_negative()));
        let root = |sample| Root::rational(level.variable, sample);
        samples.into_iter().map(root).collect()
    };

    *cells += usize::from(candidates.is_empty());
    for candidate in candidates {
        point.push(candidate);
        if !level.checks.iter().all(|atom| point.meets(atom)) {
            *cells += 1;
        } else if lift(higher, point, cells) {
            return true;
        }
        point.pop();
    }
    false
}
