//! Sums, extremes and moments, over a whole array or along an axis.

use axiom_script::{Args, CompareOp, Complex64, Exception, Native, Result, Value, Vm};

use super::binary::{ADD, DIVIDE, MAXIMUM, MINIMUM, MULTIPLY, SUBTRACT};
use super::ufunc::Binary;
use super::unary;
use crate::argument::Arguments;
use crate::array::{Array, Dtype, Number};

/// A row whose function gets the array, the axis, and whether to keep the axes.
macro_rules! reduction {
    ($name:literal, $signature:literal, $function:expr) => {
        Native::function($name, $signature, |vm, args| {
            let function: fn(&mut Vm, &Array, Option<&Value>, bool) -> Result<Array> = $function;
            let array = Array::read_as(vm, &args[0], Dtype::optional(args.optional(2))?)?;
            let keeps_axes = vm.flag(args.keyword("keepdims"), false)?;
            function(vm, &array, args.optional(1), keeps_axes).map(Array::into_result)
        })
    };
    ($name:literal, $function:expr) => {
        reduction!($name, "a, axis?, *, keepdims?", $function)
    };
}

/// Those that are also methods.
pub static METHODS: &[Native] = &[
    reduction!("sum", "a, axis?, dtype?, *, keepdims?", sum),
    reduction!("mean", "a, axis?, dtype?, *, keepdims?", mean),
    reduction!("max", |vm, array, axis, keeps| MAXIMUM
        .reduce(vm, array, axis, keeps)),
    reduction!("min", |vm, array, axis, keeps| MINIMUM
        .reduce(vm, array, axis, keeps)),
    reduction!(
        "prod",
        "a, axis?, dtype?, *, keepdims?",
        |vm, array, axis, keeps| { MULTIPLY.reduce(vm, array, axis, keeps) }
    ),
    reduction!("argmax", |vm, array, axis, keeps| {
        places_of_extremes(vm, array, axis, keeps, CompareOp::Greater)
    }),
    reduction!("argmin", |vm, array, axis, keeps| {
        places_of_extremes(vm, array, axis, keeps, CompareOp::Less)
    }),
    reduction!("all", |vm, array, axis, keeps| {
        array.reduce(vm, axis, keeps, |_, lane| Ok(!lane.contains(&false)))
    }),
    reduction!("any", |vm, array, axis, keeps| {
        array.reduce(vm, axis, keeps, |_, lane| Ok(lane.contains(&true)))
    }),
    Native::function("var", "a, axis?, *, ddof?, keepdims?", variance),
    Native::function("std", "a, axis?, *, ddof?, keepdims?", |vm, args| {
        let variance = variance(vm, args)?;
        unary::apply(vm, &variance, f64::sqrt, None)
    }),
    Native::function("cumsum", "a, axis?, dtype?", |vm, args| {
        accumulate(vm, args, &ADD)
    }),
    Native::function("cumprod", "a, axis?, dtype?", |vm, args| {
        accumulate(vm, args, &MULTIPLY)
    }),
];

macro_rules! skipping_nan {
    ($name:literal, $function:expr) => {
        reduction!($name, |vm, array, axis, keeps| {
            if array.dtype() != Dtype::Float {
                return Err(Exception::unsupported(concat!(
                    "`",
                    $name,
                    "` of anything but floats"
                )));
            }
            let function: fn(&[f64]) -> f64 = $function;
            array.reduce(vm, axis, keeps, |_, lane: &[f64]| {
                let mut items = lane.to_vec();
                items.retain(|x| !x.is_nan());
                Ok(function(&items))
            })
        })
    };
}

