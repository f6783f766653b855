//! A suite in each output format. Every value stays the text that the model gave it.

use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;
use pairwise_core::Suite;
use pairwise_core::format::Layout;
use pairwise_core::internal::format::{Encoder, Spelling};

use crate::encoding::BYTE_ORDER_MARK;
use crate::input::ModelFile;
use crate::message::Message;
use crate::workbook;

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

/// The extensions of files that other programs expect in a format that we do not write.
const OTHER_FORMATS: [&str; 20] = [
    "doc", "docx", "fods", "gz", "htm", "html", "jsonl", "numbers", "ods", "parquet", "pdf",
    "toml", "xls", "xlsb", "xlsm", "xltx", "xml", "yaml", "yml", "zip",
];

impl Format {
    /// The format that a file's name asks for. Names such as `rows` and `rows.txt` ask for none.
    pub fn of_extension(path: &Path) -> Result<Option<Self>, Message> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if OTHER_FORMATS.contains(&&*extension) {
            let help = "end the name in `.tsv`, `.csv`, `.xlsx`, `.json` or `.md`";
            return Err(Message::new(format!("cannot write a `.{extension}` file")).help(help));
        }
        Ok(Self::from_str(&extension, true).ok())
    }

    /// How its cells are separated, if it is lines of separated cells.
    pub fn layout(self) -> Option<Layout> {
        match self {
            Self::Plain => Some(Layout::Plain),
            Self::Tsv => Some(Layout::Tsv),
            Self::Csv => Some(Layout::Csv),
            Self::Json | Self::Markdown | Self::Xlsx => None,
        }
    }

    /// Excel reads a CSV file in the system's old code page unless it has a byte-order mark.
    pub fn needs_mark(self, texts: &[&str]) -> bool {
        self == Self::Csv && !texts.iter().all(|text| text.is_ascii())
    }

    /// Writes one row at a time, as the whole text may be far larger than the suite.
    pub fn write(self, file: &ModelFile, suite: &Suite, out: &mut dyn Write) -> io::Result<()> {
        // A program that reads JSON uses each value as it stands.
        let prefix = (self != Self::Json).then_some(file.options.invalid_prefix);
        let cells = Spelling::new(&file.model, suite, prefix);
        if self.needs_mark(&cells.names()) {
            out.write_all(BYTE_ORDER_MARK.as_bytes())?;
        }
        match (self, self.layout()) {
            (_, Some(layout)) => separated(&cells, layout, out),
            (Self::Json, _) => json(&cells, out),
            (Self::Markdown, _) => markdown(&cells, out),
            _ => out.write_all(
                &workbook::write::rows(cells.lines())
                    .map_err(|error| io::Error::other(error.to_string()))?,
            ),
        }
    }
}

fn separated(cells: &Spelling, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
    let (encoder, mut text) = (Encoder::new(layout, &cells.names()), String::new());
    cells.lines().try_for_each(|line| {
        text.clear();
        encoder.push_line(&mut text, &line);
        out.write_all(text.as_bytes())
    })
}

pub fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// An array with an element for each row, which `element` makes of the quoted names and the cells.
pub fn json_array(
    cells: &Spelling,
    out: &mut dyn Write,
    element: &dyn Fn(&[String], &[&str]) -> String,
) -> io::Result<()> {
    let mut lines = cells.lines();
    let keys: Vec<String> = lines.next().into_iter().flatten().map(json_string).collect();
    out.write_all(b"[")?;
    for (index, row) in lines.enumerate() {
        write!(out, "{}\n{}", if index == 0 { "" } else { "," }, element(&keys, &row))?;
    }
    out.write_all(b"\n]\n")
}

/// Values are strings, since a number would turn version `3.10` into `3.1`.
fn json(cells: &Spelling, out: &mut dyn Write) -> io::Result<()> {
    json_array(cells, out, &|keys, row| {
        let members =
            keys.iter().zip(row).map(|(key, cell)| format!("{key}: {}", json_string(cell)));
        format!("  {{{}}}", members.collect::<Vec<_>>().join(", "))
    })
}

fn markdown(cells: &Spelling, out: &mut dyn Write) -> io::Result<()> {
    for (index, line) in cells.lines().enumerate() {
        let texts: Vec<String> = line.into_iter().map(markdown_text).collect();
        writeln!(out, "| {} |", texts.join(" | "))?;
        if index == 0 {
            writeln!(out, "{}|", "| --- ".repeat(texts.len()))?;
        }
    }
    Ok(())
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
