//! Covering arrays with two symbols.

use super::{Plan, compose};
use crate::algebra::{Array, hadamard, linear, tabulate_array, transpose};

/// The primes whose residue matrix has strength 4 (Colbourn and Kéri, 2009), as far as it beats the
/// other constructions.
pub(super) const RESIDUE_ORDERS: &[usize] = &[67, 71, 79, 83, 89, 97, 101, 107, 109];

/// The fewest rows that hold all pairs in this many columns: the least N for which
/// (N - 1 choose ⌈N / 2⌉) is enough.
pub(super) fn kleitman_spencer_rows(columns: usize) -> usize {
    let (mut rows, mut ways) = (3, 0);
    while ways < columns as u64 {
        (rows, ways) = (rows + 1, 1);
        for i in 0..u64::div_ceil(rows, 2) {
            ways = ways * (rows - 1 - i) / (i + 1);
        }
    }
    rows as usize
}

/// The optimal array of Kleitman and Spencer, and of Katona (both 1973). Each column has its 1s in
/// a different half of the rows, and never in the last row.
pub(super) fn kleitman_spencer(columns: usize) -> Array {
    let rows = kleitman_spencer_rows(columns);
    let (mut halves, mut bits) = (Vec::new(), 0usize);
    while halves.len() < columns {
        if bits.count_ones() as usize == rows.div_ceil(2) {
            halves.push(bits);
        }
        bits += 1;
    }
    tabulate_array(rows, columns, &|row, column| (halves[column] >> row & 1) as u16)
}

/// The 11 varying columns of the Hadamard matrix of order 12, which have strength 3.
pub(super) fn hadamard_12() -> Array {
    let matrix = hadamard::paley(12);
    tabulate_array(12, 11, &|row, column| matrix[row][column + 1])
}

/// One more than the most pairs of a 0 and a 1 that a combination can have.
pub(super) fn squared_blocks(strength: usize) -> usize {
    strength * strength / 4 + 1
}

/// Squares the number of columns, by stacking blocks whose columns are copies of the base's.
///
/// Each new column is a row of a Bose array, which names the column to copy in each block. Two rows
/// of that array agree at most once, so two new columns are copies of the same one in at most one
/// block. So some block keeps a combination's 0s apart from its 1s, and there the base covers it.
pub(super) fn squared(base: &Plan, columns: usize) -> Array {
    let blocks = squared_blocks(base.shape.strength);
    let picks = transpose(&linear::bush(2, blocks, base.shape.columns)[..columns]);
    let mut rows = Vec::new();
    for (block, picks) in picks.iter().enumerate() {
        // The next block holds the constant combinations that this one may lack.
        let shorter = compose::without_constant_row(base, block as u16 % 2);
        compose::append_columns(&mut rows, &shorter, picks);
    }
    rows
}
