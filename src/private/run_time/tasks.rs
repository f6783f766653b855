//! Works out what the tests `_show`, `_export` and `_describe` give, where the macro cannot.

use pairwise_core::Choice;
use pairwise_core::format::{Layout, write_pict, write_rows};
use pairwise_core::internal::exchange::{
    Description, ExtraRows, FormId, Message, RowTest, Wire, WrittenValue,
};
use pairwise_core::internal::table;

use super::{Matrix, reported};
use crate::__private::TestResult;
use crate::__private::tasks::{self, Export};

/// A row of a plan: the name of its test, and a label for each parameter.
pub type PlannedTest = (&'static str, &'static [&'static str]);

impl Matrix<'_> {
    pub fn show(mut self) -> TestResult {
        let suite = reported(self.solve_plainly().and_then(|()| self.suite()))?;
        tasks::show(self.outline.module, &table(&self.model, &suite))
    }

    pub fn export(mut self, export: &Export) -> TestResult {
        let suite = reported(self.solve_plainly().and_then(|()| self.suite()))?;
        let model = reported(write_pict(&self.model).map_err(|error| error.to_string()))?;
        tasks::export(export, &model, &write_rows(&self.model, &suite, Layout::Tsv))
    }

    /// `has_one_test` says whether the function has a test that can run any row.
    pub fn describe(mut self, planned: &[PlannedTest], has_one_test: bool) -> TestResult {
        // A faulty rule is for the function's other tests to report. `--only` still needs the values.
        let is_solved = self.solve_plainly().is_ok();
        let tests = planned.iter().filter_map(|&(name, labels)| {
            let row = self.planned_row(labels).ok().filter(|row| self.allows(row))?;
            Some(RowTest {
                name: name.to_owned(),
                row: row.into_iter().map(FormId::listed).collect(),
            })
        });
        let extra_rows =
            if has_one_test && is_solved { ExtraRows::Ordered } else { ExtraRows::Impossible };
        let description = self.description(tests.collect(), extra_rows);
        tasks::describe(self.outline.module, &Message::Described { description }.encode())
    }

    pub(super) fn description(&self, tests: Vec<RowTest>, extra_rows: ExtraRows) -> Description {
        Description { model: self.model.clone(), values: self.written_values(), tests, extra_rows }
    }

    pub(super) fn written_values(&self) -> Vec<WrittenValue> {
        let mut all = Vec::new();
        for (parameter, values) in self.included.iter().enumerate() {
            for (value, cells) in values.iter().enumerate() {
                all.extend(cells.iter().map(|(key, text)| WrittenValue {
                    parameter,
                    id: FormId::listed(value),
                    key: (*key).to_owned(),
                    text: text.clone(),
                    whole: self.labels[parameter].get(value).map(|label| label.whole.clone()),
                }));
            }
        }
        all
    }

    /// Some values, as `include(..)` takes them.
    pub(super) fn written(&self, choices: &[Choice]) -> String {
        let cells = choices.iter().flat_map(|&(parameter, value)| &self.included[parameter][value]);
        Vec::from_iter(cells.map(|(key, text)| format!("{key} = {text}"))).join(", ")
    }
}
