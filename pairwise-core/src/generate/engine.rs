//! Solves one covering problem: bounds it, constructs a suite, and shrinks that.

use std::cmp::Reverse;

use crate::bounds::Bounds;
use crate::constraints::Solver;
use crate::construction::{self, enumeration, greedy};
use crate::local_search::{KeepGoing, Neighbourhood, Search};
use crate::local_search::{budget::Budget, compound::Compound, single_cell::SingleCell};
use crate::problem::pairs::{self, Pairs};
use crate::problem::relation::Relation;
use crate::problem::{PartialRow, Problem};
use crate::random::Random;
use crate::{Effort, Error, Row, bounds, limits, sort};

/// How many rows of a packed suite are written out in full, to find two columns with many pairs.
const ROWS_FOR_A_BOUND: usize = 16;
/// Columns that are in this many rules, or more, rank as equally constrained.
const MANY_RULES: usize = 0xFFFF;

/// Rows that cover a problem, and the means to make them fewer.
pub(crate) struct Solution {
    rows: Vec<Row>,
    lower_bound: usize,
    search: Option<Search>,
    /// Whether the search was skipped for lack of room, though fewer rows might do.
    pub(crate) is_unshrunk: bool,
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
        return Ok(Solution { lower_bound: rows.len(), rows, search: None, is_unshrunk: false });
    }
    let least = bounds::before_building(solver, &problem);
    limits::check_rows(least, solver.sizes().len(), problem.max_rows)?;

    // Construct by IPOG, or by propagation where the rules are tight or the pairs too many to count.
    let pinned = construction::required_rows(solver, &problem)?;
    let (mut rows, mut lower_bound) = (Vec::new(), least);
    let is_of_pairs = pairs::suit(solver, &problem);
    let is_tight = is_of_pairs && !problem.is_weighted() && pairs::is_tight(solver, &order)?;
    if !is_tight {
        rows = construction::first_suite(solver, &problem, &order, &pinned, least, effort, random)?;
        lower_bound = bounds::from_rows(solver, &problem, &rows);
    }
    let is_countable = SingleCell::fits(solver, &problem, rows.len());
    let mut compound = None;
    if is_tight || is_of_pairs && !is_countable && rows.len() > lower_bound {
        let moves = compound.insert(by_propagation(solver, &problem, &pinned, &rows, random)?);
        rows = moves.first_rows(ROWS_FOR_A_BOUND);
        lower_bound = lower_bound.max(bounds::from_rows(solver, &problem, &rows));
    }

    // Shrink, down to the bounds.
    let fewest = bounds::with_required(solver, &problem, &rows, lower_bound).max(pinned.len());
    let bounds = Bounds { lower_bound, fewest };
    let mut search = if let Some(mut moves) = compound {
        let count = moves.keep();
        Search::new(Box::new(moves), count, bounds, Budget::compound(effort, &problem, count))
    } else if !rows.is_empty() && is_countable {
        let budget = Budget::single_cell(effort, &problem, problem.given.len() + rows.len());
        let moves = SingleCell::new(problem, pinned, &rows, random.fork());
        Search::new(Box::new(moves), rows.len(), bounds, budget)
    } else {
        let is_unshrunk = rows.len() > fewest;
        return Ok(Solution { rows, lower_bound, search: None, is_unshrunk });
    };
    search.spend_effort(solver, keep_going)?;
    Ok(Solution { rows: Vec::new(), lower_bound, search: Some(search), is_unshrunk: false })
}

/// Completes `rows`, or else the pinned rows, to a suite that compound moves can shrink.
fn by_propagation(
    solver: &Solver,
    problem: &Problem,
    pinned: &[PartialRow],
    rows: &[Row],
    random: &mut Random,
) -> Result<Compound, Error> {
    let mut pairs = Pairs::new(solver, &problem.relations[0].columns, random)?;
    let locked: Vec<_> = pinned.iter().map(|row| pairs.locked_literals(row)).collect();
    let whole: Vec<_> =
        rows.iter().map(|row| pairs.locked_literals(&PartialRow::whole(row))).collect();
    let starts = if rows.is_empty() { &locked } else { &whole };
    let first = greedy::complete(
        &mut pairs,
        starts,
        &|rows| problem.admit(rows, limits::PACKED_CELLS),
        random,
    )?;
    Ok(Compound::new(pairs, first, locked, random.fork()))
}

impl Solution {
    /// The best rows so far. Those that hold required cells come first.
    pub(crate) fn rows(&self) -> Vec<Row> {
        self.search.as_ref().map_or_else(|| self.rows.clone(), |search| search.rows.best_rows())
    }

    pub(crate) fn len(&self) -> usize {
        self.search.as_ref().map_or(self.rows.len(), |search| search.best_len)
    }

    pub(crate) fn lower_bound(&self) -> usize {
        self.search.as_ref().map_or(self.lower_bound, |search| search.bounds.lower_bound)
    }

    /// Searches for a few more milliseconds. Returns false when there is nothing left to try.
    pub(crate) fn improve(&mut self, solver: &mut Solver) -> Result<bool, Error> {
        self.search.as_mut().map_or(Ok(false), |search| Ok(search.run_slice(solver)?))
    }

    /// Ends the search, and fills the don't-care cells by the values' weights.
    pub(crate) fn finish(mut self, solver: &mut Solver) -> Vec<Row> {
        self.search.take().map_or(self.rows, |search| search.finish(solver))
    }
}

/// Drops the columns that have one live value, and puts each relation's columns in the order in which
/// to build: the strongest relations first, then the largest columns, then the most constrained.
/// Returns that order.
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
    let rules = Vec::from_fn(strength_of.len(), |column| solver.rule_count(column).min(MANY_RULES));
    sort::by_key(&mut order, |&column| {
        Reverse((strength_of[column], solver.live(column).len(), rules[column]))
    });
    let mut place = strength_of;
    for (at, &column) in order.iter().enumerate() {
        place[column] = at;
    }
    for relation in relations {
        sort::by_key(&mut relation.columns, |&column| place[column]);
    }
    order
}
