//! The methods and operators of `dict` and `OrderedDict`.

use std::rc::Rc;

use super::views::{Part, View};
use super::wrong_receiver;
use crate::{Args, BinaryOp, Dict, DictKind, Exception, Native, Result, Table, Value, Vm};

pub const METHODS: &[Native] = &[
    Native::function("get", "self, key, default?", |vm, args| {
        Ok(dict(args)?
            .get(vm, &args[1])?
            .unwrap_or_else(|| args.get(2).into()))
    }),
    Native::function("items", "self", |_, args| {
        Ok(View::of(dict(args)?, Part::Items))
    }),
    Native::function("keys", "self", |_, args| {
        Ok(View::of(dict(args)?, Part::Keys))
    }),
    Native::function("values", "self", |_, args| {
        Ok(View::of(dict(args)?, Part::Values))
    }),
    Native::function("setdefault", "self, key, default?", |vm, args| {
        if let Some(value) = dict(args)?.get(vm, &args[1])? {
            return Ok(value);
        }
        dict(args)?.insert(vm, args[1].clone(), args.get(2).into())?;
        Ok(args.get(2).into())
    }),
    Native::function("pop", "self, key, default?", |vm, args| {
        let removed = dict(args)?.remove(vm, &args[1])?;
        removed
            .or_else(|| args.get(2).cloned())
            .ok_or_else(|| Exception::key_error(&args[1]))
    }),
    Native::function("popitem", "self", |vm, args| {
        pop_item(vm, dict(args)?, true)
    }),
    Native::function("update", "self, *source, **", |vm, args| {
        vm.update_dict_with(dict(args)?, args.rest(1), args)
            .map(|()| Value::None)
    }),
    Native::function("copy", "self", |_, args| {
        Ok(dict(args)?.copy_as(dict(args)?.kind.clone()).into())
    }),
    Native::function("clear", "self", |_, args| {
        dict(args)?.clear().map(|()| Value::None)
    }),
    Native::static_method("fromkeys", "iterable, value?", |vm, args| {
        let pairs = vm
            .collect(&args[0])?
            .into_iter()
            .map(|key| (key, args.get(1).into()));
        Ok(Dict::from_pairs(vm, pairs)?.into())
    }),
    Native::function("__getitem__", "self, key", |vm, args| {
        vm.get_item(&args[0], &args[1])
    }),
    Native::function("__contains__", "self, key", |vm, args| {
        Ok(vm.contains(&args[0], &args[1])?.into())
    }),
];

pub static DICT: Table = &[METHODS];

pub static ORDERED_DICT: Table = &[
    &[
        Native::function("popitem", "self, last?", |vm, args| {
            let is_last = vm.flag(args.get(1), true)?;
            pop_item(vm, dict(args)?, is_last)
        }),
        Native::function("move_to_end", "self, key, last?", move_to_end),
    ],
    METHODS,
];

#[inline]
pub fn dict(args: Args<'_>) -> Result<&Rc<Dict>> {
    match &args.values[0] {
        Value::Dict(dict) => Ok(dict),
        other => Err(wrong_receiver("dict", other)),
    }
}

fn pop_item(vm: &mut Vm, dict: &Dict, is_last: bool) -> Result<Value> {
    let key = if is_last {
        dict.last_key()
    } else {
        dict.next_entry(&mut 0).map(|(key, _)| key)
    };
    let key = key.ok_or_else(|| Exception::key_error(&"popitem(): dictionary is empty".into()))?;
    let value = dict.remove(vm, &key)?;
    Ok(Value::tuple([key, value.into()]))
}

fn move_to_end(vm: &mut Vm, args: Args) -> Result<Value> {
    let (dict, is_last) = (dict(args)?, vm.flag(args.get(2), true)?);
    let value = dict
        .remove(vm, &args[1])?
        .ok_or_else(|| Exception::key_error(&args[1]))?;
    let mut pairs = vec![(args[1].clone(), value)];
    if !is_last {
        pairs.extend(dict.pairs());
        dict.clear()?;
    }
    pairs
        .into_iter()
        .try_for_each(|(key, value)| dict.insert(vm, key, value))?;
    Ok(Value::None)
}

/// The one source of entries that `dict` and `update` may be given.
pub fn sole_source(sources: &[Value]) -> Result<Option<&Value>> {
    match sources {
        [] | [_] => Ok(sources.first()),
        _ => Err(Exception::type_error(format!(
            "expected at most 1 argument, got {}",
            sources.len()
        ))),
    }
}

impl Vm<'_> {
    /// Adds the entries of a source, and then the keywords.
    pub(super) fn update_dict_with(
        &mut self,
        dict: &Dict,
        sources: &[Value],
        args: Args,
    ) -> Result<()> {
        sole_source(sources)?.map_or(Ok(()), |source| self.update_dict(dict, source))?;
        let mut keywords = args.keywords().iter();
        keywords.try_for_each(|(name, value)| dict.insert(self, (&**name).into(), value.clone()))
    }

    /// Adds the entries of a dictionary, or the pairs of an iterable.
    pub(crate) fn update_dict(&mut self, dict: &Dict, source: &Value) -> Result<()> {
        if let Value::Dict(other) = super::views::unwrapped(source) {
            return other
                .pairs()
                .into_iter()
                .try_for_each(|(key, value)| dict.insert(self, key, value));
        }
        let mut pairs = self.iterate(source)?;
        while let Some(pair) = pairs.next(self)? {
            let [key, value] = self.collect(&pair)?.try_into().map_err(|items: Vec<_>| {
                Exception::value_error(format!(
                    "dictionary update sequence element has length {}; 2 is required",
                    items.len()
                ))
            })?;
            dict.insert(self, key, value)?;
        }
        Ok(())
    }

    pub(crate) fn dict_operation(
        &mut self,
        op: BinaryOp,
        left: &Dict,
        right: &Dict,
    ) -> Result<Option<Value>> {
        let kind = match (&left.kind, &right.kind) {
            (DictKind::Counter, DictKind::Counter) => {
                return Ok(self.counter_operation(op, left, right)?.map(Value::from));
            }
            _ if op != BinaryOp::Or => return Ok(None),
            (kind @ (DictKind::Default(_) | DictKind::Ordered), _)
            | (_, kind @ (DictKind::Default(_) | DictKind::Ordered)) => kind.clone(),
            _ => DictKind::Plain,
        };
        let merged = left.copy_as(kind);
        right
            .pairs()
            .into_iter()
            .try_for_each(|(key, value)| merged.insert(self, key, value))?;
        Ok(Some(merged.into()))
    }

    /// `dict op= other`. It says whether the dictionary has that operator.
    pub(crate) fn update_dict_by(
        &mut self,
        op: BinaryOp,
        dict: &Dict,
        other: &Value,
    ) -> Result<bool> {
        match (&dict.kind, other) {
            (DictKind::Counter, Value::Dict(other)) => {
                let Some(result) = self.counter_operation(op, dict, other)? else {
                    return Ok(false);
                };
                dict.clear()?;
                self.update_dict(dict, &result.into()).map(|()| true)
            }
            _ if op == BinaryOp::Or => self.update_dict(dict, other).map(|()| true),
            _ => Ok(false),
        }
    }
}
