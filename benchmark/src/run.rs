//! A whole run: the problems, several at a time, and then the reports.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use axiom_api::dispatch::ToolSet;
use axiom_common::crypto::digest;
use axiom_common::files::replace;
use axiom_workers::Pool;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value as Json, json};
use tokio::sync::Semaphore;

use crate::conversation::Examiner;
use crate::datasets::Problem;
use crate::grader::Grader;
use crate::journal::Journal;
use crate::record::{FORMAT_VERSION, Record};
use crate::toolbox::Toolbox;
use crate::{Features, Provider, Selection, report};

/// Everything that describes a run.
pub struct Plan {
    pub selection: Selection,
    pub provider: Provider,
    pub features: Features,
    pub tool_sets: Vec<ToolSet>,
    /// The command of an MCP server whose tools stand in for ours.
    pub server_command: Option<String>,
    pub max_tokens: u32,
    pub concurrency: usize,
    /// The folder of the run. If it has none, the set-up names one, so the same command resumes the
    /// same run.
    pub folder: Option<PathBuf>,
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

/// Carries out a plan. Returns the Markdown report, and whether every problem got both its replies.
pub async fn run(plan: Plan, pool: Arc<Pool>) -> Result<(String, bool), String> {
    let Plan {
        selection,
        provider,
        features,
        max_tokens,
        ..
    } = plan;
    let problems = selection.load()?;
    let toolbox = match &plan.server_command {
        Some(command) => Toolbox::server(command).await?,
        None => Toolbox::own(pool.clone(), &plan.tool_sets, features.brief_tool_output),
    };

    let tool_names: Json = toolbox
        .definitions
        .iter()
        .map(|tool| tool.name.as_str())
        .collect();
    let setup = json!({
        "provider": provider.name,
        "model": provider.model,
        "max_tokens": max_tokens,
        "tools": tool_names,
        // A command may hold a secret, so only its digest is stored.
        "server": plan.server_command.as_ref().map(|command| digest(command)[..12].to_owned()),
        "brief_tool_output": features.brief_tool_output,
        "voting": features.voting,
    });
    let folder = plan
        .folder
        .unwrap_or_else(|| default_folder(&provider, &setup));
    std::fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let journal = Journal::open(&folder.join("journal.jsonl"), &setup)?;

    let grader = Grader {
        pool,
        is_lenient: features.lenient_grader,
    };
    let examiner = Arc::new(Examiner {
        provider,
        toolbox,
        grader,
        journal,
        max_tokens,
        voting: features.voting,
        stop: Default::default(),
    });
    eprintln!("{} problems, into {}", problems.len(), folder.display());
    tokio::spawn(stop_on_interrupt(examiner.clone()));
    let records = examine_all(&examiner, problems, plan.concurrency).await;
    if let Some(reason) = examiner.stop.get() {
        return Err(format!(
            "the run stopped: {reason}. \
             Every reply so far is kept; the same command goes on from here"
        ));
    }

    let (commit, dirty) = checkout().unzip();
    let provenance = json!({
        "setup": setup,
        "features": features,
        "version": env!("CARGO_PKG_VERSION"),
        "commit": commit,
        "dirty": dirty,
        "temperature_refused": examiner.provider.refuses_temperature.load(Ordering::Relaxed),
        "finished_at": jiff::Timestamp::now(),
    });
    let markdown = write_reports(&folder, &records, provenance)?;
    Ok((markdown, records.iter().all(Record::is_paired)))
}

fn default_folder(provider: &Provider, setup: &Json) -> PathBuf {
    let is_unsafe = |character: char| !character.is_ascii_alphanumeric() && character != '.';
    let model = provider.model.replace(is_unsafe, "-");
    let hash = &digest(setup.to_string())[..6];
    format!("bench-results/{}-{model}-{hash}", provider.name).into()
}

/// Runs both arms of every problem, `concurrency` problems at a time. The records keep their order.
async fn examine_all(
    examiner: &Arc<Examiner>,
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
        tasks.spawn(async move {
            let bare = examiner.arm(&problem, false).await;
            let tools = examiner.arm(&problem, true).await;
            progress.inc(1);
            drop(permit);
            let record = Record {
                format_version: FORMAT_VERSION,
                problem,
                bare,
                tools,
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
