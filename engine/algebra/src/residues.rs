//! Compares rational functions by their values modulo a prime.
//!
//! Two of degree `d` that differ modulo `p` agree at no more than about `d` in `p` points (Schwartz,
//! JACM 27, 1980). The values are exact, so a wrong term shows however small it is beside the others.

use axiom_core::{Expr, Kind, budget};
use axiom_poly::Zp;
use rustc_hash::FxHashMap;

/// No algorithm that is checked computes modulo this prime.
const PRIME: u64 = (1 << 61) - 1;
const SEEDS: [u64; 2] = [0x0243_f6a8_885a_308d, 0x1319_8a2e_0370_7344];

/// A point whose coordinates are drawn as the variables are met.
struct Point {
    field: Zp,
    last: u64,
    coordinates: FxHashMap<Expr, u64>,
}

impl Point {
    fn value(&mut self, expr: &Expr) -> Option<u64> {
        budget::charge(1);
        let field = self.field;
        let inverse = |value: u64| (value != 0).then(|| field.inverse(value));
        Some(match expr.kind() {
            Kind::Number(number) if number.is_integer() => field.reduce_number(number),
            Kind::Number(number) => {
                let [top, bottom] =
                    [number.numerator(), number.denominator()].map(|part| field.reduce(&part));
                field.mul(top, inverse(bottom)?)
            }
            Kind::Symbol(_) => *self.coordinates.entry(expr.clone()).or_insert_with(|| {
                self.last = field.pow(field.add(self.last, 1), SEEDS[0]);
                self.last
            }),
            Kind::Sum(terms) => terms
                .iter()
                .try_fold(0, |sum, term| Some(field.add(sum, self.value(term)?)))?,
            Kind::Product(factors) => factors.iter().try_fold(1, |product, factor| {
                Some(field.mul(product, self.value(factor)?))
            })?,
            Kind::Power([base, exponent]) => {
                let (count, base) = (exponent.as_i64()?, self.value(base)?);
                let base = if count < 0 { inverse(base)? } else { base };
                field.pow(base, count.unsigned_abs())
            }
            _ => return None,
        })
    }
}

/// Whether the two agree at two points. `None` unless both are rational functions over the
/// rationals that have values there.
pub(crate) fn agree_modulo_a_prime(a: &Expr, b: &Expr) -> Option<bool> {
    SEEDS.into_iter().try_fold(true, |agree, seed| {
        let mut point = Point {
            field: Zp::new(PRIME),
            last: seed,
            coordinates: FxHashMap::default(),
        };
        Some(agree && point.value(a)? == point.value(b)?)
    })
}

#[cfg(test)]
mod tests {
    use axiom_core::formula;

    use super::*;

    #[test]
    fn a_tiny_error_shows_and_a_function_is_left_to_intervals() {
        let agree = |a, b| agree_modulo_a_prime(&formula(a, &[]), &formula(b, &[]));
        assert_eq!(
            agree("x^2/4 - 1/y^2", "(x*y - 2)*(x*y + 2)/(4*y^2)"),
            Some(true)
        );
        assert_eq!(
            agree("x^2 - y^2 + 10^(-60)", "(x - y)*(x + y)"),
            Some(false)
        );
        assert_eq!(agree("x - y", "y - x"), Some(false));
        assert_eq!(agree("sin(x)", "sin(x)"), None);
    }
}
