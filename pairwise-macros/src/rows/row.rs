//! One row, in terms of what the user wrote.

use pairwise_core::Model;
use pairwise_core::internal::names;

#[derive(Clone)]
pub struct Test {
    /// For each parameter, the index of a value and of the form whose turn it is.
    pub cells: Vec<(usize, usize)>,
    /// The indices of the outcome rules that hold in it.
    pub outcomes: Vec<usize>,
    /// How it stops early, as the end of its name.
    pub marks: String,
}

impl Test {
    pub(super) fn new(model: &Model, row: &[usize], turns: Vec<usize>) -> Self {
        let rules = model.outcomes.iter().enumerate();
        let outcomes = rules.filter(|(_, rule)| rule.condition.holds(row)).map(|(index, _)| index);
        let (outcomes, marks) = (outcomes.collect(), names::marks(model, row));
        Self { outcomes, marks, cells: row.iter().copied().zip(turns).collect() }
    }
}
