//! Builds a complete suite one column at a time: IPOG, after Lei, Kacker, Kuhn, Okun and Lawrence.
//!
//! Every row is a valid whole row throughout. The cells that are not locked are only a witness that
//! the locked ones can be completed, and a repair may change them.

use super::dont_care::Quota;
use super::uncovered::{Bits, Stock};
use crate::constraints::{Leeway, Space, Verdict};
use crate::problem::{Draft, Problem};
use crate::random::Random;
use crate::{Error, Row, limits};

/// How many changes a repair may try. A row that fails is passed over, which is always safe.
const ATTEMPTS: usize = 30;
/// How many rows may refuse a combination before the search for room is cut short.
const MOST_REFUSALS: usize = 50;

struct Builder<'b> {
    space: &'b mut Space,
    problem: &'b Problem,
    random: &'b mut Random,
    bits: Bits,
    /// The given rows, then our own.
    rows: Vec<Growing>,
    /// For each column, whether it was added.
    is_added: Box<[bool]>,
    added: usize,
}

struct Growing {
    draft: Draft,
    /// Its locked cells in the columns added so far.
    bits: Box<[u64]>,
    bit_count: usize,
}

/// Extends `start` to a complete suite, or gives `None` if that takes `rival` rows or more.
pub(super) fn complete(
    space: &mut Space,
    problem: &Problem,
    order: &[usize],
    start: Vec<Draft>,
    rival: usize,
    random: &mut Random,
) -> Result<Option<Vec<Row>>, Error> {
    let width = space.sizes().len();
    let bits = Bits::new(space.sizes(), order, random);
    let live: Vec<_> = problem
        .layers
        .iter()
        .map(|layer| bits.live(space, layer.columns.iter().copied()))
        .collect();
    let given = problem.given.iter().map(|row| Draft::whole(row));
    let rows = given
        .chain(start)
        .map(|draft| Growing { draft, bits: bits.blank(), bit_count: 0 })
        .collect();
    let mut builder = Builder {
        space,
        problem,
        random,
        bits,
        rows,
        is_added: vec![false; width].into(),
        added: 0,
    };
    for &column in order {
        let mut stock = Stock::new(builder.space, &builder.bits, &problem.layers, &live, column);
        builder.widen(&mut stock, column);
        builder.lengthen(&mut stock, column)?;
        if builder.rows.len() - problem.given.len() >= rival {
            return Ok(None);
        }
    }
    if builder.rows.is_empty() {
        builder.add_row(&[])?;
    }
    Ok(Some(builder.fill_free_cells()))
}

