//! Sorting, searching, and arrays as sets.

use std::cmp::Ordering;

use axiom_script::{Args, CompareOp, Complex64, Exception, Native, Result, Value, Vm};

use super::logic;
use crate::array::{Array, Dtype, reserve};

/// Those that are also methods.
pub static METHODS: &[Native] = &[
    Native::function("argsort", "a, axis?, kind?", |vm, args| {
        let is_stable = matches!(
            args.get(2).and_then(Value::as_str),
            Some("stable" | "mergesort")
        );
        let sorted = Array::read(vm, &args[0])?.map_lanes(vm, last_axis(args), |vm, lane| {
            let order = order(vm, lane)?;
            if !is_stable && starts(vm, &lane.take_along(0, &order))?.len() < order.len() {
                vm.warn(
                    "`argsort` kept equal items in order; NumPy's order for them depends on the \
                     processor",
                );
            }
            Ok(indices(order))
        });
        sorted.map(Value::from)
    }),
    Native::function("searchsorted", "a, v, side?", |vm, args| {
        let is_right = args.get(2).and_then(Value::as_str) == Some("right");
        search(vm, &args[0], &args[1], is_right)
    }),
];

pub static FUNCTIONS: &[Native] = &[
    Native::function("sort", "a, axis?", |vm, args| {
        sort(vm, args).map(Value::from)
    }),
    Native::function("sort_complex", "a", |vm, args| {
        Ok(sort(vm, args)?.cast(vm, Dtype::Complex)?.into())
    }),
    Native::function(
        "unique",
        "ar, return_index?, return_inverse?, return_counts?, axis?",
        unique,
    ),
    Native::function("isin", "element, test_elements", |vm, args| {
        let (items, pool) = (Array::read(vm, &args[0])?, Array::read(vm, &args[1])?);
        Ok(Array::new(items.shape(), membership(vm, &items, &pool)?).into())
    }),
    Native::function("union1d", "ar1, ar2", |vm, args| {
        let both = [
            Array::read(vm, &args[0])?.flat(),
            Array::read(vm, &args[1])?.flat(),
        ];
        let both = Array::concatenate(vm, &both, 0)?;
        unique(vm, Args::new(&[both.into()]))
    }),
    Native::function("intersect1d", "ar1, ar2", |vm, args| sift(vm, args, true)),
    Native::function("setdiff1d", "ar1, ar2", |vm, args| sift(vm, args, false)),
    Native::function("bincount", "x, weights?, minlength?", count_bins),
];

fn last_axis(args: Args<'_>) -> Option<&Value> {
    args.get(1)
        .map_or(Some(&Value::Int(-1)), |_| args.optional(1))
}

fn indices(indices: impl IntoIterator<Item = usize>) -> Array {
    Array::vector(indices.into_iter().map(|index| index as i64))
}

/// NaN comes last.
pub fn float_order(a: &f64, b: &f64) -> Ordering {
    a.partial_cmp(b)
        .unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
}

/// The indices that sort a vector, with equal items kept in order.
fn order(vm: &mut Vm, lane: &Array) -> Result<Vec<usize>> {
    let mut order: Vec<_> = (0..reserve(lane.shape(), 64)).collect();
    match lane.dtype() {
        Dtype::Bool | Dtype::Int => {
            let items = lane.to_vec::<i64>(vm)?;
            order.sort_by_key(|&k| items[k]);
        }
        Dtype::Float | Dtype::Complex => {
            let z = lane.to_vec::<Complex64>(vm)?;
            order.sort_by(|&a, &b| {
                float_order(&z[a].re, &z[b].re).then(float_order(&z[a].im, &z[b].im))
            });
        }
        Dtype::Object => {
            let key = vm
                .import("operator")
                .and_then(|module| vm.attribute(&module, "getitem"))?;
            let key = Value::method(lane.scalars().into(), key);
            let sorted = vm.sort(
                order.into_iter().map(Value::from).collect(),
                Some(&key),
                false,
            )?;
            return sorted
                .iter()
                .map(|index| Array::read_count(vm, index))
                .collect();
        }
    }
    Ok(order)
}

pub fn sort(vm: &mut Vm, args: Args) -> Result<Array> {
    Array::read(vm, &args[0])?.map_lanes(vm, last_axis(args), |vm, lane| {
        Ok(lane.take_along(0, &order(vm, lane)?))
    })
}

/// Where each run of equal items starts. All NaNs are one run.
fn starts(vm: &mut Vm, sorted: &Array) -> Result<Vec<usize>> {
    let pairs = sorted.size().saturating_sub(1);
    let (earlier, later) = (
        sorted.slice(0, 0, 1, pairs).into(),
        sorted.slice(0, 1, 1, pairs).into(),
    );
    let mut test = |op, left, right| {
        let holds = logic::compare(vm, op, left, right)?;
        Array::read(vm, &holds)?.to_vec::<bool>(vm)
    };
    let differs = test(CompareOp::NotEqual, &earlier, &later)?;
    let is_number = test(CompareOp::Equal, &earlier, &earlier)?;
    Ok((0..sorted.size())
        .filter(|&k| k == 0 || differs[k - 1] && is_number[k - 1])
        .collect())
}

