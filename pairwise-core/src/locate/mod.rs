//! From rows that failed and rows that passed to the values that are to blame.
//!
//! This is the explanation that [`Isolation`](crate::Isolation) starts from, with no rows to test it.

mod verdict;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

pub use verdict::{Verdict, are_verdicts};

use crate::bits::{self, ones};
use crate::isolate::explanation::{Hypothesis, explain};
use crate::isolate::log::Log;
use crate::isolate::suspects::{self, COST_OF_TERM};
use crate::isolate::terms::combination;
use crate::verification::check_fit;
use crate::{Combination, Diagnostic, Error, Kind, Model, Row, ValueSet, sort};

/// Failures that need more causes than this have no pattern worth showing.
const MOST_CAUSES: usize = 8;
/// A box of more terms than this is mere chance.
const MOST_TERMS: usize = 6;
/// How many suspects are weighed for a failing row, times the number of rows.
const MOST_WORK: usize = 200_000;
/// The rows times the values, which is 512 MiB of bits.
const MOST_BITS: u64 = 1 << 32;

/// What the verdicts on some rows say about why they failed. A row that ran more than once counts
/// once, under the index of its first verdict.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The rows that failed, and never passed.
    pub failing: Vec<usize>,
    /// The rows that passed, and never failed.
    pub passing: Vec<usize>,
    /// The rows that did both. They count neither for nor against a combination.
    pub flaky: Vec<usize>,
    /// The simplest explanation: a few short suspects that are between them in every failing row.
    /// Empty if no row passed, as any suspect would then do.
    pub causes: Vec<Cause>,
    /// The other suspects that are about as short as a cause, those in the most failing rows first.
    pub others: Vec<Suspect>,
    /// The failing rows that no cause accounts for.
    pub unexplained: Vec<usize>,
    /// Whether the search ran to its end. If not, the lists may lack some suspects.
    pub is_whole: bool,
}

/// One fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// What it could be, likeliest first. More than one means that the rows cannot tell them apart.
    pub suspects: Vec<Suspect>,
}

/// Values that are in a failing row and in no passing row, though that is so of no fewer terms.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suspect {
    /// Its values. Each is in one of its failing rows.
    pub terms: Vec<ValueSet>,
    /// The combination of them that the first of those rows holds.
    pub combination: Combination,
    /// The failing rows that hold it.
    pub failing: Vec<usize>,
}

/// Finds the few sets of values that are in failing rows and in no passing row. `verdicts` has one
/// for each row.
///
/// A row that stops early, through an invalid value or an [`Outcome`](crate::Outcome), is evidence
/// only about rows that have the same reason to stop.
///
/// ```
/// use pairwise_core::{Model, Verdict::*, locate};
///
/// let mut model = Model::new();
/// model.add_parameter("os", ["Linux", "Windows"]);
/// model.add_parameter("bits", ["32", "64"]);
/// let rows = [vec![0, 0], vec![0, 1], vec![1, 0], vec![1, 1]];
/// let diagnosis = locate(&model, &rows, &[Failed, Passed, Failed, Passed])?;
/// assert_eq!(model.describe_terms(&diagnosis.causes[0].suspects[0].terms), "bits = 32");
/// # Ok::<(), pairwise_core::Error>(())
/// ```
///
/// # Errors
///
/// When a row does not have one value for each parameter, or one verdict, or when the
/// rows times the values are over four billion.
pub fn locate(model: &Model, rows: &[Row], verdicts: &[Verdict]) -> Result<Diagnosis, Error> {
    check_fit(model, rows)?;
    if rows.len() != verdicts.len() {
        let message = format!("there are {} rows and {} verdicts", rows.len(), verdicts.len());
        return Err(Diagnostic::new(Kind::Rows, message).into());
    }
    let mut diagnosis = sort_rows(rows, verdicts);
    let counted = [&diagnosis.failing[..], &diagnosis.passing].concat();
    if counted.len() as u64 * model.sizes().iter().sum::<usize>() as u64 > MOST_BITS {
        let message = "there are too many rows and values to search";
        return Err(Diagnostic::new(Kind::Limit, message).into());
    }
    // The failing rows come first, so a trial's index is also one into them.
    let mut log = Log::new(model);
    for (trial, &row) in counted.iter().enumerate() {
        log.record(&rows[row], trial >= diagnosis.failing.len(), None);
    }
    let mut hypotheses = explain(&log, (MOST_WORK / counted.len().max(1)).clamp(10, 5_000));
    hypotheses.retain(|hypothesis| (1..=MOST_TERMS).contains(&hypothesis.suspects[0].terms.len()));
    sort::by_key(&mut hypotheses, |hypothesis| Reverse(bits::count(&hypothesis.suspects[0].rows)));
    hypotheses.truncate(MOST_CAUSES);
    for suspect in hypotheses.iter_mut().flat_map(|hypothesis| &mut hypothesis.suspects) {
        suspect.terms = model.by_parents(&suspect.terms);
    }
    diagnosis.fill(&hypotheses, rows);
    Ok(diagnosis)
}

