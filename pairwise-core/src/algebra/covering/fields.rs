//! Covering arrays made of linear arrays over one field, whose order is q.
//!
//! A *Bose array* has strength 2, q² rows and q + 1 columns. Row a + q × b has a + b × x in column
//! x, and its slope b in the last column. So the first q rows are constant, but for a last 0.

use super::compose::append_columns;
use super::hash_families::{Block, stack};
use crate::algebra::field::Field;
use crate::algebra::linear::{self, Vector};
use crate::algebra::{Array, FREE, tabulate};

/// How many columns [`bose_power`] can give.
pub(super) fn bose_power_columns(order: usize, blocks: usize) -> u64 {
    (order as u64).saturating_pow(blocks as u32 - 1).saturating_mul((order + blocks) as u64)
}

/// The product of several Bose arrays, the *blocks*, which share their constant rows (Colbourn,
/// Martirosyan, Mullen, Shasha, Sherwood and Yucas, 2006).
///
/// A column picks one Bose column for each block. The first q^blocks columns pick by the digits of
/// their number: with q = 3 and two blocks, column 7 = 1 + 2 × 3 picks 1 and then 2. Each later one
/// picks the slope column in one block, and so is 0 in the shared rows.
pub(super) fn bose_power(order: usize, blocks: usize, columns: usize) -> Array {
    let per_block = order.pow(blocks as u32 - 1);
    let digit = |number: usize, place: usize| (number / order.pow(place as u32) % order) as u16;
    let pick = |column: usize, block: usize| match column.checked_sub(per_block * order) {
        None => digit(column, block),
        Some(later) if block == later / per_block => order as u16,
        Some(later) => digit(later, block - usize::from(block > later / per_block)),
    };
    let (bose, mut rows) = (linear::bush(2, order + 1, order), Vec::new());
    let shared = tabulate(columns, &|c| if c < per_block * order { 0 } else { order as u16 });
    append_columns(&mut rows, &bose[..order], &shared);
    for block in 0..blocks {
        append_columns(&mut rows, &bose[order..], &tabulate(columns, &|c| pick(c, block)));
    }
    rows
}

/// Colbourn's projection (2008). A Bose array loses its highest symbols and their constant rows,
/// and gains a column for each, which tells in which column of the row that symbol stood.
pub(super) fn projection(order: usize, symbols: usize) -> Array {
    let kept = |symbol: usize| if symbol < symbols { symbol as u16 } else { FREE };
    let mut rows = Vec::new();
    for bose_row in &linear::bush(2, order + 1, order) {
        if bose_row[order] == 0 && usize::from(bose_row[0]) >= symbols {
            continue;
        }
        // The slope column loses 0, the slope of the constant rows.
        let slope = kept(usize::from(bose_row[order]).wrapping_sub(1));
        let mut row = vec![kept(rows.len()); 2 * order + 1 - symbols];
        row[order] = slope;
        for column in 0..order {
            row[column] = bose_row[column];
            if let Some(lost) = usize::from(bose_row[column]).checked_sub(symbols) {
                row[order + 1 + lost] = kept(column);
                // A lost symbol is in this column once at each slope. So with the slope in its
                // place, the new column's symbol meets every symbol of this one.
                row[column] = slope;
            }
        }
        rows.push(row);
    }
    rows
}

/// How many coordinates the two blocks of [`shift_register`] have in common.
pub(super) fn shift_register_shared(order: usize, columns: usize) -> usize {
    usize::from(columns <= order * order - order + 1)
}

/// A hash family of strength 3 with two blocks: the states of a shift register, forwards and
/// backwards (Raaphorst, Moura and Stevens, 2014). Three columns whose points are in line in one
/// direction are not in the other.
pub(super) fn shift_register(order: usize, columns: usize) -> Array {
    let field = Field::new(order);
    let points = linear::singer_cycle(&field);
    let shared = shift_register_shared(order, columns);
    let mut blocks = [Block { shared: 0, vectors: vec![] }, Block { shared, vectors: vec![] }];
    // The columns that start with 1 in both directions come first, as they can share that
    // coordinate. Reflecting about the first two points, which start with 0, leaves the most.
    for can_share in [true, false] {
        for (i, forwards) in points.iter().enumerate() {
            let backwards = &points[(points.len() + 1 - i) % points.len()];
            if can_share == (forwards[0] != 0 && backwards[0] != 0)
                && blocks[0].vectors.len() < columns
            {
                blocks[0].vectors.push(monic(&field, forwards));
                blocks[1].vectors.push(monic(&field, backwards));
            }
        }
    }
    stack(&field, &blocks)
}

/// The multiple of a vector that starts with 1, unless it starts with 0.
fn monic(field: &Field, vector: &[u16]) -> Vector {
    let scale = field.inverse(vector[0].max(1));
    tabulate(vector.len(), &|i| field.multiply(vector[i], scale))
}
