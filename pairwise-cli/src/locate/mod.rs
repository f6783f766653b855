//! `pairwise locate`.

mod functions;
mod runs;
mod text;
mod transcript;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use encoding_rs::UTF_8;

use crate::input::{ModelArguments, ModelFile, Reading, failure_in};
use crate::message::{Failure, Message};
use crate::source::{is_stdio, read_bytes};
use crate::wording::printable;
use crate::{FAULTY_ROWS, output};
use transcript::Transcript;

#[derive(Args)]
#[command(mut_group("Reading", |group| group.requires("model")))]
pub struct Arguments {
    /// The output of `cargo test` or `cargo nextest run`, or with `--model`, files of rows
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Read TSV or CSV rows of this PICT or ACTS model, with a pass/fail column
    #[arg(long)]
    model: Option<PathBuf>,
    /// The heading of that column [default: the only one that says `pass` and `fail`]
    #[arg(long, value_name = "NAME", requires = "model")]
    column: Option<String>,
    /// List every suspect
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    reading: Reading,
}

struct Conclusion {
    paragraphs: Vec<String>,
    has_failed: bool,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Failure> {
    let Arguments { files, model, column, all, reading } = arguments;
    if files.iter().any(|path| is_stdio(path)) && io::stdin().is_terminal() {
        let help = "run `cargo test 2>&1 | pairwise locate`, or name a file";
        return Err(Message::new("there is no input").help(help).into());
    }
    let conclusion = match model {
        Some(path) => {
            in_rows(&ModelArguments { path, reading }.read()?, &files, column.as_deref(), all)?
        }
        None => runs::conclude(&read_runs(&files)?, all)?,
    };
    // At the end of a pipe, this is the exit code that a script sees for the tests.
    let code = if conclusion.has_failed { FAULTY_ROWS } else { 0 };
    let printed = printable(&(conclusion.paragraphs.join("\n\n") + "\n"));
    output::print(printed.as_bytes())?;
    Ok(ExitCode::from(code))
}

fn read_runs(paths: &[PathBuf]) -> Result<Transcript, Failure> {
    let mut transcript = Transcript::default();
    for path in paths {
        let cannot = |error| format!("cannot read `{}`: {error}", path.display());
        // Tests print any bytes they like, so malformed text is no error here.
        transcript.read(&UTF_8.decode(&read_bytes(path).map_err(cannot)?).0);
    }
    Ok(transcript)
}

fn in_rows(
    file: &ModelFile,
    paths: &[PathBuf],
    column: Option<&str>,
    lists_all: bool,
) -> Result<Conclusion, Failure> {
    let (mut rows, mut verdicts) = (Vec::new(), Vec::new());
    for path in paths {
        let read = file.read_rows(path)?;
        let failure = |error| failure_in(&read.source, &error);
        rows.extend(read.table.whole_rows(&file.model).map_err(failure)?);
        verdicts.extend(read.table.verdicts(column).map_err(failure)?);
    }
    let diagnosis = pairwise_core::locate(&file.model, &rows, &verdicts);
    let diagnosis = diagnosis.map_err(|error| file.failure(&error))?;
    let failed = diagnosis.failing.len();
    let ran = failed + diagnosis.passing.len() + diagnosis.flaky.len();
    if ran == 0 {
        return Err(Message::new("no row has passed or failed").into());
    }
    let lines = text::lines(&file.model, &diagnosis, lists_all);
    let mut paragraphs = vec![paragraph(&text::tally(failed, ran), lines)];
    if text::is_ambiguous(&diagnosis) {
        paragraphs.push(format!(
            "help: more rows narrow the suspects; run those of `pairwise generate MODEL -t {}`, or \
             of another `--seed`, and give all the files together",
            text::telling_strength(&diagnosis)
        ));
    }
    Ok(Conclusion { paragraphs, has_failed: failed > 0 })
}

fn paragraph(heading: &str, lines: Vec<String>) -> String {
    [heading.to_owned()].into_iter().chain(lines).collect::<Vec<_>>().join("\n  ")
}
