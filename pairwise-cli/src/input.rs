//! Models and rows read from files, and messages that point into them.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::Args;
use encoding_rs::Encoding;
use pairwise_core::format::{self, KeptRow, ReadOptions, Table};
use pairwise_core::{Diagnostic, Error, Kind, Model, Place};

use crate::encoding::FileEncoding;
use crate::message::{self, Failure, Message};
use crate::source::{Mark, Source, is_stdio, read_bytes};

/// The arguments of every subcommand that reads a model.
#[derive(Args)]
pub struct ModelArguments {
    /// A PICT or ACTS model, or `-` for standard input
    #[arg(value_name = "MODEL")]
    pub path: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

/// How to read a model, and rows against it.
#[derive(Args)]
pub struct Reading {
    /// The encoding of files with no byte-order mark, such as shift_jis [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding, help_heading = READING)]
    pub encoding: Option<&'static Encoding>,
    /// The encoding of a file of rows, where it differs from the model's
    #[arg(long, value_name = "NAME", value_parser = encoding, help_heading = READING)]
    pub rows_encoding: Option<&'static Encoding>,
    /// Tell names apart by letter case
    #[arg(long, help_heading = READING)]
    pub case_sensitive: bool,
    /// Let a constraint name a value that does not exist, which then matches nothing
    #[arg(long, help_heading = READING)]
    pub allow_unknown_values: bool,
    /// Whether to read as PICT does what is likely a mistake, with a warning.
    #[arg(skip)]
    pub follows_pict: bool,
    /// What separates values in a PICT model: a character, `space` or `tab`
    #[arg(long, value_name = "C", value_parser = character, default_value = ",", help_heading = READING)]
    pub separator: char,
    /// What separates a value's aliases in a PICT model
    #[arg(long, value_name = "C", value_parser = character, default_value = "|", help_heading = READING)]
    pub alias_separator: char,
    /// What marks an invalid value
    #[arg(long, value_name = "C", default_value = "~", help_heading = READING)]
    pub invalid_prefix: char,
}

const READING: &str = "Reading files";

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("not an encoding; try utf-8, utf-16le, shift_jis, euc-kr, gbk or windows-1252")
}

pub fn character(text: &str) -> Result<char, &'static str> {
    match text {
        "space" => Ok(' '),
        "tab" => Ok('\t'),
        _ => text.parse().map_err(|_| "write one character, `space` or `tab`"),
    }
}

pub struct ModelFile {
    pub source: Rc<Source>,
    pub model: Model,
    pub options: ReadOptions,
    /// What fits of each row of the included file.
    pub kept: Vec<KeptRow>,
    rows_encoding: Option<&'static Encoding>,
    is_stdin: bool,
    /// Where the last of the model's required rows are, which came from a file of rows.
    included: Vec<Mark>,
}

pub struct RowsFile {
    pub source: Rc<Source>,
    pub table: Table,
}

impl ModelArguments {
    pub fn read(&self) -> Result<ModelFile, Failure> {
        let source = read_text(&self.path, self.reading.encoding)?;
        self.parse(&source).map_err(|error| self.failure(&source, &error))
    }

    /// The errors of [`parse`](Self::parse), each with the flag that bears on it.
    pub fn failure(&self, source: &Rc<Source>, error: &Error) -> Failure {
        let message = |diagnostic: &Diagnostic| {
            let message = message_in(source, diagnostic);
            match (diagnostic.kind, diagnostic.places.first()) {
                (Kind::UnknownValue, _) => {
                    message.help("`--allow-unknown-values` reads it as matching nothing")
                }
                (Kind::Separator, Some(Place::Text(found))) => {
                    let flag = if self.reading.follows_pict { "/d:" } else { "--separator " };
                    let separator = match &source.text[found.clone()] {
                        "\t" => "tab",
                        ";" => "';'",
                        other => other,
                    };
                    message.help(format!("name the separator with `{flag}{separator}`"))
                }
                _ => message,
            }
        };
        Failure(error.diagnostics().iter().map(message).collect())
    }

