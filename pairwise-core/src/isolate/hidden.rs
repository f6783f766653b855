//! A failing row of the suite may hide a second fault behind its cause.

use super::log::Log;
use super::region::Region;
use super::suspects::agree;
use super::{Blamed, Round};
use crate::random::Random;
use crate::{Model, Row};

/// How many failing rows are looked at. A suite with more is so large that it hides few pairs.
const MOST_ROWS: usize = 100;

/// For each failing row with pairs that no passing row holds, adds the row without its cause that
/// keeps most of them.
pub(super) fn uncover(
    model: &Model,
    log: &mut Log,
    causes: &[Blamed],
    round: &mut Round,
    random: &mut Random,
) {
    let (mut region, mut failures) = (None, 0);
    for index in 0..log.trials.len() {
        let trial = &log.trials[index];
        if !trial.is_in_suite || !trial.fails() || !log.is_ordinary(index) {
            continue;
        }
        failures += 1;
        if round.is_full() || failures > MOST_ROWS {
            return;
        }
        if !trial.is_uncovered
            && let Some(cause) = log.cause_of(index, causes)
        {
            if region.is_none() {
                region = Region::new(model, log, index, causes);
            }
            let Some(region) = &mut region else { return };
            if let Some(probe) = without(cause, index, log, region, random) {
                round.add(probe);
            }
            log.trials[index].is_uncovered = true;
        }
    }
}

fn without(
    cause: &Blamed,
    trial: usize,
    log: &Log,
    region: &mut Region<'_>,
    random: &mut Random,
) -> Option<Row> {
    let row = &log.trials[trial].row;
    let hidden = hidden_pairs(row, &log.passing_like(trial));
    let (mut best, mut most) = (None, 0);
    for &(column, value) in &cause.cells {
        let (mut target, size) = (row.clone(), region.size(column));
        target[column] = (value + 1 + random.below(size - 1)) % size;
        let probe = region.nearest(&target, &[])?;
        let mut kept = 0;
        for &(first, second) in &hidden {
            kept += usize::from(agree(row, &probe, &[first, second]));
        }
        if kept > most && !log.has(&probe) {
            (best, most) = (Some(probe), kept);
        }
    }
    best
}

/// The pairs of columns in which no passing row agrees with this one.
fn hidden_pairs(row: &[usize], passing: &[&[usize]]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for second in 0..row.len() {
        for first in 0..second {
            if !passing.iter().any(|other| agree(row, other, &[first, second])) {
                pairs.push((first, second));
            }
        }
    }
    pairs
}
