//! Correlation and the least-squares line.

use axiom_applied::statistics::Alternative;
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::describe::ranks;
use super::means::Estimate;
use super::{alternative, mean, moment, outcome, paired};
use crate::array::float;
use crate::scipy::record::Record;

pub static TESTS: &[Native] = &[
    Native::function("linregress", "x, y, alternative?", line),
    Native::function("pearsonr", "x, y, *, alternative?", |vm, args| {
        let (x, y) = paired(vm, &args[0], &args[1])?;
        correlation_test(vm, args, "PearsonRResult", &x, &y)
    }),
    Native::function("spearmanr", "a, b, *, alternative?", |vm, args| {
        let (x, y) = paired(vm, &args[0], &args[1])?;
        correlation_test(vm, args, "SignificanceResult", &ranks(&x), &ranks(&y))
    }),
];

fn covariance(x: &[f64], y: &[f64]) -> f64 {
    let (x_mean, y_mean) = (mean(x), mean(y));
    mean(
        &x.iter()
            .zip(y)
            .map(|(x, y)| (x - x_mean) * (y - y_mean))
            .collect::<Vec<_>>(),
    )
}

/// The coefficient and its p-value.
fn correlation(x: &[f64], y: &[f64], alternative: Alternative) -> Result<(f64, f64)> {
    if x.len() < 3 {
        return Err(Exception::unsupported(
            "a correlation of fewer than three points",
        ));
    }
    let r = (covariance(x, y) / (moment(x, 2) * moment(y, 2)).sqrt()).clamp(-1.0, 1.0);
    let freedom = x.len() as f64 - 2.0;
    let estimate = Estimate {
        value: r,
        error: ((1.0 - r) * (1.0 + r) / freedom).sqrt(),
        freedom,
    };
    Ok((r, estimate.against(0.0, alternative).1))
}

fn correlation_test(
    vm: &mut Vm,
    args: Args,
    class: &'static str,
    x: &[f64],
    y: &[f64],
) -> Result<Value> {
    let (r, p_value) = correlation(x, y, alternative(vm, args.keyword("alternative"))?)?;
    Ok(outcome(class, r, p_value)
        .with("correlation", float(r))
        .into())
}

fn line(vm: &mut Vm, args: Args) -> Result<Value> {
    let (x, y) = paired(vm, &args[0], &args[1])?;
    if x.iter().all(|&other| other == x[0]) {
        return Err(Exception::value_error(
            "Cannot calculate a linear regression if all x values are identical",
        ));
    }
    let (r, p_value) = correlation(&x, &y, alternative(vm, args.get(2))?)?;
    let (spread, centre) = (moment(&x, 2), mean(&x));
    let slope = covariance(&x, &y) / spread;
    let error = ((1.0 - r * r) * moment(&y, 2) / spread / (x.len() as f64 - 2.0)).sqrt();

    let fields = [
        ("slope", slope),
        ("intercept", mean(&y) - slope * centre),
        ("rvalue", r),
        ("pvalue", p_value),
        ("stderr", error),
    ];
    let result = Record::tuple(
        "LinregressResult",
        fields.map(|(name, value)| (name, float(value))),
    );
    Ok(result
        .showing(
            "intercept_stderr",
            float(error * (spread + centre * centre).sqrt()),
        )
        .into())
}
