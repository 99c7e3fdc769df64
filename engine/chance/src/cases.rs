//! A value that depends on where its parameters lie: a sum of terms, each with its condition.

use axiom_algebra::{compare, is_zero, refine, simplify};
use axiom_core::{Expr, Func, Result, add, call, not, notes};
use axiom_solve::{RealSet, solve_real};

use crate::event::settled;

/// Each term counts where its condition holds.
pub type Cases = Vec<(Expr, Expr)>;

/// A function of one parameter, with one formula between each two rising breaks.
pub struct Pieces {
    pub parameter: Expr,
    /// Each break, with the value there.
    pub breaks: Vec<(Expr, Expr)>,
    pub formulas: Vec<Expr>,
}

/// The sum as one formula.
pub fn joined(cases: &Cases) -> Result<Expr> {
    let conditions = call(Func::And, cases.iter().map(|case| &case.0));
    let mut parameters = conditions.symbols().into_iter();
    if let Some(pieces) = parameters.find_map(|parameter| Pieces::new(cases, &parameter)) {
        return pieces.formula();
    }
    if let [(first, a), (second, b)] = &cases[..]
        && settled(&not(first)) == *second
    {
        return call(Func::Piecewise, [first, a, b]).defined();
    }
    let term = |(condition, value): &(Expr, Expr)| {
        call(Func::Piecewise, [condition, value, &Expr::zero()])
    };
    add(cases.iter().map(term)).defined()
}

impl Pieces {
    /// `None` unless the conditions are intervals of the parameter whose ends can be put in order.
    pub fn new(cases: &Cases, parameter: &Expr) -> Option<Self> {
        if parameter.is_integer() {
            return None;
        }
        let solve = |(condition, _): &(Expr, Expr)| {
            let (found, conditions, _) = notes::isolated(|| solve_real(condition, parameter));
            found
                .ok()
                .filter(|set| set.index.is_none() && conditions.is_empty())
        };
        let sets: Vec<RealSet> = cases.iter().map(solve).collect::<Option<_>>()?;

        let mut ends = vec![-Expr::infinity(), Expr::infinity()];
        let all_ends = sets
            .iter()
            .flat_map(|set| &set.spans)
            .flat_map(|span| [&span.low, &span.high]);
        for end in all_ends.filter(|end| !end.is_infinite()) {
            let orders: Vec<_> = ends[1..ends.len() - 1]
                .iter()
                .map(|known| compare(known, end))
                .collect::<Option<_>>()?;
            if !orders.iter().any(|order| order.is_eq()) {
                ends.insert(
                    1 + orders.iter().filter(|order| order.is_lt()).count(),
                    end.clone(),
                );
            }
        }

        // Even places are the ends, and odd ones the intervals between them.
        let place = |end: &Expr| {
            let found = ends.iter().position(|known| {
                known == end || compare(known, end).is_some_and(|order| order.is_eq())
            });
            2 * found.expect("each end was entered")
        };
        let sum_at = |at: usize| {
            let covers = |set: &RealSet| {
                set.spans.iter().any(|span| {
                    place(&span.low) + usize::from(!span.has_low) <= at
                        && at + usize::from(!span.has_high) <= place(&span.high)
                })
            };
            add(sets
                .iter()
                .zip(cases)
                .filter(|(set, _)| covers(set))
                .map(|(_, case)| case.1.clone()))
        };
        let at_break = |k: usize| (ends[k].clone(), sum_at(2 * k).subs(parameter, &ends[k]));
        Some(Self {
            parameter: parameter.clone(),
            breaks: (1..ends.len() - 1).map(at_break).collect(),
            formulas: (0..ends.len() - 1)
                .map(|k| simplify(&sum_at(2 * k + 1)))
                .collect(),
        })
    }

    /// The piecewise formula.
    pub fn formula(&self) -> Result<Expr> {
        let (z, mut parts) = (&self.parameter, Vec::new());
        for ((at, value), sides) in self.breaks.iter().zip(self.formulas.windows(2)) {
            let agrees = |side: &Expr| {
                value.is_undefined() || is_zero(&(side.subs(z, at) - value)) == Some(true)
            };
            let has_value = |side: &Expr| !side.subs(z, at).is_undefined();
            let below = call(Func::Less, [z, at]);
            if has_value(&sides[1]) && agrees(&sides[1]) {
                if sides[0] != sides[1] {
                    parts.extend([below, sides[0].clone()]);
                }
            } else if agrees(&sides[0]) {
                parts.extend([z.at_most(at), sides[0].clone()]);
            } else {
                parts.extend([
                    below,
                    sides[0].clone(),
                    call(Func::Equal, [z, at]),
                    value.clone(),
                ]);
            }
        }
        parts.extend(self.formulas.last().cloned());
        refine(&call(Func::Piecewise, parts))
    }
}
