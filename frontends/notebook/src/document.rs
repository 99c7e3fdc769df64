//! The contents of a notebook, and the `.ipynb` format. Whatever we do not understand is kept as it
//! is.

use std::collections::{HashMap, HashSet};

use axiom_common::crypto::random_hex;
use serde_json::json;

use crate::cell::Cell;
use crate::fields::{Fields, Raw};

/// Cells have had ids since this minor version of format 4.
const MINOR_VERSION: u64 = 5;

/// What an `.ipynb` file holds.
#[derive(Clone, Debug)]
pub struct Document {
    pub cells: Vec<Cell>,
    /// All its keys but the cells.
    rest: Fields,
}

impl Document {
    /// A notebook for our own kernel.
    pub fn new(title: &str, cells: Vec<Cell>) -> Self {
        let kernelspec = json!({ "display_name": "Axiom", "language": "axiom", "name": "axiom" });
        let mut rest = Fields::default();
        rest.set(
            "metadata",
            &json!({ "kernelspec": kernelspec, "title": title }),
        );
        rest.set("nbformat", &4);
        rest.set("nbformat_minor", &MINOR_VERSION);
        Self { cells, rest }
    }

    /// Reads any minor version of format 4. A cell without a usable id gets one.
    pub fn read(text: &str) -> Result<Self, String> {
        let whole: Raw =
            serde_json::from_str(text).map_err(|error| format!("it is not valid JSON: {error}"))?;
        let mut rest = Fields::of(&whole).unwrap_or_default();
        match rest.get("nbformat").as_u64() {
            Some(4) => {}
            Some(other) => {
                return Err(format!(
                    "it has nbformat {other}, and only 4 is read; convert it with nbconvert"
                ));
            }
            None => return Err("it has no nbformat number, so it is not a notebook".into()),
        }
        if rest.get("nbformat_minor").as_u64() < Some(MINOR_VERSION) {
            rest.set("nbformat_minor", &MINOR_VERSION);
        }
        let metadata = rest.take("metadata");
        rest.set(
            "metadata",
            &metadata.as_deref().and_then(Fields::of).unwrap_or_default(),
        );

        let listed = rest
            .take("cells")
            .and_then(|cells| serde_json::from_str(cells.get()).ok());
        let listed: Vec<Raw> = listed.ok_or("it has no list of cells")?;
        let (mut cells, mut ids) = (Vec::new(), HashSet::new());
        for (index, cell) in listed.iter().enumerate() {
            let mut cell =
                Cell::read(cell).map_err(|cause| format!("cell {}: {cause}", index + 1))?;
            while !is_id(&cell.id) || !ids.insert(cell.id.clone()) {
                cell.id = random_hex(4);
            }
            cells.push(cell);
        }
        Ok(Self { cells, rest })
    }

    /// The name of the kernel for which it was written.
    pub fn kernel_name(&self) -> Option<String> {
        self.rest.get("metadata")["kernelspec"]["name"]
            .as_str()
            .map(Into::into)
    }

    /// Changes the title in its metadata, if that has one.
    pub fn retitle(&mut self, title: &str) {
        let metadata = self.rest.take("metadata");
        let mut metadata = metadata.as_deref().and_then(Fields::of).unwrap_or_default();
        if metadata.get("title").is_string() {
            metadata.set("title", &title);
        }
        self.rest.set("metadata", &metadata);
    }

    /// The notebook as a file holds it, with a notice before the outputs of some cells, by id.
    pub fn written(&self, notices: &HashMap<String, String>) -> Fields {
        let write = |cell: &Cell| cell.written(notices.get(&cell.id).map(String::as_str));
        let mut notebook = self.rest.clone();
        notebook.set("cells", &self.cells.iter().map(write).collect::<Vec<_>>());
        notebook
    }
}

/// Whether the format allows this as the id of a cell.
pub fn is_id(text: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    (1..=64).contains(&text.len()) && text.bytes().all(is_plain)
}
