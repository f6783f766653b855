//! Generates small covering arrays: a few rows that together hold every feasible pair (or larger
//! combination) of values.

mod algebra;
mod cover;
mod coverage;
mod engine;
mod error;
mod explain;
pub mod format;
mod generate;
mod layer;
pub mod limits;
mod locate;
mod model;
mod options;
mod random;
mod space;
mod stage;
mod strategy;
mod suite;
mod validate;

pub use coverage::{
    Analysis, Coverage, Exclusion, Exclusions, Profile, Share, Violation, analyze, exclusions,
    measure,
};
pub use error::{Diagnostic, Error, Kind, Place, did_you_mean};
pub use generate::{generate, generate_while};
pub use locate::{Cause, Diagnosis, Suspect, Verdict, locate};
pub use model::{
    Combination, Comparison, Condition, Fault, Group, Model, Operator, Outcome, OutcomeRule,
    Parameter, RequiredRow, Row, Term, Value,
};
pub use options::{Effort, Options, Strategy, Strength};
pub use strategy::balance::Balance;
pub use suite::Suite;
