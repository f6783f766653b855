//! The neighbourhood whose moves force a pair into a row and change all that it implies.
//!
//! It works on the [`Pairs`] of a tightly constrained problem, where a change to one cell alone
//! would nearly always break a rule.

mod array;
mod moves;
#[cfg_attr(not(feature = "tools"), path = "no_proof.rs")]
mod proof;

use array::PairArray;
use moves::{BARRED, Mover};

use super::Neighbourhood;
use crate::Row;
use crate::bits::Matrix;
use crate::constraints::sat::Lit;
use crate::constraints::{Solver, TooHard};
use crate::problem::pairs::{Assignment, Pairs};
use crate::random::Random;

pub(crate) struct Compound {
    mover: Mover,
    /// The rows that were not dropped, in order.
    alive: Vec<usize>,
    /// The rows as they were in the smallest complete suite so far, and which of them it has.
    kept: Vec<Assignment>,
    best: Vec<usize>,
    proof: Option<proof::Proof>,
}

impl Compound {
    /// The first `rows` each have some `locked` literals, and are never dropped.
    pub(crate) fn new(
        mut pairs: Pairs,
        rows: Vec<Assignment>,
        locked: Vec<Vec<Lit>>,
        random: Random,
    ) -> Self {
        pairs.drop_implied();
        let array = PairArray::new(&pairs, rows.clone());
        let mover = Mover::new(pairs, array, locked, random);
        let alive: Vec<usize> = (0..rows.len()).collect();
        Self { mover, best: alive.clone(), alive, kept: rows, proof: None }
    }

    /// At most this many of the best rows.
    pub(crate) fn first_rows(&self, most: usize) -> Vec<Row> {
        self.best.iter().take(most).map(|&row| self.mover.pairs.row(&self.kept[row])).collect()
    }
}

impl Neighbourhood for Compound {
    fn work(&self) -> u64 {
        self.mover.array.work + 2 * self.mover.pairs.sat.trail.work
    }

    fn uncovered(&self) -> usize {
        self.mover.array.uncovered.len / 2
    }

    fn step(&mut self, _: &mut Solver) -> Result<(), TooHard> {
        self.mover.step()
    }

    fn drop_row(&mut self) {
        let Mover { pairs, array, locked, bars, .. } = &mut self.mover;
        let places = locked.len()..self.alive.len();
        let cheapest = places.min_by_key(|&place| array.row_loss[self.alive[place]]);
        let row = self.alive.remove(cheapest.unwrap_or_default());
        bars[row] = BARRED;
        array.drop_row(pairs, row);
    }

    fn keep(&mut self) -> usize {
        let array = &mut self.mover.array;
        self.best.clone_from(&self.alive);
        array.work += 2 * self.alive.len() as u64;
        for &row in &self.alive {
            if std::mem::take(&mut array.is_changed[row]) {
                self.kept[row].copy_from_slice(&array.rows[row]);
            }
        }
        self.best.len()
    }

    fn best_rows(&self) -> Vec<Row> {
        self.first_rows(usize::MAX)
    }

    fn finish(mut self: Box<Self>, _: &mut Solver, _: bool) -> Vec<Row> {
        // The rows in full may need all the memory that there is.
        let pairs = &mut self.mover.pairs;
        pairs.wanted = Matrix::new(0, 0);
        (pairs.literals, self.mover.array) = (Box::default(), PairArray::default());
        self.best_rows()
    }

    fn seek_bound(&mut self, solver: &mut Solver, work: u64) -> Result<(usize, u64), TooHard> {
        let proof = self.proof.get_or_insert_with(|| proof::Proof::new(solver));
        // A proof that is too hard is no reason to refuse the model.
        Ok((proof.seek(&mut self.mover, self.best.len(), work).unwrap_or(0), 0))
    }
}
