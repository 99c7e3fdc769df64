//! A cell for the page: Markdown as HTML, and LaTeX as MathML, which browsers typeset without a
//! script or a font file.
//!
//! HTML inside a cell becomes text here. The page filters the markup again, and its policy forbids
//! foreign scripts.

use pulldown_cmark::{Event, Options, Parser};
use pulldown_latex::config::DisplayMode;
use pulldown_latex::{RenderConfig, Storage, push_mathml};
use serde_json::{Value as Json, json};

use crate::document::{Cell, Kind, joined};
use crate::outputs::{is_message, text_of};

/// A longer formula cannot be broken into lines, and is easier to read as text.
const LONGEST_FORMULA: usize = 1500;
const DEEPEST_FORMULA: i32 = 40;

fn mathml(latex: &str, display_mode: DisplayMode) -> Option<String> {
    let depths = latex.chars().scan(0, |depth, character| {
        *depth += i32::from(character == '{') - i32::from(character == '}');
        Some(*depth)
    });
    let has_macro = ["\\def", "\\let", "command", "\\futurelet"]
        .iter()
        .any(|word| latex.contains(word));
    if latex.len() > LONGEST_FORMULA || depths.max() > Some(DEEPEST_FORMULA) || has_macro {
        return None;
    }

    let typeset = || {
        let (storage, mut markup) = (Storage::new(), String::new());
        let events = pulldown_latex::Parser::new(latex, &storage)
            .collect::<Result<Vec<_>, _>>()
            .ok()?;
        let events = events.into_iter().map(Ok::<_, std::fmt::Error>);
        push_mathml(
            &mut markup,
            events,
            RenderConfig {
                display_mode,
                ..RenderConfig::default()
            },
        )
        .ok()
        .map(|()| markup)
    };
    // One odd formula must not make its notebook impossible to show.
    std::panic::catch_unwind(typeset).ok().flatten()
}

fn markdown(source: &str) -> String {
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let formula = |latex: pulldown_cmark::CowStr<'_>, mode| {
        mathml(&latex, mode).map_or(Event::Code(latex.to_string().into()), |markup| {
            Event::InlineHtml(markup.into())
        })
    };
    let events = Parser::new_ext(source, options).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::InlineMath(latex) => formula(latex, DisplayMode::Inline),
        Event::DisplayMath(latex) => formula(latex, DisplayMode::Block),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

fn output(output: &Json) -> Json {
    let data = |kind: &str| joined(&output["data"][kind]);
    let about = &output["metadata"]["axiom"];
    let kind = if output["output_type"] == "error" {
        "error"
    } else if is_message(output) {
        "warning"
    } else {
        "result"
    };
    let typeset = |latex: String| mathml(latex.trim().trim_matches('$'), DisplayMode::Block);

    json!({
        "kind": kind,
        "text": text_of(output),
        "html": data("text/latex").and_then(typeset),
        "svg": data("image/svg+xml"),
        "png": data("image/png"),
        "notes": about["notes"].as_array().cloned().unwrap_or_default(),
        "check": about["check"].as_str(),
    })
}

/// A cell as the page's script expects it.
pub fn cell(cell: &Cell, status: &str) -> Json {
    let is_ai_tag = |tag: &Json| tag == "AI-Generated";
    json!({
        "id": cell.id,
        "style": cell.kind.style(),
        "source": cell.source,
        "status": status,
        "stale": cell.live.is_stale,
        "count": cell.execution_count,
        "by_agent": cell.tags().as_array().is_some_and(|tags| tags.iter().any(is_ai_tag)),
        "warning": cell.metadata.get("axiom").and_then(|about| about["warning"].as_str()),
        "html": (cell.kind == Kind::Markdown).then(|| markdown(&cell.source)),
        "outputs": cell.outputs.iter().map(output).collect::<Json>(),
    })
}
