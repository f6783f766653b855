//! The simplest explanation of the runs so far: a few boxes that hold the failing rows between them.

use super::ValueSet;
use super::log::{Log, Trial};
use super::suspects::{Evidence, MARGIN, Suspect};
use super::terms::{all_hold, parameters};
use crate::bits;
use crate::internal::product;

/// Failures that need more boxes than this have no pattern worth showing.
const MOST_BOXES: usize = 24;
/// This many boxes over the same parameters are one fault that is no box, such as `a < b`.
pub(super) const BOXES_OF_A_RELATION: usize = 3;
/// How many sets of parameters are tried as those of a relation.
const RELATIONS_TRIED: usize = 3;
/// A failing row that they cannot tell from a passing one counts as this many of their combinations.
const COST_OF_EXCEPTION: usize = 20;

/// What may have made one row, the seed, fail.
pub(crate) struct Hypothesis {
    pub(crate) seed: usize,
    /// The likeliest first.
    pub(crate) suspects: Vec<Suspect>,
    /// Whether the search for them ran to its end.
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "`locate` reads it"))]
    pub(crate) is_whole: bool,
    /// The places at which its rows fail. There are none if that of the seed is unknown.
    places: Vec<usize>,
}

impl Hypothesis {
    pub(super) fn terms(&self) -> &[ValueSet] {
        &self.suspects[0].terms
    }

    /// Whether it would account for a failure of this row.
    pub(super) fn explains(&self, trial: &Trial) -> bool {
        self.is_alike(trial) && all_hold(self.terms(), &trial.row)
    }

    /// Whether a row fails at one of its places, as far as is known.
    pub(super) fn is_alike(&self, trial: &Trial) -> bool {
        is_at(&self.places, trial)
    }

    pub(super) fn has(&self, parameter: usize) -> bool {
        self.terms().iter().any(|term| term.parameter == parameter)
    }

    /// Whether a row holds every term but that of one parameter.
    pub(super) fn lacks_only(&self, parameter: usize, row: &[usize]) -> bool {
        self.has(parameter)
            && self.terms().iter().all(|term| term.holds(row) != (term.parameter == parameter))
    }

    /// The odds of each likely suspect, in proportion to the others'.
    pub(super) fn odds(&self) -> Vec<u64> {
        let limit = self.suspects[0].cost + MARGIN;
        let likely = self.suspects.iter().take_while(|suspect| suspect.cost < limit);
        likely.map(|suspect| 1 << (limit - suspect.cost)).collect()
    }

    /// Whether it fails as another does, and has no parameter that the other lacks.
    pub(super) fn is_part_of(&self, whole: &Self) -> bool {
        self.places == whole.places && self.terms().iter().all(|term| whole.has(term.parameter))
    }
}

fn is_at(places: &[usize], trial: &Trial) -> bool {
    places.is_empty() || trial.place.is_none_or(|place| places.contains(&place))
}

/// Hypotheses of up to `most` suspects each.
///
/// Rows that fail at different places are kept apart. But where two faults overlap, the same one
/// always strikes first. So if the overlap of two boxes shows both places, those are one fault's.
pub(crate) fn explain(log: &Log<'_>, most: usize) -> Vec<Hypothesis> {
    let mut kinds = Vec::from_iter(0..log.places.len());
    'merged: loop {
        let hypotheses = simplest_cover(log, &kinds, most);
        let shows_in = |one: &Hypothesis, other: &Hypothesis| {
            0 < log.count(&|trial| {
                let is_placed = trial.fails() && trial.place.is_some();
                is_placed && one.explains(trial) && all_hold(other.terms(), &trial.row)
            })
        };
        for first in &hypotheses {
            for second in &hypotheses {
                if let ([kept, ..], [merged, ..]) = (&*first.places, &*second.places)
                    && kept < merged
                    && shows_in(first, second)
                    && shows_in(second, first)
                {
                    second.places.iter().for_each(|&place| kinds[place] = kinds[*kept]);
                    continue 'merged;
                }
            }
        }
        return hypotheses;
    }
}

/// Finds the suspects for a seed, and whether they are all the likely ones.
type Suspects<'a> = dyn Fn(&Evidence<'_>) -> (Vec<Suspect>, bool) + 'a;

