//! The simplest explanation of the runs so far: a few boxes that hold the failing rows between them.

use super::ValueSet;
use super::log::{Log, Trial};
use super::suspects::{Evidence, MARGIN, Suspect};
use super::terms::all_hold;
use crate::{bits, sort};

/// Failures that need more boxes than this have no pattern worth showing.
const MOST_BOXES: usize = 24;
/// This many boxes over the same parameters are one fault that is no box, such as `a < b`.
const BOXES_OF_A_RELATION: usize = 3;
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
        is_at(&self.places, trial) && all_hold(self.terms(), &trial.row)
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
    fn is_part_of(&self, whole: &Self) -> bool {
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
            log.trials.iter().any(|trial| {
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
    let passing = log.those(&|trial| trial.has_passed && trial.stops.is_empty());
    let mut candidates: Vec<Vec<usize>> = Vec::new();
    for suspect in best.iter().flat_map(|hypothesis| &hypothesis.suspects) {
        let parameters = Vec::from_iter(suspect.terms.iter().map(|term| term.parameter));
        if parameters.len() > 1 && !candidates.contains(&parameters) {
            candidates.push(parameters);
        }
    }
    // What it would take to list the failing rows by a table of some parameters.
    let table_size = |parameters: &[usize]| {
        let size =
            parameters.iter().fold(1, |size: usize, &p| size.saturating_mul(log.holders[p].len()));
        let is_missed =
            |trial: &&Trial| trial.fails() && log.has_like(&passing, &trial.row, parameters);
        size.saturating_add(COST_OF_EXCEPTION * log.trials.iter().filter(is_missed).count())
    };
    let mut sizes = Vec::from_iter(candidates.iter().map(|it| (table_size(it), it)));
    sort::by_key(&mut sizes, |sized| sized.0);
    for (_, parameters) in sizes.into_iter().take(RELATIONS_TRIED) {
        if best.iter().flat_map(Hypothesis::terms).all(|term| parameters.contains(&term.parameter))
        {
            break;
        }
        let other = cover(log, kinds, &|evidence| match log.has_like(
            &evidence.passing,
            evidence.seed,
            parameters,
        ) {
            true => evidence.suspects(most),
            false => (vec![evidence.fit(parameters)], true),
        });
        if length(&other) < length(&best) {
            best = other;
        }
    }
    best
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

/// One line of a report.
pub(super) struct Fault {
    /// One box, or those of a relation. The first has every parameter that any has.
    pub(super) boxes: Vec<Hypothesis>,
}

impl Fault {
    pub(super) fn all_in(mut hypotheses: Vec<Hypothesis>) -> Vec<Self> {
        let mut faults = Vec::new();
        sort::by_key(&mut hypotheses, |hypothesis| !hypothesis.terms().len());
        while !hypotheses.is_empty() {
            let whole = hypotheses.remove(0);
            let mut parts = vec![&whole];
            parts.extend(hypotheses.iter().filter(|part| part.is_part_of(&whole)));
            // Separate faults seldom have the very same parameters.
            let are_twins = |[first, second]: [&Hypothesis; 2]| {
                first.terms().len() > 1 && first.is_part_of(second) && second.is_part_of(first)
            };
            let is_relation = parts.len() >= BOXES_OF_A_RELATION
                && (1..parts.len())
                    .any(|at| parts[..at].iter().any(|it| are_twins([it, parts[at]])));
            let parts = hypotheses.extract_if(.., |part| is_relation && part.is_part_of(&whole));
            let mut boxes = Vec::from_iter(parts);
            boxes.insert(0, whole);
            faults.push(Self { boxes });
        }
        sort::by_key(&mut faults, |fault| fault.main().seed);
        faults
    }

    pub(super) fn main(&self) -> &Hypothesis {
        &self.boxes[0]
    }

    /// Whether it is a relation whose parameters tell a failing row from all that passed. One of
    /// many values has more boxes than are sought.
    pub(super) fn may_explain(&self, log: &Log<'_>, trial: &Trial) -> bool {
        let parameters = Vec::from_iter(self.main().terms().iter().map(|term| term.parameter));
        self.is_relation()
            && is_at(&self.main().places, trial)
            && !log.has_like(
                &log.those(&|it| it.has_passed && it.bears_on(trial)),
                &trial.row,
                &parameters,
            )
    }

    pub(super) fn is_relation(&self) -> bool {
        self.boxes.len() > 1
    }

    pub(super) fn explains(&self, trial: &Trial) -> bool {
        self.boxes.iter().any(|hypothesis| hypothesis.explains(trial))
    }
}
