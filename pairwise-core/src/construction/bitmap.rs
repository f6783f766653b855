//! Lays out a bit for each wanted combination that ends in the column being added.
//!
//! Columns are ordered as they are added, so a combination has a *first* cell, some *middle* cells
//! and a cell of the new column. A *block* of the bitmap is for one set of middle columns. For each
//! choice of their values and of the new column's, it has a bit for every possible first cell. So
//! one AND with a row's bits settles up to 64 combinations.
//!
//! For example, at strength 3, with columns `a` and `b` added and `c` new, the only block has `b`
//! in the middle. The combination `a = 2, b = 1, c = 0` is in the *line* `start + 1 * words + word`,
//! where `word` is the one that has the bit of `a = 2`. A line has a word for each value of `c`.

use super::bit_order::{BitOrder, NO_CELL};
use crate::bits;
use crate::constraints::Solver;
use crate::problem::relation::Relation;

#[derive(Clone, Copy)]
pub(super) struct Block {
    /// Its range in [`Bitmap::middles`].
    pub(super) middle_start: usize,
    pub(super) middle_end: usize,
    /// Its range of lines, which are in order of middle values and then of word.
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) words: usize,
    /// How many of its first middle columns are those of the block that is read before it.
    pub(super) shared: usize,
}

pub(super) struct Bitmap<'b> {
    solver: &'b Solver,
    bits: &'b BitOrder,
    column: usize,
    pub(super) blocks: Vec<Block>,
    pub(super) middles: Vec<usize>,
    pub(super) table: Vec<u64>,
    /// For each number of middle cells chosen, the cells that clash with one of them.
    clashes: Vec<u64>,
}

impl<'b> Bitmap<'b> {
    /// `live` has the live cells of each relation.
    pub(super) fn new(
        solver: &'b Solver,
        bits: &'b BitOrder,
        relations: &[Relation],
        live: &[Box<[u64]>],
        column: usize,
    ) -> Self {
        let mut bitmap = Self {
            solver,
            bits,
            column,
            blocks: Vec::new(),
            middles: Vec::new(),
            table: Vec::new(),
            clashes: Vec::new(),
        };
        for (relation, live) in relations.iter().zip(live) {
            if let Some(position) = relation.columns.iter().position(|&other| other == column) {
                bitmap.add_blocks(relation, live, position, &mut Vec::new());
            }
        }
        bitmap
    }

    /// Adds a block for each way to complete `middle` from the columns before `limit`.
    fn add_blocks(
        &mut self,
        relation: &Relation,
        live: &[u64],
        limit: usize,
        middle: &mut Vec<usize>,
    ) {
        if relation.strength == 1 {
            if relation.admits(&[self.column]) {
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
            let mut columns = vec![0, self.column];
            columns.extend_from_slice(middle);
            let is_admitted = |&first: &usize| {
                columns[0] = first;
                relation.admits(&columns)
            };
            let firsts = self
                .bits
                .live(self.solver, relation.columns[..limit].iter().copied().filter(is_admitted));
            self.add_block(middle, &firsts);
        }
    }

    fn add_block(&mut self, middle: &[usize], firsts: &[u64]) {
        let (sizes, words) = (self.solver.sizes(), firsts.len());
        let (middle_start, start) = (self.middles.len(), self.table.len() / sizes[self.column]);
        self.middles.extend_from_slice(middle);
        let end = start + middle.iter().fold(words, |lines, &column| lines * sizes[column]);
        let middle_end = self.middles.len();
        self.blocks.push(Block { middle_start, middle_end, start, end, words, shared: 0 });
        self.table.resize(end * sizes[self.column], 0);
        self.clashes.resize((middle.len() + 1) * self.bits.clashes(self.column, 0).len(), 0);
        self.fill(middle, firsts, start, 0, 0);
    }

    /// Sets the bits for each choice of live values in `middle`, less those with a clash. `chosen`
    /// cells are chosen already.
    fn fill(&mut self, middle: &[usize], firsts: &[u64], start: usize, rank: usize, chosen: usize) {
        let (solver, order) = (self.solver, self.bits);
        let words = order.clashes(self.column, 0).len();
        let so_far = chosen * words..(chosen + 1) * words;
        if let Some((&column, later)) = middle.split_first() {
            for &value in solver.live(column) {
                if words > 0 {
                    if order.has(&self.clashes[so_far.clone()], column, value) {
                        continue;
                    }
                    self.clashes.copy_within(so_far.clone(), so_far.end);
                    bits::add(
                        &mut self.clashes[so_far.end..][..words],
                        order.clashes(column, value),
                    );
                }
                self.fill(later, firsts, start, rank * solver.sizes()[column] + value, chosen + 1);
            }
            return;
        }
        let (size, clashes) = (solver.sizes()[self.column], &self.clashes[so_far]);
        let line = &mut self.table[(start + rank * firsts.len()) * size..];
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
