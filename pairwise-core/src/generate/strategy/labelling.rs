//! Which value each level of an orthogonal array stands for: its *label*. Any choice keeps the
//! balance, so the one is sought that holds the required rows, breaks few constraints and repeats
//! no row.

use std::collections::HashSet;

use crate::algebra::Factor;
use crate::cell::Cell;
use crate::random::Random;
use crate::{Model, Row};

/// The most labellings to try.
const ATTEMPTS: usize = 32;
/// Roughly the most cells and constraints to look at, over all attempts.
const BUDGET: usize = 50_000;

/// An array's rows as values.
pub(super) struct Labelled {
    pub(super) rows: Vec<Row>,
    /// For each row, the required cells that it holds and that a repair must keep.
    pub(super) kept: Vec<Vec<Cell>>,
}

/// The array's rows under the best labelling found. `values` lists each factor's values, heaviest
/// first: spare levels repeat them in that order. `required` lists feasible combinations. Without
/// `shuffle`, the first attempt keeps the values in the model's order.
pub(super) fn best(
    model: &Model,
    factors: &[Factor],
    values: &[Vec<usize>],
    required: &[Vec<Cell>],
    shuffle: bool,
    random: &mut Random,
) -> Labelled {
    let work = factors[0].cells.len() * (factors.len() + model.constraints.len() + required.len());
    let (mut best, mut fewest_faults) =
        (Labelled { rows: Vec::new(), kept: Vec::new() }, usize::MAX);
    for attempt in 0..(BUDGET / work).clamp(1, ATTEMPTS) {
        let mut labelling = Labelling::new(factors, values);
        if shuffle || attempt > 0 {
            for labels in &mut labelling.labels {
                random.shuffle(labels);
            }
        }
        let mut faults = 0;
        for cells in required {
            faults += usize::from(!labelling.embed(cells));
        }
        let (labelled, mut seen) = (labelling.apply(), HashSet::new());
        for row in &labelled.rows {
            faults += usize::from(!super::satisfies(model, row) || !seen.insert(row));
        }
        if faults < fewest_faults {
            (best, fewest_faults) = (labelled, faults);
        }
        if faults == 0 {
            break;
        }
    }
    best
}

struct Labelling<'l> {
    factors: &'l [Factor],
    /// For each factor, each level's value.
    labels: Vec<Vec<usize>>,
    /// For each factor, the levels whose labels a required row relies on.
    pinned: Vec<Vec<usize>>,
    /// For each row, the required cells that it holds.
    kept: Vec<Vec<Cell>>,
}

impl<'l> Labelling<'l> {
    fn new(factors: &'l [Factor], values: &[Vec<usize>]) -> Self {
        let mut labels = values.to_vec();
        for (column, values) in values.iter().enumerate() {
            labels[column].sort_unstable();
            for level in values.len()..factors[column].levels {
                labels[column].push(values[level % values.len()]);
            }
        }
        let pinned = vec![Vec::new(); factors.len()];
        Self { factors, labels, pinned, kept: vec![Vec::new(); factors[0].cells.len()] }
    }

    /// Swaps labels so that some row holds the cells. Returns whether there was such a row. A row
    /// takes one combination only, as two that are each feasible may not be so together.
    fn embed(&mut self, cells: &[Cell]) -> bool {
        let fits = |&row: &usize| {
            self.kept[row].is_empty() && cells.iter().all(|&cell| self.donor(row, cell).is_some())
        };
        let Some(row) = (0..self.kept.len()).find(fits) else { return false };
        for &cell in cells {
            let level = usize::from(self.factors[cell.column].cells[row]);
            let donor = self.donor(row, cell).expect("each cell is in a factor of its own");
            self.labels[cell.column].swap(level, donor);
            if !self.pinned[cell.column].contains(&level) {
                self.pinned[cell.column].push(level);
            }
        }
        self.kept[row] = cells.to_vec();
        true
    }

    /// A level that has the cell's value as its label, and can swap with the row's own level.
    fn donor(&self, row: usize, Cell { column, value }: Cell) -> Option<usize> {
        let (labels, pinned) = (&self.labels[column], &self.pinned[column]);
        let current = usize::from(self.factors[column].cells[row]);
        if labels[current] == value {
            Some(current)
        } else if pinned.contains(&current) {
            None
        } else {
            (0..labels.len()).find(|level| labels[*level] == value && !pinned.contains(level))
        }
    }

    fn apply(self) -> Labelled {
        let mut rows = vec![vec![0; self.factors.len()]; self.kept.len()];
        for (index, row) in rows.iter_mut().enumerate() {
            for (column, factor) in self.factors.iter().enumerate() {
                row[column] = self.labels[column][usize::from(factor.cells[index])];
            }
        }
        Labelled { rows, kept: self.kept }
    }
}
