//! What the command asks of the macro, and of the test that runs all of a function's rows.

use super::description::{FormId, ValueId, WrittenValue};
use super::wire::{Wire, wire};

/// The extra rows that the macro is to write tests for.
pub type Probes = Vec<ProbesFor>;

/// Those of one function.
#[derive(Clone, Debug, PartialEq)]
pub struct ProbesFor {
    /// From the function's [`ExtraRows::Built`](super::ExtraRows::Built).
    pub key: u64,
    /// Each has a value of each parameter.
    pub rows: Vec<Vec<FormId>>,
}
wire!(struct ProbesFor { key, rows });

/// Which rows the test [`ROWS`](super::ROWS) is to run.
#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    /// The rows of its suite that hold some values.
    Holding {
        /// The arguments of `--only`.
        wanted: Vec<Only>,
    },
    /// These in place of its suite.
    Rows {
        /// The function that is meant, as a row may start other tests that inherit the variable.
        module: String,
        /// Valid rows, in the order to run them.
        rows: Vec<Vec<ValueId>>,
    },
}
wire!(enum Order { Holding { wanted }, Rows { module, rows } });

/// `--only key=value`.
#[derive(Clone, Debug, PartialEq)]
pub struct Only {
    /// A parameter's key.
    pub key: String,
    /// One of its values, as it was typed.
    pub value: String,
}
wire!(struct Only { key, value });

impl Only {
    /// Whether it means this value.
    pub fn names(&self, written: &WrittenValue) -> bool {
        let is_named = |text: &str| {
            Self::short(text) == self.value
                || [&*self.value, Self::short(&self.value)].contains(&text)
        };
        written.key == self.key
            && (is_named(&written.text) || written.whole.as_deref().is_some_and(is_named))
    }

    /// A test of whether a row holds, for each key that is wanted, one of the values that it is
    /// given. There is none if the function lacks all those of some key.
    pub fn filter(
        wanted: &[Self],
        values: &[WrittenValue],
    ) -> Option<impl Fn(&[FormId]) -> bool + use<>> {
        let mut choices: Vec<Vec<WrittenValue>> = Vec::new();
        for Self { key, .. } in wanted {
            let named = values.iter().filter(|written| {
                written.key == *key && wanted.iter().any(|only| only.names(written))
            });
            choices.push(named.cloned().collect());
        }
        choices.iter().all(|choice| !choice.is_empty()).then_some(move |row: &[FormId]| {
            let is_held = |written: &WrittenValue| row[written.parameter] == written.id;
            choices.iter().all(|choice| choice.iter().any(is_held))
        })
    }

    /// A string without its quotes, which a shell takes away, or a path without its start.
    pub fn short(text: &str) -> &str {
        let is_path = text.chars().all(|c| c.is_alphanumeric() || "_:".contains(c));
        let string = text.strip_circumfix('"', '"');
        string.or_else(|| text.rsplit("::").next().filter(|_| is_path)).unwrap_or(text)
    }
}
