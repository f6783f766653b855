//! Local search for one hash family with a cyclic symmetry.
//!
//! The columns come in *runs* of `cycle`. In each block, a run is one point and its images under
//! that block's matrix. Rotating every run by a step then keeps each set of columns independent or
//! dependent, so both the points to choose and the sets to check are `cycle` times fewer. With a
//! cycle of 1 there is no symmetry.
//!
//! A move redraws one run's point. Sets that stay dependent in every block gain weight, as in
//! Morris's breakout method (1993).

use std::ops::Range;

use fastrand::Rng;
use pairwise_core::internal::tables::{Point, for_each_set};

use super::automorphism::{Matrix, Space};

/// The most points that a move tries.
const CANDIDATES: usize = 200;
/// A set's weight before it has been left uncovered.
const FIRST_WEIGHT: u32 = 4;

/// Coordinates that some neighbouring blocks have in common, and that no further block has.
#[derive(Clone)]
struct Segment {
    blocks: Range<usize>,
    axes: Range<usize>,
}

/// The segments of `blocks` from an axis on, each before those that continue it. With strength 4
/// and `shared` = [0, 3], both blocks have axes 0..3, and then each has its own 3..4.
fn segments(shared: &[usize], blocks: Range<usize>, axis: usize, strength: usize) -> Vec<Segment> {
    let end = shared[blocks.start + 1..blocks.end].iter().copied().min().unwrap_or(strength);
    let mut all =
        vec![Segment { blocks: blocks.clone(), axes: axis..end }; usize::from(axis < end)];
    let mut start = blocks.start;
    for next in (blocks.start + 1..=blocks.end).filter(|_| blocks.len() > 1) {
        if next == blocks.end || shared[next] == end {
            all.extend(segments(shared, start..next, end, strength));
            start = next;
        }
    }
    all
}

/// A hash family that may leave some sets of columns uncovered.
#[derive(Clone)]
pub struct Draft {
    matrices: Vec<Matrix>,
    /// For each block, each column's point.
    pub blocks: Vec<Vec<Point>>,
}

pub struct Search {
    pub columns: usize,
    pub cycle: usize,
    segments: Vec<Segment>,
    /// One set of columns from each orbit under rotation, padded with zeros.
    sets: Vec<Point>,
    /// For each run, the sets that have a column in it.
    sets_of_run: Vec<Vec<u32>>,
    /// The best so far, and how many of `sets` it leaves uncovered.
    pub best: Draft,
    pub uncovered: usize,
    /// How many tests of independence it has made, or the like in other work.
    pub work: u64,
}

impl Search {
    /// `shared` has, for each block, how many coordinates it shares with the one before.
    pub fn new(strength: usize, shared: &[usize], columns: usize, cycle: usize) -> Self {
        let (mut sets, mut sets_of_run) = (Vec::new(), vec![Vec::new(); columns / cycle]);
        for_each_set(columns, strength, &mut |set| {
            if is_least_rotation(set, cycle as u8) {
                for run in set.chunk_by(|a, b| a / cycle as u8 == b / cycle as u8) {
                    sets_of_run[usize::from(run[0]) / cycle].push(sets.len() as u32);
                }
                sets.push(std::array::from_fn(|i| set.get(i).copied().unwrap_or(0)));
            }
        });
        let best = Draft {
            matrices: vec![Matrix::default(); shared.len()],
            blocks: vec![vec![Point::default(); columns]; shared.len()],
        };
        let (segments, work) = (segments(shared, 0..shared.len(), 0, strength), sets.len() as u64);
        Self { columns, cycle, segments, sets, sets_of_run, best, uncovered: usize::MAX, work }
    }

    /// Starts a search without symmetry from a narrower hash family.
    pub fn start_from(&mut self, narrower: &Draft) {
        for (block, known) in self.best.blocks.iter_mut().zip(&narrower.blocks) {
            block[..known.len()].copy_from_slice(known);
        }
        self.uncovered = self.sets.len();
    }

