//! Rows that someone wrote down, and where they are in a suite that was generated to hold them.

use super::Table;
use super::results::Results;
use crate::model::{holds, values_of};
use crate::{Combination, Model, RequiredRow, Suite, sort};

/// A parameter, and a name of its value: 0 for the first name, `n` for the `n`th alias.
pub type Alias = (usize, usize);

/// A whole or partial row to keep, and the names that it was written with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeptRow {
    /// Its values, in the model's order. A row that has none asks for nothing.
    pub cells: Combination,
    /// The names of those values that have several.
    pub aliases: Vec<Alias>,
}

impl KeptRow {
    /// Some cells of a suite's row, whose [`Suite::alias_turns`] are `turns`.
    pub fn new(cells: Combination, turns: &[usize]) -> Self {
        let mut aliases = Vec::new();
        for &(parameter, _) in &cells {
            aliases.push((parameter, turns[parameter]));
        }
        Self { cells, aliases }
    }

    /// What asks the generator for this row.
    pub fn required(&self) -> Option<RequiredRow> {
        (!self.cells.is_empty())
            .then(|| RequiredRow { cells: self.cells.clone(), is_optional: true })
    }

    /// What fits the model of each of a table's rows. An expected result follows from the
    /// other cells, so it gives way where the constraints no longer allow it.
    pub fn from_table(table: &Table, model: &Model) -> Vec<KeptRow> {
        let mut results = Results::new(model);
        let mut kept = Vec::new();
        for (row, spread) in table.rows.iter().zip(&results.spread(&table.rows)) {
            let (cells, mut aliases) = (results.reconcile(spread), Vec::new());
            for &(parameter, alias) in &row.aliases {
                if matches!(row.value(parameter), Some(value) if cells.contains(&(parameter, value)))
                {
                    aliases.push((parameter, alias));
                }
            }
            kept.push(KeptRow { cells, aliases });
        }
        kept
    }
}

/// Finds the row that holds each kept row, if one does, and gives it that row's aliases. A row
/// that was written twice with different aliases is then in the suite twice.
pub fn keep(suite: &mut Suite, kept: &[KeptRow]) -> Vec<Option<usize>> {
    if kept.is_empty() {
        return Vec::new();
    }
    let mut holders = holders(suite, kept);
    let generated = suite.rows.len();
    for (index, row) in kept.iter().enumerate() {
        let Some(mut holder) = holders[index] else { continue };
        if !can_take(suite, holder, &row.aliases) {
            let original = holder;
            holder = generated;
            while holder < suite.rows.len()
                && !(suite.rows[holder] == suite.rows[original]
                    && can_take(suite, holder, &row.aliases))
            {
                holder += 1;
            }
            if holder == suite.rows.len() {
                suite.rows.push(suite.rows[original].clone());
            }
            holders[index] = Some(holder);
        }
        for &(parameter, alias) in &row.aliases {
            suite.kept_aliases.insert((holder, parameter), alias);
        }
    }
    holders
}

/// Whether no earlier kept row gave a row other aliases than these.
fn can_take(suite: &Suite, row: usize, aliases: &[Alias]) -> bool {
    aliases.iter().all(|&(p, alias)| *suite.kept_aliases.get(&(row, p)).unwrap_or(&alias) == alias)
}

/// For each kept row, a row of the suite that holds it. Two share one only when no other is free.
fn holders(suite: &Suite, kept: &[KeptRow]) -> Vec<Option<usize>> {
    let rows = &suite.rows;
    let mut sorted: Vec<usize> = (0..rows.len()).collect();
    sort::by(&mut sorted, &|&a, &b| rows[a].cmp(&rows[b]));
    // Fuller rows have fewer holders, so they choose first.
    let mut order: Vec<usize> = (0..kept.len()).collect();
    sort::by(&mut order, &|&a, &b| kept[b].cells.len().cmp(&kept[a].cells.len()));

    let (mut holders, mut is_taken) = (vec![None; kept.len()], vec![false; rows.len()]);
    // Kept rows lead the suite in their own order, so each search starts where the last one ended.
    let mut start = 0;
    for &index in &order {
        let cells = &kept[index].cells;
        if cells.is_empty() || rows.is_empty() {
            break;
        } else if cells.len() == rows[0].len() {
            let whole = values_of(cells);
            if let Ok(place) = sorted.binary_search_by(|&row| rows[row].cmp(&whole)) {
                holders[index] = Some(sorted[place]);
            }
        } else {
            for step in 0..rows.len() {
                let row = (start + step) % rows.len();
                if holds(&rows[row], cells) && (holders[index].is_none() || !is_taken[row]) {
                    holders[index] = Some(row);
                    if !is_taken[row] {
                        break;
                    }
                }
            }
        }
        if let Some(row) = holders[index] {
            (is_taken[row], start) = (true, row);
        }
    }
    holders
}
