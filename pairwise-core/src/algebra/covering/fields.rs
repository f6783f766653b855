//! Covering arrays made of linear arrays over one field.

use super::hash_families::{Block, stack};
use crate::algebra::field::Field;
use crate::algebra::linear::{self, Vector};
use crate::algebra::{Array, FREE};
use crate::sort;

/// How many columns [`bose_power`] can give.
pub(super) fn bose_power_columns(order: usize, blocks: u32) -> u64 {
    (order as u64).saturating_pow(blocks - 1).saturating_mul(order as u64 + u64::from(blocks))
}

/// The partitioned product of Bose arrays (Colbourn, Martirosyan, Mullen, Shasha, Sherwood and
/// Yucas, 2006), whose blocks share their constant rows.
///
/// A column picks one Bose column for each block. The last Bose column is 0 in the constant rows,
/// so it may be picked only once, and then makes the column 0 in the shared rows.
pub(super) fn bose_power(order: usize, blocks: u32, columns: usize) -> Array {
    let per_place = order.pow(blocks - 1);
    let picks = |column: usize| {
        let digits =
            |number: usize, count| (0..count).map(move |i| (number / order.pow(i) % order) as u16);
        let Some(extra) = column.checked_sub(per_place * order) else {
            return digits(column, blocks).collect();
        };
        let mut picks: Vec<u16> = digits(extra, blocks - 1).collect();
        picks.insert(extra / per_place, order as u16);
        picks
    };
    let picks: Array = (0..columns).map(picks).collect();
    let bose = linear::bush(2, order + 1, order);
    let (constant, varying) = bose.split_at(order);
    let greatest: Vec<u16> = picks.iter().filter_map(|picks| picks.iter().copied().max()).collect();
    let mut rows = super::compose::select(constant, &greatest);
    for block in 0..blocks as usize {
        let picked: Vec<u16> = picks.iter().map(|picks| picks[block]).collect();
        rows.extend(super::compose::select(varying, &picked));
    }
    rows
}

/// Colbourn's projection (2008): each symbol that a Bose array gives up becomes a column, which
/// tells where in the row that symbol was.
pub(super) fn projection(order: usize, symbols: usize) -> Array {
    let mut rows = linear::bush(2, order + 1, order);
    rows.drain(symbols..order);
    let kept = |symbol: usize| if symbol < symbols { symbol as u16 } else { FREE };
    for (index, row) in rows.iter_mut().enumerate() {
        // The last column is the slope. It gives up 0, the slope of the constant rows.
        let slope = usize::from(row[order]).wrapping_sub(1);
        row[order] = kept(slope);
        row.resize(2 * order + 1 - symbols, kept(index));
        for column in 0..order {
            if let Some(surplus) = usize::from(row[column]).checked_sub(symbols) {
                row[order + 1 + surplus] = kept(column);
                // The cells given up meet the new column's symbol with each symbol of their own.
                row[column] = kept(slope);
            }
        }
    }
    rows
}

/// How many coordinates the blocks of [`shift_register`] have in common.
pub(super) fn shift_register_shared(order: usize, columns: usize) -> usize {
    usize::from(columns <= order * order - order + 1)
}

/// Strength 3 from a shift register run forwards and backwards (Raaphorst, Moura and Stevens,
/// 2014): three points on a line in one direction are on none in the other.
pub(super) fn shift_register(order: usize, columns: usize) -> Array {
    let field = Field::new(order);
    let points: Vec<Vector> =
        linear::singer_cycle(&field).iter().map(|point| monic(&field, point)).collect();
    // Reflecting about the first two points, which both start with 0, leaves the most columns
    // that start with 1 in both directions.
    let mirror = |i: usize| (points.len() + 1 - i) % points.len();
    let mut chosen: Vec<usize> = (0..points.len()).collect();
    sort::by_key(&mut chosen, |&i| points[i][0] == 0 || points[mirror(i)][0] == 0);
    chosen.truncate(columns);
    let forwards = chosen.iter().map(|&i| points[i].clone()).collect();
    let backwards = chosen.iter().map(|&i| points[mirror(i)].clone()).collect();
    let shared = shift_register_shared(order, columns);
    stack(&field, &[Block { shared: 0, vectors: forwards }, Block { shared, vectors: backwards }])
}

/// The multiple of a vector that starts with 1, unless it starts with 0.
fn monic(field: &Field, vector: &[u16]) -> Vector {
    let scale = field.inverse(vector[0].max(1));
    vector.iter().map(|&x| field.multiply(x, scale)).collect()
}
