//! The uncovered combinations that end in the column being added, as a bitmap.
//!
//! Columns are ordered as they are added, so a combination has a *first* cell, some *middle* cells
//! and a cell of the new column. A *block* of the bitmap is for one set of middle columns. For each
//! choice of their values and of the new column's, it has a bit for every possible first cell. So
//! one AND with a row's bits settles up to 64 combinations.
//!
//! For example, at strength 3, with columns `a` and `b` added and `c` new, the only block has `b`
//! in the middle. The combination `a = 2, b = 1, c = 0` is the bit of `a = 2` in the word at
//! `start + (1 * words + word) * values of c + 0`, where `word` is the one that has that bit.

use crate::cell::{Cell, Numbering};
use crate::constraints::Solver;
use crate::problem::PartialRow;
use crate::problem::relation::Relation;
use crate::random::Random;

/// Every row has this bit. It stands for the first cell of a combination that has only one.
const NO_CELL: u64 = 1;

/// Gives each cell a bit, in the order in which columns are added. A column's bits are side by
/// side, in an order that the seed decides.
pub(super) struct BitOrder {
    /// The number of each column's first cell.
    first_number: Box<[usize]>,
    /// Each column's lowest bit.
    first: Box<[usize]>,
    /// The bit of each cell, by its number.
    bit_of: Box<[usize]>,
    cell_of: Box<[Cell]>,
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
        Self { first_number, first: first.into(), bit_of: bit_of.into(), cell_of: cell_of.into() }
    }

    /// The bits of a row with no cell decided.
    pub(super) fn blank(&self) -> Box<[u64]> {
        let mut bits = vec![0; self.cell_of.len().div_ceil(64)];
        bits[0] = NO_CELL;
        bits.into()
    }

    #[inline(always)]
    pub(super) fn set(&self, bits: &mut [u64], column: usize, value: usize) {
        let bit = self.bit_of[self.first_number[column] + value];
        bits[bit / 64] |= 1 << (bit % 64);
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

#[derive(Clone, Copy)]
struct Block {
    /// Its range in [`Uncovered::middles`].
    middle_start: usize,
    middle_end: usize,
    /// Where it starts in [`Uncovered::table`]. It is laid out by middle values, word, then new value.
    start: usize,
    words: usize,
}

pub(super) struct Uncovered {
    column: usize,
    /// How many values the new column has.
    size: usize,
    sizes: Box<[usize]>,
    blocks: Box<[Block]>,
    middles: Box<[usize]>,
    table: Box<[u64]>,
    /// For each block whose middle columns are locked in the row in focus: where the words for
    /// the row's middle values start, and how many there are.
    focus: Box<[(usize, usize)]>,
    focus_len: usize,
}

// The loops over a row index slices by hand: they are the inner loops of building, and iterators
// cost several calls an item at opt-level 0.
impl Uncovered {
    /// `live` has the live cells of each relation.
    pub(super) fn new(
        solver: &Solver,
        bits: &BitOrder,
        relations: &[Relation],
        live: &[Box<[u64]>],
        column: usize,
    ) -> Self {
        let mut filler = Filler {
            solver,
            bits,
            column,
            blocks: Vec::new(),
            middles: Vec::new(),
            table: Vec::new(),
        };
        for (relation, live) in relations.iter().zip(live) {
            if let Some(position) = relation.columns.iter().position(|&own| own == column) {
                filler.add_blocks(relation, live, position, &mut Vec::new());
            }
        }
        Self {
            column,
            size: solver.sizes()[column],
            sizes: solver.sizes().into(),
            focus: vec![(0, 0); filler.blocks.len()].into(),
            focus_len: 0,
            blocks: filler.blocks.into(),
            middles: filler.middles.into(),
            table: filler.table.into(),
        }
    }

    /// Makes `row` the subject of [`gains`](Self::gains) and [`cover`](Self::cover).
    pub(super) fn focus(&mut self, row: &PartialRow) {
        self.focus_len = 0;
        let mut at = 0;
        while at < self.blocks.len() {
            let Block { middle_start: mut middle, middle_end, start, words } = self.blocks[at];
            let mut rank = 0;
            while middle < middle_end && row.locked[self.middles[middle]] {
                let column = self.middles[middle];
                rank = rank * self.sizes[column] + row.cells[column];
                middle += 1;
            }
            if middle == middle_end {
                self.focus[self.focus_len] = (start + rank * words * self.size, words);
                self.focus_len += 1;
            }
            at += 1;
        }
    }

    /// Adds to each value's gain the combinations that the row in focus would cover with it.
    pub(super) fn gains(&self, row_bits: &[u64], gains: &mut [u32]) {
        let (table, size) = (&*self.table, self.size);
        let mut at = 0;
        while at < self.focus_len {
            let ((mut index, words), mut word) = (self.focus[at], 0);
            while word < words {
                let (held, mut value) = (row_bits[word], 0);
                while held != 0 && value < size {
                    let new = table[index + value] & held;
                    if new != 0 {
                        gains[value] += new.count_ones();
                    }
                    value += 1;
                }
                index += size;
                word += 1;
            }
            at += 1;
        }
    }

    /// Clears the combinations that the row in focus holds with `value`.
    pub(super) fn cover(&mut self, row_bits: &[u64], value: usize) {
        let mut at = 0;
        while at < self.focus_len {
            let ((start, words), mut word) = (self.focus[at], 0);
            while word < words {
                self.table[start + word * self.size + value] &= !row_bits[word];
                word += 1;
            }
            at += 1;
        }
    }

    /// Clears the first combination at or after `index`, and writes it to `cells` with the new
    /// column's cell last. Returns false when there is none.
    pub(super) fn take_next(
        &mut self,
        bits: &BitOrder,
        index: &mut usize,
        cells: &mut Vec<Cell>,
    ) -> bool {
        let mut at = *index;
        while at < self.table.len() && self.table[at] == 0 {
            at += 1;
        }
        *index = at;
        if at == self.table.len() {
            return false;
        }
        let block = self.blocks[self.blocks.partition_point(|block| block.start <= at) - 1];
        let (value, line) = ((at - block.start) % self.size, (at - block.start) / self.size);
        let bit = line % block.words * 64 + self.table[at].trailing_zeros() as usize;
        self.table[at] &= self.table[at] - 1;
        cells.clear();
        if bit > 0 {
            cells.push(bits.cell_of[bit]);
        }
        let (mut rank, mut middle) = (line / block.words, block.middle_end);
        while middle > block.middle_start {
            middle -= 1;
            let column = self.middles[middle];
            cells.push(Cell { column, value: rank % self.sizes[column] });
            rank /= self.sizes[column];
        }
        cells.push(Cell { column: self.column, value });
        true
    }
}

/// The bitmap while it is being laid out.
struct Filler<'f> {
    solver: &'f Solver,
    bits: &'f BitOrder,
    column: usize,
    blocks: Vec<Block>,
    middles: Vec<usize>,
    table: Vec<u64>,
}

