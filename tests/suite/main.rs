//! The macro as a user meets it. Most modules define `#[pairwise]` functions, and then check the
//! tests that this very binary lists for them.

// Generated code must trip none of these.
#![deny(clippy::pedantic, unused, nonstandard_style, unused_results)]

mod aliases;
mod attributes;
mod cargo;
mod checkout;
mod checks;
mod compile_errors;
mod constraints;
mod derived;
mod early_returns;
mod listing;
mod model_files;
mod names;
mod plans;
mod random_functions;
mod rows;
mod rstest_matrices;
mod run_time;
mod run_time_failures;
mod run_time_language;
mod scratch;
mod shared_models;
mod skips;
mod strategies;
mod values;
