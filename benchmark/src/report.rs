//! The figures of a run, as JSON, as Markdown and as a chart.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value as Json;

use crate::record::{Arm, FORMAT_VERSION, Record};

/// Percentages over the problems on which neither arm met a provider's failure.
#[derive(Serialize)]
pub struct Score {
    name: String,
    pub problems: usize,
    provider_failures: usize,
    pub bare: f64,
    pub tools: f64,
    gain: f64,
    gain_interval: [f64; 2],
}

/// What one arm spent over the whole run.
#[derive(Serialize)]
struct Usage {
    input_tokens: u64,
    output_tokens: u64,
    seconds: f64,
    tool_calls: usize,
    failed_tool_calls: usize,
}

/// The contents of `report.json`.
#[derive(Serialize)]
pub struct Report {
    format_version: u32,
    provenance: Json,
    total: Score,
    sets: Vec<Score>,
    subjects: Vec<Score>,
    bare: Usage,
    tools: Usage,
}

/// A 95% interval for the difference of paired proportions, in points: Wald's, with a half added to
/// each of the four counts. Source: Agresti and Min, Statistics in Medicine 24, 2005.
fn paired_interval(gained: usize, lost: usize, pairs: usize) -> [f64; 2] {
    let (gained, lost, pairs) = (gained as f64 + 0.5, lost as f64 + 0.5, pairs as f64 + 2.0);
    let margin = 1.96 * (gained + lost - (gained - lost).powi(2) / pairs).sqrt() / pairs;
    [-margin, margin].map(|side| 100.0 * ((gained - lost) / pairs + side).clamp(-1.0, 1.0))
}

impl Score {
    /// Scores a group of problems.
    pub fn new(name: &str, records: &[&Record]) -> Self {
        let count = |test: fn(bool, bool) -> bool| {
            records
                .iter()
                .filter(|one| one.is_paired() && test(one.bare.correct, one.tools.correct))
                .count()
        };
        let problems = count(|_, _| true);
        let [bare, tools] = [count(|bare, _| bare), count(|_, tools| tools)]
            .map(|right| 100.0 * right as f64 / problems.max(1) as f64);
        let gain_interval = paired_interval(
            count(|bare, tools| tools && !bare),
            count(|bare, tools| bare && !tools),
            problems,
        );
        Self {
            name: name.into(),
            problems,
            provider_failures: records.len() - problems,
            bare,
            tools,
            gain: tools - bare,
            gain_interval,
        }
    }

    fn row(&self) -> String {
        let Self {
            name,
            problems,
            provider_failures,
            bare,
            tools,
            gain,
            gain_interval: [low, high],
        } = self;
        format!(
            "| {} | {problems} | {bare:.1} | {tools:.1} | {gain:+.1} \
             | {low:+.1} to {high:+.1} | {provider_failures} |\n",
            plain(name)
        )
    }
}

impl Usage {
    fn of(records: &[Record], arm: fn(&Record) -> &Arm) -> Self {
        let arms = || records.iter().map(arm);
        let calls = || arms().flat_map(|arm| &arm.calls);
        Self {
            input_tokens: arms().map(|arm| arm.tokens[0]).sum(),
            output_tokens: arms().map(|arm| arm.tokens[1]).sum(),
            seconds: arms().map(|arm| arm.seconds).sum(),
            tool_calls: calls().count(),
            failed_tool_calls: calls().filter(|call| call.result.error.is_some()).count(),
        }
    }

    fn row(&self, name: &str) -> String {
        format!(
            "| {name} | {} | {} | {:.0} | {} | {} |\n",
            self.input_tokens,
            self.output_tokens,
            self.seconds,
            self.tool_calls,
            self.failed_tool_calls
        )
    }
}

/// A score for each name that `group_of` gives.
fn scores_by(records: &[Record], group_of: fn(&Record) -> Option<String>) -> Vec<Score> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for record in records {
        if let Some(name) = group_of(record) {
            groups.entry(name).or_default().push(record);
        }
    }
    groups
        .iter()
        .map(|(name, group)| Score::new(name, group))
        .collect()
}

