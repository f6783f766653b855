//! The neighbourhood whose moves change one cell, at any strength.
//!
//! [`moves`] chooses the changes, from the [`counts`] and [`scores`] that the working [`array`] keeps
//! up to date.

mod array;
mod counts;
mod moves;
mod scores;

use array::WorkingArray;
use moves::Mover;
use scores::MOST_ROWS;

use super::Neighbourhood;
use crate::Row;
use crate::bounds::clique;
use crate::constraints::{Solver, TooHard};
use crate::construction::dont_care::Shares;
use crate::problem::{PartialRow, Problem};
use crate::random::Random;

/// The most combinations to keep a count of, at 8 bytes each.
const MOST_COUNTED: u64 = 100_000_000;

pub(crate) struct SingleCell {
    problem: Problem,
    pinned: Vec<PartialRow>,
    /// The rows end to end, as they were in the smallest complete suite so far, and which it has.
    kept: Vec<usize>,
    best: Vec<usize>,
    width: usize,
    random: Random,
    state: Option<(WorkingArray, Mover)>,
}

impl SingleCell {
    /// Whether there is room for the counts of a problem with this many rows of its own.
    pub(crate) fn fits(solver: &Solver, problem: &Problem, rows: usize) -> bool {
        let sizes = problem.relations.iter().map(|relation| relation.size(|c| solver.sizes()[c]));
        sizes.sum::<u64>() <= MOST_COUNTED && problem.given.len() + rows <= MOST_ROWS
    }

    /// `rows` begin with the `pinned` ones.
    pub(crate) fn new(
        problem: Problem,
        pinned: Vec<PartialRow>,
        rows: &[Row],
        random: Random,
    ) -> Self {
        let (kept, best) = (rows.concat(), (0..rows.len()).collect());
        Self { width: rows[0].len(), kept, best, problem, pinned, random, state: None }
    }

    fn fresh_array(&self, solver: &Solver) -> WorkingArray {
        WorkingArray::new(solver, &self.problem, &self.pinned, &self.best_rows())
    }
}

impl Neighbourhood for SingleCell {
    fn prepare(&mut self, solver: &mut Solver) {
        if self.state.is_some() {
            return;
        }
        if solver.is_constrained() {
            // Then forcing a combination finds a witness at once.
            self.kept.chunks(self.width).for_each(|row| solver.remember(row));
        }
        let array = self.fresh_array(solver);
        let mover = Mover::new(&array, self.random.fork());
        self.state = Some((array, mover));
    }

    fn work(&self) -> u64 {
        if let Some((array, _)) = &self.state { array.counts.scores.work } else { 0 }
    }

    fn uncovered(&self) -> usize {
        let Some((array, _)) = &self.state else { return 0 };
        array.counts.scores.records_end / array.counts.scores.stride
    }

    fn step(&mut self, solver: &mut Solver) -> Result<(), TooHard> {
        let Some((array, mover)) = &mut self.state else { return Ok(()) };
        mover.step(array, solver)
    }

    fn drop_row(&mut self) {
        let Some((array, _)) = &mut self.state else { return };
        let loss = |&place: &usize| array.counts.scores.row_loss[array.alive[place]];
        let cheapest = (self.pinned.len()..array.alive.len()).min_by_key(loss);
        array.drop_row(cheapest.unwrap_or_default());
    }

    fn keep(&mut self) -> usize {
        let Some((array, _)) = &mut self.state else { return self.best.len() };
        let (width, given) = (self.width, self.problem.given.len());
        self.best.clear();
        array.counts.scores.work += 2 * array.alive.len() as u64;
        for &row in &array.alive {
            self.best.push(row - given);
            if std::mem::take(&mut array.is_changed[row]) {
                self.kept[(row - given) * width..][..width]
                    .copy_from_slice(&array.cells[row * width..][..width]);
                array.counts.scores.work += 6 + width as u64 / 8;
            }
        }
        self.best.len()
    }

    fn best_rows(&self) -> Vec<Row> {
        self.best.iter().map(|&row| self.kept[row * self.width..][..self.width].to_vec()).collect()
    }

    fn seek_bound(&mut self, solver: &mut Solver, work: u64) -> Result<(usize, u64), TooHard> {
        let is_capped = self.problem.relations.iter().any(|relation| !relation.caps.is_empty());
        if !solver.is_constrained() || is_capped {
            return Ok((0, 0));
        }
        let (mut array, mut work_left, mut bound) = (self.fresh_array(solver), work, 0);
        if let Some(candidates) = array.sole_combinations(work / 20)
            && clique::spans_rows(solver, candidates, &mut work_left)?
        {
            bound = array.alive.len();
        }
        Ok((bound, array.counts.scores.work + work - work_left))
    }

    fn finish(mut self: Box<Self>, solver: &mut Solver, is_affordable: bool) -> Vec<Row> {
        if !is_affordable && !self.problem.is_weighted() {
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
        alive.iter().map(|&row| array.row(row).to_vec()).collect()
    }
}