    /// Tries other matrices for some blocks, improves the points, and keeps the result unless it is
    /// worse than the best.
    pub fn attempt(&mut self, space: &mut Space, random: &mut Rng) {
        let mut draft = self.best.clone();
        let is_fresh = self.uncovered == usize::MAX || self.cycle > 1 && random.u8(..8) == 0;
        let roots: Vec<&Segment> = self.segments.iter().filter(|s| s.axes.start == 0).collect();
        let chosen = random.usize(..roots.len() * 3 / 2 + 1);
        for (index, root) in roots.into_iter().enumerate() {
            if is_fresh || self.cycle > 1 && index == chosen {
                self.redraw_matrices(&mut draft, root, space, random);
                for run in 0..self.sets_of_run.len() {
                    self.redraw_run(&mut draft, root, run, space, random);
                }
            }
        }
        self.improve(draft, space, random);
    }

    /// The segment and those that continue it.
    fn subtree<'s>(&'s self, top: &'s Segment) -> impl Iterator<Item = &'s Segment> {
        let is_below =
            |s: &&Segment| top.blocks.contains(&s.blocks.start) && s.axes.start >= top.axes.start;
        self.segments.iter().filter(is_below)
    }

    fn redraw_matrices(
        &self,
        draft: &mut Draft,
        root: &Segment,
        space: &mut Space,
        random: &mut Rng,
    ) {
        loop {
            let period = (self.cycle, random.u8(1..space.order as u8));
            let is_drawn = self.subtree(root).all(|Segment { blocks, axes }| {
                let mut drawn = Matrix::default();
                let is_drawn = space.draw(&mut drawn, axes.clone(), period, random);
                for matrix in &mut draft.matrices[blocks.clone()] {
                    matrix[axes.clone()].copy_from_slice(&drawn[axes.clone()]);
                }
                is_drawn
            });
            if is_drawn {
                return;
            }
        }
    }

    /// Gives a run random coordinates in a segment's subtree.
    fn redraw_run(
        &self,
        draft: &mut Draft,
        top: &Segment,
        run: usize,
        space: &Space,
        random: &mut Rng,
    ) {
        let first = run * self.cycle;
        for Segment { blocks, axes } in self.subtree(top) {
            for axis in axes.clone() {
                let cell = random.u8(..space.order as u8);
                draft.blocks[blocks.clone()].iter_mut().for_each(|block| block[first][axis] = cell);
            }
        }
        for block in top.blocks.clone() {
            for column in first + 1..first + self.cycle {
                draft.blocks[block][column] =
                    space.apply(&draft.matrices[block], &draft.blocks[block][column - 1]);
            }
        }
    }

    /// A bit for each of these blocks in which the set is independent.
    #[inline]
    fn covering_blocks(&self, draft: &Draft, blocks: Range<usize>, set: u32, space: &Space) -> u16 {
        let set = &self.sets[set as usize][..space.dimension];
        let bit = |b: usize| u16::from(space.arithmetic.is_independent(&draft.blocks[b], set)) << b;
        blocks.map(bit).sum()
    }

    /// Makes moves until every set is covered, or many moves in a row set no record.
    fn improve(&mut self, mut draft: Draft, space: &Space, random: &mut Rng) {
        let (all, count) = (0..draft.blocks.len(), self.sets.len() as u32);
        let mut covering: Vec<u16> =
            (0..count).map(|set| self.covering_blocks(&draft, all.clone(), set, space)).collect();
        let mut uncovered: Vec<u32> = (0..count).filter(|&s| covering[s as usize] == 0).collect();
        let mut weights = vec![FIRST_WEIGHT; self.sets.len()];
        self.work += u64::from(count) * all.len() as u64;
        let (mut fewest, mut stalled, mut at_risk) = (usize::MAX, 0, Vec::new());
        let round = self.segments.len() * self.sets_of_run.len();
        loop {
            if uncovered.len() < fewest {
                (fewest, stalled) = (uncovered.len(), 0);
            }
            if uncovered.len() <= self.uncovered {
                self.uncovered = uncovered.len();
                self.best.clone_from(&draft);
            }
            // Only matrices that come near the best so far deserve a long search.
            let is_promising = self.sets_of_run.len() > 1 && fewest <= self.uncovered * 3 / 2 + 1;
            if uncovered.is_empty() || stalled > round * if is_promising { 10 } else { 1 } {
                return;
            }
            stalled += 1;
            let target = uncovered[random.usize(..uncovered.len())];
            let column = self.sets[target as usize][random.usize(..space.dimension)];
            let run = usize::from(column) / self.cycle;
            let segment = self.segments[random.usize(..self.segments.len())].clone();
            let others = !segment.blocks.clone().map(|block| 1 << block).sum::<u16>();
            at_risk.clear();
            let relies = |&&set: &&u32| covering[set as usize] & others == 0;
            at_risk.extend(
                self.sets_of_run[run].iter().filter(relies).map(|&s| (s, weights[s as usize])),
            );
            let is_uncovered = |&&(set, _): &&(u32, u32)| covering[set as usize] == 0;
            let cost = at_risk.iter().filter(is_uncovered).map(|&(_, weight)| weight).sum();
            self.work += self.sets_of_run[run].len() as u64 / 16;
            let candidate = Move { segment: &segment, run, target, cost };
            if !self.make(&candidate, &mut draft, &at_risk, space, random) {
                uncovered.iter().for_each(|&set| weights[set as usize] += 1);
                continue;
            }
            for &set in &self.sets_of_run[run] {
                let before = covering[set as usize];
                let after = before & others
                    | self.covering_blocks(&draft, segment.blocks.clone(), set, space);
                covering[set as usize] = after;
                if before != 0 && after == 0 {
                    uncovered.push(set);
                }
            }
            uncovered.retain(|&set| covering[set as usize] == 0);
            self.work += (self.sets_of_run[run].len() * segment.blocks.len()) as u64;
        }
    }

