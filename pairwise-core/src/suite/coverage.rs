//! What some rows hold, as [`measure`](crate::measure) finds it.

use crate::Combination;

/// What some rows hold of a model's feasible combinations.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// How many combinations some valid row could hold.
    pub feasible: u64,
    /// How many of those the valid rows do hold.
    pub covered: u64,
    /// The first 10,000 of the rest.
    pub missing: Vec<Combination>,
    /// Each rule that a row breaks. Such a row covers nothing.
    pub violations: Vec<Violation>,
}

/// A row that is not valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The row's index.
    pub row: usize,
    /// The index of the constraint that it breaks, or `None` if it holds two invalid values.
    pub constraint: Option<usize>,
}

impl Coverage {
    /// Whether every row is valid and every feasible combination is covered.
    pub fn is_complete(&self) -> bool {
        self.violations.is_empty() && self.covered == self.feasible
    }
}
