//! How many rows hold each combination, kept up to date as cells change.
//!
//! Within a layer, a combination's index is a sum of one *term* for each of its cells, so the
//! combinations that share all but their first cell lie side by side.
//!
//! These are the engine's innermost loops. They index boxed slices by hand and never allocate,
//! because iterators and `Vec` indexing cost several calls an item at opt-level 0.

use crate::layer::Layer;

/// An entry has the count in its low half, and the XOR of the rows' numbers in its high half: the
/// row itself, when the count is 1.
const COUNT: u32 = 0xFFFF;
pub(super) const MOST_ROWS: usize = COUNT as usize;
/// Weights stop here, so that they never overflow.
const MOST_WEIGHT: u32 = 1 << 30;

/// The fields of a hole, which is a combination that no row holds. A column and a value follow for
/// each of its cells.
const INDEX: usize = 0;
pub(super) const WEIGHT: usize = 1;
pub(super) const END: usize = 2;
pub(super) const CELLS: usize = 3;

pub(super) struct Tally {
    sheets: Box<[Sheet]>,
    pub(super) books: Books,
}

pub(super) struct Books {
    width: usize,
    entries: Box<[u32]>,
    /// For a hole, where it is in `holes`. For any other combination, its weight less 1, so that
    /// the table starts as untouched zeroes.
    weights: Box<[i32]>,
    /// For each cell, the weight of the combinations that only it helps to hold.
    pub(super) loss: Box<[u64]>,
    /// The same for each row.
    pub(super) row_loss: Box<[u64]>,
    pub(super) holes: Box<[u32]>,
    pub(super) holes_end: usize,
    pub(super) stride: usize,
    pub(super) work: u64,
    /// The columns of the combination in hand, and how many there are.
    columns: Box<[usize]>,
    strength: usize,
}

/// One layer's share of the entries.
struct Sheet {
    strength: usize,
    columns: Box<[usize]>,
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
    /// `cells` has the rows end to end. What none of them holds is not a hole.
    pub(super) fn new(layers: &[Layer], sizes: &[usize], cells: &[usize]) -> Self {
        let (width, mut total) = (sizes.len(), 0);
        let sheet = |layer| {
            let sheet = Sheet::new(layer, sizes, total, cells);
            total += sheet.len();
            sheet
        };
        let sheets: Box<[Sheet]> = layers.iter().map(sheet).collect();
        let strength = layers.iter().map(|layer| layer.strength).max().unwrap_or(0);
        let mut books = Books {
            width,
            entries: vec![0; total].into(),
            weights: vec![0; total].into(),
            loss: vec![0; cells.len()].into(),
            row_loss: vec![0; cells.len() / width].into(),
            holes: Box::default(),
            holes_end: 0,
            stride: CELLS + 2 * strength,
            work: 0,
            columns: vec![0; strength].into(),
            strength,
        };
        for sheet in &sheets {
            books.strength = sheet.strength;
            for row in 0..cells.len() / width {
                sheet.sweep(
                    &mut books,
                    row,
                    None,
                    sheet.strength,
                    sheet.columns.len(),
                    sheet.start,
                );
            }
            sheet.visit_sole(
                &mut books,
                sheet.strength,
                sheet.columns.len(),
                sheet.start,
                &mut |books, row| books.charge(row, 1),
            );
        }
        Self { sheets, books }
    }

    /// Visits the row and the columns of each combination that one row alone holds.
    pub(super) fn for_each_sole(&mut self, visit: &mut dyn FnMut(usize, &[usize])) {
        for sheet in &self.sheets {
            let visit = &mut |books: &mut Books, row| visit(row, &books.columns[..sheet.strength]);
            sheet.visit_sole(
                &mut self.books,
                sheet.strength,
                sheet.columns.len(),
                sheet.start,
                visit,
            );
        }
    }

