//! A whole run: the problems, several at a time, and then the reports.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use axiom_api::dispatch::{Replies, ToolSet};
use axiom_common::crypto::digest;
use axiom_common::files::replace;
use axiom_workers::Pool;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value as Json, json};
use tokio::sync::Semaphore;

use crate::conversation::{Condition, Examiner};
use crate::datasets::Problem;
use crate::grader::Grader;
use crate::journal::Journal;
use crate::record::{FORMAT_VERSION, Record};
use crate::toolbox::Toolbox;
use crate::{Features, Provider, Sandbox, Selection, report};

/// The tokens of one reply. A model's thinking counts towards them.
const USUAL_MAX_TOKENS: u32 = 16_384;

/// An earlier default. A run that was begun with it goes on with it.
const FORMER_MAX_TOKENS: u32 = 4096;

const JOURNAL: &str = "journal.jsonl";

/// Everything that describes a run.
pub struct Plan {
    pub selection: Selection,
    pub provider: Provider,
    pub features: Features,
    pub tool_sets: Vec<ToolSet>,
    pub replies: Replies,
    /// The command of an MCP server whose tools stand in for ours.
    pub server_command: Option<String>,
    /// The sandbox of a third arm.
    pub python: Option<Sandbox>,
    pub max_tokens: Option<u32>,
    pub concurrency: usize,
    /// The folder of the run. If it has none, the set-up names one, so the same command resumes the
    /// same run.
    pub folder: Option<PathBuf>,
}

/// The arms of a run.
struct Conditions {
    bare: Condition,
    tools: Condition,
    python: Option<Condition>,
}

/// The commit of the checkout that holds this binary, if one does, and whether that has changes.
fn checkout() -> Option<(String, bool)> {
    let program = std::env::current_exe().ok()?;
    let root = program
        .ancestors()
        .find(|folder| folder.join("benchmark/data/cas.jsonl").is_file())?;
    let git = |arguments: &[&str]| {
        let done = std::process::Command::new("git")
            .current_dir(root)
            .args(arguments)
            .output()
            .ok()?;
        done.status
            .success()
            .then(|| String::from_utf8_lossy(&done.stdout).trim().to_owned())
    };
    Some((
        git(&["rev-parse", "HEAD"])?,
        !git(&["status", "--porcelain", "--untracked-files=no"])?.is_empty(),
    ))
}

/// Carries out a plan. Returns the Markdown report, and the first failure of the provider.
pub async fn run(plan: Plan, pool: Arc<Pool>) -> Result<(String, Option<String>), String> {
    let problems = plan.selection.load()?;
    let conditions = Conditions::start(&plan, &pool).await?;
    let python = conditions.python.as_ref().map(|arm| arm.name.clone());

    let place = |max_tokens: u32| {
        let setup = setup(&plan, &conditions.tools, max_tokens);
        let folder = plan.folder.clone();
        (
            folder.unwrap_or_else(|| default_folder(&plan.provider, &setup)),
            setup,
        )
    };
    let max_tokens = plan.max_tokens.unwrap_or_else(|| {
        let (folder, setup) = place(FORMER_MAX_TOKENS);
        if Journal::exists(&folder.join(JOURNAL), &setup) {
            FORMER_MAX_TOKENS
        } else {
            USUAL_MAX_TOKENS
        }
    });
    let (folder, setup) = place(max_tokens);
    std::fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let journal = Journal::open(&folder.join(JOURNAL), &setup)?;

    let Plan {
        provider, features, ..
    } = plan;
    let grader = Grader {
        pool,
        is_lenient: features.lenient_grader,
    };
    let examiner = Arc::new(Examiner {
        provider,
        grader,
        journal,
        max_tokens,
        voting: features.voting,
        stop: Default::default(),
    });
    eprintln!("{} problems, into {}", problems.len(), folder.display());
    tokio::spawn(stop_on_interrupt(examiner.clone()));
    let records = examine_all(&examiner, conditions.into(), problems, plan.concurrency).await;
    if let Some(reason) = examiner.stop.get() {
        return Err(format!(
            "the run stopped: {reason}. \
             Every reply so far is kept; the same command goes on from here"
        ));
    }

    let (commit, dirty) = checkout().unzip();
    let provenance = json!({
        "setup": setup,
        "python": python,
        "features": features,
        "version": env!("CARGO_PKG_VERSION"),
        "commit": commit,
        "dirty": dirty,
        "temperature_refused": examiner.provider.refuses_temperature.load(Ordering::Relaxed),
        "finished_at": jiff::Timestamp::now(),
    });
    let markdown = write_reports(&folder, &records, provenance)?;
    let failure = records.iter().find_map(Record::failure);
    Ok((markdown, failure.map(Into::into)))
}