    /// Makes the cheapest of some random moves, if any costs no more than standing still.
    /// `at_risk` has the run's sets that no other block covers, with their weights.
    fn make(
        &mut self,
        &Move { segment, run, target, cost }: &Move<'_>,
        draft: &mut Draft,
        at_risk: &[(u32, u32)],
        space: &Space,
        random: &mut Rng,
    ) -> bool {
        let columns = run * self.cycle..(run + 1) * self.cycle;
        let copy_run = |draft: &Draft| -> Vec<Vec<Point>> {
            let blocks = &draft.blocks[segment.blocks.clone()];
            blocks.iter().map(|block| block[columns.clone()].to_vec()).collect()
        };
        let (mut kept, mut bound) = (copy_run(draft), cost + 1);
        let coordinates: usize = self.subtree(segment).map(|segment| segment.axes.len()).sum();
        for _ in 0..space.order.saturating_pow(coordinates as u32).min(CANDIDATES) {
            self.redraw_run(draft, segment, run, space, random);
            let is_covered = |set: u32| {
                let set = &self.sets[set as usize][..space.dimension];
                let blocks = &draft.blocks[segment.blocks.clone()];
                blocks.iter().any(|block| space.arithmetic.is_independent(block, set))
            };
            let (mut total, mut tested) = (if is_covered(target) { 0 } else { bound }, 0);
            while total < bound && tested < at_risk.len() {
                total += if is_covered(at_risk[tested].0) { 0 } else { at_risk[tested].1 };
                tested += 1;
            }
            self.work += (1 + tested + self.cycle * segment.blocks.len()) as u64;
            if total < bound {
                (kept, bound) = (copy_run(draft), total);
            }
        }
        for (block, kept) in draft.blocks[segment.blocks.clone()].iter_mut().zip(kept) {
            block[columns.clone()].copy_from_slice(&kept);
        }
        bound <= cost
    }
}

/// A redrawing of one run in one segment's subtree, which must cover the set `target`.
struct Move<'s> {
    segment: &'s Segment,
    run: usize,
    target: u32,
    /// The weight of the run's uncovered sets before the move.
    cost: u32,
}

/// Whether no rotation of the runs takes an ascending set of columns to an earlier set.
fn is_least_rotation(set: &[u8], cycle: u8) -> bool {
    let rotated_is_earlier = |steps: u8| {
        let back = |c: u8| if c % cycle < steps { c + (cycle - steps) } else { c - steps };
        let mut rotated: Vec<u8> = set.iter().map(|&column| back(column)).collect();
        rotated.sort_unstable();
        rotated.as_slice() < set
    };
    let mut in_first_run = set[1..].iter().take_while(|&&column| column - set[0] < cycle);
    set[0].is_multiple_of(cycle) && !in_first_run.any(|&column| rotated_is_earlier(column - set[0]))
}
