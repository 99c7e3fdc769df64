//! A reply that says each thing once, for a model that pays for every token.
//!
//! It goes out with no structured result, since a client that gets one may pass on nothing else.
//! So the text must hold all that qualifies the answer, and name whatever it leaves out.

use serde_json::Value as Json;

use super::content::{
    LONGEST_DETAIL, certainty_line, check_line, condition_line, details, error_lines, plain,
    printed_lines, step_lines, warning_lines,
};
use super::{Tool, ToolSet, is_answer, text, texts};

impl Tool {
    /// The whole text of a compact reply.
    pub(super) fn compact_text(&self, arguments: &Json, format: &str, envelope: &Json) -> String {
        let is_direct = envelope["method"] != "help" && envelope["printed_more"] != true;
        let lines = match (self.set, self.name) {
            (ToolSet::Calculator, _) if !is_answer(envelope) => error_lines(&envelope["error"]),
            _ if self.set != ToolSet::Engine || format == "json" => vec![envelope.to_string()],
            (_, "compute") if is_answer(envelope) && is_direct => {
                answer_lines(envelope, text(arguments, "problem"), format == "latex")
            }
            (_, "verify") => {
                let mut lines = self.lines(envelope, false);
                let repeats = repeated_in_verdict(envelope);
                lines.retain(|line| !repeats.contains(line));
                lines.extend(reading_line(envelope, text(arguments, "claim")));
                lines
            }
            _ => self.lines(envelope, false),
        };
        lines.join("\n")
    }
}

fn answer_lines(envelope: &Json, problem: &str, as_latex: bool) -> Vec<String> {
    let display = text(envelope, "display");
    let mut lines: Vec<_> = warning_lines(envelope).collect();
    if text(envelope, "printed").trim_end() != display {
        lines.extend(printed_lines(envelope));
    }

    lines.push(if as_latex {
        format!("LaTeX: {}", text(envelope, "latex"))
    } else {
        format!("Result: {display}")
    });
    let decimal = envelope["decimal"].as_str();
    lines.extend(
        decimal
            .filter(|decimal| *decimal != display)
            .map(|decimal| format!("Decimal: {decimal}")),
    );

    lines.extend(reading_line(envelope, problem));
    lines.extend(check_line(envelope));
    lines.extend(certainty_line(envelope));
    lines.extend(condition_line(envelope));
    // Two figures may be equal by chance, so those that repeat another are known by name.
    let repeats = |key: &str| {
        key == "result"
            || key == "summary" && envelope["data"][key] == envelope["data"]["conclusion"]
    };
    let figures = details(envelope).filter(|(key, _)| !repeats(key));
    lines.extend(figures.map(|(key, value)| {
        if value.len() <= LONGEST_DETAIL {
            format!("{key}: {value}")
        } else {
            format!("{key}: too long to show; format json has it")
        }
    }));
    lines.extend(step_lines(envelope));
    lines
}

/// How the input was read, where that is not how it was written.
fn reading_line(envelope: &Json, input: &str) -> Option<String> {
    let reading = envelope["interpreted"].as_str()?;
    let letters = |text: &str| text.replace("**", "^").replace([' ', '*'], "");
    let known = [input, text(envelope, "display")].map(letters);
    let is_news = !known.contains(&letters(reading)) && envelope["method"] != "script";
    (is_news && reading.len() <= LONGEST_DETAIL).then(|| format!("Read as: {reading}"))
}

/// The lines of a full verdict that follow from its other lines.
fn repeated_in_verdict(envelope: &Json) -> Vec<String> {
    let explanation = text(envelope, "explanation");
    let (known, new): (Vec<_>, Vec<_>) =
        texts(envelope, "checks_performed").partition(|check| explanation.contains(check));

    let mut repeats: Vec<_> = known.iter().map(|check| format!("  - {check}")).collect();
    repeats.push(format!("Confidence: {}", text(envelope, "confidence")));
    if new.is_empty() {
        repeats.push("Checks performed:".into());
    }
    let witness = plain(&envelope["counterexample"]);
    if explanation.contains(&format!("{witness} ")) {
        repeats.push(format!("Counterexample: {witness}"));
    }
    repeats
}
