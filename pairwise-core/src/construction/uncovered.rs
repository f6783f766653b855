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

use super::bit_order::{BitOrder, NO_CELL};
use crate::bits;
use crate::cell::Cell;
use crate::constraints::Solver;
use crate::problem::PartialRow;
use crate::problem::relation::Relation;

#[derive(Clone, Copy)]
struct Block {
    /// Its range in [`Uncovered::middles`].
    middle_start: usize,
    middle_end: usize,
    /// Where it starts in [`Uncovered::table`]. It is laid out by middle values, word, then new value.
    start: usize,
    end: usize,
    words: usize,
    /// How many of its first middle columns are those of the block before it in [`Uncovered::open`].
    shared: usize,
}

pub(super) struct Uncovered {
    column: usize,
    /// How many values the new column has.
    size: usize,
    sizes: Box<[usize]>,
    blocks: Box<[Block]>,
    /// The blocks that may still have an uncovered combination.
    open: Vec<Block>,
    /// How many rows were in focus, and at which count to look for blocks that are done.
    focused: usize,
    next_pruning: usize,
    /// The rank of the values in the first so many middle columns of a block.
    ranks: Box<[usize]>,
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
            clashes: Vec::new(),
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
            open: filler.blocks.clone(),
            focused: 0,
            next_pruning: 0,
            ranks: vec![0; 1 + relations.first().map_or(0, |strongest| strongest.strength)].into(),
            blocks: filler.blocks.into(),
            middles: filler.middles.into(),
            table: filler.table.into(),
        }
    }

    /// Makes `row` the subject of [`gains`](Self::gains) and [`cover`](Self::cover).
    pub(super) fn focus(&mut self, row: &PartialRow) {
        if self.focused == self.next_pruning {
            self.prune();
        }
        (self.focus_len, self.focused) = (0, self.focused + 1);
        // `ranks` is right for this many middle columns of the last block.
        let (open, mut known, mut at) = (self.open.as_slice(), 0, 0);
        while at < open.len() {
            let block = &open[at];
            let middles = &self.middles[block.middle_start..block.middle_end];
            known = if block.shared < known { block.shared } else { known };
            while known < middles.len() && row.locked[middles[known]] {
                let column = middles[known];
                self.ranks[known + 1] = self.ranks[known] * self.sizes[column] + row.cells[column];
                known += 1;
            }
            if known == middles.len() {
                self.focus[self.focus_len] =
                    (block.start + self.ranks[known] * block.words * self.size, block.words);
                self.focus_len += 1;
            }
            at += 1;
        }
    }

    /// Drops the blocks that are all covered. In a tall suite most soon are.
    fn prune(&mut self) {
        self.next_pruning = self.focused + self.focused / 2 + 32;
        let (mut kept, mut before): (usize, &[usize]) = (0, &[]);
        for at in 0..self.open.len() {
            let mut block = self.open[at];
            let words = &self.table[block.start..block.end];
            if bits::first_common(words, words).is_some() {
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
    /// For each number of middle cells chosen, the cells that clash with one of them.
    clashes: Vec<u64>,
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
        let sizes = self.solver.sizes();
        let line = firsts.len() * sizes[self.column];
        let end = start + middle.iter().fold(line, |len, &column| len * sizes[column]);
        let (middle_end, words) = (self.middles.len(), firsts.len());
        self.blocks.push(Block { middle_start, middle_end, start, end, words, shared: 0 });
        self.table.resize(end, 0);
        self.clashes.resize((middle.len() + 1) * self.bits.clashes(self.column, 0).len(), 0);
        self.fill(middle, firsts, start, 0, 0);
    }

    /// Sets the bits for each choice of live values in `middle`, less those with a clash. `chosen`
    /// cells are chosen already.
    fn fill(&mut self, middle: &[usize], firsts: &[u64], start: usize, rank: usize, chosen: usize) {
        let (solver, order) = (self.solver, self.bits);
        let words = order.clashes(self.column, 0).len();
        let own = chosen * words..(chosen + 1) * words;
        if let Some((&column, later)) = middle.split_first() {
            for &value in solver.live(column) {
                if words > 0 {
                    if order.has(&self.clashes[own.clone()], column, value) {
                        continue;
                    }
                    self.clashes.copy_within(own.clone(), own.end);
                    bits::add(&mut self.clashes[own.end..][..words], order.clashes(column, value));
                }
                self.fill(later, firsts, start, rank * solver.sizes()[column] + value, chosen + 1);
            }
            return;
        }
        let (size, clashes) = (solver.sizes()[self.column], &self.clashes[own]);
        let line = &mut self.table[start + rank * firsts.len() * size..];
        for &value in solver.live(self.column) {
            if words > 0 && order.has(clashes, self.column, value) {
                continue;
            }
            let (more, mut word) = (order.clashes(self.column, value), 0);
            while word < firsts.len() {
                let barred = if words > 0 { clashes[word] | more[word] } else { 0 };
                line[word * size + value] = firsts[word] & !barred;
                word += 1;
            }
        }
    }
}
