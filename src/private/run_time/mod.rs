//! Functions whose values or rules are known only when the test runs: `name in ..` and `where ..`.
//!
//! The macro writes an [`Outline`] of the function. Its test evaluates the values, and joins the
//! two into a [`Matrix`]: a whole model, with each Rust rule as a table of its answers. The matrix
//! then gives a [`Run`] of every row, or answers for a [`Plan`].

mod catching;
mod dependent;
mod labels;
mod matrix;
mod plan;
mod run;
mod selection;
mod tables;
mod tasks;
mod values;
mod watch;

use std::io::{self, Write};

pub use catching::{catch, catch_async};
pub use dependent::Dependent;
pub use labels::{Label, label};
pub use matrix::{Chosen, Matrix};
pub use plan::Plan;
pub use run::Run;
pub use selection::Share;
pub use tables::{Answer, Operand};
pub use values::{List, items, pick, values};

/// What the macro knows of a function.
pub struct Outline {
    /// The path of its module of tests, from the crate's name on.
    pub module: &'static str,
    /// `cargo test`, with the package.
    pub cargo: &'static str,
    /// The variables that changed the rows in this build, as they would stand before a command.
    pub variables: &'static str,
    /// An encoded [`Draft`](pairwise_core::internal::exchange::Draft).
    pub draft: &'static str,
    pub parameters: &'static [Parameter],
    /// The text of each of the model's constraints.
    pub constraints: &'static [&'static str],
    /// The first are those of the [`Dependent`] parameters.
    pub rules: &'static [Rule],
    /// The text of each outcome rule, and the message that its panic must hold.
    pub outcomes: &'static [(&'static str, &'static str)],
    /// The message of a `#[should_panic]` on the function itself.
    pub must_panic: Option<&'static str>,
    pub plan: Option<Plan>,
}

pub struct Parameter {
    /// Its key as written.
    pub key: &'static str,
    /// Its listed values. There are none after `in`.
    pub values: &'static [Listed],
    /// Whether a value that is in no row is a mistake.
    pub is_strict: bool,
}

/// A value that is written in the attribute.
pub struct Listed {
    /// Its part of a test's name.
    pub segment: &'static str,
    pub spelling: &'static str,
    /// Each of its parameter's keys, and what `include(..)` gives that key.
    pub included: &'static [(&'static str, &'static str)],
}

/// A condition that only Rust can evaluate.
pub struct Rule {
    pub text: &'static str,
    /// The parameters that it depends on, in order.
    pub parameters: &'static [usize],
    pub role: Role,
    /// Each parameter that it compares with a label, and that label.
    pub labels: &'static [(usize, &'static str)],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It holds in every row.
    Constraint,
    /// It is a `when`, and decides the answer column at this index.
    When(usize),
    /// The same, for a guard at the top of the body.
    Guard(usize),
}

impl Outline {
    /// The path that `cargo test` knows the function's tests by.
    fn function(&self) -> &'static str {
        super::without_crate(self.module)
    }
}

/// Prints a line past the test harness, which hides what `eprintln!` writes unless the test fails.
/// Standard output may be for a program to read.
fn tell(line: &str) {
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Passes on what went wrong as a failure of the test. It prints rather than panics, since a
/// panic would pass a row that should.
fn reported<T>(result: Result<T, String>) -> Result<T, super::Failed> {
    result.map_err(|message| {
        eprintln!("{message}");
        super::Failed
    })
}
