//! Rows as tab- or comma-separated text.

mod lookup;
mod read;
mod records;
mod results;
mod write;

use std::ops::Range;

pub use read::read_rows;
pub(super) use read::read_table;
pub use write::{Layout, spell_rows, write_rows, write_table};

use super::text::quote;
use crate::{Combination, Diagnostic, Error, Kind, Model, Place, Row};
use results::Results;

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
}

/// A column that names no parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExtraColumn {
    /// Its heading.
    pub name: String,
    /// What to tell a user who meant it as a parameter.
    pub misfit: Diagnostic,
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
}

impl Table {
    /// One whole row for each of [`rows`](Self::rows). A result that is left open, as `?` leaves
    /// it, takes a value that the constraints allow.
    ///
    /// # Errors
    ///
    /// When a parameter has no column, or a cell is blank or does not fit the model.
    pub fn whole_rows(&self, model: &Model) -> Result<Vec<Row>, Error> {
        let is_input = |&parameter: &usize| !model.parameters[parameter].is_result;
        let fault = |message, parameter: usize, origin: &Range<usize>| {
            let name = quote(&model.parameters[parameter].name);
            Diagnostic::new(Kind::Rows, format!("{message} {name}")).at(Place::Text(origin.clone()))
        };
        let missing = self.missing_parameters.iter().copied().filter(is_input);
        Error::from_any(
            missing.map(|p| fault("there is no column for", p, &self.header)).collect(),
        )?;

        let mut results = Results::new(model);
        let (mut rows, mut faults) = (Vec::new(), Vec::new());
        for row in &self.rows {
            let mut cells = vec![None; model.parameters.len()];
            row.cells.iter().for_each(|&(parameter, value)| cells[parameter] = Some(value));
            match (0..cells.len()).find(|p| cells[*p].is_none() && is_input(p)) {
                _ if !row.misfits.is_empty() => faults.extend(row.misfits.iter().cloned()),
                Some(open) => faults.push(fault("the row has no value for", open, &row.origin)),
                None => rows.push(results.complete(&cells)),
            }
        }
        Error::from_any(faults).map(|()| rows)
    }
}
