//! Arrays of strength 2 that are all the rotations and shifts of one row (Meagher and Stevens,
//! 2005; Lobb, Colbourn, Danziger, Stevens and Torres-Jimenez, 2012).

mod table;

use super::Plan;
use crate::algebra::{Array, FREE};

/// A row whose cells, at each distance round the cycle, differ by every amount.
#[derive(Debug)]
pub(super) struct Starter {
    symbols: usize,
    /// How many symbols, the highest, stay as they are under a shift. They need an array of their
    /// own to meet each other.
    pub(super) fixed: usize,
    /// Whether there is one more column, outside the cycle. Its rows supply the difference 0.
    has_pivot: bool,
    /// One base-36 digit a cell.
    cycle: &'static str,
}

impl Starter {
    /// The starter with the fewest columns, and so rows, that has enough.
    pub(super) fn narrowest(symbols: usize, columns: usize) -> Option<&'static Self> {
        let index = table::STARTERS.partition_point(|starter| {
            starter.symbols < symbols || starter.symbols == symbols && starter.columns() < columns
        });
        table::STARTERS.get(index).filter(|starter| starter.symbols == symbols)
    }

    pub(super) fn columns(&self) -> usize {
        self.cycle.len() + usize::from(self.has_pivot)
    }

    /// The rows, less those for the fixed symbols.
    pub(super) fn moving_rows(&self) -> usize {
        self.columns() * (self.symbols - self.fixed)
    }

    /// The array. `fixed` covers the fixed symbols, if there are several, in `columns` columns.
    pub(super) fn develop(&self, fixed: Option<&Plan>, columns: usize) -> Array {
        let moving = (self.symbols - self.fixed) as u16;
        let cycle = self.cycle.chars().filter_map(|digit| digit.to_digit(36));
        let cycle: Vec<u16> = cycle.map(|symbol| symbol as u16).collect();
        let mut rows = Vec::new();
        for shift in 0..moving {
            let shifted = |&cell: &u16| if cell < moving { (cell + shift) % moving } else { cell };
            let mut row: Vec<u16> = cycle.iter().map(shifted).chain([shift]).collect();
            for _ in 0..cycle.len() {
                rows.push(row.clone());
                row[..cycle.len()].rotate_right(1);
            }
            if self.has_pivot {
                rows.push(vec![shift; cycle.len()].into_iter().chain([moving]).collect());
            }
        }
        let raise = |cell: u16| if cell == FREE { FREE } else { cell + moving };
        let fixed = fixed.map_or_else(|| vec![vec![0; columns]], Plan::build);
        rows.extend(fixed.into_iter().map(|row| row.into_iter().map(raise).collect()));
        rows
    }
}
