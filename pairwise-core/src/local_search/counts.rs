//! How many rows hold each combination, kept up to date as cells change.
//!
//! Within a layer, a combination's index is a sum of one *term* for each of its cells, so the
//! combinations that share all but their first cell lie side by side.
//!
//! These are the engine's innermost loops. They index boxed slices by hand and never allocate,
//! because iterators and `Vec` indexing cost several calls an item at opt-level 0.

use super::scores::{COUNT, Ledger};
use crate::constraints::Space;
use crate::problem::relation::Layer;

/// The starting weight of a combination whose columns leave no row to spare. Weight falls with the
/// square of the room to spare, so the search settles the tight columns first.
const TIGHTEST_WEIGHT: u64 = 50;

pub(super) struct Tally {
    sheets: Box<[Sheet]>,
    pub(super) ledger: Ledger,
}

/// One layer's share of the entries.
struct Sheet {
    strength: usize,
    columns: Box<[usize]>,
    live_sizes: Box<[usize]>,
    /// Each column's position in `columns`, or `usize::MAX`.
    position: Box<[usize]>,
    start: usize,
    /// For each `n` up to the strength and each position, how many combinations of `n` cells lie
    /// wholly before it.
    before: Box<[Box<[usize]>]>,
    /// For each row, for each place in a combination, the term of the row's cell at each position.
    terms: Box<[u32]>,
}

/// One cell's change, as it passes over a sheet.
struct Change<'c> {
    row: usize,
    cells: &'c [usize],
    position: usize,
    old_value: usize,
    new_value: usize,
}

impl Tally {
    /// `cells` has the rows of a complete suite, end to end. What none of them holds is not needed.
    pub(super) fn new(layers: &[Layer], space: &Space, cells: &[usize]) -> Self {
        let (width, mut total) = (space.sizes().len(), 0);
        let sheet = |layer| {
            let sheet = Sheet::new(layer, space, total, cells);
            total += sheet.len();
            sheet
        };
        let sheets: Box<[Sheet]> = layers.iter().map(sheet).collect();
        let strength = layers.iter().map(|layer| layer.strength).max().unwrap_or(0);
        let rows = cells.len() / width;
        let mut ledger = Ledger::new(total, rows, width, strength);
        let weight =
            |cases: u64| 1 + (TIGHTEST_WEIGHT * cases * cases / (rows as u64).pow(2)) as i32;
        let weights: Box<[i32]> = (0..=rows as u64).map(weight).collect();
        for sheet in &sheets {
            let (strength, count) = (sheet.strength, sheet.columns.len());
            ledger.strength = strength;
            for row in 0..rows {
                sheet.sweep(&mut ledger, row, None, strength, count, sheet.start);
            }
            sheet.visit(
                &mut ledger,
                strength,
                count,
                sheet.start,
                1,
                &mut |ledger, index, cases| {
                    let (entry, weight) =
                        (ledger.entries[index], weights[if cases < rows { cases } else { rows }]);
                    ledger.weights[index] = if entry == 0 { 0 } else { weight };
                    if entry & COUNT == 1 {
                        ledger.charge((entry >> 16) as usize, weight as i64);
                    }
                },
            );
        }
        ledger.work += total as u64;
        Self { sheets, ledger }
    }

    /// Visits the row and the columns of each combination that one row alone holds.
    pub(super) fn for_each_sole(&mut self, visit: &mut dyn FnMut(usize, &[usize])) {
        for sheet in &self.sheets {
            let (strength, count) = (sheet.strength, sheet.columns.len());
            sheet.visit(
                &mut self.ledger,
                strength,
                count,
                sheet.start,
                1,
                &mut |ledger, index, _| {
                    if ledger.entries[index] & COUNT == 1 {
                        visit((ledger.entries[index] >> 16) as usize, &ledger.columns[..strength]);
                    }
                },
            );
        }
    }

    /// Stops counting a row, whose `cells` these are.
    pub(super) fn remove(&mut self, row: usize, cells: &[usize]) {
        for sheet in &self.sheets {
            self.ledger.strength = sheet.strength;
            sheet.sweep(
                &mut self.ledger,
                row,
                Some(cells),
                sheet.strength,
                sheet.columns.len(),
                sheet.start,
            );
        }
    }

