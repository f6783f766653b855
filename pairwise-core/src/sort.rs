//! Stable sorting that is compiled once.
//!
//! Each closure given to the standard sort compiles another copy of it. Those copies were a sixth of
//! this crate's code, which every user builds before their first test.

use crate::gather::IntoVec;
use std::cmp::Ordering;

pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, &|a, b| key(a).cmp(&key(b)));
}

pub(crate) fn by<T>(items: &mut [T], compare: &dyn Fn(&T, &T) -> Ordering) {
    let mut sources = order(items.len(), &|a, b| compare(&items[a], &items[b]));
    for start in 0..items.len() {
        // Follow the cycle through `start`, marking each place as settled.
        let mut place = start;
        while sources[place] != start {
            items.swap(place, sources[place]);
            place = std::mem::replace(&mut sources[place], place);
        }
        sources[place] = place;
    }
}

/// The indices below `len`, sorted.
fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..len).into_vec();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

#[cfg(test)]
mod tests {
    use crate::random::Random;

    #[test]
    fn it_agrees_with_the_standard_sort() {
        let mut random = Random::new(0);
        for len in 0..60 {
            let mut ours: Vec<_> = (0..len).map(|index| (random.below(8), index)).collect();
            let mut standard = ours.clone();
            super::by_key(&mut ours, |item| item.0);
            standard.sort_by_key(|item| item.0);
            assert_eq!(ours, standard);
        }
    }
}
