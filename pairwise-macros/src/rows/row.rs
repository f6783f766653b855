//! One row, in terms of what the user wrote.

use pairwise_core::internal::names;
use pairwise_core::{Model, Row};

use crate::ast::attribute::FormId;

#[derive(Clone)]
pub struct Test {
    /// For each parameter, its value and how that is written here.
    pub cells: Vec<FormId>,
    /// The indices of the outcome rules that hold in it.
    pub outcomes: Vec<usize>,
    /// How it stops early, as the end of its name.
    pub marks: String,
}

impl Test {
    /// `forms` says which form each value of the row takes.
    pub(super) fn new(model: &Model, row: &[usize], forms: Vec<usize>) -> Self {
        let rules = model.outcomes.iter().enumerate();
        let outcomes = rules.filter(|(_, rule)| rule.condition.holds(row)).map(|(index, _)| index);
        let cells = row.iter().zip(forms).map(|(&value, form)| FormId { value, form }).collect();
        Self { cells, outcomes: outcomes.collect(), marks: names::marks(model, row) }
    }

    /// The engine's row, which does not tell a value from its aliases.
    pub fn row(&self) -> Row {
        self.cells.iter().map(|id| id.value).collect()
    }

    pub fn forms(&self) -> Vec<usize> {
        self.cells.iter().map(|id| id.form).collect()
    }
}
