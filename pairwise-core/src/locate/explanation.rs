//! Chooses the few small suspects that are between them in every failing row: a weighted set cover.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::search::{Candidate, is_empty};
use crate::bits;
use crate::sort;

/// Failures that need more causes than this have no pattern worth showing.
const MOST_CAUSES: usize = 8;
/// How many bitset words the search may read in improving on the greedy choice.
const MOST_STEPS: usize = 50_000_000;

pub(super) struct Explanation {
    /// Indices of candidates.
    pub(super) chosen: Vec<usize>,
    /// The sum of [`cost_of_size`] over them, or `usize::MAX` if some failing row is left over.
    pub(super) cost: usize,
    /// Whether it accounts for every failing row.
    pub(super) is_whole: bool,
}

/// How unlikely a cause of this many values is. Each value counts 1 and the cause itself counts 1, so
/// one pair (3) is a simpler explanation than two single values (4).
pub(super) fn cost_of_size(size: usize) -> usize {
    size + 1
}

/// The cheapest explanation that can be found of `failing` rows. `candidates` are in order of size.
pub(super) fn simplest(candidates: &[Candidate], failing: usize) -> Explanation {
    let mut seen = HashSet::new();
    let mut distinct: Vec<usize> =
        (0..candidates.len()).filter(|&index| seen.insert(&candidates[index].failing)).collect();
    sort::by_key(&mut distinct, |&index| Reverse(candidates[index].count()));
    let mut all = vec![0; failing.div_ceil(64)];
    bits::fill(&mut all, failing);
    let best = greedy(candidates, &distinct, all.clone());
    if !best.is_whole {
        return best;
    }
    let mut cover = SetCover { candidates, distinct, best, steps_left: MOST_STEPS };
    // Few causes first: the steps may run out, and that is where a simpler explanation would be.
    for causes in 1..=cover.best.chosen.len() + 1 {
        cover.improve(&all, &mut Vec::new(), 0, causes);
    }
    cover.best
}

/// Keeps taking the candidate that explains the most of the `open` failing rows for its cost.
fn greedy(candidates: &[Candidate], distinct: &[usize], mut open: Vec<u64>) -> Explanation {
    let (mut chosen, mut cost) = (Vec::new(), 0);
    while chosen.len() < MOST_CAUSES {
        let worth = |index: usize| {
            let candidate = &candidates[index];
            let rows = candidate.failing.iter().zip(&open).map(|(a, b)| (a & b).count_ones());
            // Every cost from 2 to 7 divides 420, so the ratio is exact.
            420 * rows.sum::<u32>() as usize / cost_of_size(candidate.cells.len())
        };
        let next = distinct.iter().copied().min_by_key(|&index| Reverse(worth(index)));
        let Some(next) = next.filter(|&index| worth(index) > 0) else { break };
        open = without(&open, &candidates[next]);
        cost += cost_of_size(candidates[next].cells.len());
        chosen.push(next);
    }
    let is_whole = is_empty(&open);
    Explanation { chosen, cost: if is_whole { cost } else { usize::MAX }, is_whole }
}

/// A branch-and-bound search for a cheaper explanation. Some cause must be in the first failing row
/// that is still unexplained, so it branches on the candidates in that row.
struct SetCover<'c> {
    candidates: &'c [Candidate],
    /// The smallest candidate for each set of failing rows, those in the most rows first.
    distinct: Vec<usize>,
    best: Explanation,
    steps_left: usize,
}

impl SetCover<'_> {
    fn improve(&mut self, open: &[u64], chosen: &mut Vec<usize>, cost: usize, causes: usize) {
        let Some(row) = bits::first(open) else {
            self.best = Explanation { chosen: chosen.clone(), cost, is_whole: true };
            return;
        };
        for at in 0..if chosen.len() < causes { self.distinct.len() } else { 0 } {
            let Some(left) = self.steps_left.checked_sub(open.len() + 4) else { return };
            self.steps_left = left;
            let candidate = &self.candidates[self.distinct[at]];
            let cost = cost + cost_of_size(candidate.cells.len());
            if cost < self.best.cost && candidate.has(row) {
                chosen.push(self.distinct[at]);
                self.improve(&without(open, candidate), chosen, cost, causes);
                chosen.pop();
            }
        }
    }
}

fn without(rows: &[u64], candidate: &Candidate) -> Vec<u64> {
    rows.iter().zip(&candidate.failing).map(|(rows, held)| rows & !held).collect()
}
