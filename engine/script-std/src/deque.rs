//! `collections.deque`.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use axiom_core::budget;
use axiom_script::heap::{self, Footprint};
use axiom_script::{
    Args, BinaryOp, CompareOp, Exception, ExceptionKind, Iter, Native, Object, Parts, Result,
    Slice, Table, Value, Vm,
};

struct Deque {
    items: RefCell<VecDeque<Value>>,
    limit: Option<usize>,
    /// Counts the changes, which an iterator must notice.
    version: Cell<usize>,
    footprint: Footprint,
}

pub(crate) fn construct(vm: &mut Vm, args: Args) -> Result<Value> {
    let limit = args.optional(1).map(|limit| vm.to_i64(limit)).transpose()?;
    let limit = limit.map(usize::try_from).transpose();
    let limit = limit.map_err(|_| Exception::value_error("maxlen must be non-negative"))?;
    Ok(Deque::of(
        args.get(0)
            .map_or(Ok(Vec::new()), |items| vm.collect(items))?,
        limit,
    ))
}

impl Deque {
    fn of(items: Vec<Value>, limit: Option<usize>) -> Value {
        let deque = Self {
            items: RefCell::default(),
            limit,
            version: Cell::new(0),
            footprint: Footprint::new(0),
        };
        items.into_iter().for_each(|item| deque.push(item, false));
        Value::object(deque)
    }

    #[inline]
    fn edit<T>(&self, change: impl FnOnce(&mut VecDeque<Value>) -> T) -> T {
        self.version.update(|version| version + 1);
        change(&mut self.items.borrow_mut())
    }

    #[inline]
    fn push(&self, item: Value, at_front: bool) {
        self.edit(|items| {
            if items.len() == items.capacity() {
                heap::reserve_items(items.len());
                self.footprint.set(2 * items.len() * size_of::<Value>());
            }
            if at_front {
                items.push_front(item)
            } else {
                items.push_back(item)
            }
            if self.limit.is_some_and(|limit| items.len() > limit) {
                if at_front {
                    items.pop_back()
                } else {
                    items.pop_front()
                };
            }
        });
    }

    fn extend(&self, vm: &mut Vm, items: &Value, at_front: bool) -> Result<Value> {
        vm.collect(items)?
            .into_iter()
            .for_each(|item| self.push(item, at_front));
        Ok(Value::None)
    }

    fn to_vec(&self) -> Vec<Value> {
        heap::reserve_items(self.items.borrow().len());
        self.items.borrow().iter().cloned().collect()
    }

    fn position(&self, vm: &mut Vm, index: &Value) -> Result<usize> {
        if index.downcast::<Slice>().is_some() {
            return Err(Exception::type_error(
                "sequence index must be integer, not 'slice'",
            ));
        }
        let index = vm.to_i64(index)?;
        let length = self.items.borrow().len() as i64;
        if !(-length..length).contains(&index) {
            return Err(Exception::index_error("deque index out of range"));
        }
        Ok(index.rem_euclid(length) as usize)
    }
}

/// Runs the method of `list` that does the same, in the same linear time.
fn as_list(vm: &mut Vm, args: Args, method: &str) -> Result<Value> {
    let deque = args.receiver::<Deque>()?;
    let list = Value::from(deque.to_vec());
    let result = vm.call_method(&list, method, args.rest(1))?;
    if result.is_none() {
        let changed = vm.collect(&list)?;
        if deque.limit.is_some_and(|limit| changed.len() > limit) {
            return Err(Exception::index_error("deque already at its maximum size"));
        }
        deque.edit(|items| *items = changed.into());
    }
    Ok(result)
}

fn empty() -> Exception {
    Exception::index_error("pop from an empty deque")
}

