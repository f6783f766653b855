//! Finds a large clique of pairs, where unit propagation shows which two fit no row together.
//!
//! A clique has at most one pair of any row. So a step takes a row that has none, and adds the
//! pair of it that evicts least. A row weighs more the longer it stays out, as in the local search.

use std::ops::Range;

use crate::bits::{self, Matrix, ones};
use crate::constraints::TooHard;
use crate::constraints::sat::{Lit, Sat};
use crate::random::Random;

/// A pair that is evicted stays out for up to this many steps.
const LONGEST_TABU: usize = 4;

/// Past this many implied literals, following each to its conflicts takes too long.
const MOST_IMPLIED: u32 = 400;

pub(super) type Pair = [Lit; 2];

/// The largest clique that about this much work finds, with at most one pair from each of the
/// `rows`. Each row is a range of `pairs`, which are feasible. Its first is tried first.
pub(super) fn clique(
    sat: &mut Sat,
    pairs: &[Pair],
    rows: &[Range<usize>],
    work: u64,
    random: &mut Random,
) -> Result<Vec<Pair>, TooHard> {
    let mut graph = Graph::new(sat, pairs)?;
    let mut row_of = vec![0; pairs.len()];
    for (row, range) in rows.iter().enumerate() {
        row_of[range.clone()].fill(row);
    }
    let mut out: Vec<usize> = (0..rows.len()).filter(|&row| !rows[row].is_empty()).collect();
    let (mut weights, mut fewest_out) = (vec![1; rows.len()], out.len());
    // For each pair, the weight of the members that it could share a row with.
    let mut evicts: Box<[i64]> = vec![0; pairs.len()].into();
    let mut free_from = vec![0; pairs.len()];
    let mut members = vec![0; graph.compatible.words];
    let (mut largest, mut step) = (members.clone(), 0);
    // The first pass over the rows is not charged, as a tall suite would leave nothing for the rest.
    let (free_steps, mut end) = (4 * out.len(), u64::MAX);
    while !out.is_empty() && graph.work < end {
        if step == free_steps {
            end = graph.work + work;
        }
        let place = random.below(out.len());
        let (row, range) = (out[place], rows[out[place]].clone());
        let first = if weights[row] == 1 { 0 } else { random.below(range.len()) };
        let mut new = None;
        step += 1;
        graph.work += 30 + 3 * range.len() as u64;
        for pair in (range.start + first..range.end).chain(range.start..range.start + first) {
            if free_from[pair] <= step && new.is_none_or(|best| evicts[pair] < evicts[best]) {
                new = Some(pair);
            }
        }
        let Some(new) = new.filter(|&new| evicts[new] <= weights[row]) else {
            weights[row] += 1 + new.map_or(0, |new| (evicts[new] - weights[row]) / 4);
            continue;
        };
        out.swap_remove(place);
        graph.find_compatible(new);
        let mut rivals = members.clone();
        bits::keep(&mut rivals, graph.compatible.line(new));
        for old in ones(&rivals) {
            if graph.find_deeper_conflict(new, old)? {
                evicts[new] -= weights[row_of[old]];
                continue;
            }
            bits::toggle(&mut members, old);
            graph.charge(old, -weights[row_of[old]], &mut evicts);
            out.push(row_of[old]);
            weights[row_of[old]] += 1;
            free_from[old] = step + 2 + random.below(LONGEST_TABU);
        }
        bits::toggle(&mut members, new);
        graph.charge(new, weights[row], &mut evicts);
        if out.len() < fewest_out {
            fewest_out = out.len();
            largest.copy_from_slice(&members);
        }
    }
    Ok(ones(&largest).map(|member| pairs[member]).collect())
}

/// Which pairs might share a row, worked out for each pair when it is first needed.
struct Graph<'g> {
    sat: &'g mut Sat,
    pairs: &'g [Pair],
    /// The literals that each pair implies, and the pairs that imply each literal.
    implied: Matrix,
    impliers: Matrix,
    /// The literals that any pair implies.
    is_implied: Vec<u64>,
    compatible: Matrix,
    /// The pairs whose line of `compatible` is filled in.
    is_known: Vec<bool>,
    work: u64,
}

impl<'g> Graph<'g> {
    fn new(sat: &'g mut Sat, pairs: &'g [Pair]) -> Result<Self, TooHard> {
        let (literals, count, start) = (2 * sat.trail.variables(), pairs.len(), sat.trail.work);
        let mut implied = Matrix::new(count, literals);
        let mut is_implied = vec![0; implied.words];
        for (index, pair) in pairs.iter().enumerate() {
            sat.assume(pair)?;
            for &literal in sat.trail.implied() {
                implied.toggle(index, literal as usize);
            }
            bits::add(&mut is_implied, implied.line(index));
        }
        let impliers = Matrix::transposing(count, implied.words, &|pair| implied.line(pair));
        let (compatible, work) = (Matrix::new(count, count), sat.trail.work - start);
        Ok(Self {
            sat,
            pairs,
            implied,
            impliers,
            is_implied,
            compatible,
            is_known: vec![false; count],
            work,
        })
    }

    /// Finds the pairs that imply the opposite of nothing that this one implies.
    fn find_compatible(&mut self, pair: usize) {
        if std::mem::replace(&mut self.is_known[pair], true) {
            return;
        }
        let line = self.compatible.line_mut(pair);
        bits::fill(line, self.pairs.len());
        let implied = self.implied.line(pair);
        if bits::count(implied) > MOST_IMPLIED {
            // Nearly every conflict also shows between a pair's own literals and what the other implies.
            for (other, [first, second]) in self.pairs.iter().enumerate() {
                let clashes = bits::has(implied, first.0 as usize ^ 1)
                    | bits::has(implied, second.0 as usize ^ 1);
                line[other / 64] &= !(u64::from(clashes) << (other % 64));
            }
            for literal in self.pairs[pair] {
                bits::remove(line, self.impliers.line(literal.0 as usize ^ 1));
            }
            self.work += 2 * self.pairs.len() as u64;
            return;
        }
        for literal in ones(implied) {
            if bits::has(&self.is_implied, literal ^ 1) {
                bits::remove(line, self.impliers.line(literal ^ 1));
                self.work += 4 + line.len() as u64 / 2;
            }
        }
    }

    /// Propagating two pairs together shows more conflicts, but is too dear to do for every two.
    fn find_deeper_conflict(&mut self, first: usize, second: usize) -> Result<bool, TooHard> {
        let before = self.sat.trail.work;
        let fit = self.sat.assume(&[self.pairs[first], self.pairs[second]].concat())?;
        self.work += 50 + 2 * (self.sat.trail.work - before);
        if !fit {
            self.compatible.clear(first, second);
            self.compatible.clear(second, first);
        }
        Ok(!fit)
    }

    /// Adds a member's weight to each pair that would evict it.
    fn charge(&mut self, member: usize, weight: i64, evicts: &mut [i64]) {
        self.work += self.compatible.words as u64;
        for other in ones(self.compatible.line(member)) {
            evicts[other] += weight;
            self.work += 2;
        }
    }
}
