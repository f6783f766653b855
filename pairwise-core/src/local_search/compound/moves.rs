//! Chooses the compound move that covers an uncovered pair.
//!
//! A step picks one such pair, the *target*, and propagates it once. What that makes false shows
//! roughly what each row would lose by taking it. The rows that promise most are repaired in full,
//! and the best one changes. Weights work as they do for single-cell moves.

use super::array::PairArray;
use crate::bits;
use crate::bits::ones;
use crate::constraints::TooHard;
use crate::constraints::sat::{FALSE, List, Lit, TRUE, UNKNOWN};
use crate::problem::pairs::nearby::{Cursor, Nearby};
use crate::problem::pairs::{NO_ITEM, Pairs};
use crate::random::Random;

/// The score of a row that may not change.
pub(super) const BARRED: i32 = i32::MIN / 2;
/// How many of the most promising rows a step may repair.
const ROWS_TRIED: usize = 12;
/// A move is not undone for this many steps.
const TABU: usize = 2;

pub(super) struct Mover {
    pub(super) pairs: Pairs,
    pub(super) array: PairArray,
    /// The locked literals of each of the first rows.
    pub(super) locked: Vec<Vec<Lit>>,
    /// For each row, 0, or [`BARRED`] if it was dropped or is locked whole.
    pub(super) bars: Box<[i32]>,
    estimates: Box<[i32]>,
    /// The row and the target of the last few steps.
    recent: [(usize, [Lit; 2]); TABU],
    steps: usize,
    pub(super) random: Random,
    /// The literals that the best move so far would make true, and those of the move being tried.
    best_changes: List,
    changes: List,
}

impl Mover {
    pub(super) fn new(
        pairs: Pairs,
        array: PairArray,
        locked: Vec<Vec<Lit>>,
        random: Random,
    ) -> Self {
        let mut bars = vec![0; array.rows.len()];
        for (bar, locked) in bars.iter_mut().zip(&locked) {
            *bar = if locked.len() == pairs.width() { BARRED } else { 0 };
        }
        Self {
            estimates: bars.clone().into(),
            bars: bars.into(),
            recent: [(0, [Lit::TRUE; 2]); TABU],
            steps: 0,
            best_changes: List::default(),
            changes: List::default(),
            pairs,
            array,
            locked,
            random,
        }
    }

    /// Some pair must be uncovered.
    pub(super) fn step(&mut self) -> Result<(), TooHard> {
        let place = 2 * self.random.below(self.array.uncovered.len / 2);
        let (items, literals) = (&self.array.uncovered.items, &self.pairs.literals);
        let (first, second) = (items[place] as usize, items[place + 1] as usize);
        let target = [Lit(literals[first]), Lit(literals[second])];
        self.pairs.sat.assume(&target)?;
        self.estimate();
        // Propagation misses what a loose rule would change, and that is less where half is in place.
        for item in [first, second] {
            for row in ones(self.array.holders.line(item)) {
                self.estimates[row] += 1;
                self.array.work += 1;
            }
        }
        let (mut best, mut best_score) = (None, BARRED as i64);
        for (estimate, row) in self.most_promising() {
            if estimate <= BARRED / 2 || estimate as i64 <= best_score {
                break;
            }
            if let Some(score) = self.try_row(row, target)?
                && score > best_score
            {
                (best, best_score) = (Some(row), score);
                std::mem::swap(&mut self.best_changes, &mut self.changes);
            }
        }
        let weight = self.array.weight(first, second) as i64;
        if best_score <= 0 {
            // The more the best move would lose, the more the target is worth from now on.
            let shortfall = if best.is_some() { (-best_score).min(8_000) } else { 0 };
            self.array.raise_weight(place, 1 + (shortfall / 8) as u16);
        }
        self.steps += 1;
        self.recent[self.steps % TABU] = (0, [Lit::TRUE; 2]);
        // A compound move can lose thousands of pairs, and a few such would wreck the suite.
        if let Some(row) = best
            && best_score > -weight * 4
        {
            self.array.change(&self.pairs, row, self.best_changes.as_slice());
            self.recent[self.steps % TABU] = (row, target);
        }
        Ok(())
    }

