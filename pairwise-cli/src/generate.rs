//! `pairwise generate`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, ValueEnum};
use pairwise_core::internal::OptionKind;
use pairwise_core::{Effort, Options, Strategy};

use crate::formats::Format;
use crate::include::{self, DROP_MISFITS, Rewrite};
use crate::input::{ModelArguments, ModelFile};
use crate::message::{self, Failure, Message};
use crate::output::{Destination, Subject};
use crate::source::is_stdio;
use crate::{FAULTY_ROWS, budget, coverage, output, progress, report, search, suspects};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    coverage: coverage::Arguments,
    #[command(flatten)]
    budget: budget::Arguments,
    /// How much work goes into removing rows [default: normal]
    #[arg(long)]
    effort: Option<EffortName>,
    /// Keep removing rows on all cores for this long; Ctrl-C writes the best suite so far
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "round")]
    time_limit: Option<Duration>,
    /// How rows are chosen
    #[arg(long, default_value = "covering")]
    strategy: StrategyName,
    /// Keep the whole or partial rows of a TSV, CSV or Excel file, and add only what is missing
    #[arg(long, value_name = "ROWS")]
    include: Option<PathBuf>,
    /// Succeed even if included rows or cells no longer fit the model
    #[arg(long)]
    drop_misfits: bool,
    /// The form of the rows [default: as the output's extension, or else plain]
    #[arg(short, long)]
    format: Option<Format>,
    /// Write the rows to a file, all or nothing, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    report: report::Arguments,
    #[command(flatten)]
    model: ModelArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum EffortName {
    Fast,
    Normal,
    High,
}

#[derive(Clone, Copy, ValueEnum)]
enum StrategyName {
    /// The fewest rows that hold every feasible combination
    Covering,
    /// A base row and each single change from it
    #[value(alias = "base_choice")]
    BaseChoice,
    /// An orthogonal array, which holds each combination equally often
    Orthogonal,
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("write a number of seconds above 0")
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let options = arguments.options()?;
    let format = arguments.format()?;
    if let Some(path) = arguments.output() {
        output::check_writable(path, &[&arguments.model.path])?;
    }
    let others = [Some(&*arguments.model.path), arguments.include.as_deref(), arguments.output()];
    arguments.report.check_writable(&Vec::from_iter(others.into_iter().flatten()))?;
    let mut file = arguments.model.read()?;
    if arguments.include.is_none() {
        file.check_no_rows()?;
    }
    let destination = arguments.destination(&file)?;
    suspects::warn(&file);
    let rows = arguments.include.as_ref().map(|path| file.read_rows(path)).transpose()?;
    rows.iter().for_each(|rows| file.include(rows));

    let suite = match arguments.time_limit {
        Some(limit) => search::generate_for(&file.model, &options, limit),
        None => progress::generate(&file.model, &options),
    };
    let mut suite = suite.map_err(|error| budget::failure(&file, &options, &error))?;
    suite.put_best_first(&file.model);

    let rewrite = rows.as_ref().filter(|_| arguments.is_rewrite());
    let rewrite =
        rewrite.map(|rows| Rewrite { rows, format, drops_misfits: arguments.drop_misfits });
    let has_misfits = include::warn(&file, rows.as_ref(), &suite, rewrite.is_some());
    if let Some((rewrite, destination)) = rewrite.zip(destination.as_ref()) {
        rewrite.write(destination, &file, &mut suite)?;
    } else {
        pairwise_core::internal::format::keep(&mut suite, &file.kept);
        if options.round.is_some() && Some(suite.rows.len()) > options.rows {
            let message = Message::new("a round has no room for one row under several aliases");
            return Err(message.help("include each row once").into());
        }
        output::stream(destination.as_ref(), &|out| format.write(&file, &suite, out))?;
    }
    arguments.report.write_generated(&file, &suite)?;
    message::say(&suite.summary(&file.model));
    if has_misfits && !arguments.drop_misfits {
        let message = Message::new(match options.round {
            Some(_) => "the round lacks what did not fit the model",
            None => "the suite is complete, but lacks what did not fit the model",
        });
        Failure::from(message.help(DROP_MISFITS)).show();
        return Ok(ExitCode::from(FAULTY_ROWS));
    }
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    fn options(&self) -> Result<Options, Failure> {
        let effort = match self.effort {
            Some(EffortName::Fast) => Effort::Fast,
            Some(EffortName::Normal) | None => Effort::Normal,
            Some(EffortName::High) => Effort::High,
        };
        let (strategy, name) = match self.strategy {
            StrategyName::Covering => (Strategy::Covering, "covering"),
            StrategyName::BaseChoice => (Strategy::BaseChoice, "base-choice"),
            StrategyName::Orthogonal => (Strategy::Orthogonal, "orthogonal"),
        };
        let given = [
            self.time_limit.map(|_| ("--time-limit", OptionKind::TimeLimit)),
            self.budget.rows.map(|_| ("--rows", OptionKind::Rows)),
            self.effort.map(|_| ("--effort", OptionKind::Effort)),
            self.coverage.strength.map(|_| ("--strength", OptionKind::Strength)),
        ];
        if let Some((flag, _)) =
            given.into_iter().flatten().find(|&(_, c)| c.is_ignored_by(strategy))
        {
            return Err(format!("`{flag}` does nothing with `--strategy {name}`").into());
        }
        if self.budget.round.is_some() && self.is_rewrite() {
            let message = Message::new("a round would add its rows to those of every later round");
            return Err(message.help("give `-o` another file than `--include`").into());
        }
        Ok(self.budget.limit(self.coverage.options().with_effort(effort).with_strategy(strategy)))
    }

    fn output(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !is_stdio(path))
    }

    fn format(&self) -> Result<Format, Failure> {
        let format = match (self.format, self.output()) {
            // Its macros are copied with the rest.
            (None, Some(path))
                if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("xlsm"))
                    && self.is_rewrite() =>
            {
                Some(Format::Xlsx)
            }
            (None, Some(path)) => Format::of_extension(path)?,
            (format, _) => format,
        };
        if format == Some(Format::Xlsx) && self.output().is_none() && io::stdout().is_terminal() {
            return Err(Message::new("a workbook is not text; name a file with `-o`").into());
        }
        Ok(format.unwrap_or(Format::Plain))
    }

    fn is_rewrite(&self) -> bool {
        self.output()
            .zip(self.include.as_ref())
            .is_some_and(|(path, include)| output::is_same_file(path, include))
    }

    fn destination(&self, file: &ModelFile) -> Result<Option<Destination<'_>>, Failure> {
        let open = |path| match self.is_rewrite() {
            true => Destination::revising(path),
            false => Destination::replacing(path, Subject::Rows, file),
        };
        self.output().map(open).transpose()
    }
}
