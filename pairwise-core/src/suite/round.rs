//! Where a round is in its cycle.

use std::ops::RangeInclusive;

/// One round of a budget, as [`Options::with_round`](crate::Options::with_round) asks for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Round {
    /// Its number.
    pub number: u64,
    /// How many rounds make a complete suite. It is the same for every number.
    pub cycle_length: u64,
}

impl Round {
    /// Whether it takes other rounds to make a complete suite.
    pub fn is_partial(self) -> bool {
        self.cycle_length > 1
    }

    /// The rounds that make a complete suite with this one.
    ///
    /// Cycles start at round 1. Round 0 is the first cycle's last round over again, so the first
    /// rounds are complete whether they are counted from 0 or from 1.
    pub fn cycle(self) -> RangeInclusive<u64> {
        let first = self.cycle_index() * self.cycle_length + u64::from(self.number > 0);
        first..=first.saturating_add(self.cycle_length - 1)
    }

    pub(crate) fn cycle_index(self) -> u64 {
        self.number.saturating_sub(1) / self.cycle_length
    }

    /// Which share of its cycle's suite it has.
    pub(crate) fn place(self) -> usize {
        (self.number % self.cycle_length) as usize
    }

    /// Says that it is partial, and which rounds together `achieve` something.
    pub fn describe(self, achieve: &str) -> String {
        let (Self { number, cycle_length }, (first, last)) = (self, self.cycle().into_inner());
        format!(
            "round {number} is partial: it takes {cycle_length} rounds, {first} to {last}, to {achieve}"
        )
    }
}
