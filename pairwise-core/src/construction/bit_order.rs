//! Gives each cell a bit, in the order in which IPOG adds columns.

use crate::bits::{self, Matrix};
use crate::cell::{Cell, Numbering};
use crate::constraints::{Solver, TooHard};
use crate::random::Random;

/// The most cells whose clashes are found up front. That takes a question and a bit for each pair.
const MOST_CLASHING: usize = 4_000;

/// Every row has this bit. It stands for the first cell of a combination that has only one.
pub(super) const NO_CELL: u64 = 1;

/// A column's bits are side by side, in an order that the seed decides.
pub(super) struct BitOrder {
    /// The number of each column's first cell.
    first_number: Box<[usize]>,
    /// Each column's lowest bit.
    pub(super) first: Box<[usize]>,
    /// The bit of each cell, by its number.
    bit_of: Box<[usize]>,
    pub(super) cell_of: Box<[Cell]>,
    /// For each cell's bit, the cells that share no valid row with it. It may have no lines.
    clashes: Matrix,
}

impl BitOrder {
    pub(super) fn new(numbering: &Numbering, order: &[usize], random: &mut Random) -> Self {
        let (mut first, mut cell_of) = (vec![0; numbering.first.len()], vec![Cell::default()]);
        for &column in order {
            first[column] = cell_of.len();
            let numbers = numbering.first[column]..numbering.first[column + 1];
            cell_of.extend_from_slice(&numbering.cells[numbers]);
            random.shuffle(&mut cell_of[first[column]..]);
        }
        let mut bit_of = vec![0; numbering.cells.len()];
        for bit in 1..cell_of.len() {
            bit_of[numbering.of(cell_of[bit].column, cell_of[bit].value)] = bit;
        }
        let first_number = numbering.first.clone();
        Self {
            first_number,
            first: first.into(),
            bit_of: bit_of.into(),
            cell_of: cell_of.into(),
            clashes: Matrix::default(),
        }
    }

    /// Beyond pairs, one clash rules out many combinations and many rows for each.
    pub(super) fn find_clashes(&mut self, solver: &mut Solver) -> Result<(), TooHard> {
        let count = self.cell_of.len();
        if count > MOST_CLASHING || !solver.is_constrained() {
            return Ok(());
        }
        self.clashes = Matrix::new(count, count);
        for bit in 1..count {
            let cell = self.cell_of[bit];
            let Some(component) = solver.component_of(cell.column) else { continue };
            for other in 1..self.first[cell.column] {
                if solver.component_of(self.cell_of[other].column) == Some(component)
                    && !solver.allows(&[self.cell_of[other], cell])?
                {
                    self.clashes.toggle(bit, other);
                    self.clashes.toggle(other, bit);
                }
            }
        }
        Ok(())
    }

    /// The cells that are known to share no valid row with this one, or no words at all.
    #[inline(always)]
    pub(super) fn clashes(&self, column: usize, value: usize) -> &[u64] {
        self.clashes.line(self.bit_of[self.first_number[column] + value])
    }

    /// Whether a cell is known to clash with one of some others.
    #[inline(always)]
    pub(super) fn is_clash(&self, column: usize, value: usize, others: &[u64]) -> bool {
        self.clashes.words > 0 && bits::first_common(self.clashes(column, value), others).is_some()
    }

    #[inline(always)]
    pub(super) fn has(&self, bits: &[u64], column: usize, value: usize) -> bool {
        bits::has(bits, self.bit_of[self.first_number[column] + value])
    }

    /// The bits of a row with no cell decided.
    pub(super) fn blank(&self) -> Box<[u64]> {
        let mut bits = vec![0; self.cell_of.len().div_ceil(64)];
        bits[0] = NO_CELL;
        bits.into()
    }

    #[inline(always)]
    pub(super) fn set(&self, bits: &mut [u64], column: usize, value: usize) {
        bits::set(bits, self.bit_of[self.first_number[column] + value]);
    }

    /// The live cells of some columns.
    pub(super) fn live(&self, solver: &Solver, columns: impl Iterator<Item = usize>) -> Box<[u64]> {
        let mut bits = self.blank();
        bits[0] = 0;
        columns
            .for_each(|c| solver.live(c).iter().for_each(|&value| self.set(&mut bits, c, value)));
        bits
    }
}
