//! `heapq`. Items move as they do in CPython, since a script may print the list.

use axiom_script::{Args, CompareOp, Exception, Iter, List, Module, Native, Result, Value, Vm};

pub(crate) static MODULE: Module = Module {
    name: "heapq",
    members: &[&[
        Native::function("heappush", "heap, item", |vm, args| {
            let heap = list(&args[0])?;
            heap.push(args[1].clone());
            sift_up(vm, heap, 0, heap.length() - 1)?;
            Ok(Value::None)
        }),
        Native::function("heappop", "heap", |vm, args| {
            let heap = list(&args[0])?;
            let last = heap.edit(Vec::pop).ok_or_else(out_of_range)?;
            if heap.length() == 0 {
                Ok(last)
            } else {
                replace_least(vm, heap, last)
            }
        }),
        Native::function("heapify", "heap", |vm, args| {
            let heap = list(&args[0])?;
            (0..heap.length() / 2)
                .rev()
                .try_for_each(|root| sift_down(vm, heap, root))?;
            Ok(Value::None)
        }),
        Native::function("heapreplace", "heap, item", |vm, args| {
            replace_least(vm, list(&args[0])?, args[1].clone())
        }),
        Native::function("heappushpop", "heap, item", |vm, args| {
            let (heap, item) = (list(&args[0])?, args[1].clone());
            match heap.get(0) {
                Some(least) if vm.holds(CompareOp::Less, &least, &item)? => {
                    replace_least(vm, heap, item)
                }
                _ => Ok(item),
            }
        }),
        Native::function("nsmallest", "n, iterable, key?", |vm, args| {
            extremes(vm, args, false)
        }),
        Native::function("nlargest", "n, iterable, key?", |vm, args| {
            extremes(vm, args, true)
        }),
        Native::function("merge", "*iterables, key?, reverse?", merge),
    ]],
};

fn list(heap: &Value) -> Result<&List> {
    match heap {
        Value::List(list) => Ok(list),
        _ => Err(Exception::type_error("heap argument must be a list")),
    }
}

fn out_of_range() -> Exception {
    Exception::index_error("index out of range")
}

/// The script's own `__lt__` may shorten the list, so each step checks its indices.
#[inline]
fn is_less(vm: &mut Vm, heap: &List, left: usize, right: usize) -> Result<bool> {
    let (left, right) = heap
        .get(left)
        .zip(heap.get(right))
        .ok_or_else(out_of_range)?;
    vm.holds(CompareOp::Less, &left, &right)
}

#[inline]
fn swap(heap: &List, parent: usize, child: usize) -> Result<()> {
    if child >= heap.length() {
        return Err(out_of_range());
    }
    heap.edit(|items| items.swap(parent, child));
    Ok(())
}

fn sift_up(vm: &mut Vm, heap: &List, root: usize, mut position: usize) -> Result<()> {
    while position > root && is_less(vm, heap, position, (position - 1) / 2)? {
        swap(heap, (position - 1) / 2, position)?;
        position = (position - 1) / 2;
    }
    Ok(())
}

/// Floyd's variant: down to a leaf along the smaller children, and then back up.
fn sift_down(vm: &mut Vm, heap: &List, root: usize) -> Result<()> {
    vm.tick();
    let (length, mut position) = (heap.length(), root);
    while 2 * position + 1 < length {
        let mut child = 2 * position + 1;
        if child + 1 < length && !is_less(vm, heap, child, child + 1)? {
            child += 1;
        }
        swap(heap, position, child)?;
        position = child;
    }
    sift_up(vm, heap, root, position)
}

fn replace_least(vm: &mut Vm, heap: &List, item: Value) -> Result<Value> {
    let least = heap.edit(|items| {
        items
            .first_mut()
            .map(|first| std::mem::replace(first, item))
    });
    sift_down(vm, heap, 0)?;
    least.ok_or_else(out_of_range)
}

fn extremes(vm: &mut Vm, args: Args, largest: bool) -> Result<Value> {
    let count = vm.to_i64(&args[0])?.max(0) as usize;
    let items = vm.collect(&args[1])?;
    Ok(Value::list(
        vm.sort(items, args.optional(2), largest)?
            .into_iter()
            .take(count),
    ))
}

fn merge(vm: &mut Vm, args: Args) -> Result<Value> {
    let key = args.optional_keyword("key").cloned();
    let is_reversed = vm.flag(args.keyword("reverse"), false)?;
    let precedes = if is_reversed {
        CompareOp::Greater
    } else {
        CompareOp::Less
    };
    let sources = args.rest(0).iter().map(|iterable| vm.iterate(iterable));
    let mut sources = sources.collect::<Result<Vec<_>>>()?;
    let mut heads: Vec<Option<(Value, Value)>> = vec![None; sources.len()];

    let next = move |vm: &mut Vm| {
        let mut best: Option<(usize, Value)> = None;
        for (index, (source, head)) in sources.iter_mut().zip(&mut heads).enumerate() {
            vm.tick();
            if head.is_none()
                && let Some(item) = source.next(vm)?
            {
                *head = Some((crate::itertools::keyed(vm, key.as_ref(), &item)?, item));
            }
            if let Some((rank, _)) = head
                && best
                    .as_ref()
                    .map_or(Ok(true), |(_, least)| vm.holds(precedes, rank, least))?
            {
                best = Some((index, rank.clone()));
            }
        }
        Ok(best
            .and_then(|(index, _)| heads[index].take())
            .map(|(_, item)| item))
    };
    Ok(Iter::from_fn(next).into_value("generator"))
}
