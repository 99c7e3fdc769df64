//! The tables of a request. The grammar makes one name of `sales.price` and of `sales["price"]`.

use std::sync::Arc;

use axiom_core::{Error, Result};
use axiom_table::{Column, Table};

use crate::{Evaluator, MAX_LIST_ITEMS, Scope, Value};

impl Scope {
    /// Gives a name to a table, which is CSV text.
    pub fn add_table(&mut self, name: &str, text: &str) -> Result<()> {
        let is_name = name.starts_with(char::is_alphabetic)
            && name
                .chars()
                .all(|part| part.is_alphanumeric() || part == '_');
        if !is_name {
            let shown: String = name.escape_debug().take(40).collect();
            return Err(
                Error::bad_argument(format!("`{shown}` cannot name a table"))
                    .with_hint("use letters, digits and _"),
            );
        }
        self.forget(name);
        self.tables
            .insert(name.to_owned(), Arc::new(Table::read(name, text)?));
        Ok(())
    }
}

/// The table and the heading in a name that the grammar has made.
pub(crate) fn split(name: &str) -> (&str, Option<&str>) {
    match name.find(['.', '[']).map(|at| name.split_at(at)) {
        Some((table, rest)) => (
            table,
            Some(
                rest.strip_prefix('.')
                    .unwrap_or_else(|| rest.trim_start_matches("[\"").trim_end_matches("\"]")),
            ),
        ),
        None => (name, None),
    }
}

impl Evaluator<'_> {
    /// Whether this name stands for a table.
    pub fn has_table(&self, name: &str) -> bool {
        self.scope.tables.contains_key(name) && self.bound(name).is_none()
    }

    /// Whether a table has a column with this heading.
    pub fn has_column(&self, table: &str, heading: &str) -> bool {
        self.scope
            .tables
            .get(table)
            .is_some_and(|table| table.has_column(heading))
    }

    /// A column as a list. With no heading, the table must have only one.
    pub fn column(&mut self, table: &str, heading: Option<&str>) -> Result<Value> {
        let key = (table.to_owned(), heading.map(str::to_owned));
        if let Some(known) = self.columns.get(&key) {
            return Ok(known.clone());
        }
        let table = self
            .scope
            .tables
            .get(table)
            .ok_or_else(|| Error::bad_argument(format!("there is no table `{table}`")))?;
        let values: Vec<Value> =
            match heading.map_or_else(|| table.only_column(), |heading| table.column(heading))? {
                Column::Numbers(numbers) if numbers.len() as i64 > MAX_LIST_ITEMS => {
                    return Err(Error::limit(format!(
                        "a column has more than the limit of {MAX_LIST_ITEMS} values"
                    )));
                }
                Column::Numbers(numbers) => {
                    self.read_decimals |= numbers.iter().any(|number| !number.is_integer());
                    numbers.into_iter().map(Value::from).collect()
                }
                Column::Texts(texts) => texts.into_iter().map(Value::from).collect(),
            };
        Ok(self
            .columns
            .entry(key)
            .or_insert(Value::List(values.into()))
            .clone())
    }
}
