//! Which value each level of an orthogonal array stands for. Any choice keeps the balance, so it is
//! spent on holding the required rows, breaking few constraints and repeating no row.

use std::collections::HashSet;

use crate::algebra::Factor;
use crate::random::Random;
use crate::{Combination, Model, Row};

/// The most labellings to try.
const ATTEMPTS: usize = 32;
/// Roughly the most cells and constraints to look at, over all attempts.
const BUDGET: usize = 50_000;

/// An array's row, with the required cells that it must keep.
pub(super) struct Labelled {
    pub(super) row: Row,
    pub(super) kept: Combination,
}

/// The array's rows under the best labelling found. `values` lists each column's values, with those
/// to repeat first. `required` lists feasible combinations. Without `shuffle`, the first attempt
/// keeps the values in order.
pub(super) fn best(
    model: &Model,
    columns: &[Factor],
    values: &[Vec<usize>],
    required: &[&Combination],
    shuffle: bool,
    random: &mut Random,
) -> Vec<Labelled> {
    let work = columns[0].cells.len() * (columns.len() + model.constraints.len() + required.len());
    let mut best = (usize::MAX, Vec::new());
    for attempt in 0..(BUDGET / work).clamp(1, ATTEMPTS) {
        let mut labelling = Labelling::new(columns, values);
        if shuffle || attempt > 0 {
            labelling.labels.iter_mut().for_each(|labels| random.shuffle(labels));
        }
        let homeless = required.iter().filter(|cells| !labelling.embed(cells)).count();
        let rows = labelling.rows();
        let sound: HashSet<&Row> = rows
            .iter()
            .map(|labelled| &labelled.row)
            .filter(|row| super::satisfies(model, row))
            .collect();
        let faults = homeless + rows.len() - sound.len();
        if faults < best.0 {
            best = (faults, rows);
        }
        if faults == 0 {
            break;
        }
    }
    best.1
}

struct Labelling<'l> {
    columns: &'l [Factor],
    /// For each column, each level's value.
    labels: Vec<Vec<usize>>,
    /// For each column, the levels that a required row relies on.
    is_pinned: Vec<Vec<bool>>,
    /// For each row, the required cells that it holds.
    kept: Vec<Combination>,
}

impl<'l> Labelling<'l> {
    fn new(columns: &'l [Factor], values: &[Vec<usize>]) -> Self {
        let labels = |(column, values): (&Factor, &Vec<usize>)| {
            let mut labels: Vec<usize> =
                values.iter().copied().cycle().take(column.levels).collect();
            labels[..values.len()].sort_unstable();
            labels
        };
        Self {
            columns,
            labels: columns.iter().zip(values).map(labels).collect(),
            is_pinned: columns.iter().map(|column| vec![false; column.levels]).collect(),
            kept: vec![Vec::new(); columns[0].cells.len()],
        }
    }

    /// Swaps labels so that some row holds the cells. Returns whether there was such a row. A row
    /// takes one combination only, as two that are each feasible may not be so together.
    fn embed(&mut self, cells: &Combination) -> bool {
        let donors = |row: usize| {
            let donor = |&(column, value): &(usize, usize)| self.donor(row, column, value);
            Some((row, cells.iter().map(donor).collect::<Option<Vec<usize>>>()?))
        };
        let mut vacant = (0..self.kept.len()).filter(|&row| self.kept[row].is_empty());
        let Some((row, donors)) = vacant.find_map(donors) else { return false };
        for (&(column, _), donor) in cells.iter().zip(donors) {
            let level = usize::from(self.columns[column].cells[row]);
            self.labels[column].swap(level, donor);
            self.is_pinned[column][level] = true;
        }
        self.kept[row].clone_from(cells);
        true
    }

    /// A level that can give its label, `value`, to a cell.
    fn donor(&self, row: usize, column: usize, value: usize) -> Option<usize> {
        let (labels, is_pinned) = (&self.labels[column], &self.is_pinned[column]);
        let own = usize::from(self.columns[column].cells[row]);
        if labels[own] == value {
            Some(own)
        } else if is_pinned[own] {
            None
        } else {
            (0..labels.len()).find(|&level| labels[level] == value && !is_pinned[level])
        }
    }

    fn rows(self) -> Vec<Labelled> {
        let labelled = |(index, kept): (usize, Combination)| {
            let cells = self.columns.iter().zip(&self.labels);
            let row = cells.map(|(column, labels)| labels[column.cells[index] as usize]);
            Labelled { row: row.collect(), kept }
        };
        self.kept.into_iter().enumerate().map(labelled).collect()
    }
}
