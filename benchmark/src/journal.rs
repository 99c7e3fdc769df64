//! The log of a run. Each reply is on disk before it is used, so a resumed run replays it and pays
//! nothing for it.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde_json::{Value as Json, json};

const FORMAT_VERSION: u32 = 1;

/// An append-only file with a JSON pair `[key, value]` on each line.
pub struct Journal {
    file: Mutex<File>,
    earlier: HashMap<String, Json>,
}

fn header(setup: &Json) -> Json {
    json!({ "format_version": FORMAT_VERSION, "setup": setup })
}

impl Journal {
    /// Whether there is a journal of this set-up at `path`.
    pub fn exists(path: &Path, setup: &Json) -> bool {
        let first_entry = || {
            let line = BufReader::new(File::open(path).ok()?).lines().next()?;
            serde_json::from_str::<Json>(&line.ok()?).ok()
        };
        first_entry() == Some(json!(["run", header(setup)]))
    }

    /// `setup` is everything that the replies depend on. A journal with another setup is refused.
    pub fn open(path: &Path, setup: &Json) -> Result<Self, String> {
        let complain = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
        let mut file = File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(path)
            .map_err(|error| complain(&error))?;
        file.try_lock()
            .map_err(|_| complain(&"another run is using it"))?;

        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)
            .map_err(|error| complain(&error))?;
        if bytes.last().is_some_and(|last| *last != b'\n') {
            // A kill cut the last line short.
            file.write_all(b"\n").map_err(|error| complain(&error))?;
        }
        let entries = bytes
            .split(|byte| *byte == b'\n')
            .filter_map(|line| serde_json::from_slice::<(String, Json)>(line).ok());
        let journal = Self {
            file: file.into(),
            earlier: entries.collect(),
        };

        let header = header(setup);
        match journal.recall("run") {
            None => journal.record("run", &header)?,
            Some(found) if *found == header => {}
            Some(found) => {
                return Err(complain(&format!(
                    "it is from another set-up; choose another --out. It has {found}"
                )));
            }
        }
        Ok(journal)
    }

    /// What an earlier run recorded under `key`.
    pub fn recall(&self, key: &str) -> Option<&Json> {
        self.earlier.get(key)
    }

    /// Appends an entry, and waits until it is on disk.
    pub fn record(&self, key: &str, value: &Json) -> Result<(), String> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let written = file
            .write_all(format!("{}\n", json!([key, value])).as_bytes())
            .and_then(|()| file.sync_data());
        written.map_err(|error| format!("could not write the journal: {error}"))
    }
}
