//! Brings a complete suite up to a chosen number of rows, and spends them on the next strength.
//!
//! The new rows start at random. The search then *climbs*: each cell in turn takes the value that
//! covers most, first at the suite's own strength and then at the next. Where it stalls it changes a
//! cell at random and climbs again, and goes back unless the suite is complete and no worse.

use std::collections::HashSet;

use crate::bits::{self, Matrix};
use crate::cell::{Cell, Numbering};
use crate::constraints::{RepairOptions, Solver};
use crate::construction::enumeration;
use crate::model::holds;
use crate::problem::relation::{self, Relation};
use crate::problem::subproblem::Subproblem;
use crate::problem::validate;
use crate::random::Random;
use crate::{Diagnostic, Effort, Error, Kind, Model, Options, Row, Strength, limits};

/// Normal effort's work, in words ANDed.
const WORK: u64 = 100_000_000;
/// How many random changes in a row may gain nothing before the search ends.
const IDLE_KICKS: usize = 50;
/// How many random rows may be repeats before the valid rows are listed instead.
const MOST_REPEATS: usize = 30;
/// How many changes a repair may try, to put one value into a random row.
const ATTEMPTS: usize = 10;

/// The strength to spend spare rows on. Fails if there is none, or [`Options::rows`] is past a limit.
pub(super) fn next_strength(
    model: &Model,
    options: &Options,
    rows: usize,
) -> Result<Strength, Error> {
    let (count, strength) =
        (model.parameters.len(), options.strength.among(model.parameters.len()));
    let message = if crate::options::OptionKind::Rows.is_ignored_by(options.strategy) {
        "`rows` needs the covering strategy, as the others have a size of their own"
    } else if !model.submodels.is_empty() {
        "`rows` cannot be used with a sub-model, as spare rows would add configurations"
    } else if strength == count || strength == limits::STRENGTH && strength + 1 < count {
        "`rows` spends spare rows on the next strength, and there is none; lower `strength`"
    } else {
        let next = Strength::Of(strength + 1);
        limits::check_rows(rows, count, options.max_rows)?;
        validate::size(&model.sizes(), &relation::of_model(model, next))?;
        return Ok(next);
    };
    Err(Diagnostic::new(Kind::RowCount, message).into())
}

/// Makes the `rows`, which are distinct, `count` in number. `next` is the [`next_strength`].
pub(super) fn add(
    model: &Model,
    options: &Options,
    subproblem: &mut Subproblem,
    rows: &mut Vec<Row>,
    count: usize,
    next: Strength,
    random: &mut Random,
) -> Result<(), Error> {
    if rows.len() > count {
        let least = rows.len();
        let kept = match *model.required {
            [] => "",
            _ => "; it keeps every planned or included row, so remove some of those",
        };
        let message =
            format!("`rows` is {count}, and the smallest complete suite found has {least}{kept}");
        return Err(Diagnostic::new(Kind::RowCount, message).into());
    }
    let next = relation::of_model(model, next);
    let (next, asked) = (
        subproblem.share_of(&next),
        subproblem.share_of(&relation::of_model(model, options.strength)),
    );
    // Only the rows of the mildest tier change. The others hold just what those cannot.
    let (tier, numbering) = (&mut subproblem.tiers[0], Numbering::new(&model.sizes()));
    let mut array = Array {
        holders: Matrix::new(numbering.cells.len(), count),
        masks: Matrix::new(
            1 + next.iter().map(|relation| relation.strength).max().unwrap_or(0),
            count,
        ),
        numbering,
        rows: Vec::new(),
        locked: Vec::new(),
        relations: [&asked, &next],
        covered: [0, 0],
        others: Vec::new(),
        work: 0,
    };
    for row in std::mem::take(rows) {
        if tier.includes(&row) { array.push(row) } else { rows.push(row) }
    }
    array.locked = locked_cells(model, &array.rows);
    if subproblem.invalid.is_some() {
        // Where every row has an invalid value, some are there only so that each value is in one.
        array.locked.fill(true);
    }
    let lacking = count - rows.len() - array.rows.len();
    for row in new_rows(model, options, &mut tier.solver, &array.rows, lacking, random)? {
        array.push(row);
    }
    let most = rows.len() + array.rows.len();
    if most < count {
        return Err(too_many(count, most));
    }
    array.locked.resize(array.rows.len() * model.parameters.len(), false);
    let budget = match options.effort {
        Effort::Fast => WORK / 10,
        Effort::Normal => WORK,
        Effort::High => 20 * WORK,
    };
    array.search(&mut tier.solver, budget, random);
    rows.append(&mut array.rows);
    Ok(())
}

