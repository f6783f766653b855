//! Covers layers of columns with few rows. It knows only indices.

mod board;
mod bound;
mod budget;
mod build;
mod clique;
mod exhaust;
mod ledger;
mod mend;
mod quota;
mod search;
mod start;
mod stock;
mod tally;

use std::cmp::Reverse;
use std::collections::HashSet;

use search::Search;

pub(crate) use bound::{from_independent_columns as fewest_rows, from_rows as lower_bound};

use crate::layer::Layer;
use crate::random::Random;
use crate::space::Space;
use crate::{Combination, Effort, Error, Row, limits, sort};

/// What to cover.
pub(crate) struct Problem {
    pub(crate) layers: Vec<Layer>,
    /// Rows made elsewhere. What they hold needs no new row.
    pub(crate) given: Vec<Row>,
    /// Cells that must share a row. Some valid row holds each.
    pub(crate) required: Vec<Combination>,
    /// For each column, how strongly each value is preferred.
    pub(crate) weights: Vec<Vec<u32>>,
    /// Give up on a suite that is sure to be, or starts far, above this many rows.
    pub(crate) max_rows: Option<usize>,
    /// How many problems like this one share an effort's total of work.
    pub(crate) peers: usize,
}

/// A row, and which of its cells are decided.
#[derive(Clone)]
struct Draft {
    cells: Box<[usize]>,
    locked: Box<[bool]>,
}

impl Draft {
    fn whole(row: &[usize]) -> Self {
        Self { cells: row.into(), locked: vec![true; row.len()].into() }
    }

    fn open(row: Row) -> Self {
        Self { locked: vec![false; row.len()].into(), cells: row.into() }
    }
}

/// Rows that cover a problem, and the means to make them fewer.
pub(crate) struct Solution {
    rows: Vec<Row>,
    lower_bound: usize,
    search: Option<Search>,
}

/// Asked every few milliseconds, with the number of rows so far, whether to go on.
pub(crate) type KeepGoing<'k> = &'k mut dyn FnMut(usize) -> bool;

pub(crate) fn solve(
    space: &mut Space,
    mut problem: Problem,
    effort: Effort,
    random: &mut Random,
    keep_going: KeepGoing<'_>,
) -> Result<Solution, Error> {
    let order = simplify(space, &mut problem.layers, random);
    if problem
        .layers
        .first()
        .is_some_and(|layer| layer.strength == order.len() && layer.caps.is_empty())
        && exhaust::is_enough(space, &order)
    {
        let rows = exhaust::all_rows(space, &problem)?;
        return Ok(Solution { lower_bound: rows.len(), rows, search: None });
    }
    let least = bound::before_building(space, &problem);
    limits::check_rows(least, space.sizes().len(), problem.max_rows)?;
    let pinned = start::required_drafts(space, &problem)?;
    let rows = start::first_suite(space, &problem, &order, &pinned, least, random)?;
    let lower_bound = bound::from_rows(space, &problem, &rows);
    let search = Search::new(space, problem, &pinned, &rows, lower_bound, effort, random.fork());
    let mut solution = Solution { rows, lower_bound, search };
    if let Some(search) = &mut solution.search {
        search.spend_effort(space, keep_going)?;
    }
    Ok(solution)
}

impl Solution {
    /// The best rows so far. Those that hold required cells come first.
    pub(crate) fn rows(&self) -> Vec<Row> {
        self.search.as_ref().map_or_else(|| self.rows.clone(), Search::best_rows)
    }

    pub(crate) fn len(&self) -> usize {
        self.search.as_ref().map_or(self.rows.len(), Search::best_len)
    }

    pub(crate) fn lower_bound(&self) -> usize {
        self.search.as_ref().map_or(self.lower_bound, Search::lower_bound)
    }

    /// Searches for a few more milliseconds. Returns false when there is nothing left to try.
    pub(crate) fn improve(&mut self, space: &mut Space) -> Result<bool, Error> {
        self.search.as_mut().map_or(Ok(false), |search| Ok(search.run_slice(space)?))
    }

    /// Gives the cells that coverage leaves free to the values that are owed them.
    pub(crate) fn finish(&mut self, space: &mut Space) {
        if let Some(search) = self.search.take() {
            self.lower_bound = search.lower_bound();
            self.rows = search.finish(space);
        }
    }
}

impl Problem {
    /// The required combinations that are whole rows, each once.
    fn whole_rows(&self) -> Vec<Row> {
        let (width, mut seen) = (self.weights.len(), HashSet::new());
        let row = |cells: &Combination| {
            let mut row = vec![0; width];
            cells.iter().for_each(|&(column, value)| row[column] = value);
            row
        };
        let rows = self.required.iter().filter(|cells| cells.len() == width).map(row);
        rows.filter(|row| seen.insert(row.clone())).collect()
    }
}

/// Drops the columns that have one live value, and puts each layer's columns in the order in which
/// to build: the strongest layers first, and the largest columns first. Returns that order.
fn simplify(space: &Space, layers: &mut Vec<Layer>, random: &mut Random) -> Vec<usize> {
    let mut strength_of = vec![0; space.sizes().len()];
    for layer in &mut *layers {
        if layer.caps.is_empty() {
            layer.columns.retain(|&column| space.live(column).len() > 1);
            layer.strength = layer.strength.min(layer.columns.len());
        }
        for &column in &layer.columns {
            strength_of[column] = strength_of[column].max(layer.strength);
        }
    }
    layers.retain(|layer| layer.strength > 0);
    sort::by_key(layers, |layer| Reverse(layer.strength));
    let mut order: Vec<usize> = (0..strength_of.len()).filter(|&c| strength_of[c] > 0).collect();
    random.shuffle(&mut order);
    sort::by_key(&mut order, |&c| {
        (Reverse((strength_of[c], space.live(c).len())), space.cluster_of(c).is_none())
    });
    let mut place = strength_of;
    order.iter().enumerate().for_each(|(at, &column)| place[column] = at);
    layers.iter_mut().for_each(|layer| sort::by_key(&mut layer.columns, |&column| place[column]));
    order
}