pub static FUNCTIONS: &[Native] = &[
    reduction!("amax", |vm, array, axis, keeps| MAXIMUM
        .reduce(vm, array, axis, keeps)),
    reduction!("amin", |vm, array, axis, keeps| MINIMUM
        .reduce(vm, array, axis, keeps)),
    reduction!("ptp", |vm, array, axis, keeps| {
        let (most, least) = (
            MAXIMUM.reduce(vm, array, axis, keeps)?,
            MINIMUM.reduce(vm, array, axis, keeps)?,
        );
        SUBTRACT.apply(vm, &most, &least)
    }),
    reduction!("count_nonzero", |vm, array, axis, keeps| {
        let truths = array.cast(vm, Dtype::Bool)?;
        sum(vm, &truths, axis, keeps)
    }),
    Native::function("average", "a, axis?, weights?", average),
    reduction!("nanargmax", |vm, array, axis, keeps| place_among_numbers(
        vm,
        array,
        axis,
        keeps,
        CompareOp::Greater
    )),
    reduction!("nanargmin", |vm, array, axis, keeps| place_among_numbers(
        vm,
        array,
        axis,
        keeps,
        CompareOp::Less
    )),
    skipping_nan!("nansum", total),
    skipping_nan!("nanmean", |items| total(items) / items.len() as f64),
    skipping_nan!("nanmax", |items| items
        .iter()
        .copied()
        .fold(f64::NAN, f64::max)),
    skipping_nan!("nanmin", |items| items
        .iter()
        .copied()
        .fold(f64::NAN, f64::min)),
];

/// Pairwise summation, with NumPy's blocks, so that it rounds in the same way.
pub fn total(terms: &[f64]) -> f64 {
    const UNROLLED: usize = 8;
    if terms.len() > 16 * UNROLLED {
        let (first, second) = terms.split_at(terms.len() / 2 / UNROLLED * UNROLLED);
        return total(first) + total(second);
    }
    let (blocks, rest) = terms.as_chunks::<UNROLLED>();
    let s = blocks.iter().fold([0.0; UNROLLED], |sums, block| {
        std::array::from_fn(|k| sums[k] + block[k])
    });
    let head = ((s[0] + s[1]) + (s[2] + s[3])) + ((s[4] + s[5]) + (s[6] + s[7]));
    rest.iter().fold(head, |sum, term| sum + term)
}

pub fn sum(vm: &mut Vm, array: &Array, axis: Option<&Value>, keeps_axes: bool) -> Result<Array> {
    match array.dtype() {
        Dtype::Float => array.reduce(vm, axis, keeps_axes, |_, lane| Ok(total(lane))),
        Dtype::Bool => array.reduce(vm, axis, keeps_axes, |_, lane: &[bool]| {
            Ok(lane.iter().map(|&truth| i64::from(truth)).sum::<i64>())
        }),
        _ => ADD.reduce(vm, array, axis, keeps_axes),
    }
}

/// The sum over the number of terms, less `lost`.
fn sum_over_count(
    vm: &mut Vm,
    array: &Array,
    axis: Option<&Value>,
    keeps_axes: bool,
    lost: i64,
) -> Result<Array> {
    let terms = if array.dtype() == Dtype::Int {
        &array.cast(vm, Dtype::Float)?
    } else {
        array
    };
    let sums = sum(vm, terms, axis, keeps_axes)?;
    let count = (array.size() / sums.size().max(1)) as i64;
    DIVIDE.apply(
        vm,
        &sums,
        &Array::filled(&[], count.saturating_sub(lost).max(0)),
    )
}

pub fn mean(vm: &mut Vm, array: &Array, axis: Option<&Value>, keeps_axes: bool) -> Result<Array> {
    sum_over_count(vm, array, axis, keeps_axes, 0)
}

fn variance(vm: &mut Vm, args: Args) -> Result<Value> {
    let (array, axis) = (super::logic::numeric(vm, &args[0])?, args.optional(1));
    let lost = vm.integer_or(args.keyword("ddof"), 0)?;
    let keeps_axes = vm.flag(args.keyword("keepdims"), false)?;

    let means = mean(vm, &array, axis, true)?;
    let deviations = SUBTRACT.apply(vm, &array, &means)?;
    let squares = match array.dtype() {
        Dtype::Complex => deviations.map(vm, |z: Complex64| z.norm_sqr())?,
        _ => deviations.map(vm, |x: f64| x * x)?,
    };
    sum_over_count(vm, &squares, axis, keeps_axes, lost).map(Array::into_result)
}

