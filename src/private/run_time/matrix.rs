//! A function's whole model, once its values and its rules have been evaluated.

use std::fmt::Write;

use pairwise_core::internal::UnknownName;
use pairwise_core::internal::exchange::{Belief, Draft, Skips, Wire};
use pairwise_core::internal::{self, names};
use pairwise_core::{Condition, Diagnostic, Error, Kind, Model, Options, Place, Strength, Suite};

use super::tables::{self, Evaluator};
use super::{Outline, Role, Values, reported, values};
use crate::__private::check::Beliefs;
use crate::__private::{self as private, Failed};
use crate::Row;

pub struct Matrix<'m> {
    pub(super) outline: &'static Outline,
    /// With its answer columns, and until [`solve`](Self::solve) without its Rust rules.
    pub(super) model: Model,
    pub(super) options: Options,
    completion: Option<Strength>,
    pub(super) skips: Skips,
    /// The rows that must panic.
    panics: Condition,
    beliefs: Vec<Belief>,
    pub(super) evaluate: Evaluator<'m>,
    /// For each parameter, each value's segment in a test's name.
    pub(super) segments: Vec<Vec<String>>,
    /// For each parameter, what `include(..)` gives each key to name each value.
    pub(super) included: Vec<Vec<Vec<(&'static str, String)>>>,
    /// The table of each Rust rule.
    tables: Vec<Condition>,
}

/// A row to run.
pub struct Chosen {
    /// A value's index for each parameter.
    pub cells: Vec<usize>,
    must_panic: bool,
    /// What the macro believed of each check in it.
    results: Vec<Option<bool>>,
    values: String,
    name: String,
    id: String,
    labels: Vec<(&'static str, String)>,
    is_invalid: bool,
}

impl<'m> Matrix<'m> {
    /// `lists` has the values of each parameter that is written with `in`. `cells` are those
    /// that an `include` gives those: the index of the row, that of the parameter, and a label.
    pub fn new(
        outline: &'static Outline,
        lists: &[&dyn Values],
        cells: &[(usize, usize, String)],
        evaluate: Evaluator<'m>,
    ) -> Result<Self, Failed> {
        let Draft { model, options, completion, skips, panics, beliefs } =
            Draft::decode(outline.draft).expect("the macro is of this version");
        let (segments, included, tables) = Default::default();
        let mut matrix = Self {
            outline,
            model,
            options,
            completion,
            skips,
            panics,
            beliefs,
            evaluate,
            segments,
            included,
            tables,
        };
        reported(matrix.add_values(lists).and_then(|()| matrix.include(cells)))?;
        Ok(matrix)
    }

    fn add_values(&mut self, lists: &[&dyn Values]) -> Result<(), String> {
        let mut lists = lists.iter();
        for (outline, parameter) in self.outline.parameters.iter().zip(&mut self.model.parameters) {
            let Some(list) = outline.values.is_empty().then(|| lists.next()).flatten() else {
                self.segments
                    .push(outline.values.iter().map(|value| value.segment.to_owned()).collect());
                let included = outline.values.iter().map(|value| {
                    value.included.iter().map(|&(key, text)| (key, text.to_owned())).collect()
                });
                self.included.push(included.collect());
                continue;
            };
            let key = outline.key;
            parameter.values = values::parameter(key, *list, self.outline.plan.is_some())?.values;
            internal::count_fault(key, parameter.values.len()).map_or(Ok(()), Err)?;
            let labels: Vec<String> =
                parameter.values.iter().map(|value| value.name.clone()).collect();
            let words = |value: usize, is_exact| names::text_words(&labels[value], is_exact);
            self.segments.push(names::segments(key, &labels, &words));
            // Any one of some linked keys stands for them all.
            let first = key.trim_start_matches('(').split(',').next().unwrap_or(key);
            let mut cells = Vec::new();
            for (index, label) in labels.iter().enumerate() {
                cells.push(vec![(first, values::as_included(*list, index, label))]);
            }
            self.included.push(cells);
        }
        Ok(())
    }

    fn include(&mut self, cells: &[(usize, usize, String)]) -> Result<(), String> {
        for (row, parameter, label) in cells {
            let iterated = &self.model.parameters[*parameter];
            let labels = || iterated.values.iter().map(|value| value.name.as_str());
            // Tokens do not keep their spacing.
            let is_alike = |other: &str| {
                other.replace(' ', "") == label.replace(' ', "") || format!("{other:?}") == *label
            };
            let value =
                labels().position(|other| other == label).or_else(|| labels().position(is_alike));
            let unknown = || {
                format!("in `include(..)`, {}", UnknownName::value(&iterated.name, label, labels()))
            };
            self.model.required[*row].cells.push((*parameter, value.ok_or_else(unknown)?));
        }
        Ok(())
    }

    /// Evaluates the Rust rules, and adds them to the model.
    pub(super) fn solve(&mut self) -> Result<(), String> {
        self.tables = tables::tabulate(&self.model, self.outline.rules, self.evaluate)?;
        for (rule, table) in self.outline.rules.iter().zip(self.tables.clone()) {
            self.model.constraints.push(match rule.role {
                Role::Constraint => table,
                Role::When(column) | Role::Guard(column) => {
                    Condition::is(column, 1).then_else(table.clone(), !table)
                }
            });
        }
        Ok(())
    }

