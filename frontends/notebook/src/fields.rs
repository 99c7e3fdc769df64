//! JSON objects whose values are kept as they were written.
//!
//! Parsing would round a large integer and respell a float, and a notebook of another kernel holds
//! both in its outputs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::{RawValue, to_raw_value};

/// The text of one JSON value.
pub type Raw = Box<RawValue>;

/// An object. Its keys are written in order, as Jupyter writes them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fields(BTreeMap<String, Raw>);

/// The text of a value.
pub fn raw(value: &impl Serialize) -> Raw {
    to_raw_value(value).expect("a notebook is plain data")
}

impl Fields {
    /// `None` if the value is no object.
    pub fn of(value: &RawValue) -> Option<Self> {
        serde_json::from_str(value.get()).ok()
    }

    /// The value of a key, parsed. It is null if there is none.
    pub fn get(&self, key: &str) -> Json {
        let parsed = self
            .0
            .get(key)
            .map(|value| serde_json::from_str(value.get()));
        parsed.and_then(Result::ok).unwrap_or_default()
    }

    /// Gives a key a new value.
    pub fn set(&mut self, key: &str, value: &impl Serialize) {
        self.0.insert(key.into(), raw(value));
    }

    /// Removes a key, and returns its value.
    pub fn take(&mut self, key: &str) -> Option<Raw> {
        self.0.remove(key)
    }
}

/// Valid JSON, laid out as Jupyter lays it out, so that a notebook under version control shows only
/// its real changes. Nothing but the space between tokens changes.
pub fn indented(json: &str) -> String {
    let (mut text, mut depth) = (String::with_capacity(2 * json.len()), 0);
    let (mut is_in_string, mut is_escaped, mut has_just_opened) = (false, false, false);
    let new_line = |text: &mut String, depth: usize| {
        text.push('\n');
        text.extend(std::iter::repeat_n(' ', depth));
    };

    for character in json.chars() {
        if is_in_string {
            text.push(character);
            is_in_string = is_escaped || character != '"';
            is_escaped = !is_escaped && character == '\\';
            continue;
        }
        if character.is_ascii_whitespace() {
            continue;
        }

        let closes = matches!(character, ']' | '}');
        depth -= usize::from(closes);
        if closes != has_just_opened {
            new_line(&mut text, depth);
        }
        text.push(character);
        has_just_opened = matches!(character, '[' | '{');
        depth += usize::from(has_just_opened);
        match character {
            '"' => is_in_string = true,
            ',' => new_line(&mut text, depth),
            ':' => text.push(' '),
            _ => {}
        }
    }
    text + "\n"
}
