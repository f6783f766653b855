//! Chooses the changes that cover a working array's uncovered combinations.
//!
//! A step picks one of them, the *target*, and makes the best one-cell change that covers it.
//! Whenever that gains nothing, the target's weight rises, so stubborn combinations are covered at
//! the expense of easy ones. This is Morris's breakout method ("The Breakout Method for Escaping
//! from Local Minima", 1993), with a short tabu list.
//!
//! One-cell changes alone stall under constraints, so a step sometimes *forces* the target into a
//! row, and repairs the rules that this breaks.
//!
//! The loops index slices by hand, as iterators cost several calls an item at opt-level 0.

use super::array::WorkingArray;
use super::scores::{CELLS, END, WEIGHT};
use crate::cell::Cell;
use crate::constraints::{Repair, RepairOptions, Solver, TooHard};
use crate::random::Random;

/// A changed cell is left alone for up to this many steps.
const LONGEST_TABU: usize = 2;
/// One in this many steps that gain nothing forces the target into a row, whatever it costs.
const FORCING_ODDS: usize = 100;
/// How many rows a forcing chooses from.
const FORCING_SAMPLES: usize = 5;
/// How many changes a forcing's repair may try.
const ATTEMPTS: usize = 40;

pub(super) struct Mover {
    pub(super) random: Random,
    /// For each cell, the step at which it last changed.
    changed_at: Box<[u64]>,
    steps: u64,
    /// A cell that changed at this step or later is left alone.
    tabu_from: u64,
    /// The target's cells are the first `target_len` of these.
    target: Box<[Cell]>,
    target_len: usize,
    /// The records of the uncovered combinations that have the cell being considered.
    sharers: Box<[usize]>,
    sharers_len: usize,
    /// The score and the row of each one-cell change that would break a rule.
    blocked: Vec<(i64, usize)>,
    /// The cells that the best forcing so far would set.
    plan: Vec<Cell>,
}

#[derive(Clone, Copy)]
struct Move {
    row: usize,
    column: usize,
    value: usize,
    score: i64,
    changed_at: u64,
}

const NO_SCORE: i64 = i64::MIN;

impl Mover {
    pub(super) fn new(array: &WorkingArray, random: Random) -> Self {
        Self {
            random,
            changed_at: vec![0; array.cells.len()].into(),
            steps: LONGEST_TABU as u64,
            tabu_from: 0,
            target: vec![Cell::default(); array.counts.scores.stride].into(),
            target_len: 0,
            sharers: Box::default(),
            sharers_len: 0,
            blocked: Vec::new(),
            plan: Vec::new(),
        }
    }

    /// Some combination must be uncovered.
    pub(super) fn step(
        &mut self,
        array: &mut WorkingArray,
        solver: &mut Solver,
    ) -> Result<(), TooHard> {
        self.tabu_from = self.steps - self.random.below(LONGEST_TABU) as u64;
        self.steps += 1;
        let record = self.pick_target(array);
        let mut best = Move { row: 0, column: 0, value: 0, score: NO_SCORE, changed_at: 0 };
        self.blocked.clear();
        let mut at = 0;
        while at < self.target_len {
            self.find_move(array, solver, at, &mut best);
            at += 1;
        }
        if best.score <= 0 {
            // The more the best move would lose, the more the target is worth from now on.
            let shortfall = if best.score == NO_SCORE { 0 } else { -best.score };
            array.counts.scores.raise_weight(record, 1 + shortfall / 8);
            if best.score == NO_SCORE || self.random.below(FORCING_ODDS) == 0 {
                return self.force(array, solver);
            }
            if let Some(&(score, row)) = self.blocked.iter().max()
                && score > best.score
                && self.try_forcing(array, solver, row, &[], &mut best.score)
            {
                self.carry_out_plan(array, row);
                return Ok(());
            }
        }
        self.set(array, best.row, best.column, best.value);
        Ok(())
    }

