//! Arrays, shapes and axes from a script's values.

use axiom_script::{Exception, Result, Value, Vm, heap};

use super::{Array, Dtype, Element, MAX_DIMENSIONS, Number, Shape, with_type};
use crate::argument::Arguments;

/// The items of nested sequences.
#[derive(Default)]
struct Leaves {
    shape: Shape,
    /// The depth of the items, once one has been reached.
    rank: Option<usize>,
    values: Vec<Value>,
    dtype: Option<Dtype>,
}

impl Leaves {
    fn visit(&mut self, vm: &mut Vm, value: &Value, depth: usize) -> Result<()> {
        if let Some(array) = value.downcast::<Array>() {
            for (axis, &length) in array.shape().iter().enumerate() {
                self.enter(depth + axis, length)?;
            }
            self.reach(depth + array.rank(), array.dtype())?;
            heap::reserve_items(self.values.len() + array.size());
            self.values.extend(array.to_vec::<Value>(vm)?);
            return Ok(());
        }

        let items = match value {
            Value::List(_) | Value::Tuple(_) | Value::Range(_) => vm.collect(value)?,
            Value::Object(object) if object.length().is_some() => match value.type_name() {
                "deque" | "poly1d" => vm.collect(value)?,
                _ if object.priority() == 4 => {
                    let rows = vm.call_method(value, "tolist", &[])?;
                    return self.visit(vm, &rows, depth);
                }
                other => return Err(Exception::unsupported(format!("`{other}` in an array"))),
            },
            Value::Str(_) | Value::Dict(_) | Value::Set(_) | Value::Iterator(_) => {
                return Err(Exception::unsupported(format!(
                    "`{}` in an array",
                    value.type_name()
                )));
            }
            // These would be `uint64`.
            Value::BigInt(big)
                if **big.as_ref() > 0
                    && big.significant_bits() == 64
                    && self.dtype != Some(Dtype::Object) =>
            {
                return Err(crate::numpy::binary::overflow());
            }
            _ => {
                self.reach(
                    depth,
                    Number::of(value).map_or(Dtype::Object, Number::dtype),
                )?;
                heap::push(&mut self.values, value.clone());
                return Ok(());
            }
        };
        self.enter(depth, items.len())?;
        items
            .iter()
            .try_for_each(|item| self.visit(vm, item, depth + 1))
    }

    fn enter(&mut self, depth: usize, length: usize) -> Result<()> {
        axiom_core::budget::charge(1);
        if depth == self.shape.len() && self.rank.is_none() && depth < MAX_DIMENSIONS {
            self.shape.push(length);
        }
        if self.shape.get(depth) == Some(&length) {
            Ok(())
        } else {
            Err(self.ragged())
        }
    }

    fn reach(&mut self, depth: usize, dtype: Dtype) -> Result<()> {
        self.dtype = self.dtype.max(Some(dtype));
        self.rank = Some(depth);
        if depth == self.shape.len() {
            Ok(())
        } else {
            Err(self.ragged())
        }
    }

    fn ragged(&self) -> Exception {
        Exception::unsupported("an array whose rows have different lengths")
    }
}

impl Array {
    /// `np.asarray(value)`.
    pub fn read(vm: &mut Vm, value: &Value) -> Result<Self> {
        Self::read_as(vm, value, None)
    }

    /// `np.asarray(value, dtype)`.
    pub fn read_as(vm: &mut Vm, value: &Value, dtype: Option<Dtype>) -> Result<Self> {
        if let Some(array) = value.downcast::<Self>() {
            return match dtype {
                Some(dtype) if dtype != array.dtype() => array.cast(vm, dtype),
                _ => Ok(array.clone()),
            };
        }
        if let (Some(number), None) = (Number::of(value), dtype) {
            return Ok(number.to_array());
        }

        // With a type given, the values need not fit any other.
        let mut leaves = Leaves {
            dtype: dtype.and(Some(Dtype::Object)),
            ..Leaves::default()
        };
        leaves.visit(vm, value, 0)?;
        Self::from_values(
            vm,
            &leaves.shape,
            &leaves.values,
            dtype.or(leaves.dtype).unwrap_or(Dtype::Float),
        )
    }

    /// A new array of these values, converted to a type.
    pub fn from_values(
        vm: &mut Vm,
        shape: &[usize],
        values: &[Value],
        dtype: Dtype,
    ) -> Result<Self> {
        with_type!(dtype, T => {
            let items = values.iter().map(|value| T::from_value(vm, value));
            Ok(Self::new(shape, items.collect::<Result<_>>()?))
        })
    }

    /// The arrays in a sequence, or the rows of an array.
    pub fn read_each(vm: &mut Vm, sequence: &Value) -> Result<Vec<Self>> {
        vm.collect(sequence)?
            .iter()
            .map(|value| Self::read(vm, value))
            .collect()
    }

    /// The items of a real array of any shape.
    pub fn read_floats(vm: &mut Vm, value: &Value) -> Result<Vec<f64>> {
        Self::read(vm, value)?.floats(vm)
    }

    /// The items of a real array of at most one dimension.
    pub fn read_vector(vm: &mut Vm, value: &Value) -> Result<Vec<f64>> {
        match Self::read(vm, value)? {
            array if array.rank() > 1 => {
                Err(Exception::unsupported("a matrix in place of this vector"))
            }
            array => array.floats(vm),
        }
    }

    /// An argument that is a count.
    pub fn read_count(vm: &mut Vm, value: &Value) -> Result<usize> {
        usize::try_from(vm.integer(value)?)
            .map_err(|_| Exception::value_error("negative dimensions are not allowed"))
    }

    /// An argument that is an integer or a sequence of them.
    pub fn read_integers(vm: &mut Vm, value: &Value) -> Result<Vec<i64>> {
        let values = match value.downcast::<Self>() {
            Some(array) => array.scalars(),
            None => value.as_sequence().unwrap_or_else(|| vec![value.clone()]),
        };
        values.iter().map(|value| vm.integer(value)).collect()
    }

    /// An argument that is a length or a sequence of them.
    pub fn read_shape(vm: &mut Vm, value: &Value) -> Result<Shape> {
        let lengths = Self::read_integers(vm, value)?;
        if lengths.len() > MAX_DIMENSIONS {
            return Err(Exception::unsupported("an array of so many dimensions"));
        }
        lengths
            .into_iter()
            .map(|length| Self::read_count(vm, &length.into()))
            .collect()
    }

    /// The axis that an argument names. A negative one counts from the end.
    pub fn axis(&self, vm: &mut Vm, value: &Value) -> Result<usize> {
        let (axis, rank) = (vm.integer(value)?, self.rank() as i64);
        if !(-rank..rank).contains(&axis) {
            let message = format!("axis {axis} is out of bounds for array of dimension {rank}");
            return Err(Exception::value_error(message));
        }
        Ok(axis.rem_euclid(rank) as usize)
    }
}
