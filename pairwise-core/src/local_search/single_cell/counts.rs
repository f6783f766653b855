//! Coverage counts: how many rows hold each combination, kept up to date as cells change.
//!
//! A relation's combinations are numbered as in the combinatorial number system, extended to
//! columns of several values. A column's *position* is its index in the relation, and a cell's
//! *place* is its rank by position within a combination, from 1. With `before[n][p]` the number of
//! combinations of `n` cells at positions below `p`, a combination's index is the sum of one *term*
//! for each cell:
//!
//! ```text
//! term(place, position, value) = before[place][position] + value * before[place - 1][position]
//! ```
//!
//! Take the pairs of columns `a`, `b` and `c`, of 2, 3 and 2 values. Then `before[0]` is all 1,
//! `before[1]` is `[0, 2, 5]`, and `before[2]` is `[0, 0, 6]`. The pair `b = 1, c = 1` has the terms
//! `2 + 1 * 1` and `6 + 1 * 5`, so it is number 14 of the 16. Combinations that differ only in
//! their first cell lie side by side, which suits the cache.
//!
//! These are the engine's innermost loops. They index boxed slices by hand and never allocate,
//! because iterators and `Vec` indexing cost several calls an item at opt-level 0.

use std::ops::Range;

use super::scores::{COUNT, Scores};
use crate::constraints::Solver;
use crate::problem::relation::Relation;

/// The starting weight of a combination whose columns leave no row to spare. It falls with the
/// square of those columns' combinations over the rows, so the search settles tight columns first.
const TIGHTEST_WEIGHT: u64 = 50;

pub(super) struct Counts {
    relations: Box<[RelationCounts]>,
    pub(super) scores: Scores,
}

/// One relation's share of the entries.
struct RelationCounts {
    strength: usize,
    columns: Box<[usize]>,
    live_sizes: Box<[usize]>,
    /// Each column's position in `columns`, or `usize::MAX`.
    position: Box<[usize]>,
    start: usize,
    /// For each `n` up to the strength and each position, how many combinations of `n` cells lie
    /// wholly before it.
    before: Box<[Box<[usize]>]>,
    /// For each row, for each place in a combination, the term of the row's cell at each position.
    terms: Box<[u32]>,
}

/// A change to the cell of `row` at `position`. `cells` are the row as it was.
struct Change<'c> {
    row: usize,
    cells: &'c [usize],
    position: usize,
    old_value: usize,
    new_value: usize,
}

impl Counts {
    /// `cells` has the rows of a complete suite, end to end. What none of them holds is not needed.
    pub(super) fn new(relations: &[Relation], solver: &Solver, cells: &[usize]) -> Self {
        let (width, mut total) = (solver.sizes().len(), 0);
        let relation = |relation| {
            let relation = RelationCounts::new(relation, solver, total, cells);
            total += relation.len();
            relation
        };
        let relations: Box<[RelationCounts]> = relations.iter().map(relation).collect();
        let strength = relations.iter().map(|relation| relation.strength).max().unwrap_or(0);
        let rows = cells.len() / width;
        let mut scores = Scores::new(total, rows, width, strength);
        let weight =
            |cases: u64| 1 + (TIGHTEST_WEIGHT * cases * cases / (rows as u64).pow(2)) as i32;
        let weights: Box<[i32]> = (0..=rows as u64).map(weight).collect();
        for relation in &relations {
            let (strength, count) = (relation.strength, relation.columns.len());
            scores.strength = strength;
            for row in 0..rows {
                relation.sweep(&mut scores, row, None, strength, count, relation.start);
            }
            relation.visit(
                &mut scores,
                strength,
                count,
                relation.start,
                1,
                &mut |scores, index, cases| {
                    let (entry, weight) =
                        (scores.entries[index], weights[if cases < rows { cases } else { rows }]);
                    scores.weights[index] = if entry == 0 { 0 } else { weight };
                    if entry & COUNT == 1 {
                        scores.charge((entry >> 16) as usize, weight as i64);
                    }
                },
            );
        }
        scores.work += total as u64;
        Self { relations, scores }
    }

    /// Visits the row and the columns of each combination that one row alone holds.
    pub(super) fn for_each_sole(&mut self, visit: &mut dyn FnMut(usize, &[usize])) {
        for relation in &self.relations {
            let (strength, count) = (relation.strength, relation.columns.len());
            relation.visit(
                &mut self.scores,
                strength,
                count,
                relation.start,
                1,
                &mut |scores, index, _| {
                    if scores.entries[index] & COUNT == 1 {
                        visit((scores.entries[index] >> 16) as usize, &scores.columns[..strength]);
                    }
                },
            );
        }
    }

