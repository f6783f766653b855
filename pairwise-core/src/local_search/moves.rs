//! Covers a board's holes by weighted local search, one hole at a time.
//!
//! A step picks a hole and makes the best one-cell change that covers it. Whenever that gains
//! nothing, the hole's weight rises, so the stubborn ones are covered at the expense of easy ones.
//! Changes of one cell alone stall under constraints, so a step sometimes forces the hole into a
//! row and repairs the rules that this breaks.
//!
//! The loops index slices by hand, as iterators cost several calls an item at opt-level 0.

use super::array::Board;
use super::scores::{CELLS, END, WEIGHT};
use crate::constraints::{Leeway, Space, TooHard, Verdict};
use crate::random::Random;

/// A changed cell is left alone for up to this many steps.
const LONGEST_TABU: usize = 2;
/// One in this many steps that gain nothing forces the hole into a row, whatever it costs.
const FORCING_ODDS: usize = 100;
/// How many rows a forcing chooses from.
const FORCING_SAMPLES: usize = 5;
/// How many changes a forcing's repair may try.
const ATTEMPTS: usize = 40;

pub(super) struct Mender {
    pub(super) random: Random,
    /// For each cell, the step at which it last changed.
    changed_at: Box<[u64]>,
    steps: u64,
    /// A cell that changed at this step or later is left alone.
    tabu_from: u64,
    /// The cells of the hole in hand.
    hole: Box<[(usize, usize)]>,
    hole_len: usize,
    /// The holes that hold the cell being considered.
    kin: Box<[usize]>,
    kin_len: usize,
    /// Rows one cell from the hole that a rule keeps from taking it.
    blocked: Vec<(i64, usize)>,
    /// The cells that the best forcing so far would set.
    plan: Vec<(usize, usize)>,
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

impl Mender {
    pub(super) fn new(board: &Board, random: Random) -> Self {
        Self {
            random,
            changed_at: vec![0; board.cells.len()].into(),
            steps: LONGEST_TABU as u64,
            tabu_from: 0,
            hole: vec![(0, 0); board.tally.ledger.stride].into(),
            hole_len: 0,
            kin: Box::default(),
            kin_len: 0,
            blocked: Vec::new(),
            plan: Vec::new(),
        }
    }

    /// The board must have a hole.
    pub(super) fn step(&mut self, board: &mut Board, space: &mut Space) -> Result<(), TooHard> {
        self.tabu_from = self.steps - self.random.below(LONGEST_TABU) as u64;
        self.steps += 1;
        let hole = self.pick_hole(board);
        let mut best = Move { row: 0, column: 0, value: 0, score: NO_SCORE, changed_at: 0 };
        self.blocked.clear();
        let mut at = 0;
        while at < self.hole_len {
            self.find_move(board, space, at, &mut best);
            at += 1;
        }
        if best.score <= 0 {
            // The more the best move would lose, the more the hole is worth from now on.
            let shortfall = if best.score == NO_SCORE { 0 } else { -best.score };
            board.tally.ledger.raise_weight(hole, 1 + shortfall / 8);
            if best.score == NO_SCORE || self.random.below(FORCING_ODDS) == 0 {
                return self.force(board, space);
            }
            if let Some(&(score, row)) = self.blocked.iter().max()
                && score > best.score
                && self.try_forcing(board, space, row, &[], &mut best.score)
            {
                self.carry_out_plan(board, row);
                return Ok(());
            }
        }
        self.set(board, best.row, best.column, best.value);
        Ok(())
    }

    fn set(&mut self, board: &mut Board, row: usize, column: usize, value: usize) {
        board.set(row, column, value);
        self.changed_at[row * board.width + column] = self.steps;
    }

    /// Takes a hole in hand, and returns where it is among the holes.
    fn pick_hole(&mut self, board: &mut Board) -> usize {
        let ledger = &mut board.tally.ledger;
        let count = ledger.holes_end / ledger.stride;
        if count > self.kin.len() {
            self.kin = vec![0; 2 * count].into();
        }
        let hole = self.random.below(count) * ledger.stride;
        self.hole_len = (ledger.holes[hole + END] as usize - CELLS) / 2;
        let mut at = 0;
        while at < self.hole_len {
            let cell = hole + CELLS + 2 * at;
            self.hole[at] = (ledger.holes[cell] as usize, ledger.holes[cell + 1] as usize);
            at += 1;
        }
        ledger.work += (40 + self.hole_len * self.hole_len * (count + board.words)) as u64;
        hole
    }

    /// Improves on `best` with the rows that hold all of the hole but its cell at `missing`.
    fn find_move(&mut self, board: &mut Board, space: &mut Space, missing: usize, best: &mut Move) {
        let (column, value) = self.hole[missing];
        self.find_kin(board, column, value);
        let mut word = 0;
        while word < board.words {
            let mut rows = self.rows_lacking_only(board, missing, word);
            while rows != 0 {
                let row = word * 64 + rows.trailing_zeros() as usize;
                rows &= rows - 1;
                let cell = row * board.width + column;
                let changed_at = self.changed_at[cell];
                if board.fixed[cell] || changed_at >= self.tabu_from {
                    continue;
                }
                let score = self.gain(board, row, column) - board.tally.ledger.loss[cell];
                if score > best.score || score == best.score && changed_at < best.changed_at {
                    if space.accepts(board.row(row), column, value) {
                        *best = Move { row, column, value, score, changed_at };
                    } else {
                        self.blocked.push((score, row));
                    }
                }
            }
            word += 1;
        }
    }

