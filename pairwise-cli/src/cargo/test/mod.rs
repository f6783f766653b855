//! `cargo pairwise test`.
//!
//! The tests first run as they would without it, and those that hold many rows report each one in a
//! journal. After any other row fails, it builds the tests with a variable set, under which each
//! function has a test that describes it, and tests for any extra rows asked for.

mod function;
mod only;
mod search;
mod verdicts;

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use clap::Args;
use pairwise_core::internal::exchange::{
    DESCRIBE, Entry, ORDER, Only, Order, Probes, TIMEOUT, Wire,
};

use super::cargo;
use super::foreground::{self, Shown};
use super::journal::Journal;
use super::targets::{LISTING_FLAGS, Targets};
use super::words::{Filters, build_flags, has_any, split_at_dashes};
use crate::children::{Children, exit_code};
use crate::generate::seconds;
use crate::message::{self, Failure, Message};
use crate::output;
use crate::signals::interruption;
use crate::wording::printable;
use function::Function;
use search::Investigation;
use verdicts::Verdicts;

/// The exit code of `cargo test` when a test fails.
const TESTS_FAILED: u8 = 101;

#[derive(Args)]
pub struct Arguments {
    /// Run the tests with `cargo nextest run`
    #[arg(long)]
    nextest: bool,
    /// Run only the rows that hold a value; repeat it for more
    #[arg(long, value_name = "PARAMETER=VALUE", value_parser = only::parse)]
    only: Vec<Only>,
    /// End a row of a function with `in` or `where` that runs for longer, and count it as failed
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "60")]
    timeout: Duration,
    /// The most runs to spend on finding causes, for each function
    #[arg(long, value_name = "N", default_value_t = 200)]
    max_extra_runs: usize,
    /// Any arguments of `cargo test`, or of `cargo nextest run`
    #[arg(last = true, value_name = "ARGUMENTS")]
    words: Vec<String>,
}

/// A build in which each function has described itself.
struct Described {
    entries: Vec<Entry>,
    targets: Targets,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Failure> {
    let (journal, mut described) = (Journal::new()?, None);
    let commands = if arguments.only.is_empty() {
        vec![arguments.command(&arguments.words)]
    } else {
        arguments.commands_for_values(described.insert(arguments.describe()?))?
    };
    let start = Instant::now();
    let ran = foreground::run_all(commands.into_iter().map(|c| journal.attach(c)), Shown::All)?;
    let verdicts = Verdicts::read(&ran, arguments);
    let (mut code, mut reports) = (exit_code(ran.status), Vec::new());
    if code == 0 {
        // A test can catch an `exit(0)` only on its own thread.
        let functions = Function::all_in(&journal.read().unwrap_or_default());
        for function in functions.iter().filter(|function| function.shared.are_unfinished()) {
            reports.push(format!(
                "{}: the process exited before all its rows had run",
                function.title
            ));
            code = TESTS_FAILED;
        }
    }
    if code != 0 {
        // The first run put no limit on a test, so each may take as long again.
        let tests = &Children::new(1, Some(arguments.timeout.max(2 * start.elapsed())));
        let rows = &Children::new(1, Some(arguments.timeout));
        let investigation = Investigation { arguments, verdicts: &verdicts, tests, rows };
        let functions = arguments.functions(&journal, described, &verdicts);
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
        self.limit_rows(&mut command);
        command
    }

    /// Makes a test that rows share end its process if one of them hangs.
    fn limit_rows(&self, command: &mut Command) {
        command.env(TIMEOUT, self.timeout.as_secs_f64().to_string());
    }

    /// The same for the rows that `--only` and the user's filters both choose.
    fn commands_for_values(&self, described: &Described) -> Result<Vec<Command>, Failure> {
        let mut tests = only::select(&self.only, &Function::all_in(&described.entries))?;
        let filters = Filters::of(&self.words);
        tests.retain(|test| self.nextest || filters.select(test));
        if tests.is_empty() {
            return Err(
                Message::new("no row that the filters choose holds all those values").into()
            );
        }
        let runs = if self.nextest {
            // Nextest runs what any filterset chooses, among what any name does.
            if has_any(&self.words, &["-E", "--filterset", "--filter-expr"]) {
                return Err(
                    Message::new("`--only` cannot narrow a filterset; filter by name").into()
                );
            }
            let sets = tests.iter().map(|test| format!("-Etest(={test})"));
            vec![sets.chain(self.words.iter().cloned()).collect()]
        } else {
            let mut words = filters.rest;
            for word in ["--", "--exact"] {
                words.extend((!words.iter().any(|other| other == word)).then(|| word.to_owned()));
            }
            words.extend(tests);
            described.targets.with_libtest(&words)
        };
        let order = Order::Holding { wanted: self.only.clone() }.encode();
        let commands = runs.iter().map(|words| {
            let mut command = self.command(words);
            command.env(DESCRIBE.variable, Probes::new().encode()).env(ORDER, &order);
            command
        });
        Ok(commands.collect())
    }

    /// The functions that wrote in the journal of the first run, and if need be all the others.
    fn functions(
        &self,
        journal: &Journal,
        described: Option<Described>,
        verdicts: &Verdicts,
    ) -> Result<Vec<Function>, Failure> {
        let mut entries = journal.read()?;
        let functions = Function::all_in(&entries);
        let paths: HashSet<&str> = functions.iter().map(|function| &*function.path).collect();
        let described = match described {
            Some(described) => described,
            None if verdicts.may_concern_rows || paths.len() < functions.len() => {
                self.describe()?
            }
            None => return Ok(functions),
        };
        entries.extend(described.entries);
        let mut functions = Function::all_in(&entries);
        Function::tell_apart(&mut functions, &described.targets);
        Ok(functions)
    }

    fn describe(&self) -> Result<Described, Failure> {
        let (probes, journal) = (Probes::new(), Journal::new()?);
        let targets = self.build(&probes)?;
        let mut words = build_flags(&self.words, self.nextest);
        words.extend([
            "--no-fail-fast".to_owned(),
            "--".to_owned(),
            format!("::{}", DESCRIBE.test),
        ]);
        // A function that cannot describe itself fails its own tests for the same reason.
        for words in targets.with_libtest(&words) {
            foreground::run(journal.attach(cargo_test(&words, &probes)), Shown::Nothing)?;
        }
        Ok(Described { entries: journal.read()?, targets })
    }

    fn build(&self, probes: &Probes) -> Result<Targets, Failure> {
        let mut command = cargo_test(&build_flags(&self.words, self.nextest), probes);
        command.args(LISTING_FLAGS);
        let output = foreground::run(command, Shown::Nothing)?;
        if !output.status.success() {
            message::say(String::from_utf8_lossy(&output.stderr).trim_end());
            return Err(Message::new("cannot build the tests").into());
        }
        Ok(Targets::read(&output.stdout)?)
    }
}

fn cargo_test(words: &[String], probes: &Probes) -> Command {
    let mut command = cargo();
    command.arg("test").args(words).env(DESCRIBE.variable, probes.encode());
    command
}
