//! A cell's outputs for an agent: as text, within a bound, and in pages where they are large.

use serde_json::{Value as Json, json};

use crate::cell::{Cell, joined};
use crate::failure::{Code, Result};
use crate::history::Author;
use crate::notebook::Notebook;

const MOST_BYTES: u64 = 1 << 20;
const PREVIEW_BYTES: usize = 240;

fn bound(arguments: &Json, key: &str, default: u64) -> usize {
    arguments[key].as_u64().unwrap_or(default).min(MOST_BYTES) as usize
}

fn start(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// Whether an output is an error or a warning, and not a result.
pub fn is_message(output: &Json) -> bool {
    output["output_type"] == "error" || output["name"] == "stderr"
}

/// An output as plain text.
pub fn text_of(output: &Json) -> String {
    let traceback = output["traceback"]
        .as_array()
        .filter(|lines| !lines.is_empty());
    let traceback = traceback.map(|lines| {
        lines
            .iter()
            .filter_map(Json::as_str)
            .collect::<Vec<_>>()
            .join("\n")
    });
    let found = traceback.or_else(|| {
        [
            &output["data"]["text/plain"],
            &output["text"],
            &output["evalue"],
        ]
        .into_iter()
        .find_map(joined)
    });
    found.map_or_else(
        || "(an output with no text)".into(),
        |text| text.trim_end().into(),
    )
}

/// The outputs and the messages.
fn texts(cell: &Cell) -> [Vec<String>; 2] {
    [false, true].map(|wanted| {
        cell.outputs
            .iter()
            .map(|output| &output.json)
            .filter(|output| is_message(output) == wanted)
            .map(text_of)
            .collect()
    })
}

/// `sizes` holds the length of the whole text, and of the part that is returned.
fn describe(
    notebook: &Notebook,
    cell: &Cell,
    [outputs, messages]: [Vec<Json>; 2],
    sizes: [usize; 2],
) -> Json {
    let mut reply = json!({
        "status": notebook.runner.status_of(cell),
        "cell_id": cell.id,
        "outputs": outputs,
        "messages": messages,
        "truncated": sizes[1] < sizes[0],
        "original_byte_length": sizes[0],
        "returned_byte_length": sizes[1],
    });
    if let Some(notice) = notebook.outdated().remove(&cell.id) {
        reply["out_of_date"] = notice.into();
    }
    if cell.is_edited_since_run() && !cell.outputs.is_empty() {
        reply["outputs_predate_edit"] = true.into();
    }
    // The check of one statement says nothing of the others.
    let mut results = cell
        .outputs
        .iter()
        .filter(|output| !is_message(&output.json));
    if let (Some(only), None) = (results.next(), results.next())
        && let Some(check) = only.json["metadata"]["axiom"].get("check")
    {
        reply["check"] = check.clone();
    }
    reply
}

/// `notebook_read_cell`: the source and the outputs, cut off at `max_bytes` in all.
pub fn read_cell(notebook: &mut Notebook, reader: &Author, arguments: &Json) -> Result {
    let cell = &notebook.document.cells[notebook.index_named(arguments)?];
    let (most, mut sizes) = (bound(arguments, "max_bytes", 256 << 10), [0, 0]);
    let mut cut = |text: &String| {
        let part = start(text, most - sizes[1]);
        sizes = [sizes[0] + text.len(), sizes[1] + part.len()];
        Json::from(part)
    };
    let content = cut(&cell.source);
    let lists = texts(cell).map(|list| list.iter().map(&mut cut).collect());
    let mut reply = describe(notebook, cell, lists, sizes);

    let is_whole = content == cell.source;
    (reply["style"], reply["content"]) = (cell.kind.style().into(), content);
    if is_whole {
        notebook.cell(arguments)?.mark_seen(reader, &mut reply);
    }
    Ok(reply)
}

/// `notebook_get_cell_output`. An output that does not fit is replaced by a preview and an artifact
/// id.
pub fn cell_output(notebook: &mut Notebook, arguments: &Json) -> Result {
    notebook.cell(arguments)?.live.has_artifacts = true;
    let cell = &notebook.document.cells[notebook.index_named(arguments)?];
    let (most, mut sizes) = (bound(arguments, "max_bytes", 256 << 10), [0, 0]);
    let mut item = |kind: &str, index: usize, text: &str| {
        let room = most - sizes[1];
        let part = if text.len() <= room {
            text
        } else {
            start(text, room.min(PREVIEW_BYTES))
        };
        sizes = [sizes[0] + text.len(), sizes[1] + part.len()];
        if part == text {
            return Json::from(text);
        }
        json!({
            "artifact_id": format!("{}:{kind}:{index}", cell.id),
            "byte_length": text.len(),
            "preview": part,
        })
    };

    let [outputs, messages] = texts(cell);
    let lists = [("output", outputs), ("message", messages)].map(|(kind, list)| {
        list.iter()
            .enumerate()
            .map(|(index, text)| item(kind, index, text))
            .collect()
    });
    Ok(describe(notebook, cell, lists, sizes))
}

/// `notebook_read_artifact`: one page of a large output.
pub fn read_artifact(notebook: &mut Notebook, arguments: &Json) -> Result {
    let id = arguments["artifact_id"].as_str().unwrap_or_default();
    let find = || {
        let [cell_id, kind, index] = id.split(':').collect::<Vec<_>>().try_into().ok()?;
        let cell = notebook
            .document
            .cells
            .iter()
            .find(|cell| cell.id == cell_id && cell.live.has_artifacts)?;
        let list = ["output", "message"]
            .iter()
            .position(|known| *known == kind)?;
        texts(cell)[list].get(index.parse::<usize>().ok()?).cloned()
    };
    let text = find().ok_or_else(|| {
        Code::BadRequest
            .because("this artifact_id is unknown or stale; call notebook_get_cell_output again")
    })?;

    let offset = arguments["offset"].as_u64().unwrap_or(0) as usize;
    let rest = text.get(offset..).ok_or_else(|| {
        Code::BadRequest.because("offset is past the end or inside a character; use next_offset")
    })?;
    // A page holds at least one character, so that paging always ends.
    let data = start(
        rest,
        bound(arguments, "limit", 64 << 10).max(rest.ceil_char_boundary(1)),
    );
    let next = offset + data.len();
    Ok(json!({
        "status": "read",
        "data": data,
        "offset": offset,
        "next_offset": next,
        "done": next == text.len(),
        "byte_length": text.len(),
    }))
}
