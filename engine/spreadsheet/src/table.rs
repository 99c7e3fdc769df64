//! The functions that are defined by our verbs, read from the files of `functions/`.
//!
//! ```text
//! COMBIN(n: whole, k: whole) := comb(n, k)
//!     needs 0 <= k <= n
//! ```
//!
//! A row has its names, its parameters with their [`Kind`]s and defaults, and a formula in which
//! operators act on each entry. A spreadsheet shows an error unless `needs` holds. Outside `only`
//! it has a value, which we do not give. Indented lines go on with the row. A name in capitals
//! calls another row, unless a verb has that spelling.

use std::sync::OnceLock;

const FILES: [&str; 5] = [
    include_str!("functions/mathematics.txt"),
    include_str!("functions/statistics.txt"),
    include_str!("functions/distributions.txt"),
    include_str!("functions/finance.txt"),
    include_str!("functions/dates.txt"),
];

/// What a parameter takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A number. This is the kind of a parameter that names none.
    Number,
    /// A number, cut to an integer.
    Whole,
    /// A condition, as 0 or 1.
    Flag,
    /// A text, in capitals.
    Text,
    /// One array of numbers, as a flat list.
    Array,
    /// One array of numbers, as a list of rows.
    Matrix,
    /// The numbers in all remaining arguments.
    All,
    /// As `All`, with the truth values as 0 and 1.
    Truths,
}

/// A parameter of a row.
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub default: Option<i64>,
}

/// One way to call a function.
pub struct Row {
    names: &'static str,
    pub parameters: Vec<Parameter>,
    pub formula: &'static str,
    pub needs: Option<&'static str>,
    pub only: Option<&'static str>,
}

impl Row {
    /// The name and its aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.names.split(' ')
    }

    /// Whether this is one of its names.
    pub fn is_named(&self, name: &str) -> bool {
        self.names().any(|known| known == name)
    }

    /// Whether it takes this many arguments.
    pub fn takes(&self, count: usize) -> bool {
        let required = self.parameters.iter().filter(|p| p.default.is_none());
        let is_open = self.parameters.iter().any(Parameter::takes_the_rest);
        required.count() <= count && (count <= self.parameters.len() || is_open)
    }

    /// The parameters, as the manual writes those of a verb.
    pub fn usage(&self) -> String {
        let written = |parameter: &Parameter| match parameter.default {
            Some(_) => format!("{}?", parameter.name),
            None if parameter.takes_the_rest() => format!("{}...", parameter.name),
            None => parameter.name.to_owned(),
        };
        Vec::from_iter(self.parameters.iter().map(written)).join(", ")
    }

    fn read(text: &'static str) -> Self {
        let (text, only) = split_off(text, "\n    only ");
        let (text, needs) = split_off(text, "\n    needs ");
        let (head, formula) = text.split_once(") :=").expect("a row has a formula");
        let (names, parameters) = head.split_once('(').expect("a row has parameters");
        let parameters = parameters.split(',').filter(|text| !text.is_empty());
        Self {
            names,
            parameters: parameters.map(Parameter::read).collect(),
            formula: formula.trim(),
            needs,
            only,
        }
    }
}

impl Parameter {
    fn takes_the_rest(&self) -> bool {
        matches!(self.kind, Kind::All | Kind::Truths)
    }

    fn read(text: &'static str) -> Self {
        let (text, default) = split_off(text, "=");
        let (name, kind) = split_off(text, ":");
        let kind = match kind {
            None => Kind::Number,
            Some("whole") => Kind::Whole,
            Some("flag") => Kind::Flag,
            Some("text") => Kind::Text,
            Some("array") => Kind::Array,
            Some("matrix") => Kind::Matrix,
            Some("all") => Kind::All,
            Some("truths") => Kind::Truths,
            Some(other) => unreachable!("the table names no kind {other}"),
        };
        Self {
            name: name.trim(),
            kind,
            default: default.map(|text| text.parse().expect("a default is an integer")),
        }
    }
}

fn split_off(text: &'static str, mark: &str) -> (&'static str, Option<&'static str>) {
    match text.split_once(mark) {
        Some((before, after)) => (before, Some(after.trim())),
        None => (text, None),
    }
}

/// Every row, in the order of the files.
pub fn all() -> &'static [Row] {
    static ROWS: OnceLock<Vec<Row>> = OnceLock::new();
    ROWS.get_or_init(|| FILES.into_iter().flat_map(entries).map(Row::read).collect())
}

/// Each line that starts with a capital, with the indented lines after it.
fn entries(mut file: &'static str) -> Vec<&'static str> {
    let mut found = Vec::new();
    while !file.is_empty() {
        let mut ends = file.match_indices('\n').map(|(at, _)| at + 1);
        let end = ends.find(|end| !file[*end..].starts_with(' '));
        let (entry, rest) = file.split_at(end.unwrap_or(file.len()));
        if entry.starts_with(|first: char| first.is_ascii_uppercase()) {
            found.push(entry);
        }
        file = rest;
    }
    found
}
