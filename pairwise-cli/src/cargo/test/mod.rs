//! `cargo pairwise test`.
//!
//! The tests first run as they would without it. After a failure it builds them with a variable set,
//! under which each function has a test that describes it, and tests for any extra rows asked for.

mod function;
mod only;
mod search;
mod verdicts;

use std::io::{self, IsTerminal};
use std::process::{Command, ExitCode, Output};
use std::time::{Duration, Instant};

use clap::Args;
use pairwise_core::internal::description::{DESCRIBE, ONLY};

use super::cargo;
use super::foreground::{self, Shown};
use super::words::{Filters, build_flags, has_any, split_at_dashes};
use crate::children::{Children, exit_code};
use crate::message::{self, Failure, Message};
use crate::output;
use crate::signals::interruption;
use crate::wording::printable;
use function::Function;
use only::{Only, Selection};
use search::Investigation;
use verdicts::Verdicts;

/// An extra run fails if it takes longer than this, and than twice the whole of the first run.
const PATIENCE: Duration = Duration::from_secs(60);
/// A request for no extra rows. An empty variable would count as unset.
const NO_ROWS: &str = "-";

#[derive(Args)]
pub struct Arguments {
    /// Run the tests with `cargo nextest run`
    #[arg(long)]
    nextest: bool,
    /// Run only the rows that hold a value; repeat it for more
    #[arg(long, value_name = "PARAMETER=VALUE", value_parser = only::parse)]
    only: Vec<Only>,
    /// The most runs to spend on finding causes, for each function
    #[arg(long, value_name = "N", default_value_t = 200)]
    max_extra_runs: usize,
    /// Any arguments of `cargo test`, or of `cargo nextest run`
    #[arg(last = true, value_name = "ARGUMENTS")]
    words: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let mut functions = None;
    let command = if arguments.only.is_empty() {
        arguments.command(&arguments.words)
    } else {
        arguments.command_for_values(functions.insert(arguments.describe()?))?
    };
    let start = Instant::now();
    let ran = foreground::run(command, Shown::All)?;
    let verdicts = Verdicts::read(&ran, arguments);
    let mut reports = verdicts.reports.clone();
    let mut code = exit_code(ran.status);
    if code != 0 && verdicts.may_concern_rows {
        let children = &Children::new(1, Some(PATIENCE.max(2 * start.elapsed())));
        let investigation = Investigation { arguments, verdicts: &verdicts, children };
        let functions = functions.map_or_else(|| arguments.describe(), Ok);
        let outcome = functions.and_then(|functions| investigation.run(&functions, &mut reports));
        match (interruption(), outcome) {
            (Some(interruption), _) => {
                reports.push("interrupted".to_owned());
                code = interruption;
            }
            // The tests did fail, and that is what the exit code must say.
            (None, Err(failure)) => message::warn(&failure.0),
            (None, Ok(())) => {}
        }
    }
    if code != 0 {
        let text: String = reports.iter().flat_map(|report| ["\n", report, "\n"]).collect();
        output::print(printable(&text).as_bytes())?;
    }
    Ok(ExitCode::from(code))
}

impl Arguments {
    /// The user's command, which goes on after a failure unless they said otherwise.
    fn command(&self, words: &[String]) -> Command {
        let mut command = cargo();
        command.args(if self.nextest { &["nextest", "run"][..] } else { &["test"] });
        let stopping = ["--fail-fast", "--ff", "--max-fail", "--nff", "--no-fail-fast", "--no-run"];
        if !has_any(split_at_dashes(words).0, &stopping) {
            command.arg("--no-fail-fast");
        }
        if io::stderr().is_terminal()
            && ["CARGO_TERM_COLOR", "NO_COLOR"].iter().all(|name| std::env::var_os(name).is_none())
        {
            command.env("CARGO_TERM_COLOR", "always");
        }
        command.args(words);
        command
    }

    /// The same for the rows that `--only` and the user's filters both choose.
    fn command_for_values(&self, functions: &[Function]) -> Result<Command, Failure> {
        let Selection { mut tests, request } = only::select(&self.only, functions)?;
        let filters = Filters::of(&self.words);
        tests.retain(|test| self.nextest || filters.select(test));
        if tests.is_empty() {
            return Err(
                Message::new("no row that the filters choose holds all those values").into()
            );
        }
        let words = if self.nextest {
            // Nextest runs what any filterset chooses, among what any name does.
            if has_any(&self.words, &["-E", "--filterset", "--filter-expr"]) {
                return Err(
                    Message::new("`--only` cannot narrow a filterset; filter by name").into()
                );
            }
            let sets = tests.iter().map(|test| format!("-Etest(={test})"));
            sets.chain(self.words.iter().cloned()).collect()
        } else {
            let mut words = filters.rest;
            for word in ["--", "--exact"] {
                words.extend((!words.iter().any(|own| own == word)).then(|| word.to_owned()));
            }
            words.extend(tests);
            words
        };
        let mut command = self.command(&words);
        command.envs([(DESCRIBE, NO_ROWS), (ONLY, &request)]);
        Ok(command)
    }

    fn describe(&self) -> Result<Vec<Function>, Failure> {
        // A binary with a harness of its own may refuse the filter, which is no matter.
        let flags =
            ["--no-fail-fast", "--message-format=json-render-diagnostics", "--", "::_describe"];
        let output = self.build(NO_ROWS, &flags)?;
        let functions = Function::all_in(&output.stdout)?;
        if functions.is_empty() { check_build(&output).map(|()| functions) } else { Ok(functions) }
    }

    fn rebuild(&self, request: &str) -> Result<(), Failure> {
        check_build(&self.build(request, &["--no-run"])?)
    }

    fn build(&self, request: &str, flags: &[&str]) -> Result<Output, Failure> {
        let mut command = cargo();
        command.arg("test").args(build_flags(&self.words, self.nextest)).args(flags);
        command.env(DESCRIBE, request);
        foreground::run(command, Shown::Nothing)
    }
}

fn check_build(output: &Output) -> Result<(), Failure> {
    if output.status.success() {
        return Ok(());
    }
    message::say(String::from_utf8_lossy(&output.stderr).trim_end());
    Err(Message::new("cannot build the tests").into())
}
