//! Splits text into records of cells.
//!
//! A CSV library will not do: PICT writes a value's own quotes as they are, a spreadsheet doubles
//! them, and only the model can tell which was meant.

use std::borrow::Cow;

use crate::format::text::Piece;
use crate::{Diagnostic, Kind, limits};

/// Room for as many extra columns as parameters, and for the blank ones that a spreadsheet adds.
const MOST_COLUMNS: usize = 4 * limits::PARAMETERS;

pub(super) struct Cell<'t> {
    pub text: Cow<'t, str>,
    pub origin: Piece<'t>,
}

pub(super) struct Record<'t> {
    pub cells: Vec<Cell<'t>>,
    pub line: usize,
    pub origin: Piece<'t>,
}

impl Record<'_> {
    /// The number of cells up to the last that is not blank.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.text.trim().is_empty()).map_or(0, |last| last + 1)
    }
}

#[derive(Clone)]
pub(super) struct Records<'t> {
    rest: Piece<'t>,
    /// The record before `rest`, with its line ending.
    last: &'t [u8],
    pub separator: u8,
    line: usize,
}

impl<'t> Records<'t> {
    pub fn new(text: Piece<'t>, separator: u8) -> Self {
        Self { rest: text, last: &[], separator, line: 1 }
    }

    /// The next record. `is_name` says whether a text is a name in a column, quotes and all.
    pub fn next(
        &mut self,
        is_name: impl Fn(usize, &str) -> bool,
    ) -> Result<Option<Record<'t>>, Diagnostic> {
        let (whole, line) = (self.rest, self.line);
        if whole.text.is_empty() {
            return Ok(None);
        }
        let mut cells = vec![self.cell(|text| is_name(0, text))];
        while self.rest.text.as_bytes().first() == Some(&self.separator) {
            if cells.len() == MOST_COLUMNS {
                let message = format!("the line has over the limit of {MOST_COLUMNS} cells");
                return Err(cells[0].origin.error(Kind::Limit, message));
            }
            self.rest = self.rest.after(1);
            cells.push(self.cell(|text| is_name(cells.len(), text)));
        }
        let origin = whole.before(self.rest.start - whole.start);
        let ending = if self.rest.text.starts_with("\r\n") { 2 } else { 1 };
        self.rest = self.rest.after(ending.min(self.rest.text.len()));
        self.last = whole.before(self.rest.start - whole.start).text.as_bytes();
        self.line += 1;
        Ok(Some(Record { cells, line, origin }))
    }

    /// No more records than this are left.
    pub fn most_left(&self) -> usize {
        line_breaks(self.rest.text) + 1
    }

    /// Passes quickly over the records that repeat the last one. A spreadsheet may save a million
    /// blank rows.
    pub fn skip_copies(&mut self) {
        // A quote may close on a later line, so equal lines need not be equal records.
        if self.last.is_empty() || self.last.contains(&b'"') {
            return;
        }
        let rest = self.rest.text.bytes().zip(self.last.iter().cycle());
        let copies = rest.take_while(|(byte, wanted)| byte == *wanted).count() / self.last.len();
        // The last copy is left to be read, as its CR may be the first half of a CRLF.
        let skipped = copies.saturating_sub(1);
        self.rest = self.rest.after(skipped * self.last.len());
        self.line += skipped;
    }

    fn cell(&mut self, is_name: impl Fn(&str) -> bool) -> Cell<'t> {
        let bare = &self.rest.text[..self.bare_length(self.rest.text)];
        let is_quoted =
            bare.trim_start().starts_with('"') && !(self.separator == b'\t' && is_name(bare));
        let (text, length) = match is_quoted.then(|| self.quoted()).flatten() {
            Some((text, length)) => {
                self.line += line_breaks(&text);
                (text.into(), length)
            }
            None => (bare.into(), bare.len()),
        };
        let origin = self.rest.before(length);
        self.rest = self.rest.after(length);
        Cell { text, origin }
    }

    fn bare_length(&self, text: &str) -> usize {
        let (bytes, mut length) = (text.as_bytes(), 0);
        while length < bytes.len()
            && bytes[length] != self.separator
            && !matches!(bytes[length], b'\n' | b'\r')
        {
            length += 1;
        }
        length
    }

    /// The text and the length of the next cell, if quotes enclose all of it.
    fn quoted(&self) -> Option<(String, usize)> {
        let text = self.rest.text;
        let start = text.find('"')? + 1;
        let end = closing_quote(text, start - 1)?;
        let length = end + 1 + self.bare_length(&text[end + 1..]);
        let is_whole = text[end + 1..length].trim().is_empty();
        is_whole.then(|| (text[start..end].replace("\"\"", "\""), length))
    }
}

/// The offset of the quote that closes the one at `opening`. A doubled quote closes nothing.
pub(in crate::format) fn closing_quote(text: &str, opening: usize) -> Option<usize> {
    let mut end = opening + 1 + text[opening + 1..].find('"')?;
    while text[end + 1..].starts_with('"') {
        end += 2 + text[end + 2..].find('"')?;
    }
    Some(end)
}

/// How many times LF, CRLF or CR occurs. The loop is flat, as the macro runs it unoptimised.
fn line_breaks(text: &str) -> usize {
    let (bytes, mut index, mut count) = (text.as_bytes(), 0, 0);
    while index < bytes.len() {
        let is_second_half = index > 0 && bytes[index - 1] == b'\r';
        count += (bytes[index] == b'\r' || bytes[index] == b'\n' && !is_second_half) as usize;
        index += 1;
    }
    count
}
