//! Shrinks a complete suite by local search.
//!
//! It drops the row that alone covers least, changes the others until they cover what was lost, and
//! repeats. The changes come from one of two neighbourhoods: [`single_cell`] moves are the cheapest,
//! and [`compound`] moves get past constraints that block most of those.

pub(crate) mod budget;
pub(crate) mod compound;
pub(crate) mod single_cell;

use budget::Budget;

use crate::Row;
use crate::bounds::Bounds;
use crate::constraints::{Solver, TooHard};

/// The work between two polls of the caller.
const SLICE: u64 = 500_000;

/// Asked every few milliseconds, with the number of rows so far, whether to go on.
pub(crate) type KeepGoing<'k> = &'k mut dyn FnMut(usize) -> bool;

/// Working rows that start as a complete suite, and a way to change them.
pub(crate) trait Neighbourhood {
    /// Sets up the working rows, unless that is done. Many searches end before they need any.
    fn prepare(&mut self, _solver: &mut Solver) {}

    /// A count of the steps taken so far, besides the solver's.
    fn work(&self) -> u64;

    /// How many combinations the working rows lack.
    fn uncovered(&self) -> usize;

    /// Tries to cover one of those.
    fn step(&mut self, solver: &mut Solver) -> Result<(), TooHard>;

    /// Drops the working row that alone covers least, and is not required.
    fn drop_row(&mut self);

    /// Takes the working rows, which are complete, as the best. Returns how many they are.
    fn keep(&mut self) -> usize;

    fn best_rows(&self) -> Vec<Row>;

    /// Looks for a clique with about this much work. Returns a lower bound, and the work to charge.
    fn seek_bound(&mut self, _solver: &mut Solver, _work: u64) -> Result<(usize, u64), TooHard> {
        Ok((0, 0))
    }

    /// The best rows. Each don't-care cell goes to the value most owed it, if weights ask for that
    /// or it `is_affordable`.
    fn finish(self: Box<Self>, solver: &mut Solver, is_affordable: bool) -> Vec<Row>;
}

pub(crate) struct Search {
    pub(crate) rows: Box<dyn Neighbourhood>,
    /// How many rows the smallest complete suite so far has.
    pub(crate) best_len: usize,
    pub(crate) bounds: Bounds,
    budget: Budget,
    /// The fewest combinations that were uncovered at any time since a row was last dropped.
    fewest_uncovered: usize,
}

impl Search {
    pub(crate) fn new(
        rows: Box<dyn Neighbourhood>,
        best_len: usize,
        bounds: Bounds,
        budget: Budget,
    ) -> Self {
        Self { rows, best_len, bounds, budget, fewest_uncovered: usize::MAX }
    }

    fn is_done(&self) -> bool {
        self.best_len <= self.bounds.fewest.max(self.bounds.lower_bound)
    }

    /// Searches until the suite is minimal, or the budget or patience runs out.
    pub(crate) fn spend_effort(
        &mut self,
        solver: &mut Solver,
        keep_going: KeepGoing<'_>,
    ) -> Result<(), TooHard> {
        let (mut spent, mut on_this_row, mut since_progress) = (0, 0, 0);
        let (mut proofs, mut on_proofs) = (0, 0);
        let slice = (self.budget.patience / 32).clamp(1, SLICE);
        while !self.is_done()
            && !self.budget.is_spent(spent, on_this_row)
            && keep_going(self.best_len)
        {
            let before = (self.best_len, self.fewest_uncovered);
            let work = self.run(solver, slice)?;
            spent += work;
            on_this_row += work;
            since_progress += work;
            if self.best_len < before.0 {
                (on_this_row, since_progress, proofs) = (0, 0, 0);
            } else if self.fewest_uncovered < before.1 || self.fewest_uncovered == usize::MAX {
                since_progress = 0;
            }
            let is_hopeless =
                self.budget.is_hopeless(on_this_row, since_progress, self.fewest_uncovered);
            // The longer a row has held out, the better the weights point to a clique.
            let for_proof = self.budget.before_proof << proofs;
            if proofs < self.budget.tries_at_proof
                && on_proofs < self.budget.for_proofs
                && (is_hopeless || on_this_row > for_proof)
            {
                (proofs, on_proofs) = (proofs + 1, on_proofs + for_proof);
                let (bound, work) = self.rows.seek_bound(solver, for_proof)?;
                self.bounds.lower_bound = self.bounds.lower_bound.max(bound);
                spent += work;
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
        let start = self.rows.work() + solver.work();
        self.rows.prepare(solver);
        let mut uncovered = self.rows.uncovered();
        while self.rows.work() + solver.work() < start + work {
            if uncovered > 0 {
                self.rows.step(solver)?;
            } else if self.is_done() {
                break;
            } else {
                self.rows.drop_row();
                self.fewest_uncovered = usize::MAX;
            }
            uncovered = self.rows.uncovered();
            if uncovered < self.fewest_uncovered {
                self.fewest_uncovered = uncovered;
            }
            if uncovered == 0 {
                self.best_len = self.rows.keep();
            }
        }
        Ok(self.rows.work() + solver.work() - start)
    }

    /// The best rows, with their don't-care cells filled.
    pub(crate) fn finish(self, solver: &mut Solver) -> Vec<Row> {
        self.rows.finish(solver, self.budget.affords_filling)
    }
}
