//! Counting, and the generators of `sympy.utilities.iterables`.

use axiom_core::{Func, Number};
use axiom_discrete::combinatorics::{self, Selection, select};
use axiom_script::{Args, Exception, Iter, Native, Result, Value, Vm, heap};
use rug::Integer;

use crate::convert::{self, flag, natural};
use crate::term::{Sequence, Term, call};

fn generator(items: Vec<Value>) -> Value {
    Iter::over(items).into_value("generator")
}

/// The distinct items, sorted, and for each item the rank of its value. A `dict` gives counts.
fn ranked(vm: &mut Vm, given: &Value) -> Result<(Vec<Value>, Vec<usize>)> {
    let mut items = Vec::new();
    match given {
        Value::Dict(counts) => {
            for (item, count) in counts.pairs() {
                (0..natural(&count)?).for_each(|_| heap::push(&mut items, item.clone()));
            }
        }
        _ => items = vm.collect(given)?,
    }
    let (mut distinct, mut ranks): (Vec<Value>, _) = (Vec::new(), Vec::new());
    for item in vm.sort(items, None, false)? {
        if !distinct
            .last()
            .map_or(Ok(false), |last| vm.equal(last, &item))?
        {
            distinct.push(item);
        }
        ranks.push(distinct.len() - 1);
    }
    Ok((distinct, ranks))
}

/// Steps to the next arrangement in lexicographic order, and says whether there is one.
fn advance(ranks: &mut [usize]) -> bool {
    let Some(pivot) = ranks.windows(2).rposition(|pair| pair[0] < pair[1]) else {
        return false;
    };
    let successor = ranks
        .iter()
        .rposition(|rank| *rank > ranks[pivot])
        .unwrap_or(pivot);
    ranks.swap(pivot, successor);
    ranks[pivot + 1..].reverse();
    true
}

fn multiset_permutations(vm: &mut Vm, args: Args) -> Result<Value> {
    let (distinct, mut ranks) = ranked(vm, &args[0])?;
    let size = args.optional(1).map_or(Ok(ranks.len()), natural)?;
    let mut has_more = size <= ranks.len();
    let next = move |_: &mut Vm| {
        if !has_more {
            return Ok(None);
        }
        let arrangement = Value::list(ranks[..size].iter().map(|&rank| &distinct[rank]));
        ranks[size..].reverse();
        has_more = advance(&mut ranks);
        Ok(Some(arrangement))
    };
    Ok(Iter::from_fn(next).into_value("generator"))
}

/// Each selection of `size` of the items, as a tuple.
fn selections(kind: Selection, items: &[Value], size: usize, found: &mut Vec<Value>) -> Result<()> {
    select(kind, items.len(), size, &mut |chosen| {
        heap::push(
            found,
            Value::tuple(chosen.iter().map(|&index| &items[index])),
        );
        Ok(true)
    })?;
    Ok(())
}

/// The partitions of `n` into at most `m` parts of at most `k`, the largest parts first.
fn partitions(vm: &mut Vm, args: Args) -> Result<Value> {
    let n = natural(&args[0])?;
    let (most, largest) = (
        args.optional(1).map_or(Ok(n), natural)?,
        args.optional(2).map_or(Ok(n), natural)?,
    );
    let has_size = flag(vm, args, "size")?;
    // Completes the parts greedily, if the rest fits.
    let filled = move |mut parts: Vec<usize>, largest: usize| {
        let mut rest = n - parts.iter().sum::<usize>();
        if rest > largest * (most - parts.len()) {
            return None;
        }
        heap::reserve_items(rest / largest.max(1));
        while rest > 0 {
            parts.push(rest.min(largest));
            rest -= rest.min(largest);
        }
        Some(parts)
    };

    // Where there is no partition, SymPy gives one empty `dict`.
    let mut current = filled(Vec::new(), largest).or(Some(Vec::new()));
    let next = move |vm: &mut Vm| {
        let Some(parts) = current.take() else {
            return Ok(None);
        };
        let lowered = |at: usize| filled([&parts[..at], &[parts[at] - 1]].concat(), parts[at] - 1);
        current = (0..parts.len())
            .rev()
            .filter(|&at| parts[at] > 1)
            .find_map(lowered);
        let counts = convert::dict(
            vm,
            parts
                .chunk_by(|a, b| a == b)
                .map(|like| (like[0], like.len())),
        )?;
        Ok(Some(if has_size {
            Value::tuple([parts.len().into(), counts])
        } else {
            counts
        }))
    };
    Ok(Iter::from_fn(next).into_value("generator"))
}

/// Completes `parts` in every way by rising parts that add up to `rest`.
fn rising_partitions(
    vm: &mut Vm,
    rest: usize,
    parts: &mut Vec<usize>,
    found: &mut Vec<Value>,
) -> Result<()> {
    if rest == 0 {
        heap::push(found, Value::list(parts.clone()));
    }
    for part in parts.last().copied().unwrap_or(1)..=rest {
        vm.tick();
        parts.push(part);
        vm.nested(|vm| rising_partitions(vm, rest - part, parts, found))?;
        parts.pop();
    }
    Ok(())
}

