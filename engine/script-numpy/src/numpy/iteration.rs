//! Functions that walk over indices or parts of arrays, or call back into the script.

use axiom_script::{Args, Exception, Iter, Native, Result, Slice, Value, Vm};

use crate::array::{Array, Dtype, reserve};

pub static FUNCTIONS: &[Native] = &[
    Native::function("indices", "dimensions", |vm, args| {
        let shape = Array::read_shape(vm, &args[0])?;
        let grids = coordinates(vm, &shape)?;
        Array::read(vm, &Value::list(grids)).map(Value::from)
    }),
    Native::function("fromfunction", "function, shape, *, dtype?", |vm, args| {
        let (shape, dtype) = (
            Array::read_shape(vm, &args[1])?,
            Dtype::optional(args.keyword("dtype"))?,
        );
        let grids = coordinates(vm, &shape)?
            .into_iter()
            .map(|grid| Ok(grid.cast(vm, dtype.unwrap_or(Dtype::Float))?.into()));
        let grids = grids.collect::<Result<Vec<_>>>()?;
        vm.call(&args[0], &grids)
    }),
    Native::function("ndindex", "*shape", |vm, args| {
        let lengths = if let [only] = args.rest(0) {
            only.clone()
        } else {
            Value::tuple(args.rest(0))
        };
        Ok(Iter::over(index_tuples(&Array::read_shape(vm, &lengths)?)).into_value("ndindex"))
    }),
    Native::function("ndenumerate", "arr", |vm, args| {
        let array = Array::read(vm, &args[0])?;
        let pairs = index_tuples(array.shape()).into_iter().zip(array.scalars());
        Ok(Iter::over(
            pairs
                .map(|(index, item)| Value::tuple([index, item]))
                .collect(),
        )
        .into_value("ndenumerate"))
    }),
    Native::function("apply_along_axis", "func1d, axis, arr", apply_along_axis),
    Native::function("select", "condlist, choicelist, default?", |vm, args| {
        let (conditions, choices) = (
            Array::read_each(vm, &args[0])?,
            Array::read_each(vm, &args[1])?,
        );
        if conditions.len() != choices.len() || conditions.is_empty() {
            return Err(Exception::value_error(
                "list of cases must be same length as list of conditions",
            ));
        }
        let default = Array::read(vm, args.get(2).unwrap_or(&Value::Int(0)))?;
        let mut cases = conditions.iter().zip(&choices).rev();
        cases
            .try_fold(default, |rest, (condition, choice)| {
                condition.choose(vm, choice, &rest)
            })
            .map(Value::from)
    }),
    Native::function("split", "ary, indices_or_sections, axis?", |vm, args| {
        split(vm, args, true)
    }),
    Native::function(
        "array_split",
        "ary, indices_or_sections, axis?",
        |vm, args| split(vm, args, false),
    ),
    Native::function("trim_zeros", "filt, trim?", |vm, args| {
        let sides = args
            .get(1)
            .map_or(Ok("fb"), |sides| vm.to_str(sides))?
            .to_lowercase();
        let is_nonzero: Vec<_> = Array::read_vector(vm, &args[0])?
            .iter()
            .map(|x| *x != 0.0)
            .collect();
        let (first, last) = (
            is_nonzero.iter().position(|x| *x),
            is_nonzero.iter().rposition(|x| *x),
        );
        let start = first.filter(|_| sides.contains('f')).into();
        let stop = last
            .map_or(Some(0), |last| sides.contains('b').then_some(last + 1))
            .into();
        vm.get_item(
            &args[0],
            &Value::object(Slice {
                start,
                stop,
                step: Value::None,
            }),
        )
    }),
];

/// For each axis, the array of the items' indices along it.
fn coordinates(vm: &mut Vm, shape: &[usize]) -> Result<Vec<Array>> {
    Ok(Array::filled(shape, true)
        .nonzero(vm)?
        .iter()
        .map(|indices| indices.reshape(shape))
        .collect())
}

fn index_tuples(shape: &[usize]) -> Vec<Value> {
    let along =
        |k: usize, axis: usize| k / shape[axis + 1..].iter().product::<usize>() % shape[axis];
    (0..reserve(shape, 256))
        .map(|k| Value::tuple((0..shape.len()).map(|axis| along(k, axis))))
        .collect()
}

/// As in NumPy, the first result decides the type of them all.
fn apply_along_axis(vm: &mut Vm, args: Args) -> Result<Value> {
    let (array, mut first) = (Array::read(vm, &args[2])?, None);
    let results = array.map_lanes(vm, Some(&args[1]), |vm, lane| {
        let result = vm.call(&args[0], &[lane.clone().into()])?;
        let result = Array::read(vm, &result)?;
        match first.get_or_insert_with(|| result.clone()) {
            first if first.shape() == result.shape() && first.rank() <= 1 => {
                result.flat().cast(vm, first.dtype())
            }
            _ => Err(Exception::unsupported(
                "`apply_along_axis` with results of these shapes",
            )),
        }
    })?;
    match first.map(|first| first.rank()) {
        Some(0) => Ok(results.at(array.axis(vm, &args[1])?, 0).into()),
        Some(_) => Ok(results.into()),
        None => Err(Exception::value_error(
            "Cannot apply_along_axis when any iteration dimensions are 0",
        )),
    }
}

fn split(vm: &mut Vm, args: Args, must_be_even: bool) -> Result<Value> {
    let array = Array::read(vm, &args[0])?;
    let axis = array.axis(vm, args.get(2).unwrap_or(&Value::Int(0)))?;
    let length = array.shape()[axis];
    let cuts: Vec<_> = match (
        Array::read(vm, &args[1])?.rank(),
        &Array::read_integers(vm, &args[1])?[..],
    ) {
        (0, &[count]) if count < 1 || must_be_even && !length.is_multiple_of(count as usize) => {
            return Err(Exception::value_error(
                "array split does not result in an equal division",
            ));
        }
        (0, &[count]) => {
            let count = reserve(&[count as usize], 256);
            (1..count)
                .map(|k| k * (length / count) + k.min(length % count))
                .collect()
        }
        (_, cuts) => cuts
            .iter()
            .map(|&cut| {
                if cut < 0 {
                    length.saturating_add_signed(cut as isize)
                } else {
                    length.min(cut as usize)
                }
            })
            .collect(),
    };
    let ends = [&[0], &cuts[..], &[length]].concat();
    Ok(Value::list(ends.windows(2).map(|part| {
        array.slice(axis, part[0], 1, part[1].saturating_sub(part[0]))
    })))
}
