//! An envelope as the lines and pictures that a model reads.
//!
//! Clients show either the content or the structured result, so each must be enough alone.

use serde_json::Value as Json;

use super::{Tool, ToolSet, is_answer, text, texts};

/// Longer figures in `data` are left to the structured result.
pub(super) const LONGEST_DETAIL: usize = 2000;

/// The entries of `data` that only repeat the result.
pub(super) const REPEATS: &[&str] = &[
    "value",
    "decimal",
    "expression",
    "solutions",
    "count",
    "matrix",
    "items",
    "definition",
    "final_result",
    "details",
    "steps",
];

/// How much an MCP reply holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Replies {
    /// A block for each labelled line and each form of a picture. The structured result goes too.
    #[default]
    Full,
    /// One picture and one block of text, which says each thing once. The structured result is not
    /// to be sent.
    Compact,
}

/// One block of a [`Reply`].
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Text for the model to read.
    Text(String),
    /// A picture for the model to look at.
    Image {
        /// The format, such as `image/png`.
        mime_type: &'static str,
        /// The bytes of the file, in base64.
        data: String,
    },
    /// An SVG drawing for the person, which the model need not read.
    Drawing(String),
}

/// The result of an MCP tool call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reply {
    /// The blocks of text and pictures, in order.
    pub content: Vec<Content>,
    /// The same result as JSON.
    pub structured: Json,
    /// Whether the call failed.
    pub is_error: bool,
}

impl Reply {
    /// The text blocks, a line each.
    pub fn text(&self) -> String {
        let lines = self.content.iter().filter_map(|block| match block {
            Content::Text(line) => Some(line.as_str()),
            _ => None,
        });
        lines.collect::<Vec<_>>().join("\n")
    }
}

impl Tool {
    /// Presents the envelope that a call with these arguments gave.
    pub fn reply(&self, arguments: &Json, envelope: Json) -> Reply {
        self.reply_as(Replies::Full, arguments, envelope)
    }

    /// As [`Tool::reply`], in the chosen form.
    pub fn reply_as(&self, replies: Replies, arguments: &Json, mut envelope: Json) -> Reply {
        let is_error = if self.set == ToolSet::Notebook {
            envelope["ok"] != true
        } else {
            !is_answer(&envelope)
        };
        let mut content = match replies {
            Replies::Full => take_pictures(&mut envelope),
            Replies::Compact => take_one_picture(&mut envelope).into_iter().collect(),
        };
        let format = text(arguments, "format").trim().to_lowercase();
        let lines = if replies == Replies::Compact {
            vec![self.compact_text(arguments, &format, &envelope)]
        } else if self.set != ToolSet::Engine || format == "json" {
            vec![envelope.to_string()]
        } else {
            self.lines(&envelope, format == "latex")
        };
        content.extend(blocks(lines).into_iter().map(Content::Text));
        Reply {
            content,
            structured: envelope,
            is_error,
        }
    }

    pub(super) fn lines(&self, envelope: &Json, latex_only: bool) -> Vec<String> {
        let mut lines: Vec<_> = warning_lines(envelope).collect();
        if self.name == "verify" && (is_answer(envelope) || envelope["error"]["code"] == "unsolved")
        {
            lines.extend(verdict_lines(envelope));
        } else if !is_answer(envelope) {
            lines.extend(printed_lines(envelope));
            lines.extend(error_lines(&envelope["error"]));
        } else if envelope["printed_more"] == true {
            lines.extend(printed_lines(envelope));
            lines.extend(
                certainty_line(envelope)
                    .into_iter()
                    .chain(condition_line(envelope)),
            );
        } else if self.name == "plot" {
            lines.extend(
                envelope["path"]
                    .as_str()
                    .map(|path| format!("Wrote {path}")),
            );
            lines.extend(text(envelope, "display").lines().map(str::to_owned));
        } else {
            lines.extend(answer_lines(envelope, latex_only));
        }
        lines
    }
}

