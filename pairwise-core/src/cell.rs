//! A column's value as a type, and the one way to give every cell a number.

use crate::{Choice, Combination, bits};

/// One value of one column, each by its index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub(crate) column: usize,
    pub(crate) value: usize,
}

impl Cell {
    #[inline(always)]
    pub(crate) fn new(column: usize, value: usize) -> Self {
        Self { column, value }
    }

    /// The cells of a combination as the public API spells it.
    pub(crate) fn of(combination: &[Choice]) -> Vec<Self> {
        combination.iter().map(|&(column, value)| Self { column, value }).collect()
    }

    /// The cells as the public API spells a combination.
    pub(crate) fn to_combination(cells: &[Self]) -> Combination {
        cells.iter().map(|cell| (cell.column, cell.value)).collect()
    }

    pub(crate) fn columns(cells: &[Self]) -> Vec<usize> {
        cells.iter().map(|cell| cell.column).collect()
    }

    /// Puts the cells into a row.
    pub(crate) fn write(cells: &[Self], row: &mut [usize]) {
        for cell in cells {
            row[cell.column] = cell.value;
        }
    }
}

/// Numbers the cells from 0, column by column. With columns of 3, 2 and 4 values, `first` is
/// `[0, 3, 5, 9]`, and value 1 of the last column is cell number 5 + 1.
#[derive(Clone)]
pub(crate) struct Numbering {
    /// The number of each column's first cell, and then how many cells there are.
    pub(crate) first: Box<[usize]>,
    /// The cell that has each number.
    pub(crate) cells: Box<[Cell]>,
}

impl Numbering {
    pub(crate) fn new(sizes: &[usize]) -> Self {
        let (mut first, mut cells) = (vec![0], Vec::new());
        for (column, &size) in sizes.iter().enumerate() {
            for value in 0..size {
                cells.push(Cell { column, value });
            }
            first.push(cells.len());
        }
        Self { first: first.into(), cells: cells.into() }
    }

    #[inline(always)]
    pub(crate) fn of(&self, column: usize, value: usize) -> usize {
        self.first[column] + value
    }

    /// How many values a column has.
    #[inline(always)]
    pub(crate) fn size(&self, column: usize) -> usize {
        self.first[column + 1] - self.first[column]
    }

    /// How many words hold a bit for each cell.
    #[inline(always)]
    pub(crate) fn words(&self) -> usize {
        self.cells.len().div_ceil(64)
    }

    /// Sets the bit of each of a row's cells. A column that was given no values has none.
    pub(crate) fn add_row(&self, bits: &mut [u64], row: &[usize]) {
        let (first, mut column) = (&self.first[..row.len() + 1], 0);
        // One word is built up at a time, as setting bits in memory waits on the last store.
        let (mut word, mut pending) = (0, 0);
        while column < row.len() {
            let bit = first[column] + row[column];
            if bit < first[column + 1] {
                if bit / 64 != word {
                    bits[word] |= pending;
                    (word, pending) = (bit / 64, 0);
                }
                pending |= 1 << (bit % 64);
            }
            column += 1;
        }
        bits[word] |= pending;
    }

    /// A bit for every cell of some columns.
    pub(crate) fn column_bits(&self, columns: &[usize]) -> Box<[u64]> {
        let mut bits = vec![0; self.words()];
        for &column in columns {
            for bit in self.first[column]..self.first[column + 1] {
                bits::set(&mut bits, bit);
            }
        }
        bits.into()
    }
}

/// Numbers the pairs of different numbers, in either order: {0, 1}, {0, 2}, {1, 2}, {0, 3} and so on.
#[inline(always)]
pub(crate) fn pair_index(first: usize, second: usize) -> usize {
    let (low, high) = if first < second { (first, second) } else { (second, first) };
    (high * high - high) / 2 + low
}
