//! A model in a CSV or TSV file, which is read as the sheet that it was saved from.

use std::collections::BTreeMap;
use std::rc::Rc;

use pairwise_core::internal::format::records;

use super::blocks::{Holds, header, is_heading, no_parameters};
use super::model::Translated;
use super::{Budget, Cell, Sheet};
use crate::message::Failure;
use crate::source::Source;

/// How far down the header may be, below titles and comments.
const TITLE_LINES: usize = 100;

impl Translated {
    /// The model of a text whose `declarations` are a table, or `None` if they are PICT's lines.
    /// `is_named_as_table` says that the file's name ends in `.csv` or `.tsv`.
    pub fn of_separated(
        source: &Source,
        declarations: &str,
        is_named_as_table: bool,
    ) -> Result<Option<Self>, Failure> {
        let is_pict = has_pict_line(declarations);
        // Elsewhere a line such as `Name,value1,value2` is a parameter.
        let is_header = |(holds, corner): (Holds, &Cell)| {
            holds == Holds::Parameters
                && (is_named_as_table || !is_pict && is_heading(&corner.text))
        };
        let has_header = |&separator: &u8| {
            sheet(source, declarations, separator, TITLE_LINES).is_ok_and(|top| {
                top.rows().filter_map(|row| header(&top, row, None)).any(is_header)
            })
        };
        let rules = &source.text[declarations.len()..];
        let Some(separator) = b"\t,;".iter().copied().find(has_header) else {
            // Rules name the parameters, so they fit a table only one way round.
            let is_ambiguous = is_named_as_table && !is_pict && rules.is_empty();
            return if is_ambiguous { Err(no_parameters(&source.name).into()) } else { Ok(None) };
        };
        let lines = rules.split_inclusive(['\n', '\r']).scan(declarations.len(), |offset, line| {
            *offset += line.len();
            Some((source.position(*offset - line.len()), line))
        });
        let sheets = [sheet(source, declarations, separator, usize::MAX)?];
        Self::of_sheets(&source.name, &sheets, &Vec::from_iter(lines)).map(Some)
    }
}

/// Whether a `:` ends some name. Below the first line, one with no space after it may be a value's,
/// as in `9:30`.
fn has_pict_line(declarations: &str) -> bool {
    let lines = declarations.split(['\n', '\r']).map(str::trim);
    let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).enumerate();
    lines.any(|(index, line)| {
        let is_named = line.split_once(':').is_some_and(|(name, values)| {
            !name.contains([',', ';', '\t']) && (index == 0 || values.starts_with([' ', '\t']))
        });
        is_named || matches!(line, "@quoted" | "@case-sensitive")
    })
}

fn sheet(source: &Source, text: &str, separator: u8, most_lines: usize) -> Result<Sheet, String> {
    let (mut cells, mut budget) = (BTreeMap::new(), Budget::default());
    let unreadable =
        |error: &dyn std::fmt::Display| format!("cannot read `{}`: {error}", source.name);
    for record in records(text, separator).take(most_lines) {
        let (line, texts) = record.map_err(|error| unreadable(&error))?;
        for (column, text) in (0..).zip(texts).filter(|(_, text)| !text.trim().is_empty()) {
            let (text, home) = (text.into_owned(), (line as u32 - 1, column));
            let cell = Cell { text, bare_number: None, shade: None, is_text: true, home };
            budget.spend(&cell).map_err(|error| unreadable(&error))?;
            cells.insert(home, cell);
        }
    }
    Ok(Sheet { file: source.name.as_str().into(), name: Rc::default(), is_hidden: false, cells })
}