/// A block for each line. Model APIs refuse a blank block, so a blank line ends the one before it.
fn blocks(lines: Vec<String>) -> Vec<String> {
    let mut blocks: Vec<String> = Vec::new();
    for line in lines {
        if !line.trim().is_empty() {
            blocks.push(line);
        } else if let Some(last) = blocks.last_mut() {
            *last += &format!("\n{line}");
        }
    }
    blocks
}

/// Removes the picture from a plot's envelope, and returns the bytes of its file.
pub fn take_picture(envelope: &mut Json) -> Option<Vec<u8>> {
    match take_pictures(envelope).into_iter().next()? {
        Content::Image { data, .. } => axiom_plot::decode(&data),
        _ => None,
    }
}

/// The PNG if there is one. A lone SVG is no image block, which model APIs would refuse.
fn take_one_picture(envelope: &mut Json) -> Option<Content> {
    let drawing = envelope["svg"]
        .as_str()
        .filter(|_| envelope["png"].is_null());
    let drawing = drawing.map(|svg| Content::Drawing(svg.to_owned()));
    drawing.into_iter().chain(take_pictures(envelope)).next()
}

fn take_pictures(envelope: &mut Json) -> Vec<Content> {
    let mut take = |key: &str| match envelope.as_object_mut()?.shift_remove(key)? {
        Json::String(data) => Some(data),
        _ => None,
    };
    match (take("png"), take("svg")) {
        (Some(data), svg) => [Content::Image {
            mime_type: "image/png",
            data,
        }]
        .into_iter()
        .chain(svg.map(Content::Drawing))
        .collect(),
        (None, Some(svg)) => {
            vec![Content::Image {
                mime_type: "image/svg+xml",
                data: axiom_plot::encode(svg.as_bytes()),
            }]
        }
        (None, None) => Vec::new(),
    }
}

fn answer_lines(envelope: &Json, latex_only: bool) -> Vec<String> {
    let display = text(envelope, "display");
    if envelope["result_type"] == "text" && envelope["method"] == "help" {
        return vec![display.to_owned()];
    }

    let labelled = |label: &str, key: &str| {
        envelope[key]
            .as_str()
            .map(|value| format!("{label}: {value}"))
    };
    let decimal = envelope["decimal"]
        .as_str()
        .filter(|decimal| *decimal != display);
    let mut lines = Vec::new();
    if text(envelope, "printed").trim_end() != display {
        lines.extend(printed_lines(envelope));
    }
    lines.push(format!("Result: {display}"));
    lines.extend(
        decimal
            .filter(|_| !latex_only)
            .map(|decimal| format!("Decimal: {decimal}")),
    );
    lines.extend(
        labelled("LaTeX", "latex")
            .into_iter()
            .chain(labelled("Command", "interpreted")),
    );
    if latex_only {
        lines.extend(certainty_line(envelope));
        lines.extend(
            condition_line(envelope)
                .into_iter()
                .chain(step_lines(envelope)),
        );
        return lines;
    }

    lines.extend(labelled("Method", "method"));
    lines.extend(check_line(envelope));
    lines.extend(certainty_line(envelope));
    lines.extend(
        condition_line(envelope)
            .into_iter()
            .chain(detail_lines(envelope))
            .chain(step_lines(envelope)),
    );

    let rounded = decimal
        .map(|decimal| format!(" (≈ {decimal})"))
        .unwrap_or_default();
    lines.extend([String::new(), format!("The answer is {display}{rounded}")]);
    lines
}

pub(super) fn warning_lines(envelope: &Json) -> impl Iterator<Item = String> {
    texts(envelope, "warnings").map(|warning| format!("[Warning: {warning}]"))
}

pub(super) fn check_line(envelope: &Json) -> Option<String> {
    let verification = &envelope["verification"];
    (verification["status"] == "verified")
        .then(|| format!("Verified: ✓ ({})", text(verification, "check")))
}

