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

use search::Search;

pub(crate) use bound::{from_independent_columns as fewest_rows, from_rows as lower_bound};

use crate::layer::Layer;
use crate::random::Random;
use crate::space::Space;
use crate::{Combination, Diagnostic, Effort, Error, Kind, Row, limits, sort};

/// What to cover.
#[derive(Clone)]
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
    problem.refuse_above(least, space.sizes().len())?;
    let pinned = start::required_drafts(space, &problem.required)?;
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
    /// Fails if a suite that needs at least this many rows is past a limit.
    fn refuse_above(&self, rows: usize, columns: usize) -> Result<(), Error> {
        match self.max_rows {
            Some(most) if rows > most => Err(too_many_rows("at least ", rows, most)),
            _ => refuse_past_limit(rows, columns),
        }
    }
}

pub(crate) fn refuse_past_limit(rows: usize, columns: usize) -> Result<(), Error> {
    let most = limits::ROWS.min(limits::CELLS / columns);
    if rows <= most {
        return Ok(());
    }
    let message = format!(
        "the suite needs at least {rows} rows, and the limit for {columns} parameters is \
             {most}; lower `strength`, or use fewer values"
    );
    Err(Diagnostic::new(Kind::Limit, message).into())
}

pub(crate) fn too_many_rows(qualifier: &str, rows: usize, most: usize) -> Error {
    let message = format!("the suite needs {qualifier}{rows} rows, and the limit is {most}");
    Diagnostic::new(Kind::TooManyRows, message).into()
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
