//! The command line: its grammar, and which function each command calls.

use std::path::PathBuf;

use axiom_notebook::kernelspec;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use clap_complete::Shell;

use crate::settings::{self, Group, Settings};
use crate::{
    Outcome, admin, batch, bench, client_config, notebooks, one_shot, print, repl, servers,
};

/// A flag that takes no value.
pub fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .help(help)
        .action(ArgAction::SetTrue)
}

fn file(help: &'static str) -> Arg {
    Arg::new("file")
        .value_parser(value_parser!(PathBuf))
        .help(help)
}

const ABOUT: &str = "Exact mathematics: an answer is right, or it is not given. \
    With no command, serves MCP on stdio.";

const EXIT_CODES: &str =
    "Exit codes: 0 an answer, or the claim holds; 2 the claim is refuted; 1 anything else.";

fn command() -> Command {
    let name = if crate::is_axiom_math() {
        "axiom-math"
    } else {
        "axiom"
    };
    Command::new(name)
        .about(ABOUT)
        .after_help(EXIT_CODES)
        .arg(switch("version", "Print the version").short('V'))
        .args(settings::flags(Group::ALL).map(|flag| flag.hide(true)))
        .args_conflicts_with_subcommands(true)
        .subcommands(mathematics_commands())
        .subcommands(server_commands())
        .subcommands(notebook_commands())
        .subcommands(other_commands())
}

/// A subcommand, which builds its flags only if it is the one that runs.
fn with(name: &'static str, about: &'static str, flags: fn(Command) -> Command) -> Command {
    Command::new(name).about(about).defer(flags)
}

fn mathematics_commands() -> [Command; 5] {
    let limits = |it: Command| it.args(settings::flags(&[Group::Limits]));
    [
        with("compute", "Solve a problem", one_shot::flags),
        with("verify", "Prove or refute a claim", one_shot::flags),
        with("plot", "Draw functions, curves or data", one_shot::flags),
        with(
            "repl",
            "Work at a prompt that remembers definitions",
            limits,
        ),
        with("batch", "Answer JSON Lines on standard input", limits),
    ]
}

fn server_commands() -> [Command; 3] {
    [
        with("mcp", "Serve MCP on standard input and output", |it| {
            it.args(settings::flags(Group::STDIO))
        }),
        with("serve", "Serve MCP over HTTP for a team", |it| {
            it.args(settings::flags(Group::HTTP))
        }),
        with("admin", "Manage the team server's clients", admin::flags),
    ]
}

fn notebook_commands() -> [Command; 6] {
    let dry_run = |it: Command| it.arg(switch("dry-run", "Only say what would change"));
    [
        with("notebook", "Serve the live notebook page", |it| {
            it.arg(file("An .ipynb or .nb file to open"))
                .args(settings::flags(Group::STDIO))
        }),
        with("status", "Show the notebook server", |it| {
            it.args(settings::flags(&[Group::Notebooks]))
        }),
        with("doctor", "Check the notebook set-up", |it| {
            it.args(settings::flags(&[Group::Limits, Group::Notebooks]))
        }),
        with("install", "Register the Jupyter kernel", dry_run),
        with("uninstall", "Remove the Jupyter kernel", dry_run),
        with(kernelspec::SUBCOMMAND, "Run as a Jupyter kernel", |it| {
            it.arg(file("The connection file").required(true))
        })
        .hide(true),
    ]
}

fn other_commands() -> [Command; 3] {
    [
        with(
            "bench",
            "Measure what the tools add to a language model",
            bench::flags,
        ),
        with(
            "config",
            "Print the set-up for an MCP client",
            client_config::flags,
        ),
        with("completions", "Print completions for a shell", |it| {
            it.arg(
                Arg::new("shell")
                    .required(true)
                    .value_parser(value_parser!(Shell)),
            )
        }),
    ]
}

/// Reads the command line, and runs the command that it names.
pub fn run() -> Outcome {
    let matches = match command().try_get_matches() {
        Ok(matches) => matches,
        // clap would exit with 2, which here means "refuted".
        Err(error) => {
            return error
                .print()
                .map(|()| u8::from(error.use_stderr()))
                .or(Ok(1));
        }
    };
    let Some((name, matches)) = matches.subcommand() else {
        if matches.get_flag("version") {
            return print(concat!(env!("CARGO_PKG_VERSION"), "\n"));
        }
        return servers::by_transport(&Settings(&matches));
    };

    let settings = Settings(matches);
    match name {
        "repl" => repl::run(&settings),
        "batch" => batch::run(&settings),
        "mcp" => servers::stdio(&settings),
        "serve" => servers::http(&settings),
        "admin" => admin::run(matches),
        "notebook" => notebooks::page(&settings),
        "status" => notebooks::status(&settings),
        "doctor" => notebooks::doctor(&settings),
        "install" | "uninstall" => print(kernelspec::register(
            name == "install",
            matches.get_flag("dry-run"),
        )?),
        kernelspec::SUBCOMMAND => notebooks::kernel(&settings),
        "bench" => bench::run(&settings),
        "config" => client_config::run(matches),
        "completions" => completions(matches),
        tool => one_shot::run(tool, &settings),
    }
}

fn completions(matches: &ArgMatches) -> Outcome {
    let (mut command, mut script) = (command(), Vec::new());
    let shell = *matches.get_one::<Shell>("shell").expect("it is required");
    let name = command.get_name().to_owned();
    clap_complete::generate(shell, &mut command, name, &mut script);
    print(script)
}

#[test]
fn the_grammar_is_consistent() {
    command().debug_assert();
}