// The loops over rows and values index slices by hand, as iterators are slow at opt-level 0.
impl Builder<'_> {
    /// Gives each row the value of the new column that covers most.
    fn widen(&mut self, stock: &mut Stock, column: usize) {
        let mut quota = Quota::new(&self.problem.weights[column]);
        self.is_added[column] = true;
        self.added += 1;
        for row in self.rows.iter_mut().filter(|row| row.draft.locked[column]) {
            stock.focus(&row.draft);
            stock.cover(&row.bits, row.draft.cells[column]);
            quota.uses[row.draft.cells[column]] += 1;
            row.lock(&self.bits, column);
        }
        let size = quota.uses.len();
        let mut gains: Box<[u32]> = vec![0; size].into();
        for row in self.rows.iter_mut().filter(|row| !row.draft.locked[column]) {
            stock.focus(&row.draft);
            gains.fill(0);
            stock.gains(&row.bits, &mut gains);
            let first = self.random.below(size);
            while let Some(value) = best_value(&gains, &quota, first) {
                let leeway = Leeway::new(&row.draft.locked, ATTEMPTS);
                if let Verdict::Repaired =
                    self.space.force(&mut row.draft.cells, &[(column, value)], &leeway)
                {
                    stock.cover(&row.bits, value);
                    quota.uses[value] += 1;
                    row.lock(&self.bits, column);
                    break;
                }
                gains[value] = 0;
            }
        }
    }

    /// Puts each combination that is left into the first row with room for it, or into a new row.
    fn lengthen(&mut self, stock: &mut Stock, column: usize) -> Result<(), Error> {
        // The rows with a free cell, by their value of the new column; then those without one.
        let size = self.space.sizes()[column];
        let mut roomy = vec![Vec::new(); size + 1];
        for (index, row) in
            self.rows.iter().enumerate().filter(|(_, row)| row.bit_count < self.added)
        {
            roomy[if row.draft.locked[column] { row.draft.cells[column] } else { size }]
                .push(index);
        }
        let (mut next, mut cells) = (0, Vec::new());
        while stock.take_next(&self.bits, &mut next, &mut cells) {
            if !self.space.allows(&cells)? {
                continue;
            }
            let value = cells[cells.len() - 1].1;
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
            for &(column, _) in &cells {
                if !row.draft.locked[column] {
                    row.lock(&self.bits, column);
                }
            }
            stock.focus(&row.draft);
            stock.cover(&row.bits, value);
            if row.bit_count == self.added {
                roomy[value].remove(place);
            }
        }
        Ok(())
    }

    /// Forces the cells into the first of these rows that takes them, and returns its place.
    fn fit(&mut self, candidates: &[usize], cells: &[(usize, usize)]) -> Option<usize> {
        let rows = self.rows.as_mut_slice();
        let (mut place, mut refusals) = (0, 0);
        while place < candidates.len() {
            let Draft { cells: row, locked } = &mut rows[candidates[place]].draft;
            let mut at = 0;
            while at < cells.len() && (row[cells[at].0] == cells[at].1 || !locked[cells[at].0]) {
                at += 1;
            }
            if at == cells.len() {
                if self.space.force(row, cells, &Leeway::new(locked, ATTEMPTS)) == Verdict::Repaired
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
    fn add_row(&mut self, cells: &[(usize, usize)]) -> Result<usize, Error> {
        let (count, width) = (self.rows.len() + 1 - self.problem.given.len(), self.is_added.len());
        limits::check_rows(count, width, None)?;
        // Shrinking has not been seen to remove two rows in three.
        if let Some(most) = self.problem.max_rows.filter(|&most| count / 3 > most.max(20)) {
            return Err(limits::past_cap("more than ", most, most));
        }
        let draft = Draft::open(self.space.feasible_row(cells)?);
        self.rows.push(Growing { draft, bits: self.bits.blank(), bit_count: 0 });
        Ok(self.rows.len() - 1)
    }

    fn fill_free_cells(mut self) -> Vec<Row> {
        let mut drafts: Vec<Draft> =
            self.rows.drain(self.problem.given.len()..).map(|row| row.draft).collect();
        for (column, weights) in self.problem.weights.iter().enumerate() {
            let live = self.space.live(column).to_vec();
            let mut quota = Quota::new(weights);
            for Draft { cells, locked } in &drafts {
                quota.uses[cells[column]] += locked[column] as u64;
            }
            for Draft { cells, .. } in drafts.iter_mut().filter(|draft| !draft.locked[column]) {
                cells[column] = quota.choose(cells[column], &live, &mut |value| {
                    self.space.accepts(cells, column, value)
                });
                quota.uses[cells[column]] += 1;
            }
        }
        drafts.into_iter().map(|draft| draft.cells.into()).collect()
    }
}

impl Growing {
    #[inline(always)]
    fn lock(&mut self, bits: &Bits, column: usize) {
        self.draft.locked[column] = true;
        bits.set(&mut self.bits, column, self.draft.cells[column]);
        self.bit_count += 1;
    }
}

/// The value that gains most, if any gains. Ties go by quota, and then to the next from `first`.
fn best_value(gains: &[u32], quota: &Quota<'_>, first: usize) -> Option<usize> {
    let (mut best, mut step) = (first, 1);
    while step < gains.len() {
        let value = (first + step) % gains.len();
        if gains[value] > gains[best] || gains[value] == gains[best] && quota.prefers(value, best) {
            best = value;
        }
        step += 1;
    }
    if gains[best] > 0 { Some(best) } else { None }
}
