//! What generated code calls. It may change in any release.

pub mod check;
mod derived;
mod files;
mod journal;
mod parsing;
#[cfg(feature = "run-time")]
pub mod run_time;
pub mod tasks;

use std::fmt;
use std::process::{ExitCode, Termination};

pub use derived::{Choice, Values, absent, are_distinct};
pub use pairwise_macros::{derive_again, tests};
pub use parsing::parser;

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

/// The path that `cargo test` knows a module by.
fn without_crate(module: &str) -> &str {
    module.split_once("::").map_or(module, |(_, path)| path)
}
