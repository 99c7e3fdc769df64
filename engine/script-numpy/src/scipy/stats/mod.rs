//! `scipy.stats`.

mod counts;
mod describe;
mod distribution;
mod families;
mod means;
mod noncentral;
mod ranks;
mod regression;

use axiom_applied::statistics::Alternative;
use axiom_script::{Exception, Module, Result, Value, Vm};

use super::record::Record;
use super::special::incomplete::Tails;
use crate::array::{Array, float};

pub static MODULE: Module = Module {
    name: "scipy.stats",
    members: &[
        families::DISTRIBUTIONS,
        means::TESTS,
        counts::TESTS,
        regression::TESTS,
        ranks::TESTS,
        describe::FUNCTIONS,
    ],
};

fn alternative(vm: &mut Vm, name: Option<&Value>) -> Result<Alternative> {
    match super::text_or(vm, name, "two-sided")? {
        "two-sided" => Ok(Alternative::TwoSided),
        "less" => Ok(Alternative::Less),
        "greater" => Ok(Alternative::Greater),
        _ => Err(Exception::value_error(
            "alternative must be 'less', 'greater' or 'two-sided'",
        )),
    }
}

fn p_value(tails: Tails, alternative: Alternative) -> f64 {
    match alternative {
        Alternative::TwoSided => 2.0 * tails.lower.min(tails.upper),
        Alternative::Less => tails.lower,
        Alternative::Greater => tails.upper,
    }
}

fn outcome(class: &'static str, statistic: f64, p_value: f64) -> Record {
    Record::tuple(
        class,
        [("statistic", float(statistic)), ("pvalue", float(p_value))],
    )
}

/// A vector of finite numbers that is not empty.
fn sample(vm: &mut Vm, value: &Value) -> Result<Vec<f64>> {
    let sample = Array::read_vector(vm, value)?;
    if sample.is_empty() || !sample.iter().all(|x| x.is_finite()) {
        return Err(Exception::unsupported(
            "a sample that is empty or not finite",
        ));
    }
    Ok(sample)
}

fn paired(vm: &mut Vm, first: &Value, second: &Value) -> Result<(Vec<f64>, Vec<f64>)> {
    let (first, second) = (sample(vm, first)?, sample(vm, second)?);
    if first.len() != second.len() {
        return Err(Exception::unsupported(
            "pairing samples of different lengths",
        ));
    }
    Ok((first, second))
}

fn mean(sample: &[f64]) -> f64 {
    crate::numpy::reductions::total(sample) / sample.len() as f64
}

/// The mean of a power of the deviations.
fn moment(sample: &[f64], power: i32) -> f64 {
    let centre = mean(sample);
    mean(
        &sample
            .iter()
            .map(|x| (x - centre).powi(power))
            .collect::<Vec<_>>(),
    )
}

fn variance(sample: &[f64], lost: f64) -> f64 {
    moment(sample, 2) * (sample.len() as f64 / (sample.len() as f64 - lost))
}
