//! A `dict`: entries in the order of insertion, and a hash table of their positions.

use std::cell::{RefCell, RefMut};

use hashbrown::HashTable;

use super::heap::{self, Container, Footprint};
use crate::{Exception, ExceptionKind, Result, Value, Vm};

/// The class of a dictionary.
#[derive(Clone, Default)]
pub enum DictKind {
    #[default]
    Plain,
    /// A `defaultdict`, with the function that makes a missing value.
    Default(Value),
    Counter,
    Ordered,
}

impl DictKind {
    pub(crate) fn type_name(&self) -> &'static str {
        match self {
            Self::Plain => "dict",
            Self::Default(_) => "defaultdict",
            Self::Counter => "Counter",
            Self::Ordered => "OrderedDict",
        }
    }
}

#[derive(Clone)]
struct Entry {
    hash: u64,
    /// [`Value::Unbound`] if the entry has been removed.
    key: Value,
    value: Value,
}

impl Entry {
    fn is_removed(&self) -> bool {
        matches!(self.key, Value::Unbound)
    }
}

#[derive(Clone, Default)]
struct Storage {
    entries: Vec<Entry>,
    positions: HashTable<u32>,
    /// All entries before this one have been removed, as in a queue.
    first: usize,
}

impl Storage {
    /// Closes the gaps that removed entries have left.
    fn compact(&mut self) {
        self.entries.retain(|entry| !entry.is_removed());
        self.positions.clear();
        self.first = 0;
        for (position, entry) in self.entries.iter().enumerate() {
            let hash_at = |&known: &u32| self.entries[known as usize].hash;
            self.positions
                .insert_unique(entry.hash, position as u32, hash_at);
        }
    }
}

/// A `dict`, or one of the classes of `collections` that derive from it.
pub struct Dict {
    pub kind: DictKind,
    storage: RefCell<Storage>,
    footprint: Footprint,
}

impl Default for Dict {
    fn default() -> Self {
        Self::new(DictKind::Plain)
    }
}

