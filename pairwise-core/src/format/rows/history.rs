//! What a revision takes from a tester's table. A verdict is about the values that were run, so it
//! cannot stay beside other values.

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
        let history =
            extra_columns.iter().position(|extra| extra.name.eq_ignore_ascii_case(&heading));
        let free = self.columns.iter().fold(*width, |free, column| free.max(column + 1));
        let history_column = history.map_or(free, |extra| extra_columns[extra].column);
        let verdicts = Vec::from_fn(extra_columns.len(), |extra| {
            let cells = Vec::from_iter(rows.iter().map(|row| &*row.extras[extra]));
            are_verdicts(&extra_columns[extra].name, &cells)
        });

        let (mut notes, mut retired) = (vec![Vec::new(); 1 + rows.len()], 0);
        for (index, &(row, fate)) in self.lines.iter().enumerate() {
            let Fate::Kept(holder) = fate else { continue };
            let is_claim = |&extra: &usize| verdicts[extra][index] && Some(extra) != history;
            let claims = Vec::from_iter((0..extra_columns.len()).filter(is_claim));
            if claims.is_empty() {
                continue;
            }
            let Some(changes) = self.changes(text, row, holder) else { continue };
            let said =
                Vec::from_iter(claims.iter().map(|&extra| {
                    format!("{} was {}", extra_columns[extra].name, row.extras[extra])
                }));
            let earlier = history.map_or("", |extra| &row.extras[extra]);
            let joint = if earlier.is_empty() { "" } else { "; " };
            let entry = format!("{earlier}{joint}{} before {changes}", said.join(" and "));
            let cleared = claims.iter().map(|&extra| (extra_columns[extra].column, String::new()));
            notes[index + 1] = cleared.chain([(history_column, entry)]).collect();
            retired += 1;
        }
        if retired > 0 && history.is_none() {
            notes[0].push((history_column, heading.clone()));
        }
        self.notes = notes;
        (retired, heading)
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
