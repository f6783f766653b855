//! The paths through a test's body, from which [`bind`](crate::bind) works out which rows skip its work.
//!
//! Only the first pass sees the body. It hands the second this summary, which most edits to the
//! body leave as it is.
//!
//! An *input* is an index into the function's arguments, followed by its type and const parameters,
//! and then by the [fields](Body::fields) of arguments that the body reads.

mod branches;
mod reader;
mod scan;
mod scope;
mod statement;
mod summary;

pub use reader::summarize;
pub use summary::{Arm, Body, Predicate, Step};
