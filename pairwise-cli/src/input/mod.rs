//! Models and rows read from files, and messages that point into them.

mod acts_xml;
mod contents;
mod foreign;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::Args;
use encoding_rs::Encoding;
use pairwise_core::format::{self, ReadOptions, Table};
use pairwise_core::internal::format::{KeptRow, declarations};
use pairwise_core::{Diagnostic, Error, Kind, Model, Place};

use crate::message::{self, Failure, Message, failure_in, message_in};
use crate::source::{Mark, Source, is_stdio};
use crate::workbook::model::Translated;
use crate::workbook::{self, Workbook};
use acts_xml::System;
pub use contents::Contents;

/// The arguments of every subcommand that reads a model.
#[derive(Args)]
pub struct ModelArguments {
    /// A model as PICT or ACTS text, ACTS XML, DIMACS, a workbook or a CSV table, or `-` for standard input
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
    /// The sheet of a workbook that holds the rows, or PictMaster's model [default: the only one that does]
    #[arg(long, value_name = "NAME", help_heading = READING)]
    pub sheet: Option<String>,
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
    sheet: Option<String>,
    is_stdin: bool,
    /// Where the last of the model's required rows are, which came from a file of rows.
    included: Vec<Mark>,
}

pub struct RowsFile {
    pub source: Rc<Source>,
    pub table: Table,
    /// The workbook and the name of the sheet, if the rows are in one.
    pub sheet: Option<(Workbook, Rc<str>)>,
}

impl ModelArguments {
    pub fn read(&self) -> Result<ModelFile, Failure> {
        let file = self.model_in(Contents::read(&self.path, self.reading.encoding)?)?;
        if !self.reading.follows_pict {
            file.check_varies()?;
        }
        Ok(file)
    }

    pub fn model_in(&self, contents: Contents) -> Result<ModelFile, Failure> {
        match contents {
            Contents::Text(source) => match declarations(&source.text) {
                Some(lines) if !self.reading.follows_pict => self.text_model(&source, lines),
                _ => self.parse(&source),
            },
            Contents::Xml(source) => {
                let system = System::parse(&source)?;
                message::warn(system.higher_strength().as_slice());
                self.parse(&system.model()?)
            }
            Contents::Workbook(workbook) => {
                let sheet = self.reading.sheet.as_deref();
                self.table_model(&Translated::new(&workbook, sheet, &self.options(','))?)
            }
        }
    }

    /// Reads a text that is neither ACTS nor DIMACS. `declarations` is the part above any rules.
    fn text_model(&self, source: &Rc<Source>, declarations: &str) -> Result<ModelFile, Failure> {
        let extension = self.path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_table = extension == "csv" || extension == "tsv";
        if let Some(table) = Translated::of_separated(source, declarations, is_table)? {
            return self.table_model(&table);
        }
        foreign::check(source, declarations, self.reading.separator)?;
        self.parse(source).or_else(|failure| {
            if failure.0[0].kind == Some(Kind::Model) {
                foreign::check_resemblance(source)?;
            }
            Err(failure)
        })
    }

    fn table_model(&self, table: &Translated) -> Result<ModelFile, Failure> {
        let mut file = self.parse(&table.source)?;
        table.add_rules(&mut file.model)?;
        file.sheet.take_if(|_| table.is_chosen);
        Ok(file)
    }

    /// The errors of [`parse`](Self::parse), each with the flag that bears on it.
    fn failure(&self, source: &Rc<Source>, error: &Error) -> Failure {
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

    fn options(&self, separator: char) -> ReadOptions {
        let reading = &self.reading;
        ReadOptions::default()
            .with_case_sensitive(reading.case_sensitive)
            .with_allow_unknown_values(reading.allow_unknown_values)
            .with_allow_idle_patterns(reading.follows_pict)
            .with_value_separator(separator)
            .with_alias_separator(reading.alias_separator)
            .with_invalid_prefix(reading.invalid_prefix)
    }

    fn parse(&self, source: &Rc<Source>) -> Result<ModelFile, Failure> {
        let reading = &self.reading;
        let options = self.options(if source.is_translation() { ',' } else { reading.separator });
        let outcome = if reading.follows_pict {
            format::read_as_pict(&source.text, &options)
        } else {
            format::read_model(&source.text, &options).map(|model| (model, Vec::new()))
        };
        let (model, warnings) = outcome.map_err(|error| self.failure(source, &error))?;
        message::warn(&Vec::from_iter(warnings.iter().map(|warning| message_in(source, warning))));
        Ok(ModelFile {
            source: Rc::clone(source),
            model,
            options,
            rows_encoding: reading.rows_encoding.or(reading.encoding),
            sheet: reading.sheet.clone(),
            is_stdin: is_stdio(&self.path),
            included: Vec::new(),
            kept: Vec::new(),
        })
    }
}

impl ModelFile {
    /// Fails on an option about a file of rows, for a command that is given none.
    pub fn check_no_rows(&self) -> Result<(), Failure> {
        match self.sheet {
            Some(_) => {
                Err(Message::new("`--sheet` names a sheet of rows, and no rows are read").into())
            }
            None => Ok(()),
        }
    }

