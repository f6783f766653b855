//! Strength 2: finds the fewest rows whose frames, split as far as need be, hold every parameter.

use std::collections::HashMap;
use std::rc::Rc;

use super::Column;
use super::frame::Frame;
use crate::algebra::gather;
use crate::sort;

/// The columns for `sizes`, which are in descending order, in at most `limit` rows.
pub(super) fn smallest(sizes: &[usize], limit: usize) -> Option<Vec<Column>> {
    let runs = || sizes.chunk_by(|a, b| a == b);
    let waiting: Vec<usize> = runs().map(<[usize]>::len).collect();
    let mut packer = Packer { sizes: runs().map(|run| run[0]).collect(), frames: HashMap::new() };
    let packing = (packer.least_rows(&waiting)..=limit)
        .find_map(|rows| packer.pack(rows, &waiting, Goal::All))?;
    let mut columns = packing.columns();
    sort::by_key(&mut columns, |&(size, _)| size);
    Some(columns.into_iter().map(|(_, column)| column).collect())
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
    /// How many have a size that does not divide their column's levels.
    unbalanced: usize,
    content: Content,
}

enum Content {
    /// One parameter, by the index of its size.
    Parameter(usize),
    /// For each sort of slot in the frame: packings, and how many slots in turn have each.
    Split(Rc<Frame>, [Vec<(Packing, usize)>; 2]),
}

struct Packer {
    /// The distinct sizes, in descending order. A `waiting` list counts the parameters of each.
    sizes: Vec<usize>,
    frames: HashMap<usize, Vec<Rc<Frame>>>,
}

impl Packer {
    /// The product of the two largest sizes, or Rao's bound.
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
        let mut best = Some(single).filter(|single| goal != Goal::All || single.taken == waiting);
        let frames = || Frame::all(levels).into_iter().map(Rc::new).collect();
        for frame in self.frames.entry(levels).or_insert_with(frames).clone() {
            for offered in self.offers(&frame, waiting, goal) {
                if best.as_ref().is_some_and(|best| best.unbalanced == 0 && best.taken == waiting) {
                    return best;
                }
                let rival = self.split(&frame, waiting, offered, goal);
                if rival
                    .as_ref()
                    .is_some_and(|rival| best.as_ref().is_none_or(|best| rival.beats(best)))
                {
                    best = rival;
                }
            }
        }
        best
    }

    /// The largest parameter that fits the slot alone.
    fn single(&self, levels: usize, waiting: &[usize]) -> Option<Packing> {
        let size = (self.first_within(levels)..waiting.len()).find(|&i| waiting[i] > 0)?;
        let mut taken = vec![0; waiting.len()];
        taken[size] = 1;
        let unbalanced = usize::from(!levels.is_multiple_of(self.sizes[size]));
        Some(Packing { levels, taken, unbalanced, content: Content::Parameter(size) })
    }

    fn first_within(&self, levels: usize) -> usize {
        self.sizes.partition_point(|&size| size > levels)
    }

    /// The lists of parameters worth offering to a frame's small slots. One that is held back for
    /// a large slot may keep its balance there, or waste less.
    fn offers(&self, frame: &Frame, waiting: &[usize], goal: Goal) -> Vec<Vec<usize>> {
        let [(small, _), (large, large_slots)] = frame.slots;
        let first = self.first_within(small);
        if goal == Goal::All && large_slots <= 1 && self.least_rows(&waiting[..first]) > large {
            return Vec::new();
        }
        let mut offers = vec![vec![0; waiting.len()]; 3];
        for (i, &size) in self.sizes.iter().enumerate().skip(first) {
            let divides = small.is_multiple_of(size);
            let tiles = divides && size.pow(small.ilog(size)) == small;
            offers[0][i] = if tiles { waiting[i] } else { 0 };
            offers[1][i] = if divides { waiting[i] } else { 0 };
            offers[2][i] = waiting[i];
        }
        offers.dedup();
        offers
    }

    /// Fills a frame, small slots first: they can take the fewest sizes.
    fn split(
        &mut self,
        frame: &Rc<Frame>,
        waiting: &[usize],
        offered: Vec<usize>,
        goal: Goal,
    ) -> Option<Packing> {
        let [small, large] = frame.slots;
        let mut declined = offered.clone();
        let first = self.fill(small, &mut declined, Goal::Most);
        // With its small slots empty, a frame does no more than fewer rows could.
        if first.is_empty() {
            return None;
        }
        let mut left = difference(waiting, &difference(&offered, &declined));
        let second = self.fill(large, &mut left, if large.1 == 1 { goal } else { Goal::Most });
        if goal == Goal::All && left.iter().any(|&count| count > 0) {
            return None;
        }
        let unbalanced = first.iter().chain(&second).map(|(part, n)| part.unbalanced * n).sum();
        let content = Content::Split(Rc::clone(frame), [first, second]);
        Some(Packing { levels: frame.rows, taken: difference(waiting, &left), unbalanced, content })
    }

    /// Packs equal slots, repeating each packing while its parameters last.
    fn fill(
        &mut self,
        (levels, mut slots): (usize, usize),
        waiting: &mut [usize],
        goal: Goal,
    ) -> Vec<(Packing, usize)> {
        let mut parts = Vec::new();
        while slots > 0
            && let Some(packing) = self.pack(levels, waiting, goal)
        {
            let supplies = waiting
                .iter()
                .zip(&packing.taken)
                .filter_map(|(have, need)| have.checked_div(*need));
            let repeats = supplies.fold(slots, usize::min);
            waiting.iter_mut().zip(&packing.taken).for_each(|(have, need)| *have -= need * repeats);
            slots -= repeats;
            parts.push((packing, repeats));
        }
        parts
    }
}

fn difference(counts: &[usize], less: &[usize]) -> Vec<usize> {
    counts.iter().zip(less).map(|(count, less)| count - less).collect()
}

impl Packing {
    fn beats(&self, other: &Self) -> bool {
        (&self.taken, other.unbalanced) > (&other.taken, self.unbalanced)
    }

    /// Each parameter's column, with the index of its size.
    fn columns(&self) -> Vec<(usize, Column)> {
        let (frame, parts) = match &self.content {
            Content::Parameter(size) => {
                return vec![(
                    *size,
                    Column { levels: self.levels, cells: (0..self.levels as u16).collect() },
                )];
            }
            Content::Split(frame, parts) => (frame, parts),
        };
        let counts = parts.each_ref().map(|parts| parts.iter().map(|(_, repeats)| repeats).sum());
        let mut columns = Vec::new();
        for (parts, slots) in parts.iter().zip(frame.columns(counts)) {
            let mut slots = slots.into_iter();
            for (part, repeats) in parts {
                let inner = part.columns();
                for slot in slots.by_ref().take(*repeats) {
                    columns.extend(inner.iter().map(|(size, column)| {
                        (
                            *size,
                            Column { levels: column.levels, cells: gather(&column.cells, &slot) },
                        )
                    }));
                }
            }
        }
        columns
    }
}
