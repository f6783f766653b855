//! Shrinks a complete suite: drops the row that alone covers least, mends the holes, and repeats.

mod array;
mod budget;
mod counts;
mod moves;
mod scores;

use array::Board;
use budget::Budget;
use moves::Mender;
use scores::MOST_ROWS;

use crate::bounds::clique;
use crate::constraints::{Space, TooHard};
use crate::construction::dont_care::Quota;
use crate::problem::{Draft, Problem};
use crate::random::Random;
use crate::{Effort, Row};

/// The most combinations that a search keeps a tally of, at 8 bytes each.
const MOST_TALLIED: u64 = 100_000_000;
/// The work between two polls of the caller.
const SLICE: u64 = 500_000;

/// Asked every few milliseconds, with the number of rows so far, whether to go on.
pub(crate) type KeepGoing<'k> = &'k mut dyn FnMut(usize) -> bool;

pub(crate) struct Search {
    problem: Problem,
    pinned: Vec<Draft>,
    budget: Budget,
    /// The smallest complete suite so far, end to end.
    best: Vec<usize>,
    width: usize,
    lower_bound: usize,
    random: Random,
    /// Set up when first needed.
    state: Option<(Board, Mender)>,
    /// The nearest that it has come to doing without the row dropped last.
    fewest_holes: usize,
    has_shown_rows: bool,
}

impl Search {
    pub(crate) fn new(
        space: &Space,
        problem: Problem,
        pinned: &[Draft],
        rows: &[Row],
        lower_bound: usize,
        effort: Effort,
        random: Random,
    ) -> Option<Self> {
        let tallied: u64 =
            problem.layers.iter().map(|layer| layer.size(|c| space.sizes()[c])).sum();
        let count = problem.given.len() + rows.len();
        (tallied <= MOST_TALLIED && count <= MOST_ROWS && !rows.is_empty()).then(|| Self {
            budget: Budget::new(effort, &problem, count),
            problem,
            pinned: pinned.to_vec(),
            best: rows.concat(),
            width: space.sizes().len(),
            lower_bound,
            random,
            state: None,
            fewest_holes: usize::MAX,
            has_shown_rows: false,
        })
    }

    pub(crate) fn best_len(&self) -> usize {
        self.best.len() / self.width
    }

    pub(crate) fn best_rows(&self) -> Vec<Row> {
        self.best.chunks(self.width).map(<[usize]>::to_vec).collect()
    }

    pub(crate) fn lower_bound(&self) -> usize {
        self.lower_bound
    }

    fn is_done(&self) -> bool {
        self.best_len() <= self.lower_bound.max(self.pinned.len())
    }

    /// Searches until the suite is minimal, or the budget or patience runs out.
    pub(crate) fn spend_effort(
        &mut self,
        space: &mut Space,
        keep_going: KeepGoing<'_>,
    ) -> Result<(), TooHard> {
        let (mut spent, mut on_this_row, mut since_progress) = (0, 0, 0);
        let mut has_sought_proof = false;
        let slice = (self.budget.patience / 32).min(SLICE);
        while !self.is_done() && spent < self.budget.total && keep_going(self.best_len()) {
            let before = (self.best_len(), self.fewest_holes);
            let work = self.run(space, slice)?;
            spent += work;
            on_this_row += work;
            since_progress += work;
            if self.best_len() < before.0 {
                (on_this_row, since_progress, has_sought_proof) = (0, 0, false);
            } else if self.fewest_holes < before.1 || self.fewest_holes == usize::MAX {
                since_progress = 0;
            }
            let is_hopeless =
                self.budget.is_hopeless(on_this_row, since_progress, self.fewest_holes);
            if !has_sought_proof && (is_hopeless || on_this_row > self.budget.before_proof) {
                has_sought_proof = true;
                spent += self.seek_proof(space)?;
            }
            if is_hopeless {
                break;
            }
        }
        Ok(())
    }

    /// Returns false when the suite can shrink no further.
    pub(crate) fn run_slice(&mut self, space: &mut Space) -> Result<bool, TooHard> {
        if !self.is_done() {
            self.run(space, SLICE)?;
        }
        Ok(!self.is_done())
    }

