//! The envelope of a cell as the outputs of a Jupyter cell.

use serde_json::{Value as Json, json};

use super::cell::cell_parts;
use super::content::condition_line;
use super::{Style, Tool, View, is_answer, text};

/// The outputs of each statement that shows something. `metadata.axiom` holds the check, and the
/// lines that the formula lacks.
pub fn cell_outputs(_source: &str, envelope: &Json, execution_count: u64) -> Vec<Json> {
    let parts = cell_parts(envelope);
    let last = parts.len() - 1;
    let outputs = parts
        .into_iter()
        .enumerate()
        .flat_map(|(index, (tool, part))| {
            outputs_of(tool, part, (index == last).then_some(execution_count))
        });
    outputs.collect()
}

/// Jupyter numbers only the last result of a cell.
fn outputs_of(tool: &Tool, envelope: &Json, execution_count: Option<u64>) -> Vec<Json> {
    let style = Style {
        view: View::Brief,
        ..Style::default()
    };
    let printed = tool.printed(envelope, style);
    if !is_answer(envelope) {
        return vec![json!({
            "output_type": "error",
            "ename": envelope["error"]["code"],
            "evalue": envelope["error"]["message"],
            "traceback": printed.errors.lines().collect::<Vec<_>>(),
        })];
    }

    let (warnings, lines): (Vec<_>, Vec<_>) = printed
        .output
        .lines()
        .partition(|line| line.starts_with("[Warning: "));
    let (data, about) = bundle(envelope, &lines);
    let mut result = json!({
        "output_type": "display_data",
        "data": data,
        "metadata": { "axiom": about },
    });
    if let Some(count) = execution_count {
        result["output_type"] = "execute_result".into();
        result["execution_count"] = count.into();
    }

    let mut outputs = Vec::new();
    if !warnings.is_empty() {
        let text = warnings.join("\n") + "\n";
        outputs.push(json!({ "output_type": "stream", "name": "stderr", "text": text }));
    }
    // An import, for one, has nothing to show.
    if lines.iter().any(|line| !line.is_empty()) {
        outputs.push(result);
    }
    outputs
}

/// The result by MIME type, and its metadata. A client shows one type alone, so each must have the
/// conditions.
fn bundle(envelope: &Json, lines: &[&str]) -> (Json, Json) {
    let (mut data, mut about) = (json!({ "text/plain": lines.join("\n") }), json!({}));
    let notes = lines.get(1..).unwrap_or_default();
    if let Some(svg) = envelope["svg"].as_str() {
        data["image/svg+xml"] = svg.into();
        about["notes"] = notes.into();
    } else if let Some(formula) = formula(envelope) {
        about["notes"] = notes.into();
        data["text/latex"] = format!("$${formula}$$").into();
        if let Some(conditions) = condition_line(envelope) {
            data["text/latex"] = format!(r"$${formula} \qquad {}$$", verbatim(&conditions)).into();
            about["formula"] = formula.as_str().into();
        }
        if !notes.is_empty() {
            let block = notes.join("\n    ");
            data["text/markdown"] = format!("$${formula}$$\n\n    {block}").into();
        }
    }
    if envelope["verification"]["status"] == "verified" {
        about["check"] = envelope["verification"]["check"].clone();
    }
    (data, about)
}

/// The LaTeX of a result that is mathematics, with its decimal.
fn formula(envelope: &Json) -> Option<String> {
    let latex = envelope["latex"].as_str()?;
    let is_prose = matches!(text(envelope, "result_type"), "text" | "function");
    if is_prose || envelope["printed_more"] == true {
        return None;
    }
    Some(match envelope["decimal"].as_str() {
        Some(decimal) if envelope["display"] != decimal => {
            let decimal = decimal.replace('{', r"\{").replace('}', r"\}");
            format!(r"{latex} \approx \text{{{decimal}}}")
        }
        _ => latex.to_owned(),
    })
}

/// `\verb` is the one way to quote text that LaTeX, MathJax and KaTeX all read alike.
fn verbatim(text: &str) -> String {
    format!("\\verb\"{}\"", text.replace('"', "'"))
}
