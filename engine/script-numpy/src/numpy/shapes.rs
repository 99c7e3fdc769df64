//! Functions that rearrange, join and split arrays.

use axiom_script::{Args, Exception, Native, Object, Result, Slice, Value, Vm};

use crate::argument::Arguments;
use crate::array::{Array, Dtype, Number, Shape, reserve, shape_text};

macro_rules! of_array {
    (
        $name:literal, $signature:literal,
        |$vm:pat_param, $array:ident, $args:pat_param| $body:expr
    ) => {
        Native::function($name, $signature, |vm, args| {
            let $array = Array::read(vm, &args[0])?;
            let ($vm, $args) = (vm, args);
            Ok($body.into())
        })
    };
}

/// Those that are also methods.
pub static METHODS: &[Native] = &[
    of_array!("copy", "a", |_, array, _| array.copy().into_result()),
    of_array!("reshape", "a, *shape", |vm, array, args| reshape(
        vm,
        &array,
        args.rest(1)
    )?),
    of_array!("ravel", "a", |_, array, _| array.ravel()),
    of_array!("transpose", "a, *axes", |vm, array, args| transpose(
        vm,
        &array,
        args.rest(1)
    )?),
    of_array!("squeeze", "a", |_, array, _| {
        array.reshape(
            &array
                .shape()
                .iter()
                .copied()
                .filter(|&length| length != 1)
                .collect::<Shape>(),
        )
    }),
    of_array!("diagonal", "a, offset?", |vm, array, args| {
        array.diagonal(vm.integer_or(args.get(1), 0)?)?
    }),
    of_array!("repeat", "a, repeats, axis?", |vm, array, args| repeat(
        vm, &array, args
    )?),
    of_array!("nonzero", "a", |vm, array, _| Value::tuple(
        array.nonzero(vm)?
    )),
];

pub static FUNCTIONS: &[Native] = &[
    of_array!("shape", "a", |_, array, _| Value::tuple(
        array.shape().iter().copied()
    )),
    of_array!("ndim", "a", |_, array, _| array.rank()),
    of_array!("size", "a", |_, array, _| array.size()),
    of_array!("atleast_1d", "a", |_, array, _| array.at_least(1)),
    of_array!("atleast_2d", "a", |_, array, _| array.at_least(2)),
    of_array!("expand_dims", "a, axis", |vm, array, args| array
        .expand(array.expand(0).axis(vm, &args[1])?)),
    Native::function("concatenate", "arrays, axis?", |vm, args| {
        match args.get(1) {
            Some(Value::None) => join(vm, &args[0], &0.into(), |array| array.flat()),
            axis => join(vm, &args[0], axis.unwrap_or(&Value::Int(0)), Array::clone),
        }
    }),
    Native::function("vstack", "tup", |vm, args| {
        join(vm, &args[0], &0.into(), |array| array.at_least(2))
    }),
    Native::function("hstack", "tup", |vm, args| {
        let has_rows = Array::read_each(vm, &args[0])?
            .first()
            .is_some_and(|first| first.rank() > 1);
        join(vm, &args[0], &i64::from(has_rows).into(), |array| {
            array.at_least(1)
        })
    }),
    Native::function("column_stack", "tup", |vm, args| {
        join(vm, &args[0], &1.into(), as_column)
    }),
    Native::function("stack", "arrays, axis?", |vm, args| {
        let stacked = join(vm, &args[0], &0.into(), |array| array.expand(0))?;
        let stacked = Array::read(vm, &stacked)?;
        Ok(stacked
            .move_axis(0, args.get(1).map_or(Ok(0), |axis| stacked.axis(vm, axis))?)
            .into())
    }),
    Native::function("block", "arrays", |vm, args| {
        let Value::List(blocks) = &args[0] else {
            return Err(Exception::unsupported("`block` of anything but a list"));
        };
        let blocks = blocks.to_vec();
        if !blocks.iter().all(|row| matches!(row, Value::List(_))) {
            return join(vm, &args[0], &(-1).into(), |array| array.at_least(1));
        }
        let rows = blocks
            .iter()
            .map(|row| join(vm, row, &(-1).into(), |array| array.at_least(2)));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        join(vm, &rows.into(), &(-2).into(), Array::clone)
    }),
    Native::function("append", "arr, values, axis?", |vm, args| {
        let both = Value::tuple(&args.rest(0)[..2]);
        match args.optional(2) {
            Some(axis) => join(vm, &both, axis, Array::clone),
            None => join(vm, &both, &0.into(), Array::flat),
        }
    }),
    Native::constant("r_", |_, _| {
        Ok(Value::object(Joiner {
            makes_columns: false,
        }))
    }),
    Native::constant("c_", |_, _| {
        Ok(Value::object(Joiner {
            makes_columns: true,
        }))
    }),
    of_array!("delete", "arr, obj, axis?", |vm, array, args| delete(
        vm, &array, args
    )?),
    of_array!("insert", "arr, obj, values, axis?", |vm, array, args| {
        insert(vm, &array, args)?
    }),
    of_array!("tile", "A, reps", |vm, array, args| tile(
        &array,
        &Array::read_shape(vm, &args[1])?
    )),
    of_array!("roll", "a, shift, axis?", |vm, array, args| roll(
        vm, &array, args
    )?),
    of_array!(
        "flip",
        "m, axis?",
        |vm, array, args| match args.optional(1) {
            Some(axis) => array.flip(array.axis(vm, axis)?),
            None => (0..array.rank()).fold(array, |array, axis| array.flip(axis)),
        }
    ),
    of_array!("flipud", "m", |vm, array, _| array
        .flip(array.axis(vm, &0.into())?)),
    of_array!("fliplr", "m", |vm, array, _| array
        .flip(array.axis(vm, &1.into())?)),
    of_array!("rot90", "m, k?", |vm, array, args| {
        let turns = vm.integer_or(args.get(1), 1)?.rem_euclid(4);
        let second = array.axis(vm, &1.into())?;
        (0..turns).fold(array, |array, _| array.flip(second).move_axis(0, second))
    }),
    of_array!(
        "pad",
        "array, pad_width, mode?, *, constant_values?",
        |vm, array, args| pad(vm, &array, args)?
    ),
    of_array!("flatnonzero", "a", |vm, array, _| array
        .flat()
        .nonzero(vm)?
        .swap_remove(0)),
    of_array!("argwhere", "a", |vm, array, _| {
        let indices = Value::tuple(array.nonzero(vm)?);
        join(vm, &indices, &1.into(), as_column)?
    }),
    Native::function("unravel_index", "indices, shape", |vm, args| {
        let (indices, shape) = (Array::read(vm, &args[0])?, Array::read_shape(vm, &args[1])?);
        let size = reserve(&shape, 1) as i64;
        if indices.dtype() != Dtype::Int
            || indices
                .to_vec::<i64>(vm)?
                .iter()
                .any(|k| !(0..size).contains(k))
        {
            return Err(Exception::value_error("index is out of bounds for array"));
        }
        let along = (0..shape.len()).map(|axis| {
            let inner = shape[axis + 1..].iter().product::<usize>() as i64;
            indices
                .map(vm, |k: i64| k / inner % shape[axis] as i64)
                .map(Array::into_result)
        });
        along.collect::<Result<Vec<_>>>().map(Value::tuple)
    }),
];

