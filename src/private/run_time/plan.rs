//! The plan of a function whose values or rules only its tests can evaluate.

use pairwise_core::internal::format::plan::{self, Signature, Update};
use pairwise_core::{Effort, Row, internal};

use super::{Matrix, Role, reported, tables};
use crate::__private::TestResult;
use crate::__private::tasks::{self, PlanUpdate};

/// A plan file, as it was when the tests were built.
pub struct Plan {
    pub path: &'static str,
    pub bytes: &'static [u8],
    pub text: &'static str,
    /// The command that updates it.
    pub command: &'static str,
}

impl Matrix<'_> {
    /// The test `_plan_is_current`.
    pub fn check_plan(mut self) -> TestResult {
        let plan = self.plan();
        // Either nothing is added or the test fails, so there is nothing to search for.
        self.options.effort = Effort::Fast;
        let update = reported(self.review(plan))?;
        reported(update.map_or(Ok(()), |update| Err(stale(plan, &update.reason.message))))
    }

    /// The test `_update_plan`.
    pub fn update_plan(mut self) -> TestResult {
        let plan = self.plan();
        let update = reported(self.review(plan))?;
        let signed = update.map(|update| (Signature::of(&update.text), update.changes));
        let update = signed.as_ref().map(|(Signature { before, owner, after }, changes)| {
            PlanUpdate { before, owner: owner.as_deref(), after, changes }
        });
        tasks::update_plan(plan.path, self.outline.module, plan.bytes, update)
    }

    fn plan(&self) -> &'static Plan {
        self.outline.plan.as_ref().expect("the macro asks this only of a function with a plan")
    }

    fn review(&mut self, plan: &Plan) -> Result<Option<Update>, String> {
        self.solve()?;
        let about_file = |error| format!("{}: {error}", plan.path);
        let pinned = plan::Plan::read(plan.text, &self.model).map_err(about_file)?;
        let (model, options) = pinned.request(&self.options);
        let suite =
            self.accept(internal::generate(&model, &options, None, &self.skips.deciders))?;
        Ok(pinned.review(suite, options.strength).map_err(about_file)?.update)
    }

    /// Fails unless a row of the plan is still valid, so that no test runs one that a rule forbids.
    pub fn check_row(self, rows: &[&[&str]], row: usize) -> TestResult {
        reported(self.fault_in_row(rows[row]).map_err(|reason| stale(self.plan(), &reason)))
    }

    /// The values that a row of the plan names.
    pub(super) fn planned_row(&self, labels: &[&str]) -> Result<Row, String> {
        let mut row = Vec::new();
        for (index, parameter) in self.model.parameters.iter().enumerate() {
            let label = labels.get(index).copied().unwrap_or_default();
            let gone = || format!("`{}` no longer has the value `{label}`", parameter.name);
            row.push(plan::value(parameter, label).ok_or_else(gone)?.0);
        }
        Ok(row)
    }

    fn fault_in_row(&self, labels: &[&str]) -> Result<(), String> {
        let row = self.planned_row(labels)?;
        for (constraint, text) in self.model.constraints.iter().zip(self.outline.constraints) {
            if !constraint.holds(&row) {
                return Err(format!("this row breaks `{text}`"));
            }
        }
        for (index, rule) in self.outline.rules.iter().enumerate() {
            let answer = tables::answer(&|row| (self.evaluate)(index, row), &row) == Ok(true);
            match rule.role {
                Role::Constraint if !answer => {
                    return Err(format!("this row breaks `{}`", rule.text));
                }
                Role::When(column) | Role::Guard(column) if answer != (row[column] == 1) => {
                    return Err(format!("`{}` is now {answer} in this row", rule.text));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn stale(plan: &Plan, reason: &str) -> String {
    format!("{}: {reason}\nupdate the plan with `{}`", plan.path, plan.command)
}
