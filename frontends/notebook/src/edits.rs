//! The four changes that cells undergo, and their reversal. Each one enters the history here.

use std::collections::{HashMap, HashSet};

use serde_json::{Value as Json, json};

use crate::cell::{Cell, INSERTED_BY_AGENT, Kind, Live, MODIFIED_BY_AGENT, tick};
use crate::document::Document;
use crate::failure::{Code, Result};
use crate::fields::raw;
use crate::history::{Author, Change, Event};
use crate::notebook::Notebook;

impl Notebook {
    /// Puts a cell at `index`.
    pub fn insert(&mut self, author: &Author, index: usize, mut cell: Cell) {
        cell.stamp = self.history.record(author, &cell.id, Event::Inserted);
        cell.live.touched = tick();
        self.document.cells.insert(index, cell);
    }

    /// Gives the cell at `index` a source and a kind. Its outputs stay unless the kind changes.
    pub fn rewrite(&mut self, author: &Author, index: usize, source: String, kind: Kind) {
        let cell = &mut self.document.cells[index];
        if cell.source == source && cell.kind == kind {
            return;
        }
        let event = Event::Edited {
            source: std::mem::replace(&mut cell.source, source),
            kind: cell.kind,
            author: cell.stamp.author.clone(),
        };
        cell.stamp = self.history.record(author, &cell.id, event);
        cell.live = Live {
            touched: tick(),
            has_run: cell.live.has_run,
            ..Live::default()
        };

        if cell.kind != kind {
            (cell.outputs, cell.execution_count, cell.origin) = Default::default();
            cell.kind = kind;
        }
        if matches!(author, Author::Agent(_)) && !cell.has_tag(INSERTED_BY_AGENT) {
            cell.add_tag(MODIFIED_BY_AGENT);
        }
    }

    /// Deletes the cell at `index`.
    pub fn remove(&mut self, author: &Author, index: usize) {
        let cell = self.document.cells.remove(index);
        let event = Event::Deleted {
            cell: raw(&cell.written(None)),
            source: cell.source,
            index,
            after: self.document.cells[..index]
                .last()
                .map(|above| above.id.clone()),
        };
        self.history.record(author, &cell.id, event);
    }

    /// Moves the cell at `from`, so that it is at `to`, or else last.
    pub fn relocate(&mut self, author: &Author, from: usize, to: usize) {
        let to = to.min(self.document.cells.len() - 1);
        if from != to {
            let cell = self.document.cells.remove(from);
            self.history
                .record(author, &cell.id, Event::Moved { index: from });
            self.document.cells.insert(to, cell);
        }
    }

    /// Where a deleted cell belongs now.
    pub fn place_of_deleted(&self, index: usize, after: Option<&str>) -> usize {
        match after.map(|above| self.position(above)) {
            Some(Ok(above)) => above + 1,
            _ => index.min(self.document.cells.len()),
        }
    }

    /// Takes back the change with this revision, or else the last one, by a new change of the
    /// person's. So whatever it replaces can be got back in turn.
    pub fn revert(&mut self, revision: Option<u64>) -> Result {
        let found = match revision {
            Some(revision) => self
                .history
                .changes
                .iter()
                .find(|change| change.revision == revision),
            None => self.history.last_undoable(),
        };
        let nothing = || Code::BadRequest.because("the history has no such change to undo");
        let (change, newest) = (found.cloned().ok_or_else(nothing)?, self.history.revision);

        self.apply_inverse(&change)?;
        self.history.unmark(&change.cell_id);
        for entry in &mut self.history.changes {
            entry.is_spent |= entry.revision == change.revision || entry.revision > newest;
        }
        Ok(json!({ "status": "reverted", "cell_id": change.cell_id }))
    }

    fn apply_inverse(&mut self, change: &Change) -> Result<()> {
        let (person, id) = (&Author::Person, change.cell_id.as_str());
        if change.earlier_text().is_some() && self.position(id).is_err() {
            self.restore(id)?;
        }
        let Ok(place) = self.position(id) else {
            return Ok(());
        };

        match &change.event {
            Event::Inserted => self.remove(person, place),
            Event::Moved { index } => self.relocate(person, place, *index),
            Event::Edited { source, kind, .. } => {
                self.rewrite(person, place, source.clone(), *kind)
            }
            Event::Deleted { source, .. } => {
                self.rewrite(
                    person,
                    place,
                    source.clone(),
                    self.document.cells[place].kind,
                );
            }
        }
        Ok(())
    }

