//! Splits a system of equations into triangular ones, and each into its regular and singular parts.
//!
//! A set is triangular if each equation has a variable that none of the later ones has. Two
//! equations in one variable are reduced by pseudo-division, with a case for the divisor's leading
//! coefficient being zero. Where an equation's derivative in its variable is zero too, that is one
//! more equation, and so a smaller problem.
//!
//! Source: Wang, J. Symbolic Computation 16, 1993.

use axiom_poly::{Groebner, MPoly, TermOrder};

use super::Search;
use super::system::System;
use crate::formula::{Formula, Signs};
use crate::point::Point;
use crate::polynomials::{pseudo_divide, reductum};
use crate::record::Step;

/// An equation of a triangular set, and the variable that it determines.
pub(super) struct Link<'a> {
    pub equation: &'a MPoly,
    pub variable: usize,
}

impl Link<'_> {
    pub fn initial(&self) -> MPoly {
        self.equation.leading_coefficient(self.variable)
    }

    pub fn separant(&self) -> MPoly {
        self.equation.derivative(self.variable)
    }

    /// The system where the leading coefficient is zero.
    fn degenerate(&self, system: &System) -> Formula {
        let parts = [self.initial(), reductum(self.equation, self.variable)];
        let parts = parts.map(|part| Formula::sign(&part, Signs::ZERO));
        system.replacing(self.equation, Formula::all(parts))
    }
}

/// Refutes a system whose equations have no complex solution, or imply that something is zero which
/// may not be.
pub(super) fn by_ideal(system: &System) -> Option<Step> {
    let equations: Vec<MPoly> = system.equations().into_iter().cloned().collect();
    if equations.iter().all(|poly| poly.total_degree() == 1) {
        return None;
    }
    let basis = Groebner::new(&equations, TermOrder::GradedReverse);
    let open = (system.atoms.iter()).filter(|atom| atom.signs.is_within(Signs::NONZERO));
    let one = MPoly::one();
    let mut nonzero = open.flat_map(|atom| &atom.factors).chain([&one]);
    let member = nonzero.find(|poly| basis.reduce(poly).0.is_zero())?;
    Some(Step::Ideal(member.clone()))
}

impl Search {
    /// The equations that are triangular, the one to be solved last first, and the others.
    pub(super) fn triangular_part<'a>(
        &self,
        system: &'a System,
    ) -> (Vec<Link<'a>>, Vec<&'a MPoly>) {
        let (mut chain, mut rest) = (Vec::new(), system.equations());
        loop {
            let is_private = |link: &Link| {
                !self.is_parameter(link.variable)
                    && rest.iter().filter(|p| p.degree(link.variable) > 0).count() == 1
            };
            let Some(link) = links(&rest).filter(is_private).min_by_key(cost) else {
                return (chain, rest);
            };
            rest.retain(|poly| *poly != link.equation);
            chain.push(link);
        }
    }

    /// Solves a system of equations and strict inequalities.
    pub(super) fn solve_equations(&mut self, system: &System) -> Option<Point> {
        let (chain, rest) = self.triangular_part(system);
        if !rest.is_empty() {
            return self.divide(system, &rest);
        }
        if let Some(point) = self.over_open_cells(system, &chain) {
            return Some(point);
        }

        let mut regular = Formula::TRUE;
        for link in chain.iter().rev() {
            let degenerate = link.degenerate(system).and(regular.clone());
            regular = regular.and(Formula::sign(&link.initial(), Signs::NONZERO));
            let singular = regular.and(Formula::sign(&link.separant(), Signs::ZERO));
            if let Some(point) = self.solve_any([degenerate, system.formula.and(singular)]) {
                return Some(point);
            }
        }
        None
    }

    /// Lowers the degree of an equation, in the last variable that the equations share.
    fn divide(&mut self, system: &System, equations: &[&MPoly]) -> Option<Point> {
        let variables = equations.iter().flat_map(|poly| poly.variables());
        let variable = variables.filter(|&x| !self.is_parameter(x)).max()?;
        let mut sharing: Vec<Link> = links(equations).collect();
        sharing.retain(|link| link.variable == variable);
        sharing.sort_by_key(cost);
        let (divisor, dividend) = (&sharing[0], sharing[1].equation);

        let remainder = pseudo_divide(dividend, divisor.equation, variable).1;
        let generic = system.replacing(dividend, Formula::sign(&remainder, Signs::ZERO));
        let generic = generic.and(Formula::sign(&divisor.initial(), Signs::NONZERO));
        self.record.add(Step::Triangular);
        self.solve_any([generic, divisor.degenerate(system)])
    }
}

fn links<'a>(equations: &[&'a MPoly]) -> impl Iterator<Item = Link<'a>> {
    equations.iter().flat_map(|&equation| {
        let variables = equation.variables().into_iter();
        variables.map(move |variable| Link { equation, variable })
    })
}

fn cost(link: &Link) -> (u32, u64, usize) {
    (
        link.equation.degree(link.variable),
        link.initial().total_degree(),
        usize::MAX - link.variable,
    )
}