    /// Where no parameter has two values, they were most likely separated by something else.
    fn check_varies(&self) -> Result<(), Message> {
        let parameters = &self.model.parameters;
        if parameters.iter().any(|parameter| parameter.values.len() > 1) {
            return Ok(());
        }
        let spaced = parameters.iter().position(|parameter| parameter.values[0].name.contains(' '));
        let help = if self.source.is_translation() {
            "put `,` between the values"
        } else {
            "put `,` between the values, or name what is between them, as in `--separator space`"
        };
        let message = Message::new("nothing varies, as each parameter has only one value");
        Err(message.at(self.mark(&Place::Value(spaced.unwrap_or(0), 0))).help(help))
    }

    pub fn read_rows(&self, path: &Path) -> Result<RowsFile, Failure> {
        if self.is_stdin && is_stdio(path) {
            return Err(Message::new("the model and the rows cannot both be standard input").into());
        }
        self.rows_in(Contents::read(path, self.rows_encoding)?, self.sheet.as_deref())
    }

    pub fn rows_in(&self, contents: Contents, sheet: Option<&str>) -> Result<RowsFile, Failure> {
        let source = match contents {
            Contents::Workbook(book) => {
                let found = workbook::rows::find(&book, sheet, &self.model, &self.options)?;
                return RowsFile::new(found.source, found.table, Some((book, found.sheet)));
            }
            Contents::Text(source) | Contents::Xml(source) if sheet.is_some() => {
                return Err(format!(
                    "`--sheet` is for a workbook, and `{}` is not one",
                    source.name
                )
                .into());
            }
            Contents::Text(source) => source,
            Contents::Xml(source) => System::parse(&source)?.rows()?,
        };
        let table = format::read_rows(&source.text, &self.model, &self.options);
        RowsFile::new(source, table, None)
    }

    /// Asks for what fits of each row.
    pub fn include(&mut self, rows: &RowsFile) {
        self.kept = KeptRow::from_table(&rows.table, &self.model);
        for (kept, row) in self.kept.iter().zip(&rows.table.rows) {
            if let Some(required) = kept.required() {
                self.model.required.push(required);
                self.included.push(rows.source.mark(row.origin.clone()));
            }
        }
    }

    /// A diagnostic of the engine, placed in the files that its parts came from.
    pub fn message(&self, diagnostic: &Diagnostic) -> Message {
        Message::from(diagnostic).at(diagnostic.places.iter().filter_map(|p| self.mark(p)))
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
    fn new(
        source: Rc<Source>,
        table: Result<Table, Error>,
        sheet: Option<(Workbook, Rc<str>)>,
    ) -> Result<Self, Failure> {
        let mut table = table.map_err(|error| failure_in(&source, &error))?;
        if source.is_translation() {
            table.rows.iter_mut().for_each(|row| row.line = source.line_of(row.origin.start));
        }
        let rows = Self { source, table, sheet };
        let misfits = rows.table.rows.iter().flat_map(|row| &row.misfits);
        let headings = rows.table.extra_columns.iter().map(|column| &column.misfit);
        let headings = headings.filter(|_| !rows.table.missing_parameters.is_empty());
        for place in headings.chain(misfits).flat_map(|misfit| &misfit.places) {
            if let Place::Text(range) = place {
                workbook::check_saved(&rows.source, range.clone())?;
            }
        }
        Ok(rows)
    }

    /// Fails on a formula with no result beside a row, where it may be the verdict.
    pub fn check_saved_notes(&self) -> Result<(), Message> {
        self.table
            .rows
            .iter()
            .try_for_each(|row| workbook::check_saved(&self.source, row.origin.clone()))
    }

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