/// Sorts the distinct rows into failing, passing and flaky.
fn sort_rows(rows: &[Row], verdicts: &[Verdict]) -> Diagnosis {
    let mut runs: HashMap<&Row, (usize, bool, bool)> = HashMap::new();
    for (index, (row, &verdict)) in rows.iter().zip(verdicts).enumerate() {
        if verdict != Verdict::NotRun {
            let (_, passed, failed) = runs.entry(row).or_insert((index, false, false));
            *passed |= verdict == Verdict::Passed;
            *failed |= verdict == Verdict::Failed;
        }
    }
    let mut diagnosis = Diagnosis { is_whole: true, ..Diagnosis::default() };
    let mut runs = Vec::from_iter(runs.into_values());
    sort::by(&mut runs, &Ord::cmp);
    for (index, passed, failed) in runs {
        match (passed, failed) {
            (true, true) => diagnosis.flaky.push(index),
            (true, false) => diagnosis.passing.push(index),
            (false, _) => diagnosis.failing.push(index),
        }
    }
    diagnosis
}

impl Diagnosis {
    /// Turns hypotheses into causes. A cause's rivals are the suspects that are as short as it or as a
    /// pair, and are in all the failing rows that it alone explains.
    fn fill(&mut self, hypotheses: &[Hypothesis], rows: &[Row]) {
        let mut explainers = vec![0; self.failing.len()];
        for hypothesis in hypotheses {
            ones(&hypothesis.suspects[0].rows).for_each(|trial| explainers[trial] += 1);
        }
        let publish = |suspect: &suspects::Suspect| {
            let failing = Vec::from_iter(ones(&suspect.rows).map(|trial| self.failing[trial]));
            let combination = combination(&suspect.terms, &rows[failing[0]]);
            Suspect { terms: suspect.terms.clone(), combination, failing }
        };
        let mut listed = BTreeSet::from_iter(hypotheses.iter().map(|it| &it.suspects[0].terms));
        for Hypothesis { suspects, is_whole, .. } in hypotheses {
            let likeliest = &suspects[0];
            let alone = Vec::from_iter(ones(&likeliest.rows).filter(|&it| explainers[it] == 1));
            let rivals = suspects.iter().filter(|rival| {
                rival.length <= likeliest.length.max(2 * COST_OF_TERM)
                    && alone.iter().all(|&trial| bits::has(&rival.rows, trial))
                    && listed.insert(&rival.terms)
            });
            let suspects = [likeliest].into_iter().chain(rivals).map(publish).collect();
            self.causes.push(Cause { suspects });
            self.is_whole &= is_whole;
        }
        let longest = hypotheses.iter().map(|it| it.suspects[0].length).max().unwrap_or(0);
        let others = hypotheses.iter().flat_map(|hypothesis| &hypothesis.suspects);
        let others = others
            .filter(|other| other.length < longest + COST_OF_TERM && listed.insert(&other.terms));
        self.others = others.map(publish).collect();
        sort::by_key(&mut self.others, |other| (Reverse(other.failing.len()), other.terms.len()));
        let unexplained = self.failing.iter().zip(explainers).filter(|&(_, count)| count == 0);
        self.unexplained = unexplained.map(|(&row, _)| row).collect();
    }
}
