//! `axiom config CLIENT`: prints what to put in an MCP client's settings. It changes no file.

use clap::{Arg, ArgMatches, Command};
use serde_json::{Value as Json, json};

use crate::settings::Settings;
use crate::{Outcome, print};

/// Each client, and where its settings are.
const CLIENTS: &[(&str, &str)] = &[
    ("claude-desktop", "claude_desktop_config.json"),
    ("claude-code", ".mcp.json in the project"),
    ("cursor", "~/.cursor/mcp.json"),
    ("cline", "cline_mcp_settings.json"),
    ("codex", "~/.codex/config.toml"),
    ("opencode", "opencode.json"),
];

/// Adds the flags of this command.
pub fn flags(command: Command) -> Command {
    command.args([
        Arg::new("client")
            .required(true)
            .value_parser(CLIENTS.iter().map(|client| client.0).collect::<Vec<_>>()),
        Arg::new("url")
            .long("url")
            .help("Use the team server at this address, with a bearer token"),
        Arg::new("tools")
            .long("tools")
            .conflicts_with("url")
            .help("The tool sets of the local server"),
        Arg::new("replies")
            .long("replies")
            .value_parser(["compact", "full"])
            .conflicts_with("url")
            .help("The replies of the local server [default: compact]"),
    ])
}

/// Prints the entry for a client, and says on standard error where it goes.
pub fn run(matches: &ArgMatches) -> Outcome {
    let text = |name: &str| matches.get_one::<String>(name).map(String::as_str);
    let (client, place) = CLIENTS
        .iter()
        .find(|client| Some(client.0) == text("client"))
        .expect("clap checked it");
    let entry = match text("url") {
        Some(url) if url.starts_with("http://") || url.starts_with("https://") => {
            remote(client, url)
        }
        Some(url) => {
            return Err(format!(
                "--url must start with http:// or https://, but is {url:?}"
            ));
        }
        None => {
            let mut arguments = vec!["mcp", "--replies", text("replies").unwrap_or("compact")];
            if let Some(sets) = text("tools") {
                Settings(matches).tool_sets()?;
                arguments.extend(["--tools", sets]);
            }
            local(client, &program()?, &arguments)
        }
    };

    let token = match (text("url"), *client) {
        (None, _) => "",
        (_, "claude-desktop" | "cline") => ", and replace YOUR_TOKEN",
        _ => ", and set AXIOM_TOKEN in the client's environment",
    };
    if text("url").is_some() {
        eprintln!("The server chooses the replies: for models, start it with --replies compact.");
    }
    eprintln!("Add this to {place}{token}:");
    print(settings_file(client, entry))
}

/// An entry, wrapped as the client's settings file wants it.
fn settings_file(client: &str, entry: Json) -> String {
    match client {
        "codex" => {
            let mut table = String::from("[mcp_servers.axiom]\n");
            // These JSON strings and lists are TOML too.
            for (key, value) in entry.as_object().into_iter().flatten() {
                table += &format!("{key} = {value}\n");
            }
            table
        }
        "opencode" => {
            let schema = "https://opencode.ai/config.json";
            format!(
                "{:#}\n",
                json!({ "$schema": schema, "mcp": { "axiom": entry } })
            )
        }
        _ => format!("{:#}\n", json!({ "mcpServers": { "axiom": entry } })),
    }
}

/// The full path of this program, since a desktop application does not get the shell's PATH.
fn program() -> Result<String, String> {
    let path = std::env::current_exe()
        .map_err(|error| format!("could not find this program's path: {error}"))?;
    path.into_os_string()
        .into_string()
        .map_err(|path| format!("a client's settings cannot hold the path {path:?}"))
}

/// The entry with which a client starts its own server.
fn local(client: &str, program: &str, arguments: &[&str]) -> Json {
    match client {
        "opencode" => {
            let command = [&[program], arguments].concat();
            json!({ "type": "local", "command": command, "enabled": true })
        }
        _ => json!({ "command": program, "args": arguments }),
    }
}

/// The entry of a bridge from standard input and output to a team server.
fn bridge(url: &str) -> Json {
    let header = "Authorization:${AXIOM_AUTHORIZATION}";
    let mut arguments = vec!["-y", "mcp-remote", url, "--header", header];
    if url.starts_with("http://") {
        arguments.push("--allow-http");
    }

    let mut variables = json!({ "AXIOM_AUTHORIZATION": "Bearer YOUR_TOKEN" });
    // Without the shell's PATH, a desktop application finds neither npx nor Node.
    if let Ok(path) = std::env::var("PATH") {
        variables["PATH"] = path.into();
    }
    json!({ "command": "npx", "args": arguments, "env": variables })
}

/// The entry with which a client reaches a team server.
fn remote(client: &str, url: &str) -> Json {
    let headers = |token: &str| json!({ "Authorization": format!("Bearer {token}") });
    match client {
        // Its settings file takes only commands, so a bridge carries the requests.
        "claude-desktop" => bridge(url),
        "claude-code" => {
            json!({ "type": "http", "url": url, "headers": headers("${AXIOM_TOKEN}") })
        }
        "cursor" => json!({ "url": url, "headers": headers("${env:AXIOM_TOKEN}") }),
        "cline" => {
            json!({ "type": "streamableHttp", "url": url, "headers": headers("YOUR_TOKEN") })
        }
        "codex" => json!({ "url": url, "bearer_token_env_var": "AXIOM_TOKEN" }),
        _ => {
            let headers = headers("{env:AXIOM_TOKEN}");
            json!({ "type": "remote", "url": url, "enabled": true, "headers": headers })
        }
    }
}
