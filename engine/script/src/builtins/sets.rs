//! The methods and operators of `set` and `frozenset`.
//!
//! Each inserts members in the order that CPython does, since that decides the order of the result.

use super::wrong_receiver;
use crate::{Args, BinaryOp, CompareOp, Exception, Native, Result, Set, Table, Value, Vm};

const QUERIES: &[Native] = &[
    Native::function("union", "self, *others", |vm, args| {
        combined(vm, args, BinaryOp::Or)
    }),
    Native::function("intersection", "self, *others", |vm, args| {
        combined(vm, args, BinaryOp::And)
    }),
    Native::function("difference", "self, *others", |vm, args| {
        combined(vm, args, BinaryOp::Subtract)
    }),
    Native::function("symmetric_difference", "self, other", |vm, args| {
        combined(vm, args, BinaryOp::Xor)
    }),
    Native::function("copy", "self", |vm, args| combined(vm, args, BinaryOp::Or)),
    Native::function("issubset", "self, other", |vm, args| {
        compared(vm, args, CompareOp::LessOrEqual)
    }),
    Native::function("issuperset", "self, other", |vm, args| {
        compared(vm, args, CompareOp::GreaterOrEqual)
    }),
    Native::function("isdisjoint", "self, other", |vm, args| {
        Ok((intersection(vm, set(args)?, &args[1])?.length() == 0).into())
    }),
    Native::function("__contains__", "self, item", |vm, args| {
        Ok(vm.contains(&args[0], &args[1])?.into())
    }),
];

pub static FROZEN_SET: Table = &[QUERIES];

pub static SET: Table = &[
    &[
        Native::function("add", "self, item", |vm, args| {
            mutable(args)?
                .add(vm, args[1].share())
                .map(|()| Value::None)
        }),
        Native::function("discard", "self, item", |vm, args| {
            mutable(args)?.discard(vm, &args[1]).map(|_| Value::None)
        }),
        Native::function("remove", "self, item", |vm, args| {
            if mutable(args)?.discard(vm, &args[1])? {
                Ok(Value::None)
            } else {
                Err(Exception::key_error(&args[1]))
            }
        }),
        Native::function("pop", "self", |_, args| {
            mutable(args)?
                .pop()?
                .ok_or_else(|| Exception::key_error(&"pop from an empty set".into()))
        }),
        Native::function("clear", "self", |_, args| {
            mutable(args)?
                .replace(Set::new(false))
                .map(|()| Value::None)
        }),
        Native::function("update", "self, *others", |vm, args| {
            updated(vm, args, BinaryOp::Or)
        }),
        Native::function("intersection_update", "self, *others", |vm, args| {
            updated(vm, args, BinaryOp::And)
        }),
        Native::function("difference_update", "self, *others", |vm, args| {
            updated(vm, args, BinaryOp::Subtract)
        }),
        Native::function("symmetric_difference_update", "self, other", |vm, args| {
            updated(vm, args, BinaryOp::Xor)
        }),
    ],
    QUERIES,
];

fn set(args: Args<'_>) -> Result<&Set> {
    match &args.values[0] {
        Value::Set(set) => Ok(set),
        other => Err(wrong_receiver("set", other)),
    }
}

#[inline]
fn mutable(args: Args<'_>) -> Result<&Set> {
    match &args.values[0] {
        Value::Set(set) if !set.is_frozen => Ok(set),
        other => Err(wrong_receiver("set", other)),
    }
}

fn copy(vm: &mut Vm, set: &Set, is_frozen: bool) -> Result<Set> {
    let copy = Set::new(is_frozen);
    copy.merge(vm, set)?;
    Ok(copy)
}

fn combined(vm: &mut Vm, args: Args, op: BinaryOp) -> Result<Value> {
    let set = set(args)?;
    let Some((first, later)) = args.rest(1).split_first() else {
        return Ok(copy(vm, set, set.is_frozen)?.into());
    };
    let result = combination(vm, op, set, first)?;
    later
        .iter()
        .try_for_each(|other| change(vm, op, &result, other))?;
    Ok(result.into())
}

fn updated(vm: &mut Vm, args: Args, op: BinaryOp) -> Result<Value> {
    args.rest(1)
        .iter()
        .try_for_each(|other| change(vm, op, mutable(args)?, other))?;
    Ok(Value::None)
}

fn compared(vm: &mut Vm, args: Args, op: CompareOp) -> Result<Value> {
    let set = set(args)?;
    if let Value::Set(other) = &args[1] {
        return Ok(vm.compare_sets(op, set, other)?.into());
    }
    let other = Set::new(false);
    vm.update_set(&other, &args[1])?;
    Ok(vm.compare_sets(op, set, &other)?.into())
}