    fn set(&mut self, array: &mut WorkingArray, row: usize, column: usize, value: usize) {
        array.set(row, column, value);
        self.changed_at[row * array.width + column] = self.steps;
    }

    /// Picks the target at random, and returns where its record starts.
    fn pick_target(&mut self, array: &mut WorkingArray) -> usize {
        let scores = &mut array.counts.scores;
        let count = scores.records_end / scores.stride;
        if count > self.sharers.len() {
            self.sharers = vec![0; 2 * count].into();
        }
        let record = self.random.below(count) * scores.stride;
        self.target_len = (scores.records[record + END] as usize - CELLS) / 2;
        let mut at = 0;
        while at < self.target_len {
            let cell = record + CELLS + 2 * at;
            let (column, value) = (scores.records[cell], scores.records[cell + 1]);
            self.target[at] = Cell { column: column as usize, value: value as usize };
            at += 1;
        }
        scores.work += (40 + self.target_len * self.target_len * (count + array.words)) as u64;
        record
    }

    /// Improves on `best` with the rows that hold all of the target but its cell at `missing`.
    fn find_move(
        &mut self,
        array: &mut WorkingArray,
        solver: &mut Solver,
        missing: usize,
        best: &mut Move,
    ) {
        let Cell { column, value } = self.target[missing];
        self.find_sharers(array, column, value);
        let mut word = 0;
        while word < array.words {
            let mut rows = self.rows_lacking_only(array, missing, word);
            while rows != 0 {
                let row = word * 64 + rows.trailing_zeros() as usize;
                rows &= rows - 1;
                let cell = row * array.width + column;
                let changed_at = self.changed_at[cell];
                if array.fixed[cell] || changed_at >= self.tabu_from {
                    continue;
                }
                let score = self.gain(array, row, column) - array.counts.scores.loss[cell];
                if score > best.score || score == best.score && changed_at < best.changed_at {
                    if solver.accepts(array.row(row), column, value) {
                        *best = Move { row, column, value, score, changed_at };
                    } else {
                        self.blocked.push((score, row));
                    }
                }
            }
            word += 1;
        }
    }

    /// One word of the rows that hold all of the target but its cell at `missing`.
    #[inline(always)]
    fn rows_lacking_only(&self, array: &WorkingArray, missing: usize, word: usize) -> u64 {
        if self.target_len == 1 {
            let column = self.target[0].column;
            let numbers = array.first[column]..array.first[column + 1];
            return numbers.fold(0, |all, number| all | array.holders[number * array.words + word]);
        }
        let (mut rows, mut at) = (u64::MAX, 0);
        while at < self.target_len {
            if at != missing {
                let Cell { column, value } = self.target[at];
                rows &= array.holders[(array.first[column] + value) * array.words + word];
            }
            at += 1;
        }
        rows
    }

    fn find_sharers(&mut self, array: &WorkingArray, column: usize, value: usize) {
        let scores = &array.counts.scores;
        let (records, column, value) = (&*scores.records, column as u32, value as u32);
        self.sharers_len = 0;
        let mut record = 0;
        while record < scores.records_end {
            let (mut cell, end) = (record + CELLS, record + records[record + END] as usize);
            while cell < end {
                if records[cell] == column && records[cell + 1] == value {
                    self.sharers[self.sharers_len] = record;
                    self.sharers_len += 1;
                }
                cell += 2;
            }
            record += scores.stride;
        }
    }

    /// The weight of the uncovered combinations that a row would cover if its cell in `column` changed.
    #[inline(always)]
    fn gain(&self, array: &mut WorkingArray, row: usize, column: usize) -> i64 {
        array.counts.scores.work += 2 + 2 * self.sharers_len as u64;
        let (records, first) = (&*array.counts.scores.records, row * array.width);
        let (mut gain, mut at) = (0, 0);
        while at < self.sharers_len {
            let record = self.sharers[at];
            let (mut cell, end) = (record + CELLS, record + records[record + END] as usize);
            while cell < end
                && (records[cell] as usize == column
                    || array.cells[first + records[cell] as usize] == records[cell + 1] as usize)
            {
                cell += 2;
            }
            if cell == end {
                gain += records[record + WEIGHT] as i64;
            }
            at += 1;
        }
        gain
    }