    /// Searches for about this much work, and returns how much it took.
    fn run(&mut self, space: &mut Space, work: u64) -> Result<u64, TooHard> {
        if !std::mem::replace(&mut self.has_shown_rows, true) && space.is_constrained() {
            // Then forcing a hole finds a witness at once.
            self.best.chunks(self.width).for_each(|row| space.remember(row));
        }
        let start =
            space.work() + self.state.as_ref().map_or(0, |(board, _)| board.tally.ledger.work);
        let (mut board, mut mender) = self.state.take().unwrap_or_else(|| {
            let board = self.fresh_board(space);
            let mender = Mender::new(&board, self.random.fork());
            (board, mender)
        });
        while board.tally.ledger.work + space.work() < start + work {
            if board.tally.ledger.holes_end > 0 {
                mender.step(&mut board, space)?;
            } else if self.is_done() {
                break;
            } else {
                let loss = |&place: &usize| board.tally.ledger.row_loss[board.alive[place]];
                let cheapest = (self.pinned.len()..board.alive.len()).min_by_key(loss);
                board.drop_row(cheapest.unwrap_or_default());
                self.fewest_holes = usize::MAX;
            }
            let holes = board.tally.ledger.holes_end / board.tally.ledger.stride;
            if holes < self.fewest_holes {
                self.fewest_holes = holes;
            }
            if holes == 0 {
                self.keep(&mut board);
            }
        }
        let spent = board.tally.ledger.work + space.work() - start;
        self.state = Some((board, mender));
        Ok(spent)
    }

    fn keep(&mut self, board: &mut Board) {
        self.best.clear();
        for &row in &board.alive {
            self.best.extend_from_slice(&board.cells[row * self.width..][..self.width]);
        }
        board.tally.ledger.work += (8 * board.alive.len() + self.best.len() / 8) as u64;
    }

    fn fresh_board(&self, space: &Space) -> Board {
        Board::new(space, &self.problem, &self.pinned, &self.best_rows())
    }

    /// Tries to prove the best suite minimal, and returns the work it took.
    fn seek_proof(&mut self, space: &mut Space) -> Result<u64, TooHard> {
        let is_capped = self.problem.layers.iter().any(|layer| !layer.caps.is_empty());
        if !self.budget.affords_proof || !space.is_constrained() || is_capped {
            return Ok(0);
        }
        let mut board = self.fresh_board(space);
        let mut work_left = self.budget.before_proof;
        if let Some(candidates) = board.sole_combinations(work_left / 20)
            && clique::spans_rows(space, candidates, &mut work_left)?
        {
            self.lower_bound = self.best_len();
        }
        Ok(board.tally.ledger.work + self.budget.before_proof - work_left)
    }

    /// The best rows, with each cell that coverage leaves free given to the value most owed it.
    pub(crate) fn finish(mut self, space: &mut Space) -> Vec<Row> {
        let is_weighted =
            self.problem.weights.iter().any(|weights| weights.iter().any(|&w| w != weights[0]));
        if !is_weighted && !self.budget.affords_spreading {
            return self.best_rows();
        }
        let complete = self.state.take().filter(|(board, _)| board.tally.ledger.holes_end == 0);
        let mut board = complete.map_or_else(|| self.fresh_board(space), |(board, _)| board);
        let alive = board.alive.clone();
        for (column, weights) in self.problem.weights.iter().enumerate() {
            let (mut quota, live) = (Quota::new(weights), space.live(column).to_vec());
            for &row in &alive {
                quota.uses[board.cells[row * self.width + column]] += 1;
            }
            for &row in &alive {
                let cell = row * self.width + column;
                if board.tally.ledger.loss[cell] == 0 && !board.fixed[cell] {
                    let current = board.cells[cell];
                    quota.uses[current] -= 1;
                    let value = quota
                        .choose(current, &live, &mut |v| space.accepts(board.row(row), column, v));
                    quota.uses[value] += 1;
                    if value != current {
                        board.set(row, column, value);
                    }
                }
            }
        }
        self.keep(&mut board);
        self.best_rows()
    }
}
