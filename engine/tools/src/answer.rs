//! A value as it is shown, with what was noted on the way to it.

use std::fmt;

use axiom_core::{Expr, Kind, Result, budget, notes};
use axiom_eval::{Domain, Evaluator, Outcome, Renderer, Value};
use serde_json::{Map, Value as Json};

/// About 20 digits, above the line or below it.
const SHORT_BITS: u64 = 66;
const MOST_ITEMS_WITH_DECIMALS: usize = 100;

/// The answer to a problem. It converts into the JSON envelope that the frontends send.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// Plain text that parses back as input, such as `{-2, 2}`.
    pub display: String,
    /// The same in LaTeX, without `$`.
    pub latex: String,
    /// The decimal of an exact number that is not a short integer, or of a list or set with an
    /// irrational one.
    pub decimal: Option<String>,
    /// The kind of value, such as `scalar`, `symbolic`, `set` or `matrix`.
    pub result_type: &'static str,
    /// The parts of the value, and the figures of a report.
    pub data: Map<String, Json>,
    /// The verb that gave it, or `evaluate`.
    pub method: &'static str,
    /// The problem as it was read.
    pub interpreted: String,
    /// How it was checked by other means. `None` for a direct computation.
    pub check: Option<String>,
    /// What it takes for granted, such as `n != -1`.
    pub conditions: Vec<String>,
    /// The readings that were taken, and what was left out.
    pub warnings: Vec<String>,
    /// The rules that were applied, if the options asked for them.
    pub steps: Option<Vec<Step>>,
    /// Everything that a script printed. `None` for a formula.
    pub printed: Option<String>,
    /// Whether `display` says all there is: a script printed at most that one value.
    pub is_sole_value: bool,
    /// Whether a script printed a double, whose last digits may be rounding error.
    pub has_uncertified_digits: bool,
}

/// A rule that was applied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Its name, such as `substitution`.
    pub rule: String,
    /// What it was applied to.
    pub before: String,
    /// What it gave.
    pub after: String,
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.display)
    }
}

impl Answer {
    /// Prints the outcome, and takes the notes of the request.
    pub(crate) fn new(outcome: &Outcome, evaluator: &Evaluator) -> Result<Self> {
        let measured = evaluator.with_uncertainties(outcome)?;
        let outcome = measured.as_ref().unwrap_or(outcome);
        let renderer = Renderer::new(evaluator.options);
        let mut data = Map::new();
        let marked = evaluator.with_decimals(&outcome.value)?;
        if marked.is_some()
            && let Ok(exact) = renderer.text(&outcome.value)
        {
            data.insert("exact".into(), exact.into());
        }
        let value = marked.unwrap_or_else(|| outcome.value.clone());
        let (display, latex) = renderer.both(&value)?;

        let plain = value.listed();
        // Programs read a quantity's `decimal` and `value`, whichever form is displayed.
        let measure = outcome.value.quantity().ok().filter(|_| {
            matches!(plain, Value::Quantity(_)) && evaluator.options.domain != Domain::Numeric
        });
        let decimal = measure
            .clone()
            .or_else(|| plain.quantity().ok())
            .filter(|quantity| !renderer.shows_decimal(&quantity.amount))
            .and_then(|quantity| exact_decimal(&quantity.amount, evaluator.options.precision))
            .or_else(|| decimals_of_items(&plain, renderer));
        let mut result_type = describe(&plain, &display, &decimal, renderer, &mut data)?;
        if let Some(quantity) = measure
            && let Some(amount) = quantity
                .amount
                .as_number()
                .filter(|n| n.bits() <= SHORT_BITS)
        {
            data.insert("value".into(), amount.to_string().into());
        }
        if let Value::Report(report) = &outcome.value {
            result_type = report.result_type.unwrap_or(result_type);
            for (key, field) in &report.data {
                let marked = evaluator.with_decimals(field)?;
                data.insert(
                    (*key).into(),
                    renderer.data(marked.as_ref().unwrap_or(field))?,
                );
            }
        }
        note_estimates(&plain);

        let notes = notes::take();
        let step = |step: &notes::Step| Step {
            rule: step.rule.clone(),
            before: step.before.to_string(),
            after: step.after.to_string(),
        };
        Ok(Self {
            display,
            latex,
            decimal,
            result_type,
            data,
            method: outcome.method,
            interpreted: outcome.interpreted.clone(),
            check: (!notes.checks.is_empty()).then(|| notes.checks.join("; ")),
            conditions: evaluator.shown_conditions(outcome.when.clone(), &outcome.value),
            warnings: notes.warnings,
            steps: evaluator
                .options
                .steps
                .then(|| notes.steps.iter().map(step).collect()),
            printed: None,
            is_sole_value: true,
            has_uncertified_digits: false,
        })
    }
}

