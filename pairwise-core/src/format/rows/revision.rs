//! Brings a file of rows up to date with a suite by changing as few cells as it can, so that its
//! titles, comments, notes and spellings stay.

use std::fmt;
use std::ops::Range;

use super::write::{Encoder, Layout, Spelling};
use super::{KeptRow, Table, TableRow, read_rows};
use crate::model::cells_of;
use crate::{Diagnostic, Error, Kind, Model, Row, Suite, limits};

/// How many changes of one kind are listed.
const MOST_LISTED: usize = 25;

/// Pairs of a column, counted from 0, and the text that goes in it.
pub type NewCells<'s> = Vec<(usize, &'s str)>;

/// What must change in a table so that its rows are a suite's.
pub struct Revision<'r> {
    pub(super) table: &'r Table,
    pub(super) model: &'r Model,
    pub(super) suite: &'r Suite,
    pub(super) spelling: Spelling<'r, 'r>,
    /// For each parameter, its column. One that had none gets a new one, right of all that is used.
    pub(super) columns: Vec<usize>,
    /// Each of the table's rows, and what becomes of it.
    pub(in crate::format) lines: Vec<(&'r TableRow, Fate)>,
    /// The suite's rows that no line of the table holds.
    added: Vec<usize>,
    /// For the header and then each row, the columns of notes that get new text. It may be empty.
    pub(super) notes: Vec<Vec<(usize, String)>>,
}

/// What becomes of a line of the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Fate {
    /// It has only notes, and stays as it is.
    Note,
    /// It stands for this row of the suite.
    Kept(usize),
    /// Filled in, it would only repeat this row of the suite, which another line stands for.
    Merged(usize),
    /// No valid row holds it.
    Dropped,
}

/// A change to one line.
pub enum Edit<'s> {
    /// These cells get new text.
    Set(NewCells<'s>),
    /// The line goes.
    Remove,
}

impl<'r> Revision<'r> {
    /// Compares a table with a suite that was generated to hold its [`KeptRow`]s. The suite
    /// takes on the table's aliases.
    pub fn new(table: &'r Table, kept: &[KeptRow], model: &'r Model, suite: &'r mut Suite) -> Self {
        let holders = super::keep(suite, kept);
        let mut has_line = vec![false; suite.rows.len()];
        let is_fixed = |row: &TableRow| row.has_notes || row.open_input(model).is_none();
        for (index, row) in table.rows.iter().enumerate() {
            if let Some(holder) = holders[index] {
                has_line[holder] |= is_fixed(row);
            }
        }
        let mut lines = Vec::new();
        for (index, row) in table.rows.iter().enumerate() {
            let fate = match holders[index] {
                None if row.cells.is_empty() && row.misfits.is_empty() => Fate::Note,
                None => Fate::Dropped,
                Some(holder) if has_line[holder] && !is_fixed(row) => Fate::Merged(holder),
                Some(holder) => {
                    has_line[holder] = true;
                    Fate::Kept(holder)
                }
            };
            lines.push((row, fate));
        }
        let (mut added, mut columns, mut free) = (Vec::new(), Vec::new(), table.width);
        for (row, &has_line) in has_line.iter().enumerate() {
            if !has_line {
                added.push(row);
            }
        }
        for column in &table.columns {
            columns.push(column.unwrap_or(free));
            free += usize::from(column.is_none());
        }
        let spelling = Spelling::new(model, suite, Some(table.options.invalid_prefix));
        Self { table, model, suite, spelling, columns, lines, added, notes: Vec::new() }
    }

