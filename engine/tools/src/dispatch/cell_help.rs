//! The names that a cell can call, and their help: for completion, look-up and a manual.

use std::collections::BTreeSet;

use super::statements::COMMANDS;

/// How to call a verb, a function or a command of cells.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct HelpEntry {
    /// Its name, and then its aliases.
    pub names: Vec<&'static str>,
    /// The ways to call it.
    pub usage: Vec<String>,
    /// What it gives.
    pub summary: String,
    /// A call that works.
    pub example: Option<&'static str>,
}

/// What [`look_up`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lookup {
    Found {
        name: String,
        usage: String,
        options: Vec<String>,
    },
    /// The names that hold the query or resemble it. There may be none.
    Similar(Vec<String>),
}

/// For each of [`COMMANDS`]: its forms, its summary and an example.
const COMMAND_HELP: [(&[&str], &str, &str); 3] = [
    (
        &["verify(claim)"],
        "Proves or refutes an identity, an inequality, a result or a derivation",
        "verify(sin(x)^2 + cos(x)^2 = 1)",
    ),
    (
        &["plot(f)", "plot(f, x, a, b)"],
        "Draws the graph of a function, a curve, data, or a list of them",
        "plot([sin(x), cos(x)], x, -pi, pi)",
    ),
    (
        &["steps(problem)"],
        "The answer, with the rules that were applied",
        "steps(integrate(x*exp(x), x))",
    ),
];

fn command_entry(name: &str) -> Option<HelpEntry> {
    let index = COMMANDS.iter().position(|command| *command == name)?;
    let (usage, summary, example) = COMMAND_HELP[index];
    Some(HelpEntry {
        names: vec![COMMANDS[index]],
        usage: usage.iter().map(ToString::to_string).collect(),
        summary: summary.into(),
        example: Some(example),
    })
}

fn keywords(name: &str) -> Vec<String> {
    let all: Vec<&str> = match super::find(name) {
        Some(tool) if name == "plot" => {
            let names = tool.parameters.iter().map(|parameter| parameter.name);
            names
                .filter(|name| !["expression", "data", "image_format"].contains(name))
                .collect()
        }
        _ => axiom_verbs::find(name)
            .into_iter()
            .flat_map(|verb| verb.keywords())
            .collect(),
    };
    let is_first = |(index, keyword): &(usize, &&str)| !all[..*index].contains(keyword);
    all.iter()
        .enumerate()
        .filter(is_first)
        .map(|(_, keyword)| (*keyword).into())
        .collect()
}

/// The help on a command, in the form that `help` gives for a verb.
pub(super) fn describe_command(name: &str) -> Option<String> {
    let entry = command_entry(name)?;
    let mut text = format!("{}: {}.", entry.usage.join(" or "), entry.summary);
    let keywords = keywords(name);
    if !keywords.is_empty() {
        text += &format!(" Keywords: {}.", keywords.join(", "));
    }
    Some(text + &format!(" Example: {}", entry.example?))
}

fn names() -> impl Iterator<Item = &'static str> {
    axiom_verbs::names().into_iter().chain(COMMANDS)
}

/// An entry for each command, verb and function.
fn help_entries() -> Vec<HelpEntry> {
    let entry = |name: &'static str| match axiom_verbs::find(name) {
        Some(verb) if verb.name() != name => None,
        Some(verb) => Some(HelpEntry {
            names: verb.names.to_vec(),
            usage: verb.usage(),
            summary: verb.summary.into(),
            example: Some(verb.example.0),
        }),
        None => Some(HelpEntry {
            names: vec![name],
            usage: vec![format!("{name}(…)")],
            summary: axiom_verbs::describe(name).ok()?,
            example: None,
        }),
    };
    let commands = COMMANDS.into_iter().filter_map(command_entry);
    commands
        .chain(axiom_verbs::names().into_iter().filter_map(entry))
        .collect()
}

/// The entries that fit a name, the start of one, or some words, the best first. With no query it
/// gives all.
pub fn search_help(query: &str) -> Vec<HelpEntry> {
    const MOST_BY_MEANING: usize = 30;
    let query = query.trim().to_lowercase();
    let by_meaning = axiom_verbs::search(&query, MOST_BY_MEANING);

    let rank = |entry: &HelpEntry| {
        let names = || entry.names.iter().map(|name| name.to_lowercase());
        let summary = entry.summary.to_lowercase();
        let has_word = |word: &str| word.len() > 3 && summary.contains(word);
        if query.is_empty() || names().any(|name| name == query) {
            Some((0, 0))
        } else if COMMANDS.contains(&entry.names[0]) && query.split(' ').any(has_word) {
            Some((1, 0))
        } else if let Some(place) = by_meaning
            .iter()
            .position(|verb| verb.name() == entry.names[0])
        {
            Some((2, place))
        } else {
            names()
                .filter_map(|name| name.find(&query))
                .min()
                .map(|start| (3, start))
        }
    };
    let mut found = help_entries();
    found.retain(|entry| rank(entry).is_some());
    found.sort_by_cached_key(rank);
    found
}

/// Where the name at the end of `text` starts, and the known names that continue it.
pub fn complete(text: &str) -> (usize, Vec<String>) {
    complete_with(text, &BTreeSet::new())
}

/// As [`complete`], with the names that the user has defined first.
pub fn complete_with(text: &str, defined: &BTreeSet<String>) -> (usize, Vec<String>) {
    let start = text
        .trim_end_matches(|character: char| character.is_ascii_alphanumeric() || character == '_')
        .len();
    let prefix = text[start..].trim_start_matches(|character: char| character.is_ascii_digit());

    let built_in = names().filter(|name| !defined.contains(*name));
    let all = defined.iter().cloned().chain(built_in.map(String::from));
    let matches = all.filter(|name| !prefix.is_empty() && name.starts_with(prefix));
    (text.len() - prefix.len(), matches.collect())
}

/// The help on a command, a verb or a function.
pub fn look_up(query: &str) -> Lookup {
    let query = query.trim().trim_matches('*');
    let same = names()
        .filter(|name| name.eq_ignore_ascii_case(query))
        .min_by_key(|name| *name != query);
    if let Some(name) = same {
        let usage = describe_command(name).or_else(|| axiom_verbs::describe(name).ok());
        return Lookup::Found {
            name: name.into(),
            usage: usage.unwrap_or_default(),
            options: keywords(name),
        };
    }

    let lower = query.to_lowercase();
    let mut similar: Vec<_> = names()
        .filter(|name| name.to_lowercase().contains(&lower))
        .collect();
    if similar.is_empty() {
        similar = axiom_verbs::nearest(query);
    }
    Lookup::Similar(similar.into_iter().map(Into::into).collect())
}
