//! A table's rows as whole rows of its model.

use super::Table;
use super::results::Results;
use crate::{Combination, Error, Model, Row};

impl Table {
    /// One whole row for each of [`rows`](Self::rows). A result that is left open, as `?` leaves
    /// it, takes a value that the constraints allow.
    ///
    /// # Errors
    ///
    /// When a parameter has no column, or a cell is blank or does not fit the model.
    pub fn whole_rows(&self, model: &Model) -> Result<Vec<Row>, Error> {
        Error::from_any(self.missing_columns(model))?;
        Error::from_any(self.rows.iter().flat_map(|row| row.faults(model)).collect())?;
        let mut results = Results::new(model);
        Ok(results.spread(&self.rows).iter().map(|cells| results.complete(cells)).collect())
    }

    /// The cells of each of [`rows`](Self::rows), in which an input may also be `*`. Those that have
    /// none are as [`whole_rows`](Self::whole_rows) gives them.
    ///
    /// # Errors
    ///
    /// As for [`whole_rows`](Self::whole_rows).
    pub fn starred_rows(&self, model: &Model) -> Result<Vec<Combination>, Error> {
        Error::from_any(self.missing_columns(model))?;
        let faulty = self.rows.iter().filter(|row| !row.has_only_stars || !row.misfits.is_empty());
        Error::from_any(faulty.flat_map(|row| row.faults(model)).collect())?;
        let mut results = Results::new(model);
        let mut rows = results.spread(&self.rows);
        for (cells, row) in rows.iter_mut().zip(&self.rows) {
            if row.open_input(model).is_none() {
                *cells = crate::model::cells_of(&results.complete(cells));
            }
        }
        Ok(rows)
    }

    /// Leaves out the lines that have text only in columns of notes, such as a total or a signature.
    pub fn drop_notes(&mut self) {
        self.rows.retain(|row| !(row.has_notes && row.cells.is_empty() && row.misfits.is_empty()));
    }
}
