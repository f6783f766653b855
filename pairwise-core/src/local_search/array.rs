//! The rows that a search works on, with the indexes that follow their cells.

use super::counts::Tally;
use crate::constraints::Space;
use crate::problem::{Draft, Problem};
use crate::{Combination, Row};

/// The given rows come first, then the pinned ones. Neither sort is ever dropped.
pub(super) struct Board {
    pub(super) width: usize,
    /// The rows, end to end. A dropped row keeps its place, so that numbers stay the same.
    pub(super) cells: Box<[usize]>,
    /// For each cell, whether it must stay.
    pub(super) fixed: Box<[bool]>,
    /// The rows that were not dropped, in order, less the given ones.
    pub(super) alive: Vec<usize>,
    /// For each value of each column, the living rows that hold it, as `words` words of bits.
    pub(super) holders: Box<[u64]>,
    pub(super) first_holder: Box<[usize]>,
    pub(super) words: usize,
    pub(super) tally: Tally,
}

impl Board {
    /// `rows` begin with the `pinned` ones.
    pub(super) fn new(space: &Space, problem: &Problem, pinned: &[Draft], rows: &[Row]) -> Self {
        let sizes = space.sizes();
        let (width, given) = (sizes.len(), problem.given.len());
        let cells: Box<[usize]> = [problem.given.concat(), rows.concat()].concat().into();
        let mut fixed = vec![true; given * width];
        pinned.iter().for_each(|draft| fixed.extend_from_slice(&draft.locked));
        fixed.resize(cells.len(), false);
        let words = (given + rows.len()).div_ceil(64);
        let mut total = 0;
        let first_holder = sizes.iter().map(|size| {
            total += size * words;
            total - size * words
        });
        let mut board = Self {
            width,
            first_holder: first_holder.collect(),
            holders: vec![0; total].into(),
            words,
            tally: Tally::new(&problem.layers, space, &cells),
            alive: (given..given + rows.len()).collect(),
            fixed: fixed.into(),
            cells,
        };
        (given..given + rows.len()).for_each(|row| board.toggle_holders(row));
        board
    }

    #[inline(always)]
    pub(super) fn row(&mut self, row: usize) -> &mut [usize] {
        &mut self.cells[row * self.width..(row + 1) * self.width]
    }

    pub(super) fn set(&mut self, row: usize, column: usize, value: usize) {
        let first = row * self.width;
        self.tally.change(row, &self.cells[first..first + self.width], column, value);
        self.toggle_holder(row, column);
        self.cells[first + column] = value;
        self.toggle_holder(row, column);
    }

    /// Drops the row at this place among the living.
    pub(super) fn drop_row(&mut self, place: usize) {
        let row = self.alive.remove(place);
        self.tally.remove(row, &self.cells[row * self.width..][..self.width]);
        self.toggle_holders(row);
    }

    /// For each living row, the combinations that it alone holds, unless they are more than `most`.
    pub(super) fn sole_combinations(&mut self, most: u64) -> Option<Vec<Vec<Combination>>> {
        let mut count = 0;
        self.tally.for_each_sole(&mut |_, _| count += 1);
        if count > most {
            return None;
        }
        let mut found = vec![Vec::new(); self.cells.len() / self.width];
        self.tally.for_each_sole(&mut |row, columns| {
            found[row]
                .push(columns.iter().map(|&c| (c, self.cells[row * self.width + c])).collect());
        });
        Some(self.alive.iter().map(|&row| std::mem::take(&mut found[row])).collect())
    }

    fn toggle_holders(&mut self, row: usize) {
        let mut column = 0;
        while column < self.width {
            self.toggle_holder(row, column);
            column += 1;
        }
    }

    #[inline(always)]
    fn toggle_holder(&mut self, row: usize, column: usize) {
        let value = self.cells[row * self.width + column];
        self.holders[self.first_holder[column] + value * self.words + row / 64] ^= 1 << (row % 64);
    }
}
