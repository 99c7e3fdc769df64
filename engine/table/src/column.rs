//! The cells under one heading, as numbers or as texts.

use std::collections::HashMap;

use axiom_core::{Code, Error, Result, notes};
use unicode_normalization::UnicodeNormalization;

use crate::Column;
use crate::number::{CURRENCIES, Mark, Written};
use crate::rows::{Row, Rows, composed};

/// A row that starts with one of these sums up the others.
const SUMMARIES: &[&str] = &[
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "average",
    "mean",
    "summe",
    "gesamt",
];

/// Whether the label is one of [`SUMMARIES`], however it is spaced or punctuated.
fn is_summary(label: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        let letters = text.chars().filter(|letter| letter.is_alphanumeric());
        letters.map(|letter| letter.to_ascii_lowercase())
    }
    label.starts_with(char::is_alphabetic)
        && SUMMARIES
            .iter()
            .any(|word| letters(word).eq(letters(label)))
}

/// One of the first two cells, if it has such a word: `Total sales`, but also `Total Recall`.
fn doubtful_label(row: &Row) -> Option<&str> {
    let mut labels = row.cells().filter(|cell| !cell.is_empty()).take(2);
    labels.find(|cell| {
        cell.split(|mark: char| !mark.is_alphanumeric())
            .any(is_summary)
    })
}

/// One of the first two cells, if it is short and starts or ends with such a word: `Total Q1`.
fn subtotal_label(row: &Row) -> Option<&str> {
    const MOST_WORDS: usize = 4;
    let mut labels = row.cells().filter(|cell| !cell.is_empty()).take(2);
    labels.find(|cell| {
        let words = || {
            cell.split(|mark: char| !mark.is_alphanumeric())
                .filter(|word| !word.is_empty())
        };
        let mut ends = words().next().into_iter().chain(words().next_back());
        ends.any(is_summary) && words().count() <= MOST_WORDS
    })
}

/// Fails if one of the `labelled` lines, among `count` rows of data, may sum up others.
///
/// A label on every row is a category, and so is a rating such as `average` that several have.
fn require_no_subtotal(labelled: &[(u64, String)], count: usize) -> Result<()> {
    let mut uses = HashMap::<&str, usize>::new();
    for (_, label) in labelled {
        *uses.entry(label).or_default() += 1;
    }
    let is_category = |label: &str| {
        uses[label] == count || uses[label] > 1 && label.to_lowercase().ends_with("average")
    };
    match labelled.iter().find(|(_, label)| !is_category(label)) {
        Some((line, label)) => Err(Error::new(
            Code::Ambiguous,
            format!(
                "line {line} has {}, so it may sum up other rows",
                shortened(label)
            ),
        )
        .with_hint("remove the row if it is a total, or else give it another label")),
        None => Ok(()),
    }
}

/// A cell as a message quotes it.
pub fn shortened(cell: &str) -> String {
    const MOST_CHARACTERS: usize = 40;
    format!(
        "{:?}",
        cell.chars().take(MOST_CHARACTERS).collect::<String>()
    )
}

/// The cells of a column, each with its line. They share one buffer, since there may be millions.
#[derive(Default)]
struct Cells {
    text: String,
    ends: Vec<(usize, u64)>,
}

impl Cells {
    fn push(&mut self, cell: &str, line: u64) {
        self.text += cell;
        self.ends.push((self.text.len(), line));
    }

    fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        let starts = std::iter::once(0).chain(self.ends.iter().map(|(end, _)| *end));
        starts
            .zip(&self.ends)
            .map(|(start, &(end, line))| (&self.text[start..end], line))
    }
}

/// `place` names the column in a message.
pub fn read(rows: &Rows, header: Option<&Row>, position: usize, place: &str) -> Result<Column> {
    let cells = gather(rows, header, position, place)?;
    let starts_like_a_number = |cell: &str| {
        let amount = cell.trim_end_matches(|last: char| !last.is_ascii_digit());
        Written::of(cell).or_else(|| Written::of(amount)).is_some()
    };
    let numbers = cells
        .iter()
        .filter(|(cell, _)| starts_like_a_number(cell))
        .count();
    let filled = cells.iter().filter(|(cell, _)| !cell.is_empty()).count();
    if 2 * numbers < filled {
        warn_of_near_labels(&cells, place);
        return Ok(Column::Texts(
            cells.iter().map(|(cell, _)| composed(cell)).collect(),
        ));
    }

    require_one_currency(&cells, place)?;
    let mark = decimal_mark(rows, header, &cells, place)?;
    let number = |(cell, line): (&str, u64)| match Written::of(cell) {
        None if cell.is_empty() => Err(Error::bad_argument(format!(
            "line {line} has an empty cell in {place}"
        ))
        .with_hint("fill it in, or remove the row")),
        None => Err(Error::bad_argument(format!(
            "line {line} has {} in {place}, which is not a number",
            shortened(cell)
        ))
        .with_hint("a column of numbers holds nothing else: no units, notes or missing values")),
        Some(written) => written.value(mark).ok_or_else(|| {
            Error::new(
                Code::Ambiguous,
                format!(
                    "{place} mixes decimal points and decimal commas: line {line} has {}",
                    shortened(cell)
                ),
            )
        }),
    };
    cells
        .iter()
        .map(number)
        .collect::<Result<_>>()
        .map(Column::Numbers)
}