impl Conditions {
    /// Starts the tools, so that a command that does not work is found before anything is paid.
    async fn start(plan: &Plan, pool: &Arc<Pool>) -> Result<Self, String> {
        let is_brief = plan.features.brief_tool_output;
        let toolbox = match &plan.server_command {
            Some(command) => Toolbox::server(command).await?,
            None => Toolbox::own(pool.clone(), &plan.tool_sets, plan.replies, is_brief),
        };

        // The sandbox is in the name of its arm and not in the set-up, so a run can gain this arm,
        // or change it, and pay for no other.
        let python = match &plan.python {
            Some(sandbox) => Some(Condition {
                name: format!(
                    "python-{}-{:?}",
                    short_digest(&sandbox.command),
                    sandbox.time
                ),
                toolbox: Some(Toolbox::python(sandbox.clone()).await?),
            }),
            None => None,
        };
        Ok(Self {
            bare: Condition {
                name: "bare".into(),
                toolbox: None,
            },
            tools: Condition {
                name: "tools".into(),
                toolbox: Some(toolbox),
            },
            python,
        })
    }
}

/// A command may hold a secret, so only this is stored of it.
fn short_digest(command: &str) -> String {
    digest(command)[..12].to_owned()
}

/// All that the replies of the bare arm and of the arm with tools depend on.
fn setup(plan: &Plan, tools: &Condition, max_tokens: u32) -> Json {
    let definitions = tools
        .toolbox
        .iter()
        .flat_map(|toolbox| &toolbox.definitions);
    let tool_names: Json = definitions.map(|tool| tool.name.as_str()).collect();
    let mut setup = json!({
        "provider": plan.provider.name,
        "model": plan.provider.model,
        "max_tokens": max_tokens,
        "tools": tool_names,
        "server": plan.server_command.as_deref().map(short_digest),
        "brief_tool_output": plan.features.brief_tool_output,
        "voting": plan.features.voting,
    });
    // Without the key, the set-up is that of a journal from before there was this setting.
    if plan.replies == Replies::Compact && plan.server_command.is_none() {
        setup["replies"] = "compact".into();
    }
    setup
}

fn default_folder(provider: &Provider, setup: &Json) -> PathBuf {
    let is_unsafe = |character: char| !character.is_ascii_alphanumeric() && character != '.';
    let model = provider.model.replace(is_unsafe, "-");
    let hash = &digest(setup.to_string())[..6];
    format!("bench-results/{}-{model}-{hash}", provider.name).into()
}

/// Runs each arm of every problem, `concurrency` problems at a time. The records keep their order.
async fn examine_all(
    examiner: &Arc<Examiner>,
    conditions: Arc<Conditions>,
    problems: Vec<Problem>,
    concurrency: usize,
) -> Vec<Record> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} problems, {eta} left")
        .expect("the template is valid");
    let progress = ProgressBar::new(problems.len() as u64).with_style(style);
    let permits = Arc::new(Semaphore::new(concurrency));

    let mut tasks = tokio::task::JoinSet::new();
    for (index, problem) in problems.into_iter().enumerate() {
        let permit = permits.clone().acquire_owned().await;
        let (examiner, progress) = (examiner.clone(), progress.clone());
        let conditions = conditions.clone();
        tasks.spawn(async move {
            let bare = examiner.arm(&problem, &conditions.bare).await;
            let tools = examiner.arm(&problem, &conditions.tools).await;
            let python = match &conditions.python {
                Some(condition) => Some(examiner.arm(&problem, condition).await),
                None => None,
            };
            progress.inc(1);
            drop(permit);
            let record = Record {
                format_version: FORMAT_VERSION,
                problem,
                bare,
                tools,
                python,
            };
            (index, record)
        });
    }

    let mut records = tasks.join_all().await;
    progress.finish_and_clear();
    records.sort_by_key(|(index, _)| *index);
    records.into_iter().map(|(_, record)| record).collect()
}

async fn stop_on_interrupt(examiner: Arc<Examiner>) {
    if tokio::signal::ctrl_c().await.is_ok() {
        examiner.stop.get_or_init(|| "it was interrupted".into());
        eprintln!("\nWaiting for the replies that are under way. Ctrl-C again gives them up.");
        let _ = tokio::signal::ctrl_c().await;
        std::process::exit(1);
    }
}

fn write_reports(folder: &Path, records: &[Record], provenance: Json) -> Result<String, String> {
    let report = report::Report::new(records, provenance);
    let details: String = records
        .iter()
        .map(|record| format!("{}\n", json!(record)))
        .collect();
    let files = [
        ("details.jsonl", details),
        ("report.json", format!("{:#}\n", json!(report))),
        ("report.md", report.markdown()),
        ("chart.svg", report.chart()),
    ];
    for (name, contents) in files {
        replace(&folder.join(name), contents.as_bytes())
            .map_err(|error| format!("{name}: {error}"))?;
    }
    Ok(report.markdown())
}
