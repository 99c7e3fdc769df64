//! Whether a condition on expressions has a solution.

use std::collections::VecDeque;

use axiom_core::Expr;

use crate::formula::{Formula, Signs};
use crate::lemmas::Lemmas;
use crate::point::Point;
use crate::polynomials::offset_from;
use crate::probe::small_point;
use crate::record::Step;
use crate::search::{Search, give_up};
use crate::translate::Translator;

/// How many relaxations branch and bound solves.
const MOST_BRANCHES: usize = 60;

/// The outcome of a search for a solution.
#[derive(Clone, Debug)]
pub enum Finding {
    /// There is none, for these reasons.
    Impossible(Vec<String>),
    /// A value for each variable. Unless the question was exact, it is only a candidate.
    Point(Vec<(Expr, Expr)>),
}

/// A condition, as a formula on polynomials.
pub struct Question {
    symbols: Vec<Expr>,
    translator: Translator,
    formula: Formula,
}

impl Question {
    /// `None` if the condition has a part that is not real. What is assumed of a variable's sign,
    /// and that it is whole, counts as part of the condition.
    pub fn new(condition: &Expr, lemmas: Lemmas) -> Option<Self> {
        let symbols = condition.symbols();
        let (translator, formula) = Translator::translate(condition, &symbols, lemmas)?;
        Some(Self {
            symbols,
            translator,
            formula,
        })
    }

    /// Whether the question is in real variables and has no transcendental part, so that it is
    /// decided if the budget suffices.
    pub fn is_semialgebraic(&self) -> bool {
        self.translator.is_exact && self.translator.integers.is_empty()
    }

    /// Whether it has a transcendental part.
    pub fn is_relaxed(&self) -> bool {
        !self.translator.is_exact
    }

    /// A solution with small coordinates: from the first `width` of a fixed list of values.
    pub fn probe(&self, width: usize) -> Option<Finding> {
        self.witness(small_point(&self.formula, width)?)
    }

    /// Decides the question, or stops the budget. `None` if a solution cannot be written down.
    pub fn decide(&self) -> Option<Finding> {
        let mut search = Search::default();
        if let Some(point) = self.branch_and_bound(&mut search) {
            return self.witness(point);
        }

        let kernels: Vec<String> = self.translator.kernels().map(Expr::to_string).collect();
        let relaxed = (!kernels.is_empty()).then(|| {
            let kernels = kernels.join(", ");
            format!("known bounds and identities are all that is used of {kernels}")
        });
        let reasons = search.record.explain(&self.translator);
        Some(Finding::Impossible(
            relaxed.into_iter().chain(reasons).collect(),
        ))
    }

    /// Where an integer gets a value `v` that is not whole, searches below and above `v`.
    fn branch_and_bound(&self, search: &mut Search) -> Option<Point> {
        let mut pending = VecDeque::from([self.formula.clone()]);
        for _ in 0..MOST_BRANCHES {
            let formula = pending.pop_front()?;
            let Some(mut point) = search.solve(formula.clone()) else {
                continue;
            };
            point.fill(formula.variables().into_iter().chain(0..self.symbols.len()));

            let mut integers = formula.variables();
            integers.retain(|variable| self.translator.integers.contains(variable));
            let mut floors = integers.into_iter().map(|x| (x, point.floor(x)));
            let Some((variable, (floor, _))) = floors.find(|(_, (_, is_whole))| !is_whole) else {
                return Some(point);
            };
            search.record.add(Step::Splits(1));
            for (bound, signs) in [
                (&floor + 1, Signs::NONNEGATIVE),
                (floor, Signs::NONPOSITIVE),
            ] {
                pending
                    .push_back(formula.and(Formula::sign(&offset_from(variable, &bound), signs)));
            }
        }
        if pending.is_empty() {
            return None;
        }
        give_up("branching on the integers does not end")
    }

    /// The values of the problem's own variables, once the whole formula is tested at the point.
    fn witness(&self, mut point: Point) -> Option<Finding> {
        point.fill(
            self.formula
                .variables()
                .into_iter()
                .chain(0..self.symbols.len()),
        );
        if point.satisfies(&self.formula) != Some(true) {
            return None;
        }
        let pair =
            |(variable, symbol): (usize, &Expr)| Some((symbol.clone(), point.value(variable)?));
        let pairs = self.symbols.iter().enumerate().map(pair);
        pairs.collect::<Option<_>>().map(Finding::Point)
    }
}
