//! Builds a complete suite one column at a time, by IPOG (Lei, Kacker, Kuhn, Okun and Lawrence,
//! "IPOG: A General Strategy for T-Way Software Testing", 2007).
//!
//! For each new column, *horizontal growth* gives every row a value of it, and *vertical growth*
//! places the combinations that are still uncovered, adding rows where it must.

use std::ops::Range;

use super::MANY_ROWS;
use super::bit_order::BitOrder;
use super::dont_care::Shares;
use super::room::Room;
use super::uncovered::{Growing, Uncovered};
use crate::cell::Cell;
use crate::constraints::{Repair, RepairOptions, Solver};
use crate::problem::{PartialRow, Problem};
use crate::random::Random;
use crate::{Error, Row, limits};

/// How many changes a repair may try. A row that fails is passed over, which is always safe.
const ATTEMPTS: usize = 30;
/// How many values a row may refuse before the rest are tried without a repair.
const MOST_REPAIRED_VALUES: usize = 4;
/// How many rows may refuse a combination before the search for room is cut short, and how many
/// once the effort's work is spent.
const MOST_REFUSALS: usize = 50;
const FEWEST_REFUSALS: usize = 2;

struct Builder<'b> {
    solver: &'b mut Solver,
    problem: &'b Problem,
    random: &'b mut Random,
    bits: BitOrder,
    /// The given rows, then our own.
    rows: Vec<Growing>,
    room: Room,
    /// For each column, whether any row came with a value of it.
    is_given: Box<[bool]>,
    /// The solver's work past which repairs give up sooner.
    deadline: u64,
}

