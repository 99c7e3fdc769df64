//! `len`, `in`, and getting, setting and deleting items and slices.

use axiom_core::budget;

use crate::borrowed::entry_index;
use crate::native::Role;
use crate::{
    CompareOp, Dict, DictKind, Exception, List, Range, Result, Slice, Text, Value, Vm, heap,
};

impl Vm<'_> {
    /// `len(value)`.
    #[inline]
    pub fn length(&mut self, value: &Value) -> Result<usize> {
        match value {
            Value::List(list) => Ok(list.length()),
            Value::Tuple(tuple) => Ok(tuple.len()),
            Value::Str(text) => Ok(text.characters()),
            Value::Dict(dict) => Ok(dict.length()),
            Value::Set(set) => Ok(set.length()),
            Value::Range(range) => Ok(range.length()),
            _ => self.length_of_object(value),
        }
    }

    fn length_of_object(&mut self, value: &Value) -> Result<usize> {
        if let Value::Object(object) = value {
            return object.length().ok_or_else(|| {
                Exception::unsupported(format!("`len` of this `{}`", object.type_name()))
            });
        }
        let Some(length) = self.special(value, "__len__", &[])? else {
            return Err(Exception::type_error(format!(
                "object of type '{}' has no len()",
                value.type_name()
            )));
        };
        let length = self.to_i64(&length)?.try_into();
        length.map_err(|_| Exception::value_error("__len__() should return >= 0"))
    }

    /// `item in container`.
    pub fn contains(&mut self, container: &Value, item: &Value) -> Result<bool> {
        match (container, item) {
            (Value::Set(set), _) => return set.contains(self, item),
            (Value::Dict(dict), _) => return Ok(dict.get(self, item)?.is_some()),
            (Value::Str(text), Value::Str(part)) => {
                budget::charge(text.len() as u64 / 256);
                return Ok(text.contains(&***part));
            }
            (Value::Str(_), _) => {
                let message = format!(
                    "'in <string>' requires string as left operand, not {}",
                    item.type_name()
                );
                return Err(Exception::type_error(message));
            }
            (Value::Range(range), Value::Int(small)) => {
                return Ok(range.position(*small).is_some());
            }
            (Value::Range(_), Value::BigInt(_)) => return Ok(false),
            (Value::Object(object), _) if let Some(answer) = object.contains(self, item)? => {
                return Ok(answer);
            }
            _ => {}
        }
        if let Some(answer) = self.special(container, "__contains__", std::slice::from_ref(item))? {
            return self.truth(&answer);
        }

        let mut members = self.iterate(container)?;
        while let Some(member) = members.next(self)? {
            if self.equal(&member, item)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A position in a built-in sequence. `noun` is what Python calls it in a complaint.
    #[inline]
    fn position_in(&mut self, noun: &str, index: &Value, length: usize) -> Result<usize> {
        if !index.is_integer() && !matches!(index, Value::Object(_) | Value::Instance(_)) {
            let noun = noun.trim_end_matches(" assignment");
            return Err(Exception::type_error(format!(
                "{noun} indices must be integers or slices, not {}",
                index.type_name()
            )));
        }
        let position = self.position(index, length)?;
        position.ok_or_else(|| Exception::index_error(format!("{noun} index out of range")))
    }

    /// `container[index]`.
    pub fn get_item(&mut self, container: &Value, index: &Value) -> Result<Value> {
        match container {
            Value::Dict(dict) => match dict.get(self, index)? {
                Some(value) => Ok(value),
                None => self.missing_value(dict, index),
            },
            Value::Object(object) => object.get_item(self, index),
            Value::Str(text)
                if let Value::Int(at) = *index
                    && text.characters() == text.len()
                    && let Some(&byte) = text.as_bytes().get(at as usize) =>
            {
                Ok(char::from(byte).into())
            }
            Value::List(_) | Value::Tuple(_) | Value::Str(_) | Value::Range(_)
                if let Some(slice) = index.downcast::<Slice>() =>
            {
                self.get_slice(container, slice)
            }
            Value::List(_) if let Some((row, column)) = entry_index(container, index) => {
                let row = self.get_item(container, row)?;
                self.get_item(&row, column)
            }
            Value::List(list) => {
                let position = self.position_in("list", index, list.length())?;
                list.get(position)
                    .ok_or_else(|| Exception::index_error("list index out of range"))
            }
            Value::Tuple(tuple) => {
                Ok(tuple[self.position_in("tuple", index, tuple.len())?].share())
            }
            Value::Str(text) => {
                let offset = text.offset(self.position_in("string", index, text.characters())?);
                Ok(text[offset..].chars().next().into())
            }
            Value::Range(range) => Ok(range
                .at(self.position_in("range object", index, range.length())?)
                .into()),
            // A generic type, as in `list[int]`.
            Value::Native(native) if native.role == Role::Class => Ok(container.clone()),
            _ => self
                .special(container, "__getitem__", std::slice::from_ref(index))?
                .ok_or_else(|| {
                    Exception::type_error(format!(
                        "'{}' object is not subscriptable",
                        container.type_name()
                    ))
                }),
        }
    }

    fn missing_value(&mut self, dict: &Dict, key: &Value) -> Result<Value> {
        match &dict.kind {
            DictKind::Counter => Ok(Value::Int(0)),
            DictKind::Default(factory) if !factory.is_none() => {
                let value = self.call(factory, &[])?;
                dict.insert(self, key.clone(), value.share())?;
                Ok(value)
            }
            _ => Err(Exception::key_error(key)),
        }
    }

    fn get_slice(&mut self, sequence: &Value, slice: &Slice) -> Result<Value> {
        let length = self.length(sequence)?;
        let stride = slice.stride(self, length)?;
        match sequence {
            Value::List(list) => {
                heap::reserve_items(stride.count);
                let mut items = Vec::with_capacity(stride.count);
                items.extend(stride.indices().filter_map(|index| list.get(index)));
                Ok(list.derived(items))
            }
            Value::Tuple(tuple) => {
                heap::reserve_items(stride.count);
                Ok(Value::tuple(stride.indices().map(|index| &tuple[index])))
            }
            Value::Str(text) => Ok(substring(text, stride).into()),
            Value::Range(range) => {
                let at = |index: i64| range.step.checked_mul(index)?.checked_add(range.start);
                let sliced = || {
                    Some(Range {
                        start: at(stride.start)?,
                        stop: at(stride.stop)?,
                        step: range.step.checked_mul(stride.step)?,
                    })
                };
                let sliced =
                    sliced().ok_or_else(|| Exception::unsupported("a range past 63 bits"))?;
                Ok(Value::Range(sliced.into()))
            }
            _ => unreachable!("the caller has matched a sequence"),
        }
    }

    /// `container[index] = value`.
    #[inline]
    pub fn set_item(&mut self, container: &Value, index: &Value, value: &Value) -> Result<()> {
        if let (Value::List(list), &Value::Int(position)) = (container, index)
            && let Some(item) = list.items.borrow_mut().get_mut(position as usize)
        {
            item.assign(value.share());
            return Ok(());
        }
        self.set_item_in_general(container, index, value)
    }

    #[inline(never)]
    fn set_item_in_general(
        &mut self,
        container: &Value,
        index: &Value,
        value: &Value,
    ) -> Result<()> {
        match container {
            Value::Dict(dict) => dict.insert(self, index.share(), value.share()),
            Value::List(list) if let Some(slice) = index.downcast::<Slice>() => {
                self.set_slice(list, slice, value)
            }
            Value::List(_) if let Some((row, column)) = entry_index(container, index) => {
                let row = self.get_item(container, row)?;
                self.set_item(&row, column, value)
            }
            Value::List(list) => {
                let position = self.position_in("list assignment", index, list.length())?;
                if let Some(item) = list.items.borrow_mut().get_mut(position) {
                    item.assign(value.share());
                }
                Ok(())
            }
            Value::Object(object) => object.set_item(self, index, value),
            _ => match self.special(container, "__setitem__", &[index.clone(), value.clone()])? {
                Some(_) => Ok(()),
                None => Err(Exception::type_error(format!(
                    "'{}' object does not support item assignment",
                    container.type_name()
                ))),
            },
        }
    }

    /// The stride of a slice that is about to change a list. Its bounds may run the script's code.
    fn stride_in(&mut self, list: &List, slice: &Slice) -> Result<crate::Stride> {
        let length = list.length();
        let stride = slice.stride(self, length)?;
        if list.length() != length {
            return Err(Exception::unsupported(
                "a slice whose bounds change its list",
            ));
        }
        Ok(stride)
    }

    fn set_slice(&mut self, list: &List, slice: &Slice, source: &Value) -> Result<()> {
        let new = self.collect(source)?;
        let stride = self.stride_in(list, slice)?;
        if stride.step == 1 {
            let start = stride.start as usize;
            if new.len() != stride.count {
                heap::reserve_items(new.len());
                budget::charge((list.length() - start) as u64 / 64);
            }
            list.edit(|items| drop(items.splice(start..start + stride.count, new)));
            return Ok(());
        }

        if new.len() != stride.count {
            return Err(Exception::value_error(format!(
                "attempt to assign sequence of size {} to extended slice of size {}",
                new.len(),
                stride.count
            )));
        }
        list.edit(|items| {
            stride
                .indices()
                .zip(new)
                .for_each(|(index, item)| items[index].assign(item))
        });
        Ok(())
    }

    pub(crate) fn delete_item(&mut self, container: &Value, index: &Value) -> Result<()> {
        match container {
            Value::Dict(dict) => {
                if dict.remove(self, index)?.is_none() && !matches!(dict.kind, DictKind::Counter) {
                    return Err(Exception::key_error(index));
                }
            }
            Value::List(list) => {
                let doomed: Vec<usize> = match index.downcast::<Slice>() {
                    Some(slice) => self.stride_in(list, slice)?.indices().collect(),
                    None => vec![self.position_in("list assignment", index, list.length())?],
                };
                remove_all(list, &doomed);
            }
            Value::Object(object) => {
                return Err(Exception::unsupported(format!(
                    "`del` of an item of a `{}`",
                    object.type_name()
                )));
            }
            _ => {
                if self
                    .special(container, "__delitem__", std::slice::from_ref(index))?
                    .is_none()
                {
                    let message = format!(
                        "'{}' object doesn't support item deletion",
                        container.type_name()
                    );
                    return Err(Exception::type_error(message));
                }
            }
        }
        Ok(())
    }

    /// The first position of an item among these positions of a sequence.
    pub(crate) fn find_item(
        &mut self,
        sequence: &Value,
        item: &Value,
        within: std::ops::Range<usize>,
    ) -> Result<Option<usize>> {
        for position in within {
            self.tick();
            let candidate = self.get_item(sequence, &position.into())?;
            if candidate.is(item) || self.holds(CompareOp::Equal, &candidate, item)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }
}

fn remove_all(list: &List, positions: &[usize]) {
    let first = positions.iter().copied().min().unwrap_or(usize::MAX);
    list.edit(|items| {
        let mut tail = items.split_off(first.min(items.len()));
        budget::charge(tail.len() as u64 / 32);
        for position in positions {
            tail.get_mut(position - first).map(std::mem::take);
        }
        items.extend(
            tail.into_iter()
                .filter(|item| !matches!(item, Value::Unbound)),
        );
    });
}

fn substring(text: &Text, stride: crate::Stride) -> String {
    if stride.step == 1 {
        let start = stride.start as usize;
        return text[text.offset(start)..text.offset(start + stride.count)].to_owned();
    }
    if text.characters() == text.len() {
        return stride
            .indices()
            .map(|index| char::from(text.as_bytes()[index]))
            .collect();
    }
    heap::reserve_bytes(4 * text.characters());
    let characters: Vec<char> = text.chars().collect();
    stride.indices().map(|index| characters[index]).collect()
}
