//! How much work each effort buys. A unit of work is about one visit to a combination's count.

use crate::Effort;
use crate::problem::Problem;

pub(crate) struct Budget {
    total: u64,
    /// The total for a search in which rows still fall quickly.
    extended: u64,
    /// How much to spend on one row before giving up on it.
    pub(super) patience: u64,
    /// How much to spend on one row before trying to prove it necessary, and then on the proof.
    /// Each further try comes twice as late, and takes twice as much.
    pub(super) before_proof: u64,
    pub(super) tries_at_proof: u32,
    /// The most to spend on all of those.
    pub(super) for_proofs: u64,
    pub(super) affords_filling: bool,
    /// Whether to give up sooner on a search that stalls with much uncovered.
    hurries: bool,
}

/// Normal effort's total where only pairs are covered, which takes under 0.1 s when optimised.
const TOTAL_FOR_PAIRS: u64 = 40_000_000;
/// The same at higher strengths, where each step costs far more.
const TOTAL_BEYOND_PAIRS: u64 = 500_000_000;
/// Normal effort's most for compound moves, for each 2,500 columns up to 7,500. It takes about
/// 2 s when optimised.
const MOST_FOR_COMPOUND: u64 = 2_000_000_000;
/// Normal effort's patience, in *passes*: counts of everything that the rows hold.
/// It keeps a small model within milliseconds.
const PATIENCE: u64 = 350;
/// Past this size a pass is too dear to spend on fast effort's search, or on filling don't-care cells.
const LARGEST_CHEAP_PASS: u64 = 20_000_000;

impl Budget {
    pub(crate) fn single_cell(effort: Effort, problem: &Problem, rows: usize) -> Self {
        let (mut pass, mut is_pairwise, rows) = (0, true, rows as u64);
        for relation in &problem.relations {
            pass += relation.size(|_| 1) * rows;
            is_pairwise &= relation.strength <= 2;
        }
        let total = if is_pairwise { TOTAL_FOR_PAIRS } else { TOTAL_BEYOND_PAIRS };
        let total = (total / problem.peers as u64).max(4 * pass);
        // A step looks at more rows in a tall suite, however few its columns are.
        let patience = (PATIENCE * (pass + 300)).max((rows * rows).min(TOTAL_FOR_PAIRS));
        let (total, patience) = match effort {
            Effort::Fast if pass > LARGEST_CHEAP_PASS || !is_pairwise && rows >= 1_000 => (0, 0),
            Effort::Fast => (3 * pass / 2 + 20_000, patience),
            Effort::Normal => (total, patience),
            Effort::High => (20 * total, 20 * patience),
        };
        let is_thorough = effort > Effort::Fast;
        Self {
            total,
            extended: if is_thorough && is_pairwise {
                total * (rows / 500).clamp(1, 15)
            } else {
                total
            },
            patience,
            before_proof: (patience.min(total) / 12).max(2 * pass),
            tries_at_proof: u32::from(is_thorough),
            for_proofs: u64::MAX,
            affords_filling: is_thorough && pass <= LARGEST_CHEAP_PASS,
            hurries: true,
        }
    }

    /// The cost of compound moves grows far more slowly than a pass does.
    pub(crate) fn compound(effort: Effort, problem: &Problem, rows: usize) -> Self {
        let (columns, rows) = (problem.relations[0].columns.len() as u64, rows as u64);
        let normal = (100 * columns * columns * rows + 200_000)
            .min(MOST_FOR_COMPOUND * (1 + columns / 2_500).min(3));
        let total = match effort {
            // About what building the first suite took.
            Effort::Fast => (8 * rows * (2 * columns + rows) + 20_000).min(normal / 4),
            Effort::Normal => normal,
            Effort::High => 20 * normal,
        } / problem.peers as u64;
        Self {
            total,
            extended: total,
            patience: total / 2,
            before_proof: total / 64,
            tries_at_proof: if effort > Effort::Fast { 6 } else { 0 },
            for_proofs: total / 2,
            affords_filling: false,
            hurries: false,
        }
    }

    pub(super) fn is_spent(&self, spent: u64, on_this_row: u64) -> bool {
        spent >= self.extended || spent >= self.total && on_this_row >= self.total / 3
    }

    /// Whether to give up on a row.
    pub(super) fn is_hopeless(
        &self,
        on_this_row: u64,
        since_progress: u64,
        uncovered: usize,
    ) -> bool {
        let stall = since_progress.saturating_mul(uncovered as u64);
        on_this_row >= self.patience || self.hurries && stall >= 2 * self.patience.min(self.total)
    }
}
