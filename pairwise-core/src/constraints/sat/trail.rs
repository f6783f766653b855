//! The clauses, the literals that are true so far, and unit propagation with two watched literals.

use super::queue::Queue;
use super::{List, Lit};

pub(crate) const UNKNOWN: u8 = 0;
pub(crate) const TRUE: u8 = 1;
pub(crate) const FALSE: u8 = 2;

// A clause is a run of [`Trail::clauses`] with these fields. Its first two literals are watched.
pub(super) const LENGTH: usize = 0;
const IS_LEARNT: usize = 1;
pub(super) const LITERALS: usize = 2;

/// The reason of a decision, and of a literal that holds outright.
pub(super) const NO_REASON: u32 = u32::MAX;
/// Marks the watch of a clause of two literals, which need not be read.
const BINARY: u32 = 1 << 31;
/// Learnt clauses may fill this many words before the long ones are forgotten.
const MOST_LEARNT: usize = 400_000;
const LONGEST_KEPT: u32 = 4;

#[derive(Default)]
pub(crate) struct Trail {
    /// For each literal: [`TRUE`], [`FALSE`] or [`UNKNOWN`].
    pub(crate) values: Box<[u8]>,
    /// The true literals, in the order in which they became so.
    pub(crate) literals: List,
    /// Where each decision level starts in `literals`.
    pub(crate) levels: List,
    /// How many steps propagation has taken, for those who budget work.
    pub(crate) work: u64,
    /// How many of `literals` have been propagated.
    propagated: usize,
    /// For each assigned variable, its level, and the clause that implied it.
    pub(super) level_of: List,
    pub(super) reasons: List,
    pub(super) clauses: List,
    /// The words of `clauses` that were learnt and may be forgotten.
    learnt_words: usize,
    /// For each literal, two words for each clause that watches it: another of the clause's
    /// literals, which if true spares a visit, and where the clause starts.
    watches: Box<[List]>,
}

impl Trail {
    pub(crate) fn variables(&self) -> usize {
        self.reasons.len
    }

    pub(super) fn add_variable(&mut self) -> Lit {
        let literal = 2 * self.reasons.len;
        if literal == self.values.len() {
            let mut values: Vec<_> = std::mem::take(&mut self.values).into_vec();
            values.resize(2 * literal + 16, UNKNOWN);
            let mut watches: Vec<_> = std::mem::take(&mut self.watches).into_vec();
            watches.resize(values.len(), List::default());
            (self.values, self.watches) = (values.into(), watches.into());
        }
        self.level_of.push(0);
        self.reasons.push(NO_REASON);
        Lit(literal as u32)
    }

    /// Adds a clause at level 0. Returns false if no literal of it can be true.
    pub(super) fn add_clause(&mut self, clause: &[Lit]) -> bool {
        let start = self.start_clause(false);
        let (mut is_satisfied, mut at) = (false, 0);
        // Each literal that is kept counts as false for now, which finds repeats and opposites.
        while at < clause.len() && !is_satisfied {
            let literal = clause[at].0;
            is_satisfied = self.values[literal as usize] == TRUE;
            if self.values[literal as usize] == UNKNOWN {
                self.set_values(literal, FALSE, TRUE);
                self.clauses.push(literal);
            }
            at += 1;
        }
        at = start + LITERALS;
        while at < self.clauses.len {
            self.set_values(self.clauses.items[at], UNKNOWN, UNKNOWN);
            at += 1;
        }
        let length = self.clauses.len - start - LITERALS;
        if !is_satisfied && length > 1 {
            self.finish_clause(start);
            return true;
        }
        if !is_satisfied && length == 1 {
            self.assign(self.clauses.items[start + LITERALS], NO_REASON);
        }
        self.clauses.len = start;
        is_satisfied || length == 1
    }

    /// Adds a clause whose first literal is unassigned and the rest false, and makes that one true.
    pub(super) fn add_learnt(&mut self, clause: &[u32]) {
        if clause.len() == 1 {
            return self.assign(clause[0], NO_REASON);
        }
        let start = self.start_clause(true);
        for &literal in clause {
            self.clauses.push(literal);
        }
        self.finish_clause(start);
        if clause.len() > LONGEST_KEPT as usize {
            self.learnt_words += LITERALS + clause.len();
        }
        self.assign(clause[0], start as u32);
    }

    /// Visits each clause that was added and not learnt, less the literals known false by then.
    pub(crate) fn for_each_clause(&self, visit: &mut dyn FnMut(&[u32])) {
        let mut rest = self.clauses.as_slice();
        while !rest.is_empty() {
            let (clause, later) = rest.split_at(LITERALS + rest[LENGTH] as usize);
            if clause[IS_LEARNT] == 0 {
                visit(&clause[LITERALS..]);
            }
            rest = later;
        }
    }

    /// Where the literals that rest on an assumption or a decision start in `literals`.
    pub(crate) fn first_assumed(&self) -> usize {
        if self.levels.len == 0 { self.literals.len } else { self.levels.items[0] as usize }
    }

    /// Whether a literal is false under no assumption.
    pub(crate) fn is_refuted(&self, literal: Lit) -> bool {
        self.values[literal.0 as usize] == FALSE && self.level_of.items[literal.0 as usize / 2] == 0
    }

