//! Pieces of the text being read, which remember where they came from.

use std::ops::Range;

pub(super) use crate::error::quote;
use crate::{Diagnostic, Kind, Place, sort};

/// A slice of the text, and the offset at which it starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'t> {
    pub text: &'t str,
    pub start: usize,
}

impl<'t> Piece<'t> {
    /// All of a text but its byte-order mark.
    pub fn whole(text: &'t str) -> Self {
        let whole = Self { text, start: 0 };
        whole.strip_prefix('\u{feff}').unwrap_or(whole)
    }

    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn before(self, offset: usize) -> Self {
        Self { text: &self.text[..offset], start: self.start }
    }

    pub fn after(self, offset: usize) -> Self {
        Self { text: &self.text[offset..], start: self.start + offset }
    }

    /// The part at a range of the whole text.
    pub fn slice(self, range: Range<usize>) -> Self {
        self.before(range.end - self.start).after(range.start - self.start)
    }

    pub fn trim(self) -> Self {
        let rest = self.trim_start();
        rest.before(rest.text.trim_end().len())
    }

    fn trim_start(self) -> Self {
        // The macro runs unoptimised, where this loop is several times as fast as the library's.
        let (bytes, mut blanks) = (self.text.as_bytes(), 0);
        while blanks < bytes.len() && matches!(bytes[blanks], b'\n' | b'\r' | b' ') {
            blanks += 1;
        }
        self.after(self.text.len() - self.text[blanks..].trim_start().len())
    }

    pub fn strip_prefix(self, prefix: char) -> Option<Self> {
        self.text.starts_with(prefix).then(|| self.after(prefix.len_utf8()))
    }

    /// What is between `open` at its start and `close` at its end.
    pub fn inside(self, open: char, close: char) -> Option<Self> {
        let rest = self.strip_prefix(open)?;
        Some(rest.before(rest.text.strip_suffix(close)?.len()))
    }

    /// The trimmed pieces on each side of the character at `offset`.
    pub fn around(self, offset: usize, separator: char) -> (Self, Self) {
        (self.before(offset).trim(), self.after(offset + separator.len_utf8()).trim())
    }

    pub fn split_once(self, separator: char) -> Option<(Self, Self)> {
        Some(self.around(self.text.find(separator)?, separator))
    }

    pub fn rsplit_once(self, separator: char) -> Option<(Self, Self)> {
        Some(self.around(self.text.rfind(separator)?, separator))
    }

    /// The trimmed pieces between separators.
    pub fn split(self, separator: char) -> impl Iterator<Item = Self> {
        let mut start = self.start;
        self.text.split(separator).map(move |text| {
            let piece = Self { text, start };
            start = piece.end() + separator.len_utf8();
            piece.trim()
        })
    }

    /// The trimmed lines that are not blank. A line ends in LF, CRLF or CR.
    pub fn lines(self) -> impl Iterator<Item = Self> {
        let mut rest = self;
        std::iter::from_fn(move || {
            let start = rest.trim_start();
            let length = start.text.bytes().take_while(|b| !matches!(b, b'\n' | b'\r')).count();
            rest = start.after(length);
            (length > 0).then(|| start.before(start.text[..length].trim_end().len()))
        })
    }

    pub fn error(self, kind: Kind, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(kind, message).at(Place::Text(self.range()))
    }
}

/// The form in which two names are compared. PICT orders text by its upper case.
pub(super) fn fold(name: &str, case_sensitive: bool) -> String {
    if case_sensitive { name.to_owned() } else { name.to_uppercase() }
}

pub(super) fn differ_only_in_case<'t>(names: impl Iterator<Item = &'t str>) -> bool {
    let mut names: Vec<_> = names.map(|name| (fold(name, false), name)).collect();
    sort::by(&mut names, &Ord::cmp);
    names.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1)
}
