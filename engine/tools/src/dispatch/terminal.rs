//! An envelope as a command prints it.

use serde_json::Value as Json;

use super::content::{condition_line, detail_lines, step_lines, warning_lines};
use super::{Tool, is_answer, text};

/// The form in which a result is printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// The labelled lines that MCP gives.
    #[default]
    Text,
    /// The result as LaTeX.
    Latex,
    /// The envelope as JSON.
    Json,
    /// The result alone.
    Quiet,
    /// The result, then only what a person would miss: for a prompt or a notebook.
    Brief,
}

/// How to print an envelope. Start from `Style::default()` and set fields.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Style {
    /// The form of the result.
    pub view: View,
    /// Whether a quiet result has the shapes of axiom-math: a lone root bare, `(6, 4)`,
    /// `+infinity`.
    pub axiom_math_shapes: bool,
    /// Whether standard output may be coloured.
    pub colour_output: bool,
    /// Whether standard error may be coloured.
    pub colour_errors: bool,
}

/// What a command writes, and how it exits. Each text is empty or ends in a newline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Printed {
    /// The text for standard output.
    pub output: String,
    /// The text for standard error.
    pub errors: String,
    /// 0 for an answer or a claim that holds, 2 for a refuted claim, 1 for anything else.
    pub exit_code: u8,
}

impl Tool {
    /// Prints an envelope of this tool. Without an answer, `output` is empty.
    pub fn printed(&self, envelope: &Json, style: Style) -> Printed {
        let answered = is_answer(envelope);
        let mut remarks = Vec::new();
        let lines = match style.view {
            View::Json => vec![envelope.to_string()],
            View::Quiet if answered => {
                remarks.extend(warning_lines(envelope));
                remarks.extend(
                    condition_line(envelope)
                        .into_iter()
                        .chain(step_lines(envelope)),
                );
                vec![quiet(envelope, style.axiom_math_shapes)]
            }
            View::Brief if answered && self.name == "compute" => brief(envelope),
            View::Brief if answered && self.name == "verify" => {
                let wanted = |line: &String| {
                    !["Confidence", "Checks", "  - ", "Counterexample"]
                        .iter()
                        .any(|label| line.starts_with(label))
                };
                self.lines(envelope, false)
                    .into_iter()
                    .filter(wanted)
                    .collect()
            }
            view => self.lines(envelope, view == View::Latex),
        };

        let (output, errors) = if answered {
            (lines, remarks)
        } else {
            (Vec::new(), lines)
        };
        let is_text = style.view != View::Json;
        Printed {
            output: joined(&output, style.colour_output && is_text),
            errors: joined(&errors, style.colour_errors && is_text),
            exit_code: if answered {
                2 * u8::from(envelope["verified"] == false)
            } else {
                1
            },
        }
    }
}

fn quiet(envelope: &Json, axiom_math_shapes: bool) -> String {
    if let Some(verified) = envelope["verified"].as_bool() {
        return verified.to_string();
    }
    if envelope["printed_more"] == true {
        return printed_text(envelope);
    }
    match envelope["path"].as_str() {
        Some(path) => path.to_owned(),
        None if axiom_math_shapes => crate::axiom_math::display(envelope),
        None => text(envelope, "display").to_owned(),
    }
}

/// What a script printed, without the end of its last line.
fn printed_text(envelope: &Json) -> String {
    let printed = text(envelope, "printed");
    printed.strip_suffix('\n').unwrap_or(printed).to_owned()
}

fn brief(envelope: &Json) -> Vec<String> {
    let display = text(envelope, "display");
    let mut lines: Vec<_> = warning_lines(envelope).collect();
    lines.push(
        match envelope["decimal"]
            .as_str()
            .filter(|decimal| *decimal != display)
        {
            _ if envelope["printed_more"] == true => printed_text(envelope),
            Some(decimal) => format!("{display} ≈ {decimal}"),
            None => display.to_owned(),
        },
    );
    lines.extend(
        condition_line(envelope)
            .into_iter()
            .chain(detail_lines(envelope))
            .chain(step_lines(envelope)),
    );
    lines
}

/// Control characters from the input are dropped, so that they cannot drive the terminal.
fn joined(lines: &[String], colour: bool) -> String {
    const COLOURS: &[(&str, &str)] = &[
        ("Result:", "1"),
        ("Error:", "1;31"),
        ("Verified: FALSE", "1;31"),
        ("Verified: UNKNOWN", "1;33"),
        ("Verified:", "32"),
        ("[Warning:", "33"),
        ("Hint:", "36"),
    ];
    let show = |line: &String| {
        let line: String = line
            .chars()
            .filter(|character| !character.is_control() || matches!(character, '\n' | '\t'))
            .collect();
        match COLOURS
            .iter()
            .find(|(start, _)| colour && line.starts_with(start))
        {
            Some((_, code)) => format!("\x1b[{code}m{line}\x1b[0m\n"),
            None => line + "\n",
        }
    };
    lines.iter().map(show).collect()
}
