//! Brute-force checks for the tests of every construction.

use super::{Array, FREE};

/// A seeded source of test shapes.
pub(super) struct Random(pub(super) u64);

impl Random {
    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }
}

/// Asserts that each set of `strength` columns holds each of its combinations.
pub(super) fn assert_covers(array: &Array, sizes: &[usize], strength: usize) {
    assert_counts(array, sizes, strength, |counts| !counts.contains(&0));
}

/// Asserts that each set of `strength` columns holds its combinations equally often.
pub(super) fn assert_balanced(array: &Array, sizes: &[usize], strength: usize) {
    assert_counts(array, sizes, strength, |counts| {
        counts[0] > 0 && counts.iter().all(|&n| n == counts[0])
    });
}

fn assert_counts(array: &Array, sizes: &[usize], strength: usize, accept: fn(&[u32]) -> bool) {
    for row in array {
        assert_eq!(row.len(), sizes.len());
        assert!(
            row.iter().zip(sizes).all(|(&cell, &size)| cell == FREE || usize::from(cell) < size)
        );
    }
    let columns = super::transpose(array);
    let is_accepted = all_counts(&columns, sizes, strength, &vec![0; array.len()], 1, accept);
    assert!(is_accepted, "{sizes:?} at strength {strength} in {} rows", array.len());
}

/// `codes` numbers each row's combination, out of `kinds`, in the columns chosen so far.
fn all_counts(
    columns: &[Vec<u16>],
    sizes: &[usize],
    left: usize,
    codes: &[usize],
    kinds: usize,
    accept: fn(&[u32]) -> bool,
) -> bool {
    (0..columns.len()).all(|c| {
        let (cells, size, rows) = (&columns[c][..], sizes[c], codes.len());
        let (mut longer, mut counts) = (vec![usize::MAX; rows], vec![0; kinds * size]);
        let (longer, counts) = (&mut longer[..], &mut counts[..]);
        // Flat, because tests run unoptimised.
        let mut row = 0;
        while row < rows {
            if codes[row] != usize::MAX && cells[row] != FREE {
                longer[row] = codes[row] * size + cells[row] as usize;
                counts[longer[row]] += 1;
            }
            row += 1;
        }
        match left {
            1 => accept(counts),
            _ => all_counts(
                &columns[c + 1..],
                &sizes[c + 1..],
                left - 1,
                longer,
                kinds * size,
                accept,
            ),
        }
    })
}
