//! A cell, and its form in an `.ipynb` file. What has not been edited is written as it was read.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use axiom_common::crypto::random_hex;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};

use crate::fields::{Fields, Raw, raw};
use crate::history::Stamp;
use crate::origin::Origin;

/// The tag of a cell that an agent has inserted.
pub const INSERTED_BY_AGENT: &str = "AI-Generated";

/// The tag of any other cell that an agent has edited.
pub const MODIFIED_BY_AGENT: &str = "AI-Modified";

/// The key in metadata under which we keep what is ours.
const OURS: &str = "axiom";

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

/// A cell of a notebook.
#[derive(Clone, Debug)]
pub struct Cell {
    pub id: String,
    pub kind: Kind,
    pub source: String,
    pub metadata: Fields,
    pub outputs: Arc<[Output]>,
    pub execution_count: Option<u64>,
    /// What produced the outputs. A cell that has never had any has none.
    pub origin: Option<Origin>,
    /// The last change to its source or its kind.
    pub stamp: Stamp,
    /// Its other keys, and its source as the file spelled it.
    as_read: Arc<Fields>,
    pub live: Live,
}

/// An output in Jupyter's format.
#[derive(Debug)]
pub struct Output {
    raw: Raw,
    pub json: Json,
}

/// What is known of a cell only while the server runs.
#[derive(Clone, Debug, Default)]
pub struct Live {
    /// How its last run ended.
    pub status: Option<&'static str>,
    /// Whether its outputs are from this server's kernel.
    pub has_run: bool,
    /// The agents that have read the present source.
    pub readers: HashSet<String>,
    /// Whether artifact ids were given out for the present outputs.
    pub has_artifacts: bool,
    /// The [`tick`] at which its source or its outputs last changed.
    pub touched: u64,
}

/// A number that is larger at each call, by which the page asks only for the cells that are newer.
pub fn tick() -> u64 {
    static TICKS: AtomicU64 = AtomicU64::new(1);
    TICKS.fetch_add(1, Ordering::Relaxed)
}

/// A text, or the list of its lines.
pub fn joined(text: &Json) -> Option<String> {
    match text {
        Json::Array(lines) => lines.iter().map(Json::as_str).collect(),
        other => other.as_str().map(Into::into),
    }
}

fn source_in(fields: &Fields) -> Option<String> {
    Some(joined(&fields.get("source"))?.replace("\r\n", "\n"))
}

impl From<Json> for Output {
    fn from(json: Json) -> Self {
        Self {
            raw: raw(&json),
            json,
        }
    }
}

impl Output {
    /// One that Python can write and we cannot parse, as with a lone surrogate, is kept unshown.
    fn read(raw: Raw) -> Option<Self> {
        let kind = Fields::of(&raw)?.get("output_type");
        let json =
            serde_json::from_str(raw.get()).unwrap_or_else(|_| json!({ "output_type": kind }));
        kind.is_string().then_some(Self { raw, json })
    }

    /// The output that tells a reader of the file why the others are out of date.
    fn notice(words: &str) -> Self {
        Self::from(json!({
            "data": { "text/plain": [words] },
            "metadata": { OURS: { "is_notice": true } },
            "output_type": "display_data",
        }))
    }

    fn is_notice(&self) -> bool {
        self.json["metadata"][OURS]["is_notice"] == true
    }
}

impl Cell {
    /// A cell with a new id and no outputs.
    pub fn new(kind: Kind, source: String) -> Self {
        Self {
            id: random_hex(4),
            kind,
            source,
            metadata: Fields::default(),
            outputs: Arc::default(),
            execution_count: None,
            origin: None,
            stamp: Stamp::default(),
            as_read: Arc::default(),
            live: Live {
                touched: tick(),
                ..Live::default()
            },
        }
    }

    /// One of our own entries in its metadata.
    pub fn note(&self, key: &str) -> Option<String> {
        self.metadata.get(OURS)[key].as_str().map(Into::into)
    }

    /// What the kernel is sent: the source, after a line that names its language if that is fixed.
    pub fn input(&self) -> String {
        match self.note("language").as_deref() {
            Some(language @ "wolfram") => format!("%%{language}\n{}", self.source),
            _ => self.source.clone(),
        }
    }