    #[inline(always)]
    fn rows_lacking_only(&self, board: &Board, missing: usize, word: usize) -> u64 {
        if self.hole_len == 1 {
            let first = board.first_holder[self.hole[0].0];
            let end =
                board.first_holder.get(self.hole[0].0 + 1).map_or(board.holders.len(), |&end| end);
            return board.holders[first + word..end]
                .iter()
                .step_by(board.words)
                .fold(0, |all, rows| all | rows);
        }
        let (mut rows, mut at) = (u64::MAX, 0);
        while at < self.hole_len {
            if at != missing {
                let (column, value) = self.hole[at];
                rows &= board.holders[board.first_holder[column] + value * board.words + word];
            }
            at += 1;
        }
        rows
    }

    fn find_kin(&mut self, board: &Board, column: usize, value: usize) {
        let ledger = &board.tally.ledger;
        let (holes, column, value) = (&*ledger.holes, column as u32, value as u32);
        self.kin_len = 0;
        let mut hole = 0;
        while hole < ledger.holes_end {
            let (mut cell, end) = (hole + CELLS, hole + holes[hole + END] as usize);
            while cell < end {
                if holes[cell] == column && holes[cell + 1] == value {
                    self.kin[self.kin_len] = hole;
                    self.kin_len += 1;
                }
                cell += 2;
            }
            hole += ledger.stride;
        }
    }

    /// The weight of the kin that a row would cover if its cell in `column` changed.
    #[inline(always)]
    fn gain(&self, board: &mut Board, row: usize, column: usize) -> i64 {
        board.tally.ledger.work += 2 + 2 * self.kin_len as u64;
        let (holes, first) = (&*board.tally.ledger.holes, row * board.width);
        let (mut gain, mut at) = (0, 0);
        while at < self.kin_len {
            let hole = self.kin[at];
            let (mut cell, end) = (hole + CELLS, hole + holes[hole + END] as usize);
            while cell < end
                && (holes[cell] as usize == column
                    || board.cells[first + holes[cell] as usize] == holes[cell + 1] as usize)
            {
                cell += 2;
            }
            if cell == end {
                gain += holes[hole + WEIGHT] as i64;
            }
            at += 1;
        }
        gain
    }

    /// Forces the hole into the best of a few rows.
    fn force(&mut self, board: &mut Board, space: &mut Space) -> Result<(), TooHard> {
        let (mut best_score, mut best_row) = (NO_SCORE, None);
        for sample in 0..FORCING_SAMPLES {
            let row = if sample == 0 && !self.blocked.is_empty() {
                self.blocked[self.random.below(self.blocked.len())].1
            } else {
                self.cheap_row(board)
            };
            if self.try_forcing(board, space, row, &[], &mut best_score) {
                best_row = Some(row);
            }
        }
        if best_row.is_none() {
            // Copying from a valid row that holds the hole always ends in a valid row.
            let (guide, row) =
                (space.feasible_row(&self.hole[..self.hole_len])?, self.cheap_row(board));
            best_row = self.try_forcing(board, space, row, &guide, &mut best_score).then_some(row);
        }
        if let Some(row) = best_row {
            self.carry_out_plan(board, row);
        }
        Ok(())
    }

    /// The row, of a few picked at random, whose cells in the way of the hole lose least.
    fn cheap_row(&mut self, board: &mut Board) -> usize {
        let alive = board.alive.as_slice();
        let (mut best, mut least, mut left) = (0, i64::MAX, 1 + alive.len() / 8);
        board.tally.ledger.work += (left * (2 + self.hole_len)) as u64;
        while left > 0 {
            let row = alive[self.random.below(alive.len())];
            let (mut loss, mut at) = (0, 0);
            while at < self.hole_len {
                let cell = row * board.width + self.hole[at].0;
                if board.cells[cell] != self.hole[at].1 {
                    let is_barred = board.fixed[cell] || self.changed_at[cell] >= self.tabu_from;
                    loss += if is_barred { 1 << 50 } else { board.tally.ledger.loss[cell] };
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

    /// Plans how to force the hole into a row, if that scores above `best`.
    fn try_forcing(
        &mut self,
        board: &mut Board,
        space: &mut Space,
        row: usize,
        guide: &[usize],
        best: &mut i64,
    ) -> bool {
        let cells = row * board.width..(row + 1) * board.width;
        let ledger = &mut board.tally.ledger;
        ledger.work += 60;
        let attempts = if guide.is_empty() { ATTEMPTS } else { board.width.min(500) };
        let costs = &ledger.loss[cells.clone()];
        let leeway = Leeway { costs, guide, ..Leeway::new(&board.fixed[cells.clone()], attempts) };
        let cells = &mut board.cells[cells];
        if space.force(cells, &self.hole[..self.hole_len], &leeway) != Verdict::Repaired {
            return false;
        }
        let (mut score, mut hole) = (0, 0);
        while hole < ledger.holes_end {
            let (mut cell, end) = (hole + CELLS, hole + ledger.holes[hole + END] as usize);
            while cell < end
                && cells[ledger.holes[cell] as usize] == ledger.holes[cell + 1] as usize
            {
                cell += 2;
            }
            if cell == end {
                score += ledger.holes[hole + WEIGHT] as i64;
            }
            hole += ledger.stride;
        }
        ledger.work += (ledger.holes_end / ledger.stride) as u64;
        for &(column, _) in space.changes() {
            score -= costs[column];
        }
        let is_better = score > *best;
        if is_better {
            *best = score;
            self.plan.clear();
            self.plan.extend(space.changes().iter().map(|&(column, _)| (column, cells[column])));
        }
        space.undo(cells);
        is_better
    }

    fn carry_out_plan(&mut self, board: &mut Board, row: usize) {
        while let Some((column, value)) = self.plan.pop() {
            self.set(board, row, column, value);
        }
    }
}
