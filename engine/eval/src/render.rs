//! Values to text, LaTeX and JSON data.

use std::cell::RefCell;

use axiom_applied::units::Quantity;
use axiom_core::print::{self, Style};
use axiom_core::{Error, Expr, Func, Kind, Result};
use serde_json::Value as Json;

use crate::value::Value;
use crate::{Domain, Options};

/// Prints values within the limits of a request.
#[derive(Clone, Copy)]
pub struct Renderer<'a> {
    options: &'a Options,
    ascending: bool,
}

impl<'a> Renderer<'a> {
    /// A renderer that shows sums highest power first.
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            ascending: false,
        }
    }

    /// The text and the LaTeX of a value. Fails if the text is past the result limit.
    pub fn both(self, value: &Value) -> Result<(String, String)> {
        let mut least_length = 0;
        value.for_each_expr(&mut |expr| least_length += least_characters(expr));
        self.check_length(least_length, "at least ")?;
        let written = self.write(value)?;
        self.check_length(written.0.len(), "")?;
        Ok(written)
    }

    /// The text alone.
    pub fn text(self, value: &Value) -> Result<String> {
        Ok(self.both(value)?.0)
    }

    /// Lists become arrays, truth values booleans, and everything else its text.
    pub fn data(self, value: &Value) -> Result<Json> {
        // Readers of JSON refuse deep nesting, some from 64 levels on, so a deeper list is text.
        const DEEPEST_ARRAY: usize = 32;
        self.data_within(value, DEEPEST_ARRAY)
    }

    fn data_within(self, value: &Value, levels: usize) -> Result<Json> {
        Ok(match value {
            Value::List(items) | Value::Set(items) if levels > 0 => items
                .iter()
                .map(|item| self.data_within(item, levels - 1))
                .collect::<Result<_>>()?,
            Value::Solutions(solutions) => self.data_within(&solutions.listed, levels)?,
            Value::Expr(expr) if let Some(truth) = expr.as_bool() => truth.into(),
            _ => self.text(value)?.into(),
        })
    }

    fn check_length(self, length: usize, qualifier: &str) -> Result<()> {
        let limit = self.options.limits.result_characters;
        if length <= limit {
            return Ok(());
        }
        Err(Error::limit(format!(
            "the result has {qualifier}{length} characters; the limit is {limit}"
        ))
        .with_hint("ask for less of it: evalf(…), a remainder, a coefficient or a length"))
    }

    fn write(self, value: &Value) -> Result<(String, String)> {
        let all = |items: &[Value]| {
            items
                .iter()
                .map(|item| self.write(item))
                .collect::<Result<(Vec<_>, Vec<_>)>>()
        };
        Ok(match value {
            Value::Expr(expr) => self.expression(expr)?,
            Value::List(rows) if value.is_matrix() => {
                let rows = rows
                    .iter()
                    .map(|row| all(row.items()?))
                    .collect::<Result<Vec<_>>>()?;
                let (text, latex): (Vec<_>, Vec<_>) = rows
                    .iter()
                    .map(|(text, latex)| (text.join(", "), latex.join(" & ")))
                    .unzip();
                (
                    format!("[[{}]]", text.join("], [")),
                    format!(r"\begin{{pmatrix}} {} \end{{pmatrix}}", latex.join(r" \\ ")),
                )
            }
            Value::List(items) => {
                let (text, latex) = all(items)?;
                (
                    format!("[{}]", text.join(", ")),
                    format!(r"\left[{}\right]", latex.join(", ")),
                )
            }
            Value::Set(items) => {
                let (text, latex) = all(items)?;
                (
                    format!("{{{}}}", text.join(", ")),
                    format!(r"\{{{}\}}", latex.join(", ")),
                )
            }
            Value::Solutions(solutions) => self.write(&solutions.listed)?,
            Value::Text(text) => (text.to_string(), latex_text(text)),
            Value::Quantity(quantity) => self.quantity(quantity)?,

            Value::Function(function) => {
                let text = format!("({}) -> {}", function.parameters.join(", "), function.body);
                let latex = latex_text(&text);
                (text, latex)
            }
            Value::Report(report) => match &report.written {
                Some(written) => written.clone(),
                None => Self {
                    ascending: report.ascending,
                    ..self
                }
                .write(&report.value)?,
            },
        })
    }

    /// An amount that is more than a plain number gets brackets.
    fn quantity(self, quantity: &Quantity) -> Result<(String, String)> {
        let amount = &quantity.amount;
        let (text, latex) = self.expression(amount)?;
        let is_real_decimal = amount.has_inexact() && amount.is_constant() && !text.contains('i');
        let unit = latex_text(&format!(" {}", quantity.unit));
        if amount.as_number().is_some() || is_real_decimal {
            return Ok((format!("{text} {}", quantity.unit), latex + &unit));
        }
        Ok((
            format!("({text}) {}", quantity.unit),
            format!(r"\left({latex}\right){unit}"),
        ))
    }

    fn expression(self, expr: &Expr) -> Result<(String, String)> {
        let failure = RefCell::new(None);
        let decimals = |part: &Expr| {
            self.shows_decimal(part).then(|| {
                axiom_algebra::decimal(part, self.digits_of(part)).unwrap_or_else(|error| {
                    failure.replace(Some(error));
                    String::new()
                })
            })
        };
        let written = print::text_and_latex(
            &expr.clone().defined()?,
            Style {
                ascending: self.ascending,
                decimals: Some(&decimals),
            },
        );
        failure.into_inner().map_or(Ok(written), Err)
    }

    /// Whether a number is shown as a decimal. An exact domain shows a root as `rootof`.
    pub fn shows_decimal(self, number: &Expr) -> bool {
        number.has_inexact()
            && (self.options.domain != Domain::Exact || !axiom_algebra::has_exact_form(number))
    }

    /// The most digits that any `evalf` inside asked for.
    fn digits_of(self, part: &Expr) -> u32 {
        let mut asked = 0;
        part.walk(&mut |node| {
            if let Some((Func::Approx, [_, digits])) = node.as_call() {
                asked = asked.max(digits.as_i64().unwrap_or(0) as u32);
            }
        });
        if asked == 0 {
            self.options.precision
        } else {
            asked
        }
    }
}

/// A lower bound that is cheap to find, so that a huge result is refused before it is printed.
fn least_characters(expr: &Expr) -> usize {
    match expr.kind() {
        _ if expr.has_inexact() && expr.is_constant() => 1,
        _ if expr.size() > 4_000_000 => expr.size() / 8,
        Kind::Number(number) => number.bits() as usize * 3 / 10,
        _ => expr
            .children()
            .iter()
            .map(least_characters)
            .sum::<usize>()
            .max(1),
    }
}

/// Any text as LaTeX that shows it unchanged.
pub fn latex_text(text: &str) -> String {
    let escape = |character: char| match character {
        '\\' => r"\textbackslash{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '{' | '}' | '$' | '%' | '&' | '#' | '_' => format!(r"\{character}"),
        _ => character.to_string(),
    };
    format!(r"\text{{{}}}", text.chars().map(escape).collect::<String>())
}
