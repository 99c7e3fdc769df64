//! Listing and editing cells. An edit that would overwrite one that its author has not seen is
//! refused.

use std::collections::HashSet;

use serde_json::{Value as Json, json};

use crate::document::{Cell, Kind};
use crate::failure::{Code, Result};
use crate::notebook::Notebook;
use crate::workspace::Actor;

const PREVIEW_CHARACTERS: usize = 240;
const LONGEST_SOURCE: usize = 1 << 20;

impl Cell {
    /// Notes that an agent has read the present source.
    pub fn mark_seen(&mut self, actor: Actor) {
        if let (Some(readers), Actor::Agent(client)) = (&mut self.live.readers, actor) {
            readers.insert(client.into());
        }
    }

    fn mark_written(&mut self, actor: Actor) {
        self.live.readers = Some(HashSet::new());
        self.mark_seen(actor);
    }

    /// The page says which source its edit started from. For an agent, we remember what it has
    /// read.
    fn check_seen(&self, actor: Actor, arguments: &Json) -> Result<()> {
        let is_seen = match actor {
            Actor::Person => arguments["base"] == self.source.as_str(),
            Actor::Agent(client) => self
                .live
                .readers
                .as_ref()
                .is_none_or(|readers| readers.contains(client)),
        };
        if is_seen {
            return Ok(());
        }
        Err(Code::CellChanged.because(
            "someone else has edited this cell; read it with notebook_read_cell, then try again",
        ))
    }
}

fn content(arguments: &Json) -> Result<String> {
    match arguments["content"].as_str() {
        Some(content) if content.len() <= LONGEST_SOURCE => Ok(content.replace("\r\n", "\n")),
        _ => Err(Code::BadRequest.because(format!(
            "content must be text of at most {LONGEST_SOURCE} bytes"
        ))),
    }
}

fn style(arguments: &Json) -> Result<Option<(Kind, &'static str)>> {
    let unknown =
        || Code::BadRequest.because("style must be Input, Text, Title, Section, Subsection or Raw");
    arguments["style"]
        .as_str()
        .map(|style| Kind::of_style(style.trim()).ok_or_else(unknown))
        .transpose()
}

/// `notebook_list_cells`. A preview that is the whole source counts as reading the cell.
pub fn list(notebook: &mut Notebook, actor: Actor) -> Json {
    let row = |(index, cell): (usize, &mut Cell)| {
        let preview: String = cell.source.chars().take(PREVIEW_CHARACTERS).collect();
        if preview == cell.source {
            cell.mark_seen(actor);
        }
        json!({
            "cell_id": cell.id,
            "index": index,
            "style": cell.kind.style(),
            "content_preview": preview,
            "has_output": !cell.outputs.is_empty(),
            "tags": cell.tags(),
        })
    };
    let rows: Json = notebook
        .document
        .cells
        .iter_mut()
        .enumerate()
        .map(row)
        .collect();
    json!({ "status": "listed", "cells": rows })
}

/// `notebook_insert_cell`. An agent's cell is tagged as such.
pub fn insert(notebook: &mut Notebook, actor: Actor, arguments: &Json) -> Result {
    let (kind, prefix) = style(arguments)?.unwrap_or((Kind::Code, ""));
    let content = content(arguments)?;
    let mut cell = Cell::new(
        kind,
        if content.starts_with(prefix) {
            content
        } else {
            format!("{prefix}{content}")
        },
    );
    cell.mark_written(actor);
    if actor != Actor::Person {
        cell.metadata.insert("tags".into(), json!(["AI-Generated"]));
    }

    let index = match arguments["after_cell_id"].as_str().unwrap_or("__end__") {
        "__end__" => notebook.document.cells.len(),
        "__start__" => 0,
        after => notebook.position(after)? + 1,
    };
    let reply = json!({ "status": "inserted", "cell_id": cell.id, "index": index });
    notebook.document.cells.insert(index, cell);
    Ok(reply)
}

/// `notebook_modify_cell`. The outputs stay, marked as stale, unless the kind of cell changes.
pub fn modify(notebook: &mut Notebook, actor: Actor, arguments: &Json) -> Result {
    let (content, cell) = (content(arguments)?, notebook.cell(arguments)?);
    if content != cell.source {
        cell.check_seen(actor, arguments)?;
        cell.source = content;
        cell.mark_written(actor);
        cell.live.is_stale = !cell.outputs.is_empty();
        cell.live.has_artifacts = false;
        cell.live.status = None;
    }
    if let Some((kind, _)) = style(arguments)?.filter(|(kind, _)| *kind != cell.kind) {
        (cell.kind, cell.outputs, cell.execution_count) = (kind, Vec::new(), None);
    }
    Ok(json!({ "status": "modified", "cell_id": cell.id }))
}

/// `notebook_delete_cell`.
pub fn delete(notebook: &mut Notebook, actor: Actor, arguments: &Json) -> Result {
    let cell = notebook.cell(arguments)?;
    cell.check_seen(actor, arguments)?;
    let id = cell.id.clone();
    notebook.document.cells.retain(|cell| cell.id != id);
    Ok(json!({ "status": "deleted", "cell_id": id }))
}

/// Moves a cell one place up or down.
pub fn shift(notebook: &mut Notebook, arguments: &Json) -> Result {
    let from = notebook.position(arguments["cell_id"].as_str().unwrap_or_default())?;
    let to = if arguments["up"] == true {
        from.saturating_sub(1)
    } else {
        (from + 1).min(notebook.document.cells.len() - 1)
    };
    notebook.document.cells.swap(from, to);
    Ok(json!({ "status": "moved" }))
}
