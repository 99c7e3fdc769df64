//! Functions that make arrays.

use axiom_script::{Args, Exception, Native, Object, Result, Value, Vm};

use super::binary::{ADD, DIVIDE, MULTIPLY, POWER, SUBTRACT};
use crate::argument::Arguments;
use crate::array::{Array, Dtype, Number, common_shape, reserve};

pub static FUNCTIONS: &[Native] = &[
    Native::function("array", "object, dtype?, *, ndmin?", |vm, args| {
        let rank = args
            .keyword("ndmin")
            .map_or(Ok(0), |rank| Array::read_count(vm, rank))?;
        let array = Array::read_as(vm, &args[0], Dtype::optional(args.optional(1))?)?;
        Ok(array.copy().at_least(rank.min(32)).into())
    }),
    Native::function("zeros", "shape, dtype?", |vm, args| {
        of_shape(vm, args, &0.into(), 1)
    }),
    Native::function("ones", "shape, dtype?", |vm, args| {
        of_shape(vm, args, &1.into(), 1)
    }),
    Native::function("arange", "start?, stop?, step?, dtype?", range),
    Native::function(
        "linspace",
        "start, stop, num?, endpoint?, retstep?, dtype?",
        |vm, args| {
            let (points, step) = spaced(vm, args)?;
            let points = match Dtype::optional(args.optional(5))? {
                Some(Dtype::Int) => points.map(vm, f64::floor)?.cast(vm, Dtype::Int)?,
                dtype => points.cast(vm, dtype.unwrap_or(points.dtype()))?,
            };
            Ok(if vm.flag(args.get(4), false)? {
                Value::tuple([points.into(), step])
            } else {
                points.into()
            })
        },
    ),
    Native::function("asarray", "a, dtype?", |vm, args| {
        Ok(Array::read_as(vm, &args[0], Dtype::optional(args.optional(1))?)?.into())
    }),
    Native::function("eye", "N, M?, k?, dtype?", |vm, args| {
        let rows = Array::read_count(vm, &args[0])?;
        let columns = args
            .optional(1)
            .map_or(Ok(rows), |count| Array::read_count(vm, count))?;
        let above = vm.integer_or(args.get(2), 0)?;
        let dtype = Dtype::optional(args.optional(3))?.unwrap_or(Dtype::Float);
        Ok(identity(vm, rows, columns, above, dtype)?.into())
    }),
    Native::function("identity", "n, dtype?", |vm, args| {
        let (size, dtype) = (
            Array::read_count(vm, &args[0])?,
            Dtype::optional(args.optional(1))?,
        );
        Ok(identity(vm, size, size, 0, dtype.unwrap_or(Dtype::Float))?.into())
    }),
    Native::function("diag", "v, k?", diagonal),
    Native::function("full", "shape, fill_value, dtype?", |vm, args| {
        of_shape(vm, args, &args[1], 2)
    }),
    Native::function("empty", "shape, dtype?", |vm, args| {
        let holds_objects = Dtype::optional(args.optional(1))? == Some(Dtype::Object);
        of_shape(
            vm,
            args,
            &if holds_objects { Value::None } else { 0.into() },
            1,
        )
    }),
    Native::function("zeros_like", "a, dtype?", |vm, args| {
        like(vm, args, &0.into(), 1)
    }),
    Native::function("empty_like", "prototype, dtype?", |vm, args| {
        like(vm, args, &0.into(), 1)
    }),
    Native::function("ones_like", "a, dtype?", |vm, args| {
        like(vm, args, &1.into(), 1)
    }),
    Native::function("full_like", "a, fill_value, dtype?", |vm, args| {
        like(vm, args, &args[1], 2)
    }),
    Native::function(
        "logspace",
        "start, stop, num?, endpoint?, base?",
        |vm, args| {
            let exponents = spaced(vm, args)?.0.into();
            POWER.call(vm, args.get(4).unwrap_or(&Value::Int(10)), &exponents)
        },
    ),
    Native::function("geomspace", "start, stop, num?", |vm, args| {
        let ends = [vm.real(&args[0])?, vm.real(&args[1])?];
        if ends[0] <= 0.0 || ends[1] <= 0.0 {
            return Err(Exception::unsupported(
                "`geomspace` between numbers that are not positive",
            ));
        }
        let exponents = [&ends.map(|end| end.log10().into()), args.rest(2)].concat();
        let exponents = spaced(vm, Args::new(&exponents))?.0.floats(vm)?;
        let point = |k: usize| match k {
            0 => ends[0],
            _ if k + 1 == exponents.len() => ends[1],
            _ => 10.0_f64.powf(exponents[k]),
        };
        Ok(Array::vector((0..exponents.len()).map(point)).into())
    }),
    Native::function("meshgrid", "*xi, indexing?", grid),
    Native::function("ix_", "*args", |vm, args| {
        let as_indices = |axis: Array| {
            if axis.size() == 0 {
                Array::zeros(axis.shape(), Dtype::Int)
            } else {
                axis
            }
        };
        Ok(Value::tuple(
            open_grid(vm, args.rest(0))?.into_iter().map(as_indices),
        ))
    }),
    Native::function("fromiter", "iter, dtype", |vm, args| {
        let values = vm.collect(&args[0])?;
        Ok(Array::from_values(vm, &[values.len()], &values, Dtype::read(&args[1])?)?.into())
    }),
    Native::function("triu", "m, k?", |vm, args| triangle(vm, args, i64::ge)),
    Native::function("tril", "m, k?", |vm, args| triangle(vm, args, i64::le)),
    Native::function("triu_indices", "n, k?", |vm, args| {
        let size = Array::read_count(vm, &args[0])?;
        Ok(Value::tuple(
            band(vm, [size, size], args.get(1), i64::ge)?.nonzero(vm)?,
        ))
    }),
    Native::function("vander", "x, N?, increasing?", |vm, args| {
        let points = Array::read(vm, &args[0])?.flat();
        let count = args
            .optional(1)
            .map_or(Ok(points.size()), |count| Array::read_count(vm, count))?;
        let powers = Array::vector(0..reserve(&[count], 8) as i64);
        let powers = if vm.flag(args.get(2), false)? {
            powers
        } else {
            powers.flip(0)
        };
        Ok(POWER.outer(vm, &points, &powers)?.into())
    }),
    Native::function("fill_diagonal", "a, val", |vm, args| {
        let values = Array::read(vm, &args[1])?;
        let diagonal = args.receiver::<Array>()?.diagonal(0)?;
        let repeated = (0..values.size()).cycle().take(diagonal.size());
        if values.size() > 0 {
            diagonal.assign(vm, &values.select(diagonal.shape(), repeated))?;
        }
        Ok(Value::None)
    }),
    Native::function("vectorize", "pyfunc, otypes?", |vm, args| {
        let dtype = args
            .optional(1)
            .map(|types| Dtype::read(&vm.get_item(types, &0.into())?));
        Ok(Value::object(Vectorized {
            function: args[0].clone(),
            dtype: dtype.transpose()?,
        }))
    }),
];