/// Chance boxes easily outdo the small ones of a relation, one at a time. So where there are many,
/// this also tries to make do with one set of parameters.
fn simplest_cover(log: &Log<'_>, kinds: &[usize], most: usize) -> Vec<Hypothesis> {
    let mut best = cover(log, kinds, &|evidence| evidence.suspects(most));
    if best.len() < BOXES_OF_A_RELATION {
        return best;
    }
    for chosen in likely_relations(log, &best) {
        if best.iter().all(|it| it.terms().iter().all(|term| chosen.contains(&term.parameter))) {
            break;
        }
        let other = cover(log, kinds, &|evidence| {
            if log.has_like(&evidence.passing, evidence.seed, &chosen) {
                return evidence.suspects(most);
            }
            (vec![evidence.fit(&chosen)], true)
        });
        if length(&other) < length(&best) {
            best = other;
        }
    }
    best
}

/// The sets of parameters, among the suspects', whose table of verdicts would be the smallest.
fn likely_relations(log: &Log<'_>, hypotheses: &[Hypothesis]) -> Vec<Vec<usize>> {
    let passing = log.those(&|trial| trial.has_passed && trial.stops.is_empty());
    let (mut sets, mut sizes) = (Vec::new(), Vec::new());
    for hypothesis in hypotheses {
        for suspect in &hypothesis.suspects {
            let set = parameters(&suspect.terms);
            if set.len() < 2 || sets.contains(&set) {
                continue;
            }
            let exceptions = log.count(&|it| it.fails() && log.has_like(&passing, &it.row, &set));
            let table = product(&set, &log.model.sizes());
            let size = table.saturating_add(COST_OF_EXCEPTION * exceptions);
            let rank = sizes.partition_point(|&other| other <= size);
            sizes.insert(rank, size);
            sets.insert(rank, set);
        }
    }
    sets.truncate(RELATIONS_TRIED);
    sets
}

/// The cost of some boxes together. One over the parameters of an earlier one costs half.
fn length(hypotheses: &[Hypothesis]) -> usize {
    let mut length = 0;
    for (at, hypothesis) in hypotheses.iter().enumerate() {
        let is_part = hypotheses[..at].iter().any(|earlier| hypothesis.is_part_of(earlier));
        length += hypothesis.suspects[0].length * if is_part { 1 } else { 2 };
    }
    length
}

/// A greedy set cover. `kinds` has the same number for the places that count as one.
fn cover(log: &Log<'_>, kinds: &[usize], suspects: &Suspects<'_>) -> Vec<Hypothesis> {
    // Where rows fail by chance, chasing the extra ones would never end.
    let is_flaky = log.has_flaky_row();
    let mut open = log.those(&|trial| trial.fails() && (trial.is_in_suite || !is_flaky));
    // A fault of ordinary rows can also strike before a row stops, so those are explained first.
    let ordinary = log.those(&|trial| trial.stops.is_empty());
    let mut hypotheses: Vec<Hypothesis> = Vec::new();
    while hypotheses.len() < MOST_BOXES
        && let Some(seed) = bits::first_common(&open, &ordinary).or(bits::first(&open))
    {
        let hypothesis = hypothesis(log, seed, &open, kinds, suspects);
        bits::remove(&mut open, &hypothesis.suspects[0].rows);
        hypotheses.push(hypothesis);
    }
    // Later boxes may hold all the rows of an earlier one.
    for at in (0..hypotheses.len()).rev() {
        let hypothesis = hypotheses.remove(at);
        let mut only_its = hypothesis.suspects[0].rows.clone();
        hypotheses.iter().for_each(|other| bits::remove(&mut only_its, &other.suspects[0].rows));
        if bits::first(&only_its).is_some() {
            hypotheses.insert(at, hypothesis);
        }
    }
    hypotheses
}

fn hypothesis(
    log: &Log<'_>,
    seed: usize,
    open: &[u64],
    kinds: &[usize],
    suspects: &Suspects<'_>,
) -> Hypothesis {
    let failure = &log.trials[seed];
    let is_alike = |&other: &usize| failure.place.is_some_and(|place| kinds[place] == kinds[other]);
    let places = Vec::from_iter((0..kinds.len()).filter(is_alike));
    let passing = log.those(&|trial| trial.has_passed && trial.bears_on(failure));
    let failing = log.those(&|trial| trial.fails() && is_at(&places, trial));
    let mut alike = log.those(&|trial| trial.bears_on(failure));
    bits::keep(&mut alike, &failing);
    let mut open = open.to_vec();
    bits::keep(&mut open, &alike);
    let evidence = Evidence { log, seed: &failure.row, passing, failing, alike, open };
    let (suspects, is_whole) = suspects(&evidence);
    Hypothesis { seed, suspects, is_whole, places }
}
