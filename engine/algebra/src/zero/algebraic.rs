//! The zero test for algebraic numbers, by a separation bound.
//!
//! The number is `U/L` for algebraic integers whose conjugates are below `u` and `l` in size. The
//! norm of a nonzero `U` is at least 1, so in a field of degree `D` the number is zero or at least
//! `1/(u^(D-1)*l)` in size. One enclosure then decides. Source: Burnikel, Funke, Mehlhorn, Schirra
//! and Schmitt, Algorithmica 55, 2009.

use axiom_core::{Constant, Expr, Func, Kind, Number, budget};
use axiom_numeric::enclose;
use axiom_poly::ZPoly;
use rustc_hash::FxHashMap;

const MAX_BITS: u64 = 400_000;

/// Upper bounds on the base-2 logarithms of `u` and `l`.
#[derive(Clone, Copy)]
struct Height(u64, u64);

#[derive(Default)]
struct Extension {
    /// For each radicand the lcm of its indices, and for each root of a polynomial its degree.
    degrees: FxHashMap<Expr, u64>,
    /// The orders of the roots of unity.
    orders: Vec<u64>,
}

fn lcm(a: u64, b: u64) -> Option<u64> {
    rug::Integer::from(a)
        .lcm(&b.into())
        .to_u64()
        .filter(|multiple| *multiple <= MAX_BITS)
}

/// `r`, if the expression is `r*pi`.
fn turns(angle: &Expr) -> Option<Number> {
    (angle / Expr::pi()).as_number().cloned()
}

impl Extension {
    fn add_root_of_unity(&mut self, turns: &Number) -> Option<()> {
        self.orders.push((turns / 2).denominator().to_u64()?);
        Some(())
    }

    fn height(&mut self, expr: &Expr) -> Option<Height> {
        budget::charge(1);
        let height = match expr.kind() {
            Kind::Number(number) => Height(
                number.numerator().significant_bits().into(),
                (number.denominator() - 1u32).significant_bits().into(),
            ),
            Kind::Constant(Constant::I) => self
                .add_root_of_unity(&Number::HALF)
                .map(|()| Height(0, 0))?,
            Kind::Sum(terms) => {
                let parts = terms
                    .iter()
                    .map(|term| self.height(term))
                    .collect::<Option<Vec<_>>>()?;
                let below: u64 = parts.iter().map(|part| part.1).sum();
                let above = parts.iter().map(|part| part.0 + below - part.1).max()?;

                Height(
                    above + u64::from(terms.len().next_power_of_two().ilog2()),
                    below,
                )
            }
            Kind::Product(factors) => factors.iter().try_fold(Height(0, 0), |total, factor| {
                self.height(factor)
                    .map(|own| Height(total.0 + own.0, total.1 + own.1))
            })?,
            Kind::Power([base, exponent]) if base.is(Constant::E) => self
                .add_root_of_unity(&turns(&(exponent / Expr::i()))?)
                .map(|()| Height(0, 0))?,
            Kind::Power([base, exponent]) if *base == -1 => self
                .add_root_of_unity(exponent.as_number()?)
                .map(|()| Height(0, 0))?,
            Kind::Power([base, exponent]) => {
                let (count, index) = exponent.as_number()?.small()?;
                let Height(above, below) = self.root(base, base, index as u64)?;
                let [above, below] = if count < 0 {
                    [below, above]
                } else {
                    [above, below]
                };

                Height(
                    above.checked_mul(count.unsigned_abs())?,
                    below.checked_mul(count.unsigned_abs())?,
                )
            }
            Kind::Call(Func::Surd, parts) => {
                self.root(&parts[0], expr, u64::try_from(parts[1].as_i64()?).ok()?)?
            }
            Kind::Call(function, arguments) if function.is_trigonometric() => {
                self.add_root_of_unity(&turns(&arguments[0])?)?;
                self.add_root_of_unity(&Number::HALF)
                    .map(|()| Height(1, 1))?
            }
            Kind::Computed(number) => {
                let poly = ZPoly::new(number.defining_polynomial()?.to_vec());
                self.degrees.insert(
                    axiom_core::call(Func::Approx, [expr, &Expr::zero()]),
                    poly.degree() as u64,
                );
                let leading = u64::from(poly.leading().significant_bits());
                Height(leading + u64::from(poly.root_bound_bits()), leading)
            }
            _ => return None,
        };
        (height.0.max(height.1) <= MAX_BITS).then_some(height)
    }

    fn root(&mut self, radicand: &Expr, key: &Expr, index: u64) -> Option<Height> {
        let Height(above, below) = self.height(radicand)?;
        let degree = self.degrees.entry(key.clone()).or_insert(1);
        *degree = lcm(*degree, index)?;
        Some(Height((above + (index - 1) * below).div_ceil(index), below))
    }

    fn degree(&self) -> Option<u64> {
        let order = self
            .orders
            .iter()
            .try_fold(1, |order, &own| lcm(order, own))?;
        budget::charge(order);
        let totient = (1..=order)
            .filter(|&k| Number::from(k as i64).gcd(&(order as i64).into()).is_one())
            .count();
        self.degrees
            .values()
            .try_fold(totient as u64, |degree, &own| degree.checked_mul(own))
    }
}

/// Whether `expr` is built from rationals, `i`, radicals, roots of polynomials and trigonometric
/// functions of rational multiples of pi.
pub fn is_algebraic(expr: &Expr) -> bool {
    expr.is_constant() && Extension::default().height(expr).is_some()
}

/// `None` if the expression is not visibly algebraic, or the bound is out of reach.
pub(super) fn vanishes(expr: &Expr) -> Option<bool> {
    let mut extension = Extension::default();
    let Height(above, below) = extension.height(expr)?;
    if extension.orders.len() > 4
        && let Some(verdict) = super::cyclotomic::vanishes(expr)
    {
        return Some(verdict);
    }
    let separation = above
        .checked_mul(extension.degree()? - 1)?
        .checked_add(below)
        .filter(|separation| *separation <= MAX_BITS)? as u32;
    [1, 4].into_iter().find_map(|margin| {
        let bits = margin * (separation + above as u32 + 64);
        // Roots of polynomials are refined by evaluations that cost about the degree in long
        // products.
        let weight = expr.size() as u64 + extension.degrees.values().sum::<u64>();
        budget::charge(weight * u64::from(bits) / 64);
        let value = enclose(expr, bits).ok().filter(|value| value.is_finite())?;
        let is_tiny = value.magnitude() << separation < 1;
        (is_tiny || !value.contains_zero()).then_some(is_tiny)
    })
}
