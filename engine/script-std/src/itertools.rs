//! `itertools`. Each iterator takes an item from its source only when CPython's would.

use std::cell::RefCell;
use std::rc::Rc;

use axiom_script::{Args, BinaryOp, Exception, Iter, Module, Native, Result, Value, Vm, heap};

pub(crate) static MODULE: Module = Module {
    name: "itertools",
    members: &[crate::selections::FUNCTIONS, FUNCTIONS],
};

static FUNCTIONS: &[Native] = &[
    Native::function("count", "start?, step?", count),
    Native::function("chain", "*iterables", |_, args| {
        Ok(chain(Iter::over(args.rest(0).to_vec())))
    })
    .with_members(&[&[Native::static_method(
        "from_iterable",
        "iterable",
        |vm, args| Ok(chain(vm.iterate(&args[0])?)),
    )]]),
    Native::function("accumulate", "iterable, func?, *, initial?", accumulate),
    Native::function("islice", "iterable, start, stop?, step?", slice),
    Native::function("groupby", "iterable, key?", group),
    Native::function("cycle", "iterable", cycle),
    Native::function("repeat", "object, times?", |vm, args| {
        let item = args[0].clone();
        let mut turns = 0..args.get(1).map_or(Ok(i64::MAX), |times| vm.to_i64(times))?;
        Ok(iterator("repeat", move |_| {
            Ok(turns.next().map(|_| item.clone()))
        }))
    }),
    Native::function("pairwise", "iterable", |vm, args| {
        let (mut source, mut previous) = (vm.iterate(&args[0])?, None);
        Ok(iterator("pairwise", move |vm| {
            while let Some(item) = source.next(vm)? {
                if let Some(before) = previous.replace(item.clone()) {
                    return Ok(Some(Value::tuple([before, item])));
                }
            }
            Ok(None)
        }))
    }),
    Native::function("zip_longest", "*iterables, fillvalue?", zip_longest),
    Native::function("starmap", "function, iterable", |vm, args| {
        let (function, mut source) = (args[0].clone(), vm.iterate(&args[1])?);
        Ok(iterator("starmap", move |vm| {
            let arguments = source.next(vm)?.map(|item| vm.collect(&item)).transpose()?;
            arguments
                .map(|arguments| vm.call(&function, &arguments))
                .transpose()
        }))
    }),
    Native::function("takewhile", "predicate, iterable", |vm, args| {
        let (predicate, mut source) = (args[0].clone(), vm.iterate(&args[1])?);
        Ok(iterator("takewhile", move |vm| match source.next(vm)? {
            Some(item) if satisfies(vm, &predicate, &item)? => Ok(Some(item)),
            _ => {
                source = Iter::over(Vec::new());
                Ok(None)
            }
        }))
    }),
    Native::function("dropwhile", "predicate, iterable", |vm, args| {
        let (predicate, mut is_dropping) = (args[0].clone(), true);
        Ok(filter(
            "dropwhile",
            vm.iterate(&args[1])?,
            move |vm, item| {
                is_dropping = is_dropping && satisfies(vm, &predicate, item)?;
                Ok(!is_dropping)
            },
        ))
    }),
    Native::function("filterfalse", "function, iterable", |vm, args| {
        let predicate = args[0].clone();
        Ok(filter(
            "filterfalse",
            vm.iterate(&args[1])?,
            move |vm, item| Ok(!satisfies(vm, &predicate, item)?),
        ))
    }),
    Native::function("compress", "data, selectors", |vm, args| {
        let (mut data, mut selectors) = (vm.iterate(&args[0])?, vm.iterate(&args[1])?);
        Ok(iterator("compress", move |vm| {
            while let Some(item) = data.next(vm)?
                && let Some(selector) = selectors.next(vm)?
            {
                if vm.truth(&selector)? {
                    return Ok(Some(item));
                }
            }
            Ok(None)
        }))
    }),
    Native::function("tee", "iterable, n?", tee),
];

