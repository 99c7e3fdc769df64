//! Arithmetic with one square root `y`: any expression as `even + odd*y`, where neither part holds
//! `y`.

use axiom_algebra::{Tidy, tidy};
use axiom_core::{Expr, Kind, add, pow};

use crate::fractions::cancels;

pub(crate) struct SquareRoot<'a> {
    /// A symbol that stands for the root.
    pub y: &'a Expr,
    pub square: &'a Expr,
    /// The variable that the square depends on.
    pub x: &'a Expr,
}

impl SquareRoot<'_> {
    /// `None` if `y` stays inside a function or another root.
    pub fn split(&self, expr: &Expr) -> Option<[Expr; 2]> {
        Some(match expr.kind() {
            _ if expr.is_free_of(self.y) => [expr.clone(), Expr::zero()],
            Kind::Symbol(_) => [Expr::zero(), Expr::one()],
            Kind::Sum(terms) => {
                let (even, odd): (Vec<_>, Vec<_>) = terms
                    .iter()
                    .map(|term| self.split(term).map(|[even, odd]| (even, odd)))
                    .collect::<Option<_>>()?;
                [add(even), add(odd)]
            }
            Kind::Product(factors) => factors
                .iter()
                .try_fold([Expr::one(), Expr::zero()], |product, factor| {
                    Some(self.times(&product, &self.split(factor)?))
                })?,
            Kind::Power([base, exponent]) if let Some(count) = exponent.as_i64() => {
                self.power(self.split(base)?, count)?
            }
            _ => [
                expr.try_map_children(|child| self.even(child))?,
                Expr::zero(),
            ],
        })
    }

    /// The expression without `y`, if its odd part is zero.
    pub fn even(&self, expr: &Expr) -> Option<Expr> {
        let [even, odd] = self.split(expr)?;
        cancels(&odd).then(|| {
            if expr.contains(self.y) {
                tidy(&even, Tidy::In(self.x))
            } else {
                even
            }
        })
    }

    fn times(&self, [a, b]: &[Expr; 2], [c, d]: &[Expr; 2]) -> [Expr; 2] {
        [a * c + b * d * self.square, a * d + b * c]
    }

    fn power(&self, [even, odd]: [Expr; 2], count: i64) -> Option<[Expr; 2]> {
        if odd.is_zero() {
            return Some([pow(even, count), odd]);
        }
        if even.is_zero() {
            let value = pow(odd, count) * pow(self.square, count.div_euclid(2));
            return Some(if count % 2 == 0 {
                [value, even]
            } else {
                [even, value]
            });
        }

        let norm = if count < 0 {
            tidy(
                &(pow(&even, 2) - pow(&odd, 2) * self.square),
                Tidy::In(self.x),
            )
        } else {
            Expr::one()
        };
        if count.abs() > 24 || cancels(&norm) {
            return None;
        }
        let base = [even, odd * count.signum()];
        let power = (1..count.abs()).fold(base.clone(), |product, _| {
            self.times(&product, &base)
                .map(|part| tidy(&part, Tidy::In(self.x)))
        });
        Some(power.map(|part| part / pow(&norm, count.abs())))
    }
}
