//! The working array: the rows that the search changes, with indexes that are kept up to date.

use super::counts::Counts;
use crate::Row;
use crate::cell::Cell;
use crate::constraints::Solver;
use crate::problem::{PartialRow, Problem};

/// The given rows come first, then the pinned ones. Neither sort is ever dropped.
pub(super) struct WorkingArray {
    pub(super) width: usize,
    /// The rows, end to end. A dropped row keeps its place, so that numbers stay the same.
    pub(super) cells: Box<[usize]>,
    /// For each cell, whether it must stay.
    pub(super) fixed: Box<[bool]>,
    /// For each row, whether it changed since the suite was last complete.
    pub(super) is_changed: Box<[bool]>,
    /// The rows that were not dropped, in order, less the given ones.
    pub(super) alive: Vec<usize>,
    /// For each cell's number, the rows among `alive` that hold the cell, as `words` words of bits.
    pub(super) holders: Box<[u64]>,
    /// The number of each column's first cell.
    pub(super) first: Box<[usize]>,
    pub(super) words: usize,
    pub(super) counts: Counts,
}

impl WorkingArray {
    /// `rows` begin with the `pinned` ones.
    pub(super) fn new(
        solver: &Solver,
        problem: &Problem,
        pinned: &[PartialRow],
        rows: &[Row],
    ) -> Self {
        let sizes = solver.sizes();
        let (width, given) = (sizes.len(), problem.given.len());
        let cells: Box<[usize]> = [problem.given.concat(), rows.concat()].concat().into();
        let mut fixed = vec![true; given * width];
        pinned.iter().for_each(|partial| fixed.extend_from_slice(&partial.locked));
        fixed.resize(cells.len(), false);
        let words = (given + rows.len()).div_ceil(64);
        let numbering = solver.numbering();
        let mut array = Self {
            width,
            first: numbering.first.clone(),
            holders: vec![0; numbering.cells.len() * words].into(),
            words,
            counts: Counts::new(&problem.relations, solver, &cells),
            alive: (given..given + rows.len()).collect(),
            is_changed: vec![false; given + rows.len()].into(),
            fixed: fixed.into(),
            cells,
        };
        (given..given + rows.len()).for_each(|row| array.toggle_holders(row));
        array
    }

    #[inline(always)]
    pub(super) fn row(&mut self, row: usize) -> &mut [usize] {
        &mut self.cells[row * self.width..(row + 1) * self.width]
    }

    pub(super) fn set(&mut self, row: usize, column: usize, value: usize) {
        let first = row * self.width;
        self.counts.change(row, &self.cells[first..first + self.width], column, value);
        self.toggle_holder(row, column);
        (self.cells[first + column], self.is_changed[row]) = (value, true);
        self.toggle_holder(row, column);
    }

    /// Drops the row at this place in `alive`.
    pub(super) fn drop_row(&mut self, place: usize) {
        let row = self.alive.remove(place);
        self.counts.remove(row, &self.cells[row * self.width..][..self.width]);
        self.toggle_holders(row);
    }

    /// For each row in `alive`, the combinations that it alone holds, unless they are more than `most`.
    pub(super) fn sole_combinations(&mut self, most: u64) -> Option<Vec<Vec<Vec<Cell>>>> {
        let mut count = 0;
        self.counts.for_each_sole(&mut |_, _| count += 1);
        if count > most {
            return None;
        }
        let mut found = vec![Vec::new(); self.cells.len() / self.width];
        self.counts.for_each_sole(&mut |row, columns| {
            found[row].push(
                columns.iter().map(|&c| Cell::new(c, self.cells[row * self.width + c])).collect(),
            );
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
        self.holders[(self.first[column] + value) * self.words + row / 64] ^= 1 << (row % 64);
    }
}
