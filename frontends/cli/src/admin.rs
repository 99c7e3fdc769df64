//! `axiom admin`: edits the client file. Running servers notice within their reload time.

use axiom_http::admin::{Action, apply};
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::{Map, Value as Json};

use crate::commands::switch;
use crate::settings::Settings;
use crate::{Outcome, print, servers};

/// Adds the flags of this command.
pub fn flags(command: Command) -> Command {
    let named = |name: &'static str, about: &'static str| {
        Command::new(name)
            .about(about)
            .arg(Arg::new("name").required(true))
    };
    let settings = [
        Arg::new("networks")
            .long("network")
            .action(ArgAction::Append)
            .value_delimiter(',')
            .help("An address or CIDR block that it must come from, or none"),
        Arg::new("expires_at")
            .long("expires")
            .help("A date, a time such as 2030-01-31T12:00:00Z, or none"),
        Arg::new("max_concurrent")
            .long("max-concurrent")
            .help("Its own limit of calls under way, or none"),
    ];

    command
        .subcommand_required(true)
        .arg(
            Arg::new("clients-file")
                .long("file")
                .alias("clients-file")
                .global(true)
                .help("The client file [env: AXIOM_CLIENTS_FILE]"),
        )
        .arg(
            Arg::new("audit-file")
                .long("audit-file")
                .global(true)
                .help("The audit log [env: AXIOM_AUDIT_FILE]"),
        )
        .subcommands([
            named("create", "Add a client, and print its token once")
                .args(settings.clone())
                .arg(switch("no-token", "Know it by its networks alone")),
            Command::new("list").about("List the clients"),
            named("show", "Show a client"),
            named("update", "Change a client's settings").args(settings),
            named("enable", "Let a client in again"),
            named("disable", "Keep a client out"),
            named("rotate", "Replace a client's token"),
            named("delete", "Remove a client"),
        ])
}

/// The settings that the flags change. `none` clears one.
fn changes(matches: &ArgMatches) -> Map<String, Json> {
    let change = |key: &str| {
        let values: Vec<&str> = matches
            .get_many::<String>(key)?
            .map(|value| value.trim())
            .collect();
        let value = match (key, values.as_slice()) {
            (_, ["none" | ""]) => Json::Null,
            ("networks", _) => values.into(),
            _ => values[0]
                .parse::<u64>()
                .map_or_else(|_| values[0].into(), Json::from),
        };
        Some((key.to_owned(), value))
    };
    ["networks", "expires_at", "max_concurrent"]
        .into_iter()
        .filter_map(change)
        .collect()
}

/// Carries out one subcommand, and prints its outcome as JSON.
pub fn run(matches: &ArgMatches) -> Outcome {
    let (verb, matches) = matches.subcommand().expect("it is required");
    let file = servers::client_file(&Settings(matches))
        .ok_or("name the client file with --file or AXIOM_CLIENTS_FILE")?;
    let name = matches
        .try_get_one::<String>("name")
        .ok()
        .flatten()
        .cloned()
        .unwrap_or_default();

    let action = match verb {
        "create" => {
            let mut settings = changes(matches);
            settings.insert("token".into(), (!matches.get_flag("no-token")).into());
            Action::Create(name, settings)
        }
        "update" => Action::Update(name, changes(matches)),
        "enable" | "disable" => Action::Update(
            name,
            Map::from_iter([("enabled".into(), (verb == "enable").into())]),
        ),
        "show" => Action::Show(name),
        "rotate" => Action::Rotate(name),
        "delete" => Action::Delete(name),
        _ => Action::List,
    };

    let actor = format!(
        "cli:{}",
        std::env::var("USER").unwrap_or_else(|_| "unknown".into())
    );
    let reply = apply(&file, &actor, action).map_err(|refusal| refusal.message)?;
    for warning in file.warnings() {
        eprintln!("Warning: {warning}");
    }
    if reply.get("token").is_some() {
        eprintln!("The token is shown only this once.");
    }
    print(format!("{reply:#}\n"))
}
