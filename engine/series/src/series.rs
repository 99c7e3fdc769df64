//! Truncated series in a small positive quantity `w`, with real exponents, that track their
//! remainder.
//!
//! Coefficients are treated as constants. They may still vary more slowly than any power of `w`, as
//! `ln(w)` does. A series keeps a bounded number of terms, not of degrees, so that tiny and huge
//! exponents cost the same.
//!
//! Functions of a series `h` come from their differential equations. With `D = w*d/dw`,
//! `f = exp(h)` has `D f = f*D h`, which gives each coefficient of `f` from the earlier ones. For
//! `h = w`, that is `k*f_k = f_(k - 1)`, so `f_k = 1/k!`.

use std::cmp::Ordering;

use axiom_algebra::compare;
use axiom_core::{Error, Expr, Number, add, budget, distribute, mul};

use crate::rational;

/// Why an expansion stopped.
pub(crate) enum Stop {
    /// Cancellation used up the known terms.
    NeedsMoreTerms,
    Failed(Error),
}

pub(crate) type Outcome<T> = Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Stop::Failed(error)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Series {
    /// Exponents, rising and all below `order`, with their coefficients.
    pub terms: Vec<(Expr, Expr)>,
    /// The exponent of the remainder; `None` if there is none.
    pub order: Option<Expr>,
}

/// Exponents that cannot be ordered end the whole expansion, so this unwinds instead of returning
/// an error.
pub(crate) fn rank(a: &Expr, b: &Expr) -> Ordering {
    compare(a, b).unwrap_or_else(|| {
        budget::stop(
            Error::unsolved(format!("the result depends on the sign of {}", a - b))
                .with_hint("state it first, as in assume(a > 0)"),
        )
    })
}

fn plus(a: &Expr, b: &Expr) -> Expr {
    match (a.as_number(), b.as_number()) {
        (Some(a), Some(b)) => (a + b).into(),
        _ => distribute(&(a + b)),
    }
}

/// The earlier of two remainders, where `None` is no remainder.
fn lesser(a: Option<Expr>, b: Option<Expr>) -> Option<Expr> {
    a.into_iter().chain(b).min_by(rank)
}

/// The sum of the products of the rows, in a form where like terms have met.
fn total<const N: usize>(rows: &[[&Expr; N]]) -> Expr {
    if let [row] = rows
        && let [a, b] = &row[..]
        && let (Some(a), Some(b)) = (a.as_number(), b.as_number())
    {
        return (a * b).into();
    }
    if rows
        .iter()
        .flatten()
        .all(|factor| factor.as_number().is_some())
    {
        return Number::sum_of_products(
            rows.iter()
                .map(|row| row.iter().filter_map(|factor| factor.as_number())),
        )
        .into();
    }

    let sum = distribute(&add(rows
        .iter()
        .map(|row| mul(row.iter().copied().cloned()))));
    let has_fraction = |node: &Expr| {
        node.as_power()
            .is_some_and(|(base, exponent)| base.is_sum() && exponent.as_i64().is_some())
    };
    if sum.is_sum()
        && sum
            .terms()
            .iter()
            .any(|term| term.factors().iter().any(has_fraction))
    {
        axiom_algebra::normal(&sum)
    } else {
        sum
    }
}

impl Series {
    pub fn monomial(coefficient: Expr, exponent: Expr) -> Self {
        Self {
            terms: if coefficient.is_zero() {
                Vec::new()
            } else {
                vec![(exponent, coefficient)]
            },
            order: None,
        }
    }

    pub fn constant(value: Expr) -> Self {
        Self::monomial(value, Expr::zero())
    }

    /// A lower bound of the first exponent; `None` for an exact zero.
    pub fn start(&self) -> Option<&Expr> {
        self.terms
            .first()
            .map(|(exponent, _)| exponent)
            .or(self.order.as_ref())
    }

