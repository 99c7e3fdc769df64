//! The figures of a run, as JSON, as Markdown and as a chart.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value as Json;

use crate::record::{Arm, FORMAT_VERSION, Record, Unfinished};

/// Percentages over the problems on which every arm got a whole reply.
#[derive(Serialize)]
pub struct Score {
    name: String,
    pub problems: usize,
    provider_failures: usize,
    /// The problems that are left out because a reply was cut off or refused.
    unfinished: usize,
    pub bare: f64,
    pub tools: f64,
    gain: f64,
    gain_interval: [f64; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub python: Option<f64>,
    #[serde(flatten)]
    against_python: Option<Lead>,
}

/// By how many points the tools are ahead of the Python sandbox.
#[derive(Serialize)]
struct Lead {
    gain_over_python: f64,
    gain_over_python_interval: [f64; 2],
}

/// What one arm spent over the whole run.
#[derive(Serialize)]
struct Usage {
    input_tokens: u64,
    output_tokens: u64,
    seconds: f64,
    tool_calls: usize,
    failed_tool_calls: usize,
    cut_off: usize,
    refused: usize,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    python: Option<Usage>,
}

/// A 95% interval for the difference of paired proportions, in points: Wald's, with a half added to
/// each of the four counts. Source: Agresti and Min, Statistics in Medicine 24, 2005.
fn paired_interval(gained: usize, lost: usize, pairs: usize) -> [f64; 2] {
    let (gained, lost, pairs) = (gained as f64 + 0.5, lost as f64 + 0.5, pairs as f64 + 2.0);
    let margin = 1.96 * (gained + lost - (gained - lost).powi(2) / pairs).sqrt() / pairs;
    [-margin, margin].map(|side| 100.0 * ((gained - lost) / pairs + side).clamp(-1.0, 1.0))
}

/// The gain of the tools over another arm, in points, and its interval.
fn gain_over(other: fn(&Record) -> bool, paired: &[&Record]) -> (f64, [f64; 2]) {
    let alone = |is_right: bool| {
        let differs = |one: &Record| one.tools.correct == is_right && other(one) != is_right;
        paired.iter().filter(|one| differs(one)).count()
    };
    let (gained, lost) = (alone(true), alone(false));
    let gain = 100.0 * (gained as f64 - lost as f64) / paired.len().max(1) as f64;
    (gain, paired_interval(gained, lost, paired.len()))
}

impl Score {
    /// Scores a group of problems.
    pub fn new(name: &str, records: &[&Record]) -> Self {
        let paired: Vec<_> = records
            .iter()
            .copied()
            .filter(|one| one.is_paired())
            .collect();
        let percent = |is_right: fn(&Record) -> bool| {
            let right = paired.iter().filter(|one| is_right(one)).count();
            100.0 * right as f64 / paired.len().max(1) as f64
        };
        let bare = |one: &Record| one.bare.correct;
        let python = |one: &Record| one.python.as_ref().is_some_and(|arm| arm.correct);

        let has_python = records.iter().any(|one| one.python.is_some());
        let provider_failures = records.iter().filter_map(|one| one.failure()).count();
        let (gain, gain_interval) = gain_over(bare, &paired);
        let (gain_over_python, gain_over_python_interval) = gain_over(python, &paired);
        Self {
            name: name.into(),
            problems: paired.len(),
            provider_failures,
            unfinished: records.len() - paired.len() - provider_failures,
            bare: percent(bare),
            tools: percent(|one| one.tools.correct),
            gain,
            gain_interval,
            python: has_python.then(|| percent(python)),
            against_python: has_python.then_some(Lead {
                gain_over_python,
                gain_over_python_interval,
            }),
        }
    }

    fn row(&self) -> String {
        let interval = |[low, high]: [f64; 2]| format!("{low:+.1} to {high:+.1}");
        let mut figures = vec![
            format!("{:.1}", self.bare),
            format!("{:.1}", self.tools),
            format!("{:+.1}", self.gain),
            interval(self.gain_interval),
        ];
        if let (Some(python), Some(lead)) = (self.python, &self.against_python) {
            figures.extend([
                format!("{python:.1}"),
                format!("{:+.1}", lead.gain_over_python),
                interval(lead.gain_over_python_interval),
            ]);
        }
        if self.problems == 0 {
            figures.fill("–".into());
        }

        format!(
            "| {} | {} | {} | {} | {} |\n",
            plain(&self.name),
            self.problems,
            figures.join(" | "),
            self.provider_failures,
            self.unfinished
        )
    }
}

impl Usage {
    fn of<'a>(arms: impl Iterator<Item = &'a Arm> + Clone) -> Self {
        let arms = || arms.clone();
        let calls = || arms().flat_map(|arm| &arm.calls);
        let ended = |how| arms().filter(|arm| arm.unfinished == Some(how)).count();
        Self {
            input_tokens: arms().map(|arm| arm.tokens[0]).sum(),
            output_tokens: arms().map(|arm| arm.tokens[1]).sum(),
            seconds: arms().map(|arm| arm.seconds).sum(),
            tool_calls: calls().count(),
            failed_tool_calls: calls().filter(|call| call.result.error.is_some()).count(),
            cut_off: ended(Unfinished::CutOff),
            refused: ended(Unfinished::Refused),
        }
    }

