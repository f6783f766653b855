//! A problem of pairs, restated over the literals of a SAT solver.
//!
//! Under tight constraints one value implies many others. Unit propagation shows which, and so
//! which pairs are infeasible, and which need no attention because covering another covers them.
//! The reduction follows Krupke, Moradi, Perk, Keldenich, Gehrke, Krieter, Thüm and Fekete
//! ("Efficient Heuristics and Exact Methods for Pairwise Interaction Sampling", arXiv 2510.05955).

pub(crate) mod nearby;

use std::cmp::Reverse;

use nearby::LongClauses;

use super::relation::Relation;
use super::{PartialRow, Problem};
use crate::bits::{self, Matrix, ones};
use crate::cell::Numbering;
use crate::constraints::sat::{List, Lit, Sat};
use crate::constraints::{Solver, TooHard};
use crate::random::Random;
use crate::{Row, sort};

/// Stands in [`Pairs::item_of`] for a literal that is not an item.
pub(crate) const NO_ITEM: u32 = u32::MAX;

/// [`Pairs`] takes memory for each value in each row, which suits columns of few values.
const MOST_VALUES_ON_AVERAGE: usize = 5;
/// Any search finds the best suite for fewer columns than this.
const FEWEST_COLUMNS: usize = 5;

/// Whether a problem is one of pairs alone, of a shape that [`Pairs`] can hold.
pub(crate) fn suit(solver: &Solver, problem: &Problem) -> bool {
    let [Relation { strength: 2, columns, caps }] = &problem.relations[..] else { return false };
    caps.is_empty()
        && problem.given.is_empty()
        && !solver.has_calculations()
        && solver.numbering().cells.len() <= MOST_VALUES_ON_AVERAGE * solver.sizes().len()
        && columns.len() >= FEWEST_COLUMNS
}

/// Whether so many cells of a valid row are *stuck*, unable to change alone, that single-cell
/// moves would get nowhere. That is two in five of a few columns, or one in eight of many.
pub(crate) fn is_tight(solver: &mut Solver, columns: &[usize]) -> Result<bool, TooHard> {
    // Where columns have more values, single-cell moves with a repair do as well.
    if !solver.is_constrained() || solver.numbering().cells.len() > 3 * solver.sizes().len() {
        return Ok(false);
    }
    let (mut row, mut stuck) = (solver.feasible_row(&[])?, 0);
    // The first pass makes each change, which uses up the slack of a rule such as "at most three".
    for is_counting in [false, true] {
        'columns: for &column in columns {
            for at in 0..solver.live(column).len() {
                let value = solver.live(column)[at];
                if value != row[column] && solver.accepts(&mut row, column, value) {
                    row[column] = if is_counting { row[column] } else { value };
                    continue 'columns;
                }
            }
            stuck += usize::from(is_counting);
        }
    }
    Ok(stuck >= (2 * columns.len()).div_ceil(5).min(40).max(columns.len() / 8))
}

/// A valid row, as a bit for each literal that is true in it.
pub(crate) type Assignment = Box<[u64]>;

/// An *item* is a live cell of a column to combine. Items are numbered from the one that implies
/// most, as that is likely the hardest to place.
pub(crate) struct Pairs {
    pub(crate) sat: Sat,
    pub(crate) clauses: LongClauses,
    numbering: Numbering,
    /// Each cell's literal, by the cell's number.
    cell_literals: Vec<Lit>,
    /// Each item's literal, and each literal's item.
    pub(crate) literals: Box<[u32]>,
    pub(crate) item_of: Box<[u32]>,
    /// For each item, the items that it makes a pair with that must be covered. Until the first
    /// suite is built, some of those pairs may be infeasible.
    pub(crate) wanted: Matrix,
    /// For each item, how many literals it implies. Only construction reads it.
    pub(crate) hardness: Vec<usize>,
    /// For each item, the later items that it implies.
    implied: Matrix,
}

