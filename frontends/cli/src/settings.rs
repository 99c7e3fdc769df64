//! The settings table, which feeds the flags, the environment variables and `docs/settings.md`.
//!
//! `--max-queue` beats `AXIOM_MAX_QUEUE`, which beats `MCP_CALC_MAX_QUEUE`, which beats a variable
//! of axiom-math.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use axiom_api::dispatch::{self, Replies, ToolSet};
use axiom_workers::Config;
use clap::{Arg, ArgMatches};

/// Settings that commands take together, and that share a heading in the help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Limits,
    Serving,
    Team,
    Notebooks,
}

impl Group {
    /// Every group.
    pub const ALL: &[Group] = &[Group::Limits, Group::Serving, Group::Team, Group::Notebooks];
    /// The groups of the team server.
    pub const HTTP: &[Group] = &[Group::Limits, Group::Serving, Group::Team];
    /// The groups of a local server.
    pub const STDIO: &[Group] = &[Group::Limits, Group::Serving, Group::Notebooks];

    fn heading(self) -> &'static str {
        match self {
            Group::Limits => "Limits",
            Group::Serving => "Tools, workers and logs",
            Group::Team => "Team server",
            Group::Notebooks => "Notebooks",
        }
    }

    fn rows(self) -> &'static [Row] {
        match self {
            Group::Limits => LIMITS,
            Group::Serving => SERVING,
            Group::Team => TEAM,
            Group::Notebooks => NOTEBOOKS,
        }
    }
}

/// The name of a setting, its default and its description.
type Row = [&'static str; 3];

const LIMITS: &[Row] = &[
    ["timeout-seconds", "10", "Time for one request"],
    [
        "memory-limit-mb",
        "512",
        "Memory beyond an idle worker's, on Linux; 0 is no cap",
    ],
    ["max-input-length", "1048576", "Bytes of input"],
    ["max-nesting", "256", "Depth of brackets"],
    ["max-precision", "10000", "Significant digits"],
    ["max-matrix-size", "500", "Rows or columns of a matrix"],
    ["max-output-length", "100000", "Characters of a result"],
];

const SERVING: &[Row] = &[
    [
        "tools",
        "engine",
        "The sets to offer: engine, calculator, notebook",
    ],
    [
        "replies",
        "full",
        "full, or compact: each thing said once, and no structuredContent",
    ],
    [
        "plot-format",
        "",
        "png or svg alone, in place of a PNG with its SVG",
    ],
    [
        "max-data-points",
        "1000000",
        "Values in a calculator tool's argument",
    ],
    [
        "max-list-items",
        "10000",
        "Items of a list in a calculator tool's result",
    ],
    [
        "executor",
        "process",
        "process, or inline: no isolation, no memory cap and no cancelling",
    ],
    ["workers", "2", "Worker processes"],
    [
        "max-tasks-per-worker",
        "200",
        "Requests before a worker is replaced; 0 is never",
    ],
    [
        "port",
        "",
        "If unset, 3000 for HTTP, 8080 with the calculator tools, \
         19791 for notebooks; 0 is any",
    ],
    ["log-level", "INFO", "DEBUG, INFO, WARNING or ERROR"],
    ["log-format", "text", "text or json"],
];

const TEAM: &[Row] = &[
    [
        "transport",
        "stdio",
        "What axiom with no command serves: stdio or http",
    ],
    ["host", "127.0.0.1", "The address to listen on"],
    ["path", "/mcp", "The route of MCP"],
    [
        "allowed-hosts",
        "",
        "Host names to accept; if unset, loopback names on loopback, else any",
    ],
    [
        "allowed-origins",
        "",
        "Origins to accept; if unset, those on an allowed host",
    ],
    [
        "trusted-proxies",
        "",
        "Addresses or CIDR blocks whose X-Forwarded-For counts",
    ],
    ["max-request-body-bytes", "1048576", "Bytes of a request"],
    [
        "read-timeout-seconds",
        "15",
        "Time to send the headers or the body, to stay idle, and to leave a reply unread",
    ],
    ["max-connections", "200", "Open connections"],
    [
        "client-max-concurrent",
        "10",
        "Calls of one client, running or waiting; 0 is no limit",
    ],
    ["max-queue", "20", "Calls that wait for a worker"],
    [
        "max-queue-wait-seconds",
        "30",
        "Time that a call waits for a worker",
    ],
    ["metrics", "true", "Whether to serve /metrics"],
    [
        "clients-file",
        "",
        "The shared client file; setting it turns authentication on",
    ],
    [
        "clients-reload-seconds",
        "5",
        "Time between readings of the client file",
    ],
    [
        "audit-file",
        "",
        "The audit log; if unset, audit.log beside the client file",
    ],
    ["auth-tokens", "", "Fixed clients, as name:token pairs"],
    [
        "admin-tokens",
        "",
        "Admins, as name:token pairs; setting it starts the admin API",
    ],
    ["admin-host", "127.0.0.1", "The address of the admin API"],
    ["admin-port", "9090", "The port of the admin API"],
];

const NOTEBOOKS: &[Row] = &[
    [
        "session-file",
        "",
        "Where the server's address is kept; if unset, ~/.axiom/session.json",
    ],
    [
        "token",
        "",
        "The page's token; if unset, a random one that is kept",
    ],
    [
        "strict-targeting",
        "false",
        "Whether a tool that writes must name its notebook",
    ],
];

/// A variable of axiom-math, the setting that it stands for, and its translation.
type Alias = (&'static str, &'static str, fn(&str) -> Option<String>);

const ALIASES: &[Alias] = &[
    ("AXIOM_EVAL_TIMEOUT_MS", "timeout-seconds", |text| {
        let milliseconds =
            quantity(text, &[("ms", 1.0), ("s", 1000.0)]).filter(|time| *time > 0.0)?;
        Some((clamped(milliseconds, 1.0, 2_147_483_647.0) / 1000.0).to_string())
    }),
    ("AXIOM_JS_COMPUTE_HEAP_MB", "memory-limit-mb", |text| {
        Some(
            clamped(
                quantity(text, &[("mb", 1.0), ("gb", 1024.0)])?.floor(),
                16.0,
                1_048_576.0,
            )
            .to_string(),
        )
    }),
    ("MCP_HOST", "host", |text| Some(text.into())),
    ("MCP_PORT", "port", |text| Some(text.into())),
    ("MCP_ALLOWED_HOSTS", "allowed-hosts", |text| {
        Some(text.into())
    }),
];

fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let text = text.to_lowercase();
    let with_unit = units
        .iter()
        .find_map(|(unit, factor)| Some((text.strip_suffix(unit)?, *factor)));
    let (number, factor) = with_unit.unwrap_or((&text, 1.0));
    Some(number.trim().parse::<f64>().ok()? * factor).filter(|value| value.is_finite())
}