fn unique(vm: &mut Vm, args: Args) -> Result<Value> {
    let array = Array::read(vm, &args[0])?;
    let (items, ranked, shape) = match args.optional(4) {
        None => (array.flat(), array.flat(), array.shape()),
        // Rows are ordered as tuples are.
        Some(Value::Int(0)) if array.rank() == 2 && array.dtype() <= Dtype::Float => {
            let rows = array
                .rows()
                .map(|row| row.to_vec::<Value>(vm).map(Value::tuple));
            (
                array.clone(),
                Array::vector(rows.collect::<Result<Vec<_>>>()?),
                &array.shape()[..1],
            )
        }
        Some(_) => return Err(Exception::unsupported("`unique` along this axis")),
    };
    let (order, size) = (order(vm, &ranked)?, ranked.size());
    let starts = starts(vm, &ranked.take_along(0, &order))?;
    let firsts: Vec<_> = starts.iter().map(|&start| order[start]).collect();
    let runs = || {
        starts
            .iter()
            .zip(starts.iter().skip(1).chain([&size]))
            .map(|(&start, &end)| start..end)
    };

    let mut results = vec![items.take_along(0, &firsts)];
    if vm.flag(args.get(1), false)? {
        results.push(indices(firsts));
    }
    if vm.flag(args.get(2), false)? {
        let mut inverse = vec![0; size];
        runs()
            .zip(0_i64..)
            .for_each(|(run, number)| run.for_each(|k| inverse[order[k]] = number));
        results.push(Array::new(shape, inverse));
    }
    if vm.flag(args.get(3), false)? {
        results.push(indices(runs().map(|run| run.len())));
    }
    Ok(if results.len() == 1 {
        results.swap_remove(0).into()
    } else {
        Value::tuple(results)
    })
}

fn membership(vm: &mut Vm, items: &Array, pool: &Array) -> Result<Vec<bool>> {
    let (items, pool) = (items.to_vec::<Value>(vm)?, pool.to_vec::<Value>(vm)?);
    let is_nan = |value: &Value| value.as_double().is_some_and(f64::is_nan);
    let pool = axiom_script::Set::from_values(vm, pool.into_iter().filter(|value| !is_nan(value)))?;
    items.iter().map(|item| pool.contains(vm, item)).collect()
}

/// The distinct items of the first array that are in the second, or those that are not.
fn sift(vm: &mut Vm, args: Args, keeps_shared: bool) -> Result<Value> {
    let distinct = unique(vm, Args::new(&args.rest(0)[..1]))?;
    let (distinct, other) = (Array::read(vm, &distinct)?, Array::read(vm, &args[1])?);
    let is_shared = membership(vm, &distinct, &other)?;
    let kept: Vec<_> = (0..distinct.size())
        .filter(|&k| is_shared[k] == keeps_shared)
        .collect();
    let dtype = if keeps_shared {
        distinct.dtype().max(other.dtype())
    } else {
        distinct.dtype()
    };
    Ok(distinct.take_along(0, &kept).cast(vm, dtype)?.into())
}

fn search(vm: &mut Vm, sorted: &Value, wanted: &Value, is_right: bool) -> Result<Value> {
    fn places<T: crate::array::Element>(
        vm: &mut Vm,
        sorted: &Array,
        wanted: &Array,
        precedes: impl Fn(&T, &T) -> bool,
    ) -> Result<Array> {
        let sorted = sorted.to_vec::<T>(vm)?;
        wanted.map(vm, |x: T| {
            sorted.partition_point(|item| precedes(item, &x)) as i64
        })
    }
    let (sorted, wanted) = (Array::read(vm, sorted)?, Array::read(vm, wanted)?);
    let op = if is_right {
        CompareOp::LessOrEqual
    } else {
        CompareOp::Less
    };
    let places = match sorted.dtype().max(wanted.dtype()) {
        Dtype::Bool | Dtype::Int => places(vm, &sorted, &wanted, |a: &i64, b| op.holds(a.cmp(b))),
        Dtype::Float => places(vm, &sorted, &wanted, |a, b| op.holds(float_order(a, b))),
        _ => Err(Exception::unsupported(
            "`searchsorted` of anything but real numbers",
        )),
    };
    places.map(Array::into_result)
}

fn count_bins(vm: &mut Vm, args: Args) -> Result<Value> {
    let bins = Array::read(vm, &args[0])?.to_vec(vm)?;
    let bins = bins
        .iter()
        .map(|bin| Array::read_count(vm, bin))
        .collect::<Result<Vec<_>>>()?;
    let least = args
        .get(2)
        .map_or(Ok(0), |length| Array::read_count(vm, length))?;
    let weights = args
        .optional(1)
        .map_or(Ok(vec![1.0; bins.len()]), |x| Array::read_vector(vm, x))?;
    if weights.len() != bins.len() {
        return Err(Exception::value_error(
            "The weights and list don't have the same length.",
        ));
    }

    let mut totals = vec![
        0.0;
        reserve(
            &[bins.iter().fold(least, |length, bin| length.max(bin + 1))],
            8
        )
    ];
    bins.into_iter()
        .zip(weights)
        .for_each(|(bin, weight)| totals[bin] += weight);
    let dtype = if args.optional(1).is_some() {
        Dtype::Float
    } else {
        Dtype::Int
    };
    Ok(Array::vector(totals).cast(vm, dtype)?.into())
}
