//! Orthogonal arrays, which hold each combination equally often. They are built column by column.
//!
//! As in their literature, a column is a *factor* and its symbols are its *levels*. Hedayat, Sloane
//! and Stufken's *Orthogonal Arrays* (1999) is the standard account.

mod frame;
mod higher;
mod packing;
mod scheme;
mod subspaces;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use super::tabulate;
use crate::{limits, sort};

/// One column of an orthogonal array.
pub(crate) struct Factor {
    /// The size that was asked for.
    size: usize,
    /// How many symbols it has. In a finished array this is `size`, or a larger number that is not
    /// a multiple of it.
    pub(crate) levels: usize,
    pub(crate) cells: Vec<u16>,
}

/// The array with the fewest rows found, and of those the fewest oversized factors, whose factor i
/// has at least `sizes[i]` levels. `None` when none is found within the [`limits`], which does not
/// show that there is none.
pub(crate) fn orthogonal_array(sizes: &[usize], strength: usize) -> Option<Vec<Factor>> {
    let (mut order, mut varying): (Vec<usize>, _) = ((0..sizes.len()).collect(), Vec::new());
    sort::by_key(&mut order, |&i| Reverse(sizes[i]));
    for &i in &order {
        if sizes[i] > 1 {
            varying.push(sizes[i]);
        }
    }
    let limit = limits::ORTHOGONAL_ROWS.min(limits::CELLS / sizes.len().max(1));
    let mut built = Vec::new();
    match strength.min(varying.len()) {
        0 | 1 => varying.iter().for_each(|&size| built.push(Factor::counting(size, varying[0]))),
        2 => built = packing::smallest(&varying, limit)?,
        strength => built = higher::smallest(&varying, strength, limit)?,
    }
    let rows = if built.is_empty() { 1 } else { built[0].cells.len() };
    let mut factors: Vec<_> =
        sizes.iter().map(|&size| Factor { size, levels: 1, cells: vec![0; rows] }).collect();
    for (rank, factor) in built.iter_mut().enumerate() {
        factor.collapse();
        std::mem::swap(&mut factors[order[rank]], factor);
    }
    Some(factors)
}

impl Factor {
    /// One row for each level.
    fn counting(size: usize, levels: usize) -> Self {
        Self { size, levels, cells: tabulate(levels, &|level| level as u16) }
    }

    /// Merges levels down to the size asked for, where that keeps the balance.
    fn collapse(&mut self) {
        if self.levels > self.size && self.levels.is_multiple_of(self.size) {
            for cell in &mut self.cells {
                *cell %= self.size as u16;
            }
            self.levels = self.size;
        }
    }
}

/// A column that has each level in one run of rows, such as 0, 0, 1, 1, 2, 2.
fn runs(levels: usize, rows: usize) -> Vec<u16> {
    tabulate(rows, &|row| (row / (rows / levels)) as u16)
}
