//! Covering arrays made from other covering arrays. A *constant row* has one symbol throughout.

use super::Plan;
use crate::algebra::{Array, FREE, gather, linear, tabulate, tabulate_array};

/// Appends each row of `source`, with the given columns, which may repeat.
pub(super) fn append_columns(rows: &mut Array, source: &[Vec<u16>], columns: &[u16]) {
    for row in source {
        rows.push(gather(row, columns));
    }
}

/// Gives each symbol of each column the name at `names[column][symbol]`. Free cells stay free.
fn rename(rows: &mut Array, names: &[Vec<u16>]) {
    for row in rows {
        // No iterators: every cell of a fused array passes through here, unoptimised.
        let (cells, mut column) = (&mut row[..], 0);
        while column < names.len() {
            if cells[column] != FREE {
                cells[column] = names[column][cells[column] as usize];
            }
            column += 1;
        }
    }
}

/// Fusion (Colbourn, 2008): fewer symbols, and a row fewer for each symbol lost. Each column loses
/// the symbols that it has in the first rows, so nothing in those rows is still needed.
pub(super) fn fusion(larger: &Plan, symbols: usize) -> Array {
    let mut dropped = larger.build();
    let mut rows = dropped.split_off(larger.shape.symbols - symbols);
    let mut names = vec![vec![0; larger.shape.symbols]; larger.shape.columns];
    for (column, names) in names.iter_mut().enumerate() {
        for row in &dropped {
            if row[column] != FREE {
                names[usize::from(row[column])] = FREE;
            }
        }
        let mut next = 0;
        for name in names {
            if *name != FREE {
                *name = if next < symbols { next as u16 } else { FREE };
                next += 1;
            }
        }
    }
    rename(&mut rows, &names);
    rows
}

/// An array with one row fewer, which may lack only the combinations that are all `symbol`. Each
/// column's symbols are renamed to make the first row constant, and that row is dropped.
pub(super) fn without_constant_row(plan: &Plan, symbol: u16) -> Array {
    let mut rows = plan.build();
    let first = rows.swap_remove(0);
    let swapped = |column: usize, old: usize| match (first[column], old as u16) {
        (FREE, old) => old,
        (constant, old) if old == constant => symbol,
        (constant, old) if old == symbol => constant,
        (_, old) => old,
    };
    rename(&mut rows, &tabulate_array(first.len(), plan.shape.symbols, &swapped));
    rows
}

/// The direct product at strength 2. Each factor supplies the constant row that the other lacks.
pub(super) fn product(left: &Plan, right: &Plan) -> Array {
    cross(&without_constant_row(left, 0), &without_constant_row(right, 1))
}

/// The [`product`] with a Bose array, none of whose constant rows is needed.
pub(super) fn bose_product(left: &Plan, order: usize) -> Array {
    let mut right = linear::bush(2, order, order).split_off(order);
    let name = |_, symbol| if symbol < left.shape.symbols { symbol as u16 } else { FREE };
    rename(&mut right, &tabulate_array(order, order, &name));
    cross(&left.build(), &right)
}

/// A column for each pair of columns. If `right` has 4 columns, column 9 = 2 × 4 + 1 is `left`'s
/// column 2 above `right`'s column 1. Any two such columns differ in one half or the other.
fn cross(left: &[Vec<u16>], right: &[Vec<u16>]) -> Array {
    let (columns, width) = (left[0].len() * right[0].len(), right[0].len());
    let mut rows = Vec::new();
    append_columns(&mut rows, left, &tabulate(columns, &|column| (column / width) as u16));
    append_columns(&mut rows, right, &tabulate(columns, &|column| (column % width) as u16));
    rows
}

/// Roux's doubling of the columns at strength 3, as Chateauneuf and Kreher (2002) give it for any
/// number of symbols. Each column gets a twin. The two are equal in a copy of `triples`, and differ
/// by each other amount in a copy of `pairs`.
pub(super) fn roux(triples: &Plan, pairs: &Plan) -> Array {
    let symbols = triples.shape.symbols as u16;
    let (triples, pairs, mut rows) = (triples.build(), pairs.build(), Vec::new());
    for shift in 0..symbols {
        for row in if shift == 0 { &triples } else { &pairs } {
            let row = &row[..];
            let twin = |c: usize| if row[c] == FREE { FREE } else { (row[c] + shift) % symbols };
            rows.push([row, &tabulate(row.len(), &twin)].concat());
        }
    }
    rows
}