    /// Forces the target into the best of a few rows.
    fn force(&mut self, array: &mut WorkingArray, solver: &mut Solver) -> Result<(), TooHard> {
        let (mut best_score, mut best_row) = (NO_SCORE, None);
        for sample in 0..FORCING_SAMPLES {
            let row = if sample == 0 && !self.blocked.is_empty() {
                self.blocked[self.random.below(self.blocked.len())].1
            } else {
                self.cheap_row(array)
            };
            if self.try_forcing(array, solver, row, &[], &mut best_score) {
                best_row = Some(row);
            }
        }
        if best_row.is_none() {
            // Copying from a valid row that holds the target always ends in a valid row.
            let (guide, row) =
                (solver.feasible_row(&self.target[..self.target_len])?, self.cheap_row(array));
            best_row = self.try_forcing(array, solver, row, &guide, &mut best_score).then_some(row);
        }
        if let Some(row) = best_row {
            self.carry_out_plan(array, row);
        }
        Ok(())
    }

    /// The row, of a few picked at random, whose cells in the way of the target lose least.
    fn cheap_row(&mut self, array: &mut WorkingArray) -> usize {
        let alive = array.alive.as_slice();
        let (mut best, mut least, mut left) = (0, i64::MAX, 1 + alive.len() / 8);
        array.counts.scores.work += (left * (2 + self.target_len)) as u64;
        while left > 0 {
            let row = alive[self.random.below(alive.len())];
            let (mut loss, mut at) = (0, 0);
            while at < self.target_len {
                let cell = row * array.width + self.target[at].column;
                if array.cells[cell] != self.target[at].value {
                    let is_barred = array.fixed[cell] || self.changed_at[cell] >= self.tabu_from;
                    loss += if is_barred { 1 << 50 } else { array.counts.scores.loss[cell] };
                }
                at += 1;
            }
            if loss < least {
                (best, least) = (row, loss);
            }
            left -= 1;
        }
        best
    }

    /// Plans how to force the target into a row, if that scores above `best`.
    fn try_forcing(
        &mut self,
        array: &mut WorkingArray,
        solver: &mut Solver,
        row: usize,
        guide: &[usize],
        best: &mut i64,
    ) -> bool {
        let cells = row * array.width..(row + 1) * array.width;
        let scores = &mut array.counts.scores;
        scores.work += 60;
        let attempts = if guide.is_empty() { ATTEMPTS } else { array.width.min(500) };
        let costs = &scores.loss[cells.clone()];
        let options = RepairOptions {
            costs,
            guide,
            ..RepairOptions::new(&array.fixed[cells.clone()], attempts)
        };
        let cells = &mut array.cells[cells];
        if solver.force(cells, &self.target[..self.target_len], &options) != Repair::Done {
            return false;
        }
        let (mut score, mut record) = (0, 0);
        while record < scores.records_end {
            let (mut cell, end) = (record + CELLS, record + scores.records[record + END] as usize);
            while cell < end
                && cells[scores.records[cell] as usize] == scores.records[cell + 1] as usize
            {
                cell += 2;
            }
            if cell == end {
                score += scores.records[record + WEIGHT] as i64;
            }
            record += scores.stride;
        }
        scores.work += (scores.records_end / scores.stride) as u64;
        for &Cell { column, .. } in solver.replaced() {
            score -= costs[column];
        }
        let is_better = score > *best;
        if is_better {
            *best = score;
            self.plan.clear();
            for &Cell { column, .. } in solver.replaced() {
                self.plan.push(Cell { column, value: cells[column] });
            }
        }
        solver.undo(cells);
        is_better
    }

    fn carry_out_plan(&mut self, array: &mut WorkingArray, row: usize) {
        while let Some(Cell { column, value }) = self.plan.pop() {
            self.set(array, row, column, value);
        }
    }
}
