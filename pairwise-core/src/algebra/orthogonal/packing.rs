//! Strength 2: finds the fewest rows whose frames, with slots replaced as often as need be, hold
//! every parameter. See [`frame`](super::frame) for those words.
//!
//! Parameters are counted by size. If the distinct sizes are 5, 3 and 2, the list [1, 0, 4] means
//! one parameter of 5 values and four of 2.

use std::cmp::Reverse;
use std::ops::Range;

use super::Factor;
use super::frame::{Frame, Slots};
use crate::algebra::gather;
use crate::sort;

/// The factors for `sizes`, which are in descending order, in at most `limit` rows.
pub(super) fn smallest(sizes: &[usize], limit: usize) -> Option<Vec<Factor>> {
    let mut packer = Packer { sizes: Vec::new(), frames: Vec::new(), frames_of: Vec::new() };
    let mut waiting: Vec<usize> = Vec::new();
    for &size in sizes {
        if packer.sizes.last() != Some(&size) {
            packer.sizes.push(size);
            waiting.push(0);
        }
        waiting[packer.sizes.len() - 1] += 1;
    }
    for rows in packer.least_rows(&waiting)..=limit {
        if let Some(packing) = packer.pack(rows, &waiting, Goal::All) {
            let mut factors = packer.factors(&packing);
            sort::by_key(&mut factors, |factor| Reverse(factor.size));
            return Some(factors);
        }
    }
    None
}

/// What to put in a slot.
#[derive(Clone, Copy, PartialEq)]
enum Goal {
    /// Every waiting parameter, or nothing.
    All,
    /// As many as fit, largest first.
    Most,
}

/// The parameters in one slot.
struct Packing {
    levels: usize,
    /// How many of each size.
    taken: Vec<usize>,
    /// How many have a size that does not divide their factor's levels.
    unbalanced: usize,
    /// How many slots in turn are packed like this.
    repeats: usize,
    content: Content,
}

enum Content {
    /// One parameter of this size.
    Parameter(usize),
    /// A frame, by its index, with the packings of its small slots and of its large ones.
    Replaced(usize, [Vec<Packing>; 2]),
}

struct Packer {
    /// The distinct sizes, in descending order.
    sizes: Vec<usize>,
    /// The frames listed so far.
    frames: Vec<Frame>,
    /// For each number of rows, the indices of its frames once they are listed.
    frames_of: Vec<Option<Range<usize>>>,
}

impl Packer {
    /// The product of the two largest sizes, or Rao's bound (1947) if that is more.
    fn least_rows(&self, waiting: &[usize]) -> usize {
        let (mut product, mut factors, mut rao) = (1, 0, 1);
        let mut i = 0;
        while i < waiting.len() {
            let mut unused = waiting[i];
            rao += unused * (self.sizes[i] - 1);
            while unused > 0 && factors < 2 {
                (product, factors, unused) = (product * self.sizes[i], factors + 1, unused - 1);
            }
            i += 1;
        }
        rao.max(product)
    }

    /// The best packing of a slot, if any meets the goal and holds a parameter.
    fn pack(&mut self, levels: usize, waiting: &[usize], goal: Goal) -> Option<Packing> {
        if goal == Goal::All && self.least_rows(waiting) > levels {
            return None;
        }
        let single = self.single(levels, waiting)?;
        let mut best =
            if goal == Goal::Most || single.taken == waiting { Some(single) } else { None };
        for frame in self.frames_with(levels) {
            for offered in &self.offers(frame, waiting, goal) {
                if matches!(&best, Some(best) if best.unbalanced == 0 && best.taken == waiting) {
                    return best;
                }
                if let Some(rival) = self.replace(frame, waiting, offered, goal)
                    && !matches!(&best, Some(best) if !rival.beats(best))
                {
                    best = Some(rival);
                }
            }
        }
        best
    }

    /// The indices of the frames of this many rows.
    fn frames_with(&mut self, rows: usize) -> Range<usize> {
        if self.frames_of.len() <= rows {
            self.frames_of.resize(rows + 1, None);
        }
        let listed = self.frames_of[rows].get_or_insert_with(|| {
            let start = self.frames.len();
            Frame::list(rows, &mut self.frames);
            start..self.frames.len()
        });
        listed.clone()
    }

    /// The largest parameter that fits the slot alone.
    fn single(&self, levels: usize, waiting: &[usize]) -> Option<Packing> {
        let mut index = self.first_within(levels);
        while *waiting.get(index)? == 0 {
            index += 1;
        }
        let (size, mut taken) = (self.sizes[index], vec![0; waiting.len()]);
        taken[index] = 1;
        let unbalanced = usize::from(!levels.is_multiple_of(size));
        Some(Packing { levels, taken, unbalanced, repeats: 1, content: Content::Parameter(size) })
    }