fn require_one_currency(cells: &Cells, place: &str) -> Result<()> {
    let mut signs = cells
        .iter()
        .filter_map(|(cell, line)| Some((cell.matches(CURRENCIES).next()?, line)));
    if let Some((first, _)) = signs.next()
        && let Some((other, line)) = signs.find(|(sign, _)| *sign != first)
    {
        let message = format!("{place} mixes currencies: line {line} has {other} after {first}");
        return Err(Error::bad_argument(message).with_hint("convert them to one currency"));
    }
    Ok(())
}

/// `North`, `north` and `North.` are three labels, but were probably meant as one.
fn warn_of_near_labels(cells: &Cells, place: &str) {
    let mut spellings = HashMap::new();
    for (cell, line) in cells.iter() {
        let plain = cell
            .nfkc()
            .collect::<String>()
            .trim_end_matches('.')
            .to_lowercase();
        let first = *spellings.entry(plain).or_insert(cell);
        if composed(first) != composed(cell) {
            return notes::warn(format!(
                "line {line} has {} in {place}, which counts as another label than {}",
                shortened(cell),
                shortened(first)
            ));
        }
    }
}

fn below<'a>(rows: &'a Rows, header: Option<&'a Row>) -> impl Iterator<Item = Row> {
    rows.iter()
        .skip_while(move |row| header.is_some_and(|header| row.line <= header.line))
}

fn gather(rows: &Rows, header: Option<&Row>, position: usize, place: &str) -> Result<Cells> {
    let (mut cells, mut data) = (Cells::default(), below(rows, header).peekable());
    let length = header.or(data.peek()).map_or(0, Row::length);
    let (mut labelled, mut count) = (Vec::new(), 0);
    while let Some(row) = data.next() {
        if row.width() > length {
            return Err(Error::bad_argument(format!(
                "line {} has {} cells, but the table has {length} columns",
                row.line,
                row.width()
            ))
            .with_hint("put quotes around a value that has the separator in it"));
        }
        let label = row
            .cells()
            .find(|cell| !cell.is_empty())
            .unwrap_or_default()
            .trim_end_matches(':');
        if is_summary(label) {
            if data.peek().is_some() {
                return Err(Error::new(
                    Code::Ambiguous,
                    format!(
                        "line {} starts with {}, and may sum up other rows",
                        row.line,
                        shortened(label)
                    ),
                )
                .with_hint("remove the row, or give it another label"));
            }
            notes::warn(format!(
                "line {} starts with {}, and is left out",
                row.line,
                shortened(label)
            ));
        } else {
            // A label that other rows have too is a category, such as the rating `average`.
            if data.peek().is_none()
                && let Some(label) = doubtful_label(&row)
                && !below(rows, header)
                    .any(|other| other.line < row.line && doubtful_label(&other) == Some(label))
            {
                let message = format!(
                    "line {} is the last and has {}, so it may sum up other rows",
                    row.line,
                    shortened(label)
                );
                return Err(Error::new(Code::Ambiguous, message)
                    .with_hint("remove the row if it is a total, or else give it another label"));
            }
            labelled.extend(subtotal_label(&row).map(|label| (row.line, label.to_owned())));
            count += 1;
            cells.push(row.cell(position), row.line);
        }
    }
    require_no_subtotal(&labelled, count)?;

    // Samples of different sizes often stand side by side.
    let empty = cells
        .ends
        .iter()
        .rev()
        .take_while(|(end, _)| *end == cells.text.len())
        .count()
        .saturating_sub(1);
    if cells.text.is_empty() {
        return Err(Error::bad_argument(format!("{place} has no values")));
    } else if empty > 0 {
        let (_, line) = cells.ends[cells.ends.len() - empty];
        notes::warn(format!(
            "{place} is empty from line {line} on, so it has {empty} fewer values than the table has rows"
        ));
        cells.ends.truncate(cells.ends.len() - empty);
    }
    Ok(cells)
}

/// The column's own cells decide, or else the rest of the table, or else the custom of its separator.
fn decimal_mark(rows: &Rows, header: Option<&Row>, cells: &Cells, place: &str) -> Result<Mark> {
    let evident = |cell: &str| Written::of(cell)?.evident_mark();
    if let Some(mark) = cells.iter().find_map(|(cell, _)| evident(cell)) {
        return Ok(mark);
    }
    let mut doubts = cells
        .iter()
        .filter_map(|(cell, line)| Some((Written::of(cell)?.doubtful_sign()?, cell, line)));
    let Some((sign, cell, line)) = doubts.next() else {
        return Ok(Mark::Point);
    };

    let elsewhere =
        |mark| below(rows, header).any(|row| row.cells().any(|cell| evident(cell) == Some(mark)));
    let is_customary = if sign == '.' {
        rows.separator != b';'
    } else {
        rows.separator == b',' && !rows.has_one_column()
    };
    // `1,2` may be a list and `1.2` a version, so only a number with both signs overrules a custom.
    let has_both_signs =
        |cell: &str| cell.contains('.') && cell.contains(',') && evident(cell).is_some();
    let is_certain = || below(rows, header).any(|row| row.cells().any(has_both_signs));
    let is_decimal_comma = sign == ',' && rows.separator == b';';
    match (elsewhere(Mark::Point), elsewhere(Mark::Comma)) {
        (true, false) if !is_decimal_comma || is_certain() => Ok(Mark::Point),
        (false, true) if !is_customary || is_certain() => Ok(Mark::Comma),
        (false, false) if is_customary => Ok(Mark::Point),
        _ => Err(Error::new(Code::Ambiguous, format!("line {line} has {} in {place}, where `{sign}` may group thousands or start the decimals", shortened(cell)))
            .with_hint("save the numbers without thousands separators, or with other than three decimals")),
    }
}
