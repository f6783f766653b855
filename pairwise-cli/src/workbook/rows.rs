//! Rows in a workbook. A sheet is read as the tab-separated text that it would be saved as.

use std::collections::HashSet;
use std::rc::Rc;

use pairwise_core::format::{ReadOptions, Table, read_rows};
use pairwise_core::limits::FILE_BYTES;
use pairwise_core::{Error, Model};

use super::{Cell, Sheet, Workbook};
use crate::message::{Failure, Message};
use crate::source::{Source, Translation};

/// The text of the sheet that has the rows, and that sheet's name.
pub struct Found {
    pub source: Rc<Source>,
    pub sheet: Rc<str>,
    pub table: Result<Table, Error>,
}

/// Reads the sheet that is named, or else the visible one whose header names the most parameters.
pub fn find(
    workbook: &Workbook,
    sheet: Option<&str>,
    model: &Model,
    options: &ReadOptions,
) -> Result<Found, Failure> {
    let mut found = Vec::new();
    for candidate in
        workbook.sheets(sheet)?.iter().filter(|candidate| sheet.is_some() || !candidate.is_hidden)
    {
        let source = translate(candidate, model)?;
        let table = read_rows(&source.text, model, options);
        found.push(Found { source, sheet: Rc::clone(&candidate.name), table });
    }
    // A header with a fault, such as a repeated column, counts as whole, so that it is not passed over.
    let rank = |found: &Found| match &found.table {
        Ok(table) => (table.missing_parameters.len(), table.rows.is_empty()),
        Err(error) if error.diagnostics()[0].places.len() > 1 => (0, false),
        Err(_) => (usize::MAX, found.source.text.is_empty()),
    };
    let best = found.iter().map(rank).min();
    found.retain(|found| Some(rank(found)) == best);
    match &*found {
        [] => Err(format!("`{}` has no visible sheet", workbook.name).into()),
        [first, second, ..] if best.is_some_and(|(missing, _)| missing < usize::MAX) => {
            let (name, first, second) = (&workbook.name, &first.sheet, &second.sheet);
            let message = format!("both `{first}` and `{second}` of `{name}` hold rows");
            Err(Message::new(message).help(format!("choose one, as in `--sheet '{first}'`")).into())
        }
        _ => Ok(found.swap_remove(0)),
    }
}

fn translate(sheet: &Sheet, model: &Model) -> Result<Rc<Source>, Failure> {
    // Every line is as wide as the widest, so that a cell with no heading is a note.
    let width = sheet.cells.keys().map(|at| at.1 + 1).max().unwrap_or(0);
    let ambiguous = ambiguous_numbers(model);
    let mut translation = Translation::default();
    for row in sheet.rows() {
        for column in 0..width {
            // A cell that is merged downwards holds for each of its rows.
            let cell = sheet.cells.get(&(row, column)).filter(|cell| cell.home.1 == column);
            let text = cell.map(|cell| separated_text(cell, &ambiguous)).unwrap_or_default();
            if cell.is_some() || column == 0 {
                translation.continue_at(sheet.position((row, column)));
            }
            translation.text.extend([&*text, if column + 1 == width { "\n" } else { "\t" }]);
        }
        if translation.text.len() as u64 > FILE_BYTES {
            let message = format!("the sheet is over the limit of {} MiB", FILE_BYTES >> 20);
            return Err(sheet.fault((row, width - 1), message).into());
        }
    }
    Ok(translation.finish(&sheet.file))
}

/// The bits of each number that two values of one parameter spell, as `3.1` and `3.10` do.
fn ambiguous_numbers(model: &Model) -> HashSet<u64> {
    let mut ambiguous = HashSet::new();
    for parameter in &model.parameters {
        let mut seen = HashSet::new();
        let numbers = parameter.values.iter().filter_map(|value| value.name.parse::<f64>().ok());
        ambiguous.extend(numbers.map(f64::to_bits).filter(|&bits| !seen.insert(bits)));
    }
    ambiguous
}

fn separated_text(cell: &Cell, ambiguous: &HashSet<u64>) -> String {
    match cell.bare_number {
        // Whichever spelling was typed is lost, so the text must not be exactly one of them.
        Some(number) if ambiguous.contains(&number.to_bits()) => format!("{number}E+00"),
        _ if cell.text.contains(['\t', '\n', '\r', '"', ',', ';']) => {
            format!("\"{}\"", cell.text.replace('"', "\"\""))
        }
        _ => cell.text.clone(),
    }
}
