//! Rows as cells of text.

use std::borrow::Cow;

use super::Spelling;
use super::records::Records;
use crate::format::text::Piece;
use crate::{Error, Model, Suite};

/// The cells of a suite, header first. Aliases take turns, an invalid value starts with
/// `invalid_prefix`, and a result that the constraints leave open is `?`.
pub fn spell_rows<'m>(
    model: &'m Model,
    suite: &Suite,
    invalid_prefix: Option<char>,
) -> Vec<Vec<Cow<'m, str>>> {
    let spelling = Spelling::new(model, suite, invalid_prefix);
    let header = model.parameters.iter().map(|parameter| Cow::from(&parameter.name)).collect();
    let cells = |row| (0..model.parameters.len()).map(|p| spelling.cell(row, p).clone()).collect();
    [header].into_iter().chain((0..suite.rows.len()).map(cells)).collect()
}

impl Spelling<'_, '_> {
    /// The header, and then each row.
    pub fn lines(&self) -> impl Iterator<Item = Vec<&str>> {
        (0..=self.rows.len()).map(|line| self.line(line))
    }
}

/// The cells of a text that no model is known for. Each record has the line that it starts on.
///
/// # Errors
///
/// When a line has too many cells.
pub fn records(
    text: &str,
    separator: u8,
) -> impl Iterator<Item = Result<(usize, Vec<Cow<'_, str>>), Error>> {
    let mut records = Records::new(Piece::whole(text), separator);
    std::iter::from_fn(move || records.next(|_, _| false).transpose()).map(|record| {
        let record = record?;
        Ok((record.line, record.cells.into_iter().map(|cell| cell.text).collect()))
    })
}