fn clamped(value: f64, least: f64, most: f64) -> f64 {
    if !(least..=most).contains(&value) {
        eprintln!(
            "Warning: {value} in the environment is outside {least} to {most}; \
             the nearer end is used"
        );
    }
    value.clamp(least, most)
}

fn variable(prefix: &str, name: &str) -> String {
    format!("{prefix}_{}", name.to_uppercase().replace('-', "_"))
}

/// A flag for each setting of these groups.
pub fn flags(groups: &'static [Group]) -> impl Iterator<Item = Arg> {
    groups.iter().flat_map(|group| {
        group.rows().iter().map(|[name, default, help]| {
            let default = if default.is_empty() {
                String::new()
            } else {
                format!(" [default: {default}]")
            };
            let help = format!("{help}{default} [env: {}]", variable("AXIOM", name));
            Arg::new(name)
                .long(name)
                .value_name("VALUE")
                .help(help)
                .help_heading(group.heading())
        })
    })
}

/// The value of a variable and its name, unless it is blank.
fn from_environment(variable: &str) -> Option<(String, String)> {
    let value = std::env::var_os(variable)?
        .to_string_lossy()
        .trim()
        .to_owned();
    (!value.is_empty()).then(|| (value, variable.to_owned()))
}

/// The value that a variable of axiom-math gives to a setting, and the name of that variable.
fn from_alias(name: &str) -> Option<(String, String)> {
    let (alias, _, translate) = ALIASES.iter().find(|alias| alias.1 == name)?;
    let (text, source) = from_environment(alias)?;
    let Some(value) = translate(&text) else {
        eprintln!("Warning: {source}={text:?} is not a usable amount; the default is used");
        return None;
    };
    Some((value, source))
}

fn default_of(name: &str) -> &'static str {
    let mut rows = Group::ALL.iter().flat_map(|group| group.rows());
    rows.find(|row| row[0] == name)
        .expect("a setting is in the table")[1]
}

/// The settings of one run.
pub struct Settings<'a>(pub &'a ArgMatches);

