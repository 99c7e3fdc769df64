//! Work along an axis. A lane is the vector that results from fixing all the other indices.

use axiom_script::{Exception, Result, Value, Vm};

use super::{Array, Dtype, Element, Shape, reserve, with_type};

impl Array {
    /// The lanes along the last axis.
    fn lanes(&self) -> impl Iterator<Item = Self> {
        let last = self.rank() - 1;
        let lane = Self {
            shape: self.shape[last..].into(),
            strides: self.strides[last..].into(),
            ..self.clone()
        };
        self.at(last, 0)
            .positions()
            .into_iter()
            .map(move |offset| Self {
                offset,
                ..lane.clone()
            })
    }

    /// Makes one item of each lane. With no axis, the whole array is one lane.
    pub fn reduce<T: Element, U: Element>(
        &self,
        vm: &mut Vm,
        axis: Option<&Value>,
        keeps_axes: bool,
        mut reduce: impl FnMut(&mut Vm, &[T]) -> Result<U>,
    ) -> Result<Self> {
        let axes: Shape = match axis {
            None => (0..self.rank()).collect(),
            Some(axes) => {
                let axes = Self::read_integers(vm, axes)?;
                axes.into_iter()
                    .map(|axis| self.axis(vm, &axis.into()))
                    .collect::<Result<_>>()?
            }
        };
        let kept: Shape = (0..self.rank())
            .filter(|axis| !axes.contains(axis))
            .collect();
        if kept.len() + axes.len() != self.rank() {
            return Err(Exception::value_error("duplicate value in 'axis'"));
        }

        let mut shape: Shape = kept.iter().map(|&axis| self.shape[axis]).collect();
        let length: usize = axes.iter().map(|&axis| self.shape[axis]).product();
        let all = self.permute(&[&kept[..], &axes].concat()).to_vec::<T>(vm)?;
        let lanes = (0..reserve(&shape, size_of::<U>())).map(|k| &all[k * length..][..length]);
        let items = lanes.map(|lane| reduce(vm, lane)).collect::<Result<_>>()?;
        if keeps_axes {
            let length = |axis| {
                if axes.contains(&axis) {
                    1
                } else {
                    self.shape[axis]
                }
            };
            shape = (0..self.rank()).map(length).collect();
        }
        Ok(Self::new(&shape, items))
    }

    /// As [`Self::reduce`], for a function that is defined only for real numbers.
    pub fn reduce_floats<U: Element>(
        &self,
        vm: &mut Vm,
        axis: Option<&Value>,
        keeps_axes: bool,
        reduce: impl FnMut(&mut Vm, &[f64]) -> Result<U>,
    ) -> Result<Self> {
        self.require_real()?;
        self.reduce(vm, axis, keeps_axes, reduce)
    }

    /// Replaces each lane by a vector. With no axis, the array is flattened first.
    pub fn map_lanes(
        &self,
        vm: &mut Vm,
        axis: Option<&Value>,
        mut map: impl FnMut(&mut Vm, &Self) -> Result<Self>,
    ) -> Result<Self> {
        let Some(axis) = axis else {
            return map(vm, &self.flat());
        };
        let (axis, last) = (self.axis(vm, axis)?, self.rank() - 1);
        let moved = self.move_axis(axis, last);
        let lanes = moved
            .lanes()
            .map(|lane| map(vm, &lane))
            .collect::<Result<Vec<_>>>()?;
        let Some(first) = lanes.first() else {
            return Ok(self.copy());
        };

        let shape = [&moved.shape[..last], &[first.size()]].concat();
        Ok(Self::concatenate(vm, &lanes, 0)?
            .reshape(&shape)
            .move_axis(last, axis)
            .copy())
    }

    /// Joins arrays along an axis that the first of them has.
    pub fn concatenate(vm: &mut Vm, arrays: &[Self], axis: usize) -> Result<Self> {
        let mut shape = arrays[0].shape.clone();
        shape[axis] = 0;
        for array in arrays {
            let agrees = |k: usize| k == axis || array.shape[k] == shape[k];
            if array.rank() != shape.len() || !(0..shape.len()).all(agrees) {
                return Err(Exception::value_error(
                    "all the input array dimensions except for the concatenation axis must match \
                     exactly",
                ));
            }
            shape[axis] += array.shape[axis];
        }

        let dtype = arrays.iter().map(Self::dtype).fold(Dtype::Bool, Dtype::max);
        let (joined, mut start) = (Self::zeros(&shape, dtype), 0);
        for array in arrays {
            joined
                .slice(axis, start, 1, array.shape[axis])
                .assign(vm, array)?;
            start += array.shape[axis];
        }
        Ok(joined)
    }

