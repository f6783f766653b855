//! Covering arrays with two symbols.

use super::{Plan, compose};
use crate::algebra::{Array, hadamard, linear};

/// The primes whose residue matrix has strength 4, as far as it beats the other constructions.
pub(super) const RESIDUE_ORDERS: [usize; 9] = [67, 71, 79, 83, 89, 97, 101, 107, 109];

/// The fewest rows that hold all pairs in this many columns.
pub(super) fn kleitman_spencer_rows(columns: usize) -> u32 {
    let choose =
        |n: u32, k: u32| (0..k).fold(1, |ways, i| ways * u64::from(n - i) / u64::from(i + 1));
    let fits = |&rows: &u32| choose(rows - 1, rows.div_ceil(2)) >= columns as u64;
    (4..).find(fits).expect("columns grow with rows")
}

/// Kleitman and Spencer's optimal array: each column is another half of the rows, never the last.
pub(super) fn kleitman_spencer(columns: usize) -> Array {
    let rows = kleitman_spencer_rows(columns);
    let halves = (0u32..).filter(|half| half.count_ones() == rows.div_ceil(2));
    let halves: Vec<u32> = halves.take(columns).collect();
    (0..rows).map(|row| halves.iter().map(|half| (half >> row & 1) as u16).collect()).collect()
}

/// The 11 varying columns of the Hadamard matrix of order 12, which have strength 3.
pub(super) fn hadamard_12() -> Array {
    hadamard::paley(12).into_iter().map(|row| row[1..].to_vec()).collect()
}

/// One more than the most pairs of a 0 and a 1 that a combination can have.
pub(super) fn hash_blocks(strength: usize) -> usize {
    strength * strength / 4 + 1
}

/// Squares the number of columns. Each block copies the base's columns as one column of a Bose
/// array says. Two columns are copies of the same in at most one block, so some block keeps a
/// combination's 0s apart from its 1s.
pub(super) fn hashed(base: &Plan, columns: usize) -> Array {
    let blocks = hash_blocks(base.shape.strength);
    let hashes = linear::bush(2, blocks, base.shape.columns);
    let block = |block: usize| {
        let copied: Vec<u16> = hashes[..columns].iter().map(|hash| hash[block]).collect();
        compose::select(&compose::without_constant_row(base, block as u16 % 2), &copied)
    };
    (0..blocks).flat_map(block).collect()
}
