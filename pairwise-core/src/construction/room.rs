//! Finds the rows that have room for a combination, 64 rows at a time.

use crate::bits::Matrix;
use crate::cell::{Cell, Numbering};

/// A bit for each row, in a line for each cell and then one for each column.
pub(super) struct Room {
    /// The number of each column's first cell, and then how many cells there are.
    first: Box<[usize]>,
    /// The rows that have locked the cell, or any cell of the column.
    locked: Matrix,
    rows: usize,
    /// For each column, a word before which every row has locked it.
    full_words: Box<[usize]>,
}

impl Room {
    pub(super) fn new(numbering: &Numbering) -> Self {
        let first = numbering.first.clone();
        let locked = Matrix::new(numbering.cells.len() + first.len(), 64);
        Self { full_words: vec![0; first.len()].into(), first, locked, rows: 0 }
    }

    pub(super) fn add_row(&mut self) {
        if self.rows == 64 * self.locked.words {
            let (old, lines) = (&self.locked, self.column_line(self.first.len()));
            let mut wider = Matrix::new(lines, 2 * self.rows);
            for line in 0..lines {
                wider.line_mut(line)[..old.words].copy_from_slice(old.line(line));
            }
            self.locked = wider;
        }
        self.rows += 1;
    }

    #[inline(always)]
    fn column_line(&self, column: usize) -> usize {
        self.first[self.first.len() - 1] + column
    }

    #[inline(always)]
    pub(super) fn lock(&mut self, row: usize, column: usize, value: usize) {
        let (line, full) = (self.column_line(column), self.full_words[column]);
        self.locked.toggle(self.first[column] + value, row);
        self.locked.toggle(line, row);
        if row / 64 == full {
            let (words, mut full) = (self.locked.line(line), full);
            while full < words.len() && words[full] == u64::MAX {
                full += 1;
            }
            self.full_words[column] = full;
        }
    }

    /// The first row at or after `from` that has locked no other value of the cells' columns. It
    /// must have locked the last cell if `has_last`, and otherwise must not. No row holds them all.
    pub(super) fn find(&self, cells: &[Cell], has_last: bool, from: usize) -> Option<usize> {
        let (bits, words, last) = (&*self.locked.bits, self.locked.words, cells.len() - 1);
        let Cell { column, value } = cells[last];
        let (mut word, mut at) = (self.full_words[column], 0);
        while has_last && at < last {
            let full = self.full_words[cells[at].column];
            (word, at) = (if full < word { full } else { word }, at + 1);
        }
        word = if from / 64 > word { from / 64 } else { word };
        let columns = self.column_line(0);
        let (line, flip) = match has_last {
            true => (self.first[column] + value, 0),
            false => (columns + column, u64::MAX),
        };
        while 64 * word < self.rows {
            let (mut rows, mut at) = (bits[line * words + word] ^ flip, 0);
            while rows != 0 && at < last {
                let Cell { column, value } = cells[at];
                rows &= bits[(self.first[column] + value) * words + word]
                    | !bits[(columns + column) * words + word];
                at += 1;
            }
            if word == from / 64 {
                rows &= u64::MAX << (from % 64);
            }
            if rows != 0 {
                let row = 64 * word + rows.trailing_zeros() as usize;
                return if row < self.rows { Some(row) } else { None };
            }
            word += 1;
        }
        None
    }
}
