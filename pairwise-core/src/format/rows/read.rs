//! Reads rows against a model.

use std::ops::Range;

use super::lookup::{Lookup, Match};
use super::records::{Cell, Record, Records};
use super::write::unguarded;
use super::{ExtraColumn, Table, TableRow};
use crate::error::UnknownName;
use crate::format::text::{Piece, quote};
use crate::format::{ReadOptions, check_size};
use crate::{Diagnostic, Error, Kind, Model, Place, limits};

/// How far down the header may be, below titles and comments. ACTS writes a comment for each
/// parameter, so the search goes on for that many lines more.
const TITLE_LINES: usize = 100;

/// A *misfit* is a cell that names no value. Past this many in a file, each row reports only its
/// first, with no suggestion.
const MOST_DETAILED: usize = 100;

/// Reads rows whose cells are separated by tabs, commas or semicolons, below a header that names
/// the model's parameters in any order.
///
/// Titles above the header, blank rows, stray spaces and a byte-order mark are ignored. A cell may
/// be in quotes, be an alias, or differ in letter case. One that names no value is not an error
/// here: it is among its row's [`misfits`](TableRow::misfits).
///
/// ```
/// use pairwise_core::format::{ReadOptions, read_model, read_rows};
///
/// let options = ReadOptions::default();
/// let model = read_model("OS: Linux, macOS\nBits: 32, 64", &options)?;
/// let table = read_rows("bits,os,verdict\n64,linux,pass\n", &model, &options)?;
/// assert_eq!(table.whole_rows(&model)?, [[0, 1]]);
/// assert_eq!(table.rows[0].extras, ["pass"]);
/// # Ok::<(), pairwise_core::Error>(())
/// ```
///
/// # Errors
///
/// When no line names a parameter, a parameter has two columns, or the text is past one of the
/// [`limits`].
pub fn read_rows(text: &str, model: &Model, options: &ReadOptions) -> Result<Table, Error> {
    check_size(text)?;
    Ok(read_table(Piece::whole(text), model, options)?)
}

pub(in crate::format) fn read_table(
    text: Piece,
    model: &Model,
    options: &ReadOptions,
) -> Result<Table, Diagnostic> {
    let names = Lookup::of_parameters(model, options);
    let (header, records) = find_header(text, model, &names)?;
    read_below(&header, records, model, &names, options)
}

/// Reads comma-separated rows that have a cell for each parameter, in the model's order.
pub(in crate::format) fn read_headless(
    text: Piece,
    model: &Model,
    options: &ReadOptions,
) -> Result<Table, Diagnostic> {
    let origin = text.before(0);
    let mut header = Record { cells: Vec::new(), line: 0, origin };
    for parameter in &model.parameters {
        header.cells.push(Cell { text: parameter.name.as_str().into(), origin });
    }
    let names = Lookup::of_parameters(model, options);
    read_below(&header, Records::new(text, b','), model, &names, options)
}

fn read_below(
    header: &Record,
    mut records: Records,
    model: &Model,
    names: &Lookup,
    options: &ReadOptions,
) -> Result<Table, Diagnostic> {
    let mut table = Table {
        header: header.origin.range(),
        extra_columns: Vec::new(),
        missing_parameters: Vec::new(),
        rows: Vec::new(),
        columns: vec![None; model.parameters.len()],
        width: header.width(),
        separator: (header.cells.len() > 1).then_some(records.separator.into()),
        options: options.clone(),
    };
    let columns = read_header(header, model, names, options, &mut table)?;
    let mut reader = RowReader { model, columns, misfits: 0 };
    reader.check_count(records.clone(), header)?;
    while let Some(record) = reader.next_row(&mut records, header)? {
        table.width = table.width.max(record.width());
        table.rows.push(reader.row(&record));
    }
    Ok(table)
}

