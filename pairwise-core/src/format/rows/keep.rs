//! Rows that someone wrote down, and where they are in a suite that was generated to hold them.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::results::Results;
use super::{Table, TableRow};
use crate::model::holds;
use crate::{Combination, Model, RequiredRow, Suite, sort};

/// A whole or partial row to keep, and the names that it was written with.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeptRow {
    /// Its values, in the model's order. A row that has none asks for nothing.
    pub cells: Combination,
    /// Pairs of a parameter and a name of its value: 0 for the first name, `n` for the `n`th alias.
    pub aliases: Vec<(usize, usize)>,
}

impl KeptRow {
    /// Some cells of a suite's row, whose [`Suite::alias_turns`] are `turns`.
    pub fn new(cells: Combination, turns: &[usize]) -> Self {
        Self { aliases: cells.iter().map(|&(p, _)| (p, turns[p])).collect(), cells }
    }

    /// What asks the generator for this row.
    pub fn required(&self) -> Option<RequiredRow> {
        (!self.cells.is_empty())
            .then(|| RequiredRow { cells: self.cells.clone(), is_optional: true })
    }
}

impl Table {
    /// What fits the model of each of the [`rows`](Self::rows). An expected result follows from the
    /// other cells, so it gives way where the constraints no longer allow it.
    #[doc(hidden)]
    pub fn kept_rows(&self, model: &Model) -> Vec<KeptRow> {
        let mut results = Results::new(model);
        let kept = |row: &TableRow| {
            let cells = results.reconcile(&row.cells);
            let is_kept = |&(parameter, _): &(usize, usize)| {
                row.value(parameter).is_some_and(|value| cells.contains(&(parameter, value)))
            };
            KeptRow { aliases: row.aliases.iter().copied().filter(is_kept).collect(), cells }
        };
        self.rows.iter().map(kept).collect()
    }
}

impl Suite {
    /// Finds the row that holds each kept row, if one does, and gives it that row's aliases. A row
    /// that was written twice with different aliases is then in the suite twice.
    #[doc(hidden)]
    pub fn keep(&mut self, kept: &[KeptRow]) -> Vec<Option<usize>> {
        let mut holders = holders(self, kept);
        let mut copies = HashMap::new();
        for (row, holder) in kept.iter().zip(&mut holders) {
            let Some(holder) = holder else { continue };
            let differs = |&(parameter, alias): &(usize, usize)| {
                self.kept_aliases.get(&(*holder, parameter)).is_some_and(|&other| other != alias)
            };
            if row.aliases.iter().any(differs) {
                *holder = *copies.entry((*holder, &row.aliases)).or_insert_with(|| {
                    self.rows.push(self.rows[*holder].clone());
                    self.rows.len() - 1
                });
            }
            self.kept_aliases.extend(row.aliases.iter().map(|&(p, alias)| ((*holder, p), alias)));
        }
        holders
    }
}

/// For each kept row, a row of the suite that holds it. Two share one only when no other is free.
fn holders(suite: &Suite, kept: &[KeptRow]) -> Vec<Option<usize>> {
    let rows = &suite.rows;
    let width = rows.first().map_or(0, Vec::len);
    let indices: HashMap<&[usize], usize> = rows.iter().map(Vec::as_slice).zip(0..).collect();
    // Fuller rows have fewer holders, so they choose first.
    let mut order: Vec<usize> = (0..kept.len()).filter(|&k| !kept[k].cells.is_empty()).collect();
    sort::by_key(&mut order, |&k| Reverse(kept[k].cells.len()));

    let (mut holders, mut is_taken) = (vec![None; kept.len()], vec![false; rows.len()]);
    // Kept rows lead the suite in their own order, so each search starts where the last one ended.
    let mut start = 0;
    for index in order {
        let cells = &kept[index].cells;
        let holder = if cells.len() == width {
            indices.get(&*cells.iter().map(|cell| cell.1).collect::<Vec<_>>()).copied()
        } else {
            let mut all = (start..rows.len()).chain(0..start).filter(|&r| holds(&rows[r], cells));
            all.clone().find(|&row| !is_taken[row]).or_else(|| all.next())
        };
        if let Some(row) = holder {
            (holders[index], is_taken[row], start) = (holder, true, row);
        }
    }
    holders
}