/// Extends `start` to a complete suite, or gives `None` if that takes `rival` rows or more. It
/// hurries once the solver's work is past `deadline`.
pub(super) fn complete(
    solver: &mut Solver,
    problem: &Problem,
    order: &[usize],
    start: Vec<PartialRow>,
    rival: usize,
    deadline: u64,
    random: &mut Random,
) -> Result<Option<Vec<Row>>, Error> {
    let mut bits = BitOrder::new(solver.numbering(), order, random);
    if problem.relations.first().is_some_and(|strongest| strongest.strength > 2) {
        bits.find_clashes(solver)?;
    }
    let live: Vec<_> = problem
        .relations
        .iter()
        .map(|relation| bits.live(solver, relation.columns.iter().copied()))
        .collect();
    let room = Room::new(solver.numbering());
    let mut is_given: Box<[bool]> = vec![!problem.given.is_empty(); solver.sizes().len()].into();
    for PartialRow { locked, .. } in &start {
        let mut column = 0;
        while column < locked.len() {
            is_given[column] |= locked[column];
            column += 1;
        }
    }
    let rows = Vec::new();
    let mut builder = Builder { solver, problem, random, bits, rows, room, is_given, deadline };
    for row in &problem.given {
        builder.push(PartialRow::whole(row));
    }
    for partial in start {
        builder.push(partial);
    }
    for &column in order {
        let mut uncovered =
            Uncovered::new(builder.solver, &builder.bits, &problem.relations, &live, column);
        builder.grow_horizontally(&mut uncovered, column);
        builder.grow_vertically(&mut uncovered)?;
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
        if self.is_given[column] {
            // Those rows go first, so that the others cover something else.
            self.cover_given(uncovered, column, &mut shares);
        }
        let (mut gains, mut from): (Box<[u32]>, _) = (vec![0; shares.uses.len()].into(), 0);
        while let Some(batch) = self.next_batch(from, uncovered.batch, column, false)
            && !(batch.start >= MANY_ROWS && uncovered.is_done())
        {
            uncovered.look_up(&self.rows[batch.clone()]);
            for index in batch.clone() {
                gains.fill(0);
                uncovered.gains(index - batch.start, &mut gains);
                if let Some(value) = self.choose(index, column, &mut gains, &shares) {
                    uncovered.cover(index - batch.start, value);
                    shares.uses[value] += 1;
                    self.lock(index, column);
                }
            }
            from = batch.end;
        }
    }

    /// Credits the rows that came with a value of the new column.
    fn cover_given(&mut self, uncovered: &mut Uncovered, column: usize, shares: &mut Shares<'_>) {
        let mut from = 0;
        while let Some(batch) = self.next_batch(from, uncovered.batch, column, true) {
            uncovered.look_up(&self.rows[batch.clone()]);
            for index in batch.clone() {
                let value = self.rows[index].partial.cells[column];
                uncovered.cover(index - batch.start, value);
                shares.uses[value] += 1;
                self.lock(index, column);
            }
            from = batch.end;
        }
    }

    /// The next run of at most `most` rows that have locked a column, or that have not.
    fn next_batch(
        &self,
        from: usize,
        most: usize,
        column: usize,
        is_locked: bool,
    ) -> Option<Range<usize>> {
        let (rows, mut start) = (self.rows.as_slice(), from);
        while start < rows.len() && rows[start].partial.locked[column] != is_locked {
            start += 1;
        }
        let mut end = start;
        while end < rows.len()
            && end - start < most
            && rows[end].partial.locked[column] == is_locked
        {
            end += 1;
        }
        if start < end { Some(start..end) } else { None }
    }

    /// Puts into a row the value that gains most of those that it can take, if any gains.
    fn choose(
        &mut self,
        index: usize,
        column: usize,
        gains: &mut [u32],
        shares: &Shares<'_>,
    ) -> Option<usize> {
        let PartialRow { cells, locked } = &mut self.rows[index].partial;
        let (first, mut refusals) = (self.random.below(gains.len()), 0);
        while let Some(value) = best_value(gains, shares, first) {
            let options = RepairOptions::new(locked, ATTEMPTS);
            if let Repair::Done = self.solver.force(cells, &[Cell { column, value }], &options) {
                return Some(value);
            }
            (gains[value], refusals) = (0, refusals + 1);
            if refusals == MOST_REPAIRED_VALUES || self.solver.work() > self.deadline {
                for (value, gain) in gains.iter_mut().enumerate() {
                    if *gain > 0 && !self.solver.accepts(cells, column, value) {
                        *gain = 0;
                    }
                }
            }
        }
        None
    }

    /// Puts each combination that is left into the first row with room for it, or into a new row.
    fn grow_vertically(&mut self, uncovered: &mut Uncovered) -> Result<(), Error> {
        let (mut next, mut cells) = (0, Vec::new());
        while uncovered.take_next(&self.bits, &mut next, &mut cells) {
            if !self.solver.allows(&cells)? {
                continue;
            }
            let index = match self.fit(&cells, true).or_else(|| self.fit(&cells, false)) {
                Some(index) => index,
                None => self.add_row(&cells)?,
            };
            for &Cell { column, .. } in &cells {
                if !self.rows[index].partial.locked[column] {
                    self.lock(index, column);
                }
            }
            uncovered.look_up(&self.rows[index..index + 1]);
            uncovered.cover(0, cells[cells.len() - 1].value);
        }
        Ok(())
    }

    /// Forces the cells into the first row that takes them, of those that have the last cell or of
    /// those that have no value in its column. Returns its index.
    fn fit(&mut self, cells: &[Cell], has_last: bool) -> Option<usize> {
        let most = if self.solver.work() > self.deadline { FEWEST_REFUSALS } else { MOST_REFUSALS };
        let (mut from, mut refusals) = (0, 0);
        while refusals < 2 * most {
            let index = self.room.find(cells, has_last, from)?;
            let Growing { partial: PartialRow { cells: row, locked }, bits } =
                &mut self.rows[index];
            from = index + 1;
            if cells.iter().any(|cell| self.bits.is_clash(cell.column, cell.value, bits)) {
                continue;
            }
            if let Repair::Done =
                self.solver.force(row, cells, &RepairOptions::new(locked, ATTEMPTS))
            {
                return Some(index);
            }
            refusals += 1;
            // Under tight rules the old rows fill up, so skip to the newest.
            if refusals == most {
                let values = self.solver.sizes()[cells[cells.len() - 1].column];
                from = from.max(self.rows.len().saturating_sub(most * values));
            }
        }
        None
    }

    /// Adds a row that holds some feasible cells, and returns its index.
    fn add_row(&mut self, cells: &[Cell]) -> Result<usize, Error> {
        self.problem.admit(self.rows.len() + 1 - self.problem.given.len(), limits::CELLS)?;
        let partial = PartialRow::open(self.solver.feasible_row(cells)?);
        self.push(partial);
        Ok(self.rows.len() - 1)
    }

    fn push(&mut self, partial: PartialRow) {
        self.rows.push(Growing { partial, bits: self.bits.blank() });
        self.room.add_row();
    }

    #[inline(always)]
    fn lock(&mut self, index: usize, column: usize) {
        let Growing { partial, bits } = &mut self.rows[index];
        partial.locked[column] = true;
        self.bits.set(bits, column, partial.cells[column]);
        self.room.lock(index, column, partial.cells[column]);
    }

    fn fill_dont_care_cells(mut self) -> Vec<Row> {
        let new_rows = &mut self.rows[self.problem.given.len()..];
        let mut shares: Vec<_> =
            self.problem.weights.iter().map(|weights| Shares::new(weights)).collect();
        let live = Vec::from_fn(shares.len(), |column| self.solver.live(column).to_vec());
        let (shares, mut rows) = (shares.as_mut_slice(), Vec::with_capacity(new_rows.len()));
        for Growing { partial: PartialRow { cells, locked }, .. } in &*new_rows {
            let mut column = 0;
            while column < cells.len() {
                shares[column].uses[cells[column]] += locked[column] as u64;
                column += 1;
            }
        }
        for Growing { partial: PartialRow { cells, locked }, .. } in new_rows {
            for column in 0..cells.len() {
                if !locked[column] {
                    cells[column] =
                        shares[column].choose(cells[column], &live[column], &mut |value| {
                            self.solver.accepts(cells, column, value)
                        });
                    shares[column].uses[cells[column]] += 1;
                }
            }
            rows.push(std::mem::take(cells).into());
        }
        rows
    }
}

/// The value that gains most, if any gains. A tie goes to the value that is owed more
/// cells, and then to the first at or after `first`.
fn best_value(gains: &[u32], shares: &Shares<'_>, first: usize) -> Option<usize> {
    let (mut best, mut value, mut step) = (first, first, 1);
    while step < gains.len() {
        value = if value + 1 == gains.len() { 0 } else { value + 1 };
        let (gain, most) = (gains[value], gains[best]);
        if gain > most || gain == most && gain > 0 && shares.prefers(value, best) {
            best = value;
        }
        step += 1;
    }
    if gains[best] > 0 { Some(best) } else { None }
}
