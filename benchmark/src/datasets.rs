//! The problem sets: our own, and the public ones, from Hugging Face's row server or from files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::grader::last_box;
use crate::web::{agent, body_of, with_retries};
use crate::{read_rows, text_of};

const PAGE_ROWS: usize = 100;

/// Each set's name, and its size in a quick and in a full run.
const SIZES: [(&str, usize, usize); 7] = [
    ("gsm8k", 100, 1319),
    ("math-l3", 50, 635),
    ("math-l4", 50, 635),
    ("math-l5", 50, 635),
    ("olympiad", 50, 400),
    ("cas", 60, usize::MAX),
    ("custom", usize::MAX, usize::MAX),
];

const MATH_SUBJECTS: [&str; 7] = [
    "algebra",
    "counting_and_probability",
    "geometry",
    "intermediate_algebra",
    "number_theory",
    "prealgebra",
    "precalculus",
];

/// A question, with its reference answer in `gold`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    pub id: String,
    pub set: String,
    pub subject: String,
    pub question: String,
    pub gold: String,
}

/// Which problems to run, and where they come from.
pub struct Selection {
    /// The names of the sets. None means all, or with files, all that they hold.
    pub sets: Vec<String>,
    /// Files of problems, in place of the downloads.
    pub files: Vec<PathBuf>,
    /// Whether the sets have their full size.
    pub full: bool,
    /// The most problems of each set, in place of the usual number.
    pub limit: Option<usize>,
    /// The folder that keeps downloaded pages.
    pub cache: PathBuf,
    /// The address of the row server.
    pub source: String,
}

/// An answer as text. A list is one answer with several parts, and a list inside it is a tuple.
fn answer_text(answer: &Json) -> Option<String> {
    let Some(parts) = answer.as_array().filter(|parts| !parts.is_empty()) else {
        return text_of(answer);
    };
    let part = |part: &Json| match part {
        Json::Array(_) => Some(format!("({})", answer_text(part)?)),
        _ => text_of(part),
    };
    Some(
        parts
            .iter()
            .map(part)
            .collect::<Option<Vec<_>>>()?
            .join(", "),
    )
}

/// Tells a row's set by its fields. One that no public set takes, such as an easy one, is `custom`.
fn problem(row: &Json) -> Result<Problem, &'static str> {
    let field = |keys: &[&str]| {
        keys.iter()
            .find_map(|key| match row[key].as_array().map(Vec::as_slice) {
                Some([lone]) => text_of(lone),
                _ => text_of(&row[key]),
            })
    };
    let question = field(&["problem", "question"]).ok_or("it has no `problem` or `question`")?;
    let gold = answer_text(&row["answer"])
        .or_else(|| answer_text(&row["gold"]))
        .or_else(|| last_box(&field(&["solution"])?).map(Into::into))
        .ok_or("it has no `answer`, and no `solution` with a box")?;
    let level = field(&["level"])
        .map(|level| format!("math-l{}", level.trim_start_matches("Level ")))
        .filter(|set| SIZES.iter().any(|size| size.0 == set));

    let (set, gold) = match (gold.rsplit_once("####"), &level, row["difficulty"].as_f64()) {
        (Some((_, number)), ..) => ("gsm8k", number),
        (_, Some(level), _) => (level.as_str(), gold.as_str()),
        (_, _, Some(7.0..)) => ("olympiad", gold.as_str()),
        _ if row["set"] == "cas" => ("cas", gold.as_str()),
        _ => ("custom", gold.as_str()),
    };

    // Of several subjects, the first is the main one.
    let subject = ["subject", "type", "domain"]
        .iter()
        .find_map(|key| text_of(&row[key]).or_else(|| text_of(&row[key][0])))
        .unwrap_or_default();
    let subject = subject.split(" -> ").nth(1).unwrap_or(&subject).to_owned();
    Ok(Problem {
        id: String::new(),
        set: set.into(),
        subject,
        question,
        gold: gold.trim().into(),
    })
}

impl Selection {
    /// How many problems of a set are wanted.
    fn size(&self, set: &str) -> usize {
        let is_chosen = self.sets.is_empty() || self.sets.iter().any(|chosen| chosen == set);
        let usual = SIZES
            .iter()
            .find(|size| size.0 == set)
            .map_or(0, |size| if self.full { size.2 } else { size.1 });
        if is_chosen {
            self.limit.unwrap_or(usual)
        } else {
            0
        }
    }

