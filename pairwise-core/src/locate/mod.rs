//! From rows that failed and rows that passed to the combinations that are to blame.

mod explanation;
mod search;
mod verdict;

use std::cmp::Reverse;
use std::collections::HashMap;

pub use verdict::{Verdict, are_verdicts};

use crate::bits::ones;
use crate::verification::check_fit;
use crate::{Combination, Diagnostic, Error, Kind, Model, Row, limits, sort};
use search::{Candidate, Search};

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
    /// The simplest explanation: the fewest and smallest combinations that are between them in
    /// every failing row. Empty if no row passed, as any combination would then do.
    pub causes: Vec<Cause>,
    /// The other suspects that are no larger than a cause, those in the most failing rows first.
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

/// A combination that is in a failing row and in no passing row, though each part of it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suspect {
    /// Its values.
    pub combination: Combination,
    /// The failing rows that hold it.
    pub failing: Vec<usize>,
}

/// Finds the smallest combinations that are in failing rows and in no passing row. `verdicts` has
/// one for each row.
///
/// A passing row that stops early clears less. One with an invalid value clears only the
/// combinations that include it. One that has an [`Outcome`](crate::Outcome) counts only if all the
/// failing rows have it too.
///
/// ```
/// use pairwise_core::{Model, Verdict::*, locate};
///
/// let mut model = Model::new();
/// model.add_parameter("os", ["Linux", "Windows"]);
/// model.add_parameter("bits", ["32", "64"]);
/// let rows = [vec![0, 0], vec![0, 1], vec![1, 0], vec![1, 1]];
/// let diagnosis = locate(&model, &rows, &[Failed, Passed, Failed, Passed])?;
/// assert_eq!(model.describe(&diagnosis.causes[0].suspects[0].combination), "bits = 32");
/// # Ok::<(), pairwise_core::Error>(())
/// ```
///
/// # Errors
///
/// When a row does not have one value for each parameter, or one verdict, or when the
/// rows times the values in failing rows are over four billion.
pub fn locate(model: &Model, rows: &[Row], verdicts: &[Verdict]) -> Result<Diagnosis, Error> {
    check_fit(model, rows)?;
    if rows.len() != verdicts.len() {
        let message = format!("there are {} rows and {} verdicts", rows.len(), verdicts.len());
        return Err(Diagnostic::new(Kind::Rows, message).into());
    }
    let mut diagnosis = sort_rows(rows, verdicts);
    let outcome = |&row: &usize| model.outcome(&rows[row]);
    let first = diagnosis.failing.first().and_then(outcome);
    let shared = first.filter(|_| diagnosis.failing.iter().all(|row| outcome(row) == first));
    let clearing = diagnosis.passing.iter().filter(|row| [None, shared].contains(&outcome(row)));
    let passing: Vec<&Row> = clearing.map(|&row| &rows[row]).collect();
    let failing: Vec<&Row> = diagnosis.failing.iter().map(|&row| &rows[row]).collect();
    if failing.is_empty() || passing.is_empty() {
        return Ok(Diagnosis { unexplained: diagnosis.failing.clone(), ..diagnosis });
    }
    let mut search = Search::new(model, &failing, &passing)?;
    let chosen = explain(&mut search, failing.len());
    diagnosis.is_whole = search.is_whole();
    diagnosis.fill(model, &search.found, &chosen);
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

/// Looks for ever larger suspects while one could make for a simpler explanation, and returns that
/// explanation as indices into those found.
fn explain(search: &mut Search, failing: usize) -> Vec<usize> {
    search.find(1, false);
    search.find(2, false);
    let mut best = explanation::simplest(&search.found, failing);
    for size in 3..=limits::STRENGTH {
        let least = explanation::cost_of_size(size);
        if best.cost <= least {
            break;
        }
        // Once every failure is explained, a larger suspect is cheaper only as the sole cause, so
        // only those in every failing row are sought. A triple may also do with one more cause.
        let leaves_room = best.cost > least + explanation::cost_of_size(1);
        let before = search.found.len();
        search.find(size, best.is_whole && !(size == 3 && leaves_room));
        if search.found.len() > before {
            best = explanation::simplest(&search.found, failing);
        }
    }
    best.chosen
}

impl Diagnosis {
    /// Turns the `chosen` candidates into causes. A cause's rivals are the candidates that are as
    /// small, or pairs, and are in all the failing rows that it alone explains.
    fn fill(&mut self, model: &Model, found: &[Candidate], chosen: &[usize]) {
        let mut explainers = vec![0; self.failing.len()];
        let rows_of = |index: usize| ones(&found[index].failing);
        chosen.iter().flat_map(|&index| rows_of(index)).for_each(|row| explainers[row] += 1);
        let size = |index: usize| found[index].cells.len();
        let count = |index: usize| Reverse(found[index].count());
        let is_invalid = |&(p, v): &(usize, usize)| model.parameters[p].values[v].is_invalid;
        let suspect = |index: usize| Suspect {
            combination: found[index].cells.clone(),
            failing: rows_of(index).map(|row| self.failing[row]).collect(),
        };
        let mut rest: Vec<usize> = (0..found.len()).filter(|i| !chosen.contains(i)).collect();
        for &index in chosen {
            let own: Vec<usize> = rows_of(index).filter(|&row| explainers[row] == 1).collect();
            let could_replace = |rival: &mut usize| {
                size(*rival) <= size(index).max(2) && own.iter().all(|&row| found[*rival].has(row))
            };
            let mut rivals: Vec<usize> = rest.extract_if(.., could_replace).collect();
            rivals.insert(0, index);
            sort::by_key(&mut rivals, |&i| {
                (size(i), count(i), !found[i].cells.iter().any(is_invalid))
            });
            self.causes.push(Cause { suspects: rivals.into_iter().map(suspect).collect() });
        }
        sort::by_key(&mut self.causes, |cause| Reverse(cause.suspects[0].failing.len()));
        let largest = chosen.iter().map(|&index| size(index)).max().unwrap_or(0);
        rest.retain(|&index| size(index) <= largest);
        sort::by_key(&mut rest, |&index| (count(index), size(index)));
        self.others = rest.into_iter().map(suspect).collect();
        let unexplained = self.failing.iter().zip(explainers).filter(|&(_, count)| count == 0);
        self.unexplained = unexplained.map(|(&row, _)| row).collect();
    }
}
