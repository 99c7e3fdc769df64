//! Differences, interpolation and integration of sampled functions.

use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::binary::SUBTRACT;
use super::reductions::total;
use crate::argument::Arguments;
use crate::array::{Array, Dtype};

pub static FUNCTIONS: &[Native] = &[
    Native::function("diff", "a, n?, axis?", |vm, args| {
        let mut array = Array::read(vm, &args[0])?;
        let axis = array.axis(vm, args.get(2).unwrap_or(&Value::Int(-1)))?;
        let order = args
            .get(1)
            .map_or(Ok(1), |order| Array::read_count(vm, order))?;
        for count in (0..array.shape()[axis]).rev().take(order) {
            let (later, earlier) = (
                array.slice(axis, 1, 1, count),
                array.slice(axis, 0, 1, count),
            );
            array = match array.dtype() {
                Dtype::Bool => later.zip(vm, &earlier, |_, a: bool, b| Ok(a != b))?,
                _ => SUBTRACT.apply(vm, &later, &earlier)?,
            };
        }
        Ok(array.into())
    }),
    Native::function("interp", "x, xp, fp, left?, right?", interpolate),
    Native::function("trapezoid", "y, x?, dx?, axis?", trapezoid),
    // NumPy 2.4 dropped this name, which most scripts still use.
    Native::function("trapz", "y, x?, dx?, axis?", trapezoid),
    Native::function("gradient", "f, spacing?", gradient),
];

/// The widths of the intervals between `count` samples, from their places or their spacing.
pub fn widths(
    vm: &mut Vm,
    places: Option<&Value>,
    spacing: Option<&Value>,
    count: usize,
) -> Result<Vec<f64>> {
    let Some(places) = places else {
        let spacing = spacing.map_or(Ok(1.0), |spacing| vm.real(spacing))?;
        return Ok(vec![spacing; count.saturating_sub(1)]);
    };
    let places = Array::read_vector(vm, places)?;
    if places.len() != count {
        return Err(Exception::unsupported(
            "samples and places of different lengths",
        ));
    }
    Ok(places.windows(2).map(|pair| pair[1] - pair[0]).collect())
}

/// The area over each interval.
pub fn trapezia(samples: &[f64], widths: &[f64]) -> Vec<f64> {
    samples
        .windows(2)
        .zip(widths)
        .map(|(pair, width)| width * (pair[1] + pair[0]) / 2.0)
        .collect()
}

pub fn trapezoid(vm: &mut Vm, args: Args) -> Result<Value> {
    let axis = args.get(3).unwrap_or(&Value::Int(-1));
    let areas = Array::read(vm, &args[0])?.reduce_floats(vm, Some(axis), false, |vm, lane| {
        let widths = widths(vm, args.optional(1), args.get(2), lane.len())?;
        Ok(total(&trapezia(lane, &widths)))
    });
    areas.map(Array::into_result)
}

/// The broken line through the points, continued past its ends. There are at least two.
pub fn broken_line(places: &[f64], values: &[f64], x: f64) -> f64 {
    let k = places
        .partition_point(|&place| place <= x)
        .clamp(1, places.len() - 1);
    if x == places[k] {
        return values[k];
    }
    (values[k] - values[k - 1]) / (places[k] - places[k - 1]) * (x - places[k - 1]) + values[k - 1]
}

fn interpolate(vm: &mut Vm, args: Args) -> Result<Value> {
    let (places, values) = (
        Array::read_vector(vm, &args[1])?,
        Array::read_vector(vm, &args[2])?,
    );
    if places.len() != values.len() {
        return Err(Exception::value_error(
            "fp and xp are not of the same length.",
        ));
    }
    if places.len() < 2 || !places.is_sorted() {
        return Err(Exception::unsupported(
            "`interp` between points that do not increase",
        ));
    }
    let last = places.len() - 1;
    let left = vm.real_or(args.optional(3), values[0])?;
    let right = vm.real_or(args.optional(4), values[last])?;
    Array::map_floats(vm, &[&args[0]], |x| {
        Ok(match x[0] {
            x if x < places[0] => left,
            x if x > places[last] => right,
            x => broken_line(&places, &values, x),
        })
    })
}

/// Differences of the second order inside, and of the first at the ends.
fn gradient(vm: &mut Vm, args: Args) -> Result<Value> {
    let f = Array::read_vector(vm, &args[0])?;
    if f.len() < 2 {
        return Err(Exception::value_error(
            "Shape of array too small to calculate a numerical gradient",
        ));
    }
    let has_places = args
        .get(1)
        .map_or(Ok(false), |x| Array::read(vm, x).map(|x| x.rank() > 0))?;
    let h = widths(vm, args.get(1).filter(|_| has_places), args.get(1), f.len())?;

    let slope = |k: usize| match (k.checked_sub(1).map(|before| h[before]), h.get(k)) {
        (Some(a), Some(&b)) if a == b => (f[k + 1] - f[k - 1]) / (2.0 * a),
        (Some(a), Some(b)) => {
            -b / (a * (a + b)) * f[k - 1] + (b - a) / (a * b) * f[k] + a / (b * (a + b)) * f[k + 1]
        }
        (Some(a), None) => (f[k] - f[k - 1]) / a,
        (None, _) => (f[1] - f[0]) / h[0],
    };
    Ok(Array::vector((0..f.len()).map(slope)).into())
}