/// The partitions of distinct items, by the lexicographic order of the block that each is in.
fn set_partitions(vm: &mut Vm, args: Args) -> Result<Value> {
    let given = match args[0].as_integer() {
        Some(_) => Value::list(0..natural(&args[0])?),
        None => args[0].clone(),
    };
    let ((items, ranks), wanted) = (
        ranked(vm, &given)?,
        args.optional(1).map(natural).transpose()?,
    );
    if items.len() != ranks.len() || items.is_empty() {
        return Err(Exception::unsupported(
            "`multiset_partitions` of no items or of repeated ones",
        ));
    }
    let (mut blocks, mut found) = (vec![0; items.len()], Vec::new());
    loop {
        vm.tick();
        let count = blocks.iter().max().map_or(0, |last| last + 1);
        if wanted.is_none_or(|wanted| wanted == count) {
            let block = |number| {
                Value::list(
                    items
                        .iter()
                        .zip(&blocks)
                        .filter(|(_, own)| **own == number)
                        .map(|(item, _)| item),
                )
            };
            heap::push(&mut found, Value::list((0..count).map(block)));
        }
        let can_rise = |at: &usize| blocks[..*at].iter().any(|earlier| *earlier >= blocks[*at]);
        let Some(at) = (0..items.len()).rev().find(can_rise) else {
            return Ok(generator(found));
        };
        blocks[at] += 1;
        blocks[at + 1..].fill(0);
    }
}

fn flatten(vm: &mut Vm, value: &Value, found: &mut Vec<Value>) -> Result<()> {
    for item in vm.collect(value)? {
        match convert::is_collection(&item) {
            true => vm.nested(|vm| flatten(vm, &item, found))?,
            false => heap::push(found, item),
        }
    }
    Ok(())
}

pub static ITERABLES: &[Native] = &[
    Native::function("flatten", "iterable", |vm, args| {
        let mut found = Vec::new();
        flatten(vm, &args[0], &mut found).map(|()| found.into())
    }),
    Native::function("subsets", "seq, k?, repetition?", |vm, args| {
        let (items, mut found) = (vm.collect(&args[0])?, Vec::new());
        let kind = if vm.flag(args.optional(2), false)? {
            Selection::Multiset
        } else {
            Selection::Combination
        };
        for size in args.optional(1).map_or(Ok(0..=items.len()), |size| {
            natural(size).map(|size| size..=size)
        })? {
            selections(kind, &items, size, &mut found)?;
        }
        Ok(generator(found))
    }),
    Native::function("variations", "seq, n", |vm, args| {
        let mut found = Vec::new();
        selections(
            Selection::Permutation,
            &vm.collect(&args[0])?,
            natural(&args[1])?,
            &mut found,
        )?;
        Ok(generator(found))
    }),
    Native::function("binomial_coefficients_list", "n", |_, args| {
        let n = natural(&args[0])? as u32;
        heap::reserve_bytes(n as usize * n as usize / 8);
        Ok(Value::list((0..=n).map(|k| Integer::from(n).binomial(k))))
    }),
];

/// These are in their own modules, but not in `sympy`.
pub static SPECIALISED: &[Native] = &[
    Native::function("multiset_permutations", "m, size?", multiset_permutations),
    Native::function("multiset_combinations", "m, n", |vm, args| {
        let ((distinct, ranks), mut found) = (ranked(vm, &args[0])?, Vec::new());
        let available = |rank: usize| ranks.iter().filter(|own| **own == rank).count();
        select(
            Selection::Multiset,
            distinct.len(),
            natural(&args[1])?,
            &mut |chosen| {
                if chosen
                    .chunk_by(|a, b| a == b)
                    .all(|like| like.len() <= available(like[0]))
                {
                    heap::push(
                        &mut found,
                        Value::list(chosen.iter().map(|&rank| &distinct[rank])),
                    );
                }
                Ok(true)
            },
        )?;
        Ok(generator(found))
    }),
    Native::function("ordered_partitions", "n", |vm, args| {
        let mut found = Vec::new();
        rising_partitions(vm, natural(&args[0])?, &mut Vec::new(), &mut found)?;
        Ok(generator(found))
    }),
    Native::function("multiset_partitions", "multiset, m?", set_partitions),
    Native::function("partitions", "n, m?, k?, *, size?", partitions),
    Native::function("stirling", "n, k, *, kind?, signed?", |vm, args| {
        let (n, k) = (natural(&args[0])? as u32, natural(&args[1])? as u32);
        let count = match (
            flag(vm, args, "signed")?,
            args.keyword("kind").map_or(Ok(2), natural)?,
        ) {
            (true, _) => {
                combinatorics::stirling_first(n, k) * if (n + k) % 2 == 0 { 1 } else { -1 }
            }
            (_, 1) => combinatorics::stirling_first(n, k),
            (_, 2) => combinatorics::stirling_second(n, k),
            (_, kind) => {
                return Err(Exception::value_error(format!(
                    "kind must be 1 or 2, not {kind}"
                )));
            }
        };
        Ok(Term::from(count).into())
    }),
    Native::function("nC", "n, k, replacement?", |vm, args| {
        let (n, k) = (natural(&args[0])? as i64, natural(&args[1])? as i64);
        let pool = if vm.flag(args.optional(2), false)? {
            n + k - 1
        } else {
            n
        };
        Ok(call(Func::Binomial, [pool.into(), k.into()]).into())
    }),
    Native::function("nP", "n, k", |_, args| {
        let sizes = [natural(&args[0])?, natural(&args[1])?];
        Ok(Sequence::Falling
            .at(sizes.map(|size| Number::from(size as i64).into()).to_vec())
            .into())
    }),
    Native::function("nT", "n, k?", |_, args| {
        Ok(match args.optional(1) {
            Some(k) => combinatorics::partitions_into(natural(&args[0])?, natural(k)?),
            None => combinatorics::partitions(natural(&args[0])?),
        }
        .into())
    }),
];
