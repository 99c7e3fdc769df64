//! A `set` that is iterated in CPython's order.
//!
//! Scripts print sets of numbers and take their first member, so the order is part of what they
//! mean. It follows from the hashes and the layout of the table, which is therefore CPython's: open
//! addressing, runs of ten neighbouring slots, then a jump that mixes in five more bits of the
//! hash. The table grows when it is three fifths full. Strings have no fixed order in CPython.

use std::cell::{RefCell, RefMut};

use super::heap::{self, Footprint};
use crate::{Exception, ExceptionKind, Result, Value, Vm};

const LEAST_SLOTS: usize = 8;
const RUN: usize = 10;

#[derive(Clone, Default)]
struct Slot {
    /// With no key, 0 marks a slot that was never used, and [`VACATED`] one that was.
    hash: i64,
    key: Value,
}

const VACATED: i64 = -1;

impl Slot {
    fn is_occupied(&self) -> bool {
        !matches!(self.key, Value::Unbound)
    }

    fn is_fresh(&self) -> bool {
        !self.is_occupied() && self.hash != VACATED
    }
}

/// The slots to try for a hash, in order. It reaches every slot.
#[inline]
fn probes(hash: i64, size: usize) -> impl Iterator<Item = usize> {
    let mask = size - 1;
    let (mut start, mut perturbation, mut offset) = (hash as usize & mask, hash as usize, 0);
    std::iter::from_fn(move || {
        if offset == RUN || offset == 1 && start + RUN > size {
            perturbation >>= 5;
            start = (start * 5 + 1).wrapping_add(perturbation) & mask;
            offset = 0;
        }
        offset += 1;
        Some(start + offset - 1)
    })
}

#[derive(Clone)]
struct Storage {
    slots: Vec<Slot>,
    members: usize,
    /// The slots that are not fresh.
    filled: usize,
    /// Where `pop` looks next.
    finger: usize,
}

impl Storage {
    fn with_slots(count: usize) -> Self {
        heap::reserve_bytes(count * size_of::<Slot>());
        Self {
            slots: vec![Slot::default(); count],
            members: 0,
            filled: 0,
            finger: 0,
        }
    }

    /// Adds a key that is not there to a table with no vacated slots.
    fn place(&mut self, slot: Slot) {
        let free = probes(slot.hash, self.slots.len()).find(|&at| self.slots[at].is_fresh());
        self.slots[free.expect("the table is never full")] = slot;
        self.members += 1;
        self.filled += 1;
    }

    fn grow_past(&mut self, count: usize) {
        let mut grown = Self::with_slots((count + 1).next_power_of_two().max(LEAST_SLOTS));
        grown.finger = self.finger;
        let old = std::mem::replace(self, grown);
        old.slots
            .into_iter()
            .filter(Slot::is_occupied)
            .for_each(|slot| self.place(slot));
    }

    fn is_crowded_with(&self, more: usize) -> bool {
        (self.filled + more) * 5 >= (self.slots.len() - 1) * 3
    }

    fn vacate(&mut self, at: usize) -> Value {
        self.members -= 1;
        self.slots[at].hash = VACATED;
        std::mem::take(&mut self.slots[at].key)
    }
}

/// A `set` or a `frozenset`.
pub struct Set {
    pub is_frozen: bool,
    storage: RefCell<Storage>,
    footprint: Footprint,
}

impl Set {
    /// An empty set.
    pub fn new(is_frozen: bool) -> Self {
        Self {
            is_frozen,
            storage: RefCell::new(Storage::with_slots(LEAST_SLOTS)),
            footprint: Footprint::new(LEAST_SLOTS * size_of::<Slot>()),
        }
    }

    /// A `set` of these values.
    pub fn from_values(vm: &mut Vm, values: impl IntoIterator<Item = Value>) -> Result<Self> {
        let set = Self::new(false);
        values
            .into_iter()
            .try_for_each(|value| set.add(vm, value))?;
        Ok(set)
    }

    /// `len(self)`.
    pub fn length(&self) -> usize {
        self.storage.borrow().members
    }

