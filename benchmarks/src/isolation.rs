//! How often the adaptive search names a planted fault exactly, and in how many runs.

#[path = "../../pairwise-core/tests/isolate/planted.rs"]
mod planted;

use anyhow::Result;
use clap::Args;

use crate::{print_heading, print_row};
use planted::Setting;

#[derive(Args)]
pub struct Arguments {
    /// How many models each line of the table stands for
    #[arg(long, default_value_t = 2000)]
    models: usize,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    print_heading(&[
        "Faults",
        "Values in each",
        "Parameters",
        "Rows a round",
        "Exact",
        "A wrong cause",
        "Extra runs",
        "Rounds",
        "Over 2 rounds",
    ]);
    for (faults, size, parameters, width) in [
        (1, 1..=3, 3..=20, 1),
        (1, 1..=1, 20..=20, 1),
        (1, 2..=2, 20..=20, 1),
        (1, 3..=3, 20..=20, 1),
        (2, 1..=3, 3..=20, 1),
        (1, 1..=3, 3..=12, 48),
        (2, 1..=3, 3..=12, 48),
    ] {
        let span = |range: &std::ops::RangeInclusive<usize>| match (range.start(), range.end()) {
            (start, end) if start == end => start.to_string(),
            (start, end) => format!("{start} to {end}"),
        };
        let labels = [faults.to_string(), span(&size), span(&parameters), width.to_string()];
        let score = planted::score(&Setting { parameters, size, faults, width }, arguments.models);
        let mean = |total: usize| total as f64 / score.experiments as f64;
        let share = |total: usize| format!("{:.1}%", 100.0 * mean(total));
        let figures = [
            share(score.exact),
            share(score.wrong),
            format!("{:.1}", mean(score.runs)),
            if width == 1 { String::new() } else { format!("{:.1}", mean(score.rounds)) },
            if width == 1 { String::new() } else { share(score.over_two_rounds) },
        ];
        print_row(&[&labels[..], &figures].concat());
    }
    Ok(())
}
