//! Each row's *gain*: how many combinations it holds that no row taken so far does.
//!
//! A large model's are counted on a sample of its sets of columns, which orders rows about as well
//! and costs little beside generating them. Loops index by hand, as tests run them at opt-level 0.

use crate::problem::relation;
use crate::random::Random;
use crate::{Model, Strength, Suite};

/// The most sets of columns to count, for each relation.
const MOST_SETS: usize = 200;
/// A tall suite counts fewer, so that rows times sets stay near this.
const MOST_LINKS: usize = 1 << 14;
/// In place of a link, where a row has nothing to gain from a set.
const HELD: u32 = u32::MAX;

pub(super) struct Gains {
    pub(super) of_row: Box<[u32]>,
    /// For each set and row, the next row with the same values in that set. The links form rings.
    links: Box<[u32]>,
}

impl Gains {
    pub(super) fn new(model: &Model, suite: &Suite, random: &mut Random) -> Self {
        let (rows, count) = (suite.rows.as_slice(), suite.rows.len());
        let (mut links, mut columns) = (Vec::new(), vec![Vec::new(); model.parameters.len()]);
        // A row with an invalid value earns only the combinations that include it.
        let mut invalid = Vec::new();
        for (column, value) in model.invalid_values() {
            (0..count)
                .filter(|&r| rows[r][column] == value)
                .for_each(|r| invalid.push((r, column)));
        }
        let (mut sets, mut unearned) = (0, vec![0; count]);
        // A row's *key* numbers its combination in a set. Two combinations share one only where
        // constraints rule out nearly all of the set's.
        let (keys, spare_key) = (&mut *vec![0; count], (2 * count).max(256).next_power_of_two());
        let rings = &mut *vec![0; spare_key + 1];
        for_each_set(model, suite, random, &mut |set| {
            keys.fill(0);
            for &column in set {
                if columns[column].is_empty() {
                    columns[column] = Vec::from_fn(count, |row| rows[row][column] as u32);
                }
                let size = model.parameters[column].values.len() as u32;
                extend_keys(keys, &columns[column], size, spare_key as u32 - 1);
            }
            let idle = || invalid.iter().filter(|(_, column)| !set.contains(column));
            idle().for_each(|&(row, _)| keys[row] = spare_key as u32);
            let start = links.len();
            links.resize(start + count, HELD);
            link(keys, &mut links[start..], rings, start);
            for &(row, _) in idle() {
                (links[start + row], unearned[row]) = (HELD, unearned[row] + 1);
            }
            sets += 1;
        });
        Self { of_row: Vec::from_fn(count, |row| sets - unearned[row]).into(), links: links.into() }
    }

    /// Takes what a row holds out of every row's gain.
    pub(super) fn hold(&mut self, row: usize) {
        let (gains, links, mut start) = (&mut *self.of_row, &mut *self.links, 0);
        while gains[row] > 0 {
            let mut holder = row;
            while links[start + holder] != HELD {
                let next = links[start + holder] as usize;
                links[start + holder] = HELD;
                gains[holder] -= 1;
                holder = next;
            }
            start += gains.len();
        }
    }
}

fn extend_keys(keys: &mut [u32], values: &[u32], size: u32, mask: u32) {
    let (values, mut row) = (&values[..keys.len()], 0);
    while row < keys.len() {
        keys[row] = (keys[row] as u64 * size as u64 + values[row] as u64) as u32 & mask;
        row += 1;
    }
}

/// Joins the rows of each key in a ring. `rings` has each key's first row, plus `start + 1`, so
/// what earlier sets left there needs no clearing.
fn link(keys: &[u32], links: &mut [u32], rings: &mut [usize], start: usize) {
    let (links, mut row) = (&mut links[..keys.len()], 0);
    while row < keys.len() {
        let ring = &mut rings[keys[row] as usize];
        if *ring <= start {
            *ring = start + 1 + row;
        }
        let first = *ring - start - 1;
        links[row] = links[first];
        links[first] = row as u32;
        row += 1;
    }
}

/// Visits the sets of columns whose combinations count: all that the suite covers, or a sample.
fn for_each_set(
    model: &Model,
    suite: &Suite,
    random: &mut Random,
    visit: &mut dyn FnMut(&[usize]),
) {
    let width = model.parameters.len();
    // Where a combination is a whole row, every row gains one. Smaller ones tell them apart.
    let strength = if suite.strength < width { suite.strength } else { (width - 1).min(2) };
    let most = (MOST_LINKS / suite.rows.len()).max(width / 4 + 1).min(MOST_SETS);
    for relation in relation::of_model(model, Strength::Of(strength)) {
        let is_sampled = relation.size(|_| 1) > most as u64;
        let (columns, set) = (&mut *relation.columns.clone(), &mut *vec![0; relation.strength]);
        let places = &mut *Vec::from_fn(set.len(), |place| place);
        for _ in 0..most {
            let mut at = 0;
            while at < set.len() {
                if is_sampled {
                    columns.swap(at, at + random.below(columns.len() - at));
                }
                set[at] = columns[places[at]];
                at += 1;
            }
            if relation.admits(set) {
                visit(set);
            }
            if !is_sampled && !next_subset(places, columns.len()) {
                break;
            }
        }
    }
}

/// Steps ascending numbers below `bound` to the next such list. Returns false after the last.
fn next_subset(places: &mut [usize], bound: usize) -> bool {
    let len = places.len();
    let Some(at) = (0..len).rfind(|&at| places[at] + len - at < bound) else { return false };
    places[at] += 1;
    for later in at + 1..len {
        places[later] = places[later - 1] + 1;
    }
    true
}
