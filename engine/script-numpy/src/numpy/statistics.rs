//! Order statistics, covariance and histograms.

use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::binary::SUBTRACT;
use super::sorting::float_order;
use super::{logic, products, reductions};
use crate::argument::Arguments;
use crate::array::{Array, Dtype, reserve};

pub static FUNCTIONS: &[Native] = &[
    Native::function("median", "a, axis?", |vm, args| {
        let medians =
            logic::numeric(vm, &args[0])?.reduce_floats(vm, args.optional(1), false, |_, lane| {
                let items = sorted(lane.to_vec());
                Ok((items[(items.len() - 1) / 2] + items[items.len() / 2]) / 2.0)
            });
        medians.map(Array::into_result)
    }),
    Native::function("percentile", "a, q, axis?", |vm, args| {
        quantiles(vm, args, 100.0)
    }),
    Native::function("quantile", "a, q, axis?", |vm, args| {
        quantiles(vm, args, 1.0)
    }),
    Native::function("cov", "m, y?, rowvar?, bias?, ddof?", |vm, args| {
        let default = i64::from(!vm.flag(args.get(3), false)?);
        let lost = vm.integer_or(args.optional(4), default)?;
        let matrix = covariance(vm, args, lost)?;
        Ok(if matrix.size() == 1 {
            matrix.reshape(&[])
        } else {
            matrix
        }
        .into())
    }),
    Native::function("corrcoef", "x, y?, rowvar?", |vm, args| {
        let matrix = covariance(vm, args, 1)?;
        let deviations = matrix.diagonal(0)?.map(vm, f64::sqrt)?;
        let scaled = matrix.zip(vm, &deviations.expand(1), |_, a: f64, b| Ok(a / b))?;
        let scaled = scaled.zip(vm, &deviations, |_, a: f64, b| Ok((a / b).clamp(-1.0, 1.0)))?;
        Ok(if scaled.size() == 1 {
            scaled.reshape(&[])
        } else {
            scaled
        }
        .into_result())
    }),
    Native::function("histogram", "a, bins?, range?, density?", histogram),
];

/// The items in order. If there are none, or one is NaN, there is only a NaN.
pub fn sorted(mut items: Vec<f64>) -> Vec<f64> {
    reserve(&[items.len()], 64);
    items.sort_by(float_order);
    if items.last().is_none_or(|last| last.is_nan()) {
        vec![f64::NAN]
    } else {
        items
    }
}

/// Linear interpolation between order statistics, from the nearer one.
pub fn quantile(sorted: &[f64], fraction: f64) -> f64 {
    let place = (sorted.len() - 1) as f64 * fraction;
    let (low, high) = (sorted[place as usize], sorted[place.ceil() as usize]);
    match place.fract() {
        weight if weight < 0.5 => low + (high - low) * weight,
        weight => high - (high - low) * (1.0 - weight),
    }
}

fn quantiles(vm: &mut Vm, args: Args, whole: f64) -> Result<Value> {
    let (array, levels) = (logic::numeric(vm, &args[0])?, Array::read(vm, &args[1])?);
    if whole == 1.0 && levels.dtype() != Dtype::Float || levels.size() == 0 {
        return Err(Exception::unsupported(
            "`quantile` at levels that are not floats",
        ));
    }
    let mut results = Vec::new();
    for level in levels.floats(vm)? {
        if !(0.0..=whole).contains(&level) {
            let name = if whole == 1.0 {
                "Quantiles"
            } else {
                "Percentiles"
            };
            return Err(Exception::value_error(format!(
                "{name} must be in the range [0, {whole}]"
            )));
        }
        let of_lane =
            |_: &mut Vm, lane: &[f64]| Ok(quantile(&sorted(lane.to_vec()), level / whole));
        results.push(
            array
                .reduce_floats(vm, args.optional(2), false, of_lane)?
                .expand(0),
        );
    }
    let shape = [levels.shape(), &results[0].shape()[1..]].concat();
    Ok(Array::concatenate(vm, &results, 0)?
        .reshape(&shape)
        .into_result())
}

fn covariance(vm: &mut Vm, args: Args, lost: i64) -> Result<Array> {
    let has_variables_in_rows = vm.flag(args.get(2), true)?;
    let mut parts = Vec::new();
    for value in [Some(&args[0]), args.optional(1)].into_iter().flatten() {
        let array = Array::read(vm, value)?;
        if array.rank() > 2 {
            return Err(Exception::value_error("m has more than 2 dimensions"));
        }
        let array = Array::new(array.shape(), array.floats(vm)?);
        parts.push(
            if has_variables_in_rows {
                array
            } else {
                array.transpose()
            }
            .at_least(2),
        );
    }

    let data = Array::concatenate(vm, &parts, 0)?;
    let means = reductions::mean(vm, &data, Some(&1.into()), true)?;
    let deviations = SUBTRACT.apply(vm, &data, &means)?;
    let scale = (data.shape()[1] as f64 - lost as f64).max(0.0).recip();
    products::matmul(vm, &deviations, &deviations.transpose())?.map(vm, |sum: f64| sum * scale)
}

fn histogram(vm: &mut Vm, args: Args) -> Result<Value> {
    let items = sorted(Array::read_floats(vm, &args[0])?);
    let mut bins = Array::read(vm, args.get(1).unwrap_or(&Value::Int(10)))?;
    if bins.rank() == 0 {
        let count = bins
            .item(vm)
            .and_then(|count| Array::read_count(vm, &count))?;
        let range = args
            .optional(2)
            .map_or(Ok(items.clone()), |range| Array::read_vector(vm, range))?;
        let (low, high) = range
            .first()
            .zip(range.last())
            .map_or((0.0, 1.0), |(a, b)| (*a, *b));
        let (low, high) = if low == high {
            (low - 0.5, high + 0.5)
        } else {
            (low, high)
        };
        let step = (high - low) / count as f64;
        bins = Array::vector(
            (0..reserve(&[count], 8))
                .map(|k| k as f64 * step + low)
                .chain([high]),
        );
    }
    let edges = bins.floats(vm)?;
    if edges.len() < 2 || !edges.is_sorted() || items[0].is_nan() {
        return Err(Exception::unsupported("this `histogram`"));
    }

    // Only the last bin includes its upper edge.
    let before = |k: usize| {
        items.partition_point(|&x| x < edges[k] || k + 1 == edges.len() && x == edges[k])
    };
    let counts = (1..edges.len()).map(|k| (before(k) - before(k - 1)) as i64);
    let heights = if vm.flag(args.optional(3), false)? {
        let total = counts.clone().sum::<i64>() as f64;
        Array::vector(
            counts
                .zip(edges.windows(2))
                .map(|(n, bin)| n as f64 / (bin[1] - bin[0]) / total),
        )
    } else {
        Array::vector(counts)
    };
    Ok(Value::tuple([heights, bins]))
}
