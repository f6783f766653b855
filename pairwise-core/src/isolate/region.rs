//! The rows that may serve as probes. A question that is too hard for the solver finds no row.

use super::Blamed;
use super::log::Log;
use crate::{Condition, Feasibility, Model, Row};

pub(super) struct Region<'m> {
    model: &'m Model,
    feasibility: Feasibility,
}

impl<'m> Region<'m> {
    /// The valid rows that stop as this trial's does, and hold none of the causes.
    pub(super) fn new(
        model: &'m Model,
        log: &Log,
        trial: usize,
        causes: &[Blamed],
    ) -> Option<Self> {
        let stop = log.stop(trial);
        let mut conditions = Vec::new();
        let mut require = |condition: Condition, is_true: bool| {
            conditions.push(if is_true { condition } else { !condition });
        };
        for cell in model.invalid_values() {
            require(Condition::is(cell.0, cell.1), stop.invalid.contains(&cell));
        }
        for (index, rule) in model.outcomes.iter().enumerate() {
            require(rule.condition.clone(), stop.rules.contains(&index));
        }
        for cause in causes {
            if log.are_alike(cause.trial, trial) || log.is_ordinary(cause.trial) {
                let cells = cause.cells.iter().map(|cell| Condition::is(cell.0, cell.1));
                require(Condition::All(cells.collect()), false);
            }
        }
        Self::satisfying(model, &conditions)
    }

    /// The valid rows in which the conditions hold.
    pub(super) fn satisfying(model: &'m Model, conditions: &[Condition]) -> Option<Self> {
        let feasibility = Feasibility::given(model, conditions).ok()??;
        Some(Self { model, feasibility })
    }

    pub(super) fn size(&self, column: usize) -> usize {
        self.model.parameters[column].values.len()
    }

    pub(super) fn allows(&mut self, cells: &[(usize, usize)]) -> bool {
        self.feasibility.allows(cells).unwrap_or(false)
    }

    /// A row that holds the cells, and is otherwise as near to `target` as the rules allow.
    pub(super) fn nearest(&mut self, target: &[usize], cells: &[(usize, usize)]) -> Option<Row> {
        self.feasibility.nearest(target, cells).ok()?
    }
}
