//! The order of a suite's rows.

use crate::model::{holds, project, values_of};
use crate::{Model, Row, sort};

/// Required rows in their own order, then ordinary rows before invalid ones, each sorted by value.
/// Sub-models come before all that, as their configurations are costly to switch.
pub(super) fn arranged(model: &Model, mut rows: Vec<Row>) -> Vec<Row> {
    let invalid: Vec<_> = model.invalid_values().collect();
    rows.sort_unstable();
    rows.dedup();
    let requirement = requirement_ranks(model, &rows);
    let members: Vec<usize> =
        model.submodels.iter().flat_map(|s| s.parameters.iter().copied()).collect();
    let key = |(index, row): (usize, Row)| {
        let configuration = project(&row, &members);
        let subproblem = invalid.iter().position(|&(p, v)| row[p] == v);
        ((configuration, requirement[index], subproblem), row)
    };
    let mut keyed: Vec<_> = rows.into_iter().enumerate().map(key).collect();
    sort::by(&mut keyed, &|a, b| a.0.cmp(&b.0));
    keyed.into_iter().map(|(_, row)| row).collect()
}

/// For each row, the first required row that it is the first to hold, or else `usize::MAX`.
pub(super) fn requirement_ranks(model: &Model, rows: &[Row]) -> Vec<usize> {
    let (mut ranks, mut sorted) = (vec![usize::MAX; rows.len()], Vec::new());
    for (index, required) in model.required.iter().enumerate() {
        let mut cells = required.cells.clone();
        cells.sort_unstable();
        let holder = if cells.len() == model.parameters.len() {
            if sorted.is_empty() {
                sorted = Vec::from_fn(rows.len(), |row| row);
                sort::by(&mut sorted, &|&a, &b| rows[a].cmp(&rows[b]));
            }
            let whole = values_of(&cells);
            sorted.binary_search_by(|&row| rows[row].cmp(&whole)).ok().map(|place| sorted[place])
        } else {
            rows.iter().position(|row| holds(row, &cells))
        };
        if let Some(row) = holder {
            ranks[row] = ranks[row].min(index);
        }
    }
    ranks
}
