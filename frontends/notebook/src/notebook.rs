//! An open notebook, and its recovery copy.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use axiom_common::crypto::random_hex;
use axiom_common::files::replace;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::document::{Cell, Document};
use crate::failure::{Code, Result};
use crate::runs::Runner;

const RECOVERY_VERSION: u64 = 1;

/// What an agent may do. The person may do everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Read,
    Insert,
    Modify,
    Delete,
    Run,
    Save,
    Create,
    Open,
}

impl Permission {
    /// Every permission, in the order in which the page shows them.
    pub const ALL: [Self; 8] = [
        Self::Read,
        Self::Insert,
        Self::Modify,
        Self::Delete,
        Self::Run,
        Self::Save,
        Self::Create,
        Self::Open,
    ];
}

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
    pub runner: Arc<Runner>,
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
    /// The notebook as `notebook_list` describes it.
    pub fn summary(&self) -> Json {
        let header = &self.header;
        let granted = |permission: Permission| {
            (
                format!("{permission:?}").to_lowercase(),
                (!header.denied.contains(&permission)).into(),
            )
        };
        json!({
            "notebook_id": header.id,
            "display_name": header.name,
            "path": header.path,
            "visible": header.visible,
            "unsaved": header.is_unsaved,
            "cell_count": self.document.cells.len(),
            "permissions": serde_json::Map::from_iter(Permission::ALL.map(granted)),
        })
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

    /// The cell that the arguments name.
    pub fn cell(&mut self, arguments: &Json) -> Result<&mut Cell> {
        let index = self.position(arguments["cell_id"].as_str().unwrap_or_default())?;
        Ok(&mut self.document.cells[index])
    }

    /// The file of its recovery copy in `folder`.
    pub fn recovery_path(&self, folder: &Path) -> PathBuf {
        folder.join(&self.header.id).with_extension("json")
    }

    /// Writes its recovery copy.
    pub fn keep_copy(&self, folder: &Path) -> Result<()> {
        let copy = json!({
            "version": RECOVERY_VERSION,
            "header": self.header,
            "notebook": self.document.written(),
        });
        replace(&self.recovery_path(folder), copy.to_string().as_bytes()).map_err(|error| {
            Code::InternalError.because(format!(
                "nothing was changed, because {} cannot be written: {error}",
                folder.display()
            ))
        })
    }

    /// Reads a recovery copy.
    pub fn recover(path: &Path, runner: Arc<Runner>) -> std::result::Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
        let copy: Json = serde_json::from_slice(&bytes).map_err(|error| error.to_string())?;
        if copy["version"] != RECOVERY_VERSION {
            return Err(format!("format version {} is unknown", copy["version"]));
        }
        let header = Header::deserialize(&copy["header"]).map_err(|error| error.to_string())?;
        Ok(Self {
            header,
            document: Document::read(&copy["notebook"])?,
            runner,
        })
    }
}
