//! The code of this package's commands. Each subcommand has a module, and the rest are what they
//! share. It is a library for the binaries and the fuzz targets alone, and promises nothing.

#![doc(hidden)]

mod budget;
pub mod cargo;
mod check;
mod children;
mod completions;
mod convert;
mod coverage;
mod encoding;
mod findings;
mod formats;
pub mod fuzzing;
mod generate;
mod include;
mod input;
mod locate;
mod message;
mod output;
mod pict;
mod progress;
mod report;
mod run;
mod search;
mod signals;
mod source;
mod spellings;
mod suspects;
mod symptom;
mod wording;
mod workbook;
mod xml;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The exit code when the command ran, and found something wrong with the rows.
const FAULTY_ROWS: u8 = 1;
/// The exit code when the command could not run. It is also clap's.
const BAD_INPUT: u8 = 2;

/// Small test suites that hold every pair of values, from PICT and ACTS models
#[derive(Parser)]
#[command(name = "pairwise", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write the few rows that hold every feasible combination of a model's values
    Generate(generate::Arguments),
    /// Measure what any rows cover, miss and break; exit with 1 unless valid and complete
    Check(check::Arguments),
    /// Run a command once for each row, and name the cause of any failure
    Run(run::Arguments),
    /// Find the combinations behind failures: `cargo test 2>&1 | pairwise locate`
    Locate(locate::Arguments),
    /// Write a model of any kind as PICT text, or as a workbook
    Convert(convert::Arguments),
    /// Generate with the flags, output and exit codes of Microsoft's PICT
    #[command(after_help = pict::FLAGS, disable_help_flag = true)]
    Pict(pict::Arguments),
    /// Print a script that completes this command in a shell
    Completions(completions::Arguments),
}

/// The `pairwise` command.
pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Generate(arguments) => generate::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Locate(arguments) => locate::run(arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Pict(arguments) => Ok(pict::run(&arguments)),
        Command::Completions(arguments) => completions::run(&arguments),
    };
    conclude(outcome)
}

/// Shows any failure, and gives the exit code.
fn conclude(outcome: Result<ExitCode, message::Failure>) -> ExitCode {
    signals::exit_with(outcome.unwrap_or_else(|failure| {
        failure.show();
        // Nothing can be printed to a terminal that has closed, which is no fault of the input.
        ExitCode::from(signals::interruption().unwrap_or(BAD_INPUT))
    }))
}
