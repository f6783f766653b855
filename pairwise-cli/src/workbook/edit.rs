//! Changes some cells of a workbook, and copies all else byte for byte.
//!
//! A library that loads a workbook and saves it again drops whatever it does not model, such as a
//! chart or a macro. So this edits the XML of the one sheet. No row or column moves, which keeps
//! formulas, comments and formats with their cells.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{Cursor, Read, Write};
use std::ops::Range;

use pairwise_core::internal::format::{Edit, Revision};
use rust_xlsxwriter::utility::row_col_to_cell;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{GRID, Outcome, Workbook};
use crate::source::Source;
use crate::xml::{self, Element};

type Archive<'b> = ZipArchive<Cursor<&'b [u8]>>;

/// The workbook with a revision of one sheet's rows. `source` is that sheet's text.
pub fn revise(
    workbook: &Workbook,
    sheet: &str,
    source: &Source,
    revision: &Revision,
) -> Outcome<Vec<u8>> {
    let row_of = |offset: usize| source.line_of(offset) as u32 - 1;
    let mut edits: BTreeMap<u32, Edit> =
        revision.edits().into_iter().map(|(line, edit)| (row_of(line.start), edit)).collect();
    edits.extend(
        (row_of(source.text.len()) + 1..).zip(revision.additions().into_iter().map(Edit::Set)),
    );

    let mut archive = ZipArchive::new(Cursor::new(&*workbook.bytes))?;
    let path = sheet_path(&mut archive, sheet)?;
    let (text, root) = part(&mut archive, &path)?;
    let revised = Editor::new(&text, &root)?.apply(edits)?;
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let replaced = archive.index_for_name(&path);
    for index in 0..archive.len() {
        if Some(index) == replaced {
            writer.start_file(&path, SimpleFileOptions::default())?;
            writer.write_all(revised.as_bytes())?;
        } else {
            writer.raw_copy_file(archive.by_index_raw(index)?)?;
        }
    }
    Ok(writer.finish()?.into_inner())
}

fn part(archive: &mut Archive, path: &str) -> Outcome<(String, Element)> {
    let mut text = String::new();
    archive.by_name(path)?.read_to_string(&mut text)?;
    let root = xml::parse(&text).map_err(|malformed| malformed.reason)?;
    Ok((text, root))
}

/// The workbook's part gives each sheet an id, and its relationships give each id a path.
fn sheet_path(archive: &mut Archive, name: &str) -> Outcome<String> {
    let (book, links) =
        (part(archive, "xl/workbook.xml")?.1, part(archive, "xl/_rels/workbook.xml.rels")?.1);
    let mut sheets = book.all("sheets").flat_map(|sheets| sheets.all("sheet"));
    let id = sheets
        .find(|sheet| sheet.attribute("name") == Some(name))
        .and_then(|sheet| sheet.attribute("id"));
    let link = links.all("Relationship").find(|link| link.attribute("Id") == id);
    let target = link.and_then(|link| link.attribute("Target")).ok_or("the sheet has no part")?;
    Ok(target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned))
}

/// The XML of a sheet: `<sheetData><row r="1"><c r="A1" s="style">...</c>...</row>...</sheetData>`.
struct Editor<'x> {
    text: &'x str,
    root: &'x Element,
    data: &'x Element,
    /// What goes before each element's name, such as `x:`. It is usually nothing.
    prefix: &'x str,
}

impl<'x> Editor<'x> {
    fn new(text: &'x str, root: &'x Element) -> Outcome<Self> {
        let data = root.all("sheetData").next().ok_or("the sheet has no cells")?;
        let prefix = text[data.tag.start + 1..].split(&data.name).next().unwrap_or_default();
        Ok(Self { text, root, data, prefix })
    }

