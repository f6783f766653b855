//! Tries to prove the best suite minimal, from the pairs that the search finds hardest.
//!
//! It shares no state with the search and is not charged to its budget, so the rows are the same
//! without it. The attribute therefore does not compile it.

mod conflicts;
mod exact;

use std::ops::Range;

use conflicts::Pair;

use super::array::PairArray;
use super::moves::Mover;
use crate::bits::ones;
use crate::constraints::sat::{Lit, Sat};
use crate::constraints::{Solver, TooHard};
use crate::problem::pairs::Pairs;
use crate::random::Random;
use crate::{bits, sort};

/// The most pairs to look for a clique among. Their conflicts take a bit for every two.
const MOST_CANDIDATES: usize = 30_000;
/// An exact proof is hopeless with more rows than this that the clique leaves free, or with more
/// pairs and variables in all the rows.
const MOST_FREE_ROWS: usize = 3;
const LARGEST_EXACT: usize = 50_000;
/// An exact proof waits for this many cliques, by which time the suite has settled.
const CLIQUES_BEFORE_EXACT: usize = 4;

pub(super) struct Proof {
    sat: Sat,
    random: Random,
    /// The largest clique so far, and how many were sought.
    clique: Vec<Pair>,
    tries: usize,
    /// The size of the last suite that an exact proof failed for.
    unproved: usize,
}

impl Proof {
    pub(super) fn new(solver: &Solver) -> Self {
        let (sat, random) = (solver.clauses().0, Random::new(0));
        Self { sat, random, clique: Vec::new(), tries: 0, unproved: 0 }
    }

    /// A lower bound, from about this much work. The best suite has this many `rows`.
    pub(super) fn seek(
        &mut self,
        mover: &mut Mover,
        rows: usize,
        work: u64,
    ) -> Result<usize, TooHard> {
        // A clique that is far too small would stay so.
        if rows > MOST_CANDIDATES / 3 || rows > 20 && self.tries > 0 && self.clique.len() < rows / 2
        {
            return Ok(self.clique.len());
        }
        self.tries += 1;
        let most = (work.isqrt() as usize).max(4 * rows).min(MOST_CANDIDATES);
        let mut lists = hard_pairs(&mover.pairs, &mut mover.array);
        // The last clique goes first, so that the search goes on from it.
        for &pair in &self.clique {
            let [first, second] =
                pair.map(|literal| mover.pairs.item_of[literal.0 as usize] as usize);
            let holders = &mover.array.holders;
            let row = bits::first_common(holders.line(first), holders.line(second));
            lists[row.unwrap_or(mover.array.rows.len())].insert(0, pair);
        }
        let (candidates, ranges) = fair_share(lists, most);
        let found = conflicts::clique(&mut self.sat, &candidates, &ranges, work, &mut self.random)?;
        if found.len() > self.clique.len() {
            self.clique = found;
        }
        Ok(if self.is_exactly_minimal(mover, rows) { rows } else { self.clique.len() })
    }

    fn is_exactly_minimal(&mut self, Mover { pairs, array, .. }: &Mover, rows: usize) -> bool {
        if self.clique.len() == rows || self.tries < CLIQUES_BEFORE_EXACT || self.unproved == rows {
            return false;
        }
        self.unproved = rows;
        let size = bits::count(&pairs.wanted.bits) as usize / 2 + self.sat.trail.variables();
        if rows - self.clique.len() > MOST_FREE_ROWS.min(rows / 3) || rows * size > LARGEST_EXACT {
            return false;
        }
        let mut keys = Vec::new();
        for item in 0..pairs.literals.len() {
            let partners = ones(pairs.wanted.line(item)).take_while(|&partner| partner < item);
            keys.extend(partners.map(|partner| key(array, item, partner)));
        }
        exact::are_too_few(rows - 1, &self.sat.trail, &hardest_first(pairs, keys), &self.clique)
    }
}

/// About `most` pairs from the fronts of some lists, and the range of them that each list gave.
fn fair_share(mut lists: Vec<Vec<Pair>>, mut most: usize) -> (Vec<Pair>, Vec<Range<usize>>) {
    let (mut taken, mut ranges) = (Vec::new(), Vec::new());
    sort::by_key(&mut lists, Vec::len);
    for (index, list) in lists.iter().enumerate() {
        let count = list.len().min(most.div_ceil(lists.len() - index));
        ranges.push(taken.len()..taken.len() + count);
        taken.extend_from_slice(&list[..count]);
        most -= count;
    }
    (taken, ranges)
}

/// For each row, the pairs that it alone holds, and last those that no row holds. A clique as large
/// as the suite has no others.
fn hard_pairs(pairs: &Pairs, array: &mut PairArray) -> Vec<Vec<Pair>> {
    let mut keys = vec![Vec::new(); array.rows.len() + 1];
    array.for_each_sole(pairs, &mut |array, row, first, second| {
        keys[row].push(key(array, first, second));
    });
    for &[first, second] in array.uncovered.as_slice().as_chunks().0 {
        keys[array.rows.len()].push(key(array, first as usize, second as usize));
    }
    keys.into_iter().map(|keys| hardest_first(pairs, keys)).collect()
}

/// The bitwise NOT of a pair's weight, then its earlier item, then its later one.
fn key(array: &PairArray, first: usize, second: usize) -> u64 {
    let items = (first.min(second) as u64) << 20 | first.max(second) as u64;
    !(array.weight(first, second) as u64) << 40 | items
}

fn hardest_first(pairs: &Pairs, mut keys: Vec<u64>) -> Vec<Pair> {
    sort::words(&mut keys);
    let literal = |item: u64| Lit(pairs.literals[(item % (1 << 20)) as usize]);
    keys.into_iter().map(|key| [literal(key >> 20), literal(key)]).collect()
}
