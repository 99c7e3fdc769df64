//! The zero test in a cyclotomic field, for trigonometric functions of rational angles.
//!
//! Each value is a quotient of integer polynomials in a primitive root of unity, and is zero
//! exactly when the cyclotomic polynomial divides its numerator. Square roots of integers enter as
//! Gauss sums.

use axiom_core::{Constant, Expr, Func, Kind, Number, budget};
use axiom_poly::ZPoly;
use rug::Integer;

const MAX_ORDER: i64 = 2000;

/// A numerator and a denominator, each reduced by `z^order = 1`.
type Quotient = [ZPoly; 2];

struct Field {
    /// A multiple of 4.
    order: i64,
}

/// `r`, if the expression is `r*pi`.
fn half_turns(angle: &Expr) -> Option<&Number> {
    match angle.coefficient_and_factors() {
        (multiple, [pi]) if pi.is(Constant::Pi) => Some(multiple),
        _ => None,
    }
}

/// The integer under a square root, and the power of that root.
fn square_root(expr: &Expr) -> Option<(i64, i64)> {
    let (base, exponent) = expr.as_power()?;
    let (count, 2) = exponent.as_number()?.small()? else {
        return None;
    };
    Some((
        base.as_i64()
            .filter(|radicand| (2..=MAX_ORDER).contains(radicand))?,
        count,
    ))
}

/// An order whose roots of unity generate every part of the expression.
fn order_of(expr: &Expr) -> Option<i64> {
    let order = match expr.kind() {
        Kind::Number(_) | Kind::Constant(Constant::I) => 4,
        Kind::Sum(parts) | Kind::Product(parts) => parts
            .iter()
            .try_fold(4, |order, part| lcm(order, order_of(part)?))?,
        Kind::Power([base, exponent])
            if exponent.as_i64().is_some_and(|count| count.abs() <= 64) =>
        {
            order_of(base)?
        }
        Kind::Power(_) if let Some(exponent) = expr.as_exp() => {
            2 * half_turns(&(exponent / Expr::i()))?
                .small()?
                .1
                .min(MAX_ORDER)
        }
        Kind::Power(_) => 4 * square_root(expr)?.0,
        Kind::Call(function, angle) if function.is_trigonometric() => {
            2 * half_turns(&angle[0])?.small()?.1.min(MAX_ORDER)
        }
        _ => return None,
    };
    lcm(order, 4)
}

fn lcm(a: i64, b: i64) -> Option<i64> {
    Integer::from(a)
        .lcm(&b.into())
        .to_i64()
        .filter(|order| *order <= MAX_ORDER)
}

impl Field {
    /// The sum of `coefficient*z^exponent`.
    fn element(&self, terms: impl IntoIterator<Item = (i64, i64)>) -> ZPoly {
        let mut dense = vec![0; self.order as usize];
        for (coefficient, exponent) in terms {
            dense[exponent.rem_euclid(self.order) as usize] += coefficient;
        }
        while dense.pop_if(|last| *last == 0).is_some() {}
        ZPoly::from_words(&dense)
    }

    fn times(&self, a: &ZPoly, b: &ZPoly) -> ZPoly {
        let product = a * b;
        match product.coefficients().split_at_checked(self.order as usize) {
            Some((low, high)) => &ZPoly::new(low.to_vec()) + &ZPoly::new(high.to_vec()),
            None => product,
        }
    }

    fn product(&self, [a, b]: &Quotient, [c, d]: &Quotient) -> Quotient {
        [self.times(a, c), self.times(b, d)]
    }

    fn power(&self, mut base: Quotient, exponent: i64) -> Quotient {
        if exponent < 0 {
            base.reverse();
        }
        (1..exponent.abs()).fold(base.clone(), |power, _| self.product(&power, &base))
    }

    /// The `k` with `z^k = exp(i*angle)`.
    fn exponent_of(&self, angle: &Expr) -> Option<i64> {
        (half_turns(angle)? * (self.order / 2))
            .modulo(&self.order.into())
            .to_i64()
    }

    fn value(&self, expr: &Expr) -> Option<Quotient> {
        budget::charge(self.order as u64 / 8);
        let (one, quarter) = (ZPoly::from_words(&[1]), self.order / 4);
        Some(match expr.kind() {
            Kind::Number(number) => {
                [number.numerator(), number.denominator()].map(|part| ZPoly::new(vec![part]))
            }
            Kind::Constant(_) => [self.element([(1, quarter)]), one],
            Kind::Sum(terms) => {
                terms[1..]
                    .iter()
                    .try_fold(self.value(&terms[0])?, |[a, b], term| {
                        let [c, d] = self.value(term)?;
                        Some(if b == d {
                            [&a + &c, b]
                        } else {
                            [
                                &self.times(&a, &d) + &self.times(&c, &b),
                                self.times(&b, &d),
                            ]
                        })
                    })?
            }
            Kind::Product(factors) => factors[1..]
                .iter()
                .try_fold(self.value(&factors[0])?, |product, factor| {
                    Some(self.product(&product, &self.value(factor)?))
                })?,
            Kind::Power([base, exponent]) if let Some(count) = exponent.as_i64() => {
                self.power(self.value(base)?, count)
            }
            Kind::Power(_) if let Some(exponent) = expr.as_exp() => [
                self.element([(1, self.exponent_of(&(exponent / Expr::i()))?)]),
                one,
            ],
            Kind::Power(_) => {
                // The sum of exp(2*pi*i*k^2/m) over k below m is (1 + i)*sqrt(m), where 4 divides
                // m.
                let (radicand, count) = square_root(expr).filter(|(_, count)| count.abs() <= 64)?;

                let step = quarter / radicand;
                let sum = self.element((0..4 * radicand).map(|k| (1, k * k * step)));
                self.power([sum, self.element([(2, 0), (2, quarter)])], count)
            }
            Kind::Call(function, angle) => {
                let k = self.exponent_of(&angle[0])?;
                let (sine, cosine) = (
                    self.element([(1, k - quarter), (-1, -k - quarter)]),
                    self.element([(1, k), (1, -k)]),
                );
                let two = ZPoly::from_words(&[2]);

                match function {
                    Func::Sin => [sine, two],
                    Func::Cos => [cosine, two],
                    Func::Tan => [sine, cosine],
                    Func::Cot => [cosine, sine],
                    Func::Sec => [two, cosine],
                    _ => [two, sine],
                }
            }
            _ => return None,
        })
    }
}

/// `None` if the expression is not visibly in a small cyclotomic field, or divides by zero.
pub(super) fn vanishes(expr: &Expr) -> Option<bool> {
    let field = Field {
        order: order_of(expr)?,
    };
    let minimal = ZPoly::cyclotomic(field.order as usize);
    let [above, below] = field
        .value(expr)?
        .map(|part| part.divide(&minimal).is_some());
    (!below).then_some(above)
}
