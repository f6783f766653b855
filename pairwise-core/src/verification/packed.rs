//! Rows as bits, side by side in memory, so that the walk reads them in order.
//!
//! The loops index by hand, as iterators are slow at opt-level 0. Most models have one or two words
//! of cells, and those are written out, as setting up a loop would take longer than it does.

use crate::bits;
use crate::cell::Numbering;

/// How many rows are read before the first look at whether the rest can add anything.
pub(super) const FIRST_READ: usize = 32;

/// Each row is `words` words with a bit for each of its cells, and then its index in the suite.
#[derive(Clone, Copy)]
pub(super) struct Packed<'p> {
    pub(super) words: usize,
    pub(super) len: usize,
    pub(super) data: &'p [u64],
}

/// Rows in order of their values in one column.
#[derive(Default)]
pub(super) struct Sorted {
    words: usize,
    data: Vec<u64>,
    /// For each value, how many rows have it or an earlier one.
    ends: Vec<usize>,
}

impl<'p> Packed<'p> {
    #[inline(always)]
    pub(super) fn bits(&self, row: usize) -> &'p [u64] {
        &self.data[row * (self.words + 1)..][..self.words]
    }

    /// The cells that any row holds.
    pub(super) fn union(&self) -> Box<[u64]> {
        let mut union: Box<[u64]> = vec![0; self.words].into();
        let (mut at, mut last) = (0, 0);
        while at < self.data.len() {
            last |= self.data[at + self.words - 1];
            if self.words == 2 {
                union[0] |= self.data[at];
            } else if self.words > 2 {
                bits::add(&mut union, &self.data[at..]);
            }
            at += self.words + 1;
        }
        union[self.words - 1] = last;
        union
    }

    /// For each value of a column, adds to `unions` the rows that hold it, from that column on.
    /// It may stop once each has all of `enough` in the later columns.
    pub(super) fn add_unions(
        &self,
        numbering: &Numbering,
        column: usize,
        enough: Option<&[u64]>,
        unions: &mut [u64],
    ) {
        let (Self { words, data, .. }, first) = (*self, numbering.first[column]);
        let (word, end, mut at) = (first / 64, numbering.first[column + 1], 0);
        let mut stop = if enough.is_some() { FIRST_READ * (words + 1) } else { data.len() };
        loop {
            stop = if stop < data.len() { stop } else { data.len() };
            while at < stop {
                let start = value(data, at, first, end) * words;
                unions[start + word] |= data[at + word];
                if word + 2 == words {
                    unions[start + word + 1] |= data[at + word + 1];
                } else if word + 2 < words {
                    bits::add(&mut unions[start + word..start + words], &data[at + word..]);
                }
                at += words + 1;
            }
            let Some(enough) = enough.filter(|_| stop < data.len()) else { return };
            if (first..end).all(|number| {
                let union = &unions[(number - first) * words..];
                !bits::has(enough, number) || has_all_from(union, enough, end)
            }) {
                return;
            }
            stop *= 2;
        }
    }

    /// A stable counting sort. A row with no value in the column is left out.
    pub(super) fn sort(&self, numbering: &Numbering, column: usize, sorted: &mut Sorted) {
        let (first, end) = (numbering.first[column], numbering.first[column + 1]);
        let (data, stride, mut at) = (self.data, self.words + 1, 0);
        sorted.words = self.words;
        sorted.ends.clear();
        sorted.ends.resize(end - first + 2, 0);
        if sorted.data.len() < data.len() {
            sorted.data.resize(data.len(), 0);
        }
        let (next, to) = (sorted.ends.as_mut_slice(), sorted.data.as_mut_slice());
        while at < data.len() {
            next[value(data, at, first, end) + 1] += 1;
            at += stride;
        }
        at = 1;
        while at < next.len() {
            next[at] += next[at - 1];
            at += 1;
        }
        at = 0;
        while at < data.len() {
            let place = &mut next[value(data, at, first, end)];
            let start = *place * stride;
            *place += 1;
            (to[start], to[start + 1]) = (data[at], data[at + 1]);
            if stride == 3 {
                to[start + 2] = data[at + 2];
            } else if stride > 3 {
                to[start..start + stride].copy_from_slice(&data[at..at + stride]);
            }
            at += stride;
        }
    }
}

impl Sorted {
    pub(super) fn holding(&self, value: usize) -> Packed<'_> {
        let (start, end) = (if value == 0 { 0 } else { self.ends[value - 1] }, self.ends[value]);
        let (words, stride) = (self.words, self.words + 1);
        Packed { words, len: end - start, data: &self.data[start * stride..end * stride] }
    }
}

/// The value of the row at `at`, in the column whose cells are numbered `first..end`. It is the
/// column's size if the row has none.
#[inline(always)]
fn value(data: &[u64], at: usize, first: usize, end: usize) -> usize {
    let (mut word, mut bit) = (data[at + first / 64] >> (first % 64), first);
    while word == 0 {
        bit = bit / 64 * 64 + 64;
        if bit >= end {
            return end - first;
        }
        word = data[at + bit / 64];
    }
    bit += word.trailing_zeros() as usize;
    if bit < end { bit - first } else { end - first }
}

/// Whether `held` has each bit of `wanted` from `first` on.
fn has_all_from(held: &[u64], wanted: &[u64], first: usize) -> bool {
    let (mut word, mut later) = (first / 64, u64::MAX << (first % 64));
    while word < wanted.len() && wanted[word] & later & !held[word] == 0 {
        (word, later) = (word + 1, u64::MAX);
    }
    word >= wanted.len()
}