    fn apply(&self, edits: BTreeMap<u32, Edit>) -> Outcome<String> {
        let rows = numbered(self.data, "row", |number| number.parse::<u32>().ok()?.checked_sub(1));
        // The size that the sheet declares is optional, and would now be too small.
        let mut splices =
            Vec::from_iter(self.root.all("dimension").map(|size| (size.range(), String::new())));
        for (number, edit) in edits {
            if number >= GRID.0 {
                return Err("the sheet has no room for more rows".into());
            }
            let place = rows
                .range(number..)
                .next()
                .map_or(self.end_of(self.data), |(_, next)| next.tag.start);
            let old = rows.get(&number).copied();
            splices.push((old.map_or(place..place, Element::range), self.row(number, old, &edit)?));
        }
        splices.sort_by_key(|(range, _): &(Range<usize>, _)| range.start);
        let (mut revised, mut copied) = (String::new(), 0);
        for (range, new) in splices {
            revised.extend([
                self.text.get(copied..range.start).ok_or("its rows are out of order")?,
                &new,
            ]);
            copied = range.end;
        }
        Ok(revised + &self.text[copied..])
    }

    /// The offset of an element's closing tag.
    fn end_of(&self, element: &Element) -> usize {
        self.text[..element.end].rfind('<').unwrap_or(element.end)
    }

    /// A row's new XML. One that is removed keeps its place and its formats, and loses its text.
    fn row(&self, number: u32, old: Option<&Element>, edit: &Edit) -> Outcome<String> {
        let cells = old.map(|row| numbered(row, "c", column_of)).unwrap_or_default();
        let new: BTreeMap<u32, &str> = match edit {
            Edit::Set(new) => new.iter().map(|&(column, text)| (column as u32, text)).collect(),
            Edit::Remove => cells.keys().map(|&column| (column, "")).collect(),
        };
        let mut all: BTreeMap<u32, String> = cells
            .iter()
            .map(|(&column, cell)| (column, self.text[cell.range()].to_owned()))
            .collect();
        for (column, text) in new {
            all.insert(column, self.cell((number, column), cells.get(&column).copied(), text)?);
        }
        let prefix = self.prefix;
        let opening = match old {
            Some(row) => self.text[row.tag.clone()].trim_end_matches(['/', '>']).to_owned(),
            None => format!("<{prefix}row r=\"{}\"", number + 1),
        };
        Ok(format!("{opening}>{}</{prefix}row>", String::from_iter(all.into_values())))
    }

    fn cell(
        &self,
        (row, column): super::Address,
        old: Option<&Element>,
        text: &str,
    ) -> Outcome<String> {
        if column >= GRID.1 {
            return Err("the sheet has no room for more columns".into());
        }
        let (prefix, name) = (self.prefix, row_col_to_cell(row, column as u16));
        if old.is_some_and(|cell| cell.all("f").next().is_some()) {
            return Err(format!("the formula in {name} would be lost").into());
        }
        let style = old.and_then(|cell| cell.attribute("s")?.parse::<u32>().ok());
        let style = style.map(|style| format!(" s=\"{style}\"")).unwrap_or_default();
        if text.is_empty() {
            return Ok(format!("<{prefix}c r=\"{name}\"{style}/>"));
        }
        Ok(format!(
            "<{prefix}c r=\"{name}\"{style} t=\"inlineStr\"><{prefix}is><{prefix}t xml:space=\"preserve\">\
             {}</{prefix}t></{prefix}is></{prefix}c>",
            escaped(text)
        ))
    }
}

/// The rows of a sheet or the cells of a row, by index. One without an `r` follows the one before.
fn numbered<'x>(
    parent: &'x Element,
    name: &'x str,
    index: fn(&str) -> Option<u32>,
) -> BTreeMap<u32, &'x Element> {
    let mut next = 0;
    let entry = |child: &'x Element| {
        let number = child.attribute("r").and_then(index).unwrap_or(next);
        next = number.saturating_add(1);
        (number, child)
    };
    parent.all(name).map(entry).collect()
}

/// 27 for `AB7`.
fn column_of(cell: &str) -> Option<u32> {
    let mut letters = cell.bytes().take_while(u8::is_ascii_alphabetic);
    let digit = |letter: u8| u32::from(letter.to_ascii_uppercase() - b'A') + 1;
    letters
        .try_fold(0u32, |sum, letter| sum.checked_mul(26)?.checked_add(digit(letter)))?
        .checked_sub(1)
}

/// Excel writes a character that XML cannot hold as `_x0001_`, and so must protect a real `_x` too.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in quick_xml::escape::partial_escape(text).replace("_x", "_x005F_x").chars() {
        match character {
            '\t' | '\n' => escaped.push(character),
            ..' ' | '\u{fffe}' | '\u{ffff}' => {
                _ = write!(escaped, "_x{:04X}_", u32::from(character))
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
