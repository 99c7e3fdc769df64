//! What a refutation rested on, and the words for it.

use std::collections::BTreeSet;

use axiom_core::{Expr, Number, add, pow};
use axiom_poly::MPoly;

use crate::translate::Translator;

/// A certificate with more nodes than this is described, and not shown.
const LONGEST_SHOWN: usize = 300;
const MOST_CERTIFICATES: usize = 4;

/// One step of a search.
#[derive(Clone, PartialEq)]
pub(crate) enum Step {
    /// An equation was solved for this variable.
    Substitution(usize),
    /// The lower bounds of this variable were compared with its upper bounds.
    Bounds(usize),
    /// A variable was scaled to 1, -1 or 0.
    Scaling,
    /// Equations were reduced by each other.
    Triangular,
    /// This polynomial is in the ideal of the equations.
    Ideal(MPoly),
    /// Difference substitution succeeded, with this many images.
    Differences(usize),
    /// The polynomial is the sum of these multiples of squares.
    Squares(MPoly, Vec<(Number, MPoly)>),
    /// This many distinctions of cases.
    Splits(usize),
    /// This many cells held no solution.
    Cells(usize),
}

#[derive(Default)]
pub(crate) struct Record {
    steps: Vec<Step>,
    splits: usize,
    cells: usize,
}

impl Record {
    pub fn add(&mut self, step: Step) {
        match step {
            Step::Splits(count) => self.splits += count,
            Step::Cells(count) => self.cells += count,
            _ if self.steps.contains(&step) => {}
            _ => self.steps.push(step),
        }
    }

    pub fn include(&mut self, other: Record) {
        self.splits += other.splits;
        self.cells += other.cells;
        other.steps.into_iter().for_each(|step| self.add(step));
    }

    /// A sentence for each kind of step.
    pub fn explain(&self, names: &Translator) -> Vec<String> {
        let (mut solved, mut bounded, mut others) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for step in &self.steps {
            match step {
                Step::Substitution(x) => solved.extend([names.name(*x).to_string()]),
                Step::Bounds(x) => bounded.extend([names.name(*x).to_string()]),
                _ if others.len() < MOST_CERTIFICATES => others.extend(sentence(step, names)),
                _ => {}
            }
        }

        let list = |names: BTreeSet<String>| Vec::from_iter(names).join(", ");
        let mut sentences = Vec::new();
        if self.splits > 0 {
            sentences.push("the problem splits into cases by signs and alternatives".into());
        }
        if !solved.is_empty() {
            sentences.push(format!("the equations eliminate {}", list(solved)));
        }
        if !bounded.is_empty() {
            sentences.push(format!("comparing bounds eliminates {}", list(bounded)));
        }
        let is_settled = !others.is_empty();
        sentences.extend(others);
        if self.cells > 0 {
            sentences.push(format!(
                "a cylindrical decomposition has {} cells, each of constant signs, and an exact \
                 sample of each is no counterexample",
                self.cells
            ));
        } else if !is_settled {
            sentences.push("the signs of the factors settle it".into());
        }
        sentences
    }
}

fn sentence(step: &Step, names: &Translator) -> Option<String> {
    Some(match step {
        Step::Scaling => "the problem is homogeneous, so one variable is scaled to 1".into(),
        Step::Triangular => "the equations are reduced to a triangular set".into(),
        Step::Ideal(member) if member.is_constant() => {
            "a Gröbner basis shows that the equations have no common solution".into()
        }
        Step::Ideal(member) => match names.expression(member) {
            long if long.size() > LONGEST_SHOWN => {
                "the difference reduces to 0 by a Gröbner basis of the equations".into()
            }
            short => format!("{short} reduces to 0 by a Gröbner basis of the equations"),
        },
        Step::Differences(orders) => format!(
            "with the variables in order and written by their differences, no coefficient is \
             negative ({orders} distinct {})",
            if *orders == 1 { "order" } else { "orders" }
        ),
        Step::Squares(goal, squares) => {
            let square = |(weight, base): &(Number, MPoly)| {
                Expr::from(weight) * pow(names.expression(base), 2)
            };
            let (goal, sum) = (names.expression(goal), add(squares.iter().map(square)));
            if goal.size() + sum.size() > LONGEST_SHOWN {
                let count = squares.len();
                format!("the difference is a sum of {count} squares, checked by multiplying out")
            } else {
                format!("{goal} = {sum}, a sum of squares")
            }
        }
        _ => return None,
    })
}
