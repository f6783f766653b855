//! Writes rows in a form that reads back unchanged.

use std::borrow::Cow;

use super::results::Results;
use crate::format::ReadOptions;
use crate::format::number::Number;
use crate::{Model, Suite};

/// How cells are set apart, and kept from meaning something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Tabs, for scripts. As in PICT's output each cell is as it is, unless it holds a tab or a
    /// line break, which needs quotes.
    Plain,
    /// Tabs, for spreadsheets. Cells are quoted as in CSV, and one that would be read as a formula
    /// starts with `'`.
    Tsv,
    /// Commas, and otherwise the same as [`Tsv`](Self::Tsv).
    Csv,
}

/// A suite under a header, as text that [`read_rows`](crate::format::read_rows) reads back.
pub fn write_rows(model: &Model, suite: &Suite, layout: Layout) -> String {
    write_table(&spell_rows(model, suite, Some(ReadOptions::default().invalid_prefix)), layout)
}

/// The cells of a suite, header first. Aliases take turns, an invalid value starts with
/// `invalid_prefix`, and a result that the constraints leave open is `?`.
pub fn spell_rows<'m>(
    model: &'m Model,
    suite: &Suite,
    invalid_prefix: Option<char>,
) -> Vec<Vec<Cow<'m, str>>> {
    let results = Results::new(model);
    let mut table = vec![model.parameters.iter().map(|p| Cow::from(&p.name)).collect()];
    for (row, names) in suite.rows.iter().zip(suite.names(model)) {
        let spell = |(p, name): (usize, &'m str)| match invalid_prefix {
            _ if model.parameters[p].is_result && !results.is_settled(row, p) => Cow::from("?"),
            Some(prefix) if model.parameters[p].values[row[p]].is_invalid => {
                format!("{prefix}{name}").into()
            }
            _ => name.into(),
        };
        table.push(names.into_iter().enumerate().map(spell).collect());
    }
    table
}

/// Any cells as lines of text.
pub fn write_table<S: AsRef<str>>(table: &[Vec<S>], layout: Layout) -> String {
    let (separator, special): (char, &[char]) = match layout {
        Layout::Plain => ('\t', &['\t', '\n', '\r']),
        Layout::Tsv => ('\t', &['\t', '\n', '\r', '"']),
        // Where the comma is the decimal point, a spreadsheet splits at semicolons.
        Layout::Csv => (',', &['\t', '\n', '\r', '"', ',', ';']),
    };
    let guard = if layout == Layout::Plain { String::new() } else { formula_guard(table) };
    let mut text = String::new();
    for row in table {
        for (column, cell) in row.iter().map(AsRef::as_ref).enumerate() {
            text.extend((column > 0).then_some(separator));
            let guard = if !guard.is_empty() && is_formula(cell) { &guard } else { "" };
            // At the very start, a bare U+FEFF would be taken for a byte-order mark.
            if cell.contains(special) || text.is_empty() && cell.starts_with('\u{feff}') {
                text.extend(["\"", guard, &cell.replace('"', "\"\""), "\""]);
            } else {
                text.extend([guard, cell]);
            }
        }
        text.push('\n');
    }
    text
}

fn is_formula(cell: &str) -> bool {
    let is_number = || !cell.contains(['x', 'X', 'n', 'N']) && Number::parse(cell).is_some();
    cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.len() > 1 && !is_number()
}

/// One apostrophe, or enough that no guarded cell looks like a cell that has its own.
fn formula_guard<S: AsRef<str>>(table: &[Vec<S>]) -> String {
    let own = table.iter().flatten().map(AsRef::as_ref).filter_map(|cell| {
        let rest = cell.trim_start_matches('\'');
        is_formula(rest).then_some(cell.len() - rest.len())
    });
    "'".repeat(own.max().unwrap_or(0) + 1)
}
