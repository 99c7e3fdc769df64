//! The JSON envelope of an answer or a failure.

use axiom_core::{Code, Error, Expr, Kind, Result, budget, notes};
use axiom_grammar::Span;
use serde_json::{Map, Value as Json, json};

use crate::Domain;
use crate::evaluate::{Answer, Evaluator};
use crate::render::{Renderer, is_matrix};
use crate::value::Value;

/// An exact number longer than this, from input that had decimals, is shown as a decimal.
const LONGEST_EXACT_FROM_DECIMALS: usize = 40;

pub fn failure(error: &Error) -> Json {
    json!({
        "success": false,
        "display": error.message,
        "data": { "error": error.message },
        "error": {
            "code": error.code.name(),
            "message": error.message,
            "hint": error.hint,
            "span": error.span.map(|span| [span.start, span.end]),
            "retryable": error.code == Code::Busy,
        },
    })
}

/// As [`failure`], with the line of `input` that is at fault and a caret under the span.
pub fn failure_in(error: &Error, input: &str) -> Json {
    let mut envelope = failure(error);
    if let Some(caret) = error.span.and_then(|span| caret(input, span)) {
        envelope["error"]["caret"] = caret.into();
    }
    envelope
}

fn caret(input: &str, span: Span) -> Option<String> {
    const CONTEXT: usize = 40;
    let visible = |character: char| match character {
        '\t' | '\r' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    let line = |text: &str, most: usize| {
        text.chars()
            .take_while(|&c| c != '\n')
            .take(most)
            .map(visible)
            .collect()
    };
    let before: Vec<char> = input
        .get(..span.start)?
        .chars()
        .rev()
        .take_while(|&c| c != '\n')
        .take(CONTEXT)
        .collect();
    let marked: Vec<char> = line(input.get(span.start..span.end)?, CONTEXT);
    let rest: Vec<char> = line(&input[span.start..], 2 * CONTEXT);
    let source: String = before
        .iter()
        .rev()
        .copied()
        .map(visible)
        .chain(rest)
        .collect();
    let underline = " ".repeat(before.len()) + &"^".repeat(marked.len().max(1));
    (!source.trim().is_empty()).then(|| format!("{source}\n{underline}"))
}

pub fn success(answer: &Answer, evaluator: &Evaluator) -> Result<Json> {
    let renderer = Renderer::new(evaluator.options);
    let mut data = Map::new();
    let value = shown(&answer.value, evaluator, &mut data)?;
    let (display, latex) = renderer.both(&value)?;
    let plain = value.clone().plain();
    let decimal = plain
        .quantity()
        .ok()
        .and_then(|quantity| exact_decimal(&quantity.amount, evaluator.options.precision));
    let mut result_type = describe(&plain, &display, &decimal, renderer, &mut data)?;
    if let Value::Report(report) = &answer.value {
        result_type = report.result_type.unwrap_or(result_type);
        for (key, field) in &report.data {
            data.insert(
                (*key).into(),
                renderer.data(&shown(field, evaluator, &mut Map::new())?)?,
            );
        }
    }
    plain.for_each_expr(&mut |expr| {
        if expr.has_inexact()
            && expr
                .any(&|node| matches!(node.kind(), Kind::Computed(number) if !number.is_rigorous()))
        {
            notes::checked("the digits rest on an error estimate, not on a proof");
        }
    });
    let notes = notes::take();
    let verification = match notes.checks.as_slice() {
        [] => json!({ "status": "skipped", "check": "direct computation" }),
        checks => json!({ "status": "verified", "check": checks.join("; ") }),
    };
    let step = |step: &notes::Step| json!({ "rule": step.rule, "before": step.before.to_string(), "after": step.after.to_string() });
    let entries: [(&str, Option<Json>); 13] = [
        ("success", Some(true.into())),
        ("result_type", Some(result_type.into())),
        ("display", Some(display.into())),
        ("decimal", decimal.map(Json::from)),
        ("latex", Some(latex.into())),
        ("data", Some(data.into())),
        ("method", Some(answer.method.into())),
        ("interpreted", Some(answer.interpreted.as_str().into())),
        ("giac_command", Some(answer.interpreted.as_str().into())),
        ("verification", Some(verification)),
        (
            "conditions",
            (!notes.conditions.is_empty()).then(|| notes.conditions.into()),
        ),
        (
            "warnings",
            (!notes.warnings.is_empty()).then(|| notes.warnings.into()),
        ),
        (
            "steps",
            evaluator
                .options
                .steps
                .then(|| notes.steps.iter().map(step).collect()),
        ),
    ];
    let mut envelope = Map::with_capacity(entries.len());
    envelope.extend(
        entries
            .into_iter()
            .filter_map(|(key, entry)| Some((key.to_owned(), entry?))),
    );
    Ok(envelope.into())
}

/// Marks the numbers that are to be shown as decimals.
fn shown(value: &Value, evaluator: &Evaluator, data: &mut Map<String, Json>) -> Result<Value> {
    let renderer = Renderer::new(evaluator.options);
    let domain = evaluator.options.domain;
    if domain == Domain::Exact || domain != Domain::Numeric && !evaluator.read_decimals {
        return Ok(value.clone());
    }
    let mut changed = false;
    let marked = value.try_map(&mut |expr| {
        let is_long = || {
            renderer
                .text(&expr.into())
                .map_or(true, |text| text.len() > LONGEST_EXACT_FROM_DECIMALS)
        };
        let wanted = !expr.has_inexact()
            && (domain == Domain::Numeric && expr.as_i64().is_none()
                || expr.is_constant() && is_long());
        changed |= wanted;
        Ok(if wanted {
            axiom_algebra::approximate(expr, 0)
        } else {
            expr.clone()
        })
    })?;
    if changed && let Ok(exact) = renderer.text(value) {
        data.insert("exact".into(), exact.into());
    }
    Ok(if changed { marked } else { value.clone() })
}

/// The decimal of an exact number that is not a short integer, if it comes quickly.
fn exact_decimal(expr: &Expr, digits: u32) -> Option<String> {
    if !expr.is_constant() || expr.has_inexact() || expr.has_infinity() || expr.as_i64().is_some() {
        return None;
    }
    budget::attempt(
        budget::DECIMAL + u64::from(digits) * budget::MILLISECOND,
        || axiom_algebra::decimal(expr, digits),
    )
    .ok()?
    .ok()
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
        Value::List(_) if is_matrix(value) => {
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
