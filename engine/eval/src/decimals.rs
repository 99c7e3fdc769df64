//! Which exact numbers of an answer are shown as decimals.

use axiom_algebra::approximate;
use axiom_core::{Expr, Result};

use crate::{Domain, Evaluator, Renderer, Value};

/// An exact number longer than this, from input that had decimals, is shown as a decimal.
const LONGEST_EXACT_FROM_DECIMALS: usize = 40;

impl Evaluator<'_> {
    /// The value with those numbers marked, or `None` if it has none.
    pub fn with_decimals(&self, value: &Value) -> Result<Option<Value>> {
        let domain = self.options.domain;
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
