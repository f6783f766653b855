//! Lower bounds: numbers of rows that no complete suite can be below.

pub(crate) mod clique;

use std::collections::HashSet;

use crate::Row;
use crate::constraints::Solver;
use crate::problem::Problem;
use crate::problem::relation::Relation;
use crate::sort;

/// How many cells to read in looking for the busiest set of columns, besides the first set's.
const MOST_CELLS_READ: usize = 200_000;

/// A bound from the columns that no rule links, which costs next to nothing.
pub(crate) fn before_building(solver: &Solver, problem: &Problem) -> usize {
    let whole = problem.relations.iter().filter(|relation| relation.caps.is_empty());
    let bounds = whole.map(|relation| from_independent_columns(solver, relation));
    bounds.max().unwrap_or(0).saturating_sub(problem.given.len())
}

/// How far a search need go.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    /// No complete suite has fewer rows.
    pub(crate) lower_bound: usize,
    /// No search can do with fewer, as it must keep the required rows.
    pub(crate) fewest: usize,
}

/// A bound given one complete suite, which shows what is feasible. It ignores required rows.
pub(crate) fn from_rows(solver: &Solver, problem: &Problem, rows: &[Row]) -> usize {
    beyond(solver, problem, rows, &[])
}

/// Raises `lower_bound` to a bound on the suites that include the required rows.
pub(crate) fn with_required(
    solver: &Solver,
    problem: &Problem,
    rows: &[Row],
    lower_bound: usize,
) -> usize {
    let whole = problem.whole_rows();
    if whole.is_empty() { lower_bound } else { beyond(solver, problem, rows, &whole) }
}

/// A bound on the suites that include the `whole` rows.
fn beyond(solver: &Solver, problem: &Problem, rows: &[Row], whole: &[Row]) -> usize {
    let settled: Vec<&Row> = problem.given.iter().chain(whole).collect();
    let least = before_building(solver, problem).max(rows.len().min(1));
    let mut busiest = Busiest {
        solver,
        rows,
        settled: &settled,
        most: least.saturating_sub(whole.len()),
        cells_left: MOST_CELLS_READ,
    };
    for relation in &problem.relations {
        let mut columns = relation.columns.clone();
        sort::by_key(&mut columns, |&column| std::cmp::Reverse(solver.live(column).len()));
        busiest.search(relation, &columns, &mut Vec::new(), 1);
    }
    whole.len() + busiest.most
}

/// A bound from one column of each component, whose values can all meet. Each choice of values for
/// the largest `strength - 2` of them needs its own rows, which must cover the pairs of the rest.
pub(crate) fn from_independent_columns(solver: &Solver, relation: &Relation) -> usize {
    let mut columns = relation.columns.clone();
    sort::by_key(&mut columns, |&column| std::cmp::Reverse(solver.live(column).len()));
    let mut components = HashSet::new();
    columns.retain(|&column| {
        solver.component_of(column).is_none_or(|component| components.insert(component))
    });
    let sizes: Vec<usize> =
        columns.iter().map(|&column| solver.live(column).len()).filter(|&size| size > 1).collect();
    let product =
        |sizes: &[usize]| sizes.iter().fold(1usize, |product, &size| product.saturating_mul(size));
    if relation.strength < 2 || sizes.len() <= relation.strength {
        return product(&sizes[..relation.strength.min(sizes.len())]);
    }
    let (largest, rest) = sizes.split_at(relation.strength - 2);
    // With as few rows as pairs the columns would form an orthogonal array, which has at most
    // v + 1 columns of v values.
    let is_crowded = rest.get(rest[0] + 1) == Some(&rest[0]);
    let pairs = (rest[0] * rest[1] + usize::from(is_crowded)).max(binary_rows(rest.len()));
    product(largest).saturating_mul(pairs)
}

/// The fewest rows for the pairs of this many two-valued columns, by Kleitman and Spencer
/// ("Families of k-independent sets", 1973).
fn binary_rows(columns: usize) -> usize {
    let most_columns =
        |rows: u64| (0..rows.div_ceil(2)).fold(1, |n, i| n * (rows - 1 - i) / (i + 1));
    (4..).find(|&rows| most_columns(rows) >= columns as u64).unwrap_or(4) as usize
}

/// Looks for the set of columns with the most combinations to cover, as each needs its own row.
struct Busiest<'b> {
    solver: &'b Solver,
    rows: &'b [Row],
    /// The given and the required rows, whose combinations need no further row.
    settled: &'b [&'b Row],
    most: usize,
    cells_left: usize,
}

impl Busiest<'_> {
    /// `candidates` are in descending order of size, and `product` is that of the `chosen`.
    fn search(
        &mut self,
        relation: &Relation,
        candidates: &[usize],
        chosen: &mut Vec<usize>,
        product: usize,
    ) {
        let left = relation.strength - chosen.len();
        if left == 0 {
            if relation.admits(chosen) {
                self.most = self.most.max(self.count(chosen));
            }
            let cost = chosen.len() * (self.rows.len() + self.settled.len()) + 50;
            self.cells_left = self.cells_left.saturating_sub(cost);
            return;
        }
        for (at, largest) in candidates.windows(left).enumerate() {
            let sizes = largest.iter().map(|&column| self.solver.live(column).len());
            let best_case = sizes.fold(product, usize::saturating_mul).min(self.rows.len());
            if best_case <= self.most || self.cells_left == 0 {
                break;
            }
            chosen.push(largest[0]);
            self.search(
                relation,
                &candidates[at + 1..],
                chosen,
                product.saturating_mul(self.solver.live(largest[0]).len()),
            );
            chosen.pop();
        }
    }

    /// How many combinations of these columns the rows hold, and the settled rows do not.
    fn count(&self, columns: &[usize]) -> usize {
        let sizes = self.solver.sizes();
        let Some(cases) = columns
            .iter()
            .try_fold(1usize, |n, &c| n.checked_mul(sizes[c]).filter(|&n| n < 1 << 28))
        else {
            return 0;
        };
        let mut is_seen: Box<[bool]> = vec![false; cases].into();
        let mut is_new = |row: &[usize]| {
            // Indexed by hand, as iterators are slow at opt-level 0.
            let (mut rank, mut at) = (0, 0);
            while at < columns.len() {
                rank = rank * sizes[columns[at]] + row[columns[at]];
                at += 1;
            }
            !std::mem::replace(&mut is_seen[rank], true)
        };
        self.settled.iter().for_each(|row| _ = is_new(row));
        self.rows.iter().filter(|row| is_new(row)).count()
    }
}
