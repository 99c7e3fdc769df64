//! Lists that are described and not held, and the limit on those that are held.

use std::ops::RangeInclusive;

use axiom_algebra::checked_call;
use axiom_core::{Error, Expr, Func, Number, Result, budget};
use axiom_discrete::combinatorics::{Selection, select};

use crate::items::Extent;
use crate::{MAX_LIST_ITEMS, Value};

fn too_long() -> Error {
    Error::limit(format!("a list may hold at most {MAX_LIST_ITEMS} items"))
}

fn too_long_to_hold() -> Error {
    too_long().with_hint("give it straight to count, sum, max, any or next, which do not hold it")
}

/// The items as a list, unless they are too many.
pub fn bounded(items: Vec<Value>) -> Result<Value> {
    budget::charge(items.len() as u64 / 8);
    if items.len() as i64 > MAX_LIST_ITEMS {
        return Err(too_long());
    }
    Ok(items.into())
}

/// A growing list that refuses to pass the limit. An item that is a list counts for more.
#[derive(Default)]
pub struct BoundedList {
    pub items: Vec<Value>,
    weight: i64,
    extent: Extent,
}

impl BoundedList {
    /// Adds an item. It returns `true`, as a sink does that wants more.
    pub fn push(&mut self, item: Value) -> Result<bool> {
        self.weight += 1 + item.items().map_or(0, |inner| inner.len() as i64 / 4);
        if self.weight > MAX_LIST_ITEMS {
            return Err(too_long_to_hold());
        }
        self.extent.include(&item);
        self.items.push(item);
        Ok(true)
    }
}

/// An arithmetic progression of rationals.
pub struct Progression {
    pub(crate) first: Number,
    pub(crate) step: Number,
    /// `i64::MAX` stands for no end.
    pub(crate) count: i64,
}

impl Progression {
    /// From `first` up to `last`, which is included if a step lands on it.
    pub fn through(first: &Expr, last: &Expr, step: &Expr) -> Result<Self> {
        Self::new(first, last, step, true)
    }

    /// From `first` up to, but without, `end`.
    pub fn before(first: &Expr, end: &Expr, step: &Expr) -> Result<Self> {
        Self::new(first, end, step, false)
    }

    pub(crate) fn new(first: &Expr, end: &Expr, step: &Expr, has_end: bool) -> Result<Self> {
        let refusal = || {
            Error::bad_argument(
                "a range needs a rational start, a real end, and a step that is not zero",
            )
        };
        let distance = (end - first) / step;
        let first = first.as_number().ok_or_else(refusal)?.clone();
        let step = step
            .as_number()
            .filter(|step| !step.is_zero())
            .ok_or_else(refusal)?
            .clone();

        let count = if distance.is_infinite() {
            Expr::int(if distance.is_positive() { i64::MAX } else { 0 })
        } else if has_end {
            checked_call(Func::Floor, &[distance])? + 1
        } else {
            checked_call(Func::Ceil, &[distance])?
        };
        let count = count
            .as_number()
            .ok_or_else(refusal)?
            .clone()
            .max(Number::ZERO);
        Ok(Self {
            first,
            step,
            count: count.to_i64().unwrap_or(i64::MAX),
        })
    }

    /// The members, one at a time.
    pub fn members(&self) -> impl Iterator<Item = Value> {
        (0..self.count).map(|index| (&self.first + &self.step * index).into())
    }

    /// Fails at once if the members would not fit in a list.
    pub fn require_listable(&self) -> Result<()> {
        if self.count > MAX_LIST_ITEMS {
            Err(too_long_to_hold())
        } else {
            Ok(())
        }
    }

    /// All the members.
    pub fn list(&self) -> Result<Vec<Value>> {
        self.require_listable()?;
        Ok(self.members().inspect(|_| budget::charge(1)).collect())
    }
}

/// The permutations, combinations or multisets of some items.
pub struct Selections {
    kind: Selection,
    items: Vec<Value>,
    sizes: RangeInclusive<usize>,
}

impl Selections {
    /// Those of one size, which by default is the number of items.
    pub fn new(kind: Selection, list: &Value, size: Option<Expr>) -> Result<Self> {
        let items = list.items_or_characters()?;
        let size = match size.map(|size| size.as_i64()) {
            None => items.len(),
            Some(Some(size @ 0..=MAX_LIST_ITEMS)) => size as usize,
            Some(_) => {
                return Err(Error::bad_argument(
                    "the size must be an integer that is not negative",
                ));
            }
        };
        Ok(Self {
            kind,
            items,
            sizes: size..=size,
        })
    }

    /// The subsets of one size, or by default of every size.
    pub fn subsets(list: &Value, size: Option<Expr>) -> Result<Self> {
        let has_size = size.is_some();
        let mut subsets = Self::new(Selection::Combination, list, size)?;
        if !has_size {
            subsets.sizes = 0..=subsets.items.len();
        }
        Ok(subsets)
    }

    /// Feeds each selection to `sink` while it returns `true`, and tells whether it came to the
    /// end.
    pub(crate) fn for_each(&self, mut sink: impl FnMut(Value) -> Result<bool>) -> Result<bool> {
        for size in self.sizes.clone() {
            let finished = select(self.kind, self.items.len(), size, &mut |chosen| {
                sink(Value::list(
                    chosen.iter().map(|&index| self.items[index].clone()),
                ))
            })?;
            if !finished {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// All the selections.
    pub fn list(&self) -> Result<Vec<Value>> {
        let mut list = BoundedList::default();
        self.for_each(|selection| list.push(selection))?;
        Ok(list.items)
    }
}
