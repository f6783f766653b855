//! The procedural macros of the `pairwise` crate. Depend on that crate, not on this one.