    /// Counts a new value for one cell of a row. `cells` is the row as it was.
    pub(super) fn change(&mut self, row: usize, cells: &[usize], column: usize, new_value: usize) {
        let mut at = 0;
        while at < self.sheets.len() {
            let sheet = &mut self.sheets[at];
            let position = sheet.position[column];
            if position != usize::MAX {
                self.ledger.strength = sheet.strength;
                self.ledger.columns[sheet.strength - 1] = column;
                let change = Change { row, cells, position, old_value: cells[column], new_value };
                sheet.above(
                    &mut self.ledger,
                    &change,
                    sheet.strength,
                    sheet.columns.len(),
                    sheet.start,
                );
                sheet.set_terms(row, position, new_value);
            }
            at += 1;
        }
    }
}

impl Sheet {
    fn new(layer: &Layer, space: &Space, start: usize, cells: &[usize]) -> Self {
        let sizes = space.sizes();
        let (strength, count) = (layer.strength, layer.columns.len());
        let mut before = vec![vec![0; count + 1].into_boxed_slice(); strength + 1];
        before[0].fill(1);
        let mut position = vec![usize::MAX; sizes.len()];
        for (at, &column) in layer.columns.iter().enumerate() {
            position[column] = at;
            for n in 1..=strength {
                before[n][at + 1] = before[n][at] + sizes[column] * before[n - 1][at];
            }
        }
        let mut sheet = Self {
            strength,
            columns: layer.columns.as_slice().into(),
            position: position.into(),
            live_sizes: layer.columns.iter().map(|&column| space.live(column).len()).collect(),
            start,
            before: before.into(),
            terms: vec![0; cells.len() / sizes.len() * strength * count].into(),
        };
        for (row, cells) in cells.chunks(sizes.len()).enumerate() {
            let mut position = 0;
            while position < count {
                sheet.set_terms(row, position, cells[sheet.columns[position]]);
                position += 1;
            }
        }
        sheet
    }

    fn len(&self) -> usize {
        self.before[self.strength][self.columns.len()]
    }

    /// The term of a cell that is the `place`th of its combination, counting from 1.
    #[inline(always)]
    fn term(&self, place: usize, position: usize, value: usize) -> usize {
        self.before[place][position] + value * self.before[place - 1][position]
    }

    #[inline(always)]
    fn terms_start(&self, row: usize, place: usize) -> usize {
        (row * self.strength + place - 1) * self.columns.len()
    }

    fn set_terms(&mut self, row: usize, position: usize, value: usize) {
        let mut place = 1;
        while place <= self.strength {
            self.terms[self.terms_start(row, place) + position] =
                self.term(place, position, value) as u32;
            place += 1;
        }
    }

    /// Counts a row, or withdraws it if given its cells, for each way to choose the first `place`
    /// cells before `limit`. Counting does not keep the losses.
    fn sweep(
        &self,
        ledger: &mut Ledger,
        row: usize,
        withdrawn: Option<&[usize]>,
        place: usize,
        limit: usize,
        base: usize,
    ) {
        let (terms, start, tag) = (&*self.terms, self.terms_start(row, place), (row as u32) << 16);
        let mut at = place - 1;
        ledger.work += limit as u64;
        if let (1, None) = (place, withdrawn) {
            let entries = &mut *ledger.entries;
            while at < limit {
                let index = base + terms[start + at] as usize;
                entries[index] = (entries[index] + 1) ^ tag;
                at += 1;
            }
        }
        while at < limit {
            let index = base + terms[start + at] as usize;
            ledger.columns[place - 1] = self.columns[at];
            if let (1, Some(cells)) = (place, withdrawn) {
                ledger.entries[index] = (ledger.entries[index] - 1) ^ tag;
                if ledger.entries[index] & COUNT < 2 {
                    ledger.released(index, row, cells);
                }
            } else {
                self.sweep(ledger, row, withdrawn, place - 1, at, index);
            }
            at += 1;
        }
    }

