//! Generates small covering arrays: a few rows that together hold every feasible pair, or larger
//! combination, of values.
//!
//! This is the engine of the `#[pairwise]` attribute. Use it directly where the values are known
//! only at run time.
//!
//! ```
//! use pairwise_core::{Model, Options, generate};
//!
//! let mut model = Model::new();
//! model.add_parameter("browser", ["Chrome", "Firefox", "Safari"]);
//! model.add_parameter("os", ["Windows", "MacOs", "Linux"]);
//! model.add_parameter("payment", ["Card", "Wallet", "Invoice"]);
//! model.add_parameter("language", ["en", "de"]);
//! model.add_constraint(model.is("browser", "Safari")?.implies(model.is("os", "MacOs")?));
//!
//! let suite = generate(&model, &Options::default())?;
//! assert_eq!(suite.summary(&model), "11 rows cover all 43 pairs (full product: 54; minimal)");
//! for row in suite.names(&model) {
//!     assert!(row[0] != "Safari" || row[1] == "MacOs");
//! }
//! # Ok::<(), pairwise_core::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Describe what varies | [`Model`] and [`Condition`], or [`format::read_model`] for PICT and ACTS text |
//! | Make a suite | [`generate`] with [`Options`], or [`generate_while`] to search for longer |
//! | Run a few rows at a time, or the best first | [`Options::with_round`], [`Suite::put_best_first`] |
//! | Judge any rows | [`measure`], and [`analyze`] for detail |
//! | Ask which rows are valid | [`Feasibility`] |
//! | Find what made rows fail | [`Isolation`] where more rows can be run, and otherwise [`locate`] |
//!
//! The default feature `tools` holds what the attribute never calls, such as [`analyze`] and
//! [`locate`]. It includes the feature `run-time`, which holds [`Isolation`].

mod algebra;
mod bits;
mod bounds;
mod cell;
mod constraints;
mod construction;
mod error;
pub mod format;
mod generate;
#[doc(hidden)]
pub mod internal;
#[cfg(feature = "run-time")]
mod isolate;
pub mod limits;
mod local_search;
#[cfg(feature = "tools")]
mod locate;
mod model;
mod options;
mod problem;
mod random;
mod sort;
mod suite;
mod verification;

pub use error::{Diagnostic, Error, Kind, Place};
pub use generate::{generate, generate_while};
#[cfg(feature = "run-time")]
pub use isolate::{ConfirmedCause, Findings, Isolation, Symptom, ValueSet};
#[cfg(feature = "tools")]
pub use locate::{Cause, Diagnosis, Suspect, Verdict, locate};
pub use model::{
    Choice, Combination, Comparison, Condition, Fault, Group, Model, Operator, Outcome,
    OutcomeRule, Parameter, RequiredRow, Row, Term, TruthTable, Value,
};
pub use options::{Effort, Options, Strategy, Strength};
pub use problem::feasibility::Feasibility;
#[cfg(feature = "tools")]
pub use suite::Round;
pub use suite::{Balance, Coverage, Suite, Violation};
#[cfg(feature = "tools")]
pub use verification::analysis::{
    Analysis, Exclusion, Exclusions, Profile, Share, analyze, exclusions,
};
pub use verification::measure;
