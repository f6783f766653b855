//! Makes each alias of a value something that the search can vary and blame.

use pairwise_core::internal::format::Named;
use pairwise_core::{Condition, Model, Parameter, Row};

/// A model with one more column for each parameter that has aliases. Its values are all that
/// parameter's names, and each implies the value that it spells.
pub struct Spellings {
    pub model: Model,
    /// The same, with each added column named as its parameter is. It is only for reports.
    pub labels: Model,
    added: Vec<Added>,
}

struct Added {
    parameter: usize,
    /// For each name, the value that it spells and which of that value's names it is.
    names: Vec<Named>,
}

impl Spellings {
    pub fn of(original: &Model) -> Self {
        let (mut model, mut labels, mut added) = (original.clone(), original.clone(), Vec::new());
        for (parameter, declared) in original.parameters.iter().enumerate() {
            if declared.values.iter().all(|value| value.aliases.is_empty()) {
                continue;
            }
            let (mut texts, mut names) = (Vec::new(), Vec::new());
            for (index, value) in declared.values.iter().enumerate() {
                for (turn, text) in [&value.name].into_iter().chain(&value.aliases).enumerate() {
                    let spelling = Condition::is(model.parameters.len(), names.len());
                    model.add_constraint(spelling.implies(Condition::is(parameter, index)));
                    texts.push(text.as_str());
                    names.push((index, turn));
                }
            }
            // No name in a model file or an attribute holds a NUL.
            model.add_parameter(
                format!("{}\0", declared.name),
                (0..names.len()).map(|n| n.to_string()),
            );
            labels.parameters.push(Parameter::new(&declared.name, texts));
            added.push(Added { parameter, names });
        }
        Self { model, labels, added }
    }

    /// A row of this model, from each parameter's value and whose turn it is among that one's names.
    pub fn join(&self, cells: &[Named]) -> Row {
        let spellings = self.added.iter().map(|Added { parameter, names }| {
            let position = names.iter().position(|&name| name == cells[*parameter]);
            position.expect("a turn is one of its value's")
        });
        cells.iter().map(|cell| cell.0).chain(spellings).collect()
    }

    /// The reverse of [`join`](Self::join).
    pub fn split(&self, joined: &[usize]) -> Vec<Named> {
        let (row, spellings) = joined.split_at(joined.len() - self.added.len());
        let mut cells: Vec<Named> = row.iter().map(|&value| (value, 0)).collect();
        for (added, &spelling) in self.added.iter().zip(spellings) {
            cells[added.parameter] = added.names[spelling];
        }
        cells
    }

    /// The parameter of the original model that a column is about.
    pub fn parameter(&self, column: usize) -> usize {
        let first = self.model.parameters.len() - self.added.len();
        column.checked_sub(first).map_or(column, |added| self.added[added].parameter)
    }
}
