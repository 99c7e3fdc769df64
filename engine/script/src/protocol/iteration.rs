//! Iterators.

use std::cell::RefCell;
use std::rc::Rc;

use crate::heap::Footprint;
use crate::vm::Generator;
use crate::{Dict, Exception, ExceptionKind, List, Range, Result, Text, Tuple, Value, Vm, heap};

type Producer = Box<dyn FnMut(&mut Vm) -> Result<Option<Value>>>;

/// An iterator that only Rust code refers to.
#[derive(Default)]
pub struct Iter(Source);

#[derive(Default)]
enum Source {
    #[default]
    Exhausted,
    /// With the indices that are left.
    Range(Range, std::ops::Range<usize>),
    /// These have the index or the offset of the next item.
    List(Rc<List>, usize),
    Tuple(Rc<Tuple>, usize),
    Text(Rc<Text>, usize),
    Shared(Rc<SharedIter>),
    Generator(Box<Generator>),
    Computed(Producer),
}

/// An iterator that is a value of the script.
pub struct SharedIter {
    pub(crate) type_name: &'static str,
    iter: RefCell<Iter>,
    _footprint: Footprint,
}

impl SharedIter {
    #[inline]
    pub(crate) fn next(&self, vm: &mut Vm) -> Result<Option<Value>> {
        let iter = self.iter.try_borrow_mut();
        let mut iter = iter.map_err(|_| Exception::value_error("generator already executing"))?;
        vm.nested(|vm| iter.next(vm))
    }
}

impl Drop for SharedIter {
    fn drop(&mut self) {
        heap::dispose(self.iter.take());
    }
}

impl Iter {
    /// An iterator over these items.
    pub fn over(items: Vec<Value>) -> Self {
        Self(Source::List(List::new(items), 0))
    }

    /// An iterator that calls `next` for each item. After the first `None` it is not called again.
    pub fn from_fn(next: impl FnMut(&mut Vm) -> Result<Option<Value>> + 'static) -> Self {
        Self(Source::Computed(Box::new(next)))
    }

    pub(crate) fn of_generator(generator: Generator) -> Self {
        Self(Source::Generator(Box::new(generator)))
    }

    /// An iterator over what `part` takes from each entry of a dictionary.
    pub(crate) fn of_dict(dict: Rc<Dict>, part: fn(Value, Value) -> Value) -> Self {
        let (length, mut given, mut cursor) = (dict.length(), 0, 0);
        Self::from_fn(move |_| {
            let entry = dict.next_entry(&mut cursor);
            given += usize::from(entry.is_some());
            if dict.length() != length || given > length {
                return Err(changed_size("dictionary"));
            }
            Ok(entry.map(|(key, value)| part(key, value)))
        })
    }

    /// The same iterator as a value, whose type has this name.
    pub fn into_value(self, type_name: &'static str) -> Value {
        Value::Iterator(match self.0 {
            Source::Shared(shared) => shared,
            _ => Rc::new(SharedIter {
                type_name,
                iter: RefCell::new(self),
                _footprint: Footprint::new(size_of::<Self>()),
            }),
        })
    }

    /// The next item. It charges the budget.
    #[inline]
    pub fn next(&mut self, vm: &mut Vm) -> Result<Option<Value>> {
        vm.tick();
        let item = match &mut self.0 {
            Source::Exhausted => None,
            Source::Range(range, indices) => {
                indices.next().map(|index| Value::Int(range.at(index)))
            }
            Source::List(list, index) => list.get(*index).inspect(|_| *index += 1),
            Source::Tuple(tuple, index) => {
                tuple.get(*index).map(Value::share).inspect(|_| *index += 1)
            }
            Source::Text(text, offset) => {
                let character = text[*offset..].chars().next();
                character
                    .inspect(|character| *offset += character.len_utf8())
                    .map(Value::from)
            }
            Source::Shared(shared) => return shared.next(vm),
            Source::Generator(generator) => generator.resume(vm)?,
            Source::Computed(next) => next(vm)?,
        };
        if item.is_none() {
            self.0 = Source::Exhausted;
        }
        Ok(item)
    }
}

fn changed_size(container: &str) -> Exception {
    Exception::new(
        ExceptionKind::RuntimeError,
        format!("{container} changed size during iteration"),
    )
}

/// An exception of this kind ends the iteration.
fn until(kind: ExceptionKind, item: Result<Option<Value>>) -> Result<Option<Value>> {
    match item {
        Err(exception) if exception.is(kind) => Ok(None),
        item => item,
    }
}

impl Vm<'_> {
    /// `iter(value)`.
    pub fn iterate(&mut self, value: &Value) -> Result<Iter> {
        Ok(match value {
            Value::Range(range) => Iter(Source::Range(**range, 0..range.length())),
            Value::List(list) => Iter(Source::List(list.clone(), 0)),
            Value::Tuple(tuple) => Iter(Source::Tuple(tuple.clone(), 0)),
            Value::Str(text) => Iter(Source::Text(text.clone(), 0)),
            Value::Iterator(shared) => Iter(Source::Shared(shared.clone())),
            Value::Dict(dict) => Iter::of_dict(dict.clone(), |key, _| key),
            Value::Set(set) => {
                let (set, length, mut cursor) = (set.clone(), set.length(), 0);
                Iter::from_fn(move |_| {
                    if set.length() != length {
                        return Err(changed_size("Set"));
                    }
                    Ok(set.next_member(&mut cursor))
                })
            }
            Value::Object(object) => object.iterate(self, value)?,
            _ => self.iterate_by_methods(value)?,
        })
    }

    fn iterate_by_methods(&mut self, value: &Value) -> Result<Iter> {
        let has = |value: &Value, name| matches!(value, Value::Instance(instance) if instance.class.look_up(name).is_some());
        match self.special(value, "__iter__", &[])? {
            Some(iterator @ Value::Iterator(_)) => self.iterate(&iterator),
            Some(iterator) if has(&iterator, "__next__") => Ok(Iter::from_fn(move |vm| {
                until(
                    ExceptionKind::StopIteration,
                    vm.special(&iterator, "__next__", &[]),
                )
            })),
            None if has(value, "__getitem__") => {
                let (sequence, mut index) = (value.clone(), -1_i64);
                Ok(Iter::from_fn(move |vm| {
                    index += 1;
                    until(
                        ExceptionKind::IndexError,
                        vm.special(&sequence, "__getitem__", &[index.into()]),
                    )
                }))
            }
            _ => Err(Exception::type_error(format!(
                "'{}' object is not iterable",
                value.type_name()
            ))),
        }
    }

    /// The items of an iterable.
    pub fn collect(&mut self, iterable: &Value) -> Result<Vec<Value>> {
        match iterable {
            Value::List(list) => return Ok(list.to_vec()),
            Value::Range(range) => {
                heap::reserve_items(range.length());
                return Ok((0..range.length())
                    .map(|index| Value::Int(range.at(index)))
                    .collect());
            }
            _ => {}
        }
        let (mut items, mut iterator) = (Vec::new(), self.iterate(iterable)?);
        while let Some(item) = iterator.next(self)? {
            heap::push(&mut items, item);
        }
        Ok(items)
    }
}