    /// The first problems of each chosen set.
    pub(crate) fn load(&self) -> Result<Vec<Problem>, String> {
        let mut problems = Vec::new();
        for file in &self.files {
            for (index, row) in read_rows(file)?.iter().enumerate() {
                let locate = |cause| format!("{}: row {}: {cause}", file.display(), index + 1);
                problems.push(problem(row).map_err(locate)?);
            }
        }

        if self.files.is_empty() {
            problems.extend(self.download("openai/gsm8k", &["main"], &["gsm8k"])?);
            problems.extend(self.download(
                "EleutherAI/hendrycks_math",
                &MATH_SUBJECTS,
                &["math-l3", "math-l4", "math-l5"],
            )?);
            problems.extend(self.download("KbsdJames/Omni-MATH", &["default"], &["olympiad"])?);
        }
        if self.files.is_empty() || self.sets.iter().any(|set| set == "cas") {
            let rows = include_str!("../data/cas.jsonl")
                .lines()
                .map(|line| serde_json::from_str(line).expect("our own data is JSON"));
            problems.extend(rows.map(|row| problem(&row).expect("our own data is complete")));
        }

        let mut counts = BTreeMap::<String, usize>::new();
        problems.retain_mut(|problem| {
            let count = counts.entry(problem.set.clone()).or_default();
            *count += 1;
            problem.id = format!("{}-{count}", problem.set);
            *count <= self.size(&problem.set)
        });
        for (set, count) in counts.iter().filter(|_| !self.files.is_empty()) {
            let taken = self.size(set);
            if taken < *count {
                eprintln!(
                    "{set}: {taken} of {count} rows are used; \
                     the flags of the sets, --full and --limit choose them"
                );
            }
        }

        match self.sets.iter().find(|set| !counts.contains_key(*set)) {
            Some(set) => Err(format!("the data holds no problem of the set {set}")),
            None if problems.is_empty() => Err("the data holds no problem".into()),
            None => Ok(problems),
        }
    }

    /// Takes rows from the subjects in turn, so that a short run sees them all.
    fn download(
        &self,
        dataset: &str,
        subjects: &[&str],
        sets: &[&str],
    ) -> Result<Vec<Problem>, String> {
        let (mut problems, mut subjects, mut offset) =
            (Vec::<Problem>::new(), subjects.to_vec(), 0);
        let is_short = |problems: &[Problem], set: &str| {
            problems.iter().filter(|problem| problem.set == set).count() < self.size(set)
        };
        while !subjects.is_empty() && sets.iter().any(|set| is_short(&problems, set)) {
            let pages = subjects
                .iter()
                .map(|subject| self.page(dataset, subject, offset))
                .collect::<Result<Vec<_>, _>>()?;
            let rows = (0..PAGE_ROWS)
                .flat_map(|index| pages.iter().filter_map(move |page| page.get(index)));
            let read = rows.filter_map(|row| problem(&row["row"]).ok());
            problems.extend(read.filter(|problem| sets.contains(&problem.set.as_str())));
            subjects = subjects
                .into_iter()
                .zip(&pages)
                .filter(|(_, page)| page.len() == PAGE_ROWS)
                .map(|(subject, _)| subject)
                .collect();
            offset += PAGE_ROWS;
        }
        Ok(problems)
    }

    /// One page of rows, from the cache if it is there.
    fn page(&self, dataset: &str, subject: &str, offset: usize) -> Result<Vec<Json>, String> {
        let cached = self.cache.join(format!(
            "{}-{subject}-{offset}.json",
            dataset.replace('/', "-")
        ));
        if let Ok(rows) = read_rows(&cached) {
            return Ok(rows);
        }

        let url = format!(
            "{}/rows?dataset={dataset}&config={subject}&split=test\
             &offset={offset}&length={PAGE_ROWS}",
            self.source
        );
        let agent = agent()?;
        let page =
            with_retries(|| false, || body_of(agent.get(&url).call())).map_err(|trouble| {
                format!(
                    "could not download {dataset} ({}); give a file with --data",
                    trouble.message
                )
            })?;
        let rows = page["rows"]
            .as_array()
            .ok_or_else(|| format!("the reply for {dataset} has no rows"))?;

        let stored = std::fs::create_dir_all(&self.cache).and_then(|()| {
            axiom_common::files::replace(&cached, page["rows"].to_string().as_bytes())
        });
        stored.map_err(|error| format!("{}: {error}", cached.display()))?;
        Ok(rows.clone())
    }
}
