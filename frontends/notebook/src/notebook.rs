//! An open notebook, and its recovery copy.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use axiom_common::crypto::random_hex;
use axiom_common::files::replace;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::cell::Cell;
use crate::definitions::Definitions;
use crate::document::Document;
use crate::failure::{Code, Result};
use crate::fields::{Raw, indented, raw};
use crate::history::{History, Stamp};
use crate::permissions::Permission;
use crate::runs::Runner;

/// Version 1 had no history and no stamps, and its outputs had no origin.
const RECOVERY_VERSION: u64 = 2;

/// Everything about a notebook except its contents.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    pub id: String,
    pub name: String,
    /// The `.ipynb` file that it is saved to.
    pub path: Option<PathBuf>,
    /// The digest of that file when it was last read or written.
    pub file_digest: Option<String>,
    pub imported_from: Option<PathBuf>,
    pub is_unsaved: bool,
    pub visible: bool,
    pub denied: Vec<Permission>,
    pub opened_at: jiff::Timestamp,
}

/// An open notebook. Its clones share one kernel.
#[derive(Clone)]
pub struct Notebook {
    pub header: Header,
    pub document: Document,
    pub history: History,
    pub definitions: Definitions,
    pub runner: Arc<Runner>,
}

/// The file from which the next server reopens a notebook.
#[derive(Serialize, Deserialize)]
struct RecoveryCopy {
    version: u64,
    header: Header,
    /// The contents of its `.ipynb` file.
    notebook: Raw,
    #[serde(default)]
    history: History,
    /// By the id of the cell.
    #[serde(default)]
    stamps: HashMap<String, Stamp>,
}

impl Header {
    /// The header of a notebook without a file. Agents may do all but save it.
    pub fn new(name: &str) -> Self {
        Self {
            id: format!("nb-{}", random_hex(4)),
            name: name.into(),
            path: None,
            file_digest: None,
            imported_from: None,
            is_unsaved: true,
            visible: true,
            denied: vec![Permission::Save],
            opened_at: jiff::Timestamp::now(),
        }
    }
}

impl Notebook {
    /// A notebook with no history yet.
    pub fn new(header: Header, document: Document, runner: Runner) -> Self {
        Self {
            header,
            document,
            history: History::default(),
            definitions: Definitions::default(),
            runner: runner.into(),
        }
    }

    /// The index of the cell with this id.
    pub fn position(&self, cell_id: &str) -> Result<usize> {
        let found = self
            .document
            .cells
            .iter()
            .position(|cell| cell.id == cell_id);
        found.ok_or_else(|| {
            Code::BadRequest.because(format!(
                "there is no cell {cell_id:?}; list the cells for fresh ids"
            ))
        })
    }

    /// The index of the cell that the arguments name.
    pub fn index_named(&self, arguments: &Json) -> Result<usize> {
        self.position(arguments["cell_id"].as_str().unwrap_or_default())
    }

    /// The cell that the arguments name.
    pub fn cell(&mut self, arguments: &Json) -> Result<&mut Cell> {
        let index = self.index_named(arguments)?;
        Ok(&mut self.document.cells[index])
    }

    /// The text of its `.ipynb` file.
    pub fn file_text(&self) -> String {
        indented(raw(&self.document.written(&self.outdated_in_file())).get())
    }

    /// The file of its recovery copy in `folder`.
    pub fn recovery_path(&self, folder: &Path) -> PathBuf {
        folder.join(&self.header.id).with_extension("json")
    }

    /// Writes its recovery copy.
    pub fn keep_copy(&self, folder: &Path) -> Result<()> {
        let changed = self
            .document
            .cells
            .iter()
            .filter(|cell| cell.stamp.revision > 0);
        let copy = RecoveryCopy {
            version: RECOVERY_VERSION,
            header: self.header.clone(),
            notebook: raw(&self.document.written(&HashMap::new())),
            history: self.history.clone(),
            stamps: changed
                .map(|cell| (cell.id.clone(), cell.stamp.clone()))
                .collect(),
        };
        let bytes = serde_json::to_vec(&copy).map_err(std::io::Error::other);
        bytes
            .and_then(|bytes| replace(&self.recovery_path(folder), &bytes))
            .map_err(|error| {
                Code::InternalError.because(format!(
                    "the change was not stored, because {} cannot be written: {error}",
                    folder.display()
                ))
            })
    }

    /// Reads a recovery copy of this version or an earlier one.
    pub fn recover(path: &Path, runner: Runner) -> std::result::Result<Self, String> {
        let text = std::fs::read_to_string(path).map_err(|error| error.to_string())?;
        let mut copy: RecoveryCopy =
            serde_json::from_str(&text).map_err(|error| error.to_string())?;
        if !(1..=RECOVERY_VERSION).contains(&copy.version) {
            return Err(format!("format version {} is unknown", copy.version));
        }

        let mut document = Document::read(copy.notebook.get())?;
        for cell in &mut document.cells {
            cell.stamp = copy.stamps.remove(&cell.id).unwrap_or_default();
        }
        Ok(Self {
            history: copy.history,
            ..Self::new(copy.header, document, runner)
        })
    }
}
