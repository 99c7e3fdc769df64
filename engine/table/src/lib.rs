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

use axiom_core::{Error, Number, Result};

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

/// `price` for `Price (USD)`.
fn without_unit(heading: &str) -> String {
    folded(heading.split(['(', '[']).next().unwrap_or(heading))
}

impl Table {
    /// Finds the separator and looks at the first rows.
    pub fn read(name: &str, text: &str) -> Result<Self> {
        let rows = Rows::of(text);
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
            [only] => self.column(only),
            _ => Err(Error::bad_argument(format!(
                "`{0}` is a table: name one of its columns, as in {0}.name or {0}[\"name\"]",
                self.name
            ))
            .with_hint(self.listing())),
        }
    }

    /// The column with this heading. Letter case, spaces and a unit in brackets need not match.
    pub fn column(&self, heading: &str) -> Result<Column> {
        let place = format!("column {} of `{}`", column::shortened(heading), self.name);
        let spellings: [fn(&str) -> String; 3] = [str::to_owned, folded, without_unit];
        for spelling in spellings {
            let wanted = spelling(heading);
            let positions = |row: &Row| -> Vec<usize> {
                row.cells()
                    .enumerate()
                    .filter(|(_, cell)| spelling(cell) == wanted)
                    .map(|(at, _)| at)
                    .collect()
            };
            // A title or a note may hold the word too, but is not as wide as the table.
            let is_header = |row: &&Row| {
                2 * row.filled() > self.header().map_or(0, Row::filled)
                    && !positions(row).is_empty()
            };
            let Some(header) = self
                .top
                .iter()
                .take_while(|row| row.is_heading() || row.filled() <= 2)
                .filter(is_header)
                .min_by_key(|row| usize::MAX - row.filled())
            else {
                continue;
            };
            return match positions(header)[..] {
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
