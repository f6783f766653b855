//! Builds a complete suite one column at a time, by IPOG (Lei, Kacker, Kuhn, Okun and Lawrence,
//! "IPOG: A General Strategy for T-Way Software Testing", 2007).
//!
//! For each new column, *horizontal growth* gives every row a value of it, and *vertical growth*
//! places the combinations that are still uncovered, adding rows where it must.

use super::dont_care::Shares;
use super::uncovered::{BitOrder, Uncovered};
use crate::cell::Cell;
use crate::constraints::{Repair, RepairOptions, Solver};
use crate::problem::{PartialRow, Problem};
use crate::random::Random;
use crate::{Error, Row, limits};

/// How many changes a repair may try. A row that fails is passed over, which is always safe.
const ATTEMPTS: usize = 30;
/// How many rows may refuse a combination before the search for room is cut short.
const MOST_REFUSALS: usize = 50;

struct Builder<'b> {
    solver: &'b mut Solver,
    problem: &'b Problem,
    random: &'b mut Random,
    bits: BitOrder,
    /// The given rows, then our own.
    rows: Vec<Growing>,
    /// For each column, whether it was added.
    is_added: Box<[bool]>,
    added: usize,
}

/// A row under construction.
struct Growing {
    partial: PartialRow,
    /// Its locked cells in the columns added so far.
    bits: Box<[u64]>,
    bit_count: usize,
}

/// Extends `start` to a complete suite, or gives `None` if that takes `rival` rows or more.
pub(super) fn complete(
    solver: &mut Solver,
    problem: &Problem,
    order: &[usize],
    start: Vec<PartialRow>,
    rival: usize,
    random: &mut Random,
) -> Result<Option<Vec<Row>>, Error> {
    let width = solver.sizes().len();
    let bits = BitOrder::new(solver.numbering(), order, random);
    let live: Vec<_> = problem
        .relations
        .iter()
        .map(|relation| bits.live(solver, relation.columns.iter().copied()))
        .collect();
    let given = problem.given.iter().map(|row| PartialRow::whole(row));
    let rows = given
        .chain(start)
        .map(|partial| Growing { partial, bits: bits.blank(), bit_count: 0 })
        .collect();
    let mut builder = Builder {
        solver,
        problem,
        random,
        bits,
        rows,
        is_added: vec![false; width].into(),
        added: 0,
    };
    for &column in order {
        let mut uncovered =
            Uncovered::new(builder.solver, &builder.bits, &problem.relations, &live, column);
        builder.grow_horizontally(&mut uncovered, column);
        builder.grow_vertically(&mut uncovered, column)?;
        if builder.rows.len() - problem.given.len() >= rival {
            return Ok(None);
        }
    }
    if builder.rows.is_empty() {
        builder.add_row(&[])?;
    }
    Ok(Some(builder.fill_dont_care_cells()))
}

