//! Covering perfect hash families (Sherwood, Martirosyan and Colbourn, 2006): blocks of vectors in
//! which each set of `strength` columns is independent in some block.

mod table;

use super::fields;
use crate::algebra::Array;
use crate::algebra::field::Field;
use crate::algebra::linear::Vector;

#[derive(Debug)]
pub(super) struct HashFamily {
    pub(super) strength: usize,
    /// The order of the field.
    pub(super) order: usize,
    /// Two base-36 digits a column give a number, whose digits in base `order` are its vector.
    blocks: &'static [&'static str],
}

impl HashFamily {
    pub(super) fn all() -> impl Iterator<Item = &'static Self> {
        table::FAMILIES.iter()
    }

    pub(super) fn columns(&self) -> usize {
        self.blocks[0].len() / 2
    }

    /// The blocks share their row of zeros.
    pub(super) fn rows(&self) -> usize {
        self.blocks.len() * (self.order.pow(self.strength as u32) - 1) + 1
    }

    pub(super) fn vectors(&self, columns: usize) -> Vec<Vec<Vector>> {
        let vector = |digits: &str| {
            let number = usize::from_str_radix(digits, 36).expect("the table is in base 36");
            let places = (0..self.strength as u32).map(|place| self.order.pow(place));
            places.map(|place| (number / place % self.order) as u16).collect()
        };
        let block = |block: &&str| (0..columns).map(|i| vector(&block[2 * i..2 * i + 2])).collect();
        self.blocks.iter().map(block).collect()
    }

    pub(super) fn develop(&self, columns: usize) -> Array {
        fields::stack(&Field::new(self.order), &self.vectors(columns), 0)
    }
}
