//! The methods of `list`, `tuple` and `range`.

use axiom_core::budget;

use super::wrong_receiver;
use crate::{Args, Exception, List, Native, Range, Result, Slice, Table, Value, Vm, heap};

pub const SEQUENCE: &[Native] = &[
    Native::function("index", "self, value, start?, stop?", index),
    Native::function("count", "self, value", |vm, args| {
        let (mut items, mut count) = (vm.iterate(&args[0])?, 0_usize);
        while let Some(item) = items.next(vm)? {
            count += usize::from(vm.equal(&item, &args[1])?);
        }
        Ok(count.into())
    }),
    Native::function("__getitem__", "self, index", |vm, args| {
        vm.get_item(&args[0], &args[1])
    }),
    Native::function("__contains__", "self, item", |vm, args| {
        Ok(vm.contains(&args[0], &args[1])?.into())
    }),
    Native::function("__len__", "self", |vm, args| {
        Ok(vm.length(&args[0])?.into())
    }),
];

pub static TUPLE: Table = &[SEQUENCE];

pub static RANGE: Table = &[
    &[
        Native::property("start", |_, args| Ok(range(args)?.start.into())),
        Native::property("stop", |_, args| Ok(range(args)?.stop.into())),
        Native::property("step", |_, args| Ok(range(args)?.step.into())),
    ],
    SEQUENCE,
];

pub static LIST: Table = &[
    &[
        Native::function("append", "self, item", |_, args| {
            list(args)?.push(args[1].share());
            Ok(Value::None)
        }),
        Native::function("pop", "self, index?", pop),
        Native::function("extend", "self, iterable", |vm, args| {
            vm.extend_list(list(args)?, &args[1]).map(|()| Value::None)
        }),
        Native::function("insert", "self, index, item", insert),
        Native::function("remove", "self, value", |vm, args| {
            let found = vm.find_item(&args[0], &args[1], 0..list(args)?.length())?;
            let position =
                found.ok_or_else(|| Exception::value_error("list.remove(x): x not in list"))?;
            vm.delete_item(&args[0], &position.into())
                .map(|()| Value::None)
        }),
        Native::function("sort", "self, *, key?, reverse?", |vm, args| {
            let (list, reverse) = (list(args)?, vm.flag(args.keyword("reverse"), false)?);
            // As in CPython, the list is empty while it is being sorted.
            let items = list.edit(std::mem::take);
            let sorted = vm.sort(items.clone(), args.optional_keyword("key"), reverse);
            let (items, result) = sorted.map_or_else(
                |exception| (items, Err(exception)),
                |sorted| (sorted, Ok(Value::None)),
            );
            let added = list.edit(|old| std::mem::replace(old, items));
            if result.is_ok() && !added.is_empty() {
                return Err(Exception::value_error("list modified during sort"));
            }
            result
        }),
        Native::function("reverse", "self", |_, args| {
            budget::charge(list(args)?.length() as u64 / 64);
            list(args)?.edit(|items| items.reverse());
            Ok(Value::None)
        }),
        Native::function("copy", "self", |_, args| {
            list(args).map(|own| own.derived(own.to_vec()))
        }),
        Native::function("clear", "self", |_, args| {
            heap::dispose(list(args)?.edit(std::mem::take));
            Ok(Value::None)
        }),
    ],
    SEQUENCE,
];

#[inline]
fn list(args: Args<'_>) -> Result<&List> {
    match &args.values[0] {
        Value::List(list) => Ok(list),
        other => Err(wrong_receiver("list", other)),
    }
}

fn range(args: Args) -> Result<Range> {
    match &args[0] {
        Value::Range(range) => Ok(**range),
        other => Err(wrong_receiver("range", other)),
    }
}

fn index(vm: &mut Vm, args: Args) -> Result<Value> {
    let slice = Slice {
        start: args.get(2).into(),
        stop: args.get(3).into(),
        step: Value::None,
    };
    let length = vm.length(&args[0])?;
    let within = slice.stride(vm, length)?;
    match vm.find_item(
        &args[0],
        &args[1],
        within.start as usize..within.stop as usize,
    )? {
        Some(position) => Ok(position.into()),
        None if matches!(args[0], Value::Tuple(_)) => {
            Err(Exception::value_error("tuple.index(x): x not in tuple"))
        }
        None => Err(Exception::value_error(format!(
            "{} is not in {}",
            vm.repr(&args[1])?,
            args[0].type_name()
        ))),
    }
}

fn pop(vm: &mut Vm, args: Args) -> Result<Value> {
    let list = list(args)?;
    let Some(index) = args.get(1).filter(|_| list.length() > 0) else {
        return list
            .edit(Vec::pop)
            .ok_or_else(|| Exception::index_error("pop from empty list"));
    };
    let index = vm.to_i64(index)?.into();
    let position = vm.position(&index, list.length())?;
    let position = position.ok_or_else(|| Exception::index_error("pop index out of range"))?;
    budget::charge((list.length() - position) as u64 / 256);
    Ok(list.edit(|items| items.remove(position)))
}

fn insert(vm: &mut Vm, args: Args) -> Result<Value> {
    let (list, index) = (list(args)?, vm.to_i64(&args[1])?);
    let length = list.length() as i64;
    let position = if index < 0 { index + length } else { index }.clamp(0, length) as usize;
    budget::charge((length as u64 - position as u64) / 256);
    list.edit(|items| items.insert(position, args[2].clone()));
    Ok(Value::None)
}

impl Vm<'_> {
    pub(crate) fn extend_list(&mut self, list: &List, iterable: &Value) -> Result<()> {
        if let Value::List(other) = iterable {
            other.to_vec().into_iter().for_each(|item| list.push(item));
            return Ok(());
        }
        // A generator may look at the items that it has added.
        let mut items = self.iterate(iterable)?;
        while let Some(item) = items.next(self)? {
            list.push(item);
        }
        Ok(())
    }
}
