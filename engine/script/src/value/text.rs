//! Python's `str`, which is indexed by code point.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::ops::Deref;
use std::rc::Rc;

use axiom_core::budget;

use super::heap::{self, Footprint};

/// A string that knows its length in characters.
pub struct Text {
    string: String,
    characters: usize,
    /// Zero until it is needed.
    hash: Cell<i64>,
    footprint: Footprint,
}

thread_local! {
    static ASCII: [Rc<Text>; 128] =
        std::array::from_fn(|code| Rc::new(Text::new(char::from(code as u8).into())));
}

impl Text {
    pub(crate) fn new(string: String) -> Self {
        if string.len() > 1 << 10 {
            heap::reserve_bytes(string.len());
        }
        Self {
            characters: string.chars().count(),
            hash: Cell::new(0),
            footprint: Footprint::new(string.capacity()),
            string,
        }
    }

    pub(crate) fn of_character(character: char) -> Rc<Text> {
        if character.is_ascii() {
            ASCII.with(|table| table[character as usize].clone())
        } else {
            Rc::new(Text::new(character.into()))
        }
    }

    /// `len(self)`.
    pub fn characters(&self) -> usize {
        self.characters
    }

    /// Where the character with this index starts, or the end.
    pub(crate) fn offset(&self, index: usize) -> usize {
        if self.characters == self.string.len() {
            return index.min(self.string.len());
        }
        budget::charge(index.min(self.characters) as u64 / 64);
        let found = self.string.char_indices().nth(index);
        found.map_or(self.string.len(), |(offset, _)| offset)
    }

    pub(crate) fn hash(&self) -> i64 {
        if self.hash.get() == 0 {
            self.hash
                .set(rustc_hash::FxBuildHasher.hash_one(&self.string) as i64);
        }
        self.hash.get()
    }

    /// For `s += t`, where nothing else refers to `s`.
    pub(crate) fn append(&mut self, other: &Text) {
        if self.string.len() + other.len() > self.string.capacity() {
            heap::reserve_bytes(self.string.len() + other.len());
        }
        self.string.push_str(other);
        self.characters += other.characters;
        self.hash.set(0);
        self.footprint.set(self.string.capacity());
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.string
    }
}