    /// Stops counting a row, whose `cells` these are.
    pub(super) fn remove(&mut self, row: usize, cells: &[usize]) {
        for sheet in &self.sheets {
            self.books.strength = sheet.strength;
            sheet.sweep(
                &mut self.books,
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
                self.books.strength = sheet.strength;
                self.books.columns[sheet.strength - 1] = column;
                let change = Change { row, cells, position, old_value: cells[column], new_value };
                sheet.above(
                    &mut self.books,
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
    fn new(layer: &Layer, sizes: &[usize], start: usize, cells: &[usize]) -> Self {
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
        books: &mut Books,
        row: usize,
        withdrawn: Option<&[usize]>,
        place: usize,
        limit: usize,
        base: usize,
    ) {
        let (terms, start, tag) = (&*self.terms, self.terms_start(row, place), (row as u32) << 16);
        let mut at = place - 1;
        books.work += limit as u64;
        if let (1, None) = (place, withdrawn) {
            let entries = &mut *books.entries;
            while at < limit {
                let index = base + terms[start + at] as usize;
                entries[index] = (entries[index] + 1) ^ tag;
                at += 1;
            }
        }
        while at < limit {
            let index = base + terms[start + at] as usize;
            books.columns[place - 1] = self.columns[at];
            if let (1, Some(cells)) = (place, withdrawn) {
                books.entries[index] = (books.entries[index] - 1) ^ tag;
                if books.entries[index] & COUNT < 2 {
                    books.released(index, row, cells);
                }
            } else {
                self.sweep(books, row, withdrawn, place - 1, at, index);
            }
            at += 1;
        }
    }

    /// Takes in hand each combination that one row alone holds, and visits that row.
    fn visit_sole(
        &self,
        books: &mut Books,
        place: usize,
        limit: usize,
        base: usize,
        visit: &mut impl FnMut(&mut Books, usize),
    ) {
        let (before, mut at) = (&*self.before[place], place - 1);
        while at < limit {
            books.columns[place - 1] = self.columns[at];
            let (mut index, end, step) =
                (base + before[at], base + before[at + 1], self.before[place - 1][at]);
            while index < end {
                if place > 1 {
                    self.visit_sole(books, place - 1, at, index, visit);
                } else if books.entries[index] & COUNT == 1 {
                    visit(books, (books.entries[index] >> 16) as usize);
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
        books: &mut Books,
        change: &Change<'_>,
        place: usize,
        limit: usize,
        base: usize,
    ) {
        let own = change.position;
        let (old, new) =
            (self.term(place, own, change.old_value), self.term(place, own, change.new_value));
        self.below(books, change, place - 1, own, base + old, base + new);
        if place == 2 {
            let (old, new) =
                (self.term(1, own, change.old_value), self.term(1, own, change.new_value));
            self.shift(books, change, 2, (own + 1, limit), base + old, base + new);
        } else if place > 2 {
            let (start, mut at) = (self.terms_start(change.row, place), own + 1);
            while at < limit {
                books.columns[place - 2] = self.columns[at];
                self.above(books, change, place - 1, at, base + self.terms[start + at] as usize);
                at += 1;
            }
        }
    }

    /// The same, once the changed cell has its place.
    fn below(
        &self,
        books: &mut Books,
        change: &Change<'_>,
        place: usize,
        limit: usize,
        old: usize,
        new: usize,
    ) {
        match place {
            0 => books.shift_one(change, old, new),
            1 => self.shift(books, change, 1, (0, limit), old, new),
            _ => {
                let (start, mut at) = (self.terms_start(change.row, place), place - 1);
                while at < limit {
                    let term = self.terms[start + at] as usize;
                    books.columns[place - 1] = self.columns[at];
                    self.below(books, change, place - 1, at, old + term, new + term);
                    at += 1;
                }
            }
        }
    }

    /// Moves the row from an old combination to a new one for each position of the last open cell.
    fn shift(
        &self,
        books: &mut Books,
        change: &Change<'_>,
        place: usize,
        (from, to): (usize, usize),
        old: usize,
        new: usize,
    ) {
        let (terms, start) = (&*self.terms, self.terms_start(change.row, place));
        let (tag, end) = ((change.row as u32) << 16, start + to);
        let mut at = start + from;
        books.work += (2 * (to - from) + 8) as u64;
        while at < end {
            let term = terms[at] as usize;
            let (left, joined) = (old + term, new + term);
            let (after, before) = ((books.entries[left] - 1) ^ tag, books.entries[joined]);
            books.entries[left] = after;
            books.entries[joined] = (before + 1) ^ tag;
            if after & (COUNT - 1) == 0 {
                books.columns[0] = self.columns[at - start];
                books.released(left, change.row, change.cells);
            }
            if before & (COUNT - 1) == 0 {
                books.columns[0] = self.columns[at - start];
                books.taken(joined, change.row, before);
            }
            at += 1;
        }
    }
}

impl Books {
    fn shift_one(&mut self, change: &Change<'_>, left: usize, joined: usize) {
        let (tag, before) = ((change.row as u32) << 16, self.entries[joined]);
        self.entries[left] = (self.entries[left] - 1) ^ tag;
        self.entries[joined] = (before + 1) ^ tag;
        if self.entries[left] & COUNT < 2 {
            self.released(left, change.row, change.cells);
        }
        if before & COUNT < 2 {
            self.taken(joined, change.row, before);
        }
    }

    /// A row let go of the combination in hand, which at most one row now holds.
    fn released(&mut self, index: usize, row: usize, cells: &[usize]) {
        let (entry, weight) = (self.entries[index], self.weights[index] + 1);
        if entry & COUNT == 1 {
            return self.charge((entry >> 16) as usize, weight as i64);
        }
        if weight == 0 {
            return;
        }
        self.charge(row, -(weight as i64));
        let hole = self.holes_end;
        self.holes_end += self.stride;
        if self.holes_end > self.holes.len() {
            self.holes = [&*self.holes, &vec![0; self.holes_end + 256]].concat().into();
        }
        self.weights[index] = (hole / self.stride) as i32;
        self.holes[hole + INDEX] = index as u32;
        self.holes[hole + WEIGHT] = weight as u32;
        self.holes[hole + END] = (CELLS + 2 * self.strength) as u32;
        let mut at = 0;
        while at < self.strength {
            self.holes[hole + CELLS + 2 * at] = self.columns[at] as u32;
            self.holes[hole + CELLS + 2 * at + 1] = cells[self.columns[at]] as u32;
            at += 1;
        }
    }

    /// A row took up the combination in hand, which at most one row held `before`.
    fn taken(&mut self, index: usize, row: usize, before: u32) {
        if before & COUNT == 1 {
            return self.charge((before >> 16) as usize, -(self.weights[index] as i64 + 1));
        }
        let hole = (self.weights[index] & i32::MAX) as u64 * self.stride as u64;
        if hole >= self.holes_end as u64 || self.holes[hole as usize + INDEX] as usize != index {
            // The complete suite did without it, so it weighs nothing. It may well be infeasible,
            // as a row is not valid between the changes that force a hole into it.
            self.weights[index] = -1;
            return;
        }
        let (hole, mut field) = (hole as usize, 0);
        let weight = self.holes[hole + WEIGHT];
        self.holes_end -= self.stride;
        while field < self.stride {
            self.holes[hole + field] = self.holes[self.holes_end + field];
            field += 1;
        }
        self.weights[self.holes[hole + INDEX] as usize] = (hole / self.stride) as i32;
        self.weights[index] = weight as i32 - 1;
        self.charge(row, weight as i64);
    }

    /// Adds to what a row, and its cells in the combination in hand, stand to lose.
    #[inline(always)]
    fn charge(&mut self, row: usize, weight: i64) {
        self.work += 6;
        self.row_loss[row] = (self.row_loss[row] as i64 + weight) as u64;
        let (first, mut at) = (row * self.width, 0);
        while at < self.strength {
            let loss = &mut self.loss[first + self.columns[at]];
            *loss = (*loss as i64 + weight) as u64;
            at += 1;
        }
    }

    /// Makes every hole count for more.
    pub(super) fn raise_weights(&mut self) {
        let mut at = WEIGHT;
        while at < self.holes_end {
            self.holes[at] += (self.holes[at] < MOST_WEIGHT) as u32;
            at += self.stride;
        }
    }
}