impl Filler<'_> {
    /// Adds a block for each way to complete `middle` from the columns before `limit`.
    fn add_blocks(
        &mut self,
        relation: &Relation,
        live: &[u64],
        limit: usize,
        middle: &mut Vec<usize>,
    ) {
        if relation.strength == 1 {
            if relation.admits([self.column].into_iter()) {
                self.add_block(&[], &[NO_CELL]);
            }
        } else if middle.len() + 2 < relation.strength {
            for position in relation.strength - 2 - middle.len()..limit {
                middle.push(relation.columns[position]);
                self.add_blocks(relation, live, position, middle);
                middle.pop();
            }
        } else if relation.caps.is_empty() {
            let end = self.bits.first[relation.columns[limit]];
            let mut firsts = live[..=end / 64].to_vec();
            firsts[end / 64] &= (1 << (end % 64)) - 1;
            self.add_block(middle, &firsts);
        } else {
            let is_admitted = |&first: &usize| {
                relation.admits(middle.iter().copied().chain([first, self.column]))
            };
            let firsts = self
                .bits
                .live(self.solver, relation.columns[..limit].iter().copied().filter(is_admitted));
            self.add_block(middle, &firsts);
        }
    }

    fn add_block(&mut self, middle: &[usize], firsts: &[u64]) {
        let (middle_start, start) = (self.middles.len(), self.table.len());
        self.middles.extend_from_slice(middle);
        self.blocks.push(Block {
            middle_start,
            middle_end: self.middles.len(),
            start,
            words: firsts.len(),
        });
        let sizes = self.solver.sizes();
        let line = firsts.len() * sizes[self.column];
        self.table.resize(start + middle.iter().fold(line, |len, &column| len * sizes[column]), 0);
        self.fill(middle, firsts, start, 0);
    }

    /// Sets the bits for each choice of live values in `middle`.
    fn fill(&mut self, middle: &[usize], firsts: &[u64], start: usize, rank: usize) {
        let solver = self.solver;
        if let Some((&column, later)) = middle.split_first() {
            for &value in solver.live(column) {
                self.fill(later, firsts, start, rank * solver.sizes()[column] + value);
            }
            return;
        }
        let (size, live) = (solver.sizes()[self.column], solver.live(self.column));
        let line = &mut self.table[start + rank * firsts.len() * size..];
        let mut at = 0;
        while at < firsts.len() * live.len() {
            line[at / live.len() * size + live[at % live.len()]] = firsts[at / live.len()];
            at += 1;
        }
    }
}