static METHODS: Table = &[&[
    Native::function("append", "self, x", |_, args| {
        args.receiver::<Deque>()?.push(args[1].clone(), false);
        Ok(Value::None)
    }),
    Native::function("popleft", "self", |_, args| {
        args.receiver::<Deque>()?
            .edit(VecDeque::pop_front)
            .ok_or_else(empty)
    }),
    Native::function("pop", "self", |_, args| {
        args.receiver::<Deque>()?
            .edit(VecDeque::pop_back)
            .ok_or_else(empty)
    }),
    Native::function("appendleft", "self, x", |_, args| {
        args.receiver::<Deque>()?.push(args[1].clone(), true);
        Ok(Value::None)
    }),
    Native::function("extend", "self, iterable", |vm, args| {
        args.receiver::<Deque>()?.extend(vm, &args[1], false)
    }),
    Native::function("extendleft", "self, iterable", |vm, args| {
        args.receiver::<Deque>()?.extend(vm, &args[1], true)
    }),
    Native::function("rotate", "self, n?", |vm, args| {
        let steps = args.get(1).map_or(Ok(1), |steps| vm.to_i64(steps))?;
        args.receiver::<Deque>()?.edit(|items| {
            let steps = steps.rem_euclid(items.len().max(1) as i64) as usize;
            budget::charge(steps.min(items.len() - steps) as u64 / 64);
            items.rotate_right(steps);
        });
        Ok(Value::None)
    }),
    Native::function("copy", "self", |_, args| {
        args.receiver()
            .map(|deque: &Deque| Deque::of(deque.to_vec(), deque.limit))
    }),
    Native::function("clear", "self", |vm, args| as_list(vm, args, "clear")),
    Native::function("count", "self, x", |vm, args| as_list(vm, args, "count")),
    Native::function("index", "self, x, start?, stop?", |vm, args| {
        as_list(vm, args, "index")
    }),
    Native::function("insert", "self, i, x", |vm, args| {
        as_list(vm, args, "insert")
    }),
    Native::function("remove", "self, value", |vm, args| {
        as_list(vm, args, "remove")
    }),
    Native::function("reverse", "self", |vm, args| as_list(vm, args, "reverse")),
    Native::property("maxlen", |_, args| {
        Ok(args.receiver::<Deque>()?.limit.into())
    }),
]];

impl Object for Deque {
    fn type_name(&self) -> &'static str {
        "deque"
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        let items = vm.nested(|vm| vm.repr(&self.to_vec().into()))?;
        let limit = self
            .limit
            .map(|limit| format!(", maxlen={limit}"))
            .unwrap_or_default();
        Ok(format!("deque({items}{limit})"))
    }

    fn members(&self) -> Table {
        METHODS
    }

    fn length(&self) -> Option<usize> {
        Some(self.items.borrow().len())
    }

    fn get_item(&self, vm: &mut Vm, index: &Value) -> Result<Value> {
        let position = self.position(vm, index)?;
        Ok(self.items.borrow()[position].clone())
    }

    fn set_item(&self, vm: &mut Vm, index: &Value, value: &Value) -> Result<()> {
        let position = self.position(vm, index)?;
        self.items.borrow_mut()[position] = value.clone();
        Ok(())
    }

    fn iterate(&self, _: &mut Vm, this: &Value) -> Result<Iter> {
        let (this, version, mut position) = (this.clone(), self.version.get(), 0);
        Ok(Iter::from_fn(move |_| {
            let deque = this.downcast::<Deque>().expect("`this` holds the object");
            if deque.version.get() != version {
                let message = "deque mutated during iteration";
                return Err(Exception::new(ExceptionKind::RuntimeError, message));
            }
            position += 1;
            Ok(deque.items.borrow().get(position - 1).cloned())
        }))
    }

    fn binary(
        &self,
        _: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        match (op, left.downcast::<Deque>(), right.downcast::<Deque>()) {
            (BinaryOp::Add, Some(left), Some(right)) => Ok(Some(Self::of(
                [left.to_vec(), right.to_vec()].concat(),
                left.limit,
            ))),
            _ => Ok(None),
        }
    }

    fn update(&self, vm: &mut Vm, op: BinaryOp, other: &Value) -> Result<bool> {
        if op == BinaryOp::Add {
            self.extend(vm, other, false)?;
        }
        Ok(op == BinaryOp::Add)
    }

    fn compare(
        &self,
        vm: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let (Some(left), Some(right)) = (left.downcast::<Deque>(), right.downcast::<Deque>())
        else {
            return Ok(None);
        };
        vm.nested(|vm| vm.compare(op, &left.to_vec().into(), &right.to_vec().into()))
            .map(Some)
    }

    fn parts(&self) -> Option<Parts> {
        let limit = self.limit;
        Some(Parts::new(self.to_vec(), move |items| {
            Self::of(items, limit)
        }))
    }
}
