//! Rows as tab- or comma-separated text.

#[cfg(feature = "tools")]
pub mod cells;
#[cfg(feature = "tools")]
mod history;
mod keep;
mod lookup;
mod read;
mod records;
mod results;
mod revision;
#[cfg(feature = "tools")]
mod whole;
mod write;

use std::ops::Range;

use keep::Alias;
pub use keep::{KeptRow, keep};
pub use lookup::{Lookup, Named};
pub use read::read_rows;
pub(super) use read::{read_headless, read_labels, read_table};
pub(super) use records::closing_quote;
pub(super) use revision::Fate;
pub use revision::{Edit, Revision};
pub use write::{Encoder, Layout, Spelling, write_rows, write_table};

use super::ReadOptions;
use super::text::quote;
use crate::{Combination, Diagnostic, Kind, Model, Place};

/// Rows that were read against a model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Table {
    /// The bytes of the header line.
    pub header: Range<usize>,
    /// The columns that name no parameter, such as notes or a pass/fail column.
    pub extra_columns: Vec<ExtraColumn>,
    /// The parameters that have no column.
    pub missing_parameters: Vec<usize>,
    /// The rows, in the order of the text.
    pub rows: Vec<TableRow>,
    /// For each parameter, its column.
    pub(super) columns: Vec<Option<usize>>,
    /// The number of columns up to the last that has any text.
    width: usize,
    /// `None` if the header has only one cell.
    separator: Option<char>,
    options: ReadOptions,
}

/// A column that names no parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExtraColumn {
    /// Its heading.
    pub name: String,
    /// What to tell a user who meant it as a parameter.
    pub misfit: Diagnostic,
    /// The parameter with no column that its heading nearly spells.
    pub suggestion: Option<usize>,
    /// Its place among all the columns.
    column: usize,
}

/// A whole or partial row of a [`Table`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableRow {
    /// The line on which it starts, counted from 1.
    pub line: usize,
    /// Its bytes in the text.
    pub origin: Range<usize>,
    /// The values that it names, in the model's order. A blank cell, `*` and `?` name none.
    pub cells: Combination,
    /// Its text in each of the [`Table::extra_columns`].
    pub extras: Vec<String>,
    /// Its cells that name no value of the model. They are not in `cells`.
    pub misfits: Vec<Diagnostic>,
    /// The bytes of each of the `extras`.
    pub(crate) extra_origins: Vec<Range<usize>>,
    /// Whether each of its open inputs is a `*`, which is how ACTS writes "any value".
    has_only_stars: bool,
    /// For each of its values that has aliases, the parameter and which name the cell has.
    aliases: Vec<Alias>,
    /// Whether it has text outside the parameters' columns.
    pub(super) has_notes: bool,
    /// Whether it has more cells than the header, which may mean that they have slipped.
    pub(super) has_surplus: bool,
}

impl TableRow {
    fn value(&self, parameter: usize) -> Option<usize> {
        let index = self.cells.binary_search_by_key(&parameter, |cell| cell.0).ok()?;
        Some(self.cells[index].1)
    }

    /// The first parameter that has no value here, and is not an expected result.
    fn open_input(&self, model: &Model) -> Option<usize> {
        let count =
            if self.cells.len() == model.parameters.len() { 0 } else { model.parameters.len() };
        (0..count).find(|&p| !model.parameters[p].is_result && self.value(p).is_none())
    }

    /// Why it is not a whole row.
    pub(super) fn faults(&self, model: &Model) -> Vec<Diagnostic> {
        match self.open_input(model) {
            Some(open) if self.misfits.is_empty() => {
                vec![lack("the row has no value for", model, open, &self.origin)]
            }
            _ => self.misfits.clone(),
        }
    }
}

impl Table {
    /// The first column that is more likely a misspelt parameter than notes.
    pub fn misspelt_column(&self) -> Option<&ExtraColumn> {
        self.extra_columns.iter().find(|column| column.suggestion.is_some())
    }

    /// A fault for each parameter that has no column, and is not an expected result.
    pub(super) fn missing_columns(&self, model: &Model) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        for &parameter in &self.missing_parameters {
            if !model.parameters[parameter].is_result {
                faults.push(lack("there is no column for", model, parameter, &self.header));
            }
        }
        faults
    }
}

fn lack(words: &str, model: &Model, parameter: usize, origin: &Range<usize>) -> Diagnostic {
    let message = format!("{words} {}", quote(&model.parameters[parameter].name));
    Diagnostic::new(Kind::Rows, message).at(Place::Text(origin.clone()))
}
