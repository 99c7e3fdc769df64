//! What works offline: grading a file of pairs, regrading a run, and sorting its failures.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use axiom_workers::Pool;

use crate::grader::{Grader, extract};
use crate::record::{FORMAT_VERSION, Record};
use crate::report::Score;
use crate::{Features, read_rows, text_of};

/// From a model or a data file, so it is kept to one line without control characters.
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

/// Takes a run's folder or its `details.jsonl`.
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
    let (grader, rows) = (
        Grader {
            pool,
            is_lenient: features.lenient_grader,
        },
        read_rows(path)?,
    );
    let (mut lines, mut misses) = (String::new(), [0, 0]);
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
        if grader.stage(&gold, &answer).await.is_some() != label {
            misses[usize::from(label)] += 1;
            let (id, verdict) = (
                text_of(&row["id"]).unwrap_or_else(|| (index + 1).to_string()),
                if label { "rejected" } else { "accepted" },
            );
            lines += &format!(
                "{} {verdict}: {}  against  {}\n",
                shown(&id),
                shown(&answer),
                shown(&gold)
            );
        }
    }
    if rows.is_empty() {
        return Err(format!("{} holds no pairs", path.display()));
    }
    let (total, agreed) = (rows.len(), rows.len() - misses[0] - misses[1]);
    let percent = 100.0 * agreed as f64 / total as f64;
    Ok(format!(
        "{lines}{} wrongly accepted, {} wrongly rejected\nAgreement on {agreed} of {total} pairs: {percent:.2}%\n",
        misses[0], misses[1]
    ))
}

/// Grades the stored replies again, and lists the verdicts that change. The files stay as they are.
pub async fn regrade(path: &Path, pool: Arc<Pool>, features: &Features) -> Result<String, String> {
    let (grader, before) = (
        Grader {
            pool,
            is_lenient: features.lenient_grader,
        },
        records(path)?,
    );
    let (mut lines, mut after) = (String::new(), before.clone());
    for Record {
        problem,
        bare,
        tools,
        ..
    } in &mut after
    {
        for (name, arm) in [("bare", bare), ("tools", tools)] {
            let was_correct = arm.correct;
            grader.mark(&problem.gold, arm).await;
            if arm.correct != was_correct {
                let (verdict, answer) = (
                    if arm.correct { "right" } else { "wrong" },
                    shown(arm.answer.as_deref().unwrap_or("no answer")),
                );
                lines += &format!(
                    "{} {name} is now {verdict}: {answer}  against  {}\n",
                    shown(&problem.id),
                    shown(&problem.gold)
                );
            }
        }
    }
    let [old, new] =
        [before, after].map(|records| Score::new("", &records.iter().collect::<Vec<_>>()));
    let changes = lines.lines().count();
    Ok(format!(
        "{lines}{changes} changed. Of {} problems, bare: {:.1}% → {:.1}%; tools: {:.1}% → {:.1}%\n",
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
    match () {
        () if arm.calls.is_empty() => "no call",
        () if results.is_empty() => "empty result",
        () => "wrong",
    }
}

/// The regressions by cause, and the failed tool calls by error code.
pub async fn analyze(path: &Path, pool: Arc<Pool>) -> Result<String, String> {
    let (lenient, records) = (
        Grader {
            pool,
            is_lenient: true,
        },
        records(path)?,
    );
    let (mut regressions, mut failures) =
        (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for record in &records {
        let (id, answer) = (
            &record.problem.id,
            record.tools.answer.as_deref().unwrap_or("no answer"),
        );
        if record.is_paired() && record.bare.correct && !record.tools.correct {
            let line = format!(
                "{}: {}  against  {}",
                shown(id),
                shown(answer),
                shown(&record.problem.gold)
            );
            regressions
                .entry(cause(record, &lenient).await)
                .or_default()
                .push(line);
        }
        for (call, code) in record
            .tools
            .calls
            .iter()
            .filter_map(|call| Some((call, call.result.error.as_deref()?)))
        {
            let line = format!(
                "{}: {} {} → {}",
                shown(id),
                shown(&call.tool),
                shown(&call.arguments.to_string()),
                shown(&call.result.text)
            );
            failures.entry(code).or_default().push(line);
        }
    }
    let section = |title: &str, groups: BTreeMap<&str, Vec<String>>| {
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_key(|(_, lines)| std::cmp::Reverse(lines.len()));
        let total: usize = groups.iter().map(|(_, lines)| lines.len()).sum();
        let group = |(name, lines): &(&str, Vec<String>)| {
            format!(
                "  {}: {}\n    {}\n",
                shown(name),
                lines.len(),
                lines.join("\n    ")
            )
        };
        format!(
            "{title}: {total}\n{}",
            groups.iter().map(group).collect::<String>()
        )
    };
    Ok(section("Right only without tools", regressions) + &section("Failed tool calls", failures))
}
