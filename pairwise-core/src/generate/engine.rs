//! Covers layers of columns with few rows. It knows only indices.

use std::cmp::Reverse;

use crate::constraints::Space;
use crate::construction::{self, enumeration};
use crate::local_search::{KeepGoing, Search};
use crate::problem::Problem;
use crate::problem::relation::Layer;
use crate::random::Random;
use crate::{Effort, Error, Row, bounds, limits, sort};

/// Rows that cover a problem, and the means to make them fewer.
pub(crate) struct Solution {
    rows: Vec<Row>,
    lower_bound: usize,
    search: Option<Search>,
}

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
        && enumeration::is_enough(space, &order)
    {
        let rows = enumeration::all_rows(space, &problem)?;
        return Ok(Solution { lower_bound: rows.len(), rows, search: None });
    }
    let least = bounds::before_building(space, &problem);
    limits::check_rows(least, space.sizes().len(), problem.max_rows)?;
    let pinned = construction::required_drafts(space, &problem)?;
    let rows = construction::first_suite(space, &problem, &order, &pinned, least, random)?;
    let lower_bound = bounds::from_rows(space, &problem, &rows);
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
