//! The verbs of applied mathematics.

mod calculator;
mod distributions;
mod figures;
mod finance;
mod geometry;
mod hypotheses;
mod laws;
mod learning;
mod measurements;
mod model_terms;
mod models;
mod numerical;
mod operation;
mod random;
mod random_formulas;
mod regression;
mod spreadsheet;
mod statistics;
mod studies;
mod test_arguments;
mod units;

use axiom_applied::probability::Family;

pub(crate) use figures::{figure, with_headline};
pub(crate) use laws::keyword_distribution;
pub(crate) use spreadsheet::borrowed_function;

use crate::Topic;

pub(crate) const TOPICS: &[Topic] = &[
    ("Descriptive statistics", statistics::VERBS),
    ("Regression", regression::VERBS),
    ("Models on named columns", models::VERBS),
    ("Distributions", distributions::VERBS),
    (
        "Distributions, as calculators write them",
        calculator::VERBS,
    ),
    ("Random variables and Markov chains", random::VERBS),
    ("Hypothesis tests", hypotheses::VERBS),
    ("Proportions, power and multiple tests", studies::VERBS),
    ("Units", units::VERBS),
    (
        "Measurements, decibels, phasors and dates",
        measurements::VERBS,
    ),
    ("Geometry", geometry::VERBS),
    ("Numerical methods", numerical::VERBS),
    ("Finance", finance::VERBS),
    ("Spreadsheets", spreadsheet::VERBS),
    ("Machine learning", learning::VERBS),
];

/// Distributions and tests may be written without brackets: `binomial cdf n=10 k=3 p=0.5`.
pub(crate) fn heads_keyword_form(name: &str) -> bool {
    Family::named(name).is_some()
        || hypotheses::VERBS
            .iter()
            .any(|verb| verb.names.contains(&name))
}
