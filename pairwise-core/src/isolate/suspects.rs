//! The suspects for one failing row, the *seed*, each with a measure of how unlikely it is.
//!
//! A suspect is a box: a set of values for each of a few parameters. It holds the seed and no
//! passing row. Every passing row differs from the seed in one of its parameters, so those are a
//! hitting set of the differences. Its values are then fitted to the other failing rows.

use super::ValueSet;
use super::log::{Log, Trials};
use crate::bits::{self, ones};
use crate::sort;

/// Each cost is a number of bits: one more halves the odds.
pub(crate) const COST_OF_TERM: usize = 3;
/// A failing row that a suspect lacks counts against it but does not clear it, as that row may
/// have met another fault.
const COST_OF_ROW: usize = 4;
/// The search ends where every further suspect would cost this much more than the likeliest.
pub(super) const MARGIN: usize = 7;
/// How many choices of parameters may be looked at for each suspect that is wanted.
const WORK_FOR_A_SUSPECT: usize = 200;
const LEAST_WORK: usize = 20_000;

pub(crate) struct Suspect {
    /// In the order of their parameters.
    pub(crate) terms: Vec<ValueSet>,
    /// The failing rows that it would explain.
    pub(crate) rows: Trials,
    /// The cost of its terms alone.
    pub(crate) length: usize,
    pub(super) cost: usize,
}

/// What the other rows say about a seed.
pub(super) struct Evidence<'a> {
    pub(super) log: &'a Log<'a>,
    pub(super) seed: &'a [usize],
    /// The passing rows that bear on it.
    pub(super) passing: Trials,
    /// The rows that failed as the seed did.
    pub(super) failing: Trials,
    /// Those of them that bear on it.
    pub(super) alike: Trials,
    /// Those of them that nothing else explains. They include the seed.
    pub(super) open: Trials,
}

/// The enumeration of hitting sets.
struct Search {
    /// The parameters that may still be chosen, those in which most open rows are like the seed first.
    order: Vec<usize>,
    chosen: Vec<usize>,
    found: Vec<Suspect>,
    room: usize,
    work: usize,
}

