//! Covering arrays with two symbols.

use super::{Plan, compose};
use crate::algebra::{Array, hadamard, linear, tabulate, tabulate_array, transpose};

/// The primes whose residue matrix has strength 4 (Colbourn and Kéri, 2009), as far as it beats the
/// other constructions.
pub(super) const RESIDUE_ORDERS: &[usize] = &[67, 71, 79, 83, 89, 97, 101, 107, 109];

/// The orders of the Paley matrices whose foldover has this strength, 4 or 5, as far as it beats the
/// other constructions.
pub(super) fn folded_orders(strength: usize) -> &'static [usize] {
    if strength == 4 { &[12, 20, 24, 28, 32] } else { &[68, 72, 80, 84] }
}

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

/// How many columns [`nordstrom_robinson`] gives, in 2^(strength + 1) rows.
pub(super) fn nordstrom_robinson_columns(strength: usize) -> usize {
    9 + strength
}

/// The 256 words of the code of Nordstrom and Robinson (1967) have strength 7 in 16 columns. The
/// half of an array that starts with 0 has one strength less in its other columns, and so on down.
///
/// The code is the octacode, whose symbols are the integers modulo 4, with two bits of Gray code
/// for each symbol (Hammons, Kumar, Calderbank, Sloane and Solé, 1994).
pub(super) fn nordstrom_robinson(strength: usize) -> Array {
    // The octacode is the multiples of 3 + x + 2x² + x³, with an eighth symbol that makes the sum 0.
    const GENERATORS: [[usize; 8]; 4] = [
        [3, 1, 2, 1, 0, 0, 0, 1],
        [0, 3, 1, 2, 1, 0, 0, 1],
        [0, 0, 3, 1, 2, 1, 0, 1],
        [0, 0, 0, 3, 1, 2, 1, 1],
    ];
    let (dropped, mut rows) = (7 - strength, Vec::new());
    for number in 0..256 {
        let word = tabulate(16, &|bit| {
            let mut symbol = 0;
            for (i, generator) in GENERATORS.iter().enumerate() {
                symbol += (number >> (2 * i) & 3) * generator[bit / 2];
            }
            [[0, 0], [0, 1], [1, 1], [1, 0]][symbol % 4][bit % 2]
        });
        if !word[..dropped].contains(&1) {
            rows.push(word[dropped..].to_vec());
        }
    }
    rows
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