fn integers(vm: &mut Vm, values: &[Value]) -> Result<Vec<i64>> {
    match values {
        [only] => Array::read_integers(vm, only),
        _ => Array::read_integers(vm, &Value::tuple(values)),
    }
}

/// One length may be negative, and is then whatever fits.
fn reshape(vm: &mut Vm, array: &Array, lengths: &[Value]) -> Result<Array> {
    let lengths = integers(vm, lengths)?;
    let known = lengths.iter().fold(1_usize, |size, &n| {
        size.saturating_mul(n.try_into().unwrap_or(1))
    });
    let rest = array.size() / known.max(1);
    let shape: Shape = lengths
        .iter()
        .map(|&length| length.try_into().unwrap_or(rest))
        .collect();

    if lengths.iter().filter(|length| **length < 0).count() > 1
        || reserve(&shape, 1) != array.size()
    {
        let message = format!(
            "cannot reshape array of size {} into shape {}",
            array.size(),
            shape_text(&shape)
        );
        return Err(Exception::value_error(message));
    }
    Ok(array.reshape(&shape))
}

fn transpose(vm: &mut Vm, array: &Array, axes: &[Value]) -> Result<Array> {
    if axes.is_empty() {
        return Ok(array.transpose());
    }
    let axes = integers(vm, axes)?
        .into_iter()
        .map(|axis| array.axis(vm, &axis.into()));
    let axes = axes.collect::<Result<Shape>>()?;
    if axes.len() != array.rank() || !(0..axes.len()).all(|axis| axes.contains(&axis)) {
        return Err(Exception::value_error("axes don't match array"));
    }
    Ok(array.permute(&axes))
}

fn as_column(array: &Array) -> Array {
    if array.rank() < 2 {
        array.at_least(2).transpose()
    } else {
        array.clone()
    }
}

fn join(
    vm: &mut Vm,
    sequence: &Value,
    axis: &Value,
    prepare: fn(&Array) -> Array,
) -> Result<Value> {
    let arrays: Vec<_> = Array::read_each(vm, sequence)?
        .iter()
        .map(prepare)
        .collect();
    let first = arrays
        .first()
        .ok_or_else(|| Exception::value_error("need at least one array to concatenate"))?;
    let axis = first.axis(vm, axis)?;
    Ok(Array::concatenate(vm, &arrays, axis)?.into())
}

/// `np.r_` and `np.c_`.
struct Joiner {
    makes_columns: bool,
}

impl Object for Joiner {
    fn type_name(&self) -> &'static str {
        "AxisConcatenator"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing `r_` or `c_`"))
    }

    fn get_item(&self, vm: &mut Vm, index: &Value) -> Result<Value> {
        let parts = if matches!(index, Value::Tuple(_)) {
            index.clone()
        } else {
            Value::tuple([index])
        };
        if vm
            .collect(&parts)?
            .iter()
            .any(|part| part.downcast::<Slice>().is_some())
        {
            return Err(Exception::unsupported("a slice in `r_` or `c_`").with_hint("use arange"));
        }
        if self.makes_columns {
            return join(vm, &parts, &(-1).into(), as_column);
        }
        join(vm, &parts, &0.into(), |array| array.at_least(1))
    }
}

