//! Covering perfect hash families (Sherwood, Martirosyan and Colbourn, 2006).
//!
//! A *block* gives each column a vector of t coordinates over GF(q), and stands for the q^t rows of
//! their [linear array](linear). If each set of t columns is independent in some block, the blocks'
//! rows together have strength t.
//!
//! Where a block repeats the first s coordinates of the block before, it also repeats q^s of its
//! rows, and those are left out (Colbourn and Lanus, 2018). Any two blocks share the row of zeros.

mod table;

pub use table::HASH_FAMILIES;

use crate::algebra::Array;
use crate::algebra::field::Field;
use crate::algebra::linear::{self, Vector};

/// An entry of the table, which is in order of strength, then field, then columns.
#[derive(Clone, Copy)]
pub struct HashFamily {
    /// The number of coordinates.
    pub strength: usize,
    /// The order of the field.
    pub order: usize,
    /// The most columns that it gives.
    pub columns: usize,
    /// The rows of its array.
    pub rows: usize,
    /// A word for each block: how many coordinates it shares, a colon, and a base-36 number of fixed
    /// width for each column. That number's digits in base `order`, lowest first, are the vector.
    /// Over GF(3), `0:0c09` starts with 12 = (0, 1, 1) and 9 = (0, 0, 1).
    pub blocks: &'static str,
}

const fn hash_family(
    strength: usize,
    order: usize,
    columns: usize,
    rows: usize,
    blocks: &'static str,
) -> HashFamily {
    HashFamily { strength, order, columns, rows, blocks }
}

/// One block of a hash family.
pub struct Block {
    /// How many of the first coordinates are those of the block before.
    pub shared: usize,
    /// Each column's vector.
    pub vectors: Vec<Vector>,
}

impl HashFamily {
    /// The blocks, cut to their first `columns`.
    pub fn decode(&self, columns: usize) -> Vec<Block> {
        let mut blocks = Vec::new();
        for word in self.blocks.split_ascii_whitespace() {
            let (shared, numbers) = (usize::from(word.as_bytes()[0] - b'0'), &word[2..]);
            let width = numbers.len() / self.columns;
            let vectors = Vec::from_fn(columns, |column| {
                let number = usize::from_str_radix(&numbers[column * width..][..width], 36);
                let number = number.expect("the table is in base 36");
                linear::digits(number, self.order, self.strength)
            });
            blocks.push(Block { shared, vectors });
        }
        blocks
    }

    pub(super) fn develop(&self, columns: usize) -> Array {
        stack(&Field::new(self.order), &self.decode(columns))
    }
}

/// The blocks' linear arrays, one above another, without the rows that they share.
pub(super) fn stack(field: &Field, blocks: &[Block]) -> Array {
    let mut rows = linear::span(field, &blocks[0].vectors);
    for block in &blocks[1..] {
        let shared_rows = field.order.pow(block.shared as u32);
        rows.append(&mut linear::span(field, &block.vectors).split_off(shared_rows));
    }
    rows
}
