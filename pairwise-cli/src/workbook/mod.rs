//! Excel workbooks: their cells as text, and the models and rows that those hold.

mod blocks;
mod columns;
pub mod edit;
pub mod model;
pub mod rows;
mod rules;
mod text;
pub mod write;

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{self, Cursor, Read};
use std::rc::Rc;

use calamine::{DataRef, Dimensions, FillPattern, Reader, SheetType, SheetVisible, Style, Xlsx};
use pairwise_core::internal::did_you_mean;
use pairwise_core::limits::FILE_BYTES;
use zip::ZipArchive;

use crate::message::{Failure, Message};
use crate::source::Position;

/// A workbook is a zip archive, which a few bytes can make enormous.
const MOST_UNPACKED_BYTES: u64 = 512 << 20;
const MOST_CELLS: usize = 5_000_000;
/// The rows and columns of a sheet in Excel.
const GRID: Address = (1 << 20, 1 << 14);

/// A row and a column, each counted from 0.
type Address = (u32, u32);
type Outcome<T> = Result<T, Box<dyn Error>>;

pub struct Workbook {
    /// Its path, as messages show it.
    pub name: String,
    pub bytes: Vec<u8>,
}

pub struct Sheet {
    pub name: Rc<str>,
    is_hidden: bool,
    /// Those that are not blank.
    cells: BTreeMap<Address, Cell>,
}

#[derive(Clone)]
struct Cell {
    text: String,
    /// Its value, if it is a number in the general format, which drops the zero of `3.10`.
    bare_number: Option<f64>,
    is_shaded: bool,
    /// Where its text is stored. That is another address if it is part of a merged cell.
    home: Address,
}

impl Workbook {
    /// Whether a file starts as a zip archive does.
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PK\x03\x04")
    }

    /// The sheet of this name, or else all of them.
    fn sheets(&self, only: Option<&str>) -> Result<Vec<Sheet>, Failure> {
        let unreadable = |error: Box<dyn Error>| {
            let message = Message::new(format!("cannot read `{}`: {error}", self.name));
            Failure::from(message.help("a workbook must be saved as `.xlsx`"))
        };
        let mut book = self.open().map_err(unreadable)?;
        let mut listed = book.sheets_metadata().to_vec();
        listed.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        if let Some(only) = only {
            let hint = did_you_mean(only, listed.iter().map(|sheet| &*sheet.name));
            listed.retain(|sheet| sheet.name.to_lowercase() == only.to_lowercase());
            if listed.is_empty() {
                return Err(format!("`{}` has no sheet `{only}`{hint}", self.name).into());
            }
        }
        let mut budget = Budget::default();
        let read = |own: &calamine::Sheet| {
            let cells = read_cells(&mut book, &own.name, &mut budget).map_err(unreadable)?;
            let is_hidden = own.visible != SheetVisible::Visible;
            Ok(Sheet { name: own.name.as_str().into(), is_hidden, cells })
        };
        listed.iter().map(read).collect()
    }

    fn open(&self) -> Outcome<Xlsx<Cursor<&[u8]>>> {
        // The sizes that an archive declares may be false, so it is unpacked once to measure it.
        let (mut archive, mut unpacked) = (ZipArchive::new(Cursor::new(&*self.bytes))?, 0);
        if archive.index_for_name("content.xml").is_some() {
            return Err("it is an OpenDocument file".into());
        }
        for index in 0..archive.len() {
            let mut part = archive.by_index(index)?.take(MOST_UNPACKED_BYTES + 1 - unpacked);
            unpacked += io::copy(&mut part, &mut io::sink())?;
            if unpacked > MOST_UNPACKED_BYTES {
                let most = MOST_UNPACKED_BYTES >> 20;
                return Err(format!("it unpacks to over the limit of {most} MiB").into());
            }
        }
        Ok(Xlsx::new(Cursor::new(&*self.bytes))?)
    }

    /// An error about one cell.
    fn fault(&self, sheet: &Sheet, address: Address, text: impl Into<String>) -> Message {
        Message::new(text).in_place(sheet.position(address).in_file(&self.name))
    }
}

impl Sheet {
    fn position(&self, (row, column): Address) -> Position {
        Position::Cell { sheet: Rc::clone(&self.name), row, column }
    }

    /// The numbers of the rows that have any text, in order.
    fn rows(&self) -> impl Iterator<Item = u32> {
        let first_from = |row: u32| self.cells.range((row, 0)..).next().map(|(at, _)| at.0);
        std::iter::successors(first_from(0), move |row| first_from(row + 1))
    }

    /// The cells of a row, from a column on. A merged cell is there only where it is stored.
    fn row(&self, row: u32, from: u32) -> impl Iterator<Item = &Cell> {
        let cells = self.cells.range((row, from)..(row + 1, 0));
        cells.filter(|&(&at, cell)| cell.home == at).map(|(_, cell)| cell)
    }
}

/// Counts what is kept of a workbook. One long string can be in any number of cells.
#[derive(Default)]
struct Budget {
    cells: usize,
    bytes: u64,
}

impl Budget {
    fn spend(&mut self, cell: &Cell) -> Outcome<()> {
        (self.cells, self.bytes) = (self.cells + 1, self.bytes + cell.text.len() as u64);
        if self.cells <= MOST_CELLS && self.bytes <= FILE_BYTES {
            return Ok(());
        }
        let most = FILE_BYTES >> 20;
        Err(format!("it is over the limit of {MOST_CELLS} cells or {most} MiB of text").into())
    }
}

fn read_cells(
    book: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    budget: &mut Budget,
) -> Outcome<BTreeMap<Address, Cell>> {
    let mut cells = BTreeMap::new();
    let merged = book.merge_cells_by_sheet_name(name)?;
    let mut reader = book.worksheet_cells_reader(name)?;
    while let Some((stored, style)) = reader.next_cell_with_style_id()? {
        let (home, style) = (stored.get_position(), reader.styles().get(style));
        let format = style.and_then(|style| style.number_format.as_ref());
        let format = format.map_or("General", |format| &format.format_code);
        let bare_number = match stored.get_value() {
            DataRef::Float(number) if !format.contains('0') => Some(*number),
            _ => None,
        };
        let text = text::shown(stored.get_value(), format);
        if home.0 >= GRID.0 || home.1 >= GRID.1 {
            return Err("a cell is outside the sheet".into());
        } else if !text.trim().is_empty() {
            let cell = Cell { text, bare_number, is_shaded: style.is_some_and(is_shaded), home };
            budget.spend(&cell)?;
            cells.insert(home, cell);
        }
    }
    let last = cells.keys().fold((0, 0), |last, at| (at.0.max(last.0), at.1.max(last.1)));
    for Dimensions { start, end } in merged {
        let Some(cell) = cells.get(&start).cloned() else { continue };
        for row in start.0..=end.0.min(last.0) {
            budget.spend(&cell)?;
            for column in start.1..=end.1.min(last.1) {
                budget.spend(&cell)?;
                cells.insert((row, column), cell.clone());
            }
        }
    }
    Ok(cells)
}

fn is_shaded(style: &Style) -> bool {
    let is_white = |color: calamine::Color| [color.red, color.green, color.blue] == [u8::MAX; 3];
    let fill = style.fill.as_ref().filter(|fill| fill.pattern != FillPattern::None);
    fill.is_some_and(|fill| !fill.get_color().is_some_and(is_white))
}
