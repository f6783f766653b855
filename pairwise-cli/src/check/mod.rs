//! `pairwise check`.

mod json;
mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use pairwise_core::Strength;

use crate::findings::Findings;
use crate::input::{ModelArguments, failure_in};
use crate::message::{self, Failure};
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
    let rows_file = file.read_rows(&arguments.rows)?;
    let rows = rows_file.table.whole_rows(&file.model).map_err(|error| {
        // A column that names no parameter is a note, unless it may be the misspelt missing one.
        if !rows_file.table.missing_parameters.is_empty() {
            message::warn(&rows_file.extra_columns());
        }
        failure_in(&rows_file.source, &error)
    })?;
    let findings = Findings::new(&file, &rows, Some(&rows_file), arguments.strength)?;
    arguments.report.write_checked(&findings)?;
    let printed = match arguments.format {
        Format::Text => text::render(&findings, if arguments.all { 10_000 } else { 25 }),
        Format::Json => json::render(&findings),
    };
    let code = if findings.is_complete() { 0 } else { FAULTY_ROWS };
    output::print(printed.as_bytes())?;
    Ok(ExitCode::from(code))
}