    /// The index of the largest size that is at most `levels`.
    fn first_within(&self, levels: usize) -> usize {
        self.sizes.partition_point(|&size| size > levels)
    }

    /// The lists of parameters worth offering to a frame's small slots: those that have the slot's
    /// levels as a power, those that divide them, and all that fit. One that is held back for a
    /// large slot may keep its balance there, or waste less.
    fn offers(&self, frame: usize, waiting: &[usize], goal: Goal) -> Vec<Vec<usize>> {
        let (small, large) = (self.frames[frame].small.levels, self.frames[frame].large);
        let first = self.first_within(small);
        if goal == Goal::All
            && large.count <= 1
            && self.least_rows(&waiting[..first]) > large.levels
        {
            return Vec::new();
        }
        let mut offers = vec![vec![0; waiting.len()]; 3];
        for i in first..waiting.len() {
            let size = self.sizes[i];
            let divides = small.is_multiple_of(size);
            let is_root = divides && size.pow(small.ilog(size)) == small;
            offers[0][i] = if is_root { waiting[i] } else { 0 };
            offers[1][i] = if divides { waiting[i] } else { 0 };
            offers[2][i] = waiting[i];
        }
        offers.dedup();
        offers
    }

    /// Replaces a slot by a frame. Its small slots are filled first, as they take the fewest sizes.
    fn replace(
        &mut self,
        frame: usize,
        waiting: &[usize],
        offered: &[usize],
        goal: Goal,
    ) -> Option<Packing> {
        let Frame { rows: levels, small, large, .. } = self.frames[frame];
        let mut declined = offered.to_vec();
        let first = self.fill(small, &mut declined, Goal::Most);
        // With its small slots empty, a frame does no more than fewer rows could.
        if first.is_empty() {
            return None;
        }
        let mut left = difference(waiting, &difference(offered, &declined));
        let second = self.fill(large, &mut left, if large.count == 1 { goal } else { Goal::Most });
        let taken = difference(waiting, &left);
        if goal == Goal::All && taken != waiting {
            return None;
        }
        let unbalanced =
            first.iter().chain(&second).map(|part| part.unbalanced * part.repeats).sum();
        Some(Packing {
            levels,
            taken,
            unbalanced,
            repeats: 1,
            content: Content::Replaced(frame, [first, second]),
        })
    }

    /// Packs equal slots, repeating each packing while its parameters last.
    fn fill(
        &mut self,
        Slots { levels, count: mut slots }: Slots,
        waiting: &mut [usize],
        goal: Goal,
    ) -> Vec<Packing> {
        let mut parts = Vec::new();
        while slots > 0
            && let Some(packing) = self.pack(levels, waiting, goal)
        {
            let mut repeats = slots;
            for (i, &need) in packing.taken.iter().enumerate() {
                repeats = repeats.min(waiting[i].checked_div(need).unwrap_or(slots));
            }
            for (i, &need) in packing.taken.iter().enumerate() {
                waiting[i] -= need * repeats;
            }
            slots -= repeats;
            parts.push(Packing { repeats, ..packing });
        }
        parts
    }

    /// A factor for each parameter of a packing, with a row for each level of its slot.
    fn factors(&self, packing: &Packing) -> Vec<Factor> {
        let (frame, parts) = match &packing.content {
            Content::Parameter(size) => return vec![Factor::counting(*size, packing.levels)],
            Content::Replaced(frame, parts) => (&self.frames[*frame], parts),
        };
        let used = |parts: &[Packing]| parts.iter().map(|part| part.repeats).sum();
        let mut slots = frame.columns([used(&parts[0]), used(&parts[1])]);
        let mut factors = Vec::new();
        for kind in 0..2 {
            let mut next = 0;
            for part in &parts[kind] {
                let inner = self.factors(part);
                for slot in &mut slots[kind][next..next + part.repeats] {
                    // Taken, so that a wide array is never in memory twice.
                    let slot = std::mem::take(slot);
                    for factor in &inner {
                        factors.push(Factor { cells: gather(&factor.cells, &slot), ..*factor });
                    }
                }
                next += part.repeats;
            }
        }
        factors
    }
}

fn difference(counts: &[usize], less: &[usize]) -> Vec<usize> {
    counts.iter().zip(less).map(|(count, less)| count - less).collect()
}

impl Packing {
    /// Whether it holds more of the largest sizes, or the same with fewer unbalanced.
    fn beats(&self, other: &Self) -> bool {
        self.taken.cmp(&other.taken).then(other.unbalanced.cmp(&self.unbalanced)).is_gt()
    }
}
