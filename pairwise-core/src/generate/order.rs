//! The order of a suite's rows.

use crate::model::{holds, project, values_of};
use crate::{Model, Row, sort};

/// Required rows in their own order, then ordinary rows before invalid ones, each sorted by value.
/// Sub-models come before all that, as their configurations are costly to switch.
pub(super) fn arranged(model: &Model, mut rows: Vec<Row>) -> Vec<Row> {
    let invalid: Vec<_> = model.invalid_values().collect();
    rows.sort_unstable();
    rows.dedup();
    let mut requirement = vec![usize::MAX; rows.len()];
    for (index, required) in model.required.iter().enumerate() {
        let mut cells = required.cells.clone();
        cells.sort_unstable();
        let holder = if cells.len() == model.parameters.len() {
            rows.binary_search(&values_of(&cells)).ok()
        } else {
            rows.iter().position(|row| holds(row, &cells))
        };
        if let Some(row) = holder {
            requirement[row] = requirement[row].min(index);
        }
    }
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
