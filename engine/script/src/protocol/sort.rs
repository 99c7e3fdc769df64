//! A stable sort that asks only `<`, which may fail or be inconsistent.
//!
//! Short lists are sorted as in CPython, by binary insertion after the first run, so that even
//! values with a partial order, such as sets, come out the same. Longer ones are merged.

use axiom_core::budget;

use crate::{CompareOp, Result, Value, Vm};

const LONGEST_INSERTED: usize = 63;

impl Vm<'_> {
    /// `sorted(items, key=key, reverse=reverse)`.
    pub fn sort(
        &mut self,
        mut items: Vec<Value>,
        key: Option<&Value>,
        reverse: bool,
    ) -> Result<Vec<Value>> {
        let keys = key.map(|key| {
            let keys = items
                .iter()
                .map(|item| self.call(key, std::slice::from_ref(item)));
            keys.collect::<Result<Vec<_>>>()
        });
        let keys = keys.transpose()?;
        let keys = keys.as_deref().unwrap_or(&items);

        // Reversing before and after keeps equal items in their order.
        let mut order: Vec<usize> = (0..items.len()).collect();
        if reverse {
            order.reverse();
        }
        if keys.iter().all(|key| matches!(key, Value::Int(_))) {
            budget::charge(keys.len() as u64 / 2);
            order.sort_by_key(|&position| keys[position].small_integer());
        } else {
            merge_sort(&mut order, &mut |a, b| {
                self.tick();
                self.holds(CompareOp::Less, &keys[a], &keys[b])
            })?;
        }
        if reverse {
            order.reverse();
        }
        Ok(order
            .into_iter()
            .map(|position| std::mem::take(&mut items[position]))
            .collect())
    }
}

fn merge_sort(
    order: &mut [usize],
    is_less: &mut impl FnMut(usize, usize) -> Result<bool>,
) -> Result<()> {
    if order.len() <= LONGEST_INSERTED {
        return insertion_sort(order, is_less);
    }
    let middle = order.len() / 2;
    merge_sort(&mut order[..middle], is_less)?;
    merge_sort(&mut order[middle..], is_less)?;
    if !is_less(order[middle], order[middle - 1])? {
        return Ok(());
    }

    let (mut filled, mut next) = (0, middle);
    let first_half = order[..middle].to_vec();
    for waiting in first_half {
        while next < order.len() && is_less(order[next], waiting)? {
            order[filled] = order[next];
            (filled, next) = (filled + 1, next + 1);
        }
        order[filled] = waiting;
        filled += 1;
    }
    Ok(())
}

fn insertion_sort(
    order: &mut [usize],
    is_less: &mut impl FnMut(usize, usize) -> Result<bool>,
) -> Result<()> {
    if order.len() < 2 {
        return Ok(());
    }
    let is_falling = is_less(order[1], order[0])?;
    let mut run = 2;
    while run < order.len() && is_less(order[run], order[run - 1])? == is_falling {
        run += 1;
    }
    if is_falling {
        order[..run].reverse();
    }

    for next in run..order.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = low.midpoint(high);
            if is_less(order[next], order[middle])? {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        order[low..=next].rotate_right(1);
    }
    Ok(())
}
