//! The parts of [`format`](crate::format) that only our own crates use.

pub use crate::format::rows::{Edit, Encoder, KeptRow, Lookup, Named, Revision, Spelling, keep};
#[cfg(feature = "tools")]
pub use crate::{
    format::export::parts::{PictParts, enclosed, include_statement},
    format::outline::{declarations, is_number},
    format::rows::cells::records,
    locate::are_verdicts,
};

/// Plan files, which pin a function's rows.
pub mod plan {
    pub use crate::format::plan::*;
}