    pub fn parse(&self, source: &Rc<Source>) -> Result<ModelFile, Error> {
        let reading = &self.reading;
        let options = ReadOptions {
            case_sensitive: reading.case_sensitive,
            allow_unknown_values: reading.allow_unknown_values,
            allow_idle_patterns: reading.follows_pict,
            value_separator: reading.separator,
            alias_separator: reading.alias_separator,
            invalid_prefix: reading.invalid_prefix,
        };
        let (model, warnings) = if reading.follows_pict {
            format::read_as_pict(&source.text, &options)?
        } else {
            (format::read_model(&source.text, &options)?, Vec::new())
        };
        message::warn(&Vec::from_iter(warnings.iter().map(|warning| message_in(source, warning))));
        Ok(ModelFile {
            source: Rc::clone(source),
            model,
            options,
            rows_encoding: reading.rows_encoding.or(reading.encoding),
            is_stdin: is_stdio(&self.path),
            included: Vec::new(),
            kept: Vec::new(),
        })
    }
}

impl ModelFile {
    pub fn read_rows(&self, path: &Path) -> Result<RowsFile, Failure> {
        self.parse_rows(self.rows_source(path)?)
    }

    pub fn rows_source(&self, path: &Path) -> Result<Rc<Source>, Failure> {
        if self.is_stdin && is_stdio(path) {
            return Err(Message::new("the model and the rows cannot both be standard input").into());
        }
        read_text(path, self.rows_encoding)
    }

    pub fn parse_rows(&self, source: Rc<Source>) -> Result<RowsFile, Failure> {
        let table = format::read_rows(&source.text, &self.model, &self.options);
        Ok(RowsFile { table: table.map_err(|error| failure_in(&source, &error))?, source })
    }

    /// Asks for what fits of each row.
    pub fn include(&mut self, rows: &RowsFile) {
        self.kept = rows.table.kept_rows(&self.model);
        for (kept, row) in self.kept.iter().zip(&rows.table.rows) {
            if let Some(required) = kept.required() {
                self.model.required.push(required);
                self.included.push(rows.source.mark(row.origin.clone()));
            }
        }
    }

    /// A diagnostic of the engine, placed in the files that its parts came from.
    pub fn message(&self, diagnostic: &Diagnostic) -> Message {
        Message::new(&diagnostic.message).at(diagnostic.places.iter().filter_map(|p| self.mark(p)))
    }

    pub fn failure(&self, error: &Error) -> Failure {
        Failure(error.diagnostics().iter().map(|diagnostic| self.message(diagnostic)).collect())
    }

    pub fn mark(&self, place: &Place) -> Option<Mark> {
        let first_included = self.model.required.len() - self.included.len();
        match *place {
            Place::Required(row) if row >= first_included => {
                self.included.get(row - first_included).cloned()
            }
            _ => self.model.origin(place).map(|range| self.source.mark(range)),
        }
    }
}

impl RowsFile {
    /// A message for each column that names no parameter.
    pub fn extra_columns(&self) -> Vec<Message> {
        let columns = self.table.extra_columns.iter();
        columns.map(|column| message_in(&self.source, &column.misfit)).collect()
    }

    /// A message for each cell that names no value.
    pub fn misfits(&self) -> Vec<Message> {
        let misfits = self.table.rows.iter().flat_map(|row| &row.misfits);
        misfits.map(|misfit| message_in(&self.source, misfit)).collect()
    }
}

/// Reads a file, or standard input for `-`. A byte-order mark overrides `encoding`.
pub fn read_text(path: &Path, encoding: Option<&'static Encoding>) -> Result<Rc<Source>, Failure> {
    let name = if is_stdio(path) { "<stdin>".to_owned() } else { path.display().to_string() };
    let bytes = read_bytes(path).map_err(|error| format!("cannot read `{name}`: {error}"))?;
    let encoding = FileEncoding::of(&bytes, encoding);
    let (text, is_malformed) = encoding.decode(&bytes);
    let source = Rc::new(Source::new(name, text, encoding));
    let fault = source.text.find(if is_malformed { '\u{fffd}' } else { '\0' });
    let Some(offset) = fault else { return Ok(source) };
    let (name, line) = (&source.name, source.line_of(offset));
    let message = format!("line {line} of `{name}` is not {} text", encoding.name());
    let help = "name the encoding, as in `--encoding shift_jis`, `windows-1252` or `utf-16le`; \
                save a workbook as CSV";
    Err(Message::new(message).help(help).into())
}

/// The errors of reading a source.
pub fn failure_in(source: &Rc<Source>, error: &Error) -> Failure {
    Failure(error.diagnostics().iter().map(|diagnostic| message_in(source, diagnostic)).collect())
}

fn message_in(source: &Rc<Source>, diagnostic: &Diagnostic) -> Message {
    let marks = diagnostic.places.iter().filter_map(|place| match place {
        Place::Text(range) => Some(source.mark(range.clone())),
        _ => None,
    });
    Message::new(&diagnostic.message).at(marks)
}
