//! Measures suite sizes, generation times and compile times beside other tools. It prints Markdown.

mod compile;
mod first_rows;
mod isolation;
mod models;
mod process;
mod rounds;
mod tables;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use pairwise_core::Model;
use pairwise_core::format::{ReadOptions, read_model};

#[derive(Parser)]
enum Benchmark {
    /// Generate and verify a suite for each model in a folder
    Models(models::Arguments),
    /// Compare the pairs in each suite's first rows with those in PICT's
    FirstRows(first_rows::Arguments),
    /// Compare what the rounds of a budget hold with what random rows do
    Rounds(rounds::Arguments),
    /// Build crates that use the macro, other macros, or none
    Compile(compile::Arguments),
    /// Plant faults in random models, and isolate them
    Isolation(isolation::Arguments),
    /// Verify the tables of starter vectors and hash families, and extend them
    Tables(tables::Arguments),
}

fn main() -> Result<ExitCode> {
    if let Some(log) = std::env::var_os(compile::units::LOG) {
        return compile::units::wrap_rustc(log);
    }
    match Benchmark::parse() {
        Benchmark::Models(arguments) => models::run(&arguments),
        Benchmark::FirstRows(arguments) => first_rows::run(&arguments),
        Benchmark::Rounds(arguments) => rounds::run(&arguments),
        Benchmark::Compile(arguments) => compile::run(&arguments),
        Benchmark::Isolation(arguments) => isolation::run(&arguments),
        Benchmark::Tables(arguments) => tables::run(&arguments),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Where the benchmarks build and write.
fn scratch() -> PathBuf {
    workspace().join("target/benchmarks")
}

/// The models in a folder, or the one model that the path names.
fn model_files(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = path.read_dir().with_context(|| format!("cannot read {}", path.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| {
        file.extension().is_some_and(|end| end == "pict" || end == "acts" || end == "cnf")
    });
    ensure!(!files.is_empty(), "{} holds no .pict, .acts or .cnf file", path.display());
    files.sort();
    Ok(files)
}

fn model_in(path: &Path) -> Result<Model> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(read_model(&text, &ReadOptions::default())?)
}

fn print_row(cells: &[impl AsRef<str>]) {
    let cells: Vec<&str> = cells.iter().map(AsRef::as_ref).collect();
    println!("| {} |", cells.join(" | "));
}

fn print_heading(cells: &[&str]) {
    print_row(cells);
    println!("|---{}|", "|--:".repeat(cells.len() - 1));
}
