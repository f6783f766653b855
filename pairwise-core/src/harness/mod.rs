//! What the attribute, its tests and `cargo pairwise` share. It may change in any release.

pub mod encoding;
pub mod names;