fn iterator(
    type_name: &'static str,
    next: impl FnMut(&mut Vm) -> Result<Option<Value>> + 'static,
) -> Value {
    Iter::from_fn(next).into_value(type_name)
}

fn satisfies(vm: &mut Vm, predicate: &Value, item: &Value) -> Result<bool> {
    let verdict = keyed(
        vm,
        Some(predicate).filter(|predicate| !predicate.is_none()),
        item,
    )?;
    vm.truth(&verdict)
}

/// `key(item)`, or the item itself.
pub(crate) fn keyed(vm: &mut Vm, key: Option<&Value>, item: &Value) -> Result<Value> {
    key.map_or_else(
        || Ok(item.clone()),
        |key| vm.call(key, std::slice::from_ref(item)),
    )
}

fn filter(
    type_name: &'static str,
    mut source: Iter,
    mut keeps: impl FnMut(&mut Vm, &Value) -> Result<bool> + 'static,
) -> Value {
    iterator(type_name, move |vm| {
        while let Some(item) = source.next(vm)? {
            if keeps(vm, &item)? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    })
}

fn count(_: &mut Vm, args: Args) -> Result<Value> {
    let mut next = args.get(0).cloned().unwrap_or(Value::Int(0));
    let step = args.get(1).cloned().unwrap_or(Value::Int(1));
    Ok(iterator("count", move |vm| {
        let after = vm.binary(BinaryOp::Add, &next, &step)?;
        Ok(Some(std::mem::replace(&mut next, after)))
    }))
}

fn chain(mut sources: Iter) -> Value {
    let mut current = Iter::over(Vec::new());
    iterator("chain", move |vm| {
        loop {
            if let Some(item) = current.next(vm)? {
                return Ok(Some(item));
            }
            let Some(source) = sources.next(vm)? else {
                return Ok(None);
            };
            current = vm.iterate(&source)?;
        }
    })
}

fn accumulate(vm: &mut Vm, args: Args) -> Result<Value> {
    let (mut source, function) = (vm.iterate(&args[0])?, args.optional(1).cloned());
    let (mut initial, mut total) = (args.optional_keyword("initial").cloned(), None);
    Ok(iterator("accumulate", move |vm| {
        let Some(item) = initial
            .take()
            .map_or_else(|| source.next(vm), |first| Ok(Some(first)))?
        else {
            return Ok(None);
        };
        total = Some(match (total.take(), &function) {
            (None, _) => item,
            (Some(total), None) => vm.binary(BinaryOp::Add, &total, &item)?,
            (Some(total), Some(function)) => vm.call(function, &[total, item])?,
        });
        Ok(total.clone())
    }))
}

fn slice(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut bound = |position, default| {
        args.optional(position)
            .map_or(Ok(default), |x| vm.to_i64(x))
    };
    let (mut wanted, stop, step) = match args.get(2) {
        None => (0, bound(1, i64::MAX)?, 1),
        Some(_) => (bound(1, 0)?, bound(2, i64::MAX)?, bound(3, 1)?),
    };
    if wanted < 0 || stop < 0 || step < 1 {
        return Err(Exception::value_error(
            "Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.",
        ));
    }

    let (mut source, mut taken) = (vm.iterate(&args[0])?, 0);
    Ok(iterator("islice", move |vm| {
        while taken < wanted.max(stop)
            && let Some(item) = source.next(vm)?
        {
            taken += 1;
            if taken > wanted {
                wanted = wanted.saturating_add(step).min(stop);
                return Ok(Some(item));
            }
        }
        Ok(None)
    }))
}

fn cycle(vm: &mut Vm, args: Args) -> Result<Value> {
    let (mut source, mut seen, mut turn) = (Some(vm.iterate(&args[0])?), Vec::new(), 0);
    Ok(iterator("cycle", move |vm| {
        if let Some(live) = &mut source
            && let Some(item) = live.next(vm)?
        {
            heap::push(&mut seen, item.clone());
            return Ok(Some(item));
        }
        source = None;
        turn += 1;
        Ok(seen.get((turn - 1) % seen.len().max(1)).cloned())
    }))
}

fn zip_longest(vm: &mut Vm, args: Args) -> Result<Value> {
    let sources = args.rest(0).iter().map(|iterable| vm.iterate(iterable));
    let mut sources = sources.collect::<Result<Vec<_>>>()?;
    let fill = args.keyword("fillvalue").cloned().unwrap_or(Value::None);
    Ok(iterator("zip_longest", move |vm| {
        let row = sources
            .iter_mut()
            .map(|source| source.next(vm))
            .collect::<Result<Vec<_>>>()?;
        if row.iter().all(Option::is_none) {
            return Ok(None);
        }
        Ok(Some(Value::tuple(
            row.into_iter()
                .map(|item| item.unwrap_or_else(|| fill.clone())),
        )))
    }))
}

fn reentered<T>(_: T) -> Exception {
    Exception::unsupported("an iterator that advances itself")
}

fn tee(vm: &mut Vm, args: Args) -> Result<Value> {
    let count = args.get(1).map_or(Ok(2), |n| vm.to_i64(n))?;
    let count = usize::try_from(count).map_err(|_| Exception::value_error("n must be >= 0"))?;
    heap::reserve_items(count.saturating_mul(16));
    let shared = Rc::new(RefCell::new((vm.iterate(&args[0])?, Vec::new())));

    Ok(Value::tuple((0..count).map(|_| {
        let (shared, mut position) = (shared.clone(), 0);
        iterator("_tee", move |vm| {
            let (source, seen) = &mut *shared.try_borrow_mut().map_err(reentered)?;
            if position == seen.len()
                && let Some(item) = source.next(vm)?
            {
                heap::push(seen, item);
            }
            let item = seen.get(position).cloned();
            position += usize::from(item.is_some());
            Ok(item)
        })
    })))
}

/// What `groupby` shares with its groups. A group ends when the next one is asked for.
struct Grouping {
    source: Iter,
    key: Option<Value>,
    /// The key and the item that have been read and not yet yielded.
    ahead: Option<(Value, Value)>,
    group_number: usize,
}

impl Grouping {
    fn next_key(&mut self, vm: &mut Vm) -> Result<Option<Value>> {
        if self.ahead.is_none()
            && let Some(item) = self.source.next(vm)?
        {
            self.ahead = Some((keyed(vm, self.key.as_ref(), &item)?, item));
        }
        Ok(self.ahead.as_ref().map(|(key, _)| key.clone()))
    }

    fn take_with_key(&mut self, vm: &mut Vm, wanted: &Value) -> Result<Option<Value>> {
        match self.next_key(vm)? {
            Some(key) if vm.equal(wanted, &key)? => Ok(self.ahead.take().map(|(_, item)| item)),
            _ => Ok(None),
        }
    }
}

fn group(vm: &mut Vm, args: Args) -> Result<Value> {
    let shared = Rc::new(RefCell::new(Grouping {
        source: vm.iterate(&args[0])?,
        key: args.optional(1).cloned(),
        ahead: None,
        group_number: 0,
    }));
    let mut current = None;

    Ok(iterator("groupby", move |vm| {
        let mut grouping = shared.try_borrow_mut().map_err(reentered)?;
        grouping.group_number += 1;
        while let Some(key) = &current
            && grouping.take_with_key(vm, key)?.is_some()
        {}
        current = grouping.next_key(vm)?;

        let (shared, number) = (shared.clone(), grouping.group_number);
        Ok(current.clone().map(|key| {
            let label = key.clone();
            let members = iterator("_grouper", move |vm| {
                let mut grouping = shared.try_borrow_mut().map_err(reentered)?;
                if grouping.group_number != number {
                    return Ok(None);
                }
                grouping.take_with_key(vm, &key)
            });
            Value::tuple([label, members])
        }))
    }))
}
