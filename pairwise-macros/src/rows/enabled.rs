//! The part of a model that `#[cfg]`, and the function's shorter lists, leave in this build.

use pairwise_core::internal::renumber;
use pairwise_core::{Choice, Combination, Model, Row};

use crate::ast::attribute::Parameter;
use crate::bind::Spec;
use crate::error::Errors;

/// For each parameter, the indices of the values that remain.
#[derive(PartialEq)]
pub struct Enabled {
    values: Vec<Vec<usize>>,
    is_all: bool,
}

impl Enabled {
    pub fn of(spec: &Spec, errors: &mut Errors) -> Self {
        let mut values = Vec::new();
        let mut is_all = true;
        for parameter in &spec.parameters {
            let indices = 0..parameter.values.len();
            let kept: Vec<usize> =
                indices.filter(|&value| parameter.values[value].is_enabled).collect();
            if kept.is_empty() {
                let name = parameter.name();
                let message = format!(
                    "`#[cfg]` leaves `{name}` no values in this build; put it on the \
                     function instead"
                );
                errors.add(parameter.site, message);
            }
            is_all &= kept.len() == parameter.values.len();
            values.push(kept);
        }
        Self { values, is_all }
    }

    /// What the shorter lists leave, whatever `#[cfg]` says. A plan serves every build, so it has these.
    pub fn in_any_build(spec: &Spec) -> Self {
        let kept = |parameter: &Parameter| {
            parameter.narrowed.clone().unwrap_or_else(|| (0..parameter.values.len()).collect())
        };
        let is_all = spec.parameters.iter().all(|parameter| parameter.narrowed.is_none());
        Self { values: spec.parameters.iter().map(kept).collect(), is_all }
    }

    /// Each remaining value once for each of its forms.
    pub fn with_aliases(mut self, spec: &Spec) -> Self {
        for (values, parameter) in self.values.iter_mut().zip(&spec.parameters) {
            let mut repeated = Vec::new();
            for &value in &*values {
                repeated.resize(repeated.len() + parameter.values[value].forms.len(), value);
            }
            self.is_all &= repeated.len() == values.len();
            *values = repeated;
        }
        self
    }

    pub fn is_all(&self) -> bool {
        self.is_all
    }

    /// The model without the other values, and without the required rows that hold them.
    pub fn model(&self, whole: &Model) -> Model {
        let mut model = whole.clone();
        if self.is_all {
            return model;
        }
        for (index, parameter) in model.parameters.iter_mut().enumerate() {
            parameter.values = self.pick(index, &parameter.values);
        }
        let outcomes = model.outcomes.iter_mut().map(|rule| &mut rule.condition);
        model
            .constraints
            .iter_mut()
            .chain(outcomes)
            .for_each(|condition| renumber(condition, &self.values));
        // A row with a removed value is emptied, not deleted, as errors find a row by its index.
        for row in &mut model.required {
            row.cells = row
                .cells
                .iter()
                .map(|&cell| self.cell(cell))
                .collect::<Option<_>>()
                .unwrap_or_default();
            row.is_optional = true;
        }
        model
    }

    /// The cells that remain of a row of the whole model.
    pub fn cells(&self, row: &Row) -> Combination {
        row.iter().copied().enumerate().filter_map(|cell| self.cell(cell)).collect()
    }

    /// A row of the smaller model, as a row of the whole one.
    pub fn original(&self, row: &Row) -> Row {
        row.iter().zip(&self.values).map(|(&value, kept)| kept[value]).collect()
    }

    fn cell(&self, (parameter, value): Choice) -> Option<Choice> {
        Some((parameter, self.values[parameter].iter().position(|&kept| kept == value)?))
    }

    fn pick<T: Clone>(&self, parameter: usize, items: &[T]) -> Vec<T> {
        self.values[parameter].iter().map(|&value| items[value].clone()).collect()
    }
}
