//! Generates small covering arrays: a few rows that together hold every feasible pair (or larger
//! combination) of values.

#[allow(dead_code, unused_imports)]
mod algebra;
mod error;
pub mod format;
pub mod limits;
mod model;
mod options;
mod suite;

pub use error::{Diagnostic, Error, Kind, Place, did_you_mean};
pub use model::{
    Combination, Comparison, Condition, Fault, Group, Model, Operator, Outcome, OutcomeRule,
    Parameter, RequiredRow, Row, Term, Value,
};
pub use options::{Effort, Options, Strategy, Strength};
pub use suite::Suite;
