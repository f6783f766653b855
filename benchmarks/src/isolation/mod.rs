//! How often the adaptive search names planted faults exactly, and in how many runs.

mod planted;
mod score;

use std::ops::RangeInclusive;

use anyhow::Result;
use clap::Args;

use crate::{print_heading, print_row};
use planted::{Setting, Shape};
use score::score;

const VALUES: Setting = Setting {
    shape: Shape::Values,
    faults: 1,
    size: 1..=3,
    parameters: 3..=20,
    has_constraints: true,
    has_places: false,
    width: 1,
};
const SETS: Setting = Setting { shape: Shape::Sets, parameters: 7..=7, ..VALUES };
const OVERLAPPING: Setting = Setting { shape: Shape::Overlapping, faults: 2, size: 2..=3, ..SETS };
const RELATION: Setting = Setting { shape: Shape::Relation, size: 2..=2, ..SETS };

#[derive(Args)]
pub struct Arguments {
    /// How many models each line of the table stands for
    #[arg(long, default_value_t = 1000)]
    models: usize,
    /// The seed of the first model
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    print_heading(&[
        "Faults",
        "Parameters in each",
        "In the model",
        "Constraints",
        "Rows a round",
        "Exact",
        "A false cause",
        "Extra runs",
        "Rounds",
    ]);
    let free = |setting| Setting { has_constraints: false, ..setting };
    for (label, setting) in [
        ("1 over sets", free(SETS)),
        ("1 over sets", SETS),
        ("2 over sets", free(Setting { faults: 2, ..SETS })),
        ("2 over sets", Setting { faults: 2, ..SETS }),
        ("2 over sets, with different panics", Setting { faults: 2, has_places: true, ..SETS }),
        ("2 that overlap", free(OVERLAPPING)),
        ("2 that overlap", OVERLAPPING),
        ("1 relation", free(RELATION)),
        ("1 relation", RELATION),
        ("1 relation and a set", Setting { size: 3..=3, ..RELATION }),
        ("1 over sets", Setting { width: 48, ..SETS }),
        ("2 over sets", Setting { faults: 2, width: 48, ..SETS }),
        ("1 of single values", VALUES),
        ("1 of single values", Setting { size: 1..=1, parameters: 20..=20, ..VALUES }),
        ("1 of single values", Setting { size: 2..=2, parameters: 20..=20, ..VALUES }),
        ("1 of single values", Setting { size: 3..=3, parameters: 20..=20, ..VALUES }),
        ("2 of single values", Setting { faults: 2, ..VALUES }),
        ("1 of single values", Setting { parameters: 3..=12, width: 48, ..VALUES }),
        ("2 of single values", Setting { faults: 2, parameters: 3..=12, width: 48, ..VALUES }),
    ] {
        let score = score(&setting, arguments.seed, arguments.models);
        let mean = |total: usize| total as f64 / arguments.models as f64;
        let share = |total: usize| format!("{:.1}%", 100.0 * mean(total));
        print_row(&[
            label.to_owned(),
            span(&setting.size),
            span(&setting.parameters),
            if setting.has_constraints { "yes" } else { "no" }.to_owned(),
            setting.width.to_string(),
            share(score.exact),
            share(score.wrong),
            format!("{:.1}", mean(score.runs)),
            if setting.width == 1 { String::new() } else { format!("{:.1}", mean(score.rounds)) },
        ]);
    }
    Ok(())
}

fn span(range: &RangeInclusive<usize>) -> String {
    match (range.start(), range.end()) {
        (start, end) if start == end => start.to_string(),
        (start, end) => format!("{start} to {end}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn planted_faults_are_named_in_few_runs() {
        const MODELS: usize = 25;
        for (setting, misses, runs) in [
            (VALUES, 0, 12),
            (Setting { faults: 2, parameters: 3..=14, ..VALUES }, 2, 25),
            (SETS, 0, 35),
            (Setting { faults: 2, has_places: true, ..SETS }, 2, 55),
            (OVERLAPPING, 3, 50),
            (RELATION, 1, 45),
        ] {
            let score = score(&setting, 0, MODELS);
            assert!(score.exact + misses >= MODELS && score.wrong <= misses / 3, "{score:?}");
            assert!(score.runs <= runs * MODELS, "{score:?}");
        }
    }

    #[test]
    fn one_wide_round_is_often_enough() {
        let score = score(&Setting { parameters: 3..=12, width: 48, ..VALUES }, 0, 30);
        assert!(score.exact == 30 && score.rounds <= 40, "{score:?}");
    }
}