    fn row(&self, name: &str) -> String {
        format!(
            "| {name} | {} | {} | {:.0} | {} | {} | {} | {} |\n",
            self.input_tokens,
            self.output_tokens,
            self.seconds,
            self.tool_calls,
            self.failed_tool_calls,
            self.cut_off,
            self.refused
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

/// The head of a table with a column of names, and then columns of figures.
fn table_head(title: &str, columns: &[&str]) -> String {
    let rules = " --: |".repeat(columns.len());
    format!("| {title} | {} |\n| --- |{rules}\n", columns.join(" | "))
}

fn score_table(title: &str, scores: &[Score]) -> String {
    let mut columns = vec!["problems", "bare %", "tools %", "gain", "95% interval"];
    if scores.iter().any(|score| score.python.is_some()) {
        columns.extend(["python %", "gain over python", "95% interval"]);
    }
    columns.extend(["provider failures", "cut off or refused"]);
    let rows: String = scores.iter().map(Score::row).collect();
    table_head(title, &columns) + &rows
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
        let python = records.iter().filter_map(|record| record.python.as_ref());
        Self {
            format_version: FORMAT_VERSION,
            provenance,
            total: Score::new("all", &records.iter().collect::<Vec<_>>()),
            sets: scores_by(records, |record| Some(record.problem.set.clone())),
            subjects: scores_by(records, |Record { problem, .. }| {
                (!problem.subject.is_empty())
                    .then(|| format!("{}: {}", problem.set, problem.subject))
            }),
            bare: Usage::of(records.iter().map(|record| &record.bare)),
            tools: Usage::of(records.iter().map(|record| &record.tools)),
            python: python.clone().next().map(|_| Usage::of(python)),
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
        let columns = [
            "input tokens",
            "output tokens",
            "model seconds",
            "tool calls",
            "failed calls",
            "cut off",
            "refused",
        ];
        let mut usage =
            table_head("arm", &columns) + &self.bare.row("bare") + &self.tools.row("tools");
        usage.extend(self.python.as_ref().map(|arm| arm.row("python")));
        let warning = if self.provenance["dirty"] == true {
            "**The checkout had uncommitted changes: do not quote this run.**\n"
        } else {
            ""
        };

        let paragraphs: [&str; _] = [
            &format!("# {model}, bare and with tools\n"),
            &(score_table("set", &self.sets) + &self.total.row()),
            "An interval that holds 0 shows no gain. \
             A problem on which the provider failed, or a reply was cut off or refused, \
             is left out of every arm.\n",
            &self.cut_off_warning(),
            "![Accuracy by set](chart.svg)\n",
            &subjects,
            &usage,
            warning,
            &format!("```json\n{}\n```\n", self.provenance),
        ];
        paragraphs.join("\n")
    }

    fn cut_off_warning(&self) -> String {
        let arms = [&self.bare, &self.tools].into_iter().chain(&self.python);
        match arms.map(|arm| arm.cut_off).sum::<usize>() {
            0 => String::new(),
            count => format!(
                "**Replies cut off: {count}. The problems that remain may be the easier ones; \
                 raise `--max-tokens`.**\n"
            ),
        }
    }

    /// An SVG bar chart, with a bar for each arm of each set.
    pub fn chart(&self) -> String {
        let (pitch, legend) = match self.python {
            Some(_) => (
                72,
                "bare (grey), with tools (blue) and with Python (orange)",
            ),
            None => (52, "bare (grey) and with tools (blue)"),
        };
        let height = 44 + pitch * self.sets.len();
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"640\" height=\"{height}\" \
             font-family=\"sans-serif\" font-size=\"13\" fill=\"#303640\">\
             <rect width=\"640\" height=\"{height}\" fill=\"#fff\"/>\
             <text x=\"100\" y=\"22\">Right answers, {legend}</text>"
        );

        for (index, score) in self.sets.iter().enumerate() {
            let top = 38 + pitch * index;
            svg += &format!(
                r#"<text x="92" y="{}" text-anchor="end">{}</text>"#,
                top + pitch / 2 - 2,
                plain(&score.name)
            );
            if score.problems == 0 {
                let y = top + pitch / 2 - 2;
                svg += &format!(
                    r#"<text x="100" y="{y}">no problem got a whole reply in every arm</text>"#
                );
                continue;
            }
            let bars = [
                (top, score.bare, "#a4aab4"),
                (top + 20, score.tools, "#0072b2"),
            ];
            let python = score.python.map(|percent| (top + 40, percent, "#e69f00"));
            for (y, percent, colour) in bars.into_iter().chain(python) {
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
