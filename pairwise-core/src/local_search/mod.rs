//! Shrinks a complete suite by local search.
//!
//! It drops the row that alone covers least, changes cells of the others until they cover what was
//! lost, and repeats. [`moves`] chooses the changes, from the [`counts`] and [`scores`] that the
//! working [`array`] keeps up to date.

mod array;
mod budget;
mod counts;
mod moves;
mod scores;

use array::WorkingArray;
use budget::Budget;
use moves::Mover;
use scores::MOST_ROWS;

use crate::bounds::{Bounds, clique};
use crate::constraints::{Solver, TooHard};
use crate::construction::dont_care::Shares;
use crate::problem::{PartialRow, Problem};
use crate::random::Random;
use crate::{Effort, Row};

/// The most combinations that a search keeps a count of, at 8 bytes each.
const MOST_COUNTED: u64 = 100_000_000;
/// The work between two polls of the caller.
const SLICE: u64 = 500_000;

/// Asked every few milliseconds, with the number of rows so far, whether to go on.
pub(crate) type KeepGoing<'k> = &'k mut dyn FnMut(usize) -> bool;

pub(crate) struct Search {
    problem: Problem,
    pinned: Vec<PartialRow>,
    budget: Budget,
    /// The smallest complete suite so far, end to end.
    best: Vec<usize>,
    width: usize,
    bounds: Bounds,
    random: Random,
    /// Set up when first needed.
    state: Option<(WorkingArray, Mover)>,
    /// The fewest combinations that were uncovered at any time since a row was last dropped.
    fewest_uncovered: usize,
    has_shown_rows: bool,
}