fn score_table(title: &str, scores: &[Score]) -> String {
    let rows: String = scores.iter().map(Score::row).collect();
    format!(
        "| {title} | problems | bare % | tools % | gain | 95% interval | provider failures |\n\
         | --- | --: | --: | --: | --: | --: | --: |\n{rows}"
    )
}

/// A name from a data file, without what could be markup.
fn plain(text: &str) -> String {
    text.replace(
        |character: char| !character.is_alphanumeric() && !" &:,./-_".contains(character),
        " ",
    )
}

impl Report {
    /// Sums up a run. `provenance` says how it was made, and is stored as it is.
    pub fn new(records: &[Record], provenance: Json) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            provenance,
            total: Score::new("all", &records.iter().collect::<Vec<_>>()),
            sets: scores_by(records, |record| Some(record.problem.set.clone())),
            subjects: scores_by(records, |Record { problem, .. }| {
                (!problem.subject.is_empty())
                    .then(|| format!("{}: {}", problem.set, problem.subject))
            }),
            bare: Usage::of(records, |record| &record.bare),
            tools: Usage::of(records, |record| &record.tools),
        }
    }

    /// The contents of `report.md`.
    pub fn markdown(&self) -> String {
        let model = plain(
            self.provenance["setup"]["model"]
                .as_str()
                .unwrap_or_default(),
        );
        let subjects = if self.subjects.is_empty() {
            String::new()
        } else {
            score_table("subject", &self.subjects)
        };
        let usage = format!(
            "| arm | input tokens | output tokens | model seconds | tool calls | failed calls |\n\
             | --- | --: | --: | --: | --: | --: |\n{}{}",
            self.bare.row("bare"),
            self.tools.row("tools")
        );
        let warning = if self.provenance["dirty"] == true {
            "**The checkout had uncommitted changes: do not quote this run.**\n"
        } else {
            ""
        };

        let paragraphs: [&str; _] = [
            &format!("# {model}, bare and with tools\n"),
            &(score_table("set", &self.sets) + &self.total.row()),
            "An interval that holds 0 shows no gain. \
             A problem on which the provider failed is left out of both arms.\n",
            "![Accuracy by set](chart.svg)\n",
            &subjects,
            &usage,
            warning,
            &format!("```json\n{}\n```\n", self.provenance),
        ];
        paragraphs.join("\n")
    }

    /// An SVG bar chart, with two bars for each set.
    pub fn chart(&self) -> String {
        let height = 44 + 52 * self.sets.len();
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"640\" height=\"{height}\" \
             font-family=\"sans-serif\" font-size=\"13\" fill=\"#303640\">\
             <rect width=\"640\" height=\"{height}\" fill=\"#fff\"/>\
             <text x=\"100\" y=\"22\">Right answers, bare (grey) and with tools (blue)</text>"
        );

        for (index, score) in self.sets.iter().enumerate() {
            let top = 38 + 52 * index;
            svg += &format!(
                r#"<text x="92" y="{}" text-anchor="end">{}</text>"#,
                top + 24,
                score.name
            );
            for (y, percent, colour) in [
                (top, score.bare, "#a4aab4"),
                (top + 20, score.tools, "#0072b2"),
            ] {
                let width = 4.6 * percent + 1.0;
                svg += &format!(
                    r#"<rect x="100" y="{y}" width="{width:.1}" height="18" fill="{colour}"/>"#
                );
                svg += &format!(
                    r#"<text x="{:.1}" y="{}">{percent:.1}%</text>"#,
                    width + 106.0,
                    y + 14
                );
            }
        }
        svg + "</svg>\n"
    }
}

#[test]
fn the_interval_matches_a_calculation_by_hand() {
    // 11/102 ± 1.96 * sqrt(20 - 121/102)/102
    assert_eq!(
        paired_interval(15, 4, 100).map(|end| format!("{end:.2}")),
        ["2.45", "19.12"]
    );
}