fn average(vm: &mut Vm, args: Args) -> Result<Value> {
    let (array, axis) = (Array::read(vm, &args[0])?, args.optional(1));
    let Some(weights) = args.optional(2) else {
        return mean(vm, &array, axis, false).map(Array::into_result);
    };
    let weights = Array::read(vm, weights)?;
    let mut weights = weights.cast(vm, weights.dtype().max(Dtype::Float))?;
    if weights.shape() != array.shape() {
        let axis = axis.map(|axis| array.axis(vm, axis)).transpose()?;
        let axis = axis.filter(|&axis| weights.shape() == [array.shape()[axis]]);
        let axis = axis.ok_or_else(|| Exception::unsupported("weights of this shape"))?;
        weights = weights
            .at_least(array.rank())
            .move_axis(array.rank() - 1, axis);
    }

    let scale = sum(vm, &weights, axis, false)?;
    if scale.to_vec(vm)?.contains(&false) {
        return Err(Exception::zero_division(
            "Weights sum to zero, can't be normalized",
        ));
    }
    let terms = MULTIPLY.apply(vm, &array, &weights)?;
    let sums = sum(vm, &terms, axis, false)?;
    DIVIDE.apply(vm, &sums, &scale).map(Array::into_result)
}

fn accumulate(vm: &mut Vm, args: Args, ufunc: &Binary) -> Result<Value> {
    let array = Array::read_as(vm, &args[0], Dtype::optional(args.optional(2))?)?;
    Ok(ufunc.accumulate(vm, &array, args.optional(1))?.into())
}

/// In each lane, the place of the first item that none `beats`, or of the first NaN.
fn places_of_extremes(
    vm: &mut Vm,
    array: &Array,
    axis: Option<&Value>,
    keeps_axes: bool,
    beats: CompareOp,
) -> Result<Array> {
    match array.dtype() {
        Dtype::Float => array.reduce(vm, axis, keeps_axes, |_, lane: &[f64]| {
            let is_better = |k: usize, best: usize| {
                Ok(!lane[best].is_nan()
                    && lane[k]
                        .partial_cmp(&lane[best])
                        .is_none_or(|order| beats.holds(order)))
            };
            best_place(0..lane.len(), is_better)
        }),
        Dtype::Complex => array.reduce(vm, axis, keeps_axes, |_, lane| {
            let order =
                |k: usize, best: usize| Number::Complex(lane[k]).order(Number::Complex(lane[best]));
            best_place(0..lane.len(), |k, best| {
                Ok(beats.holds_partially(order(k, best)))
            })
        }),
        _ => array.reduce(vm, axis, keeps_axes, |vm, lane| {
            best_place(0..lane.len(), |k, best| {
                vm.holds(beats, &lane[k], &lane[best])
            })
        }),
    }
}

fn place_among_numbers(
    vm: &mut Vm,
    array: &Array,
    axis: Option<&Value>,
    keeps_axes: bool,
    beats: CompareOp,
) -> Result<Array> {
    array.reduce_floats(vm, axis, keeps_axes, |_, lane| {
        let places = (0..lane.len()).filter(|&k| !lane[k].is_nan());
        best_place(places, |k, best| {
            Ok(beats.holds_partially(lane[k].partial_cmp(&lane[best])))
        })
    })
}

fn best_place(
    mut places: impl Iterator<Item = usize>,
    mut is_better: impl FnMut(usize, usize) -> Result<bool>,
) -> Result<i64> {
    let first = places
        .next()
        .ok_or_else(|| Exception::value_error("attempt to get argmax of an empty sequence"))?;
    let best = places.try_fold(first, |best, k| {
        is_better(k, best).map(|wins| if wins { k } else { best })
    });
    best.map(|best| best as i64)
}
