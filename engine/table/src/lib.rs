//! Tables, from CSV text as people and spreadsheets save it. Internal: use `axiom-api` instead.
//!
//! A column is read when it is asked for, so a fault in another does not matter. Its name finds the
//! header, whatever titles stand above that.
//!
//! Invariant: a cell is never guessed. One that is empty, is no number or has two readings is an
//! error that names its line.

mod column;
mod number;
mod rows;

use axiom_core::{Code, Error, Number, Result};

use self::rows::{Row, Rows};

/// The header is among this many rows from the top.
const MOST_ROWS_ABOVE: usize = 30;

/// The values under one heading.
#[derive(Debug, PartialEq)]
pub enum Column {
    /// Exact values, also of decimals and percentages.
    Numbers(Vec<Number>),
    /// Labels, dates and the like.
    Texts(Vec<String>),
}

/// A table with a name.
pub struct Table {
    name: String,
    rows: Rows,
    top: Vec<Row>,
}

/// A heading as it is compared: `Unit price` is `unit_price`.
fn folded(heading: &str) -> String {
    let words = heading.split(|character: char| character.is_whitespace() || character == '_');
    rows::composed(
        &words
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" "),
    )
    .to_lowercase()
}

/// `price` names `Price (USD)`, but `price (EUR)` does not.
fn agree_but_for_a_missing_unit(cell: &str, heading: &str) -> bool {
    let [(name, unit), (other_name, other_unit)] = [cell, heading].map(|text| {
        let (name, unit) = text.split_once(['(', '[']).unwrap_or((text, ""));
        (folded(name), folded(&unit.replace([')', ']'], "")))
    });
    name == other_name && (unit == other_unit || unit.is_empty() || other_unit.is_empty())
}

/// Whether it may be a number with a unit or a slip in it, or the mark of a missing one.
fn is_like_a_value(cell: &str) -> bool {
    const MISSING: [&str; 6] = ["#n/a", "n/a", "na", "nan", "null", "-"];
    let is_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    let start = cell.chars().find(|first| first.is_alphanumeric());
    is_error
        || start.is_some_and(|first| first.is_ascii_digit())
        || MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

impl Table {
    /// Finds the separator and looks at the first rows.
    pub fn read(name: &str, text: &str) -> Result<Self> {
        let rows = Rows::of(text);
        if let Some(line) = rows.unclosed_quote() {
            return Err(Error::bad_argument(format!(
                "line {line} of `{name}` opens a quote that is not closed"
            ))
            .with_hint("close it, or write a quote inside a quoted cell twice"));
        }
        let top: Vec<_> = rows.iter().take(MOST_ROWS_ABOVE).collect();
        match &top[..] {
            [] => Err(Error::bad_argument(format!("the table `{name}` is empty"))),
            [only] if only.is_heading() => Err(Error::bad_argument(format!(
                "the table `{name}` has one line and no rows of data"
            ))
            .with_hint("a request holds the CSV text itself; only the command line reads a file")),
            _ => Ok(Self {
                name: name.into(),
                rows,
                top,
            }),
        }
    }

    /// The first of the fullest rows, unless it is data.
    fn header(&self) -> Option<&Row> {
        self.top
            .iter()
            .rev()
            .max_by_key(|row| row.filled())
            .filter(|row| row.is_heading())
    }

    /// The names of its columns. With no header they are `column1` and so on.
    pub fn headings(&self) -> Vec<String> {
        match self.header() {
            Some(header) => header
                .cells()
                .filter(|cell| !cell.is_empty())
                .map(Into::into)
                .collect(),
            None => (1..=self.top.iter().map(Row::width).max().unwrap_or(0))
                .map(|position| format!("column{position}"))
                .collect(),
        }
    }

    fn listing(&self) -> String {
        let headings: Vec<_> = self
            .headings()
            .into_iter()
            .take(20)
            .map(|heading| column::shortened(&heading))
            .collect();
        format!("its columns are {}", headings.join(", "))
    }

    /// The column of a table that has only one.
    pub fn only_column(&self) -> Result<Column> {
        match &self.headings()[..] {
            [only] if is_like_a_value(only) => {
                let (name, cell) = (&self.name, column::shortened(only));
                let message =
                    format!("`{name}` starts with {cell}, which may be a heading or a value");
                Err(Error::new(Code::Ambiguous, message).with_hint(format!(
                    "correct it, or name it as a heading: {name}[{cell}]"
                )))
            }
            [only] => self.column(only),
            _ => Err(Error::bad_argument(format!(
                "`{0}` is a table: name one of its columns, as in {0}.name or {0}[\"name\"]",
                self.name
            ))
            .with_hint(self.listing())),
        }
    }

    /// The row that has this heading, and the places of the heading in it.
    fn find_heading(&self, heading: &str) -> Option<(&Row, Vec<usize>)> {
        let likenesses: [fn(&str, &str) -> bool; 3] = [
            |cell, heading| cell == heading,
            |cell, heading| folded(cell) == folded(heading),
            agree_but_for_a_missing_unit,
        ];
        let positions = |row: &Row| -> Option<Vec<usize>> {
            likenesses.iter().find_map(|is_like| {
                let alike = row
                    .cells()
                    .enumerate()
                    .filter(|(_, cell)| is_like(cell, heading));
                Some(alike.map(|(at, _)| at).collect::<Vec<_>>()).filter(|found| !found.is_empty())
            })
        };
        // A title or a note may hold the word too, but is not as wide as the table.
        self.top
            .iter()
            .take_while(|row| row.is_heading() || row.filled() <= 2)
            .filter(|row| 2 * row.filled() > self.header().map_or(0, Row::filled))
            .filter_map(|row| Some((row, positions(row)?)))
            .min_by_key(|(row, _)| usize::MAX - row.filled())
    }

    /// Whether [`Table::column`] finds this heading.
    pub fn has_column(&self, heading: &str) -> bool {
        self.find_heading(heading).is_some()
            || self.header().is_none() && self.headings().iter().any(|known| known == heading)
    }

    /// The column with this heading. Letter case and spaces need not match, and a unit in brackets
    /// may be left out.
    pub fn column(&self, heading: &str) -> Result<Column> {
        let place = format!("column {} of `{}`", column::shortened(heading), self.name);
        if let Some((header, positions)) = self.find_heading(heading) {
            return match positions[..] {
                [position] => column::read(&self.rows, Some(header), position, &place),
                _ => Err(Error::bad_argument(format!(
                    "line {} has several headings for {place}",
                    header.line
                ))),
            };
        }

        match self
            .headings()
            .iter()
            .position(|known| known == heading)
            .filter(|_| self.header().is_none())
        {
            Some(position) => column::read(&self.rows, None, position, &place),
            None => {
                Err(Error::bad_argument(format!("there is no {place}")).with_hint(self.listing()))
            }
        }
    }
}

#[cfg(test)]
mod tests;
