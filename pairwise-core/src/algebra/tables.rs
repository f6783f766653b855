//! What the `tables` command of the benchmarks needs to check and extend the two tables. None of
//! it is stable.

pub use super::checks::{Elimination, Point, for_each_set, hash_family_covers, starter_covers};
pub use super::covering::hash_families::{Block, HASH_FAMILIES, HashFamily};
pub use super::covering::starters::{STARTERS, Starter, Symmetry};
pub use super::field::{Field, is_prime_power};

/// The rows of the smallest array that the constructions and tables give for a shape.
pub fn planned_rows(strength: usize, symbols: usize, columns: usize) -> usize {
    super::plan_covering(&vec![symbols; columns], strength).map_or(usize::MAX, |plan| plan.rows())
}
