//! Which exact numbers of an answer are shown as decimals.

use axiom_algebra::approximate;
use axiom_core::{Expr, Result};

use crate::{Domain, Evaluator, Renderer, Value};

/// An exact number longer than this, from input that had decimals, is shown as a decimal.
const LONGEST_EXACT_FROM_DECIMALS: usize = 40;
/// A quantity that is a fraction with a larger numerator or denominator is shown as a decimal.
const LARGEST_PARTS_OF_MEASURE: (u32, u32) = (9999, 999);

/// Whether this is a quantity such as 25146/15625 km, whose fraction only comes from the
/// definitions of its units.
fn is_awkward_measure(value: &Value) -> bool {
    match value {
        Value::Quantity(quantity) => quantity.amount.as_number().is_some_and(|amount| {
            let (above, below) = LARGEST_PARTS_OF_MEASURE;
            !amount.is_integer()
                && (amount.numerator().abs() > above || amount.denominator() > below)
        }),
        Value::Report(report) => report.written.is_none() && is_awkward_measure(&report.value),
        _ => false,
    }
}

impl Evaluator<'_> {
    /// The value with those numbers marked, or `None` if it has none.
    pub fn with_decimals(&self, value: &Value) -> Result<Option<Value>> {
        let domain = self.options.domain;
        if domain != Domain::Exact && is_awkward_measure(value) {
            return value
                .try_map(&mut |amount| Ok(approximate(amount, 0)))
                .map(Some);
        }
        if domain == Domain::Exact || domain != Domain::Numeric && !self.read_decimals {
            return Ok(None);
        }
        let is_long = |expr: &Expr| {
            Renderer::new(self.options)
                .text(&expr.into())
                .map_or(true, |text| text.len() > LONGEST_EXACT_FROM_DECIMALS)
        };

        let mut changed = false;
        let marked = value.try_map(&mut |expr| {
            let is_wanted = !expr.has_inexact()
                && (domain == Domain::Numeric && expr.as_i64().is_none()
                    || expr.is_constant() && is_long(expr));
            changed |= is_wanted;
            Ok(if is_wanted {
                approximate(expr, 0)
            } else {
                expr.clone()
            })
        })?;
        Ok(changed.then_some(marked))
    }
}