    /// Collects like terms, each given as the two factors of its coefficient, and keeps the first
    /// `limit`.
    fn collect<'a>(
        mut parts: Vec<(Expr, &'a Expr, Option<&'a Expr>)>,
        mut order: Option<Expr>,
        limit: usize,
    ) -> Self {
        parts.retain(|(exponent, ..)| {
            order
                .as_ref()
                .is_none_or(|order| rank(exponent, order).is_lt())
        });
        parts.sort_by(|a, b| rank(&a.0, &b.0));

        let (mut terms, one) = (Vec::new(), Expr::one());
        for like in parts.chunk_by(|a, b| rank(&a.0, &b.0).is_eq()) {
            if terms.len() == limit {
                order = Some(like[0].0.clone());
                break;
            }
            let coefficient = match like {
                [(_, only, None)] => (*only).clone(),
                _ => total(
                    &like
                        .iter()
                        .map(|(_, a, b)| [*a, b.unwrap_or(&one)])
                        .collect::<Vec<_>>(),
                ),
            };
            if !coefficient.is_zero() {
                terms.push((like[0].0.clone(), coefficient));
            }
        }
        Self { terms, order }
    }

    /// The sum, cut to `limit` terms.
    pub fn sum(parts: &[Series], limit: usize) -> Self {
        let order = parts
            .iter()
            .fold(None, |order, part| lesser(order, part.order.clone()));
        Self::collect(
            parts
                .iter()
                .flat_map(|part| &part.terms)
                .map(|(exponent, coefficient)| (exponent.clone(), coefficient, None))
                .collect(),
            order,
            limit,
        )
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::sum(&[self.clone(), other.clone()], usize::MAX)
    }

    /// The product, cut to `limit` terms.
    pub fn times(&self, other: &Self, limit: usize) -> Self {
        let remainder = |a: &Self, b: &Self| Some(plus(a.order.as_ref()?, b.start()?));
        let order = lesser(remainder(self, other), remainder(other, self));
        if let Some(product) = rational::product(self, other, order.as_ref(), limit) {
            return product;
        }
        let pairs = self.terms.iter().flat_map(|(i, a)| {
            other
                .terms
                .iter()
                .map(move |(j, b)| (plus(i, j), a, Some(b)))
        });
        Self::collect(pairs.collect(), order, limit)
    }

    /// Times `coefficient*w^exponent`.
    pub fn scaled(&self, coefficient: &Expr, exponent: &Expr) -> Self {
        self.times(
            &Self::monomial(coefficient.clone(), exponent.clone()),
            usize::MAX,
        )
    }

    /// With a remainder of exponent `order`, unless it has an earlier one.
    pub fn truncated(&self, order: Expr) -> Self {
        self.plus(&Self {
            terms: Vec::new(),
            order: Some(order),
        })
    }

    /// `w*d/dw`, term by term.
    pub fn euler_derivative(&self) -> Self {
        Self {
            terms: self
                .terms
                .iter()
                .map(|(exponent, coefficient)| (exponent.clone(), exponent * coefficient))
                .collect(),
            ..self.clone()
        }
    }

    /// The inverse of [`Series::euler_derivative`], for positive exponents.
    pub fn euler_integral(&self) -> Self {
        Self {
            terms: self
                .terms
                .iter()
                .map(|(exponent, coefficient)| (exponent.clone(), coefficient / exponent))
                .collect(),
            ..self.clone()
        }
    }

    /// The first `limit` sums of this series' exponents, from zero up, and the order of what they
    /// leave out.
    fn reachable(&self, limit: usize) -> (Vec<Expr>, Option<Expr>) {
        let mut found = vec![Expr::zero()];
        // For each step, the first exponent found to which adding it gives something new.
        let mut cursors = vec![0; self.terms.len()];
        loop {
            let candidates: Vec<Expr> = self
                .terms
                .iter()
                .zip(&cursors)
                .map(|((step, _), &cursor)| plus(&found[cursor], step))
                .collect();
            let next = candidates.iter().min_by(|a, b| rank(a, b)).cloned();
            let is_known = |next: &Expr| {
                found.len() < limit
                    && self
                        .order
                        .as_ref()
                        .is_none_or(|order| rank(next, order).is_lt())
            };
            let next = match next {
                Some(next) if is_known(&next) => next,
                unknown => return (found, lesser(unknown, self.order.clone())),
            };

            for (cursor, candidate) in cursors.iter_mut().zip(&candidates) {
                if rank(candidate, &next).is_eq() {
                    *cursor += 1;
                }
            }
            found.push(next);
        }
    }

    /// Solves a first-order system for series that start at `starts`, given this series `h` of
    /// positive exponents. The coefficient of `w^e` in unknown `k` is `1/e` times the sum, over the
    /// terms `c*w^d` of `h`, of `c*(slopes[k]*d - lag*e)` times the coefficient of `w^(e - d)` in
    /// the other unknown, or in the only one.
    fn recurrence<const N: usize>(
        &self,
        starts: [i64; N],
        slopes: [Expr; N],
        lag: i64,
        limit: usize,
    ) -> [Self; N] {
        if let Some(found) = rational::recurrence(self, starts, &slopes, lag, limit) {
            return found;
        }
        let weight = |k: usize, step: &Expr, exponent: &Expr| match lag {
            0 if slopes[k].is_one() => step.clone(),
            0 => &slopes[k] * step,
            _ => &slopes[k] * step - exponent * lag,
        };
        let (exponents, order) = self.reachable(limit);
        let mut rows = vec![starts.map(Expr::int)];
        for exponent in &exponents[1..] {
            let earlier = |step: &Expr| {
                let wanted = plus(exponent, &-step);
                exponents
                    .binary_search_by(|known| rank(known, &wanted))
                    .ok()
            };
            let sources: Vec<_> = self
                .terms
                .iter()
                .filter_map(|(step, coefficient)| Some((step, coefficient, &rows[earlier(step)?])))
                .collect();

            let scale = 1 / exponent;
            let next = |k: usize| {
                let live: Vec<_> = sources
                    .iter()
                    .filter(|(.., row)| !row[N - 1 - k].is_zero())
                    .collect();
                let weights: Vec<Expr> = live
                    .iter()
                    .map(|(step, ..)| weight(k, step, exponent))
                    .collect();
                let products = live
                    .iter()
                    .zip(&weights)
                    .map(|((_, coefficient, row), weight)| {
                        [*coefficient, weight, &row[N - 1 - k], &scale]
                    });
                total(&products.collect::<Vec<_>>())
            };
            let row = std::array::from_fn(next);
            rows.push(row);
        }

        std::array::from_fn(|k| {
            let terms = exponents
                .iter()
                .cloned()
                .zip(rows.iter().map(|row| row[k].clone()));
            Self {
                terms: terms
                    .filter(|(_, coefficient)| !coefficient.is_zero())
                    .collect(),
                order: order.clone(),
            }
        })
    }

    /// The exponential. This and the next three need positive exponents.
    pub fn exp(&self, limit: usize) -> Self {
        let [result] = self.recurrence([1], [Expr::one()], 0, limit);
        result
    }

    /// `(1 + self)^power`, by J. C. P. Miller's recurrence.
    pub fn binomial(&self, power: &Expr, limit: usize) -> Self {
        let [result] = self.recurrence([1], [power + 1], 1, limit);
        result
    }

    /// `ln(1 + self)`.
    pub fn ln_1p(&self, limit: usize) -> Self {
        self.euler_derivative()
            .times(&self.binomial(&Expr::int(-1), limit), limit)
            .euler_integral()
    }

    /// The sine and cosine for `sign = -1`, and their hyperbolic kin for `sign = 1`.
    pub fn sine_and_cosine(&self, sign: i64, limit: usize) -> [Self; 2] {
        self.recurrence([0, 1], [Expr::one(), sign.into()], 0, limit + 1)
    }

    /// The sum of `coefficients[k]*self^k`, with a remainder like the next power. The exponents
    /// must be positive.
    pub fn compose(&self, coefficients: &[Expr], limit: usize) -> Self {
        let Some(start) = self.start() else {
            return Self::constant(coefficients[0].clone());
        };
        let remainder = Self {
            terms: Vec::new(),
            order: Some(Expr::zero()),
        };
        debug_assert!(rank(start, &Expr::zero()).is_gt());
        coefficients
            .iter()
            .rev()
            .fold(remainder, |sum, coefficient| {
                sum.times(self, limit)
                    .plus(&Self::constant(coefficient.clone()))
            })
    }
}
