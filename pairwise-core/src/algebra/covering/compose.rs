//! Covering arrays made from other covering arrays.

use super::Plan;
use crate::algebra::{Array, FREE, gather, linear};

/// The rows with the given columns, which may repeat.
pub(super) fn select(rows: &[Vec<u16>], columns: &[u16]) -> Array {
    rows.iter().map(|row| gather(row, columns)).collect()
}

/// Renames each column's symbols by that column's list. Free cells stay free.
fn rename(rows: &mut Array, names: &[Vec<u16>]) {
    for row in rows {
        for (cell, names) in row.iter_mut().zip(names) {
            if *cell != FREE {
                *cell = names[*cell as usize];
            }
        }
    }
}

/// Gives up symbols, and a row for each: those given up are the ones in the first rows.
pub(super) fn fusion(wider: &Plan, symbols: usize) -> Array {
    let mut rows = wider.build();
    let dropped: Array = rows.drain(..wider.shape.symbols - symbols).collect();
    let names = |column: usize| {
        let mut unused = 0..symbols as u16;
        let name = |symbol| {
            let is_dropped = dropped.iter().any(|row| row[column] == symbol);
            if is_dropped { FREE } else { unused.next().unwrap_or(FREE) }
        };
        (0..wider.shape.symbols as u16).map(name).collect()
    };
    rename(&mut rows, &(0..wider.shape.columns).map(names).collect::<Vec<_>>());
    rows
}

/// An array with one row fewer, which may lack only the combinations that are all `symbol`.
pub(super) fn without_constant_row(plan: &Plan, symbol: u16) -> Array {
    let mut rows = plan.build();
    let swap = |cell: u16| {
        let mut names: Vec<u16> = (0..plan.shape.symbols as u16).collect();
        if cell != FREE {
            names.swap(cell.into(), symbol.into());
        }
        names
    };
    let names: Array = rows.swap_remove(0).into_iter().map(swap).collect();
    rename(&mut rows, &names);
    rows
}

/// Strength 2 with a column for each pair of columns. Each factor supplies the other's constant row.
pub(super) fn product(left: &Plan, right: &Plan) -> Array {
    cross(&without_constant_row(left, 0), &without_constant_row(right, 1))
}

/// The [`product`] with a Bose array, none of whose constant rows is needed.
pub(super) fn bose_product(left: &Plan, order: usize) -> Array {
    let mut right = linear::bush(2, order, order).split_off(order);
    let name = |symbol| if symbol < left.shape.symbols { symbol as u16 } else { FREE };
    rename(&mut right, &vec![(0..order).map(name).collect(); order]);
    cross(&left.build(), &right)
}

fn cross(left: &Array, right: &Array) -> Array {
    let width = right[0].len();
    let (high, low): (Vec<u16>, Vec<u16>) = (0..left[0].len() * width)
        .map(|column| ((column / width) as u16, (column % width) as u16))
        .unzip();
    let mut rows = select(left, &high);
    rows.extend(select(right, &low));
    rows
}

/// Roux's doubling of the columns at strength 3, as Chateauneuf and Kreher (2002) give it for any
/// number of symbols. A column and its twin are equal above, and differ by each shift below.
pub(super) fn roux(triples: &Plan, pairs: &Plan) -> Array {
    let symbols = triples.shape.symbols as u16;
    let mut rows: Array = triples.build().iter().map(|row| row.repeat(2)).collect();
    let pairs = pairs.build();
    for shift in 1..symbols {
        let twin = |&cell: &u16| if cell == FREE { FREE } else { (cell + shift) % symbols };
        rows.extend(
            pairs.iter().map(|row| row.iter().copied().chain(row.iter().map(twin)).collect()),
        );
    }
    rows
}
