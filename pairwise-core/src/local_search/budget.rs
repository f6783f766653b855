//! How much work each effort buys. A unit of work is about one visit to a combination's count.

use crate::Effort;
use crate::problem::Problem;

pub(super) struct Budget {
    pub(super) total: u64,
    /// How much to spend on one row before giving up on it.
    pub(super) patience: u64,
    /// How much to spend on one row before trying to prove it necessary, and then on the proof.
    pub(super) before_proof: u64,
    pub(super) affords_proof: bool,
    pub(super) affords_filling: bool,
}

/// Normal effort's total where only pairs are covered, which takes under 0.1 s when optimised.
const TOTAL_FOR_PAIRS: u64 = 40_000_000;
/// The same at higher strengths, where each step costs far more.
const TOTAL_BEYOND_PAIRS: u64 = 500_000_000;
/// Normal effort's patience, in *passes*: counts of everything that the rows hold.
/// It keeps a small model within milliseconds.
const PATIENCE: u64 = 350;
/// Past this size a pass is too dear to spend on fast effort's search, or on filling don't-care cells.
const LARGEST_CHEAP_PASS: u64 = 20_000_000;

impl Budget {
    pub(super) fn new(effort: Effort, problem: &Problem, rows: usize) -> Self {
        let relations = &problem.relations;
        let pass = relations.iter().map(|relation| relation.size(|_| 1)).sum::<u64>() * rows as u64;
        let is_pairwise = relations.iter().all(|relation| relation.strength <= 2);
        let total = if is_pairwise { TOTAL_FOR_PAIRS } else { TOTAL_BEYOND_PAIRS };
        let total = (total / problem.peers as u64).max(4 * pass);
        let patience = PATIENCE * (pass + 300);
        let (total, patience) = match effort {
            Effort::Fast if pass > LARGEST_CHEAP_PASS => (0, 0),
            Effort::Fast => (3 * pass / 2 + 20_000, patience),
            Effort::Normal => (total, patience),
            Effort::High => (20 * total, 20 * patience),
        };
        let before_proof = (patience.min(total) / 12).max(2 * pass);
        let affords_proof = effort > Effort::Fast;
        let affords_filling = effort > Effort::Fast && pass <= LARGEST_CHEAP_PASS;
        Self { total, patience, before_proof, affords_proof, affords_filling }
    }

    /// Whether to give up on a row. The more a stalled search leaves uncovered, the sooner.
    pub(super) fn is_hopeless(
        &self,
        on_this_row: u64,
        since_progress: u64,
        uncovered: usize,
    ) -> bool {
        let stall = since_progress.saturating_mul(uncovered as u64);
        on_this_row >= self.patience || stall >= 2 * self.patience.min(self.total)
    }
}
