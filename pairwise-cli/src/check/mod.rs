//! `pairwise check`.

mod json;
mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use pairwise_core::{Combination, Error, Feasibility, Model, Parameter, Row, Strength};

use crate::findings::Findings;
use crate::input::{ModelArguments, ModelFile, RowsFile};
use crate::message::{self, Failure, failure_in};
use crate::{FAULTY_ROWS, output, report, suspects};

#[derive(Args)]
pub struct Arguments {
    /// How many parameters each combination spans: 1 to 6, or `all`
    #[arg(short = 't', long, value_name = "N", default_value = "2")]
    strength: Strength,
    /// The form of the findings
    #[arg(short, long, default_value = "text")]
    format: Format,
    /// List up to 10,000 of each kind of finding, and not just the first 25
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    report: report::Arguments,
    #[command(flatten)]
    model: ModelArguments,
    /// A TSV, CSV or Excel file of rows under a header, or `-` for standard input
    #[arg(value_name = "ROWS")]
    rows: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    arguments.report.check_writable(&[&arguments.model.path, &arguments.rows])?;
    let file = arguments.model.read()?;
    suspects::warn(&file);
    let mut rows_file = file.read_rows(&arguments.rows)?;
    rows_file.table.drop_notes();
    let written = rows_file.table.starred_rows(&file.model).map_err(|error| {
        // A column that names no parameter is a note, unless it may be the misspelt missing one.
        if !rows_file.table.missing_parameters.is_empty() {
            message::warn(&rows_file.extra_columns());
        }
        failure_in(&rows_file.source, &error)
    })?;
    let (rows, open) = fill_in(&file.model, &written).map_err(|error| file.failure(&error))?;
    let findings = Findings::new(&file, &rows, &open, Some(&rows_file), arguments.strength)?;
    arguments.report.write_checked(&findings)?;
    let most = if arguments.all { 10_000 } else { 25 };
    output::stream(None, &|out| match arguments.format {
        Format::Text => out.write_all(text::render(&findings, most).as_bytes()),
        Format::Json => json::write(&findings, out),
    })?;
    Ok(ExitCode::from(if findings.is_complete() { 0 } else { FAULTY_ROWS }))
}

/// Whether some rows have `*` cells, and are valid and complete without filling them in.
pub fn accepts_with_stars(file: &ModelFile, rows_file: &RowsFile, strength: Strength) -> bool {
    let filled =
        rows_file.table.starred_rows(&file.model).and_then(|rows| fill_in(&file.model, &rows));
    filled.is_ok_and(|(rows, open)| {
        open.iter().any(|open| !open.is_empty())
            && Findings::new(file, &rows, &open, Some(rows_file), strength)
                .is_ok_and(|findings| findings.is_complete())
    })
}

/// Whole rows, and for each the parameters that were `*`. Those take values that keep the row valid
/// if any do, so a row breaks a rule only if it must.
fn fill_in(model: &Model, written: &[Combination]) -> Result<(Vec<Row>, Vec<Vec<usize>>), Error> {
    let first_valid =
        |parameter: &Parameter| parameter.values.iter().position(|value| !value.is_invalid);
    let defaults: Row =
        model.parameters.iter().map(|parameter| first_valid(parameter).unwrap_or(0)).collect();
    let has_stars = written.iter().any(|cells| cells.len() < defaults.len());
    let mut feasibility = has_stars.then(|| Feasibility::new(model)).transpose()?;
    let fill = |cells: &Combination| {
        let (mut row, mut is_open) = (defaults.clone(), vec![true; defaults.len()]);
        cells.iter().for_each(|&(p, value)| (row[p], is_open[p]) = (value, false));
        let open: Vec<usize> = (0..row.len()).filter(|&p| is_open[p]).collect();
        if let Some(feasibility) = feasibility.as_mut().filter(|_| !open.is_empty()) {
            row = feasibility.nearest(&row, cells)?.unwrap_or(row);
        }
        Ok((row, open))
    };
    written.iter().map(fill).collect()
}
