//! What generated code calls. It may change in any release.

pub mod check;
mod files;
mod parsing;
pub mod run_time;

use std::env;
use std::fmt;
use std::io::{self, Write};
use std::process::{ExitCode, Termination};

pub use files::{export, update_plan};
pub use pairwise_macros::tests;
pub use parsing::parser;

use pairwise_core::internal::description;

use crate::Row;

/// What a test returns when its row can fail without a panic.
pub type TestResult = Result<(), Failed>;

/// A failure whose cause has been printed.
pub struct Failed;

impl fmt::Debug for Failed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

// Attributes such as `#[gtest]` and `#[proptest]` ask this of a test's error.
impl fmt::Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the cause is printed above")
    }
}

impl std::error::Error for Failed {}

/// Prints a row's values before it runs, so that they show however it fails: by a panic, by the lack
/// of one, by an abort or by a timeout. The test harness hides them when it passes.
///
/// `rows` has a paragraph for each row.
pub fn announce(rows: &str, row: usize) {
    eprintln!("{}", rows.split("\n\n").nth(row).unwrap_or_default().trim_end_matches('\n'));
}

/// The body of a test that stands for rows which could not be made.
pub fn fail(message: &str) -> TestResult {
    eprintln!("{message}");
    Err(Failed)
}

pub fn no_such_row() -> ! {
    unreachable!("each test passes its own row")
}

pub fn verdict(result: impl Termination) -> TestResult {
    if result.report() == ExitCode::SUCCESS { Ok(()) } else { Err(Failed) }
}

/// A fixture for rstest that is whatever it is given, as in `#[from(Given)] #[with(value)]`.
pub struct Given;

impl Given {
    pub fn partial_1<T>(value: T) -> T {
        value
    }
}

pub fn row(
    name: &'static str,
    id: &'static str,
    labels: &'static [(&'static str, &'static str)],
    is_invalid: bool,
) -> Row {
    Row { name, id, labels, is_invalid }
}

pub fn show(module: &str, table: &str) {
    let function = module.split_once("::").map_or(module, |(_, function)| function);
    tell(&format!("{function}: {table}"));
}

/// Tells `cargo pairwise` of a function, and of how to run this binary as cargo did.
pub fn describe(function: [&str; 5]) -> TestResult {
    let mut fields = Vec::from(function.map(str::to_owned));
    for path in [env::current_exe(), env::current_dir()] {
        fields.push(path.unwrap_or_default().display().to_string());
    }
    for (name, value) in env::vars_os() {
        if let (Ok(name), Ok(value)) = (name.into_string(), value.into_string()) {
            fields.extend([name, value]);
        }
    }
    tell(&description::write(&fields));
    Ok(())
}

/// Writes past the test harness, which captures only `print!`.
fn tell(text: &str) {
    _ = write!(io::stdout().lock(), "\n{text}");
}
