//! The verbs of applied mathematics.

mod calculator;
mod distributions;
mod finance;
mod geometry;
mod hypotheses;
mod learning;
mod numerical;
mod regression;
mod statistics;
mod units;

use axiom_algebra::{approximate, exact};
use axiom_applied::statistics::Figure;
use axiom_core::{Error, Expr, Number, Result};
use axiom_grammar::{Node, Syntax};

pub use distributions::keyword_distribution;

use super::{Call, Topic};
use crate::Domain;
use crate::render::{Renderer, latex_text};
use crate::value::{Report, Value};

/// A fraction with more bits than this says less than its decimal.
const LONGEST_EXACT_BITS: u64 = 130;

pub const TOPICS: &[Topic] = &[
    ("Descriptive statistics", statistics::VERBS),
    ("Regression", regression::VERBS),
    ("Distributions", distributions::VERBS),
    (
        "Distributions, as calculators write them",
        calculator::VERBS,
    ),
    ("Hypothesis tests", hypotheses::VERBS),
    ("Units", units::VERBS),
    ("Geometry", geometry::VERBS),
    ("Numerical methods", numerical::VERBS),
    ("Finance", finance::VERBS),
    ("Machine learning", learning::VERBS),
];

pub fn takes_keywords(name: &str) -> bool {
    axiom_applied::probability::Family::named(name).is_some()
        || hypotheses::VERBS
            .iter()
            .any(|verb| verb.names.contains(&name))
}

fn rational(value: &Value) -> Result<Number> {
    exact(value.scalar()?).as_number().cloned().ok_or_else(|| {
        value
            .expected("a rational number")
            .with_hint("round it first, as in round(x, 12)")
    })
}

fn numbers(list: &Value) -> Result<Vec<Number>> {
    list.items()?.iter().map(rational).collect()
}

/// The word of an option, quoted or not, with `_` for `-`.
fn word(node: &Node) -> String {
    match &node.syntax {
        Syntax::Text(word) => word.to_lowercase().replace(['-', '.', ' '], "_"),
        _ => node.to_string().to_lowercase().replace(" - ", "_"),
    }
}

impl Call<'_, '_> {
    /// A list of data, by keyword or by position.
    fn data(&mut self, keywords: &str, index: usize) -> Result<Value> {
        let missing = || {
            Error::bad_argument(format!(
                "the list `{}` is missing",
                keywords.split(' ').next().unwrap_or_default()
            ))
        };
        let node = self.given(keywords, index).ok_or_else(missing)?;
        let value = self.evaluator.value(node)?;
        value.items().map_err(|error| error.at(node.span))?;
        Ok(value)
    }

    fn sample(&mut self, keywords: &str, index: usize) -> Result<Vec<Number>> {
        numbers(&self.data(keywords, index)?)
    }

    fn flag(&mut self, keyword: &str, default: bool) -> Result<bool> {
        self.keyword(keyword)
            .map_or(Ok(default), |node| self.evaluator.truth(node))
    }

    /// A long fraction is shown as a decimal, unless the request forbids that.
    fn short(&self, value: Expr) -> Expr {
        let is_long = value.any(&|part| {
            part.as_number()
                .is_some_and(|number| number.bits() > LONGEST_EXACT_BITS)
        });
        if is_long && self.evaluator.options.domain != Domain::Exact {
            approximate(&value, 0)
        } else {
            value
        }
    }

    /// In a report, only a short fraction stays exact.
    fn figure(&self, figure: Figure) -> Value {
        match figure {
            Figure::Many(items) => Value::list(items.into_iter().map(|item| self.figure(item))),
            Figure::One(value) => match exact(&value) {
                value
                    if value.as_number().is_some()
                        || self.evaluator.options.domain == Domain::Exact
                            && !value.has_inexact() =>
                {
                    self.short(value).into()
                }
                value => approximate(&value, 0).into(),
            },
        }
    }

    /// Gives a report the headline `label = figure, …`, of those entries that it has, and then `ending`.
    fn headline(&self, report: Report, entries: &[(&str, &str)], ending: &str) -> Result<Value> {
        let renderer = Renderer::new(self.evaluator.options);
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
                parts.push(format!("{label} = {}", renderer.text(&decimal)?));
            }
        }
        let text = parts.join(", ") + ending;
        Ok(Report {
            written: Some((text.clone(), latex_text(&text))),
            ..report
        }
        .into())
    }
}
