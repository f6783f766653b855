//! The text of a file or of standard input, and places in it.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use pairwise_core::limits::FILE_BYTES;
use rust_xlsxwriter::utility::row_col_to_cell;

use crate::encoding::FileEncoding;

const BLOCK: usize = 256;

pub struct Source {
    /// Its path, as messages show it.
    pub name: String,
    pub text: String,
    pub encoding: FileEncoding,
    /// If the text is a translation, each offset from which it comes from another place in the file.
    positions: Vec<(usize, Position)>,
    /// The line that each block starts in. An entry for every line could outweigh the text.
    first_lines: OnceCell<Vec<usize>>,
}

/// Some bytes of a source.
#[derive(Clone)]
pub struct Mark {
    pub source: Rc<Source>,
    pub range: Range<usize>,
}

/// A place in a file.
#[derive(Clone, PartialEq, Eq)]
pub enum Position {
    /// It is counted from 1.
    Line(usize),
    /// The row and the column are counted from 0.
    Cell { sheet: Rc<str>, row: u32, column: u32 },
}

impl Position {
    /// `model.xml:12` or `book.xlsx:Sheet1!B3`.
    pub fn in_file(&self, name: &str) -> String {
        match self {
            Self::Line(line) => format!("{name}:{line}"),
            Self::Cell { sheet, row, column } => {
                format!("{name}:{sheet}!{}", row_col_to_cell(*row, *column as u16))
            }
        }
    }
}

/// Text that is made from a workbook or from XML, for the core's readers of text.
#[derive(Clone, Default)]
pub struct Translation {
    pub text: String,
    positions: Vec<(usize, Position)>,
}

impl Translation {
    /// Says where the text that follows comes from.
    pub fn continue_at(&mut self, position: Position) {
        self.positions.push((self.text.len(), position));
    }

    /// Adds some text and where it comes from, and returns its bytes.
    pub fn push(&mut self, position: Position, text: &str) -> Range<usize> {
        self.continue_at(position);
        self.text.push_str(text);
        self.text.len() - text.len()..self.text.len()
    }

    pub fn finish(self, name: &str) -> Rc<Source> {
        let source = Source::new(name.to_owned(), self.text, FileEncoding::of(&[], None));
        Rc::new(Source { positions: self.positions, ..source })
    }
}

impl Source {
    pub fn new(name: String, text: String, encoding: FileEncoding) -> Self {
        Self { name, text, encoding, positions: Vec::new(), first_lines: OnceCell::new() }
    }

    pub fn mark(self: &Rc<Self>, range: Range<usize>) -> Mark {
        Mark { source: Rc::clone(self), range }
    }

    pub fn is_translation(&self) -> bool {
        !self.positions.is_empty()
    }

    /// Where in the file a byte of the text comes from.
    pub fn position(&self, offset: usize) -> Position {
        let later = self.positions.partition_point(|&(start, _)| start <= offset);
        if let Some((_, position)) = self.positions.get(later.saturating_sub(1)) {
            return position.clone();
        }
        let block = offset / BLOCK;
        Position::Line(self.first_lines()[block] + self.line_breaks(block * BLOCK..offset))
    }

    /// The line of the file, or the row of the sheet, that a byte comes from. It is counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        match self.position(offset) {
            Position::Line(line) => line,
            Position::Cell { row, .. } => row as usize + 1,
        }
    }

    /// The bytes of the whole lines that a range touches, unless they are more than `most`.
    pub fn lines_around(&self, range: &Range<usize>, most: usize) -> Option<Range<usize>> {
        let is_in_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
        let bytes = self.text.as_bytes();
        let before = bytes[..range.start].iter().rev().take(most + 1).take_while(is_in_line);
        let after = bytes[range.end..].iter().take(most + 1).take_while(is_in_line);
        Some(range.start - before.count()..range.end + after.count()).filter(|r| r.len() <= most)
    }

    fn first_lines(&self) -> &[usize] {
        self.first_lines.get_or_init(|| {
            let mut lines = vec![1];
            for block in 0..self.text.len() / BLOCK {
                lines.push(lines[block] + self.line_breaks(block * BLOCK..(block + 1) * BLOCK));
            }
            lines
        })
    }

    /// How many lines end in the range. A CRLF counts at its LF.
    fn line_breaks(&self, range: Range<usize>) -> usize {
        let bytes = self.text.as_bytes();
        let is_lone_return = |at: usize| bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        range.filter(|&at| bytes[at] == b'\n' || is_lone_return(at)).count()
    }
}

/// Whether the path is `-`, which stands for standard input or output.
pub fn is_stdio(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let too_large =
        || io::Error::other(format!("it is over the limit of {} MiB", FILE_BYTES >> 20));
    let reader: Box<dyn Read> = if is_stdio(path) {
        Box::new(io::stdin().lock())
    } else {
        let file = File::open(path)?;
        if file.metadata()?.len() > FILE_BYTES {
            return Err(too_large());
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    reader.take(FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}