    /// The literals that rest on an assumption or a decision.
    pub(crate) fn implied(&self) -> &[u32] {
        &self.literals.items[self.first_assumed()..self.literals.len]
    }

    #[inline(always)]
    pub(super) fn is_cluttered(&self) -> bool {
        self.learnt_words > MOST_LEARNT
    }

    /// Must be called at level 0, where no literal's reason is read again.
    pub(super) fn forget_long_clauses(&mut self) {
        self.watches.iter_mut().for_each(|watches| watches.len = 0);
        let (old, mut at) = (std::mem::take(&mut self.clauses), 0);
        while at < old.len {
            let clause = &old.items[at..][..LITERALS + old.items[at + LENGTH] as usize];
            if clause[IS_LEARNT] == 0 || clause[LENGTH] <= LONGEST_KEPT {
                let start = self.clauses.len;
                for &word in clause {
                    self.clauses.push(word);
                }
                self.finish_clause(start);
            }
            at += clause.len();
        }
        self.learnt_words = 0;
    }

    /// Starts a level with a literal that is not false.
    #[inline(always)]
    pub(super) fn decide(&mut self, literal: Lit) {
        self.levels.push(self.literals.len as u32);
        if self.values[literal.0 as usize] == UNKNOWN {
            self.assign(literal.0, NO_REASON);
        }
    }

    /// Takes back every level after `level`, of which there must be one.
    pub(super) fn backtrack(&mut self, level: usize, queue: &mut Queue) {
        let kept = self.levels.items[level] as usize;
        while self.literals.len > kept {
            self.literals.len -= 1;
            let literal = self.literals.items[self.literals.len];
            self.set_values(literal, UNKNOWN, UNKNOWN);
            queue.release(literal);
        }
        (self.levels.len, self.propagated) = (level, kept);
    }

    /// Where all but one of a clause's literals are false, makes that one true. Returns a clause
    /// whose literals are all false, if it meets one.
    pub(super) fn propagate(&mut self) -> Option<u32> {
        while self.propagated < self.literals.len {
            let falsified = self.literals.items[self.propagated] ^ 1;
            self.propagated += 1;
            let (list, mut at) = (falsified as usize, 0);
            self.work += 2 + self.watches[list].len as u64 / 2;
            while at < self.watches[list].len {
                let blocker = self.watches[list].items[at];
                if self.values[blocker as usize] == TRUE {
                    at += 2;
                    continue;
                }
                let clause = self.watches[list].items[at + 1];
                let mut last = blocker;
                if clause & BINARY == 0 {
                    let Some(other) = self.rewatch(clause as usize, falsified) else {
                        let watches = &mut self.watches[list];
                        watches.len -= 2;
                        watches.items[at] = watches.items[watches.len];
                        watches.items[at + 1] = watches.items[watches.len + 1];
                        continue;
                    };
                    (last, self.watches[list].items[at]) = (other, other);
                }
                match self.values[last as usize] {
                    FALSE => return Some(clause & !BINARY),
                    UNKNOWN => self.assign(last, clause & !BINARY),
                    _ => {}
                }
                at += 2;
            }
        }
        None
    }

    /// Makes a clause watch another literal in place of `falsified`. If it cannot, or need not,
    /// returns the other watched literal.
    #[inline(always)]
    fn rewatch(&mut self, clause: usize, falsified: u32) -> Option<u32> {
        let (words, first) = (&mut *self.clauses.items, clause + LITERALS);
        let other = words[first] ^ words[first + 1] ^ falsified;
        if self.values[other as usize] == TRUE {
            return Some(other);
        }
        let (mut at, end) = (first + 2, first + words[clause + LENGTH] as usize);
        while at < end && self.values[words[at] as usize] == FALSE {
            at += 1;
        }
        self.work += (2 + at - first) as u64;
        if at == end {
            return Some(other);
        }
        let new = words[at];
        (words[first], words[first + 1], words[at]) = (other, new, falsified);
        self.watches[new as usize].push(other);
        self.watches[new as usize].push(clause as u32);
        None
    }

    #[inline(always)]
    fn assign(&mut self, literal: u32, reason: u32) {
        self.set_values(literal, TRUE, FALSE);
        self.level_of.items[literal as usize / 2] = self.levels.len as u32;
        self.reasons.items[literal as usize / 2] = reason;
        self.literals.push(literal);
    }

    #[inline(always)]
    fn set_values(&mut self, literal: u32, value: u8, opposite: u8) {
        self.values[literal as usize] = value;
        self.values[literal as usize ^ 1] = opposite;
    }

    fn start_clause(&mut self, is_learnt: bool) -> usize {
        self.clauses.push(0);
        self.clauses.push(is_learnt as u32);
        self.clauses.len - LITERALS
    }

    /// Gives the last clause, which starts here, its length and its watches.
    fn finish_clause(&mut self, start: usize) {
        let (words, length) = (&mut *self.clauses.items, self.clauses.len - start - LITERALS);
        words[start + LENGTH] = length as u32;
        let (first, second) = (words[start + LITERALS], words[start + LITERALS + 1]);
        let clause = start as u32 | if length == 2 { BINARY } else { 0 };
        self.watches[first as usize].push(second);
        self.watches[first as usize].push(clause);
        self.watches[second as usize].push(first);
        self.watches[second as usize].push(clause);
    }
}
