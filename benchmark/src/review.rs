//! What works offline: grading a file of pairs, regrading a run, and sorting its failures.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use axiom_workers::Pool;

use crate::grader::{Grader, extract};
use crate::record::{FORMAT_VERSION, Record};
use crate::report::Score;
use crate::{Features, read_rows, text_of};

/// Text from a model or a data file, cut to one short line without control characters.
fn shown(text: &str) -> String {
    text.chars()
        .take(120)
        .map(|character| {
            if character.is_control() {
                ' '
            } else {
                character
            }
        })
        .collect()
}

fn against(answer: Option<&str>, gold: &str) -> String {
    format!(
        "{}  against  {}",
        shown(answer.unwrap_or("no answer")),
        shown(gold)
    )
}

/// The records of a run, given its folder or its `details.jsonl`.
fn records(path: &Path) -> Result<Vec<Record>, String> {
    let path = if path.is_dir() {
        path.join("details.jsonl")
    } else {
        path.into()
    };
    let read = |(index, row): (usize, serde_json::Value)| {
        let record = if row["format_version"] == FORMAT_VERSION {
            serde_json::from_value(row).map_err(|error| error.to_string())
        } else {
            Err(format!(
                "it is not a record of format version {FORMAT_VERSION}"
            ))
        };
        record.map_err(|cause| format!("{}: row {}: {cause}", path.display(), index + 1))
    };
    read_rows(&path)?
        .into_iter()
        .enumerate()
        .map(read)
        .collect()
}

/// Each row has `gold`, `answer` and `equivalent`. Lists the disagreements, and then the agreement.
pub async fn grade_pairs(
    path: &Path,
    pool: Arc<Pool>,
    features: &Features,
) -> Result<String, String> {
    let grader = Grader {
        pool,
        is_lenient: features.lenient_grader,
    };
    let rows = read_rows(path)?;
    if rows.is_empty() {
        return Err(format!("{} holds no pairs", path.display()));
    }

    let mut lines = String::new();
    let (mut accepted, mut rejected) = (0, 0);
    for (index, row) in rows.iter().enumerate() {
        let (Some(gold), Some(answer), Some(label)) = (
            text_of(&row["gold"]),
            text_of(&row["answer"]),
            row["equivalent"].as_bool(),
        ) else {
            return Err(format!(
                "{}: row {} needs `gold`, `answer`, and `equivalent` as true or false",
                path.display(),
                index + 1
            ));
        };
        if grader.stage(&gold, &answer).await.is_some() == label {
            continue;
        }

        let (verdict, count) = if label {
            ("rejected", &mut rejected)
        } else {
            ("accepted", &mut accepted)
        };
        *count += 1;
        let id = text_of(&row["id"]).unwrap_or_else(|| (index + 1).to_string());
        lines += &format!(
            "{} {verdict}: {}\n",
            shown(&id),
            against(Some(&answer), &gold)
        );
    }

    let (total, agreed) = (rows.len(), rows.len() - accepted - rejected);
    let percent = 100.0 * agreed as f64 / total as f64;
    Ok(format!(
        "{lines}{accepted} wrongly accepted, {rejected} wrongly rejected\n\
         Agreement on {agreed} of {total} pairs: {percent:.2}%\n"
    ))
}

/// Grades the stored replies again, and lists the verdicts that change. The files stay as they are.
pub async fn regrade(path: &Path, pool: Arc<Pool>, features: &Features) -> Result<String, String> {
    let grader = Grader {
        pool,
        is_lenient: features.lenient_grader,
    };
    let before = records(path)?;
    let (mut lines, mut after) = (String::new(), before.clone());

    for Record {
        problem,
        bare,
        tools,
        python,
        ..
    } in &mut after
    {
        let arms = [("bare", bare), ("tools", tools)].into_iter();
        for (name, arm) in arms.chain(python.as_mut().map(|arm| ("python", arm))) {
            if arm.unfinished.is_some() {
                continue;
            }
            let was_correct = arm.correct;
            grader.mark(&problem.gold, arm).await;
            if arm.correct != was_correct {
                let verdict = if arm.correct { "right" } else { "wrong" };
                let pair = against(arm.answer.as_deref(), &problem.gold);
                lines += &format!("{} {name} is now {verdict}: {pair}\n", shown(&problem.id));
            }
        }
    }

    let [old, new] =
        [before, after].map(|records| Score::new("", &records.iter().collect::<Vec<_>>()));
    let changes = lines.lines().count();
    let python = match (old.python, new.python) {
        (Some(old), Some(new)) => format!("; python: {old:.1}% → {new:.1}%"),
        _ => String::new(),
    };
    Ok(format!(
        "{lines}{changes} changed. Of {} problems, \
         bare: {:.1}% → {:.1}%; tools: {:.1}% → {:.1}%{python}\n",
        new.problems, old.bare, new.bare, old.tools, new.tools
    ))
}

/// Why a problem was right only without tools.
async fn cause(record: &Record, lenient: &Grader) -> &'static str {
    let (arm, gold) = (&record.tools, &record.problem.gold);
    let results: Vec<_> = arm
        .calls
        .iter()
        .map(|call| &call.result)
        .filter(|result| result.error.is_none() && !result.text.trim().is_empty())
        .collect();
    if lenient
        .stage(gold, arm.answer.as_deref().unwrap_or_default())
        .await
        .is_some()
    {
        return "grader mismatch";
    }

    for result in &results {
        let first_line = result
            .text
            .lines()
            .find(|line| !line.starts_with('['))
            .unwrap_or_default();
        for value in [
            first_line.trim_start_matches("Result: ").to_owned(),
            extract(&result.text).unwrap_or_default(),
        ] {
            if lenient.stage(gold, &value).await.is_some() {
                return "answer in the tool output, but lost";
            }
        }
    }

    if arm.calls.is_empty() {
        "no call"
    } else if results.is_empty() {
        "empty result"
    } else {
        "wrong"
    }
}

/// The regressions by cause, and the failed tool calls by error code.
pub async fn analyze(path: &Path, pool: Arc<Pool>) -> Result<String, String> {
    let lenient = Grader {
        pool,
        is_lenient: true,
    };
    let records = records(path)?;
    let (mut regressions, mut failures) =
        (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());

    for record in &records {
        let id = shown(&record.problem.id);
        if record.is_paired() && record.bare.correct && !record.tools.correct {
            let pair = against(record.tools.answer.as_deref(), &record.problem.gold);
            let cause = cause(record, &lenient).await;
            regressions
                .entry(cause)
                .or_default()
                .push(format!("{id}: {pair}"));
        }
        for call in &record.tools.calls {
            let Some(code) = call.result.error.as_deref() else {
                continue;
            };
            let [tool, arguments, result] =
                [&call.tool, &call.arguments.to_string(), &call.result.text]
                    .map(|text| shown(text));
            let line = format!("{id}: {tool} {arguments} → {result}");
            failures.entry(code).or_default().push(line);
        }
    }
    Ok(section("Right only without tools", regressions) + &section("Failed tool calls", failures))
}

/// Groups of lines under a title, the largest group first.
fn section(title: &str, groups: BTreeMap<&str, Vec<String>>) -> String {
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, lines)| std::cmp::Reverse(lines.len()));
    let total: usize = groups.iter().map(|(_, lines)| lines.len()).sum();

    let mut text = format!("{title}: {total}\n");
    for (name, lines) in groups {
        text += &format!(
            "  {}: {}\n    {}\n",
            shown(name),
            lines.len(),
            lines.join("\n    ")
        );
    }
    text
}
