//! Rows, and their parts.

use super::{Choice, Combination, Row};

/// The row of a combination that has a cell for every parameter, in order.
pub(crate) fn values_of(cells: &[Choice]) -> Row {
    cells.iter().map(|&(_, value)| value).collect()
}

/// Each cell of a row.
pub(crate) fn cells_of(row: &[usize]) -> Combination {
    row.iter().copied().enumerate().collect()
}

/// Whether a row has every cell of a combination.
pub(crate) fn holds(row: &[usize], cells: &[Choice]) -> bool {
    cells.iter().all(|&(parameter, value)| row[parameter] == value)
}

/// A row's values for some of its parameters.
pub(crate) fn project(row: &[usize], parameters: &[usize]) -> Row {
    parameters.iter().map(|&parameter| row[parameter]).collect()
}

/// The different configurations that some rows have of a sub-model's members, in order.
pub(crate) fn configurations(rows: &[Row], members: &[usize]) -> Vec<Row> {
    let mut configurations: Vec<Row> = rows.iter().map(|row| project(row, members)).collect();
    configurations.sort_unstable();
    configurations.dedup();
    configurations
}

/// Steps a row to the next combination of some parameters, as an odometer does, with the last one
/// fastest. Returns false when it wraps round.
pub fn advance(row: &mut [usize], parameters: &[usize], sizes: &[usize]) -> bool {
    for &parameter in parameters.iter().rev() {
        row[parameter] = (row[parameter] + 1) % sizes[parameter];
        if row[parameter] != 0 {
            return true;
        }
    }
    false
}
