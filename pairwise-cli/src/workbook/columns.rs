//! Which columns of a table of parameters hold values, and which hold notes.

use std::collections::BTreeMap;
use std::ops::Range;

use super::blocks::{Block, NOTE_HEADINGS, VALUE_HEADINGS, first_values, starts_with_any};
use super::{Cell, Sheet};

pub(super) struct Columns<'s> {
    sheet: &'s Sheet,
    /// From the first column of values to the end of the table.
    span: Range<u32>,
    /// For each column that has a heading, whether it holds values. Any other is as the one before it.
    headed: BTreeMap<u32, bool>,
    /// Whether one heading stands for all the columns of values.
    has_one_heading: bool,
}

impl<'s> Columns<'s> {
    pub fn of(block: &Block<'s>) -> Self {
        let (sheet, (header, _)) = (block.sheet, block.corner.home);
        let start = first_values(sheet, header, &block.body).unwrap_or(block.body.start);
        // A merged heading is above each of its columns.
        let headings = sheet.cells.range((header, start)..(header, block.body.end));
        let mut headed = BTreeMap::new();
        for (&(_, column), heading) in headings.filter(|(_, cell)| cell.home.1 >= start) {
            let text = heading.text.to_lowercase();
            let is_note =
                !headed.is_empty() && NOTE_HEADINGS.iter().any(|word| text.contains(word));
            headed.insert(column, starts_with_any(&text, &VALUE_HEADINGS) && !is_note);
        }
        let has_one_heading = headed.values().filter(|&&is_value| is_value).count() == 1;
        Self { sheet, span: start..block.body.end, headed, has_one_heading }
    }

    pub fn values(&self, row: u32) -> Vec<&'s Cell> {
        let is_value = |cell: &&Cell| {
            self.headed.range(..=cell.home.1).next_back().is_none_or(|(_, &is_value)| is_value)
        };
        let cells = self.sheet.row(row, self.span.start);
        cells.take_while(|cell| cell.home.1 < self.span.end).filter(is_value).collect()
    }

    /// The first of a row's values that may as well be a note: it has no heading, and either the
    /// other columns have theirs or a blank cell sets it apart.
    pub fn first_in_doubt(&self, values: &[&'s Cell]) -> Option<&'s Cell> {
        values.iter().skip(1).copied().find(|&&Cell { home: (row, column), .. }| {
            let follows_on = self.sheet.cells.contains_key(&(row, column - 1));
            !(self.headed.contains_key(&column) || self.has_one_heading && follows_on)
        })
    }
}
