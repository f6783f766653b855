//! The rows that may serve as probes. A question that is too hard for the solver finds no row.

use super::log::Trial;
use crate::{Choice, Condition, Feasibility, Model, Row};

/// The valid rows in which some conditions hold. Its solver is built for the first question.
pub(super) struct Region<'m> {
    model: &'m Model,
    conditions: Vec<Condition>,
    solver: Option<Option<Feasibility>>,
}

impl<'m> Region<'m> {
    pub(super) fn new(model: &'m Model, conditions: Vec<Condition>) -> Self {
        Self { model, conditions, solver: None }
    }

    /// The same, for the rows that would bear on a failure.
    pub(super) fn bearing_on(failure: &Trial, model: &'m Model, conditions: &[Condition]) -> Self {
        let mut conditions = conditions.to_vec();
        for (parameter, value) in model.invalid_values() {
            if !failure.stops.contains(&parameter) {
                conditions.push(!Condition::is(parameter, value));
            }
        }
        for (rule, outcome) in model.outcomes.iter().enumerate() {
            if !failure.stops.contains(&(model.parameters.len() + rule)) {
                conditions.push(!outcome.condition.clone());
            }
        }
        Self::new(model, conditions)
    }

    pub(super) fn allows(&mut self, choices: &[Choice]) -> bool {
        self.solver().is_some_and(|solver| solver.allows(choices) == Ok(true))
    }

    /// A row that holds the choices, and is otherwise as near to `target` as the rules allow.
    pub(super) fn nearest(&mut self, target: &[usize], choices: &[Choice]) -> Option<Row> {
        self.solver()?.nearest(target, choices).ok()?
    }

    fn solver(&mut self) -> Option<&mut Feasibility> {
        let build = || Feasibility::given(self.model, &self.conditions).ok()?;
        self.solver.get_or_insert_with(build).as_mut()
    }
}