impl Table {
    /// The cells of one of the table's lines, with their quotes and spaces.
    pub(super) fn written_cells<'t>(&self, text: &'t str, line: Range<usize>) -> Vec<&'t str> {
        let mut written = Vec::new();
        for cell in &self.cells(text, line) {
            written.push(cell.origin.text);
        }
        written
    }

    pub(super) fn cells<'t>(&self, text: &'t str, line: Range<usize>) -> Vec<Cell<'t>> {
        let separator = self.separator.map_or(b'\t', |separator| separator as u8);
        let record = Records::new(Piece::whole(text).slice(line), separator).next(|_, _| false);
        if let Ok(Some(record)) = record { record.cells } else { Vec::new() }
    }
}

/// For each row that has any, the text in each parameter's column. The table was read against
/// parameters with no values, so a line with no misfit has only notes.
pub(in crate::format) fn read_labels(text: &str, table: &Table) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for row in &table.rows {
        if row.has_notes && row.misfits.is_empty() {
            continue;
        }
        let (cells, mut labels) = (table.cells(text, row.origin.clone()), Vec::new());
        for column in &table.columns {
            labels.push(match *column {
                Some(column) if column < cells.len() => {
                    unguarded(cells[column].text.trim()).to_owned()
                }
                _ => String::new(),
            });
        }
        if !labels.iter().all(String::is_empty) {
            rows.push(labels);
        }
    }
    rows
}

/// The first line that names the most parameters under any separator, and the records after it.
fn find_header<'t>(
    text: Piece<'t>,
    model: &Model,
    names: &Lookup,
) -> Result<(Record<'t>, Records<'t>), Diagnostic> {
    let (mut best, mut most, mut too_wide) = (None, (0, 0), None);
    for separator in *b"\t,;" {
        let mut records = Records::new(text, separator);
        for _ in 0..TITLE_LINES + model.parameters.len() {
            // A line may be too wide only because this is not its separator.
            let record = records.next(|_, text| names.is_exact(text));
            let Ok(Some(record)) = record.map_err(|error| too_wide = Some(error)) else { break };
            let (mut is_named, mut count) = (vec![false; model.parameters.len()], 0);
            for cell in &record.cells {
                if let Match::One(parameter, _) = names.find(&cell.text) {
                    count += usize::from(!std::mem::replace(&mut is_named[parameter], true));
                }
            }
            let score = (count, usize::MAX - record.line);
            if count > 0 && score > most {
                (best, most) = (Some((record, records.clone())), score);
            }
            if count == model.parameters.len() {
                break;
            }
        }
    }
    best.ok_or_else(|| too_wide.unwrap_or_else(|| no_header(text, model)))
}

fn no_header(text: Piece, model: &Model) -> Diagnostic {
    let example = model.parameters.first().map_or("", |parameter| &parameter.name);
    let message = format!(
        "the rows need a header that names parameters, such as {}, between tabs, commas or \
         semicolons",
        quote(example)
    );
    text.lines().next().unwrap_or(text.before(0)).error(Kind::Rows, message)
}

/// What a column's heading makes of it.
enum Heading {
    Parameter(usize, Box<Lookup>),
    Extra,
    /// It has no heading. A spreadsheet saves such columns when they were once used.
    Unnamed,
}

fn read_header(
    header: &Record,
    model: &Model,
    names: &Lookup,
    options: &ReadOptions,
    table: &mut Table,
) -> Result<Vec<Heading>, Diagnostic> {
    let mut headings: Vec<Option<Piece>> = vec![None; model.parameters.len()];
    let mut columns = Vec::new();
    for Cell { text, origin } in &header.cells {
        columns.push(match names.find(text) {
            Match::One(parameter, _) => match headings[parameter].replace(*origin) {
                None => {
                    table.columns[parameter] = Some(columns.len());
                    let values = Lookup::of_values(&model.parameters[parameter], options);
                    Heading::Parameter(parameter, Box::new(values))
                }
                Some(_) if text.trim().is_empty() => Heading::Unnamed,
                Some(first) => {
                    let message = format!("{} has two columns", quote(text));
                    return Err(origin.error(Kind::Rows, message).at(Place::Text(first.range())));
                }
            },
            _ if text.trim().is_empty() => Heading::Unnamed,
            _ => Heading::Extra,
        });
    }
    let mut missing = Vec::new();
    for (index, parameter) in model.parameters.iter().enumerate() {
        if headings[index].is_none() {
            table.missing_parameters.push(index);
            missing.push(parameter.name.as_str());
        }
    }
    for (index, cell) in header.cells.iter().enumerate() {
        if !matches!(columns[index], Heading::Extra) {
            continue;
        } else if table.extra_columns.len() == MOST_DETAILED {
            missing.clear();
        }
        let name = cell.text.trim();
        let unknown = UnknownName::parameter(name, missing.iter().copied());
        let misfit = cell.origin.error(Kind::Rows, unknown.to_string());
        let suggestion = unknown.suggestion.map(|(index, _)| table.missing_parameters[index]);
        table.extra_columns.push(ExtraColumn {
            name: name.to_owned(),
            misfit,
            suggestion,
            column: index,
        });
    }
    Ok(columns)
}

