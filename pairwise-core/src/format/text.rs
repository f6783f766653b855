//! Pieces of the text being read, which remember where they came from.

use std::collections::HashMap;
use std::ops::Range;

pub(super) use crate::error::quote;
use crate::{Diagnostic, Kind, Place, Value, limits};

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

    /// The trimmed pieces between separators. No list that is split is longer than a model has
    /// values for a parameter, so past that many the last piece has all the rest.
    pub fn split(mut self, separator: char) -> Vec<Self> {
        let mut pieces = Vec::new();
        while let Some(offset) = self.text.find(separator)
            && pieces.len() < limits::VALUES
        {
            pieces.push(self.before(offset).trim());
            self = self.after(offset + separator.len_utf8());
        }
        pieces.push(self.trim());
        pieces
    }

    /// The trimmed lines that are not blank. A line ends in LF, CRLF or CR.
    pub fn lines(self) -> impl Iterator<Item = Self> {
        let mut rest = self;
        std::iter::from_fn(move || {
            let start = rest.trim_start();
            let (bytes, mut length) = (start.text.as_bytes(), 0);
            while length < bytes.len() && !matches!(bytes[length], b'\n' | b'\r') {
                length += 1;
            }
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

pub(super) fn differ_only_in_case(names: &[&str]) -> bool {
    // For each folded name, the first name that has it.
    let mut firsts: HashMap<String, usize> = HashMap::new();
    for (index, name) in names.iter().enumerate() {
        if names[*firsts.entry(fold(name, false)).or_insert(index)] != *name {
            return true;
        }
    }
    false
}

/// A value's name, and then its aliases.
pub(super) fn names_of(value: &Value) -> Vec<&str> {
    let mut names = vec![value.name.as_str()];
    for alias in &value.aliases {
        names.push(alias);
    }
    names
}
