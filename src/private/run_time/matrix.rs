//! A function's whole model, once its values and its rules have been evaluated.

use std::fmt::Write;

use pairwise_core::internal::UnknownName;
use pairwise_core::internal::exchange::{Belief, Draft, Skips, Wire};
use pairwise_core::internal::format::plan;
use pairwise_core::internal::{self, names};
use pairwise_core::{Condition, Diagnostic, Error, Kind, Model, Options, Place, Strength, Suite};

use super::labels::{self, Label};
use super::tables::{self, Evaluator};
use super::{Dependent, Outline, Role, reported};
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
    /// For each parameter, the labels of its values after `in`.
    pub(super) labels: Vec<Vec<Label>>,
    /// How many of the rules say which values a [`Dependent`] parameter has.
    dependencies: usize,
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
    /// The parameters that are written with `in` are in `lists`, each after its index, or else in
    /// `dependents`, each after its sources. `cells` are those that an `include` gives them: the
    /// index of the row, that of the parameter, and a label.
    pub fn new(
        outline: &'static Outline,
        lists: &[(usize, &[Label])],
        dependents: &[&Dependent],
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
            labels: vec![Vec::new(); outline.parameters.len()],
            dependencies: dependents.len(),
            tables,
        };
        reported(matrix.add_values(lists, dependents).and_then(|()| matrix.include(cells)))?;
        Ok(matrix)
    }

    fn add_values(
        &mut self,
        lists: &[(usize, &[Label])],
        dependents: &[&Dependent],
    ) -> Result<(), String> {
        for outline in self.outline.parameters {
            self.segments
                .push(outline.values.iter().map(|value| value.segment.to_owned()).collect());
            let included = outline.values.iter().map(|value| {
                value.included.iter().map(|&(key, text)| (key, text.to_owned())).collect()
            });
            self.included.push(included.collect());
        }
        for &(parameter, labels) in lists {
            self.add_labels(parameter, labels.to_vec())?;
        }
        for (index, dependent) in dependents.iter().enumerate() {
            tables::check_size(&self.model, &self.outline.rules[index])?;
            let mut labels = dependent.gather(&self.model, &dependents[..index]);
            labels::tell_apart(&mut labels);
            self.add_labels(dependent.parameter, labels)?;
        }
        for rule in self.outline.rules {
            for &(parameter, text) in rule.labels {
                if !self.labels[parameter].iter().any(|label| label.is(text)) {
                    return Err(format!("in `{}`, {}", rule.text, self.unknown(parameter, text)));
                }
            }
        }
        Ok(())
    }

    fn add_labels(&mut self, parameter: usize, mut labels: Vec<Label>) -> Result<(), String> {
        let key = self.outline.parameters[parameter].key;
        internal::count_fault(key, labels.len()).map_or(Ok(()), Err)?;
        if let Some(plan) = &self.outline.plan {
            // The next process may be given two such values in the other order.
            if let Some(repeat) = labels.iter().find(|label| label.is_repeat) {
                let name = repeat.name.rsplit_once(" #").map_or(&*repeat.name, |(name, _)| name);
                return Err(format!(
                    "two values of `{key}` print as `{name}`, so a plan cannot tell them apart; \
                     give each a label of its own with `Labelled`, or remove the repeat"
                ));
            }
            self.keep_spellings(plan.text, parameter, &mut labels);
        }
        let texts = Vec::from_iter(labels.iter().map(|label| label.name.clone()));
        let words = |value: usize, is_exact| names::text_words(&texts[value], is_exact);
        self.segments[parameter] = names::segments(key, &texts, &words);
        // Any one of some linked keys stands for them all.
        let first = key.trim_start_matches('(').split(',').next().unwrap_or(key);
        self.included[parameter] =
            labels.iter().map(|it| vec![(first, it.as_included())]).collect();
        self.model.parameters[parameter].values = texts.into_iter().map(Into::into).collect();
        self.labels[parameter] = labels;
        Ok(())
    }

    /// A value that a plan holds in its whole form keeps that as its name, since its tests do.
    fn keep_spellings(&self, plan: &str, parameter: usize, labels: &mut [Label]) {
        let name = &*self.model.parameters[parameter].name;
        let mut cells = plan::labels(plan, &[name]).unwrap_or_default().concat();
        let named = pairwise_core::Parameter::new(name, labels.iter().map(|label| &*label.name));
        let lookup = internal::format::Lookup::of_values(&named, &Default::default());
        cells.retain(|cell| lookup.one(cell).is_none());
        for cell in cells {
            if let Some(value) = labels::in_plan(labels, &cell) {
                labels[value].name = cell;
            }
        }
    }

    fn include(&mut self, cells: &[(usize, usize, String)]) -> Result<(), String> {
        for &(row, parameter, ref text) in cells {
            let unknown = || format!("in `include(..)`, {}", self.unknown(parameter, text));
            let value = labels::included(&self.labels[parameter], text).ok_or_else(unknown)?;
            self.model.required[row].cells.push((parameter, value));
        }
        Ok(())
    }

    fn unknown(&self, parameter: usize, text: &str) -> String {
        let names = self.labels[parameter].iter().map(|label| &*label.name);
        UnknownName::value(&self.model.parameters[parameter].name, text, names).to_string()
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
        let first = self.outline.constraints.len();
        let is_dependency = |place: &Place| matches!(place, Place::Constraint(rule) if (first..first + self.dependencies).contains(rule));
        let is_fault = |notice: &&Diagnostic| match (notice.kind, notice.places.first()) {
            (Kind::UnusedValue, Some(&Place::Value(parameter, _))) => {
                // A type's variant may be left out by a rule, but not because a list is empty for it.
                let has_no_values = matches!(&*notice.places, [_, only] if is_dependency(only));
                has_no_values
                    || self
                        .outline
                        .parameters
                        .get(parameter)
                        .is_some_and(|outline| outline.is_strict)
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
            let held = &self.model.parameters[index].values[value];
            if held.is_absent {
                continue;
            }
            let label = &*held.name;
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
                .filter(|&((_, all), &value)| !all.values[value].is_absent)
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