// The loops over rows and values index slices by hand, as iterators are slow at opt-level 0.
impl Builder<'_> {
    /// Gives each row the value of the new column that covers most.
    fn grow_horizontally(&mut self, uncovered: &mut Uncovered, column: usize) {
        let mut shares = Shares::new(&self.problem.weights[column]);
        self.is_added[column] = true;
        self.added += 1;
        for row in self.rows.iter_mut().filter(|row| row.partial.locked[column]) {
            uncovered.focus(&row.partial);
            uncovered.cover(&row.bits, row.partial.cells[column]);
            shares.uses[row.partial.cells[column]] += 1;
            row.lock(&self.bits, column);
        }
        let size = shares.uses.len();
        let mut gains: Box<[u32]> = vec![0; size].into();
        for row in self.rows.iter_mut().filter(|row| !row.partial.locked[column]) {
            uncovered.focus(&row.partial);
            gains.fill(0);
            uncovered.gains(&row.bits, &mut gains);
            let first = self.random.below(size);
            while let Some(value) = best_value(&gains, &shares, first) {
                let options = RepairOptions::new(&row.partial.locked, ATTEMPTS);
                if let Repair::Done =
                    self.solver.force(&mut row.partial.cells, &[Cell { column, value }], &options)
                {
                    uncovered.cover(&row.bits, value);
                    shares.uses[value] += 1;
                    row.lock(&self.bits, column);
                    break;
                }
                gains[value] = 0;
            }
        }
    }

    /// Puts each combination that is left into the first row with room for it, or into a new row.
    fn grow_vertically(&mut self, uncovered: &mut Uncovered, column: usize) -> Result<(), Error> {
        // The rows with a free cell, by their value of the new column; then those without one.
        let size = self.solver.sizes()[column];
        let mut roomy = vec![Vec::new(); size + 1];
        for (index, row) in
            self.rows.iter().enumerate().filter(|(_, row)| row.bit_count < self.added)
        {
            roomy[if row.partial.locked[column] { row.partial.cells[column] } else { size }]
                .push(index);
        }
        let (mut next, mut cells) = (0, Vec::new());
        while uncovered.take_next(&self.bits, &mut next, &mut cells) {
            if !self.solver.allows(&cells)? {
                continue;
            }
            let value = cells[cells.len() - 1].value;
            let place = if let Some(place) = self.fit(&roomy[value], &cells) {
                place
            } else {
                let index = match self.fit(&roomy[size], &cells) {
                    Some(place) => roomy[size].remove(place),
                    None => self.add_row(&cells)?,
                };
                roomy[value].push(index);
                roomy[value].len() - 1
            };
            let row = &mut self.rows[roomy[value][place]];
            for &Cell { column, .. } in &cells {
                if !row.partial.locked[column] {
                    row.lock(&self.bits, column);
                }
            }
            uncovered.focus(&row.partial);
            uncovered.cover(&row.bits, value);
            if row.bit_count == self.added {
                roomy[value].remove(place);
            }
        }
        Ok(())
    }

    /// Forces the cells into the first of these rows that takes them, and returns its place.
    fn fit(&mut self, candidates: &[usize], cells: &[Cell]) -> Option<usize> {
        let rows = self.rows.as_mut_slice();
        let (mut place, mut refusals) = (0, 0);
        while place < candidates.len() {
            let PartialRow { cells: row, locked } = &mut rows[candidates[place]].partial;
            let mut at = 0;
            while at < cells.len()
                && (row[cells[at].column] == cells[at].value || !locked[cells[at].column])
            {
                at += 1;
            }
            if at == cells.len() {
                if self.solver.force(row, cells, &RepairOptions::new(locked, ATTEMPTS))
                    == Repair::Done
                {
                    return Some(place);
                }
                // Under tight rules the old rows fill up, so skip to the newest.
                refusals += 1;
                if refusals == MOST_REFUSALS {
                    place = place.max(candidates.len().saturating_sub(MOST_REFUSALS));
                }
            }
            place += 1;
        }
        None
    }

    /// Adds a row that holds some feasible cells, and returns its index.
    fn add_row(&mut self, cells: &[Cell]) -> Result<usize, Error> {
        let (count, width) = (self.rows.len() + 1 - self.problem.given.len(), self.is_added.len());
        limits::check_rows(count, width, None)?;
        // Shrinking has not been seen to remove two rows in three.
        if let Some(most) = self.problem.max_rows.filter(|&most| count / 3 > most.max(20)) {
            return Err(limits::past_cap("more than ", most, most));
        }
        let partial = PartialRow::open(self.solver.feasible_row(cells)?);
        self.rows.push(Growing { partial, bits: self.bits.blank(), bit_count: 0 });
        Ok(self.rows.len() - 1)
    }

    fn fill_dont_care_cells(mut self) -> Vec<Row> {
        let mut partials: Vec<PartialRow> =
            self.rows.drain(self.problem.given.len()..).map(|row| row.partial).collect();
        for (column, weights) in self.problem.weights.iter().enumerate() {
            let live = self.solver.live(column).to_vec();
            let mut shares = Shares::new(weights);
            for PartialRow { cells, locked } in &partials {
                shares.uses[cells[column]] += locked[column] as u64;
            }
            for PartialRow { cells, .. } in
                partials.iter_mut().filter(|partial| !partial.locked[column])
            {
                cells[column] = shares.choose(cells[column], &live, &mut |value| {
                    self.solver.accepts(cells, column, value)
                });
                shares.uses[cells[column]] += 1;
            }
        }
        partials.into_iter().map(|partial| partial.cells.into()).collect()
    }
}

impl Growing {
    #[inline(always)]
    fn lock(&mut self, bits: &BitOrder, column: usize) {
        self.partial.locked[column] = true;
        bits.set(&mut self.bits, column, self.partial.cells[column]);
        self.bit_count += 1;
    }
}

/// The value that gains most, if any gains. A tie goes to the value that is owed more
/// cells, and then to the first at or after `first`.
fn best_value(gains: &[u32], shares: &Shares<'_>, first: usize) -> Option<usize> {
    let (mut best, mut step) = (first, 1);
    while step < gains.len() {
        let value = (first + step) % gains.len();
        if gains[value] > gains[best] || gains[value] == gains[best] && shares.prefers(value, best)
        {
            best = value;
        }
        step += 1;
    }
    if gains[best] > 0 { Some(best) } else { None }
}