impl Search {
    pub(crate) fn new(
        solver: &Solver,
        problem: Problem,
        pinned: &[PartialRow],
        rows: &[Row],
        bounds: Bounds,
        effort: Effort,
        random: Random,
    ) -> Option<Self> {
        let counted: u64 =
            problem.relations.iter().map(|relation| relation.size(|c| solver.sizes()[c])).sum();
        let count = problem.given.len() + rows.len();
        (counted <= MOST_COUNTED && count <= MOST_ROWS && !rows.is_empty()).then(|| Self {
            budget: Budget::new(effort, &problem, count),
            problem,
            pinned: pinned.to_vec(),
            best: rows.concat(),
            width: solver.sizes().len(),
            bounds,
            random,
            state: None,
            fewest_uncovered: usize::MAX,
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
        self.bounds.lower_bound
    }

    fn is_done(&self) -> bool {
        self.best_len() <= self.bounds.fewest.max(self.bounds.lower_bound)
    }

    /// Searches until the suite is minimal, or the budget or patience runs out.
    pub(crate) fn spend_effort(
        &mut self,
        solver: &mut Solver,
        keep_going: KeepGoing<'_>,
    ) -> Result<(), TooHard> {
        let (mut spent, mut on_this_row, mut since_progress) = (0, 0, 0);
        let mut has_sought_proof = false;
        let slice = (self.budget.patience / 32).min(SLICE);
        while !self.is_done() && spent < self.budget.total && keep_going(self.best_len()) {
            let before = (self.best_len(), self.fewest_uncovered);
            let work = self.run(solver, slice)?;
            spent += work;
            on_this_row += work;
            since_progress += work;
            if self.best_len() < before.0 {
                (on_this_row, since_progress, has_sought_proof) = (0, 0, false);
            } else if self.fewest_uncovered < before.1 || self.fewest_uncovered == usize::MAX {
                since_progress = 0;
            }
            let is_hopeless =
                self.budget.is_hopeless(on_this_row, since_progress, self.fewest_uncovered);
            if !has_sought_proof && (is_hopeless || on_this_row > self.budget.before_proof) {
                has_sought_proof = true;
                spent += self.seek_proof(solver)?;
            }
            if is_hopeless {
                break;
            }
        }
        Ok(())
    }

    /// Returns false when the suite can shrink no further.
    pub(crate) fn run_slice(&mut self, solver: &mut Solver) -> Result<bool, TooHard> {
        if !self.is_done() {
            self.run(solver, SLICE)?;
        }
        Ok(!self.is_done())
    }

    /// Searches for about this much work, and returns how much it took.
    fn run(&mut self, solver: &mut Solver, work: u64) -> Result<u64, TooHard> {
        if !std::mem::replace(&mut self.has_shown_rows, true) && solver.is_constrained() {
            // Then forcing a combination finds a witness at once.
            self.best.chunks(self.width).for_each(|row| solver.remember(row));
        }
        let start =
            solver.work() + self.state.as_ref().map_or(0, |(array, _)| array.counts.scores.work);
        let (mut array, mut mover) = self.state.take().unwrap_or_else(|| {
            let array = self.fresh_array(solver);
            let mover = Mover::new(&array, self.random.fork());
            (array, mover)
        });
        while array.counts.scores.work + solver.work() < start + work {
            if array.counts.scores.records_end > 0 {
                mover.step(&mut array, solver)?;
            } else if self.is_done() {
                break;
            } else {
                let loss = |&place: &usize| array.counts.scores.row_loss[array.alive[place]];
                let cheapest = (self.pinned.len()..array.alive.len()).min_by_key(loss);
                array.drop_row(cheapest.unwrap_or_default());
                self.fewest_uncovered = usize::MAX;
            }
            let uncovered = array.counts.scores.records_end / array.counts.scores.stride;
            if uncovered < self.fewest_uncovered {
                self.fewest_uncovered = uncovered;
            }
            if uncovered == 0 {
                self.keep(&mut array);
            }
        }
        let spent = array.counts.scores.work + solver.work() - start;
        self.state = Some((array, mover));
        Ok(spent)
    }

    fn keep(&mut self, array: &mut WorkingArray) {
        self.best.clear();
        for &row in &array.alive {
            self.best.extend_from_slice(&array.cells[row * self.width..][..self.width]);
        }
        array.counts.scores.work += (8 * array.alive.len() + self.best.len() / 8) as u64;
    }

    fn fresh_array(&self, solver: &Solver) -> WorkingArray {
        WorkingArray::new(solver, &self.problem, &self.pinned, &self.best_rows())
    }

    /// Tries to prove the best suite minimal, and returns the work it took.
    fn seek_proof(&mut self, solver: &mut Solver) -> Result<u64, TooHard> {
        let is_capped = self.problem.relations.iter().any(|relation| !relation.caps.is_empty());
        if !self.budget.affords_proof || !solver.is_constrained() || is_capped {
            return Ok(0);
        }
        let mut array = self.fresh_array(solver);
        let mut work_left = self.budget.before_proof;
        if let Some(candidates) = array.sole_combinations(work_left / 20)
            && clique::spans_rows(solver, candidates, &mut work_left)?
        {
            self.bounds.lower_bound = self.best_len();
        }
        Ok(array.counts.scores.work + self.budget.before_proof - work_left)
    }

    /// The best rows, with each don't-care cell given to the value most owed it.
    pub(crate) fn finish(mut self, solver: &mut Solver) -> Vec<Row> {
        let is_weighted =
            self.problem.weights.iter().any(|weights| weights.iter().any(|&w| w != weights[0]));
        if !is_weighted && !self.budget.affords_filling {
            return self.best_rows();
        }
        let complete = self.state.take().filter(|(array, _)| array.counts.scores.records_end == 0);
        let mut array = complete.map_or_else(|| self.fresh_array(solver), |(array, _)| array);
        let alive = array.alive.clone();
        for (column, weights) in self.problem.weights.iter().enumerate() {
            let (mut shares, live) = (Shares::new(weights), solver.live(column).to_vec());
            for &row in &alive {
                shares.uses[array.cells[row * self.width + column]] += 1;
            }
            for &row in &alive {
                let cell = row * self.width + column;
                if array.counts.scores.loss[cell] == 0 && !array.fixed[cell] {
                    let current = array.cells[cell];
                    shares.uses[current] -= 1;
                    let value = shares
                        .choose(current, &live, &mut |v| solver.accepts(array.row(row), column, v));
                    shares.uses[value] += 1;
                    if value != current {
                        array.set(row, column, value);
                    }
                }
            }
        }
        self.keep(&mut array);
        self.best_rows()
    }
}
