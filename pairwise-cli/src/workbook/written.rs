//! Tells a workbook that [`write`](super::write) made from one that someone has worked in.

use std::io::Cursor;

use zip::ZipArchive;

use super::write::GUIDES;
use super::{Outcome, Sheet, Workbook};

/// How the names of our workbooks' parts start. A note, a chart or a picture is another part.
const OUR_PARTS: [&str; 9] = [
    "[Content_Types].xml",
    "_rels/",
    "docProps/",
    "xl/_rels/",
    "xl/sharedStrings.xml",
    "xl/styles.xml",
    "xl/theme/",
    "xl/workbook.xml",
    "xl/worksheets/sheet",
];

pub enum Found {
    /// Words for something that the command does not write.
    Addition(String),
    Model,
    Rows {
        lines: Vec<Vec<String>>,
        /// Whether every cell has the text format, as ours do.
        is_all_text: bool,
    },
}

pub fn inspect(workbook: &Workbook) -> Found {
    let Ok(sheets) = workbook.sheets(None) else { return Found::Addition("its contents".into()) };
    let has_guide =
        |sheet: &Sheet| sheet.cells.get(&(0, 0)).is_some_and(|cell| GUIDES.contains(&&*cell.text));
    let is_model = sheets.first().is_some_and(has_guide);
    let added = sheets.iter().skip(1).find(|sheet| !is_model || !has_guide(sheet));
    let mut cells = sheets.iter().flat_map(|sheet| sheet.cells.values()).peekable();
    if cells.peek().is_none() {
        return Found::Rows { lines: Vec::new(), is_all_text: true };
    }
    let addition = match added {
        Some(sheet) => format!("its sheet `{}`", sheet.name),
        None if !has_only_our_parts(workbook).unwrap_or(false)
            || !is_model && cells.clone().any(|cell| cell.shade.is_some()) =>
        {
            "what was done to it in a spreadsheet".to_owned()
        }
        None if is_model => return Found::Model,
        None => {
            let is_all_text = cells.all(|cell| cell.is_text);
            return Found::Rows { lines: lines(&sheets[0]), is_all_text };
        }
    };
    Found::Addition(addition)
}

/// The writing library names a build of Excel 2007 as its author. A spreadsheet names itself.
fn has_only_our_parts(workbook: &Workbook) -> Outcome<bool> {
    let archive = ZipArchive::new(Cursor::new(&*workbook.bytes))?;
    let mut is_ours = workbook.main_part()?.contains("rupBuild=\"4505\"");
    for name in archive.file_names() {
        let name = name?;
        is_ours &= OUR_PARTS.iter().any(|start| name.starts_with(start));
    }
    Ok(is_ours)
}

fn lines(sheet: &Sheet) -> Vec<Vec<String>> {
    let line = |row| {
        let mut line = Vec::new();
        for cell in sheet.row(row, 0) {
            line.resize(cell.home.1 as usize, String::new());
            line.push(cell.text.clone());
        }
        line
    };
    sheet.rows().map(line).collect()
}