/// Python's hash of a small integer is the integer, and the table looks at the high bits too.
#[inline]
fn spread_hash(vm: &mut Vm, key: &Value) -> Result<u64> {
    let mixed = (vm.hash(key)? as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    Ok(mixed ^ (mixed >> 32))
}

impl Dict {
    /// An empty dictionary.
    pub fn new(kind: DictKind) -> Self {
        Self {
            kind,
            storage: RefCell::default(),
            footprint: Footprint::new(0),
        }
    }

    /// A plain dictionary. A later pair replaces an earlier one with the same key.
    pub fn from_pairs(
        vm: &mut Vm,
        pairs: impl IntoIterator<Item = (Value, Value)>,
    ) -> Result<Self> {
        let dict = Self::default();
        for (key, value) in pairs {
            dict.insert(vm, key, value)?;
        }
        Ok(dict)
    }

    /// A shallow copy, of the given class.
    pub fn copy_as(&self, kind: DictKind) -> Self {
        let bytes = self.storage.borrow().entries.len() * size_of::<Entry>();
        heap::reserve_bytes(bytes);
        Self {
            kind,
            storage: self.storage.clone(),
            footprint: Footprint::new(bytes),
        }
    }

    /// `len(self)`.
    pub fn length(&self) -> usize {
        self.storage.borrow().positions.len()
    }

    /// The storage is borrowed while a script's `__eq__` runs, and that may try to change it.
    fn storage_mut(&self) -> Result<RefMut<'_, Storage>> {
        self.storage.try_borrow_mut().map_err(|_| {
            Exception::new(
                ExceptionKind::RuntimeError,
                "dictionary changed during a lookup",
            )
        })
    }

    #[inline]
    fn position(&self, vm: &mut Vm, hash: u64, key: &Value) -> Result<Option<usize>> {
        let storage = self.storage.borrow();
        for &position in storage.positions.iter_hash(hash) {
            let entry = &storage.entries[position as usize];
            if entry.hash == hash && vm.equal(&entry.key, key)? {
                return Ok(Some(position as usize));
            }
        }
        Ok(None)
    }

    /// The value for a key.
    pub fn get(&self, vm: &mut Vm, key: &Value) -> Result<Option<Value>> {
        let hash = spread_hash(vm, key)?;
        let position = self.position(vm, hash, key)?;
        Ok(position.map(|position| self.storage.borrow().entries[position].value.share()))
    }

    /// `self[key] = value`.
    pub fn insert(&self, vm: &mut Vm, key: Value, value: Value) -> Result<()> {
        let hash = spread_hash(vm, &key)?;
        let position = self.position(vm, hash, &key)?;
        let storage = &mut *self.storage_mut()?;
        if let Some(position) = position {
            storage.entries[position].value.assign(value);
            return Ok(());
        }

        if storage.entries.len() == storage.entries.capacity() {
            if storage.positions.len() * 2 < storage.entries.len() {
                storage.compact();
            } else {
                heap::reserve_bytes(storage.entries.len() * size_of::<Entry>());
                storage.entries.reserve(1);
                self.footprint
                    .set(storage.entries.capacity() * (size_of::<Entry>() + 8));
            }
        }
        let position = storage.entries.len() as u32;
        storage.entries.push(Entry { hash, key, value });
        let hash_at = |&known: &u32| storage.entries[known as usize].hash;
        storage.positions.insert_unique(hash, position, hash_at);
        Ok(())
    }

    /// Removes a key, and returns its value.
    pub fn remove(&self, vm: &mut Vm, key: &Value) -> Result<Option<Value>> {
        let hash = spread_hash(vm, key)?;
        let Some(position) = self.position(vm, hash, key)? else {
            return Ok(None);
        };
        let storage = &mut *self.storage_mut()?;
        if let Ok(slot) = storage
            .positions
            .find_entry(hash, |&known| known as usize == position)
        {
            slot.remove();
        }
        storage.entries[position].key = Value::Unbound;
        let value = std::mem::take(&mut storage.entries[position].value);

        while storage.entries.last().is_some_and(Entry::is_removed) {
            storage.entries.pop();
        }
        storage.first = storage.first.min(storage.entries.len());
        while storage
            .entries
            .get(storage.first)
            .is_some_and(Entry::is_removed)
        {
            storage.first += 1;
        }
        Ok(Some(value))
    }

    /// Removes every entry.
    pub fn clear(&self) -> Result<()> {
        let old = std::mem::take(&mut *self.storage_mut()?);
        self.footprint.set(0);
        heap::dispose(old);
        Ok(())
    }

    /// The first entry at or after `cursor`, which starts at 0 and is moved past it.
    pub fn next_entry(&self, cursor: &mut usize) -> Option<(Value, Value)> {
        let storage = self.storage.borrow();
        *cursor = storage.first.max(*cursor);
        while let Some(entry) = storage.entries.get(*cursor) {
            *cursor += 1;
            if !entry.is_removed() {
                return Some((entry.key.share(), entry.value.share()));
            }
        }
        None
    }

    /// The key that was inserted last.
    pub fn last_key(&self) -> Option<Value> {
        self.storage
            .borrow()
            .entries
            .last()
            .map(|entry| entry.key.clone())
    }

    /// The keys and their values, in order.
    pub fn pairs(&self) -> Vec<(Value, Value)> {
        heap::reserve_items(2 * self.length());
        let mut cursor = 0;
        std::iter::from_fn(|| self.next_entry(&mut cursor)).collect()
    }
}

impl Container for Dict {
    fn empty(&self) {
        heap::dispose(self.storage.take());
    }
}

impl Drop for Dict {
    fn drop(&mut self) {
        heap::dispose((std::mem::take(&mut self.kind), self.storage.take()));
    }
}
