//! Reduces a model to covering problems that know only indices.

pub(crate) mod explain;
pub(crate) mod feasibility;
pub(crate) mod pairs;
pub(crate) mod relation;
pub(crate) mod subproblem;
pub(crate) mod validate;

use std::collections::HashSet;

use crate::cell::Cell;
use crate::{Condition, Error, Model, Row, limits};
use relation::Relation;

/// A model's constraints and some more conditions, as a solver takes them.
pub(crate) fn constraints_and<'m>(model: &'m Model, more: &'m [Condition]) -> Vec<&'m Condition> {
    model.constraints.iter().chain(more).collect()
}

/// What to cover.
pub(crate) struct Problem {
    pub(crate) relations: Vec<Relation>,
    /// Rows made elsewhere. What they hold needs no new row.
    pub(crate) given: Vec<Row>,
    /// Cells that must share a row. Some valid row holds each.
    pub(crate) required: Vec<Vec<Cell>>,
    /// For each column, how strongly each value is preferred.
    pub(crate) weights: Vec<Vec<u32>>,
    /// Give up on a suite that is sure to be, or starts far, above this many rows.
    pub(crate) max_rows: Option<usize>,
    /// How many problems, this one included, divide one budget of work between them.
    pub(crate) peers: usize,
}

/// A valid row, of which only the *locked* cells are decided. The others show that those can be
/// completed, and a repair may change them.
#[derive(Clone)]
pub(crate) struct PartialRow {
    pub(crate) cells: Box<[usize]>,
    pub(crate) locked: Box<[bool]>,
}

impl PartialRow {
    pub(crate) fn whole(row: &[usize]) -> Self {
        Self { cells: row.into(), locked: vec![true; row.len()].into() }
    }

    pub(crate) fn open(row: Row) -> Self {
        Self { locked: vec![false; row.len()].into(), cells: row.into() }
    }
}

impl Problem {
    /// Whether some value is preferred to another.
    pub(crate) fn is_weighted(&self) -> bool {
        self.weights.iter().any(|weights| weights.iter().any(|&weight| weight != weights[0]))
    }

    /// Fails if a first suite that has reached this many rows is past a limit, or hopelessly far
    /// past the cap. Shrinking has not been seen to remove two rows in three.
    pub(crate) fn admit(&self, rows: usize, most_cells: usize) -> Result<(), Error> {
        limits::check_cells(rows, self.weights.len(), most_cells)?;
        match self.max_rows {
            Some(most) if rows / 3 > most.max(20) => {
                Err(limits::past_cap("more than ", most, most))
            }
            _ => Ok(()),
        }
    }

    /// The required combinations that are whole rows, each once.
    pub(crate) fn whole_rows(&self) -> Vec<Row> {
        let (width, mut seen) = (self.weights.len(), HashSet::new());
        let row = |cells: &Vec<Cell>| {
            let mut row = vec![0; width];
            Cell::write(cells, &mut row);
            row
        };
        let rows = self.required.iter().filter(|cells| cells.len() == width).map(row);
        rows.filter(|row| seen.insert(row.clone())).collect()
    }
}