    /// Whether the table already is the suite. An expected result need not be written out.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.first_change().is_none()
    }

    /// The first line that cannot stay as it is.
    pub(in crate::format) fn first_change(&self) -> Option<&'r TableRow> {
        for &(row, fate) in &self.lines {
            if fate != Fate::Note && (self.loses(row, fate) || row.open_input(self.model).is_some())
            {
                return Some(row);
            }
        }
        None
    }

    pub(super) fn loses(&self, row: &TableRow, fate: Fate) -> bool {
        match fate {
            Fate::Note => false,
            Fate::Dropped => true,
            Fate::Kept(holder) | Fate::Merged(holder) => {
                !row.misfits.is_empty()
                    || !crate::model::holds(&self.suite.rows[holder], &row.cells)
            }
        }
    }

    /// The changes to the header and the rows, each with the bytes of its line.
    pub fn edits(&self) -> Vec<(Range<usize>, Edit<'_>)> {
        let (mut edits, mut headings) = (Vec::new(), Vec::new());
        for &p in &self.table.missing_parameters {
            headings.push((self.columns[p], self.model.parameters[p].name.as_str()));
        }
        self.push_notes(0, &mut headings);
        if !headings.is_empty() {
            edits.push((self.table.header.clone(), Edit::Set(headings)));
        }
        for (index, &(row, fate)) in self.lines.iter().enumerate() {
            let edit = match fate {
                Fate::Note => continue,
                Fate::Merged(_) | Fate::Dropped => Edit::Remove,
                Fate::Kept(holder) => {
                    let mut cells = self.cells(holder, Some(row));
                    self.push_notes(index + 1, &mut cells);
                    Edit::Set(cells)
                }
            };
            if !matches!(&edit, Edit::Set(cells) if cells.is_empty()) {
                edits.push((row.origin.clone(), edit));
            }
        }
        edits
    }

    fn push_notes<'s>(&'s self, line: usize, cells: &mut NewCells<'s>) {
        for (column, text) in self.notes.get(line).map_or(&[][..], Vec::as_slice) {
            cells.push((*column, text));
        }
    }

    /// The lines to add at the end.
    pub fn additions(&self) -> Vec<NewCells<'_>> {
        let mut lines = Vec::new();
        for &row in &self.added {
            lines.push(self.cells(row, None));
        }
        lines
    }

    /// The cells of one of the suite's rows that the `old` line does not have already.
    fn cells(&self, row: usize, old: Option<&TableRow>) -> NewCells<'_> {
        let mut cells = Vec::new();
        for (p, &value) in self.suite.rows[row].iter().enumerate() {
            if !matches!(old, Some(old) if old.value(p) == Some(value)) {
                cells.push((self.columns[p], &**self.spelling.cell(row, p)));
            }
        }
        cells
    }

    /// The table's text with the changes made. `layout` says how new cells are protected, and what
    /// separates them if the table has only one column so far.
    ///
    /// # Errors
    ///
    /// When the text would be too long, or would not read back as the suite.
    pub fn apply(&self, text: &str, layout: Layout) -> Result<String, Error> {
        let table = self.table;
        let layout = match table.separator {
            None => layout,
            Some('\t') if layout == Layout::Plain => layout,
            Some('\t') => Layout::Tsv,
            Some(_) => Layout::Csv,
        };
        let mut encoder = Encoder::new(layout, &self.spelling.names());
        encoder.separator = table.separator.unwrap_or(encoder.separator);
        let ending = line_ending(&text[table.header.end..]).unwrap_or("\n");

        let (mut revised, mut copied) = (String::new(), 0);
        for &(Range { start, end }, ref edit) in &self.edits() {
            revised.push_str(&text[copied..start]);
            copied = end;
            match edit {
                Edit::Set(new) => {
                    encoder.push_over(&mut revised, &table.written_cells(text, start..end), new)
                }
                Edit::Remove => copied += line_ending(&text[end..]).map_or(0, str::len),
            }
            check_length(&revised)?;
        }
        revised.push_str(&text[copied..]);
        for new in &self.additions() {
            if !matches!(revised.as_bytes(), [.., b'\n' | b'\r']) {
                revised.push_str(ending);
            }
            encoder.push_over(&mut revised, &vec![""; table.width], new);
            revised.push_str(ending);
            check_length(&revised)?;
        }
        self.check(&revised).map(|()| revised)
    }

    /// Fails unless `revised` has the suite's inputs and the table's notes. An odd quote in one line
    /// can pair with a quote in a new one, and swallow the lines between.
    pub fn check(&self, revised: &str) -> Result<(), Error> {
        if let Ok(table) = read_rows(revised, self.model, &self.table.options)
            && self.leads_to(&table.rows)
        {
            return Ok(());
        }
        let message = "the rows would not read back as they were written; look for a quote that \
                       is never closed, or two values with one name";
        Err(Diagnostic::new(Kind::Rows, message).into())
    }

    fn leads_to(&self, rows: &[TableRow]) -> bool {
        let has_notes = |row: &TableRow| row.has_notes || row.has_surplus;
        let mut rows = rows.iter();
        let mut is_next = |holder: Option<&Row>, had_notes: bool| {
            let Some(row) = rows.next() else { return false };
            let mut is_same = has_notes(row) == had_notes;
            for (p, parameter) in self.model.parameters.iter().enumerate() {
                is_same &= parameter.is_result || row.value(p) == holder.map(|holder| holder[p]);
            }
            is_same
        };
        let mut are_same = true;
        for &(row, fate) in &self.lines {
            are_same &= match fate {
                Fate::Note => is_next(None, has_notes(row)),
                Fate::Kept(holder) => is_next(Some(&self.suite.rows[holder]), has_notes(row)),
                Fate::Merged(_) | Fate::Dropped => true,
            };
        }
        for &row in &self.added {
            are_same &= is_next(Some(&self.suite.rows[row]), false);
        }
        are_same && rows.next().is_none()
    }
}

