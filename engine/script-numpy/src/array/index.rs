//! Indexing. Integers and slices give a view; arrays of indices or of truths give a copy.

use axiom_script::{Exception, Result, Slice, Value, Vm};

use super::{Array, Dtype, Element, Number, Shape, common_shape, reserve, with_type};

enum Selection {
    Item(usize),
    View(Array),
    Scattered(Shape, Vec<usize>),
}

enum Part<'a> {
    Slice(&'a Slice),
    NewAxis,
    Ellipsis,
    Indices(Array),
    Mask(Array),
}

impl<'a> Part<'a> {
    fn read(vm: &mut Vm, value: &'a Value) -> Result<Self> {
        if let Some(slice) = value.downcast() {
            return Ok(Self::Slice(slice));
        }
        if value.is_none() || matches!(value, Value::Native(native) if native.name == "Ellipsis") {
            return Ok(if value.is_none() {
                Self::NewAxis
            } else {
                Self::Ellipsis
            });
        }
        let array = Array::read(vm, value)?;
        match array.dtype() {
            Dtype::Int => Ok(Self::Indices(array)),
            Dtype::Bool if array.rank() > 0 => Ok(Self::Mask(array)),
            Dtype::Float if array.size() == 0 => array.cast(vm, Dtype::Int).map(Self::Indices),
            Dtype::Object if array.rank() == 0 => {
                Ok(Self::Indices(Number::Int(vm.to_i64(value)?).to_array()))
            }
            Dtype::Bool => Err(Exception::unsupported("one truth value as an index")),
            _ => Err(Exception::index_error(
                "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer \
                 or boolean arrays are valid indices",
            )),
        }
    }

    /// How many axes it consumes.
    fn rank(&self) -> usize {
        match self {
            Self::NewAxis | Self::Ellipsis => 0,
            Self::Slice(_) | Self::Indices(_) => 1,
            Self::Mask(mask) => mask.rank(),
        }
    }
}

impl Array {
    /// An index along an axis. A negative one counts from the end.
    pub fn wrap_index(&self, axis: usize, index: i64) -> Result<usize> {
        let length = self.shape[axis] as i64;
        if !(-length..length).contains(&index) {
            let message =
                format!("index {index} is out of bounds for axis {axis} with size {length}");
            return Err(Exception::index_error(message));
        }
        Ok(if index < 0 { index + length } else { index } as usize)
    }

    fn locate(&self, vm: &mut Vm, index: &Value) -> Result<Selection> {
        let parts = match index {
            Value::Tuple(parts) => &parts[..],
            _ => std::slice::from_ref(index),
        };
        if parts.len() == self.rank()
            && let Some(position) = self.position_of_item(parts)?
        {
            return Ok(Selection::Item(position));
        }

        let parts = parts
            .iter()
            .map(|part| Part::read(vm, part))
            .collect::<Result<Vec<_>>>()?;
        let (rank, consumed) = (self.rank(), parts.iter().map(Part::rank).sum::<usize>());
        if consumed > rank {
            return Err(Exception::index_error(format!(
                "too many indices for array: array is {rank}-dimensional, but {consumed} were \
                 indexed"
            )));
        }

        let (mut view, mut axis, mut skipped) = (self.clone(), 0, rank - consumed);
        let mut chosen: Vec<(usize, Array)> = Vec::new();
        for part in parts {
            let step = match part {
                Part::Ellipsis => std::mem::take(&mut skipped),
                _ => part.rank().max(1),
            };
            match part {
                Part::Slice(slice) => {
                    let stride = slice.stride(vm, view.shape[axis])?;
                    view = view.slice(
                        axis,
                        stride.start.max(0) as usize,
                        stride.step as isize,
                        stride.count,
                    );
                }
                Part::NewAxis => view = view.expand(axis),
                Part::Ellipsis => {}
                Part::Indices(indices) => chosen.push((axis, indices)),
                Part::Mask(mask) if view.shape[axis..].starts_with(&mask.shape) => {
                    chosen.extend((axis..).zip(mask.nonzero(vm)?));
                }
                Part::Mask(_) => {
                    return Err(Exception::index_error(
                        "boolean index did not match indexed array",
                    ));
                }
            }
            axis += step;
        }
        view.choose_places(vm, &chosen)
    }

