//! Lists and tuples.

use std::cell::{Cell, Ref, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use smallvec::SmallVec;

use super::heap::{self, Container, Footprint};
use crate::{Class, Value};

/// A `list`. No borrow of its items may be held while the script's own code runs.
pub struct List {
    pub(crate) items: RefCell<Vec<Value>>,
    /// Whether a verb gave it as a matrix or a vector, so that it has their arithmetic.
    pub(crate) is_array: Cell<bool>,
    footprint: Footprint,
}

impl List {
    pub(crate) fn new(items: Vec<Value>) -> Rc<Self> {
        heap::tracked(Self {
            footprint: Footprint::new(items.capacity() * size_of::<Value>()),
            items: RefCell::new(items),
            is_array: Cell::new(false),
        })
    }

    /// A copy or a slice, which is an array if this is one.
    pub(crate) fn derived(&self, items: Vec<Value>) -> Value {
        let list = Self::new(items);
        list.is_array.set(self.is_array.get());
        Value::List(list)
    }

    /// The items.
    pub fn items(&self) -> Ref<'_, Vec<Value>> {
        self.items.borrow()
    }

    /// The item at an index.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.items.borrow().get(index).map(Value::share)
    }

    /// `len(self)`.
    #[inline]
    pub fn length(&self) -> usize {
        self.items.borrow().len()
    }

    /// A copy of the items.
    pub fn to_vec(&self) -> Vec<Value> {
        heap::reserve_items(self.length());
        self.items.borrow().iter().map(Value::share).collect()
    }

    /// Changes the items.
    #[inline]
    pub fn edit<T>(&self, change: impl FnOnce(&mut Vec<Value>) -> T) -> T {
        let mut items = self.items.borrow_mut();
        let capacity = items.capacity();
        let result = change(&mut items);
        if items.capacity() != capacity {
            self.footprint.set(items.capacity() * size_of::<Value>());
        }
        result
    }

    /// `self.append(item)`.
    #[inline]
    pub fn push(&self, item: Value) {
        self.edit(|items| heap::push(items, item));
    }
}

impl Container for List {
    fn empty(&self) {
        heap::dispose(self.items.take());
    }
}

impl Drop for List {
    fn drop(&mut self) {
        heap::dispose(std::mem::take(self.items.get_mut()));
    }
}

/// A `tuple`, or a named tuple.
pub struct Tuple {
    items: SmallVec<[Value; 3]>,
    class: Option<Rc<Class>>,
    _footprint: Footprint,
}

impl Tuple {
    #[inline]
    pub(crate) fn new(items: SmallVec<[Value; 3]>, class: Option<Rc<Class>>) -> Rc<Self> {
        Rc::new(Self {
            _footprint: Footprint::new(items.capacity() * size_of::<Value>()),
            items,
            class,
        })
    }

    /// A named tuple. The class has its names in `_fields`.
    pub fn named(class: Rc<Class>, items: Vec<Value>) -> Value {
        Value::Tuple(Self::new(items.into(), Some(class)))
    }

    /// The items, for making a new tuple in the place of one that nothing else refers to.
    #[inline]
    pub fn recycle(this: &mut Rc<Self>) -> Option<&mut [Value]> {
        Rc::get_mut(this).map(|tuple| &mut tuple.items[..])
    }

    /// The class of a named tuple.
    pub fn class(&self) -> Option<&Rc<Class>> {
        self.class.as_ref()
    }
}

impl Deref for Tuple {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.items
    }
}

impl Drop for Tuple {
    #[inline]
    fn drop(&mut self) {
        if !self.items.iter().all(Value::is_immediate) {
            heap::dispose(std::mem::take(&mut self.items));
        }
    }
}
