//! Works out why a conflict arose, by following the trail's reasons backwards.

use super::queue::Queue;
use super::trail::{LENGTH, LITERALS, NO_REASON};
use super::{List, Lit, Trail};

#[derive(Default)]
pub(super) struct Analysis {
    /// The last clause that was learnt.
    pub(super) learnt: List,
    /// For each variable, whether the analysis under way has met it.
    is_seen: Box<[bool]>,
    seen: List,
}

impl Analysis {
    /// Resolves the conflict with reasons until one literal of the last level is left, the "first
    /// unique implication point", which it puts first in `learnt`. Returns the highest level of
    /// the other literals, one of which it puts second.
    pub(super) fn analyze(&mut self, trail: &Trail, conflict: u32, queue: &mut Queue) -> usize {
        self.reset(trail);
        self.learnt.push(0);
        let (mut clause, mut place, mut open) = (conflict, trail.literals.len, 0);
        loop {
            open += self.meet_clause(trail, clause, trail.levels.len as u32);
            place -= 1;
            while !self.is_seen[trail.literals.items[place] as usize / 2] {
                place -= 1;
            }
            open -= 1;
            if open == 0 {
                break;
            }
            clause = trail.reasons.items[trail.literals.items[place] as usize / 2];
        }
        self.learnt.items[0] = trail.literals.items[place] ^ 1;
        let mut at = self.seen.len;
        while at > 0 {
            at -= 1;
            queue.move_to_front(self.seen.items[at]);
        }
        self.minimise(trail)
    }

    /// The decisions that make `failed` false, and `failed` itself, in ascending order.
    pub(super) fn assumptions_behind(&mut self, trail: &Trail, failed: Lit) -> Vec<u32> {
        self.reset(trail);
        self.meet(trail, failed.0, 0);
        let mut found = vec![failed.0];
        for &literal in trail.literals.as_slice().iter().rev() {
            match trail.reasons.items[literal as usize / 2] {
                _ if !self.is_seen[literal as usize / 2] => {}
                NO_REASON => found.push(literal),
                reason => _ = self.meet_clause(trail, reason, 0),
            }
        }
        crate::sort::by(&mut found, &Ord::cmp);
        found
    }

    fn reset(&mut self, trail: &Trail) {
        while self.seen.len > 0 {
            self.seen.len -= 1;
            self.is_seen[self.seen.items[self.seen.len] as usize] = false;
        }
        if self.is_seen.len() < trail.variables() {
            self.is_seen = vec![false; 2 * trail.variables()].into();
        }
        self.learnt.len = 0;
    }

    /// Meets each literal of a clause. Returns how many new ones are of `level`.
    fn meet_clause(&mut self, trail: &Trail, clause: u32, level: u32) -> usize {
        let (words, first) = (&*trail.clauses.items, clause as usize + LITERALS);
        let (mut at, end, mut count) = (first, first + words[clause as usize + LENGTH] as usize, 0);
        while at < end {
            count += self.meet(trail, words[at], level);
            at += 1;
        }
        count
    }

    /// Returns 1 for a new literal of `level`. A new one of another level joins the learnt clause.
    #[inline(always)]
    fn meet(&mut self, trail: &Trail, literal: u32, level: u32) -> usize {
        let variable = literal as usize / 2;
        if self.is_seen[variable] || trail.level_of.items[variable] == 0 {
            return 0;
        }
        self.is_seen[variable] = true;
        self.seen.push(variable as u32);
        if trail.level_of.items[variable] == level {
            return 1;
        }
        self.learnt.push(literal);
        0
    }

    /// Drops each literal that the others imply, and returns the level to jump back to.
    fn minimise(&mut self, trail: &Trail) -> usize {
        let (mut at, mut level) = (1, 0);
        while at < self.learnt.len {
            let literal = self.learnt.items[at];
            if self.is_implied(trail, literal) {
                self.learnt.len -= 1;
                self.learnt.items[at] = self.learnt.items[self.learnt.len];
                continue;
            }
            if trail.level_of.items[literal as usize / 2] > level {
                level = trail.level_of.items[literal as usize / 2];
                (self.learnt.items[at], self.learnt.items[1]) = (self.learnt.items[1], literal);
            }
            at += 1;
        }
        level as usize
    }

    fn is_implied(&self, trail: &Trail, literal: u32) -> bool {
        let reason = trail.reasons.items[literal as usize / 2];
        if reason == NO_REASON {
            return false;
        }
        let (words, mut at) = (&*trail.clauses.items, reason as usize + LITERALS);
        let end = at + words[reason as usize + LENGTH] as usize;
        while at < end
            && (self.is_seen[words[at] as usize / 2]
                || trail.level_of.items[words[at] as usize / 2] == 0)
        {
            at += 1;
        }
        at == end
    }
}