impl Pairs {
    /// Each of the columns has several live values.
    pub(crate) fn new(
        solver: &Solver,
        columns: &[usize],
        random: &mut Random,
    ) -> Result<Self, TooHard> {
        let (mut sat, cell_literals) = solver.clauses();
        let numbering = solver.numbering().clone();
        let mut ranked = Vec::new();
        for column in 0..solver.sizes().len() {
            for value in (0..numbering.size(column)).filter(|v| !solver.live(column).contains(v)) {
                sat.add(&[!cell_literals[numbering.of(column, value)]]);
            }
        }
        // Each item's implications are a range of one list, as its number is not known yet.
        let mut implications = List::default();
        for &column in columns {
            for &value in solver.live(column) {
                let literal = cell_literals[numbering.of(column, value)];
                sat.assume(&[literal])?;
                let start = implications.len;
                implications.extend(sat.trail.implied());
                ranked.push((literal.0, start..implications.len));
            }
        }
        random.shuffle(&mut ranked);
        sort::by_key(&mut ranked, |(_, implied)| Reverse(implied.end - implied.start));
        let count = ranked.len();
        let mut pairs = Self {
            literals: Box::default(),
            item_of: Box::default(),
            wanted: Matrix::full(count),
            hardness: ranked.iter().map(|(_, implied)| implied.len()).collect(),
            implied: Matrix::new(count, count),
            clauses: LongClauses::new(&sat.trail),
            sat,
            numbering,
            cell_literals,
        };
        pairs.number(ranked.iter().map(|&(literal, _)| literal).collect());
        for (item, (_, implied)) in ranked.into_iter().enumerate() {
            pairs.note_implications(item, &implications.items[implied]);
        }
        pairs.wanted.keep_symmetric(count);
        Ok(pairs)
    }

    fn number(&mut self, literals: Vec<u32>) {
        self.item_of = vec![NO_ITEM; 2 * self.sat.trail.variables()].into();
        for (item, &literal) in literals.iter().enumerate() {
            self.item_of[literal as usize] = item as u32;
        }
        self.literals = literals.into();
    }

    /// Fills in an item's lines of the two matrices.
    fn note_implications(&mut self, item: usize, implied: &[u32]) {
        self.wanted.clear(item, item);
        let mut at = 0;
        while at < implied.len() {
            let literal = implied[at] as usize;
            if self.item_of[literal ^ 1] != NO_ITEM {
                self.wanted.clear(item, self.item_of[literal ^ 1] as usize);
            }
            if self.item_of[literal] != NO_ITEM && self.item_of[literal] as usize > item {
                self.implied.toggle(item, self.item_of[literal] as usize);
            }
            at += 1;
        }
    }

    /// Stops wanting each pair that is covered whenever another is, and drops the items that are
    /// then in no pair. Every wanted pair must be known to be feasible.
    ///
    /// If `a` implies `b`, a row with `a` and `c` has `b` and `c`. Since `a` must be the earlier
    /// item, two pairs never stand in for each other.
    pub(crate) fn drop_implied(&mut self) {
        let (count, mut kept) = (self.literals.len(), self.wanted.clone());
        let mut is_seen = vec![0; kept.words];
        for item in 0..count {
            is_seen.fill(0);
            for implied in ones(self.implied.line(item)) {
                // An item in between is in all of this one's pairs, and stands in for them.
                if !bits::has(&is_seen, implied) {
                    bits::remove(kept.line_mut(implied), self.wanted.line(item));
                    bits::add(&mut is_seen, self.implied.line(implied));
                }
            }
        }
        kept.keep_symmetric(count);
        let old_literals = self.literals.clone();
        let items: Vec<usize> =
            (0..count).filter(|&item| bits::first(kept.line(item)).is_some()).collect();
        self.number(items.iter().map(|&item| old_literals[item]).collect());
        (self.wanted, self.implied) = (Matrix::new(items.len(), items.len()), Matrix::new(0, 0));
        for (item, &old) in items.iter().enumerate() {
            for partner in ones(kept.line(old)) {
                self.wanted.toggle(item, self.item_of[old_literals[partner] as usize] as usize);
            }
        }
    }

    /// The literals of a row's locked cells.
    pub(crate) fn locked_literals(&self, partial: &PartialRow) -> Vec<Lit> {
        let PartialRow { cells: row, locked } = partial;
        let columns = (0..row.len()).filter(|&column| locked[column]);
        columns.map(|column| self.cell_literals[self.numbering.of(column, row[column])]).collect()
    }

    /// How many columns a row has.
    pub(crate) fn width(&self) -> usize {
        self.numbering.first.len() - 1
    }

    pub(crate) fn row(&self, assignment: &[u64]) -> Row {
        let (first, literals) = (&*self.numbering.first, self.cell_literals.as_slice());
        let (mut row, mut column): (Box<[usize]>, _) = (vec![0; self.width()].into(), 0);
        while column < row.len() {
            // With no branch on a value, which could not be predicted.
            let (mut number, mut value) = (first[column] + 1, 0);
            while number < first[column + 1] {
                let is_held = bits::has(assignment, literals[number].0 as usize);
                value += (number - first[column]) * is_held as usize;
                number += 1;
            }
            row[column] = value;
            column += 1;
        }
        row.into()
    }
}
