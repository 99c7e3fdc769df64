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

#[derive(Serialize)]
struct Usage {
    input_tokens: u64,
    output_tokens: u64,
    seconds: f64,
    tool_calls: usize,
    failed_tool_calls: usize,
}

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

/// A 95% interval for the difference of paired proportions, in points: Wald's, with a half added to each of the four
/// counts. Source: Agresti and Min, Statistics in Medicine 24, 2005.
fn paired_interval(gained: usize, lost: usize, pairs: usize) -> [f64; 2] {
    let (gained, lost, pairs) = (gained as f64 + 0.5, lost as f64 + 0.5, pairs as f64 + 2.0);
    let margin = 1.96 * (gained + lost - (gained - lost).powi(2) / pairs).sqrt() / pairs;
    [-margin, margin].map(|side| 100.0 * ((gained - lost) / pairs + side).clamp(-1.0, 1.0))
}

impl Score {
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
            "| {} | {problems} | {bare:.1} | {tools:.1} | {gain:+.1} | {low:+.1} to {high:+.1} | {provider_failures} |\n",
            plain(name)
        )
    }
}

/// A name from a data file, without what could be markup.
fn plain(text: &str) -> String {
    text.replace(
        |character: char| !character.is_alphanumeric() && !" &:,./-_".contains(character),
        " ",
    )
}

impl Report {
    pub fn new(records: &[Record], provenance: Json) -> Self {
        let scores = |name: fn(&Record) -> Option<String>| {
            let mut groups = BTreeMap::<_, Vec<_>>::new();
            records
                .iter()
                .filter_map(|record| Some((name(record)?, record)))
                .for_each(|(name, record)| groups.entry(name).or_default().push(record));
            groups
                .iter()
                .map(|(name, group)| Score::new(name, group))
                .collect()
        };
        let usage = |arm: fn(&Record) -> &Arm| {
            let (arms, calls) = (
                || records.iter().map(arm),
                || records.iter().flat_map(|record| &arm(record).calls),
            );
            Usage {
                input_tokens: arms().map(|arm| arm.tokens[0]).sum(),
                output_tokens: arms().map(|arm| arm.tokens[1]).sum(),
                seconds: arms().map(|arm| arm.seconds).sum(),
                tool_calls: calls().count(),
                failed_tool_calls: calls().filter(|call| call.result.error.is_some()).count(),
            }
        };
        Self {
            format_version: FORMAT_VERSION,
            provenance,
            total: Score::new("all", &records.iter().collect::<Vec<_>>()),
            sets: scores(|record| Some(record.problem.set.clone())),
            subjects: scores(|Record { problem, .. }| {
                (!problem.subject.is_empty())
                    .then(|| format!("{}: {}", problem.set, problem.subject))
            }),
            bare: usage(|record| &record.bare),
            tools: usage(|record| &record.tools),
        }
    }

    pub fn markdown(&self) -> String {
        let head = "| problems | bare % | tools % | gain | 95% interval | provider failures |\n| --- | --: | --: | --: | --: | --: | --: |\n";
        let rows = |scores: &[Score]| scores.iter().map(Score::row).collect::<String>();
        let usage = |name: &str, usage: &Usage| {
            let Usage {
                input_tokens,
                output_tokens,
                seconds,
                tool_calls,
                failed_tool_calls,
            } = usage;
            format!(
                "| {name} | {input_tokens} | {output_tokens} | {seconds:.0} | {tool_calls} | {failed_tool_calls} |\n"
            )
        };
        let model = plain(
            self.provenance["setup"]["model"]
                .as_str()
                .unwrap_or_default(),
        );
        [
            format!("# {model}, bare and with tools\n"),
            format!("| set {head}{}{}", rows(&self.sets), self.total.row()),
            "An interval that holds 0 shows no gain. A problem on which the provider failed is left out of both arms.\n".into(),
            "![Accuracy by set](chart.svg)\n".into(),
            if self.subjects.is_empty() { String::new() } else { format!("| subject {head}{}", rows(&self.subjects)) },
            format!(
                "| arm | input tokens | output tokens | model seconds | tool calls | failed calls |\n| --- | --: | --: | --: | --: | --: |\n{}{}",
                usage("bare", &self.bare), usage("tools", &self.tools)
            ),
            if self.provenance["dirty"] == true { "**The checkout had uncommitted changes: do not quote this run.**\n".into() } else { String::new() },
            format!("```json\n{}\n```\n", self.provenance),
        ]
        .join("\n")
    }

    /// Two bars for each set.
    pub fn chart(&self) -> String {
        let height = 44 + 52 * self.sets.len();
        let mut svg = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{height}" font-family="sans-serif" font-size="13" fill="#303640"><rect width="640" height="{height}" fill="#fff"/><text x="100" y="22">Right answers, bare (grey) and with tools (blue)</text>"##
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
                    r#"<rect x="100" y="{y}" width="{width:.1}" height="18" fill="{colour}"/><text x="{:.1}" y="{}">{percent:.1}%</text>"#,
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
