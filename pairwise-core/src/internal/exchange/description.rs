//! What the command knows of a function: its model, its values as they are written, and its tests.

use super::wire::{Wire, wire};
use crate::internal::names;
use crate::{Model, Row};

/// A `#[pairwise]` function.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    /// With the values after `in`, and each rule after `where` as a table of its answers.
    pub model: Model,
    /// Each value under each of its names.
    pub values: Vec<WrittenValue>,
    /// The rows that have a test of their own. There are none if they share [`ROWS`](super::ROWS).
    pub tests: Vec<RowTest>,
    /// How to run any other row.
    pub extra_rows: ExtraRows,
}
wire!(struct Description { model, values, tests, extra_rows });

/// A parameter's value, under one of its names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FormId {
    /// The index of the value.
    pub value: usize,
    /// 0 for the value as it is listed, and from 1 its aliases.
    pub form: usize,
}
wire!(struct FormId { value, form });

impl FormId {
    /// A value as it is listed.
    pub fn listed(value: usize) -> Self {
        Self { value, form: 0 }
    }
}

/// A value as `include(key = text)` takes it. Linked columns have one for each key.
#[derive(Clone, Debug, PartialEq)]
pub struct WrittenValue {
    /// The index of its parameter.
    pub parameter: usize,
    /// Which of that parameter's values it is.
    pub id: FormId,
    /// What goes before the `=`.
    pub key: String,
    /// What goes after it.
    pub text: String,
    /// For a value after `in`, its whole `Debug` form, which also names it.
    pub whole: Option<String>,
}
wire!(struct WrittenValue { parameter, id, key, text, whole });

/// A test that runs one row.
#[derive(Clone, Debug, PartialEq)]
pub struct RowTest {
    /// Its name within the function's module.
    pub name: String,
    /// A value of each parameter.
    pub row: Vec<FormId>,
}
wire!(struct RowTest { name, row });

/// How the command runs a row of its own choosing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExtraRows {
    /// It builds the tests again, with [`Probes`](super::Probes) for the macro.
    Built {
        /// What the macro knows the function by. It changes with the model.
        key: u64,
    },
    /// It gives an [`Order`](super::Order) to the test [`ROWS`](super::ROWS).
    Ordered,
    /// It cannot, as each row needs a test of its own and only the plan gives it one.
    Impossible,
}
wire!(enum ExtraRows { Built { key }, Ordered {}, Impossible {} });

/// Names a value to another process, which evaluates `in` afresh. There a `HashSet` gives its
/// values in another order, and a temporary folder has another label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ValueId {
    label_hash: u64,
    position: usize,
    /// How many values the parameter has.
    among: usize,
}
wire!(struct ValueId { label_hash, position, among });

impl ValueId {
    /// One for each value of a row.
    pub fn of_row(model: &Model, row: &[usize]) -> Vec<Self> {
        let values = model.parameters.iter().map(|parameter| &parameter.values);
        let ids = values.zip(row).map(|(values, &position)| Self {
            label_hash: names::hash(&values[position].name),
            position,
            among: values.len(),
        });
        ids.collect()
    }

    /// The row with these values. Each is found by its label, or else by its position in a list
    /// that is as long as it was.
    pub fn find_row(model: &Model, ids: &[Self]) -> Option<Row> {
        if ids.len() != model.parameters.len() {
            return None;
        }
        let values = model.parameters.iter().map(|parameter| &parameter.values);
        let row = values.zip(ids).map(|(values, id)| {
            let same_position = (values.len() == id.among).then_some(id.position);
            let has_label = |&index: &usize| names::hash(&values[index].name) == id.label_hash;
            same_position.into_iter().chain(0..values.len()).find(has_label).or(same_position)
        });
        row.collect()
    }
}
