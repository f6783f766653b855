//! `cargo pairwise`.

mod features;

use std::process::{Command, ExitCode};

use clap::{Parser, Subcommand};

use crate::BAD_INPUT;

/// Cargo passes a subcommand its own name.
#[derive(Parser)]
#[command(bin_name = "cargo")]
enum Cli {
    /// Name the cause of a failure, and build a crate under a few sets of its features
    #[command(subcommand, version, display_name = "cargo-pairwise")]
    Pairwise(Job),
}

#[derive(Subcommand)]
enum Job {
    /// Run a cargo command under a few sets of features: `cargo pairwise features -- check`
    Features(features::Arguments),
}

/// The `cargo pairwise` command.
pub fn main() -> ExitCode {
    let Cli::Pairwise(job) = Cli::parse();
    let outcome = match job {
        Job::Features(arguments) => features::run(&arguments),
    };
    outcome.unwrap_or_else(|failure| {
        failure.show();
        ExitCode::from(BAD_INPUT)
    })
}

/// The cargo that started this process, and so the same toolchain.
fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// Splits cargo's own arguments from those for the program that it runs, which begin with `--`.
fn split_at_dashes(words: &[String]) -> (&[String], &[String]) {
    words.split_at(words.iter().position(|word| word == "--").unwrap_or(words.len()))
}