    /// Stops counting `row`, which has these cells.
    pub(super) fn remove(&mut self, row: usize, cells: &[usize]) {
        for relation in &self.relations {
            self.scores.strength = relation.strength;
            relation.sweep(
                &mut self.scores,
                row,
                Some(cells),
                relation.strength,
                relation.columns.len(),
                relation.start,
            );
        }
    }

    /// Counts a new value for one cell of a row. `cells` is the row as it was.
    pub(super) fn change(&mut self, row: usize, cells: &[usize], column: usize, new_value: usize) {
        let mut at = 0;
        while at < self.relations.len() {
            let relation = &mut self.relations[at];
            let position = relation.position[column];
            if position != usize::MAX {
                self.scores.strength = relation.strength;
                self.scores.columns[relation.strength - 1] = column;
                let change = Change { row, cells, position, old_value: cells[column], new_value };
                relation.recount_above(
                    &mut self.scores,
                    &change,
                    relation.strength,
                    relation.columns.len(),
                    relation.start,
                );
                relation.set_terms(row, position, new_value);
            }
            at += 1;
        }
    }
}

impl RelationCounts {
    fn new(relation: &Relation, solver: &Solver, start: usize, cells: &[usize]) -> Self {
        let sizes = solver.sizes();
        let (strength, count) = (relation.strength, relation.columns.len());
        let mut before = vec![vec![0; count + 1].into_boxed_slice(); strength + 1];
        before[0].fill(1);
        let mut position = vec![usize::MAX; sizes.len()];
        for (at, &column) in relation.columns.iter().enumerate() {
            position[column] = at;
            for n in 1..=strength {
                before[n][at + 1] = before[n][at] + sizes[column] * before[n - 1][at];
            }
        }
        let mut relation = Self {
            strength,
            columns: relation.columns.as_slice().into(),
            position: position.into(),
            live_sizes: relation.columns.iter().map(|&column| solver.live(column).len()).collect(),
            start,
            before: before.into(),
            terms: vec![0; cells.len() / sizes.len() * strength * count].into(),
        };
        for (row, cells) in cells.chunks(sizes.len()).enumerate() {
            let mut position = 0;
            while position < count {
                relation.set_terms(row, position, cells[relation.columns[position]]);
                position += 1;
            }
        }
        relation
    }

    fn len(&self) -> usize {
        self.before[self.strength][self.columns.len()]
    }

    /// The term of a cell that is the `place`th of its combination, counting from 1.
    #[inline(always)]
    fn term(&self, place: usize, position: usize, value: usize) -> usize {
        self.before[place][position] + value * self.before[place - 1][position]
    }

    #[inline(always)]
    fn terms_start(&self, row: usize, place: usize) -> usize {
        (row * self.strength + place - 1) * self.columns.len()
    }

    fn set_terms(&mut self, row: usize, position: usize, value: usize) {
        let mut place = 1;
        while place <= self.strength {
            self.terms[self.terms_start(row, place) + position] =
                self.term(place, position, value) as u32;
            place += 1;
        }
    }

    // The methods below walk combinations by recursion, from the last cell to the first. In each,
    // the cells after `place` are chosen already: `base` is the sum of their terms, and `limit` is
    // the lowest of their positions. The other `place` cells are to be chosen below `limit`.

    /// Adds a row to the count of each combination that it holds, without updating the scores. If
    /// its cells are given as `withdrawn`, takes it off those counts instead, and does update them.
    fn sweep(
        &self,
        scores: &mut Scores,
        row: usize,
        withdrawn: Option<&[usize]>,
        place: usize,
        limit: usize,
        base: usize,
    ) {
        let (terms, start, tag) = (&*self.terms, self.terms_start(row, place), (row as u32) << 16);
        let mut at = place - 1;
        scores.work += limit as u64;
        if let (1, None) = (place, withdrawn) {
            let entries = &mut *scores.entries;
            while at < limit {
                let index = base + terms[start + at] as usize;
                entries[index] = (entries[index] + 1) ^ tag;
                at += 1;
            }
        }
        while at < limit {
            let index = base + terms[start + at] as usize;
            scores.columns[place - 1] = self.columns[at];
            if let (1, Some(cells)) = (place, withdrawn) {
                scores.entries[index] = (scores.entries[index] - 1) ^ tag;
                if scores.entries[index] & COUNT < 2 {
                    scores.released(index, row, cells);
                }
            } else {
                self.sweep(scores, row, withdrawn, place - 1, at, index);
            }
            at += 1;
        }
    }

