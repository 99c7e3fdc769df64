//! Summaries of one sample.

use axiom_script::{Args, Native, Result, Value, Vm};

use super::{mean, moment, sample, variance};
use crate::argument::Arguments;
use crate::array::{Array, float};
use crate::numpy::reductions::total;
use crate::numpy::statistics::{quantile, sorted};
use crate::scipy::record::Record;
use crate::scipy::special::relative_entropy;

macro_rules! summary {
    ($name:literal, $signature:literal, |$vm:ident, $x:ident, $args:pat_param| $body:expr) => {
        Native::function($name, $signature, |$vm, args| {
            let ($x, $args) = (sample($vm, &args[0])?, args);
            Ok(float($body))
        })
    };
}

pub static FUNCTIONS: &[Native] = &[
    summary!("sem", "a, *, ddof?", |vm, x, args| {
        variance(&x, vm.real_or(args.keyword("ddof"), 1.0)?).sqrt() / (x.len() as f64).sqrt()
    }),
    summary!("gmean", "a", |vm, x, _| mean(
        &x.iter().map(|x| x.ln()).collect::<Vec<_>>()
    )
    .exp()),
    summary!("hmean", "a", |vm, x, _| {
        mean(
            &x.iter()
                .map(|&x| if x < 0.0 { f64::NAN } else { x.recip() })
                .collect::<Vec<_>>(),
        )
        .recip()
    }),
    summary!("iqr", "x", |vm, x, _| {
        let x = sorted(x);
        quantile(&x, 0.75) - quantile(&x, 0.25)
    }),
    summary!("skew", "a, *, bias?", |vm, x, args| {
        let (n, biased) = (x.len() as f64, moment(&x, 3) / moment(&x, 2).powf(1.5));
        if vm.flag(args.keyword("bias"), true)? || n < 3.0 {
            biased
        } else {
            biased * (n * (n - 1.0)).sqrt() / (n - 2.0)
        }
    }),
    summary!("kurtosis", "a, *, fisher?, bias?", |vm, x, args| {
        let (n, mut excess) = (x.len() as f64, moment(&x, 4) / moment(&x, 2).powi(2) - 3.0);
        if !vm.flag(args.keyword("bias"), true)? && n > 3.0 {
            excess = (n - 1.0) * ((n + 1.0) * excess + 6.0) / ((n - 2.0) * (n - 3.0));
        }
        if vm.flag(args.keyword("fisher"), true)? {
            excess
        } else {
            excess + 3.0
        }
    }),
    Native::function("entropy", "pk, qk?, base?", entropy),
    Native::function("zscore", "a, *, ddof?", |vm, args| {
        let x = sample(vm, &args[0])?;
        let (centre, deviation) = (
            mean(&x),
            variance(&x, vm.real_or(args.keyword("ddof"), 0.0)?).sqrt(),
        );
        Ok(Array::vector(x.iter().map(|x| (x - centre) / deviation)).into())
    }),
    Native::function("rankdata", "a", |vm, args| {
        Ok(Array::vector(ranks(&sample(vm, &args[0])?)).into())
    }),
    Native::function("mode", "a, *, keepdims?", |vm, args| {
        let (x, dtype) = (
            sorted(sample(vm, &args[0])?),
            Array::read(vm, &args[0])?.dtype(),
        );
        let run = x.chunk_by(|a, b| a == b).fold(&x[..1], |best, run| {
            if run.len() > best.len() { run } else { best }
        });
        let shape: &[usize] = if vm.flag(args.keyword("keepdims"), false)? {
            &[1]
        } else {
            &[]
        };
        let (mode, count) = (
            Array::filled(shape, run[0]).cast(vm, dtype)?,
            Array::filled(shape, run.len() as i64),
        );
        Ok(Record::tuple(
            "ModeResult",
            [("mode", mode.into_result()), ("count", count.into_result())],
        )
        .into())
    }),
];

/// Equal values share the mean of their ranks.
pub fn ranks(sample: &[f64]) -> Vec<f64> {
    let order = sorted(sample.to_vec());
    let rank = |x: &f64| {
        (order.partition_point(|y| y < x) + order.partition_point(|y| y <= x) + 1) as f64 / 2.0
    };
    sample.iter().map(rank).collect()
}

/// With two distributions, it is their Kullback-Leibler divergence.
fn entropy(vm: &mut Vm, args: Args) -> Result<Value> {
    let (p, q) = super::paired(vm, &args[0], args.optional(1).unwrap_or(&args[0]))?;
    let (p_total, q_total) = (total(&p), total(&q));
    let term = |(p, q): (&f64, &f64)| match args.optional(1) {
        Some(_) => relative_entropy(p / p_total, q / q_total),
        None => -relative_entropy(p / p_total, 1.0),
    };
    let unit = vm.real_or(args.get(2), std::f64::consts::E)?.ln();
    Ok(float(
        total(&p.iter().zip(&q).map(term).collect::<Vec<_>>()) / unit,
    ))
}
