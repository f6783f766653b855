//! The union of the rows that hold a cell, without reading them all.
//!
//! In a tall suite the first few of those rows already hold most other cells. Each cell that they
//! lack is then looked up, by the AND of the two cells' sets of rows.

use super::packed::{FIRST_READ, Packed};
use crate::bits::{self, Matrix, ones};

pub(super) struct Holders<'h> {
    rows: Packed<'h>,
    /// For each cell's number, the rows that hold it.
    rows_of: Matrix,
}

impl<'h> Holders<'h> {
    /// Whether reading all of these rows for each column would take longer.
    pub(super) fn pays(rows: Packed<'_>) -> bool {
        rows.len >= 8 * FIRST_READ && rows.words >= 8
    }

    pub(super) fn new(rows: Packed<'h>) -> Self {
        Self { rows, rows_of: Matrix::transposing(rows.len, rows.words, &|row| rows.bits(row)) }
    }

    /// Fills in the union for a cell's number, from the word that has its own bit. `used` is the
    /// union of all the rows.
    pub(super) fn union(&self, number: usize, used: &[u64], union: &mut [u64]) {
        let (holding, first) = (self.rows_of.line(number), number / 64);
        let (mut lacking, mut next_count) = (Vec::new(), FIRST_READ);
        for (read, row) in ones(holding).enumerate() {
            bits::add(&mut union[first..], &self.rows.bits(row)[first..]);
            if read < next_count {
                continue;
            }
            used[first..].clone_into(&mut lacking);
            bits::remove(&mut lacking, &union[first..]);
            if bits::count(&lacking) as usize * holding.len() <= read * lacking.len() {
                for other in ones(&lacking) {
                    if bits::first_common(holding, self.rows_of.line(64 * first + other)).is_some()
                    {
                        bits::toggle(union, 64 * first + other);
                    }
                }
                return;
            }
            next_count *= 2;
        }
    }
}