pub(super) fn too_many(count: usize, most: usize) -> Error {
    let message = format!("`rows` is {count}, and there are only {most} rows worth running");
    Diagnostic::new(Kind::RowCount, message).into()
}

/// `count` different valid rows at random that are not `given`, or all that there are.
pub(super) fn new_rows(
    model: &Model,
    options: &Options,
    solver: &mut Solver,
    given: &[Row],
    count: usize,
    random: &mut Random,
) -> Result<Vec<Row>, Error> {
    let (mut row, mut repeats, mut new) = (solver.feasible_row(&[])?, 0, Vec::new());
    let (unlocked, mut seen) = (vec![false; row.len()], HashSet::<Row>::from_iter(given.to_vec()));
    while new.len() < count && repeats < MOST_REPEATS {
        for _ in 0..2 * row.len() {
            kick(solver, &mut row, &unlocked, random);
        }
        repeats += 1;
        if seen.insert(row.clone()) {
            new.push(row.clone());
            repeats = 0;
        }
    }
    if new.len() < count {
        let mut problem = super::context::problem(model, options, solver, Vec::new());
        (problem.given, problem.max_rows) = ([given, &new].concat(), None);
        let mut rest = enumeration::all_rows(solver, &problem)?;
        random.shuffle(&mut rest);
        rest.truncate(count - new.len());
        new.append(&mut rest);
    }
    Ok(new)
}

/// Gives a random cell of a valid row a random value, and repairs the row, if that can be done.
fn kick(solver: &mut Solver, row: &mut [usize], locked: &[bool], random: &mut Random) {
    let column = random.below(row.len());
    let value = solver.live(column)[random.below(solver.live(column).len())];
    solver.force(row, &[Cell { column, value }], &RepairOptions::new(locked, ATTEMPTS));
}

/// For each cell of the rows, whether it must stay for a required row or an outcome rule.
fn locked_cells(model: &Model, rows: &[Row]) -> Vec<bool> {
    let width = model.parameters.len();
    let mut locked = vec![false; rows.len() * width];
    for required in &model.required {
        if let Some(row) = rows.iter().position(|row| holds(row, &required.cells)) {
            required.cells.iter().for_each(|&(column, _)| locked[row * width + column] = true);
        }
    }
    for (index, row) in rows.iter().enumerate() {
        if model.outcomes.iter().any(|rule| rule.condition.holds(row)) {
            locked[index * width..][..width].fill(true);
        }
    }
    locked
}

/// The rows being changed. No count is kept for each combination, as the next strength may have
/// billions: the rows that hold one are the AND of its cells' holders.
struct Array<'a> {
    numbering: Numbering,
    rows: Vec<Row>,
    /// For each cell of the rows, whether it must stay.
    locked: Vec<bool>,
    /// What to cover at the suite's own strength, and at the next.
    relations: [&'a [Relation]; 2],
    /// For each of those, how many more combinations the rows hold than at first.
    covered: [i64; 2],
    /// For each cell's number, the rows that hold it.
    holders: Matrix,
    /// Line `n` has the other rows that hold the first `n + 1` cells of the combination being counted.
    masks: Matrix,
    /// The numbers of the cells that the rest of that combination is chosen from.
    others: Vec<usize>,
    work: u64,
}