/// What a script printed, if anything.
pub(super) fn printed_lines(envelope: &Json) -> Option<String> {
    let printed = text(envelope, "printed").trim_end_matches('\n');
    let separator = if printed.contains('\n') { '\n' } else { ' ' };
    (!printed.is_empty()).then(|| format!("Printed:{separator}{printed}"))
}

pub(super) fn certainty_line(envelope: &Json) -> Option<String> {
    let check = text(&envelope["verification"], "check");
    (check == crate::envelope::UNCERTIFIED).then(|| format!("Note: {check}"))
}

pub(super) fn condition_line(envelope: &Json) -> Option<String> {
    let conditions: Vec<_> = texts(envelope, "conditions").collect();
    (!conditions.is_empty()).then(|| format!("Conditions: {}", conditions.join("; ")))
}

/// The figures of a report, with their names.
pub(super) fn details(envelope: &Json) -> impl Iterator<Item = (&String, String)> {
    let entries = envelope["data"].as_object().into_iter().flatten();
    entries
        .filter(|(key, _)| !REPEATS.contains(&key.as_str()))
        .map(|(key, value)| (key, plain(value)))
}

/// The figures of a report that are not long.
pub(crate) fn detail_lines(envelope: &Json) -> impl Iterator<Item = String> {
    details(envelope)
        .map(|(key, value)| format!("{key}: {value}"))
        .filter(|line| line.len() <= LONGEST_DETAIL)
}

/// JSON without its quotation marks.
pub(super) fn plain(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Array(items) => format!(
            "[{}]",
            items.iter().map(plain).collect::<Vec<_>>().join(", ")
        ),
        Json::Object(entries) => entries
            .iter()
            .map(|(key, value)| format!("{key} = {}", plain(value)))
            .collect::<Vec<_>>()
            .join(", "),
        other => other.to_string(),
    }
}

pub(super) fn step_lines(envelope: &Json) -> Vec<String> {
    let Some(steps) = envelope["steps"].as_array() else {
        return Vec::new();
    };
    if steps.is_empty() {
        return vec!["Steps: none; this is a direct computation".into()];
    }
    let line = |(index, step): (usize, &Json)| {
        format!(
            "  {}. {}: {} → {}",
            index + 1,
            text(step, "rule"),
            text(step, "before"),
            text(step, "after")
        )
    };
    ["Steps:".to_owned()]
        .into_iter()
        .chain(steps.iter().enumerate().map(line))
        .collect()
}

fn verdict_lines(envelope: &Json) -> Vec<String> {
    let verdict = match (is_answer(envelope), envelope["verified"] == true) {
        (false, _) => "UNKNOWN (not decided)",
        (true, true) => "TRUE ✓",
        (true, false) => "FALSE ✗",
    };

    let mut lines = vec![format!("Verified: {verdict}")];
    for (label, key) in [
        ("Confidence", "confidence"),
        ("Explanation", "explanation"),
        ("Proof", "proof"),
        ("Counterexample", "counterexample"),
        ("Correct value", "correct_value"),
        ("First failing step", "failed_step"),
    ] {
        let value = Some(&envelope[key])
            .filter(|value| !value.is_null())
            .map(plain);
        lines.extend(
            value
                .filter(|value| !value.is_empty())
                .map(|value| format!("{label}: {value}")),
        );
    }
    lines.extend(
        envelope["error"]["hint"]
            .as_str()
            .map(|hint| format!("Hint: {hint}")),
    );
    lines.extend(condition_line(envelope));

    lines.push("Checks performed:".into());
    lines.extend(texts(envelope, "checks_performed").map(|check| format!("  - {check}")));
    lines
}

pub(super) fn error_lines(error: &Json) -> Vec<String> {
    let mut lines = vec![format!("Error: {}", text(error, "message"))];
    lines.extend(text(error, "caret").lines().map(|line| format!("  {line}")));
    lines.extend(error["hint"].as_str().map(|hint| format!("Hint: {hint}")));
    lines
}
