//! `ndarray`: a strided view of a shared buffer, and the scalars that come out of it.

mod component;
mod dtype;
mod element;
mod index;
mod lanes;
mod number;
mod object;
pub mod print;
mod read;

use std::cell::RefCell;
use std::rc::Rc;

use axiom_core::{Error, budget};
use axiom_script::heap::{self, Footprint};
use axiom_script::{Exception, Result, Value, Vm};
use component::Component;
pub use dtype::{Dtype, TYPES};
pub use element::Element;
pub(crate) use element::with_type;
use element::{Data, each_variant};
pub use number::{Number, float};
use smallvec::SmallVec;

/// The length of each axis.
pub type Shape = SmallVec<[usize; 3]>;

/// How far apart in the buffer the items are along each axis.
type Strides = SmallVec<[isize; 3]>;

const MAX_DIMENSIONS: usize = 32;

struct Buffer {
    data: RefCell<Data>,
    /// The complex array of which this is the real or the imaginary part. In NumPy that is a view,
    /// so a change to it must reach the whole.
    whole: Option<(Array, Component)>,
    _footprint: Footprint,
}

/// Cloning an array makes another view of the same items.
#[derive(Clone)]
pub struct Array {
    buffer: Rc<Buffer>,
    offset: usize,
    shape: Shape,
    strides: Strides,
}

/// The number of items, once it is known that they fit in memory. An empty axis counts as one item
/// in that test, so that no product of lengths overflows later.
pub fn reserve(shape: &[usize], item_bytes: usize) -> usize {
    let bytes = shape.iter().fold(item_bytes, |bytes, &length| {
        bytes.saturating_mul(length.max(1))
    });
    heap::reserve_bytes(bytes);
    shape.iter().product()
}

fn require_rank(rank: usize) {
    if rank > MAX_DIMENSIONS {
        budget::stop(Error::limit(format!(
            "an array is limited to {MAX_DIMENSIONS} dimensions"
        )));
    }
}

/// A shape as NumPy's messages show it.
pub fn shape_text(shape: &[usize]) -> String {
    let lengths: Vec<_> = shape.iter().map(usize::to_string).collect();
    format!(
        "({}{})",
        lengths.join(","),
        if shape.len() == 1 { "," } else { "" }
    )
}

/// The shape that all of these arrays stretch to.
pub fn common_shape(arrays: &[&Array]) -> Result<Shape> {
    let rank = arrays.iter().map(|array| array.rank()).max().unwrap_or(0);
    let mut shape = Shape::from_elem(1, rank);
    for array in arrays {
        for (common, &length) in shape.iter_mut().rev().zip(array.shape.iter().rev()) {
            if *common == 1 {
                *common = length;
            } else if length != 1 && length != *common {
                let shapes: String = arrays.iter().map(|x| shape_text(&x.shape) + " ").collect();
                let message =
                    format!("operands could not be broadcast together with shapes {shapes}");
                return Err(Exception::value_error(message));
            }
        }
    }
    Ok(shape)
}

impl Array {
    /// A new array of these items, in row-major order.
    pub fn new<T: Element>(shape: &[usize], items: Vec<T>) -> Self {
        debug_assert_eq!(shape.iter().product::<usize>(), items.len());
        let buffer = Buffer {
            _footprint: Footprint::new(items.len() * size_of::<T>()),
            data: RefCell::new(T::wrap(items)),
            whole: None,
        };
        Self::contiguous(Rc::new(buffer), 0, shape)
    }

    fn contiguous(buffer: Rc<Buffer>, offset: usize, shape: &[usize]) -> Self {
        require_rank(shape.len());
        let mut strides = Strides::from_elem(1, shape.len());
        for axis in (1..shape.len()).rev() {
            strides[axis - 1] = strides[axis].saturating_mul(shape[axis].max(1) as isize);
        }
        Self {
            buffer,
            offset,
            shape: shape.into(),
            strides,
        }
    }

