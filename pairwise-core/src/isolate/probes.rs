//! Chooses the rows that say most about one failure.

use super::log::{Log, Trial};
use super::region::Region;
use super::suspects::{self, COST_OF_PROBE, COST_OF_SUITE_ROW, Suspect, agree};
use super::{Blamed, Round, cells_of};
use crate::random::Random;
use crate::{Combination, Row};

/// How many rows are drawn for each probe, of which the best is run.
const CANDIDATES: usize = 8;
/// A wide round explores with this many rows, and one more for each parameter.
const EXPLORING_ROWS: usize = 6;
/// The extra runs that must fail before a cause is claimed.
const CONFIRMATIONS: usize = 3;
/// The same, where there is a second fault, which could make those runs fail instead.
const CONFIRMATIONS_AMONG_FAULTS: usize = 6;
/// The same, once any row has both passed and failed.
const CONFIRMATIONS_IF_FLAKY: usize = 12;

/// The search for the cause of one failing row.
pub(super) struct Inquiry<'a> {
    log: &'a Log,
    failure: &'a Trial,
    region: Region<'a>,
    passing: Vec<&'a [usize]>,
    /// The failing rows that no other cause explains, this one included.
    failing: Vec<&'a Trial>,
    suspects: Vec<Suspect>,
    random: &'a mut Random,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(
        log: &'a Log,
        trial: usize,
        causes: &[Blamed],
        region: Region<'a>,
        random: &'a mut Random,
    ) -> Self {
        let (mut failing, mut priced) = (Vec::new(), Vec::new());
        for (index, other) in log.trials.iter().enumerate() {
            if other.fails() && log.are_alike(index, trial) && !log.is_explained(index, causes) {
                let price = if other.is_in_suite { COST_OF_SUITE_ROW } else { COST_OF_PROBE };
                failing.push(other);
                priced.push((other.row.as_slice(), price));
            }
        }
        let (failure, passing) = (&log.trials[trial], log.passing_like(trial));
        let suspects = suspects::find(&failure.row, &passing, &priced);
        Self { log, failure, region, passing, failing, suspects, random }
    }

    pub(super) fn likeliest(&self) -> Combination {
        self.cells(&self.suspects[0].columns)
    }

    /// Adds probes to the round, or returns true if the likeliest suspect needs none.
    pub(super) fn advance(&mut self, round: &mut Round) -> bool {
        if self.log.is_futile() && !self.passing.is_empty() {
            return false;
        }
        let is_repeated = self.failure.failures() > 1;
        if !is_repeated {
            if self.failure.is_unanswered {
                return false;
            }
            round.add(self.failure.row.clone());
        }
        let mut total = 0;
        for suspect in &self.suspects {
            total += suspect.weight;
        }
        if 2 * self.suspects[0].weight < total {
            self.split(round);
        }
        // Each step adds its rows whatever the others found, so that a wide round has them all.
        let is_confirmed = self.confirm(round);
        let is_alone = self.outdo_rivals(round);
        let is_settled = self.control(round) && is_confirmed && is_alone && is_repeated;
        if !is_settled {
            self.hedge(round);
            self.explore(round);
        }
        is_settled
    }

    /// Adds rows until the verdicts on them would tell all the suspects apart.
    fn split(&mut self, round: &mut Round) {
        // Suspects that are in the same rows of the round are in the same group.
        let mut groups = vec![(0..self.suspects.len()).collect()];
        while !round.is_full() {
            let (mut best, mut most) = (None, 0);
            for _ in 0..CANDIDATES {
                let cells = self.half_of(&groups);
                let Some(row) = self.row_holding(&cells, &[]) else { continue };
                let mut gain = 0;
                for group in &groups {
                    gain += self.evenness(group, &row);
                }
                if gain > most && self.is_new(&row, round) {
                    (best, most) = (Some(row), gain);
                }
            }
            let Some(row) = best else { return };
            let mut parts = Vec::new();
            for group in &groups {
                let mut halves = [Vec::new(), Vec::new()];
                for &index in group {
                    halves[usize::from(!self.is_in(index, &row))].push(index);
                }
                for half in &mut halves {
                    if half.len() > 1 {
                        parts.push(std::mem::take(half));
                    }
                }
            }
            groups = parts;
            round.add(row);
            if groups.is_empty() {
                return;
            }
        }
    }

    /// Cells that hold about half of the suspects of one group, by weight.
    fn half_of(&mut self, groups: &[Vec<usize>]) -> Combination {
        let mut group = groups[self.random.below(groups.len())].clone();
        self.random.shuffle(&mut group);
        let mut kept = vec![usize::MAX; self.failure.row.len()];
        let (mut columns, mut best) = (Vec::new(), 0);
        for &index in &group {
            let before = columns.len();
            for &column in &self.suspects[index].columns {
                if std::mem::replace(&mut kept[column], self.failure.row[column]) == usize::MAX {
                    columns.push(column);
                }
            }
            let evenness = self.evenness(&group, &kept);
            if evenness < best {
                return self.cells(&columns[..before]);
            }
            best = evenness;
        }
        self.cells(&columns)
    }

    /// The weight of the suspects that a row holds times that of the rest, which peaks at half.
    fn evenness(&self, group: &[usize], row: &[usize]) -> u64 {
        let mut weights = [0, 0];
        for &index in group {
            weights[usize::from(self.is_in(index, row))] += self.suspects[index].weight as u64;
        }
        weights[0] * weights[1]
    }

    /// Returns whether enough rows with the likeliest suspect have failed, and between them lack
    /// every other cell that they can. If not, it adds such rows.
    fn confirm(&mut self, round: &mut Round) -> bool {
        let (cells, row) = (self.likeliest(), &self.failure.row);
        let (mut seen, mut runs) = (vec![row.clone()], 0);
        for trial in &self.failing {
            if trial.extra_failures > 0 && self.is_in(0, &trial.row) {
                seen.push(trial.row.clone());
                runs += trial.extra_failures;
            }
        }
        let mut is_confirmed = true;
        for column in 0..row.len() {
            if seen.iter().all(|other| other[column] == row[column])
                && let Some(probe) = self.row_without(&cells, column, &seen)
                && !self.log.has(&probe)
            {
                is_confirmed = false;
                round.add(probe.clone());
                if round.is_full() {
                    return false;
                }
                seen.push(probe);
            }
        }
        let wanted = self.confirmations().max(cells.len() + 1);
        let mut planned = runs;
        for probe in &round.rows {
            planned += usize::from(self.is_in(0, probe));
        }
        for _ in planned..wanted {
            match self.new_row_holding(&cells, &seen, round) {
                Some(probe) => {
                    seen.push(probe.clone());
                    round.add(probe);
                }
                // The suspect is in few rows. A round cannot run one twice, so once more must do.
                None if runs > 1 && !self.log.has_flaky_row => return is_confirmed,
                None if !self.failure.is_unanswered => round.add(row.clone()),
                None => {}
            }
        }
        is_confirmed && runs >= wanted
    }

    fn confirmations(&self) -> usize {
        if self.log.has_flaky_row {
            CONFIRMATIONS_IF_FLAKY
        } else if self.log.trials.iter().any(|trial| trial.fails() && !self.is_in(0, &trial.row)) {
            CONFIRMATIONS_AMONG_FAULTS
        } else {
            CONFIRMATIONS
        }
    }

    /// Returns whether no new row tells the likeliest suspect from a rival. It adds those that do.
    fn outdo_rivals(&mut self, round: &mut Round) -> bool {
        let mut is_alone = true;
        for rival in 1..self.suspects.len() {
            if let Some(probe) =
                self.telling_apart(0, rival).or_else(|| self.telling_apart(rival, 0))
            {
                is_alone = false;
                if !round.rows.iter().any(|row| self.is_in(0, row) != self.is_in(rival, row)) {
                    round.add(probe);
                }
                if round.is_full() {
                    break;
                }
            }
        }
        is_alone
    }

    /// A new row that holds one suspect and not another.
    fn telling_apart(&mut self, kept: usize, dropped: usize) -> Option<Row> {
        let cells = self.cells(&self.suspects[kept].columns);
        for at in 0..self.suspects[dropped].columns.len() {
            if let Some(row) = self.row_without(&cells, self.suspects[dropped].columns[at], &[])
                && !self.log.has(&row)
            {
                return Some(row);
            }
        }
        None
    }

    /// Returns whether an extra run can pass at all. It cannot once a server has died, or where each
    /// row needs a snapshot of its own. Until one has, this adds a row that is close to a passing one.
    fn control(&mut self, round: &mut Round) -> bool {
        if self.log.has_extra_pass || self.passing.is_empty() {
            return true;
        }
        for _ in 0..2 * CANDIDATES {
            let (base, other) = (self.some_passing_row(), self.some_passing_row());
            let column = self.random.below(base.len());
            if let Some(row) = self.region.nearest(base, &[(column, other[column])])
                && self.is_new(&row, round)
                && !self.is_in(0, &row)
            {
                round.add(row);
                return false;
            }
        }
        round.add(self.passing[0].to_vec());
        false
    }

    fn some_passing_row(&mut self) -> &'a [usize] {
        self.passing[self.random.below(self.passing.len())]
    }

    /// Spends spare room on confirming the next likeliest suspects, in case the first is cleared.
    /// The first round has too many suspects for that to pay.
    fn hedge(&mut self, round: &mut Round) {
        for rival in 1..self.suspects.len() {
            if self.log.extra_runs == 0 || round.is_full() {
                return;
            }
            self.suspects.swap(0, rival);
            self.confirm(round);
            self.suspects.swap(0, rival);
        }
    }

    /// Spends spare room on rows that keep most of the failing one. They find a cause that is
    /// larger than any suspect so far, which would otherwise take another round.
    fn explore(&mut self, round: &mut Round) {
        let width = self.failure.row.len();
        let spare = round.room.saturating_sub(round.rows.len());
        // A failure that outlasts a round is a hard one, and worth more.
        let is_hard = self.log.extra_runs > 0 && !round.rows.is_empty();
        for _ in 0..if is_hard { spare * 3 / 4 } else { (width + EXPLORING_ROWS).min(spare / 2) } {
            let mut columns = Vec::new();
            for column in 0..width {
                if self.random.below(3) > 0 {
                    columns.push(column);
                }
            }
            if let Some(row) = self.row_holding(&self.cells(&columns), &[])
                && !self.log.has(&row)
            {
                round.add(row);
            }
        }
    }

    /// Like [`row_holding`](Self::row_holding), but sure to differ from the failure in `column`.
    fn row_without(
        &mut self,
        cells: &[(usize, usize)],
        column: usize,
        seen: &[Row],
    ) -> Option<Row> {
        if cells.iter().any(|cell| cell.0 == column) {
            return None;
        }
        let (target, size) = (self.elsewhere(seen), self.region.size(column));
        for step in 0..size {
            let cells = [cells, &[(column, (target[column] + step) % size)]].concat();
            if cells[cells.len() - 1].1 != self.failure.row[column] && self.region.allows(&cells) {
                return self.region.nearest(&target, &cells);
            }
        }
        None
    }

    /// A row that holds the cells, and otherwise differs from the failure and from those `seen`.
    fn row_holding(&mut self, cells: &[(usize, usize)], seen: &[Row]) -> Option<Row> {
        let target = self.elsewhere(seen);
        self.region.nearest(&target, cells)
    }

    /// Like [`row_holding`](Self::row_holding), but one that has not been asked for. When the most
    /// different rows are used up, it mixes the values of several passing rows.
    fn new_row_holding(
        &mut self,
        cells: &[(usize, usize)],
        seen: &[Row],
        round: &Round,
    ) -> Option<Row> {
        for attempt in 0..2 * CANDIDATES {
            let mut target = self.elsewhere(seen);
            if attempt >= CANDIDATES / 2 && !self.passing.is_empty() {
                for (column, value) in target.iter_mut().enumerate() {
                    *value = self.some_passing_row()[column];
                }
            }
            let row = self.region.nearest(&target, cells)?;
            if self.is_new(&row, round) {
                return Some(row);
            }
        }
        None
    }

    /// Values from passing rows, and from one of them as far as possible. Each is the one that is
    /// in the fewest of the rows `seen`. A column in which no other value has passed takes any.
    fn elsewhere(&mut self, seen: &[Row]) -> Row {
        let start = self.random.below(self.passing.len().max(1));
        let (before, after) = self.passing.split_at(start);
        let mut target = Vec::new();
        for (column, &own) in self.failure.row.iter().enumerate() {
            let mut uses = vec![0; self.region.size(column)];
            for row in seen {
                uses[row[column]] += 1;
            }
            // Once another row has failed, the failure's own values are as good as any.
            let avoids_own = seen.len() < 2;
            uses[own] += usize::from(avoids_own);
            let mut best = after.first().map_or(own, |row| row[column]);
            for row in after.iter().chain(before) {
                if uses[row[column]] < uses[best] {
                    best = row[column];
                }
            }
            let is_stuck = (avoids_own && best == own) || after.is_empty();
            target.push(if is_stuck { self.random.below(uses.len()) } else { best });
        }
        target
    }

    fn cells(&self, columns: &[usize]) -> Combination {
        cells_of(&self.failure.row, columns)
    }

    fn is_in(&self, suspect: usize, row: &[usize]) -> bool {
        agree(&self.failure.row, row, &self.suspects[suspect].columns)
    }

    fn is_new(&self, row: &Row, round: &Round) -> bool {
        !self.log.has(row) && !round.rows.contains(row)
    }
}
