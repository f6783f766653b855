//! The suspects in a failing row, each with a measure of how unlikely it is.
//!
//! Every passing row differs from a cause somewhere, so the suspects are the minimal hitting sets
//! of the columns in which the passing rows differ from the failing one. A failing row that lacks a
//! suspect counts against it but does not clear it, as that row may have met another fault.

use crate::sort;

/// Each cost is a number of bits: one more halves the odds.
const COST_OF_CELL: usize = 3;
/// Probes are built to avoid other faults, so one that fails without a suspect says more.
pub(super) const COST_OF_PROBE: usize = 4;
pub(super) const COST_OF_SUITE_ROW: usize = 3;
/// A suspect that costs this much more than the likeliest is left out.
const MARGIN: usize = 7;
/// Bounds the search, in rows looked at. It still finds a suspect, if not the likeliest.
const MOST_WORK: usize = 1_000_000;
const MOST_SUSPECTS: usize = 400;

pub(super) struct Suspect {
    /// The columns of the failing row that it spans, in ascending order.
    pub(super) columns: Vec<usize>,
    cost: usize,
    /// Its odds, in proportion to the others'.
    pub(super) weight: usize,
}

/// Another failing row, and what it costs a suspect not to be in it.
pub(super) type Failure<'a> = (&'a [usize], usize);

/// The suspects in `row`, likeliest first. There is at least one, since no passing row equals it.
pub(super) fn find(row: &[usize], passing: &[&[usize]], failing: &[Failure<'_>]) -> Vec<Suspect> {
    let mut search = Search {
        row,
        passing,
        failing,
        chosen: Vec::new(),
        is_barred: vec![false; row.len()],
        found: Vec::new(),
        best: 0,
        work: 0,
    };
    let greedy = search.greedy();
    search.best = greedy.cost;
    for size in 1..=row.len() {
        if size * COST_OF_CELL >= search.best + MARGIN {
            break;
        }
        search.extend(size, passing, failing, 0);
    }
    let Search { mut found, best, .. } = search;
    if !found.iter().any(|suspect| suspect.columns == greedy.columns) {
        found.push(greedy);
    }
    sort::by(&mut found, &|a, b| a.cost.cmp(&b.cost));
    let mut count = 0;
    while count < found.len().min(MOST_SUSPECTS) && found[count].cost < best + MARGIN {
        found[count].weight = 1 << (best + MARGIN - found[count].cost);
        count += 1;
    }
    found.truncate(count);
    found
}

/// Whether two rows have the same values in these columns.
pub(super) fn agree(first: &[usize], second: &[usize], columns: &[usize]) -> bool {
    // Indexed by hand, as this is the inner loop and it runs unoptimised.
    let mut at = 0;
    while at < columns.len() && first[columns[at]] == second[columns[at]] {
        at += 1;
    }
    at == columns.len()
}

struct Search<'a> {
    row: &'a [usize],
    passing: &'a [&'a [usize]],
    failing: &'a [Failure<'a>],
    chosen: Vec<usize>,
    /// The columns that an earlier branch has tried, so that no set is found twice.
    is_barred: Vec<bool>,
    found: Vec<Suspect>,
    /// The lowest cost so far.
    best: usize,
    work: usize,
}

impl Search<'_> {
    /// One suspect, found without backtracking: what is left of the row after dropping each cell
    /// that can go, those in the fewest failing rows first.
    fn greedy(&self) -> Suspect {
        let mut order = Vec::new();
        for column in 0..self.row.len() {
            order.push((usize::MAX - self.cost_of(&[column]), column));
        }
        order.sort_unstable();
        let mut columns: Vec<usize> = (0..self.row.len()).collect();
        for &(_, column) in &order {
            let Ok(at) = columns.binary_search(&column) else { continue };
            columns.remove(at);
            if self.is_cleared(&columns) {
                columns.insert(at, column);
            }
        }
        Suspect { cost: self.cost_of(&columns), columns, weight: 0 }
    }

    fn cost_of(&self, columns: &[usize]) -> usize {
        let mut cost = columns.len() * COST_OF_CELL;
        for (other, price) in self.failing {
            cost += if agree(self.row, other, columns) { 0 } else { *price };
        }
        cost
    }

    fn is_cleared(&self, columns: &[usize]) -> bool {
        self.passing.iter().any(|other| agree(self.row, other, columns))
    }

    /// Finds the suspects that add `more` columns to those chosen. `passing` and `failing` are the
    /// rows that hold the chosen cells, and `lost` is the cost of the failing rows that do not.
    fn extend(&mut self, more: usize, passing: &[&[usize]], failing: &[Failure<'_>], lost: usize) {
        let cost = (self.chosen.len() + more) * COST_OF_CELL + lost;
        if cost >= self.best + MARGIN || self.work > MOST_WORK {
            return;
        }
        let Some(&first) = passing.first() else {
            return if more == 0 {
                self.keep(cost)
            };
        };
        let mut tried = Vec::new();
        for column in 0..self.row.len() {
            let value = self.row[column];
            if first[column] == value || self.is_barred[column] {
                continue;
            }
            self.work += 4;
            if more == 1 && passing.iter().any(|other| other[column] == value) {
                continue;
            }
            self.work += passing.len() + failing.len();
            let (mut still_passing, mut still_failing, mut lost) = (Vec::new(), Vec::new(), lost);
            for &other in passing {
                if other[column] == value {
                    still_passing.push(other);
                }
            }
            for &(other, price) in failing {
                if other[column] == value {
                    still_failing.push((other, price))
                } else {
                    lost += price
                }
            }
            self.chosen.push(column);
            self.extend(more - 1, &still_passing, &still_failing, lost);
            self.chosen.pop();
            self.is_barred[column] = true;
            tried.push(column);
        }
        for column in tried {
            self.is_barred[column] = false;
        }
    }

    /// Keeps the chosen columns if none of them can go.
    fn keep(&mut self, cost: usize) {
        let mut columns = self.chosen.clone();
        columns.sort_unstable();
        self.work += columns.len() * self.passing.len();
        let is_needed = |at: usize| self.is_cleared(&[&columns[..at], &columns[at + 1..]].concat());
        if (0..columns.len()).all(is_needed) {
            self.best = self.best.min(cost);
            self.found.push(Suspect { columns, cost, weight: 0 });
        }
    }
}
