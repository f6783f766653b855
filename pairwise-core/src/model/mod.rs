//! What is to be tested: parameters, their values, and the rules over them.

mod cells;
mod condition;
mod conditional;
mod outcome;
mod truth_table;

use std::collections::HashMap;
use std::ops::Range;

pub use cells::advance;
pub(crate) use cells::{cells_of, configurations, holds, project, values_of};
pub use condition::{Comparison, Condition, Fault, Operator, Term};
pub use outcome::{Outcome, OutcomeRule};
pub use truth_table::TruthTable;

use crate::error::UnknownName;
use crate::{Diagnostic, Error, Kind, Place, Strength};

/// One value index for each parameter, in the model's order.
pub type Row = Vec<usize>;

/// A parameter and one of its values, each by its index: `(parameter, value)`.
pub type Choice = (usize, usize);

/// Values of some parameters, with each parameter at most once.
pub type Combination = Vec<Choice>;

/// Parameters and the rules over them. Every index in it is a position in one of its lists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Model {
    /// The columns of a suite.
    pub parameters: Vec<Parameter>,
    /// Conditions that hold in every row.
    pub constraints: Vec<Condition>,
    /// Parameters that are combined with each other at a higher strength.
    pub groups: Vec<Group>,
    /// Parameters that are costly to vary. Each gets a few configurations that cover it at its
    /// own strength, and these are combined with the rest as if they were one parameter's values.
    pub submodels: Vec<Group>,
    /// Whole or partial rows that must appear.
    pub required: Vec<RequiredRow>,
    /// Rows that stop early or do not run, and so hide their other values.
    pub outcomes: Vec<OutcomeRule>,
    /// For a model read from text, the bytes that each part came from.
    pub origins: HashMap<Place, Range<usize>>,
}

/// One thing that varies between rows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name, unique in the model.
    pub name: String,
    /// What it can be.
    pub values: Vec<Value>,
    /// Its own strength, in place of the suite's. The parameters whose strength is at least `t`
    /// are combined `t` at a time. At 0 it is not combined, and only takes some valid value.
    pub strength: Option<Strength>,
    /// Whether it is an expected result that follows from the others. A result's values each
    /// appear once, and are not combined.
    pub is_result: bool,
}

impl Parameter {
    /// A parameter at the suite's strength.
    pub fn new<V: Into<Value>>(
        name: impl Into<String>,
        values: impl IntoIterator<Item = V>,
    ) -> Self {
        let values: Vec<_> = values.into_iter().map(Into::into).collect();
        Self { name: name.into(), values, strength: None, is_result: false }
    }

    /// Whether a suite must hold its values at all.
    pub(crate) fn is_combined(&self) -> bool {
        self.strength != Some(Strength::Of(0))
    }
}

/// One thing that a parameter can be.
///
/// ```
/// use pairwise_core::{Model, Options, Strategy, Value, generate};
///
/// let mut model = Model::new();
/// model.add_parameter("threads", [Value::from(0).invalid(), 1.into(), Value::from(8).base()]);
/// model.add_parameter("os", [Value::from("Windows"), Value::from("Linux").with_weight(5)]);
/// let suite = generate(&model, &Options::default().with_strategy(Strategy::BaseChoice))?;
/// assert_eq!(suite.names(&model)[0], ["8", "Linux"]);
/// assert!(model.invalid_values().eq([model.find("threads", "0")?]));
/// # Ok::<(), pairwise_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Value {
    /// Its name in constraints, messages and output.
    pub name: String,
    /// Other names, which take turns with the first in the output.
    pub aliases: Vec<String>,
    /// How strongly it is preferred where coverage leaves a choice. The default is 1.
    pub weight: u32,
    /// Whether the code under test must reject it. No row holds two invalid values, and a row
    /// with one earns credit only for the combinations that include it.
    pub is_invalid: bool,
    /// Whether it is in the base row of [`Strategy::BaseChoice`](crate::Strategy::BaseChoice).
    pub is_base: bool,
    /// Whether it stands for "not applicable", in the rows that a
    /// [conditional parameter](Model::add_conditional_parameter) has no part in.
    pub is_absent: bool,
}

impl Value {
    /// Adds one of its [`aliases`](Self::aliases).
    #[must_use]
    pub fn with_alias(mut self, alias: impl Into<String>) -> Self {
        self.aliases.push(alias.into());
        self
    }

    /// Sets [`weight`](Self::weight).
    #[must_use]
    pub fn with_weight(self, weight: u32) -> Self {
        Self { weight, ..self }
    }

    /// Sets [`is_invalid`](Self::is_invalid).
    #[must_use]
    pub fn invalid(self) -> Self {
        Self { is_invalid: true, ..self }
    }

    /// Sets [`is_base`](Self::is_base).
    #[must_use]
    pub fn base(self) -> Self {
        Self { is_base: true, ..self }
    }
}

impl From<String> for Value {
    fn from(name: String) -> Self {
        Self {
            name,
            aliases: Vec::new(),
            weight: 1,
            is_invalid: false,
            is_base: false,
            is_absent: false,
        }
    }
}

