//! Sets of real numbers, as unions of points and intervals.

use axiom_core::{Expr, Func, call};

/// An interval or a point. A point has equal, closed ends, and an infinite end is open.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub low: Expr,
    pub high: Expr,
    pub has_low: bool,
    pub has_high: bool,
}

/// Disjoint spans, rising where they can be ordered.
#[derive(Clone, Debug, Default)]
pub struct RealSet {
    pub spans: Vec<Span>,
    /// A variable in the ends that runs over the integers, if the set repeats.
    pub index: Option<Expr>,
}

impl Span {
    /// The span that holds only `value`.
    pub fn point(value: Expr) -> Self {
        Self::closed(value.clone(), value)
    }

    /// Holds those of its ends that are finite.
    pub fn closed(low: Expr, high: Expr) -> Self {
        Self {
            has_low: !low.is_infinite(),
            has_high: !high.is_infinite(),
            low,
            high,
        }
    }

    /// From `-inf` to `inf`.
    pub fn whole_line() -> Self {
        Self::closed(-Expr::infinity(), Expr::infinity())
    }

    /// Whether the ends are the same.
    pub fn is_point(&self) -> bool {
        self.low == self.high
    }

    /// Whether both ends are finite.
    pub fn is_bounded(&self) -> bool {
        !self.low.is_infinite() && !self.high.is_infinite()
    }

    pub(crate) fn map(&self, change: impl Fn(&Expr) -> Expr) -> Self {
        Self {
            low: change(&self.low),
            high: change(&self.high),
            ..*self
        }
    }

    /// The condition that `x` lies in the span.
    pub fn condition(&self, x: &Expr) -> Expr {
        if self.is_point() {
            return call(Func::Equal, [x, &self.low]);
        }
        let sides = [(&self.low, x, self.has_low), (x, &self.high, self.has_high)].into_iter();
        let finite = sides.filter(|(lower, upper, _)| !lower.is_infinite() && !upper.is_infinite());
        call(
            Func::And,
            finite.map(|(lower, upper, closed)| {
                call(
                    if closed {
                        Func::LessOrEqual
                    } else {
                        Func::Less
                    },
                    [lower, upper],
                )
            }),
        )
    }
}

impl RealSet {
    /// Whether the set has no member.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The members, if the set holds no interval.
    pub fn points(&self) -> Option<Vec<Expr>> {
        self.spans
            .iter()
            .map(|span| span.is_point().then(|| span.low.clone()))
            .collect()
    }

    /// True exactly where `x` is a member.
    pub fn condition(&self, x: &Expr) -> Expr {
        call(Func::Or, self.spans.iter().map(|span| span.condition(x)))
    }
}
