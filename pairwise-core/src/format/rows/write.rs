//! Writes rows in a form that reads back unchanged.

use std::borrow::Cow;

use super::results::Results;
use crate::format::ReadOptions;
use crate::format::number::Number;
use crate::format::text::names_of;
use crate::{Model, Row, Suite};

/// The cell of an expected result that the constraints leave open, as in PICT.
const OPEN_RESULT: &Cow<'_, str> = &Cow::Borrowed("?");

/// How cells are set apart, and kept from meaning something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
    let spelling = Spelling::new(model, suite, Some(ReadOptions::default().invalid_prefix));
    let (encoder, mut text) = (Encoder::new(layout, &spelling.names()), String::new());
    for line in 0..=suite.rows.len() {
        encoder.push_line(&mut text, &spelling.line(line));
    }
    text
}

/// Any cells as lines of text.
pub fn write_table<S: AsRef<str>>(table: &[Vec<S>], layout: Layout) -> String {
    let encoder = Encoder::new(layout, &Vec::from_iter(table.iter().flatten().map(AsRef::as_ref)));
    let mut text = String::new();
    for row in table {
        encoder.push_line(&mut text, &row.iter().map(AsRef::as_ref).collect::<Vec<_>>());
    }
    text
}

/// The cells of `spell_rows`, with each name stored once however many rows hold it.
pub struct Spelling<'m, 's> {
    model: &'m Model,
    /// Each name of each value, as it is written.
    names: Vec<Cow<'m, str>>,
    /// For each parameter and value, its first place in `names`.
    first_name: Vec<Vec<usize>>,
    pub(super) rows: &'s [Row],
    /// The suite's [`Suite::alias_turns`], or nothing if there are no aliases.
    turns: Vec<Vec<usize>>,
    /// For each result parameter and row, whether the constraints leave it open.
    open: Vec<Vec<bool>>,
}

impl<'m, 's> Spelling<'m, 's> {
    /// The arguments are those of `spell_rows`.
    pub fn new(model: &'m Model, suite: &'s Suite, invalid_prefix: Option<char>) -> Self {
        let (mut names, mut first_name, mut has_aliases) = (Vec::new(), Vec::new(), false);
        for parameter in &model.parameters {
            let mut firsts = Vec::new();
            for value in &parameter.values {
                firsts.push(names.len());
                has_aliases |= !value.aliases.is_empty();
                let mark = invalid_prefix.filter(|_| value.is_invalid);
                for &name in &names_of(value) {
                    names.push(mark.map_or(name.into(), |mark| format!("{mark}{name}").into()));
                }
            }
            first_name.push(firsts);
        }
        let turns = if has_aliases { suite.alias_turns(model) } else { Vec::new() };
        let (mut results, mut open) = (Results::new(model), Vec::new());
        for (p, parameter) in model.parameters.iter().enumerate() {
            let rows = if parameter.is_result { suite.rows.as_slice() } else { &[] };
            open.push(rows.iter().map(|row| !results.is_settled(row, p)).collect());
        }
        Self { model, names, first_name, rows: &suite.rows, turns, open }
    }

    /// The header for 0, and the first row for 1.
    pub(crate) fn line(&self, line: usize) -> Vec<&str> {
        let mut cells = Vec::with_capacity(self.open.len());
        for (p, parameter) in self.model.parameters.iter().enumerate() {
            cells.push(if line == 0 { parameter.name.as_str() } else { self.cell(line - 1, p) });
        }
        cells
    }

    /// Every name that a line can hold.
    pub fn names(&self) -> Vec<&str> {
        let mut names = self.line(0);
        for name in &self.names {
            names.push(name);
        }
        names
    }

    /// The first row in which the constraints leave a result open.
    pub fn first_open(&self, result: usize) -> Option<usize> {
        self.open[result].iter().position(|&is_open| is_open)
    }

    pub(super) fn cell(&self, row: usize, parameter: usize) -> &Cow<'m, str> {
        if self.open[parameter].get(row) == Some(&true) {
            return OPEN_RESULT;
        }
        let turn = self.turns.get(row).map_or(0, |turns| turns[parameter]);
        &self.names[self.first_name[parameter][self.rows[row][parameter]] + turn]
    }
}

/// Writes cells in one [`Layout`].
pub struct Encoder {
    pub(super) separator: char,
    /// A cell that holds one of these goes in quotes.
    special: &'static [char],
    /// What goes before a cell that a spreadsheet would run as a formula.
    guard: String,
}

impl Encoder {
    /// An encoder for any of these cells.
    pub fn new(layout: Layout, cells: &[&str]) -> Self {
        let (separator, special): (char, &[char]) = match layout {
            Layout::Plain => ('\t', &['\t', '\n', '\r']),
            Layout::Tsv => ('\t', &['\t', '\n', '\r', '"']),
            // Where the comma is the decimal point, a spreadsheet splits at semicolons.
            Layout::Csv => (',', &['\t', '\n', '\r', '"', ',', ';']),
        };
        if layout == Layout::Plain {
            return Self { separator, special, guard: String::new() };
        }
        // One apostrophe, or enough that no guarded cell looks like a cell that has its own.
        let mut most = 0;
        for cell in cells {
            most = most.max(cell.len() - unguarded(cell).len());
        }
        Self { separator, special, guard: "'".repeat(most + 1) }
    }

    /// Appends the cells and a line break.
    pub fn push_line(&self, text: &mut String, cells: &[&str]) {
        for (column, cell) in cells.iter().enumerate() {
            if column > 0 {
                text.push(self.separator);
            }
            self.push(text, cell);
        }
        text.push('\n');
    }

    /// Appends the cells of an old line exactly as they were written, but for the `new` ones.
    pub(super) fn push_over(&self, text: &mut String, old: &[&str], new: &[(usize, &str)]) {
        let mut width = old.len();
        for &(column, _) in new {
            width = width.max(column + 1);
        }
        // For each column, its place in `new`, or a place past the end.
        let mut places = vec![new.len(); width];
        for place in 0..new.len() {
            places[new[place].0] = place;
        }
        for (column, &place) in places.iter().enumerate() {
            if column > 0 {
                text.push(self.separator);
            }
            if place < new.len() {
                self.push(text, new[place].1);
            } else if column < old.len() {
                text.push_str(old[column]);
            }
        }
    }

    fn push(&self, text: &mut String, cell: &str) {
        // Most cells of a very large suite are one digit.
        if let [only @ b'0'..=b'9'] = *cell.as_bytes() {
            return text.push(only as char);
        }
        let guard = if !self.guard.is_empty() && is_formula(cell) { &self.guard } else { "" };
        // At the very start, a bare U+FEFF would be taken for a byte-order mark.
        if cell.contains(self.special) || text.is_empty() && cell.starts_with('\u{feff}') {
            *text += &format!("\"{guard}{}\"", cell.replace('"', "\"\""));
        } else {
            *text += guard;
            *text += cell;
        }
    }
}

fn is_formula(cell: &str) -> bool {
    let is_number = || !cell.contains(['x', 'X', 'n', 'N']) && Number::parse(cell).is_some();
    cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.len() > 1 && !is_number()
}

/// A cell without the apostrophes that keep it from being a formula.
pub(super) fn unguarded(cell: &str) -> &str {
    Some(cell.trim_start_matches('\'')).filter(|rest| is_formula(rest)).unwrap_or(cell)
}
