//! Lists the minimal combinations that are in a failing row and in no passing row.
//!
//! A passing row *clears* each combination that it holds. A *candidate* is a combination that some
//! failing row holds and no row clears, while each smaller part of it is cleared. The search goes
//! depth first over the values in failing rows, and intersects their sets of rows as it goes.
//!
//! A set of rows is a bitset in 64-bit words. The failing rows come first, and the passing rows start
//! at the next whole word. With 3 failing rows, bit 2 is the last of them and bit 64 is the first
//! passing row.

use std::collections::HashMap;

use crate::bits;
use crate::{Combination, Diagnostic, Error, Kind, Model, Row, sort};

/// How many bitset words the search for one size may read, which takes a few tenths of a second.
const STEPS_FOR_A_SIZE: usize = 300_000_000;
/// How many words the items' bitsets may fill, which is 512 MiB.
const MOST_WORDS_INDEXED: usize = 1 << 26;
/// How many words the candidates' bitsets may fill.
const MOST_WORDS_KEPT: usize = 1_000_000;

pub(super) struct Candidate {
    pub(super) cells: Combination,
    /// The failing rows that hold it, as bits.
    pub(super) failing: Vec<u64>,
}

impl Candidate {
    pub(super) fn count(&self) -> u32 {
        bits::count(&self.failing)
    }

    pub(super) fn has(&self, row: usize) -> bool {
        bits::has(&self.failing, row)
    }
}

/// A value that some failing row holds.
struct Item {
    cell: (usize, usize),
    is_invalid: bool,
    /// The failing rows that hold it and then the passing ones, as bits.
    rows: Vec<u64>,
}

pub(super) struct Search {
    pub(super) found: Vec<Candidate>,
    /// Invalid values come first. A row with one clears only the combinations that include it, so
    /// a combination's first item tells whether such rows count.
    items: Vec<Item>,
    /// Every failing row, and the passing rows that hold no invalid value.
    ordinary: Vec<u64>,
    /// The word at which the passing rows start in a set of rows.
    split: usize,
    steps_left: usize,
    was_cut_short: bool,
}

impl Search {
    pub(super) fn new(model: &Model, failing: &[&Row], passing: &[&Row]) -> Result<Self, Error> {
        let is_invalid = |(p, v): (usize, usize)| model.parameters[p].values[v].is_invalid;
        let split = failing.len().div_ceil(64);
        let mut ordinary = vec![0; split + passing.len().div_ceil(64)];
        let mut holders: HashMap<(usize, usize), Vec<u64>> = HashMap::new();
        for (at, row) in (0..).zip(failing).chain((split * 64..).zip(passing)) {
            let (word, bit, cells) = (at / 64, 1 << (at % 64), row.iter().copied().enumerate());
            if word < split || !cells.clone().any(is_invalid) {
                ordinary[word] |= bit;
            }
            for cell in cells {
                if word < split {
                    holders.entry(cell).or_insert_with(|| vec![0; ordinary.len()]);
                }
                holders.entry(cell).and_modify(|rows| rows[word] |= bit);
            }
            if holders.len() * ordinary.len() > MOST_WORDS_INDEXED {
                let message = "there are too many rows and values to search";
                return Err(Diagnostic::new(Kind::Limit, message).into());
            }
        }
        let item = |(cell, rows)| Item { cell, is_invalid: is_invalid(cell), rows };
        let mut items: Vec<Item> = holders.into_iter().map(item).collect();
        sort::by_key(&mut items, |item| (!item.is_invalid, item.cell));
        Ok(Self { found: Vec::new(), items, ordinary, split, steps_left: 0, was_cut_short: false })
    }

    pub(super) fn is_whole(&self) -> bool {
        !self.was_cut_short
    }

    /// Adds the candidates of one size, or with `only_common` those that are in every failing row.
    pub(super) fn find(&mut self, size: usize, only_common: bool) {
        let is_common =
            |&item: &usize| self.items[item].rows[..self.split] == self.ordinary[..self.split];
        let (common, all): (Vec<usize>, Vec<usize>) =
            ((0..self.items.len()).filter(is_common).collect(), (0..self.items.len()).collect());
        // Those in every failing row explain the most, so they are found before the steps can run out.
        self.find_among(&common, size, true);
        if !only_common && common.len() < all.len() {
            self.find_among(&all, size, false);
        }
    }

    fn find_among(&mut self, items: &[usize], size: usize, keeps_common: bool) {
        self.steps_left = STEPS_FOR_A_SIZE;
        let mut query = Query { size, keeps_common, chosen: Vec::new() };
        self.was_cut_short |= self.extend(&mut query, items, &[]).is_none();
    }

    /// Tries each of `items` as the next cell of the query's combination. `rows` are those that hold
    /// its cells so far. Returns `None` when the steps run out.
    fn extend(&mut self, query: &mut Query, items: &[usize], rows: &[u64]) -> Option<()> {
        let split = self.split;
        let mut both = Vec::with_capacity(self.ordinary.len());
        for (at, &item) in items.iter().enumerate() {
            self.steps_left = self.steps_left.checked_sub(self.ordinary.len() + 8)?;
            both.clear();
            if query.chosen.is_empty() {
                both.extend(self.holders(&[item]));
            } else {
                both.extend(rows.iter().zip(&self.items[item].rows).map(|(a, b)| a & b));
                // If no failing row is left there is no candidate. If the same passing rows are
                // left, the combination would be as suspect without this item.
                if is_empty(&both[..split]) || both[split..] == rows[split..] {
                    continue;
                }
            }
            query.chosen.push(item);
            match (query.chosen.len() == query.size, is_empty(&both[split..])) {
                (true, true) => self.keep_if_minimal(query, &both[..split])?,
                (false, false) => self.extend(query, &items[at + 1..], &both)?,
                _ => {}
            }
            query.chosen.pop();
        }
        Some(())
    }

    fn keep_if_minimal(&mut self, query: &Query, failing: &[u64]) -> Option<()> {
        let chosen = &query.chosen;
        let cost = chosen.len() * (chosen.len() * self.ordinary.len() + 40);
        self.steps_left = self.steps_left.checked_sub(cost)?;
        let is_cleared_without = |left_out: usize| {
            let rest = [&chosen[..left_out], &chosen[left_out + 1..]].concat();
            self.holders(&rest).skip(self.split).any(|word| word != 0)
        };
        let is_common = *failing == self.ordinary[..self.split];
        if is_common != query.keeps_common || !(0..chosen.len() - 1).all(is_cleared_without) {
            return Some(());
        }
        let mut cells: Combination = chosen.iter().map(|&item| self.items[item].cell).collect();
        cells.sort_unstable();
        self.found.push(Candidate { cells, failing: failing.to_vec() });
        (self.found.len() * (self.split + 4) < MOST_WORDS_KEPT).then_some(())
    }

    /// The failing rows that hold some items, and the passing rows that clear them.
    fn holders(&self, items: &[usize]) -> impl Iterator<Item = u64> {
        let has_invalid = self.items[items[0]].is_invalid;
        self.ordinary.iter().enumerate().map(move |(word, &ordinary)| {
            let start = if has_invalid { u64::MAX } else { ordinary };
            items.iter().fold(start, |rows, &item| rows & self.items[item].rows[word])
        })
    }
}

/// One search, for the candidates of one size.
struct Query {
    size: usize,
    /// Whether to keep the candidates that are in every failing row, or the others.
    keeps_common: bool,
    /// The indices of the items in the combination so far.
    chosen: Vec<usize>,
}

pub(super) fn is_empty(rows: &[u64]) -> bool {
    rows.iter().all(|&word| word == 0)
}
