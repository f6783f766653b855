//! The rows as bits, with the loss of each of their items.
//!
//! There is no count for each pair, which would take gigabytes on a large model. The rows that hold
//! a pair are the AND of its two items' holders.

use crate::bits::{self, Matrix, ones};
use crate::cell::pair_index;
use crate::constraints::sat::List;
use crate::problem::pairs::{Assignment, NO_ITEM, Pairs};

/// How many other rows' items are ORed together, to rule out most pairs at once.
const ROWS_TO_SIFT: usize = 8;

#[derive(Default)]
pub(super) struct PairArray {
    /// A dropped row keeps its place, so that numbers stay the same.
    pub(super) rows: Vec<Assignment>,
    /// For each row, whether it changed since the suite was last complete.
    pub(super) is_changed: Box<[bool]>,
    /// The items of each row, and the rows of each item.
    items: Matrix,
    pub(super) holders: Matrix,
    holder_counts: Box<[usize]>,
    /// For each item and row, the weight of the item's pairs that only that row holds.
    pub(super) loss: Box<[i32]>,
    /// For each row, the weight of the pairs that it alone holds.
    pub(super) row_loss: Box<[i64]>,
    /// Each pair's weight less one, in a triangle. Most of it is never written, and so takes no memory.
    weights: Box<[u16]>,
    /// The two items of each wanted pair that no row holds.
    pub(super) uncovered: List,
    pub(super) work: u64,
    /// For each item, how many wanted pairs it is in.
    degrees: Box<[u32]>,
    once: Box<[u64]>,
    rare: Box<[u64]>,
}

impl PairArray {
    pub(super) fn new(pairs: &Pairs, rows: Vec<Assignment>) -> Self {
        let (count, wanted) = (pairs.literals.len(), &pairs.wanted);
        let mut array = Self {
            is_changed: vec![false; rows.len()].into(),
            items: Matrix::new(rows.len(), count),
            holders: Matrix::default(),
            holder_counts: vec![0; count].into(),
            loss: vec![0; count * rows.len()].into(),
            row_loss: vec![0; rows.len()].into(),
            weights: vec![0; count * count / 2].into(),
            uncovered: List::default(),
            work: 0,
            degrees: vec![0; count].into(),
            once: vec![0; wanted.words].into(),
            rare: vec![0; wanted.words].into(),
            rows,
        };
        for row in 0..array.rows.len() {
            let (assignment, items, mut item) = (&*array.rows[row], array.items.line_mut(row), 0);
            while item < count {
                items[item / 64] |=
                    (bits::has(assignment, pairs.literals[item] as usize) as u64) << (item % 64);
                item += 1;
            }
        }
        array.holders =
            Matrix::transposing(array.rows.len(), wanted.words, &|row| array.items.line(row));
        for item in 0..count {
            array.degrees[item] = bits::count(wanted.line(item));
            array.holder_counts[item] = bits::count(array.holders.line(item)) as usize;
        }
        array.for_each_sole(pairs, &mut |array, row, first, second| {
            array.charge(row, first, second, 1)
        });
        array
    }

