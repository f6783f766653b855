//! Marks that a spreadsheet or another habit leaves on parameter lines, and that PICT's syntax
//! would read as names and values.

use super::slips::OTHER_COMMAS;
use crate::format::text::{Piece, quote};
use crate::{Diagnostic, Kind};

/// Whether people put it between values in place of a comma.
pub(in crate::format) fn is_other_separator(character: char) -> bool {
    matches!(character, ';' | '\t') || OTHER_COMMAS.contains(&character)
}

/// Whether it is Excel's `sep=;`.
pub(super) fn is_separator_hint(line: &Piece) -> bool {
    line.text.strip_prefix("sep=").is_some_and(|rest| rest.len() <= 1)
}

/// Whether every line is like `Name;a;b`, which has neither `:` nor `,` and so no other reading.
pub(super) fn has_only_semicolons(lines: &[Piece]) -> bool {
    lines.iter().all(|line| line.text.contains(';') && !line.text.contains([':', ',']))
}

/// Takes a spreadsheet's padding, blank rows and titles off lines of the form `Name,a,b,,`.
///
/// To PICT a last comma adds an empty value, so it is padding only where no one would mean that:
/// when some line ends in two, or every line in one.
pub(super) fn unpadded<'t>(lines: Vec<Piece<'t>>, separator: char) -> Vec<Piece<'t>> {
    let is_padding = |character: char| character == separator || character.is_whitespace();
    let bare = |line: Piece<'t>| line.before(line.text.trim_end_matches(is_padding).len());
    let padding = |&line: &Piece<'t>| line.text[bare(line).text.len()..].matches(separator).count();
    let is_row = |line: &Piece| !line.text.contains(':');
    let is_padded = lines.iter().any(|line| is_row(line) && padding(line) > 1)
        || lines.len() > 1 && lines.iter().all(|line| is_row(line) && padding(line) > 0);
    if !is_padded {
        return lines;
    }
    let (mut rows, mut is_title) = (Vec::new(), true);
    for line in &lines {
        let row = bare(*line);
        is_title &= padding(line) > 0 && !row.text.contains(separator);
        if !is_title && !row.text.is_empty() {
            rows.push(row);
        }
    }
    rows
}

/// The error for a line in which no name ends.
pub(super) fn not_a_parameter(line: Piece, separator: char) -> Diagnostic {
    other_separator(line, separator).unwrap_or_else(|| {
        let message = format!(
            "expected a parameter, such as `OS: Linux{separator} macOS`; \
             a comment or a title starts with `#`"
        );
        line.error(Kind::Model, message)
    })
}

/// Refuses a line of the form `Name,a,b` that was meant otherwise.
pub(super) fn check_row(
    name: Piece,
    values: Piece,
    separator: char,
    has_quotes: bool,
) -> Result<(), Diagnostic> {
    if name.text.contains('：') {
        return Err(name.error(Kind::Model, "a name ends in `:`, and this is a full-width `：`"));
    }
    if let Some(error) =
        other_separator(name, separator).filter(|_| name.text.contains(';') && !has_quotes)
    {
        return Err(error);
    }
    let is_half_quoted = |cell: &Piece| {
        cell.text.len() > 1 && cell.text.starts_with('"') && !cell.text.ends_with('"')
    };
    let quoted = name.inside('"', '"').map(|_| name).or_else(|| {
        values
            .split(separator)
            .iter()
            .copied()
            .find(is_half_quoted)
            .filter(|_| values.text.matches('"').count() > 1)
    });
    match quoted.filter(|_| !has_quotes) {
        Some(cell) => Err(cell.error(
            Kind::Model,
            "PICT reads these quotes as part of the name; remove them, or make `@quoted` the first line",
        )),
        None => Ok(()),
    }
}

/// Refuses a model in which nothing varies because its values are separated by something else.
pub(super) fn check_separator(lines: &[Piece], separator: char) -> Result<(), Diagnostic> {
    if separator != ',' || lines.iter().any(|line| line.text.contains(',')) {
        return Ok(());
    }
    let mut values = lines.iter().filter_map(|line| Some(line.split_once(':')?.1));
    values.find_map(|values| other_separator(values, separator)).map_or(Ok(()), Err)
}

fn other_separator(text: Piece, separator: char) -> Option<Diagnostic> {
    let (offset, found) = text.text.match_indices(is_other_separator).next()?;
    let wanted = quote(&separator.to_string());
    let message = format!("values are separated by {wanted}, and this line has {}", quote(found));
    Some(text.after(offset).before(found.len()).error(Kind::Separator, message))
}
