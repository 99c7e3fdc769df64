//! `axiom bench`: the flags of the benchmark runner.

use std::path::PathBuf;
use std::time::Duration;

use axiom_benchmark::{Features, PROVIDERS, Plan, Provider, Sandbox, Selection};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use crate::commands::switch;
use crate::settings::{self, Group, Settings};
use crate::{Outcome, block_on, print, servers};

const SETS: [(&str, &str); 6] = [
    ("gsm8k", "Grade-school word problems"),
    ("math-l3", "MATH, level 3"),
    ("math-l4", "MATH, level 4"),
    ("math-l5", "MATH, level 5"),
    ("olympiad", "Omni-MATH, difficulty 7 and up"),
    ("cas", "Our own calculus, ODE and matrix problems"),
];

fn option(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help)
}

fn count(name: &'static str, help: &'static str) -> Arg {
    option(name, help).value_parser(value_parser!(u32).range(1..))
}

/// The flags that choose the problems.
fn selection_flags() -> [Arg; 5] {
    let data = "Read problems from this JSON Lines file; nothing is downloaded";
    [
        switch("math", "MATH, levels 3 to 5"),
        switch("full", "The whole sets, not their first 50 to 100 problems"),
        switch("quick", "The default size")
            .conflicts_with("full")
            .hide(true),
        count("limit", "The most problems of each set"),
        option("data", data)
            .action(ArgAction::Append)
            .value_parser(value_parser!(PathBuf)),
    ]
}

/// The flags that choose the model, its tools and how it is run.
fn run_flags() -> [Arg; 9] {
    let provider = "Its key is in NAME_API_KEY, and NAME_BASE_URL moves it";
    let server = "The command of an MCP server to measure in place of ours [env: MCP_SERVER_CMD]";
    let python =
        "Add an arm with Python: the command of a sandbox that runs a script from standard input";
    [
        option("provider", provider)
            .value_parser(PROVIDERS.map(|row| row[0]))
            .default_value("anthropic"),
        option("model", "The model, if not the provider's usual one"),
        option("server", server),
        option("python", python),
        count("python-seconds", "Time for one script").default_value("30"),
        option("features", "Ablations")
            .value_delimiter(',')
            .value_parser(["grader-v3", "output-hygiene", "self-consistency"])
            .action(ArgAction::Append)
            .global(true),
        count(
            "max-tokens",
            "Tokens of one reply, with its thinking [default: 16384]",
        ),
        count("concurrency", "Problems at a time").default_value("4"),
        option("out", "The folder of the run; the same folder resumes it")
            .value_parser(value_parser!(PathBuf)),
    ]
}

/// Adds the flags of this command.
pub fn flags(command: Command) -> Command {
    let review = |name, about| {
        Command::new(name).about(about).arg(
            Arg::new("file")
                .required(true)
                .value_parser(value_parser!(PathBuf)),
        )
    };

    command
        .args(SETS.map(|(name, help)| switch(name, help)))
        .args(selection_flags())
        .args(run_flags())
        .args(
            settings::flags(&[Group::Limits, Group::Serving])
                .map(|flag| flag.hide_short_help(true)),
        )
        .subcommands([
            review("grade", "Score the grader on a file of labelled pairs"),
            review("regrade", "Grade a run's stored replies again"),
            review(
                "analyze",
                "Sort a run's regressions, and list its failed tool calls",
            ),
        ])
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .filter(|value| !value.trim().is_empty())
}

/// The number of samples that vote, and their temperature.
fn voting() -> Result<(usize, f64), &'static str> {
    let samples = variable("AXIOM_SC_N").map_or(Ok(3), |text| text.trim().parse());
    let Ok(samples @ 1..=100) = samples else {
        return Err("AXIOM_SC_N must be from 1 to 100");
    };
    let temperature = variable("AXIOM_SC_TEMP").map_or(Ok(0.7), |text| text.trim().parse());
    let Ok(temperature @ 0.0..=2.0) = temperature else {
        return Err("AXIOM_SC_TEMP must be from 0 to 2");
    };
    Ok((samples, temperature))
}

fn features(matches: &ArgMatches) -> Result<Features, String> {
    let has = |name: &str| {
        matches
            .get_many::<String>("features")
            .into_iter()
            .flatten()
            .any(|feature| feature == name)
    };
    let voting = has("self-consistency").then(voting).transpose()?;
    Ok(Features {
        lenient_grader: has("grader-v3"),
        brief_tool_output: has("output-hygiene"),
        voting,
    })
}

fn selection(matches: &ArgMatches) -> Selection {
    let is_chosen =
        |set: &&str| matches.get_flag(set) || matches.get_flag("math") && set.starts_with("math");
    let sets = SETS.iter().map(|set| set.0).filter(is_chosen);
    let files = matches.get_many::<PathBuf>("data").into_iter().flatten();
    let cache = variable("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".cache"));

    Selection {
        sets: sets.map(Into::into).collect(),
        files: files.cloned().collect(),
        full: matches.get_flag("full"),
        limit: matches.get_one::<u32>("limit").map(|limit| *limit as usize),
        cache: cache.join("axiom/datasets"),
        source: variable("AXIOM_DATASETS_URL")
            .unwrap_or_else(|| "https://datasets-server.huggingface.co".into()),
    }
}

fn plan(settings: &Settings) -> Result<Plan, String> {
    let matches = settings.0;
    let text = |name: &str| matches.get_one::<String>(name).map(String::as_str);
    let count = |name: &str| matches.get_one::<u32>(name).copied();
    Ok(Plan {
        selection: selection(matches),
        provider: Provider::from_environment(text("provider").unwrap_or_default(), text("model"))?,
        features: features(matches)?,
        tool_sets: settings.tool_sets()?,
        replies: settings.replies()?,
        server_command: text("server")
            .map(Into::into)
            .or_else(|| variable("MCP_SERVER_CMD")),
        python: text("python").map(|command| Sandbox {
            command: command.into(),
            time: Duration::from_secs(count("python-seconds").unwrap_or_default().into()),
        }),
        max_tokens: count("max-tokens"),
        concurrency: count("concurrency").unwrap_or(1).min(256) as usize,
        folder: matches.get_one::<PathBuf>("out").cloned(),
    })
}

/// Runs the benchmark, or one of the subcommands that review a run.
pub fn run(settings: &Settings) -> Outcome {
    let pool = servers::pool(settings)?;
    block_on(async {
        let Some((verb, matches)) = settings.0.subcommand() else {
            let (report, failure) = axiom_benchmark::run(plan(settings)?, pool).await?;
            print(report)?;
            return failure.map_or(Ok(0), |cause| {
                Err(format!(
                    "the provider failed on some problems, first with {cause:?}; \
                     the same command tries those again"
                ))
            });
        };
        let file = matches.get_one::<PathBuf>("file").expect("it is required");
        print(match verb {
            "grade" => axiom_benchmark::grade_pairs(file, pool, &features(matches)?).await?,
            "regrade" => axiom_benchmark::regrade(file, pool, &features(matches)?).await?,
            _ => axiom_benchmark::analyze(file, pool).await?,
        })
    })
}
