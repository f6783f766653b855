//! The uncovered combinations that end in the column being added, as a [`Bitmap`].
//!
//! Rows are looked up in batches, as finding a block costs far more than trying one more row in it.

use super::bit_order::BitOrder;
use super::bitmap::{Bitmap, Block};
use crate::bits;
use crate::cell::Cell;
use crate::constraints::Solver;
use crate::problem::PartialRow;
use crate::problem::relation::Relation;

/// The most rows in a batch, and the most lines that they may find together.
const MOST_IN_BATCH: usize = 32;
const MOST_HITS: usize = 1 << 18;
/// The value of a cell that is not locked. It puts a rank past the end of any block.
const OPEN: u64 = 1 << 31;

/// A row under construction.
pub(super) struct Growing {
    pub(super) partial: PartialRow,
    /// Its locked cells in the columns added so far.
    pub(super) bits: Box<[u64]>,
}

pub(super) struct Uncovered {
    column: usize,
    /// How many values the new column has.
    size: usize,
    sizes: Box<[usize]>,
    blocks: Box<[Block]>,
    /// The blocks that may still have an uncovered combination.
    open: Vec<Block>,
    /// How many rows were looked up, and at which count to look for blocks that are done.
    looked_up: usize,
    next_pruning: usize,
    middles: Box<[usize]>,
    /// The columns that are in the middle of any block.
    middle_columns: Box<[usize]>,
    table: Box<[u64]>,
    /// For each line, at least the bits of all its words. Reading a line brings it up to date.
    unions: Box<[u64]>,
    /// The most rows to look up at once.
    pub(super) batch: usize,
    /// For each column, its value in each row of the batch.
    values: Box<[[u64; MOST_IN_BATCH]]>,
    /// For each number of a block's first middle columns, the rank of each row's values in them.
    ranks: Box<[[u64; MOST_IN_BATCH]]>,
    /// For each row of the batch, the lines in which it may cover something, with its own word of
    /// first cells. Each row has `stride` places, and `hit_ends` says where its own end.
    hits: Box<[(usize, u64)]>,
    hit_ends: [usize; MOST_IN_BATCH],
    stride: usize,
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
        let bitmap = Bitmap::new(solver, bits, relations, live, column);
        let sizes = solver.sizes();
        let stride = 1 + bitmap.blocks.iter().map(|block| block.words).sum::<usize>();
        let (mut middle_columns, mut is_middle) = (Vec::new(), vec![false; sizes.len()]);
        for &middle in &bitmap.middles {
            if !std::mem::replace(&mut is_middle[middle], true) {
                middle_columns.push(middle);
            }
        }
        let batch = (MOST_HITS / stride).clamp(1, MOST_IN_BATCH);
        let strength = relations.first().map_or(1, |strongest| strongest.strength);
        Self {
            column,
            size: sizes[column],
            sizes: sizes.into(),
            open: bitmap.blocks.clone(),
            blocks: bitmap.blocks.into(),
            looked_up: 0,
            next_pruning: 0,
            values: vec![[0; MOST_IN_BATCH]; if strength > 2 { sizes.len() } else { 0 }].into(),
            ranks: vec![[0; MOST_IN_BATCH]; strength].into(),
            middles: bitmap.middles.into(),
            middle_columns: middle_columns.into(),
            unions: vec![u64::MAX; bitmap.table.len() / sizes[column]].into(),
            table: bitmap.table.into(),
            batch,
            hits: vec![(0, 0); stride * batch].into(),
            hit_ends: [0; MOST_IN_BATCH],
            stride,
        }
    }

    /// Finds the lines in which each of a batch of rows may cover something. [`gains`](Self::gains)
    /// and [`cover`](Self::cover) then take a row by its place in the batch.
    pub(super) fn look_up(&mut self, rows: &[Growing]) {
        if self.looked_up >= self.next_pruning {
            self.prune();
        }
        let (count, mut row) = (rows.len(), 0);
        self.looked_up += count;
        let (ends, hits) = (&mut self.hit_ends, &mut *self.hits);
        while row < count {
            let (PartialRow { cells, locked }, mut at) = (&rows[row].partial, 0);
            while at < self.middle_columns.len() {
                let column = self.middle_columns[at];
                self.values[column][row] = if locked[column] { cells[column] as u64 } else { OPEN };
                at += 1;
            }
            ends[row] = row * self.stride;
            row += 1;
        }
        let (ranks, values, unions) = (&mut *self.ranks, &*self.values, &*self.unions);
        // `ranks` is right for this many middle columns of the last block.
        let (open, mut known, mut at) = (self.open.as_slice(), 0, 0);
        while at < open.len() {
            let Block { middle_start, middle_end, start, end, words, shared } = open[at];
            known = if shared < known { shared } else { known };
            while middle_start + known < middle_end {
                let column = self.middles[middle_start + known];
                let size = self.sizes[column] as u64;
                row = 0;
                while row < count {
                    ranks[known + 1][row] = ranks[known][row] * size + values[column][row];
                    row += 1;
                }
                known += 1;
            }
            row = 0;
            while row < count {
                let first = start as u64 + ranks[known][row] * words as u64;
                if first < end as u64 {
                    let (bits, mut hit, mut word) = (&*rows[row].bits, ends[row], 0);
                    while word < words {
                        let (line, held) = (first as usize + word, bits[word]);
                        // Written either way, as a branch on the bits could not be predicted.
                        hits[hit] = (line, held);
                        hit += (unions[line] & held != 0) as usize;
                        word += 1;
                    }
                    ends[row] = hit;
                }
                row += 1;
            }
            at += 1;
        }
    }

    /// Whether everything is known to be covered.
    pub(super) fn is_done(&self) -> bool {
        self.open.is_empty()
    }

    /// Drops the blocks that are all covered. In a tall suite most soon are.
    fn prune(&mut self) {
        self.next_pruning = self.looked_up + self.looked_up / 2 + 32;
        let (mut kept, mut before): (usize, &[usize]) = (0, &[]);
        for at in 0..self.open.len() {
            let mut block = self.open[at];
            let words = &self.table[block.start * self.size..block.end * self.size];
            if bits::first(words).is_some() {
                let middles = &self.middles[block.middle_start..block.middle_end];
                block.shared = 0;
                while block.shared < middles.len().min(before.len())
                    && middles[block.shared] == before[block.shared]
                {
                    block.shared += 1;
                }
                (self.open[kept], kept, before) = (block, kept + 1, middles);
            }
        }
        self.open.truncate(kept);
    }

    /// Adds to each value's gain the combinations that a row of the batch would cover with it.
    pub(super) fn gains(&mut self, row: usize, gains: &mut [u32]) {
        let (table, size) = (&*self.table, self.size);
        let (mut at, end) = (row * self.stride, self.hit_ends[row]);
        while at < end {
            let (line, held) = self.hits[at];
            let (first, mut union, mut value) = (line * size, 0, 0);
            while value < size {
                let word = table[first + value];
                gains[value] += (word & held).count_ones();
                union |= word;
                value += 1;
            }
            self.unions[line] = union;
            at += 1;
        }
    }

    /// Clears the combinations that a row of the batch holds with `value`.
    pub(super) fn cover(&mut self, row: usize, value: usize) {
        let (mut at, end) = (row * self.stride, self.hit_ends[row]);
        while at < end {
            let (line, held) = self.hits[at];
            self.table[line * self.size + value] &= !held;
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
        let (value, line) = (at % self.size, at / self.size);
        let block = self.blocks[self.blocks.partition_point(|block| block.start <= line) - 1];
        let line = line - block.start;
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
