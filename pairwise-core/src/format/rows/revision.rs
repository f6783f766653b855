//! Brings a file of rows up to date with a suite by changing as few cells as it can, so that its
//! titles, comments, notes and spellings stay.

use std::fmt;
use std::ops::Range;

use super::write::{Encoder, Layout, Spelling};
use super::{KeptRow, Table, TableRow, read_rows};
use crate::{Diagnostic, Error, Kind, Model, Suite, limits};

/// How many changes of one kind are listed.
const MOST_LISTED: usize = 25;

/// Pairs of a column, counted from 0, and the text that goes in it.
pub type NewCells<'s> = Vec<(usize, &'s str)>;

/// What must change in a table so that its rows are a suite's.
#[doc(hidden)]
pub struct Revision<'r> {
    table: &'r Table,
    model: &'r Model,
    suite: &'r Suite,
    spelling: Spelling<'r>,
    /// For each parameter, its column. One that had none gets a new one, right of all that is used.
    columns: Vec<usize>,
    /// One for each of the table's rows.
    pub(in crate::format) fates: Vec<Fate>,
    /// The suite's rows that no line of the table holds.
    pub(in crate::format) added: Vec<usize>,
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
#[doc(hidden)]
pub enum Edit<'s> {
    /// These cells get new text.
    Set(NewCells<'s>),
    /// The line goes.
    Remove,
}

impl<'r> Revision<'r> {
    /// Compares a table with a suite that was generated to hold its [`Table::kept_rows`]. The suite
    /// takes on the table's aliases.
    pub fn new(table: &'r Table, kept: &[KeptRow], model: &'r Model, suite: &'r mut Suite) -> Self {
        let holders = suite.keep(kept);
        let mut has_line = vec![false; suite.rows.len()];
        let is_fixed = |row: &TableRow| row.has_notes || row.open_input(model).is_none();
        for (_, holder) in table.rows.iter().zip(&holders).filter(|(row, _)| is_fixed(row)) {
            holder.iter().for_each(|&holder| has_line[holder] = true);
        }
        let fate = |(row, holder): (&TableRow, Option<usize>)| match holder {
            None if row.cells.is_empty() && row.misfits.is_empty() => Fate::Note,
            None => Fate::Dropped,
            Some(holder) if has_line[holder] && !is_fixed(row) => Fate::Merged(holder),
            Some(holder) => {
                has_line[holder] = true;
                Fate::Kept(holder)
            }
        };
        let fates = table.rows.iter().zip(holders).map(fate).collect();
        let added = (0..suite.rows.len()).filter(|&row| !has_line[row]).collect();
        let mut free = table.width..;
        let columns = table.columns.iter().filter_map(|own| own.or_else(|| free.next())).collect();
        let spelling = Spelling::new(model, suite, Some(table.options.invalid_prefix));
        Self { table, model, suite, spelling, columns, fates, added }
    }

