//! The built-in functions that consume or make iterators.

use axiom_core::budget;

use crate::{
    Args, BinaryOp, CompareOp, Exception, ExceptionKind, Iter, Native, Result, Tuple, Value, Vm,
};

pub const FUNCTIONS: &[Native] = &[
    Native::function("sum", "iterable, start?", sum),
    Native::function("min", "first, *others, key?, default?", |vm, args| {
        extreme(vm, args, CompareOp::Less)
    }),
    Native::function("max", "first, *others, key?, default?", |vm, args| {
        extreme(vm, args, CompareOp::Greater)
    }),
    Native::function("any", "iterable", |vm, args| {
        Ok(has_item_that_is(vm, &args[0], true)?.into())
    }),
    Native::function("all", "iterable", |vm, args| {
        Ok((!has_item_that_is(vm, &args[0], false)?).into())
    }),
    Native::function("sorted", "iterable, *, key?, reverse?", |vm, args| {
        let (items, reverse) = (
            vm.collect(&args[0])?,
            vm.flag(args.keyword("reverse"), false)?,
        );
        Ok(vm
            .sort(items, args.optional_keyword("key"), reverse)?
            .into())
    }),
    Native::function("iter", "iterable, sentinel?", iter),
    Native::function("next", "iterator, default?", next),
    Native::class("enumerate", "iterable, start?", enumerate),
    Native::class("zip", "*iterables, strict?", zip),
    Native::class("map", "function, iterable, *others", map),
    Native::class("filter", "function, iterable", filter),
    Native::class("reversed", "sequence", reversed),
];

fn sum(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut total = args.get(1).cloned().unwrap_or(Value::Int(0));
    if total.as_str().is_some() {
        return Err(Exception::type_error(
            "sum() can't sum strings [use ''.join(seq) instead]",
        ));
    }
    if let Value::Int(start) = total
        && let Some(sum) = fold_words(&args[0], start, i64::checked_add)
    {
        return Ok(Value::Int(sum));
    }
    let mut terms = vm.iterate(&args[0])?;
    while let Some(term) = terms.next(vm)? {
        match (&mut total, &term) {
            (Value::Int(total), Value::Int(term)) if let Some(sum) = total.checked_add(*term) => {
                *total = sum
            }
            _ => total = vm.binary(BinaryOp::Add, &total, &term)?,
        }
    }
    Ok(total)
}

/// Folds a list or a tuple that holds machine integers, and nothing else.
#[inline]
fn fold_words(sequence: &Value, start: i64, step: impl Fn(i64, i64) -> Option<i64>) -> Option<i64> {
    let fold = |items: &[Value]| {
        budget::charge(items.len() as u64 / 64);
        let mut words = items.iter().map(|item| match item {
            Value::Int(word) => Some(*word),
            _ => None,
        });
        step(start, words.next()??)
            .and_then(|first| words.try_fold(first, |all, next| step(all, next?)))
    };
    match sequence {
        Value::Tuple(tuple) => fold(tuple),
        Value::List(list) => fold(&list.items()),
        _ => None,
    }
}

fn extreme_word(sequence: &Value, beats: CompareOp) -> Option<i64> {
    match beats {
        CompareOp::Less => fold_words(sequence, i64::MAX, |a, b| Some(a.min(b))),
        _ => fold_words(sequence, i64::MIN, |a, b| Some(a.max(b))),
    }
}

/// The first item that no other `beats`.
fn extreme(vm: &mut Vm, args: Args, beats: CompareOp) -> Result<Value> {
    let key = args.optional_keyword("key");
    let mut items = match args.rest(0) {
        [first, second] if key.is_none() => {
            return Ok(if vm.holds(beats, second, first)? {
                second
            } else {
                first
            }
            .share());
        }
        [iterable]
            if key.is_none()
                && let Some(best) = extreme_word(iterable, beats) =>
        {
            return Ok(Value::Int(best));
        }
        [iterable] => vm.iterate(iterable)?,
        several => Iter::over(several.to_vec()),
    };

    let mut best: Option<(Value, Value)> = None;
    while let Some(item) = items.next(vm)? {
        let rank = match key {
            Some(key) => vm.call(key, std::slice::from_ref(&item))?,
            None => item.share(),
        };
        match &best {
            Some((_, record)) if !vm.holds(beats, &rank, record)? => {}
            _ => best = Some((item, rank)),
        }
    }
    best.map(|(item, _)| item)
        .or_else(|| args.keyword("default").cloned())
        .ok_or_else(|| {
            let name = if beats == CompareOp::Less {
                "min"
            } else {
                "max"
            };
            Exception::value_error(format!("{name}() arg is an empty sequence"))
        })
}

fn has_item_that_is(vm: &mut Vm, iterable: &Value, truth: bool) -> Result<bool> {
    let mut items = vm.iterate(iterable)?;
    while let Some(item) = items.next(vm)? {
        if vm.truth(&item)? == truth {
            return Ok(true);
        }
    }
    Ok(false)
}

fn iter(vm: &mut Vm, args: Args) -> Result<Value> {
    if let Some(sentinel) = args.get(1).cloned() {
        let function = args[0].clone();
        let results = Iter::from_fn(move |vm| {
            let item = vm.call(&function, &[])?;
            Ok((!vm.equal(&item, &sentinel)?).then_some(item))
        });
        return Ok(results.into_value("callable_iterator"));
    }
    match vm.special(&args[0], "__iter__", &[])? {
        Some(iterator) => Ok(iterator),
        None => Ok(vm.iterate(&args[0])?.into_value("iterator")),
    }
}

