//! Between a row and the combination of all its cells.

use crate::{Combination, Row};

/// The row of a combination that has a cell for every parameter, in order.
pub(in crate::format) fn values_of(cells: &[(usize, usize)]) -> Row {
    let mut row = Vec::new();
    for cell in cells {
        row.push(cell.1);
    }
    row
}

/// Each cell of a row.
pub(super) fn cells_of(row: &[usize]) -> Combination {
    let mut cells = Vec::new();
    for &value in row {
        cells.push((cells.len(), value));
    }
    cells
}
