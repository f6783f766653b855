//! Orthogonal arrays, which hold each combination equally often. They are built by column.

mod frame;
mod higher;
mod packing;
mod scheme;
mod subspaces;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use crate::limits;
use crate::sort;

/// One column of an orthogonal array.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    /// How many symbols it has. This is the size asked for, or a larger number that is not a
    /// multiple of it.
    pub(crate) levels: usize,
    pub(crate) cells: Vec<u16>,
}

/// The array with the fewest rows found, and of those the fewest oversized columns, whose column i
/// has at least `sizes[i]` levels. `None` when none is found within the [`limits`], which does not
/// show that there is none.
pub(crate) fn orthogonal_array(sizes: &[usize], strength: usize) -> Option<Vec<Column>> {
    let mut varying: Vec<usize> = (0..sizes.len()).filter(|&i| sizes[i] > 1).collect();
    sort::by_key(&mut varying, |&i| Reverse(sizes[i]));
    let sorted: Vec<usize> = varying.iter().map(|&i| sizes[i]).collect();
    let limit = limits::ORTHOGONAL_ROWS.min(limits::CELLS / sizes.len().max(1));
    let built = match strength.min(sorted.len()) {
        0 => Vec::new(),
        1 => {
            vec![Column { levels: sorted[0], cells: (0..sorted[0] as u16).collect() }; sorted.len()]
        }
        2 => packing::smallest(&sorted, limit)?,
        strength => higher::smallest(&sorted, strength, limit)?,
    };
    let rows = built.first().map_or(1, |column| column.cells.len());
    let mut columns = vec![Column { levels: 1, cells: vec![0; rows] }; sizes.len()];
    for (i, column) in varying.into_iter().zip(built) {
        columns[i] = column.folded(sizes[i]);
    }
    Some(columns)
}

impl Column {
    /// Merges levels down to `size`, where that keeps the balance.
    fn folded(mut self, size: usize) -> Self {
        if self.levels > size && self.levels.is_multiple_of(size) {
            self.cells.iter_mut().for_each(|cell| *cell %= size as u16);
            self.levels = size;
        }
        self
    }
}
