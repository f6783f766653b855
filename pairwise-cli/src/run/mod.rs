//! `pairwise run`.

mod template;

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use pairwise_core::format::{spell_rows, write_table};
use pairwise_core::internal::format::include_statement;
use pairwise_core::{ConfirmedCause, Isolation, Outcome, Row, Suite};

use crate::children::{Children, Ending, shell_line};
use crate::encoding::BYTE_ORDER_MARK;
use crate::formats::Format;
use crate::generate::seconds;
use crate::input::{ModelArguments, ModelFile};
use crate::message::{self, Failure, Message};
use crate::output::{Destination, Subject};
use crate::signals::interruption;
use crate::source::is_stdio;
use crate::spellings::Spellings;
use crate::wording::{count, printable};
use crate::{budget, coverage, output, suspects, symptom, workbook};
use template::Template;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    coverage: coverage::Arguments,
    #[command(flatten)]
    budget: budget::Arguments,
    /// How many rows run at once
    #[arg(short, long, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// End a row that runs for longer, and count it as failed
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The most runs to spend on finding causes
    #[arg(long, value_name = "N", default_value_t = 100)]
    max_extra_runs: usize,
    /// Write each run and its verdict to a TSV, CSV or Excel file, which `pairwise locate` reads
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArguments,
    /// The program and its arguments, with `{Name}` where a parameter's value goes
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let destination = arguments.destination()?;
    let file = arguments.model.read()?;
    let open =
        |(path, format)| Destination::replacing(path, Subject::Runs, &file).map(|to| (to, format));
    let destination = destination.map(open).transpose()?;
    suspects::warn(&file);
    let template = Template::new(&arguments.command, &file)?;
    let options = arguments.budget.limit(arguments.coverage.options());
    let mut suite = crate::progress::generate(&file.model, &options)
        .map_err(|e| budget::failure(&file, &options, &e))?;
    suite.put_best_first(&file.model);
    message::warn(&Vec::from_iter(suite.notices.iter().map(|notice| file.message(notice))));
    message::say(&suite.summary(&file.model));

    let children = Children::new(arguments.jobs.get(), arguments.timeout);
    let spellings = Spellings::of(&file.model);
    let turns = suite.alias_turns(&file.model);
    let rows = suite
        .rows
        .drain(..)
        .zip(turns)
        .map(|(row, turns)| spellings.join(&Vec::from_iter(row.into_iter().zip(turns))))
        .collect();
    let mut runs =
        Runs { file: &file, blank: suite, spellings: &spellings, template, log: Vec::new() };
    let report = runs.run_all(rows, arguments, &children);
    // With no verdict at all, an earlier file of results stays as it was.
    let destination = destination.filter(|_| runs.has_any_verdict());
    let saved = destination.map_or(Ok(()), |(destination, format)| {
        let table = runs.table(format)?;
        destination.write(&|out| out.write_all(&table))
    });
    // Neither the file nor the report is lost for want of the other.
    let printed = report.and_then(|report| output::print(printable(&(report + "\n")).as_bytes()));
    saved.and(printed)?;
    let first_failure = runs.log.iter().find_map(|run| run.code.filter(|&code| code != 0));
    let code = interruption().or(first_failure).unwrap_or(0);
    Ok(ExitCode::from(code))
}

impl Arguments {
    fn destination(&self) -> Result<Option<(&Path, Format)>, Failure> {
        let Some(path) = &self.output else { return Ok(None) };
        let is_table = |format: &Format| format.layout().is_some() || *format == Format::Xlsx;
        let format = Format::of_extension(path).ok().map(|named| named.unwrap_or(Format::Tsv));
        let Some(format) = format.filter(|format| is_table(format) && !is_stdio(path)) else {
            let message = Message::new("`-o` takes the name of a TSV, CSV or Excel file");
            return Err(message.help("end the name in `.tsv`, `.csv` or `.xlsx`").into());
        };
        output::check_writable(path, &[&self.model.path])?;
        Ok(Some((path, format)))
    }
}

/// The suite's runs, and then the search's.
struct Runs<'a> {
    file: &'a ModelFile,
    /// A suite without rows, in which to spell one.
    blank: Suite,
    spellings: &'a Spellings,
    template: Template,
    log: Vec<Run>,
}

struct Run {
    /// A row of the model with [`Spellings`].
    row: Row,
    /// Its exit code, once it has one.
    code: Option<u8>,
}

impl<'a> Runs<'a> {
    /// Returns the report.
    fn run_all(
        &mut self,
        mut rows: Vec<Row>,
        arguments: &Arguments,
        children: &Children,
    ) -> Result<String, Failure> {
        let model = &self.file.model;
        let mut isolation = Isolation::new(&self.spellings.model, arguments.max_extra_runs);
        let all = rows.len();
        rows.retain(|row| model.outcome(row) != Some(Outcome::Ignored));
        let (total, ignored) = (rows.len(), all - rows.len());
        if total == 0 {
            return Err(Message::new("every row is ignored, so nothing would run").into());
        }
        let bar =
            ProgressBar::new(total as u64).with_style(style("{bar:30} {pos}/{len} {elapsed}"));
        while !rows.is_empty() {
            let outcome = self.run_round(rows, children, &bar, &mut isolation);
            outcome.inspect_err(|_| bar.finish_and_clear())?;
            if interruption().is_some() {
                break;
            }
            rows = isolation.probes(arguments.jobs.get());
            bar.set_style(style("{spinner} finding the cause: {msg} {elapsed}"));
            bar.set_message(count(self.log.len() - total + rows.len(), "more run"));
        }
        bar.finish_and_clear();

        let (findings, name) = (isolation.findings(), &self.file.source.name);
        let mut report = match findings.failed {
            0 => format!("{name}: {} passed", count(findings.rows, "row")),
            _ => findings.report(&self.spellings.labels, name, "row", &|cause| {
                let line = format!("to reproduce:  {}", shell_line(&self.command(&cause.row)));
                Some(
                    self.include(cause)
                        .map_or(line.clone(), |include| format!("{include}\n{line}")),
                )
            }),
        };
        if ignored > 0 {
            report += &format!("\n  {} ignored", count(ignored, "row"));
        }
        if interruption().is_some() {
            report += &match total - findings.rows {
                0 => "\n  interrupted".to_owned(),
                left => format!("\n  interrupted, with {} not run", count(left, "row")),
            };
        }
        Ok(report)
    }

