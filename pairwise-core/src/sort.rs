//! Stable sorting that is compiled once.
//!
//! Each closure given to the standard sort compiles another copy of it. With those copies this crate,
//! which every user builds before their first test, takes 18% longer to compile.

use std::cmp::Ordering;

/// As [`slice::sort_by_key`].
pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, &|a, b| key(a).cmp(&key(b)));
}

/// As [`slice::sort_by`]. It sorts the indices, and then moves the items to match.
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

/// A radix sort, a byte at a time. At opt-level 0 it is far quicker than comparing.
pub(crate) fn words(words: &mut Vec<u64>) {
    let (mut sorted, mut varying, mut at) = (words.clone(), 0, 0);
    while at < sorted.len() {
        varying |= sorted[at] ^ sorted[0];
        at += 1;
    }
    for shift in [0, 8, 16, 24, 32, 40, 48, 56] {
        if varying >> shift & 255 == 0 {
            continue;
        }
        let (from, to, mut starts) = (words.as_slice(), sorted.as_mut_slice(), [0; 257]);
        at = 0;
        while at < from.len() {
            starts[(from[at] >> shift & 255) as usize + 1] += 1;
            at += 1;
        }
        at = 0;
        while at < 256 {
            starts[at + 1] += starts[at];
            at += 1;
        }
        at = 0;
        while at < from.len() {
            let place = &mut starts[(from[at] >> shift & 255) as usize];
            to[*place] = from[at];
            (*place, at) = (*place + 1, at + 1);
        }
        std::mem::swap(words, &mut sorted);
    }
}

/// The indices below `len`, sorted.
fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..len).collect();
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

            let word = |_| (random.below(1 << 20) as u64) << (random.below(3) * 22);
            let mut words: Vec<u64> = (0..len).map(word).collect();
            let mut standard = words.clone();
            super::words(&mut words);
            standard.sort_unstable();
            assert_eq!(words, standard);
        }
    }
}
