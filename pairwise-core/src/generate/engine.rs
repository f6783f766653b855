//! Solves one covering problem: bounds it, constructs a suite, and shrinks that.

use std::cmp::Reverse;

use crate::bounds::Bounds;
use crate::constraints::Solver;
use crate::construction::{self, enumeration};
use crate::local_search::{KeepGoing, Search};
use crate::problem::Problem;
use crate::problem::relation::Relation;
use crate::random::Random;
use crate::{Effort, Error, Row, bounds, limits, sort};

/// Rows that cover a problem, and the means to make them fewer.
pub(crate) struct Solution {
    rows: Vec<Row>,
    lower_bound: usize,
    search: Option<Search>,
}

pub(crate) fn solve(
    solver: &mut Solver,
    mut problem: Problem,
    effort: Effort,
    random: &mut Random,
    keep_going: KeepGoing<'_>,
) -> Result<Solution, Error> {
    let order = simplify(solver, &mut problem.relations, random);
    if problem
        .relations
        .first()
        .is_some_and(|relation| relation.strength == order.len() && relation.caps.is_empty())
        && enumeration::is_enough(solver, &order)
    {
        let rows = enumeration::all_rows(solver, &problem)?;
        return Ok(Solution { lower_bound: rows.len(), rows, search: None });
    }
    let least = bounds::before_building(solver, &problem);
    limits::check_rows(least, solver.sizes().len(), problem.max_rows)?;
    let pinned = construction::required_rows(solver, &problem)?;
    let rows = construction::first_suite(solver, &problem, &order, &pinned, least, random)?;
    let lower_bound = bounds::from_rows(solver, &problem, &rows);
    let fewest = bounds::with_required(solver, &problem, &rows, lower_bound).max(pinned.len());
    let bounds = Bounds { lower_bound, fewest };
    let search = Search::new(solver, problem, &pinned, &rows, bounds, effort, random.fork());
    let mut solution = Solution { rows, lower_bound, search };
    if let Some(search) = &mut solution.search {
        search.spend_effort(solver, keep_going)?;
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
    pub(crate) fn improve(&mut self, solver: &mut Solver) -> Result<bool, Error> {
        self.search.as_mut().map_or(Ok(false), |search| Ok(search.run_slice(solver)?))
    }

    /// Ends the search, and fills the don't-care cells by the values' weights.
    pub(crate) fn finish(&mut self, solver: &mut Solver) {
        if let Some(search) = self.search.take() {
            self.lower_bound = search.lower_bound();
            self.rows = search.finish(solver);
        }
    }
}

/// Drops the columns that have one live value, and puts each relation's columns in the order in which
/// to build: the strongest relations first, and the largest columns first. Returns that order.
fn simplify(solver: &Solver, relations: &mut Vec<Relation>, random: &mut Random) -> Vec<usize> {
    let mut strength_of = vec![0; solver.sizes().len()];
    for relation in &mut *relations {
        if relation.caps.is_empty() {
            relation.columns.retain(|&column| solver.live(column).len() > 1);
            relation.strength = relation.strength.min(relation.columns.len());
        }
        for &column in &relation.columns {
            strength_of[column] = strength_of[column].max(relation.strength);
        }
    }
    relations.retain(|relation| relation.strength > 0);
    sort::by_key(relations, |relation| Reverse(relation.strength));
    let mut order: Vec<usize> = (0..strength_of.len()).filter(|&c| strength_of[c] > 0).collect();
    random.shuffle(&mut order);
    sort::by_key(&mut order, |&c| {
        (Reverse((strength_of[c], solver.live(c).len())), solver.component_of(c).is_none())
    });
    let mut place = strength_of;
    order.iter().enumerate().for_each(|(at, &column)| place[column] = at);
    relations
        .iter_mut()
        .for_each(|relation| sort::by_key(&mut relation.columns, |&column| place[column]));
    order
}