    /// A new array of the places along an axis that have these indices.
    pub fn take_along(&self, axis: usize, indices: &[usize]) -> Self {
        let mut shape = self.shape.clone();
        shape[axis] = indices.len();
        reserve(&shape, size_of::<usize>());

        let (length, inner) = (
            self.shape[axis],
            shape[axis + 1..].iter().product::<usize>(),
        );
        let starts = (0..shape[..axis].iter().product()).flat_map(|outer: usize| {
            indices
                .iter()
                .map(move |index| (outer * length + index) * inner)
        });
        self.select(&shape, starts.flat_map(|start| start..start + inner))
    }

    /// Applies a function to each item.
    pub fn map<T: Element, U: Element>(
        &self,
        vm: &mut Vm,
        map: impl FnMut(T) -> U,
    ) -> Result<Self> {
        Ok(Self::new(
            &self.shape,
            self.to_vec(vm)?.into_iter().map(map).collect(),
        ))
    }

    /// Applies a function to each pair of items, after broadcasting.
    pub fn zip<T: Element, U: Element>(
        &self,
        vm: &mut Vm,
        other: &Self,
        mut combine: impl FnMut(&mut Vm, T, T) -> Result<U>,
    ) -> Result<Self> {
        let shape = super::common_shape(&[self, other])?;
        let mut results = Vec::with_capacity(reserve(&shape, size_of::<U>()));
        let mut items = |array: &Self| match array.size() {
            1 => array.to_vec::<T>(vm),
            _ => array.broadcast(&shape)?.to_vec(vm),
        };
        let (left, right) = (items(self)?, items(other)?);

        for k in 0..shape.iter().product() {
            let (x, y) = (&left[k.min(left.len() - 1)], &right[k.min(right.len() - 1)]);
            results.push(combine(vm, x.clone(), y.clone())?);
        }
        Ok(Self::new(&shape, results))
    }

    /// Applies a real function of several arguments to their items, after broadcasting.
    pub fn map_floats(
        vm: &mut Vm,
        arguments: &[&Value],
        mut function: impl FnMut(&[f64]) -> Result<f64>,
    ) -> Result<Value> {
        let arrays = arguments
            .iter()
            .map(|value| Self::read(vm, value))
            .collect::<Result<Vec<_>>>()?;
        let shape = super::common_shape(&arrays.iter().collect::<Vec<_>>())?;
        let columns = arrays
            .iter()
            .map(|array| array.broadcast(&shape)?.floats(vm));
        let columns = columns.collect::<Result<Vec<_>>>()?;

        let results = (0..reserve(&shape, size_of::<f64>())).map(|k| {
            vm.tick();
            function(&columns.iter().map(|column| column[k]).collect::<Vec<_>>())
        });
        Ok(Self::new(&shape, results.collect::<Result<_>>()?).into_result())
    }

    /// `np.where(self, yes, no)`.
    pub fn choose(&self, vm: &mut Vm, yes: &Self, no: &Self) -> Result<Self> {
        let shape = super::common_shape(&[self, yes, no])?;
        let conditions = self.broadcast(&shape)?.to_vec::<bool>(vm)?;
        with_type!(yes.dtype().max(no.dtype()), T => {
            let yes = yes.broadcast(&shape)?.to_vec::<T>(vm)?;
            let pairs = yes.into_iter().zip(no.broadcast(&shape)?.to_vec(vm)?);
            let pick = |((yes, no), holds)| if holds { yes } else { no };
            Ok(Self::new(&shape, pairs.zip(conditions).map(pick).collect()))
        })
    }

    /// The indices of the true items, as one array for each axis.
    pub fn nonzero(&self, vm: &mut Vm) -> Result<Vec<Self>> {
        let truths = self.to_vec::<bool>(vm)?;
        reserve(
            &[truths.iter().filter(|truth| **truth).count(), self.rank()],
            size_of::<i64>(),
        );
        let along = |axis: usize| {
            let inner: usize = self.shape[axis + 1..].iter().product();
            let found = (0..truths.len()).filter(|&k| truths[k]);
            Self::vector(found.map(|k| (k / inner % self.shape[axis]) as i64))
        };
        Ok((0..self.rank()).map(along).collect())
    }
}
