//! The combinatorial iterators of `itertools`, each in lexicographic order of positions.

use axiom_script::{Args, Exception, Iter, Native, Result, Tuple, Value, Vm, heap};

pub(crate) static FUNCTIONS: &[Native] = &[
    Native::function("product", "*iterables, repeat?", product),
    Native::function("permutations", "iterable, r?", permutations),
    Native::function("combinations", "iterable, r", |vm, args| {
        Ok(combinations(vm, args, 1)?.into_value("combinations"))
    }),
    Native::function(
        "combinations_with_replacement",
        "iterable, r",
        |vm, args| Ok(combinations(vm, args, 0)?.into_value("combinations_with_replacement")),
    ),
];

fn size(vm: &mut Vm, value: &Value, otherwise: &str) -> Result<usize> {
    usize::try_from(vm.to_i64(value)?).map_err(|_| Exception::value_error(otherwise))
}

/// Yields the items of the pool at the first `count` positions, and again after each `advance`,
/// which gives the first position that it has changed.
fn walk(
    pool: Vec<Value>,
    mut positions: Vec<usize>,
    count: usize,
    advance: impl Fn(&mut [usize]) -> Option<usize> + 'static,
) -> Iter {
    // A loop's variable holds only the last tuple, so the one before it can usually be used again.
    let (mut recent, mut turn, mut last_change) = ([Value::None, Value::None], 0, 0);
    Iter::from_fn(move |_| {
        let change = if turn == 0 {
            Some(0)
        } else {
            advance(&mut positions)
        };
        let Some(change) = change else {
            return Ok(None);
        };
        let stale = change.min(std::mem::replace(&mut last_change, change));
        turn += 1;

        let result = &mut recent[turn % 2];
        if let Value::Tuple(tuple) = result
            && let Some(slots) = Tuple::recycle(tuple)
        {
            for k in stale..count {
                match (&mut slots[k], &pool[positions[k]]) {
                    (Value::Int(slot), Value::Int(item)) => *slot = *item,
                    (slot, item) => *slot = item.clone(),
                }
            }
        } else {
            *result = Value::tuple(positions[..count].iter().map(|&position| &pool[position]));
        }
        Ok(Some(result.clone()))
    })
}

fn product(vm: &mut Vm, args: Args) -> Result<Value> {
    let repeat = match args.keyword("repeat") {
        Some(count) => size(vm, count, "repeat argument cannot be negative")?,
        None => 1,
    };
    let pools = args.rest(0).iter().map(|iterable| vm.collect(iterable));
    let pools = pools.collect::<Result<Vec<_>>>()?;
    let width = pools.len().saturating_mul(repeat);
    heap::reserve_items(width);
    if repeat > 0 && pools.iter().any(Vec::is_empty) {
        return Ok(Iter::over(Vec::new()).into_value("product"));
    }

    // A position is an index into all the pools laid end to end.
    let mut end = 0;
    let ranges = pools.iter().map(|pool| {
        end += pool.len();
        end - pool.len()..end
    });
    let ranges: Vec<_> = ranges.collect();
    let ranges: Vec<_> = ranges.into_iter().cycle().take(width).collect();
    let first = ranges.iter().map(|range| range.start).collect();
    let advance = move |positions: &mut [usize]| {
        (0..width).rev().find(|&k| {
            let (next, range) = (positions[k] + 1, &ranges[k]);
            positions[k] = if next < range.end { next } else { range.start };
            next < range.end
        })
    };
    Ok(walk(pools.concat(), first, width, advance).into_value("product"))
}

fn permutations(vm: &mut Vm, args: Args) -> Result<Value> {
    let pool = vm.collect(&args[0])?;
    let count = args
        .optional(1)
        .map_or(Ok(pool.len()), |r| size(vm, r, "r must be non-negative"))?;
    if count > pool.len() {
        return Ok(Iter::over(Vec::new()).into_value("permutations"));
    }

    // With the unused tail descending, the next permutation of the whole changes the head.
    let advance = move |positions: &mut [usize]| {
        positions[count..].reverse();
        let pivot = positions.windows(2).rposition(|pair| pair[0] < pair[1])?;
        let larger = positions
            .iter()
            .rposition(|&later| later > positions[pivot]);
        positions.swap(pivot, larger.expect("the pivot is below its successor"));
        positions[pivot + 1..].reverse();
        Some(pivot)
    };
    let first = (0..pool.len()).collect();
    Ok(walk(pool, first, count, advance).into_value("permutations"))
}

/// Each position is at least `gap` past the one before it.
fn combinations(vm: &mut Vm, args: Args, gap: usize) -> Result<Iter> {
    let pool = vm.collect(&args[0])?;
    let (length, count) = (pool.len(), size(vm, &args[1], "r must be non-negative")?);
    if count > 0 && (count - 1) * gap >= length {
        return Ok(Iter::over(Vec::new()));
    }
    heap::reserve_items(count);

    let advance = move |positions: &mut [usize]| {
        let has_room = |&k: &usize| positions[k] + (count - 1 - k) * gap + 1 < length;
        let last = (0..count).rev().find(has_room)?;
        positions[last] += 1;
        (last + 1..count).for_each(|k| positions[k] = positions[k - 1] + gap);
        Some(last)
    };
    Ok(walk(
        pool,
        (0..count).map(|k| k * gap).collect(),
        count,
        advance,
    ))
}