impl From<&str> for Value {
    fn from(name: &str) -> Self {
        name.to_owned().into()
    }
}

/// A number, a `bool` or a `char` is named as it prints.
macro_rules! values_from {
    ($($source:ty)*) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from(value: $source) -> Self {
                value.to_string().into()
            }
        }
    )*};
}

values_from!(bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// Some parameters, and the strength at which to combine them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// Their indices.
    pub parameters: Vec<usize>,
    /// Their strength, or `None` for the suite's.
    pub strength: Option<Strength>,
}

impl Group {
    /// These parameters at a strength, or with `None` at the suite's.
    pub fn new(parameters: Vec<usize>, strength: Option<Strength>) -> Self {
        Self { parameters, strength }
    }
}

/// A whole or partial row that must appear in the suite.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RequiredRow {
    /// The values that it fixes.
    pub cells: Combination,
    /// Whether to skip it with a notice, rather than fail, when no valid row holds it.
    pub is_optional: bool,
}

impl RequiredRow {
    /// It is an error if no valid row holds these values.
    pub fn new(cells: Combination) -> Self {
        Self { cells, is_optional: false }
    }

    /// It is skipped, with a notice, if no valid row holds these values.
    pub fn optional(cells: Combination) -> Self {
        Self { cells, is_optional: true }
    }
}

impl Model {
    /// A model with no parameters yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A model of these parameters and constraints, and nothing else.
    pub fn from_parts(parameters: Vec<Parameter>, constraints: Vec<Condition>) -> Self {
        Self { parameters, constraints, ..Self::default() }
    }

    /// Adds a parameter, and returns its index.
    ///
    /// ```
    /// let mut model = pairwise_core::Model::new();
    /// model.add_parameter("os", ["Linux", "Windows"]);
    /// model.add_parameter("threads", [1, 2, 8]);
    /// assert_eq!(model.find("threads", "8"), Ok((1, 2)));
    /// ```
    pub fn add_parameter<V: Into<Value>>(
        &mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = V>,
    ) -> usize {
        self.parameters.push(Parameter::new(name, values));
        self.parameters.len() - 1
    }

    /// Adds a condition that must hold in every row.
    pub fn add_constraint(&mut self, condition: Condition) {
        self.constraints.push(condition);
    }

    /// The indices of a parameter and of one of its values.
    ///
    /// # Errors
    ///
    /// When either name is unknown.
    pub fn find(&self, parameter: &str, value: &str) -> Result<Choice, Error> {
        let unknown = |name: UnknownName| Diagnostic::new(Kind::Constraint, name.to_string());
        let names = self.parameters.iter().map(|p| p.name.as_str());
        let index = names.clone().position(|name| name == parameter);
        let index = index.ok_or_else(|| unknown(UnknownName::parameter(parameter, names)))?;
        let names = self.parameters[index].values.iter().map(|v| v.name.as_str());
        let found = names.clone().position(|name| name == value);
        let value = found.ok_or_else(|| unknown(UnknownName::value(parameter, value, names)))?;
        Ok((index, value))
    }

    /// The condition that a parameter has a value.
    ///
    /// # Errors
    ///
    /// When either name is unknown.
    pub fn is(&self, parameter: &str, value: &str) -> Result<Condition, Error> {
        let (parameter, value) = self.find(parameter, value)?;
        Ok(Condition::is(parameter, value))
    }

    /// The condition that a row holds an invalid value.
    pub fn is_invalid(&self) -> Condition {
        Condition::any(self.invalid_values().map(|(p, v)| Condition::is(p, v)))
    }

    /// Every invalid value.
    pub fn invalid_values(&self) -> impl Iterator<Item = Choice> {
        self.parameters.iter().enumerate().flat_map(|(p, parameter)| {
            let values = parameter.values.iter().enumerate();
            values.filter(|(_, value)| value.is_invalid).map(move |(v, _)| (p, v))
        })
    }

    /// A combination in words, such as `browser = Safari, os = MacOs`. Absent values are left
    /// out, unless it has no others.
    pub fn describe(&self, combination: &[Choice]) -> String {
        let are_all_absent = combination.iter().all(|&cell| self.is_absent(cell));
        let shown = combination.iter().filter(|&&cell| are_all_absent || !self.is_absent(cell));
        let cells = shown.map(|&(p, v)| {
            let parameter = &self.parameters[p];
            format!("{} = {}", parameter.name, parameter.values[v].name)
        });
        cells.collect::<Vec<_>>().join(", ")
    }

    /// The bytes of the model's text that a place refers to, if it was read from text.
    pub fn origin(&self, place: &Place) -> Option<Range<usize>> {
        match place {
            Place::Text(range) => Some(range.clone()),
            _ => self.origins.get(place).cloned(),
        }
    }

    /// How many values each parameter has.
    pub fn sizes(&self) -> Vec<usize> {
        self.parameters.iter().map(|parameter| parameter.values.len()).collect()
    }
}