    /// Whether the table already is the suite. An expected result need not be written out.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.lines().all(|(row, fate)| !self.changes(row, fate))
    }

    /// The lines that are dropped, or in which a cell that had text gets another.
    pub fn losses(&self) -> impl Iterator<Item = &'r TableRow> {
        self.lines().filter(|&(row, fate)| self.loses(row, fate)).map(|(row, _)| row)
    }

    pub(in crate::format) fn lines(&self) -> impl Iterator<Item = (&'r TableRow, Fate)> {
        self.table.rows.iter().zip(self.fates.iter().copied())
    }

    pub(in crate::format) fn changes(&self, row: &TableRow, fate: Fate) -> bool {
        fate != Fate::Note && (self.loses(row, fate) || row.open_input(self.model).is_some())
    }

    fn loses(&self, row: &TableRow, fate: Fate) -> bool {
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
    pub fn edits(&self) -> impl Iterator<Item = (Range<usize>, Edit<'_>)> {
        let name = |&p: &usize| (self.columns[p], self.model.parameters[p].name.as_str());
        let headings: NewCells = self.table.missing_parameters.iter().map(name).collect();
        let rows = self.lines().filter_map(|(row, fate)| {
            let edit = match fate {
                Fate::Note => return None,
                Fate::Merged(_) | Fate::Dropped => Edit::Remove,
                Fate::Kept(holder) => Edit::Set(
                    self.cells(holder, |p| row.value(p) != Some(self.suite.rows[holder][p])),
                ),
            };
            Some((row.origin.clone(), edit))
        });
        let all = [(self.table.header.clone(), Edit::Set(headings))].into_iter().chain(rows);
        all.filter(|(_, edit)| !matches!(edit, Edit::Set(cells) if cells.is_empty()))
    }

    /// The lines to add at the end.
    pub fn additions(&self) -> impl Iterator<Item = NewCells<'_>> {
        self.added.iter().map(|&row| self.cells(row, |_| true))
    }

    fn cells(&self, row: usize, is_wanted: impl Fn(usize) -> bool) -> NewCells<'_> {
        let parameters = (0..self.columns.len()).filter(|&p| is_wanted(p));
        parameters.map(|p| (self.columns[p], &**self.spelling.cell(row, p))).collect()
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
        let mut encoder = Encoder::new(layout, self.spelling.names());
        encoder.separator = table.separator.unwrap_or(encoder.separator);
        let ending = line_ending(&text[table.header.end..]).unwrap_or("\n");

        let (mut revised, mut copied) = (String::new(), 0);
        for (origin, edit) in self.edits() {
            let Range { start, end } = origin;
            revised.push_str(&text[copied..start]);
            copied = end;
            match edit {
                Edit::Set(new) => {
                    encoder.push_over(&mut revised, &table.written_cells(text, start..end), &new)
                }
                Edit::Remove => copied += line_ending(&text[end..]).map_or(0, str::len),
            }
            check_length(&revised)?;
        }
        revised.push_str(&text[copied..]);
        for new in self.additions() {
            revised.extend((!revised.ends_with(['\n', '\r'])).then_some(ending));
            encoder.push_over(&mut revised, &vec![""; table.width], &new);
            revised.push_str(ending);
            check_length(&revised)?;
        }
        self.check(&revised).map(|()| revised)
    }

    /// Fails unless `revised` has the suite's inputs and the table's notes. An odd quote in one line
    /// can pair with a quote in a new one, and swallow the lines between.
    pub fn check(&self, revised: &str) -> Result<(), Error> {
        let has_notes = |row: &TableRow| row.has_notes || row.has_surplus;
        let kept = self.lines().filter_map(|(row, fate)| match fate {
            Fate::Note => Some((None, has_notes(row))),
            Fate::Kept(holder) => Some((Some(holder), has_notes(row))),
            Fate::Merged(_) | Fate::Dropped => None,
        });
        let expected: Vec<_> = kept.chain(self.added.iter().map(|&r| (Some(r), false))).collect();
        let is_same = |(row, &(holder, had_notes)): (&TableRow, &(Option<usize>, bool))| {
            let is_input = |&p: &usize| !self.model.parameters[p].is_result;
            let value = |p: usize| holder.map(|holder| self.suite.rows[holder][p]);
            has_notes(row) == had_notes
                && (0..self.columns.len()).filter(is_input).all(|p| row.value(p) == value(p))
        };
        let rows = read_rows(revised, self.model, &self.table.options).map(|table| table.rows);
        if rows.is_ok_and(|r| r.len() == expected.len() && r.iter().zip(&expected).all(is_same)) {
            return Ok(());
        }
        let message = "the rows would not read back as they were written; look for a quote that \
                       is never closed, or two values with one name";
        Err(Diagnostic::new(Kind::Rows, message).into())
    }
}

fn line_ending(text: &str) -> Option<&'static str> {
    ["\r\n", "\n", "\r"].into_iter().find(|ending| text.starts_with(ending))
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
        let whole = |row: usize| -> Vec<_> { (0..).zip(self.suite.rows[row].clone()).collect() };
        let column = |&p: &usize| format!("added the column `{}`", model.parameters[p].name);
        list(f, "columns added", &mut self.table.missing_parameters.iter().map(column))?;
        let mut changed = self.lines().filter_map(|(row, fate)| {
            let line = row.line;
            match fate {
                Fate::Dropped if row.cells.is_empty() => {
                    Some(format!("dropped line {line}: {}", row.misfits[0]))
                }
                Fate::Dropped => {
                    Some(format!("dropped line {line}: {}", model.describe(&row.cells)))
                }
                Fate::Merged(_) => {
                    Some(format!("dropped line {line}, which another line now holds"))
                }
                Fate::Kept(holder) => {
                    let is_new = |&(p, v): &(usize, usize)| {
                        self.table.columns[p].is_some()
                            && row.value(p).map_or(!model.parameters[p].is_result, |old| old != v)
                    };
                    let new: Vec<_> = whole(holder).into_iter().filter(is_new).collect();
                    (!new.is_empty())
                        .then(|| format!("changed line {line}: {}", model.describe(&new)))
                }
                Fate::Note => None,
            }
        });
        list(f, "lines changed or dropped", &mut changed)?;
        let mut added =
            self.added.iter().map(|&row| format!("added {}", model.describe(&whole(row))));
        list(f, "rows added", &mut added)
    }
}

fn list(
    f: &mut fmt::Formatter<'_>,
    what: &str,
    entries: &mut dyn Iterator<Item = String>,
) -> fmt::Result {
    entries.take(MOST_LISTED).try_for_each(|entry| writeln!(f, "  {entry}"))?;
    match entries.count() {
        0 => Ok(()),
        rest => writeln!(f, "  more {what}: {rest}"),
    }
}
