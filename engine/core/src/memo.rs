//! Results of pure functions, remembered until the request ends.
//!
//! A search meets the same polynomial or subexpression at many depths. Nothing outlives a request,
//! so no answer depends on an earlier one, and an idle worker holds nothing.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::budget;

/// The work that a table may stand for before it starts again. Whatever takes memory is charged, so
/// this bounds the memory of a long request.
const MAX_WORK: u64 = 20 * budget::MILLISECOND;

/// What an entry counts for at least.
const LEAST_WORK: u64 = 64;

struct Table<K, V> {
    entries: FxHashMap<K, V>,
    work: u64,
}

thread_local! {
    /// A table for each function, found by the function's type.
    static TABLES: RefCell<Vec<(TypeId, Box<dyn Any>)>> = const { RefCell::new(Vec::new()) };
}

/// `function(key)`, computed once in a request.
///
/// The function must capture nothing, make no notes and read no assumptions.
pub fn remembered<K, V, F>(key: &K, function: F) -> V
where
    K: Clone + Eq + Hash + 'static,
    V: Clone + 'static,
    F: Fn(&K) -> V + 'static,
{
    const { assert!(size_of::<F>() == 0, "the key is all that may vary") };
    let name = TypeId::of::<F>();
    let look_up = |table: &mut Table<K, V>| table.entries.get(key).cloned();
    if let Some(known) = with_table(name, look_up) {
        return known;
    }

    let start = budget::spent();
    let value = function(key);
    let work = budget::spent().saturating_sub(start).max(LEAST_WORK);
    with_table(name, |table: &mut Table<K, V>| {
        if table.work > MAX_WORK {
            table.entries.clear();
            table.work = 0;
        }
        table.work += work;
        table.entries.insert(key.clone(), value.clone());
    });
    value
}

fn with_table<K: 'static, V: 'static, T>(
    name: TypeId,
    work: impl FnOnce(&mut Table<K, V>) -> T,
) -> T {
    TABLES.with_borrow_mut(|tables| {
        let known = tables.iter().position(|(own, _)| *own == name);
        let index = known.unwrap_or_else(|| {
            let entries = FxHashMap::<K, V>::default();
            tables.push((name, Box::new(Table { entries, work: 0 })));
            tables.len() - 1
        });
        let table = tables[index].1.downcast_mut();
        work(table.expect("a function has one type of table"))
    })
}

/// Empties every table.
pub(crate) fn forget() {
    TABLES.with_borrow_mut(Vec::clear);
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn costly_square(n: u64) -> u64 {
        remembered(&n, |n| {
            budget::charge(100);
            n * n
        })
    }

    #[test]
    fn a_result_is_computed_once_in_each_request() {
        for _ in 0..2 {
            let request = || ([3, 4, 3].map(costly_square), budget::spent());
            let outcome = budget::run(Duration::from_secs(1), request);
            assert_eq!(outcome, Ok(([9, 16, 9], 200)));
        }
    }

    #[test]
    fn a_table_that_stands_for_much_work_starts_again() {
        let request = || {
            for n in 0..2 * MAX_WORK / 100 {
                costly_square(n);
            }
            let before = budget::spent();
            costly_square(0);
            budget::spent() - before
        };
        assert_eq!(budget::run(Duration::from_secs(60), request), Ok(100));
    }

    #[test]
    fn functions_of_one_type_do_not_share_a_table() {
        assert_eq!(remembered(&3, |n| n + 1), 4);
        assert_eq!(remembered(&3, |n| n - 1), 2);
    }
}
