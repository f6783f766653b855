//! The union of the rows that hold a cell, without reading them all.
//!
//! In a tall suite the first few of those rows already hold most other cells. Each cell that they
//! lack is then looked up, by the AND of the two cells' sets of rows.

use super::walk::Held;
use crate::bits::{self, Matrix};
use crate::cell::ones;

/// How many rows are read before the first count of what they lack.
const FIRST_READ: usize = 32;

pub(super) struct Holders<'h> {
    rows: &'h [Held<'h>],
    /// For each cell's number, the rows that hold it.
    rows_of: Matrix,
    /// The cells that any row holds.
    used: Box<[u64]>,
}

impl<'h> Holders<'h> {
    /// Whether reading all of these rows for each column would take longer.
    pub(super) fn pays(rows: &[Held<'_>]) -> bool {
        rows.len() >= 8 * FIRST_READ && rows[0].bits.len() >= 8
    }

    pub(super) fn new(rows: &'h [Held<'h>]) -> Self {
        let words = rows[0].bits.len();
        let rows_of = Matrix::transposing(rows.len(), words, &|row| rows[row].bits);
        let mut used = vec![0; words];
        for row in rows {
            bits::add(&mut used, row.bits);
        }
        Self { rows, rows_of, used: used.into() }
    }

    /// Fills in the union for a cell's number, from the word that has its own bit.
    pub(super) fn union(&self, number: usize, union: &mut [u64]) {
        let (own, first) = (self.rows_of.line(number), number / 64);
        let (mut lacking, mut next_count) = (Vec::new(), FIRST_READ);
        for (read, row) in ones(own).enumerate() {
            bits::add(&mut union[first..], &self.rows[row].bits[first..]);
            if read < next_count {
                continue;
            }
            self.used[first..].clone_into(&mut lacking);
            bits::remove(&mut lacking, &union[first..]);
            if bits::count(&lacking) as usize * own.len() <= read * lacking.len() {
                for other in ones(&lacking) {
                    if bits::first_common(own, self.rows_of.line(64 * first + other)).is_some() {
                        bits::toggle(union, 64 * first + other);
                    }
                }
                return;
            }
            next_count *= 2;
        }
    }
}
