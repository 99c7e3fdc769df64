//! Repeatable sample points that respect what is assumed of each variable. A sample can refute; it
//! never proves.

use axiom_core::{Expr, Facts, Number, notes};

use crate::Evaluator;

/// An iterator over points, each of which gives every variable a rational value.
pub struct Sampler {
    symbols: Vec<Expr>,
    assumptions: Vec<Expr>,
    state: u64,
    drawn: u64,
}

impl Sampler {
    /// Samples these variables, and those of the current assumptions.
    pub fn new(mut symbols: Vec<Expr>) -> Self {
        let assumptions = notes::assumptions();
        symbols.extend(assumptions.iter().flat_map(Expr::symbols));
        symbols.sort();
        symbols.dedup();
        Self {
            symbols,
            assumptions,
            state: 0x2545_f491_4f6c_dd1d,
            drawn: 0,
        }
    }

    /// A step of Knuth's 64-bit linear congruential generator, keeping the high bits.
    fn below(&mut self, bound: i64) -> i64 {
        self.state = self
            .state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as i64 % bound
    }

    /// The first point is all positive and the second all negative. Sizes vary, and avoid simple
    /// fractions.
    fn value(&mut self, facts: Facts) -> Number {
        let scale =
            [1, 1, 3, 3, 10, 10, 1, 3, 100, 1, 1, 10, 3, 1, 3, 10_000][self.drawn as usize % 16];
        let size = if facts.implies(Facts::INTEGER) {
            Number::from(1 + self.below(4 * scale.min(100) + 3))
        } else {
            Number::ratio((41 + 2 * self.below(490)) * scale, 1024)
        };
        let negative = if self.drawn < 2 {
            self.drawn == 1
        } else {
            self.below(2) == 1
        };
        if facts.implies(Facts::NONPOSITIVE) || negative && !facts.implies(Facts::NONNEGATIVE) {
            -size
        } else {
            size
        }
    }
}

/// Ends when the assumptions reject many points in a row.
impl Iterator for Sampler {
    type Item = Vec<(Expr, Number)>;

    fn next(&mut self) -> Option<Self::Item> {
        (0..200).find_map(|_| {
            let point: Vec<_> = (0..self.symbols.len())
                .map(|at| {
                    (
                        self.symbols[at].clone(),
                        self.value(self.symbols[at].facts()),
                    )
                })
                .collect();
            self.drawn += 1;
            let holds =
                |assumption: &Expr| Evaluator::real(64).at(&point).holds(assumption) == Some(true);
            self.assumptions.iter().all(holds).then_some(point)
        })
    }
}
