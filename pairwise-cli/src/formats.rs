//! A suite in each output format. Every value stays the text that the model gave it.

use std::borrow::Cow;
use std::path::Path;

use clap::ValueEnum;
use pairwise_core::Suite;
use pairwise_core::format::{Layout, spell_rows, write_table};
use rust_xlsxwriter::{Format as CellFormat, Workbook, XlsxError};

use crate::input::ModelFile;
use crate::message::Failure;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Tab-separated for scripts, as PICT writes it
    Plain,
    /// Tab-separated, safe to open in a spreadsheet
    Tsv,
    /// Comma-separated, safe to open in a spreadsheet
    Csv,
    /// An array of objects, such as `matrix.include` takes in GitHub Actions
    Json,
    /// A table
    #[value(alias = "md")]
    Markdown,
    /// An Excel workbook
    Xlsx,
}

/// Cells, with the header as the first row.
type Cells<'m> = [Vec<Cow<'m, str>>];

impl Format {
    pub fn of_extension(path: &Path) -> Option<Self> {
        Self::from_str(path.extension()?.to_str()?, true).ok()
    }

    pub fn render(self, file: &ModelFile, suite: &Suite) -> Result<Vec<u8>, Failure> {
        // A program that reads JSON uses each value as it stands.
        let prefix = (self != Self::Json).then_some(file.options.invalid_prefix);
        let cells = spell_rows(&file.model, suite, prefix);
        Ok(match self {
            Self::Plain => write_table(&cells, Layout::Plain).into(),
            Self::Tsv => write_table(&cells, Layout::Tsv).into(),
            Self::Csv => write_table(&cells, Layout::Csv).into(),
            Self::Json => json(&cells).into(),
            Self::Markdown => markdown(&cells).into(),
            Self::Xlsx => {
                xlsx(&cells).map_err(|error| format!("cannot make a workbook: {error}"))?
            }
        })
    }
}

pub fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Values are strings, since a number would turn version `3.10` into `3.1`.
fn json(cells: &Cells) -> String {
    let keys: Vec<String> = cells[0].iter().map(|name| json_string(name)).collect();
    let objects = cells[1..].iter().map(|row| {
        let members =
            keys.iter().zip(row).map(|(key, cell)| format!("{key}: {}", json_string(cell)));
        format!("  {{{}}}", members.collect::<Vec<_>>().join(", "))
    });
    format!("[\n{}\n]\n", objects.collect::<Vec<_>>().join(",\n"))
}

fn markdown(cells: &Cells) -> String {
    let line = |row: &Vec<Cow<str>>| {
        let cells: Vec<String> = row.iter().map(|cell| markdown_text(cell)).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let rule = "| --- ".repeat(cells[0].len()) + "|\n";
    [line(&cells[0]), rule].into_iter().chain(cells[1..].iter().map(line)).collect()
}

fn markdown_text(cell: &str) -> String {
    let mut text = String::new();
    for character in cell.chars() {
        match character {
            '\\' | '|' | '`' | '*' | '_' | '~' | '[' | ']' | '<' | '>' | '&' | '$' => {
                text.extend(['\\', character]);
            }
            _ if character.is_control() => text += &format!("&#{};", u32::from(character)),
            _ => text.push(character),
        }
    }
    text
}

fn xlsx(cells: &Cells) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    // Excel's text format, without which editing `=1+1` would turn it into a formula.
    let text = CellFormat::new().set_num_format("@");
    let heading = text.clone().set_bold();
    let mut last = (0, 0);
    for (row, cells) in (0..).zip(cells) {
        for (column, cell) in (0..).zip(cells) {
            let format = if row == 0 { &heading } else { &text };
            sheet.write_string_with_format(row, column, &**cell, format)?;
            last = (row, column);
        }
    }
    sheet.set_freeze_panes(1, 0)?.autofilter(0, 0, last.0, last.1)?.autofit();
    workbook.save_to_buffer()
}