    /// Visits each wanted pair that one row alone holds, with that row first.
    pub(super) fn for_each_sole(
        &mut self,
        pairs: &Pairs,
        visit: &mut dyn FnMut(&mut Self, usize, usize, usize),
    ) {
        for item in 0..pairs.literals.len() {
            // Each pair is met from its harder item, which fewer rows hold.
            self.rare.copy_from_slice(pairs.wanted.line(item));
            self.rare[..item / 64].fill(0);
            self.rare[item / 64] &= u64::MAX << (item % 64);
            self.sift(item, 4 * ROWS_TO_SIFT + self.holders.words);
            for partner in ones(&self.rare.clone()) {
                if let Holders::One(row) = self.holders_of(item, partner) {
                    visit(self, row, item, partner);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn weight(&self, first: usize, second: usize) -> i32 {
        1 + self.weights[pair_index(first, second)] as i32
    }

    /// Takes from each row's score what it would lose with an item.
    #[inline(always)]
    pub(super) fn subtract_losses(&mut self, item: usize, scores: &mut [i32]) {
        let (loss, mut row) = (&self.loss[item * scores.len()..][..scores.len()], 0);
        if 32 * self.holder_counts[item] < scores.len() {
            for row in ones(self.holders.line(item)) {
                scores[row] = scores[row].wrapping_sub(loss[row]);
            }
            self.work += (4 + self.holders.words + 4 * self.holder_counts[item]) as u64;
            return;
        }
        while row < scores.len() {
            scores[row] = scores[row].wrapping_sub(loss[row]);
            row += 1;
        }
        self.work += 4 + scores.len() as u64 / 4;
    }

    /// Raises the weight of the uncovered pair at this place in the list.
    pub(super) fn raise_weight(&mut self, place: usize, by: u16) {
        let (first, second) = (self.uncovered.items[place], self.uncovered.items[place + 1]);
        let weight = &mut self.weights[pair_index(first as usize, second as usize)];
        *weight = weight.saturating_add(by);
    }

    /// Makes each of these literals, which are false in the row, true.
    pub(super) fn change(&mut self, pairs: &Pairs, row: usize, literals: &[u32]) {
        self.is_changed[row] = true;
        for &literal in literals {
            bits::toggle(&mut self.rows[row], literal as usize);
            bits::toggle(&mut self.rows[row], literal as usize ^ 1);
            if pairs.item_of[literal as usize ^ 1] != NO_ITEM {
                self.remove(pairs, row, pairs.item_of[literal as usize ^ 1] as usize);
            }
        }
        for &literal in literals {
            let item = pairs.item_of[literal as usize];
            if item != NO_ITEM {
                self.recount(pairs, row, item as usize, 1);
                self.items.toggle(row, item as usize);
                self.holders.toggle(item as usize, row);
                self.holder_counts[item as usize] += 1;
            }
        }
        let (list, mut at) = (&mut self.uncovered, 0);
        self.work += list.len as u64;
        while at < list.len {
            if self.items.has(row, list.items[at] as usize)
                && self.items.has(row, list.items[at + 1] as usize)
            {
                list.len -= 2;
                (list.items[at], list.items[at + 1]) =
                    (list.items[list.len], list.items[list.len + 1]);
            } else {
                at += 2;
            }
        }
    }

    pub(super) fn drop_row(&mut self, pairs: &Pairs, row: usize) {
        let items = self.items.line(row).to_vec();
        for item in ones(&items) {
            self.remove(pairs, row, item);
        }
    }

    fn remove(&mut self, pairs: &Pairs, row: usize, item: usize) {
        self.items.toggle(row, item);
        self.holders.toggle(item, row);
        self.holder_counts[item] -= 1;
        self.recount(pairs, row, item, -1);
    }

    /// Updates the losses for a row that gains an item, with `sign` 1, or loses it, with -1. The
    /// bits must say that the row lacks it.
    fn recount(&mut self, pairs: &Pairs, row: usize, item: usize, sign: i32) {
        let (wanted, held, mut word) = (pairs.wanted.line(item), self.items.line(row), 0);
        while word < wanted.len() {
            self.rare[word] = wanted[word] & held[word];
            word += 1;
        }
        self.work += 10 + wanted.len() as u64;
        if self.degrees[item] as usize > ROWS_TO_SIFT * wanted.len() {
            self.sift(item, ROWS_TO_SIFT);
        }
        word = 0;
        while word < wanted.len() {
            let mut partners = self.rare[word];
            while partners != 0 {
                let partner = word * 64 + partners.trailing_zeros() as usize;
                partners &= partners - 1;
                match self.holders_of(item, partner) {
                    Holders::Several => {}
                    Holders::One(other) => self.charge(other, item, partner, -sign),
                    Holders::None => {
                        self.charge(row, item, partner, sign);
                        if sign < 0 {
                            self.uncovered.push(item as u32);
                            self.uncovered.push(partner as u32);
                        }
                    }
                }
            }
            word += 1;
        }
    }

    /// Takes out of `rare` the partners that two of the item's first `rows` rows hold.
    fn sift(&mut self, item: usize, rows: usize) {
        let (rare, mut left) = (&mut *self.rare, rows);
        let once = &mut self.once[..rare.len()];
        once.fill(0);
        for other in ones(self.holders.line(item)) {
            let (held, mut word) = (&self.items.line(other)[..rare.len()], 0);
            while word < rare.len() {
                rare[word] &= !(once[word] & held[word]);
                once[word] |= held[word];
                word += 1;
            }
            self.work += rare.len() as u64;
            left -= 1;
            if left == 0 {
                break;
            }
        }
    }

    #[inline(always)]
    fn holders_of(&mut self, first: usize, second: usize) -> Holders {
        let (words, bits) = (self.holders.words, &*self.holders.bits);
        let (mut found, mut word) = (Holders::None, 0);
        while word < words {
            let rows = bits[first * words + word] & bits[second * words + word];
            if rows != 0 {
                if rows & (rows - 1) != 0 || matches!(found, Holders::One(_)) {
                    found = Holders::Several;
                    break;
                }
                found = Holders::One(word * 64 + rows.trailing_zeros() as usize);
            }
            word += 1;
        }
        self.work += 3 + word as u64;
        found
    }

    #[inline(always)]
    fn charge(&mut self, row: usize, first: usize, second: usize, sign: i32) {
        let (weight, rows) = (sign * self.weight(first, second), self.rows.len());
        self.loss[first * rows + row] += weight;
        self.loss[second * rows + row] += weight;
        self.row_loss[row] += weight as i64;
        self.work += 8;
    }
}

/// Which rows hold a pair.
#[derive(Clone, Copy)]
enum Holders {
    None,
    One(usize),
    Several,
}