impl Settings<'_> {
    /// The value and where it came from. A blank one counts as not set.
    fn find(&self, name: &str) -> Option<(String, String)> {
        let flag = self.0.try_get_one::<String>(name).ok().flatten();
        flag.map(|value| (value.trim().to_owned(), format!("--{name}")))
            .or_else(|| {
                ["AXIOM", "MCP_CALC"]
                    .iter()
                    .find_map(|prefix| from_environment(&variable(prefix, name)))
            })
            .or_else(|| from_alias(name))
            .or_else(|| Some((default_of(name).to_owned(), "the default".to_owned())))
            .filter(|(value, _)| !value.is_empty())
    }

    /// The value as it was given, if the setting has one.
    pub fn text(&self, name: &str) -> Option<String> {
        Some(self.find(name)?.0)
    }

    /// Each item of a comma list. A complaint names the source, and never a value that may be
    /// secret.
    pub fn list<T>(
        &self,
        name: &str,
        wanted: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<Vec<T>, String> {
        let Some((value, source)) = self.find(name) else {
            return Ok(Vec::new());
        };
        let shown = |item: &str| {
            if name.contains("token") {
                String::new()
            } else {
                format!(", but has {item:?}")
            }
        };
        let items = value
            .split(',')
            .map(str::trim)
            .filter(|item| !item.is_empty());
        items
            .map(|item| {
                read(item).ok_or_else(|| format!("{source} must be {wanted}{}", shown(item)))
            })
            .collect()
    }

    fn single<T>(
        &self,
        name: &str,
        wanted: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<T, String> {
        let (value, source) = self
            .find(name)
            .unwrap_or_else(|| (String::new(), format!("--{name}")));
        read(&value).ok_or_else(|| format!("{source} must be {wanted}, but is {value:?}"))
    }

    /// The value as a number, which must lie in `range`.
    pub fn number<T: FromStr + PartialOrd + Display>(
        &self,
        name: &str,
        range: RangeInclusive<T>,
    ) -> Result<T, String> {
        let wanted = format!("a number from {} to {}", range.start(), range.end());
        self.single(name, &wanted, |text| {
            text.parse().ok().filter(|number| range.contains(number))
        })
    }

    /// The value as a time in seconds.
    pub fn seconds(&self, name: &str) -> Result<Duration, String> {
        self.number(name, 0.001..=2_147_484.0)
            .map(Duration::from_secs_f64)
    }

    /// The one of `choices` that the value is, in any letter case.
    pub fn choice(&self, name: &str, choices: &[&'static str]) -> Result<&'static str, String> {
        let wanted = format!("one of {}", choices.join(", "));
        self.single(name, &wanted, |text| {
            choices
                .iter()
                .copied()
                .find(|choice| choice.eq_ignore_ascii_case(text))
        })
    }

    /// The value as yes or no.
    pub fn switch(&self, name: &str) -> Result<bool, String> {
        Ok(matches!(
            self.choice(name, &["true", "false", "1", "0", "yes", "no"])?,
            "true" | "1" | "yes"
        ))
    }

    /// The port. Its default depends on the command.
    pub fn port_or(&self, default: u16) -> Result<u16, String> {
        self.text("port")
            .map_or(Ok(default), |_| self.number("port", 0..=u16::MAX))
    }

    /// The tool sets to offer.
    pub fn tool_sets(&self) -> Result<Vec<ToolSet>, String> {
        let mut sets = self.list(
            "tools",
            "engine, calculator or notebook",
            |name| match name {
                "engine" => Some(ToolSet::Engine),
                "calculator" => Some(ToolSet::Calculator),
                "notebook" => Some(ToolSet::Notebook),
                _ => None,
            },
        )?;
        // The notebook tools add to the others.
        if sets.iter().all(|set| *set == ToolSet::Notebook) {
            sets.insert(0, ToolSet::Engine);
        }
        Ok(sets)
    }

    /// How much an MCP reply holds.
    pub fn replies(&self) -> Result<Replies, String> {
        Ok(match self.choice("replies", &["full", "compact"])? {
            "compact" => Replies::Compact,
            _ => Replies::Full,
        })
    }

    /// The limits under which a worker computes.
    pub fn worker_config(&self) -> Result<Config, String> {
        let mut settings = dispatch::Settings::default();
        let limits = &mut settings.limits;
        limits.time = self.seconds("timeout-seconds")?;
        limits.input_bytes = self.number("max-input-length", 1..=1 << 30)?;
        limits.nesting = self.number("max-nesting", 1..=1024)?;
        limits.precision = self.number("max-precision", 1..=10_000_000)?;
        limits.matrix_side = self.number("max-matrix-size", 1..=100_000)?;
        limits.result_characters = self.number("max-output-length", 1..=1 << 30)?;
        settings.data_points = Some(self.number("max-data-points", 1..=1 << 30)?);
        settings.list_items = Some(self.number("max-list-items", 1..=1 << 30)?);
        settings.image_format = match self.text("plot-format") {
            Some(_) => Some(self.choice("plot-format", &["png", "svg"])?.into()),
            None if self.replies()? == Replies::Compact => None,
            None => crate::is_axiom_math().then(|| "svg".into()),
        };
        settings.is_axiom_math = crate::is_axiom_math();
        Ok(Config {
            settings,
            memory_megabytes: self.number("memory-limit-mb", 0..=1 << 24)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_every_row() {
        let manual = std::fs::read_to_string(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../docs/settings.md"
        ))
        .unwrap();
        let table = |group: &Group| {
            let row = |[name, default, help]: &[&str; 3]| {
                format!("| `--{name}` | {default} | {help} |\n")
            };
            let rows: String = group.rows().iter().map(row).collect();
            format!(
                "## {}\n\n| flag | default | meaning |\n| --- | --- | --- |\n{rows}\n",
                group.heading()
            )
        };
        let tables: String = Group::ALL.iter().map(table).collect();
        assert!(
            manual.contains(&tables),
            "docs/settings.md should hold:\n{tables}"
        );
    }
}