impl Evidence<'_> {
    /// At least one suspect, likeliest first, and whether `most` was enough for all that are no
    /// larger than it or than a pair.
    pub(super) fn suspects(&self, most: usize) -> (Vec<Suspect>, bool) {
        let all = Vec::from_iter(0..self.seed.len());
        let mut order = all.clone();
        sort::by_key(&mut order, |&p| !bits::count_common(self.like_seed(p), &self.open));
        let (found, work) = (vec![self.fit(&all)], LEAST_WORK.max(most * WORK_FOR_A_SUSPECT));
        let mut search = Search { order, chosen: Vec::new(), found, room: most, work };
        let mut is_whole = true;
        for size in 1..=all.len() {
            let likeliest = &search.found[0];
            let terms = likeliest.terms.len();
            if size * COST_OF_TERM >= likeliest.cost + MARGIN || size > terms + 2 {
                break;
            }
            self.extend(&mut search, size, &self.passing, &mut vec![false; all.len()]);
            sort::by_key(&mut search.found, |suspect| suspect.cost);
            is_whole &= !search.is_spent() || size > terms.max(2);
        }
        (search.found, is_whole)
    }

    fn like_seed(&self, parameter: usize) -> &[u64] {
        &self.log.holders[parameter][self.seed[parameter]]
    }

    /// Finds the suspects with `more` parameters than those chosen, in which the `passing` rows are
    /// like the seed. An earlier branch has tried those that are barred.
    fn extend(&self, search: &mut Search, more: usize, passing: &[u64], is_barred: &mut [bool]) {
        let Some(first) = bits::first(passing) else {
            if more == 0 {
                search.room -= 1;
                let suspect = self.fit(&search.chosen);
                if !search.found.iter().any(|known| known.terms == suspect.terms) {
                    search.found.push(suspect);
                }
            }
            return;
        };
        let (row, mut tried) = (&self.log.trials[first].row, Vec::new());
        for at in 0..row.len() {
            let parameter = search.order[at];
            if row[parameter] == self.seed[parameter] || is_barred[parameter] || search.is_spent() {
                continue;
            }
            search.work -= 1;
            if more > 1 || bits::first_common(passing, self.like_seed(parameter)).is_none() {
                let mut still_passing = passing.to_vec();
                bits::keep(&mut still_passing, self.like_seed(parameter));
                search.chosen.push(parameter);
                self.extend(search, more - 1, &still_passing, is_barred);
                search.chosen.pop();
                is_barred[parameter] = true;
                tried.push(parameter);
            }
        }
        tried.into_iter().for_each(|parameter| is_barred[parameter] = false);
    }

    /// A box over some of these parameters that holds many open rows. No passing row may be like
    /// the seed in all of them.
    pub(super) fn fit(&self, parameters: &[usize]) -> Suspect {
        let mut terms = self.needed(self.narrowed(parameters));
        self.widen(&mut terms);
        let mut length = 0;
        for term in &terms {
            // "All but one" is nearly as likely as "one".
            let (held, all) = (term.values.len(), self.log.holders[term.parameter].len());
            length += COST_OF_TERM + if held == 1 { 0 } else { 1 + (held - 1).min(all - held) };
        }
        let rows = self.inside(&terms, &self.failing);
        let missed = bits::count(&self.open) - bits::count_common(&self.open, &rows);
        Suspect { terms, rows, length, cost: length + COST_OF_ROW * missed as usize }
    }

    /// Starts from the values of all the open rows. While that holds a passing row, it drops the
    /// value that is in the most of those for each open row lost.
    fn narrowed(&self, parameters: &[usize]) -> Vec<ValueSet> {
        let mut kept = self.open.clone();
        loop {
            let mut terms = Vec::new();
            for &parameter in parameters {
                let holders = &self.log.holders[parameter];
                let is_kept = |&value: &usize| bits::first_common(&holders[value], &kept).is_some();
                terms.push(ValueSet::new(parameter, (0..holders.len()).filter(is_kept).collect()));
            }
            let passing = self.inside(&terms, &self.passing);
            let (mut worst, mut most) = (None, 0);
            for &ValueSet { parameter, ref values } in &terms {
                for &value in values {
                    let holders = &self.log.holders[parameter][value];
                    let worth = (u64::from(bits::count_common(holders, &passing)) << 20)
                        / u64::from(bits::count_common(holders, &kept));
                    if worth > most && value != self.seed[parameter] {
                        (worst, most) = (Some(holders), worth);
                    }
                }
            }
            match worst {
                Some(holders) => bits::remove(&mut kept, holders),
                None => return terms,
            }
        }
    }

    /// Few of the terms that still keep every passing row out, none of which can go.
    fn needed(&self, mut terms: Vec<ValueSet>) -> Vec<ValueSet> {
        let (mut needed, mut passing) = (Vec::new(), self.passing.clone());
        while bits::first(&passing).is_some() {
            let left = |&at: &usize| bits::count_common(&self.log.holding(&terms[at]), &passing);
            let best = (0..terms.len()).min_by_key(left).expect("no passing row is the seed");
            bits::keep(&mut passing, &self.log.holding(&terms[best]));
            needed.push(terms.remove(best));
        }
        for at in (0..needed.len().saturating_sub(1)).rev() {
            let term = needed.remove(at);
            if bits::first(&self.inside(&needed, &self.passing)).is_some() {
                needed.insert(at, term);
            }
        }
        sort::by_key(&mut needed, |term| term.parameter);
        needed
    }

    /// Takes in each failing row whose values let no passing row in, the open ones first.
    fn widen(&self, terms: &mut [ValueSet]) {
        let mut holding = Vec::from_iter(terms.iter().map(|term| self.log.holding(term)));
        for trial in ones(&self.open).chain(ones(&self.alike)) {
            let row = &self.log.trials[trial].row;
            // Indexed by hand, as this is the inner loop and it runs unoptimised.
            let (mut let_in, mut word) = (0, 0);
            while word < self.passing.len() && let_in == 0 {
                let mut at = 0;
                let_in = self.passing[word];
                while at < terms.len() {
                    let parameter = terms[at].parameter;
                    let_in &= holding[at][word] | self.log.holders[parameter][row[parameter]][word];
                    at += 1;
                }
                word += 1;
            }
            for at in 0..if let_in == 0 { terms.len() } else { 0 } {
                let ValueSet { parameter, values } = &mut terms[at];
                if let Err(place) = values.binary_search(&row[*parameter]) {
                    values.insert(place, row[*parameter]);
                    bits::add(&mut holding[at], &self.log.holders[*parameter][row[*parameter]]);
                }
            }
        }
    }

    fn inside(&self, terms: &[ValueSet], trials: &[u64]) -> Trials {
        let mut inside = trials.to_vec();
        terms.iter().for_each(|term| bits::keep(&mut inside, &self.log.holding(term)));
        inside
    }
}

impl Search {
    fn is_spent(&self) -> bool {
        self.room == 0 || self.work == 0
    }
}
