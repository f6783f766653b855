//! Excel workbooks: their cells as text, and the models and rows that those hold.

mod blocks;
mod columns;
pub mod edit;
pub mod model;
mod pictmaster;
pub mod rows;
mod rules;
mod separated;
mod text;
pub mod write;
pub mod written;

use std::collections::{BTreeMap, HashSet};
use std::error::Error;
use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::rc::Rc;

use calamine::{
    Color, DataRef, Dimensions, FillPattern, Reader, SheetType, SheetVisible, Style, Xlsx,
};
use pairwise_core::internal::did_you_mean;
use pairwise_core::limits::FILE_BYTES;
use zip::ZipArchive;

use crate::message::{Failure, Message};
use crate::source::{Position, Source};

/// A workbook is a zip archive, which a few bytes can make enormous.
const MOST_UNPACKED_BYTES: u64 = 512 << 20;
const MOST_CELLS: usize = 5_000_000;
/// The rows and columns of a sheet in Excel.
const GRID: Address = (1 << 20, 1 << 14);

/// The text of a formula that was saved without its result. It is an error only where it is needed.
const UNSAVED: &str = "=unsaved formula";

/// A row and a column, each counted from 0.
type Address = (u32, u32);
type Outcome<T> = Result<T, Box<dyn Error>>;

pub struct Workbook {
    /// Its path, as messages show it.
    pub name: String,
    pub bytes: Vec<u8>,
}

struct Sheet {
    /// The path of its file, as messages show it.
    file: Rc<str>,
    /// It is empty for a CSV file, whose rows are lines.
    name: Rc<str>,
    is_hidden: bool,
    /// Those that are not blank.
    cells: BTreeMap<Address, Cell>,
}

#[derive(Clone)]
struct Cell {
    text: String,
    /// Its value, if it is a number in the general format, which drops the zero of `3.10`.
    bare_number: Option<f64>,
    /// Its fill, unless that is none or white.
    shade: Option<Color>,
    /// Whether it has Excel's text format.
    is_text: bool,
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
        // A script that computes nothing saves 0 or nothing for each formula, and asks for this.
        let has_dummy_results =
            self.main_part().is_ok_and(|part| part.contains("fullCalcOnLoad=\"1\""));
        let read = |sheet: &calamine::Sheet| {
            let cells = read_cells(&mut book, &sheet.name, has_dummy_results, &mut budget);
            let is_hidden = sheet.visible != SheetVisible::Visible;
            Ok(Sheet {
                file: self.name.as_str().into(),
                name: sheet.name.as_str().into(),
                is_hidden,
                cells: cells.map_err(unreadable)?,
            })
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

    /// The XML that lists the sheets and the workbook's settings.
    fn main_part(&self) -> Outcome<String> {
        let mut archive = ZipArchive::new(Cursor::new(&*self.bytes))?;
        Ok(io::read_to_string(archive.by_name("xl/workbook.xml")?)?)
    }
}

impl Sheet {
    fn position(&self, (row, column): Address) -> Position {
        if self.name.is_empty() {
            return Position::Line(row as usize + 1);
        }
        Position::Cell { sheet: Rc::clone(&self.name), row, column }
    }

    /// An error about one cell.
    fn fault(&self, address: Address, text: impl Into<String>) -> Message {
        Message::new(text).in_place(self.position(address).in_file(&self.file))
    }

    /// The cell whose text is stored at an address.
    fn cell(&self, address: Address) -> Option<&Cell> {
        self.cells.get(&address).filter(|cell| cell.home == address)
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

/// Fails if some of the text that was made from a workbook stands for a formula with no result.
pub fn check_saved(source: &Source, range: Range<usize>) -> Result<(), Message> {
    match source.text[range.clone()].find(UNSAVED).filter(|_| source.is_translation()) {
        Some(offset) => Err(unsaved(&source.position(range.start + offset), &source.name)),
        None => Ok(()),
    }
}

fn unsaved(position: &Position, file: &str) -> Message {
    Message::new("this formula was saved without its result")
        .in_place(position.in_file(file))
        .help("open the workbook in a spreadsheet and save it, or write the value in the cell")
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
    has_dummy_results: bool,
    budget: &mut Budget,
) -> Outcome<BTreeMap<Address, Cell>> {
    let mut cells = BTreeMap::new();
    let merged = book.merge_cells_by_sheet_name(name)?;
    let unsaved = unsaved_formulas(book, name, has_dummy_results)?;
    let mut reader = book.worksheet_cells_reader(name)?;
    while let Some((stored, style)) = reader.next_cell_with_style_id()? {
        let (home, style) = (stored.get_position(), reader.styles().get(style));
        let format = style.and_then(|style| style.number_format.as_ref());
        let format = format.map_or("General", |format| &format.format_code);
        let bare_number = match stored.get_value() {
            DataRef::Float(number) if !format.contains('0') && !unsaved.contains(&home) => {
                Some(*number)
            }
            _ => None,
        };
        let is_unsaved = unsaved.contains(&home);
        let text =
            if is_unsaved { UNSAVED.to_owned() } else { text::shown(stored.get_value(), format) };
        if home.0 >= GRID.0 || home.1 >= GRID.1 {
            return Err("a cell is outside the sheet".into());
        } else if !text.trim().is_empty() {
            let (shade, is_text) = (style.and_then(shade), format == "@");
            let cell = Cell { text, bare_number, shade, is_text, home };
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

fn unsaved_formulas(
    book: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    has_dummy_results: bool,
) -> Outcome<HashSet<Address>> {
    let (mut reader, mut unsaved) = (book.worksheet_cells_reader(name)?, HashSet::new());
    while let Some(cell) = reader.next_cell_with_formula_metadata()?
        && unsaved.len() <= MOST_CELLS
    {
        let is_dummy =
            || has_dummy_results && matches!(&*text::shown(&cell.value, "General"), "" | "0");
        if cell.formula.is_some() && (cell.value == DataRef::Empty || is_dummy()) {
            unsaved.insert(cell.pos);
        }
    }
    Ok(unsaved)
}

fn shade(style: &Style) -> Option<Color> {
    let fill = style.fill.as_ref().filter(|fill| fill.pattern != FillPattern::None)?;
    Some(fill.get_color().unwrap_or_default())
        .filter(|color| [color.red, color.green, color.blue] != [u8::MAX; 3])
}
