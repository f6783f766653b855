//! Arrays that algebra gives outright. This module knows sizes and symbols, and nothing of models.

#[cfg(test)]
mod checks;
mod covering;
mod field;
mod hadamard;
mod linear;

pub(crate) use covering::{Recipe, plan_covering};

/// A cell that no combination needs.
pub(crate) const FREE: u16 = u16::MAX;

/// Rows of symbols.
type Array = Vec<Vec<u16>>;
