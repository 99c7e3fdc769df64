//! The keys, values and items of a dictionary, and a dictionary that cannot be changed.

use std::rc::Rc;

use crate::{BinaryOp, CompareOp, Dict, EngineValue, Iter, Object, Parts, Result, Set, Value, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Keys,
    Values,
    Items,
}

/// It follows the changes of its dictionary.
pub struct View {
    dict: Rc<Dict>,
    part: Part,
}

impl View {
    pub fn of(dict: &Rc<Dict>, part: Part) -> Value {
        Value::object(Self {
            dict: dict.clone(),
            part,
        })
    }

    fn iter(&self) -> Iter {
        Iter::of_dict(
            self.dict.clone(),
            match self.part {
                Part::Keys => |key, _| key,
                Part::Values => |_, value| value,
                Part::Items => |key, value| Value::tuple([key, value]),
            },
        )
    }

    fn to_list(&self, vm: &mut Vm) -> Result<Value> {
        Ok(vm.collect(&self.iter().into_value("iterator"))?.into())
    }
}

fn as_set(vm: &mut Vm, iterable: &Value) -> Result<Value> {
    let set = Set::new(false);
    vm.update_set(&set, iterable)?;
    Ok(set.into())
}

impl Object for View {
    fn type_name(&self) -> &'static str {
        match self.part {
            Part::Keys => "dict_keys",
            Part::Values => "dict_values",
            Part::Items => "dict_items",
        }
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        let items = self.to_list(vm)?;
        let prefix = if matches!(self.dict.kind, crate::DictKind::Ordered) {
            "o"
        } else {
            ""
        };
        Ok(format!(
            "{prefix}{}({})",
            self.type_name(),
            vm.repr(&items)?
        ))
    }

    fn length(&self) -> Option<usize> {
        Some(self.dict.length())
    }

    fn iterate(&self, _: &mut Vm, _: &Value) -> Result<Iter> {
        Ok(self.iter())
    }

    fn contains(&self, vm: &mut Vm, item: &Value) -> Result<Option<bool>> {
        (self.part == Part::Keys)
            .then(|| Ok(self.dict.get(vm, item)?.is_some()))
            .transpose()
    }

    fn binary(
        &self,
        vm: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        if self.part == Part::Values
            || !matches!(
                op,
                BinaryOp::And | BinaryOp::Or | BinaryOp::Xor | BinaryOp::Subtract
            )
        {
            return Ok(None);
        }
        let (left, right) = (as_set(vm, left)?, as_set(vm, right)?);
        vm.binary(op, &left, &right).map(Some)
    }

    fn compare(
        &self,
        vm: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let is_set_like = |value: &Value| {
            matches!(value, Value::Set(_))
                || value
                    .downcast::<View>()
                    .is_some_and(|view| view.part != Part::Values)
        };
        if !is_set_like(left) || !is_set_like(right) {
            return Ok(None);
        }
        let (left, right) = (as_set(vm, left)?, as_set(vm, right)?);
        vm.compare(op, &left, &right).map(Some)
    }

    fn to_engine(&self, vm: &mut Vm) -> Result<Option<EngineValue>> {
        let items = self.to_list(vm)?;
        vm.to_engine(&items)
    }

    fn parts(&self) -> Option<Parts> {
        let part = self.part;
        Some(Parts::new(
            vec![Value::Dict(self.dict.clone())],
            move |parts| match &parts[0] {
                Value::Dict(dict) => View::of(dict, part),
                _ => unreachable!("a copy of a dictionary is a dictionary"),
            },
        ))
    }
}

/// `vars(x)`. It is a copy, so a change through it would be lost.
struct ReadOnly(Value);

pub fn read_only(dict: Dict) -> Value {
    Value::object(ReadOnly(dict.into()))
}

/// The dictionary behind `vars(x)`, and any other value as it is.
pub fn unwrapped(value: &Value) -> &Value {
    value
        .downcast::<ReadOnly>()
        .map_or(value, |wrapper| &wrapper.0)
}

impl Object for ReadOnly {
    fn type_name(&self) -> &'static str {
        "dict"
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        vm.repr(&self.0)
    }

    fn attribute(&self, vm: &mut Vm, name: &str) -> Result<Option<Value>> {
        matches!(name, "get" | "items" | "keys" | "values" | "copy")
            .then(|| vm.attribute(&self.0, name))
            .transpose()
    }

    fn compare(
        &self,
        vm: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        vm.compare(op, unwrapped(left), unwrapped(right)).map(Some)
    }

    fn truth(&self, vm: &mut Vm) -> Result<bool> {
        vm.truth(&self.0)
    }

    fn get_item(&self, vm: &mut Vm, key: &Value) -> Result<Value> {
        vm.get_item(&self.0, key)
    }

    fn iterate(&self, vm: &mut Vm, _: &Value) -> Result<Iter> {
        vm.iterate(&self.0)
    }
}
