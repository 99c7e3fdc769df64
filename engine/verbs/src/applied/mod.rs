//! The verbs of applied mathematics.

mod calculator;
mod distributions;
mod figures;
mod finance;
mod geometry;
mod hypotheses;
mod laws;
mod learning;
mod numerical;
mod operation;
mod regression;
mod spreadsheet;
mod statistics;
mod test_arguments;
mod units;

use axiom_applied::probability::Family;

pub(crate) use laws::keyword_distribution;
pub(crate) use spreadsheet::borrowed_function;

use crate::Topic;

pub(crate) const TOPICS: &[Topic] = &[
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
    ("Spreadsheets and dates", spreadsheet::VERBS),
    ("Machine learning", learning::VERBS),
];

/// Distributions and tests may be written without brackets: `binomial cdf n=10 k=3 p=0.5`.
pub(crate) fn heads_keyword_form(name: &str) -> bool {
    Family::named(name).is_some()
        || hypotheses::VERBS
            .iter()
            .any(|verb| verb.names.contains(&name))
}
