//! Finds a valid row near a given one that holds the solver's assumptions.
//!
//! The trail is laid over the old row. Only a clause that a changed literal is in can be broken, and
//! propagation has seen to those of two literals. So the solver need decide only while one of the
//! few others is broken, and may stop with nearly every variable unassigned.

use super::NO_ITEM;
use crate::bits;
use crate::constraints::sat::{Advice, Guide, List, Lit, TRUE, Trail, UNKNOWN};
use crate::random::Random;

/// The clauses of three literals or more.
pub(crate) struct LongClauses {
    /// Each clause's length, and then its literals.
    words: List,
    /// For each literal, where the clauses that have it start.
    occurrences: Box<[List]>,
}

impl LongClauses {
    pub(super) fn new(trail: &Trail) -> Self {
        let mut words = List::default();
        let mut occurrences = vec![List::default(); 2 * trail.variables()];
        trail.for_each_clause(&mut |clause| {
            if clause.len() > 2 {
                let start = words.len as u32;
                words.push(clause.len() as u32);
                for &literal in clause {
                    words.push(literal);
                    occurrences[literal as usize].push(start);
                }
            }
        });
        Self { words, occurrences: occurrences.into() }
    }
}

/// The next clause to look at.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor {
    /// A literal's place on the trail, or 0 before the search has begun.
    pub(crate) on_trail: usize,
    /// The clause's place among those that have the opposite literal.
    occurrence: usize,
}

/// Advises the SAT solver to mend each clause that the trail breaks in the old row.
pub(crate) struct Nearby<'n> {
    pub(crate) clauses: &'n LongClauses,
    /// The old row.
    pub(crate) row: &'n [u64],
    pub(crate) item_of: &'n [u32],
    /// The old row's loss for an item is at the item times `stride`. If this is empty, no change
    /// loses anything.
    pub(crate) loss: &'n [i32],
    pub(crate) stride: usize,
    pub(crate) random: &'n mut Random,
    pub(crate) next: Cursor,
    pub(crate) work: u64,
}

impl Nearby<'_> {
    /// If the clause that starts here is broken, its unassigned literal that loses least.
    fn cheapest_fix(&mut self, trail: &Trail, start: usize) -> Option<u32> {
        let words = &*self.clauses.words.items;
        let (mut at, end) = (start + 1, start + 1 + words[start] as usize);
        while at < end {
            let (literal, value) = (words[at] as usize, trail.values[words[at] as usize]);
            if value == TRUE || value == UNKNOWN && bits::has(self.row, literal) {
                self.work += (2 + at - start) as u64;
                return None;
            }
            at += 1;
        }
        self.work += 4 * (end - start) as u64;
        let (mut best, mut least) = (None, i64::MAX);
        while at > start + 1 {
            at -= 1;
            if trail.values[words[at] as usize] == UNKNOWN {
                let lost = self.item_of[words[at] as usize ^ 1];
                let is_free = lost == NO_ITEM || self.loss.is_empty();
                let loss = if is_free { 0 } else { self.loss[lost as usize * self.stride] };
                let cost = 256 * loss as i64 + self.random.below(256) as i64;
                if cost < least {
                    (best, least) = (Some(words[at]), cost);
                }
            }
        }
        best
    }
}

impl Guide for Nearby<'_> {
    fn advise(&mut self, trail: &Trail) -> Advice {
        if self.next.on_trail == 0 {
            self.next.on_trail = trail.first_assumed();
        }
        while self.next.on_trail < trail.literals.len {
            let literal = trail.literals.items[self.next.on_trail] as usize;
            let occurrences = &self.clauses.occurrences[literal ^ 1];
            while !bits::has(self.row, literal) && self.next.occurrence < occurrences.len {
                let start = occurrences.items[self.next.occurrence] as usize;
                self.next.occurrence += 1;
                if let Some(fix) = self.cheapest_fix(trail, start) {
                    return Advice::Decide(Lit(fix));
                }
            }
            self.next = Cursor { on_trail: self.next.on_trail + 1, occurrence: 0 };
            self.work += 1;
        }
        Advice::Stop
    }

    fn restart(&mut self) {
        self.next = Cursor::default();
    }
}
