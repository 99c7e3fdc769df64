//! The contents of a notebook, and the `.ipynb` format. Whatever we do not understand is kept as it
//! is.

use std::collections::HashSet;

use axiom_common::crypto::random_hex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

/// The three types of cell that Jupyter knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Code,
    Markdown,
    Raw,
}

impl Kind {
    /// The kind for one of Mathematica's cell styles, and the Markdown that starts its content.
    pub fn of_style(style: &str) -> Option<(Self, &'static str)> {
        Some(match style.to_lowercase().as_str() {
            "input" | "code" => (Kind::Code, ""),
            "text" | "markdown" => (Kind::Markdown, ""),
            "title" | "chapter" => (Kind::Markdown, "# "),
            "section" | "subtitle" => (Kind::Markdown, "## "),
            "subsection" => (Kind::Markdown, "### "),
            "subsubsection" => (Kind::Markdown, "#### "),
            "item" => (Kind::Markdown, "- "),
            "raw" => (Kind::Raw, ""),
            _ => return None,
        })
    }

    /// The Mathematica style by which the tools name this kind.
    pub fn style(self) -> &'static str {
        match self {
            Kind::Code => "Input",
            Kind::Markdown => "Text",
            Kind::Raw => "Raw",
        }
    }
}

/// A cell, with its outputs in Jupyter's format.
#[derive(Clone, Debug)]
pub struct Cell {
    pub id: String,
    pub kind: Kind,
    pub source: String,
    pub metadata: Map<String, Json>,
    pub outputs: Vec<Json>,
    pub execution_count: Option<u64>,
    attachments: Option<Json>,
    pub live: Live,
}

/// What is known of a cell only while the server runs.
#[derive(Clone, Debug, Default)]
pub struct Live {
    /// How its last run ended.
    pub status: Option<&'static str>,
    /// Whether it was edited after its outputs were made.
    pub is_stale: bool,
    /// Once it has been edited: the clients that have seen the present source.
    pub readers: Option<HashSet<String>>,
    /// Whether artifact ids were given out for the present outputs.
    pub has_artifacts: bool,
}

/// A text, or the list of its lines.
pub fn joined(text: &Json) -> Option<String> {
    match text {
        Json::Array(lines) => lines.iter().map(Json::as_str).collect(),
        other => other.as_str().map(Into::into),
    }
}

impl Cell {
    /// A cell with a new id and no outputs.
    pub fn new(kind: Kind, source: String) -> Self {
        let (metadata, outputs, live) = Default::default();
        Self {
            id: random_hex(4),
            kind,
            source,
            metadata,
            outputs,
            execution_count: None,
            attachments: None,
            live,
        }
    }

    /// What the kernel is sent: the source, after a line that names its language if that is fixed.
    pub fn input(&self) -> String {
        match self
            .metadata
            .get("axiom")
            .and_then(|ours| ours["language"].as_str())
        {
            Some(language @ "wolfram") => format!("%%{language}\n{}", self.source),
            _ => self.source.clone(),
        }
    }

    /// The list of tags in its metadata.
    pub fn tags(&self) -> Json {
        self.metadata
            .get("tags")
            .cloned()
            .unwrap_or_else(|| json!([]))
    }

    fn read(cell: &Json) -> Result<Self, String> {
        let kind = Kind::deserialize(&cell["cell_type"])
            .map_err(|_| format!("its cell_type is {}", cell["cell_type"]))?;
        let source = joined(&cell["source"]).ok_or("its source is not text")?;
        let outputs = match &cell["outputs"] {
            Json::Null => Vec::new(),
            Json::Array(outputs)
                if outputs
                    .iter()
                    .all(|output| output["output_type"].is_string()) =>
            {
                outputs.clone()
            }
            _ => return Err("its outputs are not a list of outputs".into()),
        };
        Ok(Self {
            id: cell["id"].as_str().unwrap_or_default().into(),
            metadata: cell["metadata"].as_object().cloned().unwrap_or_default(),
            outputs,
            execution_count: cell["execution_count"].as_u64(),
            attachments: cell.get("attachments").cloned(),
            ..Self::new(kind, source.replace("\r\n", "\n"))
        })
    }

    fn written(&self) -> Json {
        let lines: Vec<_> = self.source.split_inclusive('\n').collect();
        let mut cell = json!({
            "cell_type": self.kind,
            "id": self.id,
            "metadata": self.metadata,
            "source": lines,
        });
        if self.kind == Kind::Code {
            cell["execution_count"] = self.execution_count.into();
            cell["outputs"] = self.outputs.clone().into();
        } else if let Some(attachments) = &self.attachments {
            cell["attachments"] = attachments.clone();
        }
        cell
    }
}

/// What an `.ipynb` file holds.
#[derive(Clone, Debug)]
pub struct Document {
    pub cells: Vec<Cell>,
    pub metadata: Map<String, Json>,
}

impl Document {
    /// A notebook for our own kernel.
    pub fn new(title: &str, cells: Vec<Cell>) -> Self {
        let kernelspec = json!({ "name": "axiom", "display_name": "Axiom", "language": "axiom" });
        Self {
            cells,
            metadata: Map::from_iter([
                ("title".into(), title.into()),
                ("kernelspec".into(), kernelspec),
            ]),
        }
    }

    /// Reads any minor version of format 4. A cell without a usable id gets one.
    pub fn read(notebook: &Json) -> Result<Self, String> {
        match notebook["nbformat"].as_u64() {
            Some(4) => {}
            Some(other) => {
                return Err(format!(
                    "it has nbformat {other}, and only 4 is read; convert it with nbconvert"
                ));
            }
            None => return Err("it has no nbformat number, so it is not a notebook".into()),
        }

        let cells = notebook["cells"]
            .as_array()
            .ok_or("it has no list of cells")?
            .iter()
            .enumerate();
        let cells = cells.map(|(index, cell)| {
            Cell::read(cell).map_err(|cause| format!("cell {}: {cause}", index + 1))
        });
        let mut cells = cells.collect::<Result<Vec<_>, _>>()?;

        let mut ids = HashSet::new();
        for cell in &mut cells {
            let is_plain = cell
                .id
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
            if !is_plain || !(1..=64).contains(&cell.id.len()) || !ids.insert(cell.id.clone()) {
                cell.id = random_hex(4);
            }
        }
        Ok(Self {
            cells,
            metadata: notebook["metadata"]
                .as_object()
                .cloned()
                .unwrap_or_default(),
        })
    }

    /// The notebook in format 4.5.
    pub fn written(&self) -> Json {
        let cells: Json = self.cells.iter().map(Cell::written).collect();
        json!({ "cells": cells, "metadata": self.metadata, "nbformat": 4, "nbformat_minor": 5 })
    }
}