    /// The same, and then drops the answer columns, which only a plan needs.
    pub(super) fn solve_plainly(&mut self) -> Result<(), String> {
        self.solve()?;
        let first = self.outline.constraints.len();
        for (index, rule) in self.outline.rules.iter().enumerate() {
            let (Role::When(column) | Role::Guard(column)) = rule.role else { continue };
            self.model.constraints[first + index] = Condition::constant(true);
            let outcomes = self.model.outcomes.iter_mut().map(|rule| &mut rule.condition);
            let others = [&mut self.panics, &mut self.skips.working];
            for condition in outcomes.chain(&mut self.model.constraints).chain(others) {
                let table = |parameter| (parameter == column).then(|| self.tables[index].clone());
                internal::substitute(condition, &table);
            }
        }
        self.model.parameters.truncate(self.outline.parameters.len());
        Ok(())
    }

    /// The rows for this build.
    pub(super) fn suite(&self) -> Result<Suite, String> {
        self.accept(internal::generate(
            &self.model,
            &self.options,
            self.completion,
            &self.skips.deciders,
        ))
    }

    /// Words the engine's errors, and refuses a suite that lacks a value or tests nothing.
    pub(super) fn accept(&self, result: Result<Suite, Error>) -> Result<Suite, String> {
        let is_fault = |notice: &&Diagnostic| match (notice.kind, notice.places.first()) {
            (Kind::UnusedValue, Some(&Place::Value(parameter, _))) => {
                self.outline.parameters.get(parameter).is_some_and(|outline| outline.is_strict)
            }
            _ => false,
        };
        let faults: Vec<&Diagnostic> = match &result {
            Ok(suite) => suite.notices.iter().filter(is_fault).collect(),
            Err(error) => error.diagnostics().iter().collect(),
        };
        let messages: Vec<String> =
            faults.into_iter().take(20).map(|fault| self.explain(fault)).collect();
        let suite =
            result.ok().filter(|_| messages.is_empty()).ok_or_else(|| messages.join("\n"))?;
        let has_work = suite.rows.iter().any(|row| self.skips.working.holds(row));
        has_work.then_some(suite).ok_or_else(|| Skips::NO_WORK.to_owned())
    }

    /// A message, with the text of the rules that it is about.
    fn explain(&self, diagnostic: &Diagnostic) -> String {
        let Outline { constraints, rules, .. } = self.outline;
        let mut message = internal::message(diagnostic);
        for place in &diagnostic.places {
            let text = match *place {
                Place::Constraint(index) => {
                    constraints.iter().copied().chain(rules.iter().map(|rule| rule.text)).nth(index)
                }
                Place::Outcome(index) => self.outline.outcomes.get(index).map(|&(text, _)| text),
                _ => None,
            };
            text.into_iter().for_each(|text| _ = write!(message, "\n  {text}"));
        }
        message
    }

    pub(super) fn segments(&self, row: &[usize]) -> Vec<&str> {
        self.segments.iter().zip(row).map(|(segments, &value)| segments[value].as_str()).collect()
    }

    /// A line `key = value` for each parameter, each after a line break.
    pub(super) fn lines(&self, row: &[usize], indent: &str) -> String {
        let mut lines = String::new();
        for (index, (outline, &value)) in self.outline.parameters.iter().zip(row).enumerate() {
            let label = &*self.model.parameters[index].values[value].name;
            _ = write!(
                lines,
                "\n{indent}{} = {}",
                outline.key,
                outline.values.get(value).map_or(label, |value| value.spelling)
            );
        }
        lines
    }

    pub(super) fn choose(&self, row: &[usize]) -> Chosen {
        let (segments, marks) = (self.segments(row), names::marks(&self.model, row));
        let parameters = self.outline.parameters.iter().zip(&self.model.parameters).zip(row);
        Chosen {
            cells: row.to_vec(),
            must_panic: self.panics.holds(row),
            results: self.beliefs.iter().map(|belief| belief.in_row(row)).collect(),
            values: self.lines(row, "").trim_start().to_owned(),
            name: names::test_name(&segments, &marks),
            id: names::row_id(&segments),
            labels: parameters
                .map(|((outline, all), &value)| (outline.key, all.values[value].name.clone()))
                .collect(),
            is_invalid: marks.starts_with(names::INVALID),
        }
    }
}

impl Chosen {
    pub(super) fn name(&self) -> &str {
        &self.name
    }

    #[must_use]
    pub fn beliefs(&self) -> Beliefs<'_> {
        Beliefs { must_panic: self.must_panic, results: &self.results, values: &self.values }
    }

    /// For a `#[row]` argument. A `Row` borrows for ever, and a test ends soon after.
    #[must_use]
    pub fn row(&self) -> Row {
        let leak = |text: &String| &*text.clone().leak();
        let labels: Vec<_> = self.labels.iter().map(|(key, label)| (*key, leak(label))).collect();
        private::row(leak(&self.name), leak(&self.id), labels.leak(), self.is_invalid)
    }
}
