//! How the figures of a report are shown.

use axiom_algebra::{approximate, exact};
use axiom_applied::statistics::{Figure, Figures};
use axiom_core::{Expr, Result};
use axiom_eval::Domain;
use axiom_eval::{Options, Renderer, Report, Value, latex_text};

/// A fraction with more bits than this says less than its decimal.
const LONGEST_EXACT_BITS: u64 = 130;

/// A long fraction is shown as a decimal, unless the request forbids that.
pub fn short(options: &Options, value: Expr) -> Expr {
    let is_long = value.any(&|part| {
        part.as_number()
            .is_some_and(|number| number.bits() > LONGEST_EXACT_BITS)
    });
    if is_long && options.domain != Domain::Exact {
        approximate(&value, 0)
    } else {
        value
    }
}

/// A rational stays exact, and any other number is shown as a decimal.
pub fn rational_or_decimal(value: &Expr) -> Expr {
    if value.as_number().is_some() {
        value.clone()
    } else {
        approximate(value, 0)
    }
}

/// In a report, only a short fraction stays exact.
pub fn figure(options: &Options, shown: impl Into<Figure>) -> Value {
    match shown.into() {
        Figure::Many(items) => Value::list(items.into_iter().map(|item| figure(options, item))),
        Figure::One(value) => {
            let value = exact(&value);
            let stays_exact = value.as_number().is_some()
                || options.domain == Domain::Exact && !value.has_inexact();
            if stays_exact {
                short(options, value)
            } else {
                approximate(&value, 0)
            }
            .into()
        }
    }
}

/// The entries of a report's `data`.
pub fn figures(options: &Options, all: Figures) -> Vec<(&'static str, Value)> {
    all.into_iter()
        .map(|(name, shown)| (name, figure(options, shown)))
        .collect()
}

/// Gives a report the headline `label = figure, …`, of those entries that it has, and then
/// `ending`.
pub fn with_headline(
    options: &Options,
    report: Report,
    entries: &[(&str, &str)],
    ending: &str,
) -> Result<Report> {
    let mut parts = Vec::new();
    for (label, key) in entries {
        for (_, value) in report.data.iter().filter(|(name, _)| name == key) {
            let decimal = value.try_map(&mut |expr| {
                Ok(if expr.as_i64().is_some() {
                    expr.clone()
                } else {
                    approximate(expr, 0)
                })
            })?;
            parts.push(format!(
                "{label} = {}",
                Renderer::new(options).text(&decimal)?
            ));
        }
    }
    let text = parts.join(", ") + ending;
    Ok(Report {
        written: Some((text.clone(), latex_text(&text))),
        ..report
    })
}
