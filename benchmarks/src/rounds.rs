//! What the rounds of a budget hold together, beside as many random valid rows.

use std::path::PathBuf;

use anyhow::{Context, Result};
use fastrand::Rng;
use pairwise_core::{Model, Options, Row, Strength, generate, measure};

use crate::{model_in, print_heading, print_row};

/// The figures for random rows are the mean of this many series.
const SERIES: u64 = 20;
/// How many rows to draw for each valid one, before giving up.
const MOST_DRAWS: usize = 1_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    model: PathBuf,
    /// The rows in each round
    #[arg(long, default_value = "6")]
    rows: usize,
    /// The numbers of rounds to measure after
    #[arg(long, value_delimiter = ',', default_value = "17,50,120")]
    after: Vec<usize>,
}

pub fn run(Arguments { model, rows, after }: &Arguments) -> Result<()> {
    let (model, last) = (&model_in(model)?, after.iter().copied().max().unwrap_or(0));
    let mut ours = Vec::new();
    for round in 1..=last as u64 {
        ours.extend(generate(model, &Options::default().with_rows(*rows).with_round(round))?.rows);
    }
    let series = |seed| {
        let random = &mut Rng::with_seed(seed);
        ours.iter().map(|_| random_row(model, random)).collect()
    };
    let random: Vec<Vec<Row>> = (0..SERIES).map(series).collect::<Result<_>>()?;
    print_heading(&["Rounds", "Pairs", "Pairs, at random", "Triples", "Triples, at random"]);
    for rounds in after {
        let mut cells = vec![rounds.to_string()];
        for strength in [2, 3] {
            for series in [std::slice::from_ref(&ours), &random] {
                let (mut covered, mut feasible) = (0, 0);
                for all in series {
                    let coverage = measure(model, &all[..rounds * rows], Strength::Of(strength))?;
                    (covered, feasible) =
                        (covered + coverage.covered, feasible + coverage.feasible);
                }
                // Rounded down, so that 100% means all of them.
                cells.push(format!("{:.1}%", (1000 * covered / feasible) as f64 / 10.0));
            }
        }
        print_row(&cells);
    }
    Ok(())
}

/// Every valid row is as likely as any other.
fn random_row(model: &Model, random: &mut Rng) -> Result<Row> {
    let draw = |_| Row::from_iter(model.parameters.iter().map(|p| random.usize(..p.values.len())));
    let is_valid = |row: &Row| {
        model.constraints.iter().all(|constraint| constraint.holds(row))
            && model.invalid_values().filter(|&(p, value)| row[p] == value).count() < 2
    };
    (0..MOST_DRAWS).map(draw).find(is_valid).context("too few rows are valid to draw one at random")
}