    /// Takes in hand each way to choose the first `place` cells before `limit`. It visits each
    /// combination's index, and the number of `cases` that its columns have.
    fn visit(
        &self,
        ledger: &mut Ledger,
        place: usize,
        limit: usize,
        base: usize,
        cases: usize,
        visit: &mut impl FnMut(&mut Ledger, usize, usize),
    ) {
        let (before, mut at) = (&*self.before[place], place - 1);
        while at < limit {
            ledger.columns[place - 1] = self.columns[at];
            let (mut index, end) = (base + before[at], base + before[at + 1]);
            let (step, cases) = (self.before[place - 1][at], cases * self.live_sizes[at]);
            while index < end {
                if place > 1 {
                    self.visit(ledger, place - 1, at, index, cases, visit);
                } else {
                    visit(ledger, index, cases);
                }
                index += step;
            }
            at += 1;
        }
    }

    /// Applies a change for each way to choose the first `place` cells before `limit`, the changed
    /// cell among them.
    fn above(
        &self,
        ledger: &mut Ledger,
        change: &Change<'_>,
        place: usize,
        limit: usize,
        base: usize,
    ) {
        let own = change.position;
        let (old, new) =
            (self.term(place, own, change.old_value), self.term(place, own, change.new_value));
        self.below(ledger, change, place - 1, own, base + old, base + new);
        if place == 2 {
            let (old, new) =
                (self.term(1, own, change.old_value), self.term(1, own, change.new_value));
            self.shift(ledger, change, 2, (own + 1, limit), base + old, base + new);
        } else if place > 2 {
            let (start, mut at) = (self.terms_start(change.row, place), own + 1);
            while at < limit {
                ledger.columns[place - 2] = self.columns[at];
                self.above(ledger, change, place - 1, at, base + self.terms[start + at] as usize);
                at += 1;
            }
        }
    }

    /// The same, once the changed cell has its place.
    fn below(
        &self,
        ledger: &mut Ledger,
        change: &Change<'_>,
        place: usize,
        limit: usize,
        old: usize,
        new: usize,
    ) {
        match place {
            0 => shift_one(ledger, change, old, new),
            1 => self.shift(ledger, change, 1, (0, limit), old, new),
            _ => {
                let (start, mut at) = (self.terms_start(change.row, place), place - 1);
                while at < limit {
                    let term = self.terms[start + at] as usize;
                    ledger.columns[place - 1] = self.columns[at];
                    self.below(ledger, change, place - 1, at, old + term, new + term);
                    at += 1;
                }
            }
        }
    }

    /// Moves the row from an old combination to a new one for each position of the last open cell.
    fn shift(
        &self,
        ledger: &mut Ledger,
        change: &Change<'_>,
        place: usize,
        (from, to): (usize, usize),
        old: usize,
        new: usize,
    ) {
        let (terms, start) = (&*self.terms, self.terms_start(change.row, place));
        let (tag, end) = ((change.row as u32) << 16, start + to);
        let mut at = start + from;
        ledger.work += (2 * (to - from) + 8) as u64;
        while at < end {
            let term = terms[at] as usize;
            let (left, joined) = (old + term, new + term);
            let (after, before) = ((ledger.entries[left] - 1) ^ tag, ledger.entries[joined]);
            ledger.entries[left] = after;
            ledger.entries[joined] = (before + 1) ^ tag;
            if after & (COUNT - 1) == 0 {
                ledger.columns[0] = self.columns[at - start];
                ledger.released(left, change.row, change.cells);
            }
            if before & (COUNT - 1) == 0 {
                ledger.columns[0] = self.columns[at - start];
                ledger.taken(joined, change.row, before);
            }
            at += 1;
        }
    }
}

/// Like [`Sheet::shift`], for combinations of one cell.
fn shift_one(ledger: &mut Ledger, change: &Change<'_>, left: usize, joined: usize) {
    let (tag, before) = ((change.row as u32) << 16, ledger.entries[joined]);
    ledger.entries[left] = (ledger.entries[left] - 1) ^ tag;
    ledger.entries[joined] = (before + 1) ^ tag;
    if ledger.entries[left] & COUNT < 2 {
        ledger.released(left, change.row, change.cells);
    }
    if before & COUNT < 2 {
        ledger.taken(joined, change.row, before);
    }
}
