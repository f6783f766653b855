//! The pairs in a suite's first rows, beside those in as many of PICT's.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use pairwise_core::format::{ReadOptions, read_rows};
use pairwise_core::{Model, Options, Row, Strength, analyze, generate};

use crate::{model_files, model_in, print_heading, print_row};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of .pict models, or one model
    models: PathBuf,
    /// A PICT binary to run on the same models
    #[arg(long)]
    pict: PathBuf,
}

/// The share of the pairs in a suite's first row, in its first two, and so on.
struct Curve(Vec<f64>);

impl Curve {
    fn of(model: &Model, rows: &[Row]) -> Result<Self> {
        let (profile, mut held) = (analyze(model, rows, Strength::Of(2))?.asked, 0);
        let share = |gain| {
            held += gain;
            held as f64 / profile.coverage.feasible as f64
        };
        Ok(Self(profile.gains.iter().map(share).collect()))
    }

    /// A suite that has fewer rows keeps what they hold.
    fn at(&self, length: usize) -> f64 {
        self.0[length.min(self.0.len()) - 1]
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut curves = Vec::new();
    for path in model_files(&arguments.models)? {
        let model = &model_in(&path)?;
        let mut suite = generate(model, &Options::default())?;
        let sorted = Curve::of(model, &suite.rows)?;
        suite.put_best_first(model);
        let pict = Curve::of(model, &pict_rows(&arguments.pict, &path, model)?)?;
        curves.push([sorted, Curve::of(model, &suite.rows)?, pict]);
    }
    // `length` gives the number of rows to count, from the size of our suite.
    let mean = |figure: &dyn Fn([f64; 3]) -> f64, length: &dyn Fn(usize) -> usize| {
        let shares = |suites: &[Curve; 3]| {
            suites.each_ref().map(|curve| curve.at(length(suites[0].0.len())))
        };
        curves.iter().map(shares).map(figure).sum::<f64>() / curves.len() as f64
    };
    let ratio = |length: &dyn Fn(usize) -> usize| mean(&|[_, ours, pict]| ours / pict, length);
    let print = |label: &str, length: &dyn Fn(usize) -> usize| {
        let percent = |suite| format!("{:.1}%", 100.0 * mean(&|shares| shares[suite], length));
        let ratio = format!("{:.4}", ratio(length));
        print_row(&[label.to_owned(), percent(0), percent(1), percent(2), ratio]);
    };
    print_heading(&["First rows", "Sorted", "Best first", "PICT", "Best first over PICT"]);
    for length in [2, 3, 5, 10, 20, 50, 100] {
        print(&length.to_string(), &|_| length);
    }
    for (label, quarters) in [("A quarter", 1), ("Half", 2), ("Three quarters", 3)] {
        print(label, &|rows| (rows * quarters).div_ceil(4));
    }
    let longest = curves.iter().map(|suites| suites[0].0.len()).max().unwrap_or(0);
    let ratios = (2..=longest).map(|length| (ratio(&|_| length), length));
    if let Some((least, length)) = ratios.min_by(|a, b| a.0.total_cmp(&b.0)) {
        println!("\n- Least mean ratio from 2 to {longest} rows: {least:.5}, at {length}");
    }
    Ok(())
}

fn pict_rows(pict: &Path, path: &Path, model: &Model) -> Result<Vec<Row>> {
    let mut command = Command::new(pict);
    let output = command.arg(path).output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    let table = read_rows(&String::from_utf8(output.stdout)?, model, &ReadOptions::default())?;
    Ok(table.rows.iter().map(|row| row.cells.iter().map(|&(_, value)| value).collect()).collect())
}
