//! The memory of a script: how much it holds, and how deep structures are freed.
//!
//! A worker that runs out of memory is killed, and what the script printed goes with it. So the
//! containers count their bytes, and the script is stopped well before the worker's cap.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::{Rc, Weak};

use axiom_core::{Error, budget};

use crate::Value;

/// The most that the values of a script may hold at once.
const MAX_BYTES: usize = 300 << 20;

/// Roughly what an object costs apart from its contents.
const OVERHEAD_BYTES: usize = 64;

/// Past this nesting, freeing is put off until the stack has unwound.
const MAX_DROP_DEPTH: usize = 64;

thread_local! {
    static CONTAINERS: RefCell<Vec<Weak<dyn Container>>> = const { RefCell::new(Vec::new()) };
    static LIVE_BYTES: Cell<usize> = const { Cell::new(0) };
    static DROP_DEPTH: Cell<usize> = const { Cell::new(0) };
    static PUT_OFF: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
    static HAS_PUT_OFF: Cell<bool> = const { Cell::new(false) };
}

/// An object that can be changed to refer to itself, so that counting references never frees it.
pub(crate) trait Container {
    /// Drops the values inside.
    fn empty(&self);
}

/// Shares a container, which is emptied when the script ends.
#[inline]
pub(crate) fn tracked<T: Container + 'static>(container: T) -> Rc<T> {
    let shared = Rc::new(container);
    CONTAINERS.with_borrow_mut(|containers| {
        if containers.len() == containers.capacity() {
            containers.retain(|container| container.strong_count() > 0);
            containers.reserve(containers.len().max(64));
        }
        containers.push(Rc::downgrade(&shared) as Weak<dyn Container>);
    });
    shared
}

/// The life of one script's values. Dropping it frees those that are in cycles.
pub(crate) struct Scope {
    outer_bytes: usize,
    outer_containers: Vec<Weak<dyn Container>>,
}

impl Scope {
    pub fn begin() -> Self {
        Self {
            outer_bytes: LIVE_BYTES.get(),
            outer_containers: CONTAINERS.take(),
        }
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        let containers = CONTAINERS.replace(std::mem::take(&mut self.outer_containers));
        containers
            .iter()
            .filter_map(Weak::upgrade)
            .for_each(|container| container.empty());
        LIVE_BYTES.set(self.outer_bytes);
    }
}

/// Call before allocating `bytes`. It charges the budget, and stops the script if they do not fit.
pub fn reserve_bytes(bytes: usize) {
    if LIVE_BYTES.get().saturating_add(bytes) > MAX_BYTES {
        budget::stop(Error::limit(format!(
            "MemoryError: the script needs more than the limit of {} MB",
            MAX_BYTES >> 20
        )));
    }
    budget::charge(bytes as u64 / 256);
}

/// As [`reserve_bytes`], for a container of `count` values.
pub fn reserve_items(count: usize) {
    reserve_bytes(count.saturating_mul(size_of::<Value>()));
}

/// Appends to a vector that may grow without bound.
#[inline]
pub fn push(items: &mut Vec<Value>, item: Value) {
    if items.len() == items.capacity() && items.len() >= 1 << 12 {
        reserve_items(items.len());
    }
    items.push(item);
}

/// The bytes that one object adds to the count, for as long as it lives.
pub struct Footprint(Cell<usize>);

impl Footprint {
    /// Counts an object with this many bytes of contents.
    #[inline]
    pub fn new(bytes: usize) -> Self {
        let footprint = Self(Cell::new(0));
        footprint.set(bytes);
        footprint
    }

    /// Records a new size of the contents.
    #[inline]
    pub fn set(&self, bytes: usize) {
        let bytes = bytes + OVERHEAD_BYTES;
        let before = self.0.replace(bytes);
        LIVE_BYTES.set((LIVE_BYTES.get() + bytes).saturating_sub(before));
    }
}

impl Drop for Footprint {
    #[inline]
    fn drop(&mut self) {
        LIVE_BYTES.set(LIVE_BYTES.get().saturating_sub(self.0.get()));
    }
}

/// An immutable value with its footprint.
pub struct Counted<T> {
    value: T,
    _footprint: Footprint,
}

impl<T> Counted<T> {
    pub(crate) fn new(value: T, bytes: usize) -> Self {
        budget::charge(bytes as u64 / 256);
        if bytes > 1 << 16 {
            reserve_bytes(bytes);
        }
        Self {
            value,
            _footprint: Footprint::new(bytes),
        }
    }
}

impl<T> Deref for Counted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// Drops the contents of a container in bounded stack, however deeply containers nest.
#[inline]
pub(crate) fn dispose<T: 'static>(contents: T) {
    let depth = DROP_DEPTH.get();
    if depth >= MAX_DROP_DEPTH {
        return put_off(Box::new(contents));
    }
    DROP_DEPTH.set(depth + 1);
    drop(contents);
    if depth == 0 && HAS_PUT_OFF.get() {
        drop_what_was_put_off();
    }
    DROP_DEPTH.set(depth);
}

#[cold]
fn put_off(contents: Box<dyn Any>) {
    HAS_PUT_OFF.set(true);
    PUT_OFF.with_borrow_mut(|queue| queue.push(contents));
}

#[cold]
fn drop_what_was_put_off() {
    while let Some(contents) = PUT_OFF.with_borrow_mut(Vec::pop) {
        drop(contents);
    }
    HAS_PUT_OFF.set(false);
}
