//! The open notebook as the page's script expects it. The page does the typesetting.

use serde_json::{Value as Json, json};

use crate::cell::{Cell, INSERTED_BY_AGENT, joined};
use crate::edits::described;
use crate::history::{Change, Event};
use crate::notebook::Notebook;
use crate::outputs::{is_message, text_of};

/// The page points out no more than this many of the latest changes. The history has the rest.
const MOST_MARKS: usize = 200;

/// The cells in order. Only those that were touched after the tick `since` have their contents.
pub fn sheet(notebook: &Notebook, since: u64) -> Json {
    let outdated = notebook.outdated();
    let row = |cell: &Cell| {
        json!({
            "id": cell.id,
            "status": notebook.runner.status_of(cell),
            "outdated": outdated.get(&cell.id),
            "contents": (cell.live.touched > since).then(|| contents(cell)),
        })
    };
    let marked = notebook
        .history
        .changes
        .iter()
        .rev()
        .filter(|change| change.is_marked);
    let marks = marked.take(MOST_MARKS).map(|change| mark(notebook, change));
    let undoable = notebook.history.last_undoable();

    json!({
        "notebook_id": notebook.header.id,
        "revision": notebook.history.revision,
        "cells": notebook.document.cells.iter().map(row).collect::<Json>(),
        "marks": marks.collect::<Json>(),
        "can_undo": undoable.is_some(),
        "names": notebook.definitions.names().collect::<Json>(),
        "halt": notebook.runner.halt(),
    })
}

/// A change that the page points out. That of a deleted cell says where the cell stood.
fn mark(notebook: &Notebook, change: &Change) -> Json {
    let mut mark = described(change);
    if let Event::Deleted { index, after, .. } = &change.event {
        mark["index"] = notebook.place_of_deleted(*index, after.as_deref()).into();
    }
    mark
}

fn contents(cell: &Cell) -> Json {
    json!({
        "style": cell.kind.style(),
        "source": cell.source,
        "revision": cell.stamp.revision,
        "author": cell.stamp.author.role(),
        "count": cell.execution_count,
        "by_agent": cell.has_tag(INSERTED_BY_AGENT),
        "warning": cell.note("warning"),
        "attachments": cell.attachments(),
        "outputs": cell.outputs.iter().map(|one| output(&one.json)).collect::<Json>(),
    })
}

fn output(output: &Json) -> Json {
    let data = |kind: &str| joined(&output["data"][kind]);
    let about = &output["metadata"]["axiom"];
    let kind = match (&output["output_type"], is_message(output)) {
        (kind, _) if kind == "error" => "error",
        (_, true) => "warning",
        (_, false) => "result",
    };
    let whole_latex = || Some(data("text/latex")?.trim().trim_matches('$').to_owned());
    let image = ["image/svg+xml", "image/png", "image/jpeg"]
        .into_iter()
        .find_map(|kind| Some(json!({ "type": kind, "data": data(kind)? })));

    json!({
        "kind": kind,
        "text": text_of(output),
        "latex": joined(&about["formula"]).or_else(whole_latex),
        "image": image,
        "notes": about["notes"].as_array().cloned().unwrap_or_default(),
        "check": about["check"].as_str(),
    })
}
