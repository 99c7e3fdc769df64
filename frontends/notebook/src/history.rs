//! The history of a notebook: who changed which cell, and what was there before.
//!
//! Each change has the next revision. A cell is stamped with the last one that gave it its text,
//! and a write must have seen that revision. The history is stored with the recovery copy.

use std::cmp::Reverse;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::cell::Kind;
use crate::fields::{Fields, Raw, raw};

/// Past either bound, old changes are forgotten. The newest is kept whatever its size.
const MOST_CHANGES: usize = 2000;
const MOST_BYTES: usize = 4 << 20;

/// A deleted cell of more than this size gives up its outputs before any text is forgotten.
const BULKY_BYTES: usize = 64 << 10;

/// Who made a change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    /// The cell is as it was found in a file.
    #[default]
    File,
    Person,
    /// An MCP client, by its session id.
    Agent(String),
}

/// The change that gave a cell its present text. A cell that is as it was opened has revision 0.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stamp {
    pub revision: u64,
    pub author: Author,
}

/// What happened to a cell, with what is needed to take it back.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Inserted,
    /// It had this source and kind, from this author.
    Edited {
        source: String,
        kind: Kind,
        author: Author,
    },
    /// It stood at `index`, below the cell `after`. `cell` is in the form of a file.
    Deleted {
        cell: Raw,
        source: String,
        index: usize,
        after: Option<String>,
    },
    /// It stood at `index`.
    Moved {
        index: usize,
    },
}

/// One entry of the history.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub revision: u64,
    pub time: Timestamp,
    pub author: Author,
    pub cell_id: String,
    pub event: Event,
    /// Whether Undo passes over it: it has been taken back, or itself took a change back.
    pub is_spent: bool,
    /// Whether the page points it out, until the person accepts it or takes it back.
    pub is_marked: bool,
}

/// The changes of a notebook, the oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History {
    pub revision: u64,
    pub changes: Vec<Change>,
}

impl Author {
    /// How the page calls this author.
    pub fn role(&self) -> &'static str {
        match self {
            Author::File => "file",
            Author::Person => "person",
            Author::Agent(_) => "agent",
        }
    }

    fn is_agent(&self) -> bool {
        matches!(self, Author::Agent(_))
    }
}

impl Change {
    /// The text that it replaced or deleted.
    pub fn earlier_text(&self) -> Option<&str> {
        match &self.event {
            Event::Edited { source, .. } | Event::Deleted { source, .. } => Some(source),
            Event::Inserted | Event::Moved { .. } => None,
        }
    }

    fn bytes(&self) -> usize {
        match &self.event {
            Event::Deleted { cell, source, .. } => cell.get().len() + source.len(),
            _ => self.earlier_text().map_or(0, str::len),
        }
    }

    /// Drops the outputs of a bulky deleted cell, and its pictures if they would crowd out all
    /// else. Returns the bytes that this frees.
    fn lighten(&mut self) -> usize {
        let Event::Deleted { cell, .. } = &mut self.event else {
            return 0;
        };
        let before = cell.get().len();
        let Some(mut fields) = (before > BULKY_BYTES).then(|| Fields::of(cell)).flatten() else {
            return 0;
        };
        fields.take("outputs");
        if before > MOST_BYTES / 2 {
            fields.take("attachments");
        }
        *cell = raw(&fields);
        before.saturating_sub(cell.get().len())
    }

    /// Whether it holds nothing but a draft that its own author replaced.
    fn is_routine(&self) -> bool {
        match &self.event {
            Event::Edited { author, .. } => *author == self.author,
            Event::Deleted { .. } => false,
            Event::Inserted | Event::Moved { .. } => true,
        }
    }
}

impl History {
    /// Adds a change, and returns its stamp.
    pub fn record(&mut self, author: &Author, cell_id: &str, event: Event) -> Stamp {
        let is_marked = match &event {
            Event::Edited {
                author: earlier, ..
            } => author.is_agent() && !earlier.is_agent(),
            Event::Deleted { source, .. } => *author != Author::File && !source.trim().is_empty(),
            Event::Inserted | Event::Moved { .. } => false,
        };
        // Whoever edits a cell by hand has seen what became of it.
        if *author == Author::Person && !matches!(event, Event::Moved { .. }) {
            self.unmark(cell_id);
        }

        self.revision += 1;
        self.changes.push(Change {
            revision: self.revision,
            time: Timestamp::now(),
            author: author.clone(),
            cell_id: cell_id.into(),
            event,
            is_spent: false,
            is_marked,
        });
        self.trim();
        Stamp {
            revision: self.revision,
            author: author.clone(),
        }
    }

    /// Removes the marks of a cell.
    pub fn unmark(&mut self, cell_id: &str) {
        for change in self
            .changes
            .iter_mut()
            .filter(|change| change.cell_id == cell_id)
        {
            change.is_marked = false;
        }
    }

    /// The change that Undo would take back.
    pub fn last_undoable(&self) -> Option<&Change> {
        self.changes.iter().rfind(|change| !change.is_spent)
    }

    /// Routine changes of the older half go first, so that typing cannot push out a deleted cell.
    fn trim(&mut self) {
        let Some((newest, earlier)) = self.changes.split_last_mut() else {
            return;
        };
        // Undo brings a cell back whole, so its outputs count only from the next change on.
        let mut bytes = newest.earlier_text().map_or(0, str::len);
        bytes += earlier.iter().map(Change::bytes).sum::<usize>();

        let mut by_size = Vec::from_iter(earlier);
        by_size.sort_by_key(|change| Reverse(change.bytes()));
        for change in by_size {
            if bytes > MOST_BYTES {
                bytes -= change.lighten();
            }
        }

        while self.changes.len() > MOST_CHANGES || bytes > MOST_BYTES && self.changes.len() > 1 {
            let older = &self.changes[..self.changes.len() / 2];
            let index = older.iter().position(Change::is_routine).unwrap_or(0);
            bytes -= self.changes.remove(index).bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_history_forgets_drafts_before_deleted_cells() {
        let mut history = History::default();
        let cell = crate::fields::raw(&0);
        let deleted = Event::Deleted {
            cell,
            source: "kept".into(),
            index: 0,
            after: None,
        };
        history.record(&Author::Person, "gone", deleted);

        for (count, length) in [(MOST_CHANGES + 10, 1), (100, MOST_BYTES / 50)] {
            for _ in 0..count {
                let (source, author) = ("x".repeat(length), Author::Person);
                history.record(
                    &Author::Person,
                    "a",
                    Event::Edited {
                        source,
                        kind: Kind::Code,
                        author,
                    },
                );
            }
            assert!(history.changes.len() <= MOST_CHANGES);
            assert!(history.changes.iter().map(Change::bytes).sum::<usize>() <= MOST_BYTES);
            assert_eq!(history.changes[0].earlier_text(), Some("kept"));
        }
    }
}
