//! The `plot` tool: from its arguments to a figure and its envelope.

mod bode;
mod caption;
mod fields;
mod series;

use axiom_core::{Error, Result, notes};
use axiom_plot::{Figure, Formula, Range, Request};
use serde_json::{Value as Json, json};

use super::Settings;
use super::arguments::Arguments;
use crate::session::guarded;
use crate::{Session, envelope};
use axiom_eval::Evaluator;

pub(super) const KINDS: &[&str] = &[
    "function",
    "implicit",
    "parametric",
    "polar",
    "scatter",
    "histogram",
    "contour",
    "heatmap",
    "vector_field",
    "slope_field",
    "bode",
];
pub(super) const FITS: &[&str] = &[
    "linear",
    "quadratic",
    "cubic",
    "exponential",
    "logarithmic",
    "power",
];

pub(super) fn run(
    arguments: &Arguments,
    settings: &Settings,
    session: &mut Session,
) -> Result<Json> {
    super::engine_tools::add_tables(arguments, settings, session)?;
    let options = super::engine_tools::options(arguments, settings);
    let expression = arguments.text("expression").unwrap_or_default();
    let format = arguments
        .text("image_format")
        .or(settings.image_format.as_deref());

    let outcome = guarded(&options, || {
        let mut session = session.clone();
        session.scope.forget_assumptions();
        let mut evaluator = session.evaluator(&options);
        let size = [
            within(arguments, "width", 150, 4000)?.unwrap_or(600),
            within(arguments, "height", 150, 4000)?.unwrap_or(400),
        ];
        let mut end = |name: &str| number(&mut evaluator, arguments, name);
        let ends = [
            [end("x_min")?, end("x_max")?],
            [end("y_min")?, end("y_max")?],
        ];
        let parameter = Range::checked(
            "t",
            end("t_min")?.unwrap_or(0.0),
            end("t_max")?.unwrap_or(std::f64::consts::TAU),
        )?;
        let text = |name: &str| {
            arguments
                .text(name)
                .filter(|text| !text.trim().is_empty())
                .map(str::to_owned)
        };
        let request = |reading: &mut series::Reading| Request {
            series: std::mem::take(&mut reading.series),
            ends,
            is_logarithmic: ['x', 'y'].map(|axis| {
                arguments
                    .text("log")
                    .is_some_and(|axes| axes.contains(axis))
            }),
            axis_names: [("x_label", 0), ("y_label", 1)]
                .map(|(name, axis)| text(name).unwrap_or_else(|| reading.axis_names[axis].clone())),
            size,
            title: text("title"),
        };
        let (figure, reading, remark) = if arguments.text("kind") == Some("bode") {
            let bode::Bode {
                mut gain,
                phase,
                frequencies,
                margins,
            } = bode::read(&mut evaluator, arguments)?;
            (
                bode::figure(request(&mut gain), phase, frequencies)?,
                gain,
                margins,
            )
        } else {
            let mut reading = series::read(&mut evaluator, arguments, parameter)?;
            (Figure::new(request(&mut reading))?, reading, None)
        };
        let (mut display, data) = caption::caption(&figure, &reading.heading, &reading.variable);
        display.extend(remark.map(|remark| format!("\n{remark}")));
        let ([x, y], [segments, samples, points]) = (figure.ranges(), figure.counts());
        let mut reply = json!({
            "success": true, "ok": true, "result_type": "plot", "display": display, "data": data, "path": null,
            "expression": expression, "variable": reading.variable,
            "x_range": [x.min, x.max], "y_range": [y.min, y.max],
            "segments": segments, "samples": samples, "points": points,
        });
        let warnings = notes::take().warnings;
        if !warnings.is_empty() {
            reply["warnings"] = warnings.into();
        }
        if format != Some("png") {
            reply["svg"] = figure.svg()?.into();
        }
        if format != Some("svg") {
            reply["png"] = axiom_plot::encode(&figure.png()?).into();
        }
        Ok(reply)
    });
    Ok(outcome.unwrap_or_else(|error| envelope::failure_in(&error, expression)))
}

fn within(arguments: &Arguments, name: &str, least: u32, most: u32) -> Result<Option<u32>> {
    match arguments.count(name) {
        Some(count) if !(least..=most).contains(&count) => Err(Error::bad_argument(format!(
            "`{name}` must be from {least} to {most}, but is {count}"
        ))),
        count => Ok(count),
    }
}

fn number(evaluator: &mut Evaluator, arguments: &Arguments, name: &str) -> Result<Option<f64>> {
    let Some(text) = arguments.text(name) else {
        return Ok(None);
    };
    let value = evaluator
        .evaluate_text(text)
        .ok()
        .and_then(|(value, _)| value.scalar().ok().map(Formula::constant));
    let refusal = || {
        Error::bad_argument(format!(
            "`{name}` must be a finite real number, such as -5 or 2*pi"
        ))
    };
    value
        .filter(|value| value.is_finite())
        .map(Some)
        .ok_or_else(refusal)
}