    /// The list of tags in its metadata.
    pub fn tags(&self) -> Vec<Json> {
        self.metadata
            .get("tags")
            .as_array()
            .cloned()
            .unwrap_or_default()
    }

    /// Whether it has this tag.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags().iter().any(|known| known == tag)
    }

    /// Adds a tag, unless it has it.
    pub fn add_tag(&mut self, tag: &str) {
        if !self.has_tag(tag) {
            self.metadata
                .set("tags", &[self.tags(), vec![tag.into()]].concat());
        }
    }

    /// Whether its id is the one that its file gave it.
    pub fn has_id_from_file(&self) -> bool {
        self.as_read.get("id") == self.id
    }

    /// The pictures that its text can name, by their names.
    pub fn attachments(&self) -> Json {
        self.as_read.get("attachments")
    }

    /// Reads a cell of a file.
    pub fn read(cell: &RawValue) -> Result<Self, String> {
        let mut fields = Fields::of(cell).ok_or("it is not an object")?;
        let kind = Kind::deserialize(fields.get("cell_type"))
            .map_err(|_| format!("its cell_type is {}", fields.get("cell_type")))?;
        let mut cell = Self::new(kind, source_in(&fields).ok_or("its source is not text")?);
        cell.id = fields.get("id").as_str().unwrap_or_default().into();
        let metadata = fields.take("metadata");
        cell.metadata = metadata.as_deref().and_then(Fields::of).unwrap_or_default();

        if kind == Kind::Code {
            cell.execution_count = fields.get("execution_count").as_u64();
            cell.outputs = read_outputs(fields.take("outputs"))
                .ok_or("its outputs are not a list of outputs")?;
            let recorded = cell.take_recorded_origin();
            cell.origin = Origin::of_stored(&cell, recorded);
        }
        cell.as_read = fields.into();
        Ok(cell)
    }

    fn take_recorded_origin(&mut self) -> Option<Origin> {
        let Json::Object(mut ours) = self.metadata.get(OURS) else {
            return None;
        };
        let origin = ours.shift_remove("origin")?;
        self.metadata.take(OURS);
        if !ours.is_empty() {
            self.metadata.set(OURS, &ours);
        }
        Origin::deserialize(origin).ok()
    }

    /// The cell as a file holds it. A `notice` stands before its outputs.
    pub fn written(&self, notice: Option<&str>) -> Fields {
        let mut cell = Fields::clone(&self.as_read);
        if source_in(&cell).as_ref() != Some(&self.source) {
            cell.set(
                "source",
                &self.source.split_inclusive('\n').collect::<Vec<_>>(),
            );
        }

        let was_code = cell.get("cell_type") == "code";
        if self.kind == Kind::Code {
            let notice = notice.map(Output::notice);
            let outputs = notice.iter().chain(self.outputs.iter());
            cell.set(
                "outputs",
                &outputs.map(|output| &output.raw).collect::<Vec<_>>(),
            );
            cell.set("execution_count", &self.execution_count);
        }
        match (was_code, self.kind) {
            (false, Kind::Code) => drop(cell.take("attachments")),
            (true, Kind::Markdown | Kind::Raw) => drop(cell.take("execution_count")),
            _ => {}
        }

        let mut metadata = self.metadata.clone();
        if let Some(origin) = self
            .origin
            .as_ref()
            .filter(|origin| origin.says_something(self))
        {
            let mut ours = metadata.get(OURS).as_object().cloned().unwrap_or_default();
            ours.insert("origin".into(), json!(origin));
            metadata.set(OURS, &ours);
        }
        cell.set("metadata", &metadata);
        cell.set("cell_type", &self.kind);
        cell.set("id", &self.id);
        cell
    }
}

fn read_outputs(list: Option<Raw>) -> Option<Arc<[Output]>> {
    let list: Option<Vec<Raw>> = match list {
        Some(list) => serde_json::from_str(list.get()).ok()?,
        None => None,
    };
    let outputs = list.into_iter().flatten().map(Output::read);
    outputs
        .filter(|output| !output.as_ref().is_some_and(Output::is_notice))
        .collect()
}