    /// Scores each row as if it took just what is on the trail.
    fn estimate(&mut self) {
        let (trail, array) = (&self.pairs.sat.trail, &mut self.array);
        let (estimates, rows) = (&mut *self.estimates, self.bars.len());
        estimates.copy_from_slice(&self.bars);
        let mut at = trail.first_assumed();
        while at < trail.literals.len {
            let lost = self.pairs.item_of[trail.literals.items[at] as usize ^ 1];
            if lost != NO_ITEM {
                array.subtract_losses(lost as usize, estimates);
            }
            at += 1;
        }
        at = 0;
        let mut common = 0;
        while at < array.uncovered.len {
            let (first, second) =
                (array.uncovered.items[at] as usize, array.uncovered.items[at + 1] as usize);
            at += 2;
            let lacking = match (
                trail.values[self.pairs.literals[first] as usize],
                trail.values[self.pairs.literals[second] as usize],
            ) {
                (TRUE, UNKNOWN) => second,
                (UNKNOWN, TRUE) => first,
                (TRUE, TRUE) => {
                    common += array.weight(first, second);
                    continue;
                }
                _ => continue,
            };
            let weight = array.weight(first, second);
            for row in ones(array.holders.line(lacking)) {
                estimates[row] += weight;
                array.work += 1;
            }
        }
        estimates.iter_mut().for_each(|estimate| *estimate += common);
        array.work += (at + rows) as u64;
        for &(row, [first, second]) in &self.recent {
            if trail.values[first.0 as usize] == FALSE || trail.values[second.0 as usize] == FALSE {
                estimates[row] = BARRED;
            }
        }
    }

    /// The best estimates in descending order, each with its row. Ties fall at random.
    fn most_promising(&mut self) -> [(i32, usize); ROWS_TRIED] {
        let (estimates, mut best) = (&*self.estimates, [(BARRED, 0); ROWS_TRIED]);
        let (mut row, mut left) = (self.random.below(estimates.len()), estimates.len());
        while left > 0 {
            if estimates[row] > best[ROWS_TRIED - 1].0 {
                let mut place = ROWS_TRIED - 1;
                while place > 0 && estimates[row] > best[place - 1].0 {
                    best[place] = best[place - 1];
                    place -= 1;
                }
                best[place] = (estimates[row], row);
            }
            (row, left) = (if row + 1 == estimates.len() { 0 } else { row + 1 }, left - 1);
        }
        self.array.work += 100 + estimates.len() as u64;
        best
    }

    /// Repairs a row to hold the target, lists the changes, and returns their score.
    fn try_row(&mut self, row: usize, target: [Lit; 2]) -> Result<Option<i64>, TooHard> {
        let (array, stride) = (&mut self.array, self.bars.len());
        let (old, loss, item_of) = (&*array.rows[row], &array.loss[row..], &*self.pairs.item_of);
        let (clauses, random) = (&self.pairs.clauses, &mut self.random);
        let mut guide = Nearby {
            clauses,
            row: old,
            item_of,
            loss,
            stride,
            random,
            next: Cursor::default(),
            work: 30,
        };
        let is_possible = match self.locked.get(row) {
            Some(locked) => {
                self.pairs.sat.solve_guided(&[&target[..], locked].concat(), &mut guide)
            }
            None => self.pairs.sat.solve_guided(&target, &mut guide),
        };
        array.work += guide.work;
        if !is_possible? {
            return Ok(None);
        }
        let trail = &self.pairs.sat.trail;
        let (mut score, mut at) = (0, trail.first_assumed());
        self.changes.len = 0;
        array.work += (trail.literals.len - at + array.uncovered.len) as u64;
        while at < trail.literals.len {
            let literal = trail.literals.items[at];
            if !bits::has(old, literal as usize) {
                self.changes.push(literal);
                let lost = item_of[literal as usize ^ 1];
                score -= if lost == NO_ITEM { 0 } else { loss[lost as usize * stride] as i64 };
            }
            at += 1;
        }
        let holds = |item: usize| {
            let literal = self.pairs.literals[item] as usize;
            trail.values[literal] == TRUE
                || trail.values[literal] == UNKNOWN && bits::has(old, literal)
        };
        at = 0;
        while at < array.uncovered.len {
            let (first, second) =
                (array.uncovered.items[at] as usize, array.uncovered.items[at + 1] as usize);
            if holds(first) && holds(second) {
                score += array.weight(first, second) as i64;
            }
            at += 2;
        }
        Ok(Some(score))
    }
}