    /// A new array of one dimension.
    pub fn vector<T: Element>(items: impl IntoIterator<Item = T>) -> Self {
        let items: Vec<T> = items.into_iter().collect();
        Self::new(&[items.len()], items)
    }

    /// A new array with one item everywhere.
    pub fn filled<T: Element>(shape: &[usize], item: T) -> Self {
        Self::new(shape, vec![item; reserve(shape, size_of::<T>())])
    }

    /// A new array of zeros.
    pub fn zeros(shape: &[usize], dtype: Dtype) -> Self {
        with_type!(dtype, T => Self::filled(shape, T::zero()))
    }

    pub fn dtype(&self) -> Dtype {
        self.buffer.data.borrow().dtype()
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of dimensions.
    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    /// The number of items.
    pub fn size(&self) -> usize {
        self.shape
            .iter()
            .fold(1, |size, &length| size.saturating_mul(length))
    }

    /// Visits the place of each item in the buffer, in row-major order.
    fn for_each_position(&self, mut visit: impl FnMut(usize)) {
        let Some((&length, outer)) = self.shape.split_last() else {
            return visit(self.offset);
        };
        let (step, mut start) = (self.strides[outer.len()], self.offset as isize);
        let mut index = Shape::from_elem(0, outer.len());
        for _ in 0..self.size() / length.max(1) {
            budget::charge(1 + length as u64 / 32);
            (0..length as isize).for_each(|k| visit((start + k * step) as usize));
            for axis in (0..outer.len()).rev() {
                index[axis] += 1;
                start += self.strides[axis];
                if index[axis] < outer[axis] {
                    break;
                }
                start -= self.strides[axis] * std::mem::take(&mut index[axis]) as isize;
            }
        }
    }

    fn positions(&self) -> Vec<usize> {
        let mut positions = Vec::with_capacity(reserve(&self.shape, size_of::<usize>()));
        self.for_each_position(|position| positions.push(position));
        positions
    }

    fn gather<T: Clone>(&self, buffer: &[T]) -> Vec<T> {
        let size = reserve(&self.shape, size_of::<T>());
        if size > 0 && self.even_step() == Some(1) {
            return buffer[self.offset..][..size].to_vec();
        }
        let mut items = Vec::with_capacity(size);
        self.for_each_position(|position| items.push(buffer[position].clone()));
        items
    }

    /// The distance from each item to the next in row-major order, if it is always the same.
    fn even_step(&self) -> Option<isize> {
        let axes = self.shape.iter().zip(&self.strides).rev();
        let mut axes = axes.filter(|(length, _)| **length != 1).peekable();
        let step = axes.peek().map_or(1, |(_, stride)| **stride);
        let mut expected = step;
        let is_even = axes.all(|(&length, &stride)| {
            std::mem::replace(&mut expected, stride.saturating_mul(length as isize)) == stride
        });
        is_even.then_some(step)
    }

    /// The items in row-major order, converted as by `astype`.
    pub fn to_vec<T: Element>(&self, vm: &mut Vm) -> Result<Vec<T>> {
        let data = self.buffer.data.borrow();
        if let Some(buffer) = T::slice(&data) {
            return Ok(self.gather(buffer));
        }
        reserve(&self.shape, size_of::<T>());
        let own = each_variant!(&*data, buffer => Element::wrap(self.gather(buffer)));
        drop(data);
        match own {
            Data::Object(values) => values
                .iter()
                .map(|value| T::from_value(vm, value))
                .collect(),
            _ => (0..self.size())
                .filter_map(|k| own.number(k))
                .map(T::from_number)
                .collect(),
        }
    }

    /// The items, for a function that is defined only for real numbers.
    pub fn floats(&self, vm: &mut Vm) -> Result<Vec<f64>> {
        self.require_real()?;
        self.to_vec(vm)
    }

    fn require_real(&self) -> Result<()> {
        match self.dtype() {
            Dtype::Complex => Err(Exception::unsupported("this function of complex numbers")),
            _ => Ok(()),
        }
    }

    /// The items as a script would get them by indexing.
    pub fn scalars(&self) -> Vec<Value> {
        reserve(&self.shape, 64);
        self.positions()
            .into_iter()
            .map(|position| self.scalar_at(position))
            .collect()
    }

    fn scalar_at(&self, position: usize) -> Value {
        match &*self.buffer.data.borrow() {
            Data::Object(values) => values[position].clone(),
            data => data.number(position).map(Value::object).into(),
        }
    }

    /// The array as the result of an operation: a scalar if it has no dimensions.
    pub fn into_result(self) -> Value {
        if self.rank() == 0 {
            self.scalar_at(self.offset)
        } else {
            self.into()
        }
    }

    /// The only item, as a built-in value.
    pub fn item(&self, vm: &mut Vm) -> Result<Value> {
        if self.size() != 1 {
            return Err(Exception::value_error(
                "can only convert an array of size 1 to a Python scalar",
            ));
        }
        Ok(self.to_vec(vm)?.swap_remove(0))
    }

    /// `tolist()`.
    pub fn to_list(&self, vm: &mut Vm) -> Result<Value> {
        match self.rank() {
            0 => self.item(vm),
            1 => Ok(self.to_vec::<Value>(vm)?.into()),
            _ => self
                .rows()
                .map(|row| row.to_list(vm))
                .collect::<Result<Vec<_>>>()
                .map(Value::from),
        }
    }

    /// A copy of this type.
    pub fn cast(&self, vm: &mut Vm, dtype: Dtype) -> Result<Self> {
        with_type!(dtype, T => Ok(Self::new(&self.shape, self.to_vec::<T>(vm)?)))
    }

    pub fn copy(&self) -> Self {
        each_variant!(&*self.buffer.data.borrow(), buffer => {
            Self::new(&self.shape, self.gather(buffer))
        })
    }

    /// A new array of the items that have these indices in the flattened array.
    pub fn select(&self, shape: &[usize], indices: impl IntoIterator<Item = usize>) -> Self {
        reserve(shape, size_of::<usize>());
        let positions = self.positions();
        self.take(
            shape,
            &indices
                .into_iter()
                .map(|index| positions[index])
                .collect::<Vec<_>>(),
        )
    }

    fn take(&self, shape: &[usize], positions: &[usize]) -> Self {
        each_variant!(&*self.buffer.data.borrow(), buffer => {
            Self::new(shape, positions.iter().map(|&at| Clone::clone(&buffer[at])).collect())
        })
    }

    /// The same items in a shape of the same size: a view if they are evenly spaced in memory.
    pub fn reshape(&self, shape: &[usize]) -> Self {
        let Some(step) = self.even_step() else {
            return Self::contiguous(self.copy().buffer, 0, shape);
        };
        let mut view = Self::contiguous(self.buffer.clone(), self.offset, shape);
        view.strides
            .iter_mut()
            .for_each(|stride| *stride = stride.saturating_mul(step));
        view
    }

    /// The items along one dimension.
    pub fn flat(&self) -> Self {
        self.reshape(&[self.size()])
    }

    /// As [`Self::flat`], but a view only if the items are adjacent.
    pub fn ravel(&self) -> Self {
        if self.even_step() == Some(1) {
            self.flat()
        } else {
            self.copy().flat()
        }
    }

    /// A view whose axis `k` is this one's `axes[k]`.
    pub fn permute(&self, axes: &[usize]) -> Self {
        Self {
            shape: axes.iter().map(|&axis| self.shape[axis]).collect(),
            strides: axes.iter().map(|&axis| self.strides[axis]).collect(),
            ..self.clone()
        }
    }

    pub fn transpose(&self) -> Self {
        self.permute(&(0..self.rank()).rev().collect::<Shape>())
    }

    /// A view in which one axis has another place among the others.
    pub fn move_axis(&self, from: usize, to: usize) -> Self {
        let mut axes: Shape = (0..self.rank()).filter(|&axis| axis != from).collect();
        axes.insert(to, from);
        self.permute(&axes)
    }

    /// A view with a new axis of length 1.
    pub fn expand(&self, axis: usize) -> Self {
        require_rank(self.rank() + 1);
        let mut view = self.clone();
        view.shape.insert(axis, 1);
        view.strides.insert(axis, 0);
        view
    }

    /// A view with axes of length 1 in front, until it has this many.
    pub fn at_least(&self, rank: usize) -> Self {
        (self.rank()..rank).fold(self.clone(), |view, _| view.expand(0))
    }

    /// A view of `count` places along an axis.
    pub fn slice(&self, axis: usize, start: usize, step: isize, count: usize) -> Self {
        let mut view = self.clone();
        if count > 0 {
            view.offset = view
                .offset
                .wrapping_add_signed(start as isize * self.strides[axis]);
        }
        view.shape[axis] = count;
        view.strides[axis] *= if count > 1 { step } else { 1 };
        view
    }

    /// A view with an axis reversed.
    pub fn flip(&self, axis: usize) -> Self {
        self.slice(
            axis,
            self.shape[axis].saturating_sub(1),
            -1,
            self.shape[axis],
        )
    }

    /// The view at one place along an axis, without that axis.
    pub fn at(&self, axis: usize, index: usize) -> Self {
        let mut view = self.slice(axis, index, 1, 1);
        view.shape.remove(axis);
        view.strides.remove(axis);
        view
    }

    /// The views along the first axis, which must exist.
    pub fn rows(&self) -> impl Iterator<Item = Self> {
        (0..self.shape[0]).map(|index| self.at(0, index))
    }

    /// A view of a diagonal of a matrix. The main one is 0, and those above it are positive.
    pub fn diagonal(&self, above: i64) -> Result<Self> {
        let [rows, columns] = self.shape[..] else {
            return Err(Exception::unsupported(
                "the diagonal of an array that is no matrix",
            ));
        };
        let skipped = above.unsigned_abs() as usize;
        let (row, column) = if above < 0 {
            (skipped, 0)
        } else {
            (0, skipped)
        };
        let count = rows.saturating_sub(row).min(columns.saturating_sub(column));
        let corner = self.slice(0, row, 1, count).slice(1, column, 1, count);
        Ok(Self {
            shape: [count][..].into(),
            strides: [corner.strides.iter().sum()][..].into(),
            ..corner
        })
    }

    /// A view that repeats the items to fill a shape.
    pub fn broadcast(&self, shape: &[usize]) -> Result<Self> {
        let mut view = self.at_least(shape.len());
        while view.rank() > shape.len() && view.shape[0] == 1 {
            view = view.at(0, 0);
        }
        let fits = |(&own, &wanted): (&usize, &usize)| own == wanted || own == 1;
        if view.rank() > shape.len() || !view.shape.iter().zip(shape).all(fits) {
            let (from, to) = (shape_text(&self.shape), shape_text(shape));
            let message =
                format!("could not broadcast input array from shape {from} into shape {to}");
            return Err(Exception::value_error(message));
        }

        for (axis, &length) in shape.iter().enumerate() {
            if std::mem::replace(&mut view.shape[axis], length) != length {
                view.strides[axis] = 0;
            }
        }
        Ok(view)
    }

    /// `self[...] = source`. The source is read in full first, since the two may overlap.
    pub fn assign(&self, vm: &mut Vm, source: &Self) -> Result<()> {
        let stretched = source.broadcast(&self.shape)?;
        with_type!(self.dtype(), T => {
            let items = if source.size() == 1 { source } else { &stretched }.to_vec::<T>(vm)?;
            let (step, mut next) = (usize::from(items.len() > 1), 0);
            let mut data = self.buffer.data.borrow_mut();
            let buffer = T::slice_mut(&mut data).expect("the type is the array's own");
            self.for_each_position(|at| {
                buffer[at].clone_from(&items[next]);
                next += step;
            });
        });
        self.update_whole(vm)
    }
}

impl From<Array> for Value {
    fn from(array: Array) -> Self {
        Value::object(array)
    }
}
