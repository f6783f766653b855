//! What the search knows of each combination: who holds it, what it weighs, and what each cell
//! stands to lose.
//!
//! This is the engine's innermost code. It indexes boxed slices by hand, because iterators and
//! `Vec` indexing cost several calls an item at opt-level 0.

/// An entry has its count of rows in the low half, and the XOR of their numbers in the high half:
/// the row itself, when the count is 1.
pub(super) const COUNT: u32 = 0xFFFF;
pub(super) const MOST_ROWS: usize = COUNT as usize;
/// Weights stop here, so that they never overflow.
const MOST_WEIGHT: i64 = 1 << 30;

// The fields of a *hole*, which is a needed combination that no row holds. A column and a value
// follow for each of its cells, up to its `END`.
const INDEX: usize = 0;
pub(super) const WEIGHT: usize = 1;
pub(super) const END: usize = 2;
pub(super) const CELLS: usize = 3;

pub(super) struct Ledger {
    width: usize,
    pub(super) entries: Box<[u32]>,
    /// Each combination's weight, which is 0 if it is not needed. For a hole, the complement of
    /// where it starts instead.
    pub(super) weights: Box<[i32]>,
    /// For each cell, the weight of the combinations that it is in and that only its row holds.
    pub(super) loss: Box<[i64]>,
    /// The same for each row.
    pub(super) row_loss: Box<[i64]>,
    /// The holes end to end, `stride` apart.
    pub(super) holes: Box<[u32]>,
    pub(super) holes_end: usize,
    pub(super) stride: usize,
    pub(super) work: u64,
    /// The first `strength` of these are the columns of the combination in hand.
    pub(super) columns: Box<[usize]>,
    pub(super) strength: usize,
}

impl Ledger {
    pub(super) fn new(combinations: usize, rows: usize, width: usize, strength: usize) -> Self {
        Self {
            width,
            entries: vec![0; combinations].into(),
            weights: vec![0; combinations].into(),
            loss: vec![0; rows * width].into(),
            row_loss: vec![0; rows].into(),
            holes: Box::default(),
            holes_end: 0,
            stride: CELLS + 2 * strength,
            work: 0,
            columns: vec![0; strength].into(),
            strength,
        }
    }

    /// A row, whose `cells` these were, let go of the combination in hand. At most one holds it now.
    #[inline(always)]
    pub(super) fn released(&mut self, index: usize, row: usize, cells: &[usize]) {
        let (entry, weight) = (self.entries[index], self.weights[index]);
        if entry & COUNT == 1 {
            self.charge((entry >> 16) as usize, weight as i64);
        } else if weight > 0 {
            self.charge(row, -weight as i64);
            self.open_hole(index, cells);
        }
    }

    /// A row took up the combination in hand. At most one held it `before`.
    #[inline(always)]
    pub(super) fn taken(&mut self, index: usize, row: usize, before: u32) {
        if before & COUNT == 1 {
            self.charge((before >> 16) as usize, -self.weights[index] as i64);
        } else if self.weights[index] < 0 {
            self.close_hole(index);
            self.charge(row, self.weights[index] as i64);
        }
    }

    /// Adds to what a row, and its cells in the combination in hand, stand to lose.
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

    /// Makes the hole that starts here count for more.
    pub(super) fn raise_weight(&mut self, hole: usize, by: i64) {
        let weight = self.holes[hole + WEIGHT] as i64 + by;
        self.holes[hole + WEIGHT] = if weight < MOST_WEIGHT { weight } else { MOST_WEIGHT } as u32;
    }

    fn open_hole(&mut self, index: usize, cells: &[usize]) {
        let hole = self.holes_end;
        self.holes_end += self.stride;
        if self.holes_end > self.holes.len() {
            self.holes = [&*self.holes, &vec![0; self.holes_end + 256]].concat().into();
        }
        self.holes[hole + INDEX] = index as u32;
        self.holes[hole + WEIGHT] = self.weights[index] as u32;
        self.holes[hole + END] = (CELLS + 2 * self.strength) as u32;
        self.weights[index] = !(hole as i32);
        let mut at = 0;
        while at < self.strength {
            self.holes[hole + CELLS + 2 * at] = self.columns[at] as u32;
            self.holes[hole + CELLS + 2 * at + 1] = cells[self.columns[at]] as u32;
            at += 1;
        }
    }

    fn close_hole(&mut self, index: usize) {
        let (hole, mut field) = (!self.weights[index] as usize, 0);
        let weight = self.holes[hole + WEIGHT];
        self.holes_end -= self.stride;
        while field < self.stride {
            self.holes[hole + field] = self.holes[self.holes_end + field];
            field += 1;
        }
        self.weights[self.holes[hole + INDEX] as usize] = !(hole as i32);
        self.weights[index] = weight as i32;
    }
}
