//! The tools that list and edit cells. A write that has not seen the cell's revision is refused.

use serde_json::{Value as Json, json};

use crate::cell::{Cell, INSERTED_BY_AGENT, Kind};
use crate::document::is_id;
use crate::failure::{Code, Result};
use crate::history::Author;
use crate::notebook::Notebook;

const PREVIEW_CHARACTERS: usize = 240;
const LONGEST_SOURCE: usize = 1 << 20;

impl Cell {
    /// Notes that an agent has been given the whole source, and tells it the revision.
    pub fn mark_seen(&mut self, reader: &Author, reply: &mut Json) {
        if let Author::Agent(client) = reader {
            self.live.readers.insert(client.clone());
        }
        reply["revision"] = self.stamp.revision.into();
    }

    /// A write names the revision that it saw, or gives that text as `base`. For an agent that does
    /// neither, it is the one that it last wrote, or last read from this server.
    fn check_seen(&self, writer: &Author, arguments: &Json) -> Result<()> {
        let is_seen = match (arguments["revision"].as_u64(), writer) {
            (Some(revision), _) => revision == self.stamp.revision,
            (None, Author::Agent(client)) => {
                self.stamp.author == *writer || self.live.readers.contains(client)
            }
            (None, _) => arguments["base"] == self.source.as_str(),
        };
        if is_seen {
            return Ok(());
        }
        Err(Code::CellChanged.because(
            "this cell has text that you have not seen; \
             read it with notebook_read_cell, then try again",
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

/// The index below the cell `after_cell_id`.
fn place(notebook: &Notebook, arguments: &Json) -> Result<usize> {
    Ok(
        match arguments["after_cell_id"].as_str().unwrap_or("__end__") {
            "__end__" => notebook.document.cells.len(),
            "__start__" => 0,
            after => notebook.position(after)? + 1,
        },
    )
}

/// `notebook_list_cells`. A preview that is the whole source counts as reading the cell.
pub fn list(notebook: &mut Notebook, reader: &Author) -> Json {
    let mut outdated = notebook.outdated();
    let mut rows = Vec::new();
    for (index, cell) in notebook.document.cells.iter_mut().enumerate() {
        let preview: String = cell.source.chars().take(PREVIEW_CHARACTERS).collect();
        let mut row = json!({
            "cell_id": cell.id,
            "index": index,
            "style": cell.kind.style(),
            "content_preview": preview,
            "has_output": !cell.outputs.is_empty(),
            "tags": cell.tags(),
        });
        if preview == cell.source {
            cell.mark_seen(reader, &mut row);
        }
        if let Some(notice) = outdated.remove(&cell.id) {
            row["out_of_date"] = notice.into();
        }
        rows.push(row);
    }
    json!({ "status": "listed", "cells": rows })
}

/// `notebook_insert_cell`. An agent's cell is tagged as such. The page chooses the id itself, so
/// that the person can type at once, and so that a repeated request adds no second cell.
pub fn insert(notebook: &mut Notebook, writer: &Author, arguments: &Json) -> Result {
    let (kind, prefix) = style(arguments)?.unwrap_or((Kind::Code, ""));
    let mut content = content(arguments)?;
    if !content.starts_with(prefix) {
        content.insert_str(0, prefix);
    }
    let mut cell = Cell::new(kind, content);
    if *writer != Author::Person {
        cell.add_tag(INSERTED_BY_AGENT);
    }
    if let Some(id) = arguments["cell_id"].as_str().filter(|id| is_id(id)) {
        if notebook.position(id).is_ok() {
            return Err(Code::CellChanged.because("this cell has been inserted already"));
        }
        cell.id = id.into();
    }

    let (id, index) = (cell.id.clone(), place(notebook, arguments)?);
    notebook.insert(writer, index, cell);
    let revision = notebook.history.revision;
    Ok(json!({ "status": "inserted", "cell_id": id, "index": index, "revision": revision }))
}

/// `notebook_modify_cell`. A write that changes nothing needs no revision, so it can be repeated.
pub fn modify(notebook: &mut Notebook, writer: &Author, arguments: &Json) -> Result {
    let (content, index) = (content(arguments)?, notebook.index_named(arguments)?);
    let cell = &notebook.document.cells[index];
    let kind = style(arguments)?.map_or(cell.kind, |(kind, _)| kind);
    if content != cell.source {
        cell.check_seen(writer, arguments)?;
    }

    notebook.rewrite(writer, index, content, kind);
    let cell = &mut notebook.document.cells[index];
    let mut reply = json!({ "status": "modified", "cell_id": cell.id });
    cell.mark_seen(writer, &mut reply);
    Ok(reply)
}

/// `notebook_delete_cell`.
pub fn delete(notebook: &mut Notebook, writer: &Author, arguments: &Json) -> Result {
    let index = notebook.index_named(arguments)?;
    notebook.document.cells[index].check_seen(writer, arguments)?;
    notebook.remove(writer, index);
    Ok(json!({ "status": "deleted", "cell_id": arguments["cell_id"] }))
}

/// Moves a cell below `after_cell_id`, or else one place `up` or down.
pub fn shift(notebook: &mut Notebook, arguments: &Json) -> Result {
    let from = notebook.index_named(arguments)?;
    let to = if arguments["after_cell_id"].is_string() {
        let gap = place(notebook, arguments)?;
        gap - usize::from(gap > from)
    } else if arguments["up"] == true {
        from.saturating_sub(1)
    } else {
        from + 1
    };
    notebook.relocate(&Author::Person, from, to);
    Ok(json!({ "status": "moved" }))
}