    /// Makes every combination the current one in turn. `visit` gets its index, and the product of
    /// its columns' numbers of live values, of which `cases` is the part so far.
    fn visit(
        &self,
        scores: &mut Scores,
        place: usize,
        limit: usize,
        base: usize,
        cases: usize,
        visit: &mut impl FnMut(&mut Scores, usize, usize),
    ) {
        let (before, mut at) = (&*self.before[place], place - 1);
        while at < limit {
            scores.columns[place - 1] = self.columns[at];
            let (mut index, end) = (base + before[at], base + before[at + 1]);
            let (step, cases) = (self.before[place - 1][at], cases * self.live_sizes[at]);
            while index < end {
                if place > 1 {
                    self.visit(scores, place - 1, at, index, cases, visit);
                } else {
                    visit(scores, index, cases);
                }
                index += step;
            }
            at += 1;
        }
    }

    /// Recounts the row's combinations that include the changed cell, which is still to be chosen.
    fn recount_above(
        &self,
        scores: &mut Scores,
        change: &Change<'_>,
        place: usize,
        limit: usize,
        base: usize,
    ) {
        let changed = change.position;
        let (old, new) = (
            self.term(place, changed, change.old_value),
            self.term(place, changed, change.new_value),
        );
        self.recount_below(scores, change, place - 1, changed, base + old, base + new);
        if place == 2 {
            let (old, new) =
                (self.term(1, changed, change.old_value), self.term(1, changed, change.new_value));
            self.shift(scores, change, 2, changed + 1..limit, base + old, base + new);
        } else if place > 2 {
            let (start, mut at) = (self.terms_start(change.row, place), changed + 1);
            while at < limit {
                scores.columns[place - 2] = self.columns[at];
                self.recount_above(
                    scores,
                    change,
                    place - 1,
                    at,
                    base + self.terms[start + at] as usize,
                );
                at += 1;
            }
        }
    }

    /// The same, once the changed cell is chosen. `old` and `new` are the base with either value.
    fn recount_below(
        &self,
        scores: &mut Scores,
        change: &Change<'_>,
        place: usize,
        limit: usize,
        old: usize,
        new: usize,
    ) {
        match place {
            0 => shift_one(scores, change, old, new),
            1 => self.shift(scores, change, 1, 0..limit, old, new),
            _ => {
                let (start, mut at) = (self.terms_start(change.row, place), place - 1);
                while at < limit {
                    let term = self.terms[start + at] as usize;
                    scores.columns[place - 1] = self.columns[at];
                    self.recount_below(scores, change, place - 1, at, old + term, new + term);
                    at += 1;
                }
            }
        }
    }

    /// Moves the row from the old combination to the new one, for each position in `from..to` of
    /// the one cell that is still to be chosen.
    fn shift(
        &self,
        scores: &mut Scores,
        change: &Change<'_>,
        place: usize,
        Range { start: from, end: to }: Range<usize>,
        old: usize,
        new: usize,
    ) {
        let (terms, start) = (&*self.terms, self.terms_start(change.row, place));
        let (tag, end) = ((change.row as u32) << 16, start + to);
        let mut at = start + from;
        scores.work += (2 * (to - from) + 8) as u64;
        while at < end {
            let term = terms[at] as usize;
            let (left, joined) = (old + term, new + term);
            let (after, before) = ((scores.entries[left] - 1) ^ tag, scores.entries[joined]);
            scores.entries[left] = after;
            scores.entries[joined] = (before + 1) ^ tag;
            if after & (COUNT - 1) == 0 {
                scores.columns[0] = self.columns[at - start];
                scores.released(left, change.row, change.cells);
            }
            if before & (COUNT - 1) == 0 {
                scores.columns[0] = self.columns[at - start];
                scores.taken(joined, change.row, before);
            }
            at += 1;
        }
    }
}

/// Like [`RelationCounts::shift`], for combinations of one cell.
fn shift_one(scores: &mut Scores, change: &Change<'_>, left: usize, joined: usize) {
    let (tag, before) = ((change.row as u32) << 16, scores.entries[joined]);
    scores.entries[left] = (scores.entries[left] - 1) ^ tag;
    scores.entries[joined] = (before + 1) ^ tag;
    if scores.entries[left] & COUNT < 2 {
        scores.released(left, change.row, change.cells);
    }
    if before & COUNT < 2 {
        scores.taken(joined, change.row, before);
    }
}
