//! Long sums and products that are taken term by term.

use axiom_algebra::{is_zero, simplify};
use axiom_core::{Expr, Number, add, budget, expand, notes};
use axiom_numeric::enclose;

use crate::expansion::{continued_fraction, convergents};

const MOST_PARTIAL_QUOTIENTS: usize = 40;

/// Joins items in a balanced tree, so that few of the operations are on large numbers.
pub struct BalancedTotal<T> {
    join: fn(T, T) -> T,
    count: u64,
    /// One for each set bit of the count, the largest first.
    partial: Vec<T>,
}

impl<T> BalancedTotal<T> {
    /// `join` must be associative.
    pub fn new(join: fn(T, T) -> T) -> Self {
        Self {
            join,
            count: 0,
            partial: Vec::new(),
        }
    }

    /// Takes the next term.
    pub fn push(&mut self, mut item: T) {
        for _ in 0..self.count.trailing_ones() {
            let earlier = self
                .partial
                .pop()
                .expect("one item is held for each set bit");
            item = (self.join)(earlier, item);
        }
        self.partial.push(item);
        self.count += 1;
    }

    /// `None` if there was no term.
    pub fn finish(self) -> Option<T> {
        self.partial.into_iter().rev().reduce(self.join)
    }
}

/// A constant total of irrational terms, with what telescopes cancelled.
pub fn telescoped(total: Expr) -> Expr {
    let attempt = |share, work: &dyn Fn() -> Option<Expr>| {
        notes::quietly(|| budget::attempt(share, work))
            .ok()
            .flatten()
    };
    let if_halved = |form: Expr| (2 * form.leaves() < total.leaves()).then_some(form);
    attempt(budget::TOTAL_AS_RATIONAL, &|| as_rational(&total))
        .or_else(|| {
            attempt(budget::TOTAL_TERM_BY_TERM, &|| {
                if_halved(expand(&add(total.terms().iter().map(simplify))))
            })
        })
        .or_else(|| attempt(budget::TOTAL_AS_A_WHOLE, &|| if_halved(simplify(&total))))
        .unwrap_or_else(|| total.clone())
}

/// A huge partial quotient suggests a rational, which is taken only once it is proved equal.
fn as_rational(total: &Expr) -> Option<Expr> {
    let value = Number::from(enclose(total, 256).ok()?.re.middle().to_rational()?);
    let terms = continued_fraction(&value.into(), MOST_PARTIAL_QUOTIENTS).ok()?;
    let huge = terms
        .iter()
        .skip(1)
        .position(|term| term.significant_bits() > 80);
    let length = huge.map_or(terms.len(), |index| index + 1);
    if length >= MOST_PARTIAL_QUOTIENTS {
        return None;
    }
    let (top, bottom) = convergents(terms.into_iter().take(length)).last()?;
    let guess = Expr::from(top) / Expr::from(bottom);
    (is_zero(&(total - &guess)) == Some(true)).then_some(guess)
}