    /// Puts a deleted cell back, with its id and its outputs.
    pub fn restore(&mut self, id: &str) -> Result<()> {
        let is_deletion = |change: &&Change| {
            change.cell_id == id && matches!(change.event, Event::Deleted { .. })
        };
        let deletion = self.history.changes.iter().rfind(is_deletion);
        let Some(Event::Deleted {
            cell, index, after, ..
        }) = deletion.map(|change| &change.event)
        else {
            return Err(Code::BadRequest.because("the history no longer has this cell"));
        };

        let mut cell = Cell::read(cell).map_err(|cause| Code::InternalError.because(cause))?;
        self.doubt(
            &mut cell,
            "it was deleted for a time, and definitions may have changed",
        );
        self.insert(
            &Author::Person,
            self.place_of_deleted(*index, after.as_deref()),
            cell,
        );
        Ok(())
    }

    /// Marks the outputs of a cell that has missed what happened in the kernel, if that matters.
    fn doubt(&self, cell: &mut Cell, reason: &str) {
        if let Some(origin) = &mut cell.origin
            && (origin.needs_kernel() || self.definitions.has_any(&origin.names))
        {
            origin.outdate(reason);
        }
    }

    /// Takes the contents of a file that another program has changed, as changes by that file.
    pub fn adopt(&mut self, mut fresh: Document) {
        self.lend_ids(&mut fresh);
        let kept: HashSet<_> = fresh.cells.iter().map(|cell| cell.id.clone()).collect();
        for index in (0..self.document.cells.len()).rev() {
            if !kept.contains(&self.document.cells[index].id) {
                self.remove(&Author::File, index);
            }
        }

        for cell in &mut fresh.cells {
            match self.position(&cell.id) {
                Ok(index) => {
                    self.rewrite(&Author::File, index, cell.source.clone(), cell.kind);
                    let old = &self.document.cells[index];
                    cell.stamp = old.stamp.clone();
                    cell.live.readers = old.live.readers.clone();
                    cell.live.has_run = old.live.has_run && json!(old.origin) == json!(cell.origin);
                }
                Err(_) => {
                    cell.stamp = self
                        .history
                        .record(&Author::File, &cell.id, Event::Inserted)
                }
            }
            cell.live.touched = tick();
        }
        self.document = fresh;
    }

    /// An older file has no ids, so its cells are known by their text.
    fn lend_ids(&self, fresh: &mut Document) {
        let ids = |document: &Document| -> HashSet<String> {
            document.cells.iter().map(|cell| cell.id.clone()).collect()
        };
        let (old_ids, fresh_ids) = (ids(&self.document), ids(fresh));
        let mut spare: HashMap<&str, Vec<&str>> = HashMap::new();
        for cell in self
            .document
            .cells
            .iter()
            .rev()
            .filter(|cell| !fresh_ids.contains(&cell.id))
        {
            spare.entry(&cell.source).or_default().push(&cell.id);
        }

        for cell in fresh
            .cells
            .iter_mut()
            .filter(|cell| !old_ids.contains(&cell.id))
        {
            if !cell.has_id_from_file()
                && let Some(id) = spare.get_mut(cell.source.as_str()).and_then(Vec::pop)
            {
                cell.id = id.into();
            }
        }
    }

    /// The changes, the newest first, each with the text that it replaced: all, or those of a cell.
    pub fn listed_history(&self, cell_id: Option<&str>) -> Json {
        let changes = self.history.changes.iter().rev();
        let wanted = changes.filter(|change| cell_id.is_none_or(|id| id == change.cell_id));
        json!({ "status": "listed", "changes": wanted.map(described).collect::<Json>() })
    }
}

/// A change as the page shows it.
pub fn described(change: &Change) -> Json {
    let event = match change.event {
        Event::Inserted => "inserted",
        Event::Edited { .. } => "edited",
        Event::Deleted { .. } => "deleted",
        Event::Moved { .. } => "moved",
    };
    json!({
        "revision": change.revision,
        "time": change.time,
        "author": change.author.role(),
        "cell_id": change.cell_id,
        "event": event,
        "earlier_text": change.earlier_text(),
    })
}
