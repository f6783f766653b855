//! How many rounds a cycle has, and which rows of a suite fall to one of them.

use super::{deal, refusal};
use crate::model::holds;
use crate::random::Random;
use crate::{Error, Options, RequiredRow, Round, Row};

/// What each cycle's suite must fit.
pub(super) struct Schedule<'s> {
    /// What every round holds.
    standing: &'s [RequiredRow],
    /// The rows in each round.
    pub(super) budget: usize,
    pub(super) round: Round,
    /// It depends on the seed and the cycle alone, so that a cycle's rounds agree on their suite.
    pub(super) random: Random,
}

impl<'s> Schedule<'s> {
    /// The schedule that fits the `first` suite, and that suite's parts.
    pub(super) fn new(
        options: &Options,
        standing: &'s [RequiredRow],
        first: &[Row],
    ) -> Result<(Self, Parts), Error> {
        let (Some(budget @ 1..), Some(number)) = (options.rows, options.round) else {
            return Err(refusal("`round` needs `rows`, to say how many a round has"));
        };
        let parts = Parts::new(standing, first.to_vec());
        let length = parts.rounds(budget).ok_or_else(|| parts.no_room(budget))?;
        let round = Round { number, cycle_length: length as u64 };
        let random = Random::new(options.seed).stream(round.cycle_index());
        Ok((Self { standing, budget, round, random }, parts))
    }

    fn length(&self) -> usize {
        self.round.cycle_length as usize
    }

    pub(super) fn fit(&self, rows: Vec<Row>) -> Option<Parts> {
        let parts = Parts::new(self.standing, rows);
        (parts.rounds(self.budget)? <= self.length()).then_some(parts)
    }

    /// How many different rows a cycle has room for, when so many are in every round.
    pub(super) fn capacity(&self, standing: usize) -> usize {
        standing + self.length() * self.budget.saturating_sub(standing)
    }

    /// The round's rows, which may be fewer than the budget.
    pub(super) fn share(&mut self, parts: Parts) -> Vec<Row> {
        let mut hands = deal::evenly(parts.dealt, self.length(), &mut self.random);
        self.random = self.random.stream(self.round.place() as u64);
        [parts.standing, hands.swap_remove(self.round.place())].concat()
    }
}

/// A complete suite, as the rows that are in every round and those that are in one.
pub(super) struct Parts {
    pub(super) standing: Vec<Row>,
    dealt: Vec<Row>,
}

impl Parts {
    /// Sets apart few rows that hold the required ones, as each costs a place in every round.
    fn new(required: &[RequiredRow], mut dealt: Vec<Row>) -> Self {
        let (mut standing, mut left) = (Vec::new(), Vec::from_iter(required));
        // The fullest have the least choice, so they are taken first, from the end.
        left.sort_by_key(|required| required.cells.len());
        while let Some(required) = left.pop() {
            let holders = (0..dealt.len()).filter(|&row| holds(&dealt[row], &required.cells));
            let others =
                |&row: &usize| left.iter().filter(|r| holds(&dealt[row], &r.cells)).count();
            if let Some(holder) = holders.max_by_key(others) {
                left.retain(|other| !holds(&dealt[holder], &other.cells));
                standing.push(dealt.remove(holder));
            }
        }
        Self { standing, dealt }
    }

    pub(super) fn rows(&self) -> Vec<Row> {
        [&self.standing[..], &self.dealt].concat()
    }

    /// How many rounds the suite takes, unless the standing rows leave no room for the rest.
    fn rounds(&self, budget: usize) -> Option<usize> {
        match (self.dealt.len(), budget.checked_sub(self.standing.len())?) {
            (0, _) => Some(1),
            (_, 0) => None,
            (dealt, room) => Some(dealt.div_ceil(room)),
        }
    }

    fn no_room(&self, budget: usize) -> Error {
        let included = self.standing.len();
        let least = included + usize::from(!self.dealt.is_empty());
        refusal(format!(
            "`rows` is {budget}, and included rows take {included} in every round; raise it to at \
             least {least}, or include fewer"
        ))
    }
}