fn line_ending(text: &str) -> Option<&'static str> {
    match text.as_bytes() {
        [b'\r', b'\n', ..] => Some("\r\n"),
        [b'\r', ..] => Some("\r"),
        [b'\n', ..] => Some("\n"),
        _ => None,
    }
}

fn check_length(text: &str) -> Result<(), Diagnostic> {
    if text.len() as u64 <= limits::FILE_BYTES {
        return Ok(());
    }
    let message = format!("the rows would be over the limit of {} MiB", limits::FILE_BYTES >> 20);
    Err(Diagnostic::new(Kind::Limit, message))
}

/// What was added and dropped, one change on each line.
impl fmt::Display for Revision<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let model = self.model;
        for &p in &self.table.missing_parameters {
            writeln!(f, "  added the column `{}`", model.parameters[p].name)?;
        }
        let mut changed = 0;
        for &(row, fate) in &self.lines {
            let Some(change) = self.describe(row, fate) else { continue };
            changed += 1;
            if changed <= MOST_LISTED {
                writeln!(f, "  {change}")?;
            }
        }
        if changed > MOST_LISTED {
            writeln!(f, "  more lines changed or dropped: {}", changed - MOST_LISTED)?;
        }
        for &row in &self.added[..self.added.len().min(MOST_LISTED)] {
            writeln!(f, "  added {}", model.describe(&cells_of(&self.suite.rows[row])))?;
        }
        if self.added.len() > MOST_LISTED {
            writeln!(f, "  more rows added: {}", self.added.len() - MOST_LISTED)?;
        }
        Ok(())
    }
}

impl Revision<'_> {
    /// What becomes of a line, unless it only gains new columns or expected results.
    fn describe(&self, row: &TableRow, fate: Fate) -> Option<String> {
        let (model, line) = (self.model, row.line);
        Some(match fate {
            Fate::Note => return None,
            Fate::Dropped if row.cells.is_empty() => {
                format!("dropped line {line}: {}", row.misfits[0])
            }
            Fate::Dropped => format!("dropped line {line}: {}", model.describe(&row.cells)),
            Fate::Merged(_) => format!("dropped line {line}, which another line now holds"),
            Fate::Kept(holder) => {
                let mut new = Vec::new();
                for (p, &value) in self.suite.rows[holder].iter().enumerate() {
                    let is_new = match row.value(p) {
                        Some(old) => old != value,
                        None => self.table.columns[p].is_some() && !model.parameters[p].is_result,
                    };
                    if is_new {
                        new.push((p, value));
                    }
                }
                if new.is_empty() {
                    return None;
                }
                format!("changed line {line}: {}", model.describe(&new))
            }
        })
    }
}