fn filled(vm: &mut Vm, shape: &[usize], value: &Value, dtype: Option<Dtype>) -> Result<Value> {
    Ok(Array::read_as(vm, value, dtype)?
        .broadcast(shape)?
        .copy()
        .into())
}

/// Only `full`, whose `dtype` comes third, takes its type from the value.
fn of_shape(vm: &mut Vm, args: Args, value: &Value, dtype_at: usize) -> Result<Value> {
    let shape = Array::read_shape(vm, &args[0])?;
    let default = (dtype_at == 1).then_some(Dtype::Float);
    filled(
        vm,
        &shape,
        value,
        Dtype::optional(args.optional(dtype_at))?.or(default),
    )
}

fn like(vm: &mut Vm, args: Args, value: &Value, dtype_at: usize) -> Result<Value> {
    let model = Array::read(vm, &args[0])?;
    filled(
        vm,
        model.shape(),
        value,
        Dtype::optional(args.optional(dtype_at))?.or(Some(model.dtype())),
    )
}

pub fn identity(
    vm: &mut Vm,
    rows: usize,
    columns: usize,
    above: i64,
    dtype: Dtype,
) -> Result<Array> {
    let matrix = Array::zeros(&[rows, columns], dtype);
    matrix
        .diagonal(above)?
        .assign(vm, &Array::filled(&[], 1_i64))?;
    Ok(matrix)
}

fn diagonal(vm: &mut Vm, args: Args) -> Result<Value> {
    let array = Array::read(vm, &args[0])?;
    let above = vm.integer_or(args.get(1), 0)?;
    if array.rank() != 1 {
        return Ok(array.diagonal(above)?.into());
    }
    let size = array.size().saturating_add(above.unsigned_abs() as usize);
    let matrix = Array::zeros(&[size, size], array.dtype());
    matrix.diagonal(above)?.assign(vm, &array)?;
    Ok(matrix.into())
}

fn range(vm: &mut Vm, args: Args) -> Result<Value> {
    let number = |position, default| {
        args.optional(position)
            .map_or(Some(Number::Int(default)), Number::of)
    };
    let bounds = match args.optional(1) {
        Some(_) => number(0, 0).zip(number(1, 0)),
        None => Some(Number::Int(0)).zip(args.get(0).and_then(Number::of)),
    };
    let is_real = |number: Number| number.dtype() != Dtype::Complex;
    let array = match bounds.zip(number(2, 1)) {
        Some((_, step)) if step.real() == 0.0 => {
            return Err(Exception::zero_division("division by zero"));
        }
        Some(((Number::Int(start), Number::Int(stop)), Number::Int(step))) => {
            let range = axiom_script::Range { start, stop, step };
            Array::vector((0..reserve(&[range.length()], 8)).map(|k| range.at(k)))
        }
        Some(((start, stop), step))
            if [start, stop, step].into_iter().all(is_real)
                && Dtype::optional(args.optional(3))? != Some(Dtype::Int) =>
        {
            let (start, step) = (start.real(), step.real());
            let count = reserve(&[((stop.real() - start) / step).ceil() as usize], 8);
            // NumPy steps by the difference between the first two items.
            Array::vector((0..count).map(|k| start + k as f64 * (start + step - start)))
        }
        _ => return Err(Exception::unsupported("`arange` with these arguments")),
    };
    Ok(Array::read_as(vm, &array.into(), Dtype::optional(args.optional(3))?)?.into())
}

