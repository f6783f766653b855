//! Pieces of a model file, for the command to put in cells and in messages.

pub use super::names::enclosed;
use super::{CASE_SENSITIVE, Names, statements, write_pict};
use crate::format::acts::is_acts;
use crate::{Choice, Error, Model};

/// The pieces of a model file that starts with `@quoted`, for a workbook to put in cells.
pub struct PictParts {
    /// For each parameter, its name and its values.
    pub parameters: Vec<(String, Vec<String>)>,
    /// The other lines.
    pub statements: Vec<String>,
}

impl PictParts {
    /// Fails as [`write_pict`] does.
    pub fn new(model: &Model) -> Result<Self, Error> {
        write_pict(model)?;
        let names = Names::new(model, true)?;
        let setting = names.case_sensitive.then(|| CASE_SENSITIVE.to_owned());
        Ok(Self {
            parameters: (0..model.parameters.len()).map(|index| names.declaration(index)).collect(),
            statements: setting.into_iter().chain(statements(&names)?).collect(),
        })
    }
}

/// The statement that makes a row hold some cells, to add to the `text` that a model was read from.
/// ACTS has no such statement.
pub fn include_statement(text: &str, model: &Model, cells: &[Choice]) -> Option<String> {
    let is_possible = !cells.is_empty() && !is_acts(text);
    let names = Names::new(model, false).ok().filter(|_| is_possible)?;
    Some(format!("@include {};", names.cells(cells)))
}
