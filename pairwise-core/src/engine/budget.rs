//! How much work each effort buys. A unit of work is about one visit to a combination's count.

use crate::Effort;
use crate::layer::Layer;

pub(super) struct Budget {
    pub(super) total: u64,
    /// How much to spend on one row before giving up on it.
    pub(super) patience: u64,
    /// How much to spend on one row before trying to prove it necessary, and then on the proof.
    pub(super) before_proof: u64,
    pub(super) affords_spreading: bool,
}

impl Budget {
    pub(super) fn new(effort: Effort, layers: &[Layer], rows: usize) -> Self {
        // The unit of a problem's size: counting everything that its rows hold, once.
        let pass = layers.iter().map(|layer| layer.size(|_| 1)).sum::<u64>() * rows as u64;
        let is_pairwise = layers.iter().all(|layer| layer.strength <= 2);
        let ceiling = if is_pairwise { 25 } else { 500 } * 1_000_000;
        let (total, patience) = (ceiling.max(4 * pass), 200 * (pass + 500));
        let (total, patience) = match effort {
            Effort::Fast if pass > 20_000_000 => (0, 0),
            Effort::Fast => (pass * 2 + 100_000, patience),
            Effort::Normal => (total, patience),
            Effort::High => (20 * total, 20 * patience),
        };
        let before_proof = (patience.min(total) / 8).max(2 * pass);
        Self { total, patience, before_proof, affords_spreading: effort > Effort::Fast }
    }
}