struct RowReader<'m> {
    model: &'m Model,
    columns: Vec<Heading>,
    misfits: usize,
}

impl RowReader<'_> {
    /// Refuses too many rows before any is looked up or kept.
    fn check_count(&self, mut records: Records, header: &Record) -> Result<(), Diagnostic> {
        let (rows, cells) = (limits::ROWS, limits::CELLS);
        let most = rows.min(cells / self.columns.len());
        if records.most_left() <= most {
            return Ok(());
        }
        for _ in 0..most {
            if self.next_row(&mut records, header)?.is_none() {
                return Ok(());
            }
        }
        self.next_row(&mut records, header)?.map_or(Ok(()), |record| {
            let message = format!("the rows are over the limit of {rows} rows or {cells} cells");
            Err(record.origin.error(Kind::Limit, message))
        })
    }

    fn next_row<'t>(
        &self,
        records: &mut Records<'t>,
        header: &Record,
    ) -> Result<Option<Record<'t>>, Diagnostic> {
        loop {
            match records.next(|column, text| self.is_name(column, text))? {
                Some(record) if self.is_filler(&record, header) => records.skip_copies(),
                record => return Ok(record),
            }
        }
    }

    fn is_name(&self, column: usize, text: &str) -> bool {
        matches!(self.columns.get(column), Some(Heading::Parameter(_, values)) if values.is_exact(text))
    }

    /// Whether the record is blank, a comment or the header again, and is not a row of the model.
    fn is_filler(&self, record: &Record, header: &Record) -> bool {
        let is_blank = |cells: &[Cell]| cells.iter().all(|cell| cell.text.trim().is_empty());
        let first = record.cells[0].text.trim_start();
        // `#fff` may be a misspelt value, unless it is alone where a row has several cells.
        let is_alone = self.columns.len() > 1 && is_blank(&record.cells[1..]);
        let is_comment = ["# ", "-- "].iter().any(|mark| first.starts_with(mark))
            || first == "#"
            || first.starts_with('#') && is_alone;
        // A copy of the header lacks the columns that were added since.
        let is_header = record.origin.text == header.origin.text
            || record.width() > 1
                && record.cells[..record.width()].iter().enumerate().all(|(index, cell)| {
                    header.cells.get(index).is_some_and(|heading| heading.text == cell.text)
                        && !self.is_name(index, &cell.text)
                });
        let fits = |(index, column): (usize, &Heading)| {
            let is_value = |text: &str| {
                self.is_name(index, text) || self.is_name(index, text.trim_start_matches('\''))
            };
            !matches!(column, Heading::Parameter(..))
                || record.cells.get(index).is_some_and(|cell| is_value(&cell.text))
        };
        (is_blank(&record.cells) || is_comment && !self.is_name(0, first) || is_header)
            && !self.columns.iter().enumerate().all(fits)
    }

    /// Whether the record is such as `Total, , 12`: that word, and then only counts or blanks under
    /// the parameters. One whose other cells are all values may be a row of a value that is gone.
    fn is_total(&self, record: &Record) -> bool {
        let cells = &record.cells;
        let Some(first) = cells.iter().position(|cell| !cell.text.trim().is_empty()) else {
            return false;
        };
        if !is_total_label(&cells[first].text) {
            return false;
        }
        let mut lacks_value = false;
        for (index, column) in self.columns.iter().enumerate() {
            let Heading::Parameter(parameter, values) = column else { continue };
            let text = cells.get(index).map_or("", |cell| cell.text.trim());
            let is_value = values.one(text).is_some();
            let is_count = text.starts_with(|c: char| c.is_ascii_digit() || c == '=');
            let is_of_a_row = if index == first { is_value } else { !text.is_empty() && !is_count };
            if is_of_a_row {
                return false;
            }
            let has_values = !self.model.parameters[*parameter].values.is_empty();
            lacks_value |= index != first && !is_value && (has_values || text.is_empty());
        }
        lacks_value
    }

    fn row(&mut self, record: &Record) -> TableRow {
        let mut row = TableRow {
            line: record.line,
            origin: record.origin.range(),
            cells: Vec::new(),
            extras: Vec::new(),
            misfits: Vec::new(),
            extra_origins: Vec::new(),
            has_only_stars: true,
            aliases: Vec::new(),
            has_notes: false,
            has_surplus: false,
        };
        let is_total = self.is_total(record);
        row.has_notes = is_total;
        for index in 0..self.columns.len().max(record.cells.len()) {
            let cell = record.cells.get(index);
            let text = cell.map_or("", |cell| cell.text.trim());
            let (parameter, found) = match self.columns.get(index) {
                Some(Heading::Parameter(..)) | None if is_total => continue,
                Some(Heading::Parameter(p, values)) => {
                    (Some(*p), values.find(cell.map_or("", |cell| &cell.text)))
                }
                Some(column) => {
                    row.has_notes |= !text.is_empty();
                    if matches!(column, Heading::Extra) {
                        row.extras.push(text.to_owned());
                        row.extra_origins
                            .push(cell.map_or(record.origin, |cell| cell.origin).range());
                    }
                    continue;
                }
                None if text.starts_with('#') => {
                    row.has_notes = true;
                    break;
                }
                None => (None, Match::None),
            };
            match (parameter, found, cell) {
                (Some(parameter), Match::One(value, alias), _) => {
                    let has_aliases =
                        !self.model.parameters[parameter].values[value].aliases.is_empty();
                    row.cells.push((parameter, value));
                    row.aliases.extend(has_aliases.then_some((parameter, alias)));
                }
                _ if matches!(text, "" | "*" | "?") => {
                    let is_input = parameter.is_some_and(|p| !self.model.parameters[p].is_result);
                    row.has_only_stars &= text == "*" || !is_input;
                }
                (.., Some(cell)) => {
                    row.has_surplus |= parameter.is_none();
                    if row.misfits.is_empty() || self.misfits < MOST_DETAILED {
                        self.misfits += 1;
                        let message = self.misfit(parameter, found, text);
                        row.misfits.push(cell.origin.trim().error(Kind::Rows, message));
                    }
                }
                _ => {}
            }
        }
        row.cells.sort_unstable();
        row
    }

    fn misfit(&self, parameter: Option<usize>, found: Match, text: &str) -> String {
        let Some(parameter) = parameter.map(|index| &self.model.parameters[index]) else {
            return format!("{} is past the last column", quote(text));
        };
        if found == Match::Several {
            return format!(
                "{} could be several values of {}",
                quote(text),
                quote(&parameter.name)
            );
        }
        let known = if self.misfits < MOST_DETAILED { &parameter.values[..] } else { &[] };
        let names = known.iter().map(|value| value.name.as_str());
        UnknownName::value(&parameter.name, text, names).to_string()
    }
}

/// Whether a cell is such as `Total`, `Total rows` or `Sum: 12`.
fn is_total_label(cell: &str) -> bool {
    const TOTALS: [&str; 11] = [
        "total",
        "totals",
        "subtotal",
        "sum",
        "summe",
        "gesamt",
        "итого",
        "合計",
        "計",
        "合计",
        "总计",
    ];
    let label = cell.trim().to_lowercase();
    let mut words = label.trim_prefix("grand ").split([' ', ':', '：']);
    let is_filler = |word: &str| {
        matches!(word, "rows" | "tests" | "cases") || word.bytes().all(|byte| byte.is_ascii_digit())
    };
    TOTALS.contains(&words.next().unwrap_or_default()) && words.all(is_filler)
}
