//! Orders a finished suite so that a run which is cut short has seen the most.
//!
//! Each step takes the row with the highest gain.

mod gains;

use std::cmp::Reverse;

use super::order::requirement_ranks;
use crate::cell::Numbering;
use crate::random::Random;
use crate::{Model, Row, Strategy, Suite, sort};
use gains::Gains;

/// How many rows, at most, are looked at to choose the first. In a tall suite it matters little.
const MOST_FOR_FIRST: usize = 32;

impl Suite {
    /// Orders the rows so that each adds the most combinations to those before it. On a large model
    /// that is judged by a sample of them.
    ///
    /// Rows that share a sub-model's configuration stay adjacent. Otherwise required rows stay
    /// first, and rows that stop early or do not run go last. Base choice keeps its own order.
    ///
    /// ```
    /// use pairwise_core::{Model, Options, generate};
    ///
    /// let mut model = Model::new();
    /// for name in ["os", "browser", "payment"] {
    ///     model.add_parameter(name, 0..3);
    /// }
    /// let mut suite = generate(&model, &Options::default())?;
    /// suite.put_best_first(&model);
    /// assert_eq!(suite.rows.len(), 9);
    /// # Ok::<(), pairwise_core::Error>(())
    /// ```
    pub fn put_best_first(&mut self, model: &Model) {
        if self.strategy == Strategy::BaseChoice
            || self.rows.len() < 2
            || model.parameters.len() < 2
        {
            return;
        }
        let (rows, random) = (&self.rows, &mut Random::new(0));
        // Ties go by this order. Sorted rows that tie would share their first values.
        let mut pool = Vec::from_fn(rows.len(), |row| row);
        random.shuffle(&mut pool);
        let rarest = rarest(model, rows);
        pool.retain(|&row| row != rarest);
        pool.insert(0, rarest);

        let gains = Gains::new(model, self, random);
        let ranks = requirement_ranks(model, rows);
        let mut picker = Picker { model, rows, ranks, gains, order: Vec::new() };
        picker.take_configurations(pool, 0);

        let (order, mut places) = (picker.order, vec![0; self.rows.len()]);
        self.rows = Vec::from_fn(order.len(), |place| {
            places[order[place]] = place;
            std::mem::take(&mut self.rows[order[place]])
        });
        for ((row, parameter), alias) in std::mem::take(&mut self.kept_aliases) {
            self.kept_aliases.insert((places[row], parameter), alias);
        }
    }
}

/// The row whose values are in the fewest rows. Every row gains as much at first, and this one
/// leaves the most for the others.
fn rarest(model: &Model, rows: &[Row]) -> usize {
    let first = &*Numbering::new(&model.sizes()).first;
    let step = rows.len().div_ceil(MOST_FOR_FIRST);
    let (uses, mut best) = (&mut *vec![0; first[first.len() - 1]], (usize::MAX, 0));
    for row in rows.iter().step_by(step) {
        let (row, mut column) = (row.as_slice(), 0);
        while column < row.len() {
            uses[first[column] + row[column]] += 1;
            column += 1;
        }
    }
    for index in (0..rows.len()).step_by(step) {
        let (row, mut column, mut sum) = (rows[index].as_slice(), 0, 0);
        while column < row.len() {
            sum += uses[first[column] + row[column]];
            column += 1;
        }
        best = best.min((sum, index));
    }
    best.1
}

struct Picker<'p> {
    model: &'p Model,
    rows: &'p [Row],
    ranks: Vec<usize>,
    gains: Gains,
    order: Vec<usize>,
}

impl Picker<'_> {
    /// Takes rows that share their configurations of the first `shared` sub-models. The best row
    /// that is left brings all with its configuration of the next.
    fn take_configurations(&mut self, mut pool: Vec<usize>, shared: usize) {
        let (rows, model) = (self.rows, self.model);
        let Some(submodel) = model.submodels.get(shared) else { return self.take_all(pool) };
        while let Some(&best) =
            pool.iter().min_by_key(|&&row| (self.ranks[row], Reverse(self.gains.of_row[row])))
        {
            let is_alike =
                |row: usize| submodel.parameters.iter().all(|&p| rows[row][p] == rows[best][p]);
            let alike = split_off(&mut pool, &is_alike);
            self.take_configurations(alike, shared + 1);
        }
    }

    fn take_all(&mut self, mut pool: Vec<usize>) {
        let mut required = split_off(&mut pool, &|row| self.ranks[row] != usize::MAX);
        sort::by_key(&mut required, |&row| self.ranks[row]);
        required.into_iter().for_each(|row| self.take(row));
        let outcomes = &self.model.outcomes;
        let stops = |row: usize| outcomes.iter().any(|rule| rule.condition.holds(&self.rows[row]));
        let stopping = if outcomes.is_empty() { Vec::new() } else { split_off(&mut pool, &stops) };
        self.take_by_gain(&mut pool);
        self.take_by_gain(&mut { stopping });
    }

    /// Gains only fall, so one sweep can take every row that still has the highest.
    fn take_by_gain(&mut self, mut pool: &mut [usize]) {
        let mut highest = u32::MAX;
        while !pool.is_empty() {
            let (mut at, mut left, mut next_highest) = (0, 0, 0);
            while at < pool.len() {
                let (row, gain) = (pool[at], self.gains.of_row[pool[at]]);
                if gain == highest {
                    self.take(row);
                } else {
                    (pool[left], left) = (row, left + 1);
                    if gain > next_highest {
                        next_highest = gain;
                    }
                }
                at += 1;
            }
            (pool, highest) = (&mut pool[..left], next_highest);
        }
    }

    fn take(&mut self, row: usize) {
        self.gains.hold(row);
        self.order.push(row);
    }
}

/// Removes and returns the rows that pass a test.
fn split_off(pool: &mut Vec<usize>, test: &dyn Fn(usize) -> bool) -> Vec<usize> {
    pool.extract_if(.., |row| test(*row)).collect()
}