/// The members of `candidates` that are in `set`, or else those that are not.
fn sifted(
    vm: &mut Vm,
    candidates: Vec<Value>,
    set: &Set,
    are_inside: bool,
    is_frozen: bool,
) -> Result<Set> {
    let kept = Set::new(is_frozen);
    for candidate in candidates {
        if set.contains(vm, &candidate)? == are_inside {
            kept.add(vm, candidate)?;
        }
    }
    Ok(kept)
}

fn intersection(vm: &mut Vm, set: &Set, other: &Value) -> Result<Set> {
    match other {
        Value::Set(other) if std::ptr::eq(set, &**other) => copy(vm, set, set.is_frozen),
        Value::Set(other) if other.length() > set.length() => {
            sifted(vm, set.members(), other, true, set.is_frozen)
        }
        _ => {
            let candidates = vm.collect(other)?;
            sifted(vm, candidates, set, true, set.is_frozen)
        }
    }
}

/// `set op other`, for one of the four operators.
fn combination(vm: &mut Vm, op: BinaryOp, set: &Set, other: &Value) -> Result<Set> {
    match (op, other) {
        (BinaryOp::And, _) => intersection(vm, set, other),
        // Merging it again would grow the table, and so change the order.
        (BinaryOp::Or, Value::Set(other)) if std::ptr::eq(set, &**other) => {
            copy(vm, set, set.is_frozen)
        }
        (BinaryOp::Subtract, Value::Set(other)) if set.length() / 4 <= other.length() => {
            sifted(vm, set.members(), other, false, set.is_frozen)
        }
        (BinaryOp::Xor, _) => {
            let result = Set::new(set.is_frozen);
            vm.update_set(&result, other)?;
            toggle(vm, &result, set.members())?;
            Ok(result)
        }
        _ => {
            let result = copy(vm, set, set.is_frozen)?;
            change(vm, op, &result, other)?;
            Ok(result)
        }
    }
}

fn toggle(vm: &mut Vm, set: &Set, members: Vec<Value>) -> Result<()> {
    for member in members {
        if !set.discard(vm, &member)? {
            set.add(vm, member)?;
        }
    }
    Ok(())
}

/// `set op= other`, for one of the four operators.
fn change(vm: &mut Vm, op: BinaryOp, set: &Set, other: &Value) -> Result<()> {
    match (op, other) {
        (BinaryOp::Or, _) => vm.update_set(set, other),
        (BinaryOp::And, _) => set.replace(intersection(vm, set, other)?),
        (BinaryOp::Xor | BinaryOp::Subtract, Value::Set(other)) if std::ptr::eq(set, &**other) => {
            set.replace(Set::new(set.is_frozen))
        }
        (BinaryOp::Xor, Value::Set(other)) => toggle(vm, set, other.members()),
        (BinaryOp::Xor, _) => {
            let distinct = Set::new(false);
            vm.update_set(&distinct, other)?;
            toggle(vm, set, distinct.members())
        }
        _ => {
            vm.collect(other)?
                .iter()
                .try_for_each(|member| set.discard(vm, member).map(drop))?;
            set.tidy()
        }
    }
}

fn is_set_operator(op: BinaryOp) -> bool {
    matches!(
        op,
        BinaryOp::And | BinaryOp::Or | BinaryOp::Xor | BinaryOp::Subtract
    )
}

impl Vm<'_> {
    pub(crate) fn update_set(&mut self, set: &Set, iterable: &Value) -> Result<()> {
        match iterable {
            Value::Set(other) => return set.merge(self, other),
            Value::Dict(dict) if matches!(dict.kind, crate::DictKind::Plain) => {
                set.expect(dict.length())?
            }
            _ => {}
        }
        let mut items = self.iterate(iterable)?;
        while let Some(item) = items.next(self)? {
            set.add(self, item)?;
        }
        Ok(())
    }

    pub(crate) fn set_operation(
        &mut self,
        op: BinaryOp,
        left: &Set,
        right: &Value,
    ) -> Result<Option<Value>> {
        is_set_operator(op)
            .then(|| Ok(combination(self, op, left, right)?.into()))
            .transpose()
    }

    /// `set op= other`. It says whether a set has that operator.
    pub(crate) fn update_set_by(&mut self, op: BinaryOp, set: &Set, other: &Value) -> Result<bool> {
        if is_set_operator(op) {
            change(self, op, set, other)?;
        }
        Ok(is_set_operator(op))
    }

    /// Sets are ordered by inclusion.
    pub(crate) fn compare_sets(&mut self, op: CompareOp, left: &Set, right: &Set) -> Result<bool> {
        let order = left.length().cmp(&right.length());
        let (smaller, larger) = if order.is_le() {
            (left, right)
        } else {
            (right, left)
        };
        if order.is_ne() && op.is_equality() {
            return Ok(op == CompareOp::NotEqual);
        }
        for member in smaller.members() {
            if !larger.contains(self, &member)? {
                return Ok(op == CompareOp::NotEqual);
            }
        }
        Ok(op.holds(order))
    }
}
