//! The `pairwise` command.

fn main() {}