fn note_estimates(value: &Value) {
    let is_estimate =
        |node: &Expr| matches!(node.kind(), Kind::Computed(number) if !number.is_rigorous());
    value.for_each_expr(&mut |expr| {
        if expr.has_inexact() && expr.any(&is_estimate) {
            notes::checked("the digits rest on an error estimate, not on a proof");
        }
    });
}

/// The decimal of an exact number that is not a short integer, if it comes quickly.
fn exact_decimal(expr: &Expr, digits: u32) -> Option<String> {
    if !expr.is_constant() || expr.has_infinity() || expr.as_i64().is_some() {
        return None;
    }
    budget::attempt(
        budget::DECIMAL + u64::from(digits) * budget::MILLISECOND,
        || axiom_algebra::decimal(expr, digits),
    )
    .ok()?
    .ok()
}

/// A short list or set of numbers as decimals, if one of them is exact and irrational.
fn decimals_of_items(value: &Value, renderer: Renderer) -> Option<String> {
    let (mut count, mut are_numbers, mut has_irrational) = (0, true, false);
    value.items().ok()?;
    value.for_each_expr(&mut |expr| {
        count += 1;
        are_numbers &= expr.is_constant() && !expr.is_condition() && !expr.has_infinity();
        has_irrational |= !renderer.shows_decimal(expr) && is_irrational(expr);
    });
    if count > MOST_ITEMS_WITH_DECIMALS || !are_numbers || !has_irrational {
        return None;
    }

    let mut rounded = |expr: &Expr| match expr.as_i64() {
        Some(_) => Ok(expr.clone()),
        None => Ok(axiom_algebra::approximate(expr, 0)),
    };
    let text = || renderer.text(&value.try_map(&mut rounded)?);
    budget::attempt(budget::DECIMAL, text).ok()?.ok()
}

/// Whether a number is written with more than fractions and `i`.
fn is_irrational(number: &Expr) -> bool {
    let is_plain = |factor: &Expr| factor.as_number().is_some() || *factor == Expr::i();
    !number.terms().iter().flat_map(Expr::factors).all(is_plain)
}

/// Fills in the entries of `data` that go with the kind of value, and names that kind.
fn describe(
    value: &Value,
    display: &str,
    decimal: &Option<String>,
    renderer: Renderer,
    data: &mut Map<String, Json>,
) -> Result<&'static str> {
    let mut put = |key: &str, entry: Json| data.insert(key.into(), entry);
    Ok(match value {
        Value::Expr(expr) if let Some(truth) = expr.as_bool() => {
            put("value", truth.into());
            "boolean"
        }
        Value::Expr(expr) if expr.is_constant() => {
            put("value", display.into());
            put("decimal", decimal.as_deref().unwrap_or(display).into());
            "scalar"
        }
        Value::Quantity(quantity) => {
            let amount = renderer.text(&(&quantity.amount).into())?;
            put("decimal", decimal.as_deref().unwrap_or(&amount).into());
            put("value", amount.into());
            put("unit", quantity.unit.to_string().into());
            "quantity"
        }
        Value::Set(members) => {
            put(
                "solutions",
                members
                    .iter()
                    .map(|member| renderer.text(member))
                    .collect::<Result<Vec<_>>>()?
                    .into(),
            );
            put("count", members.len().into());
            "set"
        }
        Value::List(_) if value.is_matrix() => {
            put("matrix", renderer.data(value)?);
            "matrix"
        }
        Value::List(_) => {
            put("items", renderer.data(value)?);
            "list"
        }
        Value::Function(_) => {
            put("definition", display.into());
            "function"
        }
        Value::Text(_) => "text",
        _ => {
            put("expression", display.into());
            "symbolic"
        }
    })
}
