//! The flags that say how many rows a run can afford, for each command that takes them.

use std::num::NonZeroUsize;

use clap::Args;
use pairwise_core::{Error, Kind, Options};

use crate::input::ModelFile;
use crate::message::Failure;
use crate::progress;

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Make exactly N rows, and spend the spare ones on the next strength
    #[arg(long, value_name = "N")]
    pub rows: Option<NonZeroUsize>,
    /// Let `--rows` be too few, and give the rows of run number K; the runs add up to complete suites
    #[arg(long, value_name = "K", requires = "rows")]
    pub round: Option<u64>,
}

impl Arguments {
    pub fn limit(&self, mut options: Options) -> Options {
        (options.rows, options.round) = (self.rows.map(usize::from), self.round);
        options
    }
}

/// Words an error from generating a suite, and names `--round` where that would mend it.
pub fn failure(file: &ModelFile, options: &Options, error: &Error) -> Failure {
    let mut failure = file.failure(error);
    if error.diagnostics()[0].kind == Kind::RowCount
        && options.round.is_none()
        && let Ok(suite) = progress::generate(&file.model, &options.clone().with_round(1))
        && let Some(round) = suite.round.filter(|round| round.is_partial())
    {
        let rounds = round.cycle_length;
        let help = format!("add `--round K`, with each run's number, to cover it in {rounds} runs");
        failure.0 = Vec::from_iter(failure.0.into_iter().map(|message| message.help(&help)));
    }
    failure
}