    /// The line that tells how to keep a cause in the model's rows, if the file can say that.
    fn include(&self, cause: &ConfirmedCause) -> Option<String> {
        let parameters = cause.combination.iter().map(|cell| self.spellings.parameter(cell.0));
        let cells = Vec::from_iter(parameters.map(|p| (p, cause.row[p])));
        let statement = include_statement(&self.file.source.text, &self.file.model, &cells)?;
        Some(format!("to keep testing it:  {statement}"))
    }

    fn run_round(
        &mut self,
        rows: Vec<Row>,
        children: &Children,
        bar: &ProgressBar,
        isolation: &mut Isolation<'_>,
    ) -> Result<(), Failure> {
        let is_suite = self.log.is_empty();
        let mut results = vec![None; rows.len()];
        let outcome = children.run(rows.iter().map(|row| self.command(row)), |index, ending| {
            results[index] = Some((ending.code(), symptom::of_command(&ending)));
            bar.inc(1);
            if is_suite && !ending.has_passed() {
                bar.suspend(|| self.show_failure(&rows[index], &ending));
            }
        });
        // In the rows' order, so that the search does not depend on which job ended first.
        for (row, result) in rows.into_iter().zip(results) {
            let (code, result) = result.unzip();
            result.into_iter().for_each(|result| isolation.record_result(&row, result));
            self.log.push(Run { row, code });
        }
        outcome
    }

    fn show_failure(&self, row: &Row, ending: &Ending) {
        let cells = self.file.model.parameters.iter().zip(self.values(row, None));
        let cells: Vec<_> =
            cells.map(|(parameter, value)| format!("{} = {value}", parameter.name)).collect();
        let heading = printable(&format!("failed: {} ({})", cells.join(", "), ending.reason()));
        message::say(format!("{heading}\n{}", ending.output).trim_end());
    }

    fn command(&self, row: &Row) -> Command {
        let model = &self.file.model;
        let is_invalid =
            model.is_invalid().holds(row) || model.outcome(row) == Some(Outcome::Rejected);
        let mut command = self.template.command(&self.values(row, None));
        if is_invalid {
            command.env(INVALID, "1");
        } else {
            command.env_remove(INVALID);
        }
        command
    }

    /// A row's cells as `pairwise generate` would write them.
    fn values(&self, joined: &Row, invalid_prefix: Option<char>) -> Vec<Cow<'a, str>> {
        let (row, turns): (Row, Vec<usize>) = self.spellings.split(joined).into_iter().unzip();
        let mut suite = self.blank.clone();
        suite.rows.push(row.clone());
        let mut cells = spell_rows(&self.file.model, &suite, invalid_prefix).remove(1);
        for (parameter, turn) in turns.into_iter().enumerate().filter(|&(_, turn)| turn > 0) {
            let value = &self.file.model.parameters[parameter].values[row[parameter]];
            if let Some(mark) = cells[parameter].strip_suffix(&value.name) {
                cells[parameter] = format!("{mark}{}", value.aliases[turn - 1]).into();
            }
        }
        cells
    }

    fn has_any_verdict(&self) -> bool {
        self.log.iter().any(|run| run.code.is_some())
    }

    fn table(&self, format: Format) -> Result<Vec<u8>, Failure> {
        let mut header =
            Vec::from_iter(self.file.model.parameters.iter().map(|p| Cow::from(&p.name)));
        let mut heading = "Verdict".to_owned();
        while header.iter().any(|name| name.eq_ignore_ascii_case(&heading)) {
            heading.insert_str(0, "Run ");
        }
        header.push(heading.into());
        let lines = self.log.iter().map(|run| {
            let mut cells = self.values(&run.row, Some(self.file.options.invalid_prefix));
            cells.push(
                run.code.map_or("not run", |code| if code == 0 { "pass" } else { "fail" }).into(),
            );
            cells
        });
        let table = Vec::from_iter([header].into_iter().chain(lines));
        let Some(layout) = format.layout() else {
            let bytes = workbook::write::rows(table.into_iter());
            return Ok(bytes.map_err(|error| format!("cannot make a workbook: {error}"))?);
        };
        let needs_mark =
            format.needs_mark(&Vec::from_iter(table.iter().flatten().map(AsRef::as_ref)));
        let mark = if needs_mark { BYTE_ORDER_MARK } else { "" };
        Ok([mark, &write_table(&table, layout)].concat().into_bytes())
    }
}

/// Set for a row that the code under test must reject.
const INVALID: &str = "PAIRWISE_INVALID";

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}
