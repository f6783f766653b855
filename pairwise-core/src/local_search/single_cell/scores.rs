//! Move scores: what each combination weighs, which are uncovered, and what a change would lose.
//!
//! A cell's *loss* is the weight of the combinations that would become uncovered if it changed:
//! those that include it and that no other row holds. So losses change only when a combination's
//! count of rows passes between 0, 1 and 2, and [`counts`](super::counts) reports just those steps.
//!
//! This is the engine's innermost code. It indexes boxed slices by hand, because iterators and
//! `Vec` indexing cost several calls an item at opt-level 0.

/// A combination's *entry* has its count of rows in the low half, and the XOR of their numbers in
/// the high half. When the count is 1, the high half is therefore the one row that holds it.
pub(super) const COUNT: u32 = 0xFFFF;
pub(super) const MOST_ROWS: usize = COUNT as usize;
/// Weights stop here, so that they never overflow.
const MOST_WEIGHT: i64 = 1 << 30;

// Each needed combination that no row holds has a *record*, with these fields. From `CELLS` up to
// the offset in `END`, it has a column and a value for each cell.
const INDEX: usize = 0;
pub(super) const WEIGHT: usize = 1;
pub(super) const END: usize = 2;
pub(super) const CELLS: usize = 3;

pub(super) struct Scores {
    width: usize,
    pub(super) entries: Box<[u32]>,
    /// Each combination's weight, which is 0 if it is not needed. While it is uncovered its record
    /// has the weight, and this is the bitwise NOT of where the record starts.
    pub(super) weights: Box<[i32]>,
    /// The loss of each cell of each row.
    pub(super) loss: Box<[i64]>,
    /// For each row, the weight of the combinations that it alone holds.
    pub(super) row_loss: Box<[i64]>,
    /// The records end to end, `stride` apart.
    pub(super) records: Box<[u32]>,
    pub(super) records_end: usize,
    pub(super) stride: usize,
    pub(super) work: u64,
    /// The first `strength` of these are the columns of the *current* combination: the one whose
    /// count has just changed.
    pub(super) columns: Box<[usize]>,
    pub(super) strength: usize,
}

impl Scores {
    pub(super) fn new(combinations: usize, rows: usize, width: usize, strength: usize) -> Self {
        Self {
            width,
            entries: vec![0; combinations].into(),
            weights: vec![0; combinations].into(),
            loss: vec![0; rows * width].into(),
            row_loss: vec![0; rows].into(),
            records: Box::default(),
            records_end: 0,
            stride: CELLS + 2 * strength,
            work: 0,
            columns: vec![0; strength].into(),
            strength,
        }
    }

    /// `row` no longer holds the current combination, which is left with one row or none. `cells`
    /// are the row as it was.
    #[inline(always)]
    pub(super) fn released(&mut self, index: usize, row: usize, cells: &[usize]) {
        let (entry, weight) = (self.entries[index], self.weights[index]);
        if entry & COUNT == 1 {
            self.charge((entry >> 16) as usize, weight as i64);
        } else if weight > 0 {
            self.charge(row, -weight as i64);
            self.add_record(index, cells);
        }
    }

    /// `row` now holds the current combination, whose entry `before` had one row or none.
    #[inline(always)]
    pub(super) fn taken(&mut self, index: usize, row: usize, before: u32) {
        if before & COUNT == 1 {
            self.charge((before >> 16) as usize, -self.weights[index] as i64);
        } else if self.weights[index] < 0 {
            self.remove_record(index);
            self.charge(row, self.weights[index] as i64);
        }
    }

    /// Adds to the loss of a row, and of its cells in the current combination's columns.
    #[inline(always)]
    pub(super) fn charge(&mut self, row: usize, weight: i64) {
        self.work += 6;
        self.row_loss[row] += weight;
        let (first, mut at) = (row * self.width, 0);
        while at < self.strength {
            self.loss[first + self.columns[at]] += weight;
            at += 1;
        }
    }

    /// Raises the weight of the uncovered combination whose record starts here.
    pub(super) fn raise_weight(&mut self, record: usize, by: i64) {
        let weight = self.records[record + WEIGHT] as i64 + by;
        self.records[record + WEIGHT] =
            if weight < MOST_WEIGHT { weight } else { MOST_WEIGHT } as u32;
    }

    fn add_record(&mut self, index: usize, cells: &[usize]) {
        let record = self.records_end;
        self.records_end += self.stride;
        if self.records_end > self.records.len() {
            self.records = [&*self.records, &vec![0; self.records_end + 256]].concat().into();
        }
        self.records[record + INDEX] = index as u32;
        self.records[record + WEIGHT] = self.weights[index] as u32;
        self.records[record + END] = (CELLS + 2 * self.strength) as u32;
        self.weights[index] = !(record as i32);
        let mut at = 0;
        while at < self.strength {
            self.records[record + CELLS + 2 * at] = self.columns[at] as u32;
            self.records[record + CELLS + 2 * at + 1] = cells[self.columns[at]] as u32;
            at += 1;
        }
    }

    /// The last record takes the place of the one removed.
    fn remove_record(&mut self, index: usize) {
        let (record, mut field) = (!self.weights[index] as usize, 0);
        let weight = self.records[record + WEIGHT];
        self.records_end -= self.stride;
        while field < self.stride {
            self.records[record + field] = self.records[self.records_end + field];
            field += 1;
        }
        self.weights[self.records[record + INDEX] as usize] = !(record as i32);
        self.weights[index] = weight as i32;
    }
}