/// The array and the axis to work along. With none, it is flattened.
fn along(vm: &mut Vm, array: &Array, axis: Option<&Value>) -> Result<(Array, usize)> {
    axis.map_or_else(
        || Ok((array.flat(), 0)),
        |axis| Ok((array.clone(), array.axis(vm, axis)?)),
    )
}

fn repeat(vm: &mut Vm, array: &Array, args: Args) -> Result<Array> {
    let (array, axis) = along(vm, array, args.optional(2))?;
    let counts = Array::read(vm, &args[1])?
        .broadcast(&array.shape()[axis..=axis])?
        .to_vec(vm)?;
    let counts = counts
        .iter()
        .map(|count| Array::read_count(vm, count))
        .collect::<Result<Vec<_>>>()?;
    reserve(
        &[counts
            .iter()
            .fold(0, |sum, &count| count.saturating_add(sum))],
        size_of::<usize>(),
    );
    let indices = counts
        .into_iter()
        .enumerate()
        .flat_map(|(index, count)| std::iter::repeat_n(index, count));
    Ok(array.take_along(axis, &indices.collect::<Vec<_>>()))
}

fn tile(array: &Array, counts: &[usize]) -> Array {
    let mut array = array.at_least(counts.len());
    for (axis, &count) in (0..array.rank()).rev().zip(counts.iter().rev()) {
        let length = array.shape()[axis];
        let indices = (0..reserve(&[length, count], size_of::<usize>())).map(|k| k % length);
        array = array.take_along(axis, &indices.collect::<Vec<_>>());
    }
    array
}

fn roll(vm: &mut Vm, array: &Array, args: Args) -> Result<Array> {
    let (source, axis) = along(vm, array, args.optional(2))?;
    let mut indices: Vec<_> = (0..source.shape()[axis]).collect();
    let shift = vm
        .integer(&args[1])?
        .rem_euclid(indices.len().max(1) as i64);
    indices.rotate_right(shift as usize);
    Ok(source.take_along(axis, &indices).reshape(array.shape()))
}

fn delete(vm: &mut Vm, array: &Array, args: Args) -> Result<Array> {
    let (array, axis) = along(vm, array, args.optional(2))?;
    let is_kept = Array::filled(&array.shape()[axis..=axis], true);
    is_kept.set(vm, &Value::tuple([&args[1]]), &false.into())?;
    let is_kept = is_kept.to_vec::<bool>(vm)?;
    Ok(array.take_along(
        axis,
        &(0..is_kept.len())
            .filter(|&k| is_kept[k])
            .collect::<Vec<_>>(),
    ))
}

fn insert(vm: &mut Vm, array: &Array, args: Args) -> Result<Array> {
    let (array, axis) = along(vm, array, args.optional(3))?;
    let length = array.shape()[axis];
    let Some(Number::Int(index)) = Number::of(&args[1]) else {
        return Err(Exception::unsupported("`insert` at several places"));
    };
    let index = if index == length as i64 {
        length
    } else {
        array.wrap_index(axis, index)?
    };

    let values = Array::read_as(vm, &args[2], Some(array.dtype()))?
        .at_least(array.rank())
        .move_axis(0, axis);
    let mut shape = array.shape().to_vec();
    shape[axis] = values.shape()[axis];
    let (before, after) = (
        array.slice(axis, 0, 1, index),
        array.slice(axis, index, 1, length - index),
    );
    Array::concatenate(vm, &[before, values.broadcast(&shape)?, after], axis)
}

fn pad(vm: &mut Vm, array: &Array, args: Args) -> Result<Array> {
    let value = Array::read(
        vm,
        args.keyword("constant_values").unwrap_or(&Value::Int(0)),
    )?;
    if args
        .get(2)
        .is_some_and(|mode| mode.as_str() != Some("constant"))
        || value.rank() > 0
    {
        return Err(Exception::unsupported(
            "`pad` with anything but one constant",
        ));
    }
    let widths = Array::read(vm, &args[1])?
        .broadcast(&[array.rank(), 2])?
        .to_vec(vm)?;
    let widths = widths
        .iter()
        .map(|width| Array::read_count(vm, width))
        .collect::<Result<Vec<_>>>()?;

    let lengths = array.shape().iter().zip(widths.chunks(2));
    let shape: Shape = lengths
        .map(|(length, ends)| length.saturating_add(ends[0] + ends[1]))
        .collect();
    let padded = value.cast(vm, array.dtype())?.broadcast(&shape)?.copy();
    let inner = |view: Array, axis| view.slice(axis, widths[2 * axis], 1, array.shape()[axis]);
    (0..array.rank())
        .fold(padded.clone(), inner)
        .assign(vm, array)?;
    Ok(padded)
}
