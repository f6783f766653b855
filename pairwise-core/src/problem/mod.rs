//! Reduces a model to covering problems that know only indices.

pub(crate) mod explain;
pub(crate) mod feasibility;
pub(crate) mod relation;
pub(crate) mod subproblem;
pub(crate) mod validate;

use std::collections::HashSet;

use crate::{Combination, Row};
use relation::Layer;

/// What to cover.
pub(crate) struct Problem {
    pub(crate) layers: Vec<Layer>,
    /// Rows made elsewhere. What they hold needs no new row.
    pub(crate) given: Vec<Row>,
    /// Cells that must share a row. Some valid row holds each.
    pub(crate) required: Vec<Combination>,
    /// For each column, how strongly each value is preferred.
    pub(crate) weights: Vec<Vec<u32>>,
    /// Give up on a suite that is sure to be, or starts far, above this many rows.
    pub(crate) max_rows: Option<usize>,
    /// How many problems like this one share an effort's total of work.
    pub(crate) peers: usize,
}

/// A row, and which of its cells are decided.
#[derive(Clone)]
pub(crate) struct Draft {
    pub(crate) cells: Box<[usize]>,
    pub(crate) locked: Box<[bool]>,
}

impl Draft {
    pub(crate) fn whole(row: &[usize]) -> Self {
        Self { cells: row.into(), locked: vec![true; row.len()].into() }
    }

    pub(crate) fn open(row: Row) -> Self {
        Self { locked: vec![false; row.len()].into(), cells: row.into() }
    }
}

impl Problem {
    /// The required combinations that are whole rows, each once.
    pub(crate) fn whole_rows(&self) -> Vec<Row> {
        let (width, mut seen) = (self.weights.len(), HashSet::new());
        let row = |cells: &Combination| {
            let mut row = vec![0; width];
            cells.iter().for_each(|&(column, value)| row[column] = value);
            row
        };
        let rows = self.required.iter().filter(|cells| cells.len() == width).map(row);
        rows.filter(|row| seen.insert(row.clone())).collect()
    }
}
