//! What stands in for `proof/` in a user's test build. Proofs change no row, so it seeks none.

use super::moves::Mover;
use crate::constraints::{Solver, TooHard};

pub(super) struct Proof;

impl Proof {
    pub(super) fn new(_: &Solver) -> Self {
        Self
    }

    pub(super) fn seek(&mut self, _: &mut Mover, _: usize, _: u64) -> Result<usize, TooHard> {
        Ok(0)
    }
}
