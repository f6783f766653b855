//! What a revision takes from a tester's table. A verdict is about the values that were run, so it
//! cannot stay beside other values.

use std::collections::{BTreeMap, BTreeSet};

use super::{Fate, Revision, Table, TableRow};
use crate::locate::are_verdicts;

const HISTORY: &str = "History";

impl<'r> Revision<'r> {
    /// The first line that is dropped, or in which a cell that had text gets another.
    pub fn first_loss(&self) -> Option<&'r TableRow> {
        self.lines.iter().find(|&&(row, fate)| self.loses(row, fate)).map(|line| line.0)
    }

    /// Moves the verdicts of the lines that change to a column of notes, with what they were about.
    /// `text` is the table's. Returns how many lines that is, and the column's heading.
    pub fn retire_verdicts(&mut self, text: &str) -> (usize, String) {
        let Table { extra_columns, rows, width, .. } = self.table;
        let mut heading = HISTORY.to_owned();
        while self.model.parameters.iter().any(|p| p.name.eq_ignore_ascii_case(&heading)) {
            heading.insert_str(0, "Run ");
        }
        let history = extra_columns.iter().find(|extra| extra.name.eq_ignore_ascii_case(&heading));
        let history = history.map(|extra| extra.column);
        let free = self.columns.iter().fold(*width, |free, column| free.max(column + 1));
        let old = Vec::from_iter(rows.iter().map(|row| self.table.notes(text, row)));
        let name = |column| {
            extra_columns.iter().find(|extra| extra.column == column).map(|extra| &*extra.name)
        };
        let columns = BTreeSet::from_iter(old.iter().flat_map(BTreeMap::keys).copied());
        let mut claims = vec![Vec::new(); rows.len()];
        for column in columns.into_iter().filter(|&column| Some(column) != history) {
            let cells = Vec::from_iter(
                old.iter().map(|notes| notes.get(&column).map_or("", String::as_str)),
            );
            for (claims, is_verdict) in
                claims.iter_mut().zip(are_verdicts(name(column).unwrap_or_default(), &cells))
            {
                claims.extend(is_verdict.then_some(column));
            }
        }

        let (mut notes, mut retired) = (vec![Vec::new(); 1 + rows.len()], 0);
        for (index, &(row, fate)) in self.lines.iter().enumerate() {
            let (claims, old) = (&claims[index], &old[index]);
            if let Fate::Kept(holder) = fate
                && !claims.is_empty()
                && let Some(changes) = self.changes(text, row, holder)
            {
                let said = Vec::from_iter(claims.iter().map(|column| {
                    format!("{} was {}", name(*column).unwrap_or("the verdict"), old[column])
                }));
                let earlier = history
                    .and_then(|column| old.get(&column))
                    .map_or_default(|earlier| format!("{earlier}; "));
                let entry = format!("{earlier}{} before {changes}", said.join(" and "));
                let cleared = claims.iter().map(|&column| (column, String::new()));
                notes[index + 1] = cleared.chain([(history.unwrap_or(free), entry)]).collect();
                retired += 1;
            }
        }
        if retired > 0 && history.is_none() {
            notes[0].push((free, heading.clone()));
        }
        self.notes = notes;
        (retired, heading)
    }

    /// Whether a table that was read back has a note wherever it should, and nowhere else. One cell
    /// that is merged across several lines cannot be cleared in just some.
    pub fn has_kept_notes(&self, text: &str, revised: &Table, revised_text: &str) -> bool {
        let lines = self.lines.iter().enumerate();
        let lines = lines.filter(|(_, (_, fate))| matches!(fate, Fate::Note | Fate::Kept(_)));
        lines.zip(&revised.rows).all(|((index, &(row, _)), new)| {
            let mut wanted = self.table.notes(text, row);
            wanted.extend(self.notes.get(index + 1).into_iter().flatten().cloned());
            wanted.retain(|_, note| !note.is_empty());
            wanted.keys().eq(revised.notes(revised_text, new).keys())
        })
    }

    /// Such as `Bits changed from 16 to 32`, unless the line only gains expected results.
    fn changes(&self, text: &str, row: &TableRow, holder: usize) -> Option<String> {
        let (cells, mut changes) = (self.table.cells(text, row.origin.clone()), Vec::new());
        for (p, parameter) in self.model.parameters.iter().enumerate() {
            let (name, new) = (&parameter.name, self.spelling.cell(holder, p));
            let old = self.table.columns[p].and_then(|column| cells.get(column));
            match old.map_or("", |cell| cell.text.trim()) {
                _ if row.value(p) == Some(self.suite.rows[holder][p]) => {}
                "" | "*" | "?" if parameter.is_result => {}
                "" | "*" | "?" => changes.push(format!("{name} was set to {new}")),
                old => changes.push(format!("{name} changed from {old} to {new}")),
            }
        }
        (!changes.is_empty()).then(|| changes.join(" and "))
    }
}

impl Table {
    /// A row's text in each column that has some and is no parameter's.
    fn notes(&self, text: &str, row: &TableRow) -> BTreeMap<usize, String> {
        if !row.has_notes && !row.has_surplus {
            return BTreeMap::new();
        }
        let cells = self.cells(text, row.origin.clone());
        let mut notes =
            BTreeMap::from_iter(cells.iter().map(|cell| cell.text.trim().to_owned()).enumerate());
        self.columns.iter().flatten().for_each(|column| _ = notes.remove(column));
        notes.retain(|_, note| !note.is_empty());
        notes
    }
}
