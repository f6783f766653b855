//! The parts of [`format`](crate::format) that only our own crates use.

#[cfg(feature = "tools")]
pub use crate::format::export::{PictParts, enclosed, include_statement};
pub use crate::format::rows::{Edit, Encoder, KeptRow, Lookup, Revision, Spelling, keep};

/// Plan files, which pin a function's rows.
pub mod plan {
    pub use crate::format::plan::*;
}
