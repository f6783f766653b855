//! `pairwise locate`.

mod columns;
mod functions;
mod junit;
mod recovered;
pub mod runs;
mod text;
pub mod transcript;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use encoding_rs::UTF_8;
use pairwise_core::Verdict;

use crate::input::{ModelArguments, ModelFile, Reading, RowsFile};
use crate::message::{Failure, Message, failure_in};
use crate::source::{is_stdio, read_bytes};
use crate::wording::printable;
use crate::{FAULTY_ROWS, output, xml};
use transcript::Transcript;

#[derive(Args)]
#[command(mut_group("Reading", |group| group.requires("model")))]
pub struct Arguments {
    /// The output of `cargo test` or `cargo nextest run`, JUnit XML, or with `--model`, files of rows
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Read TSV, CSV or Excel rows of this model, with a pass/fail column
    #[arg(long)]
    model: Option<PathBuf>,
    #[command(flatten)]
    verdicts: VerdictColumn,
    /// List every suspect
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    reading: Reading,
}

/// Where a file of rows has its verdicts, and in what words.
#[derive(Args)]
#[group(requires = "model", multiple = true)]
struct VerdictColumn {
    /// The heading of that column [default: the only one that holds verdicts]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// A word in that column that means "passed", such as `Y`; repeatable
    #[arg(long, value_name = "WORD")]
    pass: Vec<String>,
    /// A word that means "failed"; repeatable
    #[arg(long, value_name = "WORD")]
    fail: Vec<String>,
    /// A word that means "did not run"; repeatable
    #[arg(long, value_name = "WORD")]
    skip: Vec<String>,
}

impl VerdictColumn {
    fn read(&self, rows: &RowsFile) -> Result<Vec<Verdict>, Failure> {
        let lists = [
            (&self.pass, Verdict::Passed),
            (&self.fail, Verdict::Failed),
            (&self.skip, Verdict::NotRun),
        ];
        let words = lists
            .iter()
            .flat_map(|&(list, verdict)| list.iter().map(move |word| (&**word, verdict)));
        rows.table.verdicts_with(self.column.as_deref(), &Vec::from_iter(words)).map_err(|error| {
            let help = "name your own words, as in `--pass Y --fail N --skip later`, and the column \
                        with `--column`";
            Failure(failure_in(&rows.source, &error).0.into_iter().map(|m| m.help(help)).collect())
        })
    }
}

pub struct Conclusion {
    paragraphs: Vec<String>,
    pub has_failed: bool,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Failure> {
    let Arguments { files, model, verdicts, all, reading } = arguments;
    if files.iter().any(|path| is_stdio(path)) && io::stdin().is_terminal() {
        let help = "run `cargo test 2>&1 | pairwise locate`, or name a file";
        return Err(Message::new("there is no input").help(help).into());
    }
    let conclusion = match model {
        Some(path) => in_rows(&ModelArguments { path, reading }.read()?, &files, &verdicts, all)?,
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
        let cannot = |error: String| format!("cannot read `{}`: {error}", path.display());
        // Tests print any bytes they like, so malformed text is no error here.
        let bytes = read_bytes(path).map_err(|error| cannot(error.to_string()))?;
        read_run(&UTF_8.decode(&bytes).0, &mut transcript).map_err(cannot)?;
    }
    Ok(transcript)
}

/// Adds the output of a runner, or a JUnit report.
pub fn read_run(text: &str, transcript: &mut Transcript) -> Result<(), String> {
    if !xml::is_xml(text, &junit::ROOTS) {
        transcript.read(text);
        return Ok(());
    }
    // Libtest writes a document for each binary, one after another.
    let mut rest = text;
    while xml::is_xml(rest, &junit::ROOTS) {
        let root = xml::parse(rest).map_err(|fault| {
            format!(
                "it is not JUnit XML from byte {}: {}",
                text.len() - rest.len() + fault.offset,
                fault.reason
            )
        })?;
        junit::read(&root, transcript);
        rest = &rest[root.end..];
    }
    Ok(())
}

fn in_rows(
    file: &ModelFile,
    paths: &[PathBuf],
    column: &VerdictColumn,
    lists_all: bool,
) -> Result<Conclusion, Failure> {
    let (mut rows, mut verdicts) = (Vec::new(), Vec::new());
    for path in paths {
        let mut read = file.read_rows(path)?;
        read.table.drop_notes();
        read.check_saved_notes()?;
        let failure = |error| failure_in(&read.source, &error);
        rows.extend(read.table.whole_rows(&file.model).map_err(failure)?);
        verdicts.extend(column.read(&read)?);
    }
    let diagnosis = pairwise_core::locate(&file.model, &rows, &verdicts);
    let diagnosis = diagnosis.map_err(|error| file.failure(&error))?;
    let failed = diagnosis.failing.len();
    let ran = failed + diagnosis.passing.len() + diagnosis.flaky.len();
    if ran == 0 {
        return Err(Message::new("no row has passed or failed").into());
    }
    let lines = text::lines(&file.model, &diagnosis, lists_all, &|_| false);
    let mut paragraphs = vec![paragraph(&text::failed_share(failed, ran), lines)];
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