fn next(vm: &mut Vm, args: Args) -> Result<Value> {
    let item = match &args[0] {
        Value::Iterator(iterator) => iterator.next(vm)?,
        Value::Object(object) => {
            return Err(Exception::unsupported(format!(
                "`next` of a `{}`",
                object.type_name()
            )));
        }
        other => match vm.special(other, "__next__", &[]) {
            Ok(None) => {
                return Err(Exception::type_error(format!(
                    "'{}' object is not an iterator",
                    other.type_name()
                )));
            }
            Err(exception) if exception.is(ExceptionKind::StopIteration) => None,
            item => item?,
        },
    };
    let item = item.or_else(|| args.get(1).cloned());
    item.ok_or_else(|| Exception::with_arguments(ExceptionKind::StopIteration, Vec::new()))
}

fn enumerate(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut items = vm.iterate(&args[0])?;
    let mut count: Value = match args.get(1) {
        Some(start) => vm.to_integer(start)?.into(),
        None => Value::Int(0),
    };
    // The loop's variable still holds the last pair, but usually nothing holds the one before it.
    let mut pairs = [Value::None, Value::None];
    let numbered = Iter::from_fn(move |vm| {
        let Some(item) = items.next(vm)? else {
            return Ok(None);
        };
        let following = match count {
            Value::Int(small) if small < i64::MAX => Value::Int(small + 1),
            _ => vm.binary(BinaryOp::Add, &count, &Value::Int(1))?,
        };
        let number = std::mem::replace(&mut count, following);

        pairs.swap(0, 1);
        if let Value::Tuple(pair) = &mut pairs[0]
            && let Some([first, second]) = Tuple::recycle(pair)
        {
            first.assign(number);
            second.assign(item);
        } else {
            pairs[0] = Value::Tuple(Tuple::new(smallvec::smallvec![number, item], None));
        }
        Ok(Some(pairs[0].share()))
    });
    Ok(numbered.into_value("enumerate"))
}

type Row = smallvec::SmallVec<[Value; 3]>;

/// The next item of each iterator, up to the first that has none.
fn next_row(vm: &mut Vm, columns: &mut [Iter]) -> Result<Row> {
    let mut row = Row::new();
    for column in columns {
        match column.next(vm)? {
            Some(item) => row.push(item),
            None => break,
        }
    }
    Ok(row)
}

fn iterate_all(vm: &mut Vm, iterables: &[Value]) -> Result<Vec<Iter>> {
    iterables
        .iter()
        .map(|iterable| vm.iterate(iterable))
        .collect()
}

fn zip(vm: &mut Vm, args: Args) -> Result<Value> {
    let (mut columns, is_strict) = (
        iterate_all(vm, args.rest(0))?,
        vm.flag(args.keyword("strict"), false)?,
    );
    let rows = Iter::from_fn(move |vm| {
        let row = next_row(vm, &mut columns)?;
        if row.len() == columns.len() {
            return Ok((!row.is_empty()).then(|| Value::Tuple(Tuple::new(row, None))));
        }
        if is_strict {
            for column in &mut columns {
                if !row.is_empty() || column.next(vm)?.is_some() {
                    return Err(Exception::value_error(
                        "zip() arguments have different lengths",
                    ));
                }
            }
        }
        Ok(None)
    });
    Ok(rows.into_value("zip"))
}

fn map(vm: &mut Vm, args: Args) -> Result<Value> {
    let (function, mut columns) = (args[0].clone(), iterate_all(vm, args.rest(1))?);
    let results = Iter::from_fn(move |vm| {
        let row = next_row(vm, &mut columns)?;
        (row.len() == columns.len())
            .then(|| vm.call(&function, &row))
            .transpose()
    });
    Ok(results.into_value("map"))
}

fn filter(vm: &mut Vm, args: Args) -> Result<Value> {
    let (test, mut items) = (args[0].clone(), vm.iterate(&args[1])?);
    let kept = Iter::from_fn(move |vm| {
        while let Some(item) = items.next(vm)? {
            let verdict = if test.is_none() {
                item.share()
            } else {
                vm.call(&test, std::slice::from_ref(&item))?
            };
            if vm.truth(&verdict)? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    });
    Ok(kept.into_value("filter"))
}

fn reversed(vm: &mut Vm, args: Args) -> Result<Value> {
    let sequence = args[0].clone();
    if let Some(iterator) = vm.special(&sequence, "__reversed__", &[])? {
        return Ok(iterator);
    }
    let backwards = match sequence {
        Value::List(_) | Value::Tuple(_) | Value::Str(_) | Value::Range(_) | Value::Instance(_) => {
            let mut indices = (0..vm.length(&sequence)?).rev();
            Iter::from_fn(move |vm| {
                match indices
                    .next()
                    .map(|index| vm.get_item(&sequence, &index.into()))
                {
                    Some(Err(exception)) if exception.is(ExceptionKind::IndexError) => Ok(None),
                    item => item.transpose(),
                }
            })
        }
        Value::Dict(_) | Value::Object(_) => {
            Iter::over(vm.collect(&sequence)?.into_iter().rev().collect())
        }
        _ => {
            return Err(Exception::type_error(format!(
                "'{}' object is not reversible",
                sequence.type_name()
            )));
        }
    };
    Ok(backwards.into_value("reversed"))
}