    /// The storage is borrowed while a script's `__eq__` runs, and that may try to change it.
    fn storage_mut(&self) -> Result<RefMut<'_, Storage>> {
        let changed =
            |_| Exception::new(ExceptionKind::RuntimeError, "set changed during a lookup");
        self.storage.try_borrow_mut().map_err(changed)
    }

    fn grow_past(&self, storage: &mut Storage, count: usize) {
        storage.grow_past(count);
        self.footprint.set(storage.slots.len() * size_of::<Slot>());
    }

    /// The slot that holds the key, or else the one that it would take.
    #[inline]
    fn search(&self, vm: &mut Vm, hash: i64, key: &Value) -> Result<(usize, bool)> {
        let storage = self.storage.borrow();
        let mut vacated = None;
        for at in probes(hash, storage.slots.len()) {
            let slot = &storage.slots[at];
            if slot.is_fresh() {
                return Ok((vacated.unwrap_or(at), false));
            }
            if !slot.is_occupied() {
                vacated = Some(at);
            } else if slot.hash == hash && vm.equal(&slot.key, key)? {
                return Ok((at, true));
            }
        }
        unreachable!("the probes never end")
    }

    /// A `set` may be looked up among frozen sets.
    fn find(&self, vm: &mut Vm, key: &Value) -> Result<Option<usize>> {
        let hash = match key {
            Value::Set(set) => set.hash(),
            _ => vm.hash(key)?,
        };
        let (at, is_there) = self.search(vm, hash, key)?;
        Ok(is_there.then_some(at))
    }

    /// `key in self`.
    pub fn contains(&self, vm: &mut Vm, key: &Value) -> Result<bool> {
        Ok(self.find(vm, key)?.is_some())
    }

    /// `self.add(key)`.
    pub fn add(&self, vm: &mut Vm, key: Value) -> Result<()> {
        let hash = vm.hash(&key)?;
        let (at, is_there) = self.search(vm, hash, &key)?;
        if is_there {
            return Ok(());
        }
        let storage = &mut *self.storage_mut()?;
        let was_fresh = storage.slots[at].is_fresh();
        storage.slots[at] = Slot { hash, key };
        storage.members += 1;
        storage.filled += usize::from(was_fresh);
        if was_fresh && storage.is_crowded_with(0) {
            let factor = if storage.members > 50_000 { 2 } else { 4 };
            self.grow_past(storage, storage.members * factor);
        }
        Ok(())
    }

    /// Makes room for `count` more members at once, as CPython does for a set or a dictionary.
    pub(crate) fn expect(&self, count: usize) -> Result<()> {
        let storage = &mut *self.storage_mut()?;
        if storage.is_crowded_with(count) {
            self.grow_past(storage, (storage.members + count) * 2);
        }
        Ok(())
    }

    /// Adds the members of another set.
    pub(crate) fn merge(&self, vm: &mut Vm, other: &Set) -> Result<()> {
        if std::ptr::eq(self, other) || other.length() == 0 {
            return Ok(());
        }
        self.expect(other.length())?;
        if self.storage.borrow().filled > 0 {
            return other
                .members()
                .into_iter()
                .try_for_each(|key| self.add(vm, key));
        }

        let (storage, source) = (&mut *self.storage_mut()?, other.storage.borrow());
        if storage.slots.len() == source.slots.len() && source.filled == source.members {
            *storage = Storage {
                finger: storage.finger,
                ..source.clone()
            };
        } else {
            let occupied = source.slots.iter().filter(|slot| slot.is_occupied());
            occupied.for_each(|slot| storage.place(slot.clone()));
        }
        Ok(())
    }

    /// Removes a key, and says whether it was there.
    pub fn discard(&self, vm: &mut Vm, key: &Value) -> Result<bool> {
        let Some(at) = self.find(vm, key)? else {
            return Ok(false);
        };
        self.storage_mut()?.vacate(at);
        Ok(true)
    }

    /// Rebuilds the table if a quarter of it is vacated, as CPython does after a difference.
    pub(crate) fn tidy(&self) -> Result<()> {
        let storage = &mut *self.storage_mut()?;
        if storage.filled - storage.members > (storage.slots.len() - 1) / 4 {
            let factor = if storage.members > 50_000 { 2 } else { 4 };
            self.grow_past(storage, storage.members * factor);
        }
        Ok(())
    }

    pub(crate) fn pop(&self) -> Result<Option<Value>> {
        let storage = &mut *self.storage_mut()?;
        if storage.members == 0 {
            return Ok(None);
        }
        let mask = storage.slots.len() - 1;
        let mut at = storage.finger & mask;
        while !storage.slots[at].is_occupied() {
            at = (at + 1) & mask;
        }
        storage.finger = at + 1;
        Ok(Some(storage.vacate(at)))
    }

    /// Takes the members of another set in place of its own.
    pub(crate) fn replace(&self, other: Set) -> Result<()> {
        let storage = &mut *self.storage_mut()?;
        std::mem::swap(storage, &mut other.storage.borrow_mut());
        self.footprint.set(storage.slots.len() * size_of::<Slot>());
        Ok(())
    }

    /// The first member at or after `cursor`, which starts at 0 and is moved past it.
    pub(crate) fn next_member(&self, cursor: &mut usize) -> Option<Value> {
        let storage = self.storage.borrow();
        while let Some(slot) = storage.slots.get(*cursor) {
            *cursor += 1;
            if slot.is_occupied() {
                return Some(slot.key.share());
            }
        }
        None
    }

    /// The members, in order.
    pub fn members(&self) -> Vec<Value> {
        heap::reserve_items(self.storage.borrow().slots.len());
        let mut cursor = 0;
        std::iter::from_fn(|| self.next_member(&mut cursor)).collect()
    }

    /// CPython's hash of a `frozenset`, which does not depend on the order.
    pub(crate) fn hash(&self) -> i64 {
        let storage = self.storage.borrow();
        axiom_core::budget::charge(storage.slots.len() as u64 / 64);
        let shuffle = |hash: u64| (hash ^ 89_869_747 ^ (hash << 16)).wrapping_mul(3_644_798_167);
        let occupied = storage.slots.iter().filter(|slot| slot.is_occupied());
        let mut hash = occupied.fold(0, |hash, slot| hash ^ shuffle(slot.hash as u64));
        hash ^= (storage.members as u64 + 1).wrapping_mul(1_927_868_237);
        hash ^= (hash >> 11) ^ (hash >> 25);
        hash.wrapping_mul(69_069).wrapping_add(907_133_923) as i64
    }
}

impl Drop for Set {
    fn drop(&mut self) {
        heap::dispose(std::mem::take(&mut self.storage.get_mut().slots));
    }
}