impl Array<'_> {
    fn push(&mut self, row: Row) {
        for (column, &value) in row.iter().enumerate() {
            self.holders.toggle(self.numbering.of(column, value), self.rows.len());
        }
        self.rows.push(row);
    }

    fn has_row(&mut self, row: &[usize]) -> bool {
        let same = self.masks.line_mut(0);
        same.fill(u64::MAX);
        for (column, &value) in row.iter().enumerate() {
            bits::keep(same, self.holders.line(self.numbering.of(column, value)));
        }
        self.work += (row.len() * same.len()) as u64;
        bits::first(same).is_some()
    }

    fn search(&mut self, solver: &mut Solver, budget: u64, random: &mut Random) {
        let (width, mut idle) = (self.rows[0].len(), 0);
        let mut best = (self.rows.clone(), self.holders.clone(), self.covered);
        while idle < IDLE_KICKS && self.work < budget {
            let mut before = [i64::MIN; 2];
            while before < self.covered {
                before = self.covered;
                // The new rows are last, and have most to gain.
                for cell in (0..self.locked.len()).rev() {
                    if !self.locked[cell] && self.work < budget {
                        self.climb(solver, cell / width, cell % width, random);
                    }
                }
            }
            idle = if self.covered > best.2 { 0 } else { idle + 1 };
            if self.covered >= best.2 {
                best = (self.rows.clone(), self.holders.clone(), self.covered);
            }
            (self.rows, self.holders, self.covered) = best.clone();
            let index = random.below(self.rows.len());
            let mut row = self.rows[index].clone();
            kick(solver, &mut row, &self.locked[index * width..][..width], random);
            if !self.has_row(&row) {
                row.iter()
                    .enumerate()
                    .for_each(|(column, &value)| self.set(index, Cell { column, value }));
            }
        }
        self.rows = best.0;
    }

    /// Gives a cell its best value. A tie may move it, which frees other cells.
    fn climb(&mut self, solver: &mut Solver, index: usize, column: usize, random: &mut Random) {
        let mut row = self.rows[index].clone();
        let (old, size) = (row[column], self.numbering.size(column));
        self.work += row.len() as u64;
        let mut best = Cell::new(column, old);
        let (first, mut most) = (random.below(size), [self.count_sole(0, index, best), -1]);
        for step in 0..size {
            let cell = Cell::new(column, (first + step) % size);
            if cell.value == old || !solver.accepts(&mut row, column, cell.value) {
                continue;
            }
            let sole = self.count_sole(0, index, cell);
            row[column] = cell.value;
            if sole >= most[0] && !self.has_row(&row) {
                // Most cells cannot move at all, so this dearer count waits until one can.
                if most[1] < 0 {
                    most[1] = self.count_sole(1, index, best);
                }
                let gain = [sole, self.count_sole(1, index, cell)];
                if gain >= most {
                    (best, most) = (cell, gain);
                }
            }
            row[column] = old;
        }
        self.set(index, best);
    }

    fn set(&mut self, index: usize, cell: Cell) {
        let old = Cell::new(cell.column, self.rows[index][cell.column]);
        if old == cell {
            return;
        }
        for level in 0..2 {
            self.covered[level] +=
                self.count_sole(level, index, cell) - self.count_sole(level, index, old);
        }
        self.holders.toggle(self.numbering.of(old.column, old.value), index);
        self.holders.toggle(self.numbering.of(cell.column, cell.value), index);
        self.rows[index][cell.column] = cell.value;
    }

    /// How many combinations with a cell a row would alone hold, if it took the cell. They are of
    /// the suite's own strength at `level` 0, and of the next at 1.
    fn count_sole(&mut self, level: usize, index: usize, cell: Cell) -> i64 {
        let mut count = 0;
        self.masks
            .line_mut(0)
            .copy_from_slice(self.holders.line(self.numbering.of(cell.column, cell.value)));
        self.masks.clear(0, index);
        for relation in self.relations[level] {
            self.work += relation.columns.len() as u64;
            self.others.clear();
            for &column in &relation.columns {
                if column != cell.column {
                    self.others.push(self.numbering.of(column, self.rows[index][column]));
                }
            }
            if relation.strength > 0 && self.others.len() < relation.columns.len() {
                count += self.count_from(0, 0, relation.strength - 1);
            }
        }
        count as i64
    }

    /// Counts the ways to choose `left` more cells, at `from` or later, that leave no row in the mask.
    fn count_from(&mut self, line: usize, from: usize, left: usize) -> u64 {
        let (words, choices) = (self.masks.words, self.others.len() - from);
        let is_empty = bits::first(self.masks.line(line)).is_none();
        if left == 0 || is_empty {
            return (0..left)
                .fold(u64::from(is_empty), |ways, n| ways * (choices - n) as u64 / (n as u64 + 1));
        }
        self.work += (choices * (2 + words)) as u64;
        let (mut count, mut at) = (0, from);
        while at + left <= self.others.len() {
            let holders = self.holders.line(self.others[at]);
            at += 1;
            if left == 1 {
                count += bits::first_common(self.masks.line(line), holders).is_none() as u64;
                continue;
            }
            self.masks.bits.copy_within(line * words..(line + 1) * words, (line + 1) * words);
            bits::keep(self.masks.line_mut(line + 1), holders);
            count += self.count_from(line + 1, at, left - 1);
        }
        count
    }
}