    #[inline]
    fn position_of_item(&self, parts: &[Value]) -> Result<Option<usize>> {
        let mut position = self.offset as isize;
        for (axis, part) in parts.iter().enumerate() {
            let Some(Number::Int(index)) = Number::of(part) else {
                return Ok(None);
            };
            position += self.wrap_index(axis, index)? as isize * self.strides[axis];
        }
        Ok(Some(position as usize))
    }

    /// The arrays of indices broadcast together. Their shape takes the place of their axes if those
    /// are adjacent, and otherwise comes first.
    fn choose_places(mut self, vm: &mut Vm, chosen: &[(usize, Array)]) -> Result<Selection> {
        let shape = common_shape(
            &chosen
                .iter()
                .map(|(_, indices)| indices)
                .collect::<Vec<_>>(),
        )
        .map_err(|_| {
            Exception::index_error(
                "shape mismatch: indexing arrays could not be broadcast together",
            )
        })?;
        let mut shifts = vec![0; reserve(&shape, size_of::<isize>())];
        for (axis, indices) in chosen {
            for (shift, index) in shifts
                .iter_mut()
                .zip(indices.broadcast(&shape)?.to_vec(vm)?)
            {
                *shift += self.wrap_index(*axis, index)? as isize * self.strides[*axis];
            }
        }
        chosen
            .iter()
            .rev()
            .for_each(|(axis, _)| self = self.at(*axis, 0));
        if shape.is_empty() {
            self.offset = self.offset.wrapping_add_signed(shifts[0]);
            return Ok(if self.rank() == 0 {
                Selection::Item(self.offset)
            } else {
                Selection::View(self)
            });
        }

        let is_adjacent = chosen.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0);
        let split = if is_adjacent { chosen[0].0 } else { 0 };
        let shape: Shape = [&self.shape[..split], &shape, &self.shape[split..]]
            .concat()
            .into();
        let mut positions = Vec::with_capacity(reserve(&shape, size_of::<usize>()));
        for block in self
            .positions()
            .chunks(self.shape[split..].iter().product::<usize>().max(1))
        {
            for &shift in &shifts {
                positions.extend(
                    block
                        .iter()
                        .map(|position| position.wrapping_add_signed(shift)),
                );
            }
        }
        Ok(Selection::Scattered(shape, positions))
    }

    /// `self[index]`.
    pub fn get(&self, vm: &mut Vm, index: &Value) -> Result<Value> {
        Ok(match self.locate(vm, index)? {
            Selection::Item(position) => self.scalar_at(position),
            Selection::View(view) => view.into(),
            Selection::Scattered(shape, positions) => self.take(&shape, &positions).into(),
        })
    }

    /// `self[index] = value`.
    pub fn set(&self, vm: &mut Vm, index: &Value, value: &Value) -> Result<()> {
        let dtype = self.dtype();
        match self.locate(vm, index)? {
            Selection::Item(position) => with_type!(dtype, T => {
                self.store(&[position], [T::from_value(vm, value)?]);
            }),
            Selection::View(view) => {
                let source = Self::read_as(vm, value, Some(dtype))?;
                return view.assign(vm, &source);
            }
            Selection::Scattered(shape, positions) => {
                let source = Self::read_as(vm, value, Some(dtype))?.broadcast(&shape)?;
                with_type!(dtype, T => self.store(&positions, source.to_vec::<T>(vm)?));
            }
        }
        self.update_whole(vm)
    }

    fn store<T: Element>(&self, positions: &[usize], items: impl IntoIterator<Item = T>) {
        let mut data = self.buffer.data.borrow_mut();
        let buffer = T::slice_mut(&mut data).expect("the type is the array's own");
        positions
            .iter()
            .zip(items)
            .for_each(|(&position, item)| buffer[position] = item);
    }
}
