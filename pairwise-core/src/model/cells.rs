//! Between rows and combinations.

use super::{Choice, Combination, Row};

/// The row of a combination that has a cell for every parameter, in order.
pub(crate) fn values_of(cells: &[Choice]) -> Row {
    let mut row = Vec::new();
    for cell in cells {
        row.push(cell.1);
    }
    row
}

/// Each cell of a row.
pub(crate) fn cells_of(row: &[usize]) -> Combination {
    let mut cells = Vec::new();
    for &value in row {
        cells.push((cells.len(), value));
    }
    cells
}

/// Whether a row has every cell of a combination.
pub(crate) fn holds(row: &[usize], cells: &[Choice]) -> bool {
    cells.iter().all(|&(parameter, value)| row[parameter] == value)
}
