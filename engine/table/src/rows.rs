//! The rows of a text, and the separator between their cells.

use axiom_core::budget;
use csv::{ReaderBuilder, StringRecord};
use unicode_normalization::UnicodeNormalization;

use crate::number::Written;

/// The separator is judged by this many rows.
const SAMPLE_ROWS: usize = 200;

/// It stands for the separator of a text with one column, and no text has it.
const NO_SEPARATOR: u8 = 0x1f;

/// The same text with its accents composed, which macOS stores apart.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

pub struct Row {
    /// Counted from 1.
    pub line: u64,
    record: StringRecord,
}

impl Row {
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.record.iter().map(unquoted)
    }

    pub fn cell(&self, position: usize) -> &str {
        self.record.get(position).map_or("", unquoted)
    }

    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// Up to its last cell that is not empty.
    pub fn width(&self) -> usize {
        self.record.len()
            - self
                .cells()
                .rev()
                .take_while(|cell| cell.is_empty())
                .count()
    }

    /// With the empty cells at its end.
    pub fn length(&self) -> usize {
        self.record.len()
    }

    /// Whether it starts with a word, or has no number. Years may head the later columns.
    pub fn is_heading(&self) -> bool {
        let is_year = |cell: &str| cell.len() == 4 && matches!(cell.parse(), Ok(1900..=2100));
        let is_word = |cell: &str| Written::of(cell).is_none();
        self.cells().any(|cell| !cell.is_empty() && is_word(cell))
            && self.cells().all(|cell| is_word(cell) || is_year(cell))
    }
}

/// After `, ` the reader takes the quotes for a part of the cell.
fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"')
        .and_then(|inside| inside.strip_suffix('"'))
        .unwrap_or(cell)
}

pub struct Rows {
    text: String,
    pub separator: u8,
}

impl Rows {
    pub fn of(text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut rows = Self {
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
            separator: NO_SEPARATOR,
        };
        // Excel's first line, where it is there, settles it.
        rows.separator = match text.strip_prefix("sep=").map(str::as_bytes) {
            Some([separator, ..]) if separator.is_ascii() => *separator,
            _ => rows.likely_separator(),
        };
        rows
    }

    /// A semicolon or a tab is tried first, since beside those a comma is often a decimal point.
    fn likely_separator(&self) -> u8 {
        let mut lines = self.split_at(NO_SEPARATOR).take(SAMPLE_ROWS).peekable();
        let has_one_heading = lines.peek().is_some_and(|first| {
            first.is_heading() && !first.cell(0).contains([',', ';', '\t', '|'])
        });
        if has_one_heading && lines.skip(1).all(|row| Written::of(row.cell(0)).is_some()) {
            return NO_SEPARATOR;
        }
        let splits_most_rows = |separator: &u8| {
            let lengths: Vec<_> = self
                .split_at(*separator)
                .take(SAMPLE_ROWS)
                .map(|row| row.length())
                .collect();
            let split = lengths.iter().filter(|length| **length > 1).count();
            2 * split > lengths.len()
                || split >= 2 && lengths.ends_with(&[lengths[lengths.len() - 1].max(2); 2])
        };
        [b'\t', b';', b',', b'|']
            .into_iter()
            .find(splits_most_rows)
            .unwrap_or(NO_SEPARATOR)
    }

    /// The line of a quote that opens a cell and is not closed, so that it would swallow rows.
    pub fn unclosed_quote(&self) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let is_edge = |byte: u8| byte == self.separator || byte == b'\n';
        let line = |at: usize| 1 + self.text[..at].matches('\n').count();
        let mut quotes = self.text.match_indices('"').map(|(at, _)| at).peekable();
        while let Some(start) = quotes.next() {
            if start > 0 && !is_edge(bytes[start - 1]) {
                continue;
            }
            let end = loop {
                let Some(at) = quotes.next() else {
                    return Some(line(start));
                };
                if quotes.next_if_eq(&(at + 1)).is_none() {
                    break at;
                }
            };
            // A quote on a later line that ends no cell is the start of another.
            let after = bytes[end + 1..].iter().find(|byte| **byte != b' ');
            let ends_cell = after.is_none_or(|byte| is_edge(*byte));
            if !ends_cell && bytes[start..end].contains(&b'\n') {
                return Some(line(start));
            }
        }
        None
    }

    pub fn has_one_column(&self) -> bool {
        self.separator == NO_SEPARATOR
    }

    /// The rows that have anything in them.
    pub fn iter(&self) -> impl Iterator<Item = Row> {
        self.split_at(self.separator)
    }

    fn split_at(&self, separator: u8) -> impl Iterator<Item = Row> {
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(self.text.as_bytes());
        // With text in memory and rows of any length, reading cannot fail.
        let rows = reader.into_records().map_while(Result::ok).map(|record| {
            budget::charge(1 + record.as_slice().len() as u64 / 32);
            // The reader's position is before the blank lines that it has skipped.
            let (line, start) = record.position().map_or((0, 0), |position| {
                (position.line(), position.byte() as usize)
            });
            let blank = self.text.as_bytes()[start..]
                .iter()
                .take_while(|byte| **byte == b'\n')
                .count();
            Row {
                line: line + blank as u64,
                record,
            }
        });
        rows.filter(|row| {
            row.filled() > 0
                && !row.cell(0).starts_with("```")
                && !(row.line == 1 && row.cell(0).starts_with("sep="))
        })
    }
}