/// Evenly spaced points, and the step between them.
fn spaced(vm: &mut Vm, args: Args) -> Result<(Array, Value)> {
    let count = args
        .get(2)
        .map_or(Ok(50), |count| Array::read_count(vm, count))?;
    let has_end = vm.flag(args.get(3), true)?;
    let intervals = count.saturating_sub(has_end.into());
    let (start, stop) = (Array::read(vm, &args[0])?, Array::read(vm, &args[1])?);

    let width = SUBTRACT.apply(vm, &stop, &start)?;
    let step = DIVIDE.apply(vm, &width, &Array::filled(&[], intervals.max(1) as f64))?;
    let counts = Array::vector((0..reserve(&[count], 8)).map(|k| k as f64));
    let offsets = MULTIPLY.outer(vm, &counts, &step)?;
    let points = ADD.apply(vm, &offsets, &start)?;
    if has_end && count > 1 {
        points.at(0, count - 1).assign(vm, &stop)?;
    }
    Ok((
        points,
        if intervals == 0 {
            f64::NAN.into()
        } else {
            step.into_result()
        },
    ))
}

/// Each vector along an axis of its own.
fn open_grid(vm: &mut Vm, vectors: &[Value]) -> Result<Vec<Array>> {
    let place = |(axis, vector)| {
        let vector = Array::read(vm, vector)?.flat();
        if vector.dtype() == Dtype::Bool {
            return Err(Exception::unsupported("a grid of truth values"));
        }
        let mut shape = vec![1; vectors.len()];
        shape[axis] = vector.size();

        Ok(vector.reshape(&shape))
    };
    vectors.iter().enumerate().map(place).collect()
}

fn grid(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut axes = open_grid(vm, args.rest(0))?;
    if axes.len() > 1 && args.keyword("indexing").and_then(Value::as_str) != Some("ij") {
        axes = axes.iter().map(|axis| axis.move_axis(0, 1)).collect();
    }
    let shape = common_shape(&axes.iter().collect::<Vec<_>>())?;
    let grids = axes.iter().map(|axis| Ok(axis.broadcast(&shape)?.copy()));
    grids.collect::<Result<Vec<_>>>().map(Value::tuple)
}

/// Where the number of an item's diagonal `compares` with `above`.
fn band(
    vm: &mut Vm,
    shape: [usize; 2],
    above: Option<&Value>,
    compares: fn(&i64, &i64) -> bool,
) -> Result<Array> {
    let above = above.map_or(Ok(0), |above| vm.integer(above))?;
    let is_kept = |k: usize| compares(&((k % shape[1]) as i64 - (k / shape[1]) as i64), &above);
    Ok(Array::new(
        &shape,
        (0..reserve(&shape, 1)).map(is_kept).collect(),
    ))
}

fn triangle(vm: &mut Vm, args: Args, compares: fn(&i64, &i64) -> bool) -> Result<Value> {
    let matrix = Array::read(vm, &args[0])?;
    let &[.., rows, columns] = matrix.shape() else {
        return Err(Exception::unsupported("a triangle of a vector"));
    };
    let kept = band(vm, [rows, columns], args.get(1), compares)?;
    Ok(kept
        .choose(vm, &matrix, &Array::zeros(&[], matrix.dtype()))?
        .into())
}

struct Vectorized {
    function: Value,
    dtype: Option<Dtype>,
}

impl Object for Vectorized {
    fn type_name(&self) -> &'static str {
        "vectorize"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Ok("<numpy.vectorize object>".into())
    }

    fn is_callable(&self) -> bool {
        true
    }

    /// As in NumPy, an extra call on the first items decides the type of all the results.
    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Result<Value> {
        let arrays = Array::read_each(vm, &Value::tuple(args.rest(0)))?;
        let shape = common_shape(&arrays.iter().collect::<Vec<_>>())?;
        if !args.keywords().is_empty() || shape.contains(&0) {
            return Err(Exception::unsupported("this call of a vectorized function"));
        }
        let columns = arrays
            .iter()
            .map(|array| array.broadcast(&shape)?.to_vec::<Value>(vm));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let mut evaluate = |k: usize| {
            let arguments: Vec<_> = columns.iter().map(|column| column[k].clone()).collect();
            vm.nested(|vm| vm.call(&self.function, &arguments))
        };

        let dtype = match self.dtype {
            Some(dtype) => dtype,
            None => match evaluate(0)? {
                Value::Tuple(_) => {
                    return Err(Exception::unsupported("vectorizing several results"));
                }
                first => Number::of(&first).map_or(Dtype::Object, Number::dtype),
            },
        };
        let results = (0..reserve(&shape, 16))
            .map(evaluate)
            .collect::<Result<Vec<_>>>()?;
        Ok(Array::from_values(vm, &shape, &results, dtype)?.into())
    }
}
